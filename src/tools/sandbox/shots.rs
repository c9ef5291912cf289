//! Guns. In a platformer a gun is a shotgun whose pellets hit at once. In a top-down level it fires a bolt that flies.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{DT, Entity, SandboxWorld, catches::segment_enters_box, tick_at};
use lurcher::{BodyId, Noise, View, nav::Terrain};

/// The angle from the aim to each pellet, in radians.
const PELLET_ANGLES: [f32; 5] = [-0.14, -0.07, 0.0, 0.07, 0.14];
const PELLET_RANGE_METERS: f32 = 12.0;
const SHOTGUN_RELOAD_SECONDS: f64 = 0.7;
const BOLT_RELOAD_SECONDS: f64 = 0.3;
/// The speed of a bolt in meters a second, unless the shooter's body has a `bolt_speed`.
const BOLT_SPEED: f32 = 18.0;
const BOLT_LIFETIME_SECONDS: f64 = 2.5;
/// The damage of one pellet or bolt.
const SHOT_DAMAGE: f32 = 1.0;
/// The impulse of one pellet or bolt, in newton-seconds.
const SHOT_KNOCKBACK: f32 = 1.5;
/// How far away a player's shot is heard.
const SHOT_NOISE_METERS: f32 = 14.0;

/// An entity's attempt to fire in this tick.
pub(super) struct Trigger {
    pub shooter_index: usize,
    /// The point to fire at. With `None`, the entity fires straight ahead.
    pub target: Option<Vec2>,
}

/// Who fired a shot.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Shooter {
    id: BodyId,
    /// A player's shots hit enemies and other players. An enemy's shots hit only players.
    #[serde(rename = "hits_all")]
    is_player: bool,
}

/// A shot in flight.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Bolt {
    pub at: Vec2,
    pub velocity: Vec2,
    #[serde(rename = "by")]
    shooter: Shooter,
    /// The last tick in which the bolt flies.
    #[serde(rename = "ends")]
    end_tick: u64,
}

/// Something that is over within one tick, and is kept for a moment so that the workbench can draw it.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Flash {
    Pellet { from: Vec2, to: Vec2 },
    Noise(Noise),
}

/// A pellet or a bolt that has struck an entity.
struct ShotHit {
    shooter: BodyId,
    victim_index: usize,
    /// The shot's direction, as a unit vector.
    direction: Vec2,
}

impl SandboxWorld {
    /// Fires each triggered gun and moves the bolts. Returns the bodies that could not fire, being dead or reloading.
    ///
    /// This runs before the bodies move, so a shot finds them where the scripts saw them. Damage is dealt last, so two
    /// entities that shoot each other are both hit.
    pub(super) fn shoot(&mut self, triggers: Vec<Trigger>, terrain: &Terrain) -> Vec<BodyId> {
        let mut hits = Vec::new();
        let mut could_not_fire = Vec::new();
        for trigger in triggers {
            let Entity { body, life, .. } = &self.entities[trigger.shooter_index];
            if life.is_alive && life.reloads_until <= self.tick {
                self.fire(&trigger, terrain, &mut hits);
            } else {
                could_not_fire.push(body.id);
            }
        }
        self.move_bolts(terrain, &mut hits);

        for hit in hits {
            self.hurt(hit.shooter, hit.victim_index, SHOT_DAMAGE, hit.direction * SHOT_KNOCKBACK);
        }
        could_not_fire
    }

    /// Fires one gun and starts its reload. Adds what its pellets strike to `hits`.
    fn fire(&mut self, trigger: &Trigger, terrain: &Terrain, hits: &mut Vec<ShotHit>) {
        let entity = &self.entities[trigger.shooter_index];
        let body = &entity.body;
        let shooter = Shooter { id: body.id, is_player: entity.is_player() };
        let from = body.center();
        let toward_target = trigger.target.and_then(|target| (target - from).try_normalize());
        let aim = toward_target.unwrap_or(body.facing);
        if shooter.is_player {
            let noise = Noise::new(body.position, SHOT_NOISE_METERS).caused_by(body.id);
            self.pending_events.noises.push(noise);
        }

        let reload_seconds = if terrain.level().view == View::TopDown {
            let speed = entity.template.number("bolt_speed").unwrap_or(BOLT_SPEED).clamp(0.0, 1e4);
            let end_tick = self.tick + tick_at(BOLT_LIFETIME_SECONDS);
            self.bolts.push(Bolt { at: from, velocity: aim * speed, shooter, end_tick });
            BOLT_RELOAD_SECONDS
        } else {
            for direction in PELLET_ANGLES.map(|angle| Vec2::from_angle(angle).rotate(aim)) {
                let limit = from + direction * PELLET_RANGE_METERS;
                let (to, victim_index) = self.cast_shot(shooter, from, limit, terrain);
                if let Some(victim_index) = victim_index {
                    hits.push(ShotHit { shooter: shooter.id, victim_index, direction });
                }
                self.flashes.push((self.tick, Flash::Pellet { from, to }));
            }
            SHOTGUN_RELOAD_SECONDS
        };
        self.entities[trigger.shooter_index].life.reloads_until =
            self.tick + tick_at(reload_seconds);
    }

    /// Moves each bolt by one tick, and adds what it strikes to `hits`. A bolt ends at a body, at a wall, or when its
    /// lifetime is over.
    fn move_bolts(&mut self, terrain: &Terrain, hits: &mut Vec<ShotHit>) {
        for bolt in std::mem::take(&mut self.bolts) {
            let limit = bolt.at + bolt.velocity * DT;
            let (to, victim_index) = self.cast_shot(bolt.shooter, bolt.at, limit, terrain);
            if let Some(victim_index) = victim_index {
                let direction = bolt.velocity.normalize_or_zero();
                hits.push(ShotHit { shooter: bolt.shooter.id, victim_index, direction });
            } else if to == limit && self.tick < bolt.end_tick {
                self.bolts.push(Bolt { at: to, ..bolt });
            }
        }
    }

    /// Follows a shot from `from` toward `limit`. Returns where it stops, and the index of the entity that it strikes.
    fn cast_shot(
        &self,
        shooter: Shooter,
        from: Vec2,
        limit: Vec2,
        terrain: &Terrain,
    ) -> (Vec2, Option<usize>) {
        let to = terrain.ray(from, limit).unwrap_or(limit);
        let entities = self.entities.iter().enumerate();
        let candidates = entities.take_while(|(_, other)| shooter.is_player || other.is_player());
        let targets =
            candidates.filter(|(_, other)| other.body.id != shooter.id && other.is_mobile());
        let struck = targets.filter_map(|(index, Entity { body, .. })| {
            let fraction =
                segment_enters_box(from - body.center(), to - body.center(), body.size / 2.0)?;
            Some((index, fraction))
        });
        match struck.min_by(|(_, a), (_, b)| a.total_cmp(b)) {
            Some((index, fraction)) => (from.lerp(to, fraction), Some(index)),
            None => (to, None),
        }
    }
}
