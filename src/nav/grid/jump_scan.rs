//! The scans of jump point search.
//!
//! Of the paths that are equally short, jump point search follows only those that go diagonally
//! first. Such a path branches only at a jump point, which is a cell just past the corner of an
//! obstacle. From one jump point to the next it makes a jump: some diagonal steps, and then some
//! straight ones.
//!
//! A path's heading at a jump point says where it can go next. It is one of the four directions, or
//! [`ANY_HEADING`].

use glam::IVec2;

use super::cell_bits::{CellBits, DIRECTIONS};

/// The heading at a cell from which a path may go in any direction: its start, or a portal end.
pub(super) const ANY_HEADING: usize = 4;

/// Returns whether a path that enters `cell` going `ahead` has just passed a corner on `side`.
#[inline(always)]
fn has_passed_corner(bits: &CellBits, cell: IVec2, ahead: IVec2, side: IVec2) -> bool {
    bits.is_open(cell + side) & !bits.is_open(cell + side - ahead)
}

/// Returns whether a path can enter an open cell in `direction`, and has then just passed a corner.
#[inline(always)]
pub(super) fn is_jump_point(bits: &CellBits, cell: IVec2, direction: usize) -> bool {
    let ahead = DIRECTIONS[direction];
    let has_passed = |side| has_passed_corner(bits, cell, ahead, side);
    bits.is_open(cell - ahead) & (has_passed(ahead.perp()) | has_passed(-ahead.perp()))
}

/// Returns the cell at which the jump between two cells turns from diagonal to straight.
#[inline(always)]
pub(super) fn bend(from: IVec2, to: IVec2) -> IVec2 {
    let offset = to - from;
    from + offset.signum() * offset.abs().min_element()
}

/// Returns whether the jump between two open cells crosses only open cells, and cuts no corner.
#[inline]
pub(super) fn is_jump_clear(bits: &CellBits, from: IVec2, to: IVec2) -> bool {
    let bend = bend(from, to);
    let straight_steps = (to - bend).abs().max_element();
    let direction = usize::from(bend.y != to.y);
    if !bits.is_run_open(direction, bend.min(to), straight_steps + 1) {
        return false;
    }

    let diagonal = (to - from).signum();
    let mut cell = from;
    while cell != bend {
        let next = cell + diagonal;
        let are_sides_open = bits.is_open(next.with_x(cell.x)) & bits.is_open(next.with_y(cell.y));
        if !(are_sides_open & bits.is_open(next)) {
            return false;
        }
        cell = next;
    }
    true
}

/// Scans for the jumps that lead on from one cell, and notes how far it looked.
pub(super) struct JumpScanner<'a, F> {
    bits: &'a CellBits,
    origin: IVec2,
    /// A diagonal scan leaves off after this many steps.
    max_diagonal_steps: i32,
    /// This is called with the cell and the heading at the end of each jump.
    on_jump: F,
    /// How many cells from the origin the scans have come, in each direction.
    pub reach: [i32; 4],
    /// The steps of all diagonal scans so far.
    pub diagonal_steps: usize,
}

impl<'a, F: FnMut(IVec2, usize)> JumpScanner<'a, F> {
    pub fn new(bits: &'a CellBits, origin: IVec2, max_diagonal_steps: i32, on_jump: F) -> Self {
        Self { bits, origin, max_diagonal_steps, on_jump, reach: [0; 4], diagonal_steps: 0 }
    }

    /// Scans in each direction that a shortest path with this heading can take next.
    pub fn scan(&mut self, heading: usize) {
        // Bit `d` of `straights` asks for a scan in direction `d`. Bit `d` of `diagonals` asks for
        // a scan between that direction and the next.
        let mut straights = 0b1111;
        let mut diagonals = 0b1111;
        // A path only goes on ahead, or turns around a corner that it has just passed.
        if let Some(&ahead) = DIRECTIONS.get(heading) {
            let left = u8::from(has_passed_corner(self.bits, self.origin, ahead, ahead.perp()));
            let right = u8::from(has_passed_corner(self.bits, self.origin, ahead, -ahead.perp()));
            // Turns a mask in which bit 0 means ahead into one in which bit 0 means direction 0.
            let rotate = |mask: u8| mask << heading | mask >> (4 - heading);
            straights = rotate(1 | left << 1 | right << 3);
            diagonals = rotate(left | right << 3);
        }

        // Unrolled, so that each scan is compiled for a constant direction.
        self.scan_if_asked::<0>(straights, diagonals);
        self.scan_if_asked::<1>(straights, diagonals);
        self.scan_if_asked::<2>(straights, diagonals);
        self.scan_if_asked::<3>(straights, diagonals);
    }

    #[inline(always)]
    fn scan_if_asked<const DIRECTION: usize>(&mut self, straights: u8, diagonals: u8) {
        if straights >> DIRECTION & 1 != 0 {
            self.scan_straight(DIRECTION, self.origin, 0);
        }
        if diagonals >> DIRECTION & 1 != 0 {
            self.scan_diagonal::<DIRECTION>();
        }
    }

    /// Scans in `direction` from `cell`, which is `steps_before` steps from the origin. Returns
    /// whether the first cell in that direction is open.
    #[inline(always)]
    fn scan_straight(&mut self, direction: usize, cell: IVec2, steps_before: i32) -> bool {
        let steps = self.bits.steps_to_scan_stop(direction, cell);
        self.reach[direction] = self.reach[direction].max(steps_before + steps);
        let end = cell + DIRECTIONS[direction] * steps;
        let is_end_open = self.bits.is_open(end);
        if is_end_open {
            let heading = if self.bits.is_portal_end(end) { ANY_HEADING } else { direction };
            (self.on_jump)(end, heading);
        }
        is_end_open || steps > 1
    }

    /// Steps diagonally from the origin, between `DIRECTION` and the next direction. From each cell
    /// on the way, it scans straight in both of those directions.
    #[inline(always)]
    fn scan_diagonal<const DIRECTION: usize>(&mut self) {
        let bits = self.bits;
        let next_direction = (DIRECTION + 1) % 4;
        let [first, second] = [DIRECTIONS[DIRECTION], DIRECTIONS[next_direction]];
        let mut cell = self.origin;
        let mut steps = 0;
        let mut are_sides_open = bits.is_open(cell + first) & bits.is_open(cell + second);
        while are_sides_open
            && bits.is_open(cell + first + second)
            && steps < self.max_diagonal_steps
        {
            cell += first + second;
            steps += 1;
            if let Some(heading) = heading_that_takes_over(bits, cell, DIRECTION) {
                (self.on_jump)(cell, heading);
                break;
            }
            // Both scans must run, so this is `&` and not `&&`.
            are_sides_open = self.scan_straight(DIRECTION, cell, steps)
                & self.scan_straight(next_direction, cell, steps);
        }
        for direction in [DIRECTION, next_direction] {
            self.reach[direction] = self.reach[direction].max(steps);
        }
        self.diagonal_steps += steps as usize;
    }
}

/// Returns a heading, if there is one, with which the scans from `cell` cover all that is left of a
/// diagonal scan between `direction` and the next. That scan can then end at the cell, so no two
/// corners list the jumps of the same stretch of a diagonal.
#[inline(always)]
pub(super) fn heading_that_takes_over(
    bits: &CellBits,
    cell: IVec2,
    direction: usize,
) -> Option<usize> {
    let next_direction = (direction + 1) % 4;
    let [first, second] = [DIRECTIONS[direction], DIRECTIONS[next_direction]];
    if !bits.is_corner(cell) {
        None
    } else if bits.is_portal_end(cell) {
        Some(ANY_HEADING)
    } else if has_passed_corner(bits, cell, first, second) {
        Some(direction)
    } else {
        has_passed_corner(bits, cell, second, first).then_some(next_direction)
    }
}
