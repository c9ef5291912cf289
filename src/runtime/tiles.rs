//! Reading and changing the level's tiles while the game runs.

use glam::{IVec2, Vec2};

use super::{Runtime, error::Error};
use crate::{
    level::{Level, Tile, View},
    record::{RuntimeCommand, TileChanges},
};

impl Runtime {
    /// Changes one tile of the level's [grid](crate::TileGrid). Columns count from 0 at the left, and rows from 0 at
    /// the top. Only the colliders, cells and links near the tile are worked out again.
    ///
    /// # Errors
    /// If the level has no tile there, or is top-down while the tile is a platform or a ladder. Nothing changes then.
    pub fn set_tile(&mut self, column: i32, row: i32, tile: Tile) -> Result<(), Error> {
        check_tile(self.level(), column, row, tile).map_err(Error::tile)?;
        self.record_command(|| RuntimeCommand::Tile(column, row, tile));

        if let Some(restored) = &mut self.level_state.restored_changes {
            restored.tiles.0.insert((column, row), tile);
        }
        self.apply_tile(column, row, tile);
        Ok(())
    }

    /// Returns one tile as it is now, or `None` if the level has no tile there.
    pub fn tile(&self, column: i32, row: i32) -> Option<Tile> {
        self.level().tiles.as_ref()?.get(column, row)
    }

    /// Returns the column and the row of the tile at `point`, which is in the game's units, or `None` if the level has
    /// no tile there. A point on the edge between two tiles is in the one to the right, or in the one below.
    pub fn locate_tile(&self, point: impl Into<Vec2>) -> Option<(i32, i32)> {
        let point = self.config.scale.inverse().point(point.into());
        let grid = self.level().tiles.as_ref().filter(|_| point.is_finite())?;
        let IVec2 { x: column, y: row } = grid.index_at(point);
        grid.get(column, row).map(|_| (column, row))
    }

    /// Sets a tile in the list of changes, in the terrain, and in each thread's pathfinding data.
    fn apply_tile(&mut self, column: i32, row: i32, tile: Tile) {
        self.level_state.note_tile(column, row, tile);
        if let Some((min, max)) = self.terrain.set_tile(column, row, tile) {
            for nav_cache in self.workers.nav_caches() {
                nav_cache.update_near(&self.terrain, min, max);
            }
        }
    }

    /// Makes the tiles those of the level as the game set it, with `wanted` on top. A snapshot may come from another
    /// level, so a change that does not fit this one is left out.
    pub(super) fn restore_tiles(&mut self, wanted: &TileChanges) {
        let level = self.level_state.level.clone();
        let Some(grid) = &level.tiles else { return };

        let changed = self.level_state.walls.tiles.0.keys();
        let mut tiles = TileChanges::default();
        tiles.0.extend(changed.filter_map(|&at| Some((at, grid.get(at.0, at.1)?))));
        let fitting =
            wanted.0.iter().filter(|(at, tile)| check_tile(&level, at.0, at.1, **tile).is_ok());
        tiles.0.extend(fitting);

        for ((column, row), tile) in tiles.0 {
            self.apply_tile(column, row, tile);
        }
    }
}

/// Checks that `level` can have `tile` in this column and row. The error says why not.
fn check_tile(level: &Level, column: i32, row: i32, tile: Tile) -> Result<(), String> {
    let Some(grid) = &level.tiles else {
        return Err("the level has no `tiles`: give it a `TileGrid` before you set it".to_owned());
    };
    if grid.get(column, row).is_none() {
        let IVec2 { x: last_column, y: last_row } = grid.counts() - 1;
        return Err(format!(
            "column {column}, row {row} is outside the grid, which has columns 0 to {last_column} and rows 0 to \
             {last_row}"
        ));
    }
    match tile.refusal_from_above() {
        Some(refusal) if level.view == View::TopDown => Err(refusal.to_owned()),
        _ => Ok(()),
    }
}
