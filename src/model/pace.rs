//! Thinking less often than each tick.

use std::ops::RangeInclusive;

use serde::{Deserialize, Serialize};

use super::{BodyId, Intent, Mind, Schema, TIME_SLACK};

/// The part of a mind that has a rate or sleeps. Times are on the mind's own clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Pace {
    /// Set by the game, in place of its behavior's.
    pub rate: Option<f32>,
    thought_at: f64,
    sleeps_until: Option<f64>,
    /// Whether it may skip ticks. It may not before its first thought, nor once it has news.
    is_settled: bool,
    /// What lasts of its last intent.
    held: Intent,
}

impl Pace {
    pub const RATES: RangeInclusive<f32> = 0.01..=1000.0;
    pub const BAD_RATE: &str = "`think_rate` must be from 0.01 to 1,000 times a second";

    pub fn is_finite(&self) -> bool {
        let Intent { force, velocity, facing, run, climb, aim, .. } = self.held;
        self.rate.is_none_or(|rate| Self::RATES.contains(&rate))
            && self.sleeps_until.into_iter().chain([self.thought_at]).all(f64::is_finite)
            && [Some(force), velocity, facing, aim]
                .into_iter()
                .flatten()
                .all(|vector| vector.is_finite())
            && [run, climb].into_iter().flatten().all(f32::is_finite)
    }
}

impl Mind {
    #[inline]
    pub fn think_rate(&self, schema: &Schema) -> Option<f32> {
        self.pace.as_ref().and_then(|pace| pace.rate).or(schema.think_rate)
    }

    pub fn set_think_rate(&mut self, rate: Option<f32>) {
        if self.pace.as_ref().and_then(|pace| pace.rate) != rate {
            let fresh = || Box::new(Pace { thought_at: self.time, ..Pace::default() });
            self.pace.get_or_insert_with(fresh).rate = rate;
        }
    }

    /// The intent to repeat, if it does not think in a tick of `dt` seconds.
    #[inline]
    pub fn held(&self, schema: &Schema, id: BodyId, dt: f32) -> Option<&Intent> {
        let pace = self.pace.as_ref().filter(|pace| pace.is_settled && self.next.is_none())?;
        let now = self.time + f64::from(dt);
        let is_off_beat = self.think_rate(schema).map(f64::from).is_some_and(|rate| {
            // Steps of the golden ratio spread ids evenly, whether or not they come in a row.
            let phase = id.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) as f64 / u64::MAX as f64;
            let beat = |time: f64| (time * rate + phase) as u64;
            f64::from(dt) * rate < 0.999 && beat(now) == beat(self.time)
        });
        let rests = is_off_beat || pace.sleeps_until.is_some_and(|end| now + TIME_SLACK < end);
        rests.then_some(&pace.held)
    }

    /// While it thinks: the seconds until it does so again, if nothing wakes it, and those since it last did.
    #[inline]
    pub fn spans(&self, schema: &Schema, dt: f32) -> (f32, f32) {
        let ahead = self.think_rate(schema).map_or(dt, |rate| dt.max(rate.recip()));
        (ahead, self.pace.as_ref().map_or(dt, |pace| dt.max((self.time - pace.thought_at) as f32)))
    }

    /// After a thought, which may have asked to `sleep` for some seconds.
    pub fn rest(&mut self, schema: &Schema, intent: &Intent, sleep: Option<f32>) {
        if sleep.is_none() && self.think_rate(schema).is_none() {
            self.pace = None;
            return;
        }
        let (Intent { force, velocity, facing, run, climb, aim, .. }, now) =
            (intent.clone(), self.time);
        let pace = self.pace.get_or_insert_default();
        (pace.thought_at, pace.is_settled) = (now, true);
        pace.sleeps_until = sleep.map(|seconds| now + f64::from(seconds));
        pace.held = Intent { force, velocity, facing, run, climb, aim, ..Intent::default() };
    }

    /// Has it think in its next tick.
    pub fn wake(&mut self) {
        self.pace.iter_mut().for_each(|pace| (pace.is_settled, pace.sleeps_until) = (false, None));
    }

    /// Ends a sleep. One that only waits for its beat goes on waiting.
    pub fn rouse(&mut self) {
        if self.is_asleep() {
            self.wake();
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.pace.as_ref().is_some_and(|pace| pace.sleeps_until.is_some()) && self.next.is_none()
    }

    /// Whether its last tick only repeated an intent.
    pub fn has_rested(&self) -> bool {
        self.pace.as_ref().is_some_and(|pace| pace.thought_at != self.time)
    }
}
