//! Creates entities: those that a scenario lists, and those that scripts spawn. Each then waits to enter play.

use std::sync::Arc;

use glam::Vec2;

use super::{Entity, Sandbox, placement, template::EntityTemplate};
use crate::tools::scenario::{Actor, ParamAssignments, Scenario, Side};
use lurcher::{Body, BodyId, Runtime, SpawnRequest, View};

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
    color_index: usize,
    actor: Actor,
    runtime: &Runtime,
) -> Vec<Entity> {
    let mut template = EntityTemplate::new(name, Side::Enemy, color_index, actor, runtime);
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
        for SpawnRequest { behavior, at, preset, .. } in requests {
            self.world.spawned_count += 1;
            let mut params = ParamAssignments::default();
            if let Some(preset) = preset {
                params.0.push(("preset".to_owned(), (&*preset).into()));
            }
            let actor = Actor {
                script: Some(behavior.to_string()),
                at: at.clamp_length_max(1e6) + self.offset_from_crowd(at),
                params,
                ..Actor::default()
            };

            let name = format!("{behavior}#{}", self.world.spawned_count);
            let color_index = BodyId::from_name(&behavior).0 as usize;
            for mut entity in spawned_entities(name, color_index, actor, &self.runtime) {
                self.configure_mind(&mut entity, None, &self.scenario.clone());
                self.world.entities.push(entity);
            }
        }
    }

    /// Returns how far to move a new enemy from `position`, if other bodies are there. The top-down physics would take
    /// very long to separate many balls on one spot.
    fn offset_from_crowd(&self, position: Vec2) -> Vec2 {
        let is_near =
            |other: &&Entity| other.life.is_alive && other.body.position.distance(position) < 1.0;
        let crowd = self.world.entities.iter().filter(is_near).count();
        let offset = if crowd > 0 && self.runtime.level().view == View::TopDown {
            Vec2::from_angle(self.world.spawned_count as f32 * GOLDEN_ANGLE)
                * (1.0 + crowd as f32).sqrt()
        } else {
            Vec2::ZERO
        };
        placement::clamp_to_walls(&Body::new(0, position), offset, self.runtime.terrain())
    }
}
