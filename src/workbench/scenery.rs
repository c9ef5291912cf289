//! The level itself.

use egui::{Color32, Painter, Shape, Stroke, StrokeKind};
use glam::Vec2;

use super::camera::Lens;
use crate::{Level, Portal, inspector::palette};

pub(super) const FLOOR: Color32 = Color32::from_rgb(18, 21, 26);
const GRID: Color32 = Color32::from_rgb(30, 35, 43);
const WALL: Color32 = Color32::from_rgb(72, 80, 94);
const WOOD: Color32 = Color32::from_rgb(140, 116, 84);
const PORTAL: Color32 = Color32::from_rgb(170, 130, 255);

pub(super) fn draw(painter: &Painter, lens: Lens, level: &Level) {
    painter.rect_filled(lens.rect, 0.0, FLOOR);
    grid(painter, lens);
    let line = |from: Vec2, to: Vec2, stroke: Stroke| {
        _ = painter.line_segment([from, to].map(|end| lens.to_screen(end)), stroke)
    };
    for wall in level
        .walls
        .iter()
        .map(|wall| lens.area(wall.min, wall.max))
        .filter(|wall| wall.intersects(lens.rect))
    {
        painter.rect_filled(wall, 0.0, WALL);
    }
    for slope in &level.slopes {
        let corners = slope.corners().into_iter().map(|corner| lens.to_screen(corner));
        painter.add(Shape::convex_polygon(corners.collect(), WALL, Stroke::NONE));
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
        let door = |foot: Vec2| {
            lens.area(
                foot - Vec2::X * Portal::SIZE.x / 2.0,
                foot + Portal::SIZE * Vec2::new(0.5, 1.0),
            )
        };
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
