//! Routes between any two points of a platformer level, for tools and games.

use std::sync::Arc;

use glam::Vec2;

use super::{
    goal::WalkerGoal,
    graph::Graph,
    planner::{Planner, RouteTables},
};
use crate::{api::Body, level::Link, nav::NoRoute, space::Terrain};

/// Finds routes on a [`Graph`] from wherever a body is to any point, and caches the searches.
///
/// Positions are those of feet, in meters. A body or a goal in the air counts as being on the floor
/// under it. Every method must be given the terrain that the graph was built for.
pub struct PlatformRouter {
    graph: Arc<Graph>,
    tables: RouteTables,
}

impl PlatformRouter {
    /// Returns a router for `graph`. Routes use the graph's gait, whatever body they are asked for.
    pub fn new(graph: Arc<Graph>) -> Self {
        Self { graph, tables: RouteTables::default() }
    }

    /// Returns the graph that the routes are on.
    pub fn graph(&self) -> &Arc<Graph> {
        &self.graph
    }

    /// Returns the seconds that the quickest route from `body` to `goal` takes.
    ///
    /// # Errors
    ///
    /// Returns [`NoRoute::NoFloorBelow`] if the body has no floor to start from,
    /// [`NoRoute::NoFooting`] if it could stand nowhere near the goal, and [`NoRoute::Unreachable`]
    /// if no links lead there.
    pub fn cost(&mut self, terrain: &Terrain, body: &Body, goal: Vec2) -> Result<f32, NoRoute> {
        self.planner(terrain).cost(body.position, WalkerGoal::point(goal))
    }

    /// Returns the links of the quickest route from `body` to `goal`, as `me:follow` takes them. Each
    /// walk along a ledge is a single link. The `from` and `to` of every link are 0.
    ///
    /// # Errors
    ///
    /// Fails for the same reasons as [`cost`](Self::cost).
    pub fn route(
        &mut self,
        terrain: &Terrain,
        body: &Body,
        goal: Vec2,
    ) -> Result<Vec<Link>, NoRoute> {
        self.planner(terrain).route(body.position, WalkerGoal::point(goal))
    }

    fn planner<'a>(&'a mut self, terrain: &'a Terrain) -> Planner<'a> {
        Planner::new(terrain, &self.graph.map, &mut self.tables, self.graph.speed)
    }
}
