//! The names that a text spells out in calls of some functions.

use full_moon::{
    ast::{self, Expression, FunctionArgs, FunctionCall, Suffix},
    visitors::Visitor,
};

use super::{
    syntax::{first_argument, is_call_of, string},
    with_tree,
};

/// `function("name")`, perhaps with `== "compared"`.
pub(crate) struct Mention {
    pub function: String,
    pub name: String,
    pub compared: Option<String>,
}

struct Finder<'a>(&'a [&'a str], Vec<Mention>);

fn literal(expression: &Expression) -> Option<String> {
    if let Expression::String(token) = expression { string(token).map(str::to_owned) } else { None }
}

impl Finder<'_> {
    fn note(&mut self, call: &FunctionCall, compared: Option<String>) {
        let Some(Suffix::Call(ast::Call::AnonymousCall(arguments))) = call.suffixes().next() else {
            return;
        };
        let name = if let FunctionArgs::String(token) = &**arguments {
            string(token).map(str::to_owned)
        } else {
            first_argument(arguments).and_then(literal)
        };
        let function = call.prefix().to_string().trim().to_owned();
        self.1.extend(name.filter(|_| self.0.contains(&&*function)).map(|name| Mention {
            function,
            name,
            compared,
        }));
    }
}

impl Visitor for Finder<'_> {
    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.note(call, None);
    }

    fn visit_var_expression(&mut self, var: &ast::VarExpression) {
        self.note(
            &FunctionCall::new(var.prefix().clone())
                .with_suffixes(var.suffixes().cloned().collect()),
            None,
        );
    }

    fn visit_expression(&mut self, expression: &Expression) {
        let Expression::BinaryOperator {
            lhs,
            binop: ast::BinOp::TwoEqual(_) | ast::BinOp::TildeEqual(_),
            rhs,
        } = expression
        else {
            return;
        };
        for (one, other) in [(lhs, rhs), (rhs, lhs)] {
            if let Expression::FunctionCall(call) = &**one
                && is_call_of(call, self.0)
            {
                self.note(call, literal(other));
            }
        }
    }
}

/// For a text that Luau has compiled.
pub(crate) fn mentions(text: &str, functions: &[&str]) -> Vec<Mention> {
    let find = |tree: &ast::Ast| {
        let mut finder = Finder(functions, Vec::new());
        finder.visit_ast(tree);
        finder.1
    };
    with_tree(text, find).unwrap_or_default()
}
