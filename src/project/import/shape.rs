//! The outlines that a map is made of.

use glam::{Affine2, Vec2};

use crate::space::{Collider, ColliderKind};

#[derive(Clone, Debug)]
pub enum Shape {
    /// With its least and its greatest corner.
    Box(Vec2, Vec2),
    Polygon(Vec<Vec2>),
    Line(Vec<Vec2>),
}

impl Shape {
    /// A box stays one, unless it ends up askew.
    pub fn moved(&self, by: Affine2) -> Self {
        let all = |points: &[Vec2]| {
            points.iter().map(|point| by.transform_point2(*point)).collect::<Vec<_>>()
        };
        match self {
            Self::Box(min, max) => {
                let corners = all(&[*min, min.with_x(max.x), *max, min.with_y(max.y)]);
                let is_upright = by.matrix2.x_axis.abs().min_element() == 0.0;
                if is_upright {
                    Self::Box(corners[0].min(corners[2]), corners[0].max(corners[2]))
                } else {
                    Self::Polygon(corners)
                }
            }
            Self::Polygon(points) => Self::Polygon(all(points)),
            Self::Line(points) => Self::Line(all(points)),
        }
    }

    /// `change` must keep boxes upright.
    pub(crate) fn change(&mut self, change: impl Fn(Vec2) -> Vec2) {
        match self {
            Self::Box(min, max) => {
                (*min, *max) = (change(*min).min(change(*max)), change(*min).max(change(*max)))
            }
            Self::Polygon(points) | Self::Line(points) => {
                points.iter_mut().for_each(|point| *point = change(*point))
            }
        }
    }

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

    /// The convex parts of its inside. A line has none.
    pub fn pieces(&self) -> Vec<Collider> {
        match self {
            Self::Box(min, max) => vec![Collider::new(ColliderKind::Solid, *min, *max)],
            Self::Polygon(points) => Collider::of_polygon(points),
            Self::Line(_) => Vec::new(),
        }
    }

    pub fn is_point(&self) -> bool {
        let (min, max) = self.bounds();
        min == max
    }

    /// What it counts for against the limit on shapes: one for each four corners.
    pub(crate) fn weight(&self) -> usize {
        match self {
            Self::Box(..) => 1,
            Self::Polygon(points) | Self::Line(points) => points.len().div_ceil(4),
        }
    }
}

/// The least and the greatest corner of them all.
pub(super) fn bounds_of<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Option<(Vec2, Vec2)> {
    shapes.into_iter().map(Shape::bounds).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))
}

/// Adds a shape, and gives the weight that this adds. A box that goes on from the last one becomes one
/// with it, which keeps a large map small.
pub(super) fn append(shapes: &mut Vec<Shape>, shape: Shape) -> usize {
    match (shapes.last_mut(), shape) {
        (Some(Shape::Box(min, max)), Shape::Box(next, end))
            if next == min.with_x(max.x) && end.y == max.y =>
        {
            *max = end;
            0
        }
        (_, shape) => {
            let weight = shape.weight();
            shapes.push(shape);
            weight
        }
    }
}
