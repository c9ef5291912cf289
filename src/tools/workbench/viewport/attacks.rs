//! Paints the attacks and the other actions that are under way.

use egui::{Align2, Color32, FontId, Painter, Pos2, vec2};

use super::{
    camera::{ViewTransform, to_screen_axes},
    zones::ScreenZone,
};
use crate::tools::{
    sandbox::RunningAction,
    world::{AttackView, BodyView, World},
};
use lurcher::{AttackPhase, AttackStage, inspector::palette};

/// The color of an enemy's blow as it lands.
pub(super) const BLOW: Color32 = Color32::from_rgb(255, 70, 60);
const RECOVERY: Color32 = Color32::from_gray(140);

/// The most attacks, and the most other actions, that are drawn at once.
const MAX_DRAWN: usize = 96;

/// Draws all attacks and actions. `center_of` gives the pixel at which the middle of a body is drawn.
pub(super) fn draw(
    painter: &Painter,
    transform: ViewTransform,
    world: &dyn World,
    center_of: impl Fn(BodyView) -> Pos2,
) {
    let living = |id| world.body(id).filter(|view| view.is_alive);
    for running in world.attacks().take(MAX_DRAWN) {
        if let Some(attacker) = living(running.attacker) {
            draw_attack(painter, transform, &running, attacker, center_of(attacker));
        }
    }

    // How long any other action lasts is known only where the sandbox performs it.
    for running in
        world.physics().iter().flat_map(|sandbox| sandbox.running_actions()).take(MAX_DRAWN)
    {
        let is_attack = world.attacks().any(|attack| attack.action == Some(running.action.id));
        // A roll and a parry are drawn with the body.
        if let Some(view) = living(running.action.id.body)
            && !is_attack
            && !view
                .entity
                .is_some_and(|entity| entity.evasion.is_untouchable || entity.evasion.is_parrying)
        {
            draw_action(painter, transform.zoom, running, view, center_of(view), world.ticks());
        }
    }
}

/// Draws an attack's zone: filling up as it starts, solid while it is active, and gray as it recovers.
fn draw_attack(
    painter: &Painter,
    transform: ViewTransform,
    running: &AttackView,
    attacker: BodyView,
    center: Pos2,
) {
    let mut body = attacker.body.clone();
    body.position = transform.to_world(center) - body.center_offset;
    let [old_age, age] = running.ages;
    let AttackStage { phase, progress, zone, .. } = running.attack.stage(&body, old_age, age);
    let color = match phase {
        AttackPhase::Recovery => RECOVERY,
        _ if attacker.is_player() => Color32::WHITE,
        AttackPhase::Startup => palette::ORANGE,
        AttackPhase::Active => BLOW,
    };

    if let Some(zone) = zone {
        let zone = ScreenZone::new(zone, transform);
        match phase {
            AttackPhase::Startup => zone.fill(painter, color.gamma_multiply(0.35), progress),
            AttackPhase::Active => zone.fill(painter, color.gamma_multiply(0.7), 1.0),
            AttackPhase::Recovery => zone.fill(painter, color.gamma_multiply(0.2), 1.0 - progress),
        }
        zone.stroke(painter, (1.0, color));
    } else if phase == AttackPhase::Startup {
        draw_closing_ring(painter, transform.zoom, attacker, center, progress, color);
    }
    if !attacker.is_player() {
        let text = format!("{}: {}", running.attack.name, phase.name());
        draw_name(painter, transform.zoom, attacker, center, &text, color);
    }
}

/// Draws an action that is no attack: a ring that closes in, and a line that grows ahead of the body.
fn draw_action(
    painter: &Painter,
    zoom: f32,
    running: &RunningAction,
    view: BodyView,
    center: Pos2,
    ticks: u64,
) {
    let color = palette::VERMILION;
    let progress =
        (ticks - running.start_tick) as f32 / (running.end_tick - running.start_tick) as f32;
    let ahead = to_screen_axes(view.body.facing) * zoom;

    draw_closing_ring(painter, zoom, view, center, progress, color);
    let ends =
        [view.radius(), view.radius() + 3.0 * progress].map(|meters| center + ahead * meters);
    painter.line_segment(ends, (2.0, color));
    draw_name(painter, zoom, view, center, &running.action.name, color);
}

fn draw_closing_ring(
    painter: &Painter,
    zoom: f32,
    view: BodyView,
    center: Pos2,
    progress: f32,
    color: Color32,
) {
    let radius = view.body.size.max_element() / 2.0 * zoom;
    painter.circle_stroke(center, radius + (1.0 - progress) * 14.0, (2.0, color));
}

/// Writes `text` under the label of a body, since the space above is for its telegraphs.
fn draw_name(
    painter: &Painter,
    zoom: f32,
    view: BodyView,
    center: Pos2,
    text: &str,
    color: Color32,
) {
    let top = center + vec2(0.0, view.body.size.y / 2.0 * zoom + 20.0);
    painter.text(top, Align2::CENTER_TOP, text, FontId::proportional(11.0), color);
}
