//! Spatial queries: where the level's geometry is, and where the bodies of a frame are.
//!
//! The level's side changes only when the level does:
//! - `collider` has [`Collider`], one convex shape, and the tests of a box against it.
//! - `level_colliders` turns a level's walls, slopes, ladders and so on into colliders.
//! - `tile_colliders` merges a level's tiles into colliders, and finds those by coordinates.
//! - `overlay` subtracts open shapes from solid ones.
//! - `terrain` has [`Terrain`], which keeps the colliders in a `packed_tree` and answers rays and
//!   sweeps. An `aabb_tree` is slower to search, but its boxes can change.
//! - `gaps` measures the room that a moving body has among walls and hazards.
//!
//! The bodies' side is rebuilt on every tick:
//! - `frame_index` indexes a frame's bodies by id, which gives each its `body_index`, and by tag.
//! - `tag_group` has the bodies of one tag, with a `kd_tree` to find them and a `neighbor_grid` to sum them up.
//! - `point_grid` indexes a crowd of bodies that are of about one size.
//! - `scene` has [`Scene`], through which scripts query the bodies and the terrain together.
//!
//! Distances are in meters, and y points up. A box is given by its `size` and its `feet`, which is
//! the middle of its bottom edge.

mod aabb_tree;
mod body_index;
mod collider;
mod frame_index;
mod gaps;
mod kd_tree;
mod level_colliders;
mod neighbor_grid;
pub(crate) mod overlay;
mod packed_tree;
mod point_grid;
mod scene;
mod tag_group;
mod terrain;
mod tile_colliders;
#[cfg(test)]
mod tile_tests;

pub(crate) use aabb_tree::AabbTree;
pub(crate) use body_index::BodyIndex;
pub use collider::{Collider, ColliderKind, Slant};
pub(crate) use collider::{Face, MIN_FLOOR_NORMAL_Y, SKIN};
pub(crate) use frame_index::{FrameError, FrameIndex};
pub(crate) use gaps::{Gap, distance_to_segment};
pub(crate) use kd_tree::KdTree;
pub(crate) use neighbor_grid::NeighborGrid;
pub(crate) use point_grid::PointGrid;
pub(crate) use scene::{Scene, TaggedBodies};
pub use terrain::Terrain;
pub(crate) use terrain::{NearbyColliders, SQUARE_IN_CIRCLE};
