//! The ledges of a level, and the ways to find the one at a place. `ledge_finder.rs` works them out.

use std::{cmp::Ordering, ops::Index};

use glam::Vec2;

use super::{extent::Extent, gait::Gait};
use crate::space::{AabbTree, SKIN, Terrain};

/// A body is never sent closer to the end of a ledge than this many meters.
pub(super) const LEDGE_MARGIN: f32 = 0.01;
/// The most meters by which a level's node may be above its floor.
pub(in crate::nav) const MAX_NODE_HEIGHT: f32 = 1.0;
/// A body stands on a floor when the game puts its feet within this many meters of that floor.
pub(crate) const FLOOR_TOLERANCE: f32 = 0.15;
/// The same for a simulated body.
const TRIAL_FLOOR_TOLERANCE: f32 = 0.05;

/// A line segment that a body's feet can be on. Nothing diverts a walk along it.
///
/// It reaches half a body past the edge of a platform, and stops half a body short of a wall or a
/// hazard. Where a pair has a value for each `side`, the first is for the left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Ledge {
    pub left: Vec2,
    pub right: Vec2,
    /// Whether any part of the ledge is a one-way platform.
    pub has_one_way: bool,
    /// Whether the ledge lies in a portal's door, where only a body that came out there can stand.
    pub is_in_portal: bool,
    /// Whether a wall or more floor lies past each end, so that a body may slide on there.
    pub has_safe_ends: [bool; 2],
    /// The range of x in which a walk to each side catches on something overhead, as one down a
    /// slope can.
    pub snags: [Option<(f32, f32)>; 2],
    /// Set if the ledge is a moving platform at one of its stops.
    pub stop: Option<PlatformStop>,
}

/// One stop of one moving platform.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PlatformStop {
    /// The index in the level's `moving_platforms`.
    pub platform: usize,
    /// The index in the platform's `path`.
    pub stop: usize,
}

/// A position on a ledge.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct LedgePoint {
    /// The ledge's index in its [`Ledges`].
    pub(super) ledge: usize,
    pub(super) at: Vec2,
}

/// Returns the index for a `side` in a pair: 0 for the left, and 1 for the right.
pub(super) fn side_index(side: f32) -> usize {
    usize::from(side >= 0.0)
}

impl Ledge {
    pub fn width(&self) -> f32 {
        self.right.x - self.left.x
    }

    /// Returns the left end if `side` is negative, and otherwise the right end.
    pub fn end(&self, side: f32) -> Vec2 {
        if side < 0.0 { self.left } else { self.right }
    }

    pub fn middle(&self) -> Vec2 {
        self.left.midpoint(self.right)
    }

    pub fn is_safe_to_overrun(&self, side: f32) -> bool {
        self.has_safe_ends[side_index(side)]
    }

    /// Returns the point of the ledge that is nearest to `x`, and at least `inset` meters from both
    /// ends. If the ledge is too short for that, returns its middle.
    pub fn point_near(&self, x: f32, inset: f32) -> Vec2 {
        let inset = inset.min(self.width() / 2.0);
        let x = x.max(self.left.x + inset).min(self.right.x - inset);
        let fraction = (x - self.left.x) / self.width().max(f32::MIN_POSITIVE);
        Vec2::new(x, self.left.y + (self.right.y - self.left.y) * fraction)
    }

    /// Returns whether a simulated body with its feet at `feet` stands on the ledge.
    pub fn holds(&self, feet: Vec2) -> bool {
        let offset = (self.point_near(feet.x, 0.0) - feet).abs();
        offset.x <= LEDGE_MARGIN && offset.y <= TRIAL_FLOOR_TOLERANCE
    }

    pub fn extent(&self) -> Extent {
        Extent::between(self.left, self.right)
    }

    /// Orders ledges by their places. Unlike their indices, this order does not depend on the edits
    /// that led to the level.
    pub fn order(&self, other: &Self) -> Ordering {
        let key = |ledge: &Self| {
            let stop = ledge.stop.map(|stop| (stop.platform, stop.stop));
            (ledge.left.y, ledge.left.x, ledge.right.x, ledge.right.y, stop)
        };
        key(self).partial_cmp(&key(other)).unwrap_or(Ordering::Equal)
    }
}

/// All the ledges of a level, for one size of body. A ledge keeps its index while others come and go.
#[derive(Clone, Debug)]
pub(super) struct Ledges {
    slots: Vec<Ledge>,
    /// The indices of the slots that hold no ledge.
    free_slots: Vec<usize>,
    tree: AabbTree,
    body_size: Vec2,
}

impl Index<usize> for Ledges {
    type Output = Ledge;

    #[inline]
    fn index(&self, index: usize) -> &Ledge {
        &self.slots[index]
    }
}

impl Ledges {
    pub fn new(ledges: Vec<Ledge>, body_size: Vec2) -> Self {
        let boxes = ledges.iter().map(|ledge| (ledge.extent().min, ledge.extent().max));
        Self { tree: AabbTree::new(boxes), slots: ledges, free_slots: Vec::new(), body_size }
    }

    /// Returns the number of ledges.
    pub fn count(&self) -> usize {
        self.slots.len() - self.free_slots.len()
    }

    /// Returns a number that is higher than every index.
    pub fn slot_count(&self) -> usize {
        self.slots.len()
    }

    /// Returns whether there is a ledge with this index.
    pub fn has(&self, index: usize) -> bool {
        !self.free_slots.contains(&index)
    }

    /// Adds a ledge, and returns its index.
    pub fn insert(&mut self, ledge: Ledge) -> usize {
        let index = self.free_slots.pop().unwrap_or(self.slots.len());
        self.slots.resize(self.slots.len().max(index + 1), ledge);
        self.slots[index] = ledge;
        self.tree.set(index, ledge.extent().min, ledge.extent().max);
        index
    }

    pub fn remove(&mut self, index: usize) {
        self.tree.remove(index);
        self.free_slots.push(index);
    }

    /// Returns the ledges whose boxes overlap `extent`, in [order](Ledge::order).
    pub fn overlapping(&self, extent: Extent) -> Vec<usize> {
        let mut found = self.overlapping_in_any_order(extent);
        found.sort_unstable_by(|a, b| self[*a].order(&self[*b]));
        found
    }

    pub fn overlapping_in_any_order(&self, extent: Extent) -> Vec<usize> {
        let mut found = Vec::new();
        self.tree.visit_overlapping(extent.min, extent.max, |index| found.push(index));
        found
    }

    /// Returns every ledge, in [order](Ledge::order).
    pub fn all(&self) -> Vec<usize> {
        self.overlapping(Extent { min: Vec2::MIN, max: Vec2::MAX })
    }

    /// Returns the point of a ledge that is nearest to `x`, as [`Ledge::point_near`] does.
    pub fn point_on(&self, ledge: usize, x: f32, inset: f32) -> LedgePoint {
        LedgePoint { ledge, at: self[ledge].point_near(x, inset) }
    }

    /// Returns the nearest point within `reach` of `point`, on each axis, among the ledges that do
    /// not move and that pass `is_match`. The result keeps `inset` meters from the ends of its ledge.
    #[inline]
    fn nearest(
        &self,
        point: Vec2,
        reach: Vec2,
        inset: f32,
        is_match: impl Fn(&Ledge) -> bool,
    ) -> Option<LedgePoint> {
        let mut best: Option<(f32, LedgePoint)> = None;
        self.tree.visit_overlapping(point - reach, point + reach, |index| {
            let ledge = &self[index];
            let at = ledge.point_near(point.x, inset);
            let distance_squared = at.distance_squared(point);
            let is_better = |(least, other): (f32, LedgePoint)| {
                distance_squared < least
                    || (distance_squared == least && ledge.order(&self[other.ledge]).is_lt())
            };
            if (at.y - point.y).abs() <= reach.y
                && ledge.stop.is_none()
                && is_match(ledge)
                && best.is_none_or(is_better)
            {
                best = Some((distance_squared, LedgePoint { ledge: index, at }));
            }
        });
        best.map(|(_, nearest)| nearest)
    }

    /// Returns the point that a game's body with its feet at `feet` is standing on.
    #[inline]
    pub fn under_feet(&self, feet: Vec2) -> Option<LedgePoint> {
        self.nearest(feet, Vec2::splat(FLOOR_TOLERANCE), 0.0, |_| true)
    }

    /// Returns the point that a simulated body with its feet at `feet` is standing on.
    pub fn under_trial_feet(&self, feet: Vec2) -> Option<LedgePoint> {
        self.nearest(feet, Vec2::new(LEDGE_MARGIN, TRIAL_FLOOR_TOLERANCE), 0.0, |_| true)
    }

    /// Returns whether a simulated body stands on `ledge`, and not on another that lies just over it.
    pub fn is_under(&self, ledge: usize, feet: Vec2) -> bool {
        let gap = (self[ledge].point_near(feet.x, 0.0).y - feet.y).abs();
        let is_nearer = |other: LedgePoint| (other.at.y - feet.y).abs() < gap - SKIN;
        self[ledge].holds(feet)
            && (gap <= SKIN || !self.under_trial_feet(feet).is_some_and(is_nearer))
    }

    /// Returns the point of another ledge that is so little above or below `point` that a body there
    /// is as good as at `point`.
    pub fn twin_of(&self, point: LedgePoint) -> Option<LedgePoint> {
        let is_other = |ledge: &Ledge| *ledge != self[point.ledge] && !ledge.is_in_portal;
        self.nearest(point.at, Vec2::new(0.0, TRIAL_FLOOR_TOLERANCE), LEDGE_MARGIN, is_other)
            .filter(|twin| twin.at.x == point.at.x)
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
