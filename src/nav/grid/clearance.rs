//! A grid over a level that shows where a body of one size fits. It serves bodies that can move in
//! any direction: those that are seen from above, and those that fly.
//!
//! A cell is a point, and is open if the body's box fits with its center there. Cells are no
//! farther apart than the box is wide, so the box also fits everywhere between two open neighbors.
//! All positions in this file are centers, not feet.
//!
//! The grid is built in four stages. The last two run again around a wall or tile that changes.
//! 1. Choose the finest spacing at which the level fits in a grid.
//! 2. Weight the cells that lie in costly areas.
//! 3. Block the cells at which the box would overlap a solid, a hazard or a portal's door.
//! 4. Add portal edges, from the cells around each door to the cells around its exit.

use glam::{IVec2, Vec2};

use super::{
    bit_grid::{BASE_WEIGHT, Grid, MAX_SIDE, PortalEdge, cells},
    path::{PathTurn, SearchOutcome},
    search::GridSearch,
};
use crate::{
    level::Portal,
    mind::PathCorner,
    nav::NoRoute,
    space::{ColliderKind, Terrain},
};

/// Meters between cells. The spacing is smaller for a small body, and larger in a huge level.
const DEFAULT_SPACING: f32 = 0.5;
/// A point that is further than this many cells from the grid counts as being this far.
const MAX_CELL_COORDINATE: f32 = 1e8;
/// The most cells at each end of a portal that get portal edges.
const MAX_CELLS_PER_PORTAL_END: usize = 16;

/// The cells of a level at which a body of one size fits, for finding routes from above or in
/// flight.
///
/// Build one for each size of body, and pass it to a [`PathQuery`](crate::nav::PathQuery). Build it
/// again when the terrain changes.
#[derive(Clone, Debug)]
pub struct ClearanceGrid {
    /// The size of the box that must fit, in meters.
    size: Vec2,
    /// The position of the cell (0, 0).
    origin: Vec2,
    /// Meters between neighboring cells.
    spacing: f32,
    pub(in crate::nav) grid: Grid,
}

/// Returns whether a route must keep out of a collider of this kind. A route enters a portal only
/// on purpose, by a portal edge.
pub(super) fn blocks_route(kind: ColliderKind) -> bool {
    matches!(kind, ColliderKind::Solid | ColliderKind::Hazard | ColliderKind::Portal(_))
}

/// Returns whether no solid lies on the line between two points.
pub(super) fn is_line_clear(terrain: &Terrain, from: Vec2, to: Vec2) -> bool {
    // The box is small enough to pass wherever a line does.
    terrain.is_clear(Vec2::splat(0.02), from, to, |kind| kind == ColliderKind::Solid)
}

/// Returns the center of a portal's door, and the center of a body of `size` as it comes out.
pub(super) fn portal_centers(terrain: &Terrain, portal: &Portal, size: Vec2) -> [Vec2; 2] {
    let feet_to_center = Vec2::Y * if terrain.has_gravity() { 0.5 } else { 0.0 };
    [portal.from + feet_to_center * Portal::SIZE, portal.to + feet_to_center * size]
}

impl ClearanceGrid {
    /// Rounds a body's size up to a multiple of 5 cm, so that bodies of nearly the same size share
    /// a grid.
    pub(in crate::nav) fn rounded_size(size: Vec2) -> Vec2 {
        ((size * 20.0 - 0.01).ceil() / 20.0).clamp(Vec2::splat(0.1), Vec2::splat(1e3))
    }

    /// Builds the grid for a body whose width and height in meters are `size`. Both should be
    /// positive and finite.
    ///
    /// # Errors
    ///
    /// Returns [`NoRoute::LevelTooLarge`] if the level needs more than about [`MAX_SIDE`] cells to a
    /// side, even with cells that are a meter or one body apart.
    pub fn new(terrain: &Terrain, size: Vec2) -> Result<Self, NoRoute> {
        let mut clearance = Self::all_blocked(terrain, size).ok_or(NoRoute::LevelTooLarge)?;
        for area in &terrain.level().areas {
            let weight = (area.cost * f32::from(BASE_WEIGHT)) as u16;
            let (first, last) = clearance.cell_range(area.min, area.max);
            for cell in cells(first, last) {
                clearance.grid.raise_weight(cell, weight);
            }
        }
        clearance.rasterize(terrain, Vec2::splat(-1e7), Vec2::splat(1e7));
        Ok(clearance)
    }

    /// Lays out the finest grid that covers the level, or returns `None` if even the coarsest is
    /// too large.
    fn all_blocked(terrain: &Terrain, size: Vec2) -> Option<Self> {
        let (mut min, mut max) = terrain.bounds().unwrap_or_default();
        for portal in &terrain.level().portals {
            min = min.min(portal.to);
            max = max.max(portal.to);
        }

        // Cells fall on the centers of the level's tiles, or else on those of tiles of one meter. The
        // spacing is a tile's size times a power of two.
        let tiles = terrain.level().tiles.as_ref();
        let tile_size = tiles.map_or(1.0, |tiles| tiles.tile_size);
        let anchor =
            tiles.map_or(Vec2::ZERO, |tiles| tiles.top_left).rem_euclid(Vec2::splat(tile_size))
                + tile_size / 2.0;
        let mut widest = DEFAULT_SPACING.min(size.min_element());
        if tile_size >= DEFAULT_SPACING {
            widest = widest.min(tile_size / 2.0);
        }
        let coarsest = size.min_element().max(1.0);
        let mut spacing = tile_size * libm::exp2f(libm::log2f(widest / tile_size).floor());
        while spacing > 0.0 && spacing <= coarsest {
            // The grid extends past the level, so that a body has room to go around the outside.
            let [first, last] = [min - size / 2.0 - spacing, max + size / 2.0 + spacing]
                .map(|corner| ((corner - anchor) / spacing).round());
            let cell_counts = (last - first + 1.0).as_ivec2();
            if cell_counts.max_element() <= MAX_SIDE + 8 {
                return Some(Self {
                    size: size.max(Vec2::splat(spacing)),
                    origin: (first - 1.0) * spacing + anchor,
                    spacing,
                    grid: Grid::new(cell_counts),
                });
            }
            spacing *= 2.0;
        }
        None
    }

    /// Returns the meters between neighboring cells.
    pub(in crate::nav) fn spacing(&self) -> f32 {
        self.spacing
    }

    /// Returns the cell that is nearest to `point`. It may lie outside the grid.
    pub(super) fn cell_at(&self, point: Vec2) -> IVec2 {
        let limit = Vec2::splat(MAX_CELL_COORDINATE);
        ((point - self.origin) / self.spacing).round().clamp(-limit, limit).as_ivec2()
    }

    /// Returns whether the body fits at a cell. Outside the grid there is nothing in its way.
    pub(super) fn has_room_at(&self, cell: IVec2) -> bool {
        !self.grid.contains(cell) || self.grid.is_open(cell)
    }

    /// Returns the weight of a cell, which may lie outside the grid.
    pub(super) fn weight_of(&self, cell: IVec2) -> f32 {
        if self.grid.contains(cell) { self.grid.weight(cell) } else { BASE_WEIGHT }.into()
    }

    /// Returns the cell with room for the body that is nearest to `point`, in the grid or outside it.
    pub(super) fn cell_for(&self, terrain: &Terrain, point: Vec2) -> Option<IVec2> {
        let cell = self.cell_at(point);
        if self.grid.contains(cell) { self.nearest_open_cell(terrain, point) } else { Some(cell) }
    }

    pub(in crate::nav) fn position_of(&self, cell: IVec2) -> Vec2 {
        self.origin + cell.as_vec2() * self.spacing
    }

    pub(super) fn clamp_to_grid(&self, point: Vec2) -> Vec2 {
        point.clamp(self.position_of(IVec2::ONE), self.position_of(self.grid.last_cell()))
    }

    /// Returns the first and the last cell within the box from `min` to `max`.
    fn cell_range(&self, min: Vec2, max: Vec2) -> (IVec2, IVec2) {
        let first = ((min - self.origin) / self.spacing).ceil().as_ivec2();
        let last = ((max - self.origin) / self.spacing).floor().as_ivec2();
        (first.max(IVec2::ONE), last.min(self.grid.last_cell()))
    }

    /// Opens or blocks each cell that the terrain between `min` and `max` can affect. If a portal
    /// is near those cells, the portal edges are made again.
    pub(in crate::nav) fn rasterize(&mut self, terrain: &Terrain, min: Vec2, max: Vec2) {
        let half_size = self.size / 2.0;
        let (first, last) = self.cell_range(min - half_size, max + half_size);
        for cell in cells(first, last) {
            self.grid.set_open(cell, true);
        }

        let feet = |center: Vec2| center - Vec2::Y * half_size.y;
        let nearby =
            terrain.colliders_near(self.size, feet(min - half_size), feet(max + half_size));
        for collider in nearby.iter().filter(|collider| blocks_route(collider.kind)) {
            let (low, high) = self.cell_range(collider.min - half_size, collider.max + half_size);
            for cell in cells(low.max(first), high.min(last)) {
                if collider.overlaps(self.size, feet(self.position_of(cell))) {
                    self.grid.set_open(cell, false);
                }
            }
        }

        let reach = half_size + self.door_reach(terrain) + self.spacing;
        let is_near = |point: Vec2| (point.cmpge(min - reach) & point.cmple(max + reach)).all();
        let portals = terrain.level().portals.iter();
        if portals.flat_map(|portal| portal_centers(terrain, portal, self.size)).any(is_near) {
            let portal_edges = self.make_portal_edges(terrain);
            self.grid.commit_changes(first, last, portal_edges);
        } else {
            self.grid.commit_cells(first, last);
        }
    }

    /// Returns how far from a portal's door or exit, on each axis, a portal edge can start or end.
    fn door_reach(&self, terrain: &Terrain) -> Vec2 {
        (terrain.portal_size() + self.size) / 2.0 + self.spacing
    }

    /// Returns the open cells within `reach` of `point`, on each axis, that no wall separates from
    /// it.
    fn visible_cells<'a>(
        &'a self,
        terrain: &'a Terrain,
        point: Vec2,
        reach: Vec2,
    ) -> impl Iterator<Item = IVec2> + 'a {
        let (first, last) = self.cell_range(point - reach, point + reach);
        cells(first, last).filter(move |cell| {
            self.grid.has_open_cell(*cell) && is_line_clear(terrain, point, self.position_of(*cell))
        })
    }

    /// Returns edges from the cells beside each portal's door to the cells at its exit.
    fn make_portal_edges(&self, terrain: &Terrain) -> Vec<PortalEdge> {
        // A small body has many cells around a door, and only some get edges. It can walk from the
        // others.
        let sample = |cells: Vec<IVec2>| -> Vec<IVec2> {
            cells.iter().copied().step_by(cells.len() / MAX_CELLS_PER_PORTAL_END + 1).collect()
        };
        let door_reach = self.door_reach(terrain);

        let mut edges = Vec::new();
        for (index, portal) in terrain.level().portals.iter().enumerate() {
            let [door, exit] = portal_centers(terrain, portal, self.size);
            let mut exit_cells: Vec<_> =
                self.visible_cells(terrain, exit, Vec2::splat(self.spacing)).collect();
            if exit_cells.is_empty() {
                // The exit may be inside another portal's door, whose cells are blocked.
                exit_cells.extend(self.visible_cells(terrain, exit, door_reach));
            }
            let exit_cells = sample(exit_cells);

            for from in sample(self.visible_cells(terrain, door, door_reach).collect()) {
                for &to in &exit_cells {
                    let meters =
                        self.position_of(from).distance(door) + exit.distance(self.position_of(to));
                    edges.push(PortalEdge {
                        from,
                        to,
                        length: meters / self.spacing,
                        portal: index,
                    });
                }
            }
        }
        edges
    }

    /// Returns the open cell that is nearest to `point`, on the same side of any wall.
    pub(super) fn nearest_open_cell(&self, terrain: &Terrain, point: Vec2) -> Option<IVec2> {
        let point = self.clamp_to_grid(point);
        let nearest_within = |reach| {
            self.visible_cells(terrain, point, reach)
                .min_by_key(|cell| self.position_of(*cell).distance_squared(point).to_bits())
        };
        nearest_within(Vec2::splat(self.spacing))
            .or_else(|| nearest_within(self.size.min(Vec2::splat(8.0)) + 1.0))
    }

    /// Checks, without a search, that a body can move its center from `from` to near `to`. Returns
    /// the open cells that are nearest to the two points. `terrain` must be the one that the grid
    /// was built for.
    ///
    /// # Errors
    ///
    /// Returns [`NoRoute::NoFooting`] if the body fits nowhere near `to`, and [`NoRoute::Blocked`]
    /// if it fits nowhere near `from` or no path joins the two cells.
    pub fn connected_cells(
        &self,
        terrain: &Terrain,
        from: Vec2,
        to: Vec2,
    ) -> Result<[IVec2; 2], NoRoute> {
        let start = self.nearest_open_cell(terrain, from).ok_or(NoRoute::Blocked)?;
        let goal = self.nearest_open_cell(terrain, to).ok_or(NoRoute::NoFooting)?;
        if self.grid.connects(start, goal) { Ok([start, goal]) } else { Err(NoRoute::Blocked) }
    }

    /// Returns whether a body at `cell` would touch `point`, or be about one cell from touching it.
    pub(super) fn is_beside(&self, cell: IVec2, point: Vec2) -> bool {
        let offset = self.position_of(cell) - self.clamp_to_grid(point);
        offset.abs().cmple(self.size / 2.0 + 1.5 * self.spacing).all()
    }

    /// Finds the cheapest path between two cells, and leaves it in `search`. It gives up after
    /// `max_work`. If only going around costly areas is too much work, the path ignores them.
    pub(in crate::nav) fn find_path(
        &self,
        search: &mut GridSearch,
        [from, to]: [IVec2; 2],
        max_work: usize,
    ) -> Result<(), NoRoute> {
        match search.find(&self.grid, from, to, false, max_work) {
            SearchOutcome::Found => {}
            SearchOutcome::NoPath => return Err(NoRoute::Blocked),
            SearchOutcome::GaveUp => return Err(NoRoute::SearchGaveUp),
        }

        // No area costs less than ordinary ground, so a shortest path that crosses none is the
        // cheapest.
        if self.grid.is_weighted() && search.crosses_costly_cell(&self.grid) {
            let shortest_path = std::mem::take(&mut search.path);
            let work_so_far = search.work;
            if search.find(&self.grid, from, to, true, max_work) != SearchOutcome::Found {
                search.path = shortest_path;
            }
            search.work += work_so_far;
        }
        Ok(())
    }

    /// Converts a path from cells to positions. A portal adds a waypoint at its door, which holds
    /// its exit.
    pub(in crate::nav) fn waypoints(
        &self,
        terrain: &Terrain,
        path: &[PathTurn],
    ) -> Vec<PathCorner> {
        let mut waypoints = Vec::with_capacity(path.len());
        let mut previous_cell = IVec2::ZERO;
        for &PathTurn { cell, is_portal_exit } in path {
            if is_portal_exit && let Some(edge) = self.cheapest_portal_edge(previous_cell, cell) {
                let portal = &terrain.level().portals[edge.portal];
                let [door, exit] = portal_centers(terrain, portal, self.size);
                waypoints.push(PathCorner { at: door, exit: Some(exit) });
            }
            waypoints.push(PathCorner { at: self.position_of(cell), exit: None });
            previous_cell = cell;
        }
        waypoints
    }

    fn cheapest_portal_edge(&self, from: IVec2, to: IVec2) -> Option<&PortalEdge> {
        let edges = self.grid.portal_edges_from(from).iter().filter(|edge| edge.to == to);
        edges.min_by_key(|edge| edge.length.to_bits())
    }
}
