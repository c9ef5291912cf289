//! Reading what the runtime holds.

use crate::{
    model::{BodyId, Diagnostic, Intent, Mark, Mind, Notes, Param, ParamValue, Score, Value},
    script::Program,
};

/// What came of loading a scripts folder.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reload {
    /// The file of each behavior that has new code.
    pub files: Vec<String>,
    /// What is wrong with the scripts that changed and did not load.
    pub failures: Vec<Diagnostic>,
}

/// What the enemies decided in one tick.
#[derive(Debug, Default)]
pub struct Decisions {
    /// In order of id.
    pub(super) intents: Vec<(BodyId, Intent)>,
}

impl Decisions {
    /// The intent of each enemy whose state ran well, in order of id.
    pub fn intents(&self) -> impl ExactSizeIterator<Item = (BodyId, &Intent)> {
        self.intents.iter().map(|(id, intent)| (*id, intent))
    }

    /// The intent of one enemy.
    pub fn intent(&self, id: impl Into<BodyId>) -> Option<&Intent> {
        let index = self.intents.binary_search_by_key(&id.into(), |(id, _)| *id).ok()?;
        Some(&self.intents[index].1)
    }

    pub(super) fn clear(&mut self) {
        self.intents.clear();
    }
}

/// One enemy's mind, as the last tick left it.
#[derive(Clone, Copy)]
pub struct MindView<'a> {
    pub(super) id: BodyId,
    pub(super) mind: &'a Mind,
    pub(super) program: &'a Program,
    pub(super) decisions: &'a Decisions,
    pub(super) notes: Option<&'a Notes>,
}

impl<'a> MindView<'a> {
    /// The name of its behavior.
    pub fn behavior(&self) -> &'a str {
        &self.program.schema.layout.behavior
    }

    /// The path of its script within the scripts folder.
    pub fn script(&self) -> &'a str {
        self.program.path()
    }

    /// The state that ran last, or that will run first.
    pub fn state(&self) -> &'a str {
        &self.program.schema.layout.states[self.mind.state as usize]
    }

    /// The state that it enters on the next tick, if it asked for one.
    pub fn next_state(&self) -> Option<&'a str> {
        Some(&self.program.schema.layout.states[self.mind.next? as usize])
    }

    /// Seconds in its state.
    pub fn state_time(&self) -> f64 {
        self.mind.state_time
    }

    /// Seconds since its first tick.
    pub fn time(&self) -> f64 {
        self.mind.time
    }

    /// Each slot of its memory, in order of name.
    pub fn memory(&self) -> impl Iterator<Item = (&'a str, &'a Value)> + use<'a> {
        let names = self.program.schema.layout.slots.iter().map(|(name, _)| name.as_str());
        names.zip(&self.mind.memory)
    }

    /// One slot of its memory.
    pub fn slot(&self, name: &str) -> Option<&'a Value> {
        Some(&self.mind.memory[self.program.schema.layout.slot(name.as_bytes())?])
    }

    /// Each param with the value that the script sees, in the script's order.
    pub fn params(&self) -> impl Iterator<Item = (&'a Param, &'a ParamValue)> + use<'a> {
        let mind = self.mind;
        self.program.schema.params.iter().map(move |param| (param, mind.param(param)))
    }

    /// The value that the script sees for one param.
    pub fn param(&self, name: &str) -> Option<&'a ParamValue> {
        Some(self.mind.param(self.program.schema.param(name)?))
    }

    /// What it decided in the last tick.
    pub fn intent(&self) -> Option<&'a Intent> {
        self.decisions.intent(self.id)
    }

    /// Why it is parked. A parked enemy runs again when its script reloads, or on a restart.
    pub fn fault(&self) -> Option<&'a Diagnostic> {
        self.mind.fault.as_deref()
    }

    /// What it was thinking in the last tick. Empty unless it was being
    /// [watched](super::Runtime::watch).
    pub fn marks(&self) -> &'a [Mark] {
        self.notes.map_or(&[], |notes| &notes.marks)
    }

    /// The name of the node that it last chose, unless none stood out.
    pub fn goal(&self) -> Option<&'a str> {
        self.mind.travel.as_ref()?.goal.as_deref()
    }

    /// Each node's score when it last chose. Empty unless it was being watched.
    pub fn scores(&self) -> &'a [Score] {
        self.notes.map_or(&[], |notes| &notes.scores)
    }
}
