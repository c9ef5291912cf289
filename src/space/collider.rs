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
pub enum ColliderKind {
    Solid,
    /// Solid only from above.
    Thin,
    Ladder,
    Hazard,
    /// It costs more to cross.
    Area,
    /// With its exit.
    Portal(Vec2),
}

#[derive(Clone, Debug)]
pub struct Collider {
    pub kind: ColliderKind,
    pub min: Vec2,
    pub max: Vec2,
    /// What cuts off one upper corner, and one lower.
    pub slants: [Option<Slant>; 2],
}

/// An edge that runs from the left side of a piece to the right.
#[derive(Clone, Copy, Debug)]
pub struct Slant {
    left: Vec2,
    right: Vec2,
    normal: Vec2,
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

impl Collider {
    pub(crate) fn new(kind: ColliderKind, min: Vec2, max: Vec2) -> Self {
        Self { kind, min, max, slants: [None; 2] }
    }

    /// The solid between two lines, each from the same left to the same right.
    pub fn between(top: [Vec2; 2], bottom: [Vec2; 2]) -> Self {
        let slant = |[left, right]: [Vec2; 2], side: f32| {
            left.cmpne(right).all().then(|| Slant {
                left,
                right,
                normal: (right - left).perp().normalize_or(Vec2::Y) * side,
            })
        };
        Self {
            kind: ColliderKind::Solid,
            min: bottom[0].min(bottom[1]),
            max: top[0].max(top[1]),
            slants: [slant(top, 1.0), slant(bottom, -1.0)],
        }
    }

    /// The same shape, as another kind.
    pub(crate) fn of_kind(self, kind: ColliderKind) -> Self {
        Self { kind, ..self }
    }

    /// The solids that make up a polygon: it is cut into upright strips at each of its corners.
    pub fn of_polygon(points: &[Vec2]) -> Vec<Self> {
        let edges = || {
            points
                .iter()
                .zip(points.iter().cycle().skip(1))
                .map(|(a, b)| if a.x < b.x { [*a, *b] } else { [*b, *a] })
        };
        if let [a, b] = points
            && a.x == b.x
        {
            return vec![Self::new(ColliderKind::Solid, a.min(*b), a.max(*b))];
        }
        let mut cuts: Vec<f32> = points.iter().map(|point| point.x).collect();
        cuts.sort_by(f32::total_cmp);
        cuts.dedup();
        let mut pieces = Vec::new();
        for &[left, right] in cuts.array_windows() {
            let part = |[a, b]: [Vec2; 2]| {
                [left, right].map(|x| {
                    if x == b.x {
                        b
                    } else {
                        Vec2::new(x, a.y + (b.y - a.y) * (x - a.x) / (b.x - a.x))
                    }
                })
            };
            let mut lines: Vec<_> =
                edges().filter(|[a, b]| a.x <= left && b.x >= right).map(part).collect();
            lines.sort_by(|a, b| (a[0].y + a[1].y).total_cmp(&(b[0].y + b[1].y)));
            let uncrossed = |pair: &[[Vec2; 2]]| {
                Self::between(
                    [0, 1].map(|end| pair[0][end].max(pair[1][end])),
                    [0, 1].map(|end| pair[0][end].min(pair[1][end])),
                )
            };
            pieces.extend(lines.chunks_exact(2).map(uncrossed));
        }
        pieces
    }

    /// Counterclockwise from the lower left. Some may be the same.
    pub fn corners(&self) -> [Vec2; 4] {
        let line = |slant: Option<Slant>, y: f32| {
            slant
                .map_or([self.min.with_y(y), self.max.with_y(y)], |slant| [slant.left, slant.right])
        };
        let (top, bottom) = (line(self.slants[0], self.max.y), line(self.slants[1], self.min.y));
        [bottom[0], bottom[1], top[1], top[0]]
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
        let [top, bottom] = self.slants;
        let slants = bottom.into_iter().chain(top).map(move |Slant { left, right, normal }| {
            (
                normal,
                normal.dot(feet - (left + right) / 2.0) - normal.x.abs() * half
                    + normal.y.min(0.0) * size.y,
            )
        });
        sides.into_iter().chain(slants)
    }

    #[inline]
    pub(crate) fn holds(&self, size: Vec2, feet: Vec2) -> bool {
        self.faces(size, feet).all(|(_, outside)| outside < -SKIN)
    }

    /// Where a box of `size` is within it, as its feet go from `feet` by `delta`.
    #[inline]
    pub(crate) fn cross(&self, size: Vec2, feet: Vec2, delta: Vec2) -> Option<Crossing> {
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

    /// Whether a box of `size` at `feet` rests on its top.
    pub(crate) fn bears(&self, size: Vec2, feet: Vec2) -> bool {
        let tops = self.faces(size, feet).filter(|(normal, _)| normal.y >= FLOOR);
        tops.map(|(_, outside)| outside).fold(f32::MIN, f32::max).abs() < 3.0 * SKIN
    }

    /// How far a box that it holds must go along `direction` to be clear of it.
    pub(crate) fn way_out(&self, size: Vec2, feet: Vec2, direction: Vec2) -> f32 {
        let ahead = self.faces(size, feet).filter(|(normal, _)| normal.dot(direction) > 0.0);
        ahead.map(|(normal, outside)| -outside / normal.dot(direction)).fold(f32::MAX, f32::min)
    }

    /// The lines, each from left to right, along which a box `width` wide can stand on it.
    pub(crate) fn floors(&self, width: f32) -> impl Iterator<Item = (Vec2, Vec2)> {
        let (half, [.., right, left]) = (Vec2::X * width / 2.0, self.corners());
        let (top, slope) = match self.slants[0] {
            None => ((left - half, right + half), None),
            Some(_) if left.y < right.y => {
                ((right - half, right + half), Some((left - half, right - half)))
            }
            Some(_) => ((left - half, left + half), Some((left + half, right + half))),
        };
        slope
            .filter(|_| self.slants[0].is_some_and(|slant| slant.normal.y >= FLOOR))
            .into_iter()
            .chain([top])
    }
}
