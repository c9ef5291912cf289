//! How a platformer's body moves, one step at a time, and what the body can feel ahead of it.

mod mover;
mod sensing;
#[cfg(test)]
mod tests;

pub use mover::{Drive, Met, Motion};
pub(crate) use sensing::Obstacle;
