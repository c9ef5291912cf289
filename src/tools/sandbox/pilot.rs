//! What steers a player.

use glam::Vec2;

use super::{Entity, tick_at};
use crate::tools::scenario::Pilot;

/// A player's controls for one tick.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Controls {
    pub stick: Vec2,
    pub jump: bool,
    pub fire: bool,
    /// A point to fire at, in place of straight ahead.
    pub aim: Option<Vec2>,
}

impl Entity {
    pub fn follows_keyboard(&self) -> bool {
        self.is_player() && matches!(self.role.actor.pilot, None | Some(Pilot::Keyboard))
    }
}

/// Sets a player's stick for `tick`. A script sets its own player's when it has decided.
pub(super) fn steer(entity: &mut Entity, tick: u64, keyboard: Controls) {
    let controls = match &entity.role.actor.pilot {
        _ if entity.follows_keyboard() => keyboard,
        Some(Pilot::Timeline(keys)) => {
            let past = &keys[..keys.partition_point(|key| tick_at(key.time) <= tick)];
            past.last().map_or_else(Controls::default, |key| Controls {
                stick: key.stick,
                jump: key.jump,
                fire: key.fire,
                aim: key.aim,
            })
        }
        _ => {
            entity.controls = Controls::default();
            return;
        }
    };
    (entity.controls, entity.body.stick) = (controls, controls.stick.clamp_length_max(1.0));
}
