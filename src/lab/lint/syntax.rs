//! Small questions about a tree.

use full_moon::{
    ast::{Expression, FunctionArgs, FunctionCall, Prefix},
    tokenizer::{TokenReference, TokenType},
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
