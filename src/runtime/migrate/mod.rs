//! Moves minds from one version of a behavior to another.

mod defaults;
mod steps;

use std::mem::discriminant;

use defaults::Additions;

use crate::{
    api::Value,
    mind::{Layout, Mind, Renamings, Schema},
};

const MAX_NOTES: usize = 100;

/// Where each state, step and slot of an old layout goes.
pub(super) struct Migration<'a> {
    old: &'a Layout,
    new: &'a Schema,
    /// For each old state, the new one.
    states: Vec<Option<usize>>,
    /// For each old state that is now a sequence, where each of its steps has gone.
    steps: Vec<Vec<Option<usize>>>,
    /// For each new slot, the old one that it keeps.
    kept: Vec<Option<usize>>,
    /// By new slot, for those whose default is a table that has changed.
    additions: Vec<(usize, Additions)>,
    /// What the designer should be told, each thing once.
    pub notes: Vec<String>,
}

/// For each of the `old` names, its position among the `new`.
///
/// A former name is followed if nothing else is heading for its new name. So a save from after a renaming
/// is left alone, also where the old name has a new use. With `may_merge`, one that is gone is always followed.
fn follow_names(
    old: &[&str],
    new: &[&str],
    renamings: &Renamings,
    may_merge: bool,
) -> Vec<Option<usize>> {
    let position = |names: &[&str], name: &str| names.iter().position(|own| *own == name);
    let mut found: Vec<Option<usize>> = old.iter().map(|name| position(new, name)).collect();
    let mut waiting = Vec::new();
    for (name, former_names) in renamings {
        let former = former_names.iter().filter_map(|former| position(old, former));
        waiting.extend(former.map(|from| (from, position(new, name))));
    }
    // One renaming can free the name that another needs.
    while let Some(&(from, to)) = waiting
        .iter()
        .find(|(from, to)| !found.contains(to) || (may_merge && found[*from].is_none()))
    {
        found[from] = to;
        waiting.retain(|(other, _)| *other != from);
    }
    found
}

fn state_names(layout: &Layout) -> Vec<&str> {
    layout.states.iter().map(String::as_str).collect()
}

impl<'a> Migration<'a> {
    pub fn new(old: &'a Layout, new: &'a Schema) -> Self {
        let states = follow_names(
            &state_names(old),
            &state_names(&new.layout),
            &new.former_names.states,
            true,
        );
        let find_steps = |(from, to): (usize, &Option<usize>)| {
            to.map(|to| steps::find_steps(old.steps_of(from), new.layout.steps_of(to)))
                .unwrap_or_default()
        };
        let steps = states.iter().enumerate().map(find_steps).collect();
        let (mut kept, mut additions, mut notes) =
            (vec![None; new.layout.slots.len()], Vec::new(), Vec::new());
        let slots = follow_names(
            &Vec::from_iter(old.slot_names()),
            &Vec::from_iter(new.layout.slot_names()),
            &new.former_names.slots,
            false,
        );
        for (from, ((old_name, before), to)) in old.slots.iter().zip(slots).enumerate() {
            let Some(to) = to else {
                notes.push(format!("memory `{old_name}` is no longer declared; if it was renamed, say so in `formerly`"));
                continue;
            };
            let (name, default) = &new.layout.slots[to];
            if discriminant(before) != discriminant(default) {
                notes.push(defaults::retyped(name, before, default));
                continue;
            }
            kept[to] = Some(from);
            if let (Value::Table(before), Value::Table(default)) = (before, default)
                && before != default
            {
                additions.push((to, Additions::new(before, default, name, &mut notes)));
            }
        }
        notes.truncate(MAX_NOTES);
        Self { old, new, states, steps, kept, additions, notes }
    }

    pub fn apply(&mut self, mind: &mut Mind) {
        if mind.fault.take().is_some() {
            mind.wake()
        } else {
            mind.end_sleep()
        }
        self.move_memory(mind);
        self.move_state(mind);
        self.move_params(mind);
    }

    fn move_memory(&self, mind: &mut Mind) {
        if !mind.started {
            mind.memory = self.new.layout.default_memory();
            return;
        }
        if !self.kept.iter().copied().eq((0..mind.memory.len()).map(Some)) {
            let slots = self.kept.iter().zip(&self.new.layout.slots);
            mind.memory = slots
                .map(|(kept, (_, default))| kept.map_or(default, |slot| &mind.memory[slot]).clone())
                .collect();
        }
        for (slot, additions) in &self.additions {
            if let Value::Table(table) = &mut mind.memory[*slot] {
                additions.apply(table);
            }
        }
    }

    fn move_state(&mut self, mind: &mut Mind) {
        let (start, was_in) = (self.new.start as u32, mind.state as usize);
        let follow = |old: u32| self.states[old as usize].map(|new| new as u32);
        let (state, heading_for) = (follow(mind.state), mind.next.unwrap_or(mind.state));
        (mind.state, mind.next) = (state.unwrap_or(start), mind.next.and_then(follow));
        if !mind.started {
            mind.state = start;
            return;
        }
        if follow(heading_for).is_none() {
            mind.next = Some(start);
            let gone = &self.old.states[heading_for as usize];
            let start = &self.new.layout.states[self.new.start];
            self.note(format!(
                "the state `{gone}` is gone, so its enemies go to `{start}`; if it was renamed, say so in `formerly`"
            ));
        } else if mind.next.is_none()
            && self.new.sequences[mind.state as usize].is_some()
            && self.old.code != self.new.layout.code
        {
            self.move_step(mind, was_in);
        }
        if state.is_none() && !self.new.is_plain {
            mind.extras.get_or_insert_default().is_orphan = true;
        }
    }

    fn move_step(&mut self, mind: &mut Mind, was_in: usize) {
        let old = mind.extras.as_ref().map_or(0, |extras| extras.sequence.step as usize);
        let Some(new) = self.steps[was_in].get(old).copied().flatten() else {
            mind.next = Some(mind.state);
            let state = &self.new.layout.states[mind.state as usize];
            return self.note(format!(
                "the step that some enemies were at in `{state}` cannot be found in the new script, so they restart that state"
            ));
        };
        let Some(extras) = &mut mind.extras else { return };
        extras.sequence.step = new as u32;
        if self.old.steps_of(was_in)[old].code
            != self.new.layout.steps_of(mind.state as usize)[new].code
        {
            extras.sequence.waits.clear();
        }
    }

    fn move_params(&mut self, mind: &mut Mind) {
        for (name, former) in &self.new.former_names.params {
            let is_set = mind.overrides.iter().any(|(set, _)| **set == **name);
            // A name that is still a param's may have been set for that one.
            let is_former = |set: &str| {
                former.iter().any(|former| former == set) && self.new.param(set).is_none()
            };
            if let Some(at) = mind.overrides.iter().position(|(set, _)| !is_set && is_former(set)) {
                let (_, value) = mind.overrides.remove(at);
                mind.set_override(&name.as_str().into(), value);
            }
        }
        for (name, value) in &mind.overrides {
            match self.new.param(name).map(|param| param.refusal(value)) {
                Some(Some(refusal)) => self.note(format!("{refusal}, so the default is in use")),
                Some(None) => {}
                None => self.note(format!(
                    "the param `{name}` was set and is no longer declared; if it was renamed, say so in `formerly`"
                )),
            }
        }
    }

    fn note(&mut self, note: String) {
        if self.notes.len() < MAX_NOTES && !self.notes.contains(&note) {
            self.notes.push(note);
        }
    }
}
