//! A mind's named timers, which `me:set_timer` and `me:cooldown` start.

use std::sync::Arc;

/// The seconds by which a wait may fall short and still end, since time is a sum of rounded steps.
pub(crate) const TIME_SLACK: f64 = 1e-5;

/// The timers that a mind has started.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Timers {
    /// Each timer's name, and the time on the mind's own clock at which the timer runs out.
    pub ends: Vec<(Arc<str>, f64)>,
}

impl Timers {
    /// Returns the seconds left at time `now`, or zero if the timer has run out or was never
    /// started.
    pub fn seconds_left(&self, name: &str, now: f64) -> f64 {
        match self.ends.iter().find(|(timer, _)| **timer == *name) {
            Some((_, end)) if end - now > TIME_SLACK => end - now,
            _ => 0.0,
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.ends.iter().all(|(_, end)| end.is_finite())
    }
}
