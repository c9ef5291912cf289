//! Links: the moves that take a walking body from one node to another.

use std::{fmt, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// How a link is traveled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum LinkKind {
    /// Along the ground.
    Walk,
    /// Off an edge, or down through a one-way platform.
    Drop,
    /// Through the air, from a jump.
    Jump,
    /// Up or down a ladder.
    Ladder,
    /// Into a portal, on foot or through the air.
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

/// One way from a node to another. To travel it: stand at `takeoff`, jump `jump` meters if that is
/// not 0, and hold `speed` and `climb` until standing again.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Link {
    /// The position of its first node in its graph.
    pub from: usize,
    /// The position of its last.
    pub to: usize,
    /// How it is traveled.
    pub kind: LinkKind,
    /// Seconds.
    pub cost: f32,
    /// Where the feet start.
    pub takeoff: Vec2,
    /// Where they end.
    pub landing: Vec2,
    /// Meters a second, to the right.
    pub speed: f32,
    /// Meters of height.
    pub jump: f32,
    /// Meters a second up a ladder, until level with `landing`. On any other kind of link, a value
    /// below 0 means to let go of the one-way platform at takeoff.
    pub climb: f32,
    /// On a ladder, the x to climb at. Once level with `landing`, walk to that.
    pub column: f32,
    pub(crate) path: Arc<[Vec2]>,
}

impl Link {
    /// Points that the feet passed through when it was flown. Empty for a walk along one ledge.
    pub fn path(&self) -> &[Vec2] {
        &self.path
    }
}
