//! Checks that each global, param, memory slot, field, method, action and event that a script names exists.

use full_moon::{
    ast::{self, Expression, FunctionArgs, Prefix, Suffix},
    tokenizer::TokenReference,
};

use super::{
    linter::Linter,
    scopes::LocalValue,
    syntax::{first_argument, string_literal, token_text},
    types::StaticType,
};
use lurcher::{
    diagnostic::{Problem, did_you_mean},
    introspect::explain_removed_name,
};

impl Linter<'_> {
    /// Checks that a name is a local in scope, or a global.
    pub(super) fn check_name(&mut self, token: &TokenReference) {
        let name = token_text(token);
        let globals = || self.api.globals.iter().map(|global| &*global.name);
        if self.scopes.get(&name).is_some() || globals().any(|global| global == name) {
            return;
        }

        // A global of standard Lua that scripts do not get, such as `os`, has a message of its own.
        let problem = if let Some(message) = explain_removed_name(&name) {
            Problem { message, help: None }
        } else {
            let help = did_you_mean(&name, self.scopes.names().chain(globals())).unwrap_or(
                "check its spelling, and that its `local` comes above this line".to_owned(),
            );
            Problem { message: format!("`{name}` is not defined"), help: Some(help) }
        };
        self.report(token, problem);
    }

    /// Checks the first step of a chain: `prefix.member` or `prefix:member(...)`. `is_dot_call` says that the member is
    /// called with a dot, and is not given `prefix` as its first argument.
    pub(super) fn check_member(
        &mut self,
        prefix: &Prefix,
        suffix: Option<&Suffix>,
        is_dot_call: bool,
    ) {
        let (token, method_arguments) = match suffix {
            Some(Suffix::Index(ast::Index::Dot { name, .. })) => (name, None),
            Some(Suffix::Call(ast::Call::MethodCall(call))) => (call.name(), Some(call.args())),
            _ => return,
        };
        let name = token_text(token);
        let owner = self.prefix_value(prefix);

        let problem = match (owner, self.schema) {
            (LocalValue::Params, Some(schema)) => {
                let params = schema.params.iter().map(|param| &*param.name).collect();
                unless_known(&name, params, &format!("a parameter of {}", schema.layout.behavior))
            }
            (LocalValue::Memory, Some(schema)) => {
                let slots = schema.layout.slot_names().collect();
                unless_known(&name, slots, &format!("in the memory of {}", schema.layout.behavior))
            }
            (LocalValue::Me | LocalValue::Body, _) => {
                self.body_member_problem(owner, token, method_arguments.is_some(), is_dot_call)
            }
            _ => None,
        };
        if let Some(problem) = problem {
            self.report(token, problem);
        }

        if owner == LocalValue::Me
            && let Some(arguments) = method_arguments
        {
            self.check_named_word(&name, arguments);
        }
    }

    /// Returns what is wrong with using a member of a body: it does not exist, or a field and a method are mixed up.
    fn body_member_problem(
        &self,
        owner: LocalValue,
        token: &TokenReference,
        is_colon_call: bool,
        is_dot_call: bool,
    ) -> Option<Problem> {
        let name = token_text(token);
        let Some(member) = self.member(StaticType::Body, token) else {
            let members = if owner == LocalValue::Me { &self.api.me } else { &self.api.body };
            let names = members.iter().map(|member| &*member.name).collect();
            return unless_known(&name, names, "a field or method of a body");
        };

        if member.is_field && is_colon_call {
            Some(Problem {
                message: format!("`{name}` is a field, not a method"),
                help: Some(format!("write `.{name}`, with no parentheses")),
            })
        } else if !member.is_field && is_dot_call {
            Some(Problem {
                message: format!("`{name}` is a method, and was called with a dot"),
                help: Some(format!("call it with a colon: `:{name}(...)`")),
            })
        } else {
            None
        }
    }

    /// Checks that the vocabulary has what a call such as `me:act("name")` names.
    fn check_named_word(&mut self, method: &str, arguments: &FunctionArgs) {
        let Some(Expression::String(token)) = first_argument(arguments) else { return };
        let name = string_literal(token).unwrap_or_default();
        let problem = match method {
            _ if self.is_game_member(method) => None,
            "fire" => self.vocabulary.attacks().find_projectile(name).err(),
            "would_hit" => self.vocabulary.attacks().find_attack(name).err(),
            "set" => self.vocabulary.settable_field(name).err(),
            "act" => self.vocabulary.action(name).err(),
            "wait_for" => self.vocabulary.event(name).err(),
            _ => None,
        };
        if let Some(problem) = problem {
            self.report(token, problem);
        }
    }
}

/// Returns the problem "`name` is not `expected`" with a suggestion, unless the name is one of `known`.
fn unless_known(name: &str, known: Vec<&str>, expected: &str) -> Option<Problem> {
    if known.contains(&name) {
        return None;
    }
    Some(Problem {
        message: format!("`{name}` is not {expected}"),
        help: did_you_mean(name, known),
    })
}
