//! One call of one enemy: what it reads, and the effects that wait for it to end well.
//!
//! A primitive never writes to the mind. Its changes are kept aside, and the executor commits them only if
//! the call ends with no fault.

use std::cell::Cell;

use super::{
    frame_view::FrameView,
    pending::PendingMind,
    shard::{CallScratch, ShardOutput, SharedState, WorkerScratch},
};
use crate::{
    api::{BodyId, Intent, Limits},
    luau::Budget,
    mind::{DebugCapture, Mind, MindExtras, Schema},
    space::{BodyIndex, Scene},
};

/// Returns what one call may use under `limits`, with each amount divided by `divisor`.
#[inline(always)]
pub(in crate::script) fn call_budget(limits: &Limits, divisor: u32) -> Budget {
    Budget {
        steps: limits.call_steps / divisor,
        bytes: limits.call_bytes / divisor as usize,
        nanoseconds: u64::from(limits.call_millis) * 1_000_000 / u64::from(divisor),
    }
}

/// All that one call works with. A primitive gets only a view of it, by its effect class.
pub(in crate::script) struct CallContext<'a> {
    pub inputs: CallInputs<'a>,
    pub pending: &'a mut PendingMind,
    /// What the enemy has decided so far.
    pub intent: &'a mut Intent,
    /// Present only for an enemy that is being inspected.
    pub debug: Option<&'a mut DebugCapture>,
    pub shared: &'a SharedState,
    pub worker: &'a mut WorkerScratch,
    pub scratch: &'a mut CallScratch,
    /// The call appends to this. After a fault, the executor takes its requests and remarks out again.
    pub output: &'a mut ShardOutput,
    /// As in [`ShardContext`](crate::script::ShardContext).
    pub deferred: Option<&'a Cell<bool>>,
}

/// What a call reads. No primitive can change it.
pub(in crate::script) struct CallInputs<'a> {
    pub frame: FrameView<'a>,
    pub limits: &'a Limits,
    /// The seconds for which this call's intent will hold.
    pub dt: f32,
    /// The seconds of this tick.
    pub tick_dt: f32,
    /// The seconds since the enemy last thought.
    pub elapsed: f32,
    pub id: BodyId,
    /// The enemy's body in the frame.
    pub me: BodyIndex,
    /// The state that is running. Read this and `state_time` from here, and never from the mind: after a change of state
    /// in this call, the two executors leave different values there.
    pub state: u32,
    pub state_time: f64,
    /// The mind as it was when the call began, but for its clocks and its state.
    pub mind: &'a Mind,
    pub schema: &'a Schema,
}

impl CallInputs<'_> {
    /// Returns the id of a body in the frame. An enemy that has no body still has its own id.
    pub fn id_of(&self, body: BodyIndex) -> BodyId {
        if body == self.me { self.id } else { self.frame.body(body).id }
    }
}

impl<'a> CallContext<'a> {
    #[inline(always)]
    pub fn scene(&self) -> Scene<'a> {
        self.inputs.frame.scene
    }

    /// Returns the mind's extras as the call has left them so far, if the mind has any.
    pub fn extras(&self) -> Option<&MindExtras> {
        self.pending.extras(self.inputs.mind)
    }

    /// Returns the call's copy of the mind's extras, which the first use makes.
    pub fn extras_mut(&mut self) -> &mut MindExtras {
        self.pending.extras_mut(self.inputs.mind, self.scratch)
    }
}
