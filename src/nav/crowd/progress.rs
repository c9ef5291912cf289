//! Decides whether a follower is getting anywhere, whether it has arrived, and what right of way it
//! has.

use glam::Vec2;

use super::{
    leg::Leg,
    members::{Neighbor, radius_of},
};
use crate::mind::{Follower, RightOfWay, Standing};

/// A follower is on its goal when it is within this many meters of it.
const ARRIVAL_METERS: f32 = 0.05;
/// A follower touches its goal if the gap between them is less than this many meters.
const TOUCH_METERS: f32 = 0.1;
/// A follower makes progress each time that it gains this share of its radius, or what it travels
/// in [`PROGRESS_SECONDS`] if that is less.
const PROGRESS_RADII: f32 = 0.5;
const PROGRESS_SECONDS: f32 = 0.1;
/// A follower that is set back has to make up at most this many seconds of travel before it makes
/// progress again.
const MAX_SETBACK_SECONDS: f32 = 0.5;
/// A follower that is held up at its goal for this many seconds has arrived.
const SETTLE_SECONDS: f32 = 0.5;
/// A follower is cornered if it has given way for this many seconds and that has helped no one.
const CORNERED_AFTER_SECONDS: f32 = 1.2;
/// The seconds for which a follower then goes first, besides those in which others back away from it.
const CORNERED_FOR_SECONDS: f32 = 2.0;
/// A follower is stuck after this many seconds in which neither it nor its queue makes progress.
const STUCK_SECONDS: f32 = 3.0;

impl Follower {
    /// Returns whether the follower has been getting nowhere for long enough to say so.
    pub fn is_stuck(&self) -> bool {
        self.waited_seconds > STUCK_SECONDS
    }
}

impl Leg<'_> {
    /// Returns a follower that has only now set out.
    pub(super) fn new_follower(&self) -> Follower {
        Follower {
            goal: self.goal,
            right_of_way: self.claim(Standing::Traveling),
            progress_position: self.body.center(),
            progress_meters: self.meters_left,
            ..Follower::default()
        }
    }

    fn claim(&self, standing: Standing) -> RightOfWay {
        RightOfWay { standing, meters: self.meters_left, goal: self.goal }
    }

    pub(super) fn is_on_goal(&self) -> bool {
        self.target.is_some()
            && self.body.center().distance_squared(self.goal) < ARRIVAL_METERS.powi(2)
    }

    /// Returns whether the body touches its quarry. A goal that is a point counts as a body of the
    /// follower's own size, since it may be where a body stands, or too near to a wall to stand on.
    pub(super) fn touches_goal(&self) -> bool {
        let goal_radius = self.quarry.map_or(self.radius(), radius_of);
        self.target.is_some() && self.meters_left < self.radius() + goal_radius + TOUCH_METERS
    }

    fn progress_step(&self) -> f32 {
        (PROGRESS_RADII * self.radius()).min(PROGRESS_SECONDS * self.top_speed())
    }

    /// Runs the follower's clocks on, or starts them again if it has made progress.
    pub(super) fn track_progress(&self, me: &mut Follower) {
        let center = self.body.center();
        let goal_shift = me.goal.distance(self.goal);
        let step = self.progress_step();

        // Keeping up with a goal that moves away is progress, but only for a body that moves too.
        let after_setback = self.meters_left - MAX_SETBACK_SECONDS * self.top_speed();
        me.progress_meters = (me.progress_meters + goal_shift).max(after_setback);
        let has_progressed = self.meters_left < me.progress_meters - step
            && center.distance_squared(me.progress_position) > step * step;
        let has_new_goal = me.has_arrived && goal_shift > step;

        if has_progressed || has_new_goal || self.target.is_none() || self.is_on_goal() {
            me.progress_position = center;
            me.progress_meters = self.meters_left;
            me.stalled_seconds = 0.0;
            me.waited_seconds = 0.0;
        } else {
            me.stalled_seconds += self.elapsed;
        }
    }

    /// Returns whether the follower has been held up for so long that it will get no nearer.
    pub(super) fn is_held_up(&self, me: &Follower) -> bool {
        let seconds_to_get_going =
            |acceleration: f32| 2.0 * (self.progress_step() / acceleration).sqrt();
        me.stalled_seconds > SETTLE_SECONDS
            && me.stalled_seconds
                > SETTLE_SECONDS + self.acceleration.map_or(0.0, seconds_to_get_going)
    }

    /// Returns whether the follower is next to one that has arrived at the same goal, and is nearer
    /// to it.
    pub(super) fn is_behind_arrival(&self, neighbors: &[Neighbor]) -> bool {
        neighbors.iter().any(|Neighbor { member, gap }| {
            member.follower.as_ref().is_some_and(|other| {
                other.has_arrived
                    && *gap < self.radius()
                    && other.meters_left < self.meters_left
                    && self.shares_goal(member, other.goal)
            })
        })
    }

    /// Counts the time that the follower has waited. That is no longer than any follower ahead of it
    /// has waited, so a queue that moves at its front is not stuck at its back.
    pub(super) fn track_waiting(&self, me: &mut Follower, neighbors: &[Neighbor]) {
        if me.has_arrived || me.stalled_seconds == 0.0 {
            me.waited_seconds = 0.0;
            return;
        }
        let queue_gap = 2.0 * self.radius();
        for Neighbor { member, .. } in neighbors.iter().take_while(|near| near.gap < queue_gap) {
            if let Some(other) = &member.follower
                && !other.has_arrived
                && other.waited_seconds < me.waited_seconds
                && self.is_outranked(me, member, other)
            {
                me.waited_seconds = other.waited_seconds;
            }
        }
        me.waited_seconds += self.elapsed;
    }

    /// Returns the follower's own claim to go first, and updates what that depends on.
    pub(super) fn own_right_of_way(&self, me: &mut Follower, neighbors: &[Neighbor]) -> RightOfWay {
        let is_same_goal = |goal: &Vec2| goal.distance_squared(self.goal) < self.radius().powi(2);
        me.rested_at =
            if me.has_arrived { Some(self.goal) } else { me.rested_at.filter(is_same_goal) };

        if me.cornered_seconds > 0.0 {
            let gives_way = |other: &Follower| other.gives_way_to == Some(self.body.id);
            let is_being_let_out = me.stalled_seconds < CORNERED_AFTER_SECONDS
                && neighbors
                    .iter()
                    .any(|near| near.member.follower.as_ref().is_some_and(gives_way));
            if !is_being_let_out {
                me.cornered_seconds = (me.cornered_seconds - self.elapsed).max(0.0);
            }
        } else if me.gives_way_to.is_some() && me.waited_seconds > CORNERED_AFTER_SECONDS {
            me.cornered_seconds = CORNERED_FOR_SECONDS;
        }

        self.claim(if me.cornered_seconds > 0.0 && !me.has_arrived {
            Standing::Cornered
        } else if me.rested_at.is_some() {
            Standing::Resting
        } else {
            Standing::Traveling
        })
    }
}
