//! The past of one body in one run. It is kept in pieces, so that any part of it can be filled in or dropped.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::Arc,
};

use super::{
    happening::Happening,
    series::{Quantity, Series},
};
use crate::tools::{replay::PlayId, sandbox::KEYFRAME_TICKS};

/// A piece never goes past a multiple of this many ticks. So none spans a keyframe, but for the history's first.
pub(super) const PIECE_TICKS: u64 = KEYFRAME_TICKS;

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
    pub name: Arc<str>,
    /// The index of a state among its behavior's, or the serial number of an action. A body with no state has `None`.
    pub number: Option<usize>,
}

/// What a body did in some ticks that follow each other.
#[derive(Clone, Debug, Default)]
pub(crate) struct Piece {
    pub ticks: Range<u64>,
    /// The play of the last of those ticks.
    pub(super) last_play: PlayId,
    /// There are none while the body is out of play.
    pub states: Vec<Bar>,
    pub actions: Vec<Bar>,
    pub happenings: Vec<Happening>,
    /// The ticks in which each slot of memory has changed.
    pub(super) memory_changes: Vec<Bar>,
    pub(super) series: Vec<Series>,
}

impl Piece {
    pub fn series(&self, quantity: &Quantity) -> Option<&Series> {
        self.series.iter().find(|series| series.quantity == *quantity)
    }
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
                next.ticks.start == joined.end && next.number == bar.number && next.name == bar.name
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

    /// Removes and returns the pieces for which `is_true` fails. An edit spoils all the pieces after it, and a full
    /// history drops those at the start, so if the first and the last are true then all are.
    pub(super) fn take_untrue(&mut self, is_true: impl Fn(&Piece) -> bool) -> Vec<Piece> {
        let ends = [self.pieces.first_key_value(), self.pieces.last_key_value()];
        if ends.into_iter().flatten().all(|(_, piece)| is_true(piece)) {
            return Vec::new();
        }
        self.pieces.extract_if(.., |_, piece| !is_true(piece)).map(|(_, piece)| piece).collect()
    }

    pub(super) fn take_all(&mut self) -> Vec<Piece> {
        std::mem::take(&mut self.pieces).into_values().collect()
    }
}
