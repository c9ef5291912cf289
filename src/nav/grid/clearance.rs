//! Where a body of one size fits, for those that go anywhere: from above, or in flight.
//!
//! A cell is a point, and is open if the body's box fits there. Cells are no further apart than the
//! box is wide, so the whole way between two open ones is open too. All places here are centers.

use glam::{IVec2, Vec2};

use super::{Gate, Grid, GridSearch, MAX_SIDE, PLAIN, SearchOutcome, cells};
use crate::{
    level::Portal,
    mind::PathCorner,
    nav::NoRoute,
    space::{Collider, ColliderKind, Terrain},
};

/// Meters between cells, unless the body is small or the level is huge.
const SPACING: f32 = 0.5;
/// The most work of one search: about 15 ms.
const MAX_WORK: usize = 150_000;
/// A box that passes wherever a line does.
pub(in crate::nav) const THREAD: Vec2 = Vec2::splat(0.02);

#[derive(Clone, Debug)]
pub struct ClearanceGrid {
    /// The box that it is made for.
    size: Vec2,
    /// The place of the cell (0, 0).
    origin: Vec2,
    spacing: f32,
    pub(crate) grid: Grid,
}

impl ColliderKind {
    /// Whether a route keeps out of it.
    pub(in crate::nav) fn blocks(self) -> bool {
        matches!(self, Self::Solid | Self::Hazard | Self::Portal(_))
    }
}

/// The middle of a portal's door, and where the center of a body comes out.
pub(in crate::nav) fn ends(terrain: &Terrain, portal: &Portal, size: Vec2) -> [Vec2; 2] {
    let lift = Vec2::Y * if terrain.has_gravity() { 0.5 } else { 0.0 };
    [portal.from + lift * Portal::SIZE, portal.to + lift * size]
}

impl ClearanceGrid {
    /// The size that a body shares a chart with: its own, rounded up to 5 cm.
    pub(crate) fn size_for(size: Vec2) -> Vec2 {
        ((size * 20.0 - 0.01).ceil() / 20.0).clamp(Vec2::splat(0.1), Vec2::splat(1e3))
    }

    pub fn new(terrain: &Terrain, size: Vec2) -> Result<Self, NoRoute> {
        let exits = terrain.level().portals.iter().map(|portal| portal.to);
        let (min, max) = exits.fold(terrain.bounds().unwrap_or_default(), |(min, max), exit| {
            (min.min(exit), max.max(exit))
        });
        let coarsest = size.min_element().max(1.0);
        let finest = SPACING.min(size.min_element().log2().floor().exp2());
        // Cells fall on the middles of tiles. Beyond the level there is room to go around it.
        let frame = |spacing: f32| {
            let [first, last] = [min - size / 2.0 - spacing, max + size / 2.0 + spacing]
                .map(|end| ((end - 0.5) / spacing).round());
            (spacing, (first - 1.0) * spacing + 0.5, (last - first + 1.0).as_ivec2())
        };
        let spacings = std::iter::successors(Some(finest), |spacing| Some(spacing * 2.0))
            .take_while(|spacing| *spacing <= coarsest);
        let (spacing, origin, count) = spacings
            .map(frame)
            .find(|(.., count)| count.max_element() <= MAX_SIDE + 8)
            .ok_or(NoRoute::TooLarge)?;
        let mut clearance =
            Self { size: size.max(Vec2::splat(spacing)), origin, spacing, grid: Grid::new(count) };
        for area in &terrain.level().areas {
            let (first, last) = clearance.span(area.min, area.max);
            cells(first, last)
                .for_each(|cell| clearance.grid.weigh(cell, (area.cost * f32::from(PLAIN)) as u16));
        }
        clearance.survey(terrain, Vec2::splat(-1e7), Vec2::splat(1e7));
        Ok(clearance)
    }

    fn place(&self, cell: IVec2) -> Vec2 {
        self.origin + cell.as_vec2() * self.spacing
    }

    /// The first and the last cell within a box.
    fn span(&self, min: Vec2, max: Vec2) -> (IVec2, IVec2) {
        let [min, max] = [min, max].map(|end| (end - self.origin) / self.spacing);
        (min.ceil().as_ivec2().max(IVec2::ONE), max.floor().as_ivec2().min(self.grid.last()))
    }

    /// Looks again at the cells that a change within these corners can touch.
    pub(crate) fn survey(&mut self, terrain: &Terrain, min: Vec2, max: Vec2) {
        let half = self.size / 2.0;
        let (first, last) = self.span(min - half, max + half);
        cells(first, last).for_each(|cell| self.grid.set_open(cell, true));
        let feet = |center: Vec2| center - Vec2::Y * half.y;
        for piece in terrain
            .near(self.size, feet(min - half), feet(max + half))
            .iter()
            .filter(|piece| piece.kind.blocks())
        {
            let (low, high) = self.span(piece.min - half, piece.max + half);
            for cell in cells(low.max(first), high.min(last)) {
                if Collider::holds(piece, self.size, feet(self.place(cell))) {
                    self.grid.set_open(cell, false);
                }
            }
        }
        let gates = self.gates(terrain);
        self.grid.settle(first, last, gates);
    }

    /// The open cells within `reach` of `point` that no wall parts from it.
    fn around<'a>(
        &'a self,
        terrain: &'a Terrain,
        point: Vec2,
        reach: Vec2,
    ) -> impl Iterator<Item = IVec2> + 'a {
        let (first, last) = self.span(point - reach, point + reach);
        cells(first, last).filter(move |cell| {
            self.grid.is_open(*cell)
                && terrain
                    .is_clear(THREAD, point, self.place(*cell), |kind| kind == ColliderKind::Solid)
        })
    }

    /// From each cell beside a door to where it leads, which may be beside another door.
    fn gates(&self, terrain: &Terrain) -> Vec<Gate> {
        let mut gates = Vec::new();
        let reach = (terrain.door_size() + self.size) / 2.0 + self.spacing;
        for (portal, [door, exit]) in terrain
            .level()
            .portals
            .iter()
            .map(|portal| ends(terrain, portal, self.size))
            .enumerate()
        {
            let mut exits: Vec<_> = self.around(terrain, exit, Vec2::splat(self.spacing)).collect();
            if exits.is_empty() {
                exits.extend(self.around(terrain, exit, reach));
            }
            // Steps on foot cover what is left out of a small body's many cells.
            let few =
                |all: &[IVec2]| all.iter().copied().step_by(all.len() / 16 + 1).collect::<Vec<_>>();
            let exits = few(&exits);
            for from in few(&self.around(terrain, door, reach).collect::<Vec<_>>()) {
                let length = |to| {
                    (self.place(from).distance(door) + exit.distance(self.place(to))) / self.spacing
                };
                gates.extend(exits.iter().map(|&to| Gate { from, to, length: length(to), portal }));
            }
        }
        gates
    }

    /// The open cell that is nearest to `point`, on its side of any wall.
    fn locate(&self, terrain: &Terrain, point: Vec2) -> Option<IVec2> {
        let point = point.clamp(self.place(IVec2::ONE), self.place(self.grid.last()));
        let nearest = |reach| {
            self.around(terrain, point, reach)
                .min_by_key(|cell| self.place(*cell).distance_squared(point).to_bits())
        };
        nearest(Vec2::splat(self.spacing))
            .or_else(|| nearest(self.size.min(Vec2::splat(8.0)) + 1.0))
    }

    /// The cells to search between, if any path joins them.
    pub fn join(&self, terrain: &Terrain, from: Vec2, to: Vec2) -> Result<[IVec2; 2], NoRoute> {
        let (from, to) = (
            self.locate(terrain, from).ok_or(NoRoute::Walled)?,
            self.locate(terrain, to).ok_or(NoRoute::NoFooting)?,
        );
        self.grid.connects(from, to).then_some([from, to]).ok_or(NoRoute::Walled)
    }

    /// Whether a body at `cell` would touch `point`, or be a step from that.
    pub(crate) fn is_beside(&self, cell: IVec2, point: Vec2) -> bool {
        let point = point.clamp(self.place(IVec2::ONE), self.place(self.grid.last()));
        (self.place(cell) - point).abs().cmple(self.size / 2.0 + 1.5 * self.spacing).all()
    }

    /// Leaves the path in `search`. Where heeding areas is too much work, it does without.
    pub(crate) fn find(
        &self,
        search: &mut GridSearch,
        [from, to]: [IVec2; 2],
    ) -> Result<(), NoRoute> {
        let outcome = search.find(&self.grid, from, to, false, MAX_WORK);
        // No area costs less than plain ground, so a shortest path that crosses none is the best.
        if outcome == SearchOutcome::Found && self.grid.is_weighted() && search.is_dear(&self.grid)
        {
            let (plain, work) = (std::mem::take(&mut search.path), search.work);
            if search.find(&self.grid, from, to, true, MAX_WORK) != SearchOutcome::Found {
                search.path = plain;
            }
            search.work += work;
        }
        match outcome {
            SearchOutcome::Found => Ok(()),
            SearchOutcome::NoPath => Err(NoRoute::Walled),
            SearchOutcome::GaveUp => Err(NoRoute::TooFar),
        }
    }

    /// The places of a path. A portal adds its door and its exit.
    pub(crate) fn corners(&self, terrain: &Terrain, path: &[(IVec2, bool)]) -> Vec<PathCorner> {
        let (mut corners, mut last) = (Vec::with_capacity(path.len()), IVec2::ZERO);
        for &(cell, is_gate) in path {
            let gates = self.grid.gates_from(std::mem::replace(&mut last, cell)).iter();
            if let Some(gate) = gates
                .filter(|gate| is_gate && gate.to == cell)
                .min_by_key(|gate| gate.length.to_bits())
            {
                let [at, exit] = ends(terrain, &terrain.level().portals[gate.portal], self.size);
                corners.push(PathCorner { at, exit: Some(exit) });
            }
            corners.push(PathCorner { at: self.place(cell), exit: None });
        }
        corners
    }
}
