//! The enemies of one behavior that are running together, and all that their instructions can reach.

use std::cell::Cell;

use rand_pcg::Pcg32;

use super::{
    columns::Columns,
    fallback::{Fallback, FallbackReason},
    lanes::{GANG_SIZE, LaneSet},
    pool::Pool,
    value::LaneValue,
};
use crate::{
    api::{Limits, Value},
    luau::SourceLine,
    mind::{Clocks, Schema},
    script::context::{
        CallContext, CallScratch, CallSite, CallingScript, DeferringGame, EnemyRef, Fault,
        PendingMind, ShardOutput, SharedState, WorkerScratch,
    },
    space::Scene,
};

/// What one lane's call has done so far. It is kept from gang to gang for its allocations.
///
/// The fields that every call uses come first, so that they share cache lines.
#[repr(C, align(64))]
pub(in crate::script) struct LaneState {
    /// The mind's clocks and state as they were before the call. Unlike a call in Luau, a lane changes these in place.
    pub clocks: Clocks,
    /// The state that the last routine has returned.
    pub next: Option<u32>,
    /// The steps that the call may still take.
    pub steps_left: usize,
    /// The index and the new value of each slot of memory that the call has written.
    pub memory_edits: Vec<(usize, Value)>,
    /// Each lane has an output of its own, so that its items stay together and are easy to undo.
    pub output: ShardOutput,
    pub pending: PendingMind,
    pub scratch: CallScratch,
}

impl LaneState {
    pub fn new() -> Self {
        Self {
            clocks: Clocks::default(),
            next: None,
            steps_left: 0,
            pending: PendingMind::new(Pcg32::new(0, 0)),
            memory_edits: Vec::new(),
            scratch: CallScratch::default(),
            output: ShardOutput::default(),
        }
    }

    /// Leaves nothing of a call that has fallen back, as committing leaves nothing of one that has ended well.
    pub fn discard_effects(&mut self) {
        self.pending = PendingMind::new(self.pending.random.clone());
        self.memory_edits.clear();
        self.scratch.step = None;
        self.scratch.requested_actions.clear();
        self.output = ShardOutput::default();
    }
}

/// What all the lanes of a gang read.
#[derive(Clone, Copy)]
pub(in crate::script) struct GangInputs<'a> {
    /// Its game is `stand_in`.
    pub scene: Scene<'a>,
    pub stand_in: &'a DeferringGame,
    pub limits: &'a Limits,
    pub shared: &'a SharedState,
    pub schema: &'a Schema,
}

pub(in crate::script) struct Gang<'a, 'enemy> {
    pub inputs: GangInputs<'a>,
    pub worker: &'a mut WorkerScratch,
    /// The enemy in each lane. Those in lanes that are not running may have other behaviors.
    pub enemies: &'a mut [EnemyRef<'enemy>],
    pub lanes: &'a mut [LaneState; GANG_SIZE],
    pub columns: Columns<'a>,
    pub pool: &'a mut Pool,
    /// The lanes that have fallen back.
    pub fallen: LaneSet,
    /// Receives the reason for each set of lanes that falls back, if anyone wants to know.
    pub fallbacks: Option<&'a mut Vec<(LaneSet, Fallback)>>,
}

impl Gang<'_, '_> {
    /// Gives a lane its `me`.
    #[inline(always)]
    pub fn seat(&mut self, lane: usize) {
        self.columns.me()[lane].set(LaneValue::Body(self.enemies[lane].me));
    }

    /// Runs `work` on the call in a lane. Any change that it makes to the call's inputs is lost.
    #[inline(always)]
    pub fn with_call<T>(&mut self, lane: usize, work: impl FnOnce(&mut CallContext) -> T) -> T {
        let (mut call, _) =
            self.inputs.call(&mut self.enemies[lane], &mut self.lanes[lane], self.worker);
        work(&mut call)
    }

    /// Leaves the calls in these lanes to Luau.
    #[inline]
    pub fn fall_back(
        &mut self,
        lanes: LaneSet,
        line: Option<&SourceLine>,
        reason: &FallbackReason,
    ) {
        self.fallen |= lanes;
        if let Some(fallbacks) = &mut self.fallbacks
            && !lanes.is_empty()
        {
            fallbacks
                .push((lanes, Fallback { site: CallSite(line.cloned()), reason: reason.clone() }));
        }
    }
}

impl<'a> GangInputs<'a> {
    /// Returns one lane's call as primitives see it, and its steps. This is made anew for each use of a primitive. Once
    /// the primitive is inlined, the compiler leaves out the parts that it does not read.
    #[inline(always)]
    pub(super) fn call<'lane>(
        self,
        enemy: &'lane mut EnemyRef,
        lane: &'lane mut LaneState,
        worker: &'lane mut WorkerScratch,
    ) -> (CallContext<'lane>, &'lane Cell<usize>)
    where
        'a: 'lane,
    {
        let (inputs, intent, debug) = enemy.split(self.scene, self.limits, self.schema);
        let call = CallContext {
            inputs,
            pending: &mut lane.pending,
            intent,
            debug,
            shared: self.shared,
            worker,
            scratch: &mut lane.scratch,
            output: &mut lane.output,
            deferred: Some(&self.stand_in.must_defer),
        };
        (call, Cell::from_mut(&mut lane.steps_left))
    }
}

/// One lane, as the script that is calling a primitive.
pub(super) struct LaneScript<'a> {
    pub steps_left: &'a Cell<usize>,
    pub line: &'a SourceLine,
}

impl CallingScript for LaneScript<'_> {
    #[inline(always)]
    fn charge(&self, steps: usize) -> Result<(), Fault> {
        self.steps_left.set(self.steps_left.get().saturating_sub(steps));
        if self.steps_left.get() > 0 { Ok(()) } else { Err(Fault::interrupted()) }
    }

    fn call_site(&self) -> CallSite {
        CallSite(Some(self.line.clone()))
    }
}
