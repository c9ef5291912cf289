//! What it costs to move on a grid. Costs are integers, so that paths of the same length tie exactly.

use glam::IVec2;

use super::bit_grid::{Grid, PortalEdge};

/// The costs of one step. Their ratio is the square root of 2 to seven digits.
pub(super) const STRAIGHT_COST: u64 = 2378;
pub(super) const DIAGONAL_COST: u64 = 3363;

/// Returns the cost of covering `offset` across open cells, which is the octile distance.
#[inline(always)]
pub(super) fn octile_cost(offset: IVec2) -> u64 {
    let (x, y) = (u64::from(offset.x.unsigned_abs()), u64::from(offset.y.unsigned_abs()));
    STRAIGHT_COST * x.max(y) + (DIAGONAL_COST - STRAIGHT_COST) * x.min(y)
}

pub(super) fn portal_cost(edge: &PortalEdge) -> u64 {
    (edge.length * STRAIGHT_COST as f32) as u64
}

/// A lower bound on the cost from any cell to one goal.
#[derive(Clone, Copy, Default)]
pub(super) struct Heuristic {
    pub goal: IVec2,
    /// No path to the goal through a portal costs less. A cap of 0 turns the heuristic off.
    pub cap: u64,
}

impl Heuristic {
    pub fn new(grid: &Grid, goal: IVec2) -> Self {
        let by_portal = |edge: &PortalEdge| portal_cost(edge) + octile_cost(goal - edge.to);
        Self { goal, cap: grid.portal_edges().iter().map(by_portal).min().unwrap_or(u64::MAX) }
    }

    #[inline(always)]
    pub fn cost_from(self, cell: IVec2) -> u64 {
        octile_cost(self.goal - cell).min(self.cap)
    }
}
