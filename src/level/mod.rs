//! A level as plain data.
//!
//! A [`Level`] is a set of lists: of the geometry in `shapes.rs` and `moving_platform.rs`, and of
//! the nodes and hand-made links in `node.rs` and the paths in `patrol_path.rs`.
//! It may have a grid of tiles, from `tiles.rs`, and it
//! may name an LDtk or Tiled file to import, as `source.rs` describes.
//! `validation.rs` checks a level, and `units.rs` converts one. `link.rs` holds the links that
//! pathfinding works out from a level.

mod link;
mod moving_platform;
mod node;
mod patrol_path;
mod shapes;
mod source;
mod tiles;
mod units;
mod validation;

use std::collections::BTreeMap;

use glam::Vec2;
pub use link::Link;
pub use moving_platform::MovingPlatform;
pub use node::{HandLink, Node};
pub use patrol_path::PatrolPath;
use serde::{Deserialize, Serialize};
pub use shapes::{
    Area, Bounds, Hazard, Ladder, Platform, Polygon, Portal, Slope, Spawn, Wall, WallId,
};
#[cfg(feature = "import")]
pub(crate) use shapes::{MAX_BOUNDS, MAX_POLYGON_POINTS};
#[cfg(feature = "project")]
pub use source::ImportRole;
pub use source::LevelSource;
pub use tiles::{Tile, TileGrid};
pub(crate) use units::KnownUnits;

use crate::diagnostic::Diagnostic;

/// Whether a level is seen from above or from the side, which decides how bodies move in it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum View {
    /// Seen from above, with no gravity.
    #[default]
    TopDown,
    /// Seen from the side, with gravity. A body's position is at its feet.
    Platformer,
}

/// The terrain that enemies find their way through, and the places in it that a designer has
/// marked. The default is an endless, empty, top-down plain.
///
/// Lengths are described here in meters, with y up, as they are in a level file. A level that is
/// passed to [`Runtime::set_level`](crate::Runtime::set_level) is in the game's units instead.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Level {
    /// The version of the level file's format. A runtime refuses a level unless this is from 1 to
    /// [`Level::VERSION`].
    #[serde(default = "first_version")]
    pub version: u32,
    /// Whether the level is top-down or a platformer.
    pub view: View,
    /// The downward acceleration in a platformer, in meters per second squared. The default is 30.
    pub gravity: f32,
    /// Solid rectangles.
    pub walls: Vec<Wall>,
    /// Solid triangles.
    pub slopes: Vec<Slope>,
    /// Solids of other shapes.
    pub polygons: Vec<Polygon>,
    /// Rectangles that routes prefer to go around.
    pub areas: Vec<Area>,
    /// One-way platforms. Only a platformer may have any.
    pub platforms: Vec<Platform>,
    /// One-way platforms that move. Only a platformer may have any.
    pub moving_platforms: Vec<MovingPlatform>,
    /// Ladders. Only a platformer may have any.
    pub ladders: Vec<Ladder>,
    /// Shapes that kill whatever touches them.
    pub hazards: Vec<Hazard>,
    /// One-way doors.
    pub portals: Vec<Portal>,
    /// Named places that scripts can score and travel to.
    pub nodes: Vec<Node>,
    /// Links between nodes that the designer adds or forbids. Only a platformer may have any.
    pub links: Vec<HandLink>,
    /// The places where bodies enter.
    pub spawns: Vec<Spawn>,
    /// The playable part of a top-down level. With none, the level has no edge.
    pub bounds: Vec<Bounds>,
    /// The LDtk or Tiled file that the level imports. It is present only until that file has been
    /// read, and a runtime refuses a level that still has one.
    pub source: Option<LevelSource>,
    /// A grid of tiles, which adds to the shapes in the lists and which a game can change.
    pub tiles: Option<TileGrid>,
    /// Named lines for enemies to patrol.
    pub paths: Vec<PatrolPath>,
    /// How many entries at the start of each list came from the imported file, by the list's name,
    /// such as `walls`. Tools use this to tell imported entries from those in the level's own file.
    /// It has no effect on play.
    #[serde(skip)]
    pub imported_counts: BTreeMap<&'static str, usize>,
    /// The notes that `Level::read` made about the imported file. A runtime adds them to its
    /// diagnostics when it is given the level.
    #[serde(skip)]
    pub(crate) notes: Vec<Diagnostic>,
    /// The units that the level is in, if Lurcher made it.
    #[serde(skip)]
    pub(crate) known_units: KnownUnits,
}

/// Returns the version of a file that states none.
fn first_version() -> u32 {
    1
}

impl Default for Level {
    fn default() -> Self {
        Self::new(View::TopDown)
    }
}

impl Level {
    /// The newest version of the level file's format. It differs from version 1 in that
    /// `source` states the scale and every role, and imports the facing of each spawn.
    pub const VERSION: u32 = 2;

    /// Makes an empty level. Push shapes and nodes onto its lists to fill it.
    pub fn new(view: View) -> Self {
        Self {
            version: Self::VERSION,
            view,
            gravity: 30.0,
            walls: Vec::new(),
            slopes: Vec::new(),
            platforms: Vec::new(),
            moving_platforms: Vec::new(),
            ladders: Vec::new(),
            hazards: Vec::new(),
            portals: Vec::new(),
            nodes: Vec::new(),
            links: Vec::new(),
            spawns: Vec::new(),
            polygons: Vec::new(),
            areas: Vec::new(),
            bounds: Vec::new(),
            source: None,
            tiles: None,
            paths: Vec::new(),
            imported_counts: BTreeMap::new(),
            notes: Vec::new(),
            known_units: KnownUnits::Unknown,
        }
    }

    /// Returns whether `point` is in the playable part of the level, edges included.
    pub(crate) fn is_within_bounds(&self, point: Vec2) -> bool {
        let contains = |bounds: &Bounds| (point.cmpge(bounds.min) & point.cmple(bounds.max)).all();
        self.bounds.is_empty() || self.bounds.iter().any(contains)
    }
}
