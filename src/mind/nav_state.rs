//! An enemy's progress along its route.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A platformer link that an enemy is partway along. It holds a copy of the numbers in the
/// [`Link`](crate::level::Link), so that it outlasts a change of level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Hop")]
pub(crate) struct LinkTraversal {
    /// Whether the link goes up or down a ladder.
    pub is_climb: bool,
    pub takeoff: Vec2,
    pub landing: Vec2,
    pub speed: f32,
    pub jump: f32,
    pub climb: f32,
    pub column: f32,
    /// The seconds since takeoff.
    pub age: f32,
    /// The age at which the enemy gives up on the link.
    #[serde(rename = "patience")]
    pub timeout: f32,
    /// Whether the body has been off the ground since takeoff.
    pub has_left_ground: bool,
}

impl LinkTraversal {
    /// Returns every number in the traversal, in the order in which they are hashed. Stored
    /// recordings hold that hash, so a change to this list makes their replays diverge.
    fn numbers(&self) -> [f32; 10] {
        let Self { takeoff, landing, speed, jump, climb, column, age, .. } = *self;
        [takeoff.x, takeoff.y, landing.x, landing.y, speed, jump, climb, column, age, self.timeout]
    }
}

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
}

impl NavState {
    fn numbers(&self) -> impl Iterator<Item = f32> {
        self.traversal.iter().flat_map(LinkTraversal::numbers)
    }

    /// Returns whether every number is finite, as in a valid snapshot.
    pub fn is_finite(&self) -> bool {
        self.numbers().all(f32::is_finite)
            && self.grid_path.as_ref().is_none_or(GridPath::is_finite)
    }

    /// Passes the enemy's progress to `write` as bytes for a hash.
    pub fn digest(&self, write: &mut impl FnMut(&[u8])) {
        write(self.goal.as_deref().unwrap_or_default().as_bytes());
        write(&[
            self.is_lining_up.into(),
            self.traversal.is_some_and(|traversal| traversal.has_left_ground).into(),
        ]);
        for number in self.numbers() {
            write(&number.to_le_bytes());
        }
        if let Some(path) = &self.grid_path {
            let next = path.corners_left().first().map_or(path.goal, |corner| corner.at);
            for number in [next.x, next.y, path.goal.x, path.goal.y, path.stalled_seconds] {
                write(&number.to_le_bytes());
            }
        }
    }
}
