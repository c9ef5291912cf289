//! Chooses a follower's velocity among its neighbors, in three stages:
//! 1. Veer around the body that it would run into first.
//! 2. Make way for each follower that has the right of way and wishes to be where this one is. The
//!    result is this follower's own wish, which those behind it make way for in the next tick.
//! 3. Slow down or slide, so as to run into no follower.
//!
//! Walls and hazards limit the last two. So a follower that has no room to step aside backs away,
//! and a queue forms with no one pushing.

use glam::Vec2;
use smallvec::SmallVec;

use super::{
    leg::Leg,
    members::{Member, Neighbor, SeenFollower},
    surroundings::Surroundings,
};
use crate::{
    api::BodyId,
    math::Squared,
    mind::{Follower, RightOfWay, Standing},
    space::{ColliderKind, SQUARE_IN_CIRCLE},
    steer::SpeedLimit,
};

/// A follower takes at least this many seconds, and two ticks, to close the gap to another.
const APPROACH_SECONDS: f32 = 0.12;
/// A follower counts on one that moves away from it to keep this share of its speed.
const TRUSTED_SHARE: f32 = 0.5;
/// A follower makes way for this share of another's wish, or for all of it if that one is making way
/// too.
const YIELDED_SHARE: f32 = 0.7;
/// Followers move apart once they overlap by more than this share of their radii.
const TOLERATED_OVERLAP: f32 = 0.02;
/// The greatest share of its speed at which a follower moves out of an overlap.
const PARTING_SHARE: f32 = 0.3;
/// A follower veers from a body that it would meet within this many seconds. One that is pushed
/// looks further, up to [`MAX_FORESIGHT_SECONDS`].
const FORESIGHT_SECONDS: f32 = 0.3;
const MAX_FORESIGHT_SECONDS: f32 = 1.0;
/// A follower aims to pass a body at this multiple of the distance at which they would touch.
const PASSING_ROOM: f32 = 1.15;
/// A follower passes on the right unless it is already this share of that distance to the left.
const RIGHT_HAND_BIAS: f32 = 0.05;
/// The most sideways speed in a veer, as a share of the forward speed.
const MAX_VEER: f32 = 0.7;
/// Two followers go the same way if the cosine of the angle between their headings is above this.
const SAME_WAY_COSINE: f32 = 0.3;
/// A follower overtakes one that has less than this share of its speed.
const OVERTAKING_SHARE: f32 = 0.9;
/// A follower that others slow to less than this many meters a second stands still.
const CREEPING_SPEED: f32 = 0.02;

/// What avoidance has decided for one follower.
#[derive(Default)]
pub(super) struct Avoidance {
    pub velocity: Vec2,
    pub wish: Vec2,
    /// Whether other bodies have changed the velocity.
    pub is_crowded: bool,
    /// Whether a wall or a hazard is near enough to matter.
    pub is_near_obstacle: bool,
    /// The follower with the best claim among those that this one makes way for.
    pub gives_way_to: Option<(BodyId, RightOfWay)>,
}

/// The limits that the followers around one set on its velocity.
#[derive(Default)]
struct CrowdLimits {
    /// These keep it from running into anyone. Each allows standing still.
    spacing: SmallVec<[SpeedLimit; 6]>,
    /// These keep it out of the way of those that go first, with the best claim at the front.
    yielding: SmallVec<[SpeedLimit; 6]>,
    gives_way_to: Option<(BodyId, RightOfWay)>,
}

/// A body that a follower would run into.
struct Encounter<'a> {
    member: &'a Member,
    /// The direction in which the follower moves, as seen from that body.
    ahead: Vec2,
    /// How many meters to the left of that line the body's center is.
    to_the_left: f32,
    /// The distance between the centers at which the follower would like to pass.
    room: f32,
}

impl Leg<'_> {
    fn approach_seconds(&self) -> f32 {
        APPROACH_SECONDS.max(2.0 * self.dt)
    }

    fn foresight_seconds(&self) -> f32 {
        let braking = self.acceleration.map_or(0.0, |rate| self.top_speed() / (2.0 * rate));
        (FORESIGHT_SECONDS + braking).min(MAX_FORESIGHT_SECONDS).max(2.0 * self.dt)
    }

    /// Returns how many meters away a body can be and still matter.
    pub(super) fn neighbor_reach(&self) -> f32 {
        (2.0 * self.top_speed() * self.foresight_seconds()).max(2.0 * self.radius())
    }

    /// Chooses the velocity of the follower `me`, which would go at `preferred` if it were alone.
    /// One that `stands_firm` keeps its place against those who come for the same goal.
    #[inline]
    pub(super) fn avoid(
        &self,
        me: &Follower,
        neighbors: &[Neighbor],
        preferred: Vec2,
        stands_firm: bool,
    ) -> Avoidance {
        // Most of a crowd is at rest, and has nothing to decide until someone comes through.
        let stays = preferred == Vec2::ZERO
            && self.body.velocity.length_squared() < CREEPING_SPEED.squared()
            && !neighbors.iter().any(|near| self.may_disturb(near, stands_firm));
        if stays {
            return Avoidance::default();
        }

        let top_speed = self.top_speed();
        let veer = self.veer(neighbors, preferred);
        let limits = self.crowd_limits(me, neighbors, preferred, stands_firm);
        let keeps_to = |limits: &[SpeedLimit]| limits.iter().all(|limit| limit.allows(preferred));
        let is_crowded =
            veer != Vec2::ZERO || !keeps_to(&limits.spacing) || !keeps_to(&limits.yielding);

        let surroundings = Surroundings::new(self, preferred + veer, is_crowded);
        let turn = veer + surroundings.shying;
        let preferred = if turn == Vec2::ZERO {
            preferred
        } else {
            (preferred + turn).clamp_length_max(top_speed)
        };

        let mut choice = surroundings.choose(preferred, top_speed);
        for limit in &limits.yielding {
            // A follower that cannot make all the room that is asked of it makes what it can.
            for share in [1.0, 0.5, 0.2, 0.0] {
                let speed = limit.speed.max(limit.speed * share);
                if choice.add(SpeedLimit { speed, ..*limit }) {
                    break;
                }
            }
        }
        let wish = choice.velocity;

        let mut velocity = wish;
        if limits.spacing.iter().any(|limit| !limit.allows(wish)) {
            let mut choice = surroundings.choose(wish, top_speed);
            let is_possible = limits.spacing.iter().all(|limit| choice.add(*limit));
            velocity = if is_possible { choice.velocity } else { Vec2::ZERO };
        }
        if is_crowded && velocity.length_squared() < CREEPING_SPEED.squared() {
            velocity = Vec2::ZERO;
        }

        Avoidance {
            velocity: surroundings.brake_first(self, velocity),
            // A follower that is about to stop claims no room beyond its goal.
            wish: match limits.gives_way_to {
                Some(_) => wish,
                None => wish.clamp_length_max(self.meters_left.max(0.0) / self.approach_seconds()),
            },
            is_crowded,
            is_near_obstacle: surroundings.is_near_obstacle,
            gives_way_to: limits.gives_way_to,
        }
    }

    /// Returns whether `other` has come for this follower's goal, and has not been there yet.
    fn is_newcomer(&self, member: &Member, other: &SeenFollower) -> bool {
        let claim = &other.right_of_way;
        claim.standing != Standing::Resting && self.shares_goal(member, claim.goal)
    }

    /// Returns by how many meters the follower overlaps a neighbor more than is tolerated.
    fn excess_overlap(&self, near: &Neighbor) -> f32 {
        -near.gap - TOLERATED_OVERLAP * (self.radius() + near.member.radius)
    }

    /// Returns whether a follower at rest might have to make way for a neighbor.
    #[inline]
    fn may_disturb(&self, near: &Neighbor, stands_firm: bool) -> bool {
        near.member.follower.as_ref().is_some_and(|other| {
            (other.wish != Vec2::ZERO || self.excess_overlap(near) > 0.0)
                && !(stands_firm && self.is_newcomer(near.member, other))
        })
    }

    #[inline]
    fn crowd_limits(
        &self,
        me: &Follower,
        neighbors: &[Neighbor],
        preferred: Vec2,
        stands_firm: bool,
    ) -> CrowdLimits {
        let seconds = self.approach_seconds();
        let top_speed = self.top_speed();
        let mut limits = CrowdLimits::default();
        for near in neighbors {
            let Neighbor { member, gap } = *near;
            // An enemy that follows no route would never make way, so it is not waited for.
            let Some(other) = &member.follower else { continue };
            let approach_speed = self.approach_speed(gap, seconds);
            if approach_speed > top_speed {
                break;
            }
            let direction = self.direction_to(near, preferred);
            let speed = approach_speed + TRUSTED_SHARE * member.velocity.dot(direction).max(0.0);
            limits.spacing.push(SpeedLimit { direction, speed });

            let overlap = self.excess_overlap(near);
            let parting_speed = (overlap / seconds).max(0.0).min(PARTING_SHARE * top_speed);
            let share = if other.gives_way_to.is_some() { 1.0 } else { YIELDED_SHARE };
            let pressure = share * (-other.wish.dot(direction)).max(0.0) + parting_speed;
            if pressure == 0.0
                || !self.is_outranked(me, member, other)
                || (stands_firm && self.is_newcomer(member, other))
            {
                continue;
            }
            let speed = (approach_speed - pressure).max(-YIELDED_SHARE * top_speed);
            limits.yielding.push(SpeedLimit { direction, speed });

            let is_best = |(_, best): (_, RightOfWay)| other.right_of_way.compare(&best).is_lt();
            if speed < 0.0 && limits.gives_way_to.is_none_or(is_best) {
                limits.gives_way_to = Some((member.id, other.right_of_way));
                limits.yielding.rotate_right(1);
            }
        }
        limits
    }

    /// Returns the unit vector toward a neighbor. Two bodies on one spot take each other to be on
    /// opposite sides, which their ids choose.
    #[inline]
    fn direction_to(&self, near: &Neighbor, preferred: Vec2) -> Vec2 {
        let member = near.member;
        (member.center - self.body.center()).try_normalize().unwrap_or_else(|| {
            let left = preferred.normalize_or(Vec2::X).perp();
            if member.id < self.body.id { left } else { -left }
        })
    }

    /// Returns the sideways velocity that takes the follower around the first body in its way.
    #[inline]
    fn veer(&self, neighbors: &[Neighbor], preferred: Vec2) -> Vec2 {
        let speed = preferred.length();
        let Some(target) = self.target.filter(|_| speed > 0.0) else { return Vec2::ZERO };
        let center = self.body.center();
        let heading = preferred / speed;
        // The route turns at the target, so what lies beyond that is not in the way.
        let mut soonest = self.foresight_seconds().min(center.distance(target) / speed);
        let mut first = None;

        for Neighbor { member, .. } in neighbors {
            let other_velocity = match &member.follower {
                Some(other) if other.has_arrived => Vec2::ZERO,
                // It is better to queue behind one that goes the same way, unless that one is slower.
                Some(other)
                    if other.heading.dot(heading) > SAME_WAY_COSINE
                        && member.speed > OVERTAKING_SHARE * self.top_speed() =>
                {
                    continue;
                }
                // The other's own veer is left out, or the two would take turns to give theirs up.
                Some(other) => other.heading * member.velocity.dot(other.heading).max(0.0),
                None => member.velocity,
            };
            let offset = member.center - center;
            let touching = self.radius() + member.radius;
            let closing = preferred - other_velocity;
            // A body that holds the follower's very center overlaps it on purpose.
            if offset.dot(closing) <= 0.0 || offset.length_squared() < member.radius.squared() {
                continue;
            }

            let closing_speed = closing.length();
            let ahead = closing / closing_speed;
            let to_the_left = ahead.perp_dot(offset);
            let room = PASSING_ROOM * touching;
            if to_the_left.abs() >= room {
                continue;
            }
            let half_chord = (touching.squared() - to_the_left.squared()).max(0.0).sqrt();
            let seconds = (offset.dot(ahead) - half_chord).max(0.0) / closing_speed;
            if seconds < soonest {
                soonest = seconds;
                first = Some(Encounter { member, ahead, to_the_left, room });
            }
        }
        let Some(encounter) = first else { return Vec2::ZERO };
        let Some(sidestep) = self.sidestep(&encounter) else { return Vec2::ZERO };
        (sidestep / soonest.max(self.approach_seconds())).clamp_length_max(MAX_VEER * speed)
    }

    /// Returns the sideways move that takes the follower past a body, if the level has room for it.
    fn sidestep(&self, encounter: &Encounter) -> Option<Vec2> {
        let Encounter { member, ahead, to_the_left, room } = *encounter;
        let center = self.body.center();
        let abreast = center + ahead * ahead.dot(member.center - center);
        let is_oncoming = member.follower.as_ref().is_some_and(|other| !other.has_arrived);
        // Two that meet each take half of the way, and each keeps to the side that the other expects.
        let (share, sides_to_try) = if is_oncoming { (0.5, 1) } else { (1.0, 2) };
        let nearer_side = if to_the_left > -RIGHT_HAND_BIAS * room { -1.0 } else { 1.0 };

        let sides = [nearer_side, -nearer_side].into_iter().take(sides_to_try);
        sides.map(|side| ahead.perp() * (side * room + to_the_left)).find(|sidestep| {
            let blocks = ColliderKind::is_solid_or_hazard;
            let size = self.body.size * SQUARE_IN_CIRCLE;
            self.terrain.is_clear(size, center, abreast + *sidestep * share, blocks)
        })
    }
}
