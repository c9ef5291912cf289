//! Finds the intent of every entity, without a search for each.

use super::Entity;
use lurcher::{BodyId, Decisions, Intent};

/// Remembers where each entity's intent was in the last tick's list, as it is nearly always there again.
#[derive(Default)]
pub(super) struct IntentLookup {
    /// For each entity, the index of its intent, or the index at which an intent for it would be.
    indices: Vec<usize>,
}

impl IntentLookup {
    /// Returns what [`Decisions::intent`] gives for each of `entities`.
    pub fn match_up<'a>(
        &mut self,
        entities: &[Entity],
        decisions: &'a Decisions,
    ) -> Vec<Option<&'a Intent>> {
        let intents: Vec<(BodyId, &Intent)> = decisions.intents().collect();
        self.indices.resize(entities.len(), 0);
        let find = |(entity, index): (&Entity, &mut usize)| {
            let id = entity.body.id;
            let intent_at = |index: usize| intents.get(index).filter(|(owner, _)| *owner == id);
            if intent_at(*index).is_none() {
                *index = intents.partition_point(|(owner, _)| *owner < id);
            }
            intent_at(*index).map(|(_, intent)| *intent)
        };
        entities.iter().zip(&mut self.indices).map(find).collect()
    }
}
