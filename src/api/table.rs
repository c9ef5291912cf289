//! A Lua table, as memory holds it.

use std::{fmt, sync::Arc};

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Value;

/// A Lua table, stored by value. Its entries are in order of key, numbers first.
#[derive(Clone, Default, PartialEq)]
pub struct Table(Arc<Entries>);

#[derive(Clone, Default, PartialEq)]
struct Entries {
    pairs: Vec<(Value, Value)>,
    /// The sum of [`Table::entry_size`] over them.
    size: usize,
}

impl Table {
    /// Of two entries with one key the first counts, and one whose value is nil is none.
    pub(crate) fn new(mut pairs: Vec<(Value, Value)>) -> Self {
        pairs.sort_by(|(a, _), (b, _)| a.key_order(b));
        pairs.dedup_by(|(a, _), (b, _)| a.key_order(b).is_eq());
        pairs.retain(|(_, value)| *value != Value::Nil);
        let size = pairs.iter().map(|(key, value)| Self::entry_size(key, value)).sum();
        Self(Arc::new(Entries { pairs, size }))
    }

    /// Each key with its value.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&Value, &Value)> {
        self.0.pairs.iter().map(|(key, value)| (key, value))
    }

    /// Whether the keys are 1, 2, 3 and so on, with no other.
    pub fn is_list(&self) -> bool {
        self.iter().zip(1_u32..).all(|((key, _), index)| *key == Value::Number(index.into()))
    }

    /// As [`Value::size`].
    pub(crate) fn size(&self) -> usize {
        1 + self.0.size
    }

    /// What one entry adds to the size of its table.
    pub(crate) fn entry_size(key: &Value, value: &Value) -> usize {
        if *value == Value::Nil { 0 } else { key.size() - 1 + value.size() }
    }

    /// Whether the two are one table, and not just equal.
    pub(crate) fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    /// Where `key` is, or else where it would go.
    #[inline]
    fn position(&self, key: &Value) -> Result<usize, usize> {
        let pairs = &self.0.pairs;
        if let Value::Number(index) = key {
            let in_a_list = (*index as usize).wrapping_sub(1);
            if pairs.get(in_a_list).is_some_and(|(own, _)| own.as_number() == Some(*index)) {
                return Ok(in_a_list);
            }
        }
        pairs.binary_search_by(|(own, _)| own.key_order(key))
    }

    #[inline]
    pub(crate) fn get(&self, key: &Value) -> Option<&Value> {
        Some(&self.0.pairs[self.position(key).ok()?].1)
    }

    /// The first entry whose key comes after `key`, or with `None` the first of all.
    #[inline]
    pub(crate) fn entry_after(&self, key: Option<&Value>) -> Option<&(Value, Value)> {
        let position = key.map_or(0, |key| self.position(key).map_or_else(|at| at, |at| at + 1));
        self.0.pairs.get(position)
    }

    /// How many of its keys are numbers.
    pub(crate) fn number_keys(&self) -> usize {
        self.0.pairs.partition_point(|(key, _)| matches!(key, Value::Number(_)))
    }

    /// The entry with the highest number for its key.
    pub(crate) fn last_with_number_key(&self) -> Option<&(Value, Value)> {
        self.0.pairs[..self.number_keys()].last()
    }

    /// Lets `change` turn keys that are numbers into other numbers. No two may end up the same.
    pub(crate) fn renumber(&mut self, change: impl Fn(&mut Value)) {
        let numbers = self.number_keys();
        let pairs = &mut Arc::make_mut(&mut self.0).pairs[..numbers];
        pairs.iter_mut().for_each(|(key, _)| change(key));
        pairs.sort_by(|(a, _), (b, _)| a.key_order(b));
    }

    /// Gives each key of `edits` the value that `make` makes of its edit, or takes it out for nil. It
    /// copies nothing unless the table is shared. The old value is dropped before `make` is called, so
    /// that a table within this one is not shared either.
    pub(crate) fn edit<E>(&mut self, edits: Vec<(Value, E)>, mut make: impl FnMut(E) -> Value) {
        /// Adding or removing an entry moves those after it. For more than this, sorting once is quicker.
        const FEW: usize = 16;
        let is_few = edits.len() <= FEW;
        let (mut added, mut has_holes) = (Vec::new(), false);
        for (key, edit) in edits {
            let position = self.position(&key);
            let Entries { pairs, size } = Arc::make_mut(&mut self.0);
            if let Ok(at) = position {
                *size -= Self::entry_size(&key, &std::mem::take(&mut pairs[at].1));
            }
            let value = make(edit);
            *size += Self::entry_size(&key, &value);
            match (position, value) {
                (Ok(at), Value::Nil) if is_few => _ = pairs.remove(at),
                (Ok(_), Value::Nil) => has_holes = true,
                (Ok(at), value) => pairs[at].1 = value,
                (Err(_), Value::Nil) => {}
                (Err(at), value) if is_few => pairs.insert(at, (key, value)),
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

/// How a table is written in a snapshot.
#[derive(Serialize, Deserialize)]
#[serde(rename = "Table")]
struct Stored<Pairs>(Pairs);

impl Serialize for Table {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        Stored(&self.0.pairs).serialize(to)
    }
}

impl<'de> Deserialize<'de> for Table {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        Stored::deserialize(from).map(|Stored(pairs)| Self::new(pairs))
    }
}
