//! The platformer's character controller, called the mover: a box that runs, jumps, climbs and
//! flies through a terrain. Players, enemies and link generation all use it, so a link that passed
//! its trial also works in play.
//!
//! - `motion` has the mover's state, input and output: [`Motion`], [`Drive`] and [`Met`].
//! - `mover` has the entry points, `Terrain::walk` and `Terrain::fly`. They turn the input into a
//!   velocity and choose how to move.
//! - `step` carries out one move: running, falling or climbing, with collisions and triggers.
//! - `sweep` finds the first surface that a moving box hits.
//! - `sensing` tells a script what is just ahead of a body, mostly by trying a step.

mod motion;
mod mover;
mod sensing;
mod step;
mod sweep;
#[cfg(test)]
mod tests;

pub use motion::{Drive, Met, Motion};
pub(crate) use sensing::Obstacle;
