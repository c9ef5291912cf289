//! Declares locals and parameters, and works out from each declaration what the local holds.

use full_moon::{
    ast::{self, Expression, FunctionBody, Suffix, punctuated::Punctuated},
    tokenizer::TokenReference,
};

use super::{
    linter::Linter,
    scopes::LocalValue,
    syntax::{is_call_of, token_text},
    types::type_of,
};

/// The methods of `me` that return a body.
const BODY_FINDERS: [&str; 4] = ["nearest", "target", "look_for", "body_ahead"];

impl Linter<'_> {
    /// Declares the locals of `local a, b = x, y`.
    pub(super) fn declare_locals(
        &mut self,
        names: &Punctuated<TokenReference>,
        values: &Punctuated<Expression>,
    ) {
        // Every value is worked out first, since none of the new locals is in scope for any of them.
        let known: Vec<_> =
            names.iter().zip(values).map(|(name, value)| self.local_value(name, value)).collect();
        for (position, name) in names.iter().enumerate() {
            let value = known.get(position).copied().unwrap_or(LocalValue::Unknown);
            self.scopes.declare(token_text(name), value);
        }
    }

    pub(super) fn declare_local_function(&mut self, name: &TokenReference, body: &FunctionBody) {
        let value = self.function_value(name, body);
        self.scopes.declare(token_text(name), value);
    }

    /// Declares a function's parameters. A callback gets `me`, the params and the memory, under any names. Any other
    /// function is taken to get `me` if that is the name of its first parameter, and then `mem` is the memory.
    pub(super) fn declare_parameters(&mut self, body: &FunctionBody, is_callback: bool) {
        let mut names = Vec::new();
        for parameter in body.parameters() {
            if let ast::Parameter::Name(token) = parameter {
                names.push(token_text(token));
            }
        }

        let parameters = names.iter().enumerate().map(|(position, name)| {
            let value = match (is_callback, position, name.as_str()) {
                (true, 0, _) | (false, 0, "me") => LocalValue::Me,
                (true, 1, _) => LocalValue::Params,
                (true, 2, _) => LocalValue::Memory,
                (false, _, "mem") if names[0] == "me" => LocalValue::Memory,
                _ => LocalValue::Unknown,
            };
            (name.clone(), value)
        });
        self.scopes.declare_in(body.block(), parameters);
    }

    /// Returns what `local name = value` makes the name hold.
    fn local_value(&self, name: &TokenReference, value: &Expression) -> LocalValue {
        match value {
            Expression::FunctionCall(call) if is_call_of(call, &["behavior"]) => {
                LocalValue::Behavior
            }
            Expression::FunctionCall(call) if self.finds_body(call) => LocalValue::Body,
            _ if self.reassigned.contains(&token_text(name)) => LocalValue::Unknown,
            Expression::Function(function) => self.function_value(name, function.body()),
            _ => type_of(value, &|part| self.look_up_type(part))
                .map_or(LocalValue::Unknown, LocalValue::Typed),
        }
    }

    /// Returns what a local holds that is declared as the function `body`.
    fn function_value(&self, name: &TokenReference, body: &FunctionBody) -> LocalValue {
        if self.reassigned.contains(&token_text(name)) {
            return LocalValue::Unknown;
        }
        self.certain_pause(body).map_or(LocalValue::Unknown, LocalValue::PausingHelper)
    }

    /// Returns whether `call` is one such as `me:nearest("player")`.
    fn finds_body(&self, call: &ast::FunctionCall) -> bool {
        let suffixes: Vec<_> = call.suffixes().collect();
        let [Suffix::Call(ast::Call::MethodCall(method))] = suffixes[..] else { return false };
        let method = token_text(method.name());
        BODY_FINDERS.contains(&&*method)
            && self.prefix_value(call.prefix()) == LocalValue::Me
            && !self.is_game_member(&method)
    }
}
