//! Changes a param's default in the text of its script.

use std::ops::Range;

use full_moon::{
    ast::{self, Expression, Suffix},
    node::Node,
    visitors::Visitor,
};

use super::{
    syntax::{first_argument, is_call_of, name},
    with_tree,
};
use lurcher::ParamValue;

struct Finder<'a>(&'a str, Option<Range<usize>>);

impl Visitor for Finder<'_> {
    fn visit_field(&mut self, field: &ast::Field) {
        let ast::Field::NameKey { key, value, .. } = field else { return };
        let (Expression::TableConstructor(params), "params") = (&**value, &*name(key)) else {
            return;
        };
        for field in params.fields() {
            let ast::Field::NameKey { key, value, .. } = field else { continue };
            let default = match &**value {
                Expression::FunctionCall(call)
                    if is_call_of(call, &["slider", "choice", "toggle"]) =>
                {
                    match call.suffixes().next() {
                        Some(Suffix::Call(ast::Call::AnonymousCall(arguments))) => {
                            first_argument(arguments)
                        }
                        _ => None,
                    }
                }
                plain => Some(plain),
            };
            if name(key) == self.0 {
                self.1 =
                    default.and_then(Node::range).map(|(start, end)| start.bytes()..end.bytes());
            }
        }
    }
}

/// `text` with that one value changed, or `None` if it does not declare the param itself.
pub(crate) fn with_default(text: &str, param: &str, value: &ParamValue) -> Option<String> {
    lurcher::introspect::compiles(text).then_some(())?;
    let find = |tree: &ast::Ast| {
        let mut finder = Finder(param, None);
        finder.visit_ast(tree);
        finder.1
    };
    let span = with_tree(text, find)??;
    Some([text.get(..span.start)?, &value.literal(), text.get(span.end..)?].concat())
}
