//! The types that the lint tells apart, and how it works out the type of an expression.

use full_moon::ast::{BinOp, Expression, UnOp};

use super::syntax::token_text;

/// What a value is sure to be. Wherever the lint is not sure, it has `None` in place of a type.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum StaticType {
    Nil,
    Bool,
    Number,
    Text,
    Vector,
    Body,
    Node,
    Table,
    Function,
}

impl StaticType {
    /// Converts one Luau type of the API reference, such as `Vector?`. The `?` is ignored: a script that passes on a
    /// value that may be nil means the value, and not the nil.
    pub fn from_luau(luau_type: &str) -> Option<Self> {
        Some(match luau_type.trim_end_matches('?') {
            "boolean" => Self::Bool,
            "number" => Self::Number,
            "string" => Self::Text,
            "Vector" => Self::Vector,
            "Body" => Self::Body,
            "Node" => Self::Node,
            "Weights" | "Terms" | "PlaceTerms" | "SpawnOptions" | "Declaration" => Self::Table,
            list if list.starts_with('{') => Self::Table,
            function if function.contains("->") => Self::Function,
            _ => return None,
        })
    }

    /// Returns what a message calls a value of this type.
    pub fn description(self) -> &'static str {
        match self {
            Self::Nil => "nil",
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::Text => "a string",
            Self::Vector => "a vector",
            Self::Body => "a body",
            Self::Node => "a node",
            Self::Table => "a table",
            Self::Function => "a function",
        }
    }
}

/// Returns the type of `value`. This function knows literals and operators, and asks `look_up` for the type of a name,
/// a field or a call.
pub(super) fn type_of(
    value: &Expression,
    look_up: &impl Fn(&Expression) -> Option<StaticType>,
) -> Option<StaticType> {
    use StaticType::{Bool, Function, Nil, Number, Table, Text, Vector};

    match value {
        Expression::Number(_) | Expression::UnaryOperator { unop: UnOp::Hash(_), .. } => {
            Some(Number)
        }
        Expression::String(_) | Expression::InterpolatedString(_) => Some(Text),
        Expression::TableConstructor(_) => Some(Table),
        Expression::Function(_) => Some(Function),
        Expression::UnaryOperator { unop: UnOp::Not(_), .. } => Some(Bool),
        Expression::Symbol(symbol) => match &*token_text(symbol) {
            "true" | "false" => Some(Bool),
            "nil" => Some(Nil),
            _ => None,
        },
        Expression::Parentheses { expression, .. } => type_of(expression, look_up),
        Expression::UnaryOperator { unop: UnOp::Minus(_), expression } => {
            type_of(expression, look_up).filter(|operand| matches!(operand, Number | Vector))
        }
        Expression::BinaryOperator {
            binop: BinOp::Plus(_) | BinOp::Minus(_) | BinOp::Star(_) | BinOp::Slash(_),
            lhs,
            rhs,
        } => match (type_of(lhs, look_up)?, type_of(rhs, look_up)?) {
            (Number, Number) => Some(Number),
            (Number | Vector, Number | Vector) => Some(Vector),
            _ => None,
        },
        Expression::Var(_) | Expression::FunctionCall(_) => look_up(value),
        _ => None,
    }
}
