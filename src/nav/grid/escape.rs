//! Finds where to flee to from a threat, and the way there.
//!
//! The map covers a disc of cells around the bodies that flee, so its cost does not grow with the
//! level. It is made in three stages:
//! 1. Find how far the threat has to go to each cell.
//! 2. Give each cell a worth as a refuge. That is its distance from the threat, and less in a narrow
//!    place, which may be a dead end. A cell at the rim leads on, so it keeps its full worth.
//! 3. Search outward from all cells at once, each starting at minus its worth. Steps near the threat
//!    cost more. Each cell then points along the way to the refuge that is best for a body there.

use std::{cmp::Reverse, collections::BinaryHeap, f32::consts::SQRT_2};

use glam::{IVec2, Vec2};

use super::{
    bit_grid::{BASE_WEIGHT, cells},
    clearance::ClearanceGrid,
    goal_field::NEIGHBORS,
    path::PathTurn,
};
use crate::{math::Squared, space::Terrain};

/// The radius of the disc, in cells.
const RADIUS: i32 = 64;
/// The side of the square that holds the disc and a border of blocked cells.
const SIDE: i32 = 2 * RADIUS + 3;
/// The centers of maps are this many cells apart, so that bodies near one another share a map.
const CENTER_SPACING: i32 = 16;
/// A body goes this many meters to end up one meter further from the threat.
const METERS_PER_METER_GAINED: f32 = 5.0;
/// A refuge that is this many meters wide and long has its full worth. A narrower one has less, down
/// to [`NARROW_WORTH`] of it.
const ROOMY_METERS: f32 = 5.0;
const NARROW_WORTH: f32 = 0.3;
/// A step costs more within this many meters of the threat, up to [`DANGER_COST`] times as much.
pub(super) const DANGER_METERS: f32 = 6.0;
const DANGER_COST: f32 = 12.0;
/// A step that touches the threat costs this many times as much, which no refuge is worth.
const TOUCH_COST: f32 = 1000.0;

/// Returns the center of the map for a body at `cell`.
pub(super) fn map_center(cell: IVec2) -> IVec2 {
    (cell + CENTER_SPACING / 2).div_euclid(IVec2::splat(CENTER_SPACING)) * CENTER_SPACING
}

/// Returns the index of the cell at `offset` from the center of a map.
fn index_of(offset: IVec2) -> usize {
    ((offset.y + SIDE / 2) * SIDE + offset.x + SIDE / 2) as usize
}

fn is_at_rim(offset: IVec2) -> bool {
    offset.length_squared() > (RADIUS - 2).pow(2)
}

/// The way to flee from each cell around one center.
pub(in crate::nav) struct EscapeMap {
    center: IVec2,
    /// The offsets from the center of the open cells.
    open_cells: Vec<IVec2>,
    /// For each cell, what it costs to go a cell's length there, or 0 if it is blocked.
    weights: Vec<f32>,
    /// The step to take from each cell. It is zero at a refuge.
    steps: Vec<IVec2>,
    /// The work that making the map took, in the units of a search's work.
    pub work: usize,
}

impl EscapeMap {
    /// Makes the map for a body at the cell `start`. The body touches the threat when their centers
    /// are `touch_meters` apart.
    pub fn new(
        terrain: &Terrain,
        clearance: &ClearanceGrid,
        start: IVec2,
        threat: Vec2,
        touch_meters: f32,
    ) -> Self {
        let mut map = Self::around(clearance, map_center(start));
        let spacing = clearance.spacing();
        // Of a threat that is far outside the disc, only the direction matters.
        let threat_offset = (threat - clearance.position_of(map.center)) / spacing;
        let threat_offset = threat_offset.clamp_length_max(4.0 * RADIUS as f32);
        let threat_cell = clearance.cell_for(terrain, threat).map(|cell| cell - map.center);
        let distances = map.distances_from(threat_offset, threat_cell);
        let widths = map.widths();

        let mut costs = vec![f32::INFINITY; map.weights.len()];
        for &offset in &map.open_cells {
            let index = index_of(offset);
            let meters = distances[index] * spacing;
            let room = (widths[index] * spacing / ROOMY_METERS).min(1.0);
            let share =
                if is_at_rim(offset) { 1.0 } else { NARROW_WORTH + (1.0 - NARROW_WORTH) * room };

            let danger = (1.0 - meters / DANGER_METERS).max(0.0).squared();
            // Staying near the threat costs more than the steps that lead away from it.
            if meters >= touch_meters {
                let staying = DANGER_COST * danger * DANGER_METERS / spacing;
                costs[index] = staying - METERS_PER_METER_GAINED * share * distances[index];
            }
            let weight =
                if meters < touch_meters { TOUCH_COST } else { 1.0 + DANGER_COST * danger };
            map.weights[index] =
                weight * clearance.weight_of(map.center + offset) / f32::from(BASE_WEIGHT);
        }
        map.spread(&mut costs);
        map
    }

    /// Returns a map in which each open cell has a weight of 1.
    fn around(clearance: &ClearanceGrid, center: IVec2) -> Self {
        let open_cells: Vec<_> = cells(IVec2::splat(-RADIUS), IVec2::splat(RADIUS))
            .filter(|offset| offset.length_squared() <= RADIUS.pow(2))
            .filter(|offset| clearance.has_room_at(center + offset))
            .collect();
        let mut weights = vec![0.0; (SIDE * SIDE) as usize];
        for offset in &open_cells {
            weights[index_of(*offset)] = 1.0;
        }
        Self { center, open_cells, steps: vec![IVec2::ZERO; weights.len()], weights, work: 0 }
    }

    fn is_open(&self, offset: IVec2) -> bool {
        self.weights[index_of(offset)] > 0.0
    }

    /// Returns how many cells the threat has to go to each open cell. Where the map has no way from
    /// the threat, that is the straight line.
    fn distances_from(&mut self, threat: Vec2, threat_cell: Option<IVec2>) -> Vec<f32> {
        let straight_line = |offset: IVec2| offset.as_vec2().distance(threat);
        let by_steps = |offset: IVec2| {
            let sides = (offset.as_vec2() - threat).abs();
            sides.max_element() + (SQRT_2 - 1.0) * sides.min_element()
        };
        let mut distances = vec![f32::INFINITY; self.weights.len()];
        let is_threat_outside = threat.length() > (RADIUS - 2) as f32;
        for &offset in &self.open_cells {
            if Some(offset) == threat_cell || (is_threat_outside && is_at_rim(offset)) {
                distances[index_of(offset)] = by_steps(offset);
            }
        }
        self.spread(&mut distances);
        for &offset in &self.open_cells {
            let distance = &mut distances[index_of(offset)];
            // Steps in eight directions overstate a slanting line, which would make it the best way to flee.
            let correction = straight_line(offset) / by_steps(offset).max(f32::MIN_POSITIVE);
            *distance =
                if distance.is_finite() { *distance * correction } else { straight_line(offset) };
        }
        distances
    }

    /// Returns, for each open cell, the length of the row or the column of open cells that it is in,
    /// whichever is shorter.
    fn widths(&self) -> Vec<f32> {
        let mut widths = vec![f32::INFINITY; self.weights.len()];
        for along in [IVec2::X, IVec2::Y] {
            for &first in self.open_cells.iter().filter(|offset| !self.is_open(*offset - along)) {
                let line =
                    (0..).map(|step| first + along * step).take_while(|at| self.is_open(*at));
                let length = line.clone().count() as f32;
                for offset in line {
                    widths[index_of(offset)] = widths[index_of(offset)].min(length);
                }
            }
        }
        widths
    }

    /// Lowers the cost of each cell to that of going to a cheaper one, by Dijkstra's search, and
    /// points the cell that way.
    fn spread(&mut self, costs: &mut [f32]) {
        // The keys order as the costs do, to a thousandth of a cell.
        let key = |cost: f32, offset: IVec2| {
            Reverse(((cost * 1e3) as i32, offset.as_i16vec2().to_array()))
        };
        let has_cost = |offset: &&IVec2| costs[index_of(**offset)].is_finite();
        let seeds = self.open_cells.iter().filter(has_cost);
        let mut open_list: BinaryHeap<_> = seeds.map(|at| key(costs[index_of(*at)], *at)).collect();
        let mut is_settled = vec![false; costs.len()];
        self.steps.fill(IVec2::ZERO);

        while let Some(Reverse((_, [x, y]))) = open_list.pop() {
            let cell = IVec2::new(x.into(), y.into());
            let index = index_of(cell);
            if std::mem::replace(&mut is_settled[index], true) {
                continue;
            }
            self.work += 1;
            for step in NEIGHBORS {
                let next = index_of(cell + step);
                if is_settled[next]
                    || ![step, step.with_x(0), step.with_y(0)]
                        .iter()
                        .all(|by| self.is_open(cell + by))
                {
                    continue;
                }
                let weight = (self.weights[index] + self.weights[next]) / 2.0;
                let cost = costs[index] + weight * step.as_vec2().length();
                if cost < costs[next] {
                    costs[next] = cost;
                    self.steps[next] = -step;
                    open_list.push(key(cost, cell + step));
                }
            }
        }
    }

    /// Returns the turns of the path from `start`, which must be near the map's center, to its refuge.
    /// Also returns whether that refuge is far from the center, so that there may be a better one beyond.
    pub fn path_from(&self, start: IVec2) -> (Vec<PathTurn>, bool) {
        let mut turns = Vec::new();
        let mut offset = start - self.center;
        let mut previous_step = None;
        loop {
            let step = self.steps[index_of(offset)];
            if previous_step != Some(step) {
                turns.push(PathTurn { cell: self.center + offset, is_portal_exit: false });
            }
            if step == IVec2::ZERO {
                return (turns, offset.length_squared() > (RADIUS / 2).pow(2));
            }
            offset += step;
            previous_step = Some(step);
        }
    }
}
