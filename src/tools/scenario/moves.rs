//! The roll and the parry, as a scenario gives them to a body.

use serde::{Deserialize, Serialize};

use lurcher::diagnostic::ValidationErrors;

/// A quick move in a straight line, during which nothing can hurt the body. All times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Roll {
    /// In meters a second.
    pub speed: f32,
    pub seconds: f32,
    /// How long from the start the body is invulnerable. With `None`, it is so for the whole roll.
    pub invulnerable: Option<f32>,
    /// The time from the end of one roll until the next can start.
    pub cooldown: f32,
}

/// A moment in which the body turns aside a hit from any direction. All times are in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize, Serialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Parry {
    pub seconds: f32,
    /// The time from the end of one parry until the next can start.
    pub cooldown: f32,
}

impl Default for Roll {
    fn default() -> Self {
        Self { speed: 12.0, seconds: 0.3, invulnerable: None, cooldown: 0.3 }
    }
}

impl Default for Parry {
    fn default() -> Self {
        Self { seconds: 0.2, cooldown: 0.5 }
    }
}

impl Roll {
    pub(super) fn check(&self, path: &str, errors: &mut ValidationErrors) {
        errors.check_at_least(path, "speed", self.speed, 0.0);
        errors.check_at_least(path, "seconds", self.seconds, 0.01);
        errors.check_at_least(path, "invulnerable", self.invulnerable.unwrap_or(0.0), 0.0);
        errors.check_at_least(path, "cooldown", self.cooldown, 0.0);
    }
}

impl Parry {
    pub(super) fn check(&self, path: &str, errors: &mut ValidationErrors) {
        errors.check_at_least(path, "seconds", self.seconds, 0.01);
        errors.check_at_least(path, "cooldown", self.cooldown, 0.0);
    }
}
