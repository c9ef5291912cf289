//! Links: the moves that take a walking body from one node of a platformer's graph to another.

use std::{fmt, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// How a body travels a [`Link`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum LinkKind {
    /// The body walks along the ground.
    Walk,
    /// The body falls off an edge, or down through a one-way platform.
    Drop,
    /// The body jumps.
    Jump,
    /// The body climbs up or down a ladder.
    Ladder,
    /// The body enters a portal, on foot or through the air.
    Portal,
}

impl fmt::Display for LinkKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Walk => "walk",
            Self::Drop => "drop",
            Self::Jump => "jump",
            Self::Ladder => "ladder",
            Self::Portal => "portal",
        })
    }
}

/// One move from a node to another, which a simulated body has been able to make.
///
/// To travel a link, stand at `takeoff`, jump `jump` meters unless that is 0, and hold `speed` and
/// `climb` until standing again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The index, in the link's graph, of the node that the link starts from.
    pub from: usize,
    /// The index, in the link's graph, of the node that the link leads to.
    pub to: usize,
    /// How the link is traveled.
    pub kind: LinkKind,
    /// How long the link takes, in seconds.
    pub cost: f32,
    /// Where the body's feet start, in meters.
    pub takeoff: Vec2,
    /// Where the body's feet end, in meters.
    pub landing: Vec2,
    /// The horizontal speed to hold, in meters per second. Positive is to the right.
    pub speed: f32,
    /// The height to jump at takeoff, in meters, or 0 for no jump.
    pub jump: f32,
    /// On a ladder, the upward speed to climb at until level with `landing`, in meters per second.
    /// On any other kind of link, a negative value means to drop through the one-way platform at
    /// takeoff.
    pub climb: f32,
    /// On a ladder, the x coordinate to climb at. Once level with `landing`, the body walks from
    /// there to `landing`.
    pub column: f32,
    pub(crate) path: Arc<[Vec2]>,
}

impl Link {
    /// Returns the points that the feet passed through when the link was simulated, in meters. The
    /// path is empty for a walk along one ledge.
    pub fn path(&self) -> &[Vec2] {
        &self.path
    }
}
