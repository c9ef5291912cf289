//! What the runtime remembers about its level, so that it can save the walls and tell when paths are out of date.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::{
    level::{Level, Wall, WallId},
    mind::Mind,
    record::WallState,
};

/// The level as the game set it, and the history of its walls. The runtime's terrain has the walls as they are now.
pub(super) struct LevelState {
    /// The level without the changes to its walls.
    pub level: Arc<Level>,
    /// The changes that the game has made to the walls of `level`.
    pub walls: WallState,
    /// The walls with which the minds' paths were found: those of the last tick, or of a restored snapshot. Paths go
    /// stale only if these differ from `walls` at the start of a tick, so the order of the game's calls between two
    /// ticks does not matter.
    pub walls_of_paths: WallState,
    /// From a restore until the next tick, this holds the snapshot's wall changes, overlaid with the game's. A level
    /// that is set in that time gets these changes too, since it may be the level that goes with the snapshot.
    pub restored_changes: Option<BTreeMap<WallId, Option<Wall>>>,
    /// The indices of the hand-made links that a note has reported as impossible.
    pub reported_links: BTreeSet<usize>,
}

impl Default for LevelState {
    fn default() -> Self {
        let level = Arc::new(Level::default());
        let walls = WallState::unchanged(&level);
        Self {
            level,
            walls_of_paths: walls.clone(),
            walls,
            restored_changes: None,
            reported_links: BTreeSet::new(),
        }
    }
}

impl LevelState {
    /// Returns the walls for a snapshot. After a restore, these are the walls of the restored snapshot's level, even if
    /// the game has yet to set that level.
    pub fn walls_to_save(&self) -> WallState {
        match &self.restored_changes {
            Some(changes) if self.are_paths_from_another_level() => WallState {
                level_hash: self.walls_of_paths.level_hash,
                changes: changes.clone().into_iter().collect(),
            },
            _ => self.walls.clone(),
        }
    }

    /// Returns whether the minds' paths were found in a level other than the present one.
    pub fn are_paths_from_another_level(&self) -> bool {
        self.walls.level_hash != self.walls_of_paths.level_hash
    }

    /// Returns whether the minds' paths were found with walls other than `walls`.
    pub fn are_paths_stale_with(&self, walls: &WallState) -> bool {
        *walls != self.walls_of_paths
    }
}

/// Marks a mind's grid path, if it has one, as a path to search for again.
pub(super) fn mark_path_stale(mind: &mut Mind) {
    if let Some(nav_state) = &mut mind.nav_state
        && let Some(path) = &mut nav_state.grid_path
    {
        path.is_stale = true;
    }
}
