//! The error that the runtime's methods return.

use crate::{
    api::{BodyId, Limits},
    diagnostic::{Diagnostic, Problem},
    space::FrameError,
};

/// Why a call was refused. A script that faults in play does not cause an `Error`: its enemy is parked, and the fault
/// arrives as a [`Diagnostic`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// These scripts did not load, and keep their last good code. The other scripts did load.
    #[error("{}", join_lines(.0))]
    Scripts(Vec<Diagnostic>),
    /// A folder, a level or a vocabulary cannot be read, or has these errors.
    #[error("{}", join_lines(.0))]
    Files(Vec<Diagnostic>),
    /// No script has this name.
    #[error("there is no behavior `{name}`{}", help_suffix(.help))]
    #[non_exhaustive]
    UnknownBehavior {
        /// The name that was asked for.
        name: String,
        /// A suggestion of the nearest name.
        help: Option<String>,
    },
    /// The behavior has no such param, or the value does not fit it.
    #[error("{message}{}", help_suffix(.help))]
    #[non_exhaustive]
    Param {
        /// What is wrong.
        message: String,
        /// A suggestion of the nearest name or option.
        help: Option<String>,
    },
    /// The behavior has no such slot of memory, or the value does not fit.
    #[error("{message}")]
    #[non_exhaustive]
    Memory {
        /// What is wrong.
        message: String,
    },
    /// A think rate is out of range.
    #[error("{}", Limits::BAD_THINK_RATE)]
    ThinkRate,
    /// No behavior is attached to this body.
    #[error("no behavior is attached to {0}")]
    NotAttached(BodyId),
    /// The frame is malformed. No script ran.
    #[error("the frame was refused: {message}")]
    #[non_exhaustive]
    Frame {
        /// What is wrong.
        message: String,
    },
    /// The level is malformed. The old level stays.
    #[error("the level was refused: {message}")]
    #[non_exhaustive]
    Level {
        /// What is wrong.
        message: String,
    },
    /// The level has no such tile, or cannot have one of that kind. Nothing changed.
    #[error("the tile was refused: {message}")]
    #[non_exhaustive]
    Tile {
        /// What is wrong.
        message: String,
    },
    /// The snapshot is malformed or too new. Nothing changed.
    #[error("the snapshot was refused: {message}")]
    #[non_exhaustive]
    Snapshot {
        /// What is wrong.
        message: String,
    },
    /// The saved mind is malformed or too new. Nothing changed.
    #[error("the saved mind was refused: {message}")]
    #[non_exhaustive]
    SavedMind {
        /// What is wrong.
        message: String,
    },
    /// A setting is out of range.
    #[error("the config was refused: {message}")]
    #[non_exhaustive]
    Config {
        /// What is wrong.
        message: String,
    },
}

fn join_lines(problems: &[Diagnostic]) -> String {
    problems.iter().map(ToString::to_string).collect::<Vec<_>>().join("\n")
}

fn help_suffix(help: &Option<String>) -> String {
    help.as_ref().map(|help| format!("; {help}")).unwrap_or_default()
}

impl Error {
    pub(super) fn memory(message: String) -> Self {
        Self::Memory { message }
    }

    pub(super) fn frame(message: String) -> Self {
        Self::Frame { message }
    }

    pub(super) fn level(message: String) -> Self {
        Self::Level { message }
    }

    pub(super) fn tile(message: String) -> Self {
        Self::Tile { message }
    }

    pub(super) fn snapshot(message: String) -> Self {
        Self::Snapshot { message }
    }

    pub(super) fn saved_mind(message: String) -> Self {
        Self::SavedMind { message }
    }

    pub(super) fn config(message: String) -> Self {
        Self::Config { message }
    }

    /// Splits the error into a message of one line and its help.
    pub(super) fn into_problem(self) -> Problem {
        let (message, help) = match self {
            Self::UnknownBehavior { name, help } => {
                (format!("there is no behavior `{name}`"), help)
            }
            Self::Param { message, help } => (message, help),
            Self::Scripts(problems) => {
                let file = problems.first().map_or("its script", |problem| &problem.file);
                (format!("{file} has not loaded"), None)
            }
            other => (other.to_string(), None),
        };
        Problem { message, help }
    }

    pub(super) fn too_many_bodies(count: usize, limits: &Limits) -> Self {
        let count = Limits::count_text(count);
        let limit = Limits::count_text(limits.bodies);
        Self::frame(format!("its {count} bodies are past the limit of {limit}"))
    }
}

/// Converts an error for a game that keeps one log of all that goes wrong. If the error holds several diagnostics, the
/// result is the first.
impl From<Error> for Diagnostic {
    fn from(error: Error) -> Self {
        match error {
            Error::Scripts(mut problems) | Error::Files(mut problems) if !problems.is_empty() => {
                problems.swap_remove(0)
            }
            other => {
                let Problem { message, help } = other.into_problem();
                Self::error("lurcher", message).with_help(help)
            }
        }
    }
}

impl From<FrameError> for Error {
    fn from(error: FrameError) -> Self {
        Self::frame(match error {
            FrameError::Duplicate(id) => format!("two bodies have the id {id}"),
            FrameError::NotFinite(id, field) => format!("the {field} of {id} is not finite"),
        })
    }
}
