//! Which cells can be reached from which.

use glam::IVec2;
use smallvec::{SmallVec, smallvec};

use super::{Gate, Lanes};

/// Open cells side by side.
#[derive(Clone, Debug)]
struct Run {
    start: u16,
    end: u16,
    /// The position of the first run of its region.
    region: u32,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Regions {
    runs: Vec<Run>,
    /// For each row, where its runs start; and then the end.
    rows: Vec<usize>,
    /// Each region with another that a gate leads to.
    ways: Vec<(u32, u32)>,
    /// How many are open.
    pub cells: usize,
}

fn root(runs: &mut [Run], mut at: usize) -> usize {
    while runs[at].region as usize != at {
        runs[at].region = runs[runs[at].region as usize].region;
        at = runs[at].region as usize;
    }
    at
}

impl Regions {
    pub fn new(lanes: &Lanes, gates: &[Gate]) -> Self {
        let (mut runs, mut rows, mut above) = (Vec::<Run>::new(), vec![0], 0);
        for row in lanes.open.chunks(lanes.words) {
            let (first, mut carry, mut start) = (runs.len(), 0, None);
            for (word, base) in row.iter().zip((0..).step_by(64)) {
                let mut edges = word ^ (word << 1 | std::mem::replace(&mut carry, word >> 63));
                while edges != 0 {
                    let end = (base + edges.trailing_zeros()) as u16;
                    edges &= edges - 1;
                    match start.take() {
                        None => start = Some(end),
                        Some(start) => runs.push(Run { start, end, region: runs.len() as u32 }),
                    }
                }
            }
            let mut own = first;
            while above < first && own < runs.len() {
                if runs[above].start < runs[own].end && runs[own].start < runs[above].end {
                    let (one, other) = (root(&mut runs, above), root(&mut runs, own));
                    runs[one.max(other)].region = one.min(other) as u32;
                }
                if runs[above].end < runs[own].end { above += 1 } else { own += 1 }
            }
            above = first;
            rows.push(runs.len());
        }
        (0..runs.len()).for_each(|at| runs[at].region = root(&mut runs, at) as u32);
        let cells = runs.iter().map(|run| usize::from(run.end - run.start)).sum();
        let mut regions = Self { runs, rows, ways: Vec::new(), cells };
        regions.ways =
            gates.iter().map(|gate| (regions.of(gate.from), regions.of(gate.to))).collect();
        regions.ways.sort_unstable();
        regions.ways.dedup();
        regions
    }

    /// For an open cell.
    fn of(&self, cell: IVec2) -> u32 {
        let row = &self.runs[self.rows[cell.y as usize]..self.rows[cell.y as usize + 1]];
        row[row.partition_point(|run| i32::from(run.end) <= cell.x)].region
    }

    pub fn connects(&self, from: IVec2, to: IVec2) -> bool {
        let (mut reached, goal, mut next): (SmallVec<[u32; 32]>, _, _) =
            (smallvec![self.of(from)], self.of(to), 0);
        while let Some(&region) = reached.get(next).filter(|region| **region != goal) {
            let ways = &self.ways[self.ways.partition_point(|way| way.0 < region)..];
            for (_, other) in ways.iter().take_while(|way| way.0 == region) {
                reached.extend((!reached.contains(other)).then_some(*other));
            }
            next += 1;
        }
        next < reached.len()
    }
}
