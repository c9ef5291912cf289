//! The controls that take a body along one link, step by step.
//!
//! A link's trial and an enemy in play use these same controls, which is why a trial proves a link.

use glam::Vec2;

use super::ledges::LEDGE_MARGIN;
use crate::{
    api::Footing,
    level::{Link, LinkKind},
    mind::LinkTraversal,
    movement::Drive,
    space::SKIN,
};

/// A traversal is given up after this many seconds, unless it has a time limit of its own.
const DEFAULT_TIME_LIMIT: f32 = 30.0;
/// A body that is still standing at its takeoff after this many seconds has failed to start.
const MAX_START_SECONDS: f32 = 0.25;

impl LinkTraversal {
    /// Returns a move that jumps `jump` meters from `takeoff`, or runs off if that is 0, and holds
    /// `speed` to the right until the body stands again.
    pub(super) fn new(takeoff: Vec2, speed: f32, jump: f32) -> Self {
        Self {
            is_climb: false,
            takeoff,
            landing: takeoff,
            speed,
            jump,
            climb: 0.0,
            column: takeoff.x,
            age: 0.0,
            timeout: DEFAULT_TIME_LIMIT,
            has_left_ground: false,
        }
    }

    /// Returns the start of a traversal of `link`, for a body whose feet are at `feet`.
    pub(super) fn for_link(link: &Link, feet: Vec2) -> Self {
        Self {
            is_climb: link.kind == LinkKind::Ladder,
            landing: link.landing,
            climb: link.climb,
            column: link.column,
            timeout: link.cost * 2.0 + 1.0,
            ..Self::new(feet, link.speed, link.jump)
        }
    }

    /// Advances the traversal by `dt` seconds, and returns the controls for that step. Returns
    /// `None` once the body stands again, wherever that is, or once the time limit has passed.
    pub(super) fn drive(&mut self, feet: Vec2, footing: Footing, dt: f32) -> Option<Drive> {
        self.has_left_ground |= footing != Footing::Ground;
        let has_started = self.has_left_ground
            || self.age > MAX_START_SECONDS
            || feet.distance(self.takeoff) > 2.0 * LEDGE_MARGIN;
        if self.age > self.timeout || (footing == Footing::Ground && has_started) {
            return None;
        }

        let jump = if self.age == 0.0 { self.jump } else { 0.0 };
        self.age += dt;
        if self.is_climb {
            return Some(Drive { jump, ..self.ladder_drive(feet, dt) });
        }
        // Off a ladder, `climb` only drops the body through the one-way platform at the takeoff.
        let climb = if self.has_left_ground { 0.0 } else { self.climb };
        Some(Drive { run: self.speed, jump, climb, ..Drive::default() })
    }

    /// Returns the controls that climb at `column` until level with the landing, and then step
    /// across to it.
    fn ladder_drive(&self, feet: Vec2, dt: f32) -> Drive {
        let speed_for = |meters: f32| (meters / dt).clamp(-self.climb.abs(), self.climb.abs());
        let height_left = self.landing.y - feet.y;
        let climb = if height_left.abs() < SKIN / 2.0 { 0.0 } else { speed_for(height_left) };
        let target_x = if climb == 0.0 { self.landing.x } else { self.column };
        Drive { run: speed_for(target_x - feet.x), climb, ..Drive::default() }
    }
}
