//! Makes levels from LDtk and Tiled maps.
//!
//! A game does not need this module, since [`Level::read`](crate::Level::read) follows a level's link to its map.
//! It is for tools that set up such a link, preview one, or draw the map's art. An import has three steps:
//!
//! 1. [`read()`] turns either editor's files into a [`RawLevel`]. Its shapes are in pixels, and have only *names*:
//!    those of their layers, classes, tags and properties.
//! 2. [`propose`] guesses a [`ImportRole`] for each name, such as solid for `Walls`. This happens once. The level file
//!    stores the [`Roles`] in its [`LevelSource`], where the designer can correct them.
//! 3. [`convert()`] makes the level, in meters, from the shapes and the roles of their names.
//!
//! ```no_run
//! use lurcher::project::{LinkedFiles, Location, import};
//! use lurcher::{Limits, View};
//!
//! let source = import::LevelSource::new("maps/cave.tmx");
//! let folder = Location::disk(".");
//! let mut files = LinkedFiles::default();
//! let map = import::read(&source, &folder, &Limits::default(), &mut files, Default::default())?;
//!
//! let mut given = import::Roles::default();
//! given.set("Goo", import::ImportRole::Hazard);
//! let roles = import::propose(&map, View::Platformer, &given, &import::Roles::default());
//!
//! let resolver = import::RoleResolver::new(&map, &roles);
//! let scale = import::MapScale::new(&map, &source, &resolver);
//! let (level, report) = import::convert(&map, &resolver, scale, View::Platformer, &[])?;
//! println!("{} walls: {:?}", level.walls.len(), report.lines());
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The parts of a [`RawLevel`] refer to each other by index. Functions here may panic if they are given parts of
//! two different maps, or a map whose layers or shapes have been edited since it was read.

// How the files fit together:
// - Reading: `read` chooses `ldtk` or `tiled`. Those open files through `file_reader`, and fill in the types of
//   `raw`, `shape` and `art`.
// - Roles: `guess` proposes `roles`, and `resolver` applies them to give each shape a `decision`. Levels of
//   version 1 use the rules of `first_version` instead. `name_checks` finds names that are missing or new.
// - Converting: `convert` applies `scale`, hands the shapes to `terrain` and `markers`, and writes a `report`.
// - `merge` reads and converts a map whenever a level that links to it is loaded.

mod art;
mod convert;
mod decision;
mod error;
mod file_reader;
mod first_version;
mod guess;
mod ldtk;
mod markers;
mod markup;
mod merge;
mod name_checks;
mod raw;
mod read;
mod report;
mod resolver;
mod roles;
mod scale;
mod shape;
mod terrain;
mod tiled;

pub use art::{Art, ImageFile, MAX_SPRITES, Region, Sprite};
pub use convert::convert;
pub use decision::RoleDecision;
pub use error::ImportError;
pub use file_reader::ReadOptions;
#[doc(no_inline)]
pub use glam::{Affine2, UVec2};
pub use guess::propose;
pub(super) use merge::merge;
pub use merge::{check_has_terrain, check_scale};
pub use name_checks::{changed_roles, check_names_exist};
pub use raw::{
    LayerKind, Listing, MapName, NameKind, RawLayer, RawLevel, ShapeGroup, TileCollider,
};
pub use read::{is_importable, read};
pub use report::ImportReport;
pub use resolver::RoleResolver;
pub use roles::Roles;
pub use scale::{MapScale, grid_of_terrain};
pub use shape::Shape;

#[doc(no_inline)]
pub use crate::project::{ImportRole, LevelSource};
