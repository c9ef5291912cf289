//! A run of enemies that one thread takes at a time. Where batches begin and end owes nothing to the
//! number of threads, and each keeps what it gives to itself, so no result does either.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use super::{Decisions, settle::park};
use crate::{
    api::{BodyId, Intent, Limits},
    mind::{DebugCapture, Mind},
    script::{BatchContext, BatchOutput, EnemyRef, Halt, Program},
    space::BodyIndex,
};

/// A batch with more lines than this waits for its turn, when the console takes them, so that they do not pile up.
const MAX_LINES: usize = 512;

/// For each behavior, its calls and their time.
pub(super) type Stopwatch = BTreeMap<u32, (u64, Duration)>;

/// How far a batch has come in this tick. It is on cache lines of its own, since the next is another thread's.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Progress {
    /// How many of its minds it is done with, and how many intents they gave.
    pub done: usize,
    pub given: usize,
    /// Only the minds that it has parked, and their actions.
    pub stopped: Decisions,
}

/// The code that a thread runs.
pub(super) enum Code<'a> {
    Own(&'a mut [Program]),
    /// Each is loaded from its original when it is first needed.
    Twins(&'a mut [Option<Program>], &'a [Program]),
}

impl Code<'_> {
    #[inline(always)]
    fn get(&mut self, behavior: u32, limits: &Limits) -> Option<&mut Program> {
        match self {
            Self::Own(programs) => programs.get_mut(behavior as usize),
            Self::Twins(twins, originals) => {
                let worker_copy = &mut twins[behavior as usize];
                if worker_copy.is_none() {
                    *worker_copy = originals[behavior as usize].worker_copy(limits);
                }
                worker_copy.as_mut()
            }
        }
    }
}

pub(super) struct Batch<'a> {
    pub minds: &'a mut [(BodyId, Option<Mind>)],
    /// Room for one from each mind.
    pub intents: &'a mut [(BodyId, Intent)],
    /// Of those among its minds that are watched, in order of id.
    pub notes: Vec<(&'a BodyId, &'a mut DebugCapture)>,
    pub progress: &'a mut Progress,
}

/// Cuts the minds into batches of `size`, each with its papers.
pub(super) fn cut<'a>(
    size: usize,
    minds: &'a mut [(BodyId, Option<Mind>)],
    intents: &'a mut [(BodyId, Intent)],
    watched: &'a mut BTreeMap<BodyId, DebugCapture>,
    records: &'a mut [(Progress, BatchOutput)],
) -> impl Iterator<Item = (Batch<'a>, &'a mut BatchOutput)> {
    let mut watched = watched.iter_mut().peekable();
    minds.chunks_mut(size).zip(intents.chunks_mut(size)).zip(records).map(
        move |((minds, intents), (progress, output))| {
            let last = minds[minds.len() - 1].0;
            let notes = std::iter::from_fn(|| watched.next_if(|(id, _)| **id <= last)).collect();
            (Batch { minds, intents, notes, progress }, output)
        },
    )
}

impl Batch<'_> {
    /// Goes on from where it stands to its end, or to the first enemy that is put off.
    pub fn run(
        self,
        tick: &mut BatchContext,
        code: &mut Code,
        dt: f32,
        mut stopwatch: Option<&mut Stopwatch>,
    ) {
        let Self { minds, intents, mut notes, progress } = self;
        let (scene, count) = (tick.scene, minds.len());
        let Some(mut cursor) = minds.get(progress.done).map(|(id, _)| scene.first_from(*id)) else {
            return;
        };
        for (index, (id, mind)) in minds.iter_mut().enumerate().skip(progress.done) {
            let (id, Some(mind)) = (*id, mind) else { continue };
            progress.done = index;
            if tick.output.lines.len() > MAX_LINES && tick.deferred.is_some() {
                return;
            }
            let Some(program) = code.get(mind.behavior, tick.limits) else { return };
            let me = match scene.find_next(&mut cursor, id) {
                Some(me) => me,
                None if program.schema.build.is_none() => BodyIndex::NONE,
                None => continue,
            };
            let dt = (dt * scene.body(me).time_scale).min(f32::MAX);
            if mind.fault.is_some() || dt == 0.0 {
                continue;
            }
            let (owner, intent) = &mut intents[progress.given];
            *owner = id;
            if let Some(held) = mind.held(&program.schema, id, dt) {
                intent.clone_from(held);
                mind.advance(dt);
                progress.given += 1;
                continue;
            }
            let mut notes =
                notes.binary_search_by_key(&id, |(id, _)| **id).ok().map(|at| &mut *notes[at].1);
            notes.iter_mut().for_each(|notes| notes.clear());
            let started = stopwatch.as_ref().map(|_| Instant::now());
            let thought = program.think(tick, &mut EnemyRef { id, me, dt, mind, notes, intent });
            if let Some((stopwatch, started)) = stopwatch.as_mut().zip(started) {
                let (calls, spent) = stopwatch.entry(mind.behavior).or_default();
                (*calls, *spent) = (*calls + 1, *spent + started.elapsed());
            }
            match thought {
                Ok(()) => progress.given += 1,
                Err(Halt::Fault(fault)) => {
                    tick.output.lines.push(park(id, mind, fault, &mut progress.stopped))
                }
                Err(Halt::Waits) => {}
                Err(Halt::Deferred) => return,
            }
        }
        progress.done = count;
    }
}
