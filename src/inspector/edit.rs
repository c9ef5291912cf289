//! The changes to an enemy that the panels can ask for.

use std::sync::Arc;

use crate::{
    api::{BodyId, ParamValue, Value},
    runtime::{Error, Runtime},
};

/// A change to one enemy that the designer asked for in a [`panel`](super::panel).
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Edit {
    /// Set the param with this name to this value.
    SetParam(Arc<str>, ParamValue),
    /// Put the param with this name back to the script's default.
    ResetParam(Arc<str>),
    /// Set the memory slot with this name to this value.
    SetMemory(Arc<str>, Value),
    /// Start the enemy's mind afresh.
    Restart,
}

impl Edit {
    /// Makes the change to the enemy `id`.
    ///
    /// # Errors
    /// If the enemy, the param or the memory slot has gone since the panel was drawn, or the
    /// runtime refuses the value.
    pub fn apply(self, runtime: &mut Runtime, id: BodyId) -> Result<(), Error> {
        match self {
            Self::SetParam(name, value) => runtime.set_param(id, &name, value),
            Self::ResetParam(name) => runtime.reset_param(id, &name),
            Self::SetMemory(name, value) => runtime.set_memory(id, &name, value),
            Self::Restart => runtime.restart(id),
        }
    }
}
