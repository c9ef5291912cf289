//! Bodies and shots.

use egui::{Align2, Color32, FontId, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, vec2};
use glam::Vec2;

use super::{Desk, camera::Lens, scenery::FLOOR};
use crate::tools::sandbox::{Entity, FLASH_TICKS, Flash, Sandbox};
use lurcher::{View, inspector::palette};

/// With more bodies than this, only the selected one is named.
const MAX_NAMED: usize = 24;
/// Ticks for which a body that is hurt flashes.
const HURT_TICKS: u64 = 6;

pub(super) fn color(entity: &Entity) -> Color32 {
    use palette::{BLUE, GREEN, ORANGE, PINK, SKY, VERMILION};
    if entity.is_pickup() {
        return GREEN;
    }
    let colors: &[Color32] = match entity.is_player() {
        true => &[Color32::WHITE, Color32::from_rgb(200, 210, 160)],
        false => &[ORANGE, SKY, PINK, GREEN, VERMILION, BLUE],
    };
    colors[entity.role.number % colors.len()]
}

fn on_screen(direction: Vec2) -> egui::Vec2 {
    vec2(direction.x, -direction.y)
}

/// Draws each body at its middle. A crowd is one mesh of plain shapes, but for the players and the selected one.
pub(super) fn bodies(painter: &Painter, desk: &Desk, shown: &[(&Entity, Pos2)], zoom: f32) {
    const CROWD: usize = 500;
    let is_plain = |entity: &Entity| {
        shown.len() > CROWD && entity.is_enemy() && desk.selected != Some(entity.body.id)
    };
    let mut mesh = egui::Mesh::default();
    for (entity, at) in shown.iter().filter(|(entity, _)| is_plain(entity)) {
        let (first, half) = (
            mesh.vertices.len() as u32,
            (vec2(entity.body.size.x, entity.body.size.y) * zoom / 2.0).max(vec2(1.0, 1.0)),
        );
        for corner in [
            vec2(1.0, 0.0),
            vec2(0.5, 0.87),
            vec2(-0.5, 0.87),
            vec2(-1.0, 0.0),
            vec2(-0.5, -0.87),
            vec2(0.5, -0.87),
        ] {
            mesh.colored_vertex(*at + corner * half, color(entity));
        }
        (1..5).for_each(|corner| mesh.add_triangle(first, first + corner, first + corner + 1));
    }
    painter.add(mesh);
    let drawn = shown.iter().filter(|(entity, _)| !is_plain(entity));
    let mut labels: Vec<_> = drawn
        .filter_map(|(entity, at)| Some((entity, body(painter, desk, entity, *at, zoom)?)))
        .collect();
    // A name that would cover another is left out, and the selected one comes first.
    labels.sort_by_key(|(entity, _)| desk.selected != Some(entity.body.id));
    let mut taken: Vec<Rect> = Vec::new();
    for (entity, (name, top)) in labels {
        let text = painter.layout_no_wrap(name, FontId::proportional(12.0), color(entity));
        let area = Align2::CENTER_TOP.anchor_size(top, text.size());
        if taken.iter().all(|other| !other.intersects(area)) {
            taken.push(area);
            painter.galley(area.min, text, color(entity));
        }
    }
}

/// Gives its label and the top of that, if it is to have one.
fn body(
    painter: &Painter,
    desk: &Desk,
    entity: &Entity,
    at: Pos2,
    zoom: f32,
) -> Option<(String, Pos2)> {
    let sandbox = &desk.session.sandbox;
    let area = Rect::from_center_size(
        at,
        (vec2(entity.body.size.x, entity.body.size.y) * zoom).max(vec2(4.0, 4.0)),
    );
    if entity.is_pickup() {
        for arm in [vec2(1.0, 0.34), vec2(0.34, 1.0)] {
            painter.rect_filled(Rect::from_center_size(at, area.size() * arm), 1.0, color(entity));
        }
        return None;
    }
    let mind = sandbox.runtime.inspect(entity.body.id);
    let is_parked = mind.map_or(!entity.is_player(), |mind| mind.fault().is_some());
    let is_flashing = entity.life.hurt_at.is_some_and(|tick| sandbox.ticks() < tick + HURT_TICKS);
    let (color, radius) = (color(entity), area.size().min_elem() / 2.0);
    let is_selected = desk.selected == Some(entity.body.id);
    let is_named = is_selected || sandbox.entities().len() <= MAX_NAMED;
    let is_ball = sandbox.runtime.level().view == View::TopDown;
    if is_named && is_ball {
        let tail = at - on_screen(entity.body.velocity.clamp_length_max(30.0)) * 0.12 * zoom;
        painter.line_segment([at, tail], Stroke::new(radius, color.gamma_multiply(0.2)));
    }
    let shape = |grown: f32, fill: Color32, stroke: Stroke| match is_ball {
        true => _ = painter.circle(at, radius + grown, fill, stroke),
        false => {
            _ = painter.rect(area.expand(grown), radius * 0.4, fill, stroke, StrokeKind::Middle)
        }
    };
    if is_parked {
        shape(0.0, Color32::TRANSPARENT, Stroke::new(1.5, color));
    } else {
        shape(0.0, if is_flashing { Color32::LIGHT_RED } else { color }, Stroke::NONE);
        painter.circle_filled(
            at + on_screen(entity.body.facing) * radius * 0.55,
            radius * 0.22,
            FLOOR,
        );
    }
    if is_selected {
        shape(3.0, Color32::TRANSPARENT, Stroke::new(1.5, Color32::WHITE));
    }
    if let Some((left, most)) =
        entity.health.zip(entity.role.number("health")).filter(|(left, most)| left < most)
    {
        let bar = Rect::from_center_size(
            area.center_top() - vec2(0.0, 7.0),
            vec2(area.width().max(20.0), 3.0),
        );
        painter.rect_filled(bar, 0.0, Color32::from_gray(70));
        painter.rect_filled(bar.with_max_x(bar.left() + bar.width() * left / most), 0.0, color);
    }
    is_named.then(|| {
        let state = if is_parked { Some("parked") } else { mind.map(|mind| mind.state()) };
        let name =
            state.map_or(entity.name().to_owned(), |state| format!("{}: {state}", entity.name()));
        (name, area.center_bottom() + vec2(0.0, 5.0))
    })
}

/// Shots, noises and actions. `middle` is where a body is drawn.
pub(super) fn effects(
    painter: &Painter,
    lens: Lens,
    sandbox: &Sandbox,
    middle: impl Fn(&Entity) -> Pos2,
) {
    const SHOT: Color32 = Color32::from_rgb(255, 220, 170);
    for (tick, flash) in sandbox.flashes() {
        let fading = 1.0 - (sandbox.ticks() - tick) as f32 / (FLASH_TICKS + 1) as f32;
        match *flash {
            Flash::Pellet { from, to } => painter.line_segment(
                [from, to].map(|end| lens.to_screen(end)),
                (1.5, SHOT.gamma_multiply(fading)),
            ),
            Flash::Noise(noise) => painter.circle_stroke(
                lens.to_screen(noise.at),
                noise.radius * lens.zoom,
                (1.0, palette::SKY.gamma_multiply(fading * 0.6)),
            ),
        };
    }
    for bolt in sandbox.bolts() {
        let ends = [bolt.at, bolt.at - bolt.velocity.clamp_length_max(20.0) * 0.03];
        painter.line_segment(ends.map(|end| lens.to_screen(end)), (3.0, SHOT));
    }
    for task in sandbox.running_actions().iter().take(MAX_NAMED * 4) {
        let Some(entity) =
            sandbox.entity(task.action.id.body).filter(|entity| entity.life.is_alive)
        else {
            continue;
        };
        let (at, done) = (
            middle(entity),
            (sandbox.ticks() - task.starts) as f32 / (task.ends - task.starts) as f32,
        );
        let ahead = on_screen(entity.body.facing);
        match task.reach() {
            Some((reach, is_ahead_only)) => {
                let span = if is_ahead_only { std::f32::consts::PI } else { std::f32::consts::TAU };
                let rim = |pixels: f32| {
                    (0..24)
                        .map(|step| {
                            at + egui::Vec2::angled(
                                ahead.angle() + span * ((step as f32 + 0.5) / 24.0 - 0.5),
                            ) * pixels
                        })
                        .collect()
                };
                let pixels = (entity.radius() + reach) * lens.zoom;
                painter.add(Shape::closed_line(rim(pixels), (1.0, palette::VERMILION)));
                painter.add(Shape::convex_polygon(
                    rim(pixels * done),
                    palette::VERMILION.gamma_multiply(0.3),
                    Stroke::NONE,
                ));
            }
            None => {
                let pixels = entity.radius() * lens.zoom;
                painter.circle_stroke(at, pixels + (1.0 - done) * 14.0, (2.0, palette::VERMILION));
                painter.line_segment(
                    [at + ahead * pixels, at + ahead * (pixels + 3.0 * done * lens.zoom)],
                    (2.0, palette::VERMILION),
                );
            }
        }
        painter.text(
            at - vec2(0.0, entity.radius() * lens.zoom + 12.0),
            Align2::CENTER_BOTTOM,
            &task.action.name,
            FontId::proportional(11.0),
            palette::VERMILION,
        );
    }
}
