//! Reads a behavior's `body`, which describes the body that the behavior is meant for.

use std::sync::Arc;

use super::{
    movement::read_movement,
    reader::{BehaviorReader, string_list},
};
use crate::{
    api::{Value, Vocabulary},
    diagnostic::close_match,
    mind::BodySpec,
    script::{
        bind::read_value,
        context::{Fault, LocatedFault},
    },
};

/// The keys that a `body` may have, besides the fields of the game's vocabulary.
const BUILT_IN_KEYS: [&str; 8] =
    ["radius", "size", "mass", "speed", "jump", "movement", "flies", "tags"];

/// Returns `None` for `body = false`, which declares a behavior that needs no body.
pub(super) fn read_body(
    reader: &BehaviorReader,
    vocabulary: &Vocabulary,
) -> Result<Option<BodySpec>, LocatedFault> {
    reader.push_part("body");
    if reader.lua.boolean(-1) == Some(false) {
        return Ok(None);
    }

    let mut body = BodySpec::default();
    reader.read_part("body", |key, at| {
        let value = read_value(reader.lua, at, None, key, reader.limits)?;
        // A game's vocabulary may have a field called `movement`, which then keeps its meaning.
        let is_game_field = key == "movement" && vocabulary.field(key).is_ok();
        if BUILT_IN_KEYS.contains(&key) && !is_game_field {
            set_built_in(&mut body, key, &value)
        } else {
            set_game_field(&mut body, key, value, vocabulary)
        }
    })?;
    Ok(Some(body))
}

/// `key` must be one of [`BUILT_IN_KEYS`].
fn set_built_in(body: &mut BodySpec, key: &str, value: &Value) -> Result<(), Fault> {
    let must_be =
        |expected: &str| Fault::new(format!("`{key}` of a body must be {expected}, not {value}"));
    let number_from = |min: f64| match value.as_number() {
        Some(number) if (min..=1e6).contains(&number) => Ok(Some(number as f32)),
        _ => Err(must_be(&format!("a number from {min} to 1,000,000"))),
    };

    match (key, value) {
        ("radius", _) => body.radius = number_from(0.01)?,
        ("mass", _) => body.mass = number_from(0.001)?,
        ("speed", _) => body.speed = number_from(0.1)?,
        ("jump", _) => body.jump = number_from(0.0)?,
        ("movement", _) => body.movement = read_movement(value)?,
        ("size", Value::Vector(size))
            if size.min_element() >= 0.02 && size.max_element() <= 1e6 =>
        {
            body.size = Some(*size);
        }
        ("size", _) => return Err(must_be("a vector of 0.02 m or more each way")),
        ("flies", Value::Bool(flies)) => body.flies = *flies,
        ("flies", _) => return Err(must_be("true or false")),
        _ => body.tags = string_list(value).ok_or_else(|| must_be("a list of strings"))?,
    }
    Ok(())
}

fn set_game_field(
    body: &mut BodySpec,
    key: &str,
    value: Value,
    vocabulary: &Vocabulary,
) -> Result<(), Fault> {
    let field = vocabulary.field(key).map_err(|unknown| {
        let game_keys = vocabulary.fields.iter().map(|field| &*field.name);
        Fault::from(unknown).suggest(close_match(key, BUILT_IN_KEYS.into_iter().chain(game_keys)))
    })?;
    if let Some(reason) = field.validation_error(&value) {
        return Err(Fault::new(reason));
    }
    Arc::make_mut(&mut body.fields).push((key.into(), value));
    Ok(())
}
