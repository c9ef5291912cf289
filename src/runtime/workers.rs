//! The threads that run shards in parallel, each with Lua VMs and pathfinding data of its own.
//!
//! Only the calling thread may use the game, and only in order of id. So when a script asks the game anything here, its
//! call is undone, and the rest of its shard is deferred. The tick finishes such shards afterward, in order.

use std::sync::Mutex;

use arrayvec::ArrayVec;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::{
    call_times::CallTimes, config::Executor, gang_thinker::GangThinker,
    program_source::ProgramSource, shard::Shard,
};
use crate::{
    api::{Frame, GameQueries, Limits},
    nav::NavCache,
    script::{
        DeferringGame, ExecutorScratch, Program, ShardContext, ShardOutput, SharedState,
        WorkerScratch,
    },
    space::{FrameIndex, Terrain},
};

/// No thread is woken for this many minds or fewer, because waking one costs about as much as running a shard.
pub(super) const PARALLEL_THRESHOLD: usize = 512;

/// A thread takes up to this many shards at a time. They are next to each other in memory, so it can read ahead.
const MAX_SHARDS_PER_TURN: usize = 16;

type Turn<'a> = ArrayVec<(Shard<'a>, &'a mut ShardOutput), MAX_SHARDS_PER_TURN>;

/// A worker thread gets as much stack as a main thread has, for scripts that nest deeply.
const STACK_BYTES: usize = 8 << 20;

/// What one thread keeps from tick to tick. Each worker is aligned to cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub scratch: WorkerScratch,
    pub executor_scratch: ExecutorScratch,
    /// The time spent in each behavior, or `None` while timing is off.
    pub times: Option<CallTimes>,
    /// This worker's copy of each program of the catalog, or `None` for one that it has not needed yet.
    program_copies: Vec<Option<Program>>,
}

pub(super) struct WorkerPool {
    /// One worker for each thread. The first belongs to the calling thread.
    pub workers: Vec<Worker>,
    /// The other threads. They are started by the first tick that has enough enemies.
    threads: Option<ThreadPool>,
}

/// What every thread reads in one tick.
#[derive(Clone, Copy)]
pub(super) struct TickInputs<'a> {
    pub frame: &'a Frame,
    pub frame_index: &'a FrameIndex,
    pub terrain: &'a Terrain,
    pub limits: &'a Limits,
    pub shared: &'a SharedState,
    pub programs: &'a [Program],
    /// The result of [`Game::has_obstacles`](crate::Game::has_obstacles).
    pub has_obstacles: bool,
    pub executor: Executor,
}

impl WorkerPool {
    /// `thread_count` includes the calling thread, so it is at least 1.
    pub fn new(thread_count: usize) -> Self {
        Self {
            workers: std::iter::repeat_with(Worker::default).take(thread_count).collect(),
            threads: None,
        }
    }

    /// Returns the threads other than the calling one, once they have been started.
    pub fn threads(&self) -> Option<&ThreadPool> {
        self.threads.as_ref()
    }

    /// Returns the pathfinding data of every thread.
    pub fn nav_caches(&mut self) -> impl Iterator<Item = &mut NavCache> {
        self.workers.iter_mut().map(|worker| &mut worker.scratch.nav_cache)
    }

    /// Returns the pathfinding data of the calling thread.
    pub fn main_nav_cache(&mut self) -> &mut NavCache {
        &mut self.workers[0].scratch.nav_cache
    }

    /// Returns how many copies of programs the workers have loaded.
    pub fn program_count(&self) -> usize {
        self.workers.iter().flat_map(|worker| &worker.program_copies).flatten().count()
    }

    /// Takes each shard as far as it can go without the game. If there are no other threads, or none can be started,
    /// the shards are left as they are.
    pub fn run<'a>(
        &mut self,
        inputs: TickInputs,
        shards: impl ExactSizeIterator<Item = (Shard<'a>, &'a mut ShardOutput)> + Send,
    ) {
        let Some((main, others)) = self.workers.split_first_mut() else { return };
        if others.is_empty() {
            return;
        }
        if self.threads.is_none() {
            self.threads = ThreadPoolBuilder::new()
                .num_threads(others.len())
                .stack_size(STACK_BYTES)
                .thread_name(|number| format!("lurcher {number}"))
                .build()
                .ok();
        }
        let Some(threads) = &self.threads else { return };

        let queue = Mutex::new(shards);
        let thread_count = others.len() + 1;
        let next_turn = &|| match queue.lock() {
            // The turns get shorter toward the end, so that the threads finish together.
            Ok(mut queue) => {
                let count = (queue.len() / (2 * thread_count)).clamp(1, MAX_SHARDS_PER_TURN);
                queue.by_ref().take(count).collect()
            }
            Err(_) => Turn::new(),
        };
        threads.in_place_scope(|scope| {
            for worker in others {
                scope.spawn(move |_| worker.run(inputs, next_turn));
            }
            main.run(inputs, next_turn);
        });
    }
}

impl Worker {
    /// Runs shards until `next_turn` has none left.
    fn run<'a>(&mut self, inputs: TickInputs, next_turn: impl Fn() -> Turn<'a>) {
        let TickInputs {
            frame,
            frame_index,
            terrain,
            limits,
            shared,
            programs,
            has_obstacles,
            executor,
        } = inputs;
        self.drop_outdated_copies(programs);
        let mut programs =
            ProgramSource::Copies { copies: &mut self.program_copies, originals: programs };

        let mut thinker =
            GangThinker { executor, programs: &mut programs, times: self.times.as_mut() };

        let stand_in = DeferringGame::new(has_obstacles);
        let game: &dyn GameQueries = &stand_in;
        let scene = frame_index.scene(&frame.bodies, terrain, &game);

        let turns = std::iter::repeat_with(next_turn).take_while(|turn| !turn.is_empty());
        for (shard, output) in turns.flatten() {
            let mut context = ShardContext {
                scene,
                limits,
                shared,
                has_obstacles,
                worker: &mut self.scratch,
                scratch: &mut self.executor_scratch,
                output,
                deferred: Some(&stand_in.must_defer),
            };
            shard.run(&mut context, &mut thinker, frame.dt);
            if stand_in.must_defer.take() {
                // The scorer may have cached lines of sight that ignore the game's obstacles.
                self.scratch.nav_cache.scorer.clear();
            }
        }
    }

    /// Drops the copies of programs that have been reloaded, and makes room for new programs.
    fn drop_outdated_copies(&mut self, originals: &[Program]) {
        self.program_copies.resize_with(originals.len(), || None);
        for (copy, original) in self.program_copies.iter_mut().zip(originals) {
            copy.take_if(|copy| !copy.is_copy_of(original));
        }
    }
}
