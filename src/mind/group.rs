//! What the enemies of a group share. Scripts read it as the last tick left it.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::api::{BodyId, Value};

/// By the group's name.
pub(crate) type Groups = BTreeMap<Arc<str>, GroupState>;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Pack")]
pub(crate) struct GroupState {
    pub board: BTreeMap<Arc<str>, Value>,
    /// How many values that counts as.
    pub board_size: usize,
    pub tokens: BTreeMap<Arc<str>, Tokens>,
    /// By target and number of slots: who has each slot.
    #[serde(with = "as_list")]
    pub rings: BTreeMap<(BodyId, u32), Vec<Option<BodyId>>>,
}

/// Tokens of one name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Tokens {
    /// Each with whether it has been told. One that does not ask again at once loses the token.
    pub holders: Vec<(BodyId, bool)>,
    /// Longest waiting first.
    pub queue: Vec<BodyId>,
    /// How many there are, as last said. One in the queue that is between thoughts goes by this.
    #[serde(default)]
    pub count: u32,
}

impl GroupState {
    pub fn is_empty(&self) -> bool {
        self.board.is_empty() && self.tokens.is_empty() && self.rings.is_empty()
    }

    /// Frees the tokens and slots of those that `stays` does not take.
    pub fn retain(&mut self, stays: impl Fn(BodyId) -> bool) {
        for tokens in self.tokens.values_mut() {
            tokens.holders.retain(|(id, _)| stays(*id));
            tokens.queue.retain(|id| stays(*id));
        }
        self.rings.values_mut().flatten().for_each(|slot| *slot = slot.filter(|id| stays(*id)));
    }

    /// From a target toward one of the `count` slots around it. The first is to the right.
    pub fn slot_direction(slot: usize, count: usize) -> Vec2 {
        Vec2::from_angle(std::f32::consts::TAU * slot as f32 / count as f32)
    }
}

/// A map as a list of pairs, since JSON's keys are strings.
mod as_list {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<K: Serialize, V: Serialize, S: Serializer>(
        map: &BTreeMap<K, V>,
        to: S,
    ) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<
        'de,
        K: Deserialize<'de> + Ord,
        V: Deserialize<'de>,
        D: Deserializer<'de>,
    >(
        from: D,
    ) -> Result<BTreeMap<K, V>, D::Error> {
        Ok(Vec::deserialize(from)?.into_iter().collect())
    }
}
