//! Brings entities into play: at the start, in waves, and again after they die.

use std::{collections::BTreeMap, f32::consts::TAU};

use glam::Vec2;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Entity, Sandbox, SandboxChange, SandboxWorld, duration_in_ticks, placement};
use crate::tools::scenario::Side;
use lurcher::{BodyId, Footing, Level, Spawn, View, math, nav::Terrain};

/// How long a dead player and a taken pickup stay out of play, unless the scenario gives a `respawn`.
const PLAYER_RESPAWN_SECONDS: f32 = 2.0;
const PICKUP_RESPAWN_SECONDS: f32 = 8.0;

impl Entity {
    /// Returns the tick at which the entity is due to enter. Returns `None` if its wave has not begun, or if it has
    /// died and does not respawn.
    fn entry_tick(&self, wave_starts: &BTreeMap<u32, u64>) -> Option<u64> {
        let actor = &self.template.actor;
        if self.life.is_despawned || self.is_in_frame() {
            return None;
        }
        if self.life.deaths == 0 {
            let wave_start = match actor.wave {
                Some(wave) => *wave_starts.get(&wave)?,
                None => 0,
            };
            let seconds =
                f64::from(actor.delay) + f64::from(actor.every) * self.instance_index as f64;
            return Some(wave_start + duration_in_ticks(seconds));
        }
        let respawn_seconds = actor.respawn.or(match self.template.side {
            Side::Player => Some(PLAYER_RESPAWN_SECONDS),
            Side::Enemy | Side::Projectile => None,
            Side::Pickup => Some(PICKUP_RESPAWN_SECONDS),
        })?;
        Some(self.life.hurt_at? + duration_in_ticks(f64::from(respawn_seconds)))
    }

    /// Returns the spawn point whose turn it is among the actor's `spawns`. Each death moves the entity on to the next.
    fn listed_spawn<'a>(&self, level: &'a Level) -> Option<&'a Spawn> {
        let actor = &self.template.actor;
        let turn = (self.instance_index + u64::from(self.life.deaths)) as usize;
        let spawn_number = actor.spawns.get(turn % actor.spawns.len().max(1));
        level.spawns.get(spawn_number?.checked_sub(1)?)
    }

    /// Returns the direction that the entity faces as it enters, if its actor or its spawn point gives one.
    fn entry_facing(&self, level: &Level) -> Option<Vec2> {
        let actor = &self.template.actor;
        let tagged_spawn = || {
            let tag = actor.on.as_ref()?;
            let mut tagged = level.spawns.iter().filter(|spawn| spawn.tags.contains(tag));
            let count = tagged.clone().count().max(1);
            tagged.nth(self.instance_index as usize % count)
        };
        actor.facing.or_else(|| self.listed_spawn(level).or_else(tagged_spawn)?.facing)
    }

    /// Returns where the entity enters, before any jitter.
    fn entry_position(&self, level: &Level) -> Vec2 {
        let actor = &self.template.actor;
        let Some(spawn) = self.listed_spawn(level) else { return self.start_position };

        let shares_spawn = actor.count.is_some_and(|count| count as usize > actor.spawns.len())
            && self.life.deaths == 0
            && placement::needs_room(actor, level);
        let offset = if shares_spawn { self.start_position - actor.at } else { Vec2::ZERO };
        spawn.at + offset
    }

    /// Returns a random offset within the actor's `jitter`. It depends only on the seed, the body and its deaths.
    fn jitter_offset(&self, seed: u64) -> Vec2 {
        let key = self.body.id.0 ^ u64::from(self.life.deaths);
        let hash = xxh3_64_with_seed(&key.to_le_bytes(), seed);
        let fraction = |bits: u64| bits as u32 as f32 / u32::MAX as f32;
        let direction = math::direction(fraction(hash >> 32) * TAU);
        // The square root spreads the offsets evenly over the disk.
        direction * fraction(hash).sqrt() * self.template.actor.jitter
    }

    /// Puts the entity into play at its starting position, with full health.
    fn enter(&mut self, terrain: &Terrain, seed: u64) {
        let is_walker = terrain.level().view == View::Platformer && !self.body.flies;
        let velocity = self.template.actor.velocity;
        let mut jitter = self.jitter_offset(seed);
        if is_walker {
            jitter.y = 0.0;
        }
        self.body.position = self.entry_position(terrain.level());
        self.body.velocity = velocity;
        let jitter = placement::clamp_to_walls(&self.body, jitter, terrain);
        self.body.position += jitter;

        if is_walker {
            let placed = terrain.place(self.body.size, self.body.position);
            self.body.position = placed.position;
            self.body.footing = if velocity.y > 0.0 { Footing::Air } else { placed.footing };
            self.body.facing = Vec2::X * if velocity.x < 0.0 { -1.0 } else { 1.0 };
        }

        if let Some(facing) = self.entry_facing(terrain.level()) {
            self.body.facing = self.direction_it_can_face(facing, terrain);
        }

        self.set_health(self.full_health());
        self.update_speed();
        self.evasion = Default::default();
        self.contacts = Default::default();
        self.previous_position = self.body.position;
        self.drift = velocity.x;
        self.abilities = Default::default();
        self.knockback = Vec2::ZERO;
        self.life.is_alive = true;
        self.life.stagger_damage = 0.0;
    }
}

impl Sandbox {
    /// Removes the spawned entities that are out of play, begins the next wave if the last is over, and brings in each
    /// entity that is due.
    pub(super) fn enter_due_entities(&mut self) {
        let SandboxWorld { tick, entities, entity_index, wave_starts, .. } = &mut self.world;
        entities.retain(|entity| {
            let is_removed =
                entity.template.is_spawned && entity.is_defeated() && !entity.is_in_frame();
            if is_removed
                || (entity.life.is_despawned && self.runtime.inspect(entity.body.id).is_some())
            {
                self.runtime.detach(entity.body.id);
            }
            if is_removed {
                entity_index.invalidate();
            }
            !is_removed
        });

        let undefeated =
            entities.iter().filter(|entity| !entity.is_defeated() && entity.template.has_body());
        if let Some(lowest_wave) = undefeated.filter_map(|entity| entity.template.actor.wave).min()
        {
            wave_starts.entry(lowest_wave).or_insert(*tick);
        }

        for entity in entities {
            let is_waiting = !entity.life.is_alive && entity.template.has_body();
            if is_waiting && entity.entry_tick(wave_starts).is_some_and(|due| due <= *tick) {
                if entity.life.deaths > 0 {
                    entity.reset_fields(&self.runtime.vocabulary());
                }
                entity.enter(self.runtime.terrain(), self.runtime.seed());
                if entity.life.deaths > 0 {
                    // This fails only for an entity with no script, which has no mind to restart.
                    _ = self.runtime.restart(entity.body.id);
                }
            }
        }
    }

    /// Moves a living entity back to its starting position. It keeps its health and its mind.
    pub(super) fn reenter(&mut self, id: BodyId) {
        let Some(index) = self.world.index_of(id) else { return };
        let entity = &mut self.world.entities[index];
        if entity.life.is_alive {
            let health = entity.health;
            entity.enter(self.runtime.terrain(), self.runtime.seed());
            entity.set_health(health);
        }
    }

    /// After an edit, moves an entity back to its starting position if that position differs from the one that it had
    /// in `before`, or if the entity is now inside a wall.
    pub fn reenter_displaced(&mut self, before: &[Entity]) {
        let old_starts: BTreeMap<BodyId, Vec2> =
            before.iter().map(|entity| (entity.body.id, entity.start_position)).collect();
        let terrain = self.runtime.terrain();
        let is_displaced = |entity: &&Entity| {
            old_starts.get(&entity.body.id).is_some_and(|old| *old != entity.start_position)
                || terrain.solid_at(Vec2::splat(0.01), entity.body.center()).is_some()
        };
        let displaced: Vec<BodyId> =
            self.entities().iter().filter(is_displaced).map(|entity| entity.body.id).collect();
        for id in displaced {
            self.change(SandboxChange::Reenter(id));
        }
    }

    /// Returns the number of the latest wave that has begun.
    pub fn wave(&self) -> Option<u32> {
        self.world.wave_starts.keys().next_back().copied()
    }
}
