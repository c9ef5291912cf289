//! Moves the bodies of a top-down level, which are balls among walls. Rapier resolves their collisions while they are
//! few, and the crowd solver once they are many.

use std::sync::Arc;

use glam::Vec2;

use super::{
    DT, Entity,
    crowd_solver::{CrowdBall, CrowdSolver, WallIndex},
    intent_lookup::IntentLookup,
    propulsion::{Propulsion, effective_intent, next_velocity},
    rapier_solver::RapierSolver,
};
use lurcher::{
    Decisions,
    nav::{ColliderKind, Terrain},
};

/// The fewest players and enemies in play that the crowd solver moves, in a run that starts now.
pub(super) const MIN_CROWD: usize = 256;

/// What the solvers keep between ticks. Each step fills in whatever is missing, so it can start out empty.
#[derive(Default)]
pub(super) struct TopDownPhysics {
    /// This is `None` while the crowd solver moves the balls, since rapier's contacts would go stale.
    rapier: Option<RapierSolver>,
    crowd_solver: CrowdSolver,
    crowd_walls: Option<Arc<WallIndex>>,
    crowd_balls: Vec<CrowdBall>,
    intents: IntentLookup,
}

impl Clone for TopDownPhysics {
    /// Leaves out the scratch space, which decides nothing.
    fn clone(&self) -> Self {
        Self {
            rapier: self.rapier.clone(),
            crowd_walls: self.crowd_walls.clone(),
            ..Self::default()
        }
    }
}

impl TopDownPhysics {
    /// Removes the balls of entities that are no longer in play.
    pub fn remove_stale_balls(&mut self, entities: &[Entity]) {
        if let Some(rapier) = &mut self.rapier {
            rapier.remove_stale_balls(entities);
        }
    }

    /// Moves every entity by one tick, with the crowd solver if at least `min_crowd` can move. Returns the indices of
    /// the pairs of entities that met at high speed.
    pub fn step(
        &mut self,
        entities: &mut [Entity],
        decisions: &Decisions,
        terrain: &Terrain,
        tick: u64,
        min_crowd: Option<usize>,
    ) -> Vec<[usize; 2]> {
        let mobile = entities.iter().filter(|entity| entity.is_mobile());
        if min_crowd.is_some_and(|min| mobile.take(min).count() == min) {
            self.rapier = None;
            self.step_with_crowd_solver(entities, decisions, terrain, tick)
        } else {
            self.step_with_rapier(entities, decisions, terrain, tick)
        }
    }

    fn step_with_rapier(
        &mut self,
        entities: &mut [Entity],
        decisions: &Decisions,
        terrain: &Terrain,
        tick: u64,
    ) -> Vec<[usize; 2]> {
        let rapier = self.rapier.get_or_insert_default();
        rapier.prepare(entities, terrain);
        for entity in entities.iter_mut().filter(|entity| entity.is_mobile()) {
            let velocity = start_move(entity, &Propulsion::of(decisions.intent(entity.body.id)));
            rapier.launch(entity, velocity);
        }

        let bounces = rapier.step(entities);

        let walls_met = rapier.walls_met();
        for entity in entities.iter_mut().filter(|entity| entity.is_mobile()) {
            let (position, velocity) = rapier.position_and_velocity(entity);
            entity.contacts.meet_wall(walls_met.get(&entity.body.id).copied());
            finish_move(entity, position, velocity, terrain, tick);
        }
        bounces
    }

    fn step_with_crowd_solver(
        &mut self,
        entities: &mut [Entity],
        decisions: &Decisions,
        terrain: &Terrain,
        tick: u64,
    ) -> Vec<[usize; 2]> {
        let intents = self.intents.match_up(entities, decisions);
        let mut entity_indices = Vec::with_capacity(entities.len());
        self.crowd_balls.clear();
        for (index, (entity, intent)) in entities.iter_mut().zip(intents).enumerate() {
            if entity.is_mobile() {
                let velocity = start_move(entity, intent);
                self.crowd_balls.push(crowd_ball(entity, velocity));
                entity_indices.push(index);
            }
        }

        let walls = self.crowd_walls.get_or_insert_with(|| {
            let solids =
                terrain.colliders().filter(|collider| collider.kind == ColliderKind::Solid);
            Arc::new(WallIndex::new(solids.map(|solid| solid.corners())))
        });
        let bounces = self.crowd_solver.step(&mut self.crowd_balls, walls, DT);

        for (ball, index) in self.crowd_balls.iter().zip(&entity_indices) {
            let entity = &mut entities[*index];
            entity.contacts.meet_wall(ball.wall_normal);
            finish_move(entity, ball.position, ball.velocity, terrain, tick);
        }
        bounces.into_iter().map(|balls| balls.map(|ball| entity_indices[ball])).collect()
    }
}

fn crowd_ball(entity: &Entity, velocity: Vec2) -> CrowdBall {
    CrowdBall {
        position: entity.body.position,
        velocity,
        last_velocity: entity.body.velocity,
        radius: entity.radius(),
        mass: entity.body.mass,
        has_momentum: !entity.had_set_velocity,
        is_player: entity.is_player(),
        overlaps: entity.is_enemy() && entity.template.actor.overlaps,
        passes_through: entity.passes_through(),
        wall_normal: None,
    }
}

/// Sets the body's facing, and returns the velocity with which it sets out in this tick.
#[inline]
fn start_move(entity: &mut Entity, requested: &Propulsion) -> Vec2 {
    let intent = effective_intent(entity, requested);
    entity.body.facing = intent.facing().unwrap_or(entity.body.facing);
    next_velocity(entity, &intent)
}

/// Gives the body the position and the velocity that a solver has found for it, and applies the level's triggers.
#[inline]
fn finish_move(entity: &mut Entity, position: Vec2, velocity: Vec2, terrain: &Terrain, tick: u64) {
    entity.previous_position = entity.body.position;
    entity.body.position = position;
    entity.body.velocity = velocity;

    // A body is outside the level if it started there, or if a crowd has squeezed it through the edge.
    if let Some(inside) = terrain.nearest_in_bounds(position, entity.radius()) {
        entity.body.position = inside;
        entity.body.velocity = Vec2::ZERO;
    }

    let level = terrain.level();
    if !level.portals.is_empty() || !level.hazards.is_empty() || level.tiles.is_some() {
        apply_portals_and_hazards(entity, terrain, tick);
    }
}

/// Teleports the entity if its last move crossed a portal, and kills it if the move crossed a hazard.
fn apply_portals_and_hazards(entity: &mut Entity, terrain: &Terrain, tick: u64) {
    let (met_hazard, portal_exit) =
        terrain.sweep_triggers(entity.body.size.x, entity.previous_position, entity.body.position);
    if let Some(exit) = portal_exit {
        entity.previous_position = exit;
        entity.body.position = exit;
    }
    if met_hazard {
        entity.die(tick);
    }
}
