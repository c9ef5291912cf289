//! The jumps that lead on from each corner of a grid, scanned ahead of any search.
//!
//! The lists only save a search the scans, so they depend on nothing but the cells near each
//! corner. When cells change, only the corners whose scans came there are scanned again.
//!
//! Corners have ids, so that a search keeps its costs in a small array. Ids depend on the order in
//! which the grid was changed, and so nothing may be decided by comparing them.

use glam::{IVec2, U16Vec2};

use super::{
    cell_bits::{CellBits, CellBox},
    jump_scan::{ANY_HEADING, JumpScanner, is_jump_point},
    stale_corners::find_stale_corners,
};
use crate::prefetch::prefetch;

/// A corner whose scans go further than this many cells has no lists, and a search scans from it.
/// That bounds how far from a change the graph must be patched.
const MAX_REACH: i32 = u8::MAX as i32;
/// The most jumps that are listed for one corner. One that has more has no lists either.
const MAX_JUMPS: usize = u8::MAX as usize;
/// New corners are numbered in bands of this many rows, so that neighbors are close in memory.
const BAND_HEIGHT: i32 = 8;
/// The id of every cell that is not a corner. It has no lists, and no jump leads to it.
const NO_CORNER: u32 = 0;
/// A list can be read in chunks of this many jumps.
pub(super) const CHUNK_SIZE: usize = 8;

/// The end of a jump: a corner's id, and the heading with which a path arrives there.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct JumpPoint(u32);

impl JumpPoint {
    const HEADING_BITS: u32 = 3;

    #[inline(always)]
    fn new(corner: u32, heading: usize) -> Self {
        Self(corner << Self::HEADING_BITS | heading as u32)
    }

    #[inline(always)]
    pub fn corner(self) -> usize {
        (self.0 >> Self::HEADING_BITS) as usize
    }

    #[inline(always)]
    pub fn heading(self) -> usize {
        (self.0 % (1 << Self::HEADING_BITS)) as usize
    }
}

/// A corner and its four lists, one for each direction of arrival. Four fit in a cache line.
#[derive(Clone, Copy, Debug, Default)]
struct GridCorner {
    cell: U16Vec2,
    /// Where the lists start in [`JumpGraph::jumps`].
    first_jump: u32,
    /// Where each list ends, counted from `first_jump`.
    list_ends: [u8; 4],
    /// How many cells the scans went in each direction. It is all 0 if the corner has no lists.
    reach: [u8; 4],
}

/// The jumps that lead on from one jump point.
pub(super) struct ListedJumps<'a> {
    /// The jumps, followed by padding that means nothing.
    pub chunks: &'a [[JumpPoint; CHUNK_SIZE]],
    pub count: usize,
    /// No scan went further than this many cells in each direction.
    pub reach: [i32; 4],
}

#[derive(Clone, Debug)]
pub(super) struct JumpGraph {
    /// The id of the corner at each cell, by [`CellBits::index`].
    ids: Vec<u32>,
    /// Indexed by id.
    corners: Vec<GridCorner>,
    free_ids: Vec<u32>,
    /// The lists of all corners, and then a chunk of padding.
    jumps: Vec<JumpPoint>,
    /// For each length, where the unused stretches of that length start in `jumps`.
    free_stretches: Vec<Vec<u32>>,
}

impl JumpGraph {
    /// Returns the graph of a grid in which every cell is blocked.
    pub fn new(bits: &CellBits) -> Self {
        Self {
            ids: vec![NO_CORNER; bits.padded_size().element_product() as usize],
            corners: vec![GridCorner::default()],
            free_ids: Vec::new(),
            jumps: vec![JumpPoint::default(); CHUNK_SIZE],
            free_stretches: vec![Vec::new(); MAX_JUMPS + 1],
        }
    }

    /// Returns a number that is higher than every id.
    #[inline(always)]
    pub fn id_count(&self) -> usize {
        self.corners.len()
    }

    #[inline(always)]
    pub fn point_at(&self, bits: &CellBits, cell: IVec2, heading: usize) -> JumpPoint {
        JumpPoint::new(self.ids[bits.index(cell)], heading)
    }

    /// Returns the cell of a point, which must be at a corner.
    #[inline(always)]
    pub fn cell_of(&self, point: JumpPoint) -> U16Vec2 {
        self.corners[point.corner()].cell
    }

    /// Starts loading both ends of the lists at `point`.
    #[inline(always)]
    pub fn prefetch(&self, point: JumpPoint) {
        let GridCorner { first_jump, list_ends: [.., length], .. } = self.corners[point.corner()];
        let first = first_jump as usize;
        prefetch(&self.jumps[first]);
        prefetch(&self.jumps[first + usize::from(length)]);
    }

    /// Returns the jumps that lead on from `point`, or `None` if they must be scanned for.
    #[inline(always)]
    pub fn jumps_from(&self, point: JumpPoint) -> Option<ListedJumps<'_>> {
        let corner = &self.corners[point.corner()];
        if point.heading() >= ANY_HEADING || corner.reach == [0; 4] {
            return None;
        }
        // Each list starts where the one before it ends. Shifting finds both bounds with no branch.
        let bounds = u64::from(u32::from_le_bytes(corner.list_ends)) << 8 >> (8 * point.heading());
        let [start, end, ..] = bounds.to_le_bytes().map(usize::from);
        let (chunks, _) = self.jumps[corner.first_jump as usize + start..].as_chunks();
        let count = end - start;
        let chunks = &chunks[..count.div_ceil(CHUNK_SIZE)];
        Some(ListedJumps { chunks, count, reach: corner.reach.map(i32::from) })
    }

    /// Catches up with `bits`, in which only the cells within `changes` have changed.
    pub fn update(&mut self, bits: &CellBits, changes: &[CellBox]) {
        let is_first_build = self.corners.len() == 1;
        let mut stale_ids = Vec::new();
        // Every corner must have its id before a scan can find it.
        for change in changes {
            self.renumber(bits, *change, &mut stale_ids);
        }
        let mut stale_cells = Vec::new();
        for change in changes {
            find_stale_corners(bits, *change, MAX_REACH + 1, &mut stale_cells);
        }
        stale_ids.extend(stale_cells.into_iter().map(|cell| self.ids[bits.index(cell)]));
        stale_ids.sort_unstable();
        stale_ids.dedup();

        let mut found = Vec::new();
        for id in stale_ids {
            self.rescan(bits, id, &mut found);
        }
        if is_first_build {
            // Some room is left, so that the first changes need not move the arrays.
            self.corners.shrink_to(self.corners.len() * 9 / 8);
            self.jumps.shrink_to(self.jumps.len() * 9 / 8);
        }
    }

    /// Adds and removes the corners within `change`, and appends the ids of those that it now has.
    fn renumber(&mut self, bits: &CellBits, change: CellBox, ids: &mut Vec<u32>) {
        let CellBox { min, max } = change;
        for band in (min.y..=max.y).step_by(BAND_HEIGHT as usize) {
            for x in min.x..=max.x {
                for y in band..(band + BAND_HEIGHT).min(max.y + 1) {
                    let cell = IVec2::new(x, y);
                    let index = bits.index(cell);
                    if bits.is_corner(cell) {
                        if self.ids[index] == NO_CORNER {
                            self.ids[index] = self.add_corner(cell);
                        }
                        ids.push(self.ids[index]);
                    } else if self.ids[index] != NO_CORNER {
                        let id = std::mem::replace(&mut self.ids[index], NO_CORNER);
                        self.drop_lists(id);
                        self.free_ids.push(id);
                    }
                }
            }
        }
    }

    fn add_corner(&mut self, cell: IVec2) -> u32 {
        let id = self.free_ids.pop().unwrap_or_else(|| {
            self.corners.push(GridCorner::default());
            self.corners.len() as u32 - 1
        });
        self.corners[id as usize].cell = cell.as_u16vec2();
        id
    }

    fn drop_lists(&mut self, id: u32) {
        let GridCorner { cell, first_jump, list_ends: [.., length], .. } =
            self.corners[id as usize];
        if length > 0 {
            self.free_stretches[usize::from(length)].push(first_jump);
        }
        self.corners[id as usize] = GridCorner { cell, ..GridCorner::default() };
    }

    /// Replaces the lists of a corner. `found` is only a buffer.
    fn rescan(&mut self, bits: &CellBits, id: u32, found: &mut Vec<JumpPoint>) {
        self.drop_lists(id);
        let cell = self.corners[id as usize].cell;
        let origin = cell.as_ivec2();
        if bits.is_portal_end(origin) {
            return;
        }

        found.clear();
        let mut list_ends = [0; 4];
        let mut reach = [0; 4];
        for (heading, list_end) in list_ends.iter_mut().enumerate() {
            if is_jump_point(bits, origin, heading) {
                let on_jump = |cell, heading| found.push(self.point_at(bits, cell, heading));
                let mut scanner = JumpScanner::new(bits, origin, MAX_REACH + 1, on_jump);
                scanner.scan(heading);
                reach = std::array::from_fn(|way| scanner.reach[way].max(reach[way]));
            }
            if found.len() > MAX_JUMPS || reach.iter().any(|cells| *cells > MAX_REACH) {
                return;
            }
            *list_end = found.len() as u8;
        }
        let first_jump = self.store(found);
        let reach = reach.map(|cells| cells as u8);
        self.corners[id as usize] = GridCorner { cell, first_jump, list_ends, reach };
    }

    /// Copies `found` into an unused stretch of `jumps`, and returns where that starts.
    fn store(&mut self, found: &[JumpPoint]) -> u32 {
        let start = self.free_stretches[found.len()].pop().unwrap_or_else(|| {
            let start = self.jumps.len() - CHUNK_SIZE;
            self.jumps.resize(self.jumps.len() + found.len(), JumpPoint::default());
            start as u32
        });
        self.jumps[start as usize..][..found.len()].copy_from_slice(found);
        start
    }
}
