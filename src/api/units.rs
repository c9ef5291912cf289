//! Converts between a game's own units and the runtime's, which are meters with y up.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{Body, Movement};

/// The units that a game has set in its [`Config`](crate::Config). A tool that plays the game's ticks in meters uses them
/// to show numbers as the game has them. The default is meters, with y up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Units(pub(crate) UnitScale);

impl Units {
    /// Returns how many of the game's units make a meter.
    pub fn per_meter(self) -> f32 {
        self.0.factor
    }

    /// Returns whether the game's y grows downward.
    pub fn is_y_down(self) -> bool {
        self.0.flips_y
    }

    /// Converts a position or a velocity from meters to the game's units.
    pub fn point(self, meters: Vec2) -> Vec2 {
        self.0.point(meters)
    }
}

/// A conversion of units in one direction: from meters to the game's units, or the inverse of that.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Scale")]
pub(crate) struct UnitScale {
    /// The number of the game's units in one meter.
    pub factor: f32,
    /// Whether y changes its sign.
    #[serde(rename = "flips")]
    pub flips_y: bool,
    /// Whether lengths are divided by `factor`, and not multiplied. Dividing is exact in cases
    /// where multiplying by the reciprocal is not.
    divides: bool,
}

impl Default for UnitScale {
    fn default() -> Self {
        Self { factor: 1.0, flips_y: false, divides: false }
    }
}

impl UnitScale {
    /// Returns whether the conversion changes nothing.
    pub fn is_identity(self) -> bool {
        self.factor == 1.0 && !self.flips_y
    }

    /// Returns the conversion in the opposite direction.
    pub fn inverse(self) -> Self {
        Self { divides: !self.divides, ..self }
    }

    /// Converts a length or a speed.
    pub fn length(self, length: f32) -> f32 {
        if self.divides { length / self.factor } else { length * self.factor }
    }

    /// Does the same as [`length`](Self::length) for a number of a script.
    pub fn precise_length(self, length: f64) -> f64 {
        let factor = f64::from(self.factor);
        if self.divides { length / factor } else { length * factor }
    }

    /// Converts a direction, which keeps its length.
    pub fn direction(self, direction: Vec2) -> Vec2 {
        // Unlike negation, subtracting from zero never makes a -0.0.
        if self.flips_y { Vec2::new(direction.x, 0.0 - direction.y) } else { direction }
    }

    /// Converts a position, an offset, a velocity or a force.
    pub fn point(self, point: Vec2) -> Vec2 {
        self.direction(point).map(|coordinate| self.length(coordinate))
    }

    /// Converts a body in place, apart from the game's own fields.
    pub fn convert_body(self, body: &mut Body) {
        body.position = self.point(body.position);
        body.center_offset = self.point(body.center_offset);
        body.velocity = self.point(body.velocity);
        body.facing = self.direction(body.facing);
        body.stick = self.direction(body.stick);
        body.size = body.size.map(|length| self.length(length));
        body.speed = self.length(body.speed);
        body.jump = self.length(body.jump);
        if body.position_is_feet {
            body.center_offset = Vec2::Y * body.size.y / 2.0;
        }
        if body.declares_movement() {
            body.set_movement(self.movement(*body.movement()));
        }
    }

    /// Converts the lengths, speeds and accelerations of a movement.
    fn movement(self, mut movement: Movement) -> Movement {
        let Movement { acceleration, braking, air_acceleration, max_fall, .. } = &mut movement;
        for value in [acceleration, braking, air_acceleration, max_fall].into_iter().flatten() {
            *value = self.length(*value);
        }
        if let Some(jump) = &mut movement.wall_jump {
            jump.away = self.length(jump.away);
            jump.height = self.length(jump.height);
        }
        if let Some(dash) = &mut movement.dash {
            dash.speed = self.length(dash.speed);
        }
        movement.step_up = self.length(movement.step_up);
        movement
    }

    /// Converts a rectangle's corners in place, so that `min` keeps the lesser coordinates.
    pub fn convert_corners(self, min: &mut Vec2, max: &mut Vec2) {
        *min = self.point(*min);
        *max = self.point(*max);
        if self.flips_y {
            std::mem::swap(&mut min.y, &mut max.y);
        }
    }
}
