//! Finds the place nearest to a goal that a body can reach, when it cannot reach the goal itself.
//!
//! Rows are scanned outward from the goal, until none can hold a nearer cell. Far from the goal some
//! rows and cells are skipped, which bounds the work on any grid.

use glam::IVec2;

use super::bit_grid::Grid;

/// A scan skips one cell more for each this many cells that it is from the goal.
const CELLS_PER_SKIP: i32 = 64;
/// The cells that a scan looks at for one unit of a search's work.
const CELLS_PER_WORK: usize = 8;

impl Grid {
    /// Returns whether paths lead both ways between two cells, so that both reach the same places.
    pub(in crate::nav) fn connects_both_ways(&self, one: IVec2, other: IVec2) -> bool {
        self.connects(one, other) && self.connects(other, one)
    }

    /// Returns the cell nearest to `goal` that a path leads to from the open cell `start`, and the
    /// work that this took. `goal` must be in the grid.
    pub(in crate::nav) fn nearest_reachable(&self, start: IVec2, goal: IVec2) -> (IVec2, usize) {
        let mut best = start;
        let mut cells_seen = 0;
        let mut rows_away = 0;
        while rows_away * rows_away < best.distance_squared(goal) {
            for y in [goal.y - rows_away, goal.y + rows_away] {
                // The directions 0 and 2 are to the right and to the left.
                for (direction, side) in [(0, 1), (2, -1)] {
                    let mut cell = goal.with_y(y);
                    while cell.distance_squared(goal) < best.distance_squared(goal)
                        && self.contains(cell)
                    {
                        cells_seen += 1;
                        let mut stride = 1 + (cell.x - goal.x).abs() / CELLS_PER_SKIP;
                        if self.connects(start, cell) {
                            best = cell;
                        } else if self.is_open(cell) {
                            // The cells up to the next stop are joined to this one.
                            stride = stride.max(self.bits().steps_to_scan_stop(direction, cell));
                        }
                        cell.x += side * stride;
                    }
                }
            }
            rows_away += 1 + rows_away / CELLS_PER_SKIP;
        }
        (best, cells_seen / CELLS_PER_WORK)
    }
}
