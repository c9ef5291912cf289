//! Links, and an enemy's progress along them.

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

/// A link in progress. It holds its own numbers, so it outlasts a change of level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hop {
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
pub(crate) struct Corner {
    pub at: Vec2,
    /// Where it leads, if it is the door of a portal.
    pub exit: Option<Vec2>,
}

/// The next corners of a route from above, or in flight.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Way {
    /// That it was made for.
    pub goal: Vec2,
    pub corners: Arc<[Corner]>,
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

impl Way {
    pub fn corners_left(&self) -> &[Corner] {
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
pub(crate) struct Travel {
    /// The node that it last chose, which wins a tie.
    pub goal: Option<Arc<str>>,
    pub hop: Option<Hop>,
    /// Whether it was already close to a takeoff on the last tick.
    pub is_lining_up: bool,
    #[serde(default)]
    pub way: Option<Way>,
}

impl Travel {
    fn numbers(&self) -> impl Iterator<Item = f32> {
        self.hop.iter().flat_map(|hop| {
            let points = [hop.takeoff, hop.landing].into_iter().flat_map(|point| point.to_array());
            points.chain([hop.speed, hop.jump, hop.climb, hop.column, hop.age, hop.patience])
        })
    }

    pub fn is_finite(&self) -> bool {
        self.numbers().all(f32::is_finite) && self.way.iter().all(Way::is_finite)
    }

    pub fn digest(&self, write: &mut impl FnMut(&[u8])) {
        write(self.goal.as_deref().unwrap_or_default().as_bytes());
        write(&[self.is_lining_up.into(), self.hop.is_some_and(|hop| hop.has_left_ground).into()]);
        self.numbers().for_each(|number| write(&number.to_le_bytes()));
        if let Some(way) = &self.way {
            let next = way.corners_left().first().map_or(way.goal, |corner| corner.at);
            [next.x, next.y, way.goal.x, way.goal.y, way.stalled]
                .iter()
                .for_each(|number| write(&number.to_le_bytes()));
        }
    }
}
