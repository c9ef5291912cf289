//! An enemy's progress along its route.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A link in progress. It holds its own numbers, so it outlasts a change of level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Hop")]
pub(crate) struct LinkTraversal {
    pub is_climb: bool,
    pub takeoff: Vec2,
    pub landing: Vec2,
    pub speed: f32,
    pub jump: f32,
    pub climb: f32,
    pub column: f32,
    /// Seconds since takeoff.
    pub age: f32,
    /// The age at which it is given up.
    pub patience: f32,
    pub has_left_ground: bool,
}

/// A place that a way turns at.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Corner")]
pub(crate) struct PathCorner {
    pub at: Vec2,
    /// Where it leads, if it is the door of a portal.
    pub exit: Option<Vec2>,
}

/// The next corners of a route from above, or in flight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Way")]
pub(crate) struct GridPath {
    /// That it was made for.
    pub goal: Vec2,
    pub corners: Arc<[PathCorner]>,
    pub passed: u32,
    /// Whether the corners go all the way.
    pub is_whole: bool,
    /// Whether the search for it gave up.
    pub is_too_far: bool,
    /// Whether the level has changed since.
    pub is_stale: bool,
    /// How often it has asked for another.
    pub waited: u32,
    /// Seconds for which it has stood still.
    pub stalled: f32,
}

impl GridPath {
    pub fn corners_left(&self) -> &[PathCorner] {
        self.corners.get(self.passed as usize..).unwrap_or_default()
    }

    fn is_finite(&self) -> bool {
        self.goal.is_finite()
            && self.stalled.is_finite()
            && self
                .corners
                .iter()
                .all(|corner| corner.at.is_finite() && corner.exit.is_none_or(Vec2::is_finite))
    }
}

/// What a mind keeps for getting about.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Travel")]
pub(crate) struct NavState {
    /// The node that it last chose, which wins a tie.
    pub goal: Option<Arc<str>>,
    #[serde(rename = "hop")]
    pub traversal: Option<LinkTraversal>,
    /// Whether it was already close to a takeoff on the last tick.
    pub is_lining_up: bool,
    #[serde(default)]
    pub way: Option<GridPath>,
}

impl NavState {
    fn numbers(&self) -> impl Iterator<Item = f32> {
        self.traversal.iter().flat_map(|traversal| {
            let points = [traversal.takeoff, traversal.landing]
                .into_iter()
                .flat_map(|point| point.to_array());
            points.chain([
                traversal.speed,
                traversal.jump,
                traversal.climb,
                traversal.column,
                traversal.age,
                traversal.patience,
            ])
        })
    }

    pub fn is_finite(&self) -> bool {
        self.numbers().all(f32::is_finite) && self.way.iter().all(GridPath::is_finite)
    }

    pub fn digest(&self, write: &mut impl FnMut(&[u8])) {
        write(self.goal.as_deref().unwrap_or_default().as_bytes());
        write(&[
            self.is_lining_up.into(),
            self.traversal.is_some_and(|traversal| traversal.has_left_ground).into(),
        ]);
        self.numbers().for_each(|number| write(&number.to_le_bytes()));
        if let Some(way) = &self.way {
            let next = way.corners_left().first().map_or(way.goal, |corner| corner.at);
            [next.x, next.y, way.goal.x, way.goal.y, way.stalled]
                .iter()
                .for_each(|number| write(&number.to_le_bytes()));
        }
    }
}
