//! Shortest paths on a grid.
//!
//! There are three searches. Each takes the most promising cell from an open list, adds that cell's
//! successors, and at the end traces the path back through each cell's parent. They differ in the
//! successors:
//! - Jump point search, for one path where all cells cost the same. Of the paths that are equally
//!   short, it follows only those that go diagonally first. So it can scan along rows of bits, and
//!   add only the jump points, which are the cells just past corners.
//! - A*, for one path where cells have weights. It adds all eight neighbors.
//! - A flow field, for many paths to one goal. It is Dijkstra's search, outward from the goal.
//!
//! Costs are integers, so that paths of the same length tie exactly.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::{IVec2, U16Vec2};

use super::bit_grid::{BASE_WEIGHT, DIRECTIONS, Grid, PortalEdge};

/// The costs of one step. Their ratio is the square root of 2 to seven digits.
pub(super) const STRAIGHT_COST: u64 = 2378;
pub(super) const DIAGONAL_COST: u64 = 3363;

/// A key in the open list holds a cell's estimated total cost, then its y, and then its x.
const COORDINATE_BITS: u32 = 13;
const COORDINATE_MASK: i32 = (1 << COORDINATE_BITS) - 1;
const CELL_BITS: u32 = 2 * COORDINATE_BITS;

/// Values of [`CellVisit::arrival`]. The values 0 to 3 are the direction of a straight scan.
const ARRIVED_BY_STEP: u8 = 4;
const ARRIVED_BY_PORTAL: u8 = 5;

/// What a search knows of one cell.
#[derive(Clone, Copy, Default)]
struct CellVisit {
    /// The lowest cost so far from the start of the search.
    cost: u64,
    parent: [u16; 2],
    /// The number of the search that wrote this. An older number means that the cell is unvisited.
    generation: u16,
    /// How the cell was reached from its parent.
    arrival: u8,
    is_closed: bool,
}

/// A cell at which a path starts, ends or changes direction.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct PathTurn {
    pub cell: IVec2,
    /// Whether a portal edge leads here from the previous turn. If not, a straight or diagonal line
    /// does.
    pub is_portal_exit: bool,
}

/// How a search of a [`Grid`] ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SearchOutcome {
    /// The search found a cheapest path.
    Found,
    /// No path exists, or one of the two cells is blocked or outside the grid.
    NoPath,
    /// A path exists, but the search reached its limit on work before finding it.
    GaveUp,
}

/// The working memory of a search, and its latest result.
///
/// Keep one and reuse it, for any grid. Once it has grown to fit a grid, a search allocates
/// nothing.
#[derive(Default)]
pub struct GridSearch {
    /// Indexed by [`Grid::index`].
    visits: Vec<CellVisit>,
    /// The number of the current search, which saves clearing `visits`.
    generation: u16,
    open_list: BinaryHeap<Reverse<u64>>,
    /// The keys whose estimate equals `current_estimate`. They go next, and so need no sorting.
    ties: Vec<u64>,
    /// The estimated total cost of the cell that is being expanded.
    current_estimate: u64,
    goal: IVec2,
    /// The cap on the heuristic: no path to the goal through a portal costs less. A cap of 0 turns
    /// the heuristic off.
    max_heuristic: u64,
    /// The latest path, from start to goal.
    pub(in crate::nav) path: Vec<PathTurn>,
    /// The length in cells of the rest of the way, if that path has been cut off before the goal.
    pub(in crate::nav) cells_beyond: f32,
    /// The work of the latest search: the cells that it expanded, and a quarter of the cells that
    /// it scanned diagonally.
    pub(crate) work: usize,
}

/// Returns the cost of covering `offset` across open cells, which is the octile distance.
#[inline(always)]
fn octile_cost(offset: IVec2) -> u64 {
    let sides = offset.abs();
    STRAIGHT_COST * sides.max_element() as u64
        + (DIAGONAL_COST - STRAIGHT_COST) * sides.min_element() as u64
}

pub(super) fn portal_cost(edge: &PortalEdge) -> u64 {
    (edge.length * STRAIGHT_COST as f32) as u64
}

impl GridSearch {
    /// Searches for the cheapest path from one cell to another.
    ///
    /// With `use_weights`, the search counts what each cell costs and goes cell by cell, which is
    /// much slower. Only the grid of a [`ClearanceGrid`](crate::nav::ClearanceGrid) has such costs.
    /// The search gives up after expanding about `max_work` cells; pass `usize::MAX` for no limit.
    ///
    /// # Panics
    ///
    /// May panic if cells have changed since the last call of [`Grid::commit_changes`].
    pub fn find(
        &mut self,
        grid: &Grid,
        from: IVec2,
        to: IVec2,
        use_weights: bool,
        max_work: usize,
    ) -> SearchOutcome {
        self.path.clear();
        self.cells_beyond = 0.0;
        self.work = 0;
        if !grid.connects(from, to) {
            return SearchOutcome::NoPath;
        }

        let portal_edges = grid.portal_edges().iter();
        let by_portal =
            portal_edges.map(|edge| portal_cost(edge) + octile_cost(to - edge.to)).min();
        self.begin(grid, from, to, by_portal.unwrap_or(u64::MAX));
        while let Some((cell, visit)) = self.pop(grid) {
            if cell == to {
                self.trace_back(grid, to, usize::MAX);
                self.path.reverse();
                return SearchOutcome::Found;
            }
            if self.work > max_work {
                return SearchOutcome::GaveUp;
            }

            if use_weights {
                self.add_neighbors(grid, cell, visit.cost);
            } else {
                self.add_jump_points(grid, cell, visit);
            }
            for edge in grid.portal_edges_from(cell) {
                self.relax(grid, edge.to, visit.cost + portal_cost(edge), cell, ARRIVED_BY_PORTAL);
            }
        }
        SearchOutcome::NoPath
    }

    /// Returns the length in cells of the latest path, or 0 if none was found. A step through a
    /// portal counts as the straight line between its ends.
    pub fn path_length(&self) -> f64 {
        let legs = self.path.windows(2).map(|leg| (leg[1].cell - leg[0].cell).as_dvec2().length());
        // An empty sum is -0, and adding 0 makes it 0.
        legs.sum::<f64>() + 0.0
    }

    /// Cuts the latest path off after `max_turns` turns, which must be 1 or more.
    pub(crate) fn cut_path(&mut self, max_turns: usize) {
        let rest = self.path.get(max_turns - 1..).unwrap_or_default();
        let walks = rest.windows(2).filter(|leg| !leg[1].is_portal_exit);
        let cost: u64 = walks.map(|leg| octile_cost(leg[1].cell - leg[0].cell)).sum();
        self.cells_beyond += cost as f32 / STRAIGHT_COST as f32;
        self.path.truncate(max_turns);
    }

    /// Finds the cheapest path to `goal` from every cell.
    /// [`follow_flow_field`](Self::follow_flow_field) then reads any one of those paths.
    pub(in crate::nav) fn build_flow_field(&mut self, grid: &Grid, goal: IVec2) {
        let mut edges_by_exit = grid.portal_edges().to_vec();
        edges_by_exit.sort_by_key(|edge| grid.index(edge.to));

        self.work = 0;
        self.begin(grid, goal, goal, 0);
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
                    ARRIVED_BY_PORTAL,
                );
            }
        }
    }

    /// Sets `path` to the flow field's path from `from`, cut off after about `max_turns` turns. The
    /// cell must connect to the field's goal.
    pub(in crate::nav) fn follow_flow_field(&mut self, grid: &Grid, from: IVec2, max_turns: usize) {
        self.path.clear();
        self.trace_back(grid, from, max_turns);
        let last = self.path.last().map_or(from, |turn| turn.cell);
        self.cells_beyond = self.visits[grid.index(last)].cost as f32 / STRAIGHT_COST as f32;
        // The field was built backward, so each portal's flag is on its entrance. Move it to the
        // next turn.
        let mut previous_flag = false;
        for turn in &mut self.path {
            std::mem::swap(&mut turn.is_portal_exit, &mut previous_flag);
        }
    }

    /// Returns whether the latest path crosses a cell that costs more than an ordinary one.
    pub(super) fn crosses_costly_cell(&self, grid: &Grid) -> bool {
        self.path.windows(2).filter(|leg| !leg[1].is_portal_exit).any(|leg| {
            let offset = leg[1].cell - leg[0].cell;
            (0..=offset.abs().max_element())
                .any(|step| grid.weight(leg[0].cell + offset.signum() * step) > BASE_WEIGHT)
        })
    }

    fn begin(&mut self, grid: &Grid, start: IVec2, goal: IVec2, max_heuristic: u64) {
        self.generation = self.generation.wrapping_add(1);
        if self.generation == 0 {
            self.generation = 1;
            self.visits.clear();
        }
        self.visits.resize(self.visits.len().max(grid.padded_cell_count()), CellVisit::default());
        self.open_list.clear();
        self.ties.clear();
        self.current_estimate = 0;
        self.goal = goal;
        self.max_heuristic = max_heuristic;
        // The start is its own parent, which is how `trace_back` recognizes it.
        self.relax(grid, start, 0, start, ARRIVED_BY_STEP);
    }

    /// Puts `cell` on the open list, unless it has already been reached at no more than `cost`.
    #[inline(always)]
    fn relax(&mut self, grid: &Grid, cell: IVec2, cost: u64, parent: IVec2, arrival: u8) {
        let visit = &mut self.visits[grid.index(cell)];
        if visit.generation != self.generation || cost < visit.cost {
            *visit = CellVisit {
                cost,
                parent: parent.as_u16vec2().to_array(),
                generation: self.generation,
                arrival,
                is_closed: false,
            };
            let estimate = cost + octile_cost(self.goal - cell).min(self.max_heuristic);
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
    fn trace_back(&mut self, grid: &Grid, mut cell: IVec2, max_turns: usize) {
        let mut previous_step = IVec2::ZERO;
        loop {
            let CellVisit { parent, arrival, .. } = self.visits[grid.index(cell)];
            let parent = U16Vec2::from(parent).as_ivec2();
            let offset = cell - parent;
            let is_by_portal = arrival == ARRIVED_BY_PORTAL;
            let is_last = cell == parent || self.path.len() >= max_turns;
            let continues_straight = arrival == ARRIVED_BY_STEP && offset == previous_step;
            if is_last || !continues_straight {
                self.path.push(PathTurn { cell, is_portal_exit: is_by_portal && !is_last });
            }
            if is_last {
                return;
            }

            // A jump goes diagonally and then straight, so it may hide a turn.
            let bend = parent + offset.signum() * offset.abs().min_element();
            if !is_by_portal && bend != parent && bend != cell {
                self.path.push(PathTurn { cell: bend, is_portal_exit: false });
            }
            cell = parent;
            previous_step = if arrival == ARRIVED_BY_STEP { offset } else { IVec2::ZERO };
        }
    }

    /// Relaxes the open neighbors of `cell`. A step costs its length times the mean weight of its
    /// two cells.
    #[inline(always)]
    fn add_neighbors(&mut self, grid: &Grid, cell: IVec2, cost: u64) {
        let mut step_to = |neighbor: IVec2, length: u64| {
            let weights = u64::from(grid.weight(cell)) + u64::from(grid.weight(neighbor));
            let step_cost = length * weights / u64::from(2 * BASE_WEIGHT);
            self.relax(grid, neighbor, cost + step_cost, cell, ARRIVED_BY_STEP);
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

    /// Scans from `cell` in each direction that a shortest path can take next, and relaxes the jump
    /// points that the scans find.
    #[inline(always)]
    fn add_jump_points(&mut self, grid: &Grid, cell: IVec2, visit: CellVisit) {
        let CellVisit { cost, arrival, .. } = visit;
        // Bit `d` of `straights` asks for a scan in direction `d`. Bit `d` of `diagonals` asks for
        // a scan between that direction and the next.
        let mut straights = 0b1111;
        let mut diagonals = 0b1111;
        // After a straight scan, a path only goes on ahead, or turns around a corner that it has
        // just passed.
        if let Some(&ahead) = DIRECTIONS.get(usize::from(arrival)) {
            let has_passed_corner = |side: IVec2| {
                u8::from(grid.is_open(cell + side) & !grid.is_open(cell + side - ahead))
            };
            let left = has_passed_corner(ahead.perp());
            let right = has_passed_corner(-ahead.perp());
            // Turns a mask in which bit 0 means ahead into one in which bit 0 means direction 0.
            let rotate = |bits: u8| bits << arrival | bits >> (4 - arrival);
            straights = rotate(1 | left << 1 | right << 3);
            diagonals = rotate(left | right << 3);
        }

        // Unrolled, so that each scan is compiled for a constant direction.
        macro_rules! scan {
            ($direction:literal) => {
                if straights >> $direction & 1 != 0 {
                    self.scan_straight($direction, grid, cell, cost, cell);
                }
                if diagonals >> $direction & 1 != 0 {
                    self.scan_diagonal::<$direction>(grid, cell, cost);
                }
            };
        }
        scan!(0);
        scan!(1);
        scan!(2);
        scan!(3);
    }

    /// Scans from `cell` in `direction`, and relaxes the jump point, portal or goal at which the
    /// scan stops. Returns whether the first cell in that direction is open.
    #[inline(always)]
    fn scan_straight(
        &mut self,
        direction: usize,
        grid: &Grid,
        cell: IVec2,
        cost: u64,
        parent: IVec2,
    ) -> bool {
        let ahead = DIRECTIONS[direction];
        let mut steps = grid.steps_to_scan_stop(direction, cell);
        let to_goal = self.goal - cell;
        if to_goal.perp_dot(ahead) == 0 && to_goal.dot(ahead) > 0 {
            steps = steps.min(to_goal.dot(ahead));
        }

        let end = cell + ahead * steps;
        let is_end_open = grid.is_open(end);
        if is_end_open {
            self.relax(grid, end, cost + STRAIGHT_COST * steps as u64, parent, direction as u8);
        }
        is_end_open || steps > 1
    }

    /// Steps diagonally from `parent`, between `DIRECTION` and the next direction. From each cell
    /// on the way, it scans straight in both of those directions.
    #[inline(always)]
    fn scan_diagonal<const DIRECTION: usize>(&mut self, grid: &Grid, parent: IVec2, mut cost: u64) {
        let next_direction = (DIRECTION + 1) % 4;
        let diagonal = DIRECTIONS[DIRECTION] + DIRECTIONS[next_direction];
        let mut cell = parent;
        let mut are_sides_open = grid.is_open(cell + DIRECTIONS[DIRECTION])
            & grid.is_open(cell + DIRECTIONS[next_direction]);
        while are_sides_open && grid.is_open(cell + diagonal) {
            cell += diagonal;
            cost += DIAGONAL_COST;
            if cell == self.goal
                || (!grid.portal_edges().is_empty() && !grid.portal_edges_from(cell).is_empty())
            {
                self.relax(grid, cell, cost, parent, ARRIVED_BY_STEP);
                break;
            }
            // Both scans must run, so this is `&` and not `&&`.
            are_sides_open = self.scan_straight(DIRECTION, grid, cell, cost, parent)
                & self.scan_straight(next_direction, grid, cell, cost, parent);
        }
        self.work += (cell.x - parent.x).unsigned_abs() as usize / 4;
    }
}
