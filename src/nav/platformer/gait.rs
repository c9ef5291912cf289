//! The abilities of a body that decide where it can go.

use glam::Vec2;

use super::speeds;
use crate::api::{Body, Movement};

/// A jump is rounded down to a whole number of these parts of a meter.
const JUMP_STEPS_PER_METER: f32 = 20.0;

/// Everything about a body that decides where it can go.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Gait {
    /// The body's width and height, in meters.
    pub size: Vec2,
    /// The running speed, in meters a second.
    pub speed: f32,
    /// The height of the highest jump, in meters.
    pub jump: f32,
    /// Whether the body may take a hand-made link that throws it higher or faster than it can go
    /// alone.
    pub takes_boosts: bool,
    /// How the body moves, in meters.
    pub movement: Movement,
}

impl Default for Gait {
    fn default() -> Self {
        Self {
            size: Vec2::new(0.8, 0.9),
            speed: Body::DEFAULT_SPEED,
            jump: Body::DEFAULT_JUMP,
            takes_boosts: true,
            movement: Movement::IDEAL,
        }
    }
}

impl From<&Body> for Gait {
    fn from(body: &Body) -> Self {
        Self {
            size: body.size,
            speed: body.speed,
            jump: body.jump,
            takes_boosts: body.takes_boosts,
            movement: *body.movement(),
        }
    }
}

impl Gait {
    /// Returns the speed on a ladder, in meters a second.
    pub fn climb_speed(&self) -> f32 {
        self.speed * 0.6
    }

    /// Returns the gait with its size, speed and jump finite and in range.
    pub(in crate::nav) fn sanitized(self) -> Self {
        let clamp = |number: f32, min: f32| if number >= min { number.min(1e6) } else { min };
        Self {
            size: self.size.map(|side| clamp(side, 0.01)),
            speed: clamp(self.speed, 0.0),
            jump: clamp(self.jump, 0.0),
            ..self
        }
    }

    /// Returns the gait with a movement that is out of range replaced by the ideal one. A tick
    /// refuses such a movement, so only a gait from outside a tick needs this.
    pub(crate) fn with_valid_movement(self) -> Self {
        let is_valid = self.movement.first_error().is_none();
        if is_valid { self } else { Self { movement: Movement::IDEAL, ..self } }
    }

    /// Returns the gait whose link map serves this one. Its speed is the map's top speed, and its
    /// jump and accelerations are rounded down, so that bodies that differ a little share a map.
    /// Having no NaN, the result equals itself, and so can be the key of a cache.
    pub(in crate::nav) fn shared(self) -> Self {
        let mut gait = self.sanitized();
        gait.speed = speeds::top_speed_for(gait.speed);
        gait.jump = (gait.jump * JUMP_STEPS_PER_METER + 0.01).floor() / JUMP_STEPS_PER_METER;
        let Movement { acceleration, braking, air_acceleration, .. } = &mut gait.movement;
        for rate in [acceleration, braking, air_acceleration].into_iter().flatten() {
            *rate = speeds::round_acceleration_down(*rate);
        }
        gait
    }

    /// Returns how many jumps the body can make in one flight, without a wall.
    pub(super) fn jumps_per_flight(&self) -> f32 {
        1.0 + self.movement.air_jumps as f32
    }

    /// Returns whether a jump of `height` is as high as the body jumps, apart from that rounding.
    pub(super) fn is_full_jump(&self, height: f32) -> bool {
        height > self.jump - 1.0 / JUMP_STEPS_PER_METER + 1e-3
    }
}
