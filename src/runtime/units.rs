//! Converts a frame from the game's units to meters, and the decisions from meters back to the game's units.
//!
//! Everything inside the runtime is in meters with y up. A game that uses those units pays for no conversion.

use super::validate::check_event_part;
use crate::api::{Decisions, Frame, Kind, UnitScale, Vocabulary};

/// Returns `frame` itself if the game uses meters. Otherwise fills `buffer` with the converted frame, and returns that.
pub(super) fn frame_to_meters<'a>(
    frame: &'a Frame,
    to_game_units: UnitScale,
    vocabulary: &Vocabulary,
    buffer: &'a mut Frame,
) -> &'a Frame {
    if to_game_units.is_identity() {
        return frame;
    }
    let to_meters = to_game_units.inverse();
    buffer.clone_from(frame);

    for (body, original) in buffer.bodies.iter_mut().zip(&frame.bodies) {
        to_meters.convert_body(body);
        for (name, value) in original.fields() {
            let kind = vocabulary.field(name).map_or(Kind::Any, |field| field.kind);
            let mut value = value.clone();
            to_meters.convert_value(kind, &mut value);
            body.set_field(name, value);
        }
    }
    for (event, original) in buffer.events.iter_mut().zip(&frame.events) {
        for (part, value) in &mut event.data {
            let kind = check_event_part(vocabulary, original, part, value).unwrap_or(Kind::Any);
            to_meters.convert_value(kind, value);
        }
    }
    for noise in &mut buffer.noises {
        noise.at = to_meters.point(noise.at);
        noise.radius = to_meters.length(noise.radius);
    }
    for platform in &mut buffer.platforms {
        platform.at = to_meters.point(platform.at);
        platform.velocity = to_meters.point(platform.velocity);
    }
    for projectile in &mut buffer.projectiles {
        projectile.position = to_meters.point(projectile.position);
        projectile.velocity = to_meters.point(projectile.velocity);
        projectile.radius = to_meters.length(projectile.radius);
    }
    buffer
}

/// Converts the spawn requests, the intents, and the values in the intents' actions and changes of fields.
pub(super) fn decisions_to_game_units(
    decisions: &mut Decisions,
    to_game_units: UnitScale,
    vocabulary: &Vocabulary,
) {
    if to_game_units.is_identity() {
        return;
    }
    for request in &mut decisions.spawn_requests {
        request.at = to_game_units.point(request.at);
        request.velocity = to_game_units.point(request.velocity);
    }
    for (_, intent) in &mut decisions.intents {
        to_game_units.convert_intent(intent);
        for (name, value) in
            intent.requests.iter_mut().flat_map(|requests| &mut requests.field_changes)
        {
            let kind = vocabulary.field(name).map_or(Kind::Any, |field| field.kind);
            to_game_units.convert_value(kind, value);
        }
        let Some(started) = &mut intent.started_actions else { continue };
        for action in &mut started.0 {
            let Ok(definition) = vocabulary.action(&action.name) else { continue };
            let kinds =
                if definition.is_undeclared_attack { &[Kind::Point] } else { &*definition.takes };
            for (kind, argument) in kinds.iter().zip(&mut action.arguments) {
                to_game_units.convert_value(*kind, argument);
            }
        }
    }
}
