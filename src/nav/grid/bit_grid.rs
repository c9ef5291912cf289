//! The grid of cells, with all that is worked out ahead of a search: where scans stop, the jumps
//! between corners, and the connected regions. Each of those is patched when cells change.

use std::collections::BTreeSet;

use glam::IVec2;

use super::{
    cell_bits::{CellBits, CellBox},
    jump_graph::JumpGraph,
    regions::Regions,
};

/// The largest width or height of a [`Grid`], in cells.
pub const MAX_SIDE: i32 = 4096;
/// The weight of an ordinary cell, which costs only its length to cross.
pub(super) const BASE_WEIGHT: u16 = 16;

/// A one-way step between two cells of a [`Grid`] that need not be neighbors.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PortalEdge {
    /// The cell that the step starts from. It must be open.
    pub from: IVec2,
    /// The cell that the step leads to. It must be open.
    pub to: IVec2,
    /// The cost of the step, as a distance in cells. It must be finite and not negative.
    pub length: f32,
    /// The index of the level's portal that the step goes through. A search does not read it.
    pub portal: usize,
}

/// A rectangle of cells that are each open or blocked.
///
/// Cells count from (1, 1). A border of blocked cells surrounds them, so that a search needs no
/// bounds checks.
#[derive(Clone, Debug)]
pub struct Grid {
    bits: CellBits,
    jump_graph: JumpGraph,
    /// The weight of each cell. It is empty while every cell has [`BASE_WEIGHT`].
    weights: Vec<u16>,
    /// Sorted by `from`, row by row.
    portal_edges: Vec<PortalEdge>,
    regions: Regions,
}

fn row_major_key(cell: IVec2) -> (i32, i32) {
    (cell.y, cell.x)
}

/// Returns the [`row_major_key`] of each cell at which one of `edges` starts or ends.
fn portal_ends(edges: &[PortalEdge]) -> BTreeSet<(i32, i32)> {
    edges.iter().flat_map(|edge| [edge.from, edge.to]).map(row_major_key).collect()
}

impl Grid {
    /// Returns a grid whose cells, from (1, 1) to `size`, are all blocked.
    ///
    /// # Panics
    ///
    /// Each side must be from 0 to [`MAX_SIDE`]. Otherwise this call or a later search may panic.
    pub fn new(size: IVec2) -> Self {
        let bits = CellBits::all_blocked(size + 2);
        let jump_graph = JumpGraph::new(&bits);
        let regions = Regions::new(bits.words_per_row(), bits.open_words().len());
        Self { bits, jump_graph, weights: Vec::new(), portal_edges: Vec::new(), regions }
    }

    /// Opens or blocks a cell. After a batch of changes, call [`commit_changes`](Self::commit_changes) before
    /// searching.
    ///
    /// # Panics
    ///
    /// `cell` must be from (1, 1) to the grid's size. Otherwise this call or a later search may
    /// panic.
    pub fn set_open(&mut self, cell: IVec2, is_open: bool) {
        self.bits.set_open(cell, is_open);
    }

    /// Prepares the grid for searching, after changes to the cells from `min` to `max`. It also
    /// replaces all of the grid's portal edges.
    ///
    /// # Panics
    ///
    /// May panic if an end of a portal edge is not an open cell. A later search may panic if a
    /// changed cell lies outside `min` and `max`.
    pub fn commit_changes(&mut self, min: IVec2, max: IVec2, mut portal_edges: Vec<PortalEdge>) {
        portal_edges.sort_by_key(|edge| row_major_key(edge.from));
        let old_ends = portal_ends(&self.portal_edges);
        let new_ends = portal_ends(&portal_edges);
        let mut changes = Vec::from_iter(self.affected_by(min, max));
        for &(y, x) in old_ends.symmetric_difference(&new_ends) {
            let cell = IVec2::new(x, y);
            self.bits.set_portal_end(cell, new_ends.contains(&(y, x)));
            if cell.cmplt(min).any() || cell.cmpgt(max).any() {
                changes.push(CellBox { min: cell, max: cell });
            }
        }
        self.portal_edges = portal_edges;
        self.regions.are_portals_outdated = true;
        self.update_jumps(&changes);
        self.update_regions(min, max);
    }

    /// Does the same as [`commit_changes`](Self::commit_changes), but keeps the portal edges, whose
    /// ends must still be open.
    pub(super) fn commit_cells(&mut self, min: IVec2, max: IVec2) {
        self.update_jumps(self.affected_by(min, max).as_slice());
        self.update_regions(min, max);
    }

    /// Returns the cells from `min` to `max` and those around them, as far as they are in the grid.
    /// Whether a scan stops at a cell depends on its neighbors.
    fn affected_by(&self, min: IVec2, max: IVec2) -> Option<CellBox> {
        let min = (min - 1).max(IVec2::ONE);
        let max = (max + 1).min(self.last_cell());
        min.cmple(max).all().then_some(CellBox { min, max })
    }

    fn update_jumps(&mut self, changes: &[CellBox]) {
        for change in changes {
            self.bits.update(*change);
        }
        self.jump_graph.update(&self.bits, changes);
    }

    fn update_regions(&mut self, min: IVec2, max: IVec2) {
        if let Some(CellBox { min, max }) = self.affected_by(min, max) {
            self.regions.update(self.bits.open_words(), min, max);
        }
        if self.regions.are_portals_outdated {
            self.regions.set_portals(self.portal_edges.iter().map(|edge| (edge.from, edge.to)));
        }
    }

    #[inline(always)]
    pub(super) fn bits(&self) -> &CellBits {
        &self.bits
    }

    #[inline(always)]
    pub(super) fn jump_graph(&self) -> &JumpGraph {
        &self.jump_graph
    }

    /// Returns the cell with the highest x and y.
    pub(super) fn last_cell(&self) -> IVec2 {
        self.bits.padded_size() - 2
    }

    /// Returns the number of cells, including the border.
    pub(super) fn padded_cell_count(&self) -> usize {
        self.bits.padded_size().element_product() as usize
    }

    /// Returns the index of a cell in an array that has an element for each cell, row by row.
    #[inline(always)]
    pub(super) fn index(&self, cell: IVec2) -> usize {
        self.bits.index(cell)
    }

    /// Returns whether a cell is open. The cell must be in the grid or its border.
    #[inline(always)]
    pub(super) fn is_open(&self, cell: IVec2) -> bool {
        self.bits.is_open(cell)
    }

    /// Returns whether a cell is in the grid, and not on its border or beyond.
    pub(super) fn contains(&self, cell: IVec2) -> bool {
        cell.clamp(IVec2::ONE, self.last_cell()) == cell
    }

    /// Returns whether a cell, which may lie anywhere, is in the grid and open.
    pub(super) fn has_open_cell(&self, cell: IVec2) -> bool {
        self.contains(cell) && self.is_open(cell)
    }

    /// Returns the number of open cells.
    pub(in crate::nav) fn open_count(&self) -> usize {
        self.regions.open_cells
    }

    /// Raises a cell's weight to `weight`, unless it is already higher.
    pub(super) fn raise_weight(&mut self, cell: IVec2, weight: u16) {
        self.weights.resize(self.padded_cell_count(), BASE_WEIGHT);
        let index = self.index(cell);
        self.weights[index] = self.weights[index].max(weight);
    }

    #[inline(always)]
    pub(super) fn weight(&self, cell: IVec2) -> u16 {
        *self.weights.get(self.index(cell)).unwrap_or(&BASE_WEIGHT)
    }

    pub(super) fn is_weighted(&self) -> bool {
        !self.weights.is_empty()
    }

    #[inline(always)]
    pub(super) fn portal_edges(&self) -> &[PortalEdge] {
        &self.portal_edges
    }

    #[inline]
    pub(super) fn portal_edges_from(&self, cell: IVec2) -> &[PortalEdge] {
        let key = row_major_key(cell);
        let start = self.portal_edges.partition_point(|edge| row_major_key(edge.from) < key);
        let rest = &self.portal_edges[start..];
        &rest[..rest.partition_point(|edge| edge.from == cell)]
    }

    /// Returns whether a path leads from one cell to another, without searching for it.
    pub(super) fn connects(&self, from: IVec2, to: IVec2) -> bool {
        self.has_open_cell(from) && self.has_open_cell(to) && self.regions.connects(from, to)
    }
}

/// Returns every cell from `min` to `max`, both included, row by row.
pub fn cells(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}
