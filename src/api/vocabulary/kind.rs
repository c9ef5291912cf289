//! The types that a vocabulary can give to a field, an argument or a result.

use serde::{Deserialize, Serialize};

use crate::api::{UnitScale, Units, Value};

/// How deeply tables may nest in a value that passes between a game and its scripts.
const MAX_TABLE_DEPTH: usize = 16;

/// The type of a value that a game's [`Vocabulary`](crate::Vocabulary) declares. The kind decides
/// how the value is checked, and how it is converted between the game's units and meters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// A number that is not a length, such as health. It is never converted.
    Number,
    /// A length or a speed. It is converted between the game's units and meters.
    Meters,
    /// True or false.
    Bool,
    /// A string.
    Text,
    /// A position, an offset or a velocity. It is converted between the game's units and meters. A
    /// script may pass a body, which stands for the body's center.
    Point,
    /// A vector that is not a length. It is never scaled, but its y is flipped for a game with y
    /// down.
    Direction,
    /// A reference to a body.
    Body,
    /// Any value that an enemy's memory can hold. It is never converted.
    Any,
}

impl Kind {
    /// Returns whether `value` is of this kind, and finite.
    pub(crate) fn accepts(self, value: &Value) -> bool {
        let has_right_type = matches!(
            (self, value),
            (Self::Any, _)
                | (Self::Number | Self::Meters, Value::Number(_))
                | (Self::Bool, Value::Bool(_))
                | (Self::Text, Value::Text(_))
                | (Self::Point | Self::Direction, Value::Vector(_))
                | (Self::Body, Value::Body(_))
        );
        has_right_type && value.is_storable(MAX_TABLE_DEPTH)
    }

    /// Returns the words that an error message describes this kind with.
    pub(crate) fn description(self) -> &'static str {
        match self {
            Self::Number | Self::Meters => "a finite number",
            Self::Bool => "true or false",
            Self::Text => "a string",
            Self::Point => "a finite point",
            Self::Direction => "a finite vector",
            Self::Body => "a body",
            Self::Any => "a value that memory can hold",
        }
    }
}

impl UnitScale {
    /// Converts one of the game's own values in place, if its `kind` has units.
    pub fn convert_value(self, kind: Kind, value: &mut Value) {
        match (kind, value) {
            (Kind::Meters, Value::Number(meters)) => *meters = self.precise_length(*meters),
            (Kind::Point, Value::Vector(point)) => *point = self.point(*point),
            (Kind::Direction, Value::Vector(direction)) => *direction = self.direction(*direction),
            _ => {}
        }
    }
}

impl Units {
    /// Converts one of the game's own values from meters to the game's units, if its `kind` has units.
    pub fn value(self, kind: Kind, mut value: Value) -> Value {
        self.0.convert_value(kind, &mut value);
        value
    }
}
