//! Paints shots, noises and the actions that are under way.

use std::f32::consts::{PI, TAU};

use egui::{Align2, Color32, FontId, Painter, Pos2, Shape, Stroke, vec2};

use super::camera::{ViewTransform, to_screen_axes};
use crate::tools::sandbox::{Entity, FLASH_TICKS, Flash, Sandbox};
use lurcher::inspector::palette;

const SHOT: Color32 = Color32::from_rgb(255, 220, 170);
const ACTION: Color32 = palette::VERMILION;
/// The most actions that are drawn at once.
const MAX_ACTIONS: usize = 96;

/// Draws all effects. `center_of` gives the pixel at which the middle of a body is drawn.
pub(super) fn draw(
    painter: &Painter,
    transform: ViewTransform,
    sandbox: &Sandbox,
    center_of: impl Fn(&Entity) -> Pos2,
) {
    draw_flashes(painter, transform, sandbox);
    for bolt in sandbox.bolts() {
        let ends = [bolt.at, bolt.at - bolt.velocity.clamp_length_max(20.0) * 0.03];
        painter.line_segment(ends.map(|end| transform.to_screen(end)), (3.0, SHOT));
    }
    draw_actions(painter, transform.zoom, sandbox, center_of);
}

/// Draws recent pellets and noises, which fade as they age.
fn draw_flashes(painter: &Painter, transform: ViewTransform, sandbox: &Sandbox) {
    for (tick, flash) in sandbox.flashes() {
        let opacity = 1.0 - (sandbox.ticks() - tick) as f32 / (FLASH_TICKS + 1) as f32;
        match *flash {
            Flash::Pellet { from, to } => {
                let ends = [from, to].map(|end| transform.to_screen(end));
                painter.line_segment(ends, (1.5, SHOT.gamma_multiply(opacity)));
            }
            Flash::Noise(noise) => {
                let radius = noise.radius * transform.zoom;
                let stroke = (1.0, palette::SKY.gamma_multiply(opacity * 0.6));
                painter.circle_stroke(transform.to_screen(noise.at), radius, stroke);
            }
        }
    }
}

/// Draws each running action with its name. One that has a reach fills that area as it progresses.
/// Any other is a ring that closes in, and a line that grows ahead of the body.
fn draw_actions(
    painter: &Painter,
    zoom: f32,
    sandbox: &Sandbox,
    center_of: impl Fn(&Entity) -> Pos2,
) {
    for running in sandbox.running_actions().iter().take(MAX_ACTIONS) {
        let Some(entity) = sandbox.entity(running.action.id.body) else { continue };
        if !entity.life.is_alive {
            continue;
        }
        let center = center_of(entity);
        let body_radius = entity.radius() * zoom;
        let ahead = to_screen_axes(entity.body.facing);
        let progress = (sandbox.ticks() - running.start_tick) as f32
            / (running.end_tick - running.start_tick) as f32;

        if let Some((reach, is_ahead_only)) = running.melee_reach() {
            let span = if is_ahead_only { PI } else { TAU };
            let radius = (entity.radius() + reach) * zoom;
            let outline = arc(center, radius, ahead.angle(), span);
            let filled = arc(center, radius * progress, ahead.angle(), span);
            painter.add(Shape::closed_line(outline, (1.0, ACTION)));
            painter.add(Shape::convex_polygon(filled, ACTION.gamma_multiply(0.3), Stroke::NONE));
        } else {
            painter.circle_stroke(center, body_radius + (1.0 - progress) * 14.0, (2.0, ACTION));
            let tip = center + ahead * (body_radius + 3.0 * progress * zoom);
            painter.line_segment([center + ahead * body_radius, tip], (2.0, ACTION));
        }

        let above = center - vec2(0.0, body_radius + 12.0);
        let font = FontId::proportional(11.0);
        painter.text(above, Align2::CENTER_BOTTOM, &running.action.name, font, ACTION);
    }
}

/// Returns points along an arc that spans `span` radians, with its middle at the angle `heading`.
fn arc(center: Pos2, radius: f32, heading: f32, span: f32) -> Vec<Pos2> {
    const POINTS: u8 = 24;
    let point = |index: u8| {
        let angle = heading + span * ((f32::from(index) + 0.5) / f32::from(POINTS) - 0.5);
        center + egui::Vec2::angled(angle) * radius
    };
    (0..POINTS).map(point).collect()
}
