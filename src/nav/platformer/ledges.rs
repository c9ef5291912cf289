//! Finds the ledges of a level: the straight stretches of floor on which a body of one size can
//! stand.
//!
//! 1. Take the walkable top of every solid and one-way platform.
//! 2. Merge the flat ones that overlap at one height, such as a row of tiles.
//! 3. Remove the parts where the body would overlap a solid or a hazard, and split what is left
//!    wherever a walk could be diverted.

use glam::Vec2;

use super::gait::Gait;
use crate::space::{AabbTree, Collider, ColliderKind, SKIN, Terrain};

/// A body is never sent closer to the end of a ledge than this many meters.
pub(super) const LEDGE_MARGIN: f32 = 0.01;
/// The most meters by which a level's node may be above its floor.
pub(in crate::nav) const MAX_NODE_HEIGHT: f32 = 1.0;

/// A line segment that a body's feet can be on. Nothing diverts a walk along it.
///
/// It reaches half a body past the edge of a platform, and stops half a body short of a wall or a
/// hazard.
#[derive(Clone, Copy, Debug)]
pub(super) struct Ledge {
    pub left: Vec2,
    pub right: Vec2,
    /// Whether any part of the ledge is a one-way platform.
    pub has_one_way: bool,
    /// Whether the ledge lies in a portal's door, where only a body that came out there can stand.
    pub is_in_portal: bool,
}

/// A position on a ledge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LedgePoint {
    /// The index of the ledge in [`Ledges::all`].
    pub(super) ledge: usize,
    pub(super) at: Vec2,
}

impl Ledge {
    fn width(&self) -> f32 {
        self.right.x - self.left.x
    }

    /// Returns the left end if `side` is negative, and otherwise the right end.
    pub fn end(&self, side: f32) -> Vec2 {
        if side < 0.0 { self.left } else { self.right }
    }

    /// Returns the point of the ledge that is nearest to `x`, and at least `inset` meters from both
    /// ends. If the ledge is too short for that, returns its middle.
    pub fn point_near(&self, x: f32, inset: f32) -> Vec2 {
        let inset = inset.min(self.width() / 2.0);
        let x = x.max(self.left.x + inset).min(self.right.x - inset);
        let fraction = (x - self.left.x) / self.width().max(f32::MIN_POSITIVE);
        Vec2::new(x, self.left.y + (self.right.y - self.left.y) * fraction)
    }

    /// Returns the lower left and upper right corner of the box around the ledge.
    pub fn bounding_box(&self) -> (Vec2, Vec2) {
        (self.left.min(self.right), self.left.max(self.right))
    }
}

/// All the ledges of a level, for one size of body.
#[derive(Debug)]
pub(super) struct Ledges {
    pub all: Vec<Ledge>,
    pub tree: AabbTree,
    body_size: Vec2,
}

impl Ledges {
    pub fn new(terrain: &Terrain, body_size: Vec2) -> Self {
        let mut floors = Vec::new();
        for collider in terrain.colliders() {
            let has_one_way = collider.kind == ColliderKind::OneWay;
            if has_one_way || collider.kind == ColliderKind::Solid {
                for (left, right) in collider.walkable_segments(body_size.x) {
                    floors.push(Ledge { left, right, has_one_way, is_in_portal: false });
                }
            }
        }
        let floors = merge_flat_floors(floors);
        let all: Vec<_> =
            floors.iter().flat_map(|floor| split_floor(terrain, body_size, floor)).collect();
        Self { tree: AabbTree::new(all.iter().map(Ledge::bounding_box)), all, body_size }
    }

    /// Returns the nearest point within `reach` of `point`, on each axis, among the ledges that
    /// pass `is_match`. The result keeps `inset` meters from the ends of its ledge.
    #[inline]
    fn nearest(
        &self,
        point: Vec2,
        reach: Vec2,
        inset: f32,
        is_match: impl Fn(&Ledge) -> bool,
    ) -> Option<LedgePoint> {
        let mut best: Option<(f32, LedgePoint)> = None;
        self.tree.visit_overlapping(point - reach, point + reach, |ledge| {
            let at = self.all[ledge].point_near(point.x, inset);
            let distance_squared = at.distance_squared(point);
            if (at.y - point.y).abs() <= reach.y
                && is_match(&self.all[ledge])
                && best.is_none_or(|(least, _)| distance_squared < least)
            {
                best = Some((distance_squared, LedgePoint { ledge, at }));
            }
        });
        best.map(|(_, nearest)| nearest)
    }

    /// Returns the point that a body with its feet at `feet` is standing on.
    #[inline]
    pub fn under_feet(&self, feet: Vec2) -> Option<LedgePoint> {
        self.nearest(feet, Vec2::splat(0.05), 0.0, |_| true)
    }

    /// Returns where a body should stand to be at `floor`, which is a point on the level's own
    /// surface. A place beside a portal's door is preferred to one inside it.
    pub fn near_floor(&self, floor: Vec2) -> Option<LedgePoint> {
        let width = self.body_size.x;
        let reach = Vec2::new(width / 2.0 + 0.5, width * 0.61 + 0.1);
        let inset = 2.0 * LEDGE_MARGIN;
        let outside_portals = self.nearest(floor, reach, inset, |ledge| !ledge.is_in_portal);
        outside_portals.or_else(|| self.nearest(floor, reach, inset, |_| true))
    }

    /// Returns where a body should stand to be at `point`, or up to `max_depth` meters under it.
    pub fn below(&self, terrain: &Terrain, point: Vec2, max_depth: f32) -> Option<LedgePoint> {
        self.near_floor(floor_under(terrain, point, max_depth)?)
    }

    /// Returns the nearest point that is within about one jump of `point`.
    pub fn within_a_jump(&self, point: Vec2) -> Option<LedgePoint> {
        self.nearest(point, Vec2::splat(6.0), self.body_size.x / 2.0, |ledge| !ledge.is_in_portal)
    }

    /// Returns the nearest point at about the height of `feet`, for a body that stands on no ledge.
    pub fn level_with(&self, feet: Vec2) -> Option<LedgePoint> {
        self.nearest(feet, Vec2::new(20.0, 0.2), LEDGE_MARGIN, |_| true)
    }
}

/// Returns the point on the level's surface that is under `point`, by up to `max_depth` meters. A
/// point just past the edge of a floor counts as over that floor.
pub(in crate::nav) fn floor_under(terrain: &Terrain, point: Vec2, max_depth: f32) -> Option<Vec2> {
    let start = point + Vec2::Y * 0.05;
    let probe_widths = [0.01, Gait::default().size.x];
    let floors = probe_widths
        .map(|width| terrain.floor_below(Vec2::new(width, 0.01), start, max_depth + 0.05));
    floors.into_iter().flatten().max_by(|a, b| a.y.total_cmp(&b.y))
}

/// Merges the flat floors that overlap at one height. Sloping floors are returned as they are.
fn merge_flat_floors(floors: Vec<Ledge>) -> Vec<Ledge> {
    let (mut flat, sloping): (Vec<_>, Vec<_>) =
        floors.into_iter().partition(|floor| floor.left.y == floor.right.y);
    flat.sort_by(|a, b| a.left.y.total_cmp(&b.left.y));

    let mut merged = sloping;
    for row in flat.chunk_by_mut(|a, b| b.left.y - a.left.y < SKIN / 2.0) {
        row.sort_by(|a, b| a.left.x.total_cmp(&b.left.x));
        let mut current = row[0];
        for floor in &row[1..] {
            if floor.left.x < current.right.x - 4.0 * SKIN {
                current.right.x = current.right.x.max(floor.right.x);
                current.has_one_way |= floor.has_one_way;
            } else {
                merged.push(current);
                current = *floor;
            }
        }
        merged.push(current);
    }
    merged
}

/// A place at which a floor is split.
struct FloorCut {
    x: f32,
    /// The change, going right, in the number of solids and hazards that the body overlaps.
    obstacle_change: i32,
    /// The change, going right, in the number of portal doors that the body overlaps.
    portal_change: i32,
}

impl FloorCut {
    fn at(x: f32) -> Self {
        Self { x, obstacle_change: 0, portal_change: 0 }
    }
}

/// Returns the parts of a floor that no solid or hazard covers, split wherever a walk could be
/// diverted.
fn split_floor(terrain: &Terrain, body_size: Vec2, floor: &Ledge) -> Vec<Ledge> {
    let mut ledges = Vec::new();
    let mut obstacles = 0;
    let mut portals = 0;
    for [start, end] in floor_cuts(terrain, body_size, floor).array_windows() {
        obstacles += start.obstacle_change;
        portals += start.portal_change;
        if obstacles == 0 && end.x - start.x > 4.0 * LEDGE_MARGIN {
            ledges.push(Ledge {
                left: floor.point_near(start.x, 0.0),
                right: floor.point_near(end.x, 0.0),
                is_in_portal: portals > 0,
                ..*floor
            });
        }
    }
    ledges
}

/// Returns the cuts of a floor from left to right. They are at its ends, at each side of a solid, a
/// hazard or a portal's door, and where a one-way platform meets the floor at a different slope.
fn floor_cuts(terrain: &Terrain, body_size: Vec2, floor: &Ledge) -> Vec<FloorCut> {
    // Returns the range of x in which a body on the floor overlaps a collider. Only the nearby part
    // of the floor is swept, so that f32 is exact enough however long the floor is.
    let overlap_range = |collider: &Collider| {
        let start = floor.point_near(collider.min.x - body_size.x, 0.0);
        let end = floor.point_near(collider.max.x + body_size.x, 0.0);
        let overlap = collider.sweep(body_size, start, end - start)?;
        Some([overlap.enter, overlap.leave].map(|fraction| start.x + (end.x - start.x) * fraction))
    };

    let (min, max) = floor.bounding_box();
    let mut cuts = vec![FloorCut::at(floor.left.x), FloorCut::at(floor.right.x)];
    for collider in terrain.colliders_near(body_size, min, max) {
        let Some([start, end]) = overlap_range(collider) else { continue };
        match collider.kind {
            ColliderKind::Solid | ColliderKind::Hazard => {
                cuts.push(FloorCut { obstacle_change: 1, ..FloorCut::at(start) });
                cuts.push(FloorCut { obstacle_change: -1, ..FloorCut::at(end) });
            }
            ColliderKind::Portal(exit) if terrain.fit_portal_exit(body_size, exit).is_some() => {
                cuts.push(FloorCut { portal_change: 1, ..FloorCut::at(start) });
                cuts.push(FloorCut { portal_change: -1, ..FloorCut::at(end) });
            }
            ColliderKind::OneWay if min.y != max.y || collider.min.y != collider.max.y => {
                for x in [start, end] {
                    if collider.supports(body_size, floor.point_near(x, 0.0)) {
                        cuts.push(FloorCut::at(x));
                    }
                }
            }
            _ => {}
        }
    }
    cuts.sort_by(|a, b| a.x.total_cmp(&b.x));
    cuts
}
