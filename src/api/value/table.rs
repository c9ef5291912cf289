//! A Lua table in the form that an enemy's memory holds.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Value;

/// A Lua table, stored by value and cheap to clone. Its entries are in order of key, numbers first.
#[derive(Clone, Default, PartialEq)]
pub struct Table(Arc<Entries>);

#[derive(Clone, Default, PartialEq)]
struct Entries {
    /// Each key with its value, in order of key. No value is nil.
    pairs: Vec<(Value, Value)>,
    /// The sum of [`Table::entry_size`] over the pairs.
    size: usize,
}

impl Table {
    /// Makes a table from keys and values in any order. If a key appears twice, its first entry
    /// counts. An entry whose value is nil is dropped.
    pub fn new(mut pairs: Vec<(Value, Value)>) -> Self {
        pairs.sort_by(|(a, _), (b, _)| a.key_order(b));
        pairs.dedup_by(|(a, _), (b, _)| a.key_order(b).is_eq());
        pairs.retain(|(_, value)| *value != Value::Nil);
        let size = pairs.iter().map(|(key, value)| Self::entry_size(key, value)).sum();
        Self(Arc::new(Entries { pairs, size }))
    }

    /// Returns each key with its value, in order of key.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Value, &Value)> {
        self.0.pairs.iter().map(|(key, value)| (key, value))
    }

    /// Returns whether the keys are 1, 2, 3 and so on, with no gap and no other key.
    pub fn is_list(&self) -> bool {
        self.iter().zip(1_u32..).all(|((key, _), index)| *key == Value::Number(index.into()))
    }

    /// Returns how many values the table counts as, against the limit on memory.
    pub(crate) fn size(&self) -> usize {
        1 + self.0.size
    }

    /// Returns how much one entry adds to the size of its table.
    pub(crate) fn entry_size(key: &Value, value: &Value) -> usize {
        if *value == Value::Nil { 0 } else { key.size() - 1 + value.size() }
    }

    /// Returns whether the two tables share one allocation, and are not merely equal.
    pub(crate) fn ptr_eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Returns `Ok` with the position of `key`, or `Err` with the position at which it would go.
    #[inline]
    fn position(&self, key: &Value) -> Result<usize, usize> {
        let pairs = &self.0.pairs;
        // In a list, the key n is at position n - 1, which saves the search.
        if let Value::Number(index) = key {
            let list_position = (*index as usize).wrapping_sub(1);
            if pairs
                .get(list_position)
                .is_some_and(|(stored, _)| stored.as_number() == Some(*index))
            {
                return Ok(list_position);
            }
        }
        pairs.binary_search_by(|(stored, _)| stored.key_order(key))
    }

    #[inline]
    pub(crate) fn get(&self, key: &Value) -> Option<&Value> {
        Some(&self.0.pairs[self.position(key).ok()?].1)
    }

    /// Returns the first entry whose key comes after `key`. With no key, returns the first entry.
    #[inline]
    pub(crate) fn entry_after(&self, key: Option<&Value>) -> Option<&(Value, Value)> {
        let position = match key.map(|key| self.position(key)) {
            None => 0,
            Some(Ok(found)) => found + 1,
            Some(Err(next)) => next,
        };
        self.0.pairs.get(position)
    }

    /// Returns how many of the keys are numbers.
    pub(crate) fn number_key_count(&self) -> usize {
        self.0.pairs.partition_point(|(key, _)| matches!(key, Value::Number(_)))
    }

    /// Returns the entry whose key is the highest number.
    pub(crate) fn last_with_number_key(&self) -> Option<&(Value, Value)> {
        self.0.pairs[..self.number_key_count()].last()
    }

    /// Calls `change` on each key that is a number, to turn it into another number. No two keys may
    /// end up equal.
    pub(crate) fn renumber(&mut self, change: impl Fn(&mut Value)) {
        let numbers = self.number_key_count();
        let pairs = &mut Arc::make_mut(&mut self.0).pairs[..numbers];
        for (key, _) in pairs.iter_mut() {
            change(key);
        }
        pairs.sort_by(|(a, _), (b, _)| a.key_order(b));
    }

    /// Sets each key in `edits` to the value that `make` returns for its edit. A nil removes the
    /// key.
    ///
    /// Nothing is copied unless the table is shared. A key's old value is dropped before `make` is
    /// called, so that a table nested in this one is not shared either.
    pub(crate) fn edit<E>(&mut self, edits: Vec<(Value, E)>, mut make: impl FnMut(E) -> Value) {
        /// Adding or removing an entry moves all those after it. For more edits than this, one sort
        /// at the end is faster.
        const MAX_IN_PLACE: usize = 16;

        let edits_in_place = edits.len() <= MAX_IN_PLACE;
        let mut added = Vec::new();
        let mut has_holes = false;
        for (key, edit) in edits {
            let position = self.position(&key);
            let Entries { pairs, size } = Arc::make_mut(&mut self.0);
            if let Ok(at) = position {
                *size -= Self::entry_size(&key, &std::mem::take(&mut pairs[at].1));
            }
            let value = make(edit);
            *size += Self::entry_size(&key, &value);
            match (position, value) {
                (Ok(at), Value::Nil) if edits_in_place => _ = pairs.remove(at),
                (Ok(_), Value::Nil) => has_holes = true,
                (Ok(at), value) => pairs[at].1 = value,
                (Err(_), Value::Nil) => {}
                (Err(at), value) if edits_in_place => pairs.insert(at, (key, value)),
                (Err(_), value) => added.push((key, value)),
            }
        }

        if has_holes || !added.is_empty() {
            added.append(&mut Arc::make_mut(&mut self.0).pairs);
            *self = Self::new(added);
        }
    }
}

impl fmt::Debug for Table {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Table").field(&self.0.pairs).finish()
    }
}

/// The form in which a snapshot stores a table.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Table")]
struct StoredTable<Pairs>(Pairs);

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        StoredTable(&self.0.pairs).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        StoredTable::deserialize(deserializer).map(|StoredTable(pairs)| Self::new(pairs))
    }
}
