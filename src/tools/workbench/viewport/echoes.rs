//! Paints what has just happened, from the history: the ring of each noise, and the burst and the damage of each hit.

use std::f32::consts::TAU;

use egui::{Align2, FontId, Vec2, vec2};

use super::{attacks::BLOW, scene::ArenaScene};
use crate::tools::{
    replay::History,
    workbench::{
        labels::{PictureLabel, Priority},
        state::Overlay,
    },
    world::{TickMarker, World},
};
use lurcher::{BodyId, Noise, inspector::palette};

/// The number of ticks for which an echo is drawn.
const ECHO_TICKS: u64 = 36;
/// The most echoes that are drawn at once. The newest come first.
const MAX_ECHOES: usize = 24;

pub(super) fn draw(scene: &ArenaScene, history: &History<dyn World>) {
    let now = scene.world.ticks();
    let recent = (now.saturating_sub(ECHO_TICKS)..now)
        .rev()
        .filter_map(|tick| Some((tick, history.entry(tick)?)));
    let markers = recent
        .flat_map(|(tick, entry)| entry.summary.markers.iter().map(move |marker| (tick, marker)));
    let echoes = markers
        .filter(|(_, marker)| matches!(marker, TickMarker::Hit { .. } | TickMarker::Noise(_)));

    for (tick, marker) in echoes.take(MAX_ECHOES) {
        let age = (now - 1 - tick) as f32 / ECHO_TICKS as f32;
        match marker {
            TickMarker::Noise(noise) if scene.shows(Overlay::Noises) => {
                draw_noise(scene, noise, age)
            }
            TickMarker::Hit { victim, damage } if scene.shows(Overlay::Hits) => {
                draw_hit(scene, *victim, *damage, age)
            }
            _ => {}
        }
    }
}

/// Draws a ring as far out as the noise carries, and a second that spreads to it. `age` goes from 0 to 1.
fn draw_noise(scene: &ArenaScene, noise: &Noise, age: f32) {
    let center = scene.transform.to_screen(noise.at);
    let radius = noise.radius * scene.transform.zoom;
    let color = scene.colors.adapt(palette::SKY).gamma_multiply(0.8 * (1.0 - age));
    scene.painter.circle_stroke(center, radius, (1.5, color));
    scene.painter.circle_stroke(center, radius * age.sqrt(), (1.0, color.gamma_multiply(0.5)));
}

fn draw_hit(scene: &ArenaScene, victim: BodyId, damage: f32, age: f32) {
    const SPARKS: u8 = 8;

    let Some(view) = scene.world.body(victim) else { return };
    let rect = scene.rect_of(view);
    let color = scene.colors.adapt(BLOW);
    let burst = (age * 2.5).min(1.0);
    for spark in 0..SPARKS {
        let direction = Vec2::angled(TAU * (f32::from(spark) + 0.5) / f32::from(SPARKS));
        let distance = rect.size().max_elem() / 2.0 + 3.0 + 14.0 * burst;
        let ends = [distance, distance + 7.0].map(|pixels| rect.center() + direction * pixels);
        scene.painter.line_segment(ends, (2.0, color.gamma_multiply(1.0 - burst)));
    }

    if damage > 0.0 {
        let at = rect.right_top() + vec2(4.0, -4.0 - 16.0 * age);
        let text = format!("-{}", (damage * 100.0).round() / 100.0);
        let label = PictureLabel::at(at, Align2::LEFT_BOTTOM, &text, color, Priority::Signal);
        scene.labels.add(PictureLabel { font: FontId::proportional(16.0), ..label });
    }
}
