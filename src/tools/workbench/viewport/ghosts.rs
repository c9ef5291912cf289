//! Paints ghosts: the run that an edit in the past replaced, beside the new run.

use egui::{Color32, Painter, Shape, Stroke};
use glam::Vec2;

use super::{
    bodies::body_color,
    camera::{ViewTransform, to_screen_axes},
};
use crate::tools::{workbench::state::AppState, world::BodyView};
use lurcher::{BodyId, Intent, inspector::palette};

/// The number of ticks that a trail reaches back, and also ahead.
const TRAIL_TICKS: u64 = 90;
/// The most bodies that get a ghost.
const MAX_GHOSTS: usize = 32;

pub(super) fn draw(painter: &Painter, transform: ViewTransform, state: &AppState) {
    let world = state.world();
    let now = world.ticks().saturating_sub(1);

    if !state.source.can_run_physics() {
        draw_changed_intents(painter, transform, state, now);
    } else if state.playback.timeline.history.has_ghost() {
        let bodies = world.bodies().filter(|view| !view.is_pickup());
        for view in bodies.take(MAX_GHOSTS) {
            draw_ghost(painter, transform, state, view, now);
        }
    }
}

/// Draws a body's new path as a line, its old path as dots, and a faint body where it was at `now`.
fn draw_ghost(
    painter: &Painter,
    transform: ViewTransform,
    state: &AppState,
    view: BodyView,
    now: u64,
) {
    let history = &state.playback.timeline.history;
    let trail_color = body_color(view).gamma_multiply(0.6);
    let find_on_screen = |positions: &[(BodyId, Vec2)]| {
        let (_, position) = positions.iter().find(|(id, _)| *id == view.body.id)?;
        Some(transform.to_screen(*position + view.body.center_offset))
    };
    let old_position = |tick| find_on_screen(&history.ghost(tick)?.positions);
    let new_position = |tick| find_on_screen(&history.entry(tick)?.summary.positions);
    let trail_ticks = (now.saturating_sub(TRAIL_TICKS)..now + TRAIL_TICKS)
        .filter(|tick| tick % 3 == 0 && history.ghost(*tick).is_some());

    let new_path = trail_ticks.clone().filter_map(new_position).collect();
    painter.add(Shape::line(new_path, (1.5, trail_color)));
    for dot in trail_ticks.filter_map(old_position) {
        painter.circle_filled(dot, 1.2, trail_color);
    }
    if let Some(center) = old_position(now) {
        let fill = body_color(view).gamma_multiply(0.2);
        painter.circle(center, view.radius() * transform.zoom, fill, (1.0, trail_color));
    }
}

/// Draws arrows for the recorded intent and the new one, on each enemy for which the two differ.
///
/// This is for a game's own ticks, in which bodies go where they went whatever they intend.
fn draw_changed_intents(painter: &Painter, transform: ViewTransform, state: &AppState, tick: u64) {
    let world = state.world();
    let Some(entry) = state.playback.timeline.history.entry(tick) else { return };
    let draw_arrow = |view: BodyView, intent: Option<&Intent>, color: Color32| {
        let push = intent.map_or(Vec2::ZERO, |intent| {
            let velocity = intent.velocity.unwrap_or(Vec2::X * intent.run.unwrap_or(0.0));
            intent.force + intent.impulse + velocity
        });
        let arrow = push.normalize_or_zero() * (20.0 + push.length().min(40.0));
        let origin = transform.to_screen(view.body.center());
        painter.arrow(origin, to_screen_axes(arrow), Stroke::new(2.0, color));
    };

    for id in entry.input.enemies_differing_in(world.runtime()).take(MAX_GHOSTS) {
        let Some(view) = world.body(id) else { continue };
        let recorded = entry.input.game.as_ref().and_then(|game| game.tick.decisions.intent(id));
        draw_arrow(view, recorded, Color32::GRAY);
        draw_arrow(view, world.runtime().decisions().intent(id), palette::YELLOW);
    }
}
