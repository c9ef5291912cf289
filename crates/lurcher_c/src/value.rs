//! The values that pass between a game and its scripts.

use std::{ptr, sync::Arc};

use lurcher::{BodyId, ParamValue, Table, Value, Vec2};

use crate::{
    names::{LurcherName, intern, read_name},
    pointers::{Arena, LurcherBool, Text, list},
    status::{Failure, LURCHER_REFUSED, Result},
};

/// How deeply a game's tables may nest. It is the most that `memory_depth` can be, and stops a table that holds itself.
const MAX_DEPTH: usize = 100;
/// The most entries in one value, counting those of the tables within it.
const MAX_ENTRIES: usize = 1_000_000;

/// A position, a velocity, a size or a direction.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct LurcherVec2 {
    x: f32,
    y: f32,
}

impl From<LurcherVec2> for Vec2 {
    #[inline]
    fn from(vector: LurcherVec2) -> Self {
        Self::new(vector.x, vector.y)
    }
}

impl From<Vec2> for LurcherVec2 {
    #[inline]
    fn from(vector: Vec2) -> Self {
        Self { x: vector.x, y: vector.y }
    }
}

/// One of the `LURCHER_VALUE_` constants.
pub type LurcherValueKind = u32;

/// No value.
pub const LURCHER_VALUE_NIL: LurcherValueKind = 0;
/// True or false, in `flag`.
pub const LURCHER_VALUE_BOOL: LurcherValueKind = 1;
/// A finite number, in `number`.
pub const LURCHER_VALUE_NUMBER: LurcherValueKind = 2;
/// A string, in `text`.
pub const LURCHER_VALUE_TEXT: LurcherValueKind = 3;
/// A vector, in `vector`.
pub const LURCHER_VALUE_VECTOR: LurcherValueKind = 4;
/// A body, whose id is in `body`.
pub const LURCHER_VALUE_BODY: LurcherValueKind = 5;
/// A table, in `keys` and `items`.
pub const LURCHER_VALUE_TABLE: LurcherValueKind = 6;
/// A node of the level, whose name is in `text`.
pub const LURCHER_VALUE_NODE: LurcherValueKind = 7;

/// A Lua value. Only the fields that its `kind` names are read, and all zeros make nil.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherValue {
    kind: LurcherValueKind,
    flag: LurcherBool,
    number: f64,
    vector: LurcherVec2,
    body: u64,
    text: Text,
    /// The key of each item. It is NULL for a list, whose keys are the numbers from 1.
    keys: *const LurcherValue,
    items: *const LurcherValue,
    /// The number of `items`, or of bytes in `text`. With 0, text is read up to its zero byte, so give empty
    /// text as "" or NULL.
    length: usize,
}

/// A part of an event, or a param of a spawn.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct LurcherNamedValue {
    name: LurcherName,
    value: LurcherValue,
}

impl LurcherValue {
    const NIL: Self = Self {
        kind: LURCHER_VALUE_NIL,
        flag: 0,
        number: 0.0,
        vector: LurcherVec2 { x: 0.0, y: 0.0 },
        body: 0,
        text: Text::NULL,
        keys: ptr::null(),
        items: ptr::null(),
        length: 0,
    };

    pub(crate) fn new(value: &Value, arena: &Arena) -> Self {
        let nil = Self::NIL;
        let with_text =
            |kind, text: &str| Self { kind, text: arena.text(text), length: text.len(), ..nil };
        match value {
            Value::Bool(flag) => Self { kind: LURCHER_VALUE_BOOL, flag: (*flag).into(), ..nil },
            Value::Number(number) => Self { kind: LURCHER_VALUE_NUMBER, number: *number, ..nil },
            Value::Text(text) => with_text(LURCHER_VALUE_TEXT, text),
            Value::Node(name) => with_text(LURCHER_VALUE_NODE, name),
            Value::Vector(vector) => {
                Self { kind: LURCHER_VALUE_VECTOR, vector: (*vector).into(), ..nil }
            }
            Value::Body(id) => Self { kind: LURCHER_VALUE_BODY, body: id.0, ..nil },
            Value::Table(table) => {
                let keys = table.iter().map(|(key, _)| Self::new(key, arena));
                Self {
                    kind: LURCHER_VALUE_TABLE,
                    length: keys.len(),
                    keys: if table.is_list() { ptr::null() } else { arena.list(keys) },
                    items: arena.list(table.iter().map(|(_, item)| Self::new(item, arena))),
                    ..nil
                }
            }
            _ => nil,
        }
    }

    pub(crate) fn of_param(value: &ParamValue, arena: &Arena) -> Self {
        let value = match value {
            ParamValue::Number(number) => Value::Number(*number),
            ParamValue::Bool(flag) => Value::Bool(*flag),
            ParamValue::Text(text) => Value::Text(text.clone()),
            _ => Value::Nil,
        };
        Self::new(&value, arena)
    }

    /// Lets a game replace the text without setting its length.
    pub(crate) fn forget_text_length(&mut self) {
        if self.kind != LURCHER_VALUE_TABLE {
            self.length = 0;
        }
    }

    pub(crate) fn read(&self) -> Result<Value> {
        let mut entries_left = MAX_ENTRIES;
        self.read_within(MAX_DEPTH, &mut entries_left)
    }

    pub(crate) fn read_param(&self) -> Result<ParamValue> {
        match self.read()? {
            Value::Number(number) => Ok(ParamValue::Number(number)),
            Value::Bool(flag) => Ok(ParamValue::Bool(flag)),
            Value::Text(text) => Ok(ParamValue::Text(text)),
            other => {
                Err(refused(&format!("a param is a number, a boolean or text, and not {other}")))
            }
        }
    }

    fn read_within(&self, depth_left: usize, entries_left: &mut usize) -> Result<Value> {
        // SAFETY: the game says that `length` is the length of the text.
        let text = || unsafe { self.text.read_counted(self.length, "text") }.map(Arc::from);
        Ok(match self.kind {
            LURCHER_VALUE_NIL => Value::Nil,
            LURCHER_VALUE_BOOL => Value::Bool(self.flag != 0),
            LURCHER_VALUE_NUMBER => Value::Number(self.number),
            LURCHER_VALUE_TEXT => Value::Text(text()?),
            LURCHER_VALUE_NODE => Value::Node(text()?),
            LURCHER_VALUE_VECTOR => Value::Vector(self.vector.into()),
            LURCHER_VALUE_BODY => Value::Body(BodyId(self.body)),
            LURCHER_VALUE_TABLE => Value::Table(self.read_table(depth_left, entries_left)?),
            other => return Err(Failure::unknown_constant("LURCHER_VALUE", other)),
        })
    }

    fn read_table(&self, depth_left: usize, entries_left: &mut usize) -> Result<Table> {
        let too_deep = || refused("a table holds itself, or tables nest more than 100 deep");
        let depth_left = depth_left.checked_sub(1).ok_or_else(too_deep)?;
        let too_large = || refused("a value has more than 1,000,000 entries");
        *entries_left = entries_left.checked_sub(self.length).ok_or_else(too_large)?;

        let key_count = if self.keys.is_null() { 0 } else { self.length };
        // SAFETY: the game says that `length` counts the items, and the keys if there are any.
        let (keys, items) = unsafe {
            (list(self.keys, key_count, "keys")?, list(self.items, self.length, "items")?)
        };
        let mut pairs = Vec::new();
        for (index, item) in items.iter().enumerate() {
            let key = match keys.get(index) {
                Some(key) => key.read_within(depth_left, entries_left)?,
                None => Value::Number((index + 1) as f64),
            };
            pairs.push((key, item.read_within(depth_left, entries_left)?));
        }
        Ok(Table::new(pairs))
    }
}

fn refused(message: &str) -> Failure {
    Failure::new(LURCHER_REFUSED, message)
}

impl LurcherNamedValue {
    pub(crate) fn of_param(name: &str, value: &ParamValue, arena: &Arena) -> Self {
        Self { name: intern(name), value: LurcherValue::of_param(value, arena) }
    }

    pub(crate) fn read(&self) -> Result<(Arc<str>, Value)> {
        Ok((read_name(self.name, "name")?, self.value.read()?))
    }

    pub(crate) fn read_param(&self) -> Result<(Arc<str>, ParamValue)> {
        Ok((read_name(self.name, "name")?, self.value.read_param()?))
    }
}
