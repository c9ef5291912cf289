//! From a game's units to meters with y up, and back.

use glam::Vec2;

use super::{Body, Intent, Kind, Value};

/// One direction of the change.
#[derive(Clone, Copy, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Scale {
    pub factor: f32,
    /// Whether y changes its sign.
    pub flips: bool,
    /// Whether it divides by `factor`, which is exact where multiplying by its inverse is not.
    divides: bool,
}

impl Default for Scale {
    fn default() -> Self {
        Self { factor: 1.0, flips: false, divides: false }
    }
}

impl Scale {
    pub fn is_none(self) -> bool {
        self.factor == 1.0 && !self.flips
    }

    pub fn inverse(self) -> Self {
        Self { divides: !self.divides, ..self }
    }

    pub fn length(self, length: f32) -> f32 {
        if self.divides { length / self.factor } else { length * self.factor }
    }

    pub fn direction(self, direction: Vec2) -> Vec2 {
        if self.flips { Vec2::new(direction.x, 0.0 - direction.y) } else { direction }
    }

    pub fn point(self, point: Vec2) -> Vec2 {
        self.direction(point).map(|part| self.length(part))
    }

    pub fn value(self, kind: Kind, value: &mut Value) {
        let factor = f64::from(self.factor);
        match (kind, value) {
            (Kind::Meters, Value::Number(meters)) => {
                *meters = if self.divides { *meters / factor } else { *meters * factor }
            }
            (Kind::Point, Value::Vector(point)) => *point = self.point(*point),
            (Kind::Direction, Value::Vector(direction)) => *direction = self.direction(*direction),
            _ => {}
        }
    }

    /// All but its fields.
    pub fn body(self, body: &mut Body) {
        [body.position, body.center_offset, body.velocity] =
            [body.position, body.center_offset, body.velocity].map(|point| self.point(point));
        [body.facing, body.stick] =
            [body.facing, body.stick].map(|direction| self.direction(direction));
        [body.size.x, body.size.y, body.speed, body.jump] =
            [body.size.x, body.size.y, body.speed, body.jump].map(|length| self.length(length));
        if body.stands {
            body.center_offset = Vec2::Y * body.size.y / 2.0;
        }
    }

    /// All but its actions. A jump and a climb stay upward.
    pub fn intent(self, intent: &mut Intent) {
        [intent.force, intent.impulse] =
            [intent.force, intent.impulse].map(|point| self.point(point));
        [intent.velocity, intent.aim] =
            [intent.velocity, intent.aim].map(|point| Some(self.point(point?)));
        [intent.run, intent.jump, intent.climb] =
            [intent.run, intent.jump, intent.climb].map(|length| Some(self.length(length?)));
        intent.facing = intent.facing.map(|facing| self.direction(facing));
    }

    pub fn corners(self, min: &mut Vec2, max: &mut Vec2) {
        (*min, *max) = (self.point(*min), self.point(*max));
        if self.flips {
            std::mem::swap(&mut min.y, &mut max.y);
        }
    }
}
