//! Keeps track of the connected regions of a grid, to tell without a search whether a path exists.
//!
//! The open cells of each 64-bit word of the grid fall into runs, and each run has the label of its
//! region. A path cuts no corners, so runs that touch only diagonally are not joined. When cells
//! change:
//! 1. Each run of a changed word takes the label of the runs that it replaces or touches. If those
//!    are in several regions, the regions are merged. So opening a cell costs the same on any grid.
//! 2. Blocking a cell may cut a region in two. Floods start from all the runs beside the blocked
//!    cells, and take turns until only one is left. A flood that meets another joins it, and one
//!    that runs dry has found a new region. So the cost is that of the shortest way around the new
//!    obstacle, or of the smaller part if there is no way.
//!
//! Portals are one-way, so they do not merge regions. They are kept as pairs of regions.

use std::collections::VecDeque;

use glam::IVec2;
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};

use super::region_labels::{RegionLabel, RegionLabels};

/// Open cells that lie side by side within one word.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct OpenRun {
    /// The index of the word in the grid.
    word: usize,
    /// How many runs come before this one in the word.
    position: usize,
    /// A bit is set for each cell of the run.
    cells: u64,
}

/// Returns the runs of the word at index `word`, if its open cells are the bits of `open`.
fn runs_of(word: usize, mut open: u64) -> impl Iterator<Item = OpenRun> {
    (0..).map_while(move |position| {
        // Adding the lowest bit carries through the lowest run, and so clears exactly that run.
        let cells = open & !open.wrapping_add(open & open.wrapping_neg());
        open &= !cells;
        (cells != 0).then_some(OpenRun { word, position, cells })
    })
}

/// A breadth-first search over runs. One that has joined another is empty.
#[derive(Default)]
struct RegionFlood {
    reached: Vec<OpenRun>,
    /// The runs whose neighbors have yet to be looked at.
    frontier: VecDeque<OpenRun>,
}

#[derive(Clone, Debug)]
pub(super) struct Regions {
    words_per_row: usize,
    /// The grid as it was at the latest update, row by row. A bit is set for each open cell.
    open: Vec<u64>,
    /// For each word of `open`, the label of each of its runs.
    run_labels: Vec<SmallVec<[RegionLabel; 4]>>,
    labels: RegionLabels,
    /// The roots of the regions that each portal edge leads from and to, sorted and with no
    /// duplicates.
    portals: Vec<(RegionLabel, RegionLabel)>,
    /// Whether regions have merged or split since `portals` was set.
    pub are_portals_outdated: bool,
    /// The number of open cells in the grid.
    pub open_cells: usize,
}

impl Regions {
    /// Returns the regions of a grid of `word_count` words in which every cell is blocked.
    pub fn new(words_per_row: usize, word_count: usize) -> Self {
        Self {
            words_per_row,
            open: vec![0; word_count],
            run_labels: vec![SmallVec::new(); word_count],
            labels: RegionLabels::default(),
            portals: Vec::new(),
            are_portals_outdated: false,
            open_cells: 0,
        }
    }

    /// Catches up with changes to the cells from `min` to `max`. `open` is the whole grid, whose
    /// border must be blocked.
    pub fn update(&mut self, open: &[u64], min: IVec2, max: IVec2) {
        let mut newly_blocked = Vec::new();
        for y in min.y..=max.y {
            let words = self.word_of(min.with_y(y))..=self.word_of(max.with_y(y));
            for (word, &new) in words.clone().zip(&open[words]) {
                let old = self.open[word];
                if new != old {
                    self.replace_word(word, new);
                }
                if old & !new != 0 {
                    newly_blocked.push((word, old & !new));
                }
            }
        }

        // Each part of a region that has been cut lies beside one of the cells that cut it.
        let mut beside_blocked = Vec::new();
        for (word, cells) in newly_blocked {
            let runs = self.runs_with(word, cells << 1 | cells >> 1);
            let runs = runs.chain(self.runs_around(word, cells));
            beside_blocked.extend(runs.map(|run| (self.region_of_run(run), run)));
        }
        beside_blocked.sort_unstable();
        beside_blocked.dedup();
        for in_one_region in beside_blocked.chunk_by(|a, b| a.0 == b.0) {
            self.split_region(in_one_region.iter().map(|(_, run)| *run));
        }
    }

    /// Sets the open cells of one word, labels its runs, and merges the regions that they join.
    fn replace_word(&mut self, word: usize, open: u64) {
        let mut new_labels = SmallVec::new();
        for OpenRun { cells, .. } in runs_of(word, open) {
            let touched = self.runs_with(word, cells).chain(self.runs_around(word, cells));
            let mut roots: SmallVec<[RegionLabel; 8]> =
                touched.map(|run| self.region_of_run(run)).collect();
            roots.sort_unstable();
            roots.dedup();
            self.are_portals_outdated |= roots.len() > 1;

            let merged = roots.into_iter().reduce(|a, b| self.labels.merge(a, b));
            let label = merged.unwrap_or_else(|| self.labels.add());
            self.labels.hold(label);
            new_labels.push(label);
        }

        for old_label in std::mem::replace(&mut self.run_labels[word], new_labels) {
            self.labels.release(old_label);
        }
        self.open_cells += open.count_ones() as usize;
        self.open_cells -= self.open[word].count_ones() as usize;
        self.open[word] = open;
    }

    /// Gives a label of its own to each part of a region but one. `starts` are different runs of
    /// the region, with at least one in each part.
    fn split_region(&mut self, starts: impl Iterator<Item = OpenRun>) {
        let mut floods = Vec::new();
        let mut flood_of_run = FxHashMap::default();
        for run in starts {
            flood_of_run.insert(run, floods.len());
            floods.push(RegionFlood { reached: vec![run], frontier: [run].into() });
        }

        let mut floods_left = floods.len();
        let mut turns: VecDeque<usize> = (0..floods.len()).collect();
        while floods_left > 1
            && let Some(mut flood) = turns.pop_front()
        {
            let Some(run) = floods[flood].frontier.pop_front() else {
                if !floods[flood].reached.is_empty() {
                    self.label_as_new_region(&floods[flood].reached);
                    floods_left -= 1;
                }
                continue;
            };
            turns.push_back(flood);
            for neighbor in self.runs_around(run.word, run.cells) {
                match flood_of_run.get(&neighbor) {
                    None => {
                        flood_of_run.insert(neighbor, flood);
                        floods[flood].reached.push(neighbor);
                        floods[flood].frontier.push_back(neighbor);
                    }
                    Some(&other) if other != flood => {
                        flood = join_floods(&mut floods, &mut flood_of_run, [flood, other]);
                        floods_left -= 1;
                    }
                    Some(_) => {}
                }
            }
        }
    }

    fn label_as_new_region(&mut self, runs: &[OpenRun]) {
        let label = self.labels.add();
        for run in runs {
            let old_label = std::mem::replace(&mut self.run_labels[run.word][run.position], label);
            self.labels.hold(label);
            self.labels.release(old_label);
        }
        self.are_portals_outdated = true;
    }

    /// Replaces the portals, given the first and the last cell of each portal edge.
    pub fn set_portals(&mut self, edges: impl Iterator<Item = (IVec2, IVec2)>) {
        self.portals = edges
            .filter_map(|(from, to)| Some((self.region_of(from)?, self.region_of(to)?)))
            .collect();
        self.portals.sort_unstable();
        self.portals.dedup();
        self.are_portals_outdated = false;
    }

    fn word_of(&self, cell: IVec2) -> usize {
        cell.y as usize * self.words_per_row + cell.x as usize / 64
    }

    /// Returns the runs of one word that include any of `cells`.
    fn runs_with(&self, word: usize, cells: u64) -> impl Iterator<Item = OpenRun> + use<> {
        let open = if self.open[word] & cells == 0 { 0 } else { self.open[word] };
        runs_of(word, open).filter(move |run| run.cells & cells != 0)
    }

    /// Returns the runs of other words that touch any of the `cells` of one word.
    fn runs_around(&self, word: usize, cells: u64) -> impl Iterator<Item = OpenRun> + use<> {
        self.runs_with(word - self.words_per_row, cells)
            .chain(self.runs_with(word + self.words_per_row, cells))
            .chain(self.runs_with(word - 1, cells << 63))
            .chain(self.runs_with(word + 1, cells >> 63))
    }

    fn region_of_run(&self, run: OpenRun) -> RegionLabel {
        self.labels.root(self.run_labels[run.word][run.position])
    }

    /// Returns the root of a cell's region, or `None` if the cell is blocked.
    fn region_of(&self, cell: IVec2) -> Option<RegionLabel> {
        let run = self.runs_with(self.word_of(cell), 1 << (cell.x % 64)).next()?;
        Some(self.region_of_run(run))
    }

    /// Returns whether a path leads from one cell to another, by a breadth-first search of regions.
    pub fn connects(&self, from: IVec2, to: IVec2) -> bool {
        let (Some(start), Some(goal)) = (self.region_of(from), self.region_of(to)) else {
            return false;
        };
        let mut reached: SmallVec<[RegionLabel; 32]> = smallvec![start];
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

/// Moves the runs of the smaller of two floods into the larger, and returns the larger's index.
fn join_floods(
    floods: &mut [RegionFlood],
    flood_of_run: &mut FxHashMap<OpenRun, usize>,
    mut pair: [usize; 2],
) -> usize {
    pair.sort_by_key(|flood| floods[*flood].reached.len());
    let [smaller, larger] = pair;
    let RegionFlood { reached, frontier } = std::mem::take(&mut floods[smaller]);
    flood_of_run.extend(reached.iter().map(|run| (*run, larger)));
    floods[larger].reached.extend(reached);
    floods[larger].frontier.extend(frontier);
    larger
}
