//! Cells that are open or blocked. Moves go eight ways, and cut no corner.

pub(super) mod clearance;
pub(super) mod follow;
mod regions;
pub(super) mod requests;
mod search;
#[cfg(test)]
mod tests;

use glam::IVec2;
use regions::Regions;
pub use search::{GridSearch, SearchOutcome};

/// The most cells to a side.
pub const MAX_SIDE: i32 = 4096;
/// What a step costs. Their ratio is the square root of 2 to seven digits.
const STRAIGHT: u64 = 2378;
const DIAGONAL: u64 = 3363;
/// Each is a quarter turn from the last.
const WAYS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];
/// The weight of a cell that costs no more than its length.
pub(crate) const PLAIN: u16 = 16;

/// The grid as rows of bits, turned so that one of the four ways runs toward higher bits.
#[derive(Clone, Debug)]
struct Lanes {
    /// To a row.
    words: usize,
    open: Vec<u64>,
    /// Where a run must stop: at a blocked cell, at a gate, or just past a corner.
    stops: Vec<u64>,
}

/// A one-way step between two cells that need not touch.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Gate {
    pub from: IVec2,
    pub to: IVec2,
    /// In cells.
    pub length: f32,
    /// Which of the level's it is part of.
    pub portal: usize,
}

/// Cells count from (1, 1). A ring of blocked ones lies around them, so no search needs a check of bounds.
#[derive(Clone, Debug)]
pub struct Grid {
    /// With the ring.
    size: IVec2,
    lanes: [Lanes; 4],
    /// For each cell, in sixteenths. Empty while all are plain.
    weights: Vec<u16>,
    /// In order of `from`.
    gates: Vec<Gate>,
    regions: Regions,
}

fn key(cell: IVec2) -> (i32, i32) {
    (cell.y, cell.x)
}

impl Grid {
    /// All blocked. Follow any changes with [`settle`](Self::settle).
    pub fn new(cells: IVec2) -> Self {
        let size = cells + 2;
        let lanes = [size.x, size.y, size.x, size.y].map(|length| {
            let words = (length as usize).div_ceil(64);
            let count = words * (size.x + size.y - length) as usize;
            Lanes { words, open: vec![0; count], stops: vec![!0; count] }
        });
        Self { size, lanes, weights: Vec::new(), gates: Vec::new(), regions: Regions::default() }
    }

    /// Its last cell.
    pub(crate) fn last(&self) -> IVec2 {
        self.size - 2
    }

    /// A cell's row and bit, as seen along one way.
    #[inline(always)]
    fn turned(&self, way: usize, IVec2 { x, y }: IVec2) -> (usize, usize) {
        let (row, bit) = match way {
            0 => (y, x),
            1 => (x, y),
            2 => (y, self.size.x - 1 - x),
            _ => (x, self.size.y - 1 - y),
        };
        (row as usize, bit as usize)
    }

    #[inline(always)]
    fn index(&self, cell: IVec2) -> usize {
        (cell.y * self.size.x + cell.x) as usize
    }

    /// For a cell that is in the grid or its ring.
    #[inline(always)]
    fn open(&self, cell: IVec2) -> bool {
        let Lanes { words, open, .. } = &self.lanes[0];
        open[cell.y as usize * words + (cell.x >> 6) as usize] >> (cell.x & 63) & 1 != 0
    }

    pub(crate) fn is_open(&self, cell: IVec2) -> bool {
        cell.clamp(IVec2::ONE, self.last()) == cell && self.open(cell)
    }

    pub fn set_open(&mut self, cell: IVec2, is_open: bool) {
        for way in 0..4 {
            let (row, bit) = self.turned(way, cell);
            let Lanes { words, open, .. } = &mut self.lanes[way];
            let word = &mut open[row * *words + bit / 64];
            *word = *word & !(1 << (bit % 64)) | u64::from(is_open) << (bit % 64);
        }
    }

    /// Where two are given for one cell, the greater counts.
    pub(crate) fn weigh(&mut self, cell: IVec2, weight: u16) {
        self.weights.resize(self.size.element_product() as usize, PLAIN);
        let index = self.index(cell);
        self.weights[index] = self.weights[index].max(weight);
    }

    pub(crate) fn is_weighted(&self) -> bool {
        !self.weights.is_empty()
    }

    pub(crate) fn open_count(&self) -> usize {
        self.regions.cells
    }

    /// Takes in changes to the cells from `min` to `max`, and these gates in place of the last.
    pub fn settle(&mut self, min: IVec2, max: IVec2, mut gates: Vec<Gate>) {
        gates.sort_by_key(|gate| key(gate.from));
        let (min, max) = self
            .gates
            .iter()
            .fold((min, max), |(min, max), gate| (min.min(gate.from), max.max(gate.from)));
        let (min, max) = ((min - 1).max(IVec2::ONE), (max + 1).min(self.last()));
        for (way, Lanes { words, open, stops }) in self.lanes.iter_mut().enumerate() {
            for row in if way % 2 == 0 { min.y..=max.y } else { min.x..=max.x } {
                let start = row as usize * *words;
                for at in start..start + *words {
                    let opens = |side: usize| {
                        open[side]
                            & !(open[side] << 1 | if at > start { open[side - 1] >> 63 } else { 0 })
                    };
                    stops[at] = !open[at] | opens(at - *words) | opens(at + *words);
                }
            }
        }
        for (gate, way) in gates.iter().flat_map(|gate| (0..4).map(move |way| (gate, way))) {
            let (row, bit) = self.turned(way, gate.from);
            let Lanes { words, stops, .. } = &mut self.lanes[way];
            stops[row * *words + bit / 64] |= 1 << (bit % 64);
        }
        self.regions = Regions::new(&self.lanes[0], &gates);
        self.gates = gates;
    }

    /// How many steps there are from `cell` along `way` to the next stop.
    #[inline(always)]
    fn run(&self, way: usize, cell: IVec2) -> i32 {
        let ((row, bit), Lanes { words, stops, .. }) = (self.turned(way, cell), &self.lanes[way]);
        let mut at = row * words + (bit + 1) / 64;
        let first = stops[at] >> ((bit + 1) % 64);
        if first != 0 {
            return 1 + first.trailing_zeros() as i32;
        }
        loop {
            at += 1;
            if stops[at] != 0 {
                return ((at - row * words) * 64 - bit) as i32 + stops[at].trailing_zeros() as i32;
            }
        }
    }

    #[inline]
    pub(crate) fn gates_from(&self, cell: IVec2) -> &[Gate] {
        let later = &self.gates[self.gates.partition_point(|gate| key(gate.from) < key(cell))..];
        &later[..later.partition_point(|gate| gate.from == cell)]
    }

    /// Whether there is a path, without looking for it.
    pub(crate) fn connects(&self, from: IVec2, to: IVec2) -> bool {
        self.is_open(from) && self.is_open(to) && self.regions.connects(from, to)
    }
}

/// Every cell from `min` to `max`, row by row.
pub fn cells(min: IVec2, max: IVec2) -> impl Iterator<Item = IVec2> {
    (min.y..=max.y).flat_map(move |y| (min.x..=max.x).map(move |x| IVec2::new(x, y)))
}
