//! The reasons that a link does not work, or that there is no route. Designers see their texts.

use std::fmt;

use glam::Vec2;

/// Why a body cannot travel a link.
///
/// Where several attempts fail in different ways, the reason that is listed first here is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LinkFailure {
    /// The body's head hits a ceiling.
    Ceiling,
    /// The body touches a hazard.
    Hazard,
    /// A wall stops the body.
    Wall,
    /// The body lands somewhere else, or never lands.
    LandsElsewhere,
    /// The landing is farther away than the body can jump.
    TooFar,
    /// The landing is higher than the body can jump.
    TooHigh,
    /// The body has no room to stand at one end of the link.
    NoFooting,
}

impl LinkFailure {
    fn text(self) -> &'static str {
        match self {
            Self::Ceiling => "head hits a ceiling",
            Self::Hazard => "a hazard is in the way",
            Self::Wall => "a wall is in the way",
            Self::LandsElsewhere => "lands somewhere else",
            Self::TooFar => "too far",
            Self::TooHigh => "too high",
            Self::NoFooting => "no room to stand",
        }
    }
}

impl fmt::Display for LinkFailure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

/// A link that was considered or tried, and does not work. It shows a designer why a ledge is out
/// of reach.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Rejection {
    /// Where the body's feet would start, in meters.
    pub takeoff: Vec2,
    /// Where the body's feet were meant to end, in meters.
    pub landing: Vec2,
    /// Why the link does not work.
    pub reason: LinkFailure,
}

/// Why there is no route to a goal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum NoRoute {
    /// There is no floor under the body that it could stand on.
    NoFloorBelow,
    /// The body has nowhere to stand, or no room, at the goal.
    NoFooting,
    /// No links lead to the goal. It holds the reason that the nearest jump onto the goal's ledge
    /// fails, if any jump was considered.
    Unreachable(Option<LinkFailure>),
    /// Walls separate the goal from a body that finds its way on a grid.
    Blocked,
    /// The level needs more cells than a grid can have.
    LevelTooLarge,
    /// The search reached its limit on work before it reached the goal.
    SearchGaveUp,
    /// Every route needs a link that the body has tried, and has failed.
    LinkFailed,
    /// There is a route, but it takes several ticks to find. A later tick will have it.
    Searching,
    /// There is a route, but the body has made no progress along it for a few seconds.
    Stuck,
}

impl NoRoute {
    /// Returns the reason in a few lowercase words, as a script receives it.
    pub fn text(self) -> &'static str {
        match self {
            Self::NoFloorBelow => "no floor below",
            Self::NoFooting => "nowhere to stand there",
            Self::Unreachable(Some(failure)) => failure.text(),
            Self::Unreachable(None) => "no link leads there",
            Self::Blocked => LinkFailure::Wall.text(),
            Self::LevelTooLarge => "the level is past the limit of 4,096 by 4,096 cells",
            Self::SearchGaveUp => "too far to search",
            Self::LinkFailed => "a link keeps failing",
            Self::Searching => "searching",
            Self::Stuck => "stuck",
        }
    }
}

impl fmt::Display for NoRoute {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.text())
    }
}

impl std::error::Error for NoRoute {}
