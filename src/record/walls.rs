//! What a snapshot holds of the level: which level it is, and the walls and tiles that the game has changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::level::{Level, Tile, Wall, WallId};

/// Identifies a level, and lists what the game has done to its walls and tiles.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Walls")]
pub(crate) struct WallState {
    /// A hash of the level as the game set it.
    #[serde(rename = "level")]
    pub level_hash: u64,
    /// Each wall that differs from the level's, in order of id. `None` stands for a wall that has been removed.
    pub changes: Vec<(WallId, Option<Wall>)>,
    /// Each tile that differs from the level's.
    #[serde(default)]
    pub tiles: TileChanges,
}

/// Tiles by their column and row. They are stored as a list, because the keys of a JSON map must be text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Vec<(i32, i32, Tile)>", into = "Vec<(i32, i32, Tile)>")]
pub(crate) struct TileChanges(pub BTreeMap<(i32, i32), Tile>);

impl From<Vec<(i32, i32, Tile)>> for TileChanges {
    fn from(list: Vec<(i32, i32, Tile)>) -> Self {
        Self(list.into_iter().map(|(column, row, tile)| ((column, row), tile)).collect())
    }
}

impl From<TileChanges> for Vec<(i32, i32, Tile)> {
    fn from(changes: TileChanges) -> Self {
        changes.0.into_iter().map(|((column, row), tile)| (column, row, tile)).collect()
    }
}

impl WallState {
    /// Returns the state of a level whose walls and tiles have not been changed.
    pub fn unchanged(level: &Level) -> Self {
        Self { level_hash: hash_level(level), changes: Vec::new(), tiles: TileChanges::default() }
    }

    /// Returns whether each changed wall would be accepted as part of a level.
    pub fn is_valid(&self) -> bool {
        self.changes.iter().all(|(_, wall)| {
            let mut level = Level::default();
            level.walls.extend(wall.clone());
            level.validate().0.is_empty()
        })
    }
}

/// Hashes the parts of a level that affect enemies. Stored snapshots hold this hash, so it must never change.
fn hash_level(level: &Level) -> u64 {
    let Level {
        view,
        gravity,
        walls,
        slopes,
        polygons,
        areas,
        platforms,
        moving_platforms,
        ladders,
        hazards,
        portals,
        nodes,
        links,
        bounds,
        tiles,
        ..
    } = level;

    let flat_platforms: Vec<_> =
        platforms.iter().map(|platform| (platform.at, platform.width)).collect();
    let hazard_boxes: Vec<_> = hazards.iter().map(|hazard| (hazard.min, hazard.max)).collect();
    let jump_links: Vec<_> = links
        .iter()
        .map(|link| (&link.from, &link.to, link.jump, link.speed, link.forbid))
        .collect();
    let parts = (
        view,
        gravity,
        walls,
        slopes,
        polygons,
        areas,
        flat_platforms,
        ladders,
        hazard_boxes,
        portals,
        nodes,
        jump_links,
    );
    let mut bytes = postcard::to_stdvec(&parts).unwrap_or_default();

    // Ramps, shaped hazards and bounds add bytes only when a level has some, so that other levels keep their hashes.
    let has_ramps = platforms.iter().any(|platform| platform.rise != 0.0);
    let has_shaped_hazards = hazards.iter().any(|hazard| !hazard.points.is_empty());
    if has_ramps || has_shaped_hazards || !bounds.is_empty() {
        bytes.extend(postcard::to_stdvec(&(platforms, hazards, bounds)).unwrap_or_default());
    }
    // The same goes for tiles.
    if let Some(tiles) = tiles {
        let parts = (tiles.top_left, tiles.tile_size, tiles.rows());
        bytes.extend(postcard::to_stdvec(&parts).unwrap_or_default());
    }
    // So it does for moving platforms and for links with actions.
    if !moving_platforms.is_empty() || links.iter().any(|link| link.action.is_some()) {
        bytes.extend(postcard::to_stdvec(&(moving_platforms, links)).unwrap_or_default());
    }
    xxhash_rust::xxh3::xxh3_64(&bytes)
}
