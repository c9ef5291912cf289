//! The values that pass between a game and its scripts, and that an enemy can remember.
//!
//! A value can be a table of further values, which `table.rs` defines.

mod table;

use std::{cmp::Ordering, fmt, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};

pub use self::table::Table;
use crate::body_id::BodyId;

/// A Lua value that can outlast a call of a script.
///
/// Values fill an enemy's memory, and carry a game's own data in body fields, events, actions and
/// function calls. Make one with `From`, from a number, a `bool`, a string, a vector or a body's
/// id, or collect an iterator into a list.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// No value.
    #[default]
    Nil,
    /// True or false.
    Bool(bool),
    /// A number. The runtime accepts only finite numbers.
    Number(f64),
    /// A string.
    Text(Arc<str>),
    /// A vector. The runtime accepts only finite vectors.
    Vector(Vec2),
    /// A reference to a body. Scripts read it as nil while that body is not in the frame.
    Body(BodyId),
    /// A table of values.
    Table(Table),
    /// A reference to a node, by name. Scripts read it as nil while the level has no such node.
    Node(Arc<str>),
}

/// Implements `From<$type>` for `Value`, by wrapping the argument in `$variant`.
macro_rules! impl_from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

impl_from!(bool => Bool, f64 => Number, f32 => Number, i32 => Number);
impl_from!(&str => Text, String => Text, Vec2 => Vector, BodyId => Body);

/// Collects the items into a Lua list, whose keys count from 1. A nil item leaves a gap.
impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let keys = (1_i32..).map(Self::from);
        let values = items.into_iter().map(Into::into);
        let pairs = keys.zip(values).filter(|(_, value)| *value != Self::Nil).collect();
        Self::Table(Table::new(pairs))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

impl Value {
    /// Against the limit on memory, a string counts as one more value for each run of this many
    /// bytes.
    pub(crate) const STRING_BYTES_PER_VALUE: usize = 100;

    /// Makes a table whose keys are names. A nil value is left out.
    pub fn record<'a>(entries: impl IntoIterator<Item = (&'a str, Self)>) -> Self {
        let pairs = entries.into_iter().map(|(name, value)| (name.into(), value));
        Self::Table(Table::new(pairs.collect()))
    }

    /// Returns the number, or `None` if this value is not a number.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// Returns the vector, or `None` if this value is not a vector.
    pub fn as_vector(&self) -> Option<Vec2> {
        if let Self::Vector(vector) = self { Some(*vector) } else { None }
    }

    /// Returns the name that a designer knows this value's type by.
    pub(crate) fn type_name(&self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool(_) => "boolean",
            Self::Number(_) => "number",
            Self::Text(_) => "string",
            Self::Vector(_) => "vector",
            Self::Body(_) => "body",
            Self::Table(_) => "table",
            Self::Node(_) => "node",
        }
    }

    /// Does the same as `==`, but tells 0 from -0, as a script can.
    #[inline]
    pub(crate) fn has_same_bits(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => a.to_bits() == b.to_bits(),
            (Self::Vector(a), Self::Vector(b)) => crate::math::have_same_bits(*a, *b),
            (Self::Table(a), Self::Table(b)) => {
                a == b && a.iter().zip(b.iter()).all(|((_, a), (_, b))| a.has_same_bits(b))
            }
            _ => self == other,
        }
    }

    /// Compares two values as the keys of a table. Numbers come first. As in Lua, 0 and -0 are one
    /// key.
    #[inline]
    pub(crate) fn key_order(&self, other: &Self) -> Ordering {
        // Adding 0.0 turns -0.0 into 0.0.
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Self::Number(_), _) => Ordering::Less,
            (_, Self::Number(_)) => Ordering::Greater,
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) | (Self::Node(a), Self::Node(b)) => a.cmp(b),
            (Self::Body(a), Self::Body(b)) => a.cmp(b),
            (Self::Vector(a), Self::Vector(b)) => {
                let a = *a + 0.0;
                let b = *b + 0.0;
                a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
            }
            _ => self.type_name().cmp(other.type_name()),
        }
    }

    /// Formats the value as `Display` does, but with the contents of tables, and with each body
    /// under the name that `name_of` returns.
    pub(crate) fn to_full_text(&self, name_of: &dyn Fn(BodyId) -> String) -> String {
        const MAX_ENTRIES: usize = 100;

        let table = match self {
            Self::Table(table) => table,
            Self::Body(id) => return name_of(*id),
            _ => return self.to_string(),
        };

        let is_list = table.is_list();
        let mut entries = Vec::new();
        for (key, value) in table.iter().take(MAX_ENTRIES) {
            let value = value.to_full_text(name_of);
            entries.push(match key {
                _ if is_list => value,
                Self::Text(key) => format!("{key} = {value}"),
                _ => format!("[{}] = {value}", key.to_full_text(name_of)),
            });
        }
        let ellipsis = if entries.len() < table.iter().len() { ", …" } else { "" };
        format!("{{{}{ellipsis}}}", entries.join(", "))
    }

    /// Returns how many values this one counts as, against the limit on memory.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Text(text) => 1 + text.len() / Self::STRING_BYTES_PER_VALUE,
            Self::Table(table) => table.size(),
            _ => 1,
        }
    }

    /// Returns whether a script could have stored this value: all its numbers are finite, no key is
    /// nil or a table, and tables nest at most `depth` deep.
    pub(crate) fn is_storable(&self, depth: usize) -> bool {
        match self {
            Self::Number(number) => number.is_finite(),
            Self::Vector(vector) => vector.is_finite(),
            Self::Table(table) => {
                let is_key = |key: &Self| *key != Self::Nil && key.is_storable(0);
                depth > 0
                    && table.iter().all(|(key, value)| is_key(key) && value.is_storable(depth - 1))
            }
            _ => true,
        }
    }

    /// Passes the value to `write` as bytes for a hash. Different values give different bytes, and
    /// the bytes are the same on every platform.
    pub(crate) fn digest(&self, write: &mut impl FnMut(&[u8])) {
        write(self.type_name().as_bytes());
        match self {
            Self::Nil => {}
            Self::Bool(flag) => write(&[u8::from(*flag)]),
            Self::Number(number) => write(&number.to_le_bytes()),
            Self::Vector(vector) => {
                write(&vector.x.to_le_bytes());
                write(&vector.y.to_le_bytes());
            }
            Self::Body(id) => write(&id.0.to_le_bytes()),
            Self::Text(text) | Self::Node(text) => {
                write(&(text.len() as u64).to_le_bytes());
                write(text.as_bytes());
            }
            Self::Table(table) => {
                write(&(table.iter().len() as u64).to_le_bytes());
                for (key, value) in table.iter() {
                    key.digest(write);
                    value.digest(write);
                }
            }
        }
    }
}

impl fmt::Display for Value {
    /// Writes the value as it would be written in Lua. A table shows only its size.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nil => f.write_str("nil"),
            Self::Bool(flag) => write!(f, "{flag}"),
            Self::Number(number) => write!(f, "{number}"),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Vector(Vec2 { x, y }) => write!(f, "vec({x}, {y})"),
            Self::Body(id) => write!(f, "{id}"),
            Self::Node(name) => write!(f, "node {name}"),
            Self::Table(table) => write!(f, "table of {}", table.iter().len()),
        }
    }
}
