//! Decides whether a follower is getting anywhere, whether it has arrived, and what right of way it
//! has.

use glam::Vec2;

use super::{
    leg::Leg,
    members::{Member, Neighbor, SeenFollower, radius_of},
};
use crate::{
    math::Squared,
    mind::{Follower, RightOfWay, Standing},
};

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
const MAX_SETBACK_SECONDS: f32 = 0.2;
/// A follower that is held up at its goal for this many seconds has arrived.
const SETTLE_SECONDS: f32 = 0.5;
/// A follower is cornered if it has been unable to make way for this many seconds, and no one ahead
/// of it has made progress.
const CORNERED_AFTER_SECONDS: f32 = 1.0;
/// The seconds for which a follower then goes first, besides those in which others back away from it.
const CORNERED_FOR_SECONDS: f32 = 2.0;
/// A claim is weaker by this many meters each time that it is passed on. So the follower that it comes
/// from stays first, and a claim that goes round in a circle fades.
const PASSING_ON_METERS: f32 = 0.05;
/// A pushed body is snagged if it has not got going after this many seconds. It then backs off for
/// [`BACKING_SECONDS`].
const SNAGGED_SECONDS: f32 = 0.15;
const BACKING_SECONDS: f32 = 0.2;
/// A body has got going once it has this share of the speed that it wants, or of what it can gain in a
/// second.
const GOING_SHARE: f32 = 0.1;
/// A follower is stuck after this many seconds in which neither it nor its queue makes progress.
const STUCK_SECONDS: f32 = 3.0;

impl Follower {
    /// Returns whether the follower is taking a run-up, after it has been snagged.
    pub(super) fn is_backing_off(&self) -> bool {
        self.snagged_seconds > SNAGGED_SECONDS
    }

    /// Returns whether the follower has been getting nowhere for long enough to say so.
    pub fn is_stuck(&self) -> bool {
        self.waited_seconds > STUCK_SECONDS
    }
}

impl Leg<'_> {
    /// Returns a follower that has only now set out.
    pub fn new_follower(&self) -> Follower {
        Follower {
            stepped_at: self.now,
            goal: self.goal,
            right_of_way: self.claim(Standing::Traveling),
            progress_position: self.body.center(),
            progress_meters: self.meters_left,
            ..Follower::default()
        }
    }

    fn claim(&self, standing: Standing) -> RightOfWay {
        RightOfWay {
            standing,
            meters: self.meters_left,
            stream_meters: self.meters_left,
            goal: self.goal,
        }
    }

    pub(super) fn is_on_goal(&self) -> bool {
        self.target.is_some()
            && self.body.center().distance_squared(self.goal) < ARRIVAL_METERS.squared()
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
        let has_progressed = !me.has_arrived
            && self.meters_left < me.progress_meters - step
            && center.distance_squared(me.progress_position) > step * step;
        let has_new_goal = me.has_arrived && goal_shift > step;

        if has_progressed || has_new_goal || self.target.is_none() || self.is_on_goal() {
            me.progress_position = center;
            me.progress_meters = self.meters_left;
            me.stalled_seconds = 0.0;
            me.leaning_seconds = 0.0;
            me.waited_seconds = 0.0;
        } else {
            me.stalled_seconds += self.elapsed;
        }
    }

    /// Returns whether being held up for `seconds` shows that the follower will get no nearer.
    pub(super) fn is_long_enough_to_settle(&self, seconds: f32) -> bool {
        let to_get_going = |acceleration: f32| 2.0 * (self.progress_step() / acceleration).sqrt();
        seconds > SETTLE_SECONDS
            && seconds > SETTLE_SECONDS + self.acceleration.map_or(0.0, to_get_going)
    }

    fn is_standing_still(&self) -> bool {
        self.body.velocity.length_squared() < (GOING_SHARE * self.top_speed()).squared()
    }

    /// Counts the time for which a pushed body has had a free way at `velocity` and yet stood still.
    /// A ball that creeps into a gap of its own width can wedge there, and gets through with a run-up.
    pub(super) fn track_snag(&self, me: &mut Follower, velocity: Vec2) {
        let Some(acceleration) = self.acceleration else {
            me.snagged_seconds = 0.0;
            return;
        };
        let is_snagged = || {
            let going_speed = GOING_SHARE * velocity.length().min(acceleration);
            me.stalled_seconds > 0.0
                && velocity.length() > GOING_SHARE * self.top_speed()
                && self.body.velocity.dot(velocity.normalize_or_zero()) < going_speed
                && self.is_standing_still()
                && !self.touches_goal()
        };
        let goes_on = me.is_backing_off() || is_snagged();
        let seconds = if goes_on { me.snagged_seconds + self.elapsed } else { 0.0 };
        me.snagged_seconds =
            if seconds < SNAGGED_SECONDS + BACKING_SECONDS { seconds } else { 0.0 };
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

    /// Returns whether `other` is ahead of the follower in a queue. In a queue for one goal, a claim that
    /// has only been borrowed does not put it there.
    fn waits_for(&self, me: &Follower, member: &Member, other: &SeenFollower) -> bool {
        if self.shares_goal(member, other.goal) {
            other.meters_left < self.meters_left
        } else {
            self.is_outranked(me, member, other)
        }
    }

    /// Counts the time that the follower has waited. That is no longer than any follower ahead of it
    /// has waited, so a queue that moves at its front is not stuck at its back.
    pub(super) fn track_waiting(&self, me: &mut Follower, neighbors: &[Neighbor]) {
        let queue_gap = 2.0 * self.radius();
        for Neighbor { member, .. } in neighbors.iter().take_while(|near| near.gap < queue_gap) {
            if let Some(other) = &member.follower
                && !other.has_arrived
                && other.waited_seconds < me.waited_seconds
                && self.waits_for(me, member, other)
            {
                me.waited_seconds = other.waited_seconds;
            }
        }
        me.waited_seconds += self.elapsed;
    }

    /// Gives the follower the better of its own claim to go first, and the claim of the follower that it
    /// makes way for.
    pub(super) fn update_right_of_way(
        &self,
        me: &mut Follower,
        neighbors: &[Neighbor],
        borrowed: Option<RightOfWay>,
    ) {
        // Only one that is bound elsewhere can be in the way of the follower's leaving.
        self.track_cornering(
            me,
            neighbors,
            borrowed.is_some_and(|claim| !claim.is_bound_for(self.goal)),
        );
        let mut claim = self.claim(self.update_standing(me));
        let stream = if me.has_arrived { &[] } else { neighbors };
        for other in stream.iter().filter_map(|near| near.member.follower.as_ref()) {
            let ahead = &other.right_of_way;
            if other.meters_left < self.meters_left && ahead.is_bound_for(self.goal) {
                claim.stream_meters =
                    claim.stream_meters.min(ahead.stream_meters + PASSING_ON_METERS);
            }
        }

        let borrowed = borrowed.map(|lent| RightOfWay {
            meters: lent.meters + PASSING_ON_METERS,
            stream_meters: lent.stream_meters + PASSING_ON_METERS,
            ..lent
        });
        me.right_of_way =
            borrowed.filter(|borrowed| borrowed.compare(&claim).is_lt()).unwrap_or(claim);
    }

    fn update_standing(&self, me: &mut Follower) -> Standing {
        let is_same_goal = |goal: &Vec2| goal.distance_squared(self.goal) < self.radius().squared();
        me.rested_at =
            if me.has_arrived { Some(self.goal) } else { me.rested_at.filter(is_same_goal) };

        if me.cornered_seconds > 0.0 && !me.has_arrived {
            Standing::Cornered
        } else if me.rested_at.is_some() {
            Standing::Resting
        } else {
            Standing::Traveling
        }
    }

    fn track_cornering(&self, me: &mut Follower, neighbors: &[Neighbor], is_pressed: bool) {
        let is_pinned = is_pressed && self.is_standing_still();
        let change = if is_pinned { self.elapsed } else { -self.elapsed };
        me.pinned_seconds = (me.pinned_seconds + change).clamp(0.0, 2.0 * CORNERED_AFTER_SECONDS);
        if me.cornered_seconds > 0.0 {
            let gives_way = |other: &SeenFollower| other.gives_way_to == Some(self.body.id);
            let is_being_let_out = !self.is_standing_still()
                && neighbors
                    .iter()
                    .any(|near| near.member.follower.as_ref().is_some_and(gives_way));
            if !is_being_let_out {
                me.cornered_seconds = (me.cornered_seconds - self.elapsed).max(0.0);
            }
        } else if me.pinned_seconds.min(me.waited_seconds) > CORNERED_AFTER_SECONDS {
            me.cornered_seconds = CORNERED_FOR_SECONDS;
            me.pinned_seconds = 0.0;
        }
    }
}
