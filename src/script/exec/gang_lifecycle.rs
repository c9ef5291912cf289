//! The order of a tick in the batch executor. It is that of `lifecycle`, with each stage done for all lanes before the
//! next. Event handlers are missing, because they take a table: an enemy with an event to handle runs in Luau.

use super::bookkeeping::{self, SequencePlace};
use crate::{
    mind::{SequenceSpec, TransitionCause},
    script::batched::{FallbackReason, GANG_SIZE, Gang, LaneSet, Routine, StateRoutines},
};

/// Runs the routines of one tick of a gang, whose calls have begun.
pub(super) struct GangRunner<'a, 'gang, 'enemy> {
    pub gang: &'a mut Gang<'gang, 'enemy>,
    pub routines: &'a [Routine],
    pub states: &'a [StateRoutines],
}

impl GangRunner<'_, '_, '_> {
    /// Runs the whole tick in `lanes`. Of those, only `with_hooks` have calls that are not plain, and `starting` are
    /// those of them that have their first tick. Each lane that does not fall back gets its next state in `next`.
    #[inline]
    pub fn run_tick(&mut self, lanes: LaneSet, with_hooks: LaneSet, starting: LaneSet) {
        if !with_hooks.is_empty() {
            self.run_hooks(with_hooks, starting);
        }
        self.by_state(lanes, |runner, state, lanes| {
            match runner.gang.inputs.schema.sequences[state] {
                Some(sequence) => runner.run_sequence(state, sequence, lanes),
                None => _ = runner.gang.run(&runner.routines[runner.states[state].steps[0]], lanes),
            }
        });
        for lane in with_hooks - self.gang.fallen {
            self.gang.with_call(lane, bookkeeping::end_tick);
        }
    }

    /// Calls `run` with each state that some of `lanes` are in, and with those lanes. It skips any that have fallen back.
    #[inline(always)]
    fn by_state(&mut self, lanes: LaneSet, mut run: impl FnMut(&mut Self, usize, LaneSet)) {
        let mut rest = lanes - self.gang.fallen;
        while let Some((state, alike)) =
            rest.take_alike_of(self.gang.enemies, |enemy| enemy.mind.state)
        {
            run(self, state as usize, alike);
        }
    }

    /// Runs all that comes before the state's function.
    fn run_hooks(&mut self, lanes: LaneSet, starting: LaneSet) {
        let changing = lanes.those(|lane| self.gang.enemies[lane].mind.next_state.is_some());
        if !changing.is_empty() {
            for lane in changing {
                self.gang.lanes[lane].next = self.gang.enemies[lane].mind.next_state;
            }
            self.change_state(changing, &[u32::MAX; GANG_SIZE], TransitionCause::State);
        }
        if !self.gang.inputs.schema.is_plain {
            self.run_state_hook(starting - changing, |state| state.enter);
            self.by_state(lanes, Self::run_always);
        }
    }

    /// Runs each lane's `enter` or `exit` hook, whichever `hook_of` picks.
    fn run_state_hook(&mut self, lanes: LaneSet, hook_of: fn(&StateRoutines) -> Option<usize>) {
        self.by_state(lanes, |runner, state, lanes| {
            if let Some(hook) = hook_of(&runner.states[state]) {
                // It is a fault for such a hook to return a state.
                let with_next = runner.gang.run(&runner.routines[hook], lanes);
                runner.gang.fall_back(with_next, None, &FallbackReason::Value);
            }
        });
    }

    /// Runs the `always` hooks of `state` in each lane, until one changes that lane's state.
    fn run_always(&mut self, state: usize, mut lanes: LaneSet) {
        for hook in &self.states[state].always {
            let mut last_serials = [0; GANG_SIZE];
            for lane in lanes {
                last_serials[lane] =
                    self.gang.with_call(lane, |call| bookkeeping::last_action_serial(call));
            }
            let with_next = self.gang.run(&self.routines[*hook], lanes);
            let changing = with_next.those(|lane| self.gang.lanes[lane].next != Some(state as u32));
            if !changing.is_empty() {
                self.change_state(changing, &last_serials, TransitionCause::Always);
            }
            lanes -= changing | self.gang.fallen;
        }
    }

    /// Has each lane leave its state, which cancels the actions up to its last serial, and enter its `next`.
    fn change_state(
        &mut self,
        lanes: LaneSet,
        last_serials: &[u32; GANG_SIZE],
        cause: TransitionCause,
    ) {
        // The hooks write over each lane's `next`.
        let next_states = self.gang.lanes.each_ref().map(|lane| lane.next.unwrap_or_default());

        let exiting = lanes.those(|lane| {
            self.gang.with_call(lane, |call| bookkeeping::leave_state(call, last_serials[lane]))
        });
        self.run_state_hook(exiting, |state| state.exit);
        for lane in exiting {
            self.gang.with_call(lane, |call| {
                bookkeeping::record_transition(call, next_states[lane], cause.clone())
            });
        }

        for lane in lanes {
            let mind = &mut *self.gang.enemies[lane].mind;
            mind.state = next_states[lane];
            mind.state_time = 0.0;
        }
        self.run_state_hook(lanes, |state| state.enter);
    }

    /// Runs the steps of the sequence of `state` in each lane, until one waits or asks for a state.
    fn run_sequence(&mut self, state: usize, sequence: SequenceSpec, mut lanes: LaneSet) {
        while !lanes.is_empty() {
            let mut places = [SequencePlace::Step(0); GANG_SIZE];
            for lane in lanes {
                places[lane] =
                    self.gang.with_call(lane, |call| bookkeeping::begin_step(call, sequence));
            }

            let mut moved_on = LaneSet::EMPTY;
            while let Some((place, alike)) = lanes.take_alike(|lane| places[lane]) {
                match place {
                    SequencePlace::Step(step) => {
                        let routine = &self.routines[self.states[state].steps[step as usize]];
                        let with_next = self.gang.run(routine, alike);
                        let staying = alike - with_next - self.gang.fallen;
                        moved_on |= staying
                            .those(|lane| self.gang.with_call(lane, bookkeeping::finish_step));
                    }
                    SequencePlace::End(next) => {
                        for lane in alike {
                            self.gang.lanes[lane].next = Some(next);
                        }
                    }
                }
            }
            lanes = moved_on;
        }
    }
}
