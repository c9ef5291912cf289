//! The part of a level that a result depends on.

use glam::Vec2;

/// An axis-aligned box, with its edges.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) struct Extent {
    pub min: Vec2,
    pub max: Vec2,
}

impl Extent {
    /// The extent that holds nothing, and overlaps nothing.
    pub const EMPTY: Self = Self { min: Vec2::MAX, max: Vec2::MIN };

    /// Returns the smallest extent that holds two points.
    pub fn between(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn add(&mut self, other: Self) {
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
    }

    /// Returns the extent with `margin` added on each side.
    pub fn grown(self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// Returns the extent with the range of y of `other`.
    pub fn with_heights_of(self, other: Self) -> Self {
        Self { min: self.min.with_y(other.min.y), max: self.max.with_y(other.max.y) }
    }

    pub fn overlaps(self, other: Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    pub fn contains(self, point: Vec2) -> bool {
        self.overlaps(Self { min: point, max: point })
    }

    /// Returns the distance between the nearest points of two extents.
    pub fn distance(self, other: Self) -> f32 {
        (self.min - other.max).max(other.min - self.max).max(Vec2::ZERO).length()
    }
}
