//! The threads that run batches side by side, each with VMs of its own.
//!
//! The game is lent to the calling thread alone. So a call that asks it anything is undone, and the
//! rest of its batch waits until the batches are gone through again, in order.

use std::{cell::Cell, sync::Mutex};

use glam::Vec2;
use rayon::{ThreadPool, ThreadPoolBuilder};

use super::batch::{Batch, Code, Stopwatch};
use crate::{
    api::{Call, Frame, FunctionDef, GameQueries, Limits, Value},
    nav::NavCache,
    script::{BatchContext, BatchOutput, Program, SharedState, WorkerScratch},
    space::{FrameIndex, Terrain},
};

/// Each is on cache lines of its own.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    pub scratch: WorkerScratch,
    /// Present while timing.
    pub stopwatch: Option<Stopwatch>,
    /// By the position of their behaviors.
    twins: Vec<Option<Program>>,
}

pub(super) struct WorkerPool {
    /// The first is the calling thread.
    pub workers: Vec<Worker>,
    /// Started by the first tick with enough enemies.
    pool: Option<ThreadPool>,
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
    /// As [`Game::has_obstacles`](crate::Game::has_obstacles).
    pub has_obstacles: bool,
}

/// Stands in for the game, and notes that it was missed.
struct DeferringGame {
    has_obstacles: bool,
    is_missed: Cell<bool>,
}

impl GameQueries for DeferringGame {
    fn call(&self, call: Call, _: &FunctionDef) -> Result<Value, String> {
        self.is_missed.set(true);
        Ok(call.default)
    }

    fn ray(&self, _: Vec2, _: Vec2) -> Option<Vec2> {
        self.is_missed.set(self.is_missed.get() || self.has_obstacles);
        None
    }
}

impl WorkerPool {
    pub fn new(threads: usize) -> Self {
        Self {
            workers: std::iter::repeat_with(Worker::default).take(threads).collect(),
            pool: None,
        }
    }

    pub fn navigators(&mut self) -> impl Iterator<Item = &mut NavCache> {
        self.workers.iter_mut().map(|worker| &mut worker.scratch.nav_cache)
    }

    /// The calling thread's.
    pub fn nav_cache(&mut self) -> &mut NavCache {
        &mut self.workers[0].scratch.nav_cache
    }

    /// Takes each batch as far as it goes without the game. Where no thread can be started, it leaves them all.
    pub fn run<'a>(
        &mut self,
        outlook: TickInputs,
        batches: impl Iterator<Item = (Batch<'a>, &'a mut BatchOutput)> + Send,
    ) {
        let Some((own, others)) =
            self.workers.split_first_mut().filter(|(_, others)| !others.is_empty())
        else {
            return;
        };
        if self.pool.is_none() {
            // As much stack as a main thread has, for scripts that nest deeply.
            let pool = ThreadPoolBuilder::new().num_threads(others.len()).stack_size(8 << 20);
            self.pool = pool.thread_name(|number| format!("lurcher {number}")).build().ok();
        }
        let Some(pool) = &self.pool else { return };
        let queue = Mutex::new(batches);
        let next = &|| queue.lock().ok()?.next();
        pool.in_place_scope(|scope| {
            others.iter_mut().for_each(|worker| scope.spawn(move |_| worker.run(outlook, next)));
            own.run(outlook, next);
        });
    }
}

impl Worker {
    fn run<'a>(
        &mut self,
        outlook: TickInputs,
        next: impl Fn() -> Option<(Batch<'a>, &'a mut BatchOutput)>,
    ) {
        let TickInputs { frame, frame_index, terrain, limits, shared, programs, has_obstacles } =
            outlook;
        self.twins.resize_with(programs.len(), || None);
        for (worker_copy, original) in self.twins.iter_mut().zip(programs) {
            worker_copy.take_if(|worker_copy| !worker_copy.is_twin_of(original));
        }
        let absent = DeferringGame { has_obstacles, is_missed: Cell::new(false) };
        let game: &dyn GameQueries = &absent;
        let (scene, mut code) = (
            frame_index.scene(&frame.bodies, terrain, &game),
            Code::Twins(&mut self.twins, programs),
        );
        while let Some((batch, output)) = next() {
            let mut tick = BatchContext {
                scene,
                limits,
                shared,
                scratch: &mut self.scratch,
                output,
                deferred: Some(&absent.is_missed),
            };
            batch.run(&mut tick, &mut code, frame.dt, self.stopwatch.as_mut());
            if absent.is_missed.take() {
                // It may hold what nodes see with the game's obstacles left out.
                self.scratch.nav_cache.scorer.clear();
            }
        }
    }
}

impl WorkerPool {
    /// How many copies of behaviors the worker threads have loaded.
    pub fn program_count(&self) -> usize {
        self.workers.iter().flat_map(|worker| &worker.twins).flatten().count()
    }
}
