//! One mind, apart from its runtime.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    api::Limits,
    mind::{Mind, MindLayout},
};

/// One enemy's mind with its params, for an enemy that leaves the game for a while, as when its room is unloaded.
///
/// Store it as you would a [`Snapshot`](super::Snapshot).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SavedMind {
    pub(crate) version: u32,
    pub(crate) layout: Arc<MindLayout>,
    /// Its `behavior` is 0, and means nothing.
    pub(crate) mind: Mind,
}

impl SavedMind {
    /// The version that is written.
    pub(crate) const VERSION: u32 = 1;

    /// Returns the name of the behavior that the mind runs.
    pub fn behavior(&self) -> &str {
        &self.layout.behavior
    }

    /// Checks everything that the runtime relies on, since the mind may come from a damaged file. The error says what is
    /// wrong.
    pub(crate) fn check(&self, limits: &Limits) -> Result<(), String> {
        super::bytes::check_version(self.version, Self::VERSION)?;
        if !self.mind.is_valid_for(&self.layout, limits) {
            return Err("it is damaged, or past the limits".to_owned());
        }
        Ok(())
    }
}
