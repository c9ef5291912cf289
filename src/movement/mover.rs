//! The mover's entry points, which are methods of [`Terrain`].
//!
//! One step of [`Terrain::walk`] has three stages:
//! 1. Turn the controls into speeds. See `control.rs`.
//! 2. Move in one mode: climbing a ladder, running on the ground, or falling. See `step.rs`.
//! 3. Update the sideways velocity, and let the drift from shoves fade.

use glam::Vec2;

use super::{
    Drive, Met, Motion,
    control::{Fall, MAX_SPEED},
    step::{MAX_FLOOR_SLOPE, MoveStep},
    sweep::{OneWayPlatforms, first_hit},
};
use crate::{
    api::Footing,
    space::{Collider, ColliderKind, SKIN, Terrain},
};

/// A body can jump off a wall that is within this many meters.
const WALL_JUMP_REACH: f32 = 0.02;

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
        if is_valid_step(dt) { self.walk_over(&[], motion, drive, dt) } else { Met::default() }
    }

    /// Does the same as [`walk`](Self::walk) for a valid `dt`, with `platforms` added to the level.
    pub(crate) fn walk_over(
        &self,
        platforms: &[Collider],
        motion: &mut Motion,
        drive: Drive,
        dt: f32,
    ) -> Met {
        let gravity = self.level().gravity * motion.gravity_scale;
        let footing = motion.footing;
        let speeds = motion.control(drive, self.wall_to_jump_off(motion, drive), gravity, dt);
        let run = speeds.mean_run;
        let fall = if speeds.is_weightless {
            Fall { mean_rise: speeds.rise, end_rise: speeds.rise }
        } else {
            motion.movement.fall(speeds.rise, gravity, dt)
        };

        let top_speed = run.abs() * (1.0 + MAX_FLOOR_SLOPE)
            + speeds.rise.abs()
            + speeds.climb.abs()
            + gravity.abs() * motion.movement.fall_gravity.max(1.0) * dt;
        let max_distance = top_speed * dt + motion.movement.step_up;
        let mut step = MoveStep::new(self, platforms, motion, max_distance);
        let may_climb = !speeds.is_launched && !speeds.is_weightless;
        if may_climb && let Some(ladder) = step.held_ladder(speeds.climb) {
            step.climb(ladder, Vec2::new(run, speeds.climb), dt);
        } else if !speeds.is_launched && footing == Footing::Ground {
            let one_way =
                if speeds.climb < 0.0 { OneWayPlatforms::Ignore } else { OneWayPlatforms::Block };
            step.run(run, one_way, dt);
        } else {
            step.fall(Vec2::new(run, fall.mean_rise) * dt, fall.end_rise);
        }
        let met = step.finish();

        motion.velocity.x = if met.wall { 0.0 } else { speeds.end_run };
        motion.fade_drift(drive, footing == Footing::Air, met.wall, dt);
        met
    }

    /// Returns -1 or 1 if the body asks to jump in the air, and can do so off a wall on its left or
    /// its right. The wall that it runs toward comes first.
    fn wall_to_jump_off(&self, motion: &Motion, drive: Drive) -> Option<f32> {
        let can_jump = motion.footing == Footing::Air && motion.movement.wall_jump.is_some();
        let wants_to_jump = drive.jump > 0.0;
        if !can_jump || !wants_to_jump {
            return None;
        }
        let center = motion.position + Vec2::Y * motion.size.y / 2.0;
        let ahead = drive.run.signum();
        [ahead, -ahead].into_iter().find(|side| {
            let beside = center + Vec2::X * side * WALL_JUMP_REACH;
            !self.is_clear(motion.size, center, beside, |kind| kind == ColliderKind::Solid)
        })
    }

    /// Moves a body at `velocity` for `dt` seconds with no gravity, and returns what it met. The
    /// body slides along solids, and passes through one-way platforms.
    pub fn fly(&self, motion: &mut Motion, velocity: Vec2, dt: f32) -> Met {
        if !is_valid_step(dt) {
            return Met::default();
        }
        let velocity = velocity.clamp(Vec2::splat(-MAX_SPEED), Vec2::splat(MAX_SPEED));
        let mut step = MoveStep::new(self, &[], motion, velocity.length() * dt);
        step.fly(velocity, dt);
        step.finish()
    }
}

/// Returns whether time passes in a step of `dt` seconds. A paused game sends 0.
pub(super) fn is_valid_step(dt: f32) -> bool {
    dt > 0.0 && dt.is_finite()
}
