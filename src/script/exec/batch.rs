//! What the runtime hands to a program for one call, and why a call may give no intent.

use std::cell::Cell;

use crate::{
    api::{BodyId, Intent, Limits},
    diagnostic::Diagnostic,
    mind::{DebugCapture, Mind},
    script::context::{BatchOutput, SharedState, WorkerScratch},
    space::{BodyIndex, Scene},
};

/// What the calls of one batch of enemies share.
pub(crate) struct BatchContext<'a> {
    pub scene: Scene<'a>,
    pub limits: &'a Limits,
    pub shared: &'a SharedState,
    pub scratch: &'a mut WorkerScratch,
    pub output: &'a mut BatchOutput,
    /// Present while batches run side by side. A call sets it when it needs something, such as the
    /// game, that it can have only on the thread that runs the batches in order.
    pub deferred: Option<&'a Cell<bool>>,
}

impl BatchContext<'_> {
    #[inline(always)]
    pub(super) fn is_deferred(&self) -> bool {
        self.deferred.is_some_and(Cell::get)
    }
}

/// The enemy that is to be run.
pub(crate) struct EnemyRef<'a> {
    pub id: BodyId,
    /// The enemy's body in the frame.
    pub me: BodyIndex,
    /// The seconds of the enemy's own time since the last tick.
    pub dt: f32,
    pub mind: &'a mut Mind,
    /// Present only for an enemy that is being inspected.
    pub debug: Option<&'a mut DebugCapture>,
    /// Receives what the enemy decides.
    pub intent: &'a mut Intent,
}

/// Why a call gave no intent.
pub(crate) enum Halt {
    /// The script failed. The call has changed nothing but the mind's clocks.
    Fault(Box<Diagnostic>),
    /// The call has changed nothing at all, and must be made again when batches run in order.
    Deferred,
    /// The call needed more than the small budget that other enemies' overruns left it. It has changed
    /// nothing at all, and the enemy waits for the next tick.
    Waits,
}
