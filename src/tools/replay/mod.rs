//! History, seeking and the sync test, for any world that can step, save and restore.

mod history;
mod sync;
#[cfg(test)]
mod tests;

pub(crate) use history::{Entry, History};
pub(crate) use sync::{Desync, SyncCheck};

pub(crate) trait World {
    /// All that comes from outside in one tick.
    type Input;
    type Keyframe;
    /// What is kept of each tick, to show without going there.
    type Summary: Default;

    /// A keyframe is kept at each multiple of this.
    const KEYFRAME_TICKS: u64;

    /// How many ticks it has played.
    fn tick(&self) -> u64;
    fn play(&mut self, input: &Self::Input);
    fn save(&self) -> Self::Keyframe;
    fn restore(&mut self, keyframe: &Self::Keyframe);
    /// Of the tick that it has just played.
    fn fingerprint(&self) -> u32;
    fn summary(&self, input: &Self::Input) -> Self::Summary;
    /// Each value that it holds, under the name of its owner and its own.
    fn values(&self) -> Vec<([String; 2], String)>;
    /// Roughly how much memory these take.
    fn bytes(entry: &Entry<Self>, keyframe: Option<&Self::Keyframe>) -> usize;
}
