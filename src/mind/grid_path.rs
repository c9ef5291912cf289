//! The route of an enemy that is seen from above or that flies.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Follower;

/// A point at which a grid path turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Corner")]
pub(crate) struct PathCorner {
    pub at: Vec2,
    /// Where the portal leads, if this corner is a portal's door.
    pub exit: Option<Vec2>,
}

/// Where a grid path ends.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Destination {
    /// The goal that the script gave.
    #[default]
    Goal,
    /// The place nearest to a goal that cannot be reached.
    Nearest(Vec2),
    /// A place that is away from a threat.
    Refuge(Vec2),
}

impl Destination {
    /// Returns where the path ends, unless that is the script's goal.
    pub fn place(self) -> Option<Vec2> {
        match self {
            Self::Goal => None,
            Self::Nearest(place) | Self::Refuge(place) => Some(place),
        }
    }
}

/// The next corners of a top-down or flying route, and how the enemy fares on it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Way")]
pub(crate) struct GridPath {
    /// The goal, or the threat, that the path was found for.
    pub goal: Vec2,
    pub corners: Arc<[PathCorner]>,
    /// How many of the corners the enemy has passed.
    #[serde(rename = "passed")]
    pub corners_passed: u32,
    /// Whether the corners reach all the way to the destination.
    #[serde(rename = "is_whole")]
    pub reaches_goal: bool,
    /// Whether the enemy is waiting for a search that takes several ticks.
    pub is_too_far: bool,
    /// Whether the level has changed since the path was found.
    pub is_stale: bool,
    /// How many times the enemy has asked for a new path. Those who have asked most are served
    /// first.
    #[serde(rename = "waited")]
    pub request_count: u32,
    /// The seconds for which the enemy has stood still on the path.
    #[serde(rename = "stalled")]
    pub stalled_seconds: f32,
    #[serde(default)]
    pub destination: Destination,
    /// The length of the route after the last of the corners.
    #[serde(default)]
    pub meters_beyond: f32,
    /// Present once the enemy has taken a step. It outlasts each path.
    #[serde(default)]
    pub follower: Option<Follower>,
    /// Whether the script has switched avoidance off. This too outlasts each path.
    #[serde(default)]
    pub ignores_crowd: bool,
    /// Whether the game has done so. This outlasts a restart as well.
    #[serde(default)]
    pub overlaps: bool,
}

impl GridPath {
    /// Returns the corners that the enemy has yet to pass.
    pub fn corners_left(&self) -> &[PathCorner] {
        self.corners.get(self.corners_passed as usize..).unwrap_or_default()
    }

    /// Returns whether the enemy avoids others, and is avoided by them.
    pub fn is_in_crowd(&self) -> bool {
        !self.ignores_crowd && !self.overlaps
    }

    /// Takes the route of `new`, and keeps what outlasts a path.
    pub fn replace_route(&mut self, new: Self) {
        let Self { follower, ignores_crowd, overlaps, .. } = *self;
        *self = Self { follower, ignores_crowd, overlaps, ..new };
    }

    /// Forgets the route. The enemy keeps its place in the line for a new one.
    pub fn clear_route(&mut self) {
        if !self.corners.is_empty() || self.is_too_far || self.is_stale {
            self.replace_route(Self { request_count: self.request_count, ..Self::default() });
        }
    }

    /// Records that the enemy's request has been heard, and will take several ticks to answer.
    pub fn wait_for_long_search(&mut self) {
        self.is_too_far = true;
        self.request_count = 0;
    }

    /// Returns whether every number is finite, as in a valid snapshot.
    pub fn is_finite(&self) -> bool {
        self.goal.is_finite()
            && self.stalled_seconds.is_finite()
            && self.meters_beyond.is_finite()
            && self.destination.place().is_none_or(Vec2::is_finite)
            && self.follower.as_ref().is_none_or(Follower::is_finite)
            && self
                .corners
                .iter()
                .all(|corner| corner.at.is_finite() && corner.exit.is_none_or(Vec2::is_finite))
    }

    /// Passes the enemy's progress to `write` as bytes for a hash.
    pub fn digest(&self, write: &mut impl FnMut(&[u8])) {
        let next = self.corners_left().first().map_or(self.goal, |corner| corner.at);
        for number in [next.x, next.y, self.goal.x, self.goal.y, self.stalled_seconds] {
            write(&number.to_le_bytes());
        }
        if let Some(follower) = &self.follower {
            follower.digest(write);
        }
        if self.ignores_crowd {
            write(&[1]);
        }
    }
}
