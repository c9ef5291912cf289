//! The abilities of a body that decide where it can go.

use glam::Vec2;

use crate::api::Body;

/// Everything about a body that decides where it can go. Bodies with equal gaits share a graph.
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
}

impl Default for Gait {
    fn default() -> Self {
        Self {
            size: Vec2::new(0.8, 0.9),
            speed: Body::DEFAULT_SPEED,
            jump: Body::DEFAULT_JUMP,
            takes_boosts: true,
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
        }
    }
}

impl Gait {
    /// Returns the speed on a ladder, in meters a second.
    pub fn climb_speed(&self) -> f32 {
        self.speed * 0.6
    }

    /// Returns the gait with every number finite and in range. Having no NaN, it equals itself, and
    /// so can be the key of a cache.
    pub(in crate::nav) fn sanitized(self) -> Self {
        let clamp = |number: f32, min: f32| if number >= min { number.min(1e6) } else { min };
        Self {
            size: self.size.map(|side| clamp(side, 0.01)),
            speed: clamp(self.speed, 0.0),
            jump: clamp(self.jump, 0.0),
            ..self
        }
    }

    /// Returns the running speed that covers `meters` to the right as soon as possible, without
    /// overshooting in a step of `dt` seconds.
    pub(super) fn run_speed_for(&self, meters: f32, dt: f32) -> f32 {
        (meters / dt).min(self.speed).max(-self.speed)
    }
}
