//! Finding and following routes. One set of primitives serves both ways of getting about: a walker
//! uses a graph of ledges and links, and any other body uses a grid.

use glam::Vec2;

use super::{
    arguments::{Goal, NonNegative, Point},
    declare::primitives,
    grid_routes::{escape_on_grid, follow_on_grid, search_grid},
    results::{FollowStatus, RouteResult},
    route_search::RouteSearch,
    walker_routes::{escape_on_graph, follow_on_graph, search_graph, walker_goal},
};
use crate::{
    api::Body,
    level::Link,
    nav::WalkerGoal,
    script::context::{Fault, GameContext, MindContext, SharedContext},
    space::BodyIndex,
    steer,
};

/// `nearest_by_route` finds routes to no more than this many bodies.
const MAX_ROUTES_COMPARED: usize = 8;
/// `nearest_by_route` starts no further search once its searches have taken this many steps.
const MAX_COMPARING_STEPS: usize = 50_000;

primitives!(
    /// Takes this tick's step along the quickest route to `goal`. Returns `"moving"` or
    /// `"arrived"`, or else `"no_route"` and the reason. A walker runs, jumps and climbs. An enemy
    /// that flies, or is seen from above, moves at its `speed`. With a `force`, such an enemy
    /// instead pushes with at most that many newtons, and brakes for corners. It
    /// [avoids other enemies](routes.md#crowds). With no route it goes as near as it can, and if it
    /// makes no progress the reason is `"stuck"`.
    #[declare(Me, Function)]
    #[example = "local status, why = me:follow(player)"]
    fn follow(
        context: &mut GameContext,
        this: &Body,
        goal: Goal,
        force: Option<NonNegative>,
    ) -> Result<RouteResult<FollowStatus>, Fault> {
        context.intent.aim = Some(goal.position);
        let search = if context.walks(this) {
            let goal = walker_goal(context, &goal);
            follow_on_graph(context, this, goal)?
        } else {
            let force = force.map(|force| force.0);
            follow_on_grid(context, this, &goal, force)?.apply(context, this, force, "follow")?
        };

        let remark = context.footing_remark(this).or(search.gave_up());
        context.remark(remark);
        context.charge(search.steps)?;
        Ok(search.result)
    }

    /// Takes this tick's step along a route away from `threat`. The route leads out of corners, past
    /// the threat if it must, and not into dead ends. The `force` and the results are as for
    /// `follow`, and `"arrived"` means that there is nowhere better to be.
    #[declare(Me, Function)]
    #[example = "local status = me:escape(player)"]
    fn escape(
        context: &mut GameContext,
        this: &Body,
        threat: Goal,
        force: Option<NonNegative>,
    ) -> Result<RouteResult<FollowStatus>, Fault> {
        let search = if context.walks(this) {
            let threat = walker_goal(context, &threat);
            escape_on_graph(context, this, threat)?
        } else {
            let force = force.map(|force| force.0);
            escape_on_grid(context, this, &threat, force)?.apply(context, this, force, "escape")?
        };

        let remark = context.footing_remark(this);
        context.remark(remark);
        search.report(context)
    }

    /// Returns the velocity that `follow` would take toward `goal`, and does not move this enemy. Add
    /// other steering to it, and give the sum to `steer`. If you give `steer` a force, give the same
    /// `force` here, so that the enemy brakes in time. For a walker the velocity is level, toward the
    /// end of the route's next step, and makes no jumps.
    #[declare(Me, Function)]
    #[example = "me:steer(me:seek_route(player) + me:separate(\"enemy\", 2))"]
    fn seek_route(
        context: &mut GameContext,
        this: &Body,
        goal: Goal,
        force: Option<NonNegative>,
    ) -> Result<Vec2, Fault> {
        if context.walks(this) {
            let links = find_links(context, this, goal.position)?.report(context)?;
            let next = links.ok().and_then(|links| Some(links.first()?.landing));
            let point = next.map_or(this.position, |next| next.with_y(this.position.y));
            return Ok(steer::arrive(this, point, this.speed * context.dt));
        }

        let grid_move = follow_on_grid(context, this, &goal, force.map(|force| force.0))?;
        let velocity = grid_move.velocity.unwrap_or_default();
        context.pending.sought = Some(goal.position);
        _ = grid_move.search.report(context)?;
        Ok(velocity)
    }

    /// Sets whether this enemy and those that follow routes avoid each other, from above or in
    /// flight. They do by default. Switch it off for a body that is meant to overlap others, such as
    /// a ghost. The setting lasts until it is changed.
    #[declare(Me, Function)]
    #[example = "me:set_avoidance(false)"]
    fn set_avoidance(context: &mut MindContext, _this: BodyIndex, on: bool) {
        context.pending.changes_mut().ignores_crowd = Some(!on);
    }

    /// Returns the seconds that the quickest route to `goal` takes, or else nil and the reason. The
    /// reason is `"searching"` while a [long search](routes.md#long-searches) is under way.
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

/// Finds the links of a route.
fn find_links(
    context: &mut SharedContext,
    body: &Body,
    goal: Vec2,
) -> Result<RouteSearch<Vec<Link>>, Fault> {
    if context.walks(body) {
        return search_graph(context, body, |planner| {
            planner.route(body.position, WalkerGoal::point(goal))
        });
    }

    let RouteSearch { result, steps } = search_grid(context, body, goal)?;
    Ok(RouteSearch { result: result.map(|route| route.links), steps })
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

    let RouteSearch { result, steps } = search_grid(context, body, goal)?;
    let result = result
        .map(|route| route.links.iter().map(|link| link.cost).sum::<f32>() + route.seconds_beyond);
    Ok(RouteSearch { result, steps })
}
