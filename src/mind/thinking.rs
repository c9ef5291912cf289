//! Decides on which ticks a mind thinks, which means that its script runs.
//!
//! A mind thinks on every tick, unless it has a think rate or is asleep. On a tick that it skips,
//! it repeats the lasting parts of its last intent.

use super::{Mind, NavState, Schema, TIME_SLACK, ThinkSchedule};
use crate::api::{Body, BodyId, Intent};

impl Mind {
    /// Returns how many times per second the mind thinks, or `None` if it thinks on every tick.
    #[inline]
    pub fn think_rate(&self, schema: &Schema) -> Option<f32> {
        self.schedule.as_ref().and_then(|schedule| schedule.rate).or(schema.think_rate)
    }

    /// Returns the think rate that applies now. A walker that is taking a link has none.
    #[inline]
    fn present_rate(&self, schema: &Schema) -> Option<f32> {
        let is_busy = |nav_state: &NavState| nav_state.walker.needs_every_tick;
        self.think_rate(schema).filter(|_| !self.nav_state.as_deref().is_some_and(is_busy))
    }

    /// Sets a think rate in place of the behavior's. With `None`, the behavior's rate applies.
    pub fn set_think_rate(&mut self, rate: Option<f32>) {
        if self.schedule.as_ref().and_then(|schedule| schedule.rate) != rate {
            let fresh =
                || Box::new(ThinkSchedule { thought_at: self.time, ..ThinkSchedule::default() });
            self.schedule.get_or_insert_with(fresh).rate = rate;
        }
    }

    /// Returns the intent to repeat if the mind skips the coming tick of `dt` seconds, or `None` if
    /// the mind must think.
    #[inline]
    pub fn intent_to_repeat(&self, schema: &Schema, id: BodyId, dt: f32) -> Option<&Intent> {
        let schedule = self.schedule.as_ref()?;
        if !schedule.may_skip || self.next_state.is_some() {
            return None;
        }

        let now = self.time + f64::from(dt);
        let is_between_thoughts = self.present_rate(schema).map(f64::from).is_some_and(|rate| {
            // Each enemy thinks at its own phase of the period, so that a crowd's work is spread
            // over ticks. Steps of the golden ratio spread ids evenly, consecutive or not.
            let phase = id.0.wrapping_mul(0x9e37_79b9_7f4a_7c15) as f64 / u64::MAX as f64;
            let period_at = |time: f64| (time * rate + phase) as u64;
            f64::from(dt) * rate < 0.999 && period_at(now) == period_at(self.time)
        });
        let skips =
            is_between_thoughts || schedule.sleeps_until.is_some_and(|end| now + TIME_SLACK < end);
        skips.then_some(&schedule.held_intent)
    }

    /// For a mind that is thinking, returns the seconds until it next thinks if nothing wakes it,
    /// and the seconds since it last thought. Both are at least `dt`.
    #[inline]
    pub fn think_intervals(&self, schema: &Schema, dt: f32) -> (f32, f32) {
        let until_next = self.present_rate(schema).map_or(dt, |rate| dt.max(rate.recip()));
        let since_last = match &self.schedule {
            Some(schedule) => dt.max((self.time - schedule.thought_at) as f32),
            None => dt,
        };
        (until_next, since_last)
    }

    /// Records that the mind has just thought and produced `intent`. `sleep` is the number of
    /// seconds for which the script asked to sleep, if it did.
    pub fn finish_thinking(&mut self, schema: &Schema, intent: &Intent, sleep: Option<f32>) {
        if sleep.is_none() && self.think_rate(schema).is_none() {
            self.schedule = None;
            return;
        }

        let now = self.time;
        let schedule = self.schedule.get_or_insert_default();
        schedule.thought_at = now;
        schedule.may_skip = true;
        schedule.sleeps_until = sleep.map(|seconds| now + f64::from(seconds));

        // An impulse, a jump, an action or a request happens once, so it is not held. Every field is named
        // here, so that the compiler asks about a new one.
        let Intent {
            force,
            velocity,
            facing,
            run,
            climb,
            aim,
            impulse: _,
            jump: _,
            started_actions: _,
            hold_jump: _,
            dash: _,
            link: _,
            rise,
            ref telegraph,
            requests: _,
        } = *intent;
        let telegraph = telegraph.clone();
        schedule.held_intent = Intent {
            force,
            velocity,
            facing,
            run,
            climb,
            aim,
            rise,
            telegraph,
            ..Intent::default()
        };
    }

    /// Notes the intent that a thought has ended with, which may differ from what `follow` asked for.
    pub fn note_thought(&mut self, intent: &Intent) {
        let Some(nav_state) = &mut self.nav_state else { return };
        let walker = &mut nav_state.walker;
        match &mut walker.last_step {
            Some(step) if step.time == self.time => {
                step.run = intent.run.unwrap_or(0.0);
                step.climb = intent.climb.unwrap_or(0.0);
                step.pressed_button = intent.jump.is_some() || intent.dash;
            }
            _ => walker.needs_every_tick = false,
        }
    }

    /// Keeps the button of the script's own jump down in `intent`, until the jump is high enough.
    #[inline]
    pub fn hold_jump(&mut self, body: &Body, gravity: f32, intent: &mut Intent) {
        let Some(nav_state) = &mut self.nav_state else { return };
        let held_jump = &mut nav_state.walker.held_jump;
        let cut = body.movement().jump_cut;
        *held_jump = held_jump.filter(|jump| {
            intent.jump.is_some()
                || jump.must_stay_down(body.position.y, body.velocity.y, cut, gravity)
        });
        intent.hold_jump |= held_jump.is_some();
    }

    /// Makes the mind think on its next tick.
    pub fn wake(&mut self) {
        if let Some(schedule) = &mut self.schedule {
            schedule.may_skip = false;
            schedule.sleeps_until = None;
        }
    }

    /// Wakes the mind if it is asleep. A mind that is only between thoughts keeps waiting.
    pub fn end_sleep(&mut self) {
        if self.is_asleep() {
            self.wake();
        }
    }

    /// Returns whether the script has asked to sleep, and has no change of state pending.
    pub fn is_asleep(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.sleeps_until.is_some())
            && self.next_state.is_none()
    }

    /// Returns the mind's time at its latest thought.
    pub fn thought_at(&self) -> f64 {
        self.schedule.as_ref().map_or(self.time, |schedule| schedule.thought_at)
    }

    /// Returns whether the mind skipped its last tick, and only repeated an intent.
    pub fn skipped_last_tick(&self) -> bool {
        self.schedule.as_ref().is_some_and(|schedule| schedule.thought_at != self.time)
    }
}
