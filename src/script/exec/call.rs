//! One call of one enemy, from advancing its clocks to committing its effects.

use super::{
    batch::{BatchContext, EnemyRef},
    lifecycle::StateRunner,
};
use crate::{
    api::{Intent, Scripts},
    luau::Budget,
    mind::{Mind, Schema, TransitionCause},
    script::{
        bind::{CommitOutcome, Host, Phase},
        context::{
            CallContext, CallInputs, CallSite, Fault, FrameView, LocatedFault, PendingMind, Remark,
            RemarkAt,
        },
        load::BehaviorVm,
    },
};

/// How a call begins.
#[derive(Clone, Copy)]
struct CallStart {
    is_first_tick: bool,
    /// Whether there is nothing to run but the state's function: the behavior has no hooks or
    /// sequences, and the mind has no actions, events or other extras.
    is_plain: bool,
}

/// Where the call has left the enemy among its states.
struct StateProgress {
    state: u32,
    state_time: f64,
    /// The state to enter on the next tick.
    next: Option<u32>,
}

/// Runs an enemy's script, and commits its effects. After a fault, the mind has changed only in its
/// clocks, and the caller must discard the call's requests, remarks and edits to memory.
#[inline(always)]
pub(super) fn run_call(
    code: &mut BehaviorVm,
    schema: &Schema,
    scripts: &Scripts,
    batch: &mut BatchContext,
    enemy: &mut EnemyRef,
    budget: Budget,
) -> Result<(), LocatedFault> {
    let start = advance_clocks(batch, enemy, schema);
    prepare_vm(code, schema, enemy.mind, budget);
    *enemy.intent = Intent::default();

    let mut pending = PendingMind::new(enemy.mind);
    let outcome = run_script(code, schema, scripts, batch, enemy, &mut pending, start);
    if batch.is_deferred() {
        return Err(Fault::interrupted().into());
    }
    let progress = match outcome {
        Ok(progress) => progress,
        Err(fault) => {
            // The first state's `enter` hook has not run until a tick ends well.
            enemy.mind.has_started = start.is_plain || !start.is_first_tick;
            return Err(fault);
        }
    };

    // Memory goes first, because it is the only part whose commit can fail.
    if !code.bindings.memory.is_empty() {
        commit_memory(code, schema, batch, enemy)?;
    }
    commit_mind(schema, batch, enemy, pending, progress);
    Ok(())
}

/// Moves the mind's clocks on. A plain call has no hooks to run, so it also enters its next state here.
#[inline(always)]
fn advance_clocks(batch: &mut BatchContext, enemy: &mut EnemyRef, schema: &Schema) -> CallStart {
    let mind = &mut *enemy.mind;
    let is_first_tick = mind.advance(enemy.dt);
    let is_plain = is_plain_call(schema, mind);
    if is_plain && let Some(next) = mind.next_state.take() {
        batch.output.add_transition(enemy.id, schema, [mind.state, next], TransitionCause::State);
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

/// Gives the VM its budget, and the mind's params.
#[inline(always)]
fn prepare_vm(code: &mut BehaviorVm, schema: &Schema, mind: &Mind, budget: Budget) {
    let lua = code.vm.lua();
    lua.meter().start(budget);
    code.params.prepare(lua, &schema.params, mind);
}

/// Runs the Lua code, which reads the mind and leaves its changes in `pending`.
#[inline(always)]
fn run_script(
    code: &mut BehaviorVm,
    schema: &Schema,
    scripts: &Scripts,
    batch: &mut BatchContext,
    enemy: &mut EnemyRef,
    pending: &mut PendingMind,
    start: CallStart,
) -> Result<StateProgress, LocatedFault> {
    let mind = &*enemy.mind;
    let (dt, elapsed) = mind.think_intervals(schema, enemy.dt);
    let mut host = Host {
        limits: batch.limits,
        state: &mut code.bindings,
        phase: Phase::Thinking(CallContext {
            inputs: CallInputs {
                frame: FrameView::new(batch.scene),
                limits: batch.limits,
                dt,
                tick_dt: enemy.dt,
                elapsed,
                id: enemy.id,
                me: enemy.me,
                state: mind.state,
                state_time: mind.state_time,
                mind,
                schema,
            },
            pending,
            intent: enemy.intent,
            debug: enemy.debug.as_deref_mut(),
            shared: batch.shared,
            scratch: batch.scratch,
            output: batch.output,
            deferred: batch.deferred,
        }),
    };

    let mut runner =
        StateRunner { lua: code.vm.lua(), host: &mut host, schema, scripts, stack: &code.stack };
    let next = if start.is_plain {
        runner.call_function(code.stack.state(mind.state), None)?
    } else {
        runner.run_tick(start.is_first_tick)?
    };
    let CallInputs { state, state_time, .. } = runner.context().inputs;
    Ok(StateProgress { state, state_time, next })
}

/// Checks and stores the call's edits to memory.
#[inline(always)]
fn commit_memory(
    code: &mut BehaviorVm,
    schema: &Schema,
    batch: &mut BatchContext,
    enemy: &mut EnemyRef,
) -> Result<(), LocatedFault> {
    let memory = &mut enemy.mind.memory;
    let outcome = code.bindings.memory.commit(
        code.vm.lua(),
        batch.scene,
        &schema.layout,
        batch.limits,
        memory,
    )?;
    if let CommitOutcome::DroppedAbsent(line) = outcome {
        let behavior = enemy.mind.behavior;
        RemarkAt { enemy: enemy.id, behavior, site: CallSite(line), remark: Remark::Forgot }
            .add_to(&mut batch.output.remarks);
    }
    Ok(())
}

/// Stores the call's other changes in the mind, and schedules its next call.
#[inline(always)]
fn commit_mind(
    schema: &Schema,
    batch: &mut BatchContext,
    enemy: &mut EnemyRef,
    pending: PendingMind,
    progress: StateProgress,
) {
    let mind = &mut *enemy.mind;
    mind.state = progress.state;
    mind.state_time = progress.state_time;
    mind.next_state = progress.next;
    mind.random = pending.random;
    if let Some(recent_nearest) = pending.recent_nearest {
        mind.nearest = recent_nearest;
    }
    if let Some(nav_state) = pending.nav_state {
        batch.scratch.call.spare_nav_state = mind.nav_state.replace(nav_state);
    }
    if let Some(extras) = pending.extras {
        batch.scratch.call.spare_extras = mind.extras.replace(extras);
    }
    if pending.sleep.is_some() || mind.schedule.is_some() || schema.think_rate.is_some() {
        mind.finish_thinking(schema, enemy.intent, pending.sleep);
    }
}
