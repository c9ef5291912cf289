//! Brings a running sandbox in line with scripts, a level or a scenario that have changed, without a restart.

use std::{collections::BTreeMap, sync::Arc};

use super::{Entity, Sandbox, SandboxChange, settings, spawning};
use crate::tools::scenario::Scenario;
use lurcher::{BodyId, Error, Level, Reload, Scripts, Vocabulary, record::RuntimeCommand};

impl Sandbox {
    /// Reloads the scripts. A script that fails to load keeps its last good code.
    pub fn reload(&mut self, scripts: &Scripts) -> Reload {
        let command = RuntimeCommand::Load(Arc::new(scripts.clone()));
        self.unrecorded_changes.push(SandboxChange::Runtime(command));
        self.runtime.reload(scripts)
    }

    /// Changes the level, and leaves the bodies where they are. A change of view restarts the scenario.
    pub fn set_level(&mut self, level: Level) -> Result<(), Error> {
        let changes_view = level.view != self.runtime.level().view;
        self.runtime.set_level(level.clone())?;
        self.unrecorded_changes
            .push(SandboxChange::Runtime(RuntimeCommand::Level(Arc::new(level))));
        self.world.physics = Default::default();
        if changes_view {
            self.restart();
        }
        Ok(())
    }

    /// Adds and removes entities, and applies only the values that differ from the last scenario's. So an entity keeps
    /// its position and its mind, and a slider that was moved stays moved. Each entity whose script has only now loaded
    /// gets a mind.
    ///
    /// Returns whether a starting position or velocity changed, which only a restart shows.
    pub fn apply_scenario(&mut self, scenario: Arc<Scenario>) -> bool {
        self.unrecorded_changes.push(SandboxChange::Scenario(scenario.clone()));
        let old_scenario = std::mem::replace(&mut self.scenario, scenario);
        let new_entities = self.recreate_entities();
        let mut old_entities: BTreeMap<BodyId, Entity> =
            self.world.entities.drain(..).map(|entity| (entity.body.id, entity)).collect();

        let mut needs_restart = false;
        for mut entity in new_entities {
            let old = old_entities.remove(&entity.body.id);
            if let Some(old) = &old {
                needs_restart |= old.template.actor.at != entity.template.actor.at
                    || old.template.actor.velocity != entity.template.actor.velocity;
                entity.copy_state_from(old, &self.runtime.vocabulary());
            }
            self.configure_mind(&mut entity, old.as_ref(), &old_scenario);
            self.world.entities.push(entity);
        }
        self.world.entity_index.invalidate();
        for removed in old_entities.into_keys() {
            self.runtime.detach(removed);
        }

        self.enter_due_entities();
        self.world.physics.remove_stale_balls(&self.world.entities);
        needs_restart
    }

    /// Returns new entities for the scenario's actors, and for the enemies that scripts have spawned.
    fn recreate_entities(&self) -> Vec<Entity> {
        let mut entities = spawning::scenario_entities(&self.scenario, &self.runtime);
        for entity in &self.world.entities {
            let template = &entity.template;
            if entity.is_projectile() {
                entities.push(entity.clone());
            } else if template.is_spawned {
                let name = template.name.clone();
                let actor = template.actor.clone();
                let spawned = spawning::spawned_entities(name, template.side, actor, &self.runtime);
                entities.extend(spawned);
            }
        }
        entities
    }

    /// Gives `entity` a mind with the behavior, the group, the think rate and the params that the scenario asks for.
    /// `old` is the entity that it replaces, which `old_scenario` had configured.
    pub(super) fn configure_mind(
        &mut self,
        entity: &mut Entity,
        old: Option<&Entity>,
        old_scenario: &Scenario,
    ) {
        let id = entity.body.id;
        let actor = &entity.template.actor;
        if entity.life.is_despawned {
            return;
        }
        let keeps_mind = self.runtime.inspect(id).map(|mind| mind.behavior()) == actor.behavior();
        if !keeps_mind {
            self.runtime.detach(id);
            if let Some(behavior) = actor.behavior() {
                // If the script is broken, that has been reported, and the body waits with no mind.
                _ = self.runtime.attach(id, behavior);
            }
        }
        _ = self.runtime.set_group(id, actor.group.as_deref());
        _ = self.runtime.set_think_rate(id, actor.think_rate);
        _ = self.runtime.set_overlaps(id, actor.overlaps);

        // A new mind has none of the old values, so it needs them all.
        let old = if keeps_mind { old } else { None };
        self.update_params(entity, old, old_scenario);
    }

    /// Sets the params whose configured values differ from those of `old`, and resets those that are no longer set.
    fn update_params(
        &mut self,
        entity: &mut Entity,
        old: Option<&Entity>,
        old_scenario: &Scenario,
    ) {
        let tick = self.world.tick;
        // The values borrow from the entity, so they are read from a copy while the entity itself is changed.
        let copy = entity.clone();
        let new_values = settings::configured_values(&copy, &self.scenario, &self.settings, tick);
        let mut old_values = BTreeMap::new();
        if let Some(old) = old {
            old_values = settings::configured_values(old, old_scenario, &self.settings, tick);
            old_values
                .retain(|name, _| !old.rejected_params.iter().any(|rejected| rejected == name));

            // The body keeps its mass, which a slider may have set, unless the files now give it a different one.
            let template_changes_mass =
                !new_values.contains_key("mass") && old.template.mass() != entity.template.mass();
            if !template_changes_mass && old_values.get("mass") == new_values.get("mass") {
                entity.body.mass = old.body.mass;
            }
        }

        for name in old_values.keys() {
            if !new_values.contains_key(name) {
                _ = self.runtime.reset_param(entity.body.id, name);
                if entity.tuned.contains_key(*name) {
                    entity.tune(name, None, &self.runtime.vocabulary());
                }
            }
        }
        for (name, value) in &new_values {
            // A value that the files have just changed is no longer tuned, but the command line still outranks them.
            let has_lost_tuning = old.is_some_and(|old| old.tuned.contains_key(*name))
                && !entity.tuned.contains_key(*name);
            if old_values.get(name) != Some(value) || has_lost_tuning {
                settings::set_value(&mut self.runtime, entity, name, *value);
            }
        }
    }
}

impl Entity {
    /// Copies from `old` what has changed in play. The health is kept only if the starting health is unchanged.
    fn copy_state_from(&mut self, old: &Self, vocabulary: &Vocabulary) {
        self.body.position = old.body.position;
        self.body.velocity = old.body.velocity;
        self.body.facing = old.body.facing;
        self.body.footing = old.body.footing;
        self.body.stick = old.body.stick;
        self.previous_position = old.previous_position;
        self.knockback = old.knockback;
        self.drift = old.drift;
        self.abilities = old.abilities;
        self.last_controls = old.last_controls;
        self.had_set_velocity = old.had_set_velocity;
        self.life = old.life;
        self.life.is_alive &= self.template.has_body();
        self.evasion = old.evasion;
        self.contacts = old.contacts;
        self.copy_fields_from(old, vocabulary);
        self.update_speed();
    }
}
