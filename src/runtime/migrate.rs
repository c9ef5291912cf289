//! Moves minds from one version of a behavior to another.

use std::mem::discriminant;

use crate::model::{Layout, Mind, Schema};

/// Where each state and slot of an old layout goes.
pub(super) struct Migration<'a> {
    old: &'a Layout,
    new: &'a Schema,
    /// For each new slot, the old one that it keeps.
    kept: Vec<Option<usize>>,
    /// What the designer should be told, each thing once.
    pub notes: Vec<String>,
}

impl<'a> Migration<'a> {
    pub fn new(old: &'a Layout, new: &'a Schema) -> Self {
        let mut notes = Vec::new();
        let kept = (new.layout.slots.iter())
            .map(|(name, default)| {
                let slot = old.slot(name.as_bytes())?;
                let before = &old.slots[slot].1;
                if discriminant(before) == discriminant(default) {
                    return Some(slot);
                }
                let (before, now) = (before.type_name(), default.type_name());
                notes.push(format!(
                    "memory `{name}` takes its default, which was a {before} and is now a {now}"
                ));
                None
            })
            .collect();
        let dropped =
            old.slots.iter().filter(|(name, _)| new.layout.slot(name.as_bytes()).is_none());
        notes.extend(dropped.map(|(name, _)| format!("memory `{name}` is no longer declared")));
        Self { old, new, kept, notes }
    }

    pub fn apply(&mut self, mind: &mut Mind) {
        let slots = self.kept.iter().zip(&self.new.layout.slots);
        if !self.kept.iter().copied().eq((0..mind.memory.len()).map(Some)) {
            mind.memory = slots
                .map(|(kept, (_, default))| kept.map_or(default, |slot| &mind.memory[slot]).clone())
                .collect();
        }
        if mind.fault.take().is_some() {
            mind.wake()
        } else {
            mind.rouse()
        }
        let start = self.new.start as u32;
        let (state, next) = (self.state(mind.state), mind.next.map(|next| self.state(next)));
        let heading_for = mind.next.unwrap_or(mind.state);
        mind.state = state.unwrap_or(start);
        mind.next = next.flatten();
        if !mind.started {
            (mind.state, mind.memory) = (start, self.new.layout.default_memory());
        } else if self.state(heading_for).is_none() {
            mind.next = Some(start);
            let gone = &self.old.states[heading_for as usize];
            let start = &self.new.layout.states[self.new.start];
            self.note(format!("the state `{gone}` is gone, so its enemies go to `{start}`"));
        }
        if state.is_none() && mind.started && !self.new.is_plain {
            mind.agenda.get_or_insert_default().is_orphan = true;
        }
        for (name, value) in &mind.overrides {
            if let Some(refusal) = self.new.param(name).and_then(|param| param.refusal(value)) {
                self.note(format!("{refusal}, so the default is in use"));
            }
        }
    }

    fn state(&self, old: u32) -> Option<u32> {
        self.new.layout.state(self.old.states[old as usize].as_bytes()).map(|state| state as u32)
    }

    fn note(&mut self, note: String) {
        const MAX_NOTES: usize = 100;
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
