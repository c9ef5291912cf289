//! Steering behaviors, as pure functions. The Lua functions of the same names call these.
//!
//! Most of them return a desired velocity that is no faster than the body's `speed`. Add several
//! together to combine them, and use [`force_for`] to turn the sum into a force. All units are
//! meters, seconds and kilograms.

// `aim.rs` chooses points, and `desires.rs` turns points and neighbors into velocities.
// `limits.rs` finds the velocity nearest to a desired one that runs into nothing.
mod aim;
mod desires;
mod limits;

pub use aim::{Aim, lerp_to_player, predict, toward};
pub(crate) use desires::{Neighborhood, part_along, shoulders, turn_until_open};
pub use desires::{
    align, arrive, avoid_bodies, avoid_walls, cohere, evade, flee, force_for, intercept,
    keep_range, orbit, seek, separate, wander,
};
pub(crate) use limits::{SpeedLimit, VelocityChoice};
