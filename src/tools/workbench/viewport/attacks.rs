//! Paints the attacks and the other actions that are under way.

use egui::Color32;

use super::{camera::to_screen_axes, scene::ArenaScene, zones::ScreenZone};
use crate::tools::{
    sandbox::RunningAction,
    workbench::labels::{PictureLabel, Priority},
    world::{AttackView, BodyView},
};
use lurcher::{AttackPhase, AttackStage, inspector::palette};

/// The color of an enemy's blow as it lands.
pub(super) const BLOW: Color32 = Color32::from_rgb(255, 70, 60);
const RECOVERY: Color32 = Color32::from_gray(140);

/// The most attacks, and the most other actions, that are drawn at once.
const MAX_DRAWN: usize = 96;

pub(super) fn draw(scene: &ArenaScene) {
    let world = scene.world;
    let living = |id| world.body(id).filter(|view| view.is_alive);
    for running in world.attacks().take(MAX_DRAWN) {
        if let Some(attacker) = living(running.attacker) {
            draw_attack(scene, &running, attacker);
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
            draw_action(scene, running, view);
        }
    }
}

/// Draws an attack's zone: filling up as it starts, solid while it is active, and gray as it recovers.
fn draw_attack(scene: &ArenaScene, running: &AttackView, attacker: BodyView) {
    let ArenaScene { painter, transform, colors, .. } = *scene;
    let mut body = attacker.body.clone();
    body.position = transform.to_world(scene.center_of(attacker)) - body.center_offset;
    let [old_age, age] = running.ages;
    let AttackStage { phase, progress, zone, .. } = running.attack.stage(&body, old_age, age);
    let color = match phase {
        AttackPhase::Recovery => RECOVERY,
        _ if attacker.is_player() => colors.ink,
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
        draw_closing_ring(scene, attacker, progress, color);
    }
    if !attacker.is_player() {
        let text = format!("{}: {}", running.attack.name, phase.name());
        add_name(scene, attacker, &text, color);
    }
}

/// Draws an action that is no attack: a ring that closes in, and a line that grows ahead of the body.
fn draw_action(scene: &ArenaScene, running: &RunningAction, view: BodyView) {
    let color = palette::VERMILION;
    let progress = (scene.world.ticks() - running.start_tick) as f32
        / (running.end_tick - running.start_tick) as f32;
    let ahead = to_screen_axes(view.body.facing) * scene.transform.zoom;

    draw_closing_ring(scene, view, progress, color);
    let ends = [view.radius(), view.radius() + 3.0 * progress]
        .map(|meters| scene.center_of(view) + ahead * meters);
    scene.painter.line_segment(ends, (2.0, color));
    add_name(scene, view, &running.action.name, color);
}

fn draw_closing_ring(scene: &ArenaScene, view: BodyView, progress: f32, color: Color32) {
    let rect = scene.rect_of(view);
    let radius = rect.size().max_elem() / 2.0 + (1.0 - progress) * 14.0;
    scene.painter.circle_stroke(rect.center(), radius, (2.0, color));
}

/// Writes `text` under the label of a body, since the space above is for its telegraphs.
fn add_name(scene: &ArenaScene, view: BodyView, text: &str, color: Color32) {
    let mut body_and_name = scene.rect_of(view);
    body_and_name.max.y += 22.0;
    scene.labels.add(PictureLabel::below(
        body_and_name,
        text,
        scene.colors.adapt(color),
        Priority::Action,
    ));
}
