//! The outlines that a map is made of.

use glam::{Affine2, Vec2};

use crate::space::{Collider, ColliderKind};

/// An outline in a map. It is in pixels until a [`MapScale`](super::MapScale) converts it to meters.
#[derive(Clone, Debug)]
pub enum Shape {
    /// An upright rectangle, with its least and its greatest corner. It is a point if the two are equal.
    Box(Vec2, Vec2),
    /// A closed outline, which need not be convex.
    Polygon(Vec<Vec2>),
    /// An open chain of segments.
    Line(Vec<Vec2>),
}

impl Shape {
    /// Returns the shape with `transform` applied. A box becomes a polygon if it ends up tilted.
    pub fn transformed(&self, transform: Affine2) -> Self {
        let transform_all = |points: &[Vec2]| {
            points.iter().map(|point| transform.transform_point2(*point)).collect::<Vec<_>>()
        };
        match self {
            Self::Box(min, max) => {
                let corners = transform_all(&[*min, min.with_x(max.x), *max, min.with_y(max.y)]);
                let is_upright = transform.matrix2.x_axis.abs().min_element() == 0.0;
                if is_upright {
                    Self::Box(corners[0].min(corners[2]), corners[0].max(corners[2]))
                } else {
                    Self::Polygon(corners)
                }
            }
            Self::Polygon(points) => Self::Polygon(transform_all(points)),
            Self::Line(points) => Self::Line(transform_all(points)),
        }
    }

    /// Replaces each point with what `convert` returns for it. `convert` must keep boxes upright.
    pub(crate) fn map_points(&mut self, convert: impl Fn(Vec2) -> Vec2) {
        match self {
            Self::Box(min, max) => {
                let corner = convert(*min);
                let opposite = convert(*max);
                *min = corner.min(opposite);
                *max = corner.max(opposite);
            }
            Self::Polygon(points) | Self::Line(points) => {
                for point in points {
                    *point = convert(*point);
                }
            }
        }
    }

    /// Returns the least and the greatest corner of the box around the shape.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        match self {
            Self::Box(min, max) => (*min, *max),
            Self::Polygon(points) | Self::Line(points) => {
                points.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), point| {
                    (min.min(*point), max.max(*point))
                })
            }
        }
    }

    /// Splits the inside of the shape into convex solid colliders. A line has none.
    pub fn convex_colliders(&self) -> Vec<Collider> {
        match self {
            Self::Box(min, max) => vec![Collider::new(ColliderKind::Solid, *min, *max)],
            Self::Polygon(points) => Collider::from_polygon(points),
            Self::Line(_) => Vec::new(),
        }
    }

    /// Returns whether the shape has neither width nor height.
    pub fn is_point(&self) -> bool {
        let (min, max) = self.bounds();
        min == max
    }

    /// Returns how much the shape counts against the limit on shapes: one for every four corners.
    pub(crate) fn weight(&self) -> usize {
        match self {
            Self::Box(..) => 1,
            Self::Polygon(points) | Self::Line(points) => points.len().div_ceil(4),
        }
    }
}

/// Returns the least and the greatest corner of the box around all the shapes, if there are any.
pub(super) fn bounds_of<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Option<(Vec2, Vec2)> {
    shapes.into_iter().map(Shape::bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Adds a shape to a list, and returns the weight that this adds.
///
/// A box that continues the last box to the right is merged into it, which keeps a large map small.
pub(super) fn append(shapes: &mut Vec<Shape>, shape: Shape) -> usize {
    match (shapes.last_mut(), shape) {
        (Some(Shape::Box(min, max)), Shape::Box(next_min, next_max))
            if next_min == min.with_x(max.x) && next_max.y == max.y =>
        {
            *max = next_max;
            0
        }
        (_, shape) => {
            let weight = shape.weight();
            shapes.push(shape);
            weight
        }
    }
}
