//! One call of one enemy: what it reads, and the effects that wait for it to end well.
//!
//! A call never writes to the mind. Its changes are kept here, and the executor commits them only if
//! the call ends with no fault.

use std::cell::Cell;

use glam::Vec2;
use rand_pcg::Pcg32;

use super::{
    batch::{BatchOutput, CallScratch, SharedState, WorkerScratch},
    frame_view::FrameView,
};
use crate::{
    api::{BodyId, Intent, Limits},
    luau::Budget,
    mind::{DebugCapture, GridPath, Mind, MindExtras, NavState, RecentNearest, Schema},
    space::{BodyIndex, Scene},
    steer::Neighborhood,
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
    pub output: &'a mut BatchOutput,
    /// As in [`BatchContext`](crate::script::BatchContext).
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
    /// The state that is running. It differs from the mind's after a change of state in this call.
    pub state: u32,
    pub state_time: f64,
    /// The mind as it was when the call began, with its clocks already advanced.
    pub mind: &'a Mind,
    pub schema: &'a Schema,
}

impl CallInputs<'_> {
    /// Returns the id of a body in the frame. An enemy that has no body still has its own id.
    pub fn id_of(&self, body: BodyIndex) -> BodyId {
        if body == self.me { self.id } else { self.frame.body(body).id }
    }
}

/// The call's changes to its mind, other than those to memory. A part that is `None` is unchanged.
///
/// The fields stay in this order, in which those that few calls use come last.
#[repr(C)]
pub(in crate::script) struct PendingMind {
    pub random: Pcg32,
    /// The seconds for which the script has asked to sleep.
    pub sleep: Option<f32>,
    pub recent_nearest: Option<RecentNearest>,
    pub nav_state: Option<Box<NavState>>,
    pub extras: Option<Box<MindExtras>>,
    /// The point that the script has last steered toward in this call. The mind does not keep it.
    pub sought: Option<Vec2>,
    /// The neighbors that the script has last asked about in this call. The mind does not keep these either.
    pub last_neighborhood: Option<KnownNeighborhood>,
    /// The new `wander` of the extras. A flock changes that in every call, and so it is kept apart.
    pub wander: Option<f32>,
    /// The new `ignores_crowd` of the grid path.
    pub ignores_crowd: Option<bool>,
    /// This takes the place of the grid path in `nav_state`, for the same reason.
    pub grid_path: PathChange,
}

/// What a call has done to its top-down or flying route.
#[derive(Default)]
#[repr(u8)]
#[expect(
    clippy::large_enum_variant,
    reason = "a box would be an allocation for every step of a route"
)]
pub(in crate::script) enum PathChange {
    #[default]
    None,
    /// The follower has kept its velocity.
    Coasted,
    Replaced(GridPath),
}

#[derive(Clone, Copy)]
pub(in crate::script) struct KnownNeighborhood {
    /// The address of the grid that was searched, which stands for the tag, and the radius.
    pub question: (usize, f32),
    pub neighborhood: Neighborhood,
    /// The steps that the search costs, which are charged each time.
    pub steps: usize,
}

impl PendingMind {
    #[inline(always)]
    pub fn new(mind: &Mind) -> Self {
        Self::with_random(mind.random.clone())
    }

    #[inline(always)]
    pub fn with_random(random: Pcg32) -> Self {
        Self {
            random,
            sleep: None,
            recent_nearest: None,
            nav_state: None,
            extras: None,
            sought: None,
            last_neighborhood: None,
            wander: None,
            ignores_crowd: None,
            grid_path: PathChange::None,
        }
    }

    /// Begins another call, once the last call's boxes and its change of path have been taken.
    #[inline(always)]
    pub fn restart(&mut self, mind: &Mind) {
        self.random.clone_from(&mind.random);
        self.sleep = None;
        self.recent_nearest = None;
        self.sought = None;
        self.last_neighborhood = None;
        self.wander = None;
        self.ignores_crowd = None;
    }

    /// Returns the extras as the call has left them so far, if the mind has any.
    pub(super) fn extras<'a>(&'a self, mind: &'a Mind) -> Option<&'a MindExtras> {
        self.extras.as_deref().or(mind.extras.as_deref())
    }

    /// Returns the call's copy of the extras, which the first use makes.
    pub(super) fn extras_mut(&mut self, mind: &Mind, scratch: &mut CallScratch) -> &mut MindExtras {
        self.extras.get_or_insert_with(|| {
            let mut copy = scratch.spare_extras.take().unwrap_or_default();
            *copy = mind.extras.as_deref().cloned().unwrap_or_default();
            copy
        })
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
