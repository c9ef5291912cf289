//! A part of a run that can be played again apart from its history, such as on another thread.

use std::{
    ops::Range,
    sync::atomic::{AtomicU64, Ordering},
};

use super::Replayable;

/// Identifies one playing of one tick. A tick gets another id when it is played again after an edit, and so do all the
/// ticks after it. So whatever has been worked out from a tick is still true while that tick has its id.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct PlayId(u64);

impl PlayId {
    /// Returns an id that no tick has had. It is never the default, which stands for a tick that is unplayed.
    pub(super) fn new() -> Self {
        static LAST: AtomicU64 = AtomicU64::new(0);
        Self(LAST.fetch_add(1, Ordering::Relaxed) + 1)
    }
}

/// A keyframe, and the ticks that were played from it.
pub(crate) struct Stretch<W: Replayable + ?Sized> {
    pub keyframe: W::Keyframe,
    /// The tick that comes next after the keyframe.
    pub first_tick: u64,
    /// The ticks before this one are played only to get here.
    pub first_wanted: u64,
    pub plays: Vec<(W::Input, PlayId)>,
}

impl<W: Replayable + ?Sized> Stretch<W> {
    pub fn ticks(&self) -> Range<u64> {
        self.first_tick..self.first_tick + self.plays.len() as u64
    }
}
