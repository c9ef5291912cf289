//! Lets a follower in the thick of a crowd keep its velocity for a tick or two, which saves most of
//! what a crowd costs. One that is alone, or near a wall, a hazard or a turn, decides in every tick.

use glam::Vec2;

use super::{leg::Leg, members::radius_of};
use crate::{
    api::{Body, BodyId},
    math::Squared,
    mind::Follower,
};

/// A follower decides afresh at least once in each period of this many seconds.
pub(super) const COASTING_SECONDS: f32 = 0.05;
/// A follower may coast only while it has this many neighbors.
pub(super) const MIN_NEIGHBORS_TO_COAST: usize = 3;

impl Follower {
    /// Returns the velocity to keep for the step at the mind's time `now`, or `None` if the follower
    /// must decide afresh. `goal` and `quarry` are what it is now asked to follow.
    #[inline]
    pub fn velocity_to_keep(
        &self,
        body: &Body,
        goal: Vec2,
        quarry: Option<BodyId>,
        now: f64,
    ) -> Option<Vec2> {
        let velocity = self.coasting_velocity?;
        // Each follower has its own phase, so that a crowd's work is spread evenly over ticks.
        let phase = f64::from(body.id.0.wrapping_mul(0x9e37_79b9) as u32) / f64::from(u32::MAX);
        let period_at = |time: f64| (time / f64::from(COASTING_SECONDS) + phase) as i64;
        let is_unchanged = period_at(now) == period_at(self.stepped_at)
            && quarry == self.quarry
            && goal.distance_squared(self.goal) < radius_of(body).squared();
        is_unchanged.then(|| velocity.clamp_length_max(body.speed.max(0.0)))
    }

    /// Records that the follower has kept its velocity for the step at the mind's time `now`.
    pub fn coast_until(&mut self, now: f64) {
        self.coasted_seconds += (now - self.stepped_at) as f32;
        self.stepped_at = now;
    }
}

impl Leg<'_> {
    /// Returns whether the leg is long enough to go on at `velocity` for a while.
    pub(super) fn has_room_to_coast(&self, velocity: Vec2) -> bool {
        let travel = velocity * 2.0 * COASTING_SECONDS;
        self.target.is_some_and(|target| {
            travel.length_squared() <= target.distance_squared(self.body.center())
        })
    }
}
