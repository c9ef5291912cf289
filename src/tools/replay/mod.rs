//! History, seeking and the sync test, for any deterministic simulation that can step, save and restore.
//!
//! A simulation implements the trait in this file, and the rest of the folder calls it "the world".
//!
//! - `history` keeps each tick's input, with a keyframe now and then, so that it can take the world to any tick.
//!   `thinning` chooses the keyframes that it can do without, and `ghost` is the run that an edit has replaced.
//! - `stretch` is a part of either run that can be played on another thread.
//! - `sync_check` plays one tick twice, to find state that a keyframe fails to restore.

mod ghost;
mod history;
mod stretch;
mod sync_check;
#[cfg(test)]
mod tests;
mod thinning;

pub(crate) use history::{History, HistoryEntry, PlayedTick};
pub(crate) use stretch::{PlayId, Stretch};
pub(crate) use sync_check::{Desync, SyncCheck};

/// A simulation that gives the same result whenever it plays the same inputs from the same keyframe.
pub(crate) trait Replayable {
    /// Everything that comes from outside in one tick.
    type Input: Clone;
    /// A copy of the whole state.
    type Keyframe: Clone;
    /// What the history keeps of each tick, so that the tick can be shown without seeking to it.
    type Summary: Clone + Default;

    /// The history keeps a keyframe at each multiple of this many ticks.
    const KEYFRAME_TICKS: u64;

    /// Returns how many ticks have been played, which is also the number of the next tick.
    fn tick(&self) -> u64;
    /// Plays one tick.
    fn play(&mut self, input: &Self::Input);
    fn save(&self) -> Self::Keyframe;
    fn restore(&mut self, keyframe: &Self::Keyframe);
    /// Returns a short hash of the state after the last tick.
    fn fingerprint(&self) -> u32;
    /// Summarizes the last tick, which was played with `input`.
    fn summary(&self, input: &Self::Input) -> Self::Summary;
    /// Returns the values that the sync test compares, in a fixed order.
    fn compared_values(&self) -> Vec<ComparedValue>;
    /// Returns roughly how many bytes of memory `entry` and `keyframe` take together.
    fn estimate_bytes(entry: &HistoryEntry<Self>, keyframe: Option<&Self::Keyframe>) -> usize;
}

/// One value of a world's state, written out so that the sync test can compare it and print it.
#[derive(PartialEq)]
pub(crate) struct ComparedValue {
    /// The name of the body that the value belongs to.
    pub owner: String,
    pub name: String,
    pub text: String,
}
