//! What one tick gives back to the game.

use serde::{Deserialize, Serialize};

use super::{ActionId, BodyId, Intent, SpawnRequest};

/// What the enemies decided in one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Decisions {
    /// The intents, in order of id.
    pub(crate) intents: Vec<(BodyId, Intent)>,
    pub(crate) canceled: Vec<ActionId>,
    #[serde(alias = "summons")]
    pub(crate) spawn_requests: Vec<SpawnRequest>,
    /// The enemies whose scripts faulted in this tick.
    #[serde(skip)]
    pub(crate) parked: Vec<BodyId>,
}

impl Decisions {
    /// Returns the intent of each enemy that ran without a fault, in order of id.
    pub fn intents(&self) -> impl ExactSizeIterator<Item = (BodyId, &Intent)> {
        self.intents.iter().map(|(id, intent)| (*id, intent))
    }

    /// Returns the intent of one enemy, or `None` if the enemy gave none in this tick.
    pub fn intent(&self, id: impl Into<BodyId>) -> Option<&Intent> {
        let index = self.intents.binary_search_by_key(&id.into(), |(id, _)| *id).ok()?;
        Some(&self.intents[index].1)
    }

    /// Returns the actions to stop, because their enemies have left a state, faulted or restarted. Stop these before
    /// starting the actions in the intents.
    pub fn canceled(&self) -> &[ActionId] {
        &self.canceled
    }

    /// Returns the enemies that scripts have asked the game to spawn.
    pub fn spawn_requests(&self) -> &[SpawnRequest] {
        &self.spawn_requests
    }

    pub(crate) fn clear(&mut self) {
        self.clear_except_intents();
        self.intents.clear();
    }

    /// Leaves the intents in place, because a tick writes its intents over those of the last tick.
    pub(crate) fn clear_except_intents(&mut self) {
        self.canceled.clear();
        self.parked.clear();
        self.spawn_requests.clear();
    }
}
