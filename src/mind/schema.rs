//! What a behavior declares, apart from its code: its states, memory, params and body.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::api::{Movement, Param, Value, Vocabulary};

/// The names of a behavior's states and memory slots, which a mind refers to by index.
///
/// A snapshot keeps the layout, so that its minds can move to a script that has since changed.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Layout")]
pub struct MindLayout {
    /// The behavior's name.
    pub behavior: String,
    /// The name of each state, in sorted order.
    pub states: Vec<String>,
    /// The name and default value of each memory slot, sorted by name.
    pub slots: Vec<(String, Value)>,
    /// A hash of the text of the script and its modules, which shows whether a saved mind ran
    /// different code.
    #[serde(default, rename = "code")]
    pub(crate) code_hash: u64,
    /// For each state, the steps of its sequence, or none if it is not a sequence. The list is
    /// empty in a snapshot of version 1.
    #[serde(default)]
    pub(crate) steps: Vec<Vec<StepSignature>>,
}

impl MindLayout {
    /// Returns the index in `states` of the state called `name`, or `None` if there is no such
    /// state.
    pub fn state_index(&self, name: &[u8]) -> Option<usize> {
        self.states.binary_search_by(|state| state.as_bytes().cmp(name)).ok()
    }

    /// Returns the index of the memory slot called `name`.
    pub(crate) fn slot_index(&self, name: &[u8]) -> Option<usize> {
        self.slots.binary_search_by(|(slot, _)| slot.as_bytes().cmp(name)).ok()
    }

    /// Returns the name of each memory slot, in sorted order.
    pub fn slot_names(&self) -> impl Iterator<Item = &str> {
        self.slots.iter().map(|(name, _)| name.as_str())
    }

    /// Returns the steps of the state with this index, or none if the state is not a sequence.
    pub(crate) fn steps_of(&self, state: usize) -> &[StepSignature] {
        self.steps.get(state).map_or(&[], Vec::as_slice)
    }

    /// Returns the name of a step of a state, if the state is a sequence and that step has a name. A
    /// sequence that has run to its end counts as being at its last step.
    pub(crate) fn step_name(&self, state: u32, step: u32) -> Option<&Arc<str>> {
        let steps = self.steps_of(state as usize);
        steps.get(step as usize).or(steps.last())?.name.as_ref()
    }

    /// Returns whether the two layouts come from the same text, even if different versions of
    /// Lurcher loaded it.
    pub(crate) fn is_of_same_script(&self, other: &Self) -> bool {
        self.code_hash == other.code_hash
            && self.states == other.states
            && self.slots == other.slots
    }

    pub(crate) fn default_memory(&self) -> Box<[Value]> {
        self.slots.iter().map(|(_, default)| default.clone()).collect()
    }
}

/// The hashes by which a step of a sequence is recognized after its script has changed.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct StepSignature {
    /// A hash of the step's code, of all that the code reaches, and of the defaults of the params
    /// that it names.
    #[serde(rename = "code")]
    pub code_hash: u64,
    /// A hash of each name and string that the step and its helpers use, in sorted order.
    #[serde(rename = "words")]
    pub name_hashes: Vec<u32>,
    /// The name that the script has given the step, if any.
    #[serde(default)]
    pub name: Option<Arc<str>>,
}

/// Everything that a behavior declares, apart from its code.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// The names of the behavior, its states and its memory slots.
    pub layout: Arc<MindLayout>,
    /// The state that a fresh mind starts in, as an index into the layout's `states`.
    pub start_state: usize,
    /// The behavior's params, in the order in which the script declares them.
    pub params: Vec<Param>,
    /// For each state, its sequence, if the state is one.
    pub(crate) sequences: Vec<Option<SequenceSpec>>,
    /// Whether every state is a function, and there are no hooks or event handlers. Such a behavior
    /// runs by a faster path.
    pub(crate) is_plain: bool,
    /// Whether the script's text mentions `last_known`. A noise means nothing to a script that
    /// neither does so nor has a handler.
    pub(crate) reads_last_known: bool,
    /// Whether the script's text mentions something that reads other minds, such as `state`.
    pub(crate) observes_minds: bool,
    /// Whether the script's text mentions something that reads projectiles.
    pub(crate) observes_projectiles: bool,
    /// The names of the events that the behavior or a parent of its states has handlers for.
    pub(crate) handled_events: Vec<String>,
    /// The names of the events that the script's text may pass to `wait_for`.
    pub(crate) awaited_events: Vec<Arc<str>>,
    /// For each state, the names of its parents, outermost first.
    pub(crate) parents: Vec<Vec<Arc<str>>>,
    /// The body that the behavior asks for, or `None` for a director, which needs no body.
    pub(crate) body_spec: Option<BodySpec>,
    /// The name of the group that the behavior's enemies are in, unless the game moves them.
    pub(crate) group: Arc<str>,
    /// How many times per second the behavior thinks. With `None`, it thinks on every tick.
    pub(crate) think_rate: Option<f32>,
    pub(crate) former_names: FormerNames,
    /// The vocabulary that the behavior was loaded against.
    pub(crate) vocabulary: Arc<Vocabulary>,
}

impl Schema {
    /// Returns whether the behavior could react to an event of this name, in a handler or in a
    /// sequence that waits for it.
    pub(crate) fn reacts_to(&self, event: &str) -> bool {
        !self.is_plain
            && (self.handled_events.iter().any(|name| name == event)
                || self.sequences.iter().any(Option::is_some))
    }

    /// Returns the param called `name`, or `None` if the behavior has no such param.
    pub fn param(&self, name: &str) -> Option<&Param> {
        self.params.iter().find(|param| &*param.name == name)
    }
}

/// A state that is a list of steps.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SequenceSpec {
    /// The number of steps.
    pub steps: u32,
    /// The state to enter after the last step. With `None`, the sequence repeats.
    pub then: Option<u32>,
}

/// The body that a behavior asks for, in meters. Whatever is `None` has the default.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct BodySpec {
    pub radius: Option<f32>,
    pub size: Option<Vec2>,
    pub mass: Option<f32>,
    pub speed: Option<f32>,
    pub jump: Option<f32>,
    pub movement: Movement,
    pub flies: bool,
    pub tags: Vec<String>,
    /// The bodies that are made from this share these, until one changes its own.
    pub fields: Arc<Vec<(Arc<str>, Value)>>,
}

/// Each present name, with the names that it had before.
pub(crate) type Renamings = Vec<(String, Vec<String>)>;

/// The old names that a script lists in `formerly`, which let a reload or a restore follow a
/// rename.
#[derive(Clone, Debug, Default)]
pub(crate) struct FormerNames {
    pub states: Renamings,
    pub slots: Renamings,
    pub params: Renamings,
}
