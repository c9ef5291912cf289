//! One pass over a file's tree. It reports only what it is sure of.

use std::{
    collections::{BTreeMap, BTreeSet},
    ptr,
};

use full_moon::{
    ast::{
        self, Expression, FunctionArgs, FunctionBody, Prefix, Suffix, Var, luau,
        punctuated::Punctuated,
    },
    node::Node,
    tokenizer::TokenReference,
    visitors::Visitor,
};

use super::{
    Reading,
    arguments::type_of,
    scopes::{Holds, Scopes},
    syntax::{assigned_names, first_argument, is_call_of, name, string},
};
use crate::{
    Diagnostic, Vocabulary,
    model::{Schema, Unknown, did_you_mean},
    script::{Scope, Word, removed, words},
};

const MAX_PROBLEMS: usize = 100;
/// The methods that give a body.
const FINDERS: [&str; 4] = ["nearest", "target", "look_for", "body_ahead"];

/// A function that the runtime calls: a state or a step of this one, or else a hook.
type Called = Option<String>;

pub(super) struct Walk<'a> {
    file: String,
    text: &'a str,
    pub(super) schema: Option<&'a Schema>,
    pub(super) vocabulary: &'a Vocabulary,
    /// Global, of a body, of `me`, and of a vector or a node.
    pub(super) words: [Vec<Word>; 4],
    pub(super) scopes: Scopes,
    /// The names whose first value tells nothing, since they get another somewhere.
    assigned: BTreeSet<String>,
    /// By the address of their bodies.
    called: BTreeMap<usize, Called>,
    /// The functions that the walk is in, with what each is if the runtime calls it.
    within: Vec<Option<Called>>,
    /// The addresses of those that are steps of a sequence.
    steps: BTreeSet<usize>,
    /// For each function that the walk is in and that the runtime calls, whether it is a step.
    pub(super) in_step: Vec<bool>,
    /// Strings and keys, which may name a state.
    mentioned: BTreeSet<String>,
    /// Whether the name of some state is worked out as it runs.
    builds_names: bool,
    /// The states that have been defined for certain, and not read since.
    unread: BTreeSet<String>,
    /// The addresses of the fields and the variables that define states.
    targets: BTreeSet<usize>,
    reading: Reading,
}

impl<'a> Walk<'a> {
    pub fn new(
        file: String,
        text: &'a str,
        schema: Option<&'a Schema>,
        vocabulary: &'a Vocabulary,
        tree: &ast::Ast,
    ) -> Self {
        let words = [Scope::Global, Scope::Body, Scope::Me, Scope::Other]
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
            steps: BTreeSet::new(),
            in_step: Vec::new(),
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
                    (format!("nothing enters the state `{state}`"), Some(help)),
                );
            }
        }
        self.reading.problems.sort_by_key(|problem| (problem.line, problem.column));
        self.reading
    }

    fn report_at(&mut self, line: u32, column: Option<u32>, (message, help): Unknown) {
        if self.reading.problems.len() < MAX_PROBLEMS {
            self.reading.problems.push(
                Diagnostic::error(&self.file, message).with_help(help).at(self.text, line, column),
            );
        }
    }

    pub(super) fn report(&mut self, token: &TokenReference, problem: Unknown) {
        let at = token.token().start_position();
        self.report_at(
            at.line() as u32,
            Some(at.character() as u32 + u32::from(string(token).is_some())),
            problem,
        );
    }

    fn use_name(&mut self, token: &TokenReference) {
        let name = name(token);
        if self.scopes.get(&name).is_none() && self.words[0].iter().all(|word| word.name != name) {
            let near = did_you_mean(
                &name,
                self.scopes.names().chain(self.words[0].iter().map(|word| &*word.name)),
            );
            let help = near.unwrap_or(
                "check its spelling, and that its `local` comes above this line".to_owned(),
            );
            self.report(
                token,
                removed(&name)
                    .map_or((format!("`{name}` is not defined"), Some(help)), |why| (why, None)),
            );
        }
    }

    pub(super) fn holds(&mut self, prefix: &Prefix) -> Holds {
        let Prefix::Name(token) = prefix else { return Holds::Anything };
        self.scopes.get(&name(token)).map_or(Holds::Anything, |holds| *holds)
    }

    /// Checks `prefix.member` or `prefix:member(...)`.
    fn use_member(&mut self, prefix: &Prefix, suffix: Option<&Suffix>, is_called: bool) {
        let (token, arguments) = match suffix {
            Some(Suffix::Index(ast::Index::Dot { name, .. })) => (name, None),
            Some(Suffix::Call(ast::Call::MethodCall(call))) => (call.name(), Some(call.args())),
            _ => return,
        };
        let (member, holds) = (name(token), self.holds(prefix));
        let missing = |what: String, known: Vec<&str>| {
            (!known.contains(&&*member))
                .then(|| (format!("`{member}` is not {what}"), did_you_mean(&member, known)))
        };
        let problem = match (holds, self.schema) {
            (Holds::Params, Some(schema)) => missing(
                format!("a parameter of {}", schema.layout.behavior),
                schema.params.iter().map(|param| &*param.name).collect(),
            ),
            (Holds::Memory, Some(schema)) => missing(
                format!("in the memory of {}", schema.layout.behavior),
                schema.layout.slots.iter().map(|(name, _)| &**name).collect(),
            ),
            // A body that was found may be `me` itself.
            (Holds::Me | Holds::Body, _) => {
                match self.words[2].iter().find(|word| word.name == member) {
                    None => missing(
                        "a field or method of a body".to_owned(),
                        self.words[1 + usize::from(holds == Holds::Me)]
                            .iter()
                            .map(|word| &*word.name)
                            .collect(),
                    ),
                    Some(word) if word.is_field && arguments.is_some() => Some((
                        format!("`{member}` is a field, not a method"),
                        Some(format!("write `.{member}`, with no parentheses")),
                    )),
                    Some(word) if !word.is_field && is_called => Some((
                        format!("`{member}` is a method, and was called with a dot"),
                        Some(format!("call it with a colon: `:{member}(...)`")),
                    )),
                    Some(_) => None,
                }
            }
            _ => None,
        };
        problem.into_iter().for_each(|problem| self.report(token, problem));
        if let Some(Expression::String(first)) =
            arguments.filter(|_| holds == Holds::Me).and_then(first_argument)
        {
            let word = string(first).unwrap_or_default();
            let unknown = match &*member {
                "act" => self.vocabulary.action(word).err(),
                "wait_for" => self.vocabulary.event(word).err(),
                _ => None,
            };
            unknown.into_iter().for_each(|problem| self.report(first, problem));
        }
    }

    /// Notes that `value` is what `behavior.PART.NAME` is set to, or `behavior.always`.
    fn define(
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
                    (format!("the state `{state}` is defined twice"), Some(help)),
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
            for step in &values {
                if let Expression::Function(function) = step {
                    self.steps.insert(ptr::from_ref(function.body()).addr());
                }
            }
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
        self.called
            .extend(bodies.into_iter().map(|body| (ptr::from_ref(body).addr(), called.clone())));
    }

    /// `table` is what `states` is set to.
    fn define_all(&mut self, table: &Expression) {
        let Expression::TableConstructor(table) = table else { return };
        for field in table.fields() {
            if let ast::Field::NameKey { key, value, .. } = field {
                self.targets.insert(ptr::from_ref(field).addr());
                self.define(&["states".to_owned(), name(key)], Err(value), field);
            }
        }
    }

    /// Checks each state's name that `value` may be.
    fn returned(&mut self, value: &Expression, from: &Called) {
        match value {
            Expression::String(token) => {
                let (next, layout) =
                    (string(token).unwrap_or_default(), self.schema.map(|schema| &schema.layout));
                match layout.filter(|layout| layout.state(next.as_bytes()).is_none()) {
                    Some(layout) => self.report(
                        token,
                        (
                            format!("`{next}` is not a state of {}", layout.behavior),
                            did_you_mean(next, &layout.states),
                        ),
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
            && self.vocabulary.members().all(|own| own != name(method.name()))
    }

    fn declare(&mut self, names: &Punctuated<TokenReference>, values: &Punctuated<Expression>) {
        let held: Vec<_> =
            names.iter().zip(values).map(|(local, value)| self.held_by(local, value)).collect();
        for (position, local) in names.iter().enumerate() {
            self.scopes
                .declare(name(local), held.get(position).copied().unwrap_or(Holds::Anything));
        }
    }

    fn declare_function(&mut self, local: &TokenReference, function: &FunctionBody) {
        let holds = self.held_by_function(local, function);
        self.scopes.declare(name(local), holds);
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
        self.in_step
            .extend(called.as_ref().map(|_| self.steps.contains(&ptr::from_ref(body).addr())));
        self.within.push(called);
    }

    fn visit_function_body_end(&mut self, _: &FunctionBody) {
        if self.within.pop().flatten().is_some() {
            self.in_step.pop();
        }
    }

    fn visit_return(&mut self, statement: &ast::Return) {
        if let Some(Some(from)) = self.within.last().cloned() {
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
        let own = self.within.iter().flatten().flatten().next();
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
