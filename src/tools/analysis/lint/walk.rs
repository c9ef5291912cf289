//! One pass over a file's tree. It reports only what it is sure of.

use std::{
    collections::{BTreeMap, BTreeSet},
    ptr,
};

use full_moon::{
    ast::{self, Expression, FunctionArgs, FunctionBody, Prefix, Suffix, Var, luau},
    node::Node,
    tokenizer::TokenReference,
    visitors::Visitor,
};

use super::{
    Reading,
    scopes::{Holds, Scopes},
    states::Called,
    syntax::{assigned_names, first_argument, is_call_of, name, string},
};
use lurcher::{
    Diagnostic, Vocabulary,
    diagnostic::Problem,
    introspect::{ApiSymbol, Schema, SymbolScope, words},
};

const MAX_PROBLEMS: usize = 100;

pub(super) struct Walk<'a> {
    file: String,
    text: &'a str,
    pub(super) schema: Option<&'a Schema>,
    pub(super) vocabulary: &'a Vocabulary,
    /// Global, of a body, of `me`, and of a vector or a node.
    pub(super) words: [Vec<ApiSymbol>; 4],
    pub(super) scopes: Scopes,
    /// The names whose first value tells nothing, since they get another somewhere.
    pub(super) assigned: BTreeSet<String>,
    /// By the address of their bodies.
    pub(super) called: BTreeMap<usize, Called>,
    /// The functions that the walk is in, with what each is if the runtime calls it.
    pub(super) within: Vec<Option<Called>>,
    /// Strings and keys, which may name a state.
    mentioned: BTreeSet<String>,
    /// Whether the name of some state is worked out as it runs.
    pub(super) builds_names: bool,
    /// The states that have been defined for certain, and not read since.
    pub(super) unread: BTreeSet<String>,
    /// The addresses of the fields and the variables that define states.
    pub(super) targets: BTreeSet<usize>,
    pub(super) reading: Reading,
}

impl<'a> Walk<'a> {
    pub fn new(
        file: String,
        text: &'a str,
        schema: Option<&'a Schema>,
        vocabulary: &'a Vocabulary,
        tree: &ast::Ast,
    ) -> Self {
        let words = [SymbolScope::Global, SymbolScope::Body, SymbolScope::Me, SymbolScope::Other]
            .map(|scope| words(scope, vocabulary));
        let (scopes, called, within, mentioned, targets, reading) = Default::default();
        Self {
            file,
            text,
            schema,
            vocabulary,
            words,
            scopes,
            assigned: assigned_names(tree),
            called,
            within,
            mentioned,
            builds_names: false,
            unread: BTreeSet::new(),
            targets,
            reading,
        }
    }

    /// `others` are the texts of the modules that it requires.
    pub fn finish(mut self, others: &[&str]) -> Reading {
        let start = self
            .schema
            .filter(|_| !self.builds_names)
            .map(|schema| &schema.layout.states[schema.start]);
        for (state, lines) in self.reading.states.clone() {
            let is_entered = |start: &String| {
                *start == state
                    || self.mentioned.contains(&state)
                    || others.iter().any(|text| text.contains(&state))
            };
            if !start.is_none_or(is_entered) {
                let help = format!("return \"{state}\" from another state, or remove it");
                self.report_at(
                    *lines.start(),
                    None,
                    Problem {
                        message: format!("nothing enters the state `{state}`"),
                        help: Some(help),
                    },
                );
            }
        }
        self.reading.problems.sort_by_key(|problem| (problem.line, problem.column));
        self.reading
    }

    pub(super) fn report_at(
        &mut self,
        line: u32,
        column: Option<u32>,
        Problem { message, help }: Problem,
    ) {
        if self.reading.problems.len() < MAX_PROBLEMS {
            self.reading.problems.push(
                Diagnostic::error(&self.file, message).with_help(help).at(self.text, line, column),
            );
        }
    }

    pub(super) fn report(&mut self, token: &TokenReference, problem: Problem) {
        let at = token.token().start_position();
        self.report_at(
            at.line() as u32,
            Some(at.character() as u32 + u32::from(string(token).is_some())),
            problem,
        );
    }
}

impl Visitor for Walk<'_> {
    fn visit_block(&mut self, block: &ast::Block) {
        self.scopes.enter(block);
    }

    fn visit_block_end(&mut self, block: &ast::Block) {
        self.scopes.leave(block);
    }

    fn visit_repeat(&mut self, repeat: &ast::Repeat) {
        self.scopes.linger(repeat.block());
    }

    fn visit_repeat_end(&mut self, repeat: &ast::Repeat) {
        self.scopes.leave(repeat.block());
    }

    fn visit_generic_for(&mut self, each: &ast::GenericFor) {
        self.scopes
            .promise(each.block(), each.names().iter().map(|token| (name(token), Holds::Anything)));
    }

    fn visit_numeric_for(&mut self, each: &ast::NumericFor) {
        self.scopes.promise(each.block(), [(name(each.index_variable()), Holds::Anything)]);
    }

    fn visit_local_assignment_end(&mut self, local: &ast::LocalAssignment) {
        self.declare(local.names(), local.expressions());
    }

    fn visit_const_assignment_end(&mut self, local: &luau::ConstAssignment) {
        self.declare(local.names(), local.expressions());
    }

    fn visit_local_function(&mut self, function: &ast::LocalFunction) {
        self.declare_function(function.name(), function.body());
    }

    fn visit_const_function(&mut self, function: &luau::ConstFunction) {
        self.declare_function(function.name(), function.body());
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let names = function.name().names();
        names.iter().take(1).for_each(|first| self.use_name(first));
        match function.name().method_name() {
            Some(_) => {
                self.scopes.promise(function.body().block(), [("self".to_owned(), Holds::Anything)])
            }
            None if names
                .iter()
                .next()
                .and_then(|first| self.scopes.get(&name(first)))
                .is_none_or(|holds| *holds != Holds::Behavior) => {}
            None => self.define(
                &names.iter().map(name).collect::<Vec<_>>(),
                Ok(function.body()),
                function,
            ),
        }
    }

    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        for (target, value) in assignment.variables().iter().zip(assignment.expressions()) {
            match target {
                Var::Name(token) => self
                    .scopes
                    .get(&name(token))
                    .into_iter()
                    .for_each(|holds| *holds = Holds::Anything),
                Var::Expression(target) => {
                    let step = |suffix: &Suffix| {
                        if let Suffix::Index(ast::Index::Dot { name: token, .. }) = suffix {
                            name(token)
                        } else {
                            "[]".to_owned()
                        }
                    };
                    let path: Vec<_> = target.suffixes().map(step).collect();
                    if self.within.is_empty()
                        && self.holds(target.prefix()) == Holds::Behavior
                        && path.iter().all(|step| step != "[]")
                    {
                        self.targets.insert(ptr::from_ref(&**target).addr());
                        if path == ["states"] {
                            self.define_all(value)
                        }
                        self.define(&path, Err(value), assignment);
                    }
                }
                _ => {}
            }
        }
    }

    fn visit_field(&mut self, field: &ast::Field) {
        let ast::Field::NameKey { key, .. } = field else { return };
        if !self.targets.contains(&ptr::from_ref(field).addr()) {
            self.mentioned.insert(name(key));
        }
    }

    fn visit_function_args(&mut self, arguments: &FunctionArgs) {
        if let FunctionArgs::String(token) = arguments {
            self.mentioned.extend(string(token).map(str::to_owned));
        }
    }

    /// A function that the runtime calls is known by that, and a helper by a first argument `me`.
    fn visit_function_body(&mut self, body: &FunctionBody) {
        let called = self.called.remove(&ptr::from_ref(body).addr());
        let names: Vec<_> = body
            .parameters()
            .iter()
            .filter_map(|own| {
                if let ast::Parameter::Name(token) = own { Some(name(token)) } else { None }
            })
            .collect();
        let holds = |(position, name): (usize, &String)| match (called.is_some(), position, &**name)
        {
            (true, 0, _) | (false, 0, "me") => Holds::Me,
            (true, 1, _) => Holds::Params,
            (true, 2, _) => Holds::Memory,
            (false, _, "mem") if names[0] == "me" => Holds::Memory,
            _ => Holds::Anything,
        };
        self.scopes
            .promise(body.block(), names.iter().cloned().zip(names.iter().enumerate().map(holds)));
        self.within.push(called);
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        self.within.pop();
    }

    fn visit_return(&mut self, statement: &ast::Return) {
        if let Some(Some(Called { state: from, .. })) = self.within.last().cloned() {
            statement.returns().iter().take(1).for_each(|value| self.returned(value, &from));
        }
    }

    fn visit_expression(&mut self, expression: &Expression) {
        if let Some(start) = expression.tokens().next().filter(|_| {
            matches!(
                expression,
                Expression::BinaryOperator { binop: ast::BinOp::TwoDots(_), .. }
                    | Expression::InterpolatedString(_)
            )
        }) {
            let start = name(start);
            let start = start.trim_matches(['"', '\'', '`', '{']);
            let states = self.schema.iter().flat_map(|schema| &schema.layout.states);
            self.mentioned.extend(states.filter(|state| state.starts_with(start)).cloned());
        }
        let own = self.within.iter().flatten().find_map(|called| called.state.as_ref());
        if let Expression::String(token) = expression {
            self.mentioned.extend(
                string(token).filter(|text| own.is_none_or(|own| own != text)).map(str::to_owned),
            );
        }
    }

    fn visit_var(&mut self, var: &Var) {
        match var {
            Var::Name(token) => self.use_name(token),
            Var::Expression(var) => {
                if let Some(Suffix::Index(ast::Index::Dot { name: last, .. })) =
                    var.suffixes().last()
                    && !self.targets.contains(&ptr::from_ref(&**var).addr())
                {
                    self.unread.remove(&name(last));
                }
                self.use_member(var.prefix(), var.suffixes().next(), false);
            }
            _ => {}
        }
    }

    fn visit_var_expression(&mut self, var: &ast::VarExpression) {
        self.check_calls(var.prefix(), var.suffixes());
    }

    fn visit_prefix(&mut self, prefix: &Prefix) {
        if let Prefix::Name(token) = prefix {
            self.use_name(token);
        }
    }

    fn visit_function_call(&mut self, call: &ast::FunctionCall) {
        if is_call_of(call, &["behavior"])
            && let Some(Suffix::Call(ast::Call::AnonymousCall(arguments))) = call.suffixes().next()
        {
            let table = match (&**arguments, first_argument(arguments)) {
                (FunctionArgs::TableConstructor(table), _)
                | (_, Some(Expression::TableConstructor(table))) => Some(table),
                _ => None,
            };
            for field in table.iter().flat_map(|table| table.fields()) {
                if let ast::Field::NameKey { key, value, .. } = field
                    && name(key) == "states"
                {
                    self.define_all(value)
                }
            }
        }
        // `me.push(me, force)` is the same as `me:push(force)`, by whatever name `me` goes.
        let lacks_self = |arguments: &FunctionArgs| match (first_argument(arguments), arguments) {
            (Some(Expression::TypeAssertion { .. } | Expression::Parentheses { .. }), _) => false,
            (
                Some(Expression::Var(Var::Name(first))),
                FunctionArgs::Parentheses { arguments, .. },
            ) => {
                arguments.len() == 1
                    && !matches!(call.prefix(), Prefix::Name(own) if name(own) == name(first))
            }
            _ => true,
        };
        let is_called = matches!(call.suffixes().nth(1), Some(Suffix::Call(ast::Call::AnonymousCall(arguments))) if lacks_self(arguments));
        self.use_member(call.prefix(), call.suffixes().next(), is_called);
        self.check_calls(call.prefix(), call.suffixes());
        self.check_helper_call(call);
    }
}
