//! Checks that each global, param, memory slot, field, method, action and event exists.

use full_moon::{
    ast::{self, Expression, Prefix, Suffix},
    tokenizer::TokenReference,
};

use super::{
    arguments::Type,
    scopes::Holds,
    syntax::{first_argument, name, string},
    walk::Walk,
};
use lurcher::{
    diagnostic::{Problem, did_you_mean},
    introspect::removed,
};

impl Walk<'_> {
    /// Whether the game has a field or a function of this name, which takes the place of Lurcher's.
    pub(super) fn is_the_games(&self, member: &str) -> bool {
        self.vocabulary.members().any(|own| own == member)
    }

    pub(super) fn use_name(&mut self, token: &TokenReference) {
        let name = name(token);
        if self.scopes.get(&name).is_none() && self.words[0].iter().all(|word| word.name != name) {
            let near = did_you_mean(
                &name,
                self.scopes.names().chain(self.words[0].iter().map(|word| &*word.name)),
            );
            let help = near.unwrap_or(
                "check its spelling, and that its `local` comes above this line".to_owned(),
            );
            self.report(
                token,
                removed(&name).map_or(
                    Problem { message: format!("`{name}` is not defined"), help: Some(help) },
                    |why| Problem { message: why, help: None },
                ),
            );
        }
    }

    /// Checks `prefix.member` or `prefix:member(...)`.
    pub(super) fn use_member(&mut self, prefix: &Prefix, suffix: Option<&Suffix>, is_called: bool) {
        let (token, arguments) = match suffix {
            Some(Suffix::Index(ast::Index::Dot { name, .. })) => (name, None),
            Some(Suffix::Call(ast::Call::MethodCall(call))) => (call.name(), Some(call.args())),
            _ => return,
        };
        let (member, holds) = (name(token), self.holds(prefix));
        let missing = |what: String, known: Vec<&str>| {
            (!known.contains(&&*member))
                .then(|| (format!("`{member}` is not {what}"), did_you_mean(&member, known)))
        };
        let problem = match (holds, self.schema) {
            (Holds::Params, Some(schema)) => missing(
                format!("a parameter of {}", schema.layout.behavior),
                schema.params.iter().map(|param| &*param.name).collect(),
            ),
            (Holds::Memory, Some(schema)) => missing(
                format!("in the memory of {}", schema.layout.behavior),
                schema.layout.slot_names().collect(),
            ),
            // A body that was found may be `me` itself.
            (Holds::Me | Holds::Body, _) => match self.member(Type::Body, token) {
                None => missing(
                    "a field or method of a body".to_owned(),
                    self.words[1 + usize::from(holds == Holds::Me)]
                        .iter()
                        .map(|word| &*word.name)
                        .collect(),
                ),
                Some(word) if word.is_field && arguments.is_some() => Some((
                    format!("`{member}` is a field, not a method"),
                    Some(format!("write `.{member}`, with no parentheses")),
                )),
                Some(word) if !word.is_field && is_called => Some((
                    format!("`{member}` is a method, and was called with a dot"),
                    Some(format!("call it with a colon: `:{member}(...)`")),
                )),
                Some(_) => None,
            },
            _ => None,
        };
        if let Some((message, help)) = problem {
            self.report(token, Problem { message, help });
        }
        if let Some(Expression::String(first)) =
            arguments.filter(|_| holds == Holds::Me).and_then(first_argument)
        {
            let word = string(first).unwrap_or_default();
            let unknown = match &*member {
                "act" => self.vocabulary.action(word).err(),
                "wait_for" => self.vocabulary.event(word).err(),
                _ => None,
            };
            unknown.into_iter().for_each(|problem| self.report(first, problem));
        }
    }
}
