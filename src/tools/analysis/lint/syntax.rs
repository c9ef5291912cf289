//! Parses a script, and answers small questions about its syntax tree.
//!
//! `full_moon` calls the start of a chain such as `me.velocity:length()` its prefix (`me`), and each step after the
//! start a suffix (`.velocity` and `:length()`).

use std::{collections::BTreeSet, ptr};

use full_moon::{
    LuaVersion,
    ast::{self, Ast, Expression, FunctionArgs, FunctionCall, Prefix, Suffix, Var},
    tokenizer::{TokenReference, TokenType},
    visitors::Visitor,
};

/// Parses `text` and calls `use_tree` with the tree. Returns `None` if the text does not parse.
///
/// Luau must have compiled the text already, since Luau limits nesting to 1,000 levels. This parser takes much more
/// stack for each level, so it runs on a thread that has room for that many.
pub(super) fn with_tree<T: Send>(text: &str, use_tree: impl FnOnce(&Ast) -> T + Send) -> Option<T> {
    const STACK_BYTES: usize = 512 << 20;
    let parse = || {
        let tree = full_moon::parse_fallible(text, LuaVersion::luau()).into_result().ok()?;
        Some(use_tree(&tree))
    };
    std::thread::scope(|scope| {
        let thread = std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, parse);
        thread.ok()?.join().ok()?
    })
}

/// Returns a node's address, which identifies the node for as long as its tree lives.
pub(super) fn address<T>(node: &T) -> usize {
    ptr::from_ref(node).addr()
}

/// Returns a token as it is written, without the spaces and comments around it.
pub(super) fn token_text(token: &TokenReference) -> String {
    token.token().to_string()
}

/// Returns what is between the quotes, if the token is a string.
pub(super) fn string_literal(token: &TokenReference) -> Option<&str> {
    match token.token_type() {
        TokenType::StringLiteral { literal, .. } => Some(literal.as_str()),
        _ => None,
    }
}

/// Returns the first argument of a call that is written with parentheses.
pub(super) fn first_argument(arguments: &FunctionArgs) -> Option<&Expression> {
    match arguments {
        FunctionArgs::Parentheses { arguments, .. } => arguments.iter().next(),
        _ => None,
    }
}

/// Returns the first argument if it is a string, whether the call is written `f("a")` or `f "a"`.
pub(super) fn first_string_argument(arguments: &FunctionArgs) -> Option<&str> {
    match (arguments, first_argument(arguments)) {
        (FunctionArgs::String(token), _) | (_, Some(Expression::String(token))) => {
            string_literal(token)
        }
        _ => None,
    }
}

/// Returns the arguments if `suffix` is a plain call such as `(1, 2)`, and not a method call or an index.
pub(super) fn plain_call_arguments(suffix: Option<&Suffix>) -> Option<&FunctionArgs> {
    match suffix? {
        Suffix::Call(ast::Call::AnonymousCall(arguments)) => Some(arguments),
        _ => None,
    }
}

/// Returns the name if `suffix` is written `.name`.
pub(super) fn field_name(suffix: &Suffix) -> Option<&TokenReference> {
    match suffix {
        Suffix::Index(ast::Index::Dot { name, .. }) => Some(name),
        _ => None,
    }
}

/// Returns whether `call` calls one of `functions`, and does nothing more with the result.
pub(super) fn is_call_of(call: &FunctionCall, functions: &[&str]) -> bool {
    matches!(call.prefix(), Prefix::Name(token) if functions.contains(&&*token_text(token)))
        && call.suffixes().count() == 1
}

/// Returns every name that gets a new value after its `local`, in any scope.
pub(super) fn reassigned_names(tree: &Ast) -> BTreeSet<String> {
    let mut finder = AssignmentFinder::default();
    finder.visit_ast(tree);
    finder.names
}

#[derive(Default)]
struct AssignmentFinder {
    names: BTreeSet<String>,
}

impl AssignmentFinder {
    fn add(&mut self, target: &Var) {
        if let Var::Name(token) = target {
            self.names.insert(token_text(token));
        }
    }
}

impl Visitor for AssignmentFinder {
    fn visit_assignment(&mut self, assignment: &ast::Assignment) {
        for target in assignment.variables() {
            self.add(target);
        }
    }

    fn visit_compound_assignment(&mut self, assignment: &ast::CompoundAssignment) {
        self.add(assignment.lhs());
    }

    /// `function name() end` assigns to `name` too.
    fn visit_function_declaration(&mut self, function: &ast::FunctionDeclaration) {
        let names = function.name().names();
        if names.len() == 1 && function.name().method_name().is_none() {
            self.names.extend(names.iter().map(token_text));
        }
    }
}
