//! What the sandbox passes to the scripts: the events of each frame, and the answers to calls of game functions.

use super::{DT, Sandbox, SandboxWorld, entity::DeathNotice};
use lurcher::{Call, Event, Frame, Game, Value, Vocabulary};

impl SandboxWorld {
    /// Moves the pending events, noises and action reports into `frame`, which keeps its bodies and projectiles.
    pub(super) fn flush_events(&mut self, frame: &mut Frame, vocabulary: &Vocabulary) {
        let old = std::mem::replace(frame, std::mem::take(&mut self.pending_events));
        frame.dt = DT;
        frame.bodies = old.bodies;
        frame.projectiles = old.projectiles;

        if !frame.events.is_empty() {
            self.drop_undeliverable(&mut frame.events, vocabulary);
        }
    }

    /// Drops any event for an entity that is out of play and has no script, and any event or event data that
    /// `vocabulary` does not declare.
    fn drop_undeliverable(&self, events: &mut Vec<Event>, vocabulary: &Vocabulary) {
        events.retain_mut(|event| {
            let Ok(declared) = vocabulary.event(&event.name) else { return false };
            event.data.retain(|(name, value)| {
                declared
                    .data
                    .iter()
                    .any(|field| field.name == *name && field.validation_error(value).is_none())
            });
            self.entity(event.to).is_some_and(|entity| {
                entity.life.is_alive || entity.template.actor.behavior().is_some()
            })
        });
    }
}

impl Sandbox {
    /// Queues the events `land`, `wall` and `death` for the scripts that hear them. Other scripts get none, so that
    /// these frequent events wake no sleeper and cost a crowd nothing.
    pub(super) fn announce_contacts_and_deaths(&mut self) {
        let events = &mut self.world.pending_events.events;
        for entity in &mut self.world.entities {
            let id = entity.body.id;
            let hears = |event| self.runtime.inspect(id).is_some_and(|mind| mind.hears(event));
            if let Some(speed) = entity.contacts.landing_speed.take().filter(|_| hears("land")) {
                events.push(Event::new(id, "land").with("speed", speed));
            }
            if let Some(normal) = entity.contacts.new_wall.take().filter(|_| hears("wall")) {
                events.push(Event::new(id, "wall").with("normal", normal));
            }

            let life = &mut entity.life;
            if life.death_notice == DeathNotice::Due && hears("death") {
                let mut death = Event::new(id, "death");
                death.from = life.killer;
                events.push(death);
                life.death_notice = DeathNotice::Sent;
            } else {
                life.death_notice = DeathNotice::None;
            }
        }
    }
}

impl Game for SandboxWorld {
    fn has_obstacles(&self) -> bool {
        false
    }

    /// The sandbox implements only `is_loaded`. Any other function returns the default that the vocabulary gives.
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        if &*call.name == "is_loaded"
            && matches!(call.default, Value::Bool(_))
            && let Some(entity) = self.entity(call.body)
        {
            return Ok((entity.life.reloads_until <= self.tick).into());
        }
        Ok(call.default.clone())
    }
}
