//! Moves minds from one version of a behavior to another, after a reload or when an older snapshot is restored.
//!
//! A [`Migration`] is worked out once for a behavior, and then applied to each of its minds. `names` matches old states
//! and memory slots to new ones, `steps` does the same for the steps of sequences, and `defaults` updates the tables in
//! memory whose defaults have changed.

mod defaults;
mod names;
mod steps;

use std::mem::discriminant;

use defaults::{TablePatch, retyped_note};
use names::match_names;
use steps::match_steps;

use crate::{
    api::Value,
    mind::{Mind, MindLayout, Schema},
};

/// The most notes that one migration gives.
const MAX_NOTES: usize = 100;

/// Where each state, step and memory slot of an old layout goes in a new one.
pub(super) struct Migration<'a> {
    old: &'a MindLayout,
    new: &'a Schema,
    /// For each old state, the index of the new state.
    new_states: Vec<Option<usize>>,
    /// For each old state that is now a sequence, the new index of each of its steps.
    new_steps: Vec<Vec<Option<usize>>>,
    /// For each new slot, the old slot whose value it keeps.
    old_slots: Vec<Option<usize>>,
    /// Each new slot whose default is a table that has changed, with that change.
    patches: Vec<(usize, TablePatch)>,
    /// What the designer should be told, with no repeats.
    pub notes: Vec<String>,
}

impl<'a> Migration<'a> {
    pub fn new(old: &'a MindLayout, new: &'a Schema) -> Self {
        let mut migration = Self {
            old,
            new,
            new_states: Vec::new(),
            new_steps: Vec::new(),
            old_slots: vec![None; new.layout.slots.len()],
            patches: Vec::new(),
            notes: Vec::new(),
        };
        migration.plan_states();
        migration.plan_memory();
        migration
    }

    fn plan_states(&mut self) {
        let old_names: Vec<&str> = self.old.states.iter().map(String::as_str).collect();
        let new_names: Vec<&str> = self.new.layout.states.iter().map(String::as_str).collect();
        let may_merge = true;
        self.new_states =
            match_names(&old_names, &new_names, &self.new.former_names.states, may_merge);

        for (old_state, new_state) in self.new_states.iter().enumerate() {
            self.new_steps.push(match *new_state {
                Some(new_state) => {
                    match_steps(self.old.steps_of(old_state), self.new.layout.steps_of(new_state))
                }
                None => Vec::new(),
            });
        }
    }

    fn plan_memory(&mut self) {
        let old_names: Vec<&str> = self.old.slot_names().collect();
        let new_names: Vec<&str> = self.new.layout.slot_names().collect();
        let may_merge = false;
        let new_slots =
            match_names(&old_names, &new_names, &self.new.former_names.slots, may_merge);

        for (old_slot, (old_name, old_default)) in self.old.slots.iter().enumerate() {
            let Some(new_slot) = new_slots[old_slot] else {
                self.notes.push(format!(
                    "memory `{old_name}` is no longer declared; if it was renamed, say so in `formerly`"
                ));
                continue;
            };
            let (name, new_default) = &self.new.layout.slots[new_slot];
            if discriminant(old_default) != discriminant(new_default) {
                self.notes.push(retyped_note(name, old_default, new_default));
                continue;
            }

            self.old_slots[new_slot] = Some(old_slot);
            if let (Value::Table(old_table), Value::Table(new_table)) = (old_default, new_default)
                && old_table != new_table
            {
                self.patches
                    .push((new_slot, TablePatch::new(old_table, new_table, name, &mut self.notes)));
            }
        }
        self.notes.truncate(MAX_NOTES);
    }

    /// Moves one mind to the new version. A mind that was parked or asleep runs again.
    pub fn apply(&mut self, mind: &mut Mind) {
        if mind.fault.take().is_some() {
            mind.wake();
        } else {
            mind.end_sleep();
        }
        self.move_memory(mind);
        self.move_state(mind);
        self.move_params(mind);
    }

    fn move_memory(&self, mind: &mut Mind) {
        if !mind.has_started {
            mind.memory = self.new.layout.default_memory();
            return;
        }

        let are_slots_unchanged =
            self.old_slots.iter().copied().eq((0..mind.memory.len()).map(Some));
        if !are_slots_unchanged {
            let slots = self.old_slots.iter().zip(&self.new.layout.slots);
            mind.memory = slots
                .map(|(old_slot, (_, default))| match old_slot {
                    Some(old_slot) => mind.memory[*old_slot].clone(),
                    None => default.clone(),
                })
                .collect();
        }

        for (slot, patch) in &self.patches {
            if let Value::Table(table) = &mut mind.memory[*slot] {
                patch.apply(table);
            }
        }
    }

    /// Returns the new index of an old state, or `None` if the state is gone.
    fn new_state(&self, old_state: u32) -> Option<u32> {
        self.new_states[old_state as usize].map(|state| state as u32)
    }

    fn move_state(&mut self, mind: &mut Mind) {
        let start = self.new.start_state as u32;
        let old_state = mind.state;
        // The state that the mind would have run in its next tick.
        let old_upcoming = mind.next_state.unwrap_or(old_state);

        let new_state = self.new_state(old_state);
        mind.state = new_state.unwrap_or(start);
        mind.next_state = mind.next_state.and_then(|next| self.new_state(next));
        if !mind.has_started {
            mind.state = start;
            return;
        }

        if self.new_state(old_upcoming).is_none() {
            mind.next_state = Some(start);
            let gone = &self.old.states[old_upcoming as usize];
            let start = &self.new.layout.states[self.new.start_state];
            self.add_note(format!(
                "the state `{gone}` is gone, so its enemies go to `{start}`; if it was renamed, say so in `formerly`"
            ));
        } else if mind.next_state.is_none()
            && self.new.sequences[mind.state as usize].is_some()
            && self.old.code_hash != self.new.layout.code_hash
        {
            self.move_step(mind, old_state as usize);
        }

        // A state that is gone has no exit hook, and the start state's hook must not run in its place.
        if new_state.is_none() && !self.new.is_plain {
            mind.extras.get_or_insert_default().is_state_removed = true;
        }
    }

    /// Moves a mind that is partway through a sequence to the same step of the new sequence. If that step cannot be
    /// found, the mind restarts the state.
    fn move_step(&mut self, mind: &mut Mind, old_state: usize) {
        let old_step = mind.extras.as_ref().map_or(0, |extras| extras.sequence.step as usize);
        let Some(new_step) = self.new_steps[old_state].get(old_step).copied().flatten() else {
            mind.next_state = Some(mind.state);
            let state = &self.new.layout.states[mind.state as usize];
            self.add_note(format!(
                "the step that some enemies were at in `{state}` cannot be found in the new script, \
                 so they restart that state"
            ));
            return;
        };

        let Some(extras) = &mut mind.extras else { return };
        extras.sequence.step = new_step as u32;
        let old_code = self.old.steps_of(old_state)[old_step].code_hash;
        let new_code = self.new.layout.steps_of(mind.state as usize)[new_step].code_hash;
        if old_code != new_code {
            extras.sequence.waits.clear();
        }
    }

    /// Renames the params that were set on a mind, and gives a note about each that no longer applies.
    fn move_params(&mut self, mind: &mut Mind) {
        for (name, former_names) in &self.new.former_names.params {
            if mind.overrides.iter().any(|(set_name, _)| **set_name == **name) {
                continue;
            }
            // A former name that now belongs to another param may have been set for that param.
            let is_former = |set_name: &str| {
                former_names.iter().any(|former| former == set_name)
                    && self.new.param(set_name).is_none()
            };
            if let Some(index) = mind.overrides.iter().position(|(set_name, _)| is_former(set_name))
            {
                let (_, value) = mind.overrides.remove(index);
                mind.set_override(&name.as_str().into(), value);
            }
        }

        for (name, value) in &mind.overrides {
            let Some(param) = self.new.param(name) else {
                self.add_note(format!(
                    "the param `{name}` was set and is no longer declared; if it was renamed, say so in `formerly`"
                ));
                continue;
            };
            if let Some(error) = param.validation_error(value) {
                self.add_note(format!("{error}, so the default is in use"));
            }
        }
    }

    fn add_note(&mut self, note: String) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
