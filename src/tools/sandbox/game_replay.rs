//! Plays a recording that a real game made. The scripts run again, but the bodies go where the recording says.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use xxhash_rust::xxh3::xxh3_64;

use super::{Entity, Sandbox, SandboxInput, spawning, template::EntityTemplate};
use crate::tools::scenario::{Actor, Pilot, Side};
use lurcher::{
    Body, BodyId, Decisions, Error, Intent, Value,
    record::{GameTick, RecordedGame},
};

/// Returns a short hash of `decisions`, for comparing what the scripts decide now with what the game recorded.
pub(super) fn decisions_fingerprint(decisions: &Decisions) -> u32 {
    let intents: Vec<_> =
        decisions.intents().map(|(id, intent)| (id, without_telegraph(intent))).collect();
    let compared = (intents, decisions.canceled(), decisions.spawn_requests());
    xxh3_64(&postcard::to_stdvec(&compared).unwrap_or_default()) as u32
}

/// Returns what an intent asks of the game. A telegraph is only for display, and older recordings have none.
fn without_telegraph(intent: &Intent) -> Intent {
    let mut asked = intent.clone();
    asked.telegraph = None;
    asked
}

impl Sandbox {
    /// Returns whether a game's recording moves the bodies.
    pub fn is_game_replay(&self) -> bool {
        self.world.replay_seconds.is_some()
    }

    /// Ticks the runtime with the frame and the answers that the game recorded.
    pub(super) fn decide_from_game_tick(&mut self, game_tick: &GameTick) -> Result<(), Error> {
        self.world.replay_seconds = Some(self.seconds() + f64::from(game_tick.frame.dt));
        self.frame.clone_from(&game_tick.frame);
        self.runtime.tick_with(&game_tick.frame, &mut RecordedGame::new(&game_tick.answers))?;
        self.mirror_bodies(&game_tick.frame.bodies);
        Ok(())
    }

    /// Replaces the entities with one for each of `bodies`, so that the tools can show the game as they show a
    /// scenario. A mind whose body is not in the frame gets an entity that is not alive.
    fn mirror_bodies(&mut self, bodies: &[Body]) {
        let mut old_entities: BTreeMap<BodyId, Entity> =
            self.world.entities.drain(..).map(|entity| (entity.body.id, entity)).collect();
        let mut absent: BTreeSet<BodyId> = self.runtime.minds().map(|(id, _)| id).collect();
        for body in bodies {
            absent.remove(&body.id);
            self.mirror_body(body.clone(), true, old_entities.remove(&body.id));
        }
        for id in absent {
            self.mirror_body(Body::new(id, Vec2::ZERO), false, old_entities.remove(&id));
        }
        self.world.entities.sort_by_key(|entity| (!entity.is_player(), entity.is_pickup()));
    }

    /// Adds an entity for `body`. It reuses `old`, the body's entity from the last tick, unless the side has changed.
    fn mirror_body(&mut self, body: Body, is_alive: bool, old: Option<Entity>) {
        let behavior = self.runtime.inspect(body.id).map(|mind| mind.behavior().to_owned());
        let side = if body.has_tag("player") {
            Side::Player
        } else if body.has_tag("projectile") && behavior.is_some() {
            Side::Projectile
        } else if behavior.is_some() {
            Side::Enemy
        } else {
            Side::Pickup
        };
        let reused = old.filter(|entity| entity.template.side == side);
        let Some(mut entity) = reused.or_else(|| self.stand_in_entity(&body, side, behavior))
        else {
            return;
        };

        let name = body.label();
        entity.previous_position = body.position;
        entity.life.is_alive = is_alive;
        entity.health = body.field("health").and_then(Value::as_number).map(|health| health as f32);
        entity.body = body.with_name(name);
        self.world.entities.push(entity);
    }

    /// Makes an entity for a game's body, from an actor that is in no scenario.
    fn stand_in_entity(&self, body: &Body, side: Side, behavior: Option<String>) -> Option<Entity> {
        let color_index =
            behavior.as_deref().map_or(0, |behavior| BodyId::from_name(behavior).0 as usize);
        // The empty timeline keeps a player from following the keyboard.
        let pilot = Some(Pilot::Timeline(Vec::new()));
        let actor = Actor { script: behavior, pilot, ..Actor::default() };
        let template = EntityTemplate::new(body.label(), side, color_index, actor, &self.runtime);
        spawning::instantiate(template, &self.runtime).pop()
    }

    /// Returns the enemies whose intents in the last tick were not the ones that `input` recorded.
    pub fn enemies_differing_from<'a>(
        &'a self,
        input: &'a SandboxInput,
    ) -> impl Iterator<Item = BodyId> + 'a {
        input.game_tick.iter().flat_map(|game_tick| {
            self.runtime
                .minds()
                .filter(|(id, mind)| {
                    mind.intent().map(without_telegraph)
                        != game_tick.decisions.intent(*id).map(without_telegraph)
                })
                .map(|(id, _)| id)
        })
    }
}
