//! Finds the intent of every entity, without a search for each.

use super::{Entity, propulsion::Propulsion};
use lurcher::{BodyId, Decisions, Intent};

#[derive(Default)]
pub(super) struct IntentLookup {
    /// Where each entity's intent was in the last tick's list. It is nearly always there again.
    indices: Vec<usize>,
    found: Vec<Propulsion>,
}

impl IntentLookup {
    /// Returns what `decisions` asks of each of `entities`. For one that is not alive, the answer means nothing.
    pub fn match_up(&mut self, entities: &[Entity], decisions: &Decisions) -> &[Propulsion] {
        let intents: Vec<(BodyId, &Intent)> = decisions.intents().collect();
        let find = |(entity, index): (&Entity, &mut usize)| {
            let id = entity.body.id;
            let intent_at = |index: usize| intents.get(index).filter(|(owner, _)| *owner == id);
            if entity.life.is_alive && intent_at(*index).is_none() {
                *index = intents.partition_point(|(owner, _)| *owner < id);
            }
            Propulsion::of(intent_at(*index).map(|(_, intent)| *intent))
        };

        self.indices.resize(entities.len(), 0);
        self.found.clear();
        self.found.extend(entities.iter().zip(&mut self.indices).map(find));
        &self.found
    }
}
