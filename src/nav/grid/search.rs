//! Shortest paths on a grid.
//!
//! There are three searches, and [`GridSearch`] is the way in to all of them:
//! - Jump point search, for one path where all cells cost the same. It is in `jump_search`.
//! - A*, for one path where cells have weights. It is in `step_search`.
//! - A flow field, for many paths to one goal. It is in `step_search` too.

use glam::IVec2;

use super::{
    bit_grid::{BASE_WEIGHT, Grid},
    cost::{Heuristic, STRAIGHT_COST, octile_cost},
    jump_search::JumpSearch,
    path::{PathTurn, SearchOutcome},
    step_search::StepSearch,
};

/// The working memory of a search, and its latest result.
///
/// Keep one and reuse it, for any grid. Once it has grown to fit a grid and the longest search on
/// it, a search allocates nothing.
#[derive(Default)]
pub struct GridSearch {
    jumps: JumpSearch,
    steps: StepSearch,
    /// The latest path, from start to goal.
    pub(in crate::nav) path: Vec<PathTurn>,
    /// The length in cells of the rest of the way, if that path has been cut off before the goal.
    pub(in crate::nav) cells_beyond: f32,
    /// The work of the latest search: the cells that it expanded, and a quarter of the cells that
    /// it scanned diagonally. Reading a corner's listed jumps takes no scan.
    pub(crate) work: usize,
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

        let heuristic = Heuristic::new(grid, to);
        let outcome;
        (outcome, self.work) = if use_weights {
            self.steps.find(grid, from, heuristic, max_work, &mut self.path)
        } else {
            self.jumps.find(grid, from, heuristic, max_work, &mut self.path)
        };
        outcome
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
        self.work = self.steps.build_flow_field(grid, goal);
    }

    /// Sets `path` to the flow field's path from `from`, cut off after about `max_turns` turns. The
    /// cell must connect to the field's goal.
    pub(in crate::nav) fn follow_flow_field(&mut self, grid: &Grid, from: IVec2, max_turns: usize) {
        self.path.clear();
        self.steps.trace_back(grid, from, max_turns, &mut self.path);
        let last = self.path.last().map_or(from, |turn| turn.cell);
        self.cells_beyond = self.steps.cost(grid, last) as f32 / STRAIGHT_COST as f32;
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
}
