//! An enemy's progress along its route.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{LinkTraversal, WalkerState};

/// A point at which a grid path turns.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Corner")]
pub(crate) struct PathCorner {
    pub at: Vec2,
    /// Where the portal leads, if this corner is a portal's door.
    pub exit: Option<Vec2>,
}

/// The next corners of a top-down or flying route.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Way")]
pub(crate) struct GridPath {
    /// The goal that the path was found for.
    pub goal: Vec2,
    pub corners: Arc<[PathCorner]>,
    /// How many of the corners the enemy has passed.
    #[serde(rename = "passed")]
    pub corners_passed: u32,
    /// Whether the corners reach all the way to the goal.
    #[serde(rename = "is_whole")]
    pub reaches_goal: bool,
    /// Whether the search for the path gave up.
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
}

impl GridPath {
    /// Returns the corners that the enemy has yet to pass.
    pub fn corners_left(&self) -> &[PathCorner] {
        self.corners.get(self.corners_passed as usize..).unwrap_or_default()
    }

    fn is_finite(&self) -> bool {
        self.goal.is_finite()
            && self.stalled_seconds.is_finite()
            && self
                .corners
                .iter()
                .all(|corner| corner.at.is_finite() && corner.exit.is_none_or(Vec2::is_finite))
    }
}

/// The part of a mind that is present once its script has used nodes or routes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Travel")]
pub(crate) struct NavState {
    /// The name of the node that the enemy last chose. That node wins a tie.
    pub goal: Option<Arc<str>>,
    /// The platformer link that the enemy is partway along.
    #[serde(rename = "hop")]
    pub traversal: Option<LinkTraversal>,
    /// Whether the enemy was already close to a link's takeoff on the last tick.
    pub is_lining_up: bool,
    /// The top-down or flying path that the enemy is following.
    #[serde(default, rename = "way")]
    pub grid_path: Option<GridPath>,
    /// What else a platformer's walker remembers.
    #[serde(default)]
    pub walker: WalkerState,
}

impl NavState {
    fn numbers(&self) -> impl Iterator<Item = f32> {
        self.traversal.iter().flat_map(LinkTraversal::numbers)
    }

    /// Returns whether every number is finite, as in a valid snapshot.
    pub fn is_finite(&self) -> bool {
        self.traversal.as_ref().is_none_or(LinkTraversal::is_finite)
            && self.walker.is_finite()
            && self.grid_path.as_ref().is_none_or(GridPath::is_finite)
    }

    /// Passes the enemy's progress to `write` as bytes for a hash.
    pub fn digest(&self, write: &mut impl FnMut(&[u8])) {
        write(self.goal.as_deref().unwrap_or_default().as_bytes());
        write(&[
            self.is_lining_up.into(),
            self.traversal.as_ref().is_some_and(|traversal| traversal.has_left_ground).into(),
        ]);
        for number in self.numbers() {
            write(&number.to_le_bytes());
        }
        for setback in &self.walker.setbacks {
            write(&setback.link.to_le_bytes());
            write(&setback.points.to_le_bytes());
        }
        if let Some(path) = &self.grid_path {
            let next = path.corners_left().first().map_or(path.goal, |corner| corner.at);
            for number in [next.x, next.y, path.goal.x, path.goal.y, path.stalled_seconds] {
                write(&number.to_le_bytes());
            }
        }
    }
}
