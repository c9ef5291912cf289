//! What the runtime tells the game each tick.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::Action;

/// What one enemy wants done to its body this tick. The game applies what suits it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Intent {
    /// Newtons, to apply for the length of the step.
    pub force: Vec2,
    /// Newton-seconds, to apply once.
    pub impulse: Vec2,
    /// Meters a second to move at, for a body that is moved and not pushed.
    pub velocity: Option<Vec2>,
    /// A direction to look in, of length 1.
    pub facing: Option<Vec2>,
    /// Meters a second to run at, to the right, on the ground or in the air.
    pub run: Option<f32>,
    /// Meters to jump, if the body stands.
    pub jump: Option<f32>,
    /// Meters a second to climb a ladder at. Below 0 it also lets go of a one-way platform.
    pub climb: Option<f32>,
    /// The last point that the script pushed toward or followed. It is for display, and asks for nothing.
    pub aim: Option<Vec2>,
    /// Boxed, since most intents have none.
    #[serde(rename = "actions", alias = "started")]
    pub(crate) started: Option<Box<Started>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Started(pub Vec<Action>);

impl Intent {
    /// The actions to start in this tick.
    pub fn actions(&self) -> &[Action] {
        self.started.as_ref().map_or(&[], |started| &started.0)
    }
}
