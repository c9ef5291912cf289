//! Finds the names that a text passes to certain functions, such as `red` in `state("red") == "hunt"`. This is how the
//! names in an expectation are checked.

use full_moon::{
    ast::{self, BinOp, Expression, FunctionCall},
    visitors::Visitor,
};

use super::syntax::{
    field_name, first_string_argument, is_call_of, plain_call_arguments, string_literal,
    token_text, with_tree,
};

/// A call `function("name")`, perhaps followed by `== "compared_with"` or by `.field`.
pub(crate) struct NameMention {
    pub function: String,
    pub name: String,
    pub compared_with: Option<String>,
    pub field: Option<String>,
}

/// Returns each call of one of `functions` whose first argument is a string. Luau must have compiled `text` already.
/// A call in a comparison is listed twice, first with what it is compared with and then without.
pub(crate) fn mentions(text: &str, functions: &[&str]) -> Vec<NameMention> {
    let find = |tree: &ast::Ast| {
        let mut finder = MentionFinder { functions, mentions: Vec::new() };
        finder.visit_ast(tree);
        finder.mentions
    };
    with_tree(text, find).unwrap_or_default()
}

struct MentionFinder<'a> {
    functions: &'a [&'a str],
    mentions: Vec<NameMention>,
}

impl MentionFinder<'_> {
    fn add(&mut self, call: &FunctionCall, compared_with: Option<&str>) {
        let function = call.prefix().to_string().trim().to_owned();
        if self.functions.contains(&&*function)
            && let Some(arguments) = plain_call_arguments(call.suffixes().next())
            && let Some(name) = first_string_argument(arguments)
        {
            self.mentions.push(NameMention {
                function,
                name: name.to_owned(),
                compared_with: compared_with.map(str::to_owned),
                field: call.suffixes().nth(1).and_then(field_name).map(token_text),
            });
        }
    }
}

impl Visitor for MentionFinder<'_> {
    fn visit_function_call(&mut self, call: &FunctionCall) {
        self.add(call, None);
    }

    /// In the tree, `body("red").position` is a variable and not a call.
    fn visit_var_expression(&mut self, var: &ast::VarExpression) {
        let suffixes = var.suffixes().cloned().collect();
        self.add(&FunctionCall::new(var.prefix().clone()).with_suffixes(suffixes), None);
    }

    fn visit_expression(&mut self, expression: &Expression) {
        let Expression::BinaryOperator {
            lhs,
            binop: BinOp::TwoEqual(_) | BinOp::TildeEqual(_),
            rhs,
        } = expression
        else {
            return;
        };
        for (side, other_side) in [(lhs, rhs), (rhs, lhs)] {
            if let Expression::FunctionCall(call) = &**side
                && is_call_of(call, self.functions)
            {
                let compared_with = match &**other_side {
                    Expression::String(token) => string_literal(token),
                    _ => None,
                };
                self.add(call, compared_with);
            }
        }
    }
}
