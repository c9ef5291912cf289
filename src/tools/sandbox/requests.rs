//! Grants what scripts ask of their own bodies: changes of fields, a teleport, and removal.

use std::collections::BTreeMap;

use super::{Entity, Sandbox};
use lurcher::{BodyId, Decisions, Footing, Intent, Vec2, nav::Terrain};

/// Returns each entity whose intent has requests, with that intent.
fn requesters<'a>(
    entities: &'a mut [Entity],
    decisions: &'a Decisions,
) -> impl Iterator<Item = (&'a mut Entity, &'a Intent)> {
    let asking: BTreeMap<BodyId, &Intent> =
        decisions.intents().filter(|(_, intent)| intent.has_requests()).collect();
    let entities = if asking.is_empty() { &mut [] } else { entities };
    entities
        .iter_mut()
        .filter_map(move |entity| asking.get(&entity.body.id).map(|intent| (entity, *intent)))
}

impl Sandbox {
    /// Changes the fields that scripts have set, and takes the bodies that they have despawned out of play.
    pub(super) fn grant_fields_and_despawns(&mut self) {
        let vocabulary = self.runtime.vocabulary();
        for (entity, intent) in requesters(&mut self.world.entities, self.runtime.decisions()) {
            if entity.life.is_alive {
                for (name, value) in intent.field_changes() {
                    entity.set_field(name, value.clone(), &vocabulary);
                }
            }
            if intent.despawns() {
                entity.despawn();
            } else if entity.life.is_alive && entity.is_out_of_health() {
                entity.die(self.world.tick);
            }
        }
    }

    /// Teleports the enemies that have asked for it. This comes after the bodies have moved, so that each ends the tick
    /// where it asked to be.
    pub(super) fn grant_teleports(&mut self) {
        for (entity, intent) in requesters(&mut self.world.entities, self.runtime.decisions()) {
            if let Some(position) = intent.teleport()
                && entity.is_enemy()
                && entity.life.is_alive
            {
                entity.teleport(position, self.runtime.terrain());
            }
        }
    }
}

impl Entity {
    /// Puts the body at rest at `position`, or at the nearest place where it is in no wall.
    fn teleport(&mut self, position: Vec2, terrain: &Terrain) {
        let position = position.clamp(Vec2::splat(-1e6), Vec2::splat(1e6));
        let to_feet = self.body.center_offset - Vec2::Y * self.body.size.y / 2.0;
        let placed = terrain.place(self.body.size, position + to_feet);
        let has_room = terrain.solid_at(self.body.size, position + to_feet).is_none();
        let walks = terrain.has_gravity() && !self.body.flies;

        self.body.position = if has_room && !walks { position } else { placed.position - to_feet };
        self.body.footing = if walks { placed.footing } else { Footing::Air };
        self.body.velocity = Vec2::ZERO;
        self.previous_position = self.body.position;
        self.drift = 0.0;
    }
}
