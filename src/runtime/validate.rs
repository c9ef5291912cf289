//! Checks the frame that a game passes to a tick, before any script sees it.

use super::error::Error;
use crate::{
    api::{Event, Frame, Kind, Limits, Noise, Value, Vocabulary},
    diagnostic::{Problem, did_you_mean},
};

/// Checks a frame's time step, events, noises, platforms and projectiles, and the number of its bodies. The bodies
/// themselves are checked as they are indexed, and by [`check_body_extras`].
pub(super) fn check_frame(
    frame: &Frame,
    vocabulary: &Vocabulary,
    limits: &Limits,
) -> Result<(), Error> {
    if !(0.0..=f32::MAX).contains(&frame.dt) {
        return Err(Error::frame(format!("`dt` must be 0 or more seconds, not {}", frame.dt)));
    }
    if frame.bodies.len() > limits.bodies {
        return Err(Error::too_many_bodies(frame.bodies.len(), limits));
    }

    for event in &frame.events {
        vocabulary.event(&event.name).map_err(frame_error)?;
        for (part, value) in &event.data {
            check_event_part(vocabulary, event, part, value).map_err(frame_error)?;
        }
    }

    let is_valid = |noise: &Noise| noise.at.is_finite() && (0.0..=f32::MAX).contains(&noise.radius);
    if !frame.noises.iter().all(is_valid) {
        return Err(Error::frame(
            "a noise needs a finite place, and a radius of 0 or more".to_owned(),
        ));
    }
    if let Some(index) = frame.platforms.iter().position(|platform| !platform.is_finite()) {
        return Err(Error::frame(format!("`platforms[{index}]` has a number that is not finite")));
    }
    if let Some(index) = frame.projectiles.iter().position(|projectile| !projectile.is_valid()) {
        let message =
            format!("`projectiles[{index}]` needs finite numbers, and a radius of 0 or more");
        return Err(Error::frame(message));
    }
    Ok(())
}

/// Checks the movement of each body of a frame that is in meters.
pub(super) fn check_movements(frame: &Frame) -> Result<(), Error> {
    for body in frame.bodies.iter().filter(|body| body.declares_movement()) {
        if let Some(message) = body.movement().first_error() {
            let body = body.label();
            return Err(Error::frame(format!("in the movement of {body}, in meters, {message}")));
        }
    }
    Ok(())
}

/// Checks the time scale of each body, and its fields from the vocabulary. A tick skips this when no body has either.
pub(super) fn check_body_extras(frame: &Frame, vocabulary: &Vocabulary) -> Result<(), Error> {
    let mut last_fields: &[_] = &[];
    for body in &frame.bodies {
        // Bodies of one kind usually share their fields, which then need only one check.
        let is_checked = std::ptr::eq(last_fields, body.fields());
        last_fields = body.fields();
        if is_checked && body.time_scale >= 0.0 {
            continue;
        }
        let mut first_error = None;
        if body.time_scale < 0.0 {
            first_error = Some("`time_scale` must be 0 or more".to_owned());
        }
        for (name, value) in body.fields() {
            let field = vocabulary.field(name).map_err(frame_error)?;
            first_error = first_error.or(field.validation_error(value));
        }
        if let Some(message) = first_error {
            return Err(Error::frame(format!("for {}, {message}", body.label())));
        }
    }
    Ok(())
}

/// Checks one named part of an event's data against the vocabulary, and returns the kind that is declared for it.
pub(super) fn check_event_part(
    vocabulary: &Vocabulary,
    event: &Event,
    part: &str,
    value: &Value,
) -> Result<Kind, Problem> {
    let definition = vocabulary.event(&event.name)?;
    let Some(field) = definition.data.iter().find(|field| *field.name == *part) else {
        return Err(Problem {
            message: format!("`{part}` is not a part of the event `{}`", definition.name),
            help: did_you_mean(part, definition.data.iter().map(|field| &field.name)),
        });
    };
    match field.validation_error(value) {
        Some(message) => Err(Problem { message, help: None }),
        None => Ok(field.kind),
    }
}

fn frame_error(problem: Problem) -> Error {
    match problem.help {
        Some(help) => Error::frame(format!("{}; {help}", problem.message)),
        None => Error::frame(problem.message),
    }
}
