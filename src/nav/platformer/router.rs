//! Plans routes between any two points of a platformer level, and not only between nodes.
//!
//! 1. Find the point on a ledge for the body, and the one for the goal.
//! 2. Take the nearest node on each side of each point. That gives up to four ways to join and
//!    leave the graph.
//! 3. Look up each way in the route table of its last node, and keep the quickest. If both points
//!    are on one ledge, a straight walk competes too.
//!
//! All bodies of one gait share the tables. The tables are only a cache: no result depends on which
//! exist.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{
    gait::Gait,
    graph::Graph,
    ledges::{LedgePoint, floor_under},
    search::RouteTable,
};
use crate::{
    api::Body,
    level::{Link, LinkKind},
    nav::NoRoute,
    space::{ColliderKind, SKIN, Terrain},
};

/// The tables are dropped when together they hold more entries than this, which take 48 MB.
const MAX_TABLE_ENTRIES: usize = 4_000_000;
/// The floor under a point in the air is looked for down to this many meters.
const MAX_FLOOR_DEPTH: f32 = 1000.0;

/// The quickest way between two points on ledges.
#[derive(Clone, Copy)]
pub(super) struct RoutePlan {
    /// The seconds that the route takes.
    cost: f32,
    /// The nodes at which the route joins and leaves the graph, or `None` if it is one straight
    /// walk.
    end_nodes: Option<(usize, usize)>,
    /// The link by which the route leaves the first ledge, or `None` if it only walks along that
    /// ledge.
    pub exit_link: Option<usize>,
}

/// Finds routes on a [`Graph`] from wherever a body is to any point, and caches the searches.
///
/// Positions are those of feet, in meters. A body or a goal in the air counts as being on the floor
/// under it. Every method must be given the terrain that the graph was built for.
pub struct PlatformRouter {
    pub(super) graph: Arc<Graph>,
    /// For a goal node, the route to it from every node.
    routes_by_goal: FxHashMap<usize, RouteTable>,
    /// For a start node, the cost from it to every node.
    costs_by_start: FxHashMap<usize, RouteTable>,
    /// The latest goal and its point on a ledge, cached because a crowd asks for the same goal.
    last_goal: Option<(Vec2, Option<LedgePoint>)>,
}

impl PlatformRouter {
    /// Returns a router for `graph`. Routes use the graph's gait, whatever body they are asked for.
    pub fn new(graph: Arc<Graph>) -> Self {
        Self {
            graph,
            routes_by_goal: FxHashMap::default(),
            costs_by_start: FxHashMap::default(),
            last_goal: None,
        }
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
        let from = self.start_point(terrain, body)?;
        let to = self.goal_point(terrain, goal)?;
        Ok(self.plan(from, to)?.cost)
    }

    /// Returns the links of the quickest route from `body` to `goal`. Consecutive walks along one
    /// ledge are merged into a single link, whose `from` and `to` are 0.
    ///
    /// With `by_a_star`, the links come from a search of their own, as in [`Graph::route`].
    /// Otherwise they are read from the shared tables, and are the links that `me:follow` takes.
    /// The two can differ only between routes that are equally quick.
    ///
    /// # Errors
    ///
    /// Fails for the same reasons as [`cost`](Self::cost).
    pub fn route(
        &mut self,
        terrain: &Terrain,
        body: &Body,
        goal: Vec2,
        by_a_star: bool,
    ) -> Result<Vec<Link>, NoRoute> {
        let from = self.start_point(terrain, body)?;
        let to = self.goal_point(terrain, goal)?;
        let link_indices = match self.plan(from, to)?.end_nodes {
            None => Vec::new(),
            Some((first, last)) if by_a_star => {
                self.graph.route(first, last).map(|route| route.links).unwrap_or_default()
            }
            Some((first, last)) => self.links_from_table(first, last),
        };

        let mut steps = Vec::new();
        let mut position = from.at;
        for index in link_indices {
            let link = &self.graph.links()[index];
            if !link.is_ledge_walk() {
                steps.extend(walk_link(self.graph.gait, position, link.takeoff));
                steps.push(link.clone());
                position = link.landing;
            }
        }
        steps.extend(walk_link(self.graph.gait, position, to.at));
        Ok(steps)
    }

    fn links_from_table(&mut self, from: usize, to: usize) -> Vec<usize> {
        let Self { graph, routes_by_goal, .. } = self;
        let table = routes_by_goal.entry(to).or_insert_with(|| graph.network.routes_to([to]));
        let mut links = Vec::new();
        let mut node = from;
        while let Some(link) = table.entry(node).next_link() {
            links.push(link);
            node = graph.links()[link].to;
        }
        links
    }

    /// Returns the steps that a script is charged for one search, whether or not the result was
    /// cached.
    pub(crate) fn search_step_cost(&self) -> usize {
        1 + self.graph.nodes().len() / 16
    }

    /// Returns the point on a ledge where `body` stands, or where it would land.
    pub(crate) fn start_point(
        &self,
        terrain: &Terrain,
        body: &Body,
    ) -> Result<LedgePoint, NoRoute> {
        let standing = self.graph.ledges.under_feet(body.position);
        standing.or_else(|| self.locate(terrain, body.position)).ok_or(NoRoute::NoFloorBelow)
    }

    /// Returns the point on a ledge at which a route to `goal` ends.
    pub(super) fn goal_point(
        &mut self,
        terrain: &Terrain,
        goal: Vec2,
    ) -> Result<LedgePoint, NoRoute> {
        if self.last_goal.is_none_or(|(last, _)| last != goal) {
            self.last_goal = Some((goal, self.locate(terrain, goal)));
        }
        self.last_goal.and_then(|(_, point)| point).ok_or(NoRoute::NoFooting)
    }

    /// Returns where to stand to be at `point`, or under it.
    fn locate(&self, terrain: &Terrain, point: Vec2) -> Option<LedgePoint> {
        let ledges = &self.graph.ledges;
        if let Some(standing) = ledges.under_feet(point) {
            let ledge = &ledges.all[standing.ledge];
            if !ledge.is_in_portal {
                return Some(LedgePoint { at: ledge.point_near(point.x, 0.02), ..standing });
            }
        }
        if let Some(below) = ledges.below(terrain, point, MAX_FLOOR_DEPTH) {
            return Some(below);
        }
        // A target that is jumping over a pit or a hazard is sought at the edge.
        if is_over_pit_or_hazard(terrain, point) { ledges.within_a_jump(point) } else { None }
    }

    fn drop_tables_if_full(&mut self) {
        let table_count = self.routes_by_goal.len() + self.costs_by_start.len();
        if table_count > 4 && table_count * self.graph.nodes().len() > MAX_TABLE_ENTRIES {
            self.routes_by_goal.clear();
            self.costs_by_start.clear();
        }
    }

    /// Returns the quickest of walking straight there, and of each way to join and leave the graph.
    pub(super) fn plan(&mut self, from: LedgePoint, to: LedgePoint) -> Result<RoutePlan, NoRoute> {
        self.drop_tables_if_full();
        let graph = &*self.graph;
        let node_on = |ledge: usize, node: usize| LedgePoint { ledge, at: graph.nodes()[node].at };

        let straight_walk = graph.walk_time(from, to);
        let mut best =
            straight_walk.map(|cost| RoutePlan { cost, end_nodes: None, exit_link: None });
        let first_nodes = graph.nodes_around(from);
        for last in graph.nodes_around(to) {
            let Some(walk_after) = graph.walk_time(node_on(to.ledge, last), to) else { continue };
            for first in first_nodes.clone() {
                let Some(walk_before) = graph.walk_time(from, node_on(from.ledge, first)) else {
                    continue;
                };
                let table = self
                    .routes_by_goal
                    .entry(last)
                    .or_insert_with(|| graph.network.routes_to([last]));
                let entry = table.entry(first);
                let cost = walk_before + entry.cost + walk_after;
                // A later plan must win by more than rounding.
                if cost < best.map_or(f32::MAX, |best| best.cost - 1e-4) {
                    let end_nodes = Some((first, last));
                    best = Some(RoutePlan { cost, end_nodes, exit_link: entry.exit_link() });
                }
            }
        }
        best.ok_or_else(|| NoRoute::Unreachable(graph.failure_onto(to.ledge)))
    }

    /// Returns the seconds from `from` to each of the level's `count` nodes, or `None` where there
    /// is no route.
    pub(crate) fn costs_to_nodes(&mut self, from: LedgePoint, count: usize) -> Vec<Option<f32>> {
        self.drop_tables_if_full();
        let Self { graph, costs_by_start, .. } = self;
        let straight_walk = |level_node: usize| {
            graph.walk_time(from, graph.node_point(graph.node_for_level_node(level_node)?))
        };
        let mut costs: Vec<_> = (0..count).map(straight_walk).collect();

        for first in graph.nodes_around(from) {
            let first_point = LedgePoint { at: graph.nodes()[first].at, ..from };
            let Some(walk_before) = graph.walk_time(from, first_point) else { continue };
            let table =
                costs_by_start.entry(first).or_insert_with(|| graph.network.costs_from(first));
            for (level_node, best) in costs.iter_mut().enumerate() {
                let Some(node) = graph.node_for_level_node(level_node) else { continue };
                let cost = walk_before + table.entry(node).cost;
                if cost.is_finite() {
                    *best = Some(best.map_or(cost, |best| best.min(cost)));
                }
            }
        }
        costs
    }
}

fn is_over_pit_or_hazard(terrain: &Terrain, point: Vec2) -> bool {
    let Some(floor) = floor_under(terrain, point, MAX_FLOOR_DEPTH) else { return true };
    let nearby = terrain.colliders_near(Vec2::ONE, floor, floor);
    nearby.iter().any(|collider| collider.kind == ColliderKind::Hazard)
}

/// Returns a walk that belongs to no graph, or `None` if there is no distance to go.
fn walk_link(gait: Gait, takeoff: Vec2, landing: Vec2) -> Option<Link> {
    let meters = landing.x - takeoff.x;
    (meters.abs() > SKIN).then(|| Link {
        from: 0,
        to: 0,
        kind: LinkKind::Walk,
        cost: meters.abs() / gait.speed,
        takeoff,
        landing,
        speed: gait.speed.copysign(meters),
        jump: 0.0,
        climb: 0.0,
        column: takeoff.x,
        path: Arc::new([]),
    })
}
