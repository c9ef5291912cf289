//! Checks the calls of Lurcher's functions and the game's, as the walk meets them.

use full_moon::{
    ast::{self, Expression, FunctionArgs, Prefix, Suffix, Var},
    tokenizer::TokenReference,
};

use super::{
    arguments::{Given, Type, type_of},
    scopes::Holds,
    syntax::{first_argument, name, string},
    walk::Walk,
};
use lurcher::{
    ParamValue,
    introspect::{ApiSymbol, takes},
};

impl Walk<'_> {
    /// A field or a method of a value of this type. The game's own come first.
    pub(super) fn member(&self, owner: Type, member: &TokenReference) -> Option<&ApiSymbol> {
        let words = match owner {
            Type::Body => &self.words[2],
            Type::Vector | Type::Node => &self.words[3],
            _ => return None,
        };
        let member = name(member);
        words.iter().find(|word| word.name == member)
    }

    /// One of Lurcher's functions, unless a local has its name.
    fn global(&mut self, prefix: &Prefix) -> Option<&ApiSymbol> {
        let Prefix::Name(token) = prefix else { return None };
        let is_global = self.scopes.get(&name(token)).is_none();
        self.words[0].iter().find(|word| is_global && !word.is_field && word.name == name(token))
    }

    /// Of a name, or of a chain of fields and calls.
    pub(super) fn known_type(&mut self, value: &Expression) -> Option<Type> {
        let types = match value {
            Expression::Var(Var::Name(token)) => return self.local_type(token),
            Expression::Var(Var::Expression(var)) => self.types_along(var.prefix(), var.suffixes()),
            Expression::FunctionCall(call) => self.types_along(call.prefix(), call.suffixes()),
            _ => return None,
        };
        *types.last()?
    }

    fn local_type(&mut self, local: &TokenReference) -> Option<Type> {
        match *self.scopes.get(&name(local))? {
            Holds::Me | Holds::Body => Some(Type::Body),
            Holds::Value(own) => Some(own),
            _ => None,
        }
    }

    /// For `me.velocity:length()`, the types of `me`, of `me.velocity` and of the whole.
    fn types_along<'t>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'t Suffix>,
    ) -> Vec<Option<Type>> {
        let mut types = vec![match prefix {
            Prefix::Name(local) => self.local_type(local),
            Prefix::Expression(value) => type_of(value, &mut |part| self.known_type(part)),
            _ => None,
        }];
        for (position, suffix) in suffixes.enumerate() {
            types.push(match types[position] {
                Some(owner) => self.member_type(owner, suffix),
                None if position == 0 => self.first_type(prefix, suffix),
                None => None,
            });
        }
        types
    }

    fn member_type(&self, owner: Type, suffix: &Suffix) -> Option<Type> {
        let word = match suffix {
            Suffix::Index(ast::Index::Dot { name: field, .. }) => {
                self.member(owner, field).filter(|word| word.is_field)
            }
            Suffix::Call(ast::Call::MethodCall(call)) => self.member(owner, call.name()),
            _ => None,
        };
        Type::named(&word?.gives)
    }

    /// Of a param, or of a call of one of Lurcher's functions.
    fn first_type(&mut self, prefix: &Prefix, suffix: &Suffix) -> Option<Type> {
        match (self.holds(prefix), suffix) {
            (Holds::Params, Suffix::Index(ast::Index::Dot { name: param, .. })) => {
                Some(match self.schema?.param(&name(param))?.default {
                    ParamValue::Number(_) => Type::Number,
                    ParamValue::Bool(_) => Type::Bool,
                    ParamValue::Text(_) => Type::Text,
                    _ => return None,
                })
            }
            (_, Suffix::Call(ast::Call::AnonymousCall(_))) => {
                Type::named(&self.global(prefix)?.gives)
            }
            _ => None,
        }
    }

    /// Checks each call in a chain whose function is known.
    pub(super) fn check_calls<'t>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'t Suffix>,
    ) {
        let suffixes: Vec<_> = suffixes.collect();
        if let Some(Suffix::Call(ast::Call::AnonymousCall(arguments))) = suffixes.first() {
            self.check_global_call(prefix, arguments);
        }
        let owners = self.types_along(prefix, suffixes.iter().copied());
        for (owner, suffix) in owners.into_iter().zip(suffixes) {
            if let (Some(owner), Suffix::Call(ast::Call::MethodCall(call))) = (owner, suffix) {
                self.check_method_call(owner, call.name(), call.args());
            }
        }
    }

    fn check_global_call(&mut self, prefix: &Prefix, arguments: &FunctionArgs) {
        if let Prefix::Name(token) = prefix
            && let Some(word) = self.global(prefix).cloned()
        {
            let given = Given::new(arguments, &mut |value| self.known_type(value));
            let problem = given.problem(&word.name, &word.takes, &word.signature);
            problem.into_iter().for_each(|problem| self.report(token, problem));
        }
    }

    fn check_method_call(
        &mut self,
        owner: Type,
        method: &TokenReference,
        arguments: &FunctionArgs,
    ) {
        let Some(word) = self.member(owner, method).filter(|word| !word.is_field).cloned() else {
            return;
        };
        let mut given = Given::new(arguments, &mut |value| self.known_type(value));
        let mut problem = given.problem(&word.name, &word.takes, &word.signature);
        match (self.pause_named(&word.name), self.is_in_step()) {
            _ if problem.is_some() || self.is_the_games(&word.name) => {}
            (Some(pause), Some(is_in_step)) => problem = pause.problem(is_in_step),
            _ if word.name == "act" => {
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
