//! Finds a `wait` outside a sequence or a `sleep` inside one, written in place or in a helper.

use full_moon::{
    ast::{self, Expression, FunctionArgs, FunctionBody, FunctionCall, Prefix, Stmt, Suffix, Var},
    node::Node,
    tokenizer::TokenReference,
};

use super::{
    scopes::Holds,
    syntax::{first_argument, name},
    walk::Walk,
};
use lurcher::diagnostic::Problem;

/// A method of `me` that works in only one kind of state.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Pause {
    Wait,
    WaitFor,
    Sleep,
}

impl Pause {
    /// What is wrong with it in a step of a sequence, or outside one.
    pub fn problem(self, is_in_step: bool) -> Option<Problem> {
        let (message, help) = match (self, is_in_step) {
            (Self::Wait, false) => (
                "`wait` works only in a step of a `sequence`",
                "in a plain state, compare `me.state_time` with the delay",
            ),
            (Self::WaitFor, false) => (
                "`wait_for` works only in a step of a `sequence`",
                "in a plain state, handle the event in `on`",
            ),
            (Self::Sleep, true) => (
                "`sleep` does not work in a step of a `sequence`",
                "use `me:wait`, or sleep in a plain state",
            ),
            _ => return None,
        };
        Some(Problem { message: message.to_owned(), help: Some(help.to_owned()) })
    }
}

/// The name that is the first argument, as `me` is in `helper(me, 2)`.
fn first_name(arguments: &FunctionArgs) -> Option<String> {
    match first_argument(arguments)? {
        Expression::Var(Var::Name(token)) => Some(name(token)),
        _ => None,
    }
}

impl Walk<'_> {
    /// None if the game has a function of that name.
    pub(super) fn pause_named(&self, method: &str) -> Option<Pause> {
        match method {
            _ if self.is_the_games(method) => None,
            "wait" => Some(Pause::Wait),
            "wait_for" => Some(Pause::WaitFor),
            "sleep" => Some(Pause::Sleep),
            _ => None,
        }
    }

    /// The pause that a function makes its first argument take in every call. One that is under an
    /// `if`, or after a `return`, does not count: such a helper may be meant for both kinds of state.
    pub(super) fn certain_pause(&mut self, function: &FunctionBody) -> Option<Pause> {
        let Some(ast::Parameter::Name(me)) = function.parameters().iter().next() else {
            return None;
        };
        let statements = || function.block().stmts();
        let (position, pause) = statements().enumerate().find_map(|(position, statement)| {
            let Stmt::FunctionCall(call) = statement else { return None };
            Some((position, self.pause_in(call, &name(me))?))
        })?;
        let mut before = statements().take(position).flat_map(Node::tokens);
        before.all(|token| name(token) != "return").then_some(pause)
    }

    /// Of `me:wait(1)`, or of `helper(me)`.
    fn pause_in(&mut self, call: &FunctionCall, me: &str) -> Option<Pause> {
        let Prefix::Name(first) = call.prefix() else { return None };
        match (call.suffixes().next()?, self.holds(call.prefix())) {
            (Suffix::Call(ast::Call::MethodCall(method)), _) if name(first) == me => {
                self.pause_named(&name(method.name()))
            }
            (Suffix::Call(ast::Call::AnonymousCall(arguments)), Holds::Helper(pause)) => {
                (first_name(arguments)? == me).then_some(pause)
            }
            _ => None,
        }
    }

    /// Checks `helper(me)`.
    pub(super) fn check_helper_call(&mut self, call: &FunctionCall) {
        if let Prefix::Name(helper) = call.prefix()
            && let Some(Suffix::Call(ast::Call::AnonymousCall(arguments))) = call.suffixes().next()
            && let Some(first) = first_name(arguments)
            && self.scopes.get(&first).is_some_and(|holds| *holds == Holds::Me)
            && let Some(is_in_step) = self.is_in_step()
        {
            self.check_helper(helper, is_in_step);
        }
    }

    /// `helper` names a function that gets `me`, in a step of a sequence or outside one.
    pub(super) fn check_helper(&mut self, helper: &TokenReference, is_in_step: bool) {
        if let Some(&mut Holds::Helper(pause)) = self.scopes.get(&name(helper))
            && let Some(Problem { message, help }) = pause.problem(is_in_step)
        {
            self.report(
                helper,
                Problem { message: format!("{message}, and `{}` calls it", name(helper)), help },
            );
        }
    }
}
