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
    mind::{Destination, Follower, GridPath, Mark},
    nav::{ClearanceGrid, FollowStep, Leg, NoRoute, PartialRoute, PathQuery, Purpose},
    prefetch::prefetch,
    script::context::{Fault, GameContext, MindContext, PathChange, Request, SharedContext},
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
    /// Describes the step that `follower` has just taken, which has cost the script `steps`.
    fn new(
        follower: &Follower,
        velocity: Option<Vec2>,
        no_route: Option<NoRoute>,
        max_force: Option<f32>,
        steps: usize,
    ) -> Self {
        let result = match no_route {
            Some(reason) => Err(reason),
            None if follower.has_arrived => Ok(FollowStatus::Arrived),
            None if follower.is_stuck() => Err(NoRoute::Stuck),
            None => Ok(FollowStatus::Moving),
        };
        let looks_along_route = max_force.is_some() || follower.is_crowded || follower.has_arrived;
        let facing =
            Some(follower.heading).filter(|heading| looks_along_route && *heading != Vec2::ZERO);
        Self { velocity, facing, search: RouteSearch { result, steps } }
    }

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

    let quarry = goal.body.map(|index| context.frame.body(index));
    if let Some(path) = context.mind.grid_path()
        && path.destination == Destination::Goal
        && !path.is_stale
        && let Some(follower) = &path.follower
        && let Some(velocity) = follower.velocity_to_keep(
            body,
            query.goal,
            quarry.map(|quarry| quarry.id),
            context.mind.time,
        )
    {
        let grid_move = GridMove::new(follower, Some(velocity), None, max_force, PROBE_STEPS);
        if !path.corners.is_empty() {
            context.mark(|| Mark::Route { steps: query.links_along(path) });
        }
        change_path(context, PathChange::Coasted);
        return Ok(grid_move);
    }

    context.shared().crowd.prefetch_around(body);
    let mut path = copy_path(context);
    path.corners_left().iter().step_by(3).take(4).for_each(prefetch);
    let is_direct = query.is_straight_line_best();
    let step = if is_direct {
        path.clear_route();
        step_directly(context, &query)
    } else {
        step_along_path(context, &query, &mut path, |grid, path| query.follow(grid, path, dt))?
    };
    let quarry = quarry.filter(|_| step.no_route.is_none());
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
    let mut path = copy_path(context);

    let step = step_along_path(context, &query, &mut path, |grid, path| {
        query.escape(grid, path, touch_meters, dt)
    })?;
    move_in_crowd(context, body, step, path, None, max_force, GRID_STEPS)
}

/// Returns the path as it was when the tick began, so that the last call of a tick wins. Only a call of
/// `set_avoidance` since then counts.
#[inline]
fn copy_path(context: &MindContext) -> GridPath {
    let mut path = context.mind.grid_path().cloned().unwrap_or_default();
    path.ignores_crowd = context.pending.changes().ignores_crowd.unwrap_or(path.ignores_crowd);
    path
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
#[inline]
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
        elapsed: context.elapsed + path.follower.as_ref().map_or(0.0, |last| last.coasted_seconds),
        now: context.mind.time,
    };
    let crowd = path.is_in_crowd().then_some(&context.shared().crowd);
    let follower = path.follower.get_or_insert_with(|| leg.new_follower());
    let velocity = leg.step(follower, crowd);
    if step.no_route.is_some() {
        // A follower that coasted would not know the reason.
        follower.coasting_velocity = None;
    }

    let velocity = (step.no_route.is_none() || step.target.is_some()).then_some(velocity);
    let grid_move = GridMove::new(follower, velocity, step.no_route, max_force, steps);
    path.follower.take_if(|follower| !follower.is_finite());
    change_path(context, PathChange::Replaced(path));
    Ok(grid_move)
}

#[inline]
fn change_path(context: &mut SharedContext, change: PathChange) {
    context.pending.changes_mut().grid_path = change;
    context.note_follower();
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
            let is_hurried = has_asked || long_searches.is_full();
            let result = long_searches.find_path(grid, search, body.size, cells, is_hurried);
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
