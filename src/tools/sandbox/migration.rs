//! Brings the starting state of a recording of version 1 up to date. There, a shot in flight is a *bolt*, and an attack
//! is only a running action.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    Sandbox,
    combat::{Armory, Flight, RunningAttack},
};
use lurcher::BodyId;

/// The built-in projectile that every stored bolt is.
const BOLT_KIND: &str = "bolt";

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct StoredBolt {
    at: Vec2,
    velocity: Vec2,
    by: StoredShooter,
    /// The last tick in which the bolt flies.
    ends: u64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct StoredShooter {
    id: BodyId,
    /// Whether the shooter is a player.
    hits_all: bool,
}

impl Sandbox {
    /// Makes a projectile of each stored bolt, and an attack of each running action that has a shape and lacks one.
    pub fn migrate_stored_fights(&mut self) {
        let vocabulary = self.runtime.vocabulary();
        let world = &mut self.world;
        let mut armory = Armory::new(&vocabulary, &world.attack_tuning);

        for StoredBolt { at, velocity, by, ends } in std::mem::take(&mut world.stored_bolts) {
            // The shooter may be gone, so any entity stands in for it.
            let (Some(kind), Some(stand_in)) =
                (armory.projectile(BOLT_KIND), world.entities.first())
            else {
                break;
            };
            let mut flight = Flight::new(&kind, stand_in, at, velocity, world.tick);
            flight.projectile.owner = by.id;
            flight.projectile.team = if by.hits_all { "player" } else { "enemy" }.into();
            flight.end_tick = ends;
            world.flights.push(flight);
        }

        for running in world
            .running_actions
            .iter()
            .filter(|running| !running.fails && running.landing.is_none())
        {
            let id = running.action.id;
            if let Some(attack) =
                armory.attack(&running.action.name).filter(|attack| attack.shape.is_some())
                && world.running_attacks.iter().all(|other| other.action != Some(id))
            {
                let attack = attack.as_started_by(&running.action);
                world.running_attacks.push(RunningAttack::new(
                    id.body,
                    attack,
                    Some(id),
                    running.start_tick,
                ));
            }
        }
    }
}
