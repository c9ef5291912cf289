//! Why a call has run in Luau, in a designer's words.

use std::sync::Arc;

use super::pool::MAX_TEXT_BYTES;
use crate::{diagnostic::Problem, script::context::CallSite};

/// A reason, with the line that it is about, if it is about one.
#[derive(Clone, Debug)]
pub(crate) struct Fallback {
    pub site: CallSite,
    pub reason: FallbackReason,
}

impl Fallback {
    pub fn has_line(&self) -> bool {
        self.site.0.is_some()
    }
}

#[derive(Clone, Debug)]
pub(crate) enum FallbackReason {
    /// The function or field of this name, or this use of it, is not batched.
    Use(Arc<str>),
    /// The primitive of this name has needed the game.
    Game(Arc<str>),
    /// It has needed a route while there are so many kinds of body that the order of the calls matters.
    ManyGaits,
    /// An operator has met a value that it leaves to Luau.
    Value,
    MemoryRead,
    MemoryWrite,
    MakeTable,
    MakeFunction,
    Concatenate,
    Iterate,
    UnboundedLoop,
    LongLoop,
    TooLong,
    TooManySteps,
    LongParam,
    Handler,
    Traced,
    Other,
}

impl FallbackReason {
    pub fn to_problem(&self) -> Problem {
        let (message, help): (String, _) = match self {
            Self::Use(name) => (format!("this use of `{name}` is not batched"), None),
            Self::Game(name) => (
                format!("`{name}` asks the game"),
                Some("a game with no obstacles of its own can say so with `has_obstacles`"),
            ),
            Self::ManyGaits => {
                ("routes are near their limit on the kinds of body in one tick".into(), None)
            }
            Self::Value => ("this line works on a value that is not batched".into(), None),
            Self::MemoryRead => (
                "this reads a table or a long string from memory".into(),
                Some("keep each value in a slot of its own"),
            ),
            Self::MemoryWrite => {
                ("this stores a table, or a value that memory may refuse".into(), None)
            }
            Self::MakeTable => (
                "this makes or changes a table".into(),
                Some("make a table that never changes at the top of the file"),
            ),
            Self::MakeFunction => {
                ("this makes a function".into(), Some("write the function at the top of the file"))
            }
            Self::Concatenate => ("this joins strings".into(), None),
            Self::Iterate => (
                "this loops over a table that is not a fixed list".into(),
                Some(
                    "`nearest`, `separate`, `align` and `cohere` look at many bodies with no loop",
                ),
            ),
            Self::UnboundedLoop => (
                "this loop has no fixed number of rounds".into(),
                Some("loop to a fixed limit, and `break` early"),
            ),
            Self::LongLoop => ("this loop has too many rounds to write out".into(), None),
            Self::TooLong => {
                ("the state is too long, with its helpers and loops written out".into(), None)
            }
            Self::TooManySteps => ("the call takes too many steps".into(), None),
            Self::LongParam => {
                (format!("a param is a string of over {MAX_TEXT_BYTES} bytes"), None)
            }
            Self::Handler => ("a handler has an event to handle".into(), None),
            Self::Traced => ("the call is being explained".into(), None),
            Self::Other => ("this line is not batched".into(), None),
        };
        Problem { message, help: help.map(str::to_owned) }
    }
}
