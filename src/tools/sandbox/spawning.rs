//! Creates entities: those that a scenario lists, those that scripts spawn, and those of projectiles that have scripts.

use std::sync::Arc;

use glam::Vec2;

use super::{Entity, Flight, Sandbox, placement, template::EntityTemplate};
use crate::tools::scenario::{Actor, ParamAssignments, Scenario, Side};
use lurcher::{Body, BodyId, Runtime, SpawnRequest, View, math};

/// Roughly the golden angle, in radians. Turning by it again and again spreads points evenly around a center.
const GOLDEN_ANGLE: f32 = 2.4;

/// Creates the entities of every actor in `scenario`.
pub(super) fn scenario_entities(scenario: &Scenario, runtime: &Runtime) -> Vec<Entity> {
    let mut entities = Vec::new();
    for same_side in scenario.entries().chunk_by(|a, b| a.side == b.side) {
        for (index, entry) in same_side.iter().enumerate() {
            let name = entry.name.clone();
            let actor = entry.actor.clone();
            let template = EntityTemplate::new(name, entry.side, index, actor, runtime);
            entities.extend(instantiate(template, runtime));
        }
    }
    entities
}

/// Creates the entities of an actor that a script has spawned.
pub(super) fn spawned_entities(
    name: String,
    side: Side,
    actor: Actor,
    runtime: &Runtime,
) -> Vec<Entity> {
    let color_index = BodyId::from_name(actor.behavior().unwrap_or_default()).0 as usize;
    let mut template = EntityTemplate::new(name, side, color_index, actor, runtime);
    template.is_spawned = true;
    instantiate(template, runtime)
}

/// Creates the entities of one template. Their bodies have only the fields that the vocabulary accepts.
pub(super) fn instantiate(template: EntityTemplate, runtime: &Runtime) -> Vec<Entity> {
    let template = Arc::new(template);
    let vocabulary = runtime.vocabulary();
    let mut prototype = template.prototype.clone().unwrap_or_else(|| Body::new(0, Vec2::ZERO));
    prototype.retain_fields(|name, value| {
        vocabulary.field(name).is_ok_and(|field| field.validation_error(value).is_none())
    });

    let actor = &template.actor;
    let is_numbered =
        actor.count.is_some() || (actor.on.is_some() && template.side != Side::Player);
    let positions = placement::start_positions(&prototype, actor, template.side, runtime.terrain());
    let mut entities = Vec::new();
    for (position, index) in positions.into_iter().zip(0..) {
        let name = if is_numbered {
            format!("{}.{}", template.name, index + 1)
        } else {
            template.name.clone()
        };
        let mut body = prototype.clone();
        body.id = BodyId::from_name(&name);
        body.position = position;
        entities.push(Entity::new(body.with_name(name), template.clone(), index));
    }
    entities
}

impl Sandbox {
    /// Adds the enemies that scripts asked for in this tick. Their names have a `#`, which no scenario's names can.
    pub(super) fn spawn_requested_enemies(&mut self) {
        let requests = self.runtime.decisions().spawn_requests().to_vec();
        for request in requests {
            let values = request.param_values().map(|(name, value)| (name.to_owned(), value));
            let params = ParamAssignments(values.collect());
            let SpawnRequest { behavior, at, velocity, by, .. } = request;
            self.world.spawned_count += 1;
            let actor = Actor {
                script: Some(behavior.to_string()),
                at: at.clamp_length_max(1e6) + self.offset_from_crowd(at),
                velocity: velocity.clamp(Vec2::splat(-1e6), Vec2::splat(1e6)),
                params,
                ..Actor::default()
            };
            self.add_spawned(&behavior, Side::Enemy, actor, by);
        }
    }

    /// Gives an entity to each projectile that has a script and no entity yet. While the sandbox is at its limit on
    /// spawning, or the script is broken, such a projectile flies straight.
    pub(super) fn spawn_scripted_projectiles(&mut self) {
        for index in 0..self.world.flights.len() {
            let Flight { projectile, kind, entity: None, .. } = &self.world.flights[index] else {
                continue;
            };
            let Some(script) = kind.script.clone() else { continue };
            let is_full = self.world.entities.len() >= self.runtime.limits().spawn_population;
            if is_full || !matches!(self.runtime.body_for(&script, 0, Vec2::ZERO), Ok(Some(_))) {
                continue;
            }

            let projectile = projectile.clone();
            self.world.spawned_count += 1;
            let actor = Actor { script: Some(script.to_string()), ..Actor::default() };
            if let Some(entity) =
                self.add_spawned(&projectile.kind, Side::Projectile, actor, projectile.owner)
            {
                entity.body = projectile.shape_body(entity.body.clone());
                entity.previous_position = projectile.position;
                entity.fired_by = Some(projectile.owner);
                entity.owner_team = Some(projectile.team);
                entity.life.is_alive = true;
                self.world.flights[index].entity = Some(entity.body.id);
            }
        }
    }

    /// Adds one entity that is named after `stem`, with a mind whose owner is `owner`.
    fn add_spawned(
        &mut self,
        stem: &str,
        side: Side,
        actor: Actor,
        owner: BodyId,
    ) -> Option<&mut Entity> {
        let name = format!("{stem}#{}", self.world.spawned_count);
        let mut entity = spawned_entities(name, side, actor, &self.runtime).pop()?;
        self.configure_mind(&mut entity, None, &self.scenario.clone());
        // This fails only if the script has just broken, and the entity then has no mind.
        _ = self.runtime.set_owner(entity.body.id, Some(owner));
        self.world.entities.push(entity);
        self.world.entity_index.invalidate();
        self.world.entities.last_mut()
    }

    /// Returns how far to move a new enemy from `position`, if other bodies are there. The top-down physics would take
    /// very long to separate many balls on one spot.
    fn offset_from_crowd(&self, position: Vec2) -> Vec2 {
        let is_near = |other: &&Entity| {
            other.life.is_alive
                && !other.is_projectile()
                && other.body.position.distance(position) < 1.0
        };
        let crowd = self.world.entities.iter().filter(is_near).count();
        let offset = if crowd > 0 && self.runtime.level().view == View::TopDown {
            math::direction(self.world.spawned_count as f32 * GOLDEN_ANGLE)
                * (1.0 + crowd as f32).sqrt()
        } else {
            Vec2::ZERO
        };
        placement::clamp_to_walls(&Body::new(0, position), offset, self.runtime.terrain())
    }
}
