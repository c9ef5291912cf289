//! Has a gang of enemies think: first together in the batch executor, and then those that are left in Luau, in order.

use std::time::Instant;

use super::{
    actions::stop_actions, call_times::CallTimes, config::Executor, program_source::ProgramSource,
};
use crate::{
    api::{ActionId, BodyId},
    diagnostic::Diagnostic,
    script::{EnemyRef, GANG_SIZE, Halt, LaneSet, ShardContext},
};

/// A shard that runs in parallel stops once it has more printed lines and faults than this. It goes on when the shards
/// are finished in order, where the diagnostic queue takes the lines of each in turn, so that they do not pile up.
const MAX_PENDING_LINES: usize = 512;

/// What has become of a shard's calls, apart from what the scripts put out.
#[derive(Default)]
pub(super) struct CallOutcomes {
    /// The enemies that have no intent in this tick, in no order.
    pub silent: Vec<BodyId>,
    /// The enemies that have been parked.
    pub parked: Vec<BodyId>,
    /// The actions that those enemies had running.
    pub canceled: Vec<ActionId>,
    /// How many calls each executor has ended.
    pub batched_calls: u64,
    pub luau_calls: u64,
}

impl CallOutcomes {
    /// Parks a mind whose script has faulted, and cancels its actions. Returns the fault, for the caller to report.
    #[cold]
    fn park(&mut self, enemy: &mut EnemyRef, mut fault: Box<Diagnostic>) -> Diagnostic {
        self.canceled.extend(stop_actions(enemy.id, enemy.mind));
        self.parked.push(enemy.id);
        self.silent.push(enemy.id);

        fault.enemy = Some(enemy.id);
        enemy.mind.fault = Some(fault.clone());
        *fault
    }
}

/// One thread's means of running scripts.
pub(super) struct GangThinker<'a, 'programs> {
    pub executor: Executor,
    pub programs: &'a mut ProgramSource<'programs>,
    /// Present while timing is on.
    pub times: Option<&'a mut CallTimes>,
}

impl GangThinker<'_, '_> {
    /// Runs up to [`GANG_SIZE`] enemies, which are in order of id. Returns the lanes of those that have not run: while
    /// shards run in parallel, Luau stops at the first enemy that must be deferred to the calling thread.
    pub fn think(
        &mut self,
        context: &mut ShardContext,
        enemies: &mut [EnemyRef],
        outcomes: &mut CallOutcomes,
    ) -> LaneSet {
        let mut waiting = LaneSet::lowest(enemies.len());
        if self.executor == Executor::Batch {
            let mut untried = waiting;
            while let Some((behavior, lanes)) =
                untried.take_alike_of(enemies, |enemy| enemy.mind.behavior)
            {
                let finished = self.think_together(context, behavior, enemies, lanes);
                outcomes.batched_calls += finished.len() as u64;
                waiting -= finished;
            }
        }

        for lane in waiting {
            let has_many_lines =
                context.output.lines.len() > MAX_PENDING_LINES && context.deferred.is_some();
            if has_many_lines || !self.think_in_luau(context, &mut enemies[lane], outcomes) {
                return waiting - LaneSet::lowest(lane);
            }
        }
        LaneSet::EMPTY
    }

    /// Returns the lanes that the batch executor has finished.
    #[inline]
    fn think_together(
        &mut self,
        context: &mut ShardContext,
        behavior: u32,
        enemies: &mut [EnemyRef],
        lanes: LaneSet,
    ) -> LaneSet {
        let Some(program) = self.programs.get(behavior, context.limits) else {
            return LaneSet::EMPTY;
        };
        let Some(times) = &mut self.times else {
            return program.think_together(context, enemies, lanes, None);
        };

        let mut states = [0; GANG_SIZE];
        for lane in lanes {
            states[lane] = enemies[lane].starting_state();
        }
        let mut fallbacks = Vec::new();
        let started = Instant::now();
        let finished = program.think_together(context, enemies, lanes, Some(&mut fallbacks));
        let elapsed = started.elapsed();

        let time = times.entry(behavior).or_default();
        time.total += elapsed;
        let mut uncounted = finished;
        while let Some((state, alike)) = uncounted.take_alike(|lane| states[lane]) {
            time.states.entry(state).or_default().batched += alike.len() as u64;
        }
        for (mut fallen, fallback) in fallbacks {
            while let Some((state, alike)) = fallen.take_alike(|lane| states[lane]) {
                time.states.entry(state).or_default().note_fallback(&fallback, alike.len());
            }
        }
        finished
    }

    /// Returns false if the call must be deferred.
    #[inline]
    fn think_in_luau(
        &mut self,
        context: &mut ShardContext,
        enemy: &mut EnemyRef,
        outcomes: &mut CallOutcomes,
    ) -> bool {
        let Some(program) = self.programs.get(enemy.mind.behavior, context.limits) else {
            return false;
        };
        let state = enemy.starting_state();
        let started = self.times.is_some().then(Instant::now);
        let result = program.think(context, enemy);
        let elapsed = started.map(|started| started.elapsed());

        match result {
            Ok(()) => {}
            Err(Halt::Fault(fault)) => context.output.lines.push(outcomes.park(enemy, fault)),
            Err(Halt::Waits) => outcomes.silent.push(enemy.id),
            Err(Halt::Deferred) => return false,
        }
        outcomes.luau_calls += 1;
        if let (Some(times), Some(elapsed)) = (&mut self.times, elapsed) {
            let time = times.entry(enemy.mind.behavior).or_default();
            time.total += elapsed;
            time.states.entry(state).or_default().in_luau += 1;
        }
        true
    }
}
