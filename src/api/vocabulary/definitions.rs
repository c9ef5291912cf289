//! The entries of a vocabulary: one type each for a field, an event, an action and a function.

use std::sync::{Arc, LazyLock};

use serde::{Deserialize, Serialize};

use super::{
    kind::Kind,
    literal::{deserialize_literal, serialize_literal},
};
use crate::api::Value;

/// The declaration of a named value: a field of a body, or a part of an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(rename = "Field")]
#[non_exhaustive]
pub struct FieldDef {
    /// The name that scripts read the value by.
    pub name: Arc<str>,
    /// The type of the value.
    pub kind: Kind,
    /// The value when the game sets none, in meters with y up.
    #[serde(
        default,
        deserialize_with = "deserialize_literal",
        serialize_with = "serialize_literal"
    )]
    pub default: Value,
    /// A description for the designer.
    #[serde(default)]
    pub about: String,
    /// Whether a script may ask the game to change the field, with `me:set`.
    #[serde(default)]
    pub settable: bool,
}

impl FieldDef {
    pub(super) fn new(name: &str, kind: Kind, default: Value) -> Self {
        Self { name: name.into(), kind, default, about: String::new(), settable: false }
    }

    /// Returns a message that says why `value` is not of the declared kind, or `None` if it is. Nil
    /// is always accepted.
    pub fn validation_error(&self, value: &Value) -> Option<String> {
        if *value == Value::Nil || self.kind.accepts(value) {
            return None;
        }
        Some(format!("`{}` must be {}, not {value}", self.name, self.kind.description()))
    }
}

/// The declaration of an [`Event`](crate::Event) that a game can send to its enemies.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "EventWord")]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EventDef {
    /// The name that scripts handle the event by, as `on.name`.
    pub name: Arc<str>,
    /// The parts that the event may carry.
    #[serde(default)]
    pub data: Vec<FieldDef>,
    /// A description for the designer, which may be empty.
    #[serde(default)]
    pub about: String,
}

/// The declaration of an [`Action`](crate::Action) that scripts can ask a game to perform.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "ActionWord")]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ActionDef {
    /// The name that scripts pass to `me:act`.
    pub name: Arc<str>,
    /// The kind of each argument.
    #[serde(default)]
    pub takes: Vec<Kind>,
    /// How long the action usually lasts, in seconds. The workbench, which has no game to perform
    /// the action, runs a stand-in for this long.
    #[serde(default)]
    pub seconds: f32,
    /// Whether the workbench's stand-in for the action ends as failed.
    #[serde(default)]
    pub fails: bool,
    /// Whether the action is an attack that the vocabulary itself does not declare.
    #[serde(skip)]
    pub is_undeclared_attack: bool,
    /// A description for the designer, which may be empty.
    #[serde(default)]
    pub about: String,
}

/// The declaration of a function that scripts can call on any body, and that the game answers.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "FunctionWord")]
#[serde(deny_unknown_fields)]
pub(crate) struct FunctionDef {
    pub name: Arc<str>,
    /// The kind of each argument.
    #[serde(default)]
    pub takes: Vec<Kind>,
    /// The kind of the result.
    pub gives: Kind,
    /// The result when no game supplies one, in meters with y up.
    #[serde(
        default,
        deserialize_with = "deserialize_literal",
        serialize_with = "serialize_literal"
    )]
    pub default: Value,
    /// A description for the designer.
    #[serde(default)]
    pub about: String,
}

/// The events that every game has, whether or not it declares them.
pub(super) static STANDARD_EVENTS: LazyLock<[EventDef; 4]> = LazyLock::new(|| {
    let event =
        |name: &str, about: &str, data| EventDef { name: name.into(), data, about: about.into() };
    let part = FieldDef::new;
    [
        event("hit", "Something has hurt it", vec![part("damage", Kind::Number, 1.into())]),
        event("touch", "Another body has begun to touch it", Vec::new()),
        event(
            "message",
            "Another script has sent it something",
            vec![part("name", Kind::Text, "".into()), part("value", Kind::Any, Value::Nil)],
        ),
        event("noise", "It has heard something", vec![part("position", Kind::Point, Value::Nil)]),
    ]
});

impl ActionDef {
    /// Returns the kinds of the arguments in a call, given whether the first is a number, if there is a first. An attack
    /// that the vocabulary does not declare may be given its damage, or a point to aim at.
    pub(crate) fn argument_kinds(&self, is_first_a_number: Option<bool>) -> &[Kind] {
        match is_first_a_number {
            Some(true) if self.is_undeclared_attack => &[Kind::Number],
            Some(false) if self.is_undeclared_attack => &[Kind::Point],
            _ => &self.takes,
        }
    }
}
