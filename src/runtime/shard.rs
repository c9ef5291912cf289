//! Runs the scripts of a shard, which is a range of enemies that one thread takes at a time.
//!
//! The ranges do not depend on the number of threads, and each shard writes only to its own results. So the outcome of
//! a tick does not depend on the number of threads either.

use std::collections::BTreeMap;

use arrayvec::ArrayVec;

use super::gang_thinker::{CallOutcomes, GangThinker};
use crate::{
    api::{BodyId, Intent},
    mind::{DebugCapture, Mind},
    prefetch::prefetch_later,
    script::{EnemyRef, GANG_SIZE, ShardContext, ShardOutput},
    space::BodyIndex,
};

/// The number of minds in a shard.
pub(super) const SHARD_SIZE: usize = 256;

/// What one shard has produced so far in this tick.
#[derive(Default)]
pub(super) struct ShardState {
    pub progress: ShardProgress,
    pub output: ShardOutput,
}

/// How far a shard has come in this tick. It is aligned to cache lines of its own, because another thread writes to the
/// next shard.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct ShardProgress {
    /// The index, within the shard, of the first mind that has not been looked at.
    pub next_mind: usize,
    /// The enemies before that one whose calls have been deferred.
    unfinished: Vec<BodyId>,
    pub outcomes: CallOutcomes,
}

/// Up to [`SHARD_SIZE`] minds, with the places that their results go to.
pub(super) struct Shard<'a> {
    minds: &'a mut [(BodyId, Option<Mind>)],
    /// A place for each mind's intent. The places of minds that give none are removed after the tick.
    intents: &'a mut [(BodyId, Intent)],
    /// The debug data of the shard's watched enemies, in order of id.
    captures: Vec<(&'a BodyId, &'a mut DebugCapture)>,
    progress: &'a mut ShardProgress,
}

/// Splits the minds into shards, and pairs each shard with its output.
pub(super) fn split<'a>(
    minds: &'a mut [(BodyId, Option<Mind>)],
    intents: &'a mut [(BodyId, Intent)],
    watched: &'a mut BTreeMap<BodyId, DebugCapture>,
    states: &'a mut [ShardState],
) -> impl ExactSizeIterator<Item = (Shard<'a>, &'a mut ShardOutput)> {
    let mut watched = watched.iter_mut().peekable();
    let chunks = minds.chunks_mut(SHARD_SIZE).zip(intents.chunks_mut(SHARD_SIZE));
    chunks.zip(states).map(move |((minds, intents), ShardState { progress, output })| {
        let last_id = minds[minds.len() - 1].0;
        let in_range = std::iter::from_fn(|| watched.next_if(|(id, _)| **id <= last_id));
        let has_mind = |id: &BodyId| minds.binary_search_by_key(id, |(id, _)| *id).is_ok();
        let captures = in_range.filter(|(id, _)| has_mind(id)).collect();
        (Shard { minds, intents, captures, progress }, output)
    })
}

impl Shard<'_> {
    /// Runs the minds that the shard has not yet run in this tick, which lasts `dt` seconds. While shards run in
    /// parallel, it stops after the first gang in which an enemy must be deferred to the calling thread.
    pub fn run(self, context: &mut ShardContext, thinker: &mut GangThinker, dt: f32) {
        let Self { minds, intents, mut captures, progress } = self;
        let mind_count = minds.len();
        let unfinished = std::mem::take(&mut progress.unfinished);
        if progress.next_mind == mind_count && unfinished.is_empty() {
            return;
        }

        let scene = context.scene;
        // Minds, bodies and captures are all in order of id, so cursors find each mind's own without a search.
        let mut cursor = scene.cursor_at(minds[0].0);
        captures.reverse();
        let first_new = std::mem::replace(&mut progress.next_mind, mind_count);
        let mut gang = ArrayVec::<EnemyRef, GANG_SIZE>::new();

        for (index, (entry, slot)) in minds.iter_mut().zip(intents).enumerate() {
            // The next gang's memory arrives while this gang runs.
            prefetch_later(entry, GANG_SIZE);
            prefetch_later(slot, GANG_SIZE);
            let ((id, mind), (intent_id, intent)) = (entry, slot);
            let id = *id;
            let mut debug =
                captures.pop_if(|(watched, _)| **watched == id).map(|(_, capture)| capture);
            let Some(mind) = mind else { continue };
            if index < first_new && !unfinished.contains(&id) {
                continue;
            }
            *intent_id = id;

            // Skip an enemy whose body is not in the frame, or that is parked or frozen.
            let me = scene.find_next(&mut cursor, id);
            let is_present =
                me.is_some() || thinker.programs.schema(mind.behavior).body_spec.is_none();
            let me = me.unwrap_or(BodyIndex::NONE);
            let body = scene.body(me);
            prefetch_later(body, GANG_SIZE);
            let dt = (dt * body.time_scale).min(f32::MAX);
            if !is_present || mind.fault.is_some() || dt == 0.0 {
                progress.outcomes.silent.push(id);
                continue;
            }

            // An enemy that is between thoughts repeats its last intent.
            if mind.schedule.is_some()
                && let Some(held) =
                    mind.intent_to_repeat(thinker.programs.schema(mind.behavior), id, dt)
            {
                intent.clone_from(held);
                mind.advance(dt);
                mind.hold_jump(body, scene.terrain.level().gravity, intent);
                continue;
            }

            if let Some(capture) = &mut debug {
                capture.clear();
            }
            mind.prefetch_parts();
            gang.push(EnemyRef { id, me, dt, mind, debug, intent });
            if gang.is_full() {
                if !progress.run_gang(context, thinker, &mut gang) {
                    progress.next_mind = index + 1;
                    return;
                }
                gang.clear();
            }
        }
        progress.run_gang(context, thinker, &mut gang);
    }
}

impl ShardProgress {
    /// Returns whether every enemy of the gang has run.
    fn run_gang(
        &mut self,
        context: &mut ShardContext,
        thinker: &mut GangThinker,
        gang: &mut [EnemyRef],
    ) -> bool {
        let unfinished = thinker.think(context, gang, &mut self.outcomes);
        self.unfinished.extend(unfinished.into_iter().map(|lane| gang[lane].id));
        unfinished.is_empty()
    }
}
