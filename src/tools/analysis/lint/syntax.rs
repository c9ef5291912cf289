//! Small questions about a tree.

use std::collections::BTreeSet;

use full_moon::{
    ast::{self, Ast, Expression, FunctionArgs, FunctionCall, Prefix, Var},
    tokenizer::{TokenReference, TokenType},
    visitors::Visitor,
};

pub(super) fn name(token: &TokenReference) -> String {
    token.token().to_string()
}

pub(super) fn string(token: &TokenReference) -> Option<&str> {
    if let TokenType::StringLiteral { literal, .. } = token.token_type() {
        Some(literal.as_str())
    } else {
        None
    }
}

pub(super) fn first_argument(arguments: &FunctionArgs) -> Option<&Expression> {
    if let FunctionArgs::Parentheses { arguments, .. } = arguments {
        arguments.iter().next()
    } else {
        None
    }
}

/// Whether it calls one of these functions, and does nothing more with the result.
pub(super) fn is_call_of(call: &FunctionCall, functions: &[&str]) -> bool {
    matches!(call.prefix(), Prefix::Name(token) if functions.contains(&&*name(token)))
        && call.suffixes().count() == 1
}

/// Every name that gets a new value after its `local`, in any scope.
pub(super) fn assigned_names(tree: &Ast) -> BTreeSet<String> {
    let mut assigned = Assigned::default();
    assigned.visit_ast(tree);
    assigned.0
}

#[derive(Default)]
struct Assigned(BTreeSet<String>);

impl Assigned {
    fn add(&mut self, target: &Var) {
        if let Var::Name(token) = target {
            self.0.insert(name(token));
        }
    }
}

impl Visitor for Assigned {
    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        assignment.variables().iter().for_each(|target| self.add(target));
    }

    fn visit_compound_assignment(&mut self, assignment: &ast::CompoundAssignment) {
        self.add(assignment.lhs());
    }

    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let names = function.name().names();
        if names.len() == 1 && function.name().method_name().is_none() {
            self.0.extend(names.iter().map(name));
        }
    }
}
