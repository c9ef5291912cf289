//! Who gets a token or a slot.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Vec2;

use crate::{
    api::BodyId,
    mind::{GroupState, Groups},
};

/// A target, and how many slots it has.
type Ring = (BodyId, u32);

/// What has been asked for in one tick, by group.
#[derive(Default)]
pub(super) struct Claims(BTreeMap<Arc<str>, ClaimRequests>);

#[derive(Default)]
struct ClaimRequests {
    /// By name: who asks, and how many it says there are.
    tokens: BTreeMap<Arc<str>, BTreeMap<BodyId, u32>>,
    /// Who asks, and where it is from the target.
    slots: BTreeMap<Ring, BTreeMap<BodyId, Vec2>>,
}

impl Claims {
    pub fn want_token(&mut self, group: Arc<str>, name: Arc<str>, id: BodyId, count: u32) {
        self.0.entry(group).or_default().tokens.entry(name).or_default().insert(id, count);
    }

    pub fn give_up_token(&mut self, group: Arc<str>, name: Arc<str>, id: BodyId) {
        self.0.entry(group).or_default().tokens.entry(name).or_default().remove(&id);
    }

    pub fn want_slot(&mut self, group: Arc<str>, ring: Ring, id: BodyId, offset: Vec2) {
        self.0.entry(group).or_default().slots.entry(ring).or_default().insert(id, offset);
    }

    /// A claim lapses when one that `has_run` has not asked again. One that is frozen or `rests` keeps its own, and
    /// the latter also takes its turn. Gives those that have got a token.
    pub fn settle(
        mut self,
        groups: &mut Groups,
        is_present: impl Fn(BodyId) -> bool,
        has_run: impl Fn(BodyId) -> bool,
        rests: impl Fn(BodyId) -> bool,
    ) -> Vec<BodyId> {
        let mut served = Vec::new();
        self.0.keys().for_each(|group| _ = groups.entry(group.clone()).or_default());
        for (group, pack) in groups.iter_mut() {
            let mut wishes = self.0.remove(group).unwrap_or_default();
            wishes.tokens.values_mut().for_each(|askers| askers.retain(|id, _| is_present(*id)));
            wishes.slots.values_mut().for_each(|askers| askers.retain(|id, _| is_present(*id)));
            tokens(pack, wishes.tokens, &has_run, &rests, &mut served);
            slots(pack, wishes.slots, &has_run);
        }
        groups.retain(|_, pack| !pack.is_empty());
        served
    }
}

fn tokens(
    pack: &mut GroupState,
    mut wishes: BTreeMap<Arc<str>, BTreeMap<BodyId, u32>>,
    has_run: &impl Fn(BodyId) -> bool,
    rests: &impl Fn(BodyId) -> bool,
    served: &mut Vec<BodyId>,
) {
    wishes.keys().for_each(|name| _ = pack.tokens.entry(name.clone()).or_default());
    pack.tokens.retain(|name, tokens| {
        let askers = wishes.remove(name).unwrap_or_default();
        tokens.holders.iter_mut().for_each(|(id, is_told)| *is_told |= askers.contains_key(id));
        tokens.holders.retain(|(id, is_told)| *is_told || !has_run(*id));
        tokens.queue.retain(|id| askers.contains_key(id) || !has_run(*id));
        let known: BTreeSet<BodyId> =
            tokens.queue.iter().copied().chain(tokens.holders.iter().map(|(id, _)| *id)).collect();
        tokens.queue.extend(askers.keys().filter(|id| !known.contains(id)));
        tokens.count = askers.values().copied().min().unwrap_or(tokens.count);
        let holders = &mut tokens.holders;
        tokens.queue.retain(|id| {
            let is_granted = holders.len() < *askers.get(id).unwrap_or(&tokens.count) as usize
                && (askers.contains_key(id) || rests(*id));
            served.extend(is_granted.then_some(*id));
            holders.extend(is_granted.then_some((*id, false)));
            !is_granted
        });
        !tokens.holders.is_empty() || !tokens.queue.is_empty()
    });
}

fn slots(
    pack: &mut GroupState,
    mut wishes: BTreeMap<Ring, BTreeMap<BodyId, Vec2>>,
    has_run: &impl Fn(BodyId) -> bool,
) {
    wishes.keys().for_each(|ring| {
        _ = pack.rings.entry(*ring).or_insert_with(|| vec![None; ring.1 as usize])
    });
    pack.rings.retain(|ring, holders| {
        let mut askers = wishes.remove(ring).unwrap_or_default();
        holders.iter_mut().for_each(|slot| {
            *slot = slot.filter(|id| askers.remove(id).is_some() || !has_run(*id))
        });
        for (id, offset) in askers {
            let nearness =
                |slot: &usize| GroupState::slot_direction(*slot, holders.len()).dot(offset);
            let free = (0..holders.len()).rev().filter(|slot| holders[*slot].is_none());
            let Some(nearest) = free.max_by(|a, b| nearness(a).total_cmp(&nearness(b))) else {
                break;
            };
            holders[nearest] = Some(id);
        }
        holders.iter().any(Option::is_some)
    });
}
