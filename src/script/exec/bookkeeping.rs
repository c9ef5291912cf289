//! What a tick does to a mind around the script's functions. Both executors use these, and so agree on them.

use crate::{
    api::{ActionId, ActionStatus, Event},
    mind::{ActiveAction, Mind, Schema, SequenceSpec, TransitionCause},
    script::context::{
        CallContext, CallInputs, CallScratch, EnemyRef, PendingMind, Request, RunningStep,
        ShardOutput,
    },
    space::Scene,
};

/// How a call begins.
#[derive(Clone, Copy)]
pub(super) struct CallStart {
    pub is_first_tick: bool,
    /// Whether there is nothing to run but the state's function: the behavior has no hooks or
    /// sequences, and the mind has no actions, events or other extras.
    pub is_plain: bool,
}

/// Moves the mind's clocks on, and clears its intent. A plain call has no hooks to run, so it also enters its next
/// state here.
#[inline(always)]
pub(super) fn begin_call(
    enemy: &mut EnemyRef,
    schema: &Schema,
    output: &mut ShardOutput,
) -> CallStart {
    enemy.intent.clear();
    let mind = &mut *enemy.mind;
    let is_first_tick = mind.advance(enemy.dt);
    let is_plain = is_plain_call(schema, mind);
    if is_plain && let Some(next) = mind.next_state.take() {
        output.add_transition(enemy.id, schema, [mind.state, next], TransitionCause::State);
        mind.state = next;
        mind.state_time = 0.0;
    }
    CallStart { is_first_tick, is_plain }
}

/// Returns whether the mind's next call has nothing to run but its state's function.
#[inline(always)]
pub(super) fn is_plain_call(schema: &Schema, mind: &Mind) -> bool {
    schema.is_plain && mind.extras.is_none()
}

/// Returns the events that are waiting for the mind.
#[inline(always)]
pub(super) fn inbox(mind: &Mind) -> &[Event] {
    mind.extras.as_ref().map_or(&[], |extras| &extras.inbox.events)
}

pub(super) fn is_handled(schema: &Schema, event: &Event) -> bool {
    schema.handled_events.iter().any(|name| **name == *event.name)
}

/// Returns the serial number of the last action that the enemy has started.
pub(super) fn last_action_serial(call: &CallContext) -> u32 {
    call.extras().map_or(0, |extras| extras.actions.last_serial)
}

/// Begins to leave the current state, which cancels the actions up to `last_serial`. Any later actions were started by
/// the hook that asked for the change, and go on. Returns false if a reload has removed the state, which then has no
/// `exit` hook to run and no transition to record.
pub(super) fn leave_state(call: &mut CallContext, last_serial: u32) -> bool {
    let extras = call.extras_mut();
    let was_removed_by_reload = std::mem::take(&mut extras.is_state_removed);
    extras.sequence.begin_step(0, 0.0);

    let active = &mut extras.actions.active;
    let removed: Vec<_> = active.extract_if(.., |action| action.serial <= last_serial).collect();
    for action in removed.iter().filter(|action| action.status == ActionStatus::Running) {
        let id = ActionId { body: call.inputs.id, serial: action.serial };
        // The game need not hear at all of an action that began in this very tick.
        if let Some(started) = &mut call.intent.started_actions
            && let Some(index) = started.0.iter().position(|started| started.id == id)
        {
            started.0.remove(index);
        } else {
            call.output.requests.push((id.body, Request::Cancel(id)));
        }
    }
    !was_removed_by_reload
}

pub(super) fn record_transition(call: &mut CallContext, next: u32, cause: TransitionCause) {
    let CallInputs { id, schema, state, .. } = call.inputs;
    call.output.add_transition(id, schema, [state, next], cause);
}

/// Where an enemy is in its sequence.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SequencePlace {
    /// The step with this index is to run.
    Step(u32),
    /// All the steps have run, and this state comes next.
    End(u32),
}

/// Finds the step that is to run. If there is one, tells the waiting primitives how old that step is, and which events
/// it has heard.
pub(super) fn begin_step(call: &mut CallContext, sequence: SequenceSpec) -> SequencePlace {
    let CallInputs { state, state_time, mind, .. } = call.inputs;
    let progress = &mut call.extras_mut().sequence;
    let step = progress.step;
    if step >= sequence.steps {
        // A sequence that repeats starts again on the next tick, as a state that restarts does.
        return SequencePlace::End(sequence.then.unwrap_or(state));
    }

    // This tick's events came before a step that has only just begun.
    let age = state_time - progress.step_start;
    if age > 0.0 {
        for event in inbox(mind) {
            if !progress.heard.contains(&event.name) {
                progress.heard.push(event.name.clone());
            }
        }
    }
    call.scratch.step = Some(RunningStep { age, is_waiting: false, timed_waits: 0 });
    SequencePlace::Step(step)
}

/// Moves on from the step that has just run, unless it waits for time, for an event or for one of its actions. Returns
/// whether it has moved on.
pub(super) fn finish_step(call: &mut CallContext) -> bool {
    let is_running = |action: &ActiveAction| action.status == ActionStatus::Running;
    let is_waiting = call.scratch.step.is_some_and(|step| step.is_waiting);
    let now = call.inputs.state_time;
    let extras = call.extras_mut();
    if is_waiting
        || extras.actions.active.iter().any(|action| action.is_from_step && is_running(action))
    {
        return false;
    }
    extras.sequence.begin_step(extras.sequence.step + 1, now);
    extras.actions.active.retain(is_running);
    true
}

/// Ends a call that is not plain: empties the inbox, and drops the actions that have ended. A step of a sequence keeps
/// those that it started, so that it does not start them again.
#[inline]
pub(super) fn end_tick(call: &mut CallContext) {
    call.scratch.step = None;
    let is_in_sequence = call.inputs.schema.sequences[call.inputs.state as usize].is_some();
    let stays = |action: &ActiveAction| {
        action.status == ActionStatus::Running || (action.is_from_step && is_in_sequence)
    };
    if call.extras().is_some_and(|extras| !extras.actions.active.iter().all(stays)) {
        call.extras_mut().actions.active.retain(stays);
    }
    if !inbox(call.inputs.mind).is_empty() {
        call.extras_mut().inbox.events.clear();
    }
}

/// Stores a call's pending changes in the mind, and schedules its next call. `next` is the state to enter then.
#[inline(always)]
pub(super) fn commit_mind(
    enemy: &mut EnemyRef,
    schema: &Schema,
    scene: Scene,
    pending: &mut PendingMind,
    scratch: &mut CallScratch,
    next: Option<u32>,
) {
    let mind = &mut *enemy.mind;
    mind.next_state = next;
    let sleep = pending.commit(mind, scratch);
    if sleep.is_some() || mind.schedule.is_some() || schema.think_rate.is_some() {
        mind.finish_thinking(schema, enemy.intent, sleep);
    }
    if mind.nav_state.is_some() {
        mind.note_thought(enemy.intent);
        mind.hold_jump(scene.body(enemy.me), scene.terrain.level().gravity, enemy.intent);
    }
}
