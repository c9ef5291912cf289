//! Every mind, laid out for a tick to walk through in order of id.

use std::collections::BTreeMap;

use crate::{api::BodyId, mind::Mind};

/// Attaching and detaching shift nothing. They wait for [`settle`](Self::settle), so that any
/// number of them costs one pass.
#[derive(Default)]
pub(super) struct Minds {
    /// In order of id. One that was detached leaves a gap.
    settled: Vec<(BodyId, Option<Mind>)>,
    gaps: usize,
    /// Those whose ids are not in `settled`.
    new: BTreeMap<BodyId, Mind>,
}

impl Minds {
    fn position(&self, id: BodyId) -> Option<usize> {
        self.settled.binary_search_by_key(&id, |(id, _)| *id).ok()
    }

    pub fn len(&self) -> usize {
        self.settled.len() - self.gaps + self.new.len()
    }

    pub fn get(&self, id: BodyId) -> Option<&Mind> {
        self.position(id).map_or_else(|| self.new.get(&id), |at| self.settled[at].1.as_ref())
    }

    pub fn get_mut(&mut self, id: BodyId) -> Option<&mut Mind> {
        match self.position(id) {
            Some(at) => self.settled[at].1.as_mut(),
            None => self.new.get_mut(&id),
        }
    }

    pub fn insert(&mut self, id: BodyId, mind: Mind) {
        match self.position(id) {
            Some(at) => self.gaps -= usize::from(self.settled[at].1.replace(mind).is_none()),
            None => _ = self.new.insert(id, mind),
        }
    }

    pub fn remove(&mut self, id: BodyId) -> Option<Mind> {
        let Some(at) = self.position(id) else { return self.new.remove(&id) };
        self.settled[at].1.take().inspect(|_| self.gaps += 1)
    }

    /// In order of id.
    pub fn iter(&self) -> impl Iterator<Item = (BodyId, &Mind)> {
        let settled = self.settled.iter().filter_map(|(id, mind)| Some((*id, mind.as_ref()?)));
        let (mut settled, mut new) =
            (settled.peekable(), self.new.iter().map(|(id, mind)| (*id, mind)).peekable());
        std::iter::from_fn(move || {
            let first = settled.next_if(|(id, _)| new.peek().is_none_or(|(other, _)| id < other));
            first.or_else(|| new.next())
        })
    }

    /// Closes the gaps and takes in the new ones. Gives them all, in order of id.
    pub fn settle(&mut self) -> impl Iterator<Item = (BodyId, &mut Mind)> {
        self.slots().iter_mut().filter_map(|(id, mind)| Some((*id, mind.as_mut()?)))
    }

    /// The same, as a slice with no gaps.
    pub fn slots(&mut self) -> &mut [(BodyId, Option<Mind>)] {
        if std::mem::take(&mut self.gaps) > 0 {
            self.settled.retain(|(_, mind)| mind.is_some());
        }
        if !self.new.is_empty() {
            let new = std::mem::take(&mut self.new);
            self.settled.extend(new.into_iter().map(|(id, mind)| (id, Some(mind))));
            self.settled.sort_by_key(|(id, _)| *id);
        }
        &mut self.settled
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
            let (mut minds, mut map) = (Minds::default(), BTreeMap::new());
            for ((step, id), number) in steps.into_iter().zip(0..) {
                let id = BodyId(id);
                let mind = Mind::new(number, &Schema::default(), id, 0);
                match step {
                    0 => prop_assert_eq!(minds.settle().count(), map.len()),
                    1 | 2 => prop_assert_eq!(minds.remove(id), map.remove(&id)),
                    _ => _ = (minds.insert(id, mind.clone()), map.insert(id, mind)),
                }
                prop_assert_eq!((minds.len(), minds.get(id)), (map.len(), map.get(&id)));
                prop_assert!(minds.iter().eq(map.iter().map(|(id, mind)| (*id, mind))));
            }
        }
    }
}
