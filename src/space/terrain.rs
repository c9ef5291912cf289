//! A level's colliders and nodes, indexed for rays, sweeps and overlap tests.
//!
//! The methods that move a body through a [`Terrain`] are in `movement/`.

use std::sync::Arc;

use glam::{IVec2, Vec2};
use smallvec::SmallVec;

use super::{
    Collider, ColliderKind, SKIN,
    level_colliders::{dynamic_colliders, enclosing_box, portal_size, static_colliders},
    packed_tree::PackedTree,
    tile_colliders::TileColliderIndex,
};
use crate::level::{Bounds, Level, Node, Tile, TileGrid, View, Wall, WallId};

/// The side of the largest square inside a circle, as a fraction of the diameter, rounded down.
pub(crate) const SQUARE_IN_CIRCLE: f32 = 0.7;

/// A ray that is inside a solid for no more than this many meters only grazes it.
const GRAZE_METERS: f32 = 10.0 * SKIN;

/// The result of a broad-phase query.
pub(crate) type NearbyColliders<'a> = SmallVec<[&'a Collider; 8]>;

/// A level's geometry, ready for collision queries and for moving bodies through.
///
/// All positions and sizes are in meters, with y up. A body is an axis-aligned box, and its `feet`
/// are the middle of the box's bottom edge.
#[derive(Debug)]
pub struct Terrain {
    level: Arc<Level>,
    /// The static colliders, followed by the dynamic ones, which are the walls that have ids.
    colliders: Vec<Collider>,
    static_count: usize,
    static_tree: PackedTree,
    /// The tree of the colliders from index `static_count` on. This tree is separate so that setting a
    /// wall rebuilds little.
    dynamic_tree: PackedTree,
    /// The colliders of the level's tiles, if it has any. They come after all the others.
    tile_index: Option<TileColliderIndex>,
    /// The bounding boxes of the nodes' circles.
    node_tree: PackedTree,
    /// The indices of the level's nodes, sorted by name.
    nodes_by_name: Vec<usize>,
    bounds: Option<(Vec2, Vec2)>,
}

impl Default for Terrain {
    fn default() -> Self {
        Self::new(Level::default())
    }
}

fn bounding_boxes(colliders: &[Collider]) -> impl Iterator<Item = (Vec2, Vec2)> {
    colliders.iter().map(|collider| (collider.min, collider.max))
}

impl Terrain {
    /// Builds and indexes the colliders of `level`, which must be in meters with y up.
    ///
    /// # Panics
    ///
    /// The level is not validated here. With a level that a [`Runtime`](crate::Runtime) would
    /// refuse, such as one with a number that is not finite, this call or a later query may panic.
    pub fn new(level: impl Into<Arc<Level>>) -> Self {
        let mut level = level.into();
        if level.tiles.is_some() {
            // A level that is shared is copied now, so that the first change of a tile need not.
            Arc::make_mut(&mut level);
        }
        let colliders = static_colliders(&level);

        let node_boxes =
            level.nodes.iter().map(|node| (node.at - node.radius, node.at + node.radius));
        let mut nodes_by_name: Vec<usize> = (0..level.nodes.len()).collect();
        nodes_by_name.sort_by_key(|index| &level.nodes[*index].name);

        let mut terrain = Self {
            static_count: colliders.len(),
            static_tree: PackedTree::new(bounding_boxes(&colliders)),
            dynamic_tree: PackedTree::new(bounding_boxes(&[])),
            tile_index: level.tiles.as_ref().map(TileColliderIndex::new),
            node_tree: PackedTree::new(node_boxes),
            nodes_by_name,
            bounds: None,
            colliders,
            level,
        };
        terrain.rebuild_dynamic_colliders();
        terrain
    }

    fn rebuild_dynamic_colliders(&mut self) {
        self.colliders.truncate(self.static_count);
        self.colliders.extend(dynamic_colliders(&self.level));
        self.dynamic_tree = PackedTree::new(bounding_boxes(&self.colliders[self.static_count..]));
        let tile_bounds = self.tile_index.as_ref().map(|index| index.bounds);
        self.bounds = enclosing_box(bounding_boxes(&self.colliders).chain(tile_bounds));
    }

    /// Adds or replaces the wall with this id, or removes it if `wall` is `None`. Returns the wall
    /// that had the id before.
    pub(crate) fn set_wall(&mut self, id: WallId, wall: Option<Wall>) -> Option<Wall> {
        let walls = &mut Arc::make_mut(&mut self.level).walls;
        let old = walls.extract_if(.., |wall| wall.id == Some(id)).next();
        walls.extend(wall.map(|wall| Wall { id: Some(id), ..wall }));
        self.rebuild_dynamic_colliders();
        old
    }

    /// Changes one tile. Returns the lower left and upper right corner of the box in which the
    /// level's shape has changed, or `None` if there is no such tile or it is already `tile`.
    ///
    /// Outside that box, tiles may now be merged into other rectangles that cover the same places.
    /// A ladder that touches the box may have become longer or shorter.
    pub(crate) fn set_tile(&mut self, column: i32, row: i32, tile: Tile) -> Option<(Vec2, Vec2)> {
        let index = self.tile_index.as_mut()?;
        let grid = Arc::make_mut(&mut self.level).tiles.as_mut()?;
        let old = grid.set(column, row, tile).filter(|old| *old != tile)?;
        Some(index.update(grid, IVec2::new(column, row), old))
    }

    #[inline]
    fn tiles(&self) -> Option<(&TileColliderIndex, &TileGrid)> {
        Some((self.tile_index.as_ref()?, self.level.tiles.as_ref()?))
    }

    /// Returns the level that the terrain was built from, with any walls and tiles that were set
    /// since.
    pub fn level(&self) -> &Level {
        &self.level
    }

    /// Returns whether the level is a platformer's, seen from the side.
    pub fn has_gravity(&self) -> bool {
        self.level.view == View::Platformer
    }

    /// Returns every collider of the level, including the solid border around its bounds.
    pub fn colliders(&self) -> impl Iterator<Item = &Collider> {
        self.colliders.iter().chain(self.tile_colliders())
    }

    /// Returns the colliders that do not come from the level's tiles.
    pub fn colliders_without_tiles(&self) -> &[Collider] {
        &self.colliders
    }

    /// Returns the colliders of the level's tiles. Neighboring tiles of one kind may share one.
    pub fn tile_colliders(&self) -> impl Iterator<Item = &Collider> {
        self.tile_index.iter().flat_map(TileColliderIndex::all)
    }

    /// Returns the lower left and upper right corner of the box around all colliders and the whole
    /// grid of tiles, or `None` if the level has neither.
    pub fn bounds(&self) -> Option<(Vec2, Vec2)> {
        self.bounds
    }

    /// Returns the width and height of a portal's door in this level.
    pub fn portal_size(&self) -> Vec2 {
        portal_size(self.level.view)
    }

    /// Sweeps the center of a box from `from` to `to`, and calls `is_match` for each collider that
    /// the box may touch. Stops at the first match, and returns whether there was one.
    #[inline]
    fn any_in_sweep(
        &self,
        size: Vec2,
        from: Vec2,
        to: Vec2,
        mut is_match: impl FnMut(&Collider) -> bool,
    ) -> bool {
        let half_size = size / 2.0 + 2.0 * SKIN;
        self.static_tree.any_in_sweep(half_size, from, to, |index| is_match(&self.colliders[index]))
            || self.dynamic_tree.any_in_sweep(half_size, from, to, |index| {
                is_match(&self.colliders[self.static_count + index])
            })
            || self.tiles().is_some_and(|(index, grid)| {
                index.any_in_sweep(grid, half_size, from, to, is_match)
            })
    }

    /// Returns whether a box of `size` can move its center from `from` to `to` without overlapping
    /// a collider of a kind for which `blocks` is true. Pass one point twice to test a box at rest.
    #[inline]
    pub fn is_clear(
        &self,
        size: Vec2,
        from: Vec2,
        to: Vec2,
        blocks: impl Fn(ColliderKind) -> bool,
    ) -> bool {
        let feet = from - Vec2::Y * size.y / 2.0;
        !self.any_in_sweep(size, from, to, |collider| {
            blocks(collider.kind) && collider.sweep(size, feet, to - from).is_some()
        })
    }

    /// Sweeps the center of a circle from `from` to `to`, ignoring solids. Returns whether the
    /// circle touches a hazard, and the exit of a portal that it enters.
    pub fn sweep_triggers(&self, diameter: f32, from: Vec2, to: Vec2) -> (bool, Option<Vec2>) {
        // A square inside the circle stands in for it, so that no touch is reported falsely.
        let size = Vec2::splat(diameter * SQUARE_IN_CIRCLE);
        let feet = from - Vec2::Y * size.y / 2.0;
        let mut touches_hazard = false;
        let mut portal_exit = None;
        self.any_in_sweep(size, from, to, |collider| {
            match (collider.kind, collider.sweep(size, feet, to - from)) {
                (ColliderKind::Hazard, Some(_)) => touches_hazard = true,
                (ColliderKind::Portal(exit), Some(overlap)) if overlap.entry_face.is_some() => {
                    portal_exit = Some(exit);
                }
                _ => {}
            }
            false
        });
        (touches_hazard, portal_exit)
    }

    /// Returns the first point at which the line from `from` to `to` meets a solid. One-way
    /// platforms do not stop it. The line may graze a corner, but does not pass between two solids
    /// that meet at their corners.
    pub fn ray(&self, from: Vec2, to: Vec2) -> Option<Vec2> {
        self.ray_with_normal(from, to).map(|(point, _)| point)
    }

    /// Does the same as [`ray`](Self::ray), and also returns the unit normal of the surface that the
    /// line meets. The normal is zero if the line starts inside a solid.
    #[inline]
    pub fn ray_with_normal(&self, from: Vec2, to: Vec2) -> Option<(Vec2, Vec2)> {
        // The ray is a tiny box that makes up for the skin. A line would pass along the seam
        // between two walls.
        let size = Vec2::splat(3.0 * SKIN);
        let feet = from - Vec2::Y * 1.5 * SKIN;
        let mut first_hit: Option<(f32, Vec2)> = None;
        self.any_in_sweep(Vec2::ZERO, from, to, |collider| {
            if collider.kind == ColliderKind::Solid
                && let Some(overlap) = collider.sweep(size, feet, to - from)
                && first_hit.is_none_or(|(first, _)| overlap.enter < first)
                && ((overlap.leave - overlap.enter) * from.distance(to) > GRAZE_METERS
                    || self.is_pinched(from, to, from.lerp(to, overlap.enter)))
            {
                let normal = overlap.entry_face.map_or(Vec2::ZERO, |face| face.normal);
                first_hit = Some((overlap.enter, normal));
            }
            false
        });
        first_hit.map(|(fraction, normal)| (from.lerp(to, fraction), normal))
    }

    /// Returns whether the line from `from` to `to`, which grazes a solid at `point`, has a solid on
    /// each side of it there.
    #[cold]
    fn is_pinched(&self, from: Vec2, to: Vec2, point: Vec2) -> bool {
        // A line may start or end on a surface, where two tiles lie side by side.
        if point.distance(from).min(point.distance(to)) <= 2.0 * GRAZE_METERS {
            return false;
        }
        let size = Vec2::splat(3.0 * GRAZE_METERS);
        let feet = point - Vec2::Y * size.y / 2.0;
        let mut has_solid_on_side = [false; 2];
        for collider in self.colliders_near(size, feet, feet) {
            if collider.kind == ColliderKind::Solid && collider.overlaps(size, feet) {
                let middle = collider.corners().iter().sum::<Vec2>() / 4.0;
                has_solid_on_side[usize::from((to - from).perp_dot(middle - point) > 0.0)] = true;
            }
        }
        has_solid_on_side == [true; 2]
    }

    /// Returns the colliders that a box of `size` may touch while its feet stay between the corners
    /// `feet_min` and `feet_max`.
    #[inline]
    pub(crate) fn colliders_near(
        &self,
        size: Vec2,
        feet_min: Vec2,
        feet_max: Vec2,
    ) -> NearbyColliders<'_> {
        let half_width = size.x / 2.0;
        let min = feet_min - Vec2::X * half_width - 2.0 * SKIN;
        let max = feet_max + Vec2::new(half_width, size.y) + 2.0 * SKIN;
        let mut nearby = NearbyColliders::new();
        self.static_tree.visit_overlapping(min, max, |index| nearby.push(&self.colliders[index]));
        self.dynamic_tree.visit_overlapping(min, max, |index| {
            nearby.push(&self.colliders[self.static_count + index]);
        });
        if let Some((index, grid)) = self.tiles() {
            index.any_overlapping(grid, min, max, |collider| {
                nearby.push(collider);
                false
            });
        }
        nearby
    }

    /// Returns a solid that overlaps a box of `size` at `feet`. An overlap of a millimeter or less
    /// does not count.
    pub fn solid_at(&self, size: Vec2, feet: Vec2) -> Option<&Collider> {
        self.colliders_near(size, feet, feet)
            .into_iter()
            .find(|collider| collider.kind == ColliderKind::Solid && collider.overlaps(size, feet))
    }

    /// Returns whether there is a solid just above `point` for a `side` of 1, or just below it for -1.
    pub(crate) fn is_solid_beside(&self, point: Vec2, side: f32) -> bool {
        const PROBE_SIZE: f32 = 0.01;
        let feet = point + Vec2::Y * (4.0 * side * PROBE_SIZE - PROBE_SIZE / 2.0);
        self.solid_at(Vec2::splat(PROBE_SIZE), feet).is_some()
    }

    /// Returns whether `point` is on the underside of a solid.
    pub(crate) fn is_on_ceiling(&self, point: Vec2) -> bool {
        self.is_solid_beside(point, 1.0) && !self.is_solid_beside(point, -1.0)
    }

    /// Pushes a box out of solids. Returns the nearest position for its feet, straight up, down or
    /// sideways, at which it overlaps no solid, or `None` if it is buried too deep.
    pub(crate) fn nearest_free_position(&self, size: Vec2, feet: Vec2) -> Option<Vec2> {
        const MAX_PUSHES: usize = 16;
        let push_out = |direction: Vec2| {
            let mut position = feet;
            for _ in 0..MAX_PUSHES {
                let Some(solid) = self.solid_at(size, position) else { return Some(position) };
                position += direction * solid.distance_to_clear(size, position, direction);
            }
            None
        };
        [Vec2::Y, Vec2::X, Vec2::NEG_X, Vec2::NEG_Y]
            .into_iter()
            .filter_map(push_out)
            .min_by(|a, b| a.distance_squared(feet).total_cmp(&b.distance_squared(feet)))
    }

    /// Returns the position at which a box's feet come out of a portal that leads to `exit`, or
    /// `None` if the box has no room near there.
    pub(crate) fn fit_portal_exit(&self, size: Vec2, exit: Vec2) -> Option<Vec2> {
        self.nearest_free_position(size, exit).filter(|feet| feet.distance(exit) <= size.x * 0.65)
    }

    /// For a circle whose center is outside the level's bounds, returns the nearest center that
    /// puts the circle inside them. Returns `None` if the center is inside, or the level has no
    /// bounds.
    pub fn nearest_in_bounds(&self, center: Vec2, radius: f32) -> Option<Vec2> {
        if self.level.is_within_bounds(center) {
            return None;
        }
        let nearest_inside = |&Bounds { min, max }: &Bounds| {
            let inset = ((max - min) / 2.0).min(Vec2::splat(radius));
            center.max(min + inset).min(max - inset)
        };
        let candidates = self.level.bounds.iter().map(nearest_inside);
        candidates.min_by_key(|candidate| candidate.distance_squared(center).to_bits())
    }

    /// Returns the index in the level's `nodes` of the node with this name.
    pub fn find_node(&self, name: &str) -> Option<usize> {
        let nodes = &self.level.nodes;
        let rank = self.nodes_by_name.binary_search_by(|index| (*nodes[*index].name).cmp(name));
        rank.ok().map(|rank| self.nodes_by_name[rank])
    }

    /// Returns the index of the node nearest to `from`, among those that pass `is_match` and whose
    /// circle may touch the box from `min` to `max`. A tie goes to the first by name.
    pub(crate) fn nearest_node(
        &self,
        (min, max): (Vec2, Vec2),
        from: Vec2,
        is_match: impl Fn(&Node) -> bool,
    ) -> Option<usize> {
        let nodes = &self.level.nodes;
        let rank = |index: usize| (nodes[index].at.distance_squared(from), &nodes[index].name);
        let mut best = None;
        self.node_tree.visit_overlapping(min, max, |index| {
            if is_match(&nodes[index]) && best.is_none_or(|best| rank(index) < rank(best)) {
                best = Some(index);
            }
        });
        best
    }
}
