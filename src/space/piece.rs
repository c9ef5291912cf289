//! One convex part of a level, and a box that moves against it.
//!
//! Growing the part by the box turns the box into a point, its feet, and each test into one of a
//! line against a few planes.

use glam::Vec2;

/// Meters. An overlap shallower than this is only touching, so that a body slides over the seams
/// between tiles.
pub(crate) const SKIN: f32 = 1e-3;
/// The upward part of the normal of the steepest floor: 50 degrees.
pub(crate) const FLOOR: f32 = 0.64;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Kind {
    Solid,
    /// Solid only from above.
    Thin,
    Ladder,
    Hazard,
    /// With its exit.
    Portal(Vec2),
}

#[derive(Clone, Debug)]
pub(crate) struct Piece {
    pub kind: Kind,
    pub min: Vec2,
    pub max: Vec2,
    /// The normal of a diagonal that cuts off one upper corner.
    pub slant: Option<Vec2>,
}

/// The part of a move that lies within a piece, as shares of that move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub enter: f32,
    pub leave: f32,
    /// The normal of the face that it enters by, and how far outside that it began. `None` for a
    /// move that begins inside.
    pub face: Option<(Vec2, f32)>,
}

impl Piece {
    pub fn new(kind: Kind, min: Vec2, max: Vec2) -> Self {
        Self { kind, min, max, slant: None }
    }

    /// Each face's normal, and how far outside it a box of `size` at `feet` is. Floors come last.
    #[inline]
    fn faces(&self, size: Vec2, feet: Vec2) -> impl Iterator<Item = (Vec2, f32)> {
        let half = size.x / 2.0;
        let sides = [
            (Vec2::NEG_X, self.min.x - half - feet.x),
            (Vec2::X, feet.x - (self.max.x + half)),
            (Vec2::NEG_Y, self.min.y - size.y - feet.y),
            (Vec2::Y, feet.y - self.max.y),
        ];
        let middle = (self.min + self.max) / 2.0;
        let slant =
            self.slant.map(|normal| (normal, normal.dot(feet - middle) - normal.x.abs() * half));
        sides.into_iter().chain(slant)
    }

    #[inline]
    pub fn holds(&self, size: Vec2, feet: Vec2) -> bool {
        self.faces(size, feet).all(|(_, outside)| outside < -SKIN)
    }

    /// Where a box of `size` is within it, as its feet go from `feet` by `delta`.
    #[inline]
    pub fn cross(&self, size: Vec2, feet: Vec2, delta: Vec2) -> Option<Crossing> {
        let mut crossing = Crossing { enter: 0.0, leave: 1.0, face: None };
        for (normal, outside) in self.faces(size, feet) {
            let (start, rate) = (outside + SKIN, normal.dot(delta));
            match (start >= 0.0, start + rate >= 0.0) {
                (true, true) => return None,
                (true, false) if start / -rate >= crossing.enter => {
                    (crossing.enter, crossing.face) = (start / -rate, Some((normal, outside)));
                }
                (false, true) => crossing.leave = crossing.leave.min(start / -rate),
                _ => {}
            }
        }
        (crossing.enter < crossing.leave).then_some(crossing)
    }

    /// How far a box that it holds must go along `direction` to be clear of it.
    pub fn way_out(&self, size: Vec2, feet: Vec2, direction: Vec2) -> f32 {
        let ahead = self.faces(size, feet).filter(|(normal, _)| normal.dot(direction) > 0.0);
        ahead.map(|(normal, outside)| -outside / normal.dot(direction)).fold(f32::MAX, f32::min)
    }

    /// The lines, each from left to right, along which a box `width` wide can stand on it.
    pub fn floors(&self, width: f32) -> impl Iterator<Item = (Vec2, Vec2)> {
        let (half, min, max) = (Vec2::X * width / 2.0, self.min, self.max);
        let (top_left, low_right) = (Vec2::new(min.x, max.y), Vec2::new(max.x, min.y));
        let (top, slope) = match self.slant {
            None => ((top_left - half, max + half), None),
            Some(normal) if normal.x < 0.0 => {
                ((max - half, max + half), Some((min - half, max - half)))
            }
            Some(_) => {
                ((top_left - half, top_left + half), Some((top_left + half, low_right + half)))
            }
        };
        slope
            .filter(|_| self.slant.is_some_and(|normal| normal.y >= FLOOR))
            .into_iter()
            .chain([top])
    }
}
