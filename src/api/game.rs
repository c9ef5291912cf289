//! The callbacks through which scripts ask the game questions in the middle of a tick.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{FunctionDef, Value};
use crate::body_id::BodyId;

/// A script's call of one of the game's functions, such as `me:arrows()`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Call {
    /// The function's name in the [`Vocabulary`](crate::Vocabulary).
    pub name: Arc<str>,
    /// The enemy whose script is running.
    pub caller: BodyId,
    /// The body that the function was called on, which is the one before the colon.
    pub body: BodyId,
    /// One value for each argument that the vocabulary declares, in the game's units.
    pub arguments: Vec<Value>,
    /// The vocabulary's default result, in the game's units.
    pub default: Value,
}

/// The callbacks that a game passes to [`Runtime::tick_with`](crate::Runtime::tick_with), to answer
/// its scripts' questions.
///
/// An answer should depend only on the frame and the question. The runtime calls these methods only
/// on the thread that called the tick, in order of the enemies' ids.
pub trait Game {
    /// Returns the result of one of the vocabulary's functions, in the game's units. Unless
    /// overridden, it returns the vocabulary's default.
    ///
    /// # Errors
    /// An error becomes a fault on the script line that made the call, and so does a panic.
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        Ok(call.default.clone())
    }

    /// Returns the point where the line from `from` to `to` first meets something that blocks sight
    /// and movement, or `None` if the line is clear. All points are in the game's units.
    ///
    /// The runtime checks the level's own walls separately. A panic, or a point that is not finite,
    /// becomes a fault on the script line that cast the ray.
    fn ray(&mut self, _from: Vec2, _to: Vec2) -> Option<Vec2> {
        None
    }

    /// Returns whether [`ray`](Self::ray) can ever meet anything.
    ///
    /// Return false if it cannot. `ray` is then never called, and enemies that look around can
    /// think on any [thread](crate::Config::threads).
    fn has_obstacles(&self) -> bool {
        true
    }
}

/// Stands in for a game with no callbacks: every function returns its default, and no ray is
/// blocked.
impl Game for () {
    fn has_obstacles(&self) -> bool {
        false
    }
}

/// The game's callbacks as the rest of the library sees them: a [`Game`] that works in meters.
pub(crate) trait GameQueries {
    /// Returns the result of one of the game's functions, or the message for a fault.
    fn call(&self, call: Call, function: &FunctionDef) -> Result<Value, String>;

    /// Returns where the line first meets one of the game's obstacles. If the game's callback
    /// fails, this unwinds with a [`BadRay`].
    fn ray(&self, from: Vec2, to: Vec2) -> Option<Vec2>;
}

/// The reason that the game's `ray` failed. Rays are cast deep inside searches, so this is a panic
/// payload, which unwinds as far as the script's call.
pub(crate) struct BadRay(pub &'static str);
