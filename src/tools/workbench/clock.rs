//! Turns the window's uneven frames into whole ticks.

use std::time::{Duration, Instant};

use crate::tools::sandbox::TICKS_PER_SECOND;

/// After a longer stall the game resumes where it was, and does not race to catch up.
const MAX_TICKS_OWED: f64 = 15.0;
/// A scenario too heavy for real time slows down, and leaves the window usable.
const MAX_WORK: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(crate) struct Clock {
    /// Game time for each second.
    pub speed: f64,
    pub is_paused: bool,
    /// When the last frame was, if it was playing then.
    last: Option<f64>,
    ticks_owed: f64,
}

impl Default for Clock {
    fn default() -> Self {
        Self { speed: 1.0, is_paused: false, last: None, ticks_owed: 0.0 }
    }
}

impl Clock {
    /// Calls `step` for each tick that is due by `now`, in seconds. It pauses if that gives false.
    pub fn run_until(&mut self, now: f64, mut step: impl FnMut() -> bool) {
        let last = std::mem::replace(&mut self.last, (!self.is_paused).then_some(now));
        if self.is_paused {
            self.ticks_owed = 0.0;
            return;
        }
        let passed = (now - last.unwrap_or(now)) * TICKS_PER_SECOND * self.speed;
        self.ticks_owed = (self.ticks_owed + passed).min(MAX_TICKS_OWED);
        let started = Instant::now();
        while self.ticks_owed >= 1.0 - 1e-6 && started.elapsed() < MAX_WORK {
            self.ticks_owed -= 1.0;
            if !step() {
                (self.is_paused, self.ticks_owed) = (true, 0.0);
            }
        }
    }

    /// How far bodies are drawn along their last step, from 0 to 1. In a pause they stand where
    /// the enemies saw them.
    pub fn blend(&self) -> f32 {
        self.ticks_owed.clamp(0.0, 1.0) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ticks(frames: impl Iterator<Item = f64>) -> u32 {
        let (mut clock, mut ticks) = (Clock::default(), 0);
        frames.for_each(|now| {
            clock.run_until(now, || {
                ticks += 1;
                true
            })
        });
        ticks
    }

    #[test]
    fn two_seconds_are_120_ticks_at_any_frame_rate() {
        for rate in [30, 60, 144] {
            assert_eq!(ticks((0..=2 * rate).map(|frame| f64::from(frame) / f64::from(rate))), 120);
        }
    }

    #[test]
    fn a_stall_of_three_seconds_is_a_quarter_of_a_second() {
        assert_eq!(ticks([0.0, 3.0, 3.1].into_iter()), 15 + 6);
    }
}
