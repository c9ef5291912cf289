//! Questions about where things are: the index of a frame, the terrain, rays and collisions.

mod aabb_tree;
mod collider;
mod neighbors;
pub(crate) mod overlay;
mod scene;
mod terrain;

pub(crate) use aabb_tree::AabbTree;
pub use collider::{Collider, ColliderKind, Slant};
pub(crate) use collider::{FLOOR, SKIN};
pub(crate) use scene::{BodyIndex, FrameError, FrameIndex, Scene};
pub(crate) use terrain::Near;
pub use terrain::Terrain;
