//! One call of one enemy in Luau, from advancing its clocks to committing its effects.

use super::{
    bookkeeping::{CallStart, begin_call, commit_mind},
    lifecycle::StateRunner,
    shard::ShardContext,
};
use crate::{
    api::Scripts,
    luau::Budget,
    mind::{Mind, Schema},
    script::{
        bind::{CommitOutcome, Host, Phase},
        context::{
            CallContext, CallInputs, CallSite, EnemyRef, Fault, LocatedFault, PendingMind, Remark,
            RemarkAt,
        },
        load::BehaviorVm,
    },
};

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
    shard: &mut ShardContext,
    enemy: &mut EnemyRef,
    budget: Budget,
) -> Result<(), LocatedFault> {
    let start = begin_call(enemy, schema, shard.output);
    prepare_vm(code, schema, enemy.mind, budget);

    let mut pending = PendingMind::new(enemy.mind.random.clone());
    let outcome = run_script(code, schema, scripts, shard, enemy, &mut pending, start);
    if shard.is_deferred() {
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
        commit_memory(code, schema, shard, enemy)?;
    }
    enemy.mind.state = progress.state;
    enemy.mind.state_time = progress.state_time;
    commit_mind(enemy, schema, shard.scene, &mut pending, &mut shard.scratch.call, progress.next);
    Ok(())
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
    shard: &mut ShardContext,
    enemy: &mut EnemyRef,
    pending: &mut PendingMind,
    start: CallStart,
) -> Result<StateProgress, LocatedFault> {
    let (inputs, intent, debug) = enemy.split(shard.scene, shard.limits, schema);
    let state = inputs.state;
    let mut host = Host {
        limits: shard.limits,
        state: &mut code.bindings,
        phase: Phase::Thinking(CallContext {
            inputs,
            pending,
            intent,
            debug,
            shared: shard.shared,
            worker: shard.worker,
            scratch: &mut shard.scratch.call,
            output: shard.output,
            deferred: shard.deferred,
        }),
    };

    let mut runner =
        StateRunner { lua: code.vm.lua(), host: &mut host, schema, scripts, stack: &code.stack };
    let next = if start.is_plain {
        runner.call_function(code.stack.state(state), None)?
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
    shard: &mut ShardContext,
    enemy: &mut EnemyRef,
) -> Result<(), LocatedFault> {
    let memory = &mut enemy.mind.memory;
    let outcome = code.bindings.memory.commit(
        code.vm.lua(),
        shard.scene,
        &schema.layout,
        shard.limits,
        memory,
    )?;
    if let CommitOutcome::DroppedAbsent(line) = outcome {
        let behavior = enemy.mind.behavior;
        RemarkAt { enemy: enemy.id, behavior, site: CallSite(line), remark: Remark::Forgot }
            .add_to(&mut shard.output.remarks);
    }
    Ok(())
}
