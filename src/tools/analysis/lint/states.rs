//! Finds a behavior's states and hooks, and the changes of state that they spell out.
//!
//! It reports a state that is defined twice, a state that nothing enters, and a returned name that is not a state.

use full_moon::{
    ast::{self, BinOp, Expression, FunctionArgs, FunctionBody, Var},
    node::Node,
};

use super::{
    linter::{Linter, ScriptCallback},
    scopes::LocalValue,
    syntax::{
        address, field_name, first_argument, is_call_of, plain_call_arguments, string_literal,
        token_text,
    },
};
use lurcher::diagnostic::{Problem, did_you_mean};

/// What a script sets a state or a hook to.
#[derive(Clone, Copy)]
enum CallbackSource<'t> {
    /// The function of `function enemy.states.hunt() ... end`.
    Declared(&'t FunctionBody),
    /// The value of `enemy.states.hunt = ...`, or of a field in a table of states.
    Assigned(&'t Expression),
}

// The definitions of states and hooks.
impl Linter<'_> {
    /// Handles `function enemy.states.hunt() ... end`, where `enemy` is known to be the behavior.
    pub(super) fn define_by_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let path: Vec<_> = function.name().names().iter().map(token_text).collect();
        self.define(&path, CallbackSource::Declared(function.body()), function);
    }

    /// Handles an assignment outside any function to a part of the behavior, such as `enemy.states.hunt = value`.
    pub(super) fn define_by_assignment(
        &mut self,
        target: &ast::VarExpression,
        value: &Expression,
        assignment: &ast::Assignment,
    ) {
        if !self.enclosing_functions.is_empty()
            || self.prefix_value(target.prefix()) != LocalValue::Behavior
        {
            return;
        }
        let path: Option<Vec<_>> =
            target.suffixes().map(|suffix| field_name(suffix).map(token_text)).collect();
        let Some(path) = path else { return };

        self.state_usage.definitions.insert(address(target));
        if path == ["states"] {
            self.define_states(value);
        }
        self.define(&path, CallbackSource::Assigned(value), assignment);
    }

    /// Handles the states of `behavior { states = { ... } }`. Any other call is ignored.
    pub(super) fn define_by_behavior_call(&mut self, call: &ast::FunctionCall) {
        if !is_call_of(call, &["behavior"]) {
            return;
        }
        let Some(arguments) = plain_call_arguments(call.suffixes().next()) else { return };
        let table = match (arguments, first_argument(arguments)) {
            (FunctionArgs::TableConstructor(table), _)
            | (_, Some(Expression::TableConstructor(table))) => table,
            _ => return,
        };

        for field in table.fields() {
            if let ast::Field::NameKey { key, value, .. } = field
                && token_text(key) == "states"
            {
                self.define_states(value);
            }
        }
    }

    /// Defines each state in `table`, which is what `states` is set to.
    fn define_states(&mut self, table: &Expression) {
        let Expression::TableConstructor(table) = table else { return };
        for field in table.fields() {
            if let ast::Field::NameKey { key, value, .. } = field {
                self.state_usage.definitions.insert(address(field));
                let path = ["states".to_owned(), token_text(key)];
                self.define(&path, CallbackSource::Assigned(value), field);
            }
        }
    }

    /// Records what the part of the behavior at `path` is set to, if that part is a state, a hook or an event handler.
    /// `definition` is the whole statement or table field.
    fn define(&mut self, path: &[String], source: CallbackSource, definition: &impl Node) {
        let state = match path {
            [.., part, state] if part == "states" => Some(state.clone()),
            [.., part, _] if ["enter", "exit", "on"].contains(&&**part) => None,
            [.., last] if last == "always" => None,
            _ => return,
        };
        if let Some(state) = &state
            && self.enclosing_functions.is_empty()
        {
            self.add_state(state, definition);
        }

        let callback = ScriptCallback { state, is_step: false };
        match source {
            CallbackSource::Declared(body) => {
                self.upcoming_callbacks.insert(address(body), callback);
            }
            CallbackSource::Assigned(value) => self.define_callback(value, &callback),
        }
    }

    /// Records the lines of a state, and reports the state if it replaces an earlier definition.
    fn add_state(&mut self, state: &str, definition: &impl Node) {
        let Some((start, end)) = definition.range() else { return };
        let first_line = start.line() as u32;

        // A definition inside a block such as `if` may never run, so it is not certain to replace anything.
        if self.scopes.is_top_level() {
            let is_repeated = !self.state_usage.unread.insert(state.to_owned());
            let earlier = self.findings.states.iter().find(|(name, _)| name == state);
            if is_repeated && let Some((_, earlier_lines)) = earlier {
                let message = format!("the state `{state}` is defined twice");
                let help = format!("this one replaces the one on line {}", earlier_lines.start());
                self.report_at(first_line, None, Problem { message, help: Some(help) });
            }
        }
        self.findings.states.push((state.to_owned(), first_line..=end.line() as u32));
    }

    /// Handles a `value` given as a callback: a function, a sequence, the name of a helper, or the name of
    /// the next state.
    fn define_callback(&mut self, value: &Expression, callback: &ScriptCallback) {
        match value {
            Expression::Function(function) => {
                self.upcoming_callbacks.insert(address(function.body()), callback.clone());
            }
            Expression::Var(Var::Name(helper)) => self.check_helper(helper, callback.is_step),
            Expression::FunctionCall(call) => {
                let step = ScriptCallback { is_step: true, ..callback.clone() };
                for item in steps_of(call) {
                    self.define_callback(item, &step);
                }
            }
            Expression::String(token) => {
                if let Some(next) = string_literal(token) {
                    self.findings.transitions.push((callback.state.clone(), next.to_owned()));
                }
            }
            _ => {}
        }
    }
}

/// Returns the items of `sequence { ... }`, or the one of `step("name", ...)`. Any other call has none.
fn steps_of(call: &ast::FunctionCall) -> Vec<&Expression> {
    match plain_call_arguments(call.suffixes().next()) {
        Some(FunctionArgs::TableConstructor(table)) if is_call_of(call, &["sequence"]) => {
            let items = table.fields().iter().filter_map(|field| match field {
                ast::Field::NoKey(step) => Some(step),
                _ => None,
            });
            items.collect()
        }
        Some(FunctionArgs::Parentheses { arguments, .. }) if is_call_of(call, &["step"]) => {
            arguments.iter().skip(1).collect()
        }
        _ => Vec::new(),
    }
}

impl Linter<'_> {
    /// Handles the steps of a sequence that is no state itself, such as one that a helper returns.
    pub(super) fn define_loose_steps(&mut self, call: &ast::FunctionCall) {
        let is_global = |name: &str| self.scopes.get(name).is_none();
        if !is_global("sequence") || !is_global("step") {
            return;
        }
        for item in steps_of(call) {
            if let Expression::Function(function) = item {
                let step = ScriptCallback { state: None, is_step: true };
                self.upcoming_callbacks.entry(address(function.body())).or_insert(step);
            }
        }
    }
}

// The uses of states.
impl Linter<'_> {
    /// Checks each name of a state that a returned `value` may be, and records the change from the state `from`.
    pub(super) fn check_returned_state(&mut self, value: &Expression, from: Option<&str>) {
        match value {
            Expression::String(token) => {
                let next = string_literal(token).unwrap_or_default();
                if let Some(layout) = self.schema.map(|schema| &schema.layout)
                    && layout.state_index(next.as_bytes()).is_none()
                {
                    let message = format!("`{next}` is not a state of {}", layout.behavior);
                    self.report(
                        token,
                        Problem { message, help: did_you_mean(next, &layout.states) },
                    );
                } else {
                    self.findings.transitions.push((from.map(str::to_owned), next.to_owned()));
                }
            }
            Expression::Parentheses { expression, .. } => {
                self.check_returned_state(expression, from)
            }
            Expression::BinaryOperator { binop: BinOp::And(_), rhs, .. } => {
                self.check_returned_state(rhs, from);
            }
            Expression::BinaryOperator { binop: BinOp::Or(_), lhs, rhs } => {
                self.check_returned_state(lhs, from);
                self.check_returned_state(rhs, from);
            }
            Expression::IfExpression(choice) => {
                self.check_returned_state(choice.if_expression(), from);
                self.check_returned_state(choice.else_expression(), from);
                for else_if in choice.else_if_expressions().into_iter().flatten() {
                    self.check_returned_state(else_if.expression(), from);
                }
            }
            Expression::FunctionCall(call) if call.to_string().contains("format") => {
                self.state_usage.has_computed_names = true;
            }
            _ if builds_string(value) => self.state_usage.has_computed_names = true,
            _ => {}
        }
    }

    /// Counts a table's key as a mention, since `me:choose { rest = 1 }` may enter the state `rest`.
    pub(super) fn track_key_mention(&mut self, field: &ast::Field) {
        if let ast::Field::NameKey { key, .. } = field
            && !self.state_usage.definitions.contains(&address(field))
        {
            self.state_usage.mentioned.insert(token_text(key));
        }
    }

    /// Counts the string of a call such as `f "rest"` as a mention. The tree does not have it as an expression.
    pub(super) fn track_argument_mention(&mut self, arguments: &FunctionArgs) {
        if let FunctionArgs::String(token) = arguments
            && let Some(text) = string_literal(token)
        {
            self.state_usage.mentioned.insert(text.to_owned());
        }
    }

    /// Counts the states that a string may name as mentioned.
    pub(super) fn track_expression_mention(&mut self, expression: &Expression) {
        // A string that is built, such as `"phase" .. n`, may name any state that starts as the string does.
        if builds_string(expression)
            && let Some(schema) = self.schema
            && let Some(first_token) = expression.tokens().next()
        {
            let first_text = token_text(first_token);
            let prefix = first_text.trim_matches(['"', '\'', '`', '{']);
            let states = schema.layout.states.iter().filter(|state| state.starts_with(prefix));
            self.state_usage.mentioned.extend(states.cloned());
        }

        // A state that only names itself is still never entered.
        if let Expression::String(token) = expression
            && let Some(text) = string_literal(token)
        {
            let mut callbacks = self.enclosing_functions.iter().flatten();
            if callbacks.find_map(|callback| callback.state.as_deref()) != Some(text) {
                self.state_usage.mentioned.insert(text.to_owned());
            }
        }
    }

    /// Counts a chain that ends with `.name` as reading the state of that name, unless the chain defines the state.
    pub(super) fn track_state_read(&mut self, var: &ast::VarExpression) {
        if let Some(name) = var.suffixes().last().and_then(field_name)
            && !self.state_usage.definitions.contains(&address(var))
        {
            self.state_usage.unread.remove(&token_text(name));
        }
    }

    /// Reports each state that nothing enters, once the whole file has been walked. `required_texts` are the texts of
    /// the modules that the file requires, which may enter its states too.
    pub(super) fn check_states_are_entered(&mut self, required_texts: &[&str]) {
        let Some(schema) = self.schema else { return };
        if self.state_usage.has_computed_names {
            return;
        }

        let start_state = &schema.layout.states[schema.start_state];
        for (state, lines) in self.findings.states.clone() {
            let may_be_entered = state == *start_state
                || self.state_usage.mentioned.contains(&state)
                || required_texts.iter().any(|text| text.contains(&state));
            if !may_be_entered {
                let message = format!("nothing enters the state `{state}`");
                let help = format!("return \"{state}\" from another state, or remove it");
                self.report_at(*lines.start(), None, Problem { message, help: Some(help) });
            }
        }
    }
}

/// Returns whether `value` is a concatenation or an interpolated string.
fn builds_string(value: &Expression) -> bool {
    matches!(
        value,
        Expression::BinaryOperator { binop: BinOp::TwoDots(_), .. }
            | Expression::InterpolatedString(_)
    )
}
