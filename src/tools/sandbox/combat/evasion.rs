//! The roll and the parry, which a scenario can give to a body.

use glam::Vec2;

use crate::tools::sandbox::{SandboxWorld, duration_in_ticks};
use lurcher::nav::Terrain;

fn ticks(seconds: f32) -> u64 {
    duration_in_ticks(f64::from(seconds))
}

impl SandboxWorld {
    /// Returns whether the entity at `index` is in a roll, a parry or an attack, and so can start no other.
    pub(super) fn is_mid_move(&self, index: usize) -> bool {
        let entity = &self.entities[index];
        self.tick < entity.evasion.rolls_until.max(entity.evasion.parries_until)
            || self.running_attacks.iter().any(|running| running.attacker == entity.body.id)
    }

    /// Starts a roll along `direction`, or else straight ahead. Returns its seconds, or `None` if the entity at `index`
    /// has no roll or is not ready.
    pub(super) fn start_roll(
        &mut self,
        index: usize,
        direction: Vec2,
        terrain: &Terrain,
    ) -> Option<f32> {
        let roll = self.entities[index].template.actor.roll?;
        if self.is_mid_move(index) || self.tick < self.entities[index].evasion.roll_ready_at {
            return None;
        }

        let entity = &mut self.entities[index];
        let direction = entity.direction_it_can_face(direction, terrain);
        let evasion = &mut entity.evasion;
        evasion.roll_velocity = direction * roll.speed;
        evasion.rolls_until = self.tick + ticks(roll.seconds);
        evasion.untouchable_until = self.tick + ticks(roll.invulnerable.unwrap_or(roll.seconds));
        evasion.roll_ready_at = self.tick + ticks(roll.seconds + roll.cooldown);
        Some(roll.seconds)
    }

    /// Starts a parry. Returns its seconds, or `None` if the entity at `index` has no parry or is not ready.
    pub(super) fn start_parry(&mut self, index: usize) -> Option<f32> {
        let parry = self.entities[index].template.actor.parry?;
        if self.is_mid_move(index) || self.tick < self.entities[index].evasion.parry_ready_at {
            return None;
        }

        let evasion = &mut self.entities[index].evasion;
        evasion.parries_until = self.tick + ticks(parry.seconds);
        evasion.parry_ready_at = self.tick + ticks(parry.seconds + parry.cooldown);
        Some(parry.seconds)
    }

    /// Brings each entity's roll and parry to this tick.
    pub(super) fn continue_evasions(&mut self) {
        for entity in &mut self.entities {
            let evasion = &mut entity.evasion;
            evasion.is_untouchable = self.tick < evasion.untouchable_until;
            evasion.is_parrying = self.tick < evasion.parries_until;
            entity.forced_velocity =
                (self.tick < evasion.rolls_until).then_some(evasion.roll_velocity);
        }
    }
}
