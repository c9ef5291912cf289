//! Decides which enemies of a group get its tokens and its slots.
//!
//! A token lets only a few enemies do something at once, such as attack. A slot is one of the places on a ring around a
//! target. An enemy keeps either one for as long as it asks again each time that it thinks.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use glam::Vec2;

use crate::{
    api::BodyId,
    mind::{GroupState, Groups},
};

/// Identifies a ring by its target and its number of slots.
type RingKey = (BodyId, u32);

/// For each token name, the enemies that ask for it, each with how many such tokens it says there are.
type TokenRequests = BTreeMap<Arc<str>, BTreeMap<BodyId, u32>>;

/// For each ring, the enemies that ask for a slot, each with its offset from the target.
type SlotRequests = BTreeMap<RingKey, BTreeMap<BodyId, Vec2>>;

/// The requests for tokens and slots in one tick.
#[derive(Default)]
pub(super) struct Claims {
    by_group: BTreeMap<Arc<str>, GroupClaims>,
}

#[derive(Default)]
struct GroupClaims {
    tokens: TokenRequests,
    slots: SlotRequests,
}

impl Claims {
    pub fn request_token(&mut self, group: Arc<str>, name: Arc<str>, id: BodyId, count: u32) {
        self.of_group(group).tokens.entry(name).or_default().insert(id, count);
    }

    pub fn withdraw_token_request(&mut self, group: Arc<str>, name: Arc<str>, id: BodyId) {
        self.of_group(group).tokens.entry(name).or_default().remove(&id);
    }

    pub fn request_slot(&mut self, group: Arc<str>, ring: RingKey, id: BodyId, offset: Vec2) {
        self.of_group(group).slots.entry(ring).or_default().insert(id, offset);
    }

    fn of_group(&mut self, group: Arc<str>) -> &mut GroupClaims {
        self.by_group.entry(group).or_default()
    }

    /// Updates the tokens and slots of every group, and returns the enemies that have just been given a token.
    ///
    /// A claim lapses when its enemy `has_thought` in this tick without asking again. An enemy that is frozen, or
    /// `is_between_thoughts`, keeps its claims. One that is between thoughts also gets a token when its turn comes.
    pub fn resolve(
        mut self,
        groups: &mut Groups,
        is_present: impl Fn(BodyId) -> bool,
        has_thought: impl Fn(BodyId) -> bool,
        is_between_thoughts: impl Fn(BodyId) -> bool,
    ) -> Vec<BodyId> {
        for name in self.by_group.keys() {
            groups.entry(name.clone()).or_default();
        }

        let mut new_holders = Vec::new();
        for (name, group) in groups.iter_mut() {
            let mut claims = self.by_group.remove(name).unwrap_or_default();
            for requesters in claims.tokens.values_mut() {
                requesters.retain(|id, _| is_present(*id));
            }
            for requesters in claims.slots.values_mut() {
                requesters.retain(|id, _| is_present(*id));
            }
            assign_tokens(
                group,
                claims.tokens,
                &has_thought,
                &is_between_thoughts,
                &mut new_holders,
            );
            assign_slots(group, claims.slots, &has_thought);
        }

        groups.retain(|_, group| !group.is_empty());
        new_holders
    }
}

/// Gives free tokens to the enemies that have waited longest, and adds those enemies to `new_holders`.
fn assign_tokens(
    group: &mut GroupState,
    mut requests: TokenRequests,
    has_thought: &impl Fn(BodyId) -> bool,
    is_between_thoughts: &impl Fn(BodyId) -> bool,
    new_holders: &mut Vec<BodyId>,
) {
    for name in requests.keys() {
        group.tokens.entry(name.clone()).or_default();
    }

    for (name, tokens) in &mut group.tokens {
        let requesters = requests.remove(name).unwrap_or_default();

        // A holder learns of its token by asking again. One that thinks without doing so loses the token, and an enemy
        // in the queue loses its place in the same way.
        for (id, is_told) in &mut tokens.holders {
            *is_told |= requesters.contains_key(id);
        }
        tokens.holders.retain(|(id, is_told)| *is_told || !has_thought(*id));
        tokens.queue.retain(|id| requesters.contains_key(id) || !has_thought(*id));

        // New requesters join the back of the queue.
        let holder_ids = tokens.holders.iter().map(|(id, _)| *id);
        let known: BTreeSet<BodyId> = tokens.queue.iter().copied().chain(holder_ids).collect();
        tokens.queue.extend(requesters.keys().filter(|id| !known.contains(id)));
        tokens.count = requesters.values().copied().min().unwrap_or(tokens.count);

        // Grant from the front of the queue.
        tokens.queue.retain(|id| {
            let count = requesters.get(id).copied().unwrap_or(tokens.count);
            let is_granted = tokens.holders.len() < count as usize
                && (requesters.contains_key(id) || is_between_thoughts(*id));
            if is_granted {
                new_holders.push(*id);
                tokens.holders.push((*id, false));
            }
            !is_granted
        });
    }

    group.tokens.retain(|_, tokens| !tokens.holders.is_empty() || !tokens.queue.is_empty());
}

/// Gives each new requester, in order of id, the free slot that is most nearly in its direction from the target.
fn assign_slots(
    group: &mut GroupState,
    mut requests: SlotRequests,
    has_thought: &impl Fn(BodyId) -> bool,
) {
    for &(target, slot_count) in requests.keys() {
        group
            .slot_rings
            .entry((target, slot_count))
            .or_insert_with(|| vec![None; slot_count as usize]);
    }

    for (ring, slots) in &mut group.slot_rings {
        let mut requesters = requests.remove(ring).unwrap_or_default();

        // A holder that asks again keeps its slot, and needs no other.
        for slot in slots.iter_mut() {
            let Some(holder) = *slot else { continue };
            let has_asked = requesters.remove(&holder).is_some();
            if !has_asked && has_thought(holder) {
                *slot = None;
            }
        }

        for (id, offset) in requesters {
            let Some(index) = nearest_free_slot(slots, offset) else { break };
            slots[index] = Some(id);
        }
    }

    group.slot_rings.retain(|_, slots| slots.iter().any(Option::is_some));
}

/// Returns the index of the free slot whose direction is closest to `offset`. In a tie, the lowest index wins.
fn nearest_free_slot(slots: &[Option<BodyId>], offset: Vec2) -> Option<usize> {
    let alignment = |index: usize| GroupState::slot_direction(index, slots.len()).dot(offset);
    let free = (0..slots.len()).rev().filter(|index| slots[*index].is_none());
    free.max_by(|a, b| alignment(*a).total_cmp(&alignment(*b)))
}
