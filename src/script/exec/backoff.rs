//! Keeps the batch executor from starting calls that it hardly ever finishes. This changes no result, only the time
//! that a tick takes.

use crate::script::batched::LaneSet;

/// A state rests once most of its lanes have fallen back in this many gangs that come close together.
const FAILURES_BEFORE_REST: u32 = 4;
/// Failures count as close together if no more gangs than this are between them.
const MAX_GANGS_BETWEEN_FAILURES: u64 = 3;
/// A state rests for this many of its behavior's gangs, and is then tried again.
const REST_GANGS: u64 = 15;

pub(super) struct Backoff {
    /// The number of the behavior's gang that is running.
    gang: u64,
    /// No state rests from this gang on.
    all_rested_at: u64,
    states: Vec<StateRecord>,
}

#[derive(Clone, Default)]
struct StateRecord {
    failures: u32,
    /// The first gang after the state's last failure in which it is tried.
    tried_again_at: u64,
}

impl Backoff {
    pub fn new(state_count: usize) -> Self {
        Self { gang: 0, all_rested_at: 0, states: vec![StateRecord::default(); state_count] }
    }

    /// Begins a gang, and returns those of its lanes whose states are not resting.
    #[inline]
    pub fn begin_gang(&mut self, lanes: LaneSet, state_of: impl Fn(usize) -> u32) -> LaneSet {
        self.gang += 1;
        if self.gang >= self.all_rested_at {
            return lanes;
        }
        lanes.those(|lane| self.gang >= self.states[state_of(lane) as usize].tried_again_at)
    }

    /// Records that most of a state's lanes have fallen back in this gang.
    pub fn record_failure(&mut self, state: u32) {
        let record = &mut self.states[state as usize];
        let is_close = self.gang <= record.tried_again_at + MAX_GANGS_BETWEEN_FAILURES;
        record.failures = if is_close { record.failures.saturating_add(1) } else { 1 };
        let rest = if record.failures >= FAILURES_BEFORE_REST { REST_GANGS } else { 0 };
        record.tried_again_at = self.gang + 1 + rest;
        self.all_rested_at = self.all_rested_at.max(record.tried_again_at);
    }
}
