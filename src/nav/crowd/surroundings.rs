//! The limits that the walls and hazards near a follower set on its velocity.

use glam::Vec2;
use smallvec::SmallVec;

use super::{coasting::COASTING_SECONDS, leg::Leg};
use crate::{
    math::Squared,
    space::{ColliderKind, Gap},
    steer::{SpeedLimit, VelocityChoice},
};

/// A follower takes at least this many ticks to close the gap to a wall or a hazard.
const APPROACH_TICKS: f32 = 1.5;
/// A follower may aim this many meters into a wall, so that it fits a door of exactly its width.
const WALL_GIVE_METERS: f32 = 0.002;
/// Where there is room, a follower keeps this share of its radius between itself and a hazard.
const HAZARD_MARGIN_RADII: f32 = 0.6;
/// A hazard's corner counts as up to this share of a follower's radius nearer than it is. Any more
/// would close a bridge that is exactly as wide as the follower.
const CORNER_MARGIN_RADII: f32 = 0.1;
/// The share of its speed with which a follower at the very edge of a hazard moves away from it.
const HAZARD_SHYNESS: f32 = 0.3;

pub(super) struct Surroundings {
    /// Each limit allows standing still.
    limits: SmallVec<[SpeedLimit; 8]>,
    /// The velocity to add in order to keep a margin from hazards.
    pub shying: Vec2,
    /// The limit of a hazard that the body is already approaching too fast.
    overrun: Option<SpeedLimit>,
    /// Whether there is a hazard in reach, or a wall that the body could meet if it coasted.
    pub is_near_obstacle: bool,
}

impl Surroundings {
    /// Looks around a follower that would like to move at `velocity`. A route keeps clear of walls by
    /// itself, so they count only if the follower `leaves_route`.
    #[inline]
    pub fn new(leg: &Leg, velocity: Vec2, leaves_route: bool) -> Self {
        let seconds = APPROACH_TICKS * leg.dt;
        // A pushed body reaches its new velocity only at the end of the tick.
        let hazard_seconds = if leg.acceleration.is_some() { seconds + leg.dt } else { seconds };
        let margin = HAZARD_MARGIN_RADII * leg.radius();
        let braking_meters = leg.acceleration.map_or(0.0, |acceleration| {
            let speed = leg.body.velocity.length().max(leg.top_speed());
            // A body that needs more than a second to stop looks only that far.
            speed * (speed / acceleration).min(1.0)
        });
        let coasting_meters = leg.top_speed() * COASTING_SECONDS;
        let reach =
            (leg.top_speed() * hazard_seconds).max(margin).max(coasting_meters + braking_meters);
        let counts = |kind| match kind {
            ColliderKind::Hazard => true,
            ColliderKind::Solid => leaves_route,
            ColliderKind::Portal(_) => leaves_route && !leg.enters_portal,
            _ => false,
        };

        let mut found = Self {
            limits: SmallVec::new(),
            shying: Vec2::ZERO,
            overrun: None,
            is_near_obstacle: false,
        };
        leg.terrain.visit_gaps(leg.body, velocity * seconds, reach, counts, |gap| {
            let Gap { kind, direction, meters } = gap;
            found.is_near_obstacle |= kind == ColliderKind::Hazard || meters < coasting_meters;
            if kind != ColliderKind::Hazard {
                let speed = (meters + WALL_GIVE_METERS).max(0.0) / seconds;
                if speed < leg.top_speed() {
                    found.limits.push(SpeedLimit { direction, speed });
                }
                return;
            }
            let slant = (2.0 * direction.x * direction.y).squared();
            let meters = meters - CORNER_MARGIN_RADII * leg.radius() * slant;
            let limit = SpeedLimit { direction, speed: leg.approach_speed(meters, hazard_seconds) };
            found.limits.push(limit);
            if meters < margin {
                found.shying -= direction * (1.0 - meters / margin);
            }
            let excess = |limit: SpeedLimit| leg.body.velocity.dot(limit.direction) - limit.speed;
            if excess(limit) > found.overrun.map_or(0.0, excess) {
                found.overrun = Some(limit);
            }
        });
        if found.shying != Vec2::ZERO {
            found.shying = found.shying.clamp_length_max(1.0) * HAZARD_SHYNESS * velocity.length();
        }
        found
    }

    /// Begins to choose a velocity near `preferred` that runs into no wall or hazard.
    #[inline]
    pub fn choose(&self, preferred: Vec2, top_speed: f32) -> VelocityChoice {
        let mut choice = VelocityChoice::new(preferred, top_speed);
        for limit in &self.limits {
            if !choice.add(*limit) {
                choice.velocity = Vec2::ZERO;
            }
        }
        choice
    }

    /// Changes `velocity` so that a pushed body that is sliding toward a hazard spends its force on
    /// braking first, and on its route only with what is left.
    pub fn brake_first(&self, leg: &Leg, velocity: Vec2) -> Vec2 {
        let (Some(limit), Some(acceleration)) = (self.overrun, leg.acceleration) else {
            return velocity;
        };
        let excess = leg.body.velocity.dot(limit.direction) - limit.speed;
        let braked = leg.body.velocity - limit.direction * excess;
        let change_left = (acceleration * leg.dt - excess).max(0.0);
        braked + (velocity - braked).clamp_length_max(change_left)
    }
}
