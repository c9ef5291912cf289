//! Reads the `movement` of a behavior's `body`.

use crate::{
    api::{Dash, Movement, Value, WallJump},
    diagnostic::close_match,
    script::context::Fault,
};

const KEYS: [&str; 10] = [
    "acceleration",
    "braking",
    "air_acceleration",
    "fall_gravity",
    "max_fall",
    "jump_cut",
    "air_jumps",
    "wall_jump",
    "dash",
    "step_up",
];

pub(super) fn read_movement(value: &Value) -> Result<Movement, Fault> {
    let mut movement = Movement::default();
    for (key, value) in entries("movement", value, &KEYS)? {
        match key {
            "acceleration" => movement.acceleration = Some(number(key, value)?),
            "braking" => movement.braking = Some(number(key, value)?),
            "air_acceleration" => movement.air_acceleration = Some(number(key, value)?),
            "fall_gravity" => movement.fall_gravity = number(key, value)?,
            "max_fall" => movement.max_fall = Some(number(key, value)?),
            "jump_cut" => movement.jump_cut = Some(number(key, value)?),
            "air_jumps" => movement.air_jumps = count(key, value)?,
            "wall_jump" => {
                let [away, height] = two_numbers(key, value, ["away", "height"])?;
                movement.wall_jump = Some(WallJump { away, height });
            }
            "dash" => {
                let [speed, seconds] = two_numbers(key, value, ["speed", "seconds"])?;
                movement.dash = Some(Dash { speed, seconds });
            }
            _ => movement.step_up = number(key, value)?,
        }
    }
    match movement.first_error() {
        Some(message) => Err(Fault::new(message)),
        None => Ok(movement),
    }
}

/// Returns the entries of the table called `name`, each of whose keys must be one of `keys`.
fn entries<'a>(
    name: &str,
    value: &'a Value,
    keys: &[&'static str],
) -> Result<Vec<(&'static str, &'a Value)>, Fault> {
    let Value::Table(table) = value else {
        let example = keys[0];
        let message = format!("`{name}` must be a table such as {{ {example} = 10 }}, not {value}");
        return Err(Fault::new(message));
    };

    let mut entries = Vec::new();
    for (key, value) in table.iter() {
        let text = match key {
            Value::Text(text) => text.to_string(),
            other => other.to_string(),
        };
        let Some(known) = keys.iter().find(|known| **known == text) else {
            let fault = Fault::new(format!("`{text}` is not a part of `{name}`"));
            return Err(fault.suggest(close_match(&text, keys.iter().copied())));
        };
        entries.push((*known, value));
    }
    Ok(entries)
}

fn number(key: &str, value: &Value) -> Result<f32, Fault> {
    let number = value.as_number().map(|number| number as f32);
    number.ok_or_else(|| Fault::new(format!("`{key}` must be a number, not {value}")))
}

fn count(key: &str, value: &Value) -> Result<u32, Fault> {
    match value.as_number() {
        Some(number) if number >= 0.0 && number.fract() == 0.0 => Ok(number as u32),
        _ => Err(Fault::new(format!("`{key}` must be a whole number of 0 or more, not {value}"))),
    }
}

/// Reads a table that must have a number under each of two `keys`.
fn two_numbers(name: &str, value: &Value, keys: [&'static str; 2]) -> Result<[f32; 2], Fault> {
    let entries = entries(name, value, &keys)?;
    let read = |key: &str| match entries.iter().find(|(other, _)| *other == key) {
        Some((_, value)) => number(key, value),
        None => Err(Fault::new(format!("`{name}` needs both `{}` and `{}`", keys[0], keys[1]))),
    };
    Ok([read(keys[0])?, read(keys[1])?])
}
