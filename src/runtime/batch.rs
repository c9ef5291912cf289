//! Runs the scripts of a batch, which is a range of enemies that one thread takes at a time.
//!
//! The ranges do not depend on the number of threads, and each batch writes only to its own results. So the outcome of
//! a tick does not depend on the number of threads either.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use super::actions::stop_actions;
use crate::{
    api::{ActionId, BodyId, Intent, Limits},
    diagnostic::Diagnostic,
    mind::{DebugCapture, Mind},
    script::{BatchContext, BatchOutput, EnemyRef, Halt, Program},
    space::BodyIndex,
};

/// The number of minds in a batch.
pub(super) const BATCH_SIZE: usize = 256;

/// A batch that runs in parallel stops once it has more printed lines and faults than this. It goes on when the batches
/// are finished in order, where the diagnostic queue takes the lines of each in turn, so that they do not pile up.
const MAX_PENDING_LINES: usize = 512;

/// The time that one thread has spent on each behavior, by the behavior's index.
pub(super) type CallTimes = BTreeMap<u32, CallTime>;

#[derive(Default)]
pub(super) struct CallTime {
    pub calls: u64,
    pub total: Duration,
}

/// What one batch has produced so far in this tick.
#[derive(Default)]
pub(super) struct BatchState {
    pub progress: BatchProgress,
    pub output: BatchOutput,
}

/// How far a batch has come in this tick. It is aligned to cache lines of its own, because another thread writes to the
/// next batch.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct BatchProgress {
    /// The index, within the batch, of the mind to go on from.
    next_mind: usize,
    /// How many intents the batch has written.
    pub intent_count: usize,
    /// The enemies that the batch has parked.
    pub parked: Vec<BodyId>,
    /// The actions that those enemies had running.
    pub canceled: Vec<ActionId>,
}

impl BatchProgress {
    /// Parks a mind whose script has faulted, and cancels its actions. Returns the fault, for the caller to report.
    #[cold]
    fn park(&mut self, id: BodyId, mind: &mut Mind, mut fault: Box<Diagnostic>) -> Diagnostic {
        self.canceled.extend(stop_actions(id, mind));
        self.parked.push(id);

        fault.enemy = Some(id);
        mind.fault = Some(fault.clone());
        *fault
    }
}

/// Where a thread gets the programs that it runs. A program is a Lua VM, which only one thread can use at a time.
pub(super) enum ProgramSource<'a> {
    /// The catalog's own programs, for finishing the batches in order.
    Originals(&'a mut [Program]),
    /// A worker's copies. Each is loaded from its original when it is first needed.
    Copies { copies: &'a mut [Option<Program>], originals: &'a [Program] },
}

impl ProgramSource<'_> {
    /// Returns the program of a behavior, or `None` if a copy of it cannot be loaded.
    #[inline(always)]
    fn get(&mut self, behavior: u32, limits: &Limits) -> Option<&mut Program> {
        match self {
            Self::Originals(programs) => programs.get_mut(behavior as usize),
            Self::Copies { copies, originals } => {
                let copy = &mut copies[behavior as usize];
                if copy.is_none() {
                    *copy = originals[behavior as usize].worker_copy(limits);
                }
                copy.as_mut()
            }
        }
    }
}

/// Up to [`BATCH_SIZE`] minds, with the places that their results go to.
pub(super) struct Batch<'a> {
    minds: &'a mut [(BodyId, Option<Mind>)],
    /// Room for one intent from each mind. It is filled from the start, with no gaps.
    intents: &'a mut [(BodyId, Intent)],
    /// The debug data of the batch's watched enemies, in order of id.
    captures: Vec<(&'a BodyId, &'a mut DebugCapture)>,
    progress: &'a mut BatchProgress,
}

/// Splits the minds into batches, and pairs each batch with its output.
pub(super) fn split<'a>(
    minds: &'a mut [(BodyId, Option<Mind>)],
    intents: &'a mut [(BodyId, Intent)],
    watched: &'a mut BTreeMap<BodyId, DebugCapture>,
    states: &'a mut [BatchState],
) -> impl Iterator<Item = (Batch<'a>, &'a mut BatchOutput)> {
    let mut watched = watched.iter_mut().peekable();
    let chunks = minds.chunks_mut(BATCH_SIZE).zip(intents.chunks_mut(BATCH_SIZE));
    chunks.zip(states).map(move |((minds, intents), BatchState { progress, output })| {
        let last_id = minds[minds.len() - 1].0;
        let captures = std::iter::from_fn(|| watched.next_if(|(id, _)| **id <= last_id)).collect();
        (Batch { minds, intents, captures, progress }, output)
    })
}

impl Batch<'_> {
    /// Runs the minds that the batch has not yet run in this tick, which lasts `dt` seconds. While batches run in
    /// parallel, it stops at the first enemy that must be deferred to the calling thread.
    pub fn run(
        self,
        context: &mut BatchContext,
        programs: &mut ProgramSource,
        dt: f32,
        mut times: Option<&mut CallTimes>,
    ) {
        let Self { minds, intents, mut captures, progress } = self;
        let scene = context.scene;
        let Some((first_id, _)) = minds.get(progress.next_mind) else { return };
        // Minds and bodies are both in order of id, so one cursor finds each mind's body without a search.
        let mut cursor = scene.cursor_at(*first_id);

        for (index, (id, mind)) in minds.iter_mut().enumerate().skip(progress.next_mind) {
            let id = *id;
            let Some(mind) = mind else { continue };
            progress.next_mind = index;
            if context.output.lines.len() > MAX_PENDING_LINES && context.deferred.is_some() {
                return;
            }
            let Some(program) = programs.get(mind.behavior, context.limits) else { return };

            // Skip an enemy whose body is not in the frame, or that is parked or frozen.
            let me = match scene.find_next(&mut cursor, id) {
                Some(me) => me,
                None if program.schema.body_spec.is_none() => BodyIndex::NONE,
                None => continue,
            };
            let dt = (dt * scene.body(me).time_scale).min(f32::MAX);
            if mind.fault.is_some() || dt == 0.0 {
                continue;
            }

            // An enemy that is between thoughts repeats its last intent.
            let (intent_id, intent) = &mut intents[progress.intent_count];
            *intent_id = id;
            if let Some(held) = mind.intent_to_repeat(&program.schema, id, dt) {
                intent.clone_from(held);
                mind.advance(dt);
                mind.hold_jump(scene.body(me), scene.terrain.level().gravity, intent);
                progress.intent_count += 1;
                continue;
            }

            let capture_index = captures.binary_search_by_key(&id, |(id, _)| **id).ok();
            let mut capture = capture_index.map(|index| &mut *captures[index].1);
            if let Some(capture) = &mut capture {
                capture.clear();
            }

            let started = times.is_some().then(Instant::now);
            let result =
                program.think(context, &mut EnemyRef { id, me, dt, mind, debug: capture, intent });
            if let (Some(times), Some(started)) = (&mut times, started) {
                let time = times.entry(mind.behavior).or_default();
                time.calls += 1;
                time.total += started.elapsed();
            }

            match result {
                Ok(()) => {
                    if mind.nav_state.is_some() {
                        mind.note_thought(intent);
                        mind.hold_jump(scene.body(me), scene.terrain.level().gravity, intent);
                    }
                    progress.intent_count += 1;
                }
                Err(Halt::Fault(fault)) => {
                    context.output.lines.push(progress.park(id, mind, fault))
                }
                Err(Halt::Waits) => {}
                Err(Halt::Deferred) => return,
            }
        }
        progress.next_mind = minds.len();
    }
}
