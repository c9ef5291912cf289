//! A level, indexed for questions about its geometry.

use std::sync::Arc;

use glam::Vec2;
use smallvec::SmallVec;

use super::{
    Boxes,
    piece::{Kind, Piece, SKIN},
};
use crate::model::{Level, Node, Portal, View};

/// Meters from the middle of a ladder to its side.
const LADDER_REACH: f32 = 0.5;

pub(crate) type Near<'a> = SmallVec<[&'a Piece; 8]>;

/// A level that can be asked about and moved through.
#[derive(Debug)]
pub struct Terrain {
    level: Arc<Level>,
    pieces: Vec<Piece>,
    index: Boxes,
    /// Of the nodes' circles.
    circles: Boxes,
    /// The nodes' positions, in order of name.
    by_name: Vec<usize>,
    bounds: Option<(Vec2, Vec2)>,
}

impl Default for Terrain {
    fn default() -> Self {
        Self::new(Level::default())
    }
}

fn pieces(level: &Level) -> Vec<Piece> {
    let mut all: Vec<_> =
        level.walls.iter().map(|wall| Piece::new(Kind::Solid, wall.min, wall.max)).collect();
    for slope in &level.slopes {
        let [right, left, _] = slope.corners();
        let slant = Some((right - left).perp().normalize_or(Vec2::Y));
        all.push(Piece { slant, ..Piece::new(Kind::Solid, left.min(right), left.max(right)) });
    }
    for platform in &level.platforms {
        all.push(Piece::new(Kind::Thin, platform.at, platform.at + Vec2::X * platform.width));
    }
    for ladder in &level.ladders {
        let (top, side) = (ladder.at + Vec2::Y * ladder.height, Vec2::X * LADDER_REACH);
        all.push(Piece::new(Kind::Ladder, ladder.at - side, top + side));
        all.push(Piece::new(Kind::Thin, top - side, top + side));
    }
    all.extend(level.hazards.iter().map(|hazard| Piece::new(Kind::Hazard, hazard.min, hazard.max)));
    for portal in &level.portals {
        let corner = portal.from - Vec2::X * Portal::SIZE.x / 2.0;
        all.push(Piece::new(Kind::Portal(portal.to), corner, corner + Portal::SIZE));
    }
    all
}

impl Terrain {
    /// `level` must have no flaws.
    pub(crate) fn new(level: impl Into<Arc<Level>>) -> Self {
        let level = level.into();
        let pieces = pieces(&level);
        let corners = || pieces.iter().map(|piece| (piece.min, piece.max));
        let circles = level.nodes.iter().map(|node| (node.at - node.radius, node.at + node.radius));
        let mut by_name: Vec<usize> = (0..level.nodes.len()).collect();
        by_name.sort_by_key(|index| &level.nodes[*index].name);
        Self {
            index: Boxes::new(corners()),
            circles: Boxes::new(circles),
            bounds: corners().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))),
            by_name,
            pieces,
            level,
        }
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
        self.index.each_in(from.min(to), from.max(to), |index| {
            let piece = &self.pieces[index];
            // Grown to its true size, or a ray would pass along the seam between two walls.
            let (size, feet) = (Vec2::splat(3.0 * SKIN), from - Vec2::Y * 1.5 * SKIN);
            if piece.kind == Kind::Solid
                && let Some(crossing) = piece.cross(size, feet, to - from)
                && (crossing.leave - crossing.enter) * from.distance(to) > 10.0 * SKIN
            {
                first = Some(first.map_or(crossing.enter, |first| first.min(crossing.enter)));
            }
        });
        first.map(|share| from.lerp(to, share))
    }

    pub(crate) fn shared_level(&self) -> &Arc<Level> {
        &self.level
    }

    pub(crate) fn has_gravity(&self) -> bool {
        self.level.view == View::Platformer
    }

    pub(crate) fn pieces(&self) -> &[Piece] {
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
        near
    }

    /// A solid that a box of `size` at `feet` is in.
    pub(crate) fn solid_at(&self, size: Vec2, feet: Vec2) -> Option<&Piece> {
        let mut near = self.near(size, feet, feet).into_iter();
        near.find(|piece| piece.kind == Kind::Solid && piece.holds(size, feet))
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
    pub(crate) fn find_node(&self, name: &str) -> Option<usize> {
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
