//! Entering, waves, being hurt, dying and coming back.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{
    Change, Entity, Sandbox, World,
    placing::{needs_room, within_walls},
    tick_at,
};
use crate::tools::scenario::Side;
use lurcher::{BodyId, Event, View, nav::Terrain};

/// Seconds until the dead come back, unless the scenario says.
const PLAYER_RESPAWN: f32 = 2.0;
const PICKUP_RESPAWN: f32 = 8.0;
/// Seconds after a touch in which no touch hurts.
const MERCY: f64 = 1.0;
/// Newton-seconds by which a touch that hurts throws a player back.
const TOUCH_KNOCK: f32 = 7.0;
const TOUCH_DAMAGE: f32 = 1.0;
const PICKUP_HEALS: f32 = 3.0;

/// How a body has fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Life {
    /// Whether it is in the frame.
    pub is_alive: bool,
    pub kills: u32,
    /// For a pickup, how often it has been taken.
    pub deaths: u32,
    /// The tick at which it was last hurt, or taken.
    pub hurt_at: Option<u64>,
    /// The tick before which no touch hurts it.
    pub(super) safe_until: u64,
    /// The damage that it has taken since it last staggered.
    pub(super) strain: f32,
    /// The tick before which it cannot fire.
    pub(super) reloads_until: u64,
}

/// The tick at which each wave began.
pub(super) type Waves = BTreeMap<u32, u64>;

impl Entity {
    fn wave(&self) -> Option<u32> {
        self.role.actor.wave
    }

    /// The tick at which it is due to enter, if that is known.
    fn due(&self, waves: &Waves) -> Option<u64> {
        let actor = &self.role.actor;
        if self.life.deaths == 0 {
            let start = self.wave().map_or(Some(0), |wave| waves.get(&wave).copied())?;
            return Some(
                start
                    + tick_at(
                        f64::from(actor.delay) + f64::from(actor.every) * self.rank as f64 - 1e-4,
                    ),
            );
        }
        let wait = actor.respawn.or(match self.role.side {
            Side::Player => Some(PLAYER_RESPAWN),
            Side::Enemy => None,
            Side::Pickup => Some(PICKUP_RESPAWN),
        });
        Some(self.life.hurt_at? + tick_at(f64::from(wait?) - 1e-4))
    }

    fn enter(&mut self, terrain: &Terrain, seed: u64) {
        let (actor, body) = (&self.role.actor, &mut self.body);
        let turn = (self.rank + u64::from(self.life.deaths)) as usize % actor.spawns.len().max(1);
        let spawn = actor
            .spawns
            .get(turn)
            .and_then(|number| terrain.level().spawns.get(number.checked_sub(1)?));
        let shares_spawn = actor.count.is_some_and(|count| count as usize > actor.spawns.len())
            && self.life.deaths == 0
            && needs_room(actor, terrain.level());
        let aside = if shares_spawn { self.home - actor.at } else { Vec2::ZERO };
        (body.position, body.velocity) =
            (spawn.map_or(self.home, |spawn| spawn.at + aside), actor.velocity);
        let is_walker = terrain.level().view == View::Platformer && !body.flies;
        let chance = xxhash_rust::xxh3::xxh3_64_with_seed(
            &(body.id.0 ^ u64::from(self.life.deaths)).to_le_bytes(),
            seed,
        );
        let [turn, far] = [chance >> 32, chance].map(|bits| bits as u32 as f32 / u32::MAX as f32);
        let offset = Vec2::from_angle(turn * std::f32::consts::TAU) * far.sqrt() * actor.jitter;
        let offset = if is_walker { offset.with_y(0.0) } else { offset };
        body.position += within_walls(body, offset, terrain);
        if is_walker {
            let placed = terrain.place(body.size, body.position);
            (body.position, body.footing) = (placed.position, placed.footing);
            if actor.velocity.y > 0.0 {
                body.footing = lurcher::Footing::Air;
            }
            body.facing = Vec2::X * if actor.velocity.x < 0.0 { -1.0 } else { 1.0 };
        }
        self.set_health(self.role.number("health"));
        (self.previous, self.drift, self.knock) =
            (self.body.position, self.role.actor.velocity.x, Vec2::ZERO);
        (self.life.is_alive, self.life.strain) = (true, 0.0);
    }

    pub(super) fn die(&mut self, tick: u64) {
        (self.life.is_alive, self.life.hurt_at) = (false, Some(tick));
        self.life.deaths += 1;
        self.set_health(self.health.map(|_| 0.0));
        (self.body.velocity, self.previous) = (Vec2::ZERO, self.body.position);
    }
}

impl World {
    /// Deals damage and a knock from one member to another.
    pub(super) fn hurt(&mut self, by: BodyId, whom: usize, damage: f32, knock: Vec2) {
        let (victim, tick) = (&mut self.entities[whom], self.tick);
        if !victim.life.is_alive {
            return;
        }
        (victim.knock, victim.life.hurt_at) = (victim.knock + knock, Some(tick));
        victim.set_health(victim.health.map(|health| health - damage));
        victim.life.strain += damage;
        self.pending_events
            .events
            .push(Event::new(victim.body.id, "hit").caused_by(by).with("damage", damage));
        if victim.role.number("poise").is_some_and(|poise| victim.life.strain >= poise) {
            victim.life.strain = 0.0;
            self.pending_events.events.push(Event::new(victim.body.id, "stagger").caused_by(by));
        }
        if victim.health.is_some_and(|health| health < 1e-4) {
            victim.die(tick);
            self.entities
                .iter_mut()
                .find(|entity| entity.body.id == by)
                .into_iter()
                .for_each(|killer| killer.life.kills += 1);
        }
    }

    /// What comes of a player and another body touching.
    pub(super) fn touch(&mut self, player: usize, other: usize, is_new: bool) {
        let (one, two) = (&self.entities[player], &self.entities[other]);
        if !one.life.is_alive || !two.life.is_alive {
            return;
        }
        let pairs = [(one, two), (two, one)].into_iter().filter(|_| is_new);
        self.pending_events.events.extend(
            pairs.map(|(to, from)| Event::new(to.body.id, "touch").caused_by(from.body.id)),
        );
        if two.is_pickup() {
            let healed =
                one.health.map(|health| health + two.role.actor.heals.unwrap_or(PICKUP_HEALS));
            let healed =
                healed.zip(one.role.number("health")).map(|(healed, most)| healed.min(most));
            self.entities[player].set_health(healed);
            return self.entities[other].die(self.tick);
        }
        let damage = two.role.number("damage").unwrap_or(TOUCH_DAMAGE);
        if one.health.is_some() && damage > 0.0 && self.tick >= one.life.safe_until {
            let away = (one.body.center() - two.body.position).normalize_or(two.body.facing);
            let by = two.body.id;
            self.entities[player].life.safe_until = self.tick + tick_at(MERCY);
            self.hurt(by, player, damage, away * TOUCH_KNOCK);
        }
    }
}

impl Sandbox {
    /// Starts the next wave if the last is over, and lets in those who are due.
    pub(super) fn admit(&mut self) {
        let World { tick, entities, waves, .. } = &mut self.world;
        for gone in
            entities.extract_if(.., |entity| entity.role.is_summoned && entity.life.deaths > 0)
        {
            self.runtime.detach(gone.body.id);
        }
        let standing =
            entities.iter().filter(|entity| entity.life.deaths == 0 && entity.role.has_body());
        if let Some(lowest) = standing.filter_map(Entity::wave).min() {
            waves.entry(lowest).or_insert(*tick);
        }
        for entity in
            entities.iter_mut().filter(|entity| !entity.life.is_alive && entity.role.has_body())
        {
            if entity.due(waves).is_some_and(|due| due <= *tick) {
                entity.enter(self.runtime.terrain(), self.runtime.seed());
                if entity.life.deaths > 0 {
                    // One with no script has no mind to restart.
                    _ = self.runtime.restart(entity.body.id);
                }
            }
        }
    }

    pub(super) fn reenter(&mut self, id: BodyId) {
        let mut entities = self.world.entities.iter_mut();
        if let Some(entity) = entities.find(|entity| entity.body.id == id && entity.life.is_alive) {
            let health = entity.health;
            entity.enter(self.runtime.terrain(), self.runtime.seed());
            entity.set_health(health);
        }
    }

    /// Puts each body at its start, if that is not the one that it had `before`, or if a wall now holds it.
    pub fn reenter_displaced(&mut self, before: &[Entity]) {
        let homes: BTreeMap<BodyId, Vec2> =
            before.iter().map(|entity| (entity.body.id, entity.home)).collect();
        let is_displaced = |entity: &&Entity| {
            homes.get(&entity.body.id).is_some_and(|home| *home != entity.home)
                || self
                    .runtime
                    .terrain()
                    .solid_at(Vec2::splat(0.01), entity.body.center())
                    .is_some()
        };
        let displaced: Vec<BodyId> =
            self.entities().iter().filter(is_displaced).map(|entity| entity.body.id).collect();
        displaced.into_iter().for_each(|id| self.change(Change::Reenter(id)));
    }

    /// The latest wave to have begun.
    pub fn wave(&self) -> Option<u32> {
        self.world.waves.keys().next_back().copied()
    }
}
