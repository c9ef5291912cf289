//! The level itself.

use egui::{Color32, Painter, Stroke, StrokeKind};
use glam::Vec2;

use super::{art::LevelArt, camera::Lens};
use lurcher::{
    inspector::palette,
    nav::{Collider, ColliderKind, Terrain},
};

pub(super) const FLOOR: Color32 = Color32::from_rgb(18, 21, 26);
const GRID: Color32 = Color32::from_rgb(30, 35, 43);
const WALL: Color32 = Color32::from_rgb(72, 80, 94);
/// Over art, which shows through it.
const GLAZE: Color32 = Color32::from_rgba_premultiplied(34, 40, 52, 52);
const WOOD: Color32 = Color32::from_rgb(140, 116, 84);
const PORTAL: Color32 = Color32::from_rgb(170, 130, 255);

pub(super) fn draw(painter: &Painter, lens: Lens, terrain: &Terrain, art: Option<&LevelArt>) {
    let level = terrain.level();
    painter.rect_filled(lens.rect, 0.0, FLOOR);
    grid(painter, lens);
    if let Some(art) = art {
        art.backdrop.draw(painter, lens, art.meters_per_pixel);
    }
    let line = |from: Vec2, to: Vec2, stroke: Stroke| {
        _ = painter.line_segment([from, to].map(|end| lens.to_screen(end)), stroke)
    };
    for area in &level.areas {
        painter.rect_filled(
            lens.area(area.min, area.max),
            0.0,
            palette::GREEN.gamma_multiply(0.18),
        );
    }
    let of_kind = |kind| terrain.pieces().iter().filter(move |piece| piece.kind == kind);
    fill(painter, lens, of_kind(ColliderKind::Solid), if art.is_some() { GLAZE } else { WALL });
    let planks = level.platforms.iter().map(|platform| {
        Collider::between(platform.ends(), platform.ends().map(|end| end - Vec2::Y * 0.2))
    });
    fill(painter, lens, &planks.collect::<Vec<_>>(), WOOD);
    for ladder in &level.ladders {
        let (side, stroke) = (Vec2::X * 0.35, Stroke::new(1.5, WOOD));
        for foot in [ladder.at - side, ladder.at + side] {
            line(foot, foot + Vec2::Y * ladder.height, stroke);
        }
        for rung in 0..((ladder.height * 2.0) as u32).min(400) {
            let middle = ladder.at + Vec2::Y * (ladder.height - rung as f32 / 2.0);
            line(middle - side, middle + side, stroke);
        }
    }
    fill(painter, lens, of_kind(ColliderKind::Hazard), palette::VERMILION.gamma_multiply(0.5));
    for hazard in &level.hazards {
        let stroke = Stroke::new(1.0, palette::VERMILION);
        if hazard.points.is_empty() {
            painter.rect_stroke(lens.area(hazard.min, hazard.max), 0.0, stroke, StrokeKind::Inside);
        }
        let next = hazard.points.iter().cycle().skip(1);
        hazard.points.iter().zip(next).for_each(|(from, to)| line(*from, *to, stroke));
    }
    for portal in &level.portals {
        let (size, lift) =
            (terrain.door_size(), if terrain.has_gravity() { Vec2::Y / 2.0 } else { Vec2::ZERO });
        let door = |at: Vec2| lens.area(at + size * (lift - 0.5), at + size * (lift + 0.5));
        let (from, to) = (door(portal.from), door(portal.to));
        painter.rect_filled(from, from.width() / 2.0, PORTAL);
        painter.rect_stroke(to, to.width() / 2.0, (1.5, PORTAL), StrokeKind::Inside);
        painter.line_segment([from.center(), to.center()], (1.0, PORTAL.gamma_multiply(0.25)));
    }
}

/// Fills pieces with one mesh. Its hard edges leave no seam between two that touch, even in a see-through color.
pub(super) fn fill<'a>(
    painter: &Painter,
    lens: Lens,
    pieces: impl IntoIterator<Item = &'a Collider>,
    color: Color32,
) {
    let mut mesh = egui::Mesh::default();
    for piece in pieces {
        let area = lens.area(piece.min, piece.max);
        if !area.intersects(lens.rect) {
            continue;
        }
        let (corners, first) = (piece.corners(), mesh.vertices.len() as u32);
        let on_screen = corners.map(|corner| lens.to_screen(corner));
        let thickness = (corners[3].y - corners[0].y).max(corners[2].y - corners[1].y);
        if thickness * lens.zoom < 1.0 || area.width() < 1.0 {
            // It could fall between two pixels.
            painter.line_segment([on_screen[0], on_screen[2]], (1.5, color));
            continue;
        }
        on_screen.into_iter().for_each(|corner| mesh.colored_vertex(corner, color));
        mesh.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    painter.add(mesh);
}

/// Lines a power of five meters apart, which show motion on an open plain.
fn grid(painter: &Painter, lens: Lens) {
    const MIN_PIXELS: f32 = 24.0;
    let meters = 5_f32.powf((MIN_PIXELS / lens.zoom).log(5.0).ceil());
    let corner = (lens.to_world(lens.rect.left_top()) / meters).floor() * meters;
    let (first, pixels) = (lens.to_screen(corner), meters * lens.zoom);
    for line in -1..=(lens.rect.size().max_elem() / pixels) as i32 + 1 {
        let offset = line as f32 * pixels;
        painter.vline(first.x + offset, lens.rect.y_range(), (1.0, GRID));
        painter.hline(lens.rect.x_range(), first.y + offset, (1.0, GRID));
    }
}
