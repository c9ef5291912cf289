//! Questions about where things are, and the platformer's mover.

mod boxes;
mod mover;
mod neighbors;
pub(crate) mod overlay;
pub(crate) mod piece;
mod scene;
mod sensing;
mod terrain;
#[cfg(test)]
mod tests;

pub(crate) use boxes::Boxes;
pub use mover::{Drive, Met, Motion};
pub(crate) use scene::{FrameError, Handle, Roster, Scene};
pub(crate) use sensing::Obstacle;
pub use terrain::Terrain;
