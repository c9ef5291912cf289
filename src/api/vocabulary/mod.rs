//! A game's vocabulary: the fields, events, actions and functions that it adds for its scripts.
//!
//! This file holds the [`Vocabulary`] itself, which is a list of the entries in `definitions.rs`.
//! `kind.rs` has the types of their values, `literal.rs` reads and writes their defaults, and
//! `validation.rs` checks a whole vocabulary.

mod definitions;
mod kind;
mod literal;
mod validation;

use std::sync::Arc;

use serde::{Deserialize, Serialize};

pub(crate) use self::definitions::FunctionDef;
use self::definitions::STANDARD_EVENTS;
#[cfg(feature = "project")]
pub use self::literal::deserialize_literal;
pub use self::{
    definitions::{ActionDef, EventDef, FieldDef},
    kind::Kind,
};
use super::{Attacks, Value};
use crate::diagnostic::{Problem, close_match};

/// The fields, events, actions and functions that one game adds for its scripts.
///
/// A vocabulary is usually read from `content/game.ron`, along with the
/// [`Scripts`](crate::Scripts). It can also be built in Rust, and passed to
/// [`Scripts::with_vocabulary`](crate::Scripts::with_vocabulary). Its defaults are always in
/// meters, with y up.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Vocabulary {
    version: u32,
    pub(crate) fields: Vec<FieldDef>,
    pub(crate) events: Vec<EventDef>,
    pub(crate) actions: Vec<ActionDef>,
    pub(crate) functions: Vec<FunctionDef>,
    /// The attacks have a file of their own, and join the vocabulary when scripts are loaded.
    #[serde(skip)]
    attacks: Arc<Attacks>,
}

impl Default for Vocabulary {
    fn default() -> Self {
        Self {
            version: Self::VERSION,
            fields: Vec::new(),
            events: Vec::new(),
            actions: Vec::new(),
            functions: Vec::new(),
            attacks: Arc::default(),
        }
    }
}

impl Vocabulary {
    /// The newest version of the vocabulary's file format.
    pub(crate) const VERSION: u32 = 1;

    /// Makes a vocabulary with only the events that every game has: `hit`, `touch`, `message` and
    /// `noise`.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a field that scripts read on any body, as `body.name`. A body on which the game has not
    /// set the field has the value `default`.
    #[must_use]
    pub fn with_field(mut self, name: &str, kind: Kind, default: impl Into<Value>) -> Self {
        self.fields.push(FieldDef::new(name, kind, default.into()));
        self
    }

    /// Does the same as [`with_field`](Self::with_field), and lets scripts ask for a new value with
    /// `me:set`.
    #[must_use]
    pub fn with_settable_field(
        mut self,
        name: &str,
        kind: Kind,
        default: impl Into<Value>,
    ) -> Self {
        self.fields.push(FieldDef { settable: true, ..FieldDef::new(name, kind, default.into()) });
        self
    }

    /// Adds an event that scripts handle as `on.name`. `data` gives the name and kind of each part
    /// that the event may carry.
    #[must_use]
    pub fn with_event(mut self, name: &str, data: &[(&str, Kind)]) -> Self {
        let data = data.iter().map(|(name, kind)| FieldDef::new(name, *kind, Value::Nil)).collect();
        self.events.push(EventDef { name: name.into(), data, about: String::new() });
        self
    }

    /// Adds an action that scripts start with `me:act("name", ...)`. `takes` gives the kind of each
    /// argument, and `seconds` is about how long the action lasts.
    #[must_use]
    pub fn with_action(mut self, name: &str, takes: &[Kind], seconds: f32) -> Self {
        self.actions.push(ActionDef {
            name: name.into(),
            takes: takes.into(),
            seconds,
            fails: false,
            is_undeclared_attack: false,
            about: String::new(),
        });
        self
    }

    /// Adds a function that scripts call on any body, as `body:name(...)`. `takes` gives the kind
    /// of each argument, and `gives` the kind of the result. `default` is the result when no
    /// [`Game`](crate::Game) supplies one.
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

    /// Returns the vocabulary with these attacks, each of which is also an action.
    pub(super) fn with_attacks(mut self, attacks: Attacks) -> Self {
        self.actions.retain(|action| !action.is_undeclared_attack);
        for attack in &attacks.attacks {
            match self.actions.iter_mut().find(|action| action.name == attack.name) {
                Some(declared) => declared.seconds = attack.seconds(),
                None => self.actions.push(ActionDef {
                    name: attack.name.clone(),
                    takes: Vec::new(),
                    seconds: attack.seconds(),
                    fails: false,
                    is_undeclared_attack: true,
                    about: attack.about.clone(),
                }),
            }
        }
        Self { attacks: Arc::new(attacks), ..self }
    }

    /// Returns the attacks and the projectiles that scripts can use. Only a vocabulary that comes from
    /// [`Scripts`](crate::Scripts) or from a runtime has any.
    pub fn attacks(&self) -> &Attacks {
        &self.attacks
    }

    /// Returns the game's fields, in the order in which they were declared.
    pub fn fields(&self) -> &[FieldDef] {
        &self.fields
    }

    /// Returns the field called `name`, for a script to set.
    ///
    /// # Errors
    /// If there is no such field, or it is not `settable`.
    pub fn settable_field(&self, name: &str) -> Result<&FieldDef, Problem> {
        if name == "speed" && self.field(name).is_err() && self.field("speed_scale").is_ok() {
            let help = Some("set `speed_scale`, which multiplies it".to_owned());
            return Err(Problem { message: "`speed` is not settable".to_owned(), help });
        }
        let field = self.field(name)?;
        if field.settable {
            return Ok(field);
        }
        let help = "if the game can change it, add `settable: true` to it in content/game.ron";
        Err(Problem { message: format!("`{name}` is not settable"), help: Some(help.to_owned()) })
    }

    /// Returns the field called `name`.
    ///
    /// # Errors
    /// If there is no such field. The error suggests a similar name if there is one.
    pub fn field(&self, name: &str) -> Result<&FieldDef, Problem> {
        look_up(self.fields.iter(), |field| &field.name, name, "a field")
    }

    /// Returns the game's own events, followed by the standard events that the game has not
    /// redeclared.
    pub fn all_events(&self) -> impl Iterator<Item = &EventDef> + Clone {
        let standard = STANDARD_EVENTS
            .iter()
            .filter(|standard| self.events.iter().all(|declared| declared.name != standard.name));
        self.events.iter().chain(standard)
    }

    /// Returns the event called `name`, which may be a standard event.
    ///
    /// # Errors
    /// If there is no such event. The error suggests a similar name if there is one.
    pub fn event(&self, name: &str) -> Result<&EventDef, Problem> {
        look_up(self.all_events(), |event| &event.name, name, "an event")
    }

    /// Returns the game's actions, in the order in which they were declared.
    pub fn actions(&self) -> &[ActionDef] {
        &self.actions
    }

    /// Returns the action called `name`.
    ///
    /// # Errors
    /// If there is no such action. The error suggests a similar name if there is one.
    pub fn action(&self, name: &str) -> Result<&ActionDef, Problem> {
        look_up(self.actions.iter(), |action| &action.name, name, AN_ACTION)
    }

    /// Returns the names that the vocabulary adds to every body: its fields, and then its
    /// functions.
    pub fn body_member_names(&self) -> impl Iterator<Item = &str> + Clone {
        let fields = self.fields.iter().map(|field| &*field.name);
        fields.chain(self.functions.iter().map(|function| &*function.name))
    }
}

const AN_ACTION: &str = "an action";

/// Finds the definition called `name`. `what` says what is sought, such as "an event", for the error.
fn look_up<'a, T: 'a>(
    definitions: impl Iterator<Item = &'a T> + Clone,
    name_of: fn(&T) -> &str,
    name: &str,
    what: &str,
) -> Result<&'a T, Problem> {
    if let Some(found) = definitions.clone().find(|definition| name_of(definition) == name) {
        return Ok(found);
    }
    let or_attack = if what == AN_ACTION { ", or add it to content/attacks.ron" } else { "" };
    let help = close_match(name, definitions.map(name_of))
        .unwrap_or(format!("declare it in content/game.ron{or_attack}"));
    Err(Problem { message: format!("`{name}` is not {what} of this game"), help: Some(help) })
}
