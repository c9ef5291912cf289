//! What the workbench asks of a game.

use std::{io::Read, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    error::LiveError,
    framing::{self, MAX_REQUEST_BYTES},
};
use crate::api::{Attacks, BodyId, ParamValue, Scripts, Value};

/// One message to a game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LiveRequest {
    /// Makes an edit before the next tick. The [reply](super::EditReply) has the same number.
    Edit(u64, LiveEdit),
    /// Has [`should_pause`](crate::Runtime::should_pause) return true, until `Resume` or the end of the connection.
    Pause,
    /// Pauses, after one more tick.
    Step,
    /// Withdraws the request to pause.
    Resume,
}

impl LiveRequest {
    /// Reads one request, as a game does.
    ///
    /// # Errors
    /// If the input fails or ends, or the message is damaged or larger than 16 MiB.
    pub fn read(input: impl Read) -> Result<Self, LiveError> {
        Ok(Self::read_with_length(input)?.0)
    }

    pub(super) fn read_with_length(input: impl Read) -> Result<(Self, usize), LiveError> {
        framing::decode(input, MAX_REQUEST_BYTES)
    }
}

/// A change that a designer makes to a running game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum LiveEdit {
    /// Holds the named param at a value, whatever the game sets or restores. `None` gives the param back to the game.
    Param(ParamTarget, Arc<str>, Option<ParamValue>),
    /// Sets the named slot of an enemy's memory.
    Memory(BodyId, Arc<str>, Value),
    /// Starts an enemy's mind afresh.
    Restart(BodyId),
    /// Adds or replaces scripts, and loads the result. The game keeps its other scripts and its vocabulary.
    Scripts {
        /// The path of each script within the scripts folder, with its text.
        files: Vec<(String, String)>,
        /// The attacks that take the place of the game's own, if any.
        attacks: Option<Attacks>,
    },
}

impl LiveEdit {
    /// Returns the scripts that a game which runs `scripts` loads for an edit with these `files` and `attacks`.
    pub fn lay_over(
        scripts: &Scripts,
        files: &[(String, String)],
        attacks: Option<&Attacks>,
    ) -> Scripts {
        let with_files =
            files.iter().fold(scripts.clone(), |scripts, (path, text)| scripts.with(path, text));
        match attacks {
            Some(attacks) => with_files.with_attacks(attacks.clone()),
            None => with_files,
        }
    }
}

/// The enemies whose param an edit sets.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ParamTarget {
    /// One enemy.
    Enemy(BodyId),
    /// Every enemy with the named behavior, including those that are attached later.
    Behavior(String),
}
