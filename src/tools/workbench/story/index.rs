//! When anyone entered a state, was hit or faulted, and which changes of state each behavior has made.

use std::{
    collections::{BTreeMap, VecDeque},
    fmt,
};

use crate::tools::{
    replay::{History, PlayId},
    world::{Marker, World},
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
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct SeenEdge {
    pub behavior: String,
    pub from: String,
    pub to: String,
    pub cause: TransitionCause,
}

#[derive(Default)]
pub(crate) struct RunIndex {
    /// The last tick that has been indexed.
    last_indexed: Option<(u64, PlayId)>,
    /// The occurrences of each kind, in order. No list is empty.
    occurrences: BTreeMap<Sought, VecDeque<Occurrence>>,
    /// Each edge, with the last tick in which it was taken.
    edges: BTreeMap<SeenEdge, u64>,
}

impl RunIndex {
    /// Takes in the ticks that have been played since the last call, and forgets those that the history no longer has.
    pub fn update(&mut self, history: &History<dyn World>) {
        let is_in_history =
            |(tick, play_id)| history.entry(tick).is_some_and(|entry| entry.play_id == play_id);
        if !self.last_indexed.is_some_and(is_in_history) {
            *self = Self::default();
        }

        let first_tick = history.ticks().start;
        self.edges.retain(|_, last_taken| *last_taken >= first_tick);
        self.occurrences.retain(|_, list| {
            list.drain(..list.partition_point(|occurrence| occurrence.tick < first_tick));
            !list.is_empty()
        });

        let next_tick = self.last_indexed.map_or(first_tick, |(tick, _)| tick + 1);
        for tick in next_tick..history.first_unplayed() {
            let Some(entry) = history.entry(tick) else { break };
            entry.summary.markers.iter().for_each(|marker| self.add(tick, marker));
            self.last_indexed = Some((tick, entry.play_id));
        }
    }

    fn add(&mut self, tick: u64, marker: &Marker) {
        let (sought, body) = match marker {
            Marker::Transition(transition) => {
                self.edges.insert(SeenEdge::of(transition), tick);
                if transition.old_state() == transition.new_state() {
                    return;
                }
                (Sought::Enters(transition.new_state().to_owned()), Some(transition.enemy))
            }
            Marker::Hit { victim, .. } => (Sought::Hit, Some(*victim)),
            Marker::Noise(noise) => (Sought::Noise, noise.from),
            Marker::Fault(enemy) => (Sought::Fault, Some(*enemy)),
            Marker::Differs(enemy) => (Sought::Differs, Some(*enemy)),
            Marker::Catch => (Sought::Catch, None),
            Marker::Reload => (Sought::Reload, None),
            Marker::Break => (Sought::Break, None),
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
        self.edges.keys().filter(move |edge| edge.behavior == behavior)
    }
}

impl SeenEdge {
    fn of(transition: &Transition) -> Self {
        Self {
            behavior: transition.behavior().to_owned(),
            from: transition.old_state().to_owned(),
            to: transition.new_state().to_owned(),
            cause: transition.cause.clone(),
        }
    }
}
