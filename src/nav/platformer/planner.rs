//! Plans routes between any two points of a platformer level.
//!
//! A goal moves all the time, and the landings on its ledge do not. So a plan takes the nearest landing
//! on each side of the goal, looks up the body in the route table of each, and keeps the quicker. If
//! the body is on the goal's ledge, a straight walk competes too.
//!
//! All bodies of one link map and of about one speed share the tables. The tables are only a cache: no
//! result depends on which exist.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{
    ballistics::Ballistics,
    goal::{Finish, RouteEnd, WalkerGoal},
    ledges::LedgePoint,
    link_map::LinkMap,
    map_link::MapLink,
    route_table::{AvoidedLinks, COST_TOLERANCE, RouteTable, SearchDirection},
    speeds,
};
use crate::{
    api::{LinkKind, PlatformState},
    level::Link,
    nav::NoRoute,
    space::{SKIN, Terrain},
};

/// The tables are dropped when their number times the number of ledges passes this.
const MAX_TABLE_LEDGES: usize = 500_000;
/// The places of this many goals are remembered, because a crowd asks for the same few.
const MAX_REMEMBERED_GOALS: usize = 4;

#[derive(PartialEq, Eq, Hash)]
struct SearchKey {
    direction: SearchDirection,
    ledge: usize,
    x_bits: u32,
    speed_bits: u32,
    avoided: AvoidedLinks,
}

/// The searches that have been made on one link map. Drop them when the map changes.
#[derive(Default)]
pub(in crate::nav) struct RouteTables {
    tables: FxHashMap<SearchKey, RouteTable>,
    goals: SmallVec<[(WalkerGoal, Option<RouteEnd>); MAX_REMEMBERED_GOALS]>,
    /// How many searches toward a goal have been begun.
    pub searches_begun: usize,
}

/// The quickest way from a point on a ledge to a destination.
#[derive(Clone, Copy)]
pub(super) struct RoutePlan {
    /// The seconds that the route takes.
    pub cost: f32,
    /// Where the route leaves the ledges: at the goal, or at the ladder or platform that the goal is on.
    pub end: LedgePoint,
    /// The origin of the table that has the route, and the index of the route's first label there. It
    /// is `None` for one straight walk.
    first_label: Option<(LedgePoint, usize)>,
}

/// Plans routes for one body.
pub(crate) struct Planner<'a> {
    pub(super) terrain: &'a Terrain,
    pub(super) map: &'a LinkMap,
    pub(super) platforms: &'a [PlatformState],
    tables: &'a mut RouteTables,
    /// The body's speed, and that speed rounded down for the tables.
    pub(super) speed: f32,
    table_speed: f32,
    pub(super) avoided: AvoidedLinks,
}

impl<'a> Planner<'a> {
    pub(in crate::nav) fn new(
        terrain: &'a Terrain,
        map: &'a LinkMap,
        tables: &'a mut RouteTables,
        speed: f32,
    ) -> Self {
        let table_count = tables.tables.len();
        if table_count > 64 && table_count * map.ledges.count().max(64) > MAX_TABLE_LEDGES {
            tables.tables.clear();
        }
        let table_speed = speeds::round_down(speed);
        Self {
            terrain,
            map,
            platforms: &[],
            tables,
            speed,
            table_speed,
            avoided: AvoidedLinks::new(),
        }
    }

    /// Tells the planner where the level's moving platforms are.
    #[must_use]
    pub fn with_platforms(self, platforms: &'a [PlatformState]) -> Self {
        Self { platforms, ..self }
    }

    /// Returns the steps that a script is charged for one search, whether or not it was cached.
    pub fn search_step_cost(&self) -> usize {
        1 + self.map.ledges.count() / 4
    }

    /// Returns the map's ballistics, with this body's speed.
    pub(super) fn ballistics(&self) -> Ballistics {
        let mut ballistics = self.map.ballistics;
        ballistics.gait.speed = self.speed;
        ballistics
    }

    /// Returns the seconds that the quickest route takes, from feet at `from` to `goal`.
    pub fn cost(&mut self, from: Vec2, goal: WalkerGoal) -> Result<f32, NoRoute> {
        let from = self.start_point(from)?;
        let destination = self.destination(goal)?;
        Ok(self.plan(from, &destination)?.cost)
    }

    /// Returns the links of the quickest route from feet at `from` to `goal`. They belong to no graph.
    pub fn route(&mut self, from: Vec2, goal: WalkerGoal) -> Result<Vec<Link>, NoRoute> {
        let from = self.start_point(from)?;
        let destination = self.destination(goal)?;
        let plan = self.plan(from, &destination)?;
        let ballistics = self.ballistics();
        let speed = self.speed;
        let walk = |takeoff: Vec2, landing: Vec2| {
            let meters = landing.x - takeoff.x;
            let link = Link::plain(
                LinkKind::Walk,
                [takeoff, landing],
                speed.copysign(meters),
                meters.abs() / speed,
            );
            (meters.abs() > SKIN).then_some(link)
        };

        let mut steps = Vec::new();
        let mut position = from.at;
        let mut next = plan.first_label;
        while let Some((link, later)) = next.and_then(|label| self.link_at(label)) {
            let mut step = link.to_link(&ballistics);
            if steps.is_empty() && link.allows_takeoff_at(position.x) {
                step.takeoff = position;
            }
            steps.extend(walk(position, step.takeoff));
            position = step.landing;
            steps.push(step);
            next = Some(later);
        }
        steps.extend(walk(position, plan.end.at));
        if let Finish::Ladder { at, .. } = destination.finish {
            let climb = ballistics.gait.climb_speed().copysign(at.y - plan.end.at.y);
            let cost = (at.y - plan.end.at.y) / climb;
            steps.push(Link {
                climb,
                ..Link::plain(LinkKind::Ladder, [plan.end.at, at], 0.0, cost)
            });
        }
        Ok(steps)
    }

    /// Returns the seconds from feet at `from` to each of the level's nodes, or `None` where there is
    /// no route.
    pub fn costs_to_nodes(&mut self, from: Vec2) -> Result<Vec<Option<f32>>, NoRoute> {
        let from = self.start_point(from)?;
        let map = self.map;
        let straight_walk = |node: &Option<LedgePoint>| self.walk_time(from, (*node)?);
        let mut costs: Vec<_> = map.node_points.iter().map(straight_walk).collect();

        for takeoff in nearest_on_each_side(map.outgoing(from.ledge), |link| link.from, from.at.x) {
            let Some(walk_before) = self.walk_time(from, takeoff) else { continue };
            let saving = self.saving_per_meter();
            let table = self.table(takeoff, SearchDirection::FromStart);
            for (node, best) in map.node_points.iter().zip(&mut costs) {
                if let Some(route) = node.and_then(|node| table.route(map, node, f32::INFINITY)) {
                    let cost = walk_before + route.cost - route.meters * saving;
                    *best = Some(best.map_or(cost, |best| best.min(cost)));
                }
            }
        }
        Ok(costs)
    }

    /// Returns the point on a ledge where a body with its feet at `feet` stands, or would land. A body
    /// on a moving platform counts as being at the platform's nearest stop.
    pub(super) fn start_point(&self, feet: Vec2) -> Result<LedgePoint, NoRoute> {
        let standing = self.map.ledges.under_feet(feet).or_else(|| self.nearest_stop(feet));
        standing.or_else(|| self.locate(feet)).ok_or(NoRoute::NoFloorBelow)
    }

    /// Returns where a route to `goal` ends.
    pub(super) fn destination(&mut self, goal: WalkerGoal) -> Result<RouteEnd, NoRoute> {
        if let Some(destination) = self.destination_on_platform(goal) {
            return Ok(destination);
        }
        if let Some((_, known)) =
            self.tables.goals.iter().find(|(other, _)| other.is_identical(&goal))
        {
            return known.clone().ok_or(NoRoute::NoFooting);
        }
        let destination = self.find_destination(goal);
        self.tables.goals.truncate(MAX_REMEMBERED_GOALS - 1);
        self.tables.goals.insert(0, (goal, destination.clone()));
        destination.ok_or(NoRoute::NoFooting)
    }

    /// Returns the quickest route to any end of a destination.
    pub(super) fn plan(
        &mut self,
        from: LedgePoint,
        destination: &RouteEnd,
    ) -> Result<RoutePlan, NoRoute> {
        if let Some(plan) = self.find_plan(from, destination) {
            return Ok(plan);
        }
        let avoided = std::mem::take(&mut self.avoided);
        let has_given_up = !avoided.is_empty() && self.find_plan(from, destination).is_some();
        self.avoided = avoided;
        if has_given_up {
            return Err(NoRoute::LinkFailed);
        }
        let ledge = destination.ends.first().map(|end| end.ledge);
        Err(NoRoute::Unreachable(ledge.and_then(|ledge| self.map.failure_onto(ledge, self.speed))))
    }

    /// Does the same as [`plan`](Self::plan), without working out why there is no route.
    pub(super) fn find_plan(
        &mut self,
        from: LedgePoint,
        destination: &RouteEnd,
    ) -> Option<RoutePlan> {
        let climb_speed = self.ballistics().gait.climb_speed();
        let mut best: Option<RoutePlan> = None;
        for &end in &destination.ends {
            let Some(mut plan) = self.plan_to_point(from, end) else { continue };
            if let Finish::Ladder { at, .. } = destination.finish {
                plan.cost += (at.y - end.at.y).abs() / climb_speed;
            }
            if best.is_none_or(|best| plan.cost < best.cost - COST_TOLERANCE) {
                best = Some(plan);
            }
        }
        best
    }

    fn plan_to_point(&mut self, from: LedgePoint, end: LedgePoint) -> Option<RoutePlan> {
        let map = self.map;
        let mut best =
            self.walk_time(from, end).map(|cost| RoutePlan { cost, end, first_label: None });
        // Plans are compared at the tables' speed, so that all of one body's choices agree.
        let scale = self.speed / self.table_speed;
        let mut least_cost = best.map_or(f32::INFINITY, |best| best.cost * scale);
        for landing in nearest_on_each_side(map.incoming(end.ledge), |link| link.to, end.at.x) {
            let Some(walk_after) = self.walk_time(landing, end) else { continue };
            let limit = least_cost - walk_after * scale - COST_TOLERANCE;
            if limit > 0.0
                && let Some(route) =
                    self.table(landing, SearchDirection::ToGoal).route(map, from, limit)
            {
                least_cost = route.cost + walk_after * scale;
                let cost = route.cost - route.meters * self.saving_per_meter() + walk_after;
                best = Some(RoutePlan { cost, end, first_label: Some((landing, route.label)) });
            }
        }
        best
    }

    /// Returns the link by which a route leaves its first ledge, or `None` if it stays on that ledge.
    pub(super) fn exit_link(&mut self, plan: &RoutePlan) -> Option<Arc<MapLink>> {
        Some(self.link_at(plan.first_label?)?.0)
    }

    /// Returns the link of a label in the table of `origin`, and the label after that link.
    fn link_at(
        &mut self,
        (origin, label): (LedgePoint, usize),
    ) -> Option<(Arc<MapLink>, (LedgePoint, usize))> {
        let (link, next) =
            self.table(origin, SearchDirection::ToGoal).labels()[label].link.clone()?;
        Some((link, (origin, next)))
    }

    /// Returns the place nearest to `goal` that a body can get to from `from`.
    pub(super) fn nearest_reachable(&mut self, from: LedgePoint, goal: Vec2) -> Option<LedgePoint> {
        let map = self.map;
        let ledge = &map.ledges[from.ledge];
        if self.speed <= 0.0 {
            return None;
        }
        // Two places that a body can walk between, both ways, share one search.
        let is_joined = |x: &f32| {
            map.walk(from.ledge, from.at.x, *x).and(map.walk(from.ledge, *x, from.at.x)).is_some()
        };
        let takeoffs = map.outgoing(from.ledge).iter().map(|link| link.from.at.x);
        let shared_x = [ledge.left.x, ledge.right.x].into_iter().chain(takeoffs).find(is_joined);
        let origin = shared_x.map_or(from, |x| map.ledges.point_on(from.ledge, x, 0.0));
        self.table(origin, SearchDirection::FromStart).nearest_to(map, goal)
    }

    /// Returns a search from `origin` that is this body's alone.
    pub(super) fn private_table(&self, origin: LedgePoint, avoided: AvoidedLinks) -> RouteTable {
        RouteTable::new(self.map, origin, SearchDirection::FromStart, self.table_speed, avoided)
    }

    #[inline]
    fn table(&mut self, origin: LedgePoint, direction: SearchDirection) -> &mut RouteTable {
        let key = SearchKey {
            direction,
            ledge: origin.ledge,
            x_bits: origin.at.x.to_bits(),
            speed_bits: self.table_speed.to_bits(),
            avoided: self.avoided.clone(),
        };
        self.tables.tables.entry(key).or_insert_with(|| {
            self.tables.searches_begun += usize::from(direction == SearchDirection::ToGoal);
            RouteTable::new(self.map, origin, direction, self.table_speed, self.avoided.clone())
        })
    }

    /// Returns the seconds that the body saves on each meter, by being faster than the tables assume.
    fn saving_per_meter(&self) -> f32 {
        1.0 / self.table_speed - 1.0 / self.speed
    }

    /// Returns the seconds that it takes to walk straight from one point to another. Returns `None`
    /// if they are on different ledges, if the walk is barred, or if the body cannot run.
    #[inline]
    fn walk_time(&self, from: LedgePoint, to: LedgePoint) -> Option<f32> {
        if from.ledge != to.ledge || self.table_speed <= 0.0 {
            return None;
        }
        Some(self.map.walk(from.ledge, from.at.x, to.at.x)? / self.speed)
    }
}

/// Returns the nearest end of a link to the left of `x`, and the nearest that is not to its left.
/// `links` must be sorted by the x of `end_of`.
#[inline]
fn nearest_on_each_side(
    links: &[Arc<MapLink>],
    end_of: impl Fn(&MapLink) -> LedgePoint,
    x: f32,
) -> impl Iterator<Item = LedgePoint> {
    let next = links.partition_point(|link| end_of(link).at.x < x);
    links[next.saturating_sub(1)..links.len().min(next + 1)].iter().map(move |link| end_of(link))
}
