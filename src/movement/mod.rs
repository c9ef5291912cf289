//! The platformer's character controller, called the mover: a box that runs, jumps, climbs and
//! flies through a terrain. Players, enemies and link generation all use it, so a link that passed
//! its trial also works in play.
//!
//! - `motion` has the mover's state, input and output: [`Motion`], [`Drive`] and [`Met`].
//! - `mover` has the entry points, `Terrain::walk` and `Terrain::fly`, which choose how to move.
//!   `riding` adds moving platforms.
//! - `control` turns the input into speeds, by the body's movement and abilities.
//! - `step` carries out one move: running, falling or climbing, with collisions and triggers.
//! - `sweep` finds the first surface that a moving box hits.
//! - `sensing` tells a script what is just ahead of a body, mostly by trying a step.

mod control;
mod motion;
mod mover;
mod riding;
mod sensing;
mod step;
mod sweep;
#[cfg(test)]
mod tests;

pub use motion::{AbilityState, Drive, Met, Motion};
pub(crate) use riding::platform_collider;
pub(crate) use sensing::Obstacle;
