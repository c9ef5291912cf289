//! Remarks: warnings that a script has asked for something to no effect. Each is reported once, with
//! its line, and stops nothing.

use std::sync::Arc;

use crate::{diagnostic::Problem, nav::NoRoute};

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Remark {
    /// This function (such as `run` or `jump`) was called in a level that is seen from above.
    FromAbove(&'static str),
    /// This function (such as `run` or `jump`) was called for a body that flies.
    InFlight(&'static str),
    /// This function (`move` or `steer`) was given a velocity with a y, for a body that walks.
    WalkerWithY(&'static str),
    /// This action was asked for twice in one tick, with different arguments.
    SecondAct(Arc<str>),
    /// A search for a route stopped at a limit, and so has not shown that there is no route.
    GaveUp(NoRoute),
    /// The script relies on the footing of the body with this name, which the game reports wrongly.
    Footing(String, FootingMistake),
    /// `dash` was called for a body whose movement has none.
    NoDash,
    /// A walker has failed to travel a link, or to walk along a ledge.
    FailedLink(Box<Problem>),
    /// A walker has started a link's action that the vocabulary does not declare.
    UndeclaredLinkAction(Box<Problem>),
    /// Memory has made room by dropping the entries of bodies that are not in the frame.
    Forgot,
}

/// What is wrong with the footing that a game reports for a body in a platformer.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FootingMistake {
    /// The game says that the body is in the air, but the body rests on a floor.
    NeverSet,
    /// The game says that the body stands, but its position is this many meters above the floor.
    /// Holds `None` if there is no floor under the body.
    OffTheFloor(Option<f32>),
    /// The game says that the body stands, but its feet are against the underside of a solid.
    UpsideDown,
}

impl Remark {
    /// Returns what tells this remark from others on its line, whichever body or value it is about.
    pub fn topic(&self) -> &'static str {
        match self {
            Self::FromAbove(function) | Self::InFlight(function) | Self::WalkerWithY(function) => {
                function
            }
            Self::SecondAct(_) => "act",
            Self::GaveUp(_) => "search",
            Self::Footing(_, FootingMistake::NeverSet) => "footing",
            Self::Footing(_, FootingMistake::OffTheFloor(_)) => "feet",
            Self::Footing(_, FootingMistake::UpsideDown) => "upside down",
            Self::NoDash => "no dash",
            Self::FailedLink(_) => "link",
            Self::UndeclaredLinkAction(_) => "link action",
            Self::Forgot => "memory",
        }
    }

    /// Returns whether the game is the cause, so that one note will do for every line.
    pub fn is_about_the_game(&self) -> bool {
        matches!(self, Self::Footing(..) | Self::FailedLink(_) | Self::UndeclaredLinkAction(_))
    }

    /// Returns the message and the help that the designer reads.
    pub fn to_problem(&self) -> Problem {
        let (message, help) = match self {
            Self::FromAbove(function) => (
                format!("`{function}` does nothing in a level that is seen from above"),
                "use `me:move` or `me:push`, or a level with `view: Platformer`",
            ),
            Self::InFlight(function) => (
                format!("`{function}` does nothing for a body that flies"),
                "use `me:move` or `me:push`",
            ),
            Self::WalkerWithY(function) => (
                format!("the y of `{function}` does nothing for a body that walks"),
                "use `me:jump` or `me:climb` to go up, `me:run` to go across, or give the body `flies = true`",
            ),
            Self::SecondAct(name) => (
                format!(
                    "`{name}` is already under way, so this second `act` with other arguments does nothing"
                ),
                "an action runs once at a time: wait until it is done, or give it all that it needs in one call",
            ),
            Self::GaveUp(why) => (
                format!("the search for a route gave up: {}", why.text()),
                "there may be a route all the same: go by nearer goals, such as nodes, or make the level smaller",
            ),
            Self::Footing(body, FootingMistake::NeverSet) => (
                format!(
                    "{body} rests on a floor, and the game says that its `footing` is `Air`, so it never takes off"
                ),
                "set each body's `footing` in each frame",
            ),
            Self::Footing(body, FootingMistake::UpsideDown) => (
                format!(
                    "the `footing` of {body} is `Ground`, but its feet are on a ceiling, so the level looks upside down"
                ),
                "`y_down` must say which way the game's y grows, and a level for `set_level` must have y that way too",
            ),
            Self::Footing(body, FootingMistake::OffTheFloor(gap)) => (
                match gap {
                    Some(gap) => format!(
                        "the `footing` of {body} is `Ground`, but its feet are {:.2} m {} the floor",
                        gap.abs(),
                        if *gap > 0.0 { "above" } else { "below" }
                    ),
                    None => format!(
                        "the `footing` of {body} is `Ground`, but the level has no floor under its feet"
                    ),
                },
                "in a platformer a body's position is its feet, and the level must have what it stands on",
            ),
            Self::NoDash => (
                "`dash` does nothing for a body that has no dash".to_owned(),
                "give the body `movement = { dash = { speed = 18, seconds = 0.2 } }`",
            ),
            Self::FailedLink(problem) | Self::UndeclaredLinkAction(problem) => {
                return Problem::clone(problem);
            }
            Self::Forgot => (
                "memory is full, so it has forgotten the bodies that are away".to_owned(),
                "remove a body from a table once it is gone for good",
            ),
        };
        Problem { message, help: Some(help.to_owned()) }
    }
}
