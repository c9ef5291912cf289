//! Changes a param's default in the text of its script, which is how the workbench saves a tuned value.

use std::ops::Range;

use full_moon::{
    ast::{self, Expression},
    node::Node,
    visitors::Visitor,
};

use super::syntax::{first_argument, is_call_of, plain_call_arguments, token_text, with_tree};
use lurcher::{ParamValue, introspect::compiles};

/// Returns `text` with the default of `param` changed to `value`, and nothing else changed. Returns `None` if the text
/// does not compile, or does not declare the param itself.
pub(crate) fn with_default(text: &str, param: &str, value: &ParamValue) -> Option<String> {
    if !compiles(text) {
        return None;
    }
    let find = |tree: &ast::Ast| {
        let mut finder = DefaultFinder { param, span: None };
        finder.visit_ast(tree);
        finder.span
    };
    let span = with_tree(text, find)??;
    Some([text.get(..span.start)?, &value.to_literal(), text.get(span.end..)?].concat())
}

/// Looks for one param in each `params = { ... }`.
struct DefaultFinder<'a> {
    param: &'a str,
    /// The bytes of the text that are the param's default.
    span: Option<Range<usize>>,
}

impl Visitor for DefaultFinder<'_> {
    fn visit_field(&mut self, field: &ast::Field) {
        let ast::Field::NameKey { key, value, .. } = field else { return };
        let Expression::TableConstructor(params) = &**value else { return };
        if token_text(key) != "params" {
            return;
        }

        for param in params.fields() {
            if let ast::Field::NameKey { key, value, .. } = param
                && token_text(key) == self.param
            {
                let range = default_of(value).and_then(Node::range);
                self.span = range.map(|(start, end)| start.bytes()..end.bytes());
            }
        }
    }
}

/// Returns the default in a param's declaration: the first argument of `slider(14, 0, 100)`, or else the whole value.
fn default_of(declaration: &Expression) -> Option<&Expression> {
    match declaration {
        Expression::FunctionCall(call) if is_call_of(call, &["slider", "choice", "toggle"]) => {
            first_argument(plain_call_arguments(call.suffixes().next())?)
        }
        plain => Some(plain),
    }
}
