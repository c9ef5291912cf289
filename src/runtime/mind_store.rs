//! Stores every mind in one sorted list, which a tick walks through in order of id.

use std::collections::BTreeMap;

use crate::{api::BodyId, mind::Mind};

/// A map from ids to minds.
///
/// Inserting and removing shift nothing in the list. The list is put right by [`as_mut_slice`](Self::as_mut_slice), so
/// that any number of changes between two ticks costs one pass.
#[derive(Default)]
pub(super) struct MindStore {
    /// The minds in order of id. A mind that was removed leaves a gap of `None`.
    sorted: Vec<(BodyId, Option<Mind>)>,
    gap_count: usize,
    /// The minds whose ids are not in `sorted` yet.
    added: BTreeMap<BodyId, Mind>,
}

impl MindStore {
    fn sorted_index(&self, id: BodyId) -> Option<usize> {
        self.sorted.binary_search_by_key(&id, |(id, _)| *id).ok()
    }

    pub fn len(&self) -> usize {
        self.sorted.len() - self.gap_count + self.added.len()
    }

    pub fn get(&self, id: BodyId) -> Option<&Mind> {
        match self.sorted_index(id) {
            Some(index) => self.sorted[index].1.as_ref(),
            None => self.added.get(&id),
        }
    }

    pub fn get_mut(&mut self, id: BodyId) -> Option<&mut Mind> {
        match self.sorted_index(id) {
            Some(index) => self.sorted[index].1.as_mut(),
            None => self.added.get_mut(&id),
        }
    }

    pub fn insert(&mut self, id: BodyId, mind: Mind) {
        let Some(index) = self.sorted_index(id) else {
            self.added.insert(id, mind);
            return;
        };
        if self.sorted[index].1.replace(mind).is_none() {
            self.gap_count -= 1;
        }
    }

    pub fn remove(&mut self, id: BodyId) -> Option<Mind> {
        let Some(index) = self.sorted_index(id) else { return self.added.remove(&id) };
        let mind = self.sorted[index].1.take()?;
        self.gap_count += 1;
        Some(mind)
    }

    /// Returns the minds in order of id, by merging the sorted list with the added minds.
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &Mind)> {
        let mut sorted =
            self.sorted.iter().filter_map(|(id, mind)| Some((*id, mind.as_ref()?))).peekable();
        let mut added = self.added.iter().map(|(id, mind)| (*id, mind)).peekable();
        std::iter::from_fn(move || {
            let next = sorted.next_if(|(id, _)| added.peek().is_none_or(|(other, _)| id < other));
            next.or_else(|| added.next())
        })
    }

    /// Returns the minds in order of id.
    pub fn iter_mut(&mut self) -> impl Iterator<Item = (BodyId, &mut Mind)> {
        self.as_mut_slice().iter_mut().filter_map(|(id, mind)| Some((*id, mind.as_mut()?)))
    }

    /// Closes the gaps, sorts in the added minds, and returns the list. Every entry of it is `Some`.
    pub fn as_mut_slice(&mut self) -> &mut [(BodyId, Option<Mind>)] {
        if self.gap_count > 0 {
            self.sorted.retain(|(_, mind)| mind.is_some());
            self.gap_count = 0;
        }
        if !self.added.is_empty() {
            let added = std::mem::take(&mut self.added);
            self.sorted.extend(added.into_iter().map(|(id, mind)| (id, Some(mind))));
            self.sorted.sort_by_key(|(id, _)| *id);
        }
        &mut self.sorted
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::mind::Schema;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 64, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn it_behaves_as_a_sorted_map(steps in prop::collection::vec((0..5_u8, 0..12_u64), 0..80)) {
            let mut minds = MindStore::default();
            let mut map = BTreeMap::new();
            for ((step, id), number) in steps.into_iter().zip(0..) {
                let id = BodyId(id);
                let mind = Mind::new(number, &Schema::default(), id, 0);
                match step {
                    0 => prop_assert_eq!(minds.iter_mut().count(), map.len()),
                    1 | 2 => prop_assert_eq!(minds.remove(id), map.remove(&id)),
                    _ => {
                        minds.insert(id, mind.clone());
                        map.insert(id, mind);
                    }
                }
                prop_assert_eq!((minds.len(), minds.get(id)), (map.len(), map.get(&id)));
                prop_assert!(minds.iter().eq(map.iter().map(|(id, mind)| (*id, mind))));
            }
        }
    }
}
