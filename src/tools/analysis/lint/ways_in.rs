//! Finds the places at which a script may choose a state, each with the conditions that guard it.

use std::ops::RangeInclusive;

use full_moon::{
    ast::{self, Expression},
    node::Node,
    visitors::Visitor,
};

use super::syntax::{self, is_call_of, string_literal, token_text};

type Lines = RangeInclusive<u32>;

/// A place at which a script names a state, so that it may enter that state.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct WayIn {
    /// The state's name, or its start if the rest is worked out, as in `"phase" .. number`. It is empty if all of it is.
    name: String,
    is_whole_name: bool,
    pub line: u32,
    /// The part of the script that the place is in, such as `guard.states.chase`.
    pub owner: String,
    /// The lines of the function that the place is in. The name at the end of a sequence is in none.
    pub function_lines: Option<Lines>,
    /// The lines of each condition and loop that decides whether the place is reached, from the outermost in.
    pub guards: Vec<Lines>,
}

impl WayIn {
    /// Returns whether the whole name is worked out, so that the place may lead to any state.
    pub fn is_computed(&self) -> bool {
        self.name.is_empty()
    }

    /// Returns whether the place is in a state, a handler or `always`, as opposed to a helper.
    pub fn is_in_state_or_hook(&self) -> bool {
        self.owner.split('.').any(|part| ["states", "on", "always"].contains(&part))
    }

    pub fn leads_to(&self, state: &str) -> bool {
        if self.is_whole_name { state == self.name } else { state.starts_with(&self.name) }
    }
}

/// Returns each value that a function of the script returns and that may be a string, each option of a `choose`, and each name that ends a
/// sequence. Not all of them need be states. Luau must have compiled `text`.
pub(crate) fn ways_in(text: &str) -> Vec<WayIn> {
    let find = |tree: &ast::Ast| {
        let mut finder = Finder::default();
        finder.visit_ast(tree);
        finder.finish()
    };
    syntax::with_tree(text, find).unwrap_or_default()
}

/// A part of the text, from its first byte to its last.
type Span = RangeInclusive<usize>;

/// Collects the names, and the parts of the script that may enclose them. Outer parts are listed before inner ones.
#[derive(Default)]
struct Finder {
    /// Each name, with whether it is whole, its byte and its line.
    names: Vec<(String, bool, usize, u32)>,
    /// Each declaration, assignment or field that gives a name to a part of the script.
    owners: Vec<(Span, String)>,
    functions: Vec<(Span, Lines)>,
    /// The part that each guard decides on, and the guard's own lines.
    guards: Vec<(Span, Lines)>,
}

fn span_of(node: &impl Node) -> Option<Span> {
    node.range().map(|(start, end)| start.bytes()..=end.bytes())
}

fn lines_of(node: &impl Node) -> Option<Lines> {
    node.range().map(|(start, end)| start.line() as u32..=end.line() as u32)
}

impl Finder {
    fn finish(self) -> Vec<WayIn> {
        let way_in = |(name, is_whole_name, byte, line): &(String, bool, usize, u32)| {
            let function = self.functions.iter().rfind(|(span, _)| span.contains(byte));
            let function_start = function.map_or(0, |(span, _)| *span.start());
            let owners = self.owners.iter().filter(|(span, _)| span.contains(byte));
            let guards = self.guards.iter().filter(|(span, _)| span.contains(byte));
            WayIn {
                name: name.clone(),
                is_whole_name: *is_whole_name,
                line: *line,
                owner: owners.map(|(_, name)| &**name).collect::<Vec<_>>().join("."),
                function_lines: function.map(|(_, lines)| lines.clone()),
                guards: guards
                    .filter(|(span, _)| *span.start() >= function_start)
                    .map(|(_, lines)| lines.clone())
                    .collect(),
            }
        };
        self.names.iter().map(way_in).collect()
    }

    fn add_name(&mut self, name: &str, is_whole: bool, node: &impl Node) {
        if let Some(start) = node.start_position() {
            self.names.push((name.to_owned(), is_whole, start.bytes(), start.line() as u32));
        }
    }

    /// Adds each string that `value` may come to.
    fn add_names_in(&mut self, value: &Expression) {
        match value {
            Expression::String(token) => {
                self.add_name(string_literal(token).unwrap_or_default(), true, token)
            }
            Expression::Parentheses { expression, .. } => self.add_names_in(expression),
            Expression::BinaryOperator { binop: ast::BinOp::And(_), rhs, .. } => {
                self.add_names_in(rhs)
            }
            Expression::BinaryOperator { binop: ast::BinOp::Or(_), lhs, rhs } => {
                self.add_names_in(lhs);
                self.add_names_in(rhs);
            }
            Expression::BinaryOperator { binop: ast::BinOp::TwoDots(_), lhs, .. } => {
                if let Expression::String(token) = &**lhs {
                    self.add_name(string_literal(token).unwrap_or_default(), false, token);
                }
            }
            Expression::IfExpression(choice) => {
                self.add_names_in(choice.if_expression());
                for else_if in choice.else_if_expressions().into_iter().flatten() {
                    self.add_names_in(else_if.expression());
                }
                self.add_names_in(choice.else_expression());
            }
            Expression::Var(_)
            | Expression::FunctionCall(_)
            | Expression::InterpolatedString(_) => {
                self.add_name("", false, value);
            }
            _ => {}
        }
    }

    fn is_in_function(&self, node: &impl Node) -> bool {
        span_of(node)
            .is_some_and(|own| self.functions.iter().any(|(span, _)| span.contains(own.start())))
    }

    fn add_owner(&mut self, node: &impl Node, name: String) {
        self.owners.extend(span_of(node).map(|span| (span, name)));
    }

    /// Records that `condition` decides on everything from its own end to the end of `statement`.
    fn add_guard(&mut self, condition: &impl Node, statement: &impl Node) {
        if let (Some(own), Some(whole), Some(lines)) =
            (span_of(condition), span_of(statement), lines_of(condition))
        {
            self.guards.push((*own.end()..=*whole.end(), lines));
        }
    }
}

/// Returns a node's tokens with nothing between them.
fn compact_text(node: &impl Node) -> String {
    node.tokens().map(token_text).collect()
}

/// Returns the table that is the first argument of a call.
fn table_argument(arguments: &ast::FunctionArgs) -> Option<&ast::TableConstructor> {
    match (arguments, syntax::first_argument(arguments)) {
        (ast::FunctionArgs::TableConstructor(table), _)
        | (_, Some(Expression::TableConstructor(table))) => Some(table),
        _ => None,
    }
}

impl Visitor for Finder {
    fn visit_return(&mut self, statement: &ast::Return) {
        statement.returns().iter().take(1).for_each(|value| self.add_names_in(value));
    }

    fn visit_method_call(&mut self, call: &ast::MethodCall) {
        let options = table_argument(call.args()).filter(|_| token_text(call.name()) == "choose");
        for field in options.into_iter().flat_map(ast::TableConstructor::fields) {
            if let ast::Field::NameKey { key, .. } = field {
                self.add_name(&token_text(key), true, key);
            }
        }
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        let arguments = syntax::plain_call_arguments(call.suffixes().next());
        let steps = arguments.and_then(table_argument).filter(|_| is_call_of(call, &["sequence"]));
        for field in steps.into_iter().flat_map(ast::TableConstructor::fields) {
            if let ast::Field::NoKey(step) = field
                && matches!(step, Expression::String(_))
            {
                self.add_names_in(step);
            }
        }
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        self.add_owner(function, compact_text(function.name()));
    }

    fn visit_local_function(&mut self, function: &ast::LocalFunction) {
        self.add_owner(function, token_text(function.name()));
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        if let Some(target) = assignment.variables().iter().next()
            && !self.is_in_function(assignment)
        {
            self.add_owner(assignment, compact_text(target));
        }
    }

    fn visit_field(&mut self, field: &ast::Field) {
        if let ast::Field::NameKey { key, value, .. } = field
            && matches!(
                **value,
                Expression::Function(_)
                    | Expression::TableConstructor(_)
                    | Expression::FunctionCall(_)
            )
            && !self.is_in_function(field)
        {
            self.add_owner(field, token_text(key));
        }
    }

    fn visit_function_body(&mut self, body: &ast::FunctionBody) {
        self.functions.extend(span_of(body).zip(lines_of(body)));
    }

    fn visit_if(&mut self, statement: &ast::If) {
        self.add_guard(statement.condition(), statement);
        for else_if in statement.else_if().into_iter().flatten() {
            self.add_guard(else_if.condition(), statement);
        }
    }

    fn visit_while(&mut self, statement: &ast::While) {
        self.add_guard(statement.condition(), statement);
    }

    fn visit_numeric_for(&mut self, statement: &ast::NumericFor) {
        self.add_guard(statement.end(), statement);
    }

    fn visit_generic_for(&mut self, statement: &ast::GenericFor) {
        self.add_guard(statement.expressions(), statement);
    }
}
