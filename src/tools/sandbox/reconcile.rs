//! Brings a running sandbox in line with a scenario or a level that has changed.

use std::{collections::BTreeMap, sync::Arc};

use super::{Change, Entity, Sandbox, entities, placing::within_walls, tuning};
use crate::tools::scenario::{Actor, Scenario, Settings, Side};
use lurcher::{BodyId, Error, Level, SpawnRequest, record::RuntimeCommand};

impl Sandbox {
    pub fn reload(&mut self, scripts: &lurcher::Scripts) -> lurcher::Reload {
        self.journal.push(Change::Runtime(RuntimeCommand::Load(Arc::new(scripts.clone()))));
        self.runtime.reload(scripts)
    }

    /// Changes the level, and leaves the bodies where they are. A change of view starts afresh.
    pub fn set_level(&mut self, level: Level) -> Result<(), Error> {
        let is_turned = level.view != self.runtime.level().view;
        self.runtime.set_level(level.clone())?;
        self.journal.push(Change::Runtime(RuntimeCommand::Level(Arc::new(level))));
        self.world.physics = Default::default();
        if is_turned {
            self.restart();
        }
        Ok(())
    }

    /// Adds and removes bodies, and applies the values that differ from the last scenario's. So a
    /// body keeps its place and its mind, and a slider that was moved stays. It also gives a mind
    /// to each body whose script has only now loaded.
    ///
    /// Says whether a starting place changed, which only a restart shows.
    pub fn apply_scenario(&mut self, scenario: Arc<Scenario>) -> bool {
        self.journal.push(Change::Scenario(scenario.clone()));
        let last = std::mem::replace(&mut self.scenario, scenario);
        let spawned_count: Vec<_> = self
            .world
            .entities
            .iter()
            .filter(|entity| entity.role.is_summoned)
            .map(|entity| entity.role.clone())
            .collect();
        let by_id = |entity: Entity| (entity.body.id, entity);
        let mut live: BTreeMap<BodyId, Entity> = self.world.entities.drain(..).map(by_id).collect();
        let mut needs_restart = false;
        let mut entities = entities::entities(&self.scenario, &self.runtime);
        entities.extend(spawned_count.iter().flat_map(|role| {
            self.cast_summoned(role.name.clone(), role.number, role.actor.clone())
        }));
        for mut entity in entities {
            let old = live.remove(&entity.body.id);
            if let Some(old) = &old {
                let (was, now) = (&old.role.actor, &entity.role.actor);
                needs_restart |= (was.at, was.velocity) != (now.at, now.velocity);
                entity.carry_on_from(old);
            }
            self.tune(&mut entity, old.as_ref(), &last);
            self.world.entities.push(entity);
        }
        live.into_keys().for_each(|id| _ = self.runtime.detach(id));
        self.admit();
        self.world.physics.retain(&self.world.entities);
        needs_restart
    }

    fn cast_summoned(&self, name: String, number: usize, actor: Actor) -> Vec<Entity> {
        let mut role =
            entities::EntityTemplate::new(name, Side::Enemy, number, actor, &self.runtime);
        role.is_summoned = true;
        role.entities(&self.runtime)
    }

    /// Adds the enemies that scripts have asked for. Their names have a `#`, which no other can.
    pub(super) fn spawn(&mut self) {
        for SpawnRequest { behavior, at, preset, .. } in
            self.runtime.decisions().spawn_requests().to_vec()
        {
            self.world.spawned_count += 1;
            // Many on one spot would take the physics very long to part.
            let crowd = self
                .world
                .entities
                .iter()
                .filter(|other| other.life.is_alive && other.body.position.distance(at) < 1.0)
                .count();
            let is_crowded = crowd > 0 && self.runtime.level().view == lurcher::View::TopDown;
            let aside = if is_crowded {
                glam::Vec2::from_angle(self.world.spawned_count as f32 * 2.4)
                    * (1.0 + crowd as f32).sqrt()
            } else {
                glam::Vec2::ZERO
            };
            let aside = within_walls(&lurcher::Body::new(0, at), aside, self.runtime.terrain());
            let params = Settings(
                preset.iter().map(|preset| ("preset".to_owned(), (&**preset).into())).collect(),
            );
            let actor = Actor {
                script: Some(behavior.to_string()),
                at: at.clamp_length_max(1e6) + aside,
                params,
                ..Actor::default()
            };
            let name = format!("{behavior}#{}", self.world.spawned_count);
            for mut entity in
                self.cast_summoned(name, BodyId::from_name(&behavior).0 as usize, actor)
            {
                self.tune(&mut entity, None, &self.scenario.clone());
                self.world.entities.push(entity);
            }
        }
    }

    fn tune(&mut self, entity: &mut Entity, old: Option<&Entity>, last: &Scenario) {
        let (id, tick) = (entity.body.id, self.world.tick);
        let behavior = entity.role.actor.behavior();
        let keeps_mind = self.runtime.inspect(id).map(|mind| mind.behavior()) == behavior;
        if !keeps_mind {
            self.runtime.detach(id);
            // If its script is broken, that has been reported, and the body waits with no mind.
            behavior.inspect(|behavior| _ = self.runtime.attach(id, behavior));
        }
        _ = self.runtime.set_group(id, entity.role.actor.group.as_deref());
        _ = self.runtime.set_think_rate(id, entity.role.actor.think_rate);
        let fresh = entity.clone();
        let now = tuning::wanted(&fresh, &self.scenario, &self.settings, tick);
        let mut before = BTreeMap::new();
        if let Some(old) = old.filter(|_| keeps_mind) {
            before = tuning::wanted(old, last, &self.settings, tick);
            before.retain(|name, _| !old.refused.iter().any(|refused| refused == name));
            let is_overruled = now.contains_key("mass") || old.role.mass() == fresh.role.mass();
            if is_overruled && before.get("mass") == now.get("mass") {
                entity.body.mass = old.body.mass;
            }
        }
        for name in before.keys().filter(|name| !now.contains_key(*name)) {
            _ = self.runtime.reset_param(id, name);
        }
        for (name, value) in now.iter().filter(|(name, value)| before.get(*name) != Some(value)) {
            tuning::apply(&mut self.runtime, entity, name, value);
        }
    }
}

impl Entity {
    fn carry_on_from(&mut self, old: &Self) {
        (self.previous, self.body.stick) = (old.previous, old.body.stick);
        self.body.position = old.body.position;
        self.body.velocity = old.body.velocity;
        (self.body.facing, self.body.footing) = (old.body.facing, old.body.footing);
        (self.life, self.knock, self.drift, self.was_moved) =
            (old.life, old.knock, old.drift, old.was_moved);
        self.life.is_alive &= self.role.has_body();
        if self.role.number("health") == old.role.number("health") {
            self.set_health(old.health);
        }
    }
}
