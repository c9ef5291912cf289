//! The searches that are too long for one tick.
//!
//! Each builds a [`GoalField`] by one round in a tick, and then serves every body of its size that
//! is bound for its goal or for a place near it. A snapshot holds only how many rounds each search
//! has had. The field follows from that and the level, so it is built again when it is missing.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{
    bit_grid::Grid,
    clearance::ClearanceGrid,
    goal_field::{GoalField, PathCutoff},
    search::GridSearch,
};
use crate::nav::NoRoute;

/// The most long searches that are kept at a time. Others wait for their turn.
const MAX_LONG_SEARCHES: usize = 4;
/// A search that has ended is kept for at least this many ticks, so that those who asked can read it.
const MIN_IDLE_TICKS: u32 = 120;
/// A search serves a second goal if the start is this many times as far from the first as that is.
const DISTANCE_RATIO: u64 = 16;
/// The limit on the work of a search that is done at once, which takes about 15 ms.
const MAX_WORK: usize = 150_000;
/// The same limit where a long search is likely to be needed anyway.
const MAX_QUICK_WORK: usize = 4_000;
/// How much of a path is read for a body whose own search has been too long.
const FOR_ONE: PathCutoff = PathCutoff { turns: 256, cells: 8192 };
/// The same for each body of a crowd. That is less, so that many are served in one tick.
const FOR_A_CROWD: PathCutoff = PathCutoff { turns: 16, cells: 96 };

/// How far one long search has come. This is what a snapshot holds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct LongSearch {
    /// The rounded size of the bodies that it is for.
    size: Vec2,
    goal: IVec2,
    /// The cell that the search goes on until it reaches.
    start: IVec2,
    rounds: u32,
    /// The ticks since it last had a cell to reach.
    idle_ticks: u32,
}

impl LongSearch {
    /// Returns whether a runtime could have saved these searches.
    pub fn are_valid(searches: &[Self]) -> bool {
        searches.len() <= MAX_LONG_SEARCHES && searches.iter().all(|search| search.size.is_finite())
    }

    pub fn size(&self) -> Vec2 {
        self.size
    }
}

/// A long search with its field.
struct Entry {
    search: LongSearch,
    field: GoalField,
    is_under_way: bool,
}

impl Entry {
    fn cost(&self, grid: &Grid, cell: IVec2) -> Option<u64> {
        self.field.cost(grid, cell, self.search.rounds)
    }

    /// Brings the field up to the search's number of rounds.
    fn build(&mut self, grid: &Grid) {
        self.field.build_to(grid, self.search.rounds);
        self.is_under_way = self.cost(grid, self.search.start).is_none()
            && self.field.frontier(self.search.rounds) != u64::MAX;
    }

    /// Leaves in `search` the first part of the path from `start`, and returns true, if the field has come that far.
    fn read_path(
        &self,
        grid: &Grid,
        [start, goal]: [IVec2; 2],
        cutoff: PathCutoff,
        search: &mut GridSearch,
    ) -> bool {
        let is_known = self.cost(grid, start).is_some();
        if is_known {
            // The path ends before the way to `goal` can branch off.
            self.field.read_path(
                grid,
                start,
                2 * self.cost(grid, goal).unwrap_or(0),
                cutoff,
                search,
            );
        }
        is_known
    }

    /// Returns whether the way from `start` to this search's goal is, until near its end, the way to
    /// `goal`.
    fn serves(&self, grid: &Grid, size: Vec2, [start, goal]: [IVec2; 2]) -> bool {
        if self.search.size != size {
            return false;
        }
        let from_start = self.cost(grid, start).unwrap_or(self.field.frontier(self.search.rounds));
        let is_near = |cost: u64| cost.saturating_mul(DISTANCE_RATIO) <= from_start;
        goal == self.search.goal
            || (self.cost(grid, goal).is_some_and(is_near) && grid.connects(self.search.goal, goal))
    }
}

/// All the long searches of a runtime, oldest first. They change only between the scripts' calls.
#[derive(Default)]
pub(crate) struct LongSearches {
    entries: Vec<Entry>,
}

impl LongSearches {
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    pub fn save(&self) -> Vec<LongSearch> {
        self.entries.iter().map(|entry| entry.search).collect()
    }

    /// Takes up a saved search on the grid for its size. It uses the field of one of the `earlier`
    /// searches if it can, and these must have been made with the same walls.
    pub fn resume(&mut self, search: LongSearch, clearance: &ClearanceGrid, earlier: &mut Self) {
        let grid = &clearance.grid;
        if !grid.has_open_cell(search.goal) || !grid.has_open_cell(search.start) {
            return;
        }
        let is_same =
            |entry: &Entry| (entry.search.size, entry.search.goal) == (search.size, search.goal);
        let field = match earlier.entries.iter().position(is_same) {
            Some(index) => earlier.entries.remove(index).field,
            None => GoalField::new(grid, search.goal),
        };
        let mut entry = Entry { search, field, is_under_way: false };
        entry.build(grid);
        self.entries.push(entry);
    }

    fn serving(&self, grid: &Grid, size: Vec2, cells: [IVec2; 2]) -> Option<usize> {
        let size = ClearanceGrid::rounded_size(size);
        self.entries.iter().position(|entry| entry.serves(grid, size, cells))
    }

    /// Returns whether a new search would have to wait.
    pub fn is_full(&self) -> bool {
        self.entries.len() >= MAX_LONG_SEARCHES && self.replaceable().is_none()
    }

    /// Returns the search that may give way to a new one. Only one does so at a time, so that the
    /// results of the others stay in use.
    fn replaceable(&self) -> Option<usize> {
        if self.entries.iter().any(|entry| entry.is_under_way) {
            return None;
        }
        self.entries.iter().position(|entry| entry.search.idle_ticks >= MIN_IDLE_TICKS)
    }

    /// Leaves in `search` the path between two connected cells for a body of `size`, or the first
    /// part of it. With `is_hurried`, it does only a little work of its own.
    ///
    /// # Errors
    ///
    /// Returns [`NoRoute::Searching`] if that takes a long search, which [`ask`](Self::ask) begins.
    pub fn find_path(
        &self,
        clearance: &ClearanceGrid,
        search: &mut GridSearch,
        size: Vec2,
        cells: [IVec2; 2],
        is_hurried: bool,
    ) -> Result<(), NoRoute> {
        let grid = &clearance.grid;
        let serving = self.serving(grid, size, cells).map(|index| &self.entries[index]);
        let max_work = if is_hurried || serving.is_some() { MAX_QUICK_WORK } else { MAX_WORK };
        match clearance.find_path(search, cells, max_work) {
            Err(NoRoute::SearchGaveUp) => {}
            result => return result,
        }

        let is_read = serving.is_some_and(|entry| entry.read_path(grid, cells, FOR_ONE, search));
        if is_read { Ok(()) } else { Err(NoRoute::Searching) }
    }

    /// Leaves in `search` the first part of the path between two connected cells, if a long search has found it, and
    /// returns whether one has. It searches nothing, so it suits a crowd that has one goal.
    pub fn look_up_path(
        &self,
        clearance: &ClearanceGrid,
        search: &mut GridSearch,
        size: Vec2,
        cells: [IVec2; 2],
    ) -> bool {
        let grid = &clearance.grid;
        search.work = 0;
        self.serving(grid, size, cells)
            .is_some_and(|index| self.entries[index].read_path(grid, cells, FOR_A_CROWD, search))
    }

    /// Sees to it that a long search will find the path between two connected cells, unless too
    /// many are under way. Whoever needs the path asks until it is found.
    pub fn ask(&mut self, clearance: &ClearanceGrid, size: Vec2, [start, goal]: [IVec2; 2]) {
        let grid = &clearance.grid;
        if let Some(index) = self.serving(grid, size, [start, goal]) {
            let entry = &mut self.entries[index];
            if !entry.is_under_way {
                entry.search = LongSearch { start, idle_ticks: 0, ..entry.search };
                entry.build(grid);
            }
            return;
        }

        if self.entries.len() >= MAX_LONG_SEARCHES {
            let Some(index) = self.replaceable() else { return };
            self.entries.remove(index);
        }
        let size = ClearanceGrid::rounded_size(size);
        let search = LongSearch { size, goal, start, rounds: 0, idle_ticks: 0 };
        self.resume(search, clearance, &mut Self::default());
    }

    /// Ends a tick. Returns the size of body of the search whose turn it is, if any is under way.
    pub fn end_tick(&mut self) -> Option<Vec2> {
        for entry in self.entries.iter_mut().filter(|entry| !entry.is_under_way) {
            entry.search.idle_ticks = entry.search.idle_ticks.saturating_add(1);
        }
        self.next_in_turn().map(|entry| entry.search.size)
    }

    /// Runs a round of the search whose turn it is, on the grid for its size.
    pub fn run_round(&mut self, clearance: &ClearanceGrid) {
        if let Some(entry) = self.next_in_turn() {
            entry.search.rounds = entry.search.rounds.saturating_add(1);
            entry.build(&clearance.grid);
        }
    }

    /// The search that has had the fewest rounds goes next, so a very long one holds up no other.
    fn next_in_turn(&mut self) -> Option<&mut Entry> {
        let under_way = self.entries.iter_mut().filter(|entry| entry.is_under_way);
        under_way.min_by_key(|entry| entry.search.rounds)
    }
}
