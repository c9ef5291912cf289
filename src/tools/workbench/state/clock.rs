//! Turns the window's uneven frames into whole ticks.

use std::time::{Duration, Instant};

use crate::tools::sandbox::TICKS_PER_SECOND;

/// The most ticks that a frame plays. After a longer stall the game resumes where it was, and does
/// not race to catch up.
const MAX_TICKS_OWED: f64 = 15.0;
/// The most time that a frame spends on ticks. A scenario too heavy for real time slows down, and
/// leaves the window usable.
const MAX_WORK: Duration = Duration::from_millis(100);

/// Decides how many ticks each frame plays.
#[derive(Clone, Copy)]
pub(crate) struct PlaybackClock {
    /// The seconds of game time that pass in each real second.
    pub speed: f64,
    pub is_paused: bool,
    /// The time of the last frame in seconds, if the game was playing then.
    last_frame: Option<f64>,
    /// The ticks that are due and have not been played, with the fraction of the next one.
    ticks_owed: f64,
}

impl Default for PlaybackClock {
    fn default() -> Self {
        Self { speed: 1.0, is_paused: false, last_frame: None, ticks_owed: 0.0 }
    }
}

impl PlaybackClock {
    /// Calls `step` for each tick that is due by `now`, in seconds. The clock pauses if `step`
    /// returns false.
    pub fn run_until(&mut self, now: f64, mut step: impl FnMut() -> bool) {
        if self.is_paused {
            self.rest();
            return;
        }

        let last_frame = self.last_frame.replace(now).unwrap_or(now);
        let passed = (now - last_frame) * TICKS_PER_SECOND * self.speed;
        self.ticks_owed = (self.ticks_owed + passed).min(MAX_TICKS_OWED);

        let started = Instant::now();
        while self.ticks_owed >= 1.0 - 1e-6 && started.elapsed() < MAX_WORK {
            self.ticks_owed -= 1.0;
            if !step() {
                self.is_paused = true;
                self.ticks_owed = 0.0;
            }
        }
    }

    /// Lets a frame go by in which the clock keeps no time.
    pub fn rest(&mut self) {
        self.last_frame = None;
        self.ticks_owed = 0.0;
    }

    /// Returns how far along their last step bodies are drawn, from 0 to 1. In a pause it is 0, so
    /// bodies stand where the enemies saw them.
    pub fn interpolation(&self) -> f32 {
        self.ticks_owed.clamp(0.0, 1.0) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Returns how many ticks are played by frames at these times, in seconds.
    fn ticks(frames: impl Iterator<Item = f64>) -> u32 {
        let mut clock = PlaybackClock::default();
        let mut ticks = 0;
        for now in frames {
            clock.run_until(now, || {
                ticks += 1;
                true
            });
        }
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
