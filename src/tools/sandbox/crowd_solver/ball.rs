//! What the crowd solver knows of a body.

use glam::Vec2;

/// The share of its closing speed that a ball keeps in a bounce.
pub(in crate::tools::sandbox) const RESTITUTION: f32 = 0.8;
/// A ball that meets something more slowly than this, in meters a second, does not bounce. So a crowd can come to rest.
pub(super) const MIN_BOUNCE_SPEED: f32 = 1.0;
/// A ball that starts a tick this near to something, in meters, is leaning on it and does not bounce off it.
pub(super) const LEANING_METERS: f32 = 0.001;

/// A body as a ball, in meters, seconds and kilograms.
#[derive(Clone, Copy, Debug)]
pub(in crate::tools::sandbox) struct CrowdBall {
    pub position: Vec2,
    pub velocity: Vec2,
    /// The velocity at the end of the last tick. A ball bounces with no more than this, or else a strong force would keep
    /// it hopping for ever.
    pub last_velocity: Vec2,
    pub radius: f32,
    pub mass: f32,
    /// Whether the ball keeps its velocity from tick to tick. One whose velocity is set has none to bounce with.
    pub has_momentum: bool,
    pub is_player: bool,
    /// Whether the ball is an enemy that passes through all other enemies.
    pub overlaps: bool,
    /// Whether a player and an enemy pass through each other if this ball is one of the two.
    pub passes_through: bool,
    /// The normal of a wall that the ball has touched in this tick. The solver sets it.
    pub wall_normal: Option<Vec2>,
}

/// The part of a ball that changes in each substep. It is small, so that a whole crowd's fits in the processor's cache.
#[derive(Clone, Copy, Debug)]
pub(super) struct BallMotion {
    /// Where the ball is at the start of the substep.
    pub position: Vec2,
    /// How far the ball will move in the substep, which is its velocity in meters a substep.
    pub travel: Vec2,
}
