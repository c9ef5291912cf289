//! Counts and times of the runtime's work, for a profiler or a debug overlay.

use std::time::Duration;

use super::{
    Runtime,
    call_times::{CallCounts, CallTimes},
};
use crate::{
    diagnostic::{Diagnostic, Severity},
    script::Program,
};

/// Counts of the runtime's work. They depend on caches and threads, so two equal runs may give different counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many times the calling thread has begun a search for a walker's goal, since the level last changed.
    /// Enemies that share a goal share one search.
    pub route_searches: usize,
    /// How many copies of behaviors the worker threads have loaded. Each copy is a Lua VM.
    pub worker_programs: usize,
    /// How many times enemies have thought, since the runtime was made.
    pub calls: u64,
    /// How many of those calls the batch executor has finished.
    pub batched_calls: u64,
}

/// The time that one behavior's enemies have taken on one thread.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct BehaviorTime {
    /// The name of the behavior.
    pub behavior: String,
    /// How many times its enemies thought.
    pub calls: u64,
    /// The time that those calls took together.
    pub total: Duration,
    /// The same calls, by the state that each began in, in order of name.
    pub states: Vec<StateCalls>,
}

/// How the calls of one state have run.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct StateCalls {
    /// The name of the state.
    pub state: String,
    /// How many calls began in it.
    pub calls: u64,
    /// How many of those the batch executor finished.
    pub batched_calls: u64,
    /// Why others ran in Luau, as a note on the line that prevented batching. A state that is hardly ever batched is
    /// tried only now and then, so keep the last reason until there is another.
    pub reason: Option<Diagnostic>,
}

impl StateCalls {
    fn new(program: &Program, state: u32, counts: CallCounts) -> Option<Self> {
        let reason = counts.fallback.map(|(fallback, _)| {
            let has_line = fallback.has_line();
            let note = program
                .blame(fallback.site, fallback.reason.to_problem())
                .with_severity(Severity::Note);
            if has_line {
                note
            } else {
                Diagnostic::new(Severity::Note, &note.file, note.message).with_help(note.help)
            }
        });
        Some(Self {
            state: program.schema.layout.states.get(state as usize)?.clone(),
            calls: counts.batched + counts.in_luau,
            batched_calls: counts.batched,
            reason,
        })
    }
}

impl Runtime {
    /// Counts the work that the runtime has done.
    pub fn statistics(&self) -> Statistics {
        Statistics {
            route_searches: self.workers.workers[0].scratch.nav_cache.tables_built(),
            worker_programs: self.workers.program_count(),
            calls: self.call_totals.batched + self.call_totals.in_luau,
            batched_calls: self.call_totals.batched,
        }
    }

    /// Returns the time that scripts have taken since the last call, and turns timing on or off for the ticks to come.
    /// Timing is off at first, because it reads the clock twice for each gang, and for each call in Luau.
    ///
    /// A behavior has one item for each thread that ran it.
    pub fn take_times(&mut self, keep_timing: bool) -> Vec<BehaviorTime> {
        let mut all_times = Vec::new();
        for worker in &mut self.workers.workers {
            let times = std::mem::replace(&mut worker.times, keep_timing.then(CallTimes::new));
            for (behavior, time) in times.unwrap_or_default() {
                if let Some(program) = self.catalog.programs.get(behavior as usize) {
                    let states: Vec<_> = time
                        .states
                        .into_iter()
                        .filter_map(|(state, counts)| StateCalls::new(program, state, counts))
                        .collect();
                    all_times.push(BehaviorTime {
                        behavior: program.schema.layout.behavior.clone(),
                        calls: states.iter().map(|state| state.calls).sum(),
                        total: time.total,
                        states,
                    });
                }
            }
        }
        all_times
    }
}
