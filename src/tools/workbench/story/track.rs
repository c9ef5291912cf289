//! The past of one body in one run. It is kept in pieces, so that any part of it can be filled in or dropped.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use smallvec::{Array, SmallVec};
use smol_str::SmolStr;

use super::{
    happening::Happening,
    series::{Quantity, Series},
};
use crate::tools::{replay::PlayId, sandbox::KEYFRAME_TICKS};

/// A piece never goes past a multiple of this many ticks. So none spans a keyframe, but for the history's first.
pub(super) const PIECE_TICKS: u64 = KEYFRAME_TICKS;

/// A piece has a headline for each period of so many ticks.
const HEADLINE_TICKS: u64 = PIECE_TICKS / 4;

/// Which run a track is of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Run {
    Current,
    /// The run that an edit in the past has replaced.
    Old,
}

/// The ticks that a body has spent in one state, on one action, or changing one slot of its memory.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Bar {
    pub ticks: Range<u64>,
    /// It is held inline, since a frame reads the names of thousands of bars.
    pub name: SmolStr,
    /// The index of a state among its behavior's, or the serial number of an action. A body with no state has `None`.
    pub number: Option<usize>,
    /// Whether the state was entered at the bar's start, even if from itself or by way of others in the same tick.
    pub is_entered: bool,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct ObservedPlay {
    pub id: PlayId,
    /// How many happenings the piece had before this tick.
    pub happenings_before: u32,
    /// Whether the body's script ran.
    pub has_thought: bool,
}

/// The most important happening of a period of `HEADLINE_TICKS`.
#[derive(Clone, Copy, Debug)]
struct Headline {
    /// The tick with which it is filed.
    tick: u64,
    importance: u8,
    /// Its index among the piece's happenings.
    index: u32,
}

/// What a body did in some ticks that follow each other.
///
/// What an overview draws is held inline. A frame goes through thousands of pieces, and would wait for each allocation.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    pub ticks: Range<u64>,
    /// One entry for each of those ticks.
    pub(super) plays: Vec<ObservedPlay>,
    /// There are none while the body is out of play.
    pub states: SmallVec<[Bar; 6]>,
    pub actions: SmallVec<[Bar; 3]>,
    pub happenings: Vec<Happening>,
    headlines: SmallVec<[Headline; 4]>,
    /// The ticks in which each slot of memory has changed.
    pub(super) memory_changes: SmallVec<[Bar; 1]>,
    pub(super) series: Vec<Series>,
}

impl Piece {
    pub fn series(&self, quantity: &Quantity) -> Option<&Series> {
        self.series.iter().find(|series| series.quantity == *quantity)
    }

    /// Lets the happenings that are filed with `tick` compete for the headline of its period.
    pub(super) fn update_headline(&mut self, tick: u64) {
        let offset = (tick - self.ticks.start) as usize;
        let next_play = self.plays.get(offset + 1);
        let end = next_play.map_or(self.happenings.len() as u32, |play| play.happenings_before);
        for index in self.plays[offset].happenings_before..end {
            if let Some(importance) = self.happenings[index as usize].kind.importance() {
                let headline = Headline { tick, importance, index };
                match self.headlines.last_mut() {
                    Some(last) if last.tick / HEADLINE_TICKS == tick / HEADLINE_TICKS => {
                        if importance > last.importance {
                            *last = headline;
                        }
                    }
                    _ => self.headlines.push(headline),
                }
            }
        }
    }

    /// Drops the ticks after the last one whose play is the one that `play_of` gives. Returns whether any tick is left.
    pub(super) fn keep_true_part(&mut self, play_of: &impl Fn(u64) -> Option<PlayId>) -> bool {
        let is_true = |offset: &usize| {
            play_of(self.ticks.start + *offset as u64) == Some(self.plays[*offset].id)
        };
        let kept = (0..self.plays.len()).rfind(is_true).map_or(0, |last| last + 1);
        let Some(&first_dropped) = self.plays.get(kept) else { return kept > 0 };

        let end = self.ticks.start + kept as u64;
        self.ticks.end = end;
        self.plays.truncate(kept);
        self.happenings.truncate(first_dropped.happenings_before as usize);
        self.headlines.clear();
        self.ticks.clone().for_each(|tick| self.update_headline(tick));
        self.series.iter_mut().for_each(|series| series.truncate(kept));
        end_bars_at(&mut self.states, end);
        end_bars_at(&mut self.actions, end);
        end_bars_at(&mut self.memory_changes, end);
        kept > 0
    }
}

fn end_bars_at<A: Array<Item = Bar>>(bars: &mut SmallVec<A>, end: u64) {
    bars.retain(|bar| bar.ticks.start < end);
    bars.iter_mut().for_each(|bar| bar.ticks.end = bar.ticks.end.min(end));
}

#[derive(Default)]
pub(crate) struct Track {
    /// The pieces by their first ticks. No two overlap.
    pieces: BTreeMap<u64, Piece>,
}

impl Track {
    /// Returns the pieces that hold any of `ticks`, in order.
    pub fn pieces_in(&self, ticks: Range<u64>) -> impl DoubleEndedIterator<Item = &Piece> {
        let first = self.piece_at(ticks.start).map_or(ticks.start, |piece| piece.ticks.start);
        self.pieces.range(first..ticks.end.max(first)).map(|(_, piece)| piece)
    }

    fn piece_at(&self, tick: u64) -> Option<&Piece> {
        let (_, piece) = self.pieces.range(..=tick).next_back()?;
        piece.ticks.contains(&tick).then_some(piece)
    }

    /// Returns what happened in `ticks`, piece by piece.
    pub fn happenings_in(&self, ticks: Range<u64>) -> impl DoubleEndedIterator<Item = &Happening> {
        // What a body hears from a script is filed with the tick before, in which it was said.
        let pieces = self.pieces_in(ticks.start.saturating_sub(1)..ticks.end);
        pieces
            .flat_map(|piece| &piece.happenings)
            .filter(move |happening| ticks.contains(&happening.tick))
    }

    /// Divides time into periods of at least `fewest_ticks`, and returns the most important happening of each in `ticks`.
    pub fn headlines_in(&self, ticks: Range<u64>, fewest_ticks: u64) -> Vec<&Happening> {
        // With a power of two, the periods stay where they are while the history grows.
        let period = fewest_ticks.div_ceil(HEADLINE_TICKS).next_power_of_two() * HEADLINE_TICKS;
        let mut chosen: Vec<&Happening> = Vec::new();
        let mut period_end = 0;
        let mut best_importance = 0;
        for piece in self.pieces_in(ticks.clone()) {
            for headline in &piece.headlines {
                let tick = headline.tick;
                if !ticks.contains(&tick) {
                    continue;
                }
                if tick >= period_end {
                    period_end = (tick + 1).next_multiple_of(period);
                } else if headline.importance > best_importance {
                    chosen.pop();
                } else {
                    continue;
                }
                best_importance = headline.importance;
                chosen.push(&piece.happenings[headline.index as usize]);
            }
        }
        chosen
    }

    /// Returns the bars of the pieces that hold any of `ticks`, each with the ticks that it covers once it has been joined
    /// to its continuations in later pieces. `bars_of` chooses between states and actions.
    pub fn bars_in<'a>(
        &'a self,
        ticks: Range<u64>,
        bars_of: impl Fn(&'a Piece) -> &'a [Bar],
    ) -> impl Iterator<Item = (Range<u64>, &'a Bar)> {
        let mut bars = self.pieces_in(ticks).flat_map(bars_of).peekable();
        std::iter::from_fn(move || {
            let bar = bars.next()?;
            let mut joined = bar.ticks.clone();
            while let Some(rest) = bars.next_if(|next| {
                !next.is_entered
                    && next.ticks.start == joined.end
                    && next.number == bar.number
                    && next.name == bar.name
            }) {
                joined.end = rest.ticks.end;
            }
            Some((joined, bar))
        })
    }

    /// Returns the value that a quantity had at the end of `tick`.
    pub fn value_at(&self, quantity: &Quantity, tick: u64) -> Option<f32> {
        let piece = self.piece_at(tick)?;
        let value = piece.series(quantity)?.value((tick - piece.ticks.start) as usize);
        value.is_finite().then_some(value)
    }

    /// Returns the last of `ticks` in which a slot of memory changed. Returns `None` if none did, or if the track has a
    /// hole that may hide a later one.
    pub fn last_change(&self, slot: &str, ticks: Range<u64>) -> Option<u64> {
        let mut covered_from = ticks.end;
        for piece in self.pieces_in(ticks.clone()).rev() {
            if piece.ticks.end < covered_from {
                return None;
            }
            covered_from = piece.ticks.start;
            let is_wanted = |change: &&Bar| *change.name == *slot && change.ticks.start < ticks.end;
            if let Some(change) = piece.memory_changes.iter().rfind(is_wanted) {
                return Some(change.ticks.end.min(ticks.end) - 1);
            }
        }
        None
    }

    /// Returns the last tick before `tick` in which the body's script ran.
    pub fn last_thought_before(&self, tick: u64) -> Option<u64> {
        self.pieces_in(0..tick).rev().find_map(|piece| {
            let has_thought =
                |earlier: &u64| piece.plays[(earlier - piece.ticks.start) as usize].has_thought;
            (piece.ticks.start..piece.ticks.end.min(tick)).rfind(has_thought)
        })
    }

    /// Returns every quantity that the body has had.
    pub fn quantities(&self) -> BTreeSet<&Quantity> {
        self.pieces
            .values()
            .flat_map(|piece| &piece.series)
            .map(|series| &series.quantity)
            .collect()
    }

    /// Returns the parts of `ticks` that no piece holds.
    pub fn holes_in(&self, ticks: Range<u64>) -> Vec<Range<u64>> {
        let mut holes = Vec::new();
        let mut covered_up_to = ticks.start;
        for piece in self.pieces_in(ticks.clone()) {
            if covered_up_to < piece.ticks.start {
                holes.push(covered_up_to..piece.ticks.start);
            }
            covered_up_to = piece.ticks.end;
        }
        if covered_up_to < ticks.end {
            holes.push(covered_up_to..ticks.end);
        }
        holes
    }

    /// Returns the piece to which `tick` is to be added, which may be a new one. Returns `None` if the track has that tick.
    pub(super) fn piece_to_extend(&mut self, tick: u64) -> Option<&mut Piece> {
        let first_tick = match self.pieces.range(..=tick).next_back() {
            Some((_, piece)) if tick < piece.ticks.end => return None,
            Some((first, piece))
                if tick == piece.ticks.end && !tick.is_multiple_of(PIECE_TICKS) =>
            {
                *first
            }
            _ => tick,
        };
        let empty = || Piece { ticks: tick..tick, ..Piece::default() };
        Some(self.pieces.entry(first_tick).or_insert_with(empty))
    }

    /// Adds a piece in place of those that it overlaps, unless one of them has all of its ticks already.
    pub(super) fn insert(&mut self, piece: Piece) {
        let Range { start, end } = piece.ticks;
        if self.piece_at(start).is_some_and(|old| old.ticks.end >= end) {
            return;
        }
        let overlapped: Vec<u64> = self.pieces_in(start..end).map(|old| old.ticks.start).collect();
        for first_tick in overlapped {
            self.pieces.remove(&first_tick);
        }
        self.pieces.insert(start, piece);
    }

    /// Drops each tick whose play is not the one that `play_of` gives. An edit spoils the ticks at the end, and a full
    /// history drops those at the start, so the ticks between need no look.
    pub(super) fn keep_true_part(&mut self, play_of: impl Fn(u64) -> Option<PlayId>) {
        while let Some(mut last) = self.pieces.last_entry()
            && !last.get_mut().keep_true_part(&play_of)
        {
            last.remove();
        }
        while let Some(mut first) = self.pieces.first_entry()
            && !first.get_mut().keep_true_part(&play_of)
        {
            first.remove();
        }
    }

    pub(super) fn take_all(&mut self) -> Vec<Piece> {
        std::mem::take(&mut self.pieces).into_values().collect()
    }
}
