//! Converts between ticks and seconds. A game's ticks need not be of equal length.

use crate::tools::{replay::History, sandbox::DT, world::World};

/// The clock of one history. A moment is a number of ticks played, and may have a fraction.
#[derive(Clone, Copy)]
pub(crate) struct GameTime<'a>(pub &'a History<dyn World>);

impl GameTime<'_> {
    /// Returns the time at a moment. Outside the played ticks, it goes on at the sandbox's rate.
    pub fn seconds_at(self, moment: f64) -> f64 {
        let first = self.0.ticks().start;
        let Some(last) = self.0.first_unplayed().checked_sub(1).filter(|last| *last >= first)
        else {
            return moment * f64::from(DT);
        };
        let tick = ((moment - 1.0).max(0.0) as u64).clamp(first, last);
        let end_of = |tick| self.0.entry(tick).map_or(0.0, |entry| entry.summary.seconds);
        let past_its_end = moment - (tick + 1) as f64;
        let is_between_ticks = tick < last && past_its_end > 0.0;
        let next_length =
            if is_between_ticks { end_of(tick + 1) - end_of(tick) } else { DT.into() };
        // The first tick starts at 0, whatever rounding says.
        (end_of(tick) + past_its_end * next_length).max(0.0)
    }

    /// Returns the first moment at which the time has reached `seconds`.
    pub fn moment_at(self, seconds: f64) -> f64 {
        let end = self.0.ticks().end as f64;
        let mut earlier = 0.0;
        let mut later = end + 1.0 + (seconds - self.seconds_at(end)).max(0.0) / f64::from(DT);
        while later - earlier > 1e-3 {
            let middle = f64::midpoint(earlier, later);
            if self.seconds_at(middle) < seconds {
                earlier = middle;
            } else {
                later = middle;
            }
        }
        later
    }

    /// Returns the time that is shown after `tick` has been played, as text.
    pub fn text_after(self, tick: u64) -> String {
        format!("{:.2} s", self.seconds_at((tick + 1) as f64))
    }
}
