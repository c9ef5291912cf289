//! Finds where a value stands in the text of a RON file.

use std::{collections::BTreeMap, fmt};

use ron::value::RawValue;
use serde::{Deserialize, Deserializer, de};

/// The parts of one RON text, each split when it is first asked for.
pub(super) struct Outline<'a> {
    text: &'a str,
    /// By the path of their parent.
    parts: BTreeMap<String, Parts<'a>>,
}

impl<'a> Outline<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, parts: BTreeMap::new() }
    }

    /// The text of the value at `path`, and whether it is there. If it is not, the text of its
    /// nearest parent that is.
    pub fn find(&mut self, path: &str) -> (&'a str, bool) {
        let (mut value, mut parent) = (self.text, String::new());
        for step in path.split('/').filter(|step| !step.is_empty()) {
            let parts = &self.parts.entry(parent.clone()).or_insert_with(|| Parts::of(value)).0;
            let found = match step.parse::<usize>() {
                Ok(index) => parts.get(index),
                Err(_) => parts.iter().find(|(name, _)| name == step),
            };
            let Some((_, part)) = found else { return (value, false) };
            value = part;
            parent = format!("{parent}/{step}");
        }
        (value, true)
    }

    /// The text of the last part of the value at `path`.
    pub fn last_part(&mut self, path: &str) -> Option<&'a str> {
        let (value, is_there) = self.find(path);
        Parts::of(value).0.last().map(|(_, part)| *part).filter(|_| is_there)
    }

    /// The line and column at which the value at `path` starts.
    pub fn place(&mut self, path: &str) -> (u32, u32) {
        let value = self.find(path).0;
        let offset = value.as_ptr().addr().saturating_sub(self.text.as_ptr().addr());
        let before = self.text.get(..offset).unwrap_or_default();
        let line = before.rsplit('\n').next().unwrap_or_default();
        (before.matches('\n').count() as u32 + 1, line.chars().count() as u32 + 1)
    }
}

/// The fields of a struct, the entries of a map or the items of a list.
#[derive(Default)]
struct Parts<'a>(Vec<(String, &'a str)>);

impl<'a> Parts<'a> {
    /// A wrapper around one value, such as `Some(..)` or `Timeline(..)`, is looked through.
    fn of(text: &'a str) -> Self {
        match (ron::from_str(text).unwrap_or_default(), text.ends_with(')')) {
            (Self(parts), true) if parts.len() == 1 && parts[0].0.is_empty() => {
                Self::of(parts[0].1)
            }
            (parts, _) => parts,
        }
    }
}

impl<'de> Deserialize<'de> for Parts<'de> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Parts<'de> {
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
        let mut outline = Outline::new(text);
        assert_eq!(outline.place("list/1/a"), (4, 30));
        assert_eq!(outline.find("list/1/m/0"), ("3", true));
        assert_eq!(outline.find("list/0/gone"), ("(a: 1)", false));
        assert_eq!(outline.place("p/pilot/1/time"), (6, 8));
    }
}
