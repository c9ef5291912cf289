//! The events and noises that a game reports in a frame.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Value;
use crate::body_id::BodyId;

/// Something that has happened to one body, such as a hit. The body's script receives it in the
/// `on` handler of the same name. Push events onto [`Frame::events`](crate::Frame::events).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// The body that the event happened to.
    pub to: BodyId,
    /// The event's name in the [`Vocabulary`](crate::Vocabulary).
    pub name: Arc<str>,
    /// The body that caused the event, if any.
    pub from: Option<BodyId>,
    /// The name and value of each part that has been set, in the game's units. If a name appears
    /// twice, the later value counts. A tick refuses a frame whose events have a part that the
    /// vocabulary does not declare, or a value of the wrong kind.
    pub data: Vec<(Arc<str>, Value)>,
}

impl Event {
    /// Makes an event that no body caused, and whose parts all have their defaults.
    pub fn new(to: impl Into<BodyId>, name: impl Into<Arc<str>>) -> Self {
        Self { to: to.into(), name: name.into(), from: None, data: Vec::new() }
    }

    /// Sets the body that caused the event.
    #[must_use]
    pub fn caused_by(mut self, from: impl Into<BodyId>) -> Self {
        self.from = Some(from.into());
        self
    }

    /// Sets one part of the event's data, such as the `damage` of a `hit`.
    #[must_use]
    pub fn with(mut self, part: &str, value: impl Into<Value>) -> Self {
        self.data.push((part.into(), value.into()));
        self
    }
}

/// A sound. Every enemy within its radius receives the event `noise`, even through walls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Noise {
    /// Where the sound is made, in the game's units.
    pub at: Vec2,
    /// How far the sound carries, in the game's units. It must not be negative.
    pub radius: f32,
    /// The body that made the sound, if any. That body does not hear it.
    pub from: Option<BodyId>,
}

impl Noise {
    /// Makes a sound that no body made.
    pub fn new(at: impl Into<Vec2>, radius: f32) -> Self {
        Self { at: at.into(), radius, from: None }
    }

    /// Sets the body that made the sound.
    #[must_use]
    pub fn caused_by(mut self, from: impl Into<BodyId>) -> Self {
        self.from = Some(from.into());
        self
    }
}
