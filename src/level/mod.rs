//! A level as plain data: its geometry, and the nodes and links that a designer places.

mod geometry;
mod link;
mod node;
mod source;
mod units;

pub use geometry::{
    Area, Bounds, Hazard, Ladder, Level, Platform, Polygon, Portal, Slope, Spawn, View, Wall,
    WallId,
};
pub(crate) use geometry::{MAX_BOUNDS, MAX_POINTS};
pub use link::{Link, LinkKind};
pub use node::{HandLink, Node};
pub use source::{LevelSource, Role};
