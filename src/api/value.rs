//! What an enemy can remember.

use std::{cmp::Ordering, fmt, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{BodyId, Table};

/// One value in an enemy's memory.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// Nothing.
    #[default]
    Nil,
    /// True or false.
    Bool(bool),
    /// A finite number.
    Number(f64),
    /// A string.
    Text(Arc<str>),
    /// A finite vector.
    Vector(Vec2),
    /// A body, which scripts read as nil while it is not in the frame.
    Body(BodyId),
    /// A table of values.
    Table(Table),
    /// The name of a node, which scripts read as nil while the level has none so named.
    Node(Arc<str>),
}

macro_rules! from {
    ($($type:ty => $variant:ident),*) => {$(
        impl From<$type> for Value {
            fn from(value: $type) -> Self {
                Self::$variant(value.into())
            }
        }
    )*};
}

from!(bool => Bool, f64 => Number, f32 => Number, i32 => Number, &str => Text, String => Text, Vec2 => Vector, BodyId => Body);

/// A list.
impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::Table(Table::new(
            (1_i32..)
                .map(Self::from)
                .zip(items.into_iter().map(Into::into))
                .filter(|(_, item)| *item != Self::Nil)
                .collect(),
        ))
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    fn from(value: Option<T>) -> Self {
        value.map_or(Self::Nil, Into::into)
    }
}

impl Value {
    /// A string counts as one more value for each this many bytes.
    pub(crate) const STRING_BYTES: usize = 100;

    /// The number that it is.
    pub fn as_number(&self) -> Option<f64> {
        if let Self::Number(number) = self { Some(*number) } else { None }
    }

    /// The vector that it is.
    pub fn as_vector(&self) -> Option<Vec2> {
        if let Self::Vector(vector) = self { Some(*vector) } else { None }
    }

    /// The name of its type, as a designer knows it.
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

    /// The order of a table's keys. As in Lua, 0 and -0 are one key.
    #[inline]
    pub(crate) fn key_order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Number(a), Self::Number(b)) => (a + 0.0).total_cmp(&(b + 0.0)),
            (Self::Number(_), _) => Ordering::Less,
            (_, Self::Number(_)) => Ordering::Greater,
            (Self::Bool(a), Self::Bool(b)) => a.cmp(b),
            (Self::Text(a), Self::Text(b)) | (Self::Node(a), Self::Node(b)) => a.cmp(b),
            (Self::Body(a), Self::Body(b)) => a.cmp(b),
            (Self::Vector(a), Self::Vector(b)) => {
                let (a, b) = (*a + 0.0, *b + 0.0);
                a.x.total_cmp(&b.x).then(a.y.total_cmp(&b.y))
            }
            _ => self.type_name().cmp(other.type_name()),
        }
    }

    /// As `Display` has it, but with the contents of tables and the names of bodies.
    pub(crate) fn spelled_out(&self, name: &dyn Fn(BodyId) -> String) -> String {
        let entry = |table: &Table, (key, value): (&Self, &Self)| match key {
            _ if table.is_list() => value.spelled_out(name),
            Self::Text(key) => format!("{key} = {}", value.spelled_out(name)),
            _ => format!("[{}] = {}", key.spelled_out(name), value.spelled_out(name)),
        };
        match self {
            Self::Body(id) => name(*id),
            Self::Table(table) => {
                let entries: Vec<_> = table.iter().take(100).map(|one| entry(table, one)).collect();
                let rest = if entries.len() < table.iter().len() { ", …" } else { "" };
                format!("{{{}{rest}}}", entries.join(", "))
            }
            _ => self.to_string(),
        }
    }

    /// How many values it counts as against the limit on memory.
    pub(crate) fn size(&self) -> usize {
        match self {
            Self::Text(text) => 1 + text.len() / Self::STRING_BYTES,
            Self::Table(table) => table.size(),
            _ => 1,
        }
    }

    /// Whether a script could have stored it, with tables at most `depth` deep.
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

    /// Feeds `write` bytes that differ for values that differ, on every platform alike.
    pub(crate) fn digest(&self, write: &mut impl FnMut(&[u8])) {
        write(self.type_name().as_bytes());
        match self {
            Self::Nil => {}
            Self::Bool(flag) => write(&[u8::from(*flag)]),
            Self::Number(number) => write(&number.to_le_bytes()),
            Self::Vector(vector) => vector.to_array().iter().for_each(|n| write(&n.to_le_bytes())),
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
    /// Writes it as Lua would have it. A table shows only its size.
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
