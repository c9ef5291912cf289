//! When anyone entered a state, was hit or faulted, and which changes of state each behavior has made.

use std::{
    collections::{BTreeMap, VecDeque},
    fmt,
};

use crate::tools::{
    replay::{History, PlayId},
    world::{TickMarker, World},
};
use lurcher::{
    BodyId,
    introspect::{Transition, TransitionCause},
};

/// What the timeline can be searched for.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Sought {
    Enters(String),
    Hit,
    Fault,
    Noise,
    Catch,
    Reload,
    Setting,
    Differs,
    Break,
}

impl fmt::Display for Sought {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Enters(state) => write!(f, "anyone enters {state}"),
            Self::Hit => f.write_str("anyone is hit"),
            Self::Fault => f.write_str("anyone faults"),
            Self::Noise => f.write_str("anyone makes a noise"),
            Self::Catch => f.write_str("an enemy catches a player"),
            Self::Reload => f.write_str("a file is reloaded"),
            Self::Setting => f.write_str("a slider is moved"),
            Self::Differs => f.write_str("an intent differs from the game's"),
            Self::Break => f.write_str("the game starts anew or skips"),
        }
    }
}

/// A tick in which what is sought has happened.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Occurrence {
    pub tick: u64,
    /// The first body that it happened to.
    pub body: Option<BodyId>,
}

/// A change of state that some enemy has been seen to make.
pub(crate) struct SeenEdge {
    pub behavior: String,
    pub from: String,
    pub to: String,
    pub cause: TransitionCause,
}

#[derive(Default)]
pub(crate) struct RunIndex {
    /// The play of each tick that has been indexed, the first of which is `first_tick`.
    plays: VecDeque<PlayId>,
    first_tick: u64,
    /// The occurrences of each kind, in order. No list is empty.
    occurrences: BTreeMap<Sought, VecDeque<Occurrence>>,
    /// The same for each edge.
    edges: Vec<(SeenEdge, VecDeque<Occurrence>)>,
}

impl RunIndex {
    /// Takes in the ticks that have been played since the last call, and forgets those that the history no longer has.
    pub fn update(&mut self, history: &History<dyn World>) {
        let start = history.ticks().start;
        // A history that reaches further back than the index is another one.
        let dropped = start.checked_sub(self.first_tick).map_or(usize::MAX, |count| count as usize);
        self.plays.drain(..dropped.min(self.plays.len()));
        self.first_tick = start;

        let is_true = |offset: &usize| {
            history
                .entry(start + *offset as u64)
                .is_some_and(|entry| entry.play_id == self.plays[*offset])
        };
        let true_count = (0..self.plays.len()).rfind(is_true).map_or(0, |last| last + 1);
        self.plays.truncate(true_count);

        let end = start + true_count as u64;
        let keep_indexed = |list: &mut VecDeque<Occurrence>| {
            list.truncate(list.partition_point(|occurrence| occurrence.tick < end));
            list.drain(..list.partition_point(|occurrence| occurrence.tick < start));
            !list.is_empty()
        };
        self.occurrences.retain(|_, list| keep_indexed(list));
        self.edges.retain_mut(|(_, list)| keep_indexed(list));

        for tick in end..history.first_unplayed() {
            let Some(entry) = history.entry(tick) else { break };
            entry.summary.markers.iter().for_each(|marker| self.add(tick, marker));
            self.plays.push_back(entry.play_id);
        }
    }

    fn add_edge(&mut self, tick: u64, transition: &Transition) {
        let occurrence = Occurrence { tick, body: Some(transition.enemy) };
        match self.edges.iter_mut().find(|(edge, _)| edge.is_of(transition)) {
            Some((_, list)) => list.push_back(occurrence),
            None => self.edges.push((SeenEdge::of(transition), [occurrence].into())),
        }
    }

    fn add(&mut self, tick: u64, marker: &TickMarker) {
        let (sought, body) = match marker {
            TickMarker::Transition(transition) => {
                self.add_edge(tick, transition);
                if transition.old_state() == transition.new_state() {
                    return;
                }
                (Sought::Enters(transition.new_state().to_owned()), Some(transition.enemy))
            }
            TickMarker::Hit { victim, .. } => (Sought::Hit, Some(*victim)),
            TickMarker::Noise(noise) => (Sought::Noise, noise.from),
            TickMarker::Fault(enemy) => (Sought::Fault, Some(*enemy)),
            TickMarker::Differs(enemy) => (Sought::Differs, Some(*enemy)),
            TickMarker::Catch => (Sought::Catch, None),
            TickMarker::Reload => (Sought::Reload, None),
            TickMarker::Setting => (Sought::Setting, None),
            TickMarker::Break => (Sought::Break, None),
        };
        let list = self.occurrences.entry(sought).or_default();
        if list.back().is_none_or(|last| last.tick < tick) {
            list.push_back(Occurrence { tick, body });
        }
    }

    /// Returns each kind of thing that has happened, with the number of ticks in which it has.
    pub fn counts(&self) -> impl Iterator<Item = (&Sought, usize)> {
        self.occurrences.iter().map(|(sought, list)| (sought, list.len()))
    }

    /// Returns the first occurrence in `tick` or later.
    pub fn first_from(&self, sought: &Sought, tick: u64) -> Option<Occurrence> {
        let list = self.occurrences.get(sought)?;
        list.get(list.partition_point(|occurrence| occurrence.tick < tick)).copied()
    }

    /// Returns the last occurrence before `tick`.
    pub fn last_before(&self, sought: &Sought, tick: u64) -> Option<Occurrence> {
        let list = self.occurrences.get(sought)?;
        list.get(list.partition_point(|occurrence| occurrence.tick < tick).checked_sub(1)?).copied()
    }

    /// Returns the changes of state that enemies with this behavior have made.
    pub fn edges_of<'a>(&'a self, behavior: &'a str) -> impl Iterator<Item = &'a SeenEdge> {
        self.edges.iter().map(|(edge, _)| edge).filter(move |edge| edge.behavior == behavior)
    }
}

impl SeenEdge {
    fn is_of(&self, transition: &Transition) -> bool {
        self.to == transition.new_state()
            && self.from == transition.old_state()
            && self.behavior == transition.behavior()
            && self.cause == transition.cause
    }

    fn of(transition: &Transition) -> Self {
        Self {
            behavior: transition.behavior().to_owned(),
            from: transition.old_state().to_owned(),
            to: transition.new_state().to_owned(),
            cause: transition.cause.clone(),
        }
    }
}
