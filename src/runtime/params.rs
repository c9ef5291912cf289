//! Looks up a behavior's params, for a game or a script that sets one.

use super::error::Error;
use crate::{
    api::{Param, ParamValue},
    diagnostic::did_you_mean,
    mind::Schema,
};

/// Returns the param `name`, or an error that suggests the nearest name.
pub(super) fn find_param<'a>(schema: &'a Schema, name: &str) -> Result<&'a Param, Error> {
    schema.param(name).ok_or_else(|| Error::Param {
        message: format!("`{name}` is not a parameter of {}", schema.layout.behavior),
        help: did_you_mean(name, schema.params.iter().map(|param| &param.name)),
    })
}

/// Returns the param `name`, if it exists and accepts `value`.
pub(super) fn find_param_accepting<'a>(
    schema: &'a Schema,
    name: &str,
    value: &ParamValue,
) -> Result<&'a Param, Error> {
    let param = find_param(schema, name)?;
    match param.validation_error(value) {
        Some(message) => Err(Error::Param { message, help: param.suggestion(value) }),
        None => Ok(param),
    }
}
