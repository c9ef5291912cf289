//! Delivers events, noises and reports about actions to minds. A script handles them the next time that it thinks.
//!
//! The game's are delivered before the scripts run, and those that scripts send are delivered after.

use super::{diagnostic_queue::DiagnosticQueue, population::Population};
use crate::{
    api::{ActionId, ActionStatus, BodyId, Event, Frame, Noise},
    mind::{Inbox, Mind, MindExtras, Schema, Signal, SignalKind},
};

/// Delivers the reports, the events and the noises of a frame, in that order.
pub(super) fn deliver_frame(
    frame: &Frame,
    population: &mut Population,
    diagnostics: &mut DiagnosticQueue,
) {
    for (action, status) in &frame.reports {
        if let Some(mind) = population.minds.get_mut(action.body) {
            deliver_report(*action, *status, mind);
        }
    }

    for event in &frame.events {
        if population.minds.get(event.to).is_none() && population.scene.find(event.to).is_none() {
            let note = format!(
                "the event `{}` is for {}, which has neither a body nor a mind",
                event.name, event.to
            );
            diagnostics.note_unless_waiting("frame", note);
        }
        deliver_event(event.to, event, population, diagnostics);
    }

    for noise in &frame.noises {
        deliver_noise(noise, false, population, diagnostics);
    }
}

/// Ends a running action with the status that the game reports, and wakes its mind.
fn deliver_report(id: ActionId, status: ActionStatus, mind: &mut Mind) {
    if status == ActionStatus::Running {
        return;
    }
    let Some(extras) = &mut mind.extras else { return };
    let mut actions = extras.actions.active.iter_mut();
    if let Some(action) =
        actions.find(|action| action.serial == id.serial && action.status == ActionStatus::Running)
    {
        action.status = status;
        mind.wake();
    }
}

/// Puts an event in the inbox of the enemy `to`, if its script listens for such events. Any event ends a sleep.
///
/// Returns the mind's extras if the enemy perceived the event, so that the caller can update its senses.
pub(super) fn deliver_event<'a>(
    to: BodyId,
    event: &Event,
    population: &'a mut Population,
    diagnostics: &mut DiagnosticQueue,
) -> Option<&'a mut MindExtras> {
    if !population.is_present(to) {
        return None;
    }
    let mind = population.minds.get_mut(to)?;
    let program = population.catalog.program(mind.behavior);

    if !listens_for(event, mind, &program.schema) {
        mind.end_sleep();
        // A script that reads `last_known` hears noises even with no handler for them.
        if program.schema.reads_last_known && &*event.name == "noise" {
            return Some(mind.extras.get_or_insert_default());
        }
        return None;
    }

    mind.wake();
    let extras = mind.extras.get_or_insert_default();
    if extras.inbox.events.len() < Inbox::CAPACITY {
        extras.inbox.events.push(Event { to, ..event.clone() });
    } else {
        let note = format!(
            "events are past the limit of {} for one enemy in one tick, and the rest are dropped",
            Inbox::CAPACITY
        );
        diagnostics.note_unless_waiting(&program.file(), note);
    }
    Some(extras)
}

/// Returns whether a mind's script has a handler for an event, or may be waiting for it in a sequence.
fn listens_for(event: &Event, mind: &Mind, schema: &Schema) -> bool {
    // An enemy that does not think in every tick is not woken for the sake of a sequence that it is not in.
    let only_handlers_count = mind.schedule.is_some()
        && schema.sequences[mind.next_state.unwrap_or(mind.state) as usize].is_none();
    if only_handlers_count {
        schema.handled_events.iter().any(|name| **name == *event.name)
    } else {
        schema.reacts_to(&event.name)
    }
}

/// Sends the event `noise` to every enemy within the noise's radius, except the one that made the noise.
pub(super) fn deliver_noise(
    noise: &Noise,
    is_from_script: bool,
    population: &mut Population,
    diagnostics: &mut DiagnosticQueue,
) {
    let event = Event { from: noise.from, ..Event::new(0, "noise").with("position", noise.at) };
    let scene = population.scene;
    let mut heard_by = Vec::new();
    for (id, body) in scene.ids() {
        if Some(id) != noise.from
            && scene.body(body).position.distance(noise.at) <= noise.radius
            && let Some(extras) = deliver_event(id, &event, population, diagnostics)
        {
            extras.senses.last_known = Some(noise.at);
            heard_by.push(id);
        }
    }
    let kind = SignalKind::Noise(*noise);
    population.signals.push(Signal { sender: noise.from, kind, heard_by, is_from_script });
}
