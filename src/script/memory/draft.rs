//! A stored table with one call's edits on top of it. Nothing is copied that the call does not touch.

use std::{
    cmp::Ordering,
    collections::BTreeMap,
    ops::Bound::{Excluded, Unbounded},
};

use crate::api::{Table, Value};

/// What a call has put in a slot, or under a key.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Item {
    /// Nil, for an entry that has been erased.
    Value(Value),
    /// The position of a Lua value among the call's anchors: a table, which may change yet, or something
    /// that memory cannot hold, which may be replaced yet.
    Anchor(usize),
}

impl Item {
    pub const NIL: Self = Self::Value(Value::Nil);

    pub fn is_nil(&self) -> bool {
        matches!(self, Self::Value(Value::Nil))
    }
}

/// A value in the order that a table's keys have.
#[derive(Clone, Debug)]
pub(super) struct Key(pub Value);

impl Key {
    pub fn index(index: i64) -> Self {
        Self(Value::Number(index as f64))
    }
}

impl Ord for Key {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.key_order(&other.0)
    }
}

impl PartialOrd for Key {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Key {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Key {}

#[derive(Clone, Default)]
pub(super) struct Draft {
    pub stored: Table,
    pub edits: BTreeMap<Key, Item>,
    /// What `#` last gave.
    length: Option<i64>,
}

impl Draft {
    pub fn new(stored: Table) -> Self {
        Self { stored, ..Self::default() }
    }

    #[inline]
    pub fn get(&self, key: &Key) -> Item {
        match self.edits.get(key) {
            Some(item) => item.clone(),
            None => Item::Value(self.stored.get(&key.0).cloned().unwrap_or_default()),
        }
    }

    /// Gives whether it is the call's first edit of this key.
    #[inline]
    pub fn set(&mut self, key: Key, item: Item) -> bool {
        if item.is_nil() && self.stored.get(&key.0).is_none() {
            self.edits.remove(&key);
            return false;
        }
        self.edits.insert(key, item).is_none()
    }

    /// As Lua's `#`: an index that has an item, while the next has none. A body that is away is an item.
    pub fn length(&mut self) -> i64 {
        /// Past this, a number has no next one.
        const MAX_INDEX: i64 = 1 << 52;
        let has = |index| !self.get(&Key::index(index)).is_nil();
        let guess = self.length.unwrap_or_else(|| self.stored_length().min(MAX_INDEX));
        let mut low = [guess, guess - 1].into_iter().find(|at| *at > 0 && has(*at)).unwrap_or(0);
        let mut high = low + 1;
        while high < MAX_INDEX && has(high) {
            (low, high) = (high, high + 2 * (high - low));
        }
        while high - low > 1 {
            let middle = low.midpoint(high);
            if has(middle) { low = middle } else { high = middle }
        }
        *self.length.insert(low)
    }

    /// A script that moves a body that is away leaves a gap. So a list of bodies goes on to its last.
    fn stored_length(&self) -> i64 {
        match self.stored.last_with_number_key() {
            Some((Value::Number(index), Value::Body(_) | Value::Node(_))) => *index as i64,
            _ => self.stored.number_keys() as i64,
        }
    }

    /// Where a list of bodies goes on, after a gap at `index`.
    pub fn end_of_gap(&self, index: i64) -> Option<i64> {
        match self.entry_after(Some(&Key::index(index)))? {
            (
                Key(Value::Number(next)),
                Item::Value(Value::Body(_) | Value::Node(_) | Value::Nil),
            ) => Some(next as i64).filter(|next| *next > index),
            _ => None,
        }
    }

    /// The entry after `key`, or with `None` the first. It may be one that has been erased.
    #[inline]
    pub fn entry_after(&self, key: Option<&Key>) -> Option<(Key, Item)> {
        let stored = self.stored.entry_after(key.map(|key| &key.0));
        let edited = self.edits.range((key.map_or(Unbounded, Excluded), Unbounded)).next();
        match (stored, edited) {
            (Some((first, value)), _)
                if edited.is_none_or(|(key, _)| first.key_order(&key.0).is_lt()) =>
            {
                Some((Key(first.clone()), Item::Value(value.clone())))
            }
            _ => edited.map(|(key, item)| (key.clone(), item.clone())),
        }
    }

    /// Every entry, in order of key.
    pub fn entries(&self) -> Vec<(Key, Item)> {
        let all =
            std::iter::successors(self.entry_after(None), |(key, _)| self.entry_after(Some(key)));
        all.filter(|(_, item)| !item.is_nil()).collect()
    }

    /// Moves the items from `first` to `last` one place: up if `by` is 1, and down if it is -1.
    pub fn shift(&mut self, first: i64, last: i64, by: i64) {
        /// One edit takes as long as copying so many entries of a stored table.
        const COPIES_PER_EDIT: i64 = 32;
        let (vacated, overwritten) = if by > 0 { (first, last + 1) } else { (last, first - 1) };
        let entries = (self.stored.iter().len() + self.edits.len()) as i64;
        if (last - first) * COPIES_PER_EDIT < entries {
            let moved: Vec<_> = (first..=last)
                .map(|index| (Key::index(index + by), self.get(&Key::index(index))))
                .collect();
            moved.into_iter().for_each(|(key, item)| _ = self.set(key, item));
            self.set(Key::index(vacated), Item::NIL);
            return;
        }
        let renumber = |key: &mut Value| {
            if let Value::Number(index) = key
                && (first as f64..=last as f64).contains(index)
                && index.fract() == 0.0
            {
                *index += by as f64;
            }
        };
        self.stored.edit(vec![(Key::index(overwritten).0, Value::Nil)], |nil| nil);
        self.stored.renumber(renumber);
        self.edits.remove(&Key::index(overwritten));
        let mut edits: Vec<_> = std::mem::take(&mut self.edits).into_iter().collect();
        edits.iter_mut().for_each(|(key, _)| renumber(&mut key.0));
        self.edits = edits.into_iter().collect();
    }
}
