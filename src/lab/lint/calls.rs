//! Checks the calls of Lurcher's functions and the game's, as the walk meets them.

use full_moon::{
    ast::{self, Expression, FunctionArgs, FunctionCall, Prefix, Suffix, Var},
    tokenizer::TokenReference,
};

use super::{
    arguments::{Given, Type},
    scopes::Holds,
    syntax::{first_argument, name, string},
    walk::Walk,
};
use crate::{
    ParamValue,
    script::{Word, takes},
};

impl Walk<'_> {
    /// The game's own come first.
    fn member(&self, member: &str) -> Option<&Word> {
        self.words[2].iter().find(|word| word.name == member)
    }

    /// One of Lurcher's functions, unless a local has its name.
    fn global(&mut self, prefix: &Prefix) -> Option<&Word> {
        let Prefix::Name(token) = prefix else { return None };
        let is_global = self.scopes.get(&name(token)).is_none();
        self.words[0].iter().find(|word| is_global && !word.is_field && word.name == name(token))
    }

    /// Of a name, of one field or method of it, or of a call of it.
    fn known_type(&mut self, value: &Expression) -> Option<Type> {
        let (prefix, suffixes): (_, Vec<_>) = match value {
            Expression::Var(Var::Name(token)) => {
                return matches!(self.scopes.get(&name(token))?, Holds::Me | Holds::Body)
                    .then_some(Type::Body);
            }
            Expression::Var(Var::Expression(var)) => (var.prefix(), var.suffixes().collect()),
            Expression::FunctionCall(call) => (call.prefix(), call.suffixes().collect()),
            _ => return None,
        };
        match (self.holds(prefix), &suffixes[..]) {
            (Holds::Params, [Suffix::Index(ast::Index::Dot { name: param, .. })]) => {
                Some(match self.schema?.param(&name(param))?.default {
                    ParamValue::Number(_) => Type::Number,
                    ParamValue::Bool(_) => Type::Bool,
                    ParamValue::Text(_) => Type::Text,
                })
            }
            (Holds::Me | Holds::Body, [Suffix::Index(ast::Index::Dot { name: field, .. })]) => {
                Type::named(&self.member(&name(field)).filter(|word| word.is_field)?.gives)
            }
            (Holds::Me | Holds::Body, [Suffix::Call(ast::Call::MethodCall(call))]) => {
                Type::named(&self.member(&name(call.name()))?.gives)
            }
            (_, [Suffix::Call(ast::Call::AnonymousCall(_))]) => {
                Type::named(&self.global(prefix)?.gives)
            }
            _ => None,
        }
    }

    pub(super) fn check_global_call(&mut self, call: &FunctionCall) {
        if let (Prefix::Name(token), Some(Suffix::Call(ast::Call::AnonymousCall(arguments)))) =
            (call.prefix(), call.suffixes().next())
            && let Some(word) = self.global(call.prefix()).cloned()
        {
            let given = Given::new(arguments, &mut |value| self.known_type(value));
            let problem = given.problem(&word.name, &word.takes, &word.signature);
            problem.into_iter().for_each(|problem| self.report(token, problem));
        }
    }

    /// `method` is called on a body.
    pub(super) fn check_method_call(&mut self, method: &TokenReference, arguments: &FunctionArgs) {
        let Some(word) = self.member(&name(method)).filter(|word| !word.is_field).cloned() else {
            return;
        };
        let mut given = Given::new(arguments, &mut |value| self.known_type(value));
        let mut problem = given.problem(&word.name, &word.takes, &word.signature);
        let is_lurchers = self.vocabulary.members().all(|own| own != word.name);
        match (&*word.name, self.in_step.last()) {
            _ if problem.is_some() || !is_lurchers => {}
            ("wait" | "wait_for", Some(false)) => {
                let help = "in a plain state, compare `me.state_time` with the delay".to_owned();
                problem = Some((
                    format!("`{}` works only in a step of a `sequence`", word.name),
                    Some(help),
                ));
            }
            ("sleep", Some(true)) => {
                let help = "use `me:wait`, or sleep in a plain state".to_owned();
                problem = Some((
                    "`sleep` does not work in a step of a `sequence`".to_owned(),
                    Some(help),
                ));
            }
            ("act", _) => {
                let named = match (first_argument(arguments), arguments) {
                    (Some(Expression::String(token)), _) | (_, FunctionArgs::String(token)) => {
                        string(token)
                    }
                    _ => None,
                };
                if let Some(action) = named.and_then(|named| self.vocabulary.action(named).ok()) {
                    given.types.remove(0);
                    let kinds: String =
                        action.takes.iter().map(|kind| format!(", {kind:?}")).collect();
                    let signature = format!("me:act({:?}{kinds})", action.name);
                    problem = given.problem(&action.name, &takes(&action.takes), &signature);
                }
            }
            _ => {}
        }
        problem.into_iter().for_each(|problem| self.report(method, problem));
    }
}
