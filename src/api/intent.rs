//! What the runtime tells the game about each enemy on each tick.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Action, LinkUnderWay};

/// How one enemy wants to move and act in this tick. The game applies the parts that it has a use
/// for.
///
/// Lengths are described here in meters, with y up. A game that has set other units in its
/// [`Config`](crate::Config) receives them in those units. A field that is an `Option` is `None`
/// unless the script asked for it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Intent {
    /// A force to apply for the length of the physics step, in newtons.
    pub force: Vec2,
    /// An impulse to apply once, in newton-seconds.
    pub impulse: Vec2,
    /// The velocity to move at, in meters per second, for a body that is moved and not pushed.
    pub velocity: Option<Vec2>,
    /// The direction to look in, as a vector of length 1.
    pub facing: Option<Vec2>,
    /// The horizontal speed to hold, on the ground or in the air, in meters per second. Positive is
    /// to the right.
    pub run: Option<f32>,
    /// The height to jump, in meters. It is set only in the tick in which the button is pressed. In
    /// the air it asks for a wall jump if the body touches a wall, and otherwise for an air jump.
    pub jump: Option<f32>,
    /// The speed to climb a ladder at, in meters per second. Positive is up. A negative speed also
    /// drops the body through a one-way platform.
    pub climb: Option<f32>,
    /// The last point that the script pushed toward or followed. It is only for display, and asks
    /// nothing of the game.
    pub aim: Option<Vec2>,
    /// The actions to start. They are boxed to keep an intent small, since most intents have none.
    #[serde(rename = "actions", alias = "started")]
    pub(crate) started_actions: Option<Box<StartedActions>>,
    /// Whether the jump button is down. It is true from the tick of a `jump` for as long as the
    /// button is to be held. For a script's own `me:jump`, it is set only if the body has a `jump_cut`.
    #[serde(default)]
    pub hold_jump: bool,
    /// Whether to start a dash, in the direction of `run`.
    #[serde(default)]
    pub dash: bool,
    /// The link that a walker is taking, from its takeoff to its landing.
    #[serde(default)]
    pub link: Option<LinkUnderWay>,
}

/// The actions that a script has started in one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Started")]
pub(crate) struct StartedActions(pub Vec<Action>);

impl Intent {
    /// Returns the actions that the game should start in this tick.
    pub fn actions(&self) -> &[Action] {
        self.started_actions.as_ref().map_or(&[], |started| &started.0)
    }
}
