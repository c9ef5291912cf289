//! What a route asks of one follower in one tick, and how that follower stands toward another.

use glam::Vec2;

use super::members::{Member, SeenFollower, radius_of};
use crate::{api::Body, math::Squared, mind::Follower, space::Terrain};

/// A goal that is within this many meters of the center of a follower that is bound elsewhere is
/// taken to mean that body, as when a script follows `body.position`.
const SAME_PLACE_METERS: f32 = 1e-5;

/// The straight part of a route that a follower is on. Positions are of the body's center.
pub(crate) struct Leg<'a> {
    pub terrain: &'a Terrain,
    pub body: &'a Body,
    /// The velocity that the route asks for.
    pub velocity: Vec2,
    /// The point that the leg ends at, or `None` while the follower waits for a route.
    pub target: Option<Vec2>,
    /// Whether that point is a portal's door.
    pub enters_portal: bool,
    /// The place that the whole route ends at.
    pub goal: Vec2,
    /// The length of the rest of the route.
    pub meters_left: f32,
    /// The body that is followed.
    pub quarry: Option<&'a Body>,
    /// How fast a body that is pushed can change its velocity, in meters a second squared.
    pub acceleration: Option<f32>,
    /// The seconds for which the step will hold.
    pub dt: f32,
    /// The seconds since the enemy last thought, and those for which it had coasted by then.
    pub elapsed: f32,
    /// The mind's time.
    pub now: f64,
}

impl Leg<'_> {
    pub(super) fn radius(&self) -> f32 {
        radius_of(self.body)
    }

    pub(super) fn top_speed(&self) -> f32 {
        self.body.speed.max(0.0)
    }

    /// Returns the fastest that the body may approach something `gap` meters away, if it is to take
    /// at least `seconds` to get there, and to stop in half of the gap.
    #[inline]
    pub(super) fn approach_speed(&self, gap: f32, seconds: f32) -> f32 {
        let gap = gap.max(0.0);
        match self.acceleration {
            Some(acceleration) => (gap / seconds).min((acceleration * gap).sqrt()),
            None => gap / seconds,
        }
    }

    /// Returns whether this follower at its goal would overlap `member` at `other_goal`.
    pub(super) fn shares_goal(&self, member: &Member, other_goal: Vec2) -> bool {
        self.goal.distance_squared(other_goal) < (0.95 * (self.radius() + member.radius)).squared()
    }

    /// Returns whether one of the two bodies is after the other, so that they must be able to touch.
    #[inline]
    pub(super) fn may_touch(&self, member: &Member) -> bool {
        if self.quarry.is_some_and(|quarry| quarry.id == member.id) {
            return true;
        }
        let is_within = |meters: f32| self.goal.distance_squared(member.center) < meters * meters;
        match &member.follower {
            Some(other) => {
                other.quarry == Some(self.body.id)
                    || (is_within(SAME_PLACE_METERS)
                        && !other.is_crowded
                        && !self.shares_goal(member, other.goal))
            }
            None => is_within(self.radius() + member.radius),
        }
    }

    /// Returns whether `other`, the follower of `member`, goes before `me`. Both must be as the last
    /// tick left them, so that the two agree.
    #[inline]
    pub(super) fn is_outranked(
        &self,
        me: &Follower,
        member: &Member,
        other: &SeenFollower,
    ) -> bool {
        // A claim that was borrowed from this follower does not count against it.
        other.gives_way_to != Some(self.body.id)
            && other
                .right_of_way
                .compare(&me.right_of_way)
                .then(member.id.cmp(&self.body.id))
                .is_lt()
    }
}
