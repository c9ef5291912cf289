//! Moves the balls of a top-down level with the rapier physics engine.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use glam::{IVec2, Vec2};
use rapier2d::parry::query::TrackedContact;
use rapier2d::prelude::{
    ColliderBuilder, ContactData, ContactManifold, Group, IntegrationParameters, InteractionGroups,
    PhysicsWorld, RigidBody, RigidBodyBuilder, RigidBodyHandle,
};

use super::{
    DT, Entity,
    crowd_solver::{RESTITUTION, WALL_TOUCH_METERS},
    impacts::{MovingBall, find_impacts},
};
use lurcher::{
    BodyId, Tile, TileGrid,
    nav::{ColliderKind, Terrain},
};

/// Rapier reuses a contact until the bodies have moved a few centimeters. Stale contacts with two door posts would wedge
/// a ball that is as wide as the door, so while any ball is in such a gap, they last for only this many meters.
const CONTACT_REUSE_IN_GAPS: f32 = 0.002;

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
pub(super) struct RapierSolver {
    world: PhysicsWorld,
    balls: BTreeMap<BodyId, Ball>,
    /// Whether the level's walls have been inserted.
    has_walls: bool,
}

impl Default for RapierSolver {
    fn default() -> Self {
        let world = PhysicsWorld { gravity: Vec2::ZERO, ..PhysicsWorld::new() };
        Self { world, balls: BTreeMap::new(), has_walls: false }
    }
}

impl Clone for RapierSolver {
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

impl RapierSolver {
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

    /// Inserts the walls if they are missing, and removes the balls of entities that have left play.
    pub fn prepare(&mut self, entities: &[Entity], terrain: &Terrain) {
        if !self.has_walls {
            self.insert_walls(terrain);
        }
        if self.balls.len() != entities.iter().filter(|entity| entity.is_mobile()).count() {
            self.remove_stale_balls(entities);
        }
    }

    /// Gives the entity's ball its position and its velocity for this tick.
    pub fn launch(&mut self, entity: &Entity, velocity: Vec2) {
        let handle = self.ball_for(entity);
        let rigid_body = &mut self.world.bodies[handle];
        if rigid_body.translation() != entity.body.position {
            rigid_body.set_translation(entity.body.position, true);
        }
        rigid_body.set_linvel(velocity, true);
        rigid_body.enable_ccd(velocity.length() * DT > entity.radius() / 2.0);
    }

    /// Moves every ball by one tick. Returns the indices of the pairs of entities that met at high speed.
    pub fn step(&mut self, entities: &[Entity]) -> Vec<[usize; 2]> {
        self.world.integration_parameters.normalized_contact_recycle_distance =
            if self.is_any_ball_in_gap() {
                CONTACT_REUSE_IN_GAPS
            } else {
                IntegrationParameters::default().normalized_contact_recycle_distance
            };
        self.simulate(entities)
    }

    /// Returns the position and the velocity of the entity's ball.
    pub fn position_and_velocity(&self, entity: &Entity) -> (Vec2, Vec2) {
        let rigid_body = self.rigid_body(entity);
        (rigid_body.translation(), rigid_body.linvel())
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
    pub fn walls_met(&self) -> BTreeMap<BodyId, Vec2> {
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
