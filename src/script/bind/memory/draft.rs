//! A stored table with one call's edits on top of it. Nothing is copied that the call does not touch.

use std::{
    cmp::Ordering,
    collections::BTreeMap,
    ops::Bound::{Excluded, Unbounded},
};

use super::scalar::is_absent;
use crate::{
    api::{Table, Value},
    space::Scene,
};

/// What a call sees in a slot of memory, or under a key of a stored table.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::script) enum DraftValue {
    /// A value that has been checked. Nil stands for an entry that has been erased.
    Value(Value),
    /// The index of a Lua value among the call's anchors. That value is checked when the call ends,
    /// because it is a table, which may yet change, or is something that memory cannot hold, which
    /// may yet be replaced.
    Anchor(usize),
}

impl DraftValue {
    pub const NIL: Self = Self::Value(Value::Nil);

    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Value(Value::Nil))
    }

    /// Returns whether this is a body that is not in the frame, or a node that is not in the level.
    pub fn is_absent(&self, scene: Scene) -> bool {
        matches!(self, Self::Value(value) if is_absent(value, scene))
    }
}

/// A value that is ordered as the keys of a stored table are.
#[derive(Clone, Debug)]
pub(in crate::script) struct TableKey(pub Value);

impl TableKey {
    pub fn index(index: i64) -> Self {
        Self(Value::Number(index as f64))
    }
}

impl Ord for TableKey {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.key_order(&other.0)
    }
}

impl PartialOrd for TableKey {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for TableKey {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for TableKey {}

#[derive(Clone, Default)]
pub(in crate::script) struct TableDraft {
    pub stored: Table,
    pub edits: BTreeMap<TableKey, DraftValue>,
    /// What `#` last returned, which is where the next search for the length starts.
    last_length: Option<i64>,
}

impl TableDraft {
    pub fn new(stored: Table) -> Self {
        Self { stored, ..Self::default() }
    }

    #[inline]
    pub fn get(&self, key: &TableKey) -> DraftValue {
        match self.edits.get(key) {
            Some(edited) => edited.clone(),
            None => DraftValue::Value(self.stored.get(&key.0).cloned().unwrap_or_default()),
        }
    }

    /// Sets an entry, and returns whether that has added to the number of edits.
    #[inline]
    pub fn set(&mut self, key: TableKey, value: DraftValue) -> bool {
        if value.is_nil() && self.stored.get(&key.0).is_none() {
            self.edits.remove(&key);
            return false;
        }
        self.edits.insert(key, value).is_none()
    }

    /// Returns what Lua's `#` does: an index that has an item, while the next index has none. An
    /// absent body counts as an item.
    pub fn length(&mut self) -> i64 {
        /// Past this index, an `f64` cannot be relied on to tell one index from the next.
        const MAX_INDEX: i64 = 1 << 52;

        let has_item = |index| !self.get(&TableKey::index(index)).is_nil();
        let guess = self.last_length.unwrap_or_else(|| self.stored_length().min(MAX_INDEX));
        let mut low = [guess, guess - 1]
            .into_iter()
            .find(|index| *index > 0 && has_item(*index))
            .unwrap_or(0);

        // Take ever longer strides until there is no item, and then bisect the last stride.
        let mut high = low + 1;
        while high < MAX_INDEX && has_item(high) {
            let stride = 2 * (high - low);
            low = high;
            high += stride;
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            if has_item(middle) {
                low = middle;
            } else {
                high = middle;
            }
        }
        self.last_length = Some(low);
        low
    }

    /// A script that moves an absent body reads it as nil, and so leaves a gap. For that reason a
    /// list of bodies or nodes goes on to its last one.
    fn stored_length(&self) -> i64 {
        match self.stored.last_with_number_key() {
            Some((Value::Number(index), Value::Body(_) | Value::Node(_))) => *index as i64,
            _ => self.stored.number_key_count() as i64,
        }
    }

    /// Returns the index at which a list of bodies or nodes goes on after a gap at `index`.
    pub fn end_of_gap(&self, index: i64) -> Option<i64> {
        let (key, value) = self.entry_after(Some(&TableKey::index(index)))?;
        let goes_on =
            matches!(value, DraftValue::Value(Value::Body(_) | Value::Node(_) | Value::Nil));
        match key {
            TableKey(Value::Number(next)) if goes_on && next as i64 > index => Some(next as i64),
            _ => None,
        }
    }

    /// Returns the entry after `key`, or for `None` the first entry. It may be one that has been erased.
    #[inline]
    pub fn entry_after(&self, key: Option<&TableKey>) -> Option<(TableKey, DraftValue)> {
        let stored = self.stored.entry_after(key.map(|key| &key.0));
        let edited = self.edits.range((key.map_or(Unbounded, Excluded), Unbounded)).next();
        if let Some((stored_key, value)) = stored
            && edited.is_none_or(|(edited_key, _)| stored_key.key_order(&edited_key.0).is_lt())
        {
            return Some((TableKey(stored_key.clone()), DraftValue::Value(value.clone())));
        }
        edited.map(|(key, value)| (key.clone(), value.clone()))
    }

    /// Returns every entry, in order of key.
    pub fn entries(&self) -> Vec<(TableKey, DraftValue)> {
        let all =
            std::iter::successors(self.entry_after(None), |(key, _)| self.entry_after(Some(key)));
        all.filter(|(_, value)| !value.is_nil()).collect()
    }

    /// Moves the items from `first` to `last` by one index: up if `offset` is 1, and down if it is -1.
    pub fn shift(&mut self, first: i64, last: i64, offset: i64) {
        /// One edit takes as long as copying this many entries of a stored table.
        const COPIES_PER_EDIT: i64 = 32;

        let entry_count = (self.stored.iter().len() + self.edits.len()) as i64;
        if (last - first) * COPIES_PER_EDIT < entry_count {
            self.shift_by_editing(first, last, offset);
        } else {
            self.shift_by_renumbering(first, last, offset);
        }
    }

    fn shift_by_editing(&mut self, first: i64, last: i64, offset: i64) {
        let items: Vec<_> = (first..=last).map(|index| self.get(&TableKey::index(index))).collect();
        for (item, index) in items.into_iter().zip(first..) {
            self.set(TableKey::index(index + offset), item);
        }
        let vacated = if offset > 0 { first } else { last };
        self.set(TableKey::index(vacated), DraftValue::NIL);
    }

    fn shift_by_renumbering(&mut self, first: i64, last: i64, offset: i64) {
        let overwritten = TableKey::index(if offset > 0 { last + 1 } else { first - 1 });
        self.edits.remove(&overwritten);
        self.stored.edit(vec![(overwritten.0, Value::Nil)], |nil| nil);

        let renumber = |key: &mut Value| {
            if let Value::Number(index) = key
                && (first as f64..=last as f64).contains(index)
                && index.fract() == 0.0
            {
                *index += offset as f64;
            }
        };
        self.stored.renumber(renumber);
        let mut edits: Vec<_> = std::mem::take(&mut self.edits).into_iter().collect();
        for (key, _) in &mut edits {
            renumber(&mut key.0);
        }
        self.edits = edits.into_iter().collect();
    }
}
