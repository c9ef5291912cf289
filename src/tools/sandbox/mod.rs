//! The built-in game. It drives the runtime through the same API that any game has, and its one
//! step loop serves the window, the command line and the tests.

mod actions;
mod catches;
mod entities;
mod file;
mod game_replay;
mod impacts;
mod life;
mod pilot;
mod placing;
mod platformer;
mod reconcile;
mod rewind;
mod shots;
#[cfg(test)]
mod tests;
mod top_down;
mod tuning;

use std::sync::Arc;

pub(crate) use actions::RunningAction;
pub(crate) use catches::Catches;
pub(crate) use entities::Entity;
pub(crate) use file::{Recording, RecordingWriter};
pub(crate) use pilot::Controls;
pub(crate) use rewind::{Change, Input, TimelineMarker};
pub(crate) use shots::{Bolt, Flash};
use top_down::TopDown;
pub(crate) use tuning::{Setting, check_scenario, check_setting};
use xxhash_rust::xxh3::Xxh3;

use super::scenario::Scenario;
use lurcher::{BodyId, Error, Frame, Runtime, View};

pub(crate) const TICKS_PER_SECOND: f64 = 60.0;
pub(crate) const DT: f32 = (1.0 / TICKS_PER_SECOND) as f32;

const KEYFRAME_TICKS: u64 = 120;
/// Ticks for which a flash is kept.
pub(crate) const FLASH_TICKS: u64 = 12;

/// The first tick that starts at or after `seconds`.
fn tick_at(seconds: f64) -> u64 {
    (seconds * TICKS_PER_SECOND - 1e-6).ceil() as u64
}

pub(crate) struct Sandbox {
    pub runtime: Runtime,
    scenario: Arc<Scenario>,
    /// From the command line. They outrank the scenario's params, and its schedule outranks them.
    settings: Vec<Setting>,
    world: World,
    frame: Frame,
    /// The changes from outside since they were last taken.
    journal: Vec<Change>,
    /// How often it has been restarted.
    pub restarts: u64,
}

/// All that changes in play, but for the minds.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
struct World {
    tick: u64,
    #[serde(rename = "members")]
    entities: Vec<Entity>,
    /// Made afresh at each keyframe, so that a keyframe needs none of it.
    #[serde(skip)]
    physics: TopDown,
    /// The time, if a game's recording moves the bodies.
    #[serde(rename = "taped_seconds")]
    replay_seconds: Option<f64>,
    catches: Catches,
    waves: life::Waves,
    bolts: Vec<Bolt>,
    #[serde(rename = "tasks")]
    running_actions: Vec<RunningAction>,
    /// Each with its tick.
    #[serde(skip)]
    flashes: Vec<(u64, Flash)>,
    /// The events, noises and reports for the next frame.
    #[serde(rename = "news")]
    pending_events: Frame,
    /// How many enemies scripts have asked for.
    #[serde(rename = "summoned")]
    spawned_count: u64,
}

impl Sandbox {
    /// With no one in it yet.
    pub fn new(runtime: Runtime) -> Self {
        let (scenario, settings) = Default::default();
        Self {
            runtime,
            scenario,
            settings,
            world: World::default(),
            frame: Frame::new(DT),
            journal: Vec::new(),
            restarts: 0,
        }
    }

    /// Starts a scenario in the runtime's level. Whatever [`check_scenario`] would flag is left
    /// out, so that one broken script stops only its own enemies.
    pub fn start(&mut self, scenario: Arc<Scenario>, settings: Vec<Setting>) {
        (self.scenario, self.settings) = (scenario, settings);
        self.restart();
    }

    /// Puts everything back as the scenario has it.
    pub fn restart(&mut self) {
        for entity in std::mem::take(&mut self.world).entities {
            self.runtime.detach(entity.body.id);
        }
        self.runtime.forget_groups();
        self.runtime.watch([]);

        self.apply_scenario(self.scenario.clone());
        self.frame.bodies.clear();
        self.journal.clear();
        self.restarts += 1;
    }

    #[cfg(test)]
    /// Decides, and then moves. `keyboard` steers each player that has no other pilot.
    pub fn step(&mut self, keyboard: Controls) -> Result<(), Error> {
        self.decide(keyboard)?;
        self.advance();
        Ok(())
    }

    /// The first half of a step, which ends with the runtime's tick. Gives how long that took.
    pub fn decide(&mut self, keyboard: Controls) -> Result<std::time::Duration, Error> {
        self.follow_schedule();
        let World { tick, entities, .. } = &mut self.world;
        entities.iter_mut().for_each(|entity| pilot::steer(entity, *tick, keyboard));
        self.frame.bodies.clear();
        self.frame.bodies.extend(
            entities.iter().filter(|entity| entity.life.is_alive).map(|entity| entity.body.clone()),
        );
        self.world.tell(&mut self.frame, &self.runtime.vocabulary());
        let started = std::time::Instant::now();
        self.runtime.tick_with(&self.frame, &mut self.world)?;
        Ok(started.elapsed())
    }

    /// The second half of a step.
    pub fn advance(&mut self) {
        if self.is_game_replay() {
            self.world.tick += 1;
            return;
        }
        let (world, decisions, terrain) =
            (&mut self.world, self.runtime.decisions(), self.runtime.terrain());
        let view = terrain.level().view;
        world.flashes.retain(|(tick, _)| tick + FLASH_TICKS > world.tick);
        world.act(decisions, &self.runtime.vocabulary(), terrain);
        let mut bounces = Vec::new();
        if view == View::Platformer {
            platformer::step(&mut world.entities, decisions, terrain, world.tick);
        } else {
            bounces = world.physics.step(&mut world.entities, decisions, terrain, world.tick);
        }
        let now = (world.tick + 1) as f64 / TICKS_PER_SECOND;
        for (player, other, is_new) in world.catches.update(&world.entities, &bounces, view, now) {
            world.touch(player, other, is_new);
        }
        world.tick += 1;
        if world.tick.is_multiple_of(KEYFRAME_TICKS) {
            world.physics = TopDown::default();
        }
        self.spawn();
        self.admit();
    }

    pub fn flashes(&self) -> &[(u64, Flash)] {
        &self.world.flashes
    }

    pub fn bolts(&self) -> &[Bolt] {
        &self.world.bolts
    }

    pub fn running_actions(&self) -> &[RunningAction] {
        &self.world.running_actions
    }

    pub fn scenario(&self) -> &Arc<Scenario> {
        &self.scenario
    }

    /// What the enemies saw when they last decided.
    pub fn frame(&self) -> &Frame {
        &self.frame
    }

    /// How many steps it has taken.
    pub fn ticks(&self) -> u64 {
        self.world.tick
    }

    pub fn seconds(&self) -> f64 {
        self.world.replay_seconds.unwrap_or(self.world.tick as f64 / TICKS_PER_SECOND)
    }

    /// Players, then enemies, then pickups, in the scenario's order.
    pub fn entities(&self) -> &[Entity] {
        &self.world.entities
    }

    pub fn entity(&self, id: BodyId) -> Option<&Entity> {
        self.world.entities.iter().find(|entity| entity.body.id == id)
    }

    pub fn catches(&self) -> &Catches {
        &self.world.catches
    }

    /// A hash of the bodies and the minds.
    pub fn hash(&self) -> u64 {
        let mut hasher = Xxh3::new();
        for Entity { body, life, health, .. } in &self.world.entities {
            hasher.update(&[life.is_alive.into()]);
            hasher.update(&health.unwrap_or(0.0).to_le_bytes());
            hasher.update(&body.id.0.to_le_bytes());
            for number in
                [body.position, body.velocity, body.facing].iter().flat_map(|v| v.to_array())
            {
                hasher.update(&number.to_le_bytes());
            }
        }
        hasher.update(&self.runtime.hash().to_le_bytes());
        hasher.digest()
    }
}
