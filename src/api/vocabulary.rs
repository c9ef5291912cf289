//! A game's own words: fields, events, actions and functions.

use std::{
    collections::BTreeSet,
    sync::{Arc, LazyLock},
};

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize};

use super::Value;
use crate::diagnostic::{Problem, ValidationErrors, did_you_mean};

/// What a value of the game's is, which decides how it is checked and how its units change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// A number that has no length in it.
    Number,
    /// A length or a speed.
    Meters,
    /// True or false.
    Bool,
    /// A string.
    Text,
    /// A place, an offset or a velocity. A script may give a body for its center.
    Point,
    /// A vector that has no length in it.
    Direction,
    /// A body.
    Body,
    /// Whatever memory can hold. Its units do not change.
    Any,
}

impl Kind {
    /// Whether `value` is of this kind, and finite.
    pub(crate) fn takes(self, value: &Value) -> bool {
        let is_alike = matches!(
            (self, value),
            (Self::Any, _)
                | (Self::Number | Self::Meters, Value::Number(_))
                | (Self::Bool, Value::Bool(_))
                | (Self::Text, Value::Text(_))
                | (Self::Point | Self::Direction, Value::Vector(_))
                | (Self::Body, Value::Body(_))
        );
        is_alike && value.is_storable(16)
    }

    pub(crate) fn text(self) -> &'static str {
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

/// A named value: a field of a body, or a part of an event.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[serde(rename = "Field")]
#[non_exhaustive]
pub struct FieldDef {
    pub name: Arc<str>,
    pub(crate) kind: Kind,
    #[serde(default, deserialize_with = "literal", serialize_with = "as_literal")]
    pub(crate) default: Value,
    #[serde(default)]
    pub(crate) about: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "EventWord")]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct EventDef {
    pub name: Arc<str>,
    #[serde(default)]
    pub data: Vec<FieldDef>,
    #[serde(default)]
    pub about: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "ActionWord")]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct ActionDef {
    pub name: Arc<str>,
    #[serde(default)]
    pub takes: Vec<Kind>,
    /// How long it usually lasts, and how long its stand-in does.
    #[serde(default)]
    pub seconds: f32,
    /// Whether its stand-in ends as failed.
    #[serde(default)]
    pub fails: bool,
    #[serde(default)]
    pub about: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "FunctionWord")]
#[serde(deny_unknown_fields)]
pub(crate) struct FunctionDef {
    pub name: Arc<str>,
    #[serde(default)]
    pub takes: Vec<Kind>,
    pub gives: Kind,
    /// The answer where no game gives one.
    #[serde(default, deserialize_with = "literal", serialize_with = "as_literal")]
    pub default: Value,
    #[serde(default)]
    pub about: String,
}

/// A value as a designer writes it. A binary format stores it as any other.
pub fn literal<'de, D: Deserializer<'de>>(from: D) -> Result<Value, D::Error> {
    #[derive(Deserialize)]
    #[serde(
        untagged,
        expecting = "expected a number, true, false, text in quotes, or a pair such as (1, 2)"
    )]
    enum Literal {
        Bool(bool),
        Number(f64),
        Text(String),
        Pair(Vec2),
        Nil,
    }
    if !from.is_human_readable() {
        return Value::deserialize(from);
    }
    Ok(match Literal::deserialize(from)? {
        Literal::Bool(flag) => flag.into(),
        Literal::Number(number) => number.into(),
        Literal::Text(text) => text.as_str().into(),
        Literal::Pair(pair) => pair.into(),
        Literal::Nil => Value::Nil,
    })
}

fn as_literal<S: serde::Serializer>(value: &Value, to: S) -> Result<S::Ok, S::Error> {
    match value {
        _ if !to.is_human_readable() => value.serialize(to),
        Value::Bool(flag) => flag.serialize(to),
        Value::Number(number) => number.serialize(to),
        Value::Text(text) => text.serialize(to),
        Value::Vector(pair) => pair.serialize(to),
        Value::Nil => to.serialize_unit(),
        _ => value.serialize(to),
    }
}

/// The words that one game adds for its scripts. It is usually read from `content/game.ron`, along
/// with the [`Scripts`](super::Scripts). Defaults are in meters, with y up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Vocabulary {
    version: u32,
    pub(crate) fields: Vec<FieldDef>,
    pub(crate) events: Vec<EventDef>,
    pub(crate) actions: Vec<ActionDef>,
    pub(crate) functions: Vec<FunctionDef>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            fields: Vec::new(),
            events: Vec::new(),
            actions: Vec::new(),
            functions: Vec::new(),
        }
    }
}

fn field(name: &str, kind: Kind, default: Value) -> FieldDef {
    FieldDef { name: name.into(), kind, default, about: String::new() }
}

/// The events that every game has.
static STANDARD: LazyLock<[EventDef; 4]> = LazyLock::new(|| {
    let event =
        |name: &str, about: &str, data| EventDef { name: name.into(), data, about: about.into() };
    [
        event("hit", "Something has hurt it", vec![field("damage", Kind::Number, 1.into())]),
        event("touch", "Another body has begun to touch it", Vec::new()),
        event(
            "message",
            "Another script has sent it something",
            vec![field("name", Kind::Text, "".into()), field("value", Kind::Any, Value::Nil)],
        ),
        event("noise", "It has heard something", vec![field("position", Kind::Point, Value::Nil)]),
    ]
});

fn look_up<'a, T: 'a>(
    all: impl Iterator<Item = &'a T> + Clone,
    own: fn(&T) -> &str,
    name: &str,
    what: &str,
) -> Result<&'a T, Problem> {
    all.clone().find(|word| own(word) == name).ok_or_else(|| {
        let help = did_you_mean(name, all.map(own))
            .filter(|help| help.ends_with('?'))
            .unwrap_or("declare it in content/game.ron".to_owned());
        Problem { message: format!("`{name}` is not {what} of this game"), help: Some(help) }
    })
}

impl Vocabulary {
    pub(crate) const VERSION: u32 = 1;
    /// Of each kind of word.
    const MAX_WORDS: usize = 1000;

    /// With only the events that every game has: `hit`, `touch`, `message` and `noise`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field that scripts read on any body, as `body.name`.
    #[must_use]
    pub fn with_field(mut self, name: &str, kind: Kind, default: impl Into<Value>) -> Self {
        self.fields.push(field(name, kind, default.into()));
        self
    }

    /// Adds an event that scripts handle as `on.name`, with the parts that it may carry.
    #[must_use]
    pub fn with_event(mut self, name: &str, data: &[(&str, Kind)]) -> Self {
        let data = data.iter().map(|(name, kind)| field(name, *kind, Value::Nil)).collect();
        self.events.push(EventDef { name: name.into(), data, about: String::new() });
        self
    }

    /// Adds an action that scripts start with `me:act("name", ...)`, and that lasts about `seconds`.
    #[must_use]
    pub fn with_action(mut self, name: &str, takes: &[Kind], seconds: f32) -> Self {
        self.actions.push(ActionDef {
            name: name.into(),
            takes: takes.into(),
            seconds,
            fails: false,
            about: String::new(),
        });
        self
    }

    /// Adds a function that scripts call on any body, as `body:name(...)`.
    #[must_use]
    pub fn with_function(
        mut self,
        name: &str,
        takes: &[Kind],
        gives: Kind,
        default: impl Into<Value>,
    ) -> Self {
        self.functions.push(FunctionDef {
            name: name.into(),
            takes: takes.into(),
            gives,
            default: default.into(),
            about: String::new(),
        });
        self
    }

    pub fn field(&self, name: &str) -> Result<&FieldDef, Problem> {
        look_up(self.fields.iter(), |word| &word.name, name, "a field")
    }

    /// The game's own, and then the standard ones that it has not declared anew.
    pub fn all_events(&self) -> impl Iterator<Item = &EventDef> + Clone {
        let standard =
            STANDARD.iter().filter(|word| self.events.iter().all(|own| own.name != word.name));
        self.events.iter().chain(standard)
    }

    pub fn event(&self, name: &str) -> Result<&EventDef, Problem> {
        look_up(self.all_events(), |word| &word.name, name, "an event")
    }

    /// Returns the game's actions, in the order in which they were declared.
    pub fn actions(&self) -> &[ActionDef] {
        &self.actions
    }

    pub fn action(&self, name: &str) -> Result<&ActionDef, Problem> {
        look_up(self.actions.iter(), |word| &word.name, name, "an action")
    }

    /// The names that it adds to a body.
    pub fn members(&self) -> impl Iterator<Item = &str> + Clone {
        self.fields
            .iter()
            .map(|word| &*word.name)
            .chain(self.functions.iter().map(|word| &*word.name))
    }

    pub(crate) fn validate(&self) -> ValidationErrors {
        let mut errors = ValidationErrors::default();
        errors.version(self.version, Self::VERSION);
        let mut members = BTreeSet::new();
        check_fields(&mut errors, "fields", &self.fields, &mut members);
        check_names(
            &mut errors,
            "functions",
            self.functions.iter().map(|word| &*word.name),
            &mut members,
        );
        check_names(
            &mut errors,
            "events",
            self.events.iter().map(|word| &*word.name),
            &mut BTreeSet::from(["message", "noise"]),
        );
        check_names(
            &mut errors,
            "actions",
            self.actions.iter().map(|word| &*word.name),
            &mut BTreeSet::new(),
        );
        for (index, word) in self.events.iter().enumerate() {
            check_fields(
                &mut errors,
                &format!("events/{index}/data"),
                &word.data,
                &mut BTreeSet::from(["from"]),
            );
        }
        for (index, word) in self.actions.iter().enumerate() {
            errors.at_least(format_args!("actions/{index}"), "seconds", word.seconds, 0.0);
        }
        for (index, word) in self.functions.iter().enumerate() {
            check_default(&mut errors, format!("functions/{index}"), word.gives, &word.default);
        }
        errors
    }
}

const KEYWORDS: &str = "and break do else elseif end false for function if in local nil not or repeat return then true until while";

fn check_names<'a>(
    errors: &mut ValidationErrors,
    list: &str,
    names: impl Iterator<Item = &'a str>,
    taken: &mut BTreeSet<&'a str>,
) {
    for (index, name) in names.enumerate() {
        let is_word = name.starts_with(|c: char| !c.is_ascii_digit())
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        let path = format!("{list}/{index}/name");
        if index == Vocabulary::MAX_WORDS {
            return errors.add(path, "this list is past the limit of 1,000 words", None);
        } else if !is_word {
            errors.add(
                path,
                format!("`{name}` cannot be a name in Lua"),
                Some("use English letters, digits and `_`".to_owned()),
            );
        } else if KEYWORDS.split_whitespace().any(|keyword| keyword == name) {
            errors.add(
                path,
                format!("`{name}` is a keyword of Lua, and cannot be a name"),
                Some("choose another word".to_owned()),
            );
        } else if !taken.insert(name) {
            errors.add(
                path,
                format!("`{name}` is taken"),
                Some("give each its own `name`".to_owned()),
            );
        }
    }
}

fn check_fields<'a>(
    errors: &mut ValidationErrors,
    list: &str,
    fields: &'a [FieldDef],
    taken: &mut BTreeSet<&'a str>,
) {
    check_names(errors, list, fields.iter().map(|word| &*word.name), taken);
    for (index, word) in fields.iter().enumerate() {
        check_default(errors, format!("{list}/{index}"), word.kind, &word.default);
    }
}

fn check_default(errors: &mut ValidationErrors, path: String, kind: Kind, default: &Value) {
    if *default != Value::Nil && !kind.takes(default) {
        errors.add(
            format_args!("{path}/default"),
            format!("`default` must be {}, not {default}", kind.text()),
            None,
        );
    }
}

impl FieldDef {
    /// Why `value` does not fit, if it does not. Nil always does.
    pub fn refusal(&self, value: &Value) -> Option<String> {
        (*value != Value::Nil && !self.kind.takes(value))
            .then(|| format!("`{}` must be {}, not {value}", self.name, self.kind.text()))
    }
}
