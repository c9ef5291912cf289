//! The run that an edit has replaced, which is kept for comparison.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use super::{PlayId, Replayable, Stretch};

/// How one tick came out before an edit.
pub(super) struct GhostTick<W: Replayable + ?Sized> {
    pub fingerprint: u32,
    pub summary: W::Summary,
    pub play_id: PlayId,
    /// What it takes to play the tick again as it was, if it had been played at all.
    pub stretch: Option<Arc<Stretch<W>>>,
}

pub(crate) struct Ghost<W: Replayable + ?Sized> {
    pub(super) ticks: BTreeMap<u64, GhostTick<W>>,
}

impl<W: Replayable + ?Sized> Default for Ghost<W> {
    fn default() -> Self {
        Self { ticks: BTreeMap::new() }
    }
}

impl<W: Replayable + ?Sized> Ghost<W> {
    pub fn is_empty(&self) -> bool {
        self.ticks.is_empty()
    }

    /// Returns the range from the ghost's first tick to its last. It may lack some of the ticks between them.
    pub fn ticks(&self) -> Range<u64> {
        match (self.ticks.first_key_value(), self.ticks.last_key_value()) {
            (Some((first, _)), Some((last, _))) => *first..last + 1,
            _ => 0..0,
        }
    }

    pub fn summary(&self, tick: u64) -> Option<&W::Summary> {
        self.ticks.get(&tick).map(|ghost| &ghost.summary)
    }

    pub fn play_id(&self, tick: u64) -> Option<PlayId> {
        self.ticks.get(&tick).map(|ghost| ghost.play_id)
    }

    /// Returns the stretch that holds the first of `ticks` that the ghost can play again.
    pub fn first_stretch_in(&self, ticks: Range<u64>) -> Option<&Arc<Stretch<W>>> {
        self.ticks.range(ticks).find_map(|(_, ghost)| ghost.stretch.as_ref())
    }
}
