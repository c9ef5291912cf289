//! Keeps the tracks of the chosen bodies whole and true, in the current run and in the old one.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
    sync::{
        Arc,
        mpsc::{Receiver, TryRecvError},
    },
    time::{Duration, Instant},
};

use egui::Context;

use super::{
    observer::Observation,
    replayer::{ReplayedPieces, Replayer, WantedStretch},
    track::{Run, Track},
};
use crate::tools::{
    replay::{History, PlayId},
    world::World,
};
use lurcher::BodyId;

/// The most stretches of each run that are asked for at once. Each takes a copy of its inputs.
const MAX_STRETCHES: usize = 64;
/// A rollback can spoil so many pieces of a request. More than that means an edit, which has spoiled the rest too.
const MAX_STALE: u32 = 2;
/// The least time from one request to the next. A game that runs on unseen leaves a new hole in every frame.
const REQUEST_INTERVAL: Duration = Duration::from_millis(200);

#[derive(Default)]
pub(crate) struct Tracker {
    current: BTreeMap<BodyId, Track>,
    old: BTreeMap<BodyId, Track>,
    /// The thread is started when it is first needed.
    replayer: Option<Replayer>,
    request: Option<ReplayRequest>,
    last_request: Option<Instant>,
    has_holes: bool,
    /// Whether a request has brought nothing at all, so that asking again would be of no use.
    has_failed: bool,
}

/// What the replayer has been asked for.
struct ReplayRequest {
    results: Receiver<ReplayedPieces>,
    has_brought_any: bool,
    /// How often pieces have come that were no longer true.
    stale_count: u32,
}

impl Tracker {
    pub fn track(&self, id: BodyId, run: Run) -> Option<&Track> {
        match run {
            Run::Current => self.current.get(&id),
            Run::Old => self.old.get(&id),
        }
    }

    /// Returns whether some track still lacks ticks that have been played.
    pub fn is_working(&self) -> bool {
        self.has_holes && !self.has_failed
    }

    /// Chooses the bodies to keep tracks of, and drops the tracks of all others.
    pub fn choose(&mut self, bodies: &BTreeSet<BodyId>) {
        if self.current.keys().eq(bodies) {
            return;
        }
        for tracks in [&mut self.current, &mut self.old] {
            tracks.retain(|id, _| bodies.contains(id));
            bodies.iter().for_each(|id| _ = tracks.entry(*id).or_default());
        }
        self.request = None;
        self.last_request = None;
        self.has_holes = true;
        self.has_failed = false;
    }

    /// Begins to observe the tick that `world` is about to play.
    pub fn before_tick(&mut self, world: &dyn World, history: &History<dyn World>) -> Observation {
        self.drop_untrue_pieces(history);
        Observation::begin(world, self.current.keys().copied())
    }

    /// Adds that tick to the tracks, if `world` has played it.
    pub fn after_tick(
        &mut self,
        observation: Observation,
        world: &dyn World,
        history: &History<dyn World>,
    ) {
        if let Some(entry) = history.entry(observation.tick)
            && world.ticks() == observation.tick + 1
        {
            observation.finish(world, entry.play_id, &mut self.current);
        }
    }

    /// Takes in what has been played again, and asks for what is still missing, beginning near the tick `cursor`.
    pub fn update(&mut self, context: &Context, history: &History<dyn World>, cursor: u64) {
        self.drop_untrue_pieces(history);
        self.receive(history);
        if self.request.is_some() || self.has_failed {
            return;
        }

        let holes = holes_of(&self.current, history.ticks().start..history.first_unplayed());
        let old_stretches = old_stretches(history, &holes_of(&self.old, history.ghost().ticks()));
        self.has_holes = !holes.is_empty() || !old_stretches.is_empty();
        if !self.has_holes {
            return;
        }
        if self.last_request.is_some_and(|last| last.elapsed() < REQUEST_INTERVAL) {
            context.request_repaint_after(REQUEST_INTERVAL);
            return;
        }

        let mut stretches = current_stretches(history, holes, cursor);
        stretches.extend(old_stretches);
        stretches.sort_by_key(|(_, stretch)| distance(&stretch.ticks(), cursor));
        let replayer = self.replayer.get_or_insert_with(|| Replayer::start(context));
        let results = replayer.replay(self.current.keys().copied().collect(), stretches);
        self.request = Some(ReplayRequest { results, has_brought_any: false, stale_count: 0 });
        self.last_request = Some(Instant::now());
    }

    /// Drops what an edit or a rollback has spoiled.
    fn drop_untrue_pieces(&mut self, history: &History<dyn World>) {
        for (run, tracks) in [(Run::Current, &mut self.current), (Run::Old, &mut self.old)] {
            tracks
                .values_mut()
                .for_each(|track| track.keep_true_part(|tick| play_of(history, run, tick)));
        }
    }

    fn receive(&mut self, history: &History<dyn World>) {
        let Some(request) = &mut self.request else { return };
        while request.stale_count <= MAX_STALE {
            let ReplayedPieces { run, pieces } = match request.results.try_recv() {
                Ok(replayed) => replayed,
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => break,
            };
            request.has_brought_any = true;

            let tracks = if run == Run::Current { &mut self.current } else { &mut self.old };
            let mut is_stale = false;
            for (id, mut piece) in pieces {
                is_stale = !piece.keep_true_part(&|tick| play_of(history, run, tick));
                if let Some(track) = tracks.get_mut(&id).filter(|_| !is_stale) {
                    track.insert(piece);
                }
            }
            request.stale_count += u32::from(is_stale);
        }
        self.has_failed = !request.has_brought_any;
        self.request = None;
    }
}

/// Returns the play that a run has for `tick` now.
fn play_of(history: &History<dyn World>, run: Run, tick: u64) -> Option<PlayId> {
    match run {
        Run::Current => history.entry(tick).map(|entry| entry.play_id),
        Run::Old => history.ghost().play_id(tick),
    }
}

/// Returns the parts of `ticks` that any of the tracks lacks. They may overlap.
fn holes_of(tracks: &BTreeMap<BodyId, Track>, ticks: Range<u64>) -> Vec<Range<u64>> {
    let mut holes: Vec<_> =
        tracks.values().flat_map(|track| track.holes_in(ticks.clone())).collect();
    holes.sort_by_key(|hole| (hole.start, hole.end));
    holes.dedup();
    holes
}

fn distance(ticks: &Range<u64>, tick: u64) -> u64 {
    tick.abs_diff(tick.clamp(ticks.start, ticks.end))
}

/// Returns the stretches that fill the parts of the holes that are nearest to `cursor`.
fn current_stretches(
    history: &History<dyn World>,
    mut holes: Vec<Range<u64>>,
    cursor: u64,
) -> Vec<WantedStretch> {
    let mut stretches = Vec::new();
    while stretches.len() < MAX_STRETCHES
        && let Some(nearest) = holes.iter().min_by_key(|hole| distance(hole, cursor))
        && let Some(stretch) = history.stretch_around(cursor.clamp(nearest.start, nearest.end - 1))
    {
        let filled = stretch.ticks();
        let rest_of = |hole: Range<u64>| {
            [hole.start..hole.end.min(filled.start), hole.start.max(filled.end)..hole.end]
        };
        holes = holes.into_iter().flat_map(rest_of).filter(|rest| !rest.is_empty()).collect();
        stretches.push((Run::Current, Arc::new(stretch)));
    }
    stretches
}

/// Returns the first stretches of the old run that fill parts of the holes.
fn old_stretches(history: &History<dyn World>, holes: &[Range<u64>]) -> Vec<WantedStretch> {
    let mut stretches = Vec::new();
    let mut filled_up_to = 0;
    for hole in holes {
        while stretches.len() < MAX_STRETCHES
            && filled_up_to < hole.end
            && let Some(stretch) =
                history.ghost().first_stretch_in(hole.start.max(filled_up_to)..hole.end)
        {
            filled_up_to = stretch.ticks().end;
            stretches.push((Run::Old, stretch.clone()));
        }
    }
    stretches
}
