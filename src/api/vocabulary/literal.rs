//! Reads and writes a value in the form that a designer types into a file.

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::api::Value;

/// Deserializes a [`Value`] as a designer writes it: a number, `true`, `false`, text in quotes, a
/// pair such as `(1, 2)`, or `()` for nil. Use it with serde's `deserialize_with`.
///
/// From a binary format, it reads the value's ordinary serialized form.
///
/// # Errors
/// If the input is none of those forms.
pub fn deserialize_literal<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Value, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = "expected a number, true, false, text in quotes, or a pair such as (1, 2)"
    )]
    enum WrittenValue {
        Bool(bool),
        Number(f64),
        Text(String),
        Pair(Vec2),
        Nil,
    }

    if !deserializer.is_human_readable() {
        return Value::deserialize(deserializer);
    }
    Ok(match WrittenValue::deserialize(deserializer)? {
        WrittenValue::Bool(flag) => flag.into(),
        WrittenValue::Number(number) => number.into(),
        WrittenValue::Text(text) => text.as_str().into(),
        WrittenValue::Pair(pair) => pair.into(),
        WrittenValue::Nil => Value::Nil,
    })
}

/// Serializes a value in the form that a designer writes. A value that has no such form, and any
/// value in a binary format, is serialized in the ordinary way.
pub(super) fn serialize_literal<S: Serializer>(
    value: &Value,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    match value {
        _ if !serializer.is_human_readable() => value.serialize(serializer),
        Value::Bool(flag) => flag.serialize(serializer),
        Value::Number(number) => number.serialize(serializer),
        Value::Text(text) => text.serialize(serializer),
        Value::Vector(pair) => pair.serialize(serializer),
        Value::Nil => serializer.serialize_unit(),
        _ => value.serialize(serializer),
    }
}
