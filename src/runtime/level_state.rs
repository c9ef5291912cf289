//! What the runtime remembers about its level, to save its walls and tiles and to tell when paths are out of date.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use crate::{
    level::{Level, Tile, Wall, WallId},
    mind::Mind,
    record::{TileChanges, WallState},
};

/// The walls and tiles of a snapshot that has just been restored, overlaid with the game's changes since.
#[derive(Clone, Default)]
pub(super) struct RestoredChanges {
    pub walls: BTreeMap<WallId, Option<Wall>>,
    pub tiles: TileChanges,
}

/// The level as the game set it, and the history of its walls and tiles. The runtime's terrain has them as they are now.
pub(super) struct LevelState {
    /// The level without the changes to its walls and tiles.
    pub level: Arc<Level>,
    /// The changes that the game has made to the walls and tiles of `level`.
    pub walls: WallState,
    /// The walls with which the minds' paths were found: those of the last tick, or of a restored snapshot. Paths go
    /// stale only if these differ from `walls` at the start of a tick, so the order of the game's calls between two
    /// ticks does not matter.
    pub walls_of_paths: WallState,
    /// Whether `walls` and `walls_of_paths` may differ in anything but their tiles.
    are_walls_touched: bool,
    /// The column and row of each tile in which the two may differ. A tick compares only what has been touched, so its
    /// cost does not grow with the number of earlier changes.
    touched_tiles: BTreeSet<(i32, i32)>,
    /// This is set from a restore until the next tick. A level that is set in that time gets these changes too, since
    /// it may be the level that goes with the snapshot.
    pub restored_changes: Option<RestoredChanges>,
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
            are_walls_touched: false,
            touched_tiles: BTreeSet::new(),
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
            Some(restored) if self.are_paths_from_another_level() => WallState {
                level_hash: self.walls_of_paths.level_hash,
                changes: restored.walls.clone().into_iter().collect(),
                tiles: restored.tiles.clone(),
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

    /// Starts over with `level`, whose walls and tiles have not been changed.
    pub fn set_level(&mut self, level: Arc<Level>) {
        let walls = WallState::unchanged(&level);
        if walls.level_hash != self.walls.level_hash {
            self.reported_links.clear();
        }
        self.touch_all_changes();
        self.walls = walls;
        self.level = level;
    }

    /// Notes that the minds' paths are those of a snapshot that has these walls and tiles.
    pub fn set_walls_of_paths(&mut self, saved: WallState) {
        self.touch_all_changes();
        self.touched_tiles.extend(saved.tiles.0.keys());
        self.walls_of_paths = saved;
    }

    fn touch_all_changes(&mut self) {
        self.are_walls_touched = true;
        self.touched_tiles.extend(self.walls.tiles.0.keys());
    }

    /// Notes what the wall with this id now is. `None` stands for no wall.
    pub fn note_wall(&mut self, id: WallId, wall: Option<&Wall>) {
        let changes = &mut self.walls.changes;
        changes.retain(|(changed, _)| *changed != id);
        if wall != find_wall(&self.level, id) {
            let index = changes.partition_point(|(changed, _)| *changed < id);
            changes.insert(index, (id, wall.cloned()));
        }
        self.are_walls_touched = true;
    }

    /// Notes what the tile in this column and row now is.
    pub fn note_tile(&mut self, column: i32, row: i32, tile: Tile) {
        let original = self.level.tiles.as_ref().and_then(|grid| grid.get(column, row));
        if original == Some(tile) {
            self.walls.tiles.0.remove(&(column, row));
        } else {
            self.walls.tiles.0.insert((column, row), tile);
        }
        self.touched_tiles.insert((column, row));
    }

    /// Makes `walls_of_paths` equal to `walls`, and returns whether they differed.
    pub fn catch_up_walls_of_paths(&mut self) -> bool {
        let (now, of_paths) = (&self.walls, &mut self.walls_of_paths);
        let mut differed = false;
        if std::mem::take(&mut self.are_walls_touched) {
            differed = now.level_hash != of_paths.level_hash || now.changes != of_paths.changes;
            of_paths.level_hash = now.level_hash;
            of_paths.changes.clone_from(&now.changes);
        }
        while let Some(at) = self.touched_tiles.pop_first() {
            let tile = now.tiles.0.get(&at).copied();
            let tile_of_paths = match tile {
                Some(tile) => of_paths.tiles.0.insert(at, tile),
                None => of_paths.tiles.0.remove(&at),
            };
            differed |= tile != tile_of_paths;
        }
        differed
    }
}

pub(super) fn find_wall(level: &Level, id: WallId) -> Option<&Wall> {
    level.walls.iter().find(|wall| wall.id == Some(id))
}

/// Marks a mind's grid path, if it has one, as a path to search for again.
pub(super) fn mark_path_stale(mind: &mut Mind) {
    if let Some(nav_state) = &mut mind.nav_state
        && let Some(path) = &mut nav_state.grid_path
    {
        path.is_stale = true;
    }
}
