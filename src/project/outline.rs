//! Finds the text of a value in a RON file by its path.
//!
//! A path has a step for each level of nesting, with slashes between: `walls/3/min`. A step is the name of a
//! field, the key of a map, or a position from zero.

use std::{collections::BTreeMap, fmt};

use ron::value::RawValue;
use serde::{Deserialize, Deserializer, de};

/// An index into one RON text. Each value is split into its children the first time that a path goes through it.
///
/// Every `&str` that it returns is a slice of the text, so its address tells its position.
pub(super) struct RonOutline<'a> {
    text: &'a str,
    /// The children of each value that has been split, by that value's path.
    children: BTreeMap<String, RonChildren<'a>>,
}

impl<'a> RonOutline<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, children: BTreeMap::new() }
    }

    /// Returns the text of the value at `path`, if there is one.
    pub fn get(&mut self, path: &str) -> Option<&'a str> {
        self.find(path).ok()
    }

    /// Returns the text of the value at `path`, or else that of its nearest ancestor that exists.
    pub fn get_or_parent(&mut self, path: &str) -> &'a str {
        self.find(path).unwrap_or_else(|ancestor| ancestor)
    }

    /// Follows `path`. The error is the text of the last value that was reached.
    fn find(&mut self, path: &str) -> Result<&'a str, &'a str> {
        let mut value = self.text;
        let mut value_path = String::new();
        for step in path.split('/').filter(|step| !step.is_empty()) {
            let children = &self
                .children
                .entry(value_path.clone())
                .or_insert_with(|| RonChildren::of(value))
                .0;
            let child = match step.parse::<usize>() {
                Ok(index) => children.get(index),
                Err(_) => children.iter().find(|(name, _)| name == step),
            };
            let Some((_, child_text)) = child else { return Err(value) };
            value = child_text;
            value_path = format!("{value_path}/{step}");
        }
        Ok(value)
    }

    /// Returns the text of the last field, entry or item of the value at `path`.
    pub fn last_child(&mut self, path: &str) -> Option<&'a str> {
        RonChildren::of(self.get(path)?).0.last().map(|(_, text)| *text)
    }

    /// Returns the line and the column, both from 1, at which the value at `path` or its nearest ancestor starts.
    pub fn line_and_column(&mut self, path: &str) -> (u32, u32) {
        let value = self.get_or_parent(path);
        let offset = value.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let before = self.text.get(..offset).unwrap_or_default();
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() as u32 + 1, line.chars().count() as u32 + 1)
    }
}

/// The name and the text of each field of a struct, entry of a map or item of a list. An item's name is empty.
#[derive(Default)]
struct RonChildren<'a>(Vec<(String, &'a str)>);

impl<'a> RonChildren<'a> {
    /// Splits a value, looking through any wrapper around a single value, such as `Some(..)` or `Timeline(..)`.
    fn of(text: &'a str) -> Self {
        let children: Self = ron::from_str(text).unwrap_or_default();
        match &children.0[..] {
            [(name, wrapped)] if name.is_empty() && text.ends_with(')') => Self::of(wrapped),
            _ => children,
        }
    }
}

impl<'de> Deserialize<'de> for RonChildren<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> de::Visitor<'de> for RonChildren<'de> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value with parts")
    }

    fn visit_some<D: Deserializer<'de>>(self, deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(self)
    }

    fn visit_seq<A: de::SeqAccess<'de>>(mut self, mut list: A) -> Result<Self, A::Error> {
        while let Some(item) = list.next_element::<&RawValue>()? {
            self.0.push((String::new(), item.trim().get_ron()));
        }
        Ok(self)
    }

    fn visit_map<A: de::MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some((name, value)) = map.next_entry::<String, &RawValue>()? {
            self.0.push((name, value.trim().get_ron()));
        }
        Ok(self)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn finds_fields_items_and_wrapped_values() {
        let text = "// é (\n(\n  é: 0,\n  list: [(a: 1), /* x */ (a: 2, m: {\"k\": 3})],\n  \
                    p: Some((pilot: Timeline([(time: 0),\n(time: 9)]))),\n)";
        let mut outline = RonOutline::new(text);
        assert_eq!(outline.line_and_column("list/1/a"), (4, 30));
        assert_eq!(outline.find("list/1/m/0"), Ok("3"));
        assert_eq!(outline.find("list/0/gone"), Err("(a: 1)"));
        assert_eq!(outline.line_and_column("p/pilot/1/time"), (6, 8));
    }
}
