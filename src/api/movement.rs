//! How a platformer's body moves, as plain data.

use std::fmt::Display;

use serde::{Deserialize, Serialize};

use crate::diagnostic::ValidationErrors;

/// How a body's character controller moves it, beyond its `speed` and its `jump`. Links are
/// generated and flown for this.
///
/// The default is an ideal body, which changes its speed at once and has no further moves. Lengths
/// are described here in meters. A game that has set other units in its [`Config`](crate::Config)
/// gives them in those units.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Movement {
    /// How fast the body's speed approaches its `run` on the ground, in meters per second squared.
    /// With `None`, it does so at once.
    pub acceleration: Option<f32>,
    /// How fast the body stops on the ground with no `run`, in meters per second squared.
    pub braking: Option<f32>,
    /// How fast the body's speed approaches its `run` in the air, in meters per second squared.
    pub air_acceleration: Option<f32>,
    /// What gravity is multiplied by while the body is not rising.
    pub fall_gravity: f32,
    /// The top falling speed, in meters per second.
    pub max_fall: Option<f32>,
    /// With this, every jump leaves at full speed, and letting go of the button multiplies the
    /// upward speed by this number, once.
    pub jump_cut: Option<f32>,
    /// How many times the body can jump in the air before it lands. Each jump has the body's own
    /// height.
    pub air_jumps: u32,
    /// The jump that the body makes when it is in the air and touches a wall.
    pub wall_jump: Option<WallJump>,
    /// The body's dash.
    pub dash: Option<Dash>,
    /// The height of the highest obstacle that the body walks up onto, in meters.
    pub step_up: f32,
}

/// A jump off a wall. It does not use up an air jump.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct WallJump {
    /// The speed away from the wall, in meters per second.
    pub away: f32,
    /// The height of the jump, in meters.
    pub height: f32,
}

/// A level burst of speed, with no gravity. A body can dash once until it lands.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Dash {
    /// The speed, in meters per second.
    pub speed: f32,
    /// How long the dash lasts.
    pub seconds: f32,
}

impl WallJump {
    /// Makes a wall jump that leaves at `away` meters per second, and is `height` meters high.
    pub fn new(away: f32, height: f32) -> Self {
        Self { away, height }
    }
}

impl Dash {
    /// Makes a dash at `speed` meters per second that lasts for `seconds`.
    pub fn new(speed: f32, seconds: f32) -> Self {
        Self { speed, seconds }
    }
}

impl Default for Movement {
    fn default() -> Self {
        Self::IDEAL
    }
}

impl Movement {
    /// The movement of a body that declares none.
    pub(crate) const IDEAL: Self = Self {
        acceleration: None,
        braking: None,
        air_acceleration: None,
        fall_gravity: 1.0,
        max_fall: None,
        jump_cut: None,
        air_jumps: 0,
        wall_jump: None,
        dash: None,
        step_up: 0.0,
    };

    /// The most air jumps that a body may have.
    const MAX_AIR_JUMPS: u32 = 8;

    /// Returns whether the body takes time to change its speed, on the ground or in the air.
    pub(crate) fn has_inertia(&self) -> bool {
        self.acceleration.is_some() || self.air_acceleration.is_some()
    }

    /// Adds an error for each value that is out of range. `path` is the place of the movement in its
    /// file, such as `enemies/0/movement`. The values must be in meters.
    pub fn check(&self, path: impl Display, errors: &mut ValidationErrors) {
        let Self { wall_jump, dash, .. } = self;
        let ranges = [
            ("acceleration", self.acceleration, 0.1, 1e6),
            ("braking", self.braking, 0.1, 1e6),
            ("air_acceleration", self.air_acceleration, 0.0, 1e6),
            ("fall_gravity", Some(self.fall_gravity), 0.1, 100.0),
            ("max_fall", self.max_fall, 0.5, 1e6),
            ("jump_cut", self.jump_cut, 0.0, 1.0),
            ("air_jumps", Some(self.air_jumps as f32), 0.0, Self::MAX_AIR_JUMPS as f32),
            ("wall_jump/away", wall_jump.map(|jump| jump.away), 0.0, 400.0),
            ("wall_jump/height", wall_jump.map(|jump| jump.height), 0.0, 100.0),
            ("dash/speed", dash.map(|dash| dash.speed), 0.1, 400.0),
            ("dash/seconds", dash.map(|dash| dash.seconds), 0.01, 5.0),
            ("step_up", Some(self.step_up), 0.0, 100.0),
        ];
        for (field, value, min, max) in ranges {
            if let Some(value) = value
                && !(min..=max).contains(&value)
            {
                let name = field.replace('/', ".");
                let max = super::Limits::count_text(max as usize);
                let message = format!("`{name}` must be a number from {min} to {max}, not {value}");
                errors.add(format_args!("{path}/{field}"), message, None);
            }
        }
    }

    /// Returns what is wrong with the first value that is out of range, if any is. The values must
    /// be in meters.
    pub fn first_error(&self) -> Option<String> {
        let mut errors = ValidationErrors::default();
        self.check("", &mut errors);
        errors.0.into_iter().next().map(|error| error.message)
    }
}
