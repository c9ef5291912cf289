//! Every input since some moment, with keyframes to start again from.

use std::{
    collections::{BTreeMap, VecDeque},
    ops::Range,
    time::Instant,
};

use super::World;

/// One tick.
pub(crate) struct Entry<W: World + ?Sized> {
    pub input: W::Input,
    /// From when it was last played, or else from the file.
    pub fingerprint: u32,
    pub summary: W::Summary,
}

pub(crate) struct History<W: World> {
    first: u64,
    entries: VecDeque<Entry<W>>,
    /// By the tick that comes next. The first is at `first`.
    keyframes: BTreeMap<u64, W::Keyframe>,
    /// The ticks from this one on have yet to be played as they now stand.
    played: u64,
    /// Where playing those was left off.
    frontier: Option<(u64, W::Keyframe)>,
    /// The run that an edit replaced, by tick.
    ghost: BTreeMap<u64, (u32, W::Summary)>,
    /// The first tick that came out otherwise than in that run, or than in the file.
    pub diverged_at: Option<u64>,
    bytes: usize,
    /// Past this, the oldest ticks go.
    pub max_bytes: usize,
}

impl<W: World> History<W> {
    /// Starts where `world` is, with ticks from a file that are yet to be played.
    pub fn new(world: &W, ahead: Vec<(W::Input, u32)>) -> Self {
        let (first, entry) = (world.tick(), |(input, fingerprint)| Entry {
            input,
            fingerprint,
            summary: Default::default(),
        });
        Self {
            first,
            entries: ahead.into_iter().map(entry).collect(),
            keyframes: [(first, world.save())].into(),
            played: first,
            frontier: None,
            ghost: BTreeMap::new(),
            diverged_at: None,
            bytes: 0,
            max_bytes: 96 << 20,
        }
    }

    pub fn ticks(&self) -> Range<u64> {
        self.first..self.first + self.entries.len() as u64
    }

    /// Up to which tick it has been played as it now stands.
    pub fn played(&self) -> u64 {
        self.played
    }

    pub fn start(&self) -> &W::Keyframe {
        &self.keyframes[&self.first]
    }

    pub fn entries(&self) -> impl DoubleEndedIterator<Item = &Entry<W>> {
        self.entries.iter()
    }

    pub fn entry(&self, tick: u64) -> Option<&Entry<W>> {
        self.entries.get(tick.checked_sub(self.first)? as usize)
    }

    pub fn ghost(&self, tick: u64) -> Option<&W::Summary> {
        self.ghost.get(&tick).map(|(_, summary)| summary)
    }

    pub fn has_ghost(&self) -> bool {
        !self.ghost.is_empty()
    }

    pub fn forget_ghost(&mut self) {
        (self.ghost, self.diverged_at) = (BTreeMap::new(), None);
    }

    /// Adds the tick that `world`, which was at the end, has just played.
    pub fn record(&mut self, world: &W, input: W::Input) {
        self.entries.push_back(Entry {
            input,
            fingerprint: world.fingerprint(),
            summary: Default::default(),
        });
        self.take_in(world);
        while self.bytes > self.max_bytes
            && let Some(second) = self.keyframes.keys().nth(1).copied()
        {
            self.bytes = self.bytes.saturating_sub(self.bytes_of(self.first..second));
            self.entries.drain(..(second - self.first) as usize);
            self.keyframes.pop_first();
            (self.first, self.ghost) = (second, self.ghost.split_off(&second));
        }
    }

    fn bytes_of(&self, ticks: Range<u64>) -> usize {
        ticks
            .filter_map(|tick| Some(W::bytes(self.entry(tick)?, self.keyframes.get(&(tick + 1)))))
            .sum()
    }

    /// Notes the tick that `world` has just played, which was the first that had not been.
    fn take_in(&mut self, world: &W) {
        let tick = self.played;
        let entry = &mut self.entries[(tick - self.first) as usize];
        entry.summary = world.summary(&entry.input);
        let expected = self.ghost.get(&tick).map_or(entry.fingerprint, |(old, _)| *old);
        if expected != entry.fingerprint {
            self.diverged_at = Some(self.diverged_at.map_or(tick, |first| first.min(tick)));
        }
        self.played += 1;
        // A file is held whole, so past the bound its keyframes thin out.
        let spacing =
            W::KEYFRAME_TICKS << (self.bytes / self.max_bytes.max(1)).saturating_sub(1).min(20);
        let keyframe = self.played.is_multiple_of(spacing).then(|| world.save());
        self.bytes += W::bytes(entry, keyframe.as_ref());
        self.keyframes.extend(keyframe.map(|keyframe| (self.played, keyframe)));
    }

    /// Lets `edit` change the inputs from `tick` on, which must then be played again. The run that
    /// they gave stays as a ghost, unless there is one already.
    pub fn rewrite(
        &mut self,
        tick: u64,
        edit: impl FnOnce(&mut dyn Iterator<Item = &mut W::Input>),
    ) {
        let from = (tick - self.first) as usize;
        self.bytes = self.bytes.saturating_sub(self.bytes_of(tick..self.played));
        for (entry, at) in self.entries.range_mut(from..).zip(tick..) {
            self.ghost.entry(at).or_insert((entry.fingerprint, std::mem::take(&mut entry.summary)));
        }
        edit(&mut self.entries.range_mut(from..).map(|entry| &mut entry.input));
        self.keyframes.split_off(&(tick + 1));
        (self.played, self.frontier) = (self.played.min(tick), None);
        self.diverged_at = self.diverged_at.filter(|first| *first < tick);
    }

    /// Ends it at `tick`. What came after stays as a ghost.
    pub fn cut(&mut self, tick: u64) {
        self.rewrite(tick, |_| {});
        self.entries.truncate((tick - self.first) as usize);
    }

    /// Puts `world` at the last keyframe up to `tick`.
    pub fn rewind(&self, world: &mut W, tick: u64) {
        let kept = self.keyframes.range(..=tick).next_back().map(|(at, keyframe)| (*at, keyframe));
        let frontier = self
            .frontier
            .iter()
            .map(|(at, keyframe)| (*at, keyframe))
            .filter(|(at, _)| *at <= tick);
        kept.into_iter()
            .chain(frontier)
            .max_by_key(|(at, _)| *at)
            .inspect(|(_, keyframe)| world.restore(keyframe));
    }

    /// Takes `world` to `tick`, or as far as it gets by `deadline`. Says whether it is there.
    pub fn seek(&mut self, world: &mut W, tick: u64, deadline: Option<Instant>) -> bool {
        let tick = tick.clamp(self.first, self.ticks().end);
        let is_behind = |at: &u64| world.tick() < *at && *at <= tick;
        let has_shortcut = self
            .keyframes
            .range(..=tick)
            .next_back()
            .is_some_and(|(at, _)| is_behind(at) && at - world.tick() > 1);
        if world.tick() > tick.min(self.played)
            || has_shortcut
            || self.frontier.as_ref().is_some_and(|(at, _)| is_behind(at))
        {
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

    /// Plays the next tick, which must be there.
    pub fn step(&mut self, world: &mut W) {
        let tick = world.tick();
        let entry = &mut self.entries[(tick - self.first) as usize];
        world.play(&entry.input);
        if tick == self.played {
            let expected = std::mem::replace(&mut entry.fingerprint, world.fingerprint());
            if expected != entry.fingerprint && !self.ghost.contains_key(&tick) {
                self.diverged_at.get_or_insert(tick);
            }
            self.take_in(world);
        }
    }

    /// Plays all that has yet to be played, whatever has been done to `world`, and leaves it at the end.
    pub fn catch_up_from_keyframe(&mut self, world: &mut W) {
        if self.played < self.ticks().end {
            self.rewind(world, self.played);
            self.seek(world, self.ticks().end, None);
        }
    }

    /// Plays what has yet to be played, until `deadline`, and puts `world` back.
    pub fn catch_up(&mut self, world: &mut W, deadline: Option<Instant>) {
        if self.played < self.ticks().end {
            let here = world.save();
            let is_done = self.seek(world, self.ticks().end, deadline);
            self.frontier = (!is_done).then(|| (world.tick(), world.save()));
            world.restore(&here);
        }
    }
}
