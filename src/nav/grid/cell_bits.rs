//! The cells of a grid, stored as bits so that a scan covers 64 at a time.
//!
//! The grid is kept four times, once for each direction, and turned so that the direction runs
//! toward the higher bits of a row. Each copy also marks the cells at which a straight scan must
//! stop. So a scan in any direction is a count of trailing zeros.

use glam::IVec2;

/// The four straight directions, each a quarter turn counterclockwise from the one before. A
/// `direction` in this folder is an index into this array.
pub(super) const DIRECTIONS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// The cells from `min` to `max`, both included.
#[derive(Clone, Copy, Debug)]
pub(super) struct CellBox {
    pub min: IVec2,
    pub max: IVec2,
}

/// The copy of the grid that is turned for one direction.
#[derive(Clone, Debug)]
struct BitRows {
    words_per_row: usize,
    /// A bit is set for each open cell.
    open: Vec<u64>,
    /// A bit is set for each cell at which a portal edge starts or ends.
    portal_ends: Vec<u64>,
    /// A bit is set where a scan must stop: at a blocked cell, at a portal end, or at a jump point,
    /// which is a cell just past the corner of an obstacle.
    scan_stops: Vec<u64>,
    /// A bit is set for each open cell at which a scan in some direction can stop.
    corners: Vec<u64>,
}

impl BitRows {
    fn all_blocked(row_length: i32, row_count: i32) -> Self {
        let words_per_row = (row_length as usize).div_ceil(64);
        let word_count = words_per_row * row_count as usize;
        Self {
            words_per_row,
            open: vec![0; word_count],
            portal_ends: vec![0; word_count],
            scan_stops: vec![!0; word_count],
            corners: vec![0; word_count],
        }
    }

    /// Works out the scan stops and the corners of one word, which must not be in the border's rows.
    #[inline]
    fn update_word(&mut self, word: usize) {
        let open = &self.open;
        // These give each cell the bit of the cell behind it, or ahead of it. A bit that comes from
        // another row lands on the border, where it changes nothing.
        let behind = |word: usize| open[word] << 1 | open[word.saturating_sub(1)] >> 63;
        let ahead = |word: usize| open[word] >> 1 | open.get(word + 1).map_or(0, |next| next << 63);

        let mut just_past_obstacle = 0;
        let mut just_before_obstacle = 0;
        for beside in [word - self.words_per_row, word + self.words_per_row] {
            just_past_obstacle |= open[beside] & !behind(beside);
            just_before_obstacle |= open[beside] & !ahead(beside);
        }
        let corners = just_past_obstacle & behind(word) | just_before_obstacle & ahead(word);
        self.scan_stops[word] = !open[word] | just_past_obstacle | self.portal_ends[word];
        self.corners[word] = open[word] & (corners | self.portal_ends[word]);
    }
}

fn set_bit(word: &mut u64, bit: usize, value: bool) {
    *word = *word & !(1 << bit) | u64::from(value) << bit;
}

/// Which cells are open, and where scans stop. A cell that is passed in must be in the grid or its
/// border.
#[derive(Clone, Debug)]
pub(super) struct CellBits {
    /// The width and height, including the border.
    padded_size: IVec2,
    by_direction: [BitRows; 4],
}

impl CellBits {
    pub fn all_blocked(padded_size: IVec2) -> Self {
        let IVec2 { x: width, y: height } = padded_size;
        let shapes = [(width, height), (height, width), (width, height), (height, width)];
        let by_direction = shapes.map(|(length, count)| BitRows::all_blocked(length, count));
        Self { padded_size, by_direction }
    }

    /// Returns the width and height, including the border.
    #[inline(always)]
    pub fn padded_size(&self) -> IVec2 {
        self.padded_size
    }

    /// Returns the index of a cell in an array that has an element for each cell, row by row.
    #[inline(always)]
    pub fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.padded_size.x + cell.x) as usize
    }

    /// Returns the grid row by row, with a bit set for each open cell.
    pub fn open_words(&self) -> &[u64] {
        &self.by_direction[0].open
    }

    pub fn words_per_row(&self) -> usize {
        self.by_direction[0].words_per_row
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

    /// Returns the bit of a cell in `words`, which is one of the unturned grid's arrays.
    #[inline(always)]
    fn bit(&self, words: &[u64], cell: IVec2) -> bool {
        let word = cell.y as usize * self.words_per_row() + (cell.x >> 6) as usize;
        words[word] >> (cell.x & 63) & 1 != 0
    }

    #[inline(always)]
    pub fn is_open(&self, cell: IVec2) -> bool {
        self.bit(&self.by_direction[0].open, cell)
    }

    #[inline(always)]
    pub fn is_portal_end(&self, cell: IVec2) -> bool {
        self.bit(&self.by_direction[0].portal_ends, cell)
    }

    /// Returns whether a scan in some direction can find a jump point or a portal end at a cell.
    #[inline(always)]
    pub fn is_corner(&self, cell: IVec2) -> bool {
        self.bit(&self.by_direction[0].corners, cell)
    }

    /// Opens or blocks a cell. [`update`](Self::update) must follow, for it and its neighbors.
    pub fn set_open(&mut self, cell: IVec2, is_open: bool) {
        for direction in 0..4 {
            let (row, bit) = self.row_and_bit(direction, cell);
            let BitRows { words_per_row, open, .. } = &mut self.by_direction[direction];
            set_bit(&mut open[row * *words_per_row + bit / 64], bit % 64, is_open);
        }
    }

    /// Says whether a portal edge starts or ends at a cell. [`update`](Self::update) must follow.
    pub fn set_portal_end(&mut self, cell: IVec2, is_end: bool) {
        for direction in 0..4 {
            let (row, bit) = self.row_and_bit(direction, cell);
            let BitRows { words_per_row, portal_ends, .. } = &mut self.by_direction[direction];
            set_bit(&mut portal_ends[row * *words_per_row + bit / 64], bit % 64, is_end);
        }
    }

    /// Works out again the scan stops and the corners in a box, which must not reach the border.
    pub fn update(&mut self, CellBox { min, max }: CellBox) {
        for direction in 0..4 {
            let (first_row, min_bit) = self.row_and_bit(direction, min);
            let (last_row, max_bit) = self.row_and_bit(direction, max);
            let rows = &mut self.by_direction[direction];
            for row in first_row..=last_row {
                for word_in_row in min_bit.min(max_bit) / 64..=min_bit.max(max_bit) / 64 {
                    rows.update_word(row * rows.words_per_row + word_in_row);
                }
            }
        }
    }

    /// Returns the number of steps from `cell` in `direction` to the next cell at which a scan
    /// stops.
    #[inline(always)]
    pub fn steps_to_scan_stop(&self, direction: usize, cell: IVec2) -> i32 {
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

    /// Returns whether the `length` cells from `cell` on in `direction` are all open.
    #[inline(always)]
    pub fn is_run_open(&self, direction: usize, cell: IVec2, length: i32) -> bool {
        (0..length).step_by(64).all(|done| {
            let open = self.open_strip(direction, cell + DIRECTIONS[direction] * done);
            open.trailing_ones() as i32 >= (length - done).min(64)
        })
    }

    /// Returns a bit for each of the 64 cells from `cell` on in `direction`, which is set if that
    /// cell is open. The bits of the cells beyond the border mean nothing.
    #[inline(always)]
    pub fn open_strip(&self, direction: usize, cell: IVec2) -> u64 {
        self.strip(&self.by_direction[direction].open, direction, cell)
    }

    /// Does the same as [`open_strip`](Self::open_strip) for the cells that are corners.
    #[inline(always)]
    pub fn corner_strip(&self, direction: usize, cell: IVec2) -> u64 {
        self.strip(&self.by_direction[direction].corners, direction, cell)
    }

    #[inline(always)]
    fn strip(&self, words: &[u64], direction: usize, cell: IVec2) -> u64 {
        let (row, bit) = self.row_and_bit(direction, cell);
        let word = row * self.by_direction[direction].words_per_row + bit / 64;
        let next_word = words.get(word + 1).copied().unwrap_or(0);
        ((u128::from(next_word) << 64 | u128::from(words[word])) >> (bit % 64)) as u64
    }
}
