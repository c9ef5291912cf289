//! The shape and the placement of a Tiled object.

use std::f32::consts::TAU;

use glam::{Affine2, Vec2, vec2};

use super::format::{TiledObject, TiledPoint};
use crate::{math, project::import::shape::Shape};

/// The number of corners of the polygon that stands in for an ellipse or a capsule.
const ELLIPSE_CORNERS: u8 = 24;

impl TiledObject {
    pub fn size(&self) -> Vec2 {
        vec2(self.width.unwrap_or(0.0), self.height.unwrap_or(0.0))
    }

    /// Returns whether the object says that it is something other than a rectangle.
    pub fn states_a_shape(&self) -> bool {
        let has_points = self.polygon.is_some() || self.polyline.is_some();
        self.point || self.ellipse || self.capsule || has_points || self.text.is_some()
    }

    /// Returns the transform from the object's coordinates to its layer's.
    /// Quarter turns are exact, so that a box stays one.
    pub fn placement(&self) -> Affine2 {
        let degrees = self.rotation.unwrap_or(0.0);
        let x_axis = math::direction(degrees.to_radians());
        let x_axis = if degrees % 90.0 == 0.0 { x_axis.round() } else { x_axis };
        Affine2::from_cols(x_axis, x_axis.perp(), vec2(self.x, self.y))
    }

    /// Returns the object's shape in its own coordinates. A text object has none.
    pub fn outline(&self) -> Option<Shape> {
        let to_vectors = |points: &[TiledPoint]| points.iter().copied().map(Vec2::from).collect();
        let size = self.size();
        let point = Shape::Box(Vec2::ZERO, Vec2::ZERO);
        Some(match (&self.polygon, &self.polyline) {
            _ if self.text.is_some() => return None,
            (Some(points), _) | (_, Some(points)) if points.is_empty() => point,
            (Some(points), _) => Shape::Polygon(to_vectors(points)),
            (_, Some(points)) => Shape::Line(to_vectors(points)),
            _ if self.point => point,
            _ if self.ellipse => rounded(size, size / 2.0),
            _ if self.capsule => rounded(size, Vec2::splat(size.min_element() / 2.0)),
            _ => Shape::Box(Vec2::ZERO, size),
        })
    }
}

/// Returns a polygon for a box whose corners are quarters of an ellipse with these radii.
fn rounded(size: Vec2, radii: Vec2) -> Shape {
    let half = size / 2.0;
    let angle = TAU / f32::from(ELLIPSE_CORNERS);
    // The corners lie a little outside the ellipse, so that the polygon has the same area.
    let growth = (angle / math::sin(angle)).sqrt();
    let corner = |step: u8| {
        let direction = math::direction((f32::from(step) + 0.5) * angle) * growth;
        half + direction * radii + direction.signum() * (half - radii)
    };
    Shape::Polygon((0..ELLIPSE_CORNERS).map(corner).collect())
}
