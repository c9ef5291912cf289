//! The state of the walk over one file, and what every check needs: looking up names, and reporting problems.

use std::collections::{BTreeMap, BTreeSet};

use full_moon::{
    ast::{Ast, Prefix},
    tokenizer::TokenReference,
};

use super::{
    LintReport,
    scopes::{LocalScopes, LocalValue},
    syntax::{reassigned_names, string_literal, token_text},
    types::StaticType,
};
use lurcher::{
    Diagnostic, Vocabulary,
    diagnostic::Problem,
    introspect::{ApiSymbol, Schema, SymbolScope, api_symbols},
};

/// The most problems that are reported for one file.
const MAX_PROBLEMS: usize = 100;

pub(super) struct Linter<'a> {
    /// What a message calls the file.
    label: &'a str,
    text: &'a str,
    /// The params, memory and states of the file's behavior. A module that is not a behavior has none.
    pub schema: Option<&'a Schema>,
    pub vocabulary: &'a Vocabulary,
    pub api: ApiByScope,
    pub scopes: LocalScopes,
    /// The names that are assigned somewhere in the file, so that their first value says nothing about them.
    pub reassigned: BTreeSet<String>,
    /// The callbacks whose definitions have been seen and whose bodies are still to come, by the body's address.
    pub upcoming_callbacks: BTreeMap<usize, ScriptCallback>,
    /// The functions that the walk is in, with the innermost last. A function that is not a callback is `None`.
    pub enclosing_functions: Vec<Option<ScriptCallback>>,
    pub state_usage: StateUsage,
    /// What has been found so far.
    pub findings: LintReport,
}

/// The names that the Lua API has, including those of the game's vocabulary.
pub(super) struct ApiByScope {
    pub globals: Vec<ApiSymbol>,
    /// The fields and methods of any body.
    pub body: Vec<ApiSymbol>,
    /// The fields and methods of `me`, which include those of any body.
    pub me: Vec<ApiSymbol>,
    pub vector_and_node: Vec<ApiSymbol>,
}

/// A function that the runtime calls: a state, a step of a sequence, a hook or an event handler.
#[derive(Clone)]
pub(super) struct ScriptCallback {
    /// The state that the function is, or is a step of. A hook or a handler has none.
    pub state: Option<String>,
    /// Whether the function is a step of a `sequence`.
    pub is_step: bool,
}

/// The evidence for two checks: that something enters each state, and that no state is defined twice.
#[derive(Default)]
pub(super) struct StateUsage {
    /// The strings and table keys of the file. Any of them may be the name of a state to enter.
    pub mentioned: BTreeSet<String>,
    /// Whether the script works out the name of some state as it runs, so that any state may be entered.
    pub has_computed_names: bool,
    /// The states that have been defined for certain, and not read since. A script that reads a state and then defines
    /// it again is wrapping it, which is no mistake.
    pub unread: BTreeSet<String>,
    /// The addresses of the table fields and the assignment targets that define states. These neither mention nor read
    /// a state.
    pub definitions: BTreeSet<usize>,
}

impl<'a> Linter<'a> {
    pub fn new(
        label: &'a str,
        text: &'a str,
        schema: Option<&'a Schema>,
        vocabulary: &'a Vocabulary,
        tree: &Ast,
    ) -> Self {
        Self {
            label,
            text,
            schema,
            vocabulary,
            api: ApiByScope {
                globals: api_symbols(SymbolScope::Global, vocabulary),
                body: api_symbols(SymbolScope::Body, vocabulary),
                me: api_symbols(SymbolScope::Me, vocabulary),
                vector_and_node: api_symbols(SymbolScope::Other, vocabulary),
            },
            scopes: LocalScopes::default(),
            reassigned: reassigned_names(tree),
            upcoming_callbacks: BTreeMap::new(),
            enclosing_functions: Vec::new(),
            state_usage: StateUsage::default(),
            findings: LintReport::default(),
        }
    }

    /// Returns what was found, with the problems in the order of the file.
    pub fn finish(mut self) -> LintReport {
        self.findings.problems.sort_by_key(|problem| (problem.line, problem.column));
        self.findings
    }

    /// Returns what the start of a chain holds, such as `me` in `me.velocity`.
    pub fn prefix_value(&self, prefix: &Prefix) -> LocalValue {
        let Prefix::Name(token) = prefix else { return LocalValue::Unknown };
        self.scopes.get(&token_text(token)).unwrap_or(LocalValue::Unknown)
    }

    /// Looks up a field or a method of a value of type `owner`. The game's members come before Lurcher's. Any body may
    /// turn out to be `me`, so it has the members of `me`.
    pub fn member(&self, owner: StaticType, name: &TokenReference) -> Option<&ApiSymbol> {
        let members = match owner {
            StaticType::Body => &self.api.me,
            StaticType::Vector | StaticType::Node => &self.api.vector_and_node,
            _ => return None,
        };
        let name = token_text(name);
        members.iter().find(|member| member.name == name)
    }

    /// Returns whether the game has a field or a function of this name, which takes the place of Lurcher's.
    pub fn is_game_member(&self, name: &str) -> bool {
        self.vocabulary.body_member_names().any(|member| member == name)
    }

    /// Returns the innermost callback that the walk is in, even from a plain function inside that callback.
    pub fn enclosing_callback(&self) -> Option<&ScriptCallback> {
        self.enclosing_functions.iter().flatten().next_back()
    }

    /// Reports a problem at a token. For a string, the column is that of the first character inside the quotes.
    pub fn report(&mut self, token: &TokenReference, problem: Problem) {
        let start = token.token().start_position();
        let column = start.character() as u32 + u32::from(string_literal(token).is_some());
        self.report_at(start.line() as u32, Some(column), problem);
    }

    pub fn report_at(&mut self, line: u32, column: Option<u32>, problem: Problem) {
        if self.findings.problems.len() < MAX_PROBLEMS {
            let error = Diagnostic::error(self.label, problem.message).with_help(problem.help);
            self.findings.problems.push(error.at(self.text, line, column));
        }
    }
}
