//! The built-in game. It drives the runtime through the same API that any game has, and its one step loop serves the
//! workbench, the command line and the tests.
//!
//! A step has two halves, both in this file. [`Sandbox::decide`] shows the bodies to the runtime and runs the scripts.
//! [`Sandbox::advance`] carries out what the scripts asked for. The other files, by subject:
//!
//! - **Entities.** `template` turns a scenario's actor into a template, and `entity` is one body made from a template.
//!   `spawning` creates the entities, `placement` finds room for them, and `entering` brings each into play on time.
//!   `entity_index` finds one by its id.
//! - **Input.** `controls` is a player's stick and buttons, and `pilot` sets them. `settings` sets params by name and
//!   follows the schedule. `events` passes what has happened on to the scripts, and `frame_bodies` the bodies.
//! - **Movement.** `platformer` and `top_down` move the bodies in each view, and `propulsion` gives a velocity to those
//!   that do not walk. `top_down` hands a few balls to `rapier_solver`, which `impacts` helps with fast ones. It hands
//!   many to `crowd_solver`, and then finds their intents through `intent_lookup`.
//! - **Fights.** `combat` runs actions, attacks and projectiles, and deals damage. `catches` finds who
//!   touches a player. `fields` has an entity's health and defenses, and `requests` changes them as its
//!   script asks.
//! - **Edits.** `change` is an edit from outside, and `reconcile` applies an edited scenario without a restart.
//!   `validation` checks a scenario against its scripts.
//! - **Replay.** `keyframe` saves the state, and `migration` reads what older recordings store in another form.

mod catches;
mod change;
mod combat;
mod controls;
mod crowd_solver;
mod entering;
mod entity;
mod entity_index;
mod events;
mod fields;
mod frame_bodies;
mod impacts;
mod intent_lookup;
mod keyframe;
mod migration;
mod pilot;
mod placement;
mod platformer;
mod propulsion;
mod rapier_solver;
mod reconcile;
mod requests;
mod settings;
mod spawning;
mod template;
#[cfg(test)]
mod tests;
mod top_down;
mod validation;

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, Instant},
};

use glam::Vec2;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

pub(crate) use catches::Catches;
pub(crate) use change::SandboxChange;
pub(crate) use combat::{
    Armory, AttackTuning, Flash, Flight, MAX_PROJECTILES, RunningAction, RunningAttack,
};
pub(crate) use controls::Controls;
pub(crate) use entity::{Entity, spawned_script};
use entity_index::EntityIndex;
pub(crate) use keyframe::SandboxKeyframe;
pub(crate) use settings::{CommandLineSetting, body_params};
use top_down::TopDownPhysics;
pub(crate) use validation::{check_scenario, check_setting};

use super::scenario::Scenario;
use lurcher::{Body, BodyId, Error, Frame, PlatformState, Projectile, Runtime, View};

pub(crate) const TICKS_PER_SECOND: f64 = 60.0;
/// The length of one tick, in seconds.
pub(crate) const DT: f32 = (1.0 / TICKS_PER_SECOND) as f32;

/// The number of ticks from one keyframe to the next.
pub(crate) const KEYFRAME_TICKS: u64 = 120;
/// The number of ticks for which a [`Flash`] is kept.
pub(crate) const FLASH_TICKS: u64 = 12;

/// Returns the first tick that starts at or after `seconds`.
fn tick_at(seconds: f64) -> u64 {
    (seconds * TICKS_PER_SECOND - 1e-6).ceil() as u64
}

/// Returns how many ticks a duration takes, rounded up. The margin is for durations that were stored as an `f32`, whose
/// rounding could otherwise add a tick.
fn duration_in_ticks(seconds: f64) -> u64 {
    tick_at(seconds - 1e-4)
}

/// A scenario in play: the bodies, and the runtime that holds their minds.
pub(crate) struct Sandbox {
    pub runtime: Runtime,
    scenario: Arc<Scenario>,
    /// The values from the command line. They override the scenario's params, and its schedule overrides them.
    settings: Vec<CommandLineSetting>,
    world: SandboxWorld,
    /// The frame that the runtime was last given.
    frame: Frame,
    /// The changes made from outside that the timeline has not yet taken.
    unrecorded_changes: Vec<SandboxChange>,
    /// How many times the sandbox has been restarted.
    pub restarts: u64,
}

/// Everything that changes in play, except the minds. Recordings store this type.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(rename = "World")]
struct SandboxWorld {
    /// The number of ticks played.
    tick: u64,
    /// The players come first, which lets a search for them stop early.
    #[serde(rename = "members")]
    entities: Vec<Entity>,
    #[serde(skip)]
    entity_index: EntityIndex,
    /// The physics is rebuilt at each keyframe, so that a recording need not store it.
    #[serde(skip)]
    physics: TopDownPhysics,
    /// This is set only in an older file that holds a game's ticks, which [`SandboxKeyframe::game_checkpoint`] reads.
    #[serde(default, rename = "taped_seconds", skip_serializing)]
    stored_game_seconds: Option<f64>,
    catches: Catches,
    /// The tick at which each wave began, by the wave's number.
    #[serde(rename = "waves")]
    wave_starts: BTreeMap<u32, u64>,
    /// Only a recording that has just been read has any of these. They become flights.
    #[serde(default, rename = "bolts", skip_serializing)]
    stored_bolts: Vec<migration::StoredBolt>,
    #[serde(default)]
    flights: Vec<Flight>,
    /// Whether a projectile has been left unfired, because too many were in flight.
    #[serde(skip)]
    has_dropped_projectiles: bool,
    #[serde(default)]
    running_attacks: Vec<RunningAttack>,
    #[serde(default)]
    attack_tuning: AttackTuning,
    /// How often enemies have started each attack, and have fired a volley of each projectile.
    #[serde(default)]
    attack_counts: BTreeMap<Arc<str>, u64>,
    #[serde(rename = "tasks")]
    running_actions: Vec<RunningAction>,
    /// Each recent flash, with the tick in which it happened.
    #[serde(skip)]
    flashes: Vec<(u64, Flash)>,
    /// The events, noises and action reports for the next frame.
    #[serde(rename = "news")]
    pending_events: Frame,
    /// How many enemies the scripts have spawned.
    #[serde(rename = "summoned")]
    spawned_count: u64,
    /// The fewest players and enemies in play that the crowd solver moves. With `None`, rapier moves any number, as it
    /// must to replay a recording that lacks this field.
    #[serde(default)]
    min_crowd: Option<usize>,
}

impl SandboxWorld {
    /// Returns the index of the entity with this id, whether or not it is alive.
    fn index_of(&self, id: BodyId) -> Option<usize> {
        self.entity_index.find(&self.entities, id)
    }

    fn entity(&self, id: BodyId) -> Option<&Entity> {
        Some(&self.entities[self.index_of(id)?])
    }
}

impl Sandbox {
    /// Makes a sandbox with no bodies in it.
    pub fn new(runtime: Runtime) -> Self {
        Self {
            runtime,
            scenario: Arc::default(),
            settings: Vec::new(),
            world: SandboxWorld::default(),
            frame: Frame::new(DT),
            unrecorded_changes: Vec::new(),
            restarts: 0,
        }
    }

    /// Starts a scenario in the runtime's level. Whatever [`check_scenario`] would flag is left
    /// out, so that one broken script stops only its own enemies.
    pub fn start(&mut self, scenario: Arc<Scenario>, settings: Vec<CommandLineSetting>) {
        self.scenario = scenario;
        self.settings = settings;
        self.restart();
    }

    /// Puts everything back as the scenario has it.
    pub fn restart(&mut self) {
        for entity in std::mem::take(&mut self.world).entities {
            self.runtime.detach(entity.body.id);
        }
        self.world.min_crowd = Some(top_down::MIN_CROWD);
        self.runtime.forget_groups();
        self.runtime.watch([]);

        self.apply_scenario(self.scenario.clone());
        self.tune_attacks_from_command_line();
        self.frame.bodies.clear();
        self.unrecorded_changes.clear();
        self.restarts += 1;
    }

    /// Has the crowd solver move any `min_crowd` balls or more until the next restart, or with `None` never. Tests and
    /// benchmarks compare the two solvers in this way.
    #[cfg(test)]
    pub fn set_min_crowd(&mut self, min_crowd: Option<usize>) {
        self.world.min_crowd = min_crowd;
    }

    /// Runs both halves of a step.
    #[cfg(test)]
    pub fn step(&mut self, keyboard: Controls) -> Result<(), Error> {
        self.decide(keyboard)?;
        self.advance();
        Ok(())
    }

    /// Runs the first half of a step: builds the frame and ticks the runtime. `keyboard` steers each player that has
    /// no other pilot. Returns how long the runtime's tick took.
    pub fn decide(&mut self, keyboard: Controls) -> Result<Duration, Error> {
        self.follow_schedule();
        for player in self.world.entities.iter_mut().take_while(|entity| entity.is_player()) {
            pilot::set_controls(player, self.world.tick, keyboard);
        }

        self.fill_frame();
        self.world.flush_events(&mut self.frame, &self.runtime.vocabulary());
        self.frame.platforms = self.platforms();

        let started = Instant::now();
        self.runtime.tick_with(&self.frame, &mut self.world)?;
        Ok(started.elapsed())
    }

    /// Puts the bodies and the projectiles in the frame.
    fn fill_frame(&mut self) {
        frame_bodies::refresh(&mut self.frame.bodies, &self.world.entities);
        self.frame.projectiles.clear();
        self.frame
            .projectiles
            .extend(self.world.flights.iter().map(|flight| flight.projectile.clone()));
    }

    /// Runs the second half of a step: runs the actions, moves the bodies, deals damage and brings in new entities.
    pub fn advance(&mut self) {
        self.grant_fields_and_despawns();
        let world = &mut self.world;
        let decisions = self.runtime.decisions();
        let terrain = self.runtime.terrain();
        let view = terrain.level().view;

        world.flashes.retain(|(tick, _)| tick + FLASH_TICKS > world.tick);
        world.fight(decisions, &self.runtime.vocabulary(), terrain);

        let bounces = if view == View::Platformer {
            platformer::step(
                &mut world.entities,
                decisions,
                terrain,
                &self.frame.platforms,
                world.tick,
            );
            Vec::new()
        } else {
            world.physics.step(&mut world.entities, decisions, terrain, world.tick, world.min_crowd)
        };

        world.hold_facings();

        let now = (world.tick + 1) as f64 / TICKS_PER_SECOND;
        for touch in world.catches.update(&world.entities, &bounces, view, now) {
            world.resolve_touch(touch);
        }

        world.tick += 1;
        if world.tick.is_multiple_of(KEYFRAME_TICKS) {
            world.physics = TopDownPhysics::default();
        }
        self.grant_teleports();
        self.announce_contacts_and_deaths();
        self.spawn_requested_enemies();
        self.spawn_scripted_projectiles();
        self.enter_due_entities();
    }

    /// Counts a tick whose first half has failed, and moves nothing.
    pub fn skip_tick(&mut self) {
        self.world.tick += 1;
    }

    /// Returns each recent flash, with the tick in which it happened.
    pub fn flashes(&self) -> &[(u64, Flash)] {
        &self.world.flashes
    }

    /// Returns the state of each of the level's moving platforms, at the start of the next tick.
    pub fn platforms(&self) -> Vec<PlatformState> {
        let platforms = &self.runtime.level().moving_platforms;
        platforms.iter().map(|platform| platform.state_at(self.seconds(), DT)).collect()
    }

    /// Returns every projectile in flight.
    pub fn projectiles(&self) -> impl Iterator<Item = &Projectile> {
        self.world.flights.iter().map(|flight| &flight.projectile)
    }

    /// Returns whether a projectile has gone unfired since the start, because too many were in flight.
    pub fn has_dropped_projectiles(&self) -> bool {
        self.world.has_dropped_projectiles
    }

    pub fn running_attacks(&self) -> &[RunningAttack] {
        &self.world.running_attacks
    }

    pub fn attack_tuning(&self) -> &AttackTuning {
        &self.world.attack_tuning
    }

    /// Returns how often enemies have started each attack, and have fired a volley of each projectile.
    pub fn attack_counts(&self) -> &BTreeMap<Arc<str>, u64> {
        &self.world.attack_counts
    }

    pub fn running_actions(&self) -> &[RunningAction] {
        &self.world.running_actions
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    /// Returns the frame that the scripts saw when they last ran.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// Returns the number of ticks played.
    pub fn ticks(&self) -> u64 {
        self.world.tick
    }

    /// Returns the time played.
    pub fn seconds(&self) -> f64 {
        self.world.tick as f64 / TICKS_PER_SECOND
    }

    /// Returns every entity, alive or not: the players, the enemies and the pickups in the scenario's order, and then
    /// the enemies that scripts have spawned.
    pub fn entities(&self) -> &[Entity] {
        &self.world.entities
    }

    pub fn entity(&self, id: BodyId) -> Option<&Entity> {
        self.world.entity(id)
    }

    pub fn catches(&self) -> &Catches {
        &self.world.catches
    }

    /// Returns a hash of the bodies, the projectiles and the minds.
    pub fn hash(&self) -> u64 {
        let bodies = self
            .entities()
            .iter()
            .map(|entity| (&entity.body, entity.life.is_alive, entity.health));
        Self::hash_of(bodies, self.projectiles(), &self.runtime)
    }

    /// Does the same for any world. Each body comes with whether it is alive, and with its health.
    pub fn hash_of<'a>(
        bodies: impl Iterator<Item = (&'a Body, bool, Option<f32>)>,
        projectiles: impl Iterator<Item = &'a Projectile>,
        runtime: &Runtime,
    ) -> u64 {
        let mut hasher = Xxh3::new();
        for (body, is_alive, health) in bodies {
            hasher.update(&[is_alive.into()]);
            hasher.update(&health.unwrap_or(0.0).to_le_bytes());
            hasher.update(&body.id.0.to_le_bytes());
            for number in
                [body.position, body.velocity, body.facing].iter().flat_map(Vec2::to_array)
            {
                hasher.update(&number.to_le_bytes());
            }
        }
        for projectile in projectiles {
            for number in [projectile.position, projectile.velocity].iter().flat_map(Vec2::to_array)
            {
                hasher.update(&number.to_le_bytes());
            }
        }
        hasher.update(&runtime.hash().to_le_bytes());
        hasher.digest()
    }
}
