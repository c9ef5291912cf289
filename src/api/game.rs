//! What passes between a game and its scripts, in the game's own words.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{BodyId, Value};

/// Something that has happened to one body. Its script's `on` handler gets it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Event {
    /// Whom it happened to.
    pub to: BodyId,
    /// Its name in the vocabulary.
    pub name: Arc<str>,
    /// Who caused it.
    pub from: Option<BodyId>,
    pub data: Vec<(Arc<str>, Value)>,
}

impl Event {
    /// An event with no cause, whose parts have their defaults.
    pub fn new(to: impl Into<BodyId>, name: impl Into<Arc<str>>) -> Self {
        Self { to: to.into(), name: name.into(), from: None, data: Vec::new() }
    }

    /// Sets who caused it.
    #[must_use]
    pub fn caused_by(mut self, from: impl Into<BodyId>) -> Self {
        self.from = Some(from.into());
        self
    }

    /// Sets one of its parts.
    #[must_use]
    pub fn with(mut self, part: &str, value: impl Into<Value>) -> Self {
        self.data.push((part.into(), value.into()));
        self
    }
}

/// A sound. Each enemy within its radius gets the event `noise`, walls or no walls.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Noise {
    /// Where it is made.
    pub at: Vec2,
    /// How far it carries.
    pub radius: f32,
    /// Who made it, and so does not hear it.
    pub from: Option<BodyId>,
}

impl Noise {
    /// A sound that no one made.
    pub fn new(at: impl Into<Vec2>, radius: f32) -> Self {
        Self { at: at.into(), radius, from: None }
    }

    /// Sets who made it.
    #[must_use]
    pub fn caused_by(mut self, from: impl Into<BodyId>) -> Self {
        self.from = Some(from.into());
        self
    }
}

/// Names one use of an action, from its start to its end.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub struct ActionId {
    /// Who does it.
    pub body: BodyId,
    pub(crate) serial: u32,
}

/// Something for the game to start doing, such as an animation. It counts as running until a frame
/// [reports](super::Frame::report) otherwise.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Action {
    /// What to report it by.
    pub id: ActionId,
    /// Its name in the vocabulary.
    pub name: Arc<str>,
    /// One for each kind that it takes, in the game's units.
    pub arguments: Vec<Value>,
}

/// How an action stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ActionStatus {
    /// It goes on.
    Running,
    /// It has ended well.
    Done,
    /// It could not be done.
    Failed,
}

impl ActionStatus {
    pub(crate) fn text(self) -> &'static str {
        match self {
            Self::Running => "running",
            Self::Done => "done",
            Self::Failed => "failed",
        }
    }
}

/// A script's wish for a new enemy. The game grants it, if it will, with [`Runtime::spawn`](crate::Runtime::spawn).
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SpawnRequest {
    /// Who asked.
    pub by: BodyId,
    /// A behavior that has loaded.
    pub behavior: Arc<str>,
    /// Where.
    pub at: Vec2,
    /// A value for its param `preset`, which it takes.
    pub preset: Option<Arc<str>>,
}

/// A script's call of one of the game's functions.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Call {
    /// The function's name in the vocabulary.
    pub name: Arc<str>,
    /// The enemy whose script is running.
    pub caller: BodyId,
    /// The body before the colon.
    pub body: BodyId,
    /// One for each kind that it takes, in the game's units.
    pub arguments: Vec<Value>,
    /// The vocabulary's default answer, in the game's units.
    pub default: Value,
}

/// What a game lends to [`Runtime::tick_with`](crate::Runtime::tick_with), to answer its scripts.
/// An answer should depend on the frame and the question alone. It is asked only on the thread that
/// calls the tick, in order of id.
pub trait Game {
    /// Answers a function of the vocabulary.
    ///
    /// # Errors
    /// Any error is a fault on the script's line, and so is a panic.
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        Ok(call.default.clone())
    }

    /// Where the line from `from` to `to` first meets something that blocks sight and movement.
    /// The level's own walls block it too. A panic, or a point that is not finite, is a fault on the script's line.
    fn ray(&mut self, _from: Vec2, _to: Vec2) -> Option<Vec2> {
        None
    }

    /// Say false if [`ray`](Self::ray) never meets anything. It is then not called, and enemies that
    /// look around can think on any [thread](crate::Config::threads).
    fn has_obstacles(&self) -> bool {
        true
    }
}

/// No game: every function gives its default.
impl Game for () {
    fn has_obstacles(&self) -> bool {
        false
    }
}

/// The lent [`Game`], in meters.
pub(crate) trait GameQueries {
    fn call(&self, call: Call, word: &super::FunctionDef) -> Result<Value, String>;
    fn ray(&self, from: Vec2, to: Vec2) -> Option<Vec2>;
}

/// Why the game's `ray` failed. Rays are cast deep within searches, so this unwinds to the script's call.
pub(crate) struct BadRay(pub &'static str);
