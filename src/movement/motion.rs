//! The mover's state, its input for one step, and its report of that step.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::api::{Body, Footing, Movement};

/// The state of a body that the mover reads and updates.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Motion {
    /// The width and height of the body's box, in meters.
    pub size: Vec2,
    /// The position of the feet: the middle of the box's bottom edge.
    pub position: Vec2,
    /// The velocity, in meters a second.
    pub velocity: Vec2,
    /// What holds the body up.
    pub footing: Footing,
    /// The sideways speed that is left from shoves, in meters a second. It adds to the running
    /// speed, and fades.
    pub drift: f32,
    /// The height of the body's own jump, in meters.
    pub jump: f32,
    /// How the body moves.
    pub movement: Movement,
    /// What the body has used of its abilities. Keep this from one step to the next, as for `drift`.
    pub abilities: AbilityState,
    /// What the level's gravity is multiplied by for this body. Below 0, the body falls upward.
    pub gravity_scale: f32,
}

/// What a body has used of its air jumps, its dash and its jump cut.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AbilityState {
    pub(super) air_jumps_used: u32,
    /// Whether the body has dashed since it last stood.
    pub(super) has_dashed: bool,
    /// The seconds that are left of the dash.
    pub(super) dash_seconds: f32,
    /// The speed of the dash, in meters a second to the right.
    pub(super) dash_speed: f32,
    /// Whether letting go of the button would shorten the present jump.
    pub(super) can_cut_jump: bool,
}

impl AbilityState {
    pub(crate) fn is_dashing(&self) -> bool {
        self.dash_seconds > 0.0
    }

    /// Gives back the abilities of a body that stands or climbs. A dash that is under way goes on.
    pub(super) fn land(&mut self) {
        self.air_jumps_used = 0;
        self.can_cut_jump = false;
        self.has_dashed &= self.dash_seconds > 0.0;
    }
}

impl Motion {
    /// Returns the state of an ideal body at rest.
    pub(crate) fn at_rest(size: Vec2, position: Vec2, footing: Footing) -> Self {
        Self {
            size,
            position,
            velocity: Vec2::ZERO,
            footing,
            drift: 0.0,
            jump: Body::DEFAULT_JUMP,
            movement: Movement::IDEAL,
            abilities: AbilityState::default(),
            gravity_scale: 1.0,
        }
    }
}

impl From<&Body> for Motion {
    /// Copies the body's state. It starts with no drift, and with all of its abilities.
    fn from(body: &Body) -> Self {
        Self {
            velocity: body.velocity,
            jump: body.jump,
            movement: *body.movement(),
            ..Self::at_rest(body.size, body.position, body.footing)
        }
    }
}

/// The controls for one step: what a body tries to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drive {
    /// The running speed, in meters a second to the right, on the ground and in the air.
    pub run: f32,
    /// The height to jump, in meters. In the air, any height above 0 asks for a wall jump or an
    /// air jump.
    pub jump: f32,
    /// Whether the jump button is held, which matters only to a body with a `jump_cut`.
    pub hold_jump: bool,
    /// Below 0 this starts a dash to the left, and above 0 a dash to the right.
    pub dash: f32,
    /// The climbing speed, in meters a second up a ladder. A negative value also drops the body
    /// through a one-way platform.
    pub climb: f32,
    /// A change of velocity from outside, such as knockback, in meters a second.
    pub shove: Vec2,
    /// The upward speed to have during the step, in meters a second, in place of any jump or fall.
    pub rise: Option<f32>,
}

/// What a body met during one step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Met {
    /// A wall stopped the body.
    pub wall: bool,
    /// The body's head hit a ceiling.
    pub ceiling: bool,
    /// The body touched a hazard.
    pub hazard: bool,
    /// The body went through a portal.
    pub portal: bool,
}

impl Met {
    /// Adds what was met in another step.
    pub(crate) fn merge(&mut self, other: Self) {
        self.wall |= other.wall;
        self.ceiling |= other.ceiling;
        self.hazard |= other.hazard;
        self.portal |= other.portal;
    }
}
