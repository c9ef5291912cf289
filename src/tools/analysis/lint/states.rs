//! Finds a behavior's states, its hooks, and the changes of state that they spell out.

use std::ptr;

use full_moon::{
    ast::{self, Expression, FunctionArgs, FunctionBody, Suffix, Var, luau},
    node::Node,
};

use super::{
    syntax::{is_call_of, name, string},
    walk::Walk,
};
use lurcher::diagnostic::{Problem, did_you_mean};

/// A function that the runtime calls.
#[derive(Clone)]
pub(super) struct Called {
    /// The state that it is, or is a step of. A hook has none.
    pub state: Option<String>,
    pub is_step: bool,
}

impl Walk<'_> {
    /// Whether the walk is in a step of a sequence. None if it is in no function that the runtime calls.
    pub(super) fn is_in_step(&self) -> Option<bool> {
        self.within.iter().flatten().next_back().map(|called| called.is_step)
    }

    /// Notes that `value` is what `behavior.PART.NAME` is set to, or `behavior.always`.
    pub(super) fn define(
        &mut self,
        path: &[String],
        value: Result<&FunctionBody, &Expression>,
        node: &impl Node,
    ) {
        let called = match path {
            [.., part, state] if part == "states" => Some(state.clone()),
            [.., part, _] if ["enter", "exit", "on"].contains(&&**part) => None,
            [.., last] if last == "always" => None,
            _ => return,
        };
        if let Some((state, (start, end))) =
            called.clone().zip(node.range()).filter(|_| self.within.is_empty())
        {
            let is_again = self.scopes.is_outermost() && !self.unread.insert(state.clone());
            if let Some((_, first)) =
                self.reading.states.iter().find(|(known, _)| is_again && *known == state)
            {
                let help = format!("this one replaces the one on line {}", first.start());
                self.report_at(
                    start.line() as u32,
                    None,
                    Problem {
                        message: format!("the state `{state}` is defined twice"),
                        help: Some(help),
                    },
                );
            }
            self.reading.states.push((state, start.line() as u32..=end.line() as u32));
        }
        let (mut values, mut is_sequence) = (Vec::from_iter(value.err()), false);
        if let Err(Expression::FunctionCall(call)) = value
            && is_call_of(call, &["sequence"])
            && let Some(Suffix::Call(ast::Call::AnonymousCall(arguments))) = call.suffixes().next()
            && let FunctionArgs::TableConstructor(steps) = &**arguments
        {
            is_sequence = true;
            values = steps
                .fields()
                .iter()
                .filter_map(
                    |step| if let ast::Field::NoKey(step) = step { Some(step) } else { None },
                )
                .collect();
        }
        let mut bodies = Vec::from_iter(value.ok());
        for value in values {
            match value {
                Expression::Function(function) => bodies.push(function.body()),
                Expression::Var(Var::Name(helper)) => self.check_helper(helper, is_sequence),
                Expression::String(next) => self
                    .reading
                    .transitions
                    .extend(string(next).map(|next| (called.clone(), next.to_owned()))),
                _ => {}
            }
        }
        let called = Called { state: called, is_step: is_sequence };
        self.called
            .extend(bodies.into_iter().map(|body| (ptr::from_ref(body).addr(), called.clone())));
    }

    /// `table` is what `states` is set to.
    pub(super) fn define_all(&mut self, table: &Expression) {
        let Expression::TableConstructor(table) = table else { return };
        for field in table.fields() {
            if let ast::Field::NameKey { key, value, .. } = field {
                self.targets.insert(ptr::from_ref(field).addr());
                self.define(&["states".to_owned(), name(key)], Err(value), field);
            }
        }
    }

    /// Checks each state's name that `value` may be.
    pub(super) fn returned(&mut self, value: &Expression, from: &Option<String>) {
        match value {
            Expression::String(token) => {
                let (next, layout) =
                    (string(token).unwrap_or_default(), self.schema.map(|schema| &schema.layout));
                match layout.filter(|layout| layout.state(next.as_bytes()).is_none()) {
                    Some(layout) => self.report(
                        token,
                        Problem {
                            message: format!("`{next}` is not a state of {}", layout.behavior),
                            help: did_you_mean(next, &layout.states),
                        },
                    ),
                    None => self.reading.transitions.push((from.clone(), next.to_owned())),
                }
            }
            Expression::Parentheses { expression, .. } => self.returned(expression, from),
            Expression::BinaryOperator { binop: ast::BinOp::And(_), rhs, .. } => {
                self.returned(rhs, from)
            }
            Expression::BinaryOperator { binop: ast::BinOp::Or(_), lhs, rhs } => {
                [lhs, rhs].into_iter().for_each(|side| self.returned(side, from))
            }
            Expression::IfExpression(choice) => {
                let others = choice
                    .else_if_expressions()
                    .into_iter()
                    .flatten()
                    .map(luau::ElseIfExpression::expression);
                [choice.if_expression(), choice.else_expression()]
                    .into_iter()
                    .chain(others)
                    .for_each(|side| self.returned(side, from));
            }
            Expression::BinaryOperator { binop: ast::BinOp::TwoDots(_), .. }
            | Expression::InterpolatedString(_) => self.builds_names = true,
            Expression::FunctionCall(call) if call.to_string().contains("format") => {
                self.builds_names = true
            }
            _ => {}
        }
    }
}
