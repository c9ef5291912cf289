//! What a search of a grid gives back.

use glam::IVec2;

/// A cell at which a path starts, ends or changes direction.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::nav) struct PathTurn {
    pub cell: IVec2,
    /// Whether a portal edge leads here from the previous turn. If not, a straight or diagonal line
    /// does.
    pub is_portal_exit: bool,
}

/// How a search of a [`Grid`](super::Grid) ended.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum SearchOutcome {
    /// The search found a cheapest path.
    Found,
    /// No path exists, or one of the two cells is blocked or outside the grid.
    NoPath,
    /// A path exists, but the search reached its limit on work before finding it.
    GaveUp,
}
