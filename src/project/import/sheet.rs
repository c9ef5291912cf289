//! A level as its editor has it: in pixels with y down, and with names in place of meanings.

use glam::{Affine2, Vec2};

use crate::nav::grid::MAX_SIDE;

#[derive(Clone, Debug)]
pub(super) enum Shape {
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
    pub fn change(&mut self, change: impl Fn(Vec2) -> Vec2) {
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
}

/// An entity or an object.
#[derive(Clone, Debug, Default)]
pub(super) struct Thing {
    pub id: String,
    /// Whether it has neither a name nor a class.
    pub is_nameless: bool,
    /// The ids of those that its fields point to.
    pub links: Vec<String>,
    /// The places in its fields, each with the field's name.
    pub points: Vec<(String, Vec2)>,
}

/// All in one layer that have the same names.
#[derive(Clone, Debug, Default)]
pub(super) struct Heap {
    /// The layer's name first, then its class, its properties and its groups.
    pub layer: Vec<String>,
    /// Of an IntGrid value, a class, a property or an object, most telling first.
    pub names: Vec<String>,
    /// The properties that it has set to false.
    pub denied: Vec<String>,
    /// Whether it is only for looks, unless the designer says otherwise.
    pub is_decor: bool,
    pub shapes: Vec<Shape>,
    pub thing: Option<Thing>,
}

impl Heap {
    /// A box that goes on from the last becomes one with it, which keeps a large map small.
    pub fn add(&mut self, shape: Shape) {
        match (self.shapes.last_mut(), shape) {
            (Some(Shape::Box(min, max)), Shape::Box(next, end))
                if next == min.with_x(max.x) && end.y == max.y =>
            {
                *max = end
            }
            (_, shape) => self.shapes.push(shape),
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Sheet {
    /// Of the level that was read, and of the others in its file.
    pub level: Option<String>,
    pub others: Vec<String>,
    /// Pixels to a tile, and from the top to the bottom.
    pub tile: f32,
    pub height: f32,
    pub heaps: Vec<Heap>,
    /// The names that the file declares, whether or not this level uses them.
    pub declared: Vec<String>,
    /// What its shapes count for. A reader stops once that is past the limit.
    pub weight: usize,
}

impl Sheet {
    pub const MAX_SHAPES: usize = 1_000_000;

    pub fn is_too_large(&self) -> bool {
        self.weight > Self::MAX_SHAPES
    }
}

pub(super) fn check_size(name: &str, width: u64, height: u64) -> Result<(), String> {
    if width.max(height) <= MAX_SIDE as u64 {
        return Ok(());
    }
    Err(format!("`{name}` is {width} by {height} cells, past the limit of 4,096 by 4,096"))
}
