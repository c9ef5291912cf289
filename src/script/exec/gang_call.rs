//! The calls of a gang in the batch executor, from advancing the clocks to committing or undoing each lane.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{
    backoff::Backoff,
    bookkeeping::{self, begin_call, commit_mind},
    gang_lifecycle::GangRunner,
    shard::ShardContext,
};
use crate::{
    api::GameQueries,
    mind::Schema,
    script::{
        batched::{Fallback, FallbackReason, Gang, GangInputs, LaneSet, LaneState, Translation},
        context::{DeferringGame, EnemyRef, ShardOutput},
    },
};

/// Runs the gangs of one behavior.
pub(super) struct GangCaller {
    translation: Translation,
    backoff: Backoff,
    /// The most steps that a lane may take.
    max_steps: usize,
}

/// The lanes whose calls have begun. The other sets are among those.
#[derive(Clone, Copy, Default)]
struct BegunLanes {
    all: LaneSet,
    /// The lanes whose calls are not plain.
    with_hooks: LaneSet,
    /// The lanes that have their first tick.
    starting: LaneSet,
}

impl GangCaller {
    pub fn new(translation: Translation, max_steps: usize) -> Self {
        Self { backoff: Backoff::new(translation.states.len()), translation, max_steps }
    }

    /// Runs the enemies in `lanes`, and returns those whose calls it has finished. The others are as they were.
    pub fn run(
        &mut self,
        schema: &Schema,
        shard: &mut ShardContext,
        enemies: &mut [EnemyRef],
        lanes: LaneSet,
        fallbacks: Option<&mut Vec<(LaneSet, Fallback)>>,
    ) -> LaneSet {
        let lanes = self.backoff.begin_gang(lanes, |lane| enemies[lane].starting_state());
        if lanes.is_empty() {
            return lanes;
        }

        let Translation { routines, states, pool, columns, params } = &mut self.translation;
        if pool.forget_passing_texts() {
            params.forget();
        }
        let mut columns = columns.open();
        let with_long_params = params.load(&schema.params, enemies, lanes, &mut columns, pool);

        let stand_in = DeferringGame::new(shard.has_obstacles);
        let game: &dyn GameQueries = &stand_in;
        let inputs = GangInputs {
            scene: shard.scene.with_game(&game),
            stand_in: &stand_in,
            limits: shard.limits,
            shared: shard.shared,
            schema,
        };
        let lane_states = shard
            .scratch
            .lanes
            .get_or_insert_with(|| Box::new(std::array::from_fn(|_| LaneState::new())));
        let mut gang = Gang {
            inputs,
            worker: shard.worker,
            enemies,
            lanes: lane_states,
            columns,
            pool,
            fallen: LaneSet::EMPTY,
            fallbacks,
        };
        gang.fall_back(with_long_params, None, &FallbackReason::LongParam);

        let begun = begin_lanes(&mut gang, lanes - with_long_params, self.max_steps);
        let mut runner = GangRunner { gang: &mut gang, routines, states };
        let run_tick =
            || runner.run_tick(begun.all, begun.with_hooks, begun.starting & begun.with_hooks);
        if catch_unwind(AssertUnwindSafe(run_tick)).is_err() {
            // In Luau, a primitive that panics parks only its own enemy.
            gang.fall_back(begun.all, None, &FallbackReason::Other);
        }

        let undone = begun.all & gang.fallen;
        if !undone.is_empty() {
            undo_lanes(&mut gang, undone);
            record_failures(&mut self.backoff, &gang, begun.all, undone);
        }
        commit_lanes(&mut gang, begun.all - undone, shard.output);
        begun.all - undone
    }
}

/// Begins the call in each lane, unless it is one that only Luau can run.
#[inline(always)]
fn begin_lanes(gang: &mut Gang, lanes: LaneSet, max_steps: usize) -> BegunLanes {
    let schema = gang.inputs.schema;
    let mut begun = BegunLanes::default();
    for lane in lanes {
        let enemy = &mut gang.enemies[lane];
        if enemy.is_explained() {
            gang.fall_back(LaneSet::only(lane), None, &FallbackReason::Traced);
            continue;
        }
        if bookkeeping::inbox(enemy.mind).iter().any(|event| bookkeeping::is_handled(schema, event))
        {
            gang.fall_back(LaneSet::only(lane), None, &FallbackReason::Handler);
            continue;
        }

        let state = &mut gang.lanes[lane];
        state.clocks = enemy.mind.clocks();
        state.steps_left = max_steps;
        state.pending.restart(enemy.mind);
        let start = begin_call(enemy, schema, &mut state.output);
        gang.seat(lane);

        begun.all.insert(lane);
        if !start.is_plain {
            begun.with_hooks.insert(lane);
        }
        if start.is_first_tick {
            begun.starting.insert(lane);
        }
    }
    begun
}

#[inline(always)]
fn commit_lanes(gang: &mut Gang, lanes: LaneSet, output: &mut ShardOutput) {
    let GangInputs { schema, scene, .. } = gang.inputs;
    for lane in lanes {
        let (enemy, state) = (&mut gang.enemies[lane], &mut gang.lanes[lane]);
        commit_mind(enemy, schema, scene, &mut state.pending, &mut state.scratch, state.next);
        if !state.memory_edits.is_empty() {
            for (slot, value) in state.memory_edits.drain(..) {
                enemy.mind.memory[slot] = value;
            }
        }
        if state.output.has_any_of_a_call() {
            output.append(&mut state.output);
        }
    }
}

#[inline(never)]
fn undo_lanes(gang: &mut Gang, lanes: LaneSet) {
    for lane in lanes {
        let (enemy, state) = (&mut gang.enemies[lane], &mut gang.lanes[lane]);
        enemy.mind.set_clocks(state.clocks);
        if let Some(capture) = &mut enemy.debug {
            capture.clear();
        }
        state.discard_effects();
    }
}

/// Tells `backoff` of each state in which over three quarters of the lanes that have `begun` are `undone`. With
/// fewer, the others gain more than those lose.
fn record_failures(backoff: &mut Backoff, gang: &Gang, begun: LaneSet, mut undone: LaneSet) {
    let state_of = |lane: usize| gang.enemies[lane].starting_state();
    while let Some((state, failed)) = undone.take_alike(state_of) {
        if 4 * failed.len() > 3 * begun.those(|lane| state_of(lane) == state).len() {
            backoff.record_failure(state);
        }
    }
}
