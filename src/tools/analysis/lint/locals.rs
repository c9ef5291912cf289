//! Works out what a local holds from its declaration.

use full_moon::{
    ast::{self, Expression, FunctionBody, Prefix, Suffix, punctuated::Punctuated},
    tokenizer::TokenReference,
};

use super::{
    arguments::type_of,
    scopes::Holds,
    syntax::{is_call_of, name},
    walk::Walk,
};

/// The methods that give a body.
const FINDERS: [&str; 4] = ["nearest", "target", "look_for", "body_ahead"];

impl Walk<'_> {
    pub(super) fn holds(&mut self, prefix: &Prefix) -> Holds {
        let Prefix::Name(token) = prefix else { return Holds::Anything };
        self.scopes.get(&name(token)).map_or(Holds::Anything, |holds| *holds)
    }

    /// What `local name = value` makes the name hold.
    fn held_by(&mut self, local: &TokenReference, value: &Expression) -> Holds {
        match value {
            Expression::FunctionCall(call) if is_call_of(call, &["behavior"]) => Holds::Behavior,
            Expression::FunctionCall(call) if self.finds_body(call) => Holds::Body,
            _ if self.assigned.contains(&name(local)) => Holds::Anything,
            Expression::Function(function) => self.held_by_function(local, function.body()),
            _ => type_of(value, &mut |part| self.known_type(part))
                .map_or(Holds::Anything, Holds::Value),
        }
    }

    fn held_by_function(&mut self, local: &TokenReference, function: &FunctionBody) -> Holds {
        let pause = self.certain_pause(function).filter(|_| !self.assigned.contains(&name(local)));
        pause.map_or(Holds::Anything, Holds::Helper)
    }

    /// Whether it is such as `me:nearest("player")`.
    fn finds_body(&mut self, call: &ast::FunctionCall) -> bool {
        let [Suffix::Call(ast::Call::MethodCall(method))] = call.suffixes().collect::<Vec<_>>()[..]
        else {
            return false;
        };
        FINDERS.contains(&&*name(method.name()))
            && self.holds(call.prefix()) == Holds::Me
            && !self.is_the_games(&name(method.name()))
    }

    pub(super) fn declare(
        &mut self,
        names: &Punctuated<TokenReference>,
        values: &Punctuated<Expression>,
    ) {
        let held: Vec<_> =
            names.iter().zip(values).map(|(local, value)| self.held_by(local, value)).collect();
        for (position, local) in names.iter().enumerate() {
            self.scopes
                .declare(name(local), held.get(position).copied().unwrap_or(Holds::Anything));
        }
    }

    pub(super) fn declare_function(&mut self, local: &TokenReference, function: &FunctionBody) {
        let holds = self.held_by_function(local, function);
        self.scopes.declare(name(local), holds);
    }
}
