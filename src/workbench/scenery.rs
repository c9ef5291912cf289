//! The level itself.

use egui::{Color32, Painter, Stroke, StrokeKind};
use glam::Vec2;

use super::camera::Lens;
use crate::{
    inspector::palette,
    space::{Terrain, piece::Kind},
};

pub(super) const FLOOR: Color32 = Color32::from_rgb(18, 21, 26);
const GRID: Color32 = Color32::from_rgb(30, 35, 43);
const WALL: Color32 = Color32::from_rgb(72, 80, 94);
const WOOD: Color32 = Color32::from_rgb(140, 116, 84);
const PORTAL: Color32 = Color32::from_rgb(170, 130, 255);

pub(super) fn draw(painter: &Painter, lens: Lens, terrain: &Terrain) {
    let level = terrain.level();
    painter.rect_filled(lens.rect, 0.0, FLOOR);
    grid(painter, lens);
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
    for piece in terrain.pieces().iter().filter(|piece| piece.kind == Kind::Solid) {
        let (area, corners) =
            (lens.area(piece.min, piece.max), piece.corners().map(|corner| lens.to_screen(corner)));
        if !area.intersects(lens.rect) {
            continue;
        }
        if piece.slants.iter().all(Option::is_none) {
            painter.rect_filled(area.union(area.translate([1.0, 1.0].into())), 0.0, WALL);
            continue;
        }
        // A mesh, since the soft edge of a polygon shows between strips, and spikes at a sharp corner.
        let mut mesh = egui::Mesh::default();
        corners.iter().for_each(|corner| mesh.colored_vertex(*corner, WALL));
        mesh.indices = vec![0, 1, 2, 0, 2, 3];
        painter.add(mesh);
        corners
            .chunks(2)
            .for_each(|edge| _ = painter.line_segment([edge[0], edge[1]], (1.0, WALL)));
    }
    for platform in &level.platforms {
        painter.rect_filled(
            lens.area(platform.at, platform.at + Vec2::new(platform.width, -0.2)),
            0.0,
            WOOD,
        );
    }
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
    for hazard in &level.hazards {
        let area = lens.area(hazard.min, hazard.max);
        painter.rect(
            area,
            0.0,
            palette::VERMILION.gamma_multiply(0.5),
            (1.0, palette::VERMILION),
            StrokeKind::Inside,
        );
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
