//! The mover's entry points, which are methods of [`Terrain`].
//!
//! One step of [`Terrain::walk`] has three stages:
//! 1. Turn the controls into speeds: start a jump, add a shove, and clamp.
//! 2. Move in one mode: climbing a ladder, running on the ground, or falling. See `step.rs`.
//! 3. Update the sideways velocity, and let the drift from shoves fade.

use glam::Vec2;

use super::{
    Drive, Met, Motion,
    step::{MAX_FLOOR_SLOPE, MoveStep},
    sweep::{OneWayPlatforms, first_hit},
};
use crate::{
    api::Footing,
    space::{SKIN, Terrain},
};

/// The limit on speed along each axis, in meters a second.
const MAX_SPEED: f32 = 400.0;
/// The rates at which drift fades, per second.
const GROUND_DAMPING: f32 = 4.0;
const AIR_DAMPING: f32 = 1.5;
/// Drift that is slower than this, in meters a second, stops.
const MIN_DRIFT: f32 = 0.5;

impl Terrain {
    /// Returns the state of a body at rest at `feet`. If the body would be inside a solid there, it
    /// is moved to the nearest place where it has room.
    pub fn place(&self, size: Vec2, feet: Vec2) -> Motion {
        let position = self.nearest_free_position(size, feet).unwrap_or(feet);
        match self.floor_below(size, position, 2.0 * SKIN) {
            Some(floor) => Motion::at_rest(size, floor, Footing::Ground),
            None => Motion::at_rest(size, position, Footing::Air),
        }
    }

    /// Drops a box of `size` straight down from `feet`, and returns where its feet land on a solid
    /// or a one-way platform. Returns `None` if it would fall more than `max_distance` meters.
    pub fn floor_below(&self, size: Vec2, feet: Vec2, max_distance: f32) -> Option<Vec2> {
        let nearby = self.colliders_near(size, feet - Vec2::Y * max_distance, feet);
        let hit =
            first_hit(&nearby, size, feet, Vec2::NEG_Y * max_distance, OneWayPlatforms::Block);
        hit.map(|hit| hit.position)
    }

    /// Moves a body under gravity for `dt` seconds, and returns what it met.
    ///
    /// The move is swept, so a fast body skips nothing in its path. Nothing happens unless `dt` is
    /// positive and finite.
    pub fn walk(&self, motion: &mut Motion, drive: Drive, dt: f32) -> Met {
        if !is_valid_step(dt) {
            return Met::default();
        }
        let gravity = self.level().gravity;

        let mut rise = if motion.footing == Footing::Air { motion.velocity.y } else { 0.0 };
        let is_jumping = drive.jump > 0.0 && motion.footing != Footing::Air;
        if is_jumping {
            rise = (2.0 * gravity * drive.jump).sqrt();
            motion.drift = 0.0;
        }
        let is_launched = is_jumping || drive.shove.y > gravity * dt;
        rise = clamp_speed(rise + drive.shove.y);
        motion.drift = clamp_speed(motion.drift + drive.shove.x);
        let run = clamp_speed(drive.run + motion.drift);
        let climb = clamp_speed(drive.climb);

        let was_airborne = motion.footing == Footing::Air;
        let is_grounded = motion.footing == Footing::Ground;
        let top_speed =
            run.abs() * (1.0 + MAX_FLOOR_SLOPE) + rise.abs() + climb.abs() + gravity * dt;
        let mut step = MoveStep::new(self, motion, top_speed * dt);
        if !is_launched && let Some(ladder) = step.held_ladder(climb) {
            step.climb(ladder, Vec2::new(run, climb), dt);
        } else if !is_launched && is_grounded {
            let one_way =
                if climb < 0.0 { OneWayPlatforms::Ignore } else { OneWayPlatforms::Block };
            step.run(run, one_way, dt);
        } else {
            step.fall(Vec2::new(run, rise), gravity, dt);
        }
        let met = step.finish();

        motion.velocity.x = if met.wall { 0.0 } else { run };
        let is_supported = motion.footing != Footing::Air;
        let damping = if is_supported { GROUND_DAMPING } else { AIR_DAMPING };
        motion.drift /= 1.0 + dt * damping;
        let has_landed = was_airborne && is_supported;
        let is_drift_over = motion.drift.abs() < MIN_DRIFT || has_landed;
        if met.wall || (is_drift_over && drive.shove.x == 0.0) {
            motion.drift = 0.0;
        }
        met
    }

    /// Moves a body at `velocity` for `dt` seconds with no gravity, and returns what it met. The
    /// body slides along solids, and passes through one-way platforms.
    pub fn fly(&self, motion: &mut Motion, velocity: Vec2, dt: f32) -> Met {
        if !is_valid_step(dt) {
            return Met::default();
        }
        let velocity = velocity.clamp(Vec2::splat(-MAX_SPEED), Vec2::splat(MAX_SPEED));
        let mut step = MoveStep::new(self, motion, velocity.length() * dt);
        step.fly(velocity, dt);
        step.finish()
    }
}

/// Returns whether time passes in a step of `dt` seconds. A paused game sends 0.
fn is_valid_step(dt: f32) -> bool {
    dt > 0.0 && dt.is_finite()
}

fn clamp_speed(speed: f32) -> f32 {
    speed.clamp(-MAX_SPEED, MAX_SPEED)
}
