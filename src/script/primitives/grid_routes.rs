//! What the primitives of `routes` do for a body that flies, or is seen from above.

use glam::Vec2;

use super::{
    arguments::Goal,
    forces::add_force,
    results::{FollowStatus, PROBE_STEPS, finite},
    route_search::{RouteSearch, too_many_gaits},
};
use crate::{
    api::Body,
    mind::{GridPath, Mark},
    nav::{ClearanceGrid, FollowStep, Leg, NoRoute, PartialRoute, PathQuery, Purpose},
    script::context::{Fault, GameContext, MindContext, Request, SharedContext},
    steer,
};

/// The steps that any use of the grid costs.
const GRID_STEPS: usize = 8 * PROBE_STEPS;
/// A script is given at most this many turns of a route, so that listing them fits in its budget.
const MAX_TURNS_LISTED: usize = 2048;

/// This tick's part of a route.
pub(super) struct GridMove {
    /// The velocity to take. It is `None` if the body has neither a route nor a place to go.
    pub velocity: Option<Vec2>,
    /// The direction to look in, if the velocity or the force would be a poor guide to it.
    facing: Option<Vec2>,
    pub search: RouteSearch<FollowStatus>,
}

impl GridMove {
    /// Sets the intent in the name of `function`, and returns the outcome of the search.
    pub fn apply(
        self,
        context: &mut MindContext,
        body: &Body,
        max_force: Option<f32>,
        function: &str,
    ) -> Result<RouteSearch<FollowStatus>, Fault> {
        let Some(velocity) = self.velocity else { return Ok(self.search) };
        if let Some(max_force) = max_force {
            let force = steer::force_for(body, velocity, max_force, context.dt);
            add_force(context, force, function)?;
        } else {
            context.intent.velocity = Some(finite(velocity, function)?);
        }
        context.intent.facing = context.intent.facing.or(self.facing);
        Ok(self.search)
    }
}

/// Returns this tick's move toward `goal`, for a body that pushes with `max_force` if it has one.
pub(super) fn follow_on_grid(
    context: &mut GameContext,
    body: &Body,
    goal: &Goal,
    max_force: Option<f32>,
) -> Result<GridMove, Fault> {
    let terrain = context.frame.terrain();
    let query = PathQuery { terrain, body, goal: goal.position + body.center_offset };
    let dt = context.dt;
    let mut path = committed_path(context);

    let is_direct = query.is_straight_line_best();
    let step = if is_direct {
        path.clear_route();
        step_directly(context, &query)
    } else {
        step_along_path(context, &query, &mut path, |grid, path| query.follow(grid, path, dt))?
    };
    let quarry =
        goal.body.filter(|_| step.no_route.is_none()).map(|index| context.frame.body(index));
    let steps = if is_direct { 2 * PROBE_STEPS } else { GRID_STEPS };
    move_in_crowd(context, body, step, path, quarry, max_force, steps)
}

/// Returns this tick's move away from `threat`.
pub(super) fn escape_on_grid(
    context: &mut SharedContext,
    body: &Body,
    threat: &Goal,
    max_force: Option<f32>,
) -> Result<GridMove, Fault> {
    let threat_body = threat.body.map(|index| context.frame.body(index));
    let goal = threat_body.map_or(threat.position, Body::center);
    let threat_size = threat_body.map_or(0.0, |threat| threat.size.max_element());
    let touch_meters = (body.size.max_element() + threat_size) / 2.0;
    let query = PathQuery { terrain: context.frame.terrain(), body, goal };
    let dt = context.dt;
    let mut path = committed_path(context);

    let step = step_along_path(context, &query, &mut path, |grid, path| {
        query.escape(grid, path, touch_meters, dt)
    })?;
    move_in_crowd(context, body, step, path, None, max_force, GRID_STEPS)
}

/// Returns the path that the mind had when the tick began, so that the last call of a tick wins.
fn committed_path(context: &MindContext) -> GridPath {
    let committed = context.mind.nav_state.as_deref();
    committed.and_then(|nav_state| nav_state.grid_path.clone()).unwrap_or_default()
}

/// Heads straight for a goal that none of the level's walls hides.
fn step_directly(context: &GameContext, query: &PathQuery) -> FollowStep {
    let body = query.body;
    let Some(obstacle) = context.scene().game.ray(body.center(), query.goal) else {
        return FollowStep::straight(body, query.goal);
    };
    // A route can go around only the level's own walls, so it ends before one of the game's obstacles.
    let end = obstacle.move_towards(body.center(), body.size.max_element() / 2.0);
    FollowStep { no_route: Some(NoRoute::Blocked), ..FollowStep::straight(body, end) }
}

/// Calls `advance` with the grid for the query's body, and draws the path.
fn step_along_path(
    context: &mut SharedContext,
    query: &PathQuery,
    path: &mut GridPath,
    advance: impl FnOnce(&ClearanceGrid, &mut GridPath) -> FollowStep,
) -> Result<FollowStep, Fault> {
    let (grid, _) = context
        .nav_cache()?
        .clearance(query.terrain, query.body.size)
        .ok_or_else(too_many_gaits)?;
    let step = match grid {
        Ok(grid) => advance(grid, path),
        Err(reason) => FollowStep { no_route: Some(reason), ..FollowStep::default() },
    };
    if step.target.is_some() {
        context.mark(|| Mark::Route { steps: query.links_along(path) });
    }
    Ok(step)
}

/// Fits a step of a route in among other bodies, and stores the path in the mind. The search has
/// cost `steps`.
fn move_in_crowd(
    context: &mut SharedContext,
    body: &Body,
    step: FollowStep,
    mut path: GridPath,
    quarry: Option<&Body>,
    max_force: Option<f32>,
    steps: usize,
) -> Result<GridMove, Fault> {
    if let Some(request) = step.request {
        context.request(Request::Path(request))?;
    }
    // The script may have called `set_avoidance` earlier in this tick.
    let pending_path = context.nav_state_mut().grid_path.as_ref();
    path.ignores_crowd = pending_path.is_some_and(|pending| pending.ignores_crowd);

    let acceleration = max_force.map(|force| force / body.mass);
    let leg = Leg {
        terrain: context.frame.terrain(),
        body,
        velocity: step.velocity(body, acceleration, context.dt),
        target: step.target.map(|(point, _)| point),
        enters_portal: step.enters_portal,
        goal: step.end,
        meters_left: step.meters_left,
        quarry,
        acceleration,
        dt: context.dt,
        elapsed: context.elapsed,
        now: context.mind.time,
    };
    let crowd = (!path.ignores_crowd).then_some(&context.shared().crowd);
    let (velocity, follower) = leg.step(path.follower.as_ref(), crowd);
    path.follower = Some(follower).filter(|follower| follower.is_finite());
    context.nav_state_mut().grid_path = Some(path);
    context.note_follower();

    let result = match step.no_route {
        Some(reason) => Err(reason),
        None if follower.has_arrived => Ok(FollowStatus::Arrived),
        None if follower.is_stuck() => Err(NoRoute::Stuck),
        None => Ok(FollowStatus::Moving),
    };
    let looks_along_route = max_force.is_some() || follower.is_crowded || follower.has_arrived;
    Ok(GridMove {
        velocity: (step.no_route.is_none() || step.target.is_some()).then_some(velocity),
        facing: Some(follower.heading)
            .filter(|heading| looks_along_route && *heading != Vec2::ZERO),
        search: RouteSearch { result, steps },
    })
}

/// Finds the route to `goal`, or its first part. If that takes a long search, it asks for one.
pub(super) fn search_grid(
    context: &mut SharedContext,
    body: &Body,
    goal: Vec2,
) -> Result<RouteSearch<PartialRoute>, Fault> {
    let terrain = context.frame.terrain();
    let long_searches = &context.shared().long_searches;
    // A call has the steps for one search that turns out to be too long, and not for several.
    let has_asked = context
        .own_requests()
        .any(|request| matches!(request, Request::Path(path) if path.purpose == Purpose::Measure));

    let (grid, search) =
        context.nav_cache()?.clearance(terrain, body.size).ok_or_else(too_many_gaits)?;
    let query = PathQuery { terrain, body, goal: goal + body.center_offset };
    let mut request = None;
    search.work = 0;
    let result = grid.and_then(|grid| {
        query.route_by(grid, search, |search, cells| {
            let result = long_searches.find_path(grid, search, body.size, cells, has_asked);
            request = result.is_err().then(|| query.first_request(Purpose::Measure, cells));
            search.cut_path(MAX_TURNS_LISTED);
            result
        })
    });
    let steps = GRID_STEPS + search.work / 2;

    if let Some(request) = request.filter(|_| !has_asked) {
        context.request(Request::Path(request))?;
    }
    Ok(RouteSearch { result, steps })
}
