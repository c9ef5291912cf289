//! The shape of each kind of body. A player is round and an enemy has corners, and each points the way that it faces.

use std::f32::consts::TAU;

use egui::{Pos2, Rect, Vec2, vec2};

use super::camera::to_screen_axes;
use crate::tools::world::BodyView;
use lurcher::View;

// Each shape faces along x, has y down, and about fills the square from -1 to 1. All are convex.
const ENEMY_FROM_ABOVE: [[f32; 2]; 7] = [
    [1.3, 0.0],
    [0.45, 0.92],
    [-0.5, 0.92],
    [-1.0, 0.4],
    [-1.0, -0.4],
    [-0.5, -0.92],
    [0.45, -0.92],
];
const ENEMY_WALKER: [[f32; 2]; 6] =
    [[1.0, 1.0], [-1.0, 1.0], [-1.0, -0.45], [-0.45, -1.0], [0.7, -1.0], [1.0, -0.7]];
const ENEMY_FLIER: [[f32; 2]; 5] =
    [[1.25, 0.0], [0.1, 1.0], [-1.1, 0.45], [-1.1, -0.45], [0.1, -1.0]];

/// A body's shape on the screen.
pub(super) struct Silhouette {
    pub outline: Vec<Pos2>,
    pub eyes: [Pos2; 2],
    /// Where the sign of the body's state goes.
    pub back: Pos2,
}

impl Silhouette {
    /// Returns the shape that the body has when it fills `rect` and looks along `facing`.
    pub fn new(body: BodyView, view: View, rect: Rect, facing: glam::Vec2) -> Self {
        let is_from_above = view == View::TopDown;
        let is_upright = !is_from_above && !body.body.flies;
        let corners = match (body.is_player(), is_upright) {
            (true, true) => dome(),
            (true, false) => drop(),
            (false, true) => ENEMY_WALKER.map(Vec2::from).into(),
            (false, false) if is_from_above => ENEMY_FROM_ABOVE.map(Vec2::from).into(),
            (false, false) => ENEMY_FLIER.map(Vec2::from).into(),
        };

        let ahead = to_screen_axes(facing.normalize_or(glam::Vec2::X));
        let is_mirrored = !is_from_above && ahead.x < 0.0;
        let place = |point: Vec2| {
            let offset = if is_from_above {
                (ahead * point.x - ahead.rot90() * point.y) * rect.size().min_elem()
            } else {
                vec2(if is_mirrored { -point.x } else { point.x }, point.y) * rect.size()
            };
            rect.center() + offset / 2.0
        };

        let mut outline: Vec<Pos2> = corners.into_iter().map(place).collect();
        if is_mirrored {
            // egui smooths the edges of a shape whose corners go clockwise.
            outline.reverse();
        }
        let (eyes, back) = match (is_from_above, is_upright) {
            (true, _) => ([vec2(0.52, -0.3), vec2(0.52, 0.3)], vec2(-0.3, 0.0)),
            (_, true) => ([vec2(0.1, -0.45), vec2(0.6, -0.45)], vec2(-0.1, 0.35)),
            _ => ([vec2(0.2, -0.25), vec2(0.62, -0.2)], vec2(-0.45, 0.05)),
        };
        Self { outline, eyes: eyes.map(place), back: place(back) }
    }
}

/// Returns a circle that is drawn out to a point in front.
fn drop() -> Vec<Vec2> {
    let around = (2..=22).map(|step| Vec2::angled(TAU * step as f32 / 24.0));
    [vec2(1.2, 0.0)].into_iter().chain(around).collect()
}

/// Returns a box with a round top.
fn dome() -> Vec<Vec2> {
    let top = (12..=24)
        .map(|step| Vec2::angled(TAU * step as f32 / 24.0) * vec2(1.0, 0.7) - vec2(0.0, 0.3));
    [vec2(1.0, 1.0), vec2(-1.0, 1.0)].into_iter().chain(top).collect()
}
