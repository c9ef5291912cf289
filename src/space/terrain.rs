//! A level, indexed for questions about its geometry.

use std::sync::Arc;

use glam::Vec2;
use smallvec::SmallVec;

use super::{
    AabbTree, Collider, ColliderKind, SKIN,
    overlay::{Cover, overlay},
};
use crate::level::{Bounds, Level, Node, Portal, View, Wall, WallId};

/// Meters from the middle of a ladder to its side.
const LADDER_REACH: f32 = 0.5;
/// Meters of solid around a level's bounds.
const EDGE_THICKNESS: f32 = 0.5;

pub(crate) type Near<'a> = SmallVec<[&'a Collider; 8]>;

/// A level that can be asked about and moved through.
#[derive(Debug)]
pub struct Terrain {
    level: Arc<Level>,
    pieces: Vec<Collider>,
    /// Of the pieces before `fixed`, and of the rest, which are the walls that have ids.
    index: AabbTree,
    doors: AabbTree,
    fixed: usize,
    /// Of the nodes' circles.
    circles: AabbTree,
    /// The nodes' positions, in order of name.
    by_name: Vec<usize>,
    bounds: Option<(Vec2, Vec2)>,
}

impl Default for Terrain {
    fn default() -> Self {
        Self::new(Level::default())
    }
}

fn walls(level: &Level, has_id: bool) -> impl Iterator<Item = Collider> {
    let mut walls: Vec<&Wall> =
        level.walls.iter().filter(|wall| wall.id.is_some() == has_id).collect();
    // So that nothing depends on the order in which a game has set them.
    walls.sort_by_key(|wall| wall.id);
    walls.into_iter().map(|wall| Collider::new(ColliderKind::Solid, wall.min, wall.max))
}

fn corners(pieces: &[Collider]) -> impl Iterator<Item = (Vec2, Vec2)> {
    pieces.iter().map(|piece| (piece.min, piece.max))
}

fn door_size(view: View) -> Vec2 {
    if view == View::Platformer { Portal::SIZE } else { Vec2::splat(Portal::SIZE.x) }
}

/// The solids around a level's bounds, and between them.
fn edge(bounds: &[Bounds]) -> Vec<Collider> {
    let corners = bounds.iter().map(|one| (one.min, one.max));
    let Some((min, max)) = corners.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))) else {
        return Vec::new();
    };
    let cover = |min, max, is_solid| Cover {
        piece: Collider::new(ColliderKind::Solid, min, max),
        is_solid,
    };
    let mut covers = vec![cover(min - EDGE_THICKNESS, max + EDGE_THICKNESS, true)];
    covers.extend(bounds.iter().map(|one| cover(one.min, one.max, false)));
    // A level has few enough bounds that the work needs no limit.
    overlay(&covers, usize::MAX).unwrap_or_default()
}

fn pieces(level: &Level) -> Vec<Collider> {
    let mut all: Vec<_> = walls(level, false).collect();
    for slope in &level.slopes {
        let [right, left, _] = slope.corners();
        let floor = left.y.min(right.y);
        all.push(Collider::between([left, right], [left.with_y(floor), right.with_y(floor)]));
    }
    all.extend(level.polygons.iter().flat_map(|polygon| Collider::of_polygon(&polygon.points)));
    all.extend(
        level.areas.iter().map(|area| Collider::new(ColliderKind::Area, area.min, area.max)),
    );
    for platform in &level.platforms {
        all.push(Collider::between(platform.ends(), platform.ends()).of_kind(ColliderKind::Thin));
    }
    for ladder in &level.ladders {
        let (top, side) = (ladder.at + Vec2::Y * ladder.height, Vec2::X * LADDER_REACH);
        all.push(Collider::new(ColliderKind::Ladder, ladder.at - side, top + side));
        all.push(Collider::new(ColliderKind::Thin, top - side, top + side));
    }
    for hazard in &level.hazards {
        if hazard.points.is_empty() {
            all.push(Collider::new(ColliderKind::Hazard, hazard.min, hazard.max));
        } else {
            let strips = Collider::of_polygon(&hazard.points).into_iter();
            all.extend(strips.map(|strip| strip.of_kind(ColliderKind::Hazard)));
        }
    }
    for portal in &level.portals {
        let size = door_size(level.view);
        let corner = portal.from
            - size / 2.0 * if level.view == View::Platformer { Vec2::X } else { Vec2::ONE };
        all.push(Collider::new(ColliderKind::Portal(portal.to), corner, corner + size));
    }
    all.extend(edge(&level.bounds));
    all
}

impl Terrain {
    /// `level` must have no flaws.
    pub fn new(level: impl Into<Arc<Level>>) -> Self {
        let level = level.into();
        let pieces = pieces(&level);

        let circles = level.nodes.iter().map(|node| (node.at - node.radius, node.at + node.radius));
        let mut by_name: Vec<usize> = (0..level.nodes.len()).collect();
        by_name.sort_by_key(|index| &level.nodes[*index].name);
        let (index, doors, circles) =
            (AabbTree::new(corners(&pieces)), AabbTree::new(corners(&[])), AabbTree::new(circles));
        let mut terrain = Self {
            index,
            doors,
            circles,
            fixed: pieces.len(),
            bounds: None,
            by_name,
            pieces,
            level,
        };
        terrain.index_doors();
        terrain
    }

    fn index_doors(&mut self) {
        self.pieces.truncate(self.fixed);
        self.pieces.extend(walls(&self.level, true));
        self.doors = AabbTree::new(corners(&self.pieces[self.fixed..]));
        self.bounds = corners(&self.pieces).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
    }

    /// Puts `wall` in the place of the one with this id, which it gives.
    pub(crate) fn set_wall(&mut self, id: WallId, wall: Option<Wall>) -> Option<Wall> {
        let walls = &mut Arc::make_mut(&mut self.level).walls;
        let old = walls.extract_if(.., |wall| wall.id == Some(id)).next();
        walls.extend(wall.map(|wall| Wall { id: Some(id), ..wall }));
        self.index_doors();
        old
    }

    /// Whether `wanted` takes any piece that a box of `size` may meet, as its center goes along a line.
    #[inline]
    fn any_along(
        &self,
        size: Vec2,
        from: Vec2,
        to: Vec2,
        mut wanted: impl FnMut(&Collider) -> bool,
    ) -> bool {
        let half = size / 2.0 + 2.0 * SKIN;
        self.index.any_along(half, from, to, |at| wanted(&self.pieces[at]))
            || self.doors.any_along(half, from, to, |at| wanted(&self.pieces[self.fixed + at]))
    }

    /// Whether a box of `size` meets nothing that `counts`, as its center goes along a line.
    #[inline]
    pub fn is_clear(
        &self,
        size: Vec2,
        from: Vec2,
        to: Vec2,
        counts: impl Fn(ColliderKind) -> bool,
    ) -> bool {
        let feet = from - Vec2::Y * size.y / 2.0;
        !self.any_along(size, from, to, |piece| {
            counts(piece.kind) && piece.cross(size, feet, to - from).is_some()
        })
    }

    /// What a ball meets as it rolls along a line: whether a hazard, and the exit of a portal that it enters.
    pub fn roll(&self, width: f32, from: Vec2, to: Vec2) -> (bool, Option<Vec2>) {
        // The largest square within it, so that it never counts as touching where it does not.
        let (size, mut met) = (Vec2::splat(width * 0.7), (false, None));
        self.any_along(size, from, to, |piece| {
            match (piece.kind, piece.cross(size, from - Vec2::Y * size.y / 2.0, to - from)) {
                (ColliderKind::Hazard, Some(_)) => met.0 = true,
                (ColliderKind::Portal(exit), Some(crossing)) if crossing.face.is_some() => {
                    met.1 = Some(exit)
                }
                _ => {}
            }
            false
        });
        met
    }

    /// For a ball whose center is outside the level's bounds, the nearest place that is inside.
    pub fn way_back_in(&self, center: Vec2, radius: f32) -> Option<Vec2> {
        if self.level.is_within_bounds(center) {
            return None;
        }
        let nearest = |&Bounds { min, max }: &Bounds| {
            let inset = ((max - min) / 2.0).min(Vec2::splat(radius));
            center.max(min + inset).min(max - inset)
        };
        self.level
            .bounds
            .iter()
            .map(nearest)
            .min_by_key(|place| place.distance_squared(center).to_bits())
    }

    pub fn door_size(&self) -> Vec2 {
        door_size(self.level.view)
    }

    /// The level that it indexes.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// The corners of the box around all that is in it, if anything is.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        self.bounds
    }

    /// Where the line from `from` to `to` first meets something solid. One-way platforms are not.
    pub fn ray(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        let mut first: Option<f32> = None;
        self.any_along(Vec2::ZERO, from, to, |piece| {
            // Grown to its true size, or a ray would pass along the seam between two walls.
            let (size, feet) = (Vec2::splat(3.0 * SKIN), from - Vec2::Y * 1.5 * SKIN);
            if piece.kind == ColliderKind::Solid
                && let Some(crossing) = piece.cross(size, feet, to - from)
                && (crossing.leave - crossing.enter) * from.distance(to) > 10.0 * SKIN
            {
                first = Some(first.map_or(crossing.enter, |first| first.min(crossing.enter)));
            }
            false
        });
        first.map(|share| from.lerp(to, share))
    }

    pub fn has_gravity(&self) -> bool {
        self.level.view == View::Platformer
    }

    pub fn pieces(&self) -> &[Collider] {
        &self.pieces
    }

    /// The pieces that a box of `size` may touch while its feet are within these corners.
    #[inline]
    pub(crate) fn near(&self, size: Vec2, min: Vec2, max: Vec2) -> Near<'_> {
        let half = size.x / 2.0;
        let (min, max) = (min - Vec2::X * half, max + Vec2::new(half, size.y));
        let mut near = Near::new();
        self.index
            .each_in(min - 2.0 * SKIN, max + 2.0 * SKIN, |index| near.push(&self.pieces[index]));
        self.doors.each_in(min - 2.0 * SKIN, max + 2.0 * SKIN, |index| {
            near.push(&self.pieces[self.fixed + index])
        });
        near
    }

    /// A solid that a box of `size` at `feet` is in.
    pub fn solid_at(&self, size: Vec2, feet: Vec2) -> Option<&Collider> {
        let mut near = self.near(size, feet, feet).into_iter();
        near.find(|piece| piece.kind == ColliderKind::Solid && piece.holds(size, feet))
    }

    /// The nearest place straight up, down or across at which a box of `size` is in no solid.
    pub(crate) fn clear_spot(&self, size: Vec2, feet: Vec2) -> Option<Vec2> {
        const MAX_SOLIDS: usize = 16;
        let way_out = |direction: Vec2| {
            let mut at = feet;
            for _ in 0..MAX_SOLIDS {
                let Some(solid) = self.solid_at(size, at) else { return Some(at) };
                at += direction * solid.way_out(size, at, direction);
            }
            None
        };
        let spots = [Vec2::Y, Vec2::X, Vec2::NEG_X, Vec2::NEG_Y].into_iter().filter_map(way_out);
        spots.min_by(|a, b| a.distance_squared(feet).total_cmp(&b.distance_squared(feet)))
    }

    /// The position among the level's nodes of the one with this name.
    pub fn find_node(&self, name: &str) -> Option<usize> {
        let found =
            self.by_name.binary_search_by(|index| (*self.level.nodes[*index].name).cmp(name));
        found.ok().map(|at| self.by_name[at])
    }

    /// Of the nodes whose circles meet this box and that `wanted` takes, the nearest to `from`.
    pub(crate) fn nearest_node(
        &self,
        (min, max): (Vec2, Vec2),
        from: Vec2,
        wanted: impl Fn(&Node) -> bool,
    ) -> Option<usize> {
        let nodes = &self.level.nodes;
        let rank = |index: usize| (nodes[index].at.distance_squared(from), &nodes[index].name);
        let mut best = None;
        self.circles.each_in(min, max, |index| {
            if wanted(&nodes[index]) && best.is_none_or(|best| rank(index) < rank(best)) {
                best = Some(index);
            }
        });
        best
    }
}
