//! Moves the bodies of a top-down level. They are balls among walls, and the rapier physics engine resolves their
//! collisions.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{IVec2, Vec2};
use rapier2d::parry::query::TrackedContact;
use rapier2d::prelude::{
    ColliderBuilder, ContactData, ContactManifold, Group, IntegrationParameters, InteractionGroups,
    PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle,
};

use super::{
    DT, Entity,
    impacts::{MovingBall, find_impacts},
};
use lurcher::{
    BodyId, Decisions, Intent, Tile, TileGrid,
    nav::{ColliderKind, Terrain},
};

/// The default drag, in newtons for each meter a second. A body's top speed is its force divided by its drag, whatever
/// its mass.
const DRAG: f32 = 1.5;
/// The default force of a player's stick at full tilt, in newtons.
const PLAYER_FORCE: f32 = 12.0;
/// The share of its closing speed that a body keeps in a bounce.
const RESTITUTION: f32 = 0.8;
/// The greatest speed of a body, in meters a second. This is rapier's own limit.
const MAX_SPEED: f64 = 400.0;

/// Rapier reuses a contact until the bodies have moved a few centimeters. Stale contacts with two door posts would wedge
/// a ball that is as wide as the door, so while any ball is in such a gap, they last for only this many meters.
const CONTACT_REUSE_IN_GAPS: f32 = 0.002;

/// A ball that is this near to a wall is touching it.
const WALL_TOUCH_METERS: f32 = 0.02;
/// The greatest number of steps into which the impacts of fast balls cut one tick.
const MAX_SUBSTEPS: u32 = 64;

/// An entity's rigid body in rapier, with the radius, the mass and the groups that it was made with.
#[derive(Clone)]
struct Ball {
    handle: RigidBodyHandle,
    radius: f32,
    mass: f32,
    groups: InteractionGroups,
}

/// Rapier's copy of the level and the bodies. Each step fills in whatever is missing, so it can start out empty.
pub(super) struct TopDownPhysics {
    world: PhysicsWorld,
    balls: BTreeMap<BodyId, Ball>,
    /// Whether the level's walls have been inserted.
    has_walls: bool,
}

impl Default for TopDownPhysics {
    fn default() -> Self {
        let world = PhysicsWorld { gravity: Vec2::ZERO, ..PhysicsWorld::new() };
        Self { world, balls: BTreeMap::new(), has_walls: false }
    }
}

impl Clone for TopDownPhysics {
    /// Keeps the contacts, so that the copy plays on identically. Only rapier's scratch space is left out.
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

impl TopDownPhysics {
    fn insert_walls(&mut self, terrain: &Terrain) {
        let colliders = terrain.colliders_without_tiles().iter();
        for wall in colliders.filter(|collider| collider.kind == ColliderKind::Solid) {
            let half_size = (wall.max - wall.min) / 2.0;
            let corners = wall.corners();
            let shape = if corners[0] == corners[3] && corners[1] == corners[2] {
                Some(ColliderBuilder::segment(corners[0], corners[1]))
            } else if wall.slants.iter().any(Option::is_some) {
                ColliderBuilder::convex_hull(&corners)
            } else {
                let center = wall.min + half_size;
                Some(ColliderBuilder::cuboid(half_size.x, half_size.y).translation(center))
            };
            if let Some(shape) = shape {
                self.world.insert_collider(slippery(shape), None);
            }
        }
        if let Some(shape) = terrain.level().tiles.as_ref().and_then(solid_tiles) {
            self.world.insert_collider(slippery(shape), None);
        }
        self.has_walls = true;
    }

    /// Removes the balls of entities that are no longer in play.
    pub fn remove_stale_balls(&mut self, entities: &[Entity]) {
        let mobile = entities.iter().filter(|entity| entity.is_mobile());
        let present: BTreeSet<BodyId> = mobile.map(|entity| entity.body.id).collect();
        for (_, ball) in self.balls.extract_if(.., |id, _| !present.contains(id)) {
            self.world.remove_body(ball.handle);
        }
    }

    /// Moves every entity by one tick. Returns the indices of the pairs of entities that met at high speed.
    pub fn step(
        &mut self,
        entities: &mut [Entity],
        decisions: &Decisions,
        terrain: &Terrain,
        tick: u64,
    ) -> Vec<[usize; 2]> {
        if !self.has_walls {
            self.insert_walls(terrain);
        }
        if self.balls.len() != entities.iter().filter(|entity| entity.is_mobile()).count() {
            self.remove_stale_balls(entities);
        }

        for entity in entities.iter_mut().filter(|entity| entity.is_mobile()) {
            self.apply_intent(entity, decisions.intent(entity.body.id));
        }
        self.world.integration_parameters.normalized_contact_recycle_distance =
            if self.is_any_ball_in_gap() {
                CONTACT_REUSE_IN_GAPS
            } else {
                IntegrationParameters::default().normalized_contact_recycle_distance
            };
        let bounces = self.simulate(entities);

        let level = terrain.level();
        let may_have_triggers =
            !level.portals.is_empty() || !level.hazards.is_empty() || level.tiles.is_some();
        let walls_met = self.walls_met();
        for entity in entities.iter_mut().filter(|entity| entity.is_mobile()) {
            self.read_back(entity, terrain);
            entity.contacts.meet_wall(walls_met.get(&entity.body.id).copied());
            if may_have_triggers {
                apply_portals_and_hazards(entity, terrain, tick);
            }
        }
        bounces
    }

    /// Returns each contact of a ball with a wall, with the wall's normal.
    fn wall_contacts(&self) -> impl Iterator<Item = (RigidBodyHandle, Vec2, &ContactManifold)> {
        let manifolds = self.world.narrow_phase.contact_pairs().flat_map(|pair| pair.manifolds());
        manifolds.filter(|manifold| !manifold.points.is_empty()).filter_map(|contact| {
            match (contact.data.rigid_body1, contact.data.rigid_body2) {
                (Some(ball), None) => Some((ball, -contact.data.normal, contact)),
                (None, Some(ball)) => Some((ball, contact.data.normal, contact)),
                _ => None,
            }
        })
    }

    /// Returns whether some ball has walls against it on two opposite sides.
    fn is_any_ball_in_gap(&self) -> bool {
        let mut wall_normals: HashMap<RigidBodyHandle, Vec<Vec2>> = HashMap::new();
        for (ball, normal, _) in self.wall_contacts() {
            let others = wall_normals.entry(ball).or_default();
            if others.iter().any(|other| other.dot(normal) < -0.1) {
                return true;
            }
            others.push(normal);
        }
        false
    }

    /// Returns the normal of the wall that each body touched in the last step, for those that touched one.
    fn walls_met(&self) -> BTreeMap<BodyId, Vec2> {
        let is_touching = |point: &TrackedContact<ContactData>| {
            point.dist <= WALL_TOUCH_METERS || point.data.impulse > 0.0
        };
        let touching =
            self.wall_contacts().filter(|(.., contact)| contact.points.iter().any(is_touching));
        touching
            .filter_map(|(ball, normal, _)| {
                Some((BodyId(self.world.bodies.get(ball)?.user_data as u64), normal))
            })
            .collect()
    }

    /// Gives the entity's ball its position and velocity for this tick, and sets the body's facing.
    fn apply_intent(&mut self, entity: &mut Entity, requested: Option<&Intent>) {
        let intent = effective_intent(entity, requested);
        let velocity = next_velocity(entity, &intent);
        let handle = self.ball_for(entity);
        let rigid_body = &mut self.world.bodies[handle];
        if rigid_body.translation() != entity.body.position {
            rigid_body.set_translation(entity.body.position, true);
        }
        rigid_body.set_linvel(velocity, true);
        rigid_body.enable_ccd(velocity.length() * DT > entity.radius() / 2.0);

        let heading = intent.velocity.unwrap_or(intent.force).try_normalize();
        entity.body.facing = intent.facing.or(heading).unwrap_or(entity.body.facing);
    }

    /// Returns the entity's ball. Makes a new one if the entity has none, or if its radius, its mass or its
    /// groups have changed.
    fn ball_for(&mut self, entity: &Entity) -> RigidBodyHandle {
        let radius = entity.radius();
        let mass = entity.body.mass;
        let groups = collision_groups(entity);
        if let Some(ball) = self.balls.get(&entity.body.id) {
            if ball.radius == radius && ball.mass == mass && ball.groups == groups {
                return ball.handle;
            }
            self.world.remove_body(ball.handle);
        }

        let rigid_body = RigidBodyBuilder::dynamic()
            .user_data(entity.body.id.0.into())
            .translation(entity.body.position)
            .lock_rotations()
            .can_sleep(false);
        let shape = ColliderBuilder::ball(radius).mass(mass).collision_groups(groups);
        let (handle, _) = self.world.insert(rigid_body, slippery(shape));
        self.balls.insert(entity.body.id, Ball { handle, radius, mass, groups });
        handle
    }

    fn rigid_body(&self, entity: &Entity) -> &RigidBody {
        &self.world.bodies[self.balls[&entity.body.id].handle]
    }

    /// Runs rapier for one tick: in one step, or else in a step up to each impact that a whole step would miss. Returns
    /// the indices of the pairs of entities in those impacts.
    fn simulate(&mut self, entities: &[Entity]) -> Vec<[usize; 2]> {
        let mut seconds_left = DT;
        let mut bounces = Vec::new();
        for substep in 1..=MAX_SUBSTEPS {
            let impacts = find_impacts(self.moving_balls(entities), seconds_left, |one, other| {
                collision_groups(&entities[one]).test(collision_groups(&entities[other]))
            });
            let step_seconds = if substep == MAX_SUBSTEPS {
                seconds_left
            } else {
                impacts.iter().map(|impact| impact.deadline).fold(seconds_left, f32::min)
            };
            let in_this_step = impacts.iter().filter(|impact| impact.time <= step_seconds);
            bounces.extend(in_this_step.map(|impact| impact.entity_indices));

            self.world.integration_parameters.dt = step_seconds;
            self.world.step();
            seconds_left -= step_seconds;
            if seconds_left <= 0.0 {
                break;
            }
        }
        bounces
    }

    fn moving_balls(&self, entities: &[Entity]) -> Vec<MovingBall> {
        let mobile = entities.iter().enumerate().filter(|(_, entity)| entity.is_mobile());
        mobile
            .map(|(entity_index, entity)| {
                let rigid_body = self.rigid_body(entity);
                MovingBall {
                    entity_index,
                    position: rigid_body.translation(),
                    velocity: rigid_body.linvel(),
                    radius: entity.radius(),
                }
            })
            .collect()
    }

    /// Copies the position and the velocity of the entity's ball into its body.
    fn read_back(&self, entity: &mut Entity, terrain: &Terrain) {
        let rigid_body = self.rigid_body(entity);
        entity.previous_position = entity.body.position;
        entity.body.position = rigid_body.translation();
        entity.body.velocity = rigid_body.linvel();

        // A body is outside the level if it started there, or if a crowd has squeezed it through the edge.
        if let Some(inside) = terrain.nearest_in_bounds(entity.body.position, entity.radius()) {
            entity.body.position = inside;
            entity.body.velocity = Vec2::ZERO;
        }
    }
}

/// Returns all the solid tiles as one shape, or `None` if there are none. Rapier knows which edges of such a shape are
/// hidden, so a ball slides along a row of tiles. It would bump on the corners of separate boxes.
fn solid_tiles(grid: &TileGrid) -> Option<ColliderBuilder> {
    let mut voxels = Vec::new();
    for row in 0..grid.row_count() {
        let solid =
            (0..grid.column_count()).filter(|column| grid.get(*column, row) == Some(Tile::Solid));
        // A voxel is numbered by its lower left corner, with y up.
        voxels.extend(solid.map(|column| IVec2::new(column, -1 - row)));
    }
    (!voxels.is_empty()).then(|| {
        ColliderBuilder::voxels(Vec2::splat(grid.tile_size), &voxels).translation(grid.top_left)
    })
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

/// Players and enemies are in groups of their own, so that a body can pass through either. Walls are in every group.
fn collision_groups(entity: &Entity) -> InteractionGroups {
    let (own, other) = if entity.is_enemy() {
        (Group::GROUP_2, Group::GROUP_1)
    } else {
        (Group::GROUP_1, Group::GROUP_2)
    };
    let mut filter = Group::ALL;
    filter.set(own, !(entity.is_enemy() && entity.template.actor.overlaps));
    filter.set(other, !entity.passes_through());
    InteractionGroups::all().with_memberships(own).with_filter(filter)
}

/// Gives a collider the surface that all walls and balls have: no friction, and a bounce.
fn slippery(shape: ColliderBuilder) -> ColliderBuilder {
    shape.friction(0.0).restitution(RESTITUTION)
}

/// Returns the intent that moves the body. An enemy does as its script asks. A player has only a stick, so a scripted
/// pilot's intent is turned into a tilt of that stick. A roll or a lunge overrides both.
pub(super) fn effective_intent(entity: &mut Entity, intent: Option<&Intent>) -> Intent {
    let mut intent = intent.cloned().unwrap_or_default();
    if !entity.is_player() {
        intent.velocity = entity.forced_velocity.or(intent.velocity);
        return intent;
    }
    let actor = &entity.template.actor;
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
    steered.velocity = entity.forced_velocity;
    steered
}

/// Returns the body's velocity for this tick, and uses up its knockback.
///
/// The arithmetic is in `f64`, where no finite force overflows. Drag is integrated implicitly, which is stable at any
/// mass.
pub(super) fn next_velocity(entity: &mut Entity, intent: &Intent) -> Vec2 {
    let dt = f64::from(DT);
    let mass = f64::from(entity.body.mass);
    let had_set_velocity =
        std::mem::replace(&mut entity.had_set_velocity, intent.velocity.is_some());
    let impulse = intent.impulse.as_dvec2() + std::mem::take(&mut entity.knockback).as_dvec2();
    let velocity_change = (impulse + intent.force.as_dvec2() * dt) / mass;
    let velocity = match intent.velocity {
        Some(velocity) => velocity.as_dvec2() + velocity_change,
        None => {
            let old_velocity = if had_set_velocity { Vec2::ZERO } else { entity.body.velocity };
            let drag = f64::from(entity.template.actor.drag.unwrap_or(DRAG));
            (old_velocity.as_dvec2() + velocity_change) / (1.0 + dt * drag / mass)
        }
    };
    velocity.clamp_length_max(MAX_SPEED).as_vec2()
}
