//! The run that an edit replaced, beside the new one.

use egui::{Color32, Painter, Shape, Stroke, vec2};
use glam::Vec2;

use super::{Desk, camera::Lens, figures};
use crate::tools::sandbox::Entity;
use lurcher::{Intent, inspector::palette};

/// Ticks that a trail reaches back, and ahead.
const TRAIL: u64 = 90;
const MAX_GHOSTS: usize = 32;

pub(super) fn draw(painter: &Painter, lens: Lens, desk: &Desk) {
    let (sandbox, history) = (&desk.session.sandbox, &desk.timeline.history);
    let now = sandbox.ticks().saturating_sub(1);
    if sandbox.is_game_replay() {
        return recorded_intents(painter, lens, desk, now);
    }
    let shown =
        sandbox.entities().iter().filter(|entity| !entity.is_pickup() && history.has_ghost());
    for entity in shown.take(MAX_GHOSTS) {
        let color = figures::color(entity);
        let place = |places: &[(_, Vec2)]| {
            places
                .iter()
                .find(|(id, _)| *id == entity.body.id)
                .map(|(_, at)| lens.to_screen(*at + entity.body.center_offset))
        };
        let ticks = || {
            (now.saturating_sub(TRAIL)..now + TRAIL)
                .filter(|tick| tick % 3 == 0 && history.ghost(*tick).is_some())
        };
        let old: Vec<_> = ticks().filter_map(|tick| place(&history.ghost(tick)?.places)).collect();
        let new = ticks().filter_map(|tick| place(&history.entry(tick)?.summary.places));
        painter.add(Shape::line(new.collect(), (1.5, color.gamma_multiply(0.6))));
        old.iter().for_each(|at| _ = painter.circle_filled(*at, 1.2, color.gamma_multiply(0.6)));
        if let Some(at) = history.ghost(now).and_then(|ghost| place(&ghost.places)) {
            painter.circle(
                at,
                entity.radius() * lens.zoom,
                color.gamma_multiply(0.2),
                (1.0, color.gamma_multiply(0.6)),
            );
        }
    }
}

/// Where an intent is not the recorded one, both as arrows.
fn recorded_intents(painter: &Painter, lens: Lens, desk: &Desk, tick: u64) {
    let sandbox = &desk.session.sandbox;
    let Some(input) = desk.timeline.history.entry(tick).map(|entry| &entry.input) else { return };
    let arrow = |entity: &Entity, intent: Option<&Intent>, color: Color32| {
        let way = intent.map_or(Vec2::ZERO, |intent| {
            intent.force
                + intent.impulse
                + intent.velocity.unwrap_or(Vec2::X * intent.run.unwrap_or(0.0))
        });
        let way = way.normalize_or_zero() * (20.0 + way.length().min(40.0));
        painter.arrow(
            lens.to_screen(entity.body.center()),
            vec2(way.x, -way.y),
            Stroke::new(2.0, color),
        );
    };
    for entity in sandbox.differing(input).take(MAX_GHOSTS).filter_map(|id| sandbox.entity(id)) {
        arrow(
            entity,
            input
                .game_tick
                .as_ref()
                .and_then(|game_tick| game_tick.decisions.intent(entity.body.id)),
            Color32::GRAY,
        );
        arrow(entity, sandbox.runtime.decisions().intent(entity.body.id), palette::YELLOW);
    }
}
