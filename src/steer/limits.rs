//! Finds the velocity nearest to a preferred one, among those that keep to a list of limits.
//!
//! Each limit is a half-plane of velocities. They are added one at a time. If the best velocity so
//! far breaks a new limit, the new best lies on that limit's edge, so the search is along one line.

use glam::Vec2;
use smallvec::SmallVec;

use crate::math::Squared;

/// A limit counts as kept if it is broken by no more than this many meters a second.
const TOLERANCE: f32 = 1e-4;

/// The fastest that a body may move in one direction.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SpeedLimit {
    /// A unit vector.
    pub direction: Vec2,
    /// In meters a second. If it is negative, the body must move the opposite way.
    pub speed: f32,
}

impl SpeedLimit {
    #[inline]
    pub fn allows(&self, velocity: Vec2) -> bool {
        velocity.dot(self.direction) <= self.speed + TOLERANCE
    }
}

/// The best velocity under the limits that have been added so far.
pub(crate) struct VelocityChoice {
    preferred: Vec2,
    top_speed: f32,
    limits: SmallVec<[SpeedLimit; 16]>,
    pub velocity: Vec2,
}

impl VelocityChoice {
    #[inline]
    pub fn new(preferred: Vec2, top_speed: f32) -> Self {
        Self { preferred, top_speed, limits: SmallVec::new(), velocity: preferred }
    }

    /// Adds a limit and returns true. If no velocity could keep to it and to the earlier limits, it
    /// changes nothing and returns false.
    #[inline]
    pub fn add(&mut self, limit: SpeedLimit) -> bool {
        if !limit.allows(self.velocity) {
            let Some(velocity) = self.best_on_edge(limit) else { return false };
            self.velocity = velocity;
        }
        self.limits.push(limit);
        true
    }

    fn best_on_edge(&self, limit: SpeedLimit) -> Option<Vec2> {
        if limit.speed.abs() > self.top_speed {
            return None;
        }
        // The edge is `origin + along * t`, and each earlier limit cuts the range of `t`.
        let origin = limit.direction * limit.speed;
        let along = limit.direction.perp();
        let mut highest = (self.top_speed.squared() - limit.speed.squared()).sqrt();
        let mut lowest = -highest;
        for earlier in &self.limits {
            let slope = along.dot(earlier.direction);
            let room = earlier.speed + TOLERANCE - origin.dot(earlier.direction);
            if slope > 0.0 {
                highest = highest.min(room / slope);
            } else if slope < 0.0 {
                lowest = lowest.max(room / slope);
            } else if room < 0.0 {
                return None;
            }
        }
        (lowest <= highest)
            .then(|| origin + along * self.preferred.dot(along).max(lowest).min(highest))
    }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    #[test]
    fn a_velocity_slides_along_one_limit_and_stops_in_the_corner_of_two() {
        let mut choice = VelocityChoice::new(vec2(3.0, 4.0), 5.0);
        assert!(choice.add(SpeedLimit { direction: Vec2::X, speed: 1.0 }));
        assert!(choice.velocity.distance(vec2(1.0, 4.0)) < 1e-3);
        assert!(choice.add(SpeedLimit { direction: Vec2::Y, speed: -2.0 }));
        assert!(choice.velocity.distance(vec2(1.0, -2.0)) < 1e-3);
    }

    #[test]
    fn the_top_speed_holds_and_a_limit_that_cannot_be_kept_is_left_out() {
        let mut choice = VelocityChoice::new(vec2(0.0, 5.0), 5.0);
        assert!(choice.add(SpeedLimit { direction: Vec2::X, speed: -3.0 }));
        assert!(!choice.add(SpeedLimit { direction: Vec2::NEG_X, speed: 2.0 }));
        assert!(!choice.add(SpeedLimit { direction: Vec2::Y, speed: -4.5 }));
        assert!(choice.velocity.distance(vec2(-3.0, 4.0)) < 1e-3);
    }
}
