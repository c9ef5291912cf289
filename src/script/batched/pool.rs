//! The strings and the frozen tables that a behavior's lanes refer to by index, and the conversions that need them.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::value::LaneValue;
use crate::{api::Value, space::Scene};

/// The longest string that a lane holds. Memory charges nothing for one of this length.
pub(in crate::script) const MAX_TEXT_BYTES: usize = Value::STRING_BYTES_PER_VALUE - 1;
/// The strings that calls have come across are forgotten once there are more than this many.
const MAX_PASSING_TEXTS: usize = 1024;

/// A copy of a frozen table.
#[derive(Default)]
pub(super) struct TableCopy {
    /// What `#` gives.
    pub length: usize,
    /// The slots that Luau has for it, used or not. A loop over it may be charged for each.
    pub capacity: usize,
    /// The values at the keys 1, 2, 3 and so on. A value that no lane can hold is `None`.
    pub items: Vec<Option<LaneValue>>,
    /// Every other entry.
    pub entries: Vec<(LaneValue, Option<LaneValue>)>,
}

impl TableCopy {
    /// Returns `table[key]`, or `None` if no lane can hold that.
    pub fn get(&self, key: LaneValue) -> Option<LaneValue> {
        if let LaneValue::Number(index) = key
            && index.fract() == 0.0
            && let Some(item) = self.items.get((index as usize).wrapping_sub(1))
        {
            return *item;
        }
        match self.entries.iter().find(|(other, _)| *other == key) {
            Some((_, value)) => *value,
            None => Some(LaneValue::Nil),
        }
    }
}

#[derive(Default)]
pub(in crate::script) struct Pool {
    /// No string is here twice, so equal strings have equal indexes.
    texts: Vec<Arc<str>>,
    text_indexes: FxHashMap<Arc<str>, u32>,
    /// How many of the strings come from the script's code.
    lasting_text_count: usize,
    pub(super) tables: Vec<TableCopy>,
}

impl Pool {
    #[inline(always)]
    pub(super) fn text(&self, index: u32) -> &Arc<str> {
        &self.texts[index as usize]
    }

    #[inline(always)]
    pub(super) fn texts(&self) -> &[Arc<str>] {
        &self.texts
    }

    /// Returns the value for a string, unless the string is too long.
    pub(super) fn text_value(&mut self, text: &str) -> Option<LaneValue> {
        (text.len() <= MAX_TEXT_BYTES).then(|| LaneValue::Text(self.intern(text)))
    }

    pub(super) fn intern(&mut self, text: &str) -> u32 {
        if let Some(index) = self.text_indexes.get(text) {
            return *index;
        }
        let index = self.texts.len() as u32;
        let text: Arc<str> = text.into();
        self.texts.push(text.clone());
        self.text_indexes.insert(text, index);
        index
    }

    /// Makes the strings so far last for as long as the pool does.
    pub(super) fn end_translation(&mut self) {
        self.lasting_text_count = self.texts.len();
    }

    /// Forgets the strings that calls have come across, if there are many, and returns whether it has. No cell may be
    /// read afterward before it is written again.
    pub fn forget_passing_texts(&mut self) -> bool {
        let are_many = self.texts.len() > self.lasting_text_count + MAX_PASSING_TEXTS;
        if are_many {
            for text in self.texts.drain(self.lasting_text_count..) {
                self.text_indexes.remove(&text);
            }
        }
        are_many
    }

    /// Returns a stored value as a script sees it, unless no lane can hold it.
    #[inline]
    pub(super) fn lane_value(&mut self, value: &Value, scene: Scene) -> Option<LaneValue> {
        Some(match value {
            Value::Nil => LaneValue::Nil,
            Value::Bool(flag) => LaneValue::Bool(*flag),
            Value::Number(number) => LaneValue::Number(*number),
            Value::Vector(vector) => LaneValue::vector(*vector),
            Value::Text(text) => self.text_value(text)?,
            Value::Body(id) => scene.find(*id).map_or(LaneValue::Nil, LaneValue::Body),
            Value::Node(name) => {
                let node = scene.terrain.find_node(name);
                node.map_or(LaneValue::Nil, |node| LaneValue::Node(node as u32))
            }
            Value::Table(_) => return None,
        })
    }

    /// Returns a value as memory would hold it, unless it is a table or memory would refuse it.
    #[inline]
    pub(super) fn stored_value(&self, value: LaneValue, scene: Scene) -> Option<Value> {
        Some(match value {
            LaneValue::Nil => Value::Nil,
            LaneValue::Bool(flag) => Value::Bool(flag),
            LaneValue::Number(number) if number.is_finite() => Value::Number(number),
            LaneValue::Vector([x, y, z])
                if (z == 0.0 || z.is_nan()) && Vec2::new(x, y).is_finite() =>
            {
                Value::Vector(Vec2::new(x, y))
            }
            LaneValue::Text(index) => Value::Text(self.text(index).clone()),
            LaneValue::Body(body) => Value::Body(scene.body(body).id),
            LaneValue::Node(node) => {
                Value::Node(scene.terrain.level().nodes[node as usize].name.clone())
            }
            LaneValue::Number(_) | LaneValue::Vector(_) | LaneValue::Table(_) => return None,
        })
    }
}
