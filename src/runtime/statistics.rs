//! Counts of the runtime's work, for a profiler or a debug overlay.

use super::Runtime;

/// Counts of the runtime's work. They depend on caches and threads, so two equal runs may give different ones.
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
            route_searches: self.workers.workers[0].scratch.nav_cache.searches(),
            worker_programs: self.workers.program_count(),
        }
    }
}
