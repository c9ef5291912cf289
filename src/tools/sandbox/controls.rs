//! What a player presses, whether the keyboard or a scenario's timeline does the pressing.

use glam::Vec2;
use serde::{Deserialize, Serialize};

/// A player's controls for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Controls {
    pub stick: Vec2,
    pub jump: bool,
    pub fire: bool,
    /// A point to fire or to strike at, in place of straight ahead.
    pub aim: Option<Vec2>,
    #[serde(default)]
    pub dash: bool,
    /// The melee button.
    #[serde(default)]
    pub attack: bool,
    #[serde(default)]
    pub parry: bool,
}
