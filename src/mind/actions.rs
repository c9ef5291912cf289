//! The actions that a script has started with `me:act`, and that the game performs.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::api::ActionStatus;

/// An action that is running, or that has ended and is kept until the script has seen the result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Doing")]
pub(crate) struct ActiveAction {
    /// Tells this action from the others that the mind has started.
    pub serial: u32,
    pub name: Arc<str>,
    /// When the action started, on the mind's own clock.
    pub since: f64,
    pub status: ActionStatus,
    /// Whether a step of a sequence started the action. That step waits for it, and does not start it again.
    #[serde(rename = "is_of_step")]
    pub is_from_step: bool,
    /// Whether the script has been told that the action has ended.
    #[serde(rename = "is_told")]
    pub script_saw_end: bool,
}

/// One mind's actions.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Actions {
    pub active: Vec<ActiveAction>,
    /// The serial number of the last action that the mind started.
    pub last_serial: u32,
}

impl Actions {
    pub(super) fn is_finite(&self) -> bool {
        self.active.iter().all(|action| action.since.is_finite())
    }
}
