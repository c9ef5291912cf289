//! What the enemies of a group share: a blackboard, tokens, and slots around their targets.
//!
//! Scripts read all of it as the last tick left it, so the order in which enemies run does not
//! matter.

use std::{collections::BTreeMap, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{
    api::{BodyId, Value},
    math,
};

/// Every group's shared state, by the group's name.
pub(crate) type Groups = BTreeMap<Arc<str>, GroupState>;

/// The state that the enemies of one group share.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Pack")]
pub(crate) struct GroupState {
    /// The values that scripts have put on the blackboard, by name.
    #[serde(rename = "board")]
    pub blackboard: BTreeMap<Arc<str>, Value>,
    /// How many values the blackboard counts as, against the limit on memory.
    #[serde(rename = "board_size")]
    pub blackboard_size: usize,
    /// The tokens that enemies hold or wait for, by name.
    pub tokens: BTreeMap<Arc<str>, TokenPool>,
    /// The enemy in each slot of each ring of slots. A ring's key is its target and its number of
    /// slots.
    #[serde(rename = "rings", with = "as_list")]
    pub slot_rings: BTreeMap<(BodyId, u32), Vec<Option<BodyId>>>,
}

/// The tokens of one name, which limit how many enemies do something at once, such as attack.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Tokens")]
pub(crate) struct TokenPool {
    /// Each enemy that holds a token, and whether its script has been told so. An enemy that is
    /// granted a token and does not ask again when it next runs loses the token.
    pub holders: Vec<(BodyId, bool)>,
    /// The enemies that are waiting for a token, longest wait first.
    pub queue: Vec<BodyId>,
    /// How many tokens there are, as scripts last said. This count applies to a waiting enemy that
    /// is between thoughts, and so has given no count in this tick.
    #[serde(default)]
    pub count: u32,
}

impl GroupState {
    pub fn is_empty(&self) -> bool {
        self.blackboard.is_empty() && self.tokens.is_empty() && self.slot_rings.is_empty()
    }

    /// Frees the tokens, places in line and slots of every enemy for which `keep` returns false.
    pub fn retain(&mut self, keep: impl Fn(BodyId) -> bool) {
        for tokens in self.tokens.values_mut() {
            tokens.holders.retain(|(id, _)| keep(*id));
            tokens.queue.retain(|id| keep(*id));
        }
        for slot in self.slot_rings.values_mut().flatten() {
            slot.take_if(|id| !keep(*id));
        }
    }

    /// Returns the direction from a target to one of the `count` slots around it. Slot 0 is to the
    /// right, and the rest follow counterclockwise.
    pub fn slot_direction(slot: usize, count: usize) -> Vec2 {
        math::direction(std::f32::consts::TAU * slot as f32 / count as f32)
    }
}

/// Serializes a map as a list of pairs, because JSON allows only strings as keys.
mod as_list {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<K: Serialize, V: Serialize, S: Serializer>(
        map: &BTreeMap<K, V>,
        serializer: S,
    ) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(map)
    }

    pub fn deserialize<
        'de,
        K: Deserialize<'de> + Ord,
        V: Deserialize<'de>,
        D: Deserializer<'de>,
    >(
        deserializer: D,
    ) -> Result<BTreeMap<K, V>, D::Error> {
        Ok(Vec::deserialize(deserializer)?.into_iter().collect())
    }
}
