//! Measurements for the Time tab: how long each script takes.

use std::{collections::BTreeMap, time::Duration};

use lurcher::BehaviorTime;

/// When so many ticks have been timed, all the totals are halved.
const MAX_TIMED_TICKS: u64 = 120;

/// The time that each behavior has taken in recent ticks.
#[derive(Default)]
pub(crate) struct ScriptTimes {
    pub by_behavior: BTreeMap<String, BehaviorTotals>,
    /// The number of ticks that the totals cover.
    pub ticks: u64,
}

/// How often one behavior was called, and how long those calls took together.
#[derive(Default)]
pub(crate) struct BehaviorTotals {
    pub calls: u64,
    pub spent: Duration,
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
            totals.calls += time.calls;
            totals.spent += time.total;
        }

        if self.ticks >= MAX_TIMED_TICKS {
            self.ticks /= 2;
            self.by_behavior.retain(|_, totals| {
                totals.calls /= 2;
                totals.spent /= 2;
                totals.calls > 0
            });
        }
    }
}
