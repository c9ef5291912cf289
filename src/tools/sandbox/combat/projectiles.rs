//! Launches projectiles and flies them: under gravity, off walls, through bodies, and as their scripts steer them.

use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::{
    armory::Armory,
    damage::{Defense, Hit},
    targets::Targets,
};
use crate::tools::sandbox::{DT, Entity, SandboxWorld, duration_in_ticks};
use lurcher::{BodyId, Decisions, Event, Intent, Projectile, ProjectileKind, nav::Terrain};

/// The most projectiles that are in flight at once.
pub(crate) const MAX_PROJECTILES: usize = 100_000;

/// The greatest speed of a projectile, in meters a second.
const MAX_SPEED: f32 = 1e4;

/// A projectile that can bounce looks so many meters past its step, and comes off a wall so far from it. Otherwise it
/// could end a step just inside the wall, where there is no surface to bounce off.
const BOUNCE_MARGIN: f32 = 0.02;

/// One projectile, with what the sandbox keeps about it besides.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Flight {
    pub projectile: Projectile,
    /// The kind as it was when the projectile was fired. A reload changes only later ones.
    pub kind: Arc<ProjectileKind>,
    /// The last tick in which the projectile flies.
    pub end_tick: u64,
    bounces: u32,
    /// The bodies that the projectile has passed through. It hits none of them again.
    struck: Vec<BodyId>,
    /// The entity whose script steers the projectile, once it has one.
    pub entity: Option<BodyId>,
}

/// What became of a projectile in one tick.
enum FlightOutcome {
    FliesOn,
    /// It bounced off a wall that has this normal.
    Bounced(Vec2),
    Stopped,
}

impl Flight {
    pub fn new(
        kind: &Arc<ProjectileKind>,
        owner: &Entity,
        from: Vec2,
        velocity: Vec2,
        tick: u64,
    ) -> Self {
        let mut projectile = Projectile::new(kind, &owner.body, from, velocity);
        projectile.team = owner.team().into();
        let end_tick = tick + duration_in_ticks(f64::from(kind.lifetime));
        Self {
            projectile,
            kind: kind.clone(),
            end_tick,
            bounces: 0,
            struck: Vec::new(),
            entity: None,
        }
    }

    /// Changes the projectile's velocity as its script asks.
    fn steer(&mut self, intent: &Intent, mass: f32) {
        let pushed =
            (intent.impulse.as_dvec2() + intent.force.as_dvec2() * f64::from(DT)) / f64::from(mass);
        let velocity = intent.velocity.unwrap_or(self.projectile.velocity).as_dvec2() + pushed;
        self.projectile.velocity = velocity.clamp_length_max(f64::from(MAX_SPEED)).as_vec2();
        self.projectile.position = intent.teleport().map_or(self.projectile.position, within_reach);
    }

    /// Moves the projectile by one tick, and adds the bodies that it strikes to `hits`.
    #[inline]
    fn fly(
        &mut self,
        terrain: &Terrain,
        entities: &[Entity],
        targets: &mut Targets,
        hits: &mut Vec<Hit>,
    ) -> FlightOutcome {
        let Projectile { position: from, velocity, .. } = self.projectile;
        let speed_gained = Vec2::NEG_Y * self.kind.gravity * DT;
        let limit = from + (velocity + speed_gained / 2.0) * DT;
        let can_bounce = self.bounces < self.kind.bounces;
        let wall = match (self.kind.through_walls, can_bounce) {
            (true, _) => None,
            (false, false) => terrain.ray_with_normal(from, limit),
            (false, true) => terrain
                .ray_with_normal(from, limit + (limit - from).normalize_or_zero() * BOUNCE_MARGIN),
        };

        let end = wall.map_or(limit, |(point, _)| point);
        let stopped_at =
            self.strike_along(end, velocity.normalize_or_zero(), entities, targets, hits);
        self.projectile.position = stopped_at.unwrap_or(end);
        self.projectile.velocity += speed_gained;
        match wall {
            _ if stopped_at.is_some() => FlightOutcome::Stopped,
            None => FlightOutcome::FliesOn,
            Some((_, normal)) if can_bounce && normal != Vec2::ZERO => {
                self.bounces += 1;
                self.projectile.position += normal * BOUNCE_MARGIN;
                // It leaves at the speed that it had at the start of the step, so that a bounce never gains height.
                self.projectile.velocity = velocity - 2.0 * velocity.dot(normal).min(0.0) * normal;
                FlightOutcome::Bounced(normal)
            }
            Some(_) => FlightOutcome::Stopped,
        }
    }

    /// Adds to `hits` each body that the projectile strikes on its way to `end`, along `direction`. Returns
    /// the point at which a body stops it, if one does.
    #[inline]
    pub(super) fn strike_along(
        &mut self,
        end: Vec2,
        direction: Vec2,
        entities: &[Entity],
        targets: &mut Targets,
        hits: &mut Vec<Hit>,
    ) -> Option<Vec2> {
        let projectile = &self.projectile;
        let foes = targets.of_team(entities, &projectile.team, projectile.hits);
        let mut touches = Vec::new();
        for index in foes.near(projectile.position, end, projectile.radius) {
            let victim = &entities[index];
            let is_spared = victim.body.id == projectile.owner
                || victim.is_invulnerable()
                || self.struck.contains(&victim.body.id);
            if !is_spared && let Some(fraction) = projectile.first_touch(end, &victim.body) {
                touches.push((fraction, index));
            }
        }
        touches.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));

        for (fraction, victim_index) in touches {
            let victim = &entities[victim_index];
            hits.push(Hit {
                attacker: projectile.owner,
                victim_index,
                damage: self.kind.damage,
                impulse: self.kind.impulse_on(direction, &victim.body),
                toward_attacker: -direction,
                is_melee: false,
            });
            let is_spent = self.struck.len() >= self.kind.pierces as usize;
            self.struck.push(victim.body.id);
            if is_spent || victim.defense_against(-direction) != Defense::None {
                return Some(projectile.position.lerp(end, fraction));
            }
        }
        None
    }
}

/// Keeps a position that a script has given within the range in which the sandbox's arithmetic is sound.
fn within_reach(position: Vec2) -> Vec2 {
    position.clamp(Vec2::splat(-1e6), Vec2::splat(1e6))
}

impl SandboxWorld {
    /// Puts a projectile into flight, unless too many are flying.
    pub(super) fn launch(&mut self, flight: Flight) {
        if self.flights.len() < MAX_PROJECTILES {
            self.flights.push(flight);
        } else {
            self.has_dropped_projectiles = true;
        }
    }

    /// Launches the projectiles that scripts have asked for with `me:fire`.
    pub(super) fn fire_requested_shots(&mut self, decisions: &Decisions, armory: &mut Armory) {
        for (id, intent) in decisions.intents() {
            for volley in intent.shots().chunk_by(|a, b| a.kind == b.kind) {
                let Some(index) = self.index_of(id) else { continue };
                let Some(kind) = armory.projectile(&volley[0].kind) else { continue };
                let shooter = &self.entities[index];
                let mut model = Flight::new(&kind, shooter, Vec2::ZERO, Vec2::ZERO, self.tick);
                if let Some(owner) = shooter.fired_by {
                    // What a projectile fires belongs to whoever fired that projectile.
                    model.projectile.owner = owner;
                } else if shooter.is_enemy() {
                    *self.attack_counts.entry(kind.name.clone()).or_default() += 1;
                }

                for shot in volley {
                    let mut flight = model.clone();
                    flight.projectile.position = within_reach(shot.from);
                    flight.projectile.velocity =
                        shot.velocity.as_dvec2().clamp_length_max(f64::from(MAX_SPEED)).as_vec2();
                    self.launch(flight);
                }
            }
        }
    }

    /// Moves each projectile by one tick, and adds what it strikes to `hits`. A projectile ends at a body, at
    /// a wall, or when its lifetime is over.
    pub(super) fn fly_projectiles(
        &mut self,
        decisions: &Decisions,
        terrain: &Terrain,
        targets: &mut Targets,
        hits: &mut Vec<Hit>,
    ) {
        let mut flights = std::mem::take(&mut self.flights);
        flights.retain_mut(|flight| match flight.entity {
            None => {
                let outcome = flight.fly(terrain, &self.entities, targets, hits);
                !matches!(outcome, FlightOutcome::Stopped) && self.tick < flight.end_tick
            }
            Some(id) => self.index_of(id).is_some_and(|index| {
                self.fly_scripted(flight, index, decisions, terrain, targets, hits)
            }),
        });
        self.flights = flights;
    }

    /// Moves a projectile together with the entity at `index`, whose script steers it and hears what it meets. Returns
    /// whether the projectile is still in flight.
    fn fly_scripted(
        &mut self,
        flight: &mut Flight,
        index: usize,
        decisions: &Decisions,
        terrain: &Terrain,
        targets: &mut Targets,
        hits: &mut Vec<Hit>,
    ) -> bool {
        let Entity { body, life, .. } = &self.entities[index];
        let id = body.id;
        if !life.is_alive {
            return false;
        }
        if let Some(intent) = decisions.intent(id) {
            flight.steer(intent, body.mass);
        }

        let start = flight.projectile.position;
        let struck_before = flight.struck.len();
        let outcome = flight.fly(terrain, &self.entities, targets, hits);
        let touches = flight.struck[struck_before..]
            .iter()
            .map(|victim| Event::new(id, "touch").caused_by(*victim));
        self.pending_events.events.extend(touches);

        let entity = &mut self.entities[index];
        entity.previous_position = start;
        entity.body = flight.projectile.shape_body(entity.body.clone());
        if let FlightOutcome::Bounced(normal) = outcome {
            entity.contacts.new_wall = Some(normal);
        }
        if matches!(outcome, FlightOutcome::Stopped) || self.tick >= flight.end_tick {
            entity.die(self.tick);
        }
        entity.life.is_alive
    }
}
