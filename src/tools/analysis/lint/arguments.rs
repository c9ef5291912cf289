//! Checks that a call has the number and the types of arguments that its function takes.

use full_moon::ast::{Expression, FunctionArgs};

use super::{
    syntax::token_text,
    types::{StaticType, type_of},
};
use lurcher::diagnostic::Problem;

/// What is known about the arguments of one call.
pub(super) struct CallArguments {
    pub types: Vec<Option<StaticType>>,
    /// Whether the last argument may stand for any number of values, as `...` or a call of an unknown function does.
    is_open_ended: bool,
}

impl CallArguments {
    /// Works out the type of each argument. `look_up` is as for [`type_of`].
    pub fn new(
        arguments: &FunctionArgs,
        look_up: &impl Fn(&Expression) -> Option<StaticType>,
    ) -> Self {
        let only = |only_type| Self { types: vec![Some(only_type)], is_open_ended: false };
        let values = match arguments {
            FunctionArgs::Parentheses { arguments, .. } => arguments,
            FunctionArgs::String(_) => return only(StaticType::Text),
            _ => return only(StaticType::Table),
        };

        let types: Vec<_> = values.iter().map(|value| type_of(value, look_up)).collect();
        let is_open_ended = match values.iter().last() {
            Some(Expression::FunctionCall(_)) => types.last() == Some(&None),
            Some(Expression::Symbol(symbol)) => token_text(symbol) == "...",
            _ => false,
        };
        Self { types, is_open_ended }
    }

    /// Returns the first thing that is wrong with passing these arguments to `function`. `parameters` has the name and
    /// the Luau type of each argument that the function takes, and `signature` is shown as the help.
    pub fn problem(
        &self,
        function: &str,
        parameters: &[(String, String)],
        signature: &str,
    ) -> Option<Problem> {
        let message = self.too_many(parameters).or_else(|| self.wrong_or_missing(parameters))?;
        Some(Problem {
            message: format!("`{function}` {message}"),
            help: Some(format!("it is `{signature}`")),
        })
    }

    fn too_many(&self, parameters: &[(String, String)]) -> Option<String> {
        let is_variadic = parameters.last().is_some_and(|(name, _)| name == "...");
        let certain_count = self.types.len() - usize::from(self.is_open_ended);
        if is_variadic || certain_count <= parameters.len() {
            return None;
        }

        let limit = match parameters.len() {
            0 => "no arguments".to_owned(),
            1 => "1 argument".to_owned(),
            count => format!("{count} arguments"),
        };
        Some(format!("takes {limit}, not {certain_count}"))
    }

    fn wrong_or_missing(&self, parameters: &[(String, String)]) -> Option<String> {
        for (position, (name, luau_type)) in parameters.iter().enumerate() {
            let Some(accepted) = accepted_types(luau_type) else { continue };
            let is_optional = luau_type.ends_with('?');
            let descriptions: Vec<_> = accepted.iter().map(|one| one.description()).collect();
            let needs = format!("needs {} for {name}", descriptions.join(" or "));

            match self.types.get(position) {
                None | Some(Some(StaticType::Nil)) if is_optional => {}
                None if !self.is_open_ended => return Some(format!("{needs}, which is missing")),
                Some(Some(given)) if !accepted.contains(given) => {
                    return Some(format!("{needs}, not {}", given.description()));
                }
                _ => {}
            }
        }
        None
    }
}

/// Returns the types besides nil that a parameter of this Luau type accepts, or `None` if it may accept anything.
fn accepted_types(luau_type: &str) -> Option<Vec<StaticType>> {
    let luau_type = luau_type.trim_end_matches('?');
    if luau_type == "Point" {
        return Some(vec![StaticType::Vector, StaticType::Body, StaticType::Node]);
    }
    if let Some(single) = StaticType::from_luau(luau_type) {
        return Some(vec![single]);
    }
    luau_type.trim_matches(['(', ')']).split(" | ").map(StaticType::from_luau).collect()
}
