//! Plays a game's own recording. The scripts run again, and the bodies go where they went.

use std::collections::BTreeMap;

use glam::Vec2;

use super::{Entity, Input, Sandbox, entities::EntityTemplate};
use crate::tools::scenario::{Actor, Side};
use lurcher::{
    Body, BodyId, Decisions, Error, Value,
    record::{GameTick, RecordedGame},
};

pub(super) fn fingerprint(decisions: &Decisions) -> u32 {
    xxhash_rust::xxh3::xxh3_64(&postcard::to_stdvec(decisions).unwrap_or_default()) as u32
}

impl Sandbox {
    /// Whether a game's recording moves the bodies.
    pub fn is_game_replay(&self) -> bool {
        self.world.replay_seconds.is_some()
    }

    pub(super) fn decide_from_game_tick(&mut self, game_tick: &GameTick) -> Result<(), Error> {
        self.world.replay_seconds = Some(self.seconds() + f64::from(game_tick.frame.dt));
        self.frame.clone_from(&game_tick.frame);
        self.runtime.tick_with(&game_tick.frame, &mut RecordedGame::new(&game_tick.answers))?;
        let mut known: BTreeMap<BodyId, Entity> =
            self.world.entities.drain(..).map(|entity| (entity.body.id, entity)).collect();
        let mut unseen: BTreeMap<_, _> = self.runtime.minds().collect();
        game_tick.frame.bodies.iter().for_each(|body| _ = unseen.remove(&body.id));
        let unseen = unseen.into_keys().map(|id| (Body::new(id, Vec2::ZERO), false));
        for (body, is_alive) in
            game_tick.frame.bodies.iter().map(|body| (body.clone(), true)).chain(unseen)
        {
            let script = self.runtime.inspect(body.id).map(|mind| mind.behavior().to_owned());
            let side = if body.has_tag("player") {
                Side::Player
            } else if script.is_some() {
                Side::Enemy
            } else {
                Side::Pickup
            };
            let fresh = || {
                let number =
                    script.as_deref().map_or(0, |script| BodyId::from_name(script).0 as usize);
                let actor = Actor {
                    script: script.clone(),
                    pilot: Some(crate::tools::scenario::Pilot::Timeline(Vec::new())),
                    ..Actor::default()
                };
                EntityTemplate::new(body.label(), side, number, actor, &self.runtime)
                    .entities(&self.runtime)
                    .pop()
            };
            let Some(mut entity) =
                known.remove(&body.id).filter(|entity| entity.role.side == side).or_else(fresh)
            else {
                continue;
            };
            let (name, health) = (body.label(), body.field("health").and_then(Value::as_number));
            (entity.previous, entity.life.is_alive, entity.health) =
                (body.position, is_alive, health.map(|health| health as f32));
            entity.body = body.with_name(name);
            self.world.entities.push(entity);
        }
        self.world.entities.sort_by_key(|entity| (!entity.is_player(), entity.is_pickup()));
        Ok(())
    }

    /// The enemies whose intents in the last tick were not those that `input` recorded.
    pub fn differing<'a>(&'a self, input: &'a Input) -> impl Iterator<Item = BodyId> + 'a {
        input.game_tick.iter().flat_map(|game_tick| {
            self.runtime
                .minds()
                .filter(|(id, mind)| mind.intent() != game_tick.decisions.intent(*id))
                .map(|(id, _)| id)
        })
    }
}
