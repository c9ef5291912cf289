//! Thinking less often than each tick.

use serde::{Deserialize, Serialize};

use super::{Mind, Schema, TIME_SLACK};
use crate::api::{BodyId, Intent, Limits};

/// The part of a mind that has a rate or sleeps. Times are on the mind's own clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Pace")]
#[serde(default)]
pub(crate) struct ThinkSchedule {
    /// Set by the game, in place of its behavior's.
    pub rate: Option<f32>,
    thought_at: f64,
    sleeps_until: Option<f64>,
    /// Whether it may skip ticks. It may not before its first thought, nor once it has news.
    is_settled: bool,
    /// What lasts of its last intent.
    held: Intent,
}

impl ThinkSchedule {
    pub fn is_finite(&self) -> bool {
        let Intent { force, velocity, facing, run, climb, aim, .. } = self.held;
        self.rate.is_none_or(|rate| Limits::THINK_RATES.contains(&rate))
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
        self.schedule.as_ref().and_then(|schedule| schedule.rate).or(schema.think_rate)
    }

    pub fn set_think_rate(&mut self, rate: Option<f32>) {
        if self.schedule.as_ref().and_then(|schedule| schedule.rate) != rate {
            let fresh =
                || Box::new(ThinkSchedule { thought_at: self.time, ..ThinkSchedule::default() });
            self.schedule.get_or_insert_with(fresh).rate = rate;
        }
    }

    /// The intent to repeat, if it does not think in a tick of `dt` seconds.
    #[inline]
    pub fn held(&self, schema: &Schema, id: BodyId, dt: f32) -> Option<&Intent> {
        let schedule =
            self.schedule.as_ref().filter(|schedule| schedule.is_settled && self.next.is_none())?;
        let now = self.time + f64::from(dt);
        let is_off_beat = self.think_rate(schema).map(f64::from).is_some_and(|rate| {
            // Steps of the golden ratio spread ids evenly, whether or not they come in a row.
            let phase = id.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) as f64 / u64::MAX as f64;
            let beat = |time: f64| (time * rate + phase) as u64;
            f64::from(dt) * rate < 0.999 && beat(now) == beat(self.time)
        });
        let rests = is_off_beat || schedule.sleeps_until.is_some_and(|end| now + TIME_SLACK < end);
        rests.then_some(&schedule.held)
    }

    /// While it thinks: the seconds until it does so again, if nothing wakes it, and those since it last did.
    #[inline]
    pub fn spans(&self, schema: &Schema, dt: f32) -> (f32, f32) {
        let ahead = self.think_rate(schema).map_or(dt, |rate| dt.max(rate.recip()));
        (
            ahead,
            self.schedule
                .as_ref()
                .map_or(dt, |schedule| dt.max((self.time - schedule.thought_at) as f32)),
        )
    }

    /// After a thought, which may have asked to `sleep` for some seconds.
    pub fn rest(&mut self, schema: &Schema, intent: &Intent, sleep: Option<f32>) {
        if sleep.is_none() && self.think_rate(schema).is_none() {
            self.schedule = None;
            return;
        }
        let (Intent { force, velocity, facing, run, climb, aim, .. }, now) =
            (intent.clone(), self.time);
        let schedule = self.schedule.get_or_insert_default();
        (schedule.thought_at, schedule.is_settled) = (now, true);
        schedule.sleeps_until = sleep.map(|seconds| now + f64::from(seconds));
        schedule.held = Intent { force, velocity, facing, run, climb, aim, ..Intent::default() };
    }

    /// Has it think in its next tick.
    pub fn wake(&mut self) {
        self.schedule
            .iter_mut()
            .for_each(|schedule| (schedule.is_settled, schedule.sleeps_until) = (false, None));
    }

    /// Ends a sleep. One that only waits for its beat goes on waiting.
    pub fn end_sleep(&mut self) {
        if self.is_asleep() {
            self.wake();
        }
    }

    pub fn is_asleep(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.sleeps_until.is_some())
            && self.next.is_none()
    }

    /// Whether its last tick only repeated an intent.
    pub fn has_rested(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.thought_at != self.time)
    }
}
