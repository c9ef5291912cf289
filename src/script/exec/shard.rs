//! What the runtime hands to a program for its calls, and why a call may give no intent.

use std::cell::Cell;

use crate::{
    api::Limits,
    diagnostic::Diagnostic,
    script::{
        batched::{GANG_SIZE, LaneState},
        context::{CallScratch, ShardOutput, SharedState, WorkerScratch},
    },
    space::Scene,
};

/// What the calls of one shard of enemies share.
pub(crate) struct ShardContext<'a> {
    pub scene: Scene<'a>,
    /// The result of [`Game::has_obstacles`](crate::Game::has_obstacles).
    pub has_obstacles: bool,
    pub limits: &'a Limits,
    pub shared: &'a SharedState,
    pub worker: &'a mut WorkerScratch,
    pub scratch: &'a mut ExecutorScratch,
    pub output: &'a mut ShardOutput,
    /// Present while shards run side by side. A call sets it when it needs something, such as the
    /// game, that it can have only on the thread that runs the shards in order.
    pub deferred: Option<&'a Cell<bool>>,
}

impl ShardContext<'_> {
    #[inline(always)]
    pub(super) fn is_deferred(&self) -> bool {
        self.deferred.is_some_and(Cell::get)
    }
}

/// One thread's buffers for running calls. No result depends on what earlier calls left in them.
#[derive(Default)]
pub(crate) struct ExecutorScratch {
    /// For a call in Luau.
    pub(super) call: CallScratch,
    /// For a gang. It is allocated when it is first needed.
    pub(super) lanes: Option<Box<[LaneState; GANG_SIZE]>>,
}

/// Why a call gave no intent.
pub(crate) enum Halt {
    /// The script failed. The call has changed nothing but the mind's clocks.
    Fault(Box<Diagnostic>),
    /// The call has changed nothing at all, and must be made again when shards run in order.
    Deferred,
    /// The call needed more than the small budget that other enemies' overruns left it. It has changed
    /// nothing at all, and the enemy waits for the next tick.
    Waits,
}
