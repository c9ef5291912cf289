//! The walk over a file's syntax tree: which checks run at each kind of node, and how scopes open and close.

use full_moon::{
    ast::{self, Expression, FunctionArgs, FunctionBody, Prefix, Var, luau},
    visitors::Visitor,
};

use super::{
    linter::Linter,
    scopes::LocalValue,
    syntax::{address, first_argument, plain_call_arguments, token_text},
};

impl Visitor for Linter<'_> {
    fn visit_block(&mut self, block: &ast::Block) {
        self.scopes.enter(block);
    }

    fn visit_block_end(&mut self, block: &ast::Block) {
        self.scopes.leave(block);
    }

    fn visit_repeat(&mut self, repeat: &ast::Repeat) {
        self.scopes.extend_past_end(repeat.block());
    }

    fn visit_repeat_end(&mut self, repeat: &ast::Repeat) {
        self.scopes.leave(repeat.block());
    }

    fn visit_generic_for(&mut self, for_loop: &ast::GenericFor) {
        let variables = for_loop.names().iter().map(|name| (token_text(name), LocalValue::Unknown));
        self.scopes.declare_in(for_loop.block(), variables);
    }

    fn visit_numeric_for(&mut self, for_loop: &ast::NumericFor) {
        let variable = (token_text(for_loop.index_variable()), LocalValue::Unknown);
        self.scopes.declare_in(for_loop.block(), [variable]);
    }

    // A local comes into scope at the end of its statement, so its own value cannot refer to it.
    fn visit_local_assignment_end(&mut self, local: &ast::LocalAssignment) {
        self.declare_locals(local.names(), local.expressions());
    }

    fn visit_const_assignment_end(&mut self, local: &luau::ConstAssignment) {
        self.declare_locals(local.names(), local.expressions());
    }

    fn visit_local_function(&mut self, function: &ast::LocalFunction) {
        self.declare_local_function(function.name(), function.body());
    }

    fn visit_const_function(&mut self, function: &luau::ConstFunction) {
        self.declare_local_function(function.name(), function.body());
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let mut first_value = None;
        if let Some(first) = function.name().names().iter().next() {
            self.check_name(first);
            first_value = self.scopes.get(&token_text(first));
        }

        if function.name().method_name().is_some() {
            let implicit_self = ("self".to_owned(), LocalValue::Unknown);
            self.scopes.declare_in(function.body().block(), [implicit_self]);
        } else if first_value == Some(LocalValue::Behavior) {
            self.define_by_declaration(function);
        }
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        for (target, value) in assignment.variables().iter().zip(assignment.expressions()) {
            match target {
                Var::Name(token) => self.scopes.forget_value(&token_text(token)),
                Var::Expression(target) => self.define_by_assignment(target, value, assignment),
                _ => {}
            }
        }
    }

    fn visit_field(&mut self, field: &ast::Field) {
        self.track_key_mention(field);
    }

    fn visit_function_args(&mut self, arguments: &FunctionArgs) {
        self.track_argument_mention(arguments);
    }

    fn visit_function_body(&mut self, body: &FunctionBody) {
        let callback = self.upcoming_callbacks.remove(&address(body));
        self.declare_parameters(body, callback.is_some());
        self.enclosing_functions.push(callback);
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.enclosing_functions.pop();
    }

    /// What a callback returns is the state to enter next.
    fn visit_return(&mut self, statement: &ast::Return) {
        if let Some(Some(callback)) = self.enclosing_functions.last().cloned()
            && let Some(value) = statement.returns().iter().next()
        {
            self.check_returned_state(value, callback.state.as_deref());
        }
    }

    fn visit_expression(&mut self, expression: &Expression) {
        self.track_expression_mention(expression);
    }

    fn visit_var(&mut self, var: &Var) {
        match var {
            Var::Name(token) => self.check_name(token),
            Var::Expression(var) => {
                self.track_state_read(var);
                self.check_member(var.prefix(), var.suffixes().next(), false);
            }
            _ => {}
        }
    }

    fn visit_var_expression(&mut self, var: &ast::VarExpression) {
        self.check_calls(var.prefix(), var.suffixes());
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(token) = prefix {
            self.check_name(token);
        }
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        self.define_by_behavior_call(call);
        self.define_loose_steps(call);
        self.check_member(call.prefix(), call.suffixes().next(), is_dot_call_without_self(call));
        self.check_calls(call.prefix(), call.suffixes());
        self.check_helper_call(call);
    }
}

/// Returns whether `call` is like `me.push(force)`, which has a dot and is sure not to pass `me` itself.
/// `me.push(me, force)` is the same as `me:push(force)`, by whatever name `me` goes.
fn is_dot_call_without_self(call: &ast::FunctionCall) -> bool {
    let Some(arguments) = plain_call_arguments(call.suffixes().nth(1)) else { return false };
    match (first_argument(arguments), arguments) {
        (Some(Expression::TypeAssertion { .. } | Expression::Parentheses { .. }), _) => false,
        (Some(Expression::Var(Var::Name(first))), FunctionArgs::Parentheses { arguments, .. }) => {
            let is_owner = matches!(call.prefix(), Prefix::Name(owner) if token_text(owner) == token_text(first));
            arguments.len() == 1 && !is_owner
        }
        _ => true,
    }
}
