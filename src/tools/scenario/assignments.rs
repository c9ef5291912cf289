//! The maps of a scenario file that give values to params, such as `{"force": 20}`.

use std::{collections::BTreeSet, fmt};

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use lurcher::ParamValue;

/// Names with their values, in the order of the file. No name appears twice.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ParamAssignments(pub Vec<(String, ParamValue)>);

impl Serialize for ParamAssignments {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().map(|(name, value)| (name, WrittenParam::from(value))))
    }
}

impl<'de> Deserialize<'de> for ParamAssignments {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(AssignmentsVisitor)
    }
}

struct AssignmentsVisitor;

impl<'de> de::Visitor<'de> for AssignmentsVisitor {
    type Value = ParamAssignments;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("names with values, such as {\"force\": 20}")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<ParamAssignments, A::Error> {
        let mut assignments = Vec::new();
        let mut seen = BTreeSet::new();
        while let Some(name) = map.next_key::<String>()? {
            if !seen.insert(name.clone()) {
                return Err(de::Error::custom(format!("`{name}` is set twice")));
            }
            assignments.push((name, map.next_value::<WrittenParam>()?.into()));
        }
        Ok(ParamAssignments(assignments))
    }
}

/// A param's value as a designer writes it, with no name of a variant around it.
#[derive(Deserialize, Serialize)]
#[serde(untagged, expecting = "expected a number, true, false, or text in quotes")]
enum WrittenParam {
    Bool(bool),
    Number(f64),
    Text(String),
}

impl From<WrittenParam> for ParamValue {
    fn from(written: WrittenParam) -> Self {
        match written {
            WrittenParam::Bool(flag) => flag.into(),
            WrittenParam::Number(number) => number.into(),
            WrittenParam::Text(text) => text.as_str().into(),
        }
    }
}

impl From<&ParamValue> for WrittenParam {
    fn from(value: &ParamValue) -> Self {
        match value {
            ParamValue::Bool(flag) => Self::Bool(*flag),
            ParamValue::Number(number) => Self::Number(*number),
            ParamValue::Text(text) => Self::Text(text.to_string()),
            other => Self::Text(other.to_string()),
        }
    }
}
