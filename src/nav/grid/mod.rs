//! Shortest paths on a grid of open and blocked cells. A path moves in eight directions, and never
//! cuts the corner of a blocked cell.
//!
//! [`Grid`] and [`GridSearch`] know nothing of levels or meters. To find a route through a level,
//! use [`PathQuery`](super::PathQuery), which is built on them.
//!
//! ```
//! use lurcher::nav::grid::{Grid, GridSearch, IVec2, SearchOutcome, cells};
//!
//! let size = IVec2::new(8, 8);
//! let mut grid = Grid::new(size);
//! for cell in cells(IVec2::ONE, size) {
//!     grid.set_open(cell, true);
//! }
//! grid.commit_changes(IVec2::ONE, size, Vec::new());
//!
//! let mut search = GridSearch::default();
//! let outcome = search.find(&grid, IVec2::new(1, 1), IVec2::new(6, 1), false, usize::MAX);
//! assert_eq!(outcome, SearchOutcome::Found);
//! assert_eq!(search.path_length(), 5.0);
//! ```

// How the files fit together, from cells up to bodies:
// - `bit_grid` has `Grid`. Its cells are in `cell_bits`, so that a scan covers 64 at a time.
// - `jump_scan` finds the jumps that lead on from a cell. `jump_graph` lists them for every corner,
//   and `stale_corners` finds the lists that a change affects.
// - `regions` labels the connected parts of a grid, so that a hopeless search is never begun.
//   `region_labels` has the labels, and merges them.
// - `search` has `GridSearch`. It runs `jump_search`, whose open list is a `bucket_queue`, or
//   `step_search` for A* and flow fields. They share `cost` and `path`.
// - `clearance` lays a grid over a level, open wherever a body of one size fits.
// - `long_search` spreads a search over several ticks, by building a `goal_field` in rounds.
// - `nearest` finds where to go when the goal is out of reach, and `escape` where to flee to.
// - `query` finds a whole route for one body, and smooths it.
// - `follow` steers a body along its route, tick by tick, and asks for a new route when it must.
mod bit_grid;
mod bucket_queue;
mod cell_bits;
pub(super) mod clearance;
mod cost;
pub(super) mod escape;
pub(super) mod follow;
mod goal_field;
mod jump_graph;
mod jump_scan;
mod jump_search;
pub(super) mod long_search;
mod nearest;
mod path;
pub(super) mod query;
mod region_labels;
mod regions;
mod search;
mod stale_corners;
mod step_search;
#[cfg(test)]
mod tests;

pub use bit_grid::{Grid, MAX_SIDE, PortalEdge, cells};
pub use glam::IVec2;
pub use path::SearchOutcome;
pub use search::GridSearch;
