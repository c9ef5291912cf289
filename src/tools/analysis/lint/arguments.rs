//! Whether a call has the number and the kinds of arguments that its function takes.

use full_moon::ast::{BinOp, Expression, FunctionArgs, UnOp};

use super::syntax::name;
use lurcher::diagnostic::Problem;

/// What a value is sure to be.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Type {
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

impl Type {
    /// Of one Luau type from the reference, such as `Vector?`. If it may be nil, that is not what was meant.
    pub fn named(luau: &str) -> Option<Self> {
        Some(match luau.trim_end_matches('?') {
            "boolean" => Self::Bool,
            "number" => Self::Number,
            "string" => Self::Text,
            "Vector" => Self::Vector,
            "Body" => Self::Body,
            "Node" => Self::Node,
            "Weights" | "Terms" | "Declaration" => Self::Table,
            list if list.starts_with('{') => Self::Table,
            function if function.contains("->") => Self::Function,
            _ => return None,
        })
    }

    fn text(self) -> &'static str {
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

/// The types that an argument takes besides nil, or `None` for any.
fn accepted(luau: &str) -> Option<Vec<Type>> {
    match luau.trim_end_matches('?') {
        "Point" => Some(vec![Type::Vector, Type::Body, Type::Node]),
        one if Type::named(one).is_some() => Some(vec![Type::named(one)?]),
        union => union.trim_matches(['(', ')']).split(" | ").map(Type::named).collect(),
    }
}

/// `known` gives the type of a name, a field or a call.
pub(super) fn type_of(
    value: &Expression,
    known: &mut impl FnMut(&Expression) -> Option<Type>,
) -> Option<Type> {
    match value {
        Expression::Number(_) | Expression::UnaryOperator { unop: UnOp::Hash(_), .. } => {
            Some(Type::Number)
        }
        Expression::String(_) | Expression::InterpolatedString(_) => Some(Type::Text),
        Expression::TableConstructor(_) => Some(Type::Table),
        Expression::Function(_) => Some(Type::Function),
        Expression::UnaryOperator { unop: UnOp::Not(_), .. } => Some(Type::Bool),
        Expression::Symbol(symbol) => match &*name(symbol) {
            "true" | "false" => Some(Type::Bool),
            "nil" => Some(Type::Nil),
            _ => None,
        },
        Expression::Parentheses { expression, .. } => type_of(expression, known),
        Expression::UnaryOperator { unop: UnOp::Minus(_), expression } => {
            type_of(expression, known).filter(|own| matches!(own, Type::Number | Type::Vector))
        }
        Expression::BinaryOperator {
            binop: BinOp::Plus(_) | BinOp::Minus(_) | BinOp::Star(_) | BinOp::Slash(_),
            lhs,
            rhs,
        } => match (type_of(lhs, known)?, type_of(rhs, known)?) {
            (Type::Number, Type::Number) => Some(Type::Number),
            (Type::Number | Type::Vector, Type::Number | Type::Vector) => Some(Type::Vector),
            _ => None,
        },
        Expression::Var(_) | Expression::FunctionCall(_) => known(value),
        _ => None,
    }
}

/// The arguments of one call.
pub(super) struct Given {
    pub types: Vec<Option<Type>>,
    /// Whether the last is a call or `...` that may stand for any number of values.
    is_open: bool,
}

impl Given {
    pub fn new(
        arguments: &FunctionArgs,
        known: &mut impl FnMut(&Expression) -> Option<Type>,
    ) -> Self {
        let (types, last) = match arguments {
            FunctionArgs::Parentheses { arguments, .. } => (
                arguments.iter().map(|value| type_of(value, known)).collect(),
                arguments.iter().last(),
            ),
            FunctionArgs::String(_) => (vec![Some(Type::Text)], None),
            _ => (vec![Some(Type::Table)], None),
        };
        let is_open = match last {
            Some(Expression::FunctionCall(_)) => types.last() == Some(&None),
            Some(Expression::Symbol(symbol)) => name(symbol) == "...",
            _ => false,
        };
        Self { types, is_open }
    }

    /// `takes` has each argument's name and Luau type, and `signature` is the help.
    pub fn problem(
        &self,
        function: &str,
        takes: &[(String, String)],
        signature: &str,
    ) -> Option<Problem> {
        let refuse =
            |message: String| Some(Problem { message, help: Some(format!("it is `{signature}`")) });
        let takes_any_more = takes.last().is_some_and(|(name, _)| name == "...");
        let certain = self.types.len() - usize::from(self.is_open);
        if certain > takes.len() && !takes_any_more {
            let most = match takes.len() {
                0 => "no arguments".to_owned(),
                1 => "1 argument".to_owned(),
                count => format!("{count} arguments"),
            };
            return refuse(format!("`{function}` takes {most}, not {certain}"));
        }
        for (position, (name, luau)) in takes.iter().enumerate() {
            let Some(accepted) = accepted(luau) else { continue };
            let wanted = accepted.iter().map(|one| one.text()).collect::<Vec<_>>().join(" or ");
            match self.types.get(position) {
                None | Some(Some(Type::Nil)) if luau.ends_with('?') => {}
                None if !self.is_open => {
                    return refuse(format!(
                        "`{function}` needs {wanted} for {name}, which is missing"
                    ));
                }
                Some(Some(given)) if !accepted.contains(given) => {
                    return refuse(format!(
                        "`{function}` needs {wanted} for {name}, not {}",
                        given.text()
                    ));
                }
                _ => {}
            }
        }
        None
    }
}
