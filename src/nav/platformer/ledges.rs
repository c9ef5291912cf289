//! The straight stretches of floor on which a body of one size can stand.

use glam::Vec2;

use crate::space::{AabbTree, Collider, ColliderKind, SKIN, Terrain};

/// Meters from a ledge's end to the last point on it that a body is sent to.
pub(in crate::nav) const BRINK: f32 = 0.01;

/// A line that feet can be on. It reaches half a body past a platform's edge, and stops half a body
/// short of a wall or a hazard. Nothing turns a walk along it aside.
#[derive(Clone, Copy, Debug)]
pub(in crate::nav) struct Ledge {
    pub left: Vec2,
    pub right: Vec2,
    /// Whether any of it is a one-way platform.
    pub has_thin: bool,
    /// Whether it lies in a portal's door, where only a body that came out there can stand.
    pub is_in_portal: bool,
}

/// A place on a ledge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub(in crate::nav) ledge: usize,
    pub(in crate::nav) at: Vec2,
}

impl Ledge {
    pub fn width(&self) -> f32 {
        self.right.x - self.left.x
    }

    /// Its end on the `side` of this sign.
    pub fn end(&self, side: f32) -> Vec2 {
        if side < 0.0 { self.left } else { self.right }
    }

    /// The point on it that is nearest to `x`, and is `inset` from both ends if it can be.
    pub fn at(&self, x: f32, inset: f32) -> Vec2 {
        let inset = inset.min(self.width() / 2.0);
        let x = x.max(self.left.x + inset).min(self.right.x - inset);
        let share = (x - self.left.x) / self.width().max(f32::MIN_POSITIVE);
        Vec2::new(x, self.left.y + (self.right.y - self.left.y) * share)
    }

    pub fn corners(&self) -> (Vec2, Vec2) {
        (self.left.min(self.right), self.left.max(self.right))
    }
}

#[derive(Debug)]
pub(in crate::nav) struct Ledges {
    pub all: Vec<Ledge>,
    pub index: AabbTree,
    size: Vec2,
}

impl Ledges {
    pub fn new(terrain: &Terrain, size: Vec2) -> Self {
        let mut floors = Vec::new();
        for piece in terrain
            .pieces()
            .iter()
            .filter(|piece| matches!(piece.kind, ColliderKind::Solid | ColliderKind::Thin))
        {
            let has_thin = piece.kind == ColliderKind::Thin;
            let ledge = |(left, right)| Ledge { left, right, has_thin, is_in_portal: false };
            floors.extend(piece.floors(size.x).map(ledge));
        }
        let all: Vec<_> =
            join_level(floors).iter().flat_map(|floor| cut(terrain, size, floor)).collect();
        Self { index: AabbTree::new(all.iter().map(Ledge::corners)), all, size }
    }

    /// The nearest spot within `reach` of `point`, among the ledges that `wanted` takes.
    #[inline]
    fn nearest(
        &self,
        point: Vec2,
        reach: Vec2,
        inset: f32,
        wanted: impl Fn(&Ledge) -> bool,
    ) -> Option<Spot> {
        let mut best: Option<(f32, Spot)> = None;
        self.index.each_in(point - reach, point + reach, |ledge| {
            let at = self.all[ledge].at(point.x, inset);
            let distance = at.distance_squared(point);
            if (at.y - point.y).abs() <= reach.y
                && wanted(&self.all[ledge])
                && best.is_none_or(|(least, _)| distance < least)
            {
                best = Some((distance, Spot { ledge, at }));
            }
        });
        best.map(|(_, spot)| spot)
    }

    /// What a body that stands at `feet` is standing on.
    #[inline]
    pub fn under(&self, feet: Vec2) -> Option<Spot> {
        self.nearest(feet, Vec2::splat(0.05), 0.0, |_| true)
    }

    /// Where to stand to be at `floor`, a point on the level's own surface. Beside a portal's door
    /// will do for in it.
    pub fn beside(&self, floor: Vec2) -> Option<Spot> {
        let reach = Vec2::new(self.size.x / 2.0 + 0.5, self.size.x * 0.61 + 0.1);
        (self.nearest(floor, reach, 2.0 * BRINK, |ledge| !ledge.is_in_portal))
            .or_else(|| self.nearest(floor, reach, 2.0 * BRINK, |_| true))
    }

    /// The nearest spot within a leap of `point`.
    pub fn around(&self, point: Vec2) -> Option<Spot> {
        self.nearest(point, Vec2::splat(6.0), self.size.x / 2.0, |ledge| !ledge.is_in_portal)
    }

    /// The nearest spot that is about level with `feet`, for a body that stands on no ledge.
    pub fn level_with(&self, feet: Vec2) -> Option<Spot> {
        self.nearest(feet, Vec2::new(20.0, 0.2), BRINK, |_| true)
    }
}

/// Joins flat floors that overlap at one height, such as a row of tiles.
fn join_level(floors: Vec<Ledge>) -> Vec<Ledge> {
    let (mut flat, mut joined): (Vec<_>, Vec<_>) =
        floors.into_iter().partition(|floor| floor.left.y == floor.right.y);
    flat.sort_by(|a, b| a.left.y.total_cmp(&b.left.y));
    for row in flat.chunk_by_mut(|a, b| b.left.y - a.left.y < SKIN / 2.0) {
        row.sort_by(|a, b| a.left.x.total_cmp(&b.left.x));
        let mut run = row[0];
        for floor in &row[1..] {
            if floor.left.x < run.right.x - 4.0 * SKIN {
                (run.right.x, run.has_thin) =
                    (run.right.x.max(floor.right.x), run.has_thin || floor.has_thin);
            } else {
                joined.push(std::mem::replace(&mut run, *floor));
            }
        }
        joined.push(run);
    }
    joined
}

/// Takes out of a floor what solids and hazards cover, and parts it wherever a walk could be turned
/// aside: at a portal's door, and where a one-way platform meets a floor of another grade.
fn cut(terrain: &Terrain, size: Vec2, floor: &Ledge) -> Vec<Ledge> {
    let (min, max) = floor.corners();
    let near = terrain.near(size, min, max);
    // Each piece is met by a short part of the floor, where f32 is exact enough however long it is.
    let span = |piece: &Collider| {
        let [start, end] = [piece.min.x - size.x, piece.max.x + size.x].map(|x| floor.at(x, 0.0));
        let crossing = piece.cross(size, start, end - start)?;
        Some([crossing.enter, crossing.leave].map(|share| start.x + (end.x - start.x) * share))
    };
    // Each place, with how the counts of what covers it and of doors change there.
    let mut changes = vec![(floor.left.x, 0, 0), (floor.right.x, 0, 0)];
    for piece in near {
        let Some([start, end]) = span(piece) else { continue };
        match piece.kind {
            ColliderKind::Solid | ColliderKind::Hazard => {
                changes.extend([(start, 1, 0), (end, -1, 0)])
            }
            ColliderKind::Portal(exit) if terrain.exit(size, exit).is_some() => {
                changes.extend([(start, 0, 1), (end, 0, -1)])
            }
            ColliderKind::Thin if min.y != max.y || piece.min.y != piece.max.y => {
                let is_on_top = |x: &f32| piece.bears(size, floor.at(*x, 0.0));
                changes.extend([start, end].into_iter().filter(is_on_top).map(|x| (x, 0, 0)));
            }
            _ => {}
        }
    }
    changes.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (mut covers, mut doors, mut ledges) = (0, 0, Vec::new());
    for pair in changes.windows(2) {
        (covers, doors) = (covers + pair[0].1, doors + pair[0].2);
        if covers == 0 && pair[1].0 - pair[0].0 > 4.0 * BRINK {
            let (left, right) = (floor.at(pair[0].0, 0.0), floor.at(pair[1].0, 0.0));
            ledges.push(Ledge { left, right, is_in_portal: doors > 0, ..*floor });
        }
    }
    ledges
}
