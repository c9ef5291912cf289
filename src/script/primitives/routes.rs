//! Finding and following routes. One set of primitives serves both ways of getting about: a walker
//! uses a graph of ledges and links, and any other body uses a grid.

use glam::Vec2;

use super::{
    arguments::{NonNegative, Point},
    declare::primitives,
    forces::add_force,
    results::{FollowStatus, PROBE_STEPS, RouteResult, finite},
    walker_routes::{follow_on_graph, search_graph},
};
use crate::{
    api::Body,
    level::Link,
    mind::Mark,
    nav::{FollowStep, NavCache, NoRoute, PathQuery, WalkerGoal},
    script::context::{Fault, GameContext, PureContext, Remark, Request, SharedContext},
    space::BodyIndex,
    steer,
};

/// The steps that any use of the grid costs.
const GRID_STEPS: usize = 8 * PROBE_STEPS;
/// A body on the grid has arrived when it is within this many meters of its goal.
const ARRIVAL_DISTANCE: f32 = 0.05;
/// `nearest_by_route` finds routes to no more than this many bodies.
const MAX_ROUTES_COMPARED: usize = 8;
/// `nearest_by_route` starts no further search once its searches have taken this many steps.
const MAX_COMPARING_STEPS: usize = 50_000;

primitives!(
    /// Takes this tick's step along the quickest route to `goal`. Returns `"moving"` or
    /// `"arrived"`, or else `"no_route"` and the reason. A walker runs, jumps and climbs. An enemy
    /// that flies, or is seen from above, moves at its `speed`. With a `force`, such an enemy
    /// instead pushes with at most that many newtons, and brakes for corners.
    #[declare(Me, Function)]
    #[example = "local status, why = me:follow(player)"]
    fn follow(
        context: &mut GameContext,
        this: &Body,
        goal: Point,
        force: Option<NonNegative>,
    ) -> Result<RouteResult<FollowStatus>, Fault> {
        context.intent.aim = Some(goal.0);
        let search = if context.walks(this) {
            follow_on_graph(context, this, WalkerGoal::point(goal.0))?
        } else {
            follow_on_grid(context, this, goal.0, force.map(|force| force.0))?
        };

        let remark = context.footing_remark(this).or(search.gave_up());
        context.remark(remark);
        context.charge(search.steps)?;
        Ok(search.result)
    }

    /// Returns the seconds that the quickest route to `goal` takes, or else nil and the reason.
    #[declare(Me, Function)]
    #[example = "local seconds, why = me:route_cost(player)"]
    fn route_cost(
        context: &mut SharedContext,
        this: &Body,
        goal: Point,
    ) -> Result<RouteResult<f32>, Fault> {
        find_cost(context, this, goal.0)?.report(context)
    }

    /// The body with this tag that this enemy can reach soonest, among the 8 that are nearest in a
    /// straight line. If no route leads to any of those, it is the nearest of them. It is nil if no
    /// other body has the tag. Where searches are very long, it compares fewer than 8, to keep within the budget.
    #[declare(Me, Function)]
    #[example = "local prey = me:nearest_by_route(\"player\")"]
    fn nearest_by_route(
        context: &mut SharedContext,
        this: BodyIndex,
        tag: &[u8],
    ) -> Result<Option<BodyIndex>, Fault> {
        // With one player, as in most games, there is nothing to compare and nothing to allocate.
        if let [only] = context.frame.tagged(tag) {
            return Ok((*only != this).then_some(*only));
        }

        let candidates = context.frame.nearby(this, tag, f32::INFINITY);
        context.charge(candidates.len() * 2)?;
        let body = context.frame.body(this);
        let mut best = candidates.first().copied();
        let mut best_seconds = f32::INFINITY;
        let mut steps = 0;
        for candidate in candidates.into_iter().take(MAX_ROUTES_COMPARED) {
            let search = find_cost(context, body, context.frame.body(candidate).position)?;
            steps += search.steps;
            if let Ok(seconds) = search.report(context)?
                && seconds < best_seconds
            {
                best = Some(candidate);
                best_seconds = seconds;
            }
            if steps > MAX_COMPARING_STEPS {
                break;
            }
        }
        Ok(best)
    }

    /// Returns the steps of the quickest route to `goal`, or else nil and the reason. Each step has
    /// a `kind` (`"walk"`, `"drop"`, `"jump"`, `"ladder"`, `"portal"`, `"air_jump"`, `"dash"`,
    /// `"wall_jump"`, `"ride"` or `"action"`), a `takeoff`, a `landing`, a `speed`, a `jump`, a `climb` and a `cost`.
    #[declare(Me, Function)]
    #[example = "for _, step in me:route(player) or {} do print(step.kind) end"]
    fn route(
        context: &mut SharedContext,
        this: &Body,
        goal: Point,
    ) -> Result<RouteResult<Vec<Link>>, Fault> {
        find_links(context, this, goal.0)?.report(context)
    }

    /// Returns the first step of the route that `follow` takes to `goal`. At the goal it returns
    /// nil. If there is no route, it returns nil and the reason.
    #[declare(Me, Function)]
    #[example = "local step = me:next_step(player)"]
    fn next_step(
        context: &mut SharedContext,
        this: &Body,
        goal: Point,
    ) -> Result<RouteResult<Option<Link>>, Fault> {
        let links = find_links(context, this, goal.0)?.report(context)?;
        Ok(links.map(|links| links.into_iter().next()))
    }
);

/// What a search found, and the steps that are yet to be charged for it.
pub(super) struct RouteSearch<T> {
    pub result: RouteResult<T>,
    pub steps: usize,
}

impl<T> RouteSearch<T> {
    /// Returns a remark if the search stopped at a limit, and so has not shown that there is no route.
    pub fn gave_up(&self) -> Option<Remark> {
        match self.result {
            Err(reason @ (NoRoute::SearchGaveUp | NoRoute::LevelTooLarge)) => {
                Some(Remark::GaveUp(reason))
            }
            _ => None,
        }
    }

    /// Charges for the search, remarks on it if it gave up, and returns its result.
    fn report(self, context: &mut PureContext) -> Result<RouteResult<T>, Fault> {
        context.remark(self.gave_up());
        context.charge(self.steps)?;
        Ok(self.result)
    }
}

#[cold]
pub(super) fn too_many_gaits() -> Fault {
    let limit = NavCache::MAX_GAITS;
    Fault::new(format!("routes are past the limit of {limit} kinds of body in one tick"))
        .help("bodies with the same size, jump and movement count as one, whatever their speed")
}

/// Finds the links of a route.
fn find_links(
    context: &mut SharedContext,
    body: &Body,
    goal: Vec2,
) -> Result<RouteSearch<Vec<Link>>, Fault> {
    let terrain = context.frame.terrain();
    if context.walks(body) {
        return search_graph(context, body, |planner| {
            planner.route(body.position, WalkerGoal::point(goal))
        });
    }

    let (grid, search) =
        context.nav_cache()?.clearance(terrain, body.size).ok_or_else(too_many_gaits)?;
    let query = PathQuery { terrain, body, goal: goal + body.center_offset };
    let result = grid.and_then(|grid| query.route(grid, search));
    let work = if grid.is_ok() { search.work } else { 0 };
    Ok(RouteSearch { result, steps: GRID_STEPS + work / 2 })
}

/// Finds how many seconds the quickest route takes.
pub(super) fn find_cost(
    context: &mut SharedContext,
    body: &Body,
    goal: Vec2,
) -> Result<RouteSearch<f32>, Fault> {
    if context.walks(body) {
        return search_graph(context, body, |planner| {
            planner.cost(body.position, WalkerGoal::point(goal))
        });
    }

    let RouteSearch { result, steps } = find_links(context, body, goal)?;
    // The sum of no numbers is -0, which adding 0 turns into 0.
    let result = result.map(|links| links.iter().map(|link| link.cost).sum::<f32>() + 0.0);
    Ok(RouteSearch { result, steps })
}

/// Sets the intent of a body that flies, or is seen from above, for this tick's part of its route.
fn follow_on_grid(
    context: &mut GameContext,
    body: &Body,
    goal: Vec2,
    max_force: Option<f32>,
) -> Result<RouteSearch<FollowStatus>, Fault> {
    let query =
        PathQuery { terrain: context.frame.terrain(), body, goal: goal + body.center_offset };
    let is_direct = query.is_straight_line_best();
    let step =
        if is_direct { step_directly(context, &query) } else { step_along_path(context, &query)? };

    if let Ok(step) = &step {
        let dt = context.dt;
        let velocity = step.velocity(body, max_force.map(|force| force / body.mass), dt);
        if let Some(max_force) = max_force {
            add_force(context, steer::force_for(body, velocity, max_force, dt), "follow")?;
        } else {
            context.intent.velocity = Some(finite(velocity, "follow")?);
        }
        if let Some(request) = step.request {
            context.request(Request::Path(request))?;
        }
    }

    let has_arrived = body.position.distance(goal) < ARRIVAL_DISTANCE;
    let status = if has_arrived { FollowStatus::Arrived } else { FollowStatus::Moving };
    let steps = if is_direct { PROBE_STEPS } else { GRID_STEPS };
    Ok(RouteSearch { result: step.map(|_| status), steps })
}

/// Heads straight for a goal that none of the level's walls hides, and drops any earlier path.
fn step_directly(context: &mut GameContext, query: &PathQuery) -> RouteResult<FollowStep> {
    let is_blocked = context.scene().game.ray(query.body.center(), query.goal).is_some();
    if context.mind.nav_state.is_some() {
        context.nav_state_mut().grid_path = None;
    }
    // A route can go around only the level's own walls, and not the game's obstacles.
    if is_blocked {
        return Err(NoRoute::Blocked);
    }
    Ok(FollowStep { target: Some((query.goal, 0.0)), request: None })
}

/// Goes on along the path that the mind had when the tick began, so the last call of a tick wins.
fn step_along_path(
    context: &mut SharedContext,
    query: &PathQuery,
) -> Result<RouteResult<FollowStep>, Fault> {
    let dt = context.dt;
    let committed = context.mind.nav_state.as_deref();
    let mut path = committed.and_then(|nav_state| nav_state.grid_path.clone()).unwrap_or_default();

    let (grid, _) = context
        .nav_cache()?
        .clearance(query.terrain, query.body.size)
        .ok_or_else(too_many_gaits)?;
    let step = grid.and_then(|grid| query.follow(grid, &mut path, dt));
    if step.is_ok() {
        context.mark(|| Mark::Route { steps: query.links_through(path.corners_left()) });
    }
    context.nav_state_mut().grid_path = Some(path);
    Ok(step)
}
