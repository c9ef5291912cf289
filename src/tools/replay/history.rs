//! The input of every tick since some moment, with keyframes from which to play those ticks again.
//!
//! A tick is *played* once the world has run it with the input that it has now. The ticks of a recording start out
//! unplayed, and an edit makes every later tick unplayed again. The run that an edit replaced is kept for comparison,
//! and is called the *ghost*.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
    sync::Arc,
    time::Instant,
};

use super::{
    PlayId, Replayable, Stretch,
    ghost::{Ghost, GhostTick},
    thinning::least_needed_keyframe,
};

const DEFAULT_MAX_BYTES: usize = 256 << 20;
/// Thinning leaves keyframes at most this many times as far apart as they were taken.
const MAX_THINNING: u64 = 32;
/// The number of waypoints that are kept. With two, there is one before the last tick that was played.
const MAX_WAYPOINTS: usize = 2;

/// What the history keeps of one tick.
pub(crate) struct HistoryEntry<W: Replayable + ?Sized> {
    pub input: W::Input,
    /// The fingerprint from when the tick was last played, or else the one that the recording gave.
    pub fingerprint: u32,
    /// This is the default value while the tick is unplayed.
    pub summary: W::Summary,
    /// So is this.
    pub play_id: PlayId,
}

impl<W: Replayable + ?Sized> HistoryEntry<W> {
    fn new(input: W::Input, fingerprint: u32) -> Self {
        Self { input, fingerprint, summary: Default::default(), play_id: PlayId::default() }
    }
}

impl<W: Replayable + ?Sized> Clone for HistoryEntry<W> {
    fn clone(&self) -> Self {
        Self {
            input: self.input.clone(),
            fingerprint: self.fingerprint,
            summary: self.summary.clone(),
            play_id: self.play_id,
        }
    }
}

/// A tick that one history has played, in the form in which another can take it without playing it.
pub(crate) struct PlayedTick<W: Replayable + ?Sized> {
    pub entry: HistoryEntry<W>,
    /// The state after the tick, if a keyframe is due then.
    keyframe: Option<W::Keyframe>,
}

/// A state that is kept for a while, to save playing from an earlier keyframe.
struct ResumePoint<W: Replayable + ?Sized> {
    tick: u64,
    keyframe: W::Keyframe,
}

pub(crate) struct History<W: Replayable + ?Sized> {
    /// The tick of the first entry.
    first_tick: u64,
    entries: VecDeque<HistoryEntry<W>>,
    /// Each keyframe, by the tick that comes next after it. There is always one at `first_tick`.
    keyframes: BTreeMap<u64, W::Keyframe>,
    /// This tick and all later ones are unplayed.
    first_unplayed: u64,
    /// Where a catch-up ran out of time.
    resume_point: Option<ResumePoint<W>>,
    /// The states at the last ticks that the world has passed where a keyframe was due, and the history has none.
    waypoints: VecDeque<ResumePoint<W>>,
    ghost: Ghost<W>,
    /// The first tick whose fingerprint differs from the ghost's, or from the recording's.
    pub diverged_at: Option<u64>,
    /// An estimate of the memory that the played ticks and their keyframes take.
    bytes: usize,
    /// When the history takes more memory than this, recording a tick drops keyframes or the oldest ticks.
    pub max_bytes: usize,
}

impl<W: Replayable + ?Sized> History<W> {
    /// Starts a history at the current tick of `world`. `unplayed` holds the input and the fingerprint of each tick
    /// that a recording has after that.
    pub fn new(world: &W, unplayed: Vec<(W::Input, u32)>) -> Self {
        let first_tick = world.tick();
        let entries =
            unplayed.into_iter().map(|(input, fingerprint)| HistoryEntry::new(input, fingerprint));
        Self {
            first_tick,
            entries: entries.collect(),
            keyframes: [(first_tick, world.save())].into(),
            first_unplayed: first_tick,
            resume_point: None,
            waypoints: VecDeque::new(),
            ghost: Ghost::default(),
            diverged_at: None,
            bytes: 0,
            max_bytes: DEFAULT_MAX_BYTES,
        }
    }

    /// Returns the ticks that the history holds, whether played or not.
    pub fn ticks(&self) -> Range<u64> {
        self.first_tick..self.first_tick + self.entries.len() as u64
    }

    /// Returns the first unplayed tick, or the end of the history if every tick has been played.
    pub fn first_unplayed(&self) -> u64 {
        self.first_unplayed
    }

    /// Returns the keyframe from just before the first tick.
    pub fn first_keyframe(&self) -> &W::Keyframe {
        &self.keyframes[&self.first_tick]
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &HistoryEntry<W>> {
        self.entries.iter()
    }

    pub fn entry(&self, tick: u64) -> Option<&HistoryEntry<W>> {
        self.entries.get(tick.checked_sub(self.first_tick)? as usize)
    }

    /// Returns the run that an edit replaced.
    pub fn ghost(&self) -> &Ghost<W> {
        &self.ghost
    }

    /// Returns the played ticks between the two keyframes that `tick` is between, if `tick` has been played.
    pub fn stretch_around(&self, tick: u64) -> Option<Stretch<W>> {
        let (&first_tick, keyframe) = self.keyframes.range(..=tick).next_back()?;
        let next_keyframe = self.keyframes.range(tick + 1..).next();
        let end = next_keyframe.map_or(self.first_unplayed, |(next, _)| *next);
        let entries = self.entries.range(self.index_of(first_tick)..self.index_of(end));
        (tick < end).then(|| Stretch {
            keyframe: keyframe.clone(),
            first_tick,
            first_wanted: first_tick,
            plays: entries.map(|entry| (entry.input.clone(), entry.play_id)).collect(),
        })
    }

    pub fn has_ghost(&self) -> bool {
        !self.ghost.is_empty()
    }

    pub fn forget_ghost(&mut self) {
        self.ghost = Ghost::default();
        self.diverged_at = None;
    }

    /// Appends the tick that `world` has just played with `input`. The world must have been at the end of the history.
    pub fn record(&mut self, world: &W, input: W::Input) {
        self.entries.push_back(HistoryEntry::new(input, world.fingerprint()));
        self.mark_played(world);
        self.make_room(1);
    }

    /// Returns the last tick, if it has been played.
    pub fn last_played(&self) -> Option<PlayedTick<W>> {
        let entry =
            self.entries.back().filter(|_| self.first_unplayed == self.ticks().end)?.clone();
        Some(PlayedTick { entry, keyframe: self.keyframes.get(&self.first_unplayed).cloned() })
    }

    /// Appends a tick that another world has played. Every tick so far must have been played.
    pub fn append(&mut self, PlayedTick { entry, keyframe }: PlayedTick<W>) {
        self.bytes += W::estimate_bytes(&entry, keyframe.as_ref());
        self.entries.push_back(entry);
        self.first_unplayed += 1;
        self.keyframes.extend(keyframe.map(|keyframe| (self.first_unplayed, keyframe)));
        // The other world may yet take back the ticks since the last keyframe but one.
        self.make_room(3);
    }

    /// Returns a copy that has no ghost.
    pub fn copy(&self) -> Self {
        Self {
            entries: self.entries.clone(),
            keyframes: self.keyframes.clone(),
            resume_point: None,
            waypoints: VecDeque::new(),
            ghost: Ghost::default(),
            ..*self
        }
    }

    /// Thins the keyframes if they are what fills the history, and else drops ticks from the start, one keyframe at a
    /// time. It stops when the history fits in `max_bytes`, or has only `fewest_keyframes`.
    fn make_room(&mut self, fewest_keyframes: usize) {
        while self.bytes > self.max_bytes
            && self.keyframes.len() > fewest_keyframes
            && let Some(second_keyframe) = self.keyframes.keys().nth(1).copied()
        {
            if !self.drop_large_keyframe() {
                self.forget_before(second_keyframe);
            }
        }
    }

    /// Drops the keyframe that is needed least, if it takes more memory than the ticks that lead up to it. Returns
    /// whether it did.
    fn drop_large_keyframe(&mut self) -> bool {
        let ticks: Vec<u64> = self.keyframes.keys().copied().collect();
        let Some(tick) = least_needed_keyframe(&ticks, MAX_THINNING * W::KEYFRAME_TICKS) else {
            return false;
        };
        let Some(entry) = self.entry(tick - 1) else { return false };
        let entry_bytes = W::estimate_bytes(entry, None);
        let keyframe_bytes = W::estimate_bytes(entry, self.keyframes.get(&tick)) - entry_bytes;

        let is_large = keyframe_bytes > entry_bytes * W::KEYFRAME_TICKS as usize;
        if is_large {
            self.keyframes.remove(&tick);
            self.bytes = self.bytes.saturating_sub(keyframe_bytes);
        }
        is_large
    }

    /// Drops the ticks before the last keyframe that is at or before `tick`.
    pub fn forget_before(&mut self, tick: u64) {
        let Some((&new_first, _)) = self.keyframes.range(..=tick).next_back() else { return };
        self.bytes = self.bytes.saturating_sub(self.bytes_of(self.first_tick..new_first));
        self.entries.drain(..self.index_of(new_first));
        self.keyframes = self.keyframes.split_off(&new_first);
        self.ghost.ticks = self.ghost.ticks.split_off(&new_first);
        self.waypoints.retain(|waypoint| waypoint.tick >= new_first);
        self.first_tick = new_first;
    }

    /// Drops `tick` and all later ticks, as if they had never been. `tick` must not be before the first.
    pub fn forget_from(&mut self, tick: u64) {
        self.mark_unplayed(tick);
        self.entries.truncate(self.index_of(tick));
        self.ghost.ticks.split_off(&tick);
    }

    fn index_of(&self, tick: u64) -> usize {
        (tick - self.first_tick) as usize
    }

    fn bytes_of(&self, ticks: Range<u64>) -> usize {
        ticks
            .filter_map(|tick| {
                Some(W::estimate_bytes(self.entry(tick)?, self.keyframes.get(&(tick + 1))))
            })
            .sum()
    }

    /// Marks the first unplayed tick as played, which `world` has just done. Stores the tick's summary, compares the
    /// tick with the ghost, and takes a keyframe if one is due.
    fn mark_played(&mut self, world: &W) {
        let tick = self.first_unplayed;
        let index = self.index_of(tick);
        let entry = &mut self.entries[index];
        entry.summary = world.summary(&entry.input);
        entry.play_id = PlayId::new();
        if self.ghost.ticks.get(&tick).is_some_and(|ghost| ghost.fingerprint != entry.fingerprint) {
            self.diverged_at = Some(self.diverged_at.map_or(tick, |earlier| earlier.min(tick)));
        }
        self.first_unplayed += 1;

        // No tick of a recording is dropped, so past the memory limit its keyframes get further apart instead.
        let doublings = (self.bytes / self.max_bytes.max(1)).saturating_sub(1).min(20);
        let is_keyframe_due = self.first_unplayed.is_multiple_of(W::KEYFRAME_TICKS << doublings);
        let keyframe = is_keyframe_due.then(|| world.save());
        self.bytes += W::estimate_bytes(entry, keyframe.as_ref());
        if let Some(keyframe) = keyframe {
            self.keyframes.insert(self.first_unplayed, keyframe);
        }
    }

    /// Lets `edit` change the inputs from `tick` on, and marks those ticks as unplayed. Their old results become the
    /// ghost, except where there is a ghost already.
    pub fn rewrite(
        &mut self,
        tick: u64,
        edit: impl FnOnce(&mut dyn Iterator<Item = &mut W::Input>),
    ) {
        self.add_to_ghost(tick);
        self.mark_unplayed(tick);
        let first_index = self.index_of(tick);
        edit(&mut self.entries.range_mut(first_index..).map(|entry| &mut entry.input));
    }

    /// Copies the results of the ticks from `first_tick` on to the ghost, except where there is a ghost already.
    fn add_to_ghost(&mut self, first_tick: u64) {
        let mut stretch: Option<Arc<Stretch<W>>> = None;
        for tick in first_tick..self.ticks().end {
            if self.ghost.ticks.contains_key(&tick) {
                continue;
            }
            if stretch.as_ref().is_none_or(|stretch| !stretch.ticks().contains(&tick)) {
                stretch = self.stretch_for_ghost(tick).map(Arc::new);
            }
            let entry = &self.entries[self.index_of(tick)];
            let ghost = GhostTick {
                fingerprint: entry.fingerprint,
                summary: entry.summary.clone(),
                play_id: entry.play_id,
                stretch: stretch.clone(),
            };
            self.ghost.ticks.insert(tick, ghost);
        }
    }

    /// Returns the stretch from `tick` on, up to the next keyframe or to where the ghost has another run's ticks.
    fn stretch_for_ghost(&self, tick: u64) -> Option<Stretch<W>> {
        let mut stretch = (tick < self.first_unplayed).then(|| self.stretch_around(tick))??;
        stretch.first_wanted = tick;
        if let Some((next_in_ghost, _)) = self.ghost.ticks.range(tick..).next() {
            stretch.plays.truncate((next_in_ghost - stretch.first_tick) as usize);
        }
        Some(stretch)
    }

    /// Forgets all that came of playing `tick` and the ticks after it.
    fn mark_unplayed(&mut self, tick: u64) {
        self.bytes = self.bytes.saturating_sub(self.bytes_of(tick..self.first_unplayed));
        let first_index = self.index_of(tick);
        for entry in self.entries.range_mut(first_index..) {
            entry.summary = Default::default();
            entry.play_id = PlayId::default();
        }

        self.keyframes.split_off(&(tick + 1));
        self.first_unplayed = self.first_unplayed.min(tick);
        self.resume_point = None;
        self.waypoints.retain(|waypoint| waypoint.tick <= tick);
        self.diverged_at = self.diverged_at.filter(|diverged| *diverged < tick);
    }

    /// Ends the history at `tick`. The later ticks stay as the ghost.
    pub fn truncate(&mut self, tick: u64) {
        self.rewrite(tick, |_| {});
        self.entries.truncate(self.index_of(tick));
    }

    /// Returns the latest keyframe, resume point or waypoint that is at or before `tick`, with its own tick.
    fn last_saved_state(&self, tick: u64) -> Option<(u64, &W::Keyframe)> {
        let keyframe = self.keyframes.range(..=tick).next_back();
        let keyframe = keyframe.map(|(tick, keyframe)| (*tick, keyframe));
        let points = self.resume_point.iter().chain(&self.waypoints);
        let points = points.filter(|point| point.tick <= tick);
        keyframe
            .into_iter()
            .chain(points.map(|point| (point.tick, &point.keyframe)))
            .max_by_key(|(saved_tick, _)| *saved_tick)
    }

    /// Returns whether a seek to `tick` may have to play more ticks than are between two keyframes as they are taken.
    pub fn is_far_from_saved_state(&self, tick: u64) -> bool {
        self.last_saved_state(tick)
            .is_some_and(|(saved_tick, _)| tick - saved_tick > W::KEYFRAME_TICKS)
    }

    /// Restores `world` from the latest saved state that is at or before `tick`.
    pub fn rewind(&self, world: &mut W, tick: u64) {
        if let Some((_, keyframe)) = self.last_saved_state(tick) {
            world.restore(keyframe);
        }
    }

    /// Takes `world` to `tick`, or as far as it gets by `deadline`. Returns whether the world got there.
    pub fn seek(&mut self, world: &mut W, tick: u64, deadline: Option<Instant>) -> bool {
        let tick = tick.clamp(self.first_tick, self.ticks().end);
        if self.should_rewind(world.tick(), tick) {
            self.rewind(world, tick);
        }
        while world.tick() < tick {
            self.step(world);
            if deadline.is_some_and(|deadline| Instant::now() > deadline) {
                break;
            }
        }
        world.tick() == tick
    }

    /// Returns whether a seek from the tick `current` to `target` should start from a saved state. It must if the
    /// world is before the history, past the target or past an edit. Otherwise a saved state between the two ticks is a
    /// shortcut.
    fn should_rewind(&self, current: u64, target: u64) -> bool {
        let is_too_late = current > target.min(self.first_unplayed);
        // A catch-up must go on from its resume point however near that is, or it might never get any further.
        let resumes_at =
            |tick| self.resume_point.as_ref().is_some_and(|resume| resume.tick == tick);
        let is_shortcut = |tick: u64| tick > current + 1 || (tick > current && resumes_at(tick));
        let has_shortcut = self.last_saved_state(target).is_some_and(|(tick, _)| is_shortcut(tick));
        current < self.first_tick || is_too_late || has_shortcut
    }

    /// Plays the next tick of `world`, which the history must hold.
    pub fn step(&mut self, world: &mut W) {
        let tick = world.tick();
        let index = self.index_of(tick);
        let entry = &mut self.entries[index];
        world.play(&entry.input);
        if tick == self.first_unplayed {
            let expected = std::mem::replace(&mut entry.fingerprint, world.fingerprint());
            if expected != entry.fingerprint && !self.ghost.ticks.contains_key(&tick) {
                self.diverged_at.get_or_insert(tick);
            }
            self.mark_played(world);
        } else if world.tick().is_multiple_of(W::KEYFRAME_TICKS) {
            self.leave_waypoint(world);
        }
    }

    /// Saves the state of `world` for a while, unless the history has it. Going back a little is then quick even where
    /// the keyframes are far apart.
    fn leave_waypoint(&mut self, world: &W) {
        let tick = world.tick();
        if self.last_saved_state(tick).is_none_or(|(saved_tick, _)| saved_tick < tick) {
            self.waypoints.truncate(MAX_WAYPOINTS - 1);
            self.waypoints.push_front(ResumePoint { tick, keyframe: world.save() });
        }
    }

    /// Plays any unplayed ticks, and then leaves `world` at the end. This starts from a keyframe, so that changes made
    /// to the world since have no effect.
    pub fn catch_up_from_keyframe(&mut self, world: &mut W) {
        if self.first_unplayed < self.ticks().end {
            self.rewind(world, self.first_unplayed);
            self.seek(world, self.ticks().end, None);
        }
    }

    /// Plays unplayed ticks until `deadline`, and then puts `world` back where it was.
    pub fn catch_up(&mut self, world: &mut W, deadline: Option<Instant>) {
        if self.first_unplayed < self.ticks().end {
            let before = world.save();
            let is_done = self.seek(world, self.ticks().end, deadline);
            self.resume_point = if is_done {
                None
            } else {
                Some(ResumePoint { tick: world.tick(), keyframe: world.save() })
            };
            world.restore(&before);
        }
    }
}
