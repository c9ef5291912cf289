//! The searches that go a step at a time, and so can count the weight of each cell.
//!
//! Each takes the most promising cell from an open list, adds its eight neighbors, and at the end
//! traces the path back through each cell's parent. A* finds one path. A flow field has the paths
//! from all cells to one goal, and is Dijkstra's search outward from that goal.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{IVec2, U16Vec2};

use super::{
    bit_grid::{BASE_WEIGHT, Grid},
    cell_bits::DIRECTIONS,
    cost::{DIAGONAL_COST, Heuristic, STRAIGHT_COST, portal_cost},
    path::{PathTurn, SearchOutcome},
};

/// A key in the open list holds a cell's estimated total cost, then its y, and then its x.
const COORDINATE_BITS: u32 = 13;
const COORDINATE_MASK: i32 = (1 << COORDINATE_BITS) - 1;
const CELL_BITS: u32 = 2 * COORDINATE_BITS;

/// How a cell was reached from its parent.
#[derive(Clone, Copy, Default, PartialEq)]
enum CellArrival {
    #[default]
    ByStep,
    ByPortal,
}

/// What a search knows of one cell.
#[derive(Clone, Copy, Default)]
struct CellVisit {
    /// The lowest cost so far from the start of the search.
    cost: u64,
    parent: [u16; 2],
    /// The number of the search that wrote this. An older number means that the cell is unvisited.
    generation: u16,
    arrival: CellArrival,
    is_closed: bool,
}

/// The working memory of these searches.
#[derive(Default)]
pub(super) struct StepSearch {
    /// Indexed by [`Grid::index`].
    visits: Vec<CellVisit>,
    /// The number of the current search, which saves clearing `visits`.
    generation: u16,
    open_list: BinaryHeap<Reverse<u64>>,
    /// The keys whose estimate equals `current_estimate`. They go next, and so need no sorting.
    ties: Vec<u64>,
    /// The estimated total cost of the cell that is being expanded.
    current_estimate: u64,
    heuristic: Heuristic,
    /// The cells that the current search has expanded.
    work: usize,
}

impl StepSearch {
    /// Searches for the cheapest path from `start` to the heuristic's goal, and puts it in `path`,
    /// which must be empty. Returns how the search ended, and its work.
    pub fn find(
        &mut self,
        grid: &Grid,
        start: IVec2,
        heuristic: Heuristic,
        max_work: usize,
        path: &mut Vec<PathTurn>,
    ) -> (SearchOutcome, usize) {
        self.begin(grid, start, heuristic);
        while let Some((cell, visit)) = self.pop(grid) {
            if cell == heuristic.goal {
                self.trace_back(grid, cell, usize::MAX, path);
                path.reverse();
                return (SearchOutcome::Found, self.work);
            }
            if self.work > max_work {
                return (SearchOutcome::GaveUp, self.work);
            }

            self.add_neighbors(grid, cell, visit.cost);
            for edge in grid.portal_edges_from(cell) {
                self.relax(
                    grid,
                    edge.to,
                    visit.cost + portal_cost(edge),
                    cell,
                    CellArrival::ByPortal,
                );
            }
        }
        (SearchOutcome::NoPath, self.work)
    }

    /// Finds the cheapest path to `goal` from every cell, and returns the work that this took.
    pub fn build_flow_field(&mut self, grid: &Grid, goal: IVec2) -> usize {
        let mut edges_by_exit = grid.portal_edges().to_vec();
        edges_by_exit.sort_by_key(|edge| grid.index(edge.to));

        self.begin(grid, goal, Heuristic { goal, cap: 0 });
        while let Some((cell, visit)) = self.pop(grid) {
            self.add_neighbors(grid, cell, visit.cost);
            // This search runs backward, so it goes through a portal from the exit to the entrance.
            let first =
                edges_by_exit.partition_point(|edge| grid.index(edge.to) < grid.index(cell));
            for edge in edges_by_exit[first..].iter().take_while(|edge| edge.to == cell) {
                self.relax(
                    grid,
                    edge.from,
                    visit.cost + portal_cost(edge),
                    cell,
                    CellArrival::ByPortal,
                );
            }
        }
        self.work
    }

    /// Returns the cost between the start of the latest search and a cell that it reached.
    pub fn cost(&self, grid: &Grid, cell: IVec2) -> u64 {
        self.visits[grid.index(cell)].cost
    }

    fn begin(&mut self, grid: &Grid, start: IVec2, heuristic: Heuristic) {
        self.generation = self.generation.wrapping_add(1);
        if self.generation == 0 {
            self.generation = 1;
            self.visits.clear();
        }
        self.visits.resize(self.visits.len().max(grid.padded_cell_count()), CellVisit::default());
        self.open_list.clear();
        self.ties.clear();
        self.current_estimate = 0;
        self.heuristic = heuristic;
        self.work = 0;
        // The start is its own parent, which is how `trace_back` recognizes it.
        self.relax(grid, start, 0, start, CellArrival::ByStep);
    }

    /// Puts `cell` on the open list, unless it has already been reached at no more than `cost`.
    #[inline(always)]
    fn relax(&mut self, grid: &Grid, cell: IVec2, cost: u64, parent: IVec2, arrival: CellArrival) {
        let visit = &mut self.visits[grid.index(cell)];
        if visit.generation != self.generation || cost < visit.cost {
            *visit = CellVisit {
                cost,
                parent: parent.as_u16vec2().to_array(),
                generation: self.generation,
                arrival,
                is_closed: false,
            };
            let estimate = cost + self.heuristic.cost_from(cell);
            let packed_cell = (cell.y << COORDINATE_BITS | cell.x) as u64;
            let key = estimate.min(u64::MAX >> CELL_BITS) << CELL_BITS | packed_cell;
            if estimate == self.current_estimate {
                self.ties.push(key);
            } else {
                self.open_list.push(Reverse(key));
            }
        }
    }

    /// Closes and returns the open cell with the lowest estimate.
    #[inline(always)]
    fn pop(&mut self, grid: &Grid) -> Option<(IVec2, CellVisit)> {
        loop {
            let key = self.ties.pop().or_else(|| Some(self.open_list.pop()?.0))?;
            let x = key as i32 & COORDINATE_MASK;
            let y = (key >> COORDINATE_BITS) as i32 & COORDINATE_MASK;
            let cell = IVec2::new(x, y);
            let visit = &mut self.visits[grid.index(cell)];
            if !visit.is_closed {
                visit.is_closed = true;
                self.current_estimate = key >> CELL_BITS;
                self.work += 1;
                return Some((cell, *visit));
            }
        }
    }

    /// Appends to `path` the turns from `cell` back to the start of the search, or about
    /// `max_turns` of them.
    pub fn trace_back(
        &self,
        grid: &Grid,
        mut cell: IVec2,
        max_turns: usize,
        path: &mut Vec<PathTurn>,
    ) {
        let mut previous_step = IVec2::ZERO;
        loop {
            let CellVisit { parent, arrival, .. } = self.visits[grid.index(cell)];
            let parent = U16Vec2::from(parent).as_ivec2();
            let offset = cell - parent;
            let is_by_portal = arrival == CellArrival::ByPortal;
            let is_last = cell == parent || path.len() >= max_turns;
            let continues_straight = arrival == CellArrival::ByStep && offset == previous_step;
            if is_last || !continues_straight {
                path.push(PathTurn { cell, is_portal_exit: is_by_portal && !is_last });
            }
            if is_last {
                return;
            }
            cell = parent;
            previous_step = if arrival == CellArrival::ByStep { offset } else { IVec2::ZERO };
        }
    }

    /// Relaxes the open neighbors of `cell`. A step costs its length times the mean weight of its
    /// two cells.
    #[inline(always)]
    fn add_neighbors(&mut self, grid: &Grid, cell: IVec2, cost: u64) {
        let mut step_to = |neighbor: IVec2, length: u64| {
            let weights = u64::from(grid.weight(cell)) + u64::from(grid.weight(neighbor));
            let step_cost = length * weights / u64::from(2 * BASE_WEIGHT);
            self.relax(grid, neighbor, cost + step_cost, cell, CellArrival::ByStep);
        };
        let is_open = DIRECTIONS.map(|offset| grid.is_open(cell + offset));
        for direction in (0..4).filter(|direction| is_open[*direction]) {
            step_to(cell + DIRECTIONS[direction], STRAIGHT_COST);
            let next_direction = (direction + 1) % 4;
            let diagonal = cell + DIRECTIONS[direction] + DIRECTIONS[next_direction];
            if is_open[next_direction] && grid.is_open(diagonal) {
                step_to(diagonal, DIAGONAL_COST);
            }
        }
    }
}
