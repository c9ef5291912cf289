//! The part of a mind that only some scripts use.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{ActionStatus, BodyId, Event};

/// Seconds by which a wait may fall short, since time is a sum of rounded steps.
pub(crate) const TIME_SLACK: f64 = 1e-5;

/// An action that a script has started.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Doing {
    pub serial: u32,
    pub name: Arc<str>,
    pub since: f64,
    pub status: ActionStatus,
    /// Whether a step of a sequence started it. The step waits for it, and does not start it again.
    pub is_of_step: bool,
    /// Whether the script has been told of its end.
    pub is_told: bool,
}

/// A body that is in view.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Glimpse {
    pub body: BodyId,
    pub since: f64,
    pub last: f64,
}

/// Times are on the mind's own clock.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Agenda {
    /// Set by the game, in place of its behavior's.
    pub group: Option<Arc<str>>,
    /// When each runs out.
    pub timers: Vec<(Arc<str>, f64)>,
    pub actions: Vec<Doing>,
    /// Of the last action that it started.
    pub serial: u32,
    /// Its place in a sequence, and the state's time when it got there.
    pub step: u32,
    pub step_start: f64,
    /// The events that have come in this step, and the length that each of its waits first had.
    pub heard: Vec<Arc<str>>,
    pub waits: Vec<f32>,
    /// What has happened since it last ran.
    pub inbox: Vec<Event>,
    /// For each set of options, by a hash of their names, the one that it chose last.
    pub choices: Vec<(u64, Arc<str>)>,
    pub target: Option<BodyId>,
    pub glimpses: Vec<Glimpse>,
    pub last_known: Option<Vec2>,
    /// Radians by which it wanders off its heading.
    pub wander: f32,
    pub waypoint: u32,
    /// What it last gave to `measure`, by name.
    pub measures: Vec<(Arc<str>, f32)>,
    /// Whether its state went in a reload, and so has no exit to run.
    pub is_orphan: bool,
}

impl Agenda {
    /// Events that can wait for one mind.
    pub const MAX_INBOX: usize = 256;

    pub fn begin_step(&mut self, step: u32, now: f64) {
        (self.step, self.step_start) = (step, now);
        self.heard.clear();
        self.waits.clear();
    }

    pub fn is_finite(&self) -> bool {
        let times = self
            .timers
            .iter()
            .map(|(_, end)| *end)
            .chain(self.actions.iter().map(|doing| doing.since));
        let times =
            times.chain(self.glimpses.iter().flat_map(|glimpse| [glimpse.since, glimpse.last]));
        times.chain([self.step_start, self.wander.into()]).all(f64::is_finite)
            && self.last_known.is_none_or(Vec2::is_finite)
            && self
                .inbox
                .iter()
                .flat_map(|event| &event.data)
                .all(|(_, value)| value.is_storable(100))
    }
}
