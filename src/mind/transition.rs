//! An enemy's change from one state to another.

use std::sync::Arc;

use super::MindLayout;
use crate::api::BodyId;

/// A change of state that an enemy has made. A state that starts over counts as a change to itself.
#[derive(Clone, Debug)]
pub struct Transition {
    /// The enemy that changed its state.
    pub enemy: BodyId,
    /// What asked for the change.
    pub cause: TransitionCause,
    pub(crate) layout: Arc<MindLayout>,
    pub(crate) old_state: u32,
    pub(crate) new_state: u32,
}

/// The part of a script that has asked for a change of state.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TransitionCause {
    /// The old state returned the new one's name, or was a sequence that ended. That was in an earlier tick.
    State,
    /// An `always` hook returned the name.
    Always,
    /// The handler of the event with this name returned it.
    Handler(Arc<str>),
}

impl Transition {
    /// Returns the name of the enemy's behavior.
    pub fn behavior(&self) -> &str {
        &self.layout.behavior
    }

    /// Returns the state that the enemy has left.
    pub fn old_state(&self) -> &str {
        &self.layout.states[self.old_state as usize]
    }

    /// Returns the state that the enemy has entered.
    pub fn new_state(&self) -> &str {
        &self.layout.states[self.new_state as usize]
    }
}
