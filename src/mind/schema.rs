//! What a behavior declares, apart from its code.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use glam::Vec2;

use crate::api::{Param, Value, Vocabulary};

/// The names behind the positions that a mind stores. A snapshot keeps it, so that its minds can
/// move to a script that has since changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    pub behavior: String,
    /// In order of name.
    pub states: Vec<String>,
    /// Each memory slot and its default, in order of name.
    pub slots: Vec<(String, Value)>,
    /// A hash of its text and its modules', to tell that a saved mind ran other code.
    #[serde(default)]
    pub(crate) code: u64,
    /// For each state, its steps if it is a sequence. A snapshot of version 1 has none.
    #[serde(default)]
    pub(crate) steps: Vec<Vec<StepSignature>>,
}

/// What a step of a sequence is known by, when its script has changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StepSignature {
    /// A hash of its code, of all that it reaches, and of the defaults of the params that it names.
    pub code: u64,
    /// A hash of each name and string that it and its helpers use, in order.
    pub words: Vec<u32>,
}

/// Each present name with those that it had before.
pub(crate) type Renamings = Vec<(String, Vec<String>)>;

#[derive(Clone, Debug, Default)]
pub(crate) struct FormerNames {
    pub states: Renamings,
    pub slots: Renamings,
    pub params: Renamings,
}

impl Layout {
    pub fn state(&self, name: &[u8]) -> Option<usize> {
        self.states.binary_search_by(|state| state.as_bytes().cmp(name)).ok()
    }

    pub(crate) fn slot(&self, name: &[u8]) -> Option<usize> {
        self.slots.binary_search_by(|(slot, _)| slot.as_bytes().cmp(name)).ok()
    }

    pub fn slot_names(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().map(|(name, _)| name.as_str())
    }

    pub(crate) fn steps_of(&self, state: usize) -> &[StepSignature] {
        self.steps.get(state).map_or(&[], Vec::as_slice)
    }

    /// Whether the two come from one text, even if through different versions of Lurcher.
    pub(crate) fn is_of_same_script(&self, other: &Self) -> bool {
        (self.code, &self.states, &self.slots) == (other.code, &other.states, &other.slots)
    }

    pub(crate) fn default_memory(&self) -> Box<[Value]> {
        self.slots.iter().map(|(_, default)| default.clone()).collect()
    }
}

/// All that a behavior declares.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    pub layout: Arc<Layout>,
    pub start: usize,
    /// In the order that the script has them.
    pub params: Vec<Param>,
    /// For each state, if it is one.
    pub(crate) sequences: Vec<Option<Sequence>>,
    /// Whether it is only states that are functions, with no hook or handler.
    pub(crate) is_plain: bool,
    /// Whether its text has that word. A noise means nothing to a script with neither it nor a handler.
    pub(crate) reads_last_known: bool,
    /// The events that it has handlers for.
    pub(crate) handles: Vec<String>,
    /// `None` for a behavior that needs no body.
    pub(crate) build: Option<BodySpec>,
    pub(crate) group: Arc<str>,
    /// Times a second. With none, each tick.
    pub(crate) think_rate: Option<f32>,
    pub(crate) former_names: FormerNames,
    /// The words that it was loaded against.
    pub(crate) vocabulary: Arc<Vocabulary>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Sequence {
    pub steps: u32,
    /// The state that follows it. With none, it repeats.
    pub then: Option<u32>,
}

/// What a behavior would have its body be, in meters.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BodySpec {
    pub radius: Option<f32>,
    pub size: Option<Vec2>,
    pub mass: Option<f32>,
    pub speed: Option<f32>,
    pub jump: Option<f32>,
    pub flies: bool,
    pub tags: Vec<String>,
    pub fields: Vec<(String, Value)>,
}

impl Schema {
    /// Whether it could do anything about an event of this name.
    pub(crate) fn heeds(&self, event: &str) -> bool {
        !self.is_plain
            && (self.handles.iter().any(|name| name == event)
                || self.sequences.iter().any(Option::is_some))
    }

    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| &*param.name == name)
    }
}
