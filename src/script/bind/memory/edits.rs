//! What one call has done to the slots of memory, and how that is committed.

use super::{
    draft::DraftValue,
    proxies::Proxies,
    read::{CheckedValue, ValueReader, memory_too_large},
    scalar::is_absent,
};
use crate::{
    api::{Limits, Table, Value},
    luau::{SourceLine, Stack},
    mind::MindLayout,
    script::context::LocatedFault,
    space::Scene,
};

/// One call's edits to memory.
#[derive(Default)]
pub(in crate::script) struct MemoryEdits {
    /// The index and the new value of each slot that the call has written or opened, in order of index.
    slots: Vec<(usize, DraftValue)>,
    pub proxies: Proxies,
}

/// How a commit went.
pub(in crate::script) enum CommitOutcome {
    Stored,
    /// Memory was full, and has dropped its absent bodies and nodes to make room for this line's values.
    DroppedAbsent(Option<SourceLine>),
}

impl MemoryEdits {
    pub fn get(&self, slot: usize) -> Option<&DraftValue> {
        let index = self.slots.binary_search_by_key(&slot, |(slot, _)| *slot).ok()?;
        Some(&self.slots[index].1)
    }

    pub fn set(&mut self, slot: usize, value: DraftValue) {
        match self.slots.binary_search_by_key(&slot, |(slot, _)| *slot) {
            Ok(index) => self.slots[index].1 = value,
            Err(index) => self.slots.insert(index, (slot, value)),
        }
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.slots.is_empty() && self.proxies.is_empty()
    }

    /// Discards every edit.
    pub fn clear(&mut self, lua: &Stack) {
        self.slots.clear();
        self.proxies.clear(lua);
    }

    /// Returns the index of each slot that the call has written or opened.
    pub fn edited_slots(&self) -> impl Iterator<Item = usize> {
        self.slots.iter().map(|(slot, _)| *slot)
    }

    /// Returns the value that an edited slot would get if the call ended now, if memory could hold that.
    pub fn preview(
        &self,
        slot: usize,
        lua: &Stack,
        scene: Scene,
        limits: &Limits,
    ) -> Option<Value> {
        let top = lua.top();
        let mut reader = ValueReader::new(lua, Some((&self.proxies, scene)), "", limits);
        let checked = reader.read_draft_value(self.get(slot)?, limits.memory_depth);
        lua.set_top(top);
        checked.ok().map(CheckedValue::into_value)
    }

    /// Stores every edit in `memory`, or else none of them. After a fault, call [`clear`](Self::clear).
    pub fn commit(
        &mut self,
        lua: &Stack,
        scene: Scene,
        layout: &MindLayout,
        limits: &Limits,
        memory: &mut [Value],
    ) -> Result<CommitOutcome, LocatedFault> {
        // Small scalars were checked as they were written, and cannot make memory larger.
        if self.proxies.is_empty() && self.proxies.grown_at.is_none() {
            for (slot, value) in self.slots.drain(..) {
                if let DraftValue::Value(value) = value {
                    memory[slot] = value;
                }
            }
            return Ok(CommitOutcome::Stored);
        }

        let new_values = self.check(lua, scene, layout, limits)?;
        let mut size = total_size(memory);
        for (slot, value) in &new_values {
            size = size - memory[*slot].size() + value.size();
        }
        let grown_at = self.proxies.grown_at.take();
        // The proxies let go of their tables, so that those can be edited in place.
        self.clear(lua);

        if size <= limits.memory_values {
            store(new_values, memory);
            return Ok(CommitOutcome::Stored);
        }
        if size / 2 <= limits.memory_values {
            let mut overfull = memory.to_vec();
            store(new_values, &mut overfull);
            let pruned: Vec<_> =
                overfull.iter().map(|value| without_absent(value, scene)).collect();
            if total_size(&pruned) <= limits.memory_values {
                memory.clone_from_slice(&pruned);
                return Ok(CommitOutcome::DroppedAbsent(grown_at));
            }
        }
        Err(memory_too_large(limits).at(grown_at))
    }

    /// Returns the new value of each edited slot, if memory can hold them all.
    fn check(
        &self,
        lua: &Stack,
        scene: Scene,
        layout: &MindLayout,
        limits: &Limits,
    ) -> Result<Vec<(usize, CheckedValue)>, LocatedFault> {
        let mut new_values = Vec::new();
        for (slot, value) in &self.slots {
            let (name, _) = &layout.slots[*slot];
            let mut reader = ValueReader::new(lua, Some((&self.proxies, scene)), name, limits);
            match reader.read_draft_value(value, limits.memory_depth) {
                Ok(checked) => new_values.push((*slot, checked)),
                Err(fault) => {
                    return Err(fault.at(reader.blamed_line.or(self.proxies.grown_at.clone())));
                }
            }
        }
        Ok(new_values)
    }
}

fn total_size(memory: &[Value]) -> usize {
    memory.iter().map(Value::size).sum()
}

fn store(new_values: Vec<(usize, CheckedValue)>, memory: &mut [Value]) {
    // All the old values go first, so that a table that has moved between slots is edited in place too.
    for (slot, _) in &new_values {
        memory[*slot] = Value::Nil;
    }
    for (slot, value) in new_values {
        memory[slot] = value.into_value();
    }
}

/// Returns `value` without the entries whose key or value is absent, at any depth. A list closes up.
fn without_absent(value: &Value, scene: Scene) -> Value {
    let Value::Table(table) = value else { return value.clone() };
    let kept = table
        .iter()
        .filter(|(key, value)| !is_absent(key, scene) && !is_absent(value, scene))
        .map(|(key, value)| (key.clone(), without_absent(value, scene)));
    if table.is_list() {
        kept.map(|(_, value)| value).collect()
    } else {
        Value::Table(Table::new(kept.collect()))
    }
}
