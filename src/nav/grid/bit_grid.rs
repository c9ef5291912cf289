//! The grid of cells, stored as bits for jump point search.
//!
//! The grid is kept four times, once for each direction, and turned so that the direction runs
//! toward the higher bits of a row. Each copy also marks the cells at which a straight scan must
//! stop. So a scan in any direction is a count of trailing zeros, 64 cells at a time.

use std::ops::RangeInclusive;

use glam::IVec2;

use super::regions::Regions;

/// The largest width or height of a [`Grid`], in cells.
pub const MAX_SIDE: i32 = 4096;
/// The four straight directions, each a quarter turn counterclockwise from the one before. A
/// `direction` in this folder is an index into this array.
pub(super) const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// The weight of an ordinary cell, which costs only its length to cross.
pub(super) const BASE_WEIGHT: u16 = 16;

/// The copy of the grid that is turned for one direction.
#[derive(Clone, Debug)]
struct BitRows {
    words_per_row: usize,
    /// A bit is set for each open cell.
    open: Vec<u64>,
    /// A bit is set where a scan must stop: at a blocked cell, at the start of a portal edge, or at
    /// a jump point, which is a cell just past the corner of an obstacle.
    scan_stops: Vec<u64>,
}

impl BitRows {
    fn all_blocked(row_length: i32, row_count: i32) -> Self {
        let words_per_row = (row_length as usize).div_ceil(64);
        let word_count = words_per_row * row_count as usize;
        Self { words_per_row, open: vec![0; word_count], scan_stops: vec![!0; word_count] }
    }

    /// Among the `bits` of one row, marks the blocked cells and the jump points, and clears the
    /// other stops.
    #[inline]
    fn update_scan_stops(&mut self, row: usize, bits: RangeInclusive<usize>) {
        let Self { words_per_row, open, scan_stops } = self;
        let row_start = row * *words_per_row;
        let (first, last) = bits.into_inner();
        for word_in_row in first / 64..=last / 64 {
            let word = row_start + word_in_row;
            // Returns the cells of a word in the next or previous row that are open and follow a
            // blocked cell.
            let openings = |beside: usize| {
                let carry = if word > row_start { open[beside - 1] >> 63 } else { 0 };
                open[beside] & !(open[beside] << 1 | carry)
            };
            let stops =
                !open[word] | openings(word - *words_per_row) | openings(word + *words_per_row);
            let from_first = u64::MAX << first.saturating_sub(word_in_row * 64);
            let up_to_last = u64::MAX >> (word_in_row * 64 + 63).saturating_sub(last);
            let mask = from_first & up_to_last;
            scan_stops[word] = scan_stops[word] & !mask | stops & mask;
        }
    }
}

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
    /// The width and height, including the border.
    padded_size: IVec2,
    by_direction: [BitRows; 4],
    /// The weight of each cell. It is empty while every cell has [`BASE_WEIGHT`].
    weights: Vec<u16>,
    /// Sorted by `from`, row by row.
    portal_edges: Vec<PortalEdge>,
    regions: Regions,
}

fn row_major_key(cell: IVec2) -> (i32, i32) {
    (cell.y, cell.x)
}

impl Grid {
    /// Returns a grid whose cells, from (1, 1) to `size`, are all blocked.
    ///
    /// # Panics
    ///
    /// Each side must be from 0 to [`MAX_SIDE`]. Otherwise this call or a later search may panic.
    pub fn new(size: IVec2) -> Self {
        let padded_size = size + 2;
        let IVec2 { x: width, y: height } = padded_size;
        let shapes = [(width, height), (height, width), (width, height), (height, width)];
        let by_direction = shapes.map(|(length, count)| BitRows::all_blocked(length, count));
        let regions = Regions::new(by_direction[0].words_per_row, by_direction[0].open.len());
        Self { padded_size, by_direction, weights: Vec::new(), portal_edges: Vec::new(), regions }
    }

    /// Opens or blocks a cell. After a batch of changes, call [`commit_changes`](Self::commit_changes) before
    /// searching.
    ///
    /// # Panics
    ///
    /// `cell` must be from (1, 1) to the grid's size. Otherwise this call or a later search may
    /// panic.
    pub fn set_open(&mut self, cell: IVec2, is_open: bool) {
        for direction in 0..4 {
            let (row, bit) = self.row_and_bit(direction, cell);
            let BitRows { words_per_row, open, .. } = &mut self.by_direction[direction];
            let word = &mut open[row * *words_per_row + bit / 64];
            *word = *word & !(1 << (bit % 64)) | u64::from(is_open) << (bit % 64);
        }
    }

    /// Prepares the grid for searching, after changes to the cells from `min` to `max`. It also
    /// replaces all of the grid's portal edges.
    ///
    /// # Panics
    ///
    /// May panic if an end of a portal edge is not an open cell. A later search may panic if a
    /// changed cell lies outside `min` and `max`.
    pub fn commit_changes(&mut self, min: IVec2, max: IVec2, mut portal_edges: Vec<PortalEdge>) {
        for old_edge in std::mem::take(&mut self.portal_edges) {
            self.update_scan_stops(old_edge.from, old_edge.from);
        }
        portal_edges.sort_by_key(|edge| row_major_key(edge.from));
        self.portal_edges = portal_edges;
        self.add_portal_stops(1..=self.last_cell().y);
        self.regions.are_portals_outdated = true;
        self.commit_cells(min, max);
    }

    /// Does the same as [`commit_changes`](Self::commit_changes), but keeps the portal edges, whose
    /// ends must still be open.
    pub(super) fn commit_cells(&mut self, min: IVec2, max: IVec2) {
        // A cell affects the stops of the cells around it.
        let min = (min - 1).max(IVec2::ONE);
        let max = (max + 1).min(self.last_cell());
        if min.cmple(max).all() {
            self.update_scan_stops(min, max);
            self.add_portal_stops(min.y..=max.y);
            self.regions.update(&self.by_direction[0].open, min, max);
        }
        if self.regions.are_portals_outdated {
            self.regions.set_portals(self.portal_edges.iter().map(|edge| (edge.from, edge.to)));
        }
    }

    /// Works out again where scans stop among the cells from `min` to `max`, without the stops at
    /// portal edges.
    fn update_scan_stops(&mut self, min: IVec2, max: IVec2) {
        for direction in 0..4 {
            let (first_row, min_bit) = self.row_and_bit(direction, min);
            let (last_row, max_bit) = self.row_and_bit(direction, max);
            for row in first_row..=last_row {
                let bits = min_bit.min(max_bit)..=min_bit.max(max_bit);
                self.by_direction[direction].update_scan_stops(row, bits);
            }
        }
    }

    /// Makes scans stop at each portal edge that starts in one of `rows`.
    fn add_portal_stops(&mut self, rows: RangeInclusive<i32>) {
        let first = self.portal_edges.partition_point(|edge| edge.from.y < *rows.start());
        for edge in self.portal_edges[first..].iter().take_while(|edge| edge.from.y <= *rows.end())
        {
            for direction in 0..4 {
                let (row, bit) = self.row_and_bit(direction, edge.from);
                let BitRows { words_per_row, scan_stops, .. } = &mut self.by_direction[direction];
                scan_stops[row * *words_per_row + bit / 64] |= 1 << (bit % 64);
            }
        }
    }

    /// Returns the cell with the highest x and y.
    pub(super) fn last_cell(&self) -> IVec2 {
        self.padded_size - 2
    }

    /// Returns the number of cells, including the border.
    pub(super) fn padded_cell_count(&self) -> usize {
        self.padded_size.element_product() as usize
    }

    /// Returns the index of a cell in an array that has an element for each cell, row by row.
    #[inline(always)]
    pub(super) fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.padded_size.x + cell.x) as usize
    }

    /// Returns where a cell is in the copy of the grid that is turned for `direction`.
    #[inline(always)]
    fn row_and_bit(&self, direction: usize, IVec2 { x, y }: IVec2) -> (usize, usize) {
        let (row, bit) = match direction {
            0 => (y, x),
            1 => (x, y),
            2 => (y, self.padded_size.x - 1 - x),
            _ => (x, self.padded_size.y - 1 - y),
        };
        (row as usize, bit as usize)
    }

    /// Returns whether a cell is open. The cell must be in the grid or its border.
    #[inline(always)]
    pub(super) fn is_open(&self, cell: IVec2) -> bool {
        let BitRows { words_per_row, open, .. } = &self.by_direction[0];
        open[cell.y as usize * words_per_row + (cell.x >> 6) as usize] >> (cell.x & 63) & 1 != 0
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

    /// Returns the number of steps from `cell` in `direction` to the next cell at which a scan
    /// stops.
    #[inline(always)]
    pub(super) fn steps_to_scan_stop(&self, direction: usize, cell: IVec2) -> i32 {
        let (row, bit) = self.row_and_bit(direction, cell);
        let BitRows { words_per_row, scan_stops, .. } = &self.by_direction[direction];
        let row_start = row * words_per_row;
        let mut word = row_start + (bit + 1) / 64;
        let rest_of_word = scan_stops[word] >> ((bit + 1) % 64);
        if rest_of_word != 0 {
            return 1 + rest_of_word.trailing_zeros() as i32;
        }
        // The border ends this loop within the row.
        loop {
            word += 1;
            if scan_stops[word] != 0 {
                let steps_to_word = ((word - row_start) * 64 - bit) as i32;
                return steps_to_word + scan_stops[word].trailing_zeros() as i32;
            }
        }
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
