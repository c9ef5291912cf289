//! An enemy's progress along its route.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{GridPath, LinkTraversal, WalkerState};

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
    /// The place that `find_place` last chose, which other enemies count as taken.
    #[serde(default)]
    pub place: Option<Vec2>,
    #[serde(default)]
    pub patrol: Option<Patrol>,
}

/// How far an enemy has come along one of the level's paths.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Patrol {
    /// The path's name.
    pub path: Arc<str>,
    /// The number of the visit that the enemy is heading for.
    pub visit: u32,
}

impl NavState {
    fn numbers(&self) -> impl Iterator<Item = f32> {
        self.traversal.iter().flat_map(LinkTraversal::numbers)
    }

    /// Returns whether every number is finite, as in a valid snapshot.
    pub fn is_finite(&self) -> bool {
        self.traversal.as_ref().is_none_or(LinkTraversal::is_finite)
            && self.walker.is_finite()
            && self.place.is_none_or(Vec2::is_finite)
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
            path.digest(write);
        }
        if self.place.is_some() || self.patrol.is_some() {
            write(&postcard::to_stdvec(&(self.place, &self.patrol)).unwrap_or_default());
        }
    }
}
