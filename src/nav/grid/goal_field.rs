//! The distance to one goal from every cell, found a round at a time.
//!
//! This is Dijkstra's search outward from the goal. It can say what it knew after any earlier round,
//! so a field that has been built further than a caller asks about gives the same answers as one
//! that has not. It ignores costly areas.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BinaryHeap},
};

use glam::IVec2;

use super::{
    bit_grid::{Grid, PortalEdge},
    cost::{DIAGONAL_COST, STRAIGHT_COST, portal_cost},
    path::PathTurn,
    search::GridSearch,
};

/// The cells that one round settles. It takes about 2 ms.
const CELLS_PER_ROUND: usize = 25_000;

/// A path that is read from a field is cut off after so many turns, or so many cells.
#[derive(Clone, Copy)]
pub(super) struct PathCutoff {
    pub turns: usize,
    pub cells: usize,
}

/// The offsets to the neighbors of a cell. The straight ones come first.
pub(super) const NEIGHBORS: [IVec2; 8] = [
    IVec2::X,
    IVec2::Y,
    IVec2::NEG_X,
    IVec2::NEG_Y,
    IVec2::ONE,
    IVec2::new(-1, 1),
    IVec2::NEG_ONE,
    IVec2::new(1, -1),
];

/// The low bits of a cell's entry say how the path goes on from it. The value 0 means that the cell
/// is unvisited, and the values from 1 to 8 mean a step against one of [`NEIGHBORS`].
const STEP_BITS: u32 = 4;
const STEP_MASK: u64 = (1 << STEP_BITS) - 1;
const STEP_BY_PORTAL: u64 = 9;
const STEP_AT_GOAL: u64 = 10;

pub(super) struct GoalField {
    /// The cost and the step of each cell, by [`Grid::index`].
    entries: Vec<u64>,
    /// The cell that a step by portal leads to, by the index of the cell that it starts from.
    portal_exits: BTreeMap<usize, IVec2>,
    /// The grid's portal edges, sorted by the index of their exits.
    edges_by_exit: Vec<PortalEdge>,
    /// The cost and the coordinates of each cell that is yet to be settled.
    open_list: BinaryHeap<Reverse<(u64, [u16; 2])>>,
    /// For each number of rounds, the cost below which every cell was then settled.
    frontiers: Vec<u64>,
}

impl GoalField {
    /// Begins the field of `goal`, which must be an open cell.
    pub fn new(grid: &Grid, goal: IVec2) -> Self {
        let mut edges_by_exit = grid.portal_edges().to_vec();
        edges_by_exit.sort_by_key(|edge| grid.index(edge.to));
        let mut field = Self {
            // Zeroed memory costs nothing until it is written, which spreads that work over the rounds.
            entries: vec![0; grid.padded_cell_count()],
            portal_exits: BTreeMap::new(),
            edges_by_exit,
            open_list: BinaryHeap::new(),
            frontiers: vec![0],
        };
        field.relax(grid, goal, 0, STEP_AT_GOAL);
        field
    }

    /// Searches on until the field has had `rounds` rounds, or is complete.
    pub fn build_to(&mut self, grid: &Grid, rounds: u32) {
        while self.frontiers.len() <= rounds as usize && self.frontier(rounds) != u64::MAX {
            for _ in 0..CELLS_PER_ROUND {
                let Some(Reverse((cost, [x, y]))) = self.open_list.pop() else { break };
                self.settle(grid, IVec2::new(x.into(), y.into()), cost);
            }
            self.frontiers.push(self.open_list.peek().map_or(u64::MAX, |next| next.0.0));
        }
    }

    fn settle(&mut self, grid: &Grid, cell: IVec2, cost: u64) {
        let index = grid.index(cell);
        if self.entries[index] >> STEP_BITS < cost {
            return;
        }
        for (offset, step) in NEIGHBORS.into_iter().zip(1..) {
            let is_straight = offset.x == 0 || offset.y == 0;
            let cuts_no_corner =
                || grid.is_open(cell + offset.with_x(0)) && grid.is_open(cell + offset.with_y(0));
            if grid.is_open(cell + offset) && (is_straight || cuts_no_corner()) {
                let length = if is_straight { STRAIGHT_COST } else { DIAGONAL_COST };
                self.relax(grid, cell + offset, cost + length, step);
            }
        }

        let mut next = self.edges_by_exit.partition_point(|edge| grid.index(edge.to) < index);
        while let Some(edge) = self.edges_by_exit.get(next).copied().filter(|edge| edge.to == cell)
        {
            if self.relax(grid, edge.from, cost + portal_cost(&edge), STEP_BY_PORTAL) {
                self.portal_exits.insert(grid.index(edge.from), cell);
            }
            next += 1;
        }
    }

    /// Puts `cell` on the open list and returns true, unless it has been reached at no more than `cost`.
    fn relax(&mut self, grid: &Grid, cell: IVec2, cost: u64, step: u64) -> bool {
        let entry = &mut self.entries[grid.index(cell)];
        let is_cheaper = *entry == 0 || cost < *entry >> STEP_BITS;
        if is_cheaper {
            *entry = cost << STEP_BITS | step;
            self.open_list.push(Reverse((cost, cell.as_u16vec2().to_array())));
        }
        is_cheaper
    }

    /// Returns the cost below which every cell was settled after `rounds` rounds. It is `u64::MAX` if
    /// the field was complete by then.
    pub fn frontier(&self, rounds: u32) -> u64 {
        self.frontiers[(rounds as usize).min(self.frontiers.len() - 1)]
    }

    /// Returns the cost from an open cell to the goal, if it was known after `rounds` rounds.
    pub fn cost(&self, grid: &Grid, cell: IVec2, rounds: u32) -> Option<u64> {
        let entry = self.entries[grid.index(cell)];
        Some(entry >> STEP_BITS).filter(|cost| entry != 0 && *cost < self.frontier(rounds))
    }

    /// Leaves in `search` the first part of the path from `cell`, whose cost must be known. The path
    /// ends early at a cell that costs no more than `end_cost`.
    pub fn read_path(
        &self,
        grid: &Grid,
        mut cell: IVec2,
        end_cost: u64,
        cutoff: PathCutoff,
        search: &mut GridSearch,
    ) {
        search.path.clear();
        let mut previous_step = 0;
        for cells_read in 0.. {
            let index = grid.index(cell);
            let (cost, step) = (self.entries[index] >> STEP_BITS, self.entries[index] & STEP_MASK);
            let is_last =
                cost <= end_cost || search.path.len() >= cutoff.turns || cells_read == cutoff.cells;
            let is_portal_exit = previous_step == STEP_BY_PORTAL;
            if is_last || is_portal_exit || step != previous_step {
                search.path.push(PathTurn { cell, is_portal_exit });
            }
            if is_last {
                search.cells_beyond = cost as f32 / STRAIGHT_COST as f32;
                search.work += cells_read / 8;
                return;
            }
            cell = match step {
                STEP_BY_PORTAL => self.portal_exits[&index],
                _ => cell - NEIGHBORS[step as usize - 1],
            };
            previous_step = step;
        }
    }
}
