//! Finds the helper functions that always wait or sleep, and checks that each is used in the right kind of state.

use full_moon::{
    ast::{self, Expression, FunctionArgs, FunctionBody, FunctionCall, Prefix, Stmt, Suffix, Var},
    node::Node,
    tokenizer::TokenReference,
};

use super::{
    linter::Linter,
    pauses::PauseMethod,
    scopes::LocalValue,
    syntax::{first_argument, plain_call_arguments, token_text},
};
use lurcher::diagnostic::Problem;

impl Linter<'_> {
    /// Returns the pause that the method called `name` is, unless the game has its own function of that name.
    pub(super) fn pause_method(&self, name: &str) -> Option<PauseMethod> {
        if self.is_game_member(name) { None } else { PauseMethod::named(name) }
    }

    /// Returns the pause that a function calls on its first argument every time. A pause that is under an `if`, or
    /// after a `return`, does not count: such a helper may be meant for both kinds of state.
    pub(super) fn certain_pause(&self, function: &FunctionBody) -> Option<PauseMethod> {
        let Some(ast::Parameter::Name(me)) = function.parameters().iter().next() else {
            return None;
        };
        let me = token_text(me);
        let statements = || function.block().stmts();
        let (position, pause) = statements().enumerate().find_map(|(position, statement)| {
            let Stmt::FunctionCall(call) = statement else { return None };
            Some((position, self.pause_of_call(call, &me)?))
        })?;

        let mut tokens_before = statements().take(position).flat_map(Node::tokens);
        let may_return_first = tokens_before.any(|token| token_text(token) == "return");
        if may_return_first { None } else { Some(pause) }
    }

    /// Returns the pause of a call such as `me:wait(1)` or `helper(me)`, where `me` is the name that the enemy has.
    fn pause_of_call(&self, call: &FunctionCall, me: &str) -> Option<PauseMethod> {
        let Prefix::Name(first) = call.prefix() else { return None };
        match (call.suffixes().next()?, self.prefix_value(call.prefix())) {
            (Suffix::Call(ast::Call::MethodCall(method)), _) if token_text(first) == me => {
                self.pause_method(&token_text(method.name()))
            }
            (
                Suffix::Call(ast::Call::AnonymousCall(arguments)),
                LocalValue::PausingHelper(pause),
            ) => (first_argument_name(arguments)? == me).then_some(pause),
            _ => None,
        }
    }

    /// Checks a call such as `helper(me)` inside a callback. Any other call is ignored.
    pub(super) fn check_helper_call(&mut self, call: &FunctionCall) {
        if let Prefix::Name(helper) = call.prefix()
            && let Some(arguments) = plain_call_arguments(call.suffixes().next())
            && let Some(first) = first_argument_name(arguments)
            && self.scopes.get(&first) == Some(LocalValue::Me)
            && let Some(callback) = self.enclosing_callback()
        {
            self.check_helper(helper, callback.is_step);
        }
    }

    /// Checks that the function called `helper` may be given `me`, either in a step of a sequence or outside one.
    pub(super) fn check_helper(&mut self, helper: &TokenReference, is_in_step: bool) {
        let name = token_text(helper);
        if let Some(LocalValue::PausingHelper(pause)) = self.scopes.get(&name)
            && let Some(Problem { message, help }) = pause.problem(is_in_step)
        {
            let message = format!("{message}, and `{name}` calls it");
            self.report(helper, Problem { message, help });
        }
    }
}

/// Returns the first argument if it is a plain name, as `me` is in `helper(me, 2)`.
fn first_argument_name(arguments: &FunctionArgs) -> Option<String> {
    match first_argument(arguments)? {
        Expression::Var(Var::Name(token)) => Some(token_text(token)),
        _ => None,
    }
}
