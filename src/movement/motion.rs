//! The mover's state, its input for one step, and its report of that step.

use glam::Vec2;

use crate::api::{Body, Footing};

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
}

impl Motion {
    pub(crate) fn at_rest(size: Vec2, position: Vec2, footing: Footing) -> Self {
        Self { size, position, velocity: Vec2::ZERO, footing, drift: 0.0 }
    }
}

impl From<&Body> for Motion {
    /// Copies the body's state. The drift starts at 0.
    fn from(body: &Body) -> Self {
        let Body { size, position, velocity, footing, .. } = *body;
        Self { size, position, velocity, footing, drift: 0.0 }
    }
}

/// The controls for one step: what a body tries to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Drive {
    /// The running speed, in meters a second to the right. It takes effect at once, also in the
    /// air.
    pub run: f32,
    /// The height to jump, in meters. It works only from the ground or a ladder.
    pub jump: f32,
    /// The climbing speed, in meters a second up a ladder. A negative value also drops the body
    /// through a one-way platform.
    pub climb: f32,
    /// A change of velocity from outside, such as knockback, in meters a second.
    pub shove: Vec2,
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
