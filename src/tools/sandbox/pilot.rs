//! Sets each player's controls from its pilot: the keyboard, a timeline or a script.

use super::{Controls, Entity, tick_at};
use crate::tools::scenario::Pilot;

impl Entity {
    pub fn follows_keyboard(&self) -> bool {
        self.is_player() && matches!(self.template.actor.pilot, None | Some(Pilot::Keyboard))
    }
}

/// Sets a player's controls and stick for `tick`. A player that a script pilots gets its stick later, from the script's
/// intent, when it moves.
pub(super) fn set_controls(entity: &mut Entity, tick: u64, keyboard: Controls) {
    let controls = match &entity.template.actor.pilot {
        _ if entity.follows_keyboard() => keyboard,
        Some(Pilot::Timeline(keys)) => {
            let past = &keys[..keys.partition_point(|key| tick_at(key.time) <= tick)];
            past.last().map_or_else(Controls::default, |key| Controls {
                stick: key.stick,
                jump: key.jump,
                fire: key.fire,
                aim: key.aim,
                dash: key.dash,
                attack: key.attack,
                parry: key.parry,
            })
        }
        _ => {
            entity.controls = Controls::default();
            return;
        }
    };
    entity.controls = controls;
    entity.body.stick = controls.stick.clamp_length_max(1.0);
}
