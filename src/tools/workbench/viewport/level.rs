//! Paints the level: its grid, art, walls, tiles, platforms, ladders, hazards and portals.

use egui::{Color32, Mesh, Painter, Shape, Stroke, StrokeKind};
use glam::Vec2;

use super::{art::LevelArt, camera::ViewTransform, scene::ArenaScene};
use crate::tools::workbench::state::Overlay;
use lurcher::{
    Level, Platform, PlatformState,
    inspector::palette,
    nav::{Collider, ColliderKind, Terrain},
};

/// A wall over tile art is translucent, so that the art shows through.
const WALL_OVER_ART: Color32 = Color32::from_rgba_premultiplied(34, 40, 52, 52);
/// The color of platforms and ladders.
const WOOD: Color32 = Color32::from_rgb(140, 116, 84);
const PORTAL: Color32 = Color32::from_rgb(170, 130, 255);
/// The most rungs that are drawn on one ladder.
const MAX_RUNGS: u32 = 400;

pub(super) fn draw(scene: &ArenaScene, art: Option<&LevelArt>) {
    let ArenaScene { painter, transform, colors, .. } = *scene;
    let terrain = scene.world.runtime().terrain();
    let level = terrain.level();
    let of_kind = |kind| terrain.colliders().filter(move |collider| collider.kind == kind);

    painter.rect_filled(transform.rect, 0.0, colors.background);
    if scene.shows(Overlay::Grid) {
        draw_grid(painter, transform, colors.grid);
    }
    if let Some(art) = art {
        art.backdrop.draw(painter, transform, art.meters_per_pixel);
    }
    for area in &level.areas {
        let rect = transform.to_screen_rect(area.min, area.max);
        painter.rect_filled(rect, 0.0, palette::GREEN.gamma_multiply(0.18));
    }

    let wall_color = if art.is_some() { WALL_OVER_ART } else { colors.wall };
    fill_colliders(painter, transform, of_kind(ColliderKind::Solid), wall_color);

    let tile_platforms =
        terrain.tile_colliders().filter(|tiles| tiles.kind == ColliderKind::OneWay);
    let platform_ends = level.platforms.iter().map(Platform::ends);
    let planks = platform_ends
        .chain(tile_platforms.map(|tiles| [tiles.min, tiles.max]))
        .map(|ends| Collider::between(ends, ends.map(|end| end - Vec2::Y * 0.2)));
    fill_colliders(painter, transform, &planks.collect::<Vec<_>>(), WOOD);
    for ladder in of_kind(ColliderKind::Ladder) {
        draw_ladder(painter, transform, ladder);
    }

    let hazard_color = palette::VERMILION.gamma_multiply(0.5);
    fill_colliders(painter, transform, of_kind(ColliderKind::Hazard), hazard_color);
    outline_hazards(painter, transform, level);
    draw_portals(painter, transform, terrain);
    draw_moving_platforms(painter, transform, level, &scene.world.platforms());
}

/// Draws each moving platform where `states` has it, with a faint outline at each stop and a line
/// along its path.
fn draw_moving_platforms(
    painter: &Painter,
    transform: ViewTransform,
    level: &Level,
    states: &[PlatformState],
) {
    let faint = Stroke::new(1.0, WOOD.gamma_multiply(0.5));
    for (index, platform) in level.moving_platforms.iter().enumerate() {
        let plank =
            |at: Vec2| transform.to_screen_rect(at - Vec2::Y * 0.2, at + Vec2::X * platform.width);
        let middles = platform.path.iter().map(|stop| plank(*stop).center()).collect();
        let path = if platform.loops { Shape::closed_line } else { Shape::line };
        painter.add(path(middles, faint));
        for stop in &platform.path {
            painter.rect_stroke(plank(*stop), 0.0, faint, StrokeKind::Inside);
        }
        if let Some(state) = states.get(index) {
            painter.rect_filled(plank(state.at), 0.0, WOOD);
        }
    }
}

fn draw_line(painter: &Painter, transform: ViewTransform, from: Vec2, to: Vec2, stroke: Stroke) {
    painter.line_segment([transform.to_screen(from), transform.to_screen(to)], stroke);
}

fn draw_ladder(painter: &Painter, transform: ViewTransform, ladder: &Collider) {
    if !transform.to_screen_rect(ladder.min, ladder.max).intersects(transform.rect) {
        return;
    }
    let Vec2 { x: width, y: height } = ladder.max - ladder.min;
    let at = ladder.min + Vec2::X * width / 2.0;
    let to_rail = Vec2::X * 0.35 * width;
    let stroke = Stroke::new(1.5, WOOD);

    for foot in [at - to_rail, at + to_rail] {
        draw_line(painter, transform, foot, foot + Vec2::Y * height, stroke);
    }
    for rung in 0..((height * 2.0) as u32).min(MAX_RUNGS) {
        let middle = at + Vec2::Y * (height - rung as f32 / 2.0);
        draw_line(painter, transform, middle - to_rail, middle + to_rail, stroke);
    }
}

fn outline_hazards(painter: &Painter, transform: ViewTransform, level: &Level) {
    let stroke = Stroke::new(1.0, palette::VERMILION);

    for hazard in &level.hazards {
        if hazard.points.is_empty() {
            let rect = transform.to_screen_rect(hazard.min, hazard.max);
            painter.rect_stroke(rect, 0.0, stroke, StrokeKind::Inside);
        }
        let next_points = hazard.points.iter().cycle().skip(1);
        for (from, to) in hazard.points.iter().zip(next_points) {
            draw_line(painter, transform, *from, *to, stroke);
        }
    }
}

/// Draws each portal's entrance filled and its exit hollow, with a faint line between them.
fn draw_portals(painter: &Painter, transform: ViewTransform, terrain: &Terrain) {
    let size = terrain.portal_size();
    // With gravity a door stands on its point. Without, it is centered there.
    let lift = if terrain.has_gravity() { Vec2::Y / 2.0 } else { Vec2::ZERO };
    let door =
        |at: Vec2| transform.to_screen_rect(at + size * (lift - 0.5), at + size * (lift + 0.5));

    for portal in &terrain.level().portals {
        let entrance = door(portal.from);
        let exit = door(portal.to);
        painter.rect_filled(entrance, entrance.width() / 2.0, PORTAL);
        painter.rect_stroke(exit, exit.width() / 2.0, (1.5, PORTAL), StrokeKind::Inside);
        let ends = [entrance.center(), exit.center()];
        painter.line_segment(ends, (1.0, PORTAL.gamma_multiply(0.25)));
    }
}

/// Fills colliders as one mesh. A mesh has hard edges, which leave no seam between two colliders
/// that touch, even in a translucent color.
pub(crate) fn fill_colliders<'a>(
    painter: &Painter,
    transform: ViewTransform,
    colliders: impl IntoIterator<Item = &'a Collider>,
    color: Color32,
) {
    let mut mesh = Mesh::default();
    for collider in colliders {
        let bounds = transform.to_screen_rect(collider.min, collider.max);
        if !bounds.intersects(transform.rect) {
            continue;
        }

        let corners = collider.corners();
        let on_screen = corners.map(|corner| transform.to_screen(corner));
        let thickness = (corners[3].y - corners[0].y).max(corners[2].y - corners[1].y);
        if thickness * transform.zoom < 1.0 || bounds.width() < 1.0 {
            // So thin a collider could fall between two pixels, so it is drawn as a line.
            painter.line_segment([on_screen[0], on_screen[2]], (1.5, color));
            continue;
        }

        let first_vertex = mesh.vertices.len() as u32;
        for corner in on_screen {
            mesh.colored_vertex(corner, color);
        }
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first_vertex + corner));
    }
    painter.add(mesh);
}

/// Draws lines that are a power of five meters apart, which show motion on an open plain.
fn draw_grid(painter: &Painter, transform: ViewTransform, color: Color32) {
    const MIN_PIXELS_APART: f32 = 24.0;
    let rect = transform.rect;
    let meters_apart = 5_f32.powf((MIN_PIXELS_APART / transform.zoom).log(5.0).ceil());
    let pixels_apart = meters_apart * transform.zoom;
    let corner = (transform.to_world(rect.left_top()) / meters_apart).floor() * meters_apart;
    let first = transform.to_screen(corner);

    for line in -1..=(rect.size().max_elem() / pixels_apart) as i32 + 1 {
        let offset = line as f32 * pixels_apart;
        painter.vline(first.x + offset, rect.y_range(), (1.0, color));
        painter.hline(rect.x_range(), first.y + offset, (1.0, color));
    }
}
