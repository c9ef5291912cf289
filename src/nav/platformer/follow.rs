//! From wherever a body stands to wherever it wants to be.
//!
//! A body plans afresh on every tick that it stands, from what it stands on. So a knock, a new goal
//! and a changed level need no special care. Planning is a look into tables that all bodies of one
//! gait share, and that decide nothing by being there or not.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashMap;

use super::{
    graph::{floor_under, spot_below},
    ledges::Spot,
    search::{Entry, Table},
};
use crate::{
    api::{Body, Footing},
    level::{Link, LinkKind},
    mind::{LinkTraversal, NavState},
    movement::Drive,
    nav::{Gait, Graph, LinkFailure},
    space::{ColliderKind, SKIN, Terrain},
};

/// Tables are dropped when together they hold more entries than this: 48 MB.
const MAX_ENTRIES: usize = 4_000_000;
/// Meters from a takeoff that will do for a body that cannot stop exactly on it.
const ROUGHLY: f32 = 0.05;
/// Meters under a body in the air that its floor is looked for.
const DEEPEST: f32 = 1000.0;

/// Why there is no route.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum NoRoute {
    /// Nothing that the body could stand on is under it.
    Adrift,
    /// Nothing that the body could stand on is under the goal.
    NoFooting,
    /// No link leads there. With why the nearest jump onto the goal's ledge fails.
    CutOff(Option<LinkFailure>),
    /// A wall is in the way of a body that has no graph.
    Walled,
    /// The level has more cells than a grid can.
    TooLarge,
    /// The search is more work than one may be.
    TooFar,
}

impl NoRoute {
    pub fn text(self) -> &'static str {
        match self {
            Self::Adrift => "no floor below",
            Self::NoFooting => "nowhere to stand there",
            Self::CutOff(Some(miss)) => miss.text(),
            Self::CutOff(None) => "no link leads there",
            Self::Walled => LinkFailure::Wall.text(),
            Self::TooLarge => "the level is past the limit of 4,096 by 4,096 cells",
            Self::TooFar => "too far to search",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum FollowProgress {
    Moving(Drive),
    Arrived,
}

/// The quickest way between two spots.
#[derive(Clone, Copy)]
pub(crate) struct Plan {
    pub cost: f32,
    /// The stops at which it joins and leaves the graph, unless it is one straight walk.
    via: Option<(usize, usize)>,
    /// The link by which it leaves the first ledge.
    exit: Option<usize>,
}

/// One graph, and what has been worked out on it.
pub struct PlatformRouter {
    pub graph: Arc<Graph>,
    /// By goal.
    tables: FxHashMap<usize, Table>,
    /// By start.
    spreads: FxHashMap<usize, Table>,
    /// The last goal that was looked up, since a crowd asks for the same one.
    last_goal: Option<(Vec2, Option<Spot>)>,
}

impl PlatformRouter {
    pub fn new(graph: Arc<Graph>) -> Self {
        Self { graph, tables: FxHashMap::default(), spreads: FxHashMap::default(), last_goal: None }
    }

    /// The steps that a script is charged for one search, whether or not it had to be made.
    pub(crate) fn search_steps(&self) -> usize {
        1 + self.graph.nodes().len() / 16
    }

    /// Where to stand to be at `point`, or under it.
    pub(crate) fn locate(&self, terrain: &Terrain, point: Vec2) -> Option<Spot> {
        let ledges = &self.graph.ledges;
        let standing = ledges.under(point).filter(|spot| !ledges.all[spot.ledge].is_in_portal);
        let inset = |spot: Spot| Spot { at: ledges.all[spot.ledge].at(point.x, 0.02), ..spot };
        // One who leaps a pit or a hazard is sought at its edge.
        let is_leaping = || {
            floor_under(terrain, point, DEEPEST).is_none_or(|floor| {
                terrain
                    .near(Vec2::ONE, floor, floor)
                    .iter()
                    .any(|piece| piece.kind == ColliderKind::Hazard)
            })
        };
        let edge = || is_leaping().then(|| ledges.around(point))?;
        standing.map(inset).or_else(|| spot_below(terrain, ledges, point, DEEPEST)).or_else(edge)
    }

    /// Where `body` stands, or would land.
    pub(crate) fn start(&self, terrain: &Terrain, body: &Body) -> Result<Spot, NoRoute> {
        let standing = self.graph.ledges.under(body.position);
        standing.or_else(|| self.locate(terrain, body.position)).ok_or(NoRoute::Adrift)
    }

    fn goal(&mut self, terrain: &Terrain, point: Vec2) -> Result<Spot, NoRoute> {
        if self.last_goal.is_none_or(|(last, _)| last != point) {
            self.last_goal = Some((point, self.locate(terrain, point)));
        }
        self.last_goal.and_then(|(_, spot)| spot).ok_or(NoRoute::NoFooting)
    }

    fn make_room(&mut self) {
        let count = self.tables.len() + self.spreads.len();
        if count > 4 && count * self.graph.nodes().len() > MAX_ENTRIES {
            self.tables.clear();
            self.spreads.clear();
        }
    }

    fn table(&mut self, goal: usize) -> &Table {
        self.tables.entry(goal).or_insert_with(|| self.graph.network.table([goal]))
    }

    /// The best of walking straight there, and of each way onto and off the graph.
    fn best(
        graph: &Graph,
        from: Spot,
        to: Spot,
        mut between: impl FnMut(usize, usize) -> Entry,
    ) -> Result<Plan, NoRoute> {
        let mut best = graph.walk_time(from, to).map(|cost| Plan { cost, via: None, exit: None });
        let stop = |index: usize, on: Spot| Spot { at: graph.nodes()[index].at, ..on };
        let firsts = graph.stops_around(from);
        for last in graph.stops_around(to) {
            let Some(after) = graph.walk_time(stop(last, to), to) else { continue };
            for first in firsts.clone() {
                let Some(before) = graph.walk_time(from, stop(first, from)) else { continue };
                let entry = between(first, last);
                let cost = before + entry.cost + after;
                if cost < best.map_or(f32::MAX, |best| best.cost - 1e-4) {
                    best = Some(Plan { cost, via: Some((first, last)), exit: entry.exit() });
                }
            }
        }
        best.ok_or_else(|| NoRoute::CutOff(graph.miss_onto(to)))
    }

    fn plan(&mut self, from: Spot, to: Spot) -> Result<Plan, NoRoute> {
        self.make_room();
        let Self { graph, tables, .. } = self;
        Self::best(graph, from, to, |first, last| {
            tables.entry(last).or_insert_with(|| graph.network.table([last])).from(first)
        })
    }

    /// Seconds from `from` to each of the level's `count` nodes.
    pub(crate) fn costs_to_nodes(&mut self, from: Spot, count: usize) -> Vec<Option<f32>> {
        self.make_room();
        let Self { graph, spreads, .. } = self;
        let mut costs: Vec<_> =
            (0..count).map(|node| graph.walk_time(from, graph.node_spot(node)?)).collect();
        for first in graph.stops_around(from) {
            let Some(before) = graph.walk_time(from, Spot { at: graph.nodes()[first].at, ..from })
            else {
                continue;
            };
            let spread = spreads.entry(first).or_insert_with(|| graph.network.spread(first));
            for (node, best) in costs.iter_mut().enumerate() {
                let cost = graph
                    .node_stop(node)
                    .map(|stop| before + spread.from(stop).cost)
                    .filter(|cost| cost.is_finite());
                *best = best.iter().copied().chain(cost).reduce(f32::min);
            }
        }
        costs
    }

    pub fn cost(&mut self, terrain: &Terrain, body: &Body, goal: Vec2) -> Result<f32, NoRoute> {
        let (from, to) = (self.start(terrain, body)?, self.goal(terrain, goal)?);
        Ok(self.plan(from, to)?.cost)
    }

    /// The whole way, with each run of walks made one. `by_a_star` searches for it alone, where
    /// otherwise it is read from the tables, as [`follow`](Self::follow) goes.
    pub fn steps(
        &mut self,
        terrain: &Terrain,
        body: &Body,
        goal: Vec2,
        by_a_star: bool,
    ) -> Result<Vec<Link>, NoRoute> {
        let (from, to) = (self.start(terrain, body)?, self.goal(terrain, goal)?);
        let (graph, via) = (self.graph.clone(), self.plan(from, to)?.via);
        let links = match via {
            None => Vec::new(),
            Some((first, last)) if by_a_star => {
                graph.route(first, last).map(|route| route.links).unwrap_or_default()
            }
            Some((first, last)) => {
                let table = self.table(last);
                std::iter::successors(table.from(first).next(), |link| {
                    table.from(graph.links()[*link].to).next()
                })
                .collect()
            }
        };
        let (mut steps, mut at) = (Vec::new(), from.at);
        for link in
            links.into_iter().map(|link| &graph.links()[link]).filter(|link| !link.path.is_empty())
        {
            steps.extend(walk(graph.gait, at, link.takeoff).into_iter().chain([link.clone()]));
            at = link.landing;
        }
        steps.extend(walk(graph.gait, at, to.at));
        Ok(steps)
    }

    /// What `body` should do for the next `dt` seconds to get to `goal`. Once it has taken off, it
    /// sees that link through, whatever the goal has become.
    pub(crate) fn follow(
        &mut self,
        terrain: &Terrain,
        body: &Body,
        nav_state: &mut NavState,
        goal: Vec2,
        dt: f32,
    ) -> Result<FollowProgress, NoRoute> {
        let (feet, was_lining_up) = (body.position, std::mem::take(&mut nav_state.is_lining_up));
        if let Some(drive) = nav_state
            .traversal
            .as_mut()
            .and_then(|traversal| traversal.drive(feet, body.footing, dt))
        {
            return Ok(FollowProgress::Moving(drive));
        }
        nav_state.traversal = None;
        if body.footing != Footing::Ground {
            let climb =
                if body.footing == Footing::Ladder { -self.graph.gait.climb_speed() } else { 0.0 };
            return Ok(FollowProgress::Moving(Drive { climb, ..Drive::default() }));
        }
        let run_to = |graph: &Graph, x: f32| {
            FollowProgress::Moving(Drive {
                run: graph.run_toward(x - feet.x, dt),
                ..Drive::default()
            })
        };
        let Some(from) = self.graph.ledges.under(feet) else {
            return self
                .graph
                .ledges
                .level_with(feet)
                .map(|spot| run_to(&self.graph, spot.at.x))
                .ok_or(NoRoute::Adrift);
        };
        let to = self.goal(terrain, goal)?;
        let Some(exit) = self.plan(from, to)?.exit else {
            return Ok(if (to.at.x - feet.x).abs() < ROUGHLY {
                FollowProgress::Arrived
            } else {
                run_to(&self.graph, to.at.x)
            });
        };
        let link = &self.graph.links()[exit];
        let gap = (link.takeoff.x - feet.x).abs();
        if gap > if was_lining_up { ROUGHLY } else { SKIN } {
            nav_state.is_lining_up = gap <= ROUGHLY;
            return Ok(run_to(&self.graph, link.takeoff.x));
        }
        let drive = nav_state.traversal.insert(LinkTraversal::along(link, feet)).drive(
            feet,
            body.footing,
            dt,
        );
        Ok(FollowProgress::Moving(drive.unwrap_or_default()))
    }
}

/// A walk that belongs to no graph, unless there is no distance to go.
fn walk(gait: Gait, takeoff: Vec2, landing: Vec2) -> Option<Link> {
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
