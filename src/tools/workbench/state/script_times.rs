//! Measurements for the Time tab: how long each script takes, and how its states have run.

use std::{collections::BTreeMap, time::Duration};

use lurcher::{BehaviorTime, Diagnostic};

/// When so many ticks have been timed, all the totals are halved.
const MAX_TIMED_TICKS: u64 = 120;

/// The time that each behavior has taken in recent ticks.
#[derive(Default)]
pub(crate) struct ScriptTimes {
    pub by_behavior: BTreeMap<String, BehaviorTotals>,
    /// The number of ticks that the totals cover.
    pub ticks: u64,
}

/// How long one behavior's calls took together, and how often each of its states was called.
#[derive(Default)]
pub(crate) struct BehaviorTotals {
    pub spent: Duration,
    pub states: BTreeMap<String, StateTotals>,
}

#[derive(Default)]
pub(crate) struct StateTotals {
    pub all: u64,
    pub batched: u64,
    /// The last reason that the runtime has given for a call in Luau.
    pub reason: Option<Diagnostic>,
}

impl ScriptTimes {
    /// Adds each behavior's calls and time in one tick. Each second, what came before counts for
    /// half.
    pub(super) fn add_tick(&mut self, times: Vec<BehaviorTime>) {
        if !times.is_empty() {
            self.ticks += 1;
        }
        for time in times {
            let totals = self.by_behavior.entry(time.behavior).or_default();
            totals.spent += time.total;
            for state in time.states {
                let calls = totals.states.entry(state.state).or_default();
                calls.all += state.calls;
                calls.batched += state.batched_calls;
                calls.reason = state.reason.or(calls.reason.take());
            }
        }

        if self.ticks >= MAX_TIMED_TICKS {
            self.ticks /= 2;
            self.by_behavior.retain(|_, totals| {
                totals.spent /= 2;
                totals.states.retain(|_, calls| {
                    let in_luau = (calls.all - calls.batched) / 2;
                    calls.batched /= 2;
                    calls.all = calls.batched + in_luau;
                    calls.all > 0
                });
                !totals.states.is_empty()
            });
        }
    }
}
