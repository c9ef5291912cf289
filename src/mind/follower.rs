//! What an enemy that follows a top-down or flying route knows of its own progress, and shows to the
//! followers around it.

use std::cmp::Ordering;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{api::BodyId, math::Squared};

/// Followers whose goals are within this many meters of each other are bound for the same place.
const SAME_GOAL_METERS: f32 = 1.0;

/// The classes of follower, from those that go first to those that go last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Standing {
    /// It was asked to make way and had no room, so it must be let out.
    Cornered,
    #[default]
    Traveling,
    /// It has been at its goal, and so is in no hurry.
    Resting,
}

/// A follower's claim to go first. One that makes way for another borrows that one's claim, so that
/// the followers behind it make way in turn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct RightOfWay {
    pub standing: Standing,
    /// The meters that are left to go. Of those bound for one place, the one with the fewest goes first.
    pub meters: f32,
    /// The same for the front of the stream that the follower is in. This decides between followers
    /// that are bound for different places, so that a door passes one stream and then the other.
    pub stream_meters: f32,
    /// The goal of the follower that the claim comes from.
    pub goal: Vec2,
}

impl RightOfWay {
    #[inline]
    pub fn is_bound_for(&self, goal: Vec2) -> bool {
        self.goal.distance_squared(goal) < SAME_GOAL_METERS.squared()
    }

    /// Returns `Less` if this claim goes before `other`.
    #[inline]
    pub fn compare(&self, other: &Self) -> Ordering {
        self.standing.cmp(&other.standing).then_with(|| {
            if self.is_bound_for(other.goal) {
                self.meters.total_cmp(&other.meters)
            } else {
                self.stream_meters.total_cmp(&other.stream_meters)
            }
        })
    }
}

/// A follower as its latest step left it. Positions are of the body's center.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Follower {
    /// The mind's time at the step.
    pub stepped_at: f64,
    /// The place that its route ends at.
    pub goal: Vec2,
    /// The body that it follows.
    pub quarry: Option<BodyId>,
    /// The length of the rest of its route.
    pub meters_left: f32,
    /// The direction in which its route last led, or zero before the first move.
    pub heading: Vec2,
    /// The velocity that it would take if those who should make way for it did so.
    pub wish: Vec2,
    pub right_of_way: RightOfWay,
    pub gives_way_to: Option<BodyId>,
    /// Whether other bodies turned or slowed it.
    pub is_crowded: bool,
    /// Whether it is at its goal, or as near as it can get.
    pub has_arrived: bool,
    /// The goal at which it last arrived, until that goal moves.
    pub rested_at: Option<Vec2>,
    /// Where it was when it last made progress.
    pub progress_position: Vec2,
    /// The `meters_left` that it must get below to make progress.
    pub progress_meters: f32,
    /// The seconds since it last made progress.
    pub stalled_seconds: f32,
    /// The seconds since it, or a follower that it waits for, last made progress.
    pub waited_seconds: f32,
    /// The seconds for which it will stay [`Standing::Cornered`].
    pub cornered_seconds: f32,
    /// The seconds for which it has pushed at a free way without moving, and then backed off.
    pub snagged_seconds: f32,
    /// The seconds for which it has been asked to make way, and has hardly moved.
    pub pinned_seconds: f32,
    /// The seconds that it has spent behind one that has arrived, since it last made progress.
    pub leaning_seconds: f32,
    /// The velocity that it may keep for a tick or two without deciding afresh.
    pub coasting_velocity: Option<Vec2>,
    /// The seconds for which it has done so.
    pub coasted_seconds: f32,
}

impl Follower {
    fn vectors(&self) -> [Vec2; 13] {
        [
            self.goal,
            self.heading,
            self.wish,
            self.right_of_way.goal,
            self.rested_at.unwrap_or_default(),
            self.progress_position,
            self.coasting_velocity.unwrap_or_default(),
            Vec2::splat(self.coasted_seconds),
            Vec2::new(self.meters_left, self.right_of_way.meters),
            Vec2::new(self.progress_meters, self.stalled_seconds),
            Vec2::new(self.waited_seconds, self.cornered_seconds),
            Vec2::new(self.snagged_seconds, self.pinned_seconds),
            Vec2::new(self.leaning_seconds, self.right_of_way.stream_meters),
        ]
    }

    /// Returns whether every number is finite, as in a valid snapshot.
    #[inline]
    pub fn is_finite(&self) -> bool {
        // Zero times a finite number is zero, and zero times anything else is NaN.
        let zeros = self.vectors().map(|vector| vector * 0.0);
        self.stepped_at.is_finite() && zeros.iter().sum::<Vec2>() == Vec2::ZERO
    }

    /// Passes the follower to `write` as bytes for a hash.
    pub fn digest(&self, write: &mut impl FnMut(&[u8])) {
        write(&self.stepped_at.to_le_bytes());
        for number in self.vectors().iter().flat_map(Vec2::to_array) {
            write(&number.to_le_bytes());
        }
        for id in [self.quarry, self.gives_way_to].into_iter().flatten() {
            write(&id.0.to_le_bytes());
        }
        write(&[self.right_of_way.standing as u8, self.is_crowded.into(), self.has_arrived.into()]);
    }
}
