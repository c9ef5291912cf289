//! The kinds of move that a route is made of.

use std::fmt;

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// How a body travels a [`Link`](crate::nav::Link). A link that needs several abilities has the
/// kind of the one that is listed last here.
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
    /// The body jumps again in the air.
    AirJump,
    /// The body dashes through the air.
    Dash,
    /// The body jumps off one or more walls.
    WallJump,
    /// The body rides a moving platform.
    Ride,
    /// The game moves the body, by the action of a [`HandLink`](crate::HandLink).
    Action,
}

impl fmt::Display for LinkKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Walk => "walk",
            Self::Drop => "drop",
            Self::Jump => "jump",
            Self::Ladder => "ladder",
            Self::Portal => "portal",
            Self::AirJump => "air_jump",
            Self::Dash => "dash",
            Self::WallJump => "wall_jump",
            Self::Ride => "ride",
            Self::Action => "action",
        })
    }
}

/// The link that a walker is taking, from which a game can choose an animation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LinkUnderWay {
    /// How the link is traveled.
    pub kind: LinkKind,
    /// Where the body's feet should land.
    pub landing: Vec2,
}
