//! The data that outlives one call: what all the calls of a tick read, what a thread reuses, and
//! what the calls of a shard put out.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    observed::Observed,
    remark::{FootingMistake, Remark},
    request::{CallSite, Request},
};
use crate::{
    api::{BodyId, Param, PlatformState, Value},
    diagnostic::Diagnostic,
    mind::{Groups, MindExtras, NavState, Schema, Transition, TransitionCause},
    nav::{Crowd, LongSearches, NavCache},
};

/// What all the calls of a tick can read besides the frame. It changes only between ticks.
#[derive(Default)]
pub(crate) struct SharedState {
    pub groups: Groups,
    /// The params of each behavior that has loaded, by the behavior's name.
    pub params: Arc<BTreeMap<String, Vec<Param>>>,
    /// The highest serial number of an action among the minds that are gone. New actions count on
    /// from here, so that an id is not used twice.
    pub last_retired_serial: u32,
    /// The bodies whose footing has been wrong for a while. This leads to remarks, and decides nothing.
    pub footing_mistakes: BTreeMap<BodyId, FootingMistake>,
    /// The moving platforms of this tick's frame.
    pub platforms: Vec<PlatformState>,
    /// The bodies that followers avoid.
    pub crowd: Crowd,
    pub long_searches: LongSearches,
    pub observed: Observed,
}

/// One thread's caches and buffers. No result depends on what earlier calls left in them.
#[derive(Default)]
pub(crate) struct WorkerScratch {
    pub nav_cache: NavCache,
    /// Whether a call has taken a step of a top-down or flying route since the runtime last looked.
    pub has_run_follower: bool,
}

/// The buffers of one running call. No result depends on what earlier calls left in them.
#[derive(Default)]
pub(in crate::script) struct CallScratch {
    /// Present while a step of a sequence runs.
    pub step: Option<RunningStep>,
    /// An allocation for the next call that changes its mind's extras.
    pub spare_extras: Option<Box<MindExtras>>,
    /// The same for its route state.
    pub spare_nav_state: Option<Box<NavState>>,
    /// The serial number of each action that the enemy has asked for in this tick, with the
    /// arguments that it first gave.
    pub requested_actions: Vec<(u32, Vec<Value>)>,
}

/// One call of one step of a sequence.
#[derive(Clone, Copy)]
pub(in crate::script) struct RunningStep {
    /// Seconds since the sequence reached this step.
    pub age: f64,
    /// Whether the step is to run again on the next tick.
    pub is_waiting: bool,
    /// How many waits with a length the step has called so far.
    pub timed_waits: usize,
}

/// What the calls of one shard of enemies put out. Each enemy's items are in one run, in the order of their making.
#[derive(Default)]
pub(crate) struct ShardOutput {
    /// Each request, with the enemy that made it.
    pub requests: Vec<(BodyId, Request)>,
    /// Each change of state, in the order that they were made.
    pub transitions: Vec<Transition>,
    /// Printed lines and faults.
    pub lines: Vec<Diagnostic>,
    /// Each remark, with the first enemy that it is true of.
    pub remarks: Vec<RemarkAt>,
    /// How many calls were stopped at a limit, by behavior and state.
    pub overruns: BTreeMap<(u32, u32), u32>,
}

impl ShardOutput {
    /// Puts everything in order of enemy id, whichever executor has run each enemy.
    pub fn sort(&mut self) {
        fn sort_by_enemy<T>(items: &mut [T], enemy_of: impl Fn(&T) -> BodyId) {
            // A stable sort may allocate, even for items that are in order.
            if !items.is_sorted_by_key(&enemy_of) {
                items.sort_by_key(enemy_of);
            }
        }
        sort_by_enemy(&mut self.requests, |(enemy, _)| *enemy);
        sort_by_enemy(&mut self.transitions, |transition| transition.enemy);
        sort_by_enemy(&mut self.remarks, |remark| remark.enemy);
    }

    /// Returns whether there is anything that [`append`](Self::append) would take.
    #[inline(always)]
    pub(in crate::script) fn has_any_of_a_call(&self) -> bool {
        self.requests.len() | self.transitions.len() | self.remarks.len() != 0
    }

    /// Takes over what one call has put in an output of its own.
    pub(in crate::script) fn append(&mut self, call: &mut Self) {
        self.requests.append(&mut call.requests);
        self.transitions.append(&mut call.transitions);
        for remark in call.remarks.drain(..) {
            remark.add_to(&mut self.remarks);
        }
    }

    /// Records that an enemy has gone from one of its states to another.
    #[inline(never)]
    pub(in crate::script) fn add_transition(
        &mut self,
        enemy: BodyId,
        schema: &Schema,
        [old_state, new_state]: [u32; 2],
        cause: TransitionCause,
    ) {
        let layout = schema.layout.clone();
        self.transitions.push(Transition { enemy, cause, layout, old_state, new_state });
    }
}

/// A remark, with the enemy and the line that it is about.
pub(crate) struct RemarkAt {
    pub enemy: BodyId,
    pub behavior: u32,
    pub site: CallSite,
    pub remark: Remark,
}

impl RemarkAt {
    /// Adds this remark to `remarks`, unless its line already has one on the same topic, about an enemy that comes no later.
    pub(in crate::script) fn add_to(self, remarks: &mut Vec<Self>) {
        let is_duplicate = |other: &Self| {
            other.enemy <= self.enemy
                && other.site == self.site
                && other.remark.topic() == self.remark.topic()
        };
        if !remarks.iter().any(is_duplicate) {
            remarks.push(self);
        }
    }
}
