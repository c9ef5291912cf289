//! One convex shape of a level, and the tests of an axis-aligned box against it.
//!
//! Every test works on the Minkowski sum. Growing the collider by the box shrinks the box to a
//! point, its feet. An overlap test is then a point against a few planes, and a sweep is a line
//! segment clipped by the same planes.

use glam::Vec2;

/// The depth in meters below which an overlap counts only as touching. This tolerance lets a body
/// slide over the seams between tiles.
pub(crate) const SKIN: f32 = 1e-3;
/// The y of the unit normal of the steepest surface that counts as a floor: 50 degrees.
pub(crate) const MIN_FLOOR_NORMAL_Y: f32 = 0.64;

/// What a [`Collider`] does to a body that meets it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum ColliderKind {
    /// Blocks bodies and rays from every side.
    Solid,
    /// A one-way platform, or the top of a ladder. It blocks only a body that comes from above.
    OneWay,
    /// Can be climbed by a body whose feet are inside it.
    Ladder,
    /// Harms a body that touches it. Routes avoid it.
    Hazard,
    /// Blocks nothing, but costs a route more to cross.
    Area,
    /// A portal's door. It holds the position at which a body comes out.
    Portal(Vec2),
}

impl ColliderKind {
    /// Returns whether a body must keep out of a collider of this kind.
    #[inline]
    pub(crate) fn is_solid_or_hazard(self) -> bool {
        matches!(self, Self::Solid | Self::Hazard)
    }
}

/// One convex part of a level: an axis-aligned box whose top and bottom edges may be slanted.
///
/// A concave polygon becomes several colliders. Positions are in meters, with y up.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Collider {
    /// What the collider does to a body.
    pub kind: ColliderKind,
    /// The lower left corner of the bounding box.
    pub min: Vec2,
    /// The upper right corner of the bounding box.
    pub max: Vec2,
    /// The top edge and then the bottom edge, each `None` if it is horizontal.
    pub slants: [Option<Slant>; 2],
}

/// A sloping top or bottom edge that spans the whole width of a [`Collider`]. Read its ends with
/// [`Collider::corners`].
#[derive(Clone, Copy, Debug)]
pub struct Slant {
    left: Vec2,
    right: Vec2,
    normal: Vec2,
}

/// One side of a collider, as seen from a box.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Face {
    /// The outward unit normal.
    pub normal: Vec2,
    /// How far the box is outside this face, in meters. It is negative behind the face.
    pub separation: f32,
}

/// The part of a sweep during which the box overlaps a collider.
#[derive(Clone, Copy, Debug)]
pub(crate) struct SweepOverlap {
    /// The fraction of the sweep, from 0 to 1, at which the overlap begins.
    pub enter: f32,
    /// The fraction at which the overlap ends.
    pub leave: f32,
    /// The face through which the box enters, with its separation at the start of the sweep. It is
    /// `None` if the box starts inside the collider.
    pub entry_face: Option<Face>,
}

impl Collider {
    pub(crate) fn new(kind: ColliderKind, min: Vec2, max: Vec2) -> Self {
        Self { kind, min, max, slants: [None; 2] }
    }

    /// Returns the solid that lies between a top edge and a bottom edge.
    ///
    /// Each edge is given as its left end and then its right end. Both edges must span the same
    /// range of x, and `top` must be nowhere below `bottom`, or the shape is meaningless.
    pub fn between(top: [Vec2; 2], bottom: [Vec2; 2]) -> Self {
        let slant = |[left, right]: [Vec2; 2], outward_y: f32| {
            let is_sloping = left.cmpne(right).all();
            is_sloping.then(|| Slant {
                left,
                right,
                normal: (right - left).perp().normalize_or(Vec2::Y) * outward_y,
            })
        };
        Self {
            kind: ColliderKind::Solid,
            min: bottom[0].min(bottom[1]),
            max: top[0].max(top[1]),
            slants: [slant(top, 1.0), slant(bottom, -1.0)],
        }
    }

    pub(super) fn with_kind(self, kind: ColliderKind) -> Self {
        Self { kind, ..self }
    }

    /// Splits a polygon into solid trapezoids, by cutting it vertically at each of its corners.
    ///
    /// The polygon may be concave and may wind either way. Two points make a wall of no thickness.
    pub fn from_polygon(points: &[Vec2]) -> Vec<Self> {
        if let [a, b] = points
            && a.x == b.x
        {
            return vec![Self::new(ColliderKind::Solid, a.min(*b), a.max(*b))];
        }

        let mut cuts: Vec<f32> = points.iter().map(|point| point.x).collect();
        cuts.sort_by(f32::total_cmp);
        cuts.dedup();

        let mut trapezoids = Vec::new();
        for &[left, right] in cuts.array_windows() {
            let mut edges: Vec<_> = edges_left_to_right(points)
                .filter(|[a, b]| a.x <= left && b.x >= right)
                .map(|edge| [left, right].map(|x| point_on_edge(edge, x)))
                .collect();
            edges.sort_by(|a, b| (a[0].y + a[1].y).total_cmp(&(b[0].y + b[1].y)));

            // From the bottom up, each pair of edges encloses solid. The two may cross, so the top
            // takes the higher point at each end.
            for pair in edges.chunks_exact(2) {
                let top = [0, 1].map(|end| pair[0][end].max(pair[1][end]));
                let bottom = [0, 1].map(|end| pair[0][end].min(pair[1][end]));
                trapezoids.push(Self::between(top, bottom));
            }
        }
        trapezoids
    }

    /// Returns the four corners, counterclockwise from the lower left. In a triangle or a line
    /// segment, some of them coincide.
    pub fn corners(&self) -> [Vec2; 4] {
        let edge = |slant: Option<Slant>, y: f32| match slant {
            Some(slant) => [slant.left, slant.right],
            None => [self.min.with_y(y), self.max.with_y(y)],
        };
        let top = edge(self.slants[0], self.max.y);
        let bottom = edge(self.slants[1], self.min.y);
        [bottom[0], bottom[1], top[1], top[0]]
    }

    /// Returns each face with its separation from a box. The top comes after the sides, and a
    /// slanted top comes last, so that a floor wins a tie in [`sweep`](Self::sweep).
    #[inline]
    pub(super) fn faces(&self, size: Vec2, feet: Vec2) -> impl Iterator<Item = Face> {
        let half_width = size.x / 2.0;
        let sides = [
            Face { normal: Vec2::NEG_X, separation: self.min.x - half_width - feet.x },
            Face { normal: Vec2::X, separation: feet.x - (self.max.x + half_width) },
            Face { normal: Vec2::NEG_Y, separation: self.min.y - size.y - feet.y },
            Face { normal: Vec2::Y, separation: feet.y - self.max.y },
        ];
        let [top, bottom] = self.slants;
        let slants = bottom.into_iter().chain(top).map(move |Slant { left, right, normal }| Face {
            normal,
            separation: normal.dot(feet - (left + right) / 2.0) - normal.x.abs() * half_width
                + normal.y.min(0.0) * size.y,
        });
        sides.into_iter().chain(slants)
    }

    /// Returns whether a box overlaps the collider by more than [`SKIN`].
    #[inline]
    pub(crate) fn overlaps(&self, size: Vec2, feet: Vec2) -> bool {
        self.faces(size, feet).all(|face| face.separation < -SKIN)
    }

    /// Moves a box from `feet` by `delta`, and returns the part of that move during which the box
    /// overlaps the collider.
    #[inline]
    pub(crate) fn sweep(&self, size: Vec2, feet: Vec2, delta: Vec2) -> Option<SweepOverlap> {
        let mut overlap = SweepOverlap { enter: 0.0, leave: 1.0, entry_face: None };
        for face in self.faces(size, feet) {
            let start = face.separation + SKIN;
            let change = face.normal.dot(delta);
            let starts_outside = start >= 0.0;
            let ends_outside = start + change >= 0.0;
            match (starts_outside, ends_outside) {
                (true, true) => return None,
                (true, false) if start / -change >= overlap.enter => {
                    overlap.enter = start / -change;
                    overlap.entry_face = Some(face);
                }
                (false, true) => overlap.leave = overlap.leave.min(start / -change),
                _ => {}
            }
        }
        (overlap.enter < overlap.leave).then_some(overlap)
    }

    /// Returns whether a box rests on top of the collider.
    pub(crate) fn supports(&self, size: Vec2, feet: Vec2) -> bool {
        let floors = self.faces(size, feet).filter(|face| face.normal.y >= MIN_FLOOR_NORMAL_Y);
        floors.map(|face| face.separation).fold(f32::MIN, f32::max).abs() < 3.0 * SKIN
    }

    /// Returns how far an overlapping box must move along the unit vector `direction` to be clear.
    pub(super) fn distance_to_clear(&self, size: Vec2, feet: Vec2, direction: Vec2) -> f32 {
        self.faces(size, feet)
            .filter(|face| face.normal.dot(direction) > 0.0)
            .map(|face| -face.separation / face.normal.dot(direction))
            .fold(f32::MAX, f32::min)
    }

    /// Returns the left and right end of each segment along which the feet of a box `width` wide
    /// can stand on the collider.
    ///
    /// A box stands on a slope with one corner. So a slope gives a sloping segment, unless it is
    /// too steep, and then a flat one where the box balances on the highest point.
    pub(crate) fn walkable_segments(&self, width: f32) -> impl Iterator<Item = (Vec2, Vec2)> {
        let half = Vec2::X * width / 2.0;
        let [.., right, left] = self.corners();
        let (flat, slope) = match self.slants[0] {
            None => ((left - half, right + half), None),
            Some(top) => {
                let is_walkable = top.normal.y >= MIN_FLOOR_NORMAL_Y;
                let (peak, slope) = if left.y < right.y {
                    (right, (left - half, right - half))
                } else {
                    (left, (left + half, right + half))
                };
                ((peak - half, peak + half), is_walkable.then_some(slope))
            }
        };
        slope.into_iter().chain([flat])
    }
}

/// Returns the edges of a closed polygon, each with its left end first.
fn edges_left_to_right(points: &[Vec2]) -> impl Iterator<Item = [Vec2; 2]> {
    let next_points = points.iter().cycle().skip(1);
    points.iter().zip(next_points).map(|(a, b)| if a.x < b.x { [*a, *b] } else { [*b, *a] })
}

/// Returns the point of an edge at `x`. The right end is returned as it is, free of rounding.
fn point_on_edge([left, right]: [Vec2; 2], x: f32) -> Vec2 {
    if x == right.x {
        right
    } else {
        Vec2::new(x, left.y + (right.y - left.y) * (x - left.x) / (right.x - left.x))
    }
}
