//! What an enemy has seen and heard, and which body it has chosen as its target.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::api::BodyId;

/// A body that is in view. Both times are on the mind's own clock.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Glimpse")]
pub(crate) struct Sighting {
    pub body: BodyId,
    /// When the body came into view.
    pub since: f64,
    /// When the body was last seen.
    pub last: f64,
}

/// One mind's senses.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Senses {
    /// The body that the enemy last chose as its target.
    pub target: Option<BodyId>,
    /// The bodies that are in view.
    pub sightings: Vec<Sighting>,
    /// Where the enemy last saw a body or heard a noise.
    pub last_known: Option<Vec2>,
}

impl Senses {
    pub(super) fn is_finite(&self) -> bool {
        self.sightings
            .iter()
            .all(|sighting| sighting.since.is_finite() && sighting.last.is_finite())
            && self.last_known.is_none_or(Vec2::is_finite)
    }
}
