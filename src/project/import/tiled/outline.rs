//! The shape of a Tiled object.

use std::f32::consts::TAU;

use glam::{Affine2, Vec2, vec2};

use super::format::{Object, Point};
use crate::project::import::shape::Shape;

/// The corners of what stands in for an ellipse.
const ROUND: u8 = 24;

impl Object {
    pub fn size(&self) -> Vec2 {
        vec2(self.width.unwrap_or(0.0), self.height.unwrap_or(0.0))
    }

    /// Whether it says that it is something other than a rectangle.
    pub fn states_a_shape(&self) -> bool {
        let has_points = self.polygon.is_some() || self.polyline.is_some();
        self.point || self.ellipse || self.capsule || has_points || self.text.is_some()
    }

    /// From its own origin to its layer's. Quarter turns are exact, so that a box stays one.
    pub fn placement(&self) -> Affine2 {
        let degrees = self.rotation.unwrap_or(0.0);
        let turn = Vec2::from_angle(degrees.to_radians());
        let turn = if degrees % 90.0 == 0.0 { turn.round() } else { turn };
        Affine2::from_cols(turn, turn.perp(), vec2(self.x, self.y))
    }

    /// Around its own origin. Text has none.
    pub fn outline(&self) -> Option<Shape> {
        let all = |points: &[Point]| points.iter().copied().map(Vec2::from).collect();
        let (size, point) = (self.size(), Shape::Box(Vec2::ZERO, Vec2::ZERO));
        Some(match (&self.polygon, &self.polyline) {
            _ if self.text.is_some() => return None,
            (Some(points), _) | (_, Some(points)) if points.is_empty() => point,
            (Some(points), _) => Shape::Polygon(all(points)),
            (_, Some(points)) => Shape::Line(all(points)),
            _ if self.point => point,
            _ if self.ellipse => rounded(size, size / 2.0),
            _ if self.capsule => rounded(size, Vec2::splat(size.min_element() / 2.0)),
            _ => Shape::Box(Vec2::ZERO, size),
        })
    }
}

/// A box whose corners are quarters of an ellipse with these radii.
fn rounded(size: Vec2, radii: Vec2) -> Shape {
    let (half, angle) = (size / 2.0, TAU / f32::from(ROUND));
    // A little larger, so that it has the same area.
    let growth = (angle / angle.sin()).sqrt();
    let corner = |step: u8| {
        let way = Vec2::from_angle((f32::from(step) + 0.5) * angle) * growth;
        half + way * radii + way.signum() * (half - radii)
    };
    Shape::Polygon((0..ROUND).map(corner).collect())
}
