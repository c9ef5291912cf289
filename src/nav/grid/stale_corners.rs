//! Finds the corners whose scans enter a box of cells, by following scans backward from its sides.
//!
//! A scan is the same before and after a change until it first enters the box that changed. So it
//! is enough to follow the scans of the grid as it is now. A scan enters going straight or
//! diagonally, and before any straight part it may have had a diagonal one.

use std::ops::Range;

use glam::IVec2;

use super::{
    cell_bits::{CellBits, CellBox, DIRECTIONS},
    jump_scan::{heading_that_takes_over, is_jump_point},
};

/// Appends to `found` each corner outside `change` whose scans enter it within `max_steps`. It may
/// also append other corners, and one corner several times. No cell on the rim of `change` may have
/// been opened or blocked, unless it lies against the grid's border.
pub(super) fn find_stale_corners(
    bits: &CellBits,
    CellBox { min, max }: CellBox,
    max_steps: i32,
    found: &mut Vec<IVec2>,
) {
    let size = max - min + 1;
    let first_cells = [min.with_x(max.x), max, max.with_x(min.x), min];
    for (outward, first) in first_cells.into_iter().enumerate() {
        let mut tracer = ScanTracer { bits, outward, max_steps, found };
        tracer.follow_side(first, size[(outward + 1) % 2]);
    }
}

/// Returns the indices of the bits that are set, from the lowest up.
fn set_bits(mut word: u64) -> impl Iterator<Item = i32> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as i32);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// Returns a word whose lowest `count` bits are set, or all of them if that is over 64.
fn low_bits(count: i32) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// Follows back the scans that enter one side of a box.
struct ScanTracer<'a> {
    bits: &'a CellBits,
    /// The direction in which that side faces.
    outward: usize,
    max_steps: i32,
    found: &'a mut Vec<IVec2>,
}

impl ScanTracer<'_> {
    /// Follows back from the `length` cells of the side, which go from `first` on counterclockwise.
    fn follow_side(&mut self, first: IVec2, length: i32) {
        let (left, right) = ((self.outward + 1) % 4, (self.outward + 3) % 4);
        let mut previous_run = 0;
        for step in 0..=length {
            let rim = first + DIRECTIONS[left] * step;
            let run = if step < length { self.follow_straight(rim) } else { 0 };
            // A diagonal that steps onto the neighboring run is followed from there instead.
            self.follow_diagonals(rim, (previous_run - 1).max(0)..run, right);
            self.follow_diagonals(rim - DIRECTIONS[left], (run - 1).max(0)..previous_run, left);
            previous_run = run;
        }
    }

    /// Returns the length of the run of cells, from `rim` outward, whose straight scans reach `rim`.
    fn follow_straight(&mut self, rim: IVec2) -> i32 {
        let inward = (self.outward + 2) % 4;
        let mut length = 0;
        while length <= self.max_steps {
            let first = rim + DIRECTIONS[self.outward] * length;
            let open_cells = self.bits.open_strip(self.outward, first).trailing_ones() as i32;
            for bit in set_bits(self.bits.corner_strip(self.outward, first) & low_bits(open_cells))
            {
                let corner = first + DIRECTIONS[self.outward] * bit;
                self.found.push(corner);
                if corner != rim && is_jump_point(self.bits, corner, inward) {
                    return length + bit + 1;
                }
            }
            length += open_cells;
            if open_cells < 64 {
                break;
            }
        }
        length
    }

    /// Follows diagonals outward and toward `side`, from the cells that are `distances` from `rim`.
    fn follow_diagonals(&mut self, rim: IVec2, distances: Range<i32>, side: usize) {
        let back = DIRECTIONS[self.outward];
        // The scans go the opposite way, between this direction and the next.
        let is_left = side == (self.outward + 1) % 4;
        let scan_direction = (if is_left { self.outward } else { side } + 2) % 4;

        for distance in distances.clone().step_by(64) {
            // Each bit is one diagonal, so up to 64 of them move together.
            let mut diagonals = low_bits(distances.end - distance);
            let mut first = rim + back * distance;
            let mut steps = distance;
            while diagonals != 0 && steps < self.max_steps {
                // The strip starts at a diagonal that is still going, and so stays in the grid.
                let ended = diagonals.trailing_zeros() as i32;
                first += back * (ended + 1) + DIRECTIONS[side];
                steps += ended + 1;
                diagonals = diagonals >> ended & self.bits.open_strip(self.outward, first);

                for bit in set_bits(diagonals & self.bits.corner_strip(self.outward, first)) {
                    let corner = first + back * bit;
                    if heading_that_takes_over(self.bits, corner, scan_direction).is_some() {
                        self.found.push(corner);
                        diagonals &= !(1 << bit);
                    }
                }
            }
        }
    }
}
