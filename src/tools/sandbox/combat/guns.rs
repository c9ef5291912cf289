//! Fires the guns of attacks. A gun with a range hits at once, and any other launches projectiles.

use std::sync::Arc;

use glam::Vec2;

use super::{armory::Armory, damage::Hit, flash::Flash, projectiles::Flight, targets::Targets};
use crate::tools::sandbox::SandboxWorld;
use lurcher::{AttackPhase, Gun, Noise, ProjectileKind, nav::Terrain};

/// The speed of a shot in meters a second, unless its gun has a `speed` or the shooter's body has a `bolt_speed`.
const BOLT_SPEED: f32 = 18.0;

impl SandboxWorld {
    /// Fires the gun of each attack whose active phase begins in this tick. Returns the hits that land at once.
    pub(super) fn fire_guns(
        &mut self,
        armory: &mut Armory,
        terrain: &Terrain,
        targets: &mut Targets,
    ) -> Vec<Hit> {
        let mut hits = Vec::new();
        let mut attacks = std::mem::take(&mut self.running_attacks);
        for running in attacks.iter_mut().filter(|running| running.is_loaded) {
            let Some(index) = self.index_of(running.attacker) else { continue };
            let body = &self.entities[index].body;
            if running.stage(body, self.tick).phase == AttackPhase::Startup {
                continue;
            }

            running.is_loaded = false;
            let toward_aim = running.aim.and_then(|aim| (aim - body.center()).try_normalize());
            let aim = toward_aim.unwrap_or(body.facing);
            if let Some(gun) = running.gun(terrain)
                && let Some(kind) = armory.projectile(&gun.projectile)
                && self.entities[index].is_in_frame()
            {
                let kind = running.attack.shot_kind(kind);
                self.make_gun_noise(index, gun);
                for direction in gun.directions(aim) {
                    match gun.range {
                        Some(range) => self
                            .cast_shot(index, &kind, direction, range, terrain, targets, &mut hits),
                        None => self.launch_from_gun(index, &kind, gun, direction),
                    }
                }
            }
        }
        self.running_attacks = attacks;
        hits
    }

    fn make_gun_noise(&mut self, shooter_index: usize, gun: &Gun) {
        let shooter = &self.entities[shooter_index];
        if shooter.is_player() && gun.noise > 0.0 {
            let noise = Noise::new(shooter.body.position, gun.noise).caused_by(shooter.body.id);
            self.pending_events.noises.push(noise);
        }
    }

    fn launch_from_gun(
        &mut self,
        shooter_index: usize,
        kind: &Arc<ProjectileKind>,
        gun: &Gun,
        direction: Vec2,
    ) {
        let shooter = &self.entities[shooter_index];
        let speed =
            gun.speed.or(shooter.number("bolt_speed")).unwrap_or(BOLT_SPEED).clamp(0.0, 1e4);
        let flight =
            Flight::new(kind, shooter, shooter.body.center(), direction * speed, self.tick);
        self.launch(flight);
    }

    /// Follows one shot as far as `range` or a wall, and adds the bodies that it strikes to `hits`.
    #[expect(clippy::too_many_arguments)]
    fn cast_shot(
        &mut self,
        shooter_index: usize,
        kind: &Arc<ProjectileKind>,
        direction: Vec2,
        range: f32,
        terrain: &Terrain,
        targets: &mut Targets,
        hits: &mut Vec<Hit>,
    ) {
        let shooter = &self.entities[shooter_index];
        let from = shooter.body.center();
        let limit = from + direction * range;
        let end = terrain.ray(from, limit).filter(|_| !kind.through_walls).unwrap_or(limit);

        let mut shot = Flight::new(kind, shooter, from, direction, self.tick);
        let stopped_at = shot.strike_along(end, direction, &self.entities, targets, hits);
        self.flashes.push((self.tick, Flash::Shot { from, to: stopped_at.unwrap_or(end) }));
    }
}
