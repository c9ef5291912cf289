//! The parts of a mind that only some scripts use, and the flat form in which a snapshot stores them.

use std::{borrow::Cow, sync::Arc};

use glam::Vec2;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::{
    actions::{Actions, ActiveAction},
    inbox::Inbox,
    senses::{Senses, Sighting},
    sequence::SequenceProgress,
    timers::Timers,
};
use crate::api::{BodyId, Event};

/// The optional parts of a mind. A mind gets them all when its script first uses one, so a simple
/// enemy pays for none.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct MindExtras {
    pub timers: Timers,
    pub actions: Actions,
    pub sequence: SequenceProgress,
    pub inbox: Inbox,
    pub senses: Senses,
    /// The group that the game has put the enemy in, in place of its behavior's group.
    pub group: Option<Arc<str>>,
    /// The option that `me:choose` last chose from each set of options. The key is a hash of the set's names.
    pub choices: Vec<(u64, Arc<str>)>,
    /// How far `me:wander` steers off the enemy's heading, in radians.
    pub wander: f32,
    /// The index of the point that `me:follow_path` is heading for.
    pub waypoint: u32,
    /// The values that the script last gave to `measure`, by name.
    pub measures: Vec<(Arc<str>, f32)>,
    /// Whether a reload removed the enemy's state, which therefore has no `exit` hook to run.
    pub is_state_removed: bool,
}

impl MindExtras {
    /// Returns whether every number is finite, as in a valid snapshot.
    pub fn is_finite(&self) -> bool {
        self.timers.is_finite()
            && self.actions.is_finite()
            && self.senses.is_finite()
            && self.inbox.is_storable()
            && self.sequence.step_start.is_finite()
            && self.wander.is_finite()
    }
}

/// [`MindExtras`] as a snapshot stores it. The names are part of that format. So is their order, since a
/// recording's fingerprints are hashes of this form.
#[derive(Default, Serialize, Deserialize)]
#[serde(default, rename = "Agenda")]
struct StoredExtras<'a> {
    group: Option<Arc<str>>,
    timers: Cow<'a, [(Arc<str>, f64)]>,
    actions: Cow<'a, [ActiveAction]>,
    serial: u32,
    step: u32,
    step_start: f64,
    heard: Cow<'a, [Arc<str>]>,
    waits: Cow<'a, [f32]>,
    inbox: Cow<'a, [Event]>,
    choices: Cow<'a, [(u64, Arc<str>)]>,
    target: Option<BodyId>,
    glimpses: Cow<'a, [Sighting]>,
    last_known: Option<Vec2>,
    wander: f32,
    waypoint: u32,
    measures: Cow<'a, [(Arc<str>, f32)]>,
    is_orphan: bool,
}

impl Serialize for MindExtras {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = StoredExtras {
            group: self.group.clone(),
            timers: Cow::Borrowed(&self.timers.ends),
            actions: Cow::Borrowed(&self.actions.active),
            serial: self.actions.last_serial,
            step: self.sequence.step,
            step_start: self.sequence.step_start,
            heard: Cow::Borrowed(&self.sequence.heard),
            waits: Cow::Borrowed(&self.sequence.waits),
            inbox: Cow::Borrowed(&self.inbox.events),
            choices: Cow::Borrowed(&self.choices),
            target: self.senses.target,
            glimpses: Cow::Borrowed(&self.senses.sightings),
            last_known: self.senses.last_known,
            wander: self.wander,
            waypoint: self.waypoint,
            measures: Cow::Borrowed(&self.measures),
            is_orphan: self.is_state_removed,
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for MindExtras {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let stored = StoredExtras::deserialize(deserializer)?;
        Ok(Self {
            timers: Timers { ends: stored.timers.into_owned() },
            actions: Actions { active: stored.actions.into_owned(), last_serial: stored.serial },
            sequence: SequenceProgress {
                step: stored.step,
                step_start: stored.step_start,
                heard: stored.heard.into_owned(),
                waits: stored.waits.into_owned(),
            },
            inbox: Inbox { events: stored.inbox.into_owned() },
            senses: Senses {
                target: stored.target,
                sightings: stored.glimpses.into_owned(),
                last_known: stored.last_known,
            },
            group: stored.group,
            choices: stored.choices.into_owned(),
            wander: stored.wander,
            waypoint: stored.waypoint,
            measures: stored.measures.into_owned(),
            is_state_removed: stored.is_orphan,
        })
    }
}
