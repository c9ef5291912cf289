//! Counts and times of the runtime's work, for a profiler or a debug overlay.

use std::time::Duration;

use super::{Runtime, batch::CallTimes};

/// Counts of the runtime's work. They depend on caches and threads, so two equal runs may give different counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many times the calling thread has begun a search for a walker's goal, since the level last changed.
    /// Enemies that share a goal share one search.
    pub route_searches: usize,
    /// How many copies of behaviors the worker threads have loaded. Each copy is a Lua VM.
    pub worker_programs: usize,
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
}

impl Runtime {
    /// Counts the work that the runtime has done.
    pub fn statistics(&self) -> Statistics {
        Statistics {
            route_searches: self.workers.workers[0].scratch.nav_cache.tables_built(),
            worker_programs: self.workers.program_count(),
        }
    }

    /// Returns the time that scripts have taken since the last call, and turns timing on or off for the ticks to come.
    /// Timing is off at first, because it reads the clock twice for each enemy.
    ///
    /// A behavior has one item for each thread that ran it.
    pub fn take_times(&mut self, keep_timing: bool) -> Vec<BehaviorTime> {
        let mut all_times = Vec::new();
        for worker in &mut self.workers.workers {
            let times = std::mem::replace(&mut worker.times, keep_timing.then(CallTimes::new));
            for (behavior, time) in times.unwrap_or_default() {
                if let Some(program) = self.catalog.programs.get(behavior as usize) {
                    all_times.push(BehaviorTime {
                        behavior: program.schema.layout.behavior.clone(),
                        calls: time.calls,
                        total: time.total,
                    });
                }
            }
        }
        all_times
    }
}
