//! What the runtime tells the game about each enemy on each tick.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Action, LinkUnderWay, Shot, Telegraph, UnitScale, Value};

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
    /// The vertical speed for a walker to have in this tick, whatever gravity does, in meters per
    /// second. Positive is up.
    #[serde(default)]
    pub rise: Option<f32>,
    /// What the enemy shows to the player.
    #[serde(default)]
    pub telegraph: Option<Box<Telegraph>>,
    /// The requests that few intents have, which are boxed to keep an intent small.
    #[serde(default)]
    pub(crate) requests: Option<Box<IntentRequests>>,
}

/// What a script has asked the game to do once, besides its actions.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct IntentRequests {
    pub shots: Vec<Shot>,
    pub field_changes: Vec<(Arc<str>, Value)>,
    pub teleport: Option<Vec2>,
    pub despawns: bool,
}

/// The actions that a script has started in one tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Started")]
pub(crate) struct StartedActions(pub Vec<Action>);

impl Intent {
    /// Makes the intent ask for nothing. It is quicker than an assignment, which calls the code that drops the boxes.
    #[inline(always)]
    pub(crate) fn clear(&mut self) {
        // Every field is named here, so that the compiler asks whether a new one owns memory.
        let Self {
            force: _,
            impulse: _,
            velocity: _,
            facing: _,
            run: _,
            jump: _,
            climb: _,
            aim: _,
            started_actions,
            hold_jump: _,
            dash: _,
            link: _,
            rise: _,
            telegraph,
            requests,
        } = self;
        if started_actions.is_some() || telegraph.is_some() || requests.is_some() {
            *self = Self::default();
        } else {
            std::mem::forget(std::mem::take(self));
        }
    }

    /// Returns the actions that the game should start in this tick.
    pub fn actions(&self) -> &[Action] {
        self.started_actions.as_ref().map_or(&[], |started| &started.0)
    }

    /// Returns whether the intent has any shots or changes of fields, a teleport, or a despawn.
    pub fn has_requests(&self) -> bool {
        self.requests.is_some()
    }

    /// Returns the projectiles that the game should fire in this tick.
    pub fn shots(&self) -> &[Shot] {
        self.requests.as_ref().map_or(&[], |requests| &requests.shots)
    }

    /// Returns the name and the new value of each field that the game should set on the enemy's body.
    /// The vocabulary marks each of them `settable`. Nil asks for the value that the body started with.
    pub fn field_changes(&self) -> &[(Arc<str>, Value)] {
        self.requests.as_ref().map_or(&[], |requests| &requests.field_changes)
    }

    /// Returns the position at which the game should put the enemy, if the script asked for one.
    pub fn teleport(&self) -> Option<Vec2> {
        self.requests.as_ref()?.teleport
    }

    /// Returns whether the game should remove the enemy, with no death, and
    /// [detach](crate::Runtime::detach) its mind.
    pub fn despawns(&self) -> bool {
        self.requests.as_ref().is_some_and(|requests| requests.despawns)
    }
}

impl UnitScale {
    /// Converts an intent in place, apart from its actions and fields. A positive jump, climb or rise is still
    /// upward.
    pub fn convert_intent(self, intent: &mut Intent) {
        intent.force = self.point(intent.force);
        intent.impulse = self.point(intent.impulse);
        intent.velocity = intent.velocity.map(|velocity| self.point(velocity));
        intent.aim = intent.aim.map(|aim| self.point(aim));
        intent.run = intent.run.map(|speed| self.length(speed));
        intent.jump = intent.jump.map(|height| self.length(height));
        intent.climb = intent.climb.map(|speed| self.length(speed));
        intent.facing = intent.facing.map(|facing| self.direction(facing));
        if let Some(link) = &mut intent.link {
            link.landing = self.point(link.landing);
        }
        intent.rise = intent.rise.map(|speed| self.length(speed));
        if let Some(telegraph) = &mut intent.telegraph {
            telegraph.convert(self);
        }
        if let Some(requests) = &mut intent.requests {
            requests.teleport = requests.teleport.map(|position| self.point(position));
            for shot in &mut requests.shots {
                shot.from = self.point(shot.from);
                shot.velocity = self.point(shot.velocity);
            }
        }
    }
}
