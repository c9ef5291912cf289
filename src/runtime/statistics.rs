//! Counts and times of the runtime's work, for a profiler or a debug overlay.

use std::time::Duration;

use super::{Runtime, batch::CallTimes};

/// Counts of the runtime's work. They depend on caches and threads, so two equal runs may give different counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Statistics {
    /// How many times the calling thread has searched a whole platformer graph, among the graphs that it still holds.
    /// Enemies that share a goal share one search.
    pub route_searches: usize,
    /// How many copies of behaviors the worker threads have loaded. Each copy is a Lua VM.
    pub worker_programs: usize,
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
    /// Each item is a behavior's name, how many times its enemies thought, and the total time that they took. A
    /// behavior has one item for each thread that ran it.
    pub fn take_times(&mut self, keep_timing: bool) -> Vec<(String, u64, Duration)> {
        let mut all_times = Vec::new();
        for worker in &mut self.workers.workers {
            let times = std::mem::replace(&mut worker.times, keep_timing.then(CallTimes::new));
            for (behavior, time) in times.unwrap_or_default() {
                if let Some(program) = self.catalog.programs.get(behavior as usize) {
                    all_times.push((
                        program.schema.layout.behavior.clone(),
                        time.calls,
                        time.total,
                    ));
                }
            }
        }
        all_times
    }
}
