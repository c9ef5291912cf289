//! Balls that roll among walls, seen from above.

use std::collections::{BTreeMap, BTreeSet};

use glam::Vec2;
use rapier2d::prelude::{
    ColliderBuilder, Group, InteractionGroups, PhysicsWorld, RigidBodyBuilder, RigidBodyHandle,
};

use super::{
    DT, Entity,
    impacts::{Flight, impacts},
};
use lurcher::{
    BodyId, Decisions, Intent,
    nav::{ColliderKind, Terrain},
};

/// Newtons for each meter a second. Top speed is force over this, whatever the mass.
const DRAG: f32 = 1.5;
/// Newtons at full stick.
const PLAYER_FORCE: f32 = 12.0;
/// The share of its closing speed that a body keeps in a bounce.
const BOUNCE: f32 = 0.8;
/// Meters a second. It is rapier's own limit.
const MAX_SPEED: f64 = 400.0;

/// A tick is cut into no more steps than this, at the impacts of fast balls.
const MAX_SUBSTEPS: u32 = 64;

#[derive(Clone)]
struct Ball {
    handle: RigidBodyHandle,
    radius: f32,
    mass: f32,
}

pub(super) struct TopDown {
    world: PhysicsWorld,
    balls: BTreeMap<BodyId, Ball>,
    /// Whether the level's walls have been put in.
    has_walls: bool,
}

impl Default for TopDown {
    fn default() -> Self {
        let world = PhysicsWorld { gravity: Vec2::ZERO, ..PhysicsWorld::new() };
        Self { world, balls: BTreeMap::new(), has_walls: false }
    }
}

impl Clone for TopDown {
    /// Contacts are kept. What is left out is rapier's scratch space.
    fn clone(&self) -> Self {
        let world = PhysicsWorld {
            islands: self.world.islands.clone(),
            broad_phase: self.world.broad_phase.clone(),
            narrow_phase: self.world.narrow_phase.clone(),
            bodies: self.world.bodies.clone(),
            colliders: self.world.colliders.clone(),
            ..Self::default().world
        };
        Self { world, balls: self.balls.clone(), has_walls: self.has_walls }
    }
}

impl TopDown {
    fn put_walls(&mut self, terrain: &Terrain) {
        for piece in terrain.pieces().iter().filter(|piece| piece.kind == ColliderKind::Solid) {
            let (half, corners) = ((piece.max - piece.min) / 2.0, piece.corners());
            let shape = if corners[0] == corners[3] && corners[1] == corners[2] {
                Some(ColliderBuilder::segment(corners[0], corners[1]))
            } else if piece.slants.iter().any(Option::is_some) {
                ColliderBuilder::convex_hull(&corners)
            } else {
                Some(ColliderBuilder::cuboid(half.x, half.y).translation(piece.min + half))
            };
            shape.map(|shape| self.world.insert_collider(slippery(shape), None));
        }
        self.has_walls = true;
    }

    /// Drops the balls of bodies that have left.
    pub fn retain(&mut self, entities: &[Entity]) {
        let present: BTreeSet<BodyId> =
            entities.iter().filter(|entity| rolls(entity)).map(|entity| entity.body.id).collect();
        for (_, ball) in self.balls.extract_if(.., |id, _| !present.contains(id)) {
            self.world.remove_body(ball.handle);
        }
    }

    /// Gives the pairs of members that met at high speed.
    pub fn step(
        &mut self,
        entities: &mut [Entity],
        decisions: &Decisions,
        terrain: &Terrain,
        tick: u64,
    ) -> Vec<[usize; 2]> {
        if !self.has_walls {
            self.put_walls(terrain);
        }
        if self.balls.len() != entities.iter().filter(|entity| rolls(entity)).count() {
            self.retain(entities);
        }
        for entity in entities.iter_mut().filter(|entity| rolls(entity)) {
            let intent = act(entity, decisions.intent(entity.body.id));
            let velocity = next_velocity(entity, &intent);
            let ball = ball(&mut self.world, &mut self.balls, entity);
            let body = &mut self.world.bodies[ball.handle];
            if body.translation() != entity.body.position {
                body.set_translation(entity.body.position, true);
            }
            body.set_linvel(velocity, true);
            body.enable_ccd(velocity.length() * DT > ball.radius / 2.0);
            let heading = intent.velocity.unwrap_or(intent.force).try_normalize();
            entity.body.facing = intent.facing.or(heading).unwrap_or(entity.body.facing);
        }
        let bounces = self.roll(entities);
        let has_traps = terrain.level().portals.len() + terrain.level().hazards.len() > 0;
        for entity in entities.iter_mut().filter(|entity| rolls(entity)) {
            let ball = &self.world.bodies[self.balls[&entity.body.id].handle];
            entity.previous = entity.body.position;
            entity.body.position = ball.translation();
            entity.body.velocity = ball.linvel();
            // It began outside, or a crowd has squeezed it through the edge.
            if let Some(inside) = terrain.way_back_in(entity.body.position, entity.radius()) {
                (entity.body.position, entity.body.velocity) = (inside, Vec2::ZERO);
            }
            if has_traps {
                let (is_hurt, exit) =
                    terrain.roll(entity.body.size.x, entity.previous, entity.body.position);
                exit.inspect(|exit| (entity.previous, entity.body.position) = (*exit, *exit));
                if is_hurt {
                    entity.die(tick);
                }
            }
        }
        bounces
    }

    /// Takes one step, or else one up to each impact that a whole step would miss.
    fn roll(&mut self, entities: &[Entity]) -> Vec<[usize; 2]> {
        let (mut left, mut bounces) = (DT, Vec::new());
        for steps_left in (0..MAX_SUBSTEPS).rev() {
            let flight = |(index, entity): (usize, &Entity)| {
                let ball = &self.world.bodies[self.balls[&entity.body.id].handle];
                Flight {
                    entity: index,
                    position: ball.translation(),
                    velocity: ball.linvel(),
                    radius: entity.radius(),
                }
            };
            let flights = entities
                .iter()
                .enumerate()
                .filter(|(_, entity)| rolls(entity))
                .map(flight)
                .collect();
            let found = impacts(flights, left, |one, other| {
                groups(&entities[one]).test(groups(&entities[other]))
            });
            let deadlines = found.iter().map(|impact| impact.deadline).filter(|_| steps_left > 0);
            let first = deadlines.fold(left, f32::min);
            bounces.extend(
                found.iter().filter(|impact| impact.time <= first).map(|impact| impact.entities),
            );
            self.world.integration_parameters.dt = first;
            self.world.step();
            left -= first;
            if left <= 0.0 {
                break;
            }
        }
        bounces
    }
}

fn groups(entity: &Entity) -> InteractionGroups {
    let (own, meets) = match (entity.is_enemy(), entity.role.actor.overlaps) {
        (false, _) => (Group::GROUP_1, Group::ALL),
        (true, false) => (Group::GROUP_2, Group::ALL),
        (true, true) => (Group::GROUP_2, Group::GROUP_1),
    };
    InteractionGroups::all().with_memberships(own).with_filter(meets)
}

fn rolls(entity: &Entity) -> bool {
    entity.life.is_alive && !entity.is_pickup()
}

fn slippery(shape: ColliderBuilder) -> ColliderBuilder {
    shape.friction(0.0).restitution(BOUNCE)
}

/// A member's ball, made anew if it has none or its size or mass has changed.
fn ball<'a>(
    world: &mut PhysicsWorld,
    balls: &'a mut BTreeMap<BodyId, Ball>,
    entity: &Entity,
) -> &'a mut Ball {
    let (radius, mass) = (entity.radius(), entity.body.mass);
    let make = |world: &mut PhysicsWorld| {
        let body = RigidBodyBuilder::dynamic().translation(entity.body.position);
        let shape =
            slippery(ColliderBuilder::ball(radius).mass(mass).collision_groups(groups(entity)));
        let (handle, _) = world.insert(body.lock_rotations().can_sleep(false), shape);
        Ball { handle, radius, mass }
    };
    let ball = balls.entry(entity.body.id).or_insert_with(|| make(world));
    if (ball.radius, ball.mass) != (radius, mass) {
        world.remove_body(ball.handle);
        *ball = make(world);
    }
    ball
}

/// What is done to a body. A player has only a stick, whoever pilots it.
pub(super) fn act(entity: &mut Entity, intent: Option<&Intent>) -> Intent {
    let intent = intent.cloned().unwrap_or_default();
    if !entity.is_player() {
        return intent;
    }
    let actor = &entity.role.actor;
    let force = actor.force.unwrap_or(PLAYER_FORCE);
    if actor.behavior().is_some() {
        // Drag holds a body at the velocity whose drag equals the push.
        let drag = f64::from(actor.drag.unwrap_or(DRAG));
        let push = intent.force.as_dvec2() + intent.velocity.unwrap_or_default().as_dvec2() * drag;
        let stick = push / f64::from(force.max(f32::EPSILON));
        entity.body.stick = stick.clamp_length_max(1.0).as_vec2();
    }
    let mut steered = Intent::default();
    steered.force = entity.body.stick * force;
    steered.facing = intent.facing;
    steered
}

/// In f64, where no finite force overflows. Drag is implicit, so it is stable at any mass.
pub(super) fn next_velocity(entity: &mut Entity, intent: &Intent) -> Vec2 {
    let (dt, mass) = (f64::from(DT), f64::from(entity.body.mass));
    let was_moved = std::mem::replace(&mut entity.was_moved, intent.velocity.is_some());
    let impulse = intent.impulse.as_dvec2() + std::mem::take(&mut entity.knock).as_dvec2();
    let gain = (impulse + intent.force.as_dvec2() * dt) / mass;
    let velocity = match intent.velocity {
        Some(velocity) => velocity.as_dvec2() + gain,
        None => {
            let kept = if was_moved { Vec2::ZERO } else { entity.body.velocity };
            let drag = f64::from(entity.role.actor.drag.unwrap_or(DRAG));
            (kept.as_dvec2() + gain) / (1.0 + dt * drag / mass)
        }
    };
    velocity.clamp_length_max(MAX_SPEED).as_vec2()
}
