//! Labels the connected regions of a grid, to tell without a search whether a path exists.
//!
//! 1. Split each row into spans of open cells.
//! 2. Merge the regions of spans that touch across two rows, by union-find. A path cuts no corners,
//!    so diagonal contact does not count.
//! 3. List the pairs of regions that portals join. Portals are one-way, so they do not merge
//!    regions.

use glam::IVec2;
use smallvec::{SmallVec, smallvec};

/// Open cells that lie side by side in one row.
#[derive(Clone, Debug)]
struct OpenSpan {
    /// The x of the first cell.
    start: u16,
    /// The x just past the last cell.
    end: u16,
    /// The index of the first span of the region. During labeling, it is the parent in the
    /// union-find.
    region: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Regions {
    /// Row by row, from left to right.
    spans: Vec<OpenSpan>,
    /// The spans of row `y` are `spans[row_starts[y]..row_starts[y + 1]]`.
    row_starts: Vec<usize>,
    /// The regions that each portal edge leads from and to, sorted and with no duplicates.
    portals: Vec<(u32, u32)>,
    /// The number of open cells in the grid.
    pub open_cells: usize,
}

impl Regions {
    /// Labels a grid, given each row as bits that are set for open cells, and the first and last
    /// cell of each portal edge. Every row must end with a blocked cell.
    pub fn new<'a>(
        rows: impl Iterator<Item = &'a [u64]>,
        portal_edges: impl Iterator<Item = (IVec2, IVec2)>,
    ) -> Self {
        let mut spans = Vec::new();
        let mut row_starts = vec![0];
        let mut previous_row_start = 0;
        for row in rows {
            let row_start = spans.len();
            push_spans(&mut spans, row);
            merge_rows(&mut spans, previous_row_start, row_start);
            previous_row_start = row_start;
            row_starts.push(spans.len());
        }
        for index in 0..spans.len() {
            spans[index].region = find_root(&mut spans, index) as u32;
        }

        let open_cells = spans.iter().map(|span| usize::from(span.end - span.start)).sum();
        let mut regions = Self { spans, row_starts, portals: Vec::new(), open_cells };
        regions.portals = portal_edges
            .map(|(from, to)| (regions.region_of(from), regions.region_of(to)))
            .collect();
        regions.portals.sort_unstable();
        regions.portals.dedup();
        regions
    }

    /// Returns the region of a cell, which must be open.
    fn region_of(&self, cell: IVec2) -> u32 {
        let y = cell.y as usize;
        let row = &self.spans[self.row_starts[y]..self.row_starts[y + 1]];
        row[row.partition_point(|span| i32::from(span.end) <= cell.x)].region
    }

    /// Returns whether a path leads from one open cell to another, by a breadth-first search of
    /// regions.
    pub fn connects(&self, from: IVec2, to: IVec2) -> bool {
        let goal = self.region_of(to);
        let mut reached: SmallVec<[u32; 32]> = smallvec![self.region_of(from)];
        let mut next = 0;
        while let Some(&region) = reached.get(next) {
            if region == goal {
                return true;
            }
            let first = self.portals.partition_point(|(source, _)| *source < region);
            for (_, target) in
                self.portals[first..].iter().take_while(|(source, _)| *source == region)
            {
                if !reached.contains(target) {
                    reached.push(*target);
                }
            }
            next += 1;
        }
        false
    }
}

/// Appends the spans of one row, each as a region of its own.
fn push_spans(spans: &mut Vec<OpenSpan>, row: &[u64]) {
    let mut carry = 0;
    let mut span_start = None;
    for (word, first_x) in row.iter().zip((0..).step_by(64)) {
        // A bit is set for each cell that differs from the cell before it.
        let mut changes = word ^ (word << 1 | carry);
        carry = word >> 63;
        while changes != 0 {
            let x = (first_x + changes.trailing_zeros()) as u16;
            changes &= changes - 1;
            match span_start.take() {
                None => span_start = Some(x),
                Some(start) => spans.push(OpenSpan { start, end: x, region: spans.len() as u32 }),
            }
        }
    }
}

/// Merges the regions of the spans that touch between the last row and the row before it.
fn merge_rows(spans: &mut [OpenSpan], previous_row_start: usize, row_start: usize) {
    let mut previous = previous_row_start;
    let mut current = row_start;
    while previous < row_start && current < spans.len() {
        if spans[previous].start < spans[current].end && spans[current].start < spans[previous].end
        {
            let a = find_root(spans, previous);
            let b = find_root(spans, current);
            spans[a.max(b)].region = a.min(b) as u32;
        }
        if spans[previous].end < spans[current].end {
            previous += 1;
        } else {
            current += 1;
        }
    }
}

/// Returns the index of the first span in the region of a span, and halves the path to it on the
/// way.
fn find_root(spans: &mut [OpenSpan], mut index: usize) -> usize {
    while spans[index].region as usize != index {
        spans[index].region = spans[spans[index].region as usize].region;
        index = spans[index].region as usize;
    }
    index
}
