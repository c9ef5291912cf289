//! Checks the calls of Lurcher's functions and of the game's. To know which function is called, it follows the types
//! along a chain such as `me.velocity:length()`.

use full_moon::{
    ast::{self, Expression, FunctionArgs, Prefix, Suffix, Var},
    tokenizer::TokenReference,
};

use super::{
    arguments::CallArguments,
    linter::Linter,
    scopes::LocalValue,
    syntax::{first_string_argument, plain_call_arguments, token_text},
    types::{StaticType, type_of},
};
use lurcher::{
    ParamValue,
    diagnostic::Problem,
    introspect::{ApiSymbol, describe_arguments},
};

impl Linter<'_> {
    /// Checks each call in a chain whose function is known.
    pub(super) fn check_calls<'t>(
        &mut self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'t Suffix>,
    ) {
        let suffixes: Vec<_> = suffixes.collect();
        if let Prefix::Name(function) = prefix
            && let Some(arguments) = plain_call_arguments(suffixes.first().copied())
            && let Some(problem) = self.global_call_problem(prefix, arguments)
        {
            self.report(function, problem);
        }

        let owners = self.types_along(prefix, suffixes.iter().copied());
        for (owner, suffix) in owners.into_iter().zip(suffixes) {
            if let Some(owner) = owner
                && let Suffix::Call(ast::Call::MethodCall(call)) = suffix
                && let Some(problem) = self.method_call_problem(owner, call)
            {
                self.report(call.name(), problem);
            }
        }
    }

    fn global_call_problem(&self, prefix: &Prefix, arguments: &FunctionArgs) -> Option<Problem> {
        let function = self.global_function(prefix)?;
        self.call_arguments(arguments).problem(&function.name, &function.takes, &function.signature)
    }

    fn method_call_problem(&self, owner: StaticType, call: &ast::MethodCall) -> Option<Problem> {
        let method = self.member(owner, call.name()).filter(|member| !member.is_field)?;
        let arguments = self.call_arguments(call.args());
        let problem = arguments.problem(&method.name, &method.takes, &method.signature);
        if problem.is_some() || self.is_game_member(&method.name) {
            return problem;
        }

        // Some of Lurcher's own methods have rules that their signatures do not show.
        if let Some(pause) = self.pause_method(&method.name) {
            pause.problem(self.enclosing_callback()?.is_step)
        } else if method.name == "act" {
            self.action_problem(first_string_argument(call.args())?, arguments)
        } else {
            None
        }
    }

    /// Checks the arguments of `me:act("name", ...)` against what the vocabulary says that the action takes.
    fn action_problem(&self, name: &str, mut arguments: CallArguments) -> Option<Problem> {
        let action = self.vocabulary.action(name).ok()?;
        // The first argument is the action's name.
        arguments.types.remove(0);
        if self.vocabulary.attacks().attack(name).is_some() {
            // A table of numbers may follow the arguments, and a value of unknown type may be one.
            let has_extra = arguments.types.len() > action.takes.len();
            arguments
                .types
                .pop_if(|last| has_extra && matches!(last, Some(StaticType::Table) | None));
        }
        if action.is_undeclared_attack {
            let parameter =
                ("its damage or its aim".to_owned(), "(number | Vector | Body | Node)?".to_owned());
            return arguments.problem(
                name,
                &[parameter],
                &format!("me:act({name:?}, damage or aim, numbers)"),
            );
        }
        let kinds: String = action.takes.iter().map(|kind| format!(", {kind:?}")).collect();
        let signature = format!("me:act({:?}{kinds})", action.name);
        arguments.problem(&action.name, &describe_arguments(&action.takes), &signature)
    }

    fn call_arguments(&self, arguments: &FunctionArgs) -> CallArguments {
        CallArguments::new(arguments, &|value| self.look_up_type(value))
    }

    /// Returns the function of Lurcher's that `prefix` names, unless a local has the same name.
    fn global_function(&self, prefix: &Prefix) -> Option<&ApiSymbol> {
        let Prefix::Name(token) = prefix else { return None };
        let name = token_text(token);
        if self.scopes.get(&name).is_some() {
            return None;
        }
        self.api.globals.iter().find(|global| !global.is_field && global.name == name)
    }

    /// Returns the type of a name, or of a chain of fields and calls.
    pub(super) fn look_up_type(&self, value: &Expression) -> Option<StaticType> {
        let types = match value {
            Expression::Var(Var::Name(token)) => return self.local_type(token),
            Expression::Var(Var::Expression(var)) => self.types_along(var.prefix(), var.suffixes()),
            Expression::FunctionCall(call) => self.types_along(call.prefix(), call.suffixes()),
            _ => return None,
        };
        *types.last()?
    }

    fn local_type(&self, local: &TokenReference) -> Option<StaticType> {
        match self.scopes.get(&token_text(local))? {
            LocalValue::Me | LocalValue::Body => Some(StaticType::Body),
            LocalValue::Typed(known) => Some(known),
            _ => None,
        }
    }

    /// Returns the type after each step of a chain. For `me.velocity:length()`, those are the types of `me`, of
    /// `me.velocity` and of the whole.
    fn types_along<'t>(
        &self,
        prefix: &Prefix,
        suffixes: impl Iterator<Item = &'t Suffix>,
    ) -> Vec<Option<StaticType>> {
        let mut types = vec![match prefix {
            Prefix::Name(local) => self.local_type(local),
            Prefix::Expression(value) => type_of(value, &|part| self.look_up_type(part)),
            _ => None,
        }];
        for (position, suffix) in suffixes.enumerate() {
            types.push(match types[position] {
                Some(owner) => self.member_type(owner, suffix),
                None if position == 0 => self.first_step_type(prefix, suffix),
                None => None,
            });
        }
        types
    }

    /// Returns the type of a field of `owner`, or of what a method of `owner` returns.
    fn member_type(&self, owner: StaticType, suffix: &Suffix) -> Option<StaticType> {
        let member = match suffix {
            Suffix::Index(ast::Index::Dot { name, .. }) => {
                self.member(owner, name).filter(|member| member.is_field)?
            }
            Suffix::Call(ast::Call::MethodCall(call)) => self.member(owner, call.name())?,
            _ => return None,
        };
        StaticType::from_luau(&member.gives)
    }

    /// Returns the type of a first step whose prefix has no type: a param such as `p.force`, or a call of one of
    /// Lurcher's functions such as `vec(1, 0)`.
    fn first_step_type(&self, prefix: &Prefix, suffix: &Suffix) -> Option<StaticType> {
        match (self.prefix_value(prefix), suffix) {
            (LocalValue::Params, Suffix::Index(ast::Index::Dot { name, .. })) => {
                match self.schema?.param(&token_text(name))?.default {
                    ParamValue::Number(_) => Some(StaticType::Number),
                    ParamValue::Bool(_) => Some(StaticType::Bool),
                    ParamValue::Text(_) => Some(StaticType::Text),
                    _ => None,
                }
            }
            (_, Suffix::Call(ast::Call::AnonymousCall(_))) => {
                StaticType::from_luau(&self.global_function(prefix)?.gives)
            }
            _ => None,
        }
    }
}
