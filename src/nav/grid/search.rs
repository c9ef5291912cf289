//! Shortest paths: jump point search for one, and a flow field for the many that share a goal.
//!
//! Of the paths that are equally short, a jump point search follows only those that go diagonally
//! first. So it runs along rows of bits, and puts only the cells just past corners in its queue.

use std::{cmp::Reverse, collections::BinaryHeap};

use glam::IVec2;

use super::{DIAGONAL, Gate, Grid, PLAIN, STRAIGHT, WAYS};

/// Bits of a key in the queue that hold the cell: 13 for each of x and y.
const CELL_BITS: u32 = 26;
/// How a cell was reached, if not by a run along one of the four ways.
const BY_STEP: u8 = 4;
const BY_GATE: u8 = 5;

#[derive(Clone, Copy, Default)]
struct Visit {
    cost: u64,
    parent: [u16; 2],
    /// Of the search that made it.
    round: u16,
    arrival: u8,
    is_closed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum SearchOutcome {
    Found,
    NoPath,
    /// It did all the work that it was allowed.
    GaveUp,
}

/// Room to search in. Once it has grown to its grid, a search allocates nothing.
#[derive(Default)]
pub struct GridSearch {
    visits: Vec<Visit>,
    round: u16,
    queue: BinaryHeap<Reverse<u64>>,
    /// Cells that are as hopeful as the one in hand, and so need no sorting.
    ties: Vec<u64>,
    hope: u64,
    goal: IVec2,
    /// No way to the goal through a gate costs less. At 0, the search has no sense of direction.
    shortcut: u64,
    /// Where the last path turns, from first to last, each with whether a gate leads to it.
    pub(crate) path: Vec<(IVec2, bool)>,
    /// How many cells the last search took from its queue, and a share of those that it fanned across.
    pub(crate) work: usize,
}

#[inline(always)]
fn octile(offset: IVec2) -> u64 {
    let sides = offset.abs();
    STRAIGHT * sides.max_element() as u64 + (DIAGONAL - STRAIGHT) * sides.min_element() as u64
}

fn toll(gate: &Gate) -> u64 {
    (gate.length * STRAIGHT as f32) as u64
}

impl GridSearch {
    fn begin(&mut self, grid: &Grid, from: IVec2, goal: IVec2, shortcut: u64) {
        self.round = self.round.wrapping_add(1);
        if self.round == 0 {
            (self.round, _) = (1, self.visits.clear());
        }
        self.visits
            .resize(self.visits.len().max(grid.size.element_product() as usize), Visit::default());
        self.queue.clear();
        self.ties.clear();
        (self.hope, self.goal, self.shortcut) = (0, goal, shortcut);
        self.offer(grid, from, 0, from, BY_STEP);
    }

    #[inline(always)]
    fn offer(&mut self, grid: &Grid, cell: IVec2, cost: u64, parent: IVec2, arrival: u8) {
        let visit = &mut self.visits[grid.index(cell)];
        if visit.round != self.round || cost < visit.cost {
            *visit = Visit {
                cost,
                parent: parent.as_u16vec2().to_array(),
                round: self.round,
                arrival,
                is_closed: false,
            };
            let hope = cost + octile(self.goal - cell).min(self.shortcut);
            let key = hope.min(u64::MAX >> CELL_BITS) << CELL_BITS | (cell.y << 13 | cell.x) as u64;
            if hope == self.hope { self.ties.push(key) } else { self.queue.push(Reverse(key)) }
        }
    }

    #[inline(always)]
    fn take(&mut self, grid: &Grid) -> Option<(IVec2, Visit)> {
        loop {
            let key = self.ties.pop().or_else(|| Some(self.queue.pop()?.0))?;
            let cell = IVec2::new(key as i32 & 0x1fff, (key >> 13) as i32 & 0x1fff);
            let visit = &mut self.visits[grid.index(cell)];
            if !std::mem::replace(&mut visit.is_closed, true) {
                (self.hope, self.work) = (key >> CELL_BITS, self.work + 1);
                return Some((cell, *visit));
            }
        }
    }

    /// Finds the cheapest path, with up to `most` work. One that `heeds_weights` goes cell by cell.
    pub fn find(
        &mut self,
        grid: &Grid,
        from: IVec2,
        to: IVec2,
        heeds_weights: bool,
        most: usize,
    ) -> SearchOutcome {
        self.path.clear();
        self.work = 0;
        if !grid.connects(from, to) {
            return SearchOutcome::NoPath;
        }
        let shortcut = grid.gates.iter().map(|gate| toll(gate) + octile(to - gate.to)).min();
        self.begin(grid, from, to, shortcut.unwrap_or(u64::MAX));
        while let Some((cell, visit)) = self.take(grid) {
            if cell == to {
                self.trace(grid, to, usize::MAX);
                self.path.reverse();
                return SearchOutcome::Found;
            } else if self.work > most {
                return SearchOutcome::GaveUp;
            } else if heeds_weights {
                self.step(grid, cell, visit.cost);
            } else {
                self.jump(grid, cell, visit);
            }
            for gate in grid.gates_from(cell) {
                self.offer(grid, gate.to, visit.cost + toll(gate), cell, BY_GATE);
            }
        }
        SearchOutcome::NoPath
    }

    /// Finds the way to `goal` from every cell. [`descend`](Self::descend) reads each.
    pub(crate) fn flood(&mut self, grid: &Grid, goal: IVec2) {
        let mut gates = grid.gates.clone();
        gates.sort_by_key(|gate| grid.index(gate.to));
        self.work = 0;
        self.begin(grid, goal, goal, 0);
        while let Some((cell, visit)) = self.take(grid) {
            self.step(grid, cell, visit.cost);
            let later =
                &gates[gates.partition_point(|gate| grid.index(gate.to) < grid.index(cell))..];
            for gate in later.iter().take_while(|gate| gate.to == cell) {
                self.offer(grid, gate.from, visit.cost + toll(gate), cell, BY_GATE);
            }
        }
    }

    /// After a flood, makes the path from a cell that connects to its goal, as far as about `turns` turns.
    pub(crate) fn descend(&mut self, grid: &Grid, from: IVec2, turns: usize) {
        self.path.clear();
        self.trace(grid, from, turns);
        // The flood came the other way, so each mark of a gate belongs on the next turn.
        self.path.iter_mut().fold(false, |is_gate, turn| std::mem::replace(&mut turn.1, is_gate));
    }

    /// Adds the turns from `cell` back to where the search began.
    fn trace(&mut self, grid: &Grid, mut cell: IVec2, turns: usize) {
        let mut heading = IVec2::ZERO;
        loop {
            let Visit { parent, arrival, .. } = self.visits[grid.index(cell)];
            let parent = glam::U16Vec2::from(parent).as_ivec2();
            let (offset, is_gate) = (cell - parent, arrival == BY_GATE);
            let is_last = cell == parent || self.path.len() >= turns;
            if is_last || arrival != BY_STEP || offset != heading {
                self.path.push((cell, is_gate && !is_last));
            }
            if is_last {
                return;
            }
            let bend = parent + offset.signum() * offset.abs().min_element();
            if !is_gate && bend != parent && bend != cell {
                self.path.push((bend, false));
            }
            (cell, heading) = (parent, if arrival == BY_STEP { offset } else { IVec2::ZERO });
        }
    }

    #[inline(always)]
    fn step(&mut self, grid: &Grid, cell: IVec2, cost: u64) {
        let weight = |cell| u64::from(*grid.weights.get(grid.index(cell)).unwrap_or(&PLAIN));
        let mut go = |next, length: u64| {
            self.offer(
                grid,
                next,
                cost + length * (weight(cell) + weight(next)) / u64::from(2 * PLAIN),
                cell,
                BY_STEP,
            )
        };
        let is_open = WAYS.map(|way| grid.open(cell + way));
        for way in (0..4).filter(|way| is_open[*way]) {
            go(cell + WAYS[way], STRAIGHT);
            let corner = cell + WAYS[way] + WAYS[(way + 1) % 4];
            if is_open[(way + 1) % 4] && grid.open(corner) {
                go(corner, DIAGONAL);
            }
        }
    }

    #[inline(always)]
    fn jump(&mut self, grid: &Grid, cell: IVec2, Visit { cost, arrival, .. }: Visit) {
        // A bit for each way to run, and for each quadrant to fan out in, by its first way.
        let (mut ways, mut quadrants) = (0b1111, 0b1111);
        if let Some(&ahead) = WAYS.get(usize::from(arrival)) {
            let is_past_a_corner =
                |side: IVec2| u8::from(grid.open(cell + side) & !grid.open(cell + side - ahead));
            let (left, right) = (is_past_a_corner(ahead.perp()), is_past_a_corner(-ahead.perp()));
            let turned = |bits: u8| bits << arrival | bits >> (4 - arrival);
            (ways, quadrants) = (turned(1 | left << 1 | right << 3), turned(left | right << 3));
        }
        macro_rules! each_way { ($($way:literal)*) => {$(
            if ways >> $way & 1 != 0 { self.run($way, grid, cell, cost, cell); }
            if quadrants >> $way & 1 != 0 { self.fan::<$way>(grid, cell, cost); }
        )*}; }
        each_way!(0 1 2 3);
    }

    /// Goes straight on from `cell`. Says whether it could take a step.
    #[inline(always)]
    fn run(&mut self, way: usize, grid: &Grid, cell: IVec2, cost: u64, parent: IVec2) -> bool {
        let (mut steps, to_goal) = (grid.run(way, cell), self.goal - cell);
        if to_goal.perp_dot(WAYS[way]) == 0 && to_goal.dot(WAYS[way]) > 0 {
            steps = steps.min(to_goal.dot(WAYS[way]));
        }
        let end = cell + WAYS[way] * steps;
        let is_open = grid.open(end);
        if is_open {
            self.offer(grid, end, cost + STRAIGHT * steps as u64, parent, way as u8);
        }
        is_open || steps > 1
    }

    /// Goes diagonally between a way and the next, and runs along both from each cell.
    #[inline(always)]
    fn fan<const WAY: usize>(&mut self, grid: &Grid, parent: IVec2, mut cost: u64) {
        let (other, mut cell) = ((WAY + 1) % 4, parent);
        let mut has_room = grid.open(cell + WAYS[WAY]) & grid.open(cell + WAYS[other]);
        while has_room && grid.open(cell + WAYS[WAY] + WAYS[other]) {
            (cell, cost) = (cell + WAYS[WAY] + WAYS[other], cost + DIAGONAL);
            if cell == self.goal || (!grid.gates.is_empty() && !grid.gates_from(cell).is_empty()) {
                self.offer(grid, cell, cost, parent, BY_STEP);
                break;
            }
            has_room =
                self.run(WAY, grid, cell, cost, parent) & self.run(other, grid, cell, cost, parent);
        }
        self.work += (cell.x - parent.x).unsigned_abs() as usize / 4;
    }

    /// Whether the last path crosses a cell that costs more than a plain one.
    pub(crate) fn is_dear(&self, grid: &Grid) -> bool {
        let legs =
            self.path.windows(2).filter(|leg| !leg[1].1).map(|leg| (leg[0].0, leg[1].0 - leg[0].0));
        let mut cells = legs.flat_map(|(from, leg)| {
            (0..=leg.abs().max_element()).map(move |step| from + leg.signum() * step)
        });
        cells.any(|cell| grid.weights.get(grid.index(cell)).is_some_and(|weight| *weight > PLAIN))
    }

    /// Of the last path, in cells, on a grid with no gates.
    pub fn length(&self) -> f64 {
        self.path.windows(2).map(|leg| (leg[1].0 - leg[0].0).as_dvec2().length()).sum::<f64>() + 0.0
    }
}
