//! Holds back the newest ticks of a game that rolls back, until they are likely to stand.
//!
//! Such a game sends most ticks several times. Playing only the last version of each saves going back in every frame.

use std::collections::VecDeque;

use super::follower::MirrorFollower;
use lurcher::live::LiveTick;

/// After so many ticks with no rollback, ticks are no longer held back.
const CALM_TICKS: u64 = 300;

#[derive(Default)]
pub(super) struct SettlingTicks {
    held: VecDeque<LiveTick>,
    /// The number of the tick that comes next, unless the game rolls back.
    expected: u64,
    /// How many ticks are held back: as many as the deepest recent rollback has taken away.
    depth: u64,
    /// The number of the tick from which none is held back.
    calm_from: u64,
}

impl SettlingTicks {
    /// Takes in a tick, and has `follower` play those that have settled.
    pub fn add(&mut self, tick: LiveTick, follower: &mut MirrorFollower) {
        if tick.number < self.expected {
            self.depth = self.depth.max(self.expected - tick.number);
            self.calm_from = self.expected.saturating_add(CALM_TICKS);
            self.held.retain(|held| held.number < tick.number);
            follower.roll_back(tick.number);
        } else if tick.number >= self.calm_from {
            self.depth = 0;
        }
        self.expected = tick.number.saturating_add(1);
        self.held.push_back(tick);

        // While the game plays the ticks again, fewer are held, so none is released twice.
        while self.held.len() as u64 > self.depth
            && let Some(settled) = self.held.pop_front()
        {
            follower.play(settled);
        }
    }

    pub fn release_all(&mut self, follower: &mut MirrorFollower) {
        for tick in self.held.drain(..) {
            follower.play(tick);
        }
    }
}
