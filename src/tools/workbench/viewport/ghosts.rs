//! Paints ghosts: the run that an edit in the past replaced, beside the new run.

use egui::{Color32, Rect, Shape, Stroke};
use glam::Vec2;

use super::{camera::to_screen_axes, scene::ArenaScene, silhouette::Silhouette};
use crate::tools::{
    replay::History,
    workbench::theme::body_color,
    world::{BodyView, World},
};
use lurcher::{Intent, inspector::palette};

/// The number of ticks that a trail reaches back, and also ahead.
const TRAIL_TICKS: u64 = 90;
/// The most bodies that get a ghost.
const MAX_GHOSTS: usize = 32;

pub(super) fn draw(scene: &ArenaScene, history: &History<dyn World>) {
    let now = scene.world.ticks().saturating_sub(1);

    if scene.world.physics().is_none() {
        draw_changed_intents(scene, history, now);
    } else if history.has_ghost() {
        let bodies = scene.world.bodies().filter(|view| !view.is_pickup());
        for view in bodies.take(MAX_GHOSTS) {
            draw_ghost(scene, history, view, now);
        }
    }
}

/// Returns where a body's ghost is in the tick that is shown, if it has one.
pub(super) fn position_of(
    view: BodyView,
    world: &dyn World,
    history: &History<dyn World>,
) -> Option<Vec2> {
    let old_tick = history.ghost().summary(world.ticks().checked_sub(1)?)?;
    Some(old_tick.pose_of(view.body.id)?.position)
}

/// Draws a body's new path as a line, its old path as dots, and its own shape, faintly, where it was at `now`.
fn draw_ghost(scene: &ArenaScene, history: &History<dyn World>, view: BodyView, now: u64) {
    let painter = scene.painter;
    let color = scene.colors.adapt(body_color(view));
    let trail_color = color.gamma_multiply(0.6);
    let on_screen = |position: Vec2| scene.transform.to_screen(position + view.body.center_offset);
    let old_pose = |tick| history.ghost().summary(tick)?.pose_of(view.body.id);
    let new_pose = |tick| history.entry(tick)?.summary.pose_of(view.body.id);
    let trail_ticks = (now.saturating_sub(TRAIL_TICKS)..now + TRAIL_TICKS)
        .filter(|tick| tick % 3 == 0 && history.ghost().summary(*tick).is_some());

    let new_path = trail_ticks.clone().filter_map(new_pose).map(|pose| on_screen(pose.position));
    painter.add(Shape::line(new_path.collect(), (1.5, trail_color)));
    for pose in trail_ticks.filter_map(old_pose) {
        painter.circle_filled(on_screen(pose.position), 1.2, trail_color);
    }
    if let Some(pose) = old_pose(now) {
        let rect = Rect::from_center_size(on_screen(pose.position), scene.rect_of(view).size());
        let shape = Silhouette::new(view, scene.world.runtime().level().view, rect, pose.facing);
        painter.add(Shape::convex_polygon(
            shape.outline,
            color.gamma_multiply(0.2),
            (1.0, trail_color),
        ));
    }
}

/// Draws arrows for the recorded intent and the new one, on each enemy for which the two differ.
///
/// This is for a game's own ticks, in which bodies go where they went whatever they intend.
fn draw_changed_intents(scene: &ArenaScene, history: &History<dyn World>, tick: u64) {
    let ArenaScene { painter, transform, world, colors, .. } = scene;
    let Some(entry) = history.entry(tick) else { return };
    let draw_arrow = |view: BodyView, intent: Option<&Intent>, color: Color32| {
        let push = intent.map_or(Vec2::ZERO, |intent| {
            let velocity = intent.velocity.unwrap_or(Vec2::X * intent.run.unwrap_or(0.0));
            intent.force + intent.impulse + velocity
        });
        let arrow = push.normalize_or_zero() * (20.0 + push.length().min(40.0));
        let origin = transform.to_screen(view.body.center());
        painter.arrow(origin, to_screen_axes(arrow), Stroke::new(2.0, colors.adapt(color)));
    };

    for id in entry.input.enemies_differing_in(world.runtime()).take(MAX_GHOSTS) {
        let Some(view) = world.body(id) else { continue };
        let recorded = entry.input.game.as_ref().and_then(|game| game.tick.decisions.intent(id));
        draw_arrow(view, recorded, Color32::GRAY);
        draw_arrow(view, world.runtime().decisions().intent(id), palette::YELLOW);
    }
}
