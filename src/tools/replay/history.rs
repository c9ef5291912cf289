//! The input of every tick since some moment, with keyframes from which to play those ticks again.
//!
//! A tick is *played* once the world has run it with the input that it has now. The ticks of a recording start out
//! unplayed, and an edit makes every later tick unplayed again. The run that an edit replaced is kept for comparison,
//! and is called the *ghost*.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
    time::Instant,
};

use super::Replayable;

const DEFAULT_MAX_BYTES: usize = 96 << 20;

/// What the history keeps of one tick.
pub(crate) struct HistoryEntry<W: Replayable + ?Sized> {
    pub input: W::Input,
    /// The fingerprint from when the tick was last played, or else the one that the recording gave.
    pub fingerprint: u32,
    /// This is the default value while the tick is unplayed.
    pub summary: W::Summary,
}

impl<W: Replayable + ?Sized> HistoryEntry<W> {
    fn new(input: W::Input, fingerprint: u32) -> Self {
        Self { input, fingerprint, summary: Default::default() }
    }
}

impl<W: Replayable + ?Sized> Clone for HistoryEntry<W> {
    fn clone(&self) -> Self {
        Self {
            input: self.input.clone(),
            fingerprint: self.fingerprint,
            summary: self.summary.clone(),
        }
    }
}

/// A tick that one history has played, in the form in which another can take it without playing it.
pub(crate) struct PlayedTick<W: Replayable + ?Sized> {
    pub entry: HistoryEntry<W>,
    /// The state after the tick, if a keyframe is due then.
    keyframe: Option<W::Keyframe>,
}

/// How one tick came out before an edit.
struct GhostTick<W: Replayable + ?Sized> {
    fingerprint: u32,
    summary: W::Summary,
}

/// Where a catch-up ran out of time.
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
    resume_point: Option<ResumePoint<W>>,
    /// The run that an edit replaced, by tick.
    ghost: BTreeMap<u64, GhostTick<W>>,
    /// The first tick whose fingerprint differs from the ghost's, or from the recording's.
    pub diverged_at: Option<u64>,
    /// An estimate of the memory that the played ticks and their keyframes take.
    bytes: usize,
    /// When the history takes more memory than this, recording a tick drops the oldest ticks.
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
            ghost: BTreeMap::new(),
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

    /// Returns the summary that `tick` had in the run that an edit replaced.
    pub fn ghost(&self, tick: u64) -> Option<&W::Summary> {
        self.ghost.get(&tick).map(|ghost| &ghost.summary)
    }

    pub fn has_ghost(&self) -> bool {
        !self.ghost.is_empty()
    }

    pub fn forget_ghost(&mut self) {
        self.ghost.clear();
        self.diverged_at = None;
    }

    /// Appends the tick that `world` has just played with `input`. The world must have been at the end of the history.
    pub fn record(&mut self, world: &W, input: W::Input) {
        self.entries.push_back(HistoryEntry::new(input, world.fingerprint()));
        self.mark_played(world);
        self.drop_oldest_ticks(1);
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
        self.drop_oldest_ticks(3);
    }

    /// Returns a copy that has no ghost.
    pub fn copy(&self) -> Self {
        Self {
            entries: self.entries.clone(),
            keyframes: self.keyframes.clone(),
            resume_point: None,
            ghost: BTreeMap::new(),
            ..*self
        }
    }

    /// Drops ticks from the start, one keyframe at a time, until the history fits in `max_bytes` or has only
    /// `fewest_keyframes`.
    fn drop_oldest_ticks(&mut self, fewest_keyframes: usize) {
        while self.bytes > self.max_bytes
            && self.keyframes.len() > fewest_keyframes
            && let Some(second_keyframe) = self.keyframes.keys().nth(1).copied()
        {
            self.forget_before(second_keyframe);
        }
    }

    /// Drops the ticks before the last keyframe that is at or before `tick`.
    pub fn forget_before(&mut self, tick: u64) {
        let Some((&new_first, _)) = self.keyframes.range(..=tick).next_back() else { return };
        self.bytes = self.bytes.saturating_sub(self.bytes_of(self.first_tick..new_first));
        self.entries.drain(..self.index_of(new_first));
        self.keyframes = self.keyframes.split_off(&new_first);
        self.ghost = self.ghost.split_off(&new_first);
        self.first_tick = new_first;
    }

    /// Drops `tick` and all later ticks, as if they had never been. `tick` must not be before the first.
    pub fn forget_from(&mut self, tick: u64) {
        self.truncate(tick);
        self.ghost.split_off(&tick);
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
        if self.ghost.get(&tick).is_some_and(|ghost| ghost.fingerprint != entry.fingerprint) {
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
        let first_index = self.index_of(tick);
        self.bytes = self.bytes.saturating_sub(self.bytes_of(tick..self.first_unplayed));
        for (entry, entry_tick) in self.entries.range_mut(first_index..).zip(tick..) {
            let summary = std::mem::take(&mut entry.summary);
            self.ghost
                .entry(entry_tick)
                .or_insert(GhostTick { fingerprint: entry.fingerprint, summary });
        }

        edit(&mut self.entries.range_mut(first_index..).map(|entry| &mut entry.input));

        self.keyframes.split_off(&(tick + 1));
        self.first_unplayed = self.first_unplayed.min(tick);
        self.resume_point = None;
        self.diverged_at = self.diverged_at.filter(|diverged| *diverged < tick);
    }

    /// Ends the history at `tick`. The later ticks stay as the ghost.
    pub fn truncate(&mut self, tick: u64) {
        self.rewrite(tick, |_| {});
        self.entries.truncate(self.index_of(tick));
    }

    /// Restores `world` from the latest keyframe, or resume point, that is at or before `tick`.
    pub fn rewind(&self, world: &mut W, tick: u64) {
        let mut latest = self.keyframes.range(..=tick).next_back();
        if let Some(resume) = &self.resume_point
            && resume.tick <= tick
            && latest.is_none_or(|(keyframe_tick, _)| *keyframe_tick <= resume.tick)
        {
            latest = Some((&resume.tick, &resume.keyframe));
        }
        if let Some((_, keyframe)) = latest {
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
        let last_keyframe = self.keyframes.range(..=target).next_back();
        let keyframe_is_nearer =
            last_keyframe.is_some_and(|(tick, _)| tick.saturating_sub(current) > 1);
        let resume_point_is_nearer = self
            .resume_point
            .as_ref()
            .is_some_and(|resume| current < resume.tick && resume.tick <= target);
        current < self.first_tick || is_too_late || keyframe_is_nearer || resume_point_is_nearer
    }

    /// Plays the next tick of `world`, which the history must hold.
    pub fn step(&mut self, world: &mut W) {
        let tick = world.tick();
        let index = self.index_of(tick);
        let entry = &mut self.entries[index];
        world.play(&entry.input);
        if tick == self.first_unplayed {
            let expected = std::mem::replace(&mut entry.fingerprint, world.fingerprint());
            if expected != entry.fingerprint && !self.ghost.contains_key(&tick) {
                self.diverged_at.get_or_insert(tick);
            }
            self.mark_played(world);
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
