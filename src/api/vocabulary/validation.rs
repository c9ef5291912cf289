//! Checks that a vocabulary's names can be used in Lua, and that its defaults fit their kinds.

use std::collections::BTreeSet;

use super::{Vocabulary, definitions::FieldDef, kind::Kind};
use crate::{api::Value, diagnostic::ValidationErrors};

/// The most entries in each of a vocabulary's lists.
const MAX_ENTRIES: usize = 1000;

const LUA_KEYWORDS: &str = "and break do else elseif end false for function if in local nil not or repeat return then true until while";

impl Vocabulary {
    /// Returns all that is wrong with the vocabulary.
    pub(crate) fn validate(&self) -> ValidationErrors {
        let mut errors = ValidationErrors::default();
        errors.check_version(self.version, Self::VERSION);

        // Scripts reach both fields and functions through a body, so the two cannot share a name.
        let mut body_members = BTreeSet::new();
        check_fields(&mut errors, "fields", &self.fields, &mut body_members);
        let functions = self.functions.iter().map(|function| &*function.name);
        check_names(&mut errors, "functions", functions, &mut body_members);

        // A game may redeclare `hit` and `touch`, but not the events that the runtime itself sends.
        let events = self.events.iter().map(|event| &*event.name);
        check_names(&mut errors, "events", events, &mut BTreeSet::from(["message", "noise"]));

        let actions = self.actions.iter().map(|action| &*action.name);
        check_names(&mut errors, "actions", actions, &mut BTreeSet::new());

        for (index, event) in self.events.iter().enumerate() {
            let list = format!("events/{index}/data");
            // Every event already has the part `from`.
            check_fields(&mut errors, &list, &event.data, &mut BTreeSet::from(["from"]));
        }
        for (index, action) in self.actions.iter().enumerate() {
            errors.check_at_least(format_args!("actions/{index}"), "seconds", action.seconds, 0.0);
        }
        for (index, function) in self.functions.iter().enumerate() {
            let path = format!("functions/{index}");
            check_default(&mut errors, &path, function.gives, &function.default);
        }
        errors
    }
}

/// Checks that each name in the list at the path `list` is a Lua identifier that is not yet in
/// `taken`, and adds the name to `taken`.
fn check_names<'a>(
    errors: &mut ValidationErrors,
    list: &str,
    names: impl Iterator<Item = &'a str>,
    taken: &mut BTreeSet<&'a str>,
) {
    for (index, name) in names.enumerate() {
        let path = format!("{list}/{index}/name");
        if index == MAX_ENTRIES {
            errors.add(path, "this list is past the limit of 1,000 words", None);
            return;
        }

        if !is_identifier(name) {
            let help = "use English letters, digits and `_`".to_owned();
            errors.add(path, format!("`{name}` cannot be a name in Lua"), Some(help));
        } else if LUA_KEYWORDS.split_whitespace().any(|keyword| keyword == name) {
            let message = format!("`{name}` is a keyword of Lua, and cannot be a name");
            errors.add(path, message, Some("choose another word".to_owned()));
        } else if !taken.insert(name) {
            let help = "give each its own `name`".to_owned();
            errors.add(path, format!("`{name}` is taken"), Some(help));
        }
    }
}

fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit())
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

/// Checks the names of `fields`, as [`check_names`] does, and then their defaults.
fn check_fields<'a>(
    errors: &mut ValidationErrors,
    list: &str,
    fields: &'a [FieldDef],
    taken: &mut BTreeSet<&'a str>,
) {
    check_names(errors, list, fields.iter().map(|field| &*field.name), taken);
    for (index, field) in fields.iter().enumerate() {
        check_default(errors, &format!("{list}/{index}"), field.kind, &field.default);
    }
}

/// Checks that the default of the entry at `path` is nil or of the entry's kind.
fn check_default(errors: &mut ValidationErrors, path: &str, kind: Kind, default: &Value) {
    if *default != Value::Nil && !kind.accepts(default) {
        let message = format!("`default` must be {}, not {default}", kind.description());
        errors.add(format_args!("{path}/default"), message, None);
    }
}
