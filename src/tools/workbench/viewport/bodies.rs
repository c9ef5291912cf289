//! Paints players, enemies and pickups, with their health, their defenses and their names.

use egui::{Align2, Color32, FontId, Mesh, Painter, Pos2, Rect, Stroke, StrokeKind, vec2};

use super::{camera::to_screen_axes, level::BACKGROUND, telegraphs};
use crate::tools::{sandbox::Entity, scenario::Side, workbench::state::AppState, world::BodyView};
use lurcher::{View, inspector::palette};

/// With more bodies than this in the world, only the selected one is named.
const MAX_NAMED: usize = 24;
/// With more bodies than this in view, enemies are drawn as plain hexagons.
const MAX_DETAILED: usize = 500;
/// The number of ticks for which a body flashes when it is hurt.
const HURT_TICKS: u64 = 6;

/// The text under a body.
struct BodyLabel {
    text: String,
    /// The middle of the label's top edge.
    top: Pos2,
    color: Color32,
    is_selected: bool,
}

/// Returns the color that stands for a body, in the viewport and in the list.
pub(crate) fn body_color(view: BodyView) -> Color32 {
    use palette::{BLUE, GREEN, ORANGE, PINK, SKY, VERMILION};
    if view.is_pickup() {
        return GREEN;
    }
    let colors: &[Color32] = if view.is_player() {
        &[Color32::WHITE, Color32::from_rgb(200, 210, 160)]
    } else {
        &[ORANGE, SKY, PINK, GREEN, VERMILION, BLUE]
    };
    colors[view.color_index % colors.len()]
}

/// Draws the `visible` bodies, each centered on its pixel. `zoom` is in pixels to the meter.
///
/// In a crowd, all enemies but the selected one go into a single mesh, which is much faster.
pub(super) fn draw(painter: &Painter, state: &AppState, visible: &[(BodyView, Pos2)], zoom: f32) {
    let is_crowd = visible.len() > MAX_DETAILED;
    let is_plain = |view: BodyView| {
        is_crowd && view.side == Side::Enemy && state.selection.body != Some(view.body.id)
    };

    let mut mesh = Mesh::default();
    for &(view, center) in visible {
        if is_plain(view) {
            let color = telegraphs::shown_color(state.world(), view, body_color(view));
            add_hexagon(&mut mesh, view, center, zoom, color);
        }
    }
    painter.add(mesh);

    let mut labels = Vec::new();
    for &(view, center) in visible {
        if !is_plain(view)
            && let Some(label) = draw_body(painter, state, view, center, zoom)
        {
            labels.push(label);
        }
    }
    draw_labels(painter, labels);
}

fn add_hexagon(mesh: &mut Mesh, view: BodyView, center: Pos2, zoom: f32, color: Color32) {
    const CORNERS: [egui::Vec2; 6] = [
        vec2(1.0, 0.0),
        vec2(0.5, 0.87),
        vec2(-0.5, 0.87),
        vec2(-1.0, 0.0),
        vec2(-0.5, -0.87),
        vec2(0.5, -0.87),
    ];
    let first = mesh.vertices.len() as u32;
    let half_size = (vec2(view.body.size.x, view.body.size.y) * zoom / 2.0).max(vec2(1.0, 1.0));
    for corner in CORNERS {
        mesh.colored_vertex(center + corner * half_size, color);
    }
    for corner in 1..5 {
        mesh.add_triangle(first, first + corner, first + corner + 1);
    }
}

/// Draws one body in detail. Returns its label, if it is to have one.
fn draw_body(
    painter: &Painter,
    state: &AppState,
    view: BodyView,
    center: Pos2,
    zoom: f32,
) -> Option<BodyLabel> {
    let world = state.world();
    let color = body_color(view);
    let size = (vec2(view.body.size.x, view.body.size.y) * zoom).max(vec2(4.0, 4.0));
    let rect = Rect::from_center_size(center, size);

    // A pickup is a cross.
    if view.is_pickup() {
        for arm in [vec2(1.0, 0.34), vec2(0.34, 1.0)] {
            painter.rect_filled(Rect::from_center_size(center, rect.size() * arm), 1.0, color);
        }
        return None;
    }

    let mind = world.runtime().inspect(view.body.id);
    let is_parked = mind.map_or(!view.is_player(), |mind| mind.fault().is_some());
    let is_hurt = view
        .entity
        .and_then(|entity| entity.life.hurt_at)
        .is_some_and(|tick| world.ticks() < tick + HURT_TICKS);
    let is_selected = state.selection.body == Some(view.body.id);
    let is_named = is_selected || world.bodies().len() <= MAX_NAMED;
    let is_round = world.runtime().level().view == View::TopDown;
    let radius = rect.size().min_elem() / 2.0;
    let draw_shape = |margin: f32, fill: Color32, stroke: Stroke| {
        if is_round {
            painter.circle(center, radius + margin, fill, stroke);
        } else {
            painter.rect(rect.expand(margin), radius * 0.4, fill, stroke, StrokeKind::Middle);
        }
    };

    if is_named && is_round {
        let velocity = to_screen_axes(view.body.velocity.clamp_length_max(30.0));
        let tail = center - velocity * 0.12 * zoom;
        painter.line_segment([center, tail], Stroke::new(radius, color.gamma_multiply(0.2)));
    }
    if is_parked {
        draw_shape(0.0, Color32::TRANSPARENT, Stroke::new(1.5, color));
    } else {
        let fill =
            if is_hurt { Color32::LIGHT_RED } else { telegraphs::shown_color(world, view, color) };
        if view.is_invulnerable() {
            draw_shape(0.0, fill.gamma_multiply(0.55), Stroke::new(1.5, fill));
        } else {
            draw_shape(0.0, fill, Stroke::NONE);
        }
        let eye = center + to_screen_axes(view.body.facing) * radius * 0.55;
        painter.circle_filled(eye, radius * 0.22, BACKGROUND);
    }
    if is_selected {
        draw_shape(3.0, Color32::TRANSPARENT, Stroke::new(1.5, Color32::WHITE));
    }
    if let Some(entity) = view.entity {
        draw_guard(painter, entity, rect);
        draw_health_bar(painter, entity, rect);
    }
    if let Some(telegraph) = telegraphs::of(world, view) {
        telegraphs::draw_above(painter, telegraph, rect);
    }

    if !is_named {
        return None;
    }
    let text = match mind {
        _ if is_parked => format!("{}: parked", view.title),
        Some(mind) => format!("{}: {}", view.title, mind.state()),
        None => view.title.to_owned(),
    };
    Some(BodyLabel { text, top: rect.center_bottom() + vec2(0.0, 5.0), color, is_selected })
}

/// Draws the arc from which hits do nothing to a body: its shield, or a whole ring while it parries.
fn draw_guard(painter: &Painter, entity: &Entity, body: Rect) {
    const SEGMENTS: u8 = 24;

    let degrees = if entity.evasion.is_parrying { 360.0 } else { entity.block_degrees() };
    if degrees > 0.0 {
        let heading = to_screen_axes(entity.body.facing).angle();
        let radius = body.size().max_elem() / 2.0 + 5.0;
        let points = (0..=SEGMENTS).map(|index| {
            let angle =
                heading + degrees.to_radians() * (f32::from(index) / f32::from(SEGMENTS) - 0.5);
            body.center() + egui::Vec2::angled(angle) * radius
        });
        painter.line(points.collect(), (4.0, palette::SKY));
    }
}

/// Draws a bar over a body that has lost some of its health.
fn draw_health_bar(painter: &Painter, entity: &Entity, body: Rect) {
    if let (Some(health), Some(full)) = (entity.health, entity.full_health())
        && health < full
    {
        let size = vec2(body.width().max(20.0), 3.0);
        let bar = Rect::from_center_size(body.center_top() - vec2(0.0, 7.0), size);
        let filled = bar.with_max_x(bar.left() + bar.width() * health / full);
        painter.rect_filled(bar, 0.0, Color32::from_gray(70));
        painter.rect_filled(filled, 0.0, body_color(entity.into()));
    }
}

/// Draws the labels, the selected body's first. A label that would cover another is left out.
fn draw_labels(painter: &Painter, mut labels: Vec<BodyLabel>) {
    labels.sort_by_key(|label| !label.is_selected);

    let mut taken: Vec<Rect> = Vec::new();
    for BodyLabel { text, top, color, .. } in labels {
        let galley = painter.layout_no_wrap(text, FontId::proportional(12.0), color);
        let rect = Align2::CENTER_TOP.anchor_size(top, galley.size());
        if !taken.iter().any(|other| other.intersects(rect)) {
            taken.push(rect);
            painter.galley(rect.min, galley, color);
        }
    }
}
