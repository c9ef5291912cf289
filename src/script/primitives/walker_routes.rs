//! The part of the route primitives that is for a platformer's walker. `routes.rs` declares them.

use std::sync::Arc;

use glam::Vec2;

use super::{
    arguments::Goal,
    results::{FollowStatus, RouteResult},
    route_search::{RouteSearch, too_many_gaits},
};
use crate::{
    api::{Action, ActionId, Body, Kind, LinkKind, Value},
    mind::{Mark, NavState},
    nav::{Planner, WalkerGoal, WalkerStep, WalkerTick},
    script::context::{Fault, Remark, SharedContext},
};

/// Returns a script's goal with what a walker needs to know of the body that it names.
pub(super) fn walker_goal(context: &SharedContext, goal: &Goal) -> WalkerGoal {
    match goal.body {
        Some(body) => WalkerGoal::body(context.frame.body(body)),
        None => WalkerGoal::point(goal.position),
    }
}

/// Runs `search` with the planner for `body`, which keeps off the links that have failed this enemy.
#[inline]
pub(super) fn search_graph<T>(
    context: &mut SharedContext,
    body: &Body,
    search: impl FnOnce(&mut Planner) -> RouteResult<T>,
) -> Result<RouteSearch<T>, Fault> {
    let terrain = context.frame.terrain();
    let platforms = &context.shared().platforms;
    let nav_state = context.mind.nav_state.as_deref();
    let time = context.mind.time;
    let planner = context.nav_cache()?.planner(terrain, body.into()).ok_or_else(too_many_gaits)?;
    let mut planner = planner.with_platforms(platforms);
    if let Some(nav_state) = nav_state {
        planner.avoid(&nav_state.walker, time);
    }
    let result = search(&mut planner);
    Ok(RouteSearch { result, steps: 2 * planner.search_step_cost() })
}

/// Sets the intent of a walker for this tick's part of its route to `goal`.
pub(super) fn follow_on_graph(
    context: &mut SharedContext,
    body: &Body,
    goal: WalkerGoal,
) -> Result<RouteSearch<FollowStatus>, Fault> {
    take_step(context, body, |planner, tick, state| (planner.follow(tick, state, goal), goal))
}

/// Sets the intent of a walker for this tick's part of its route away from `threat`.
pub(super) fn escape_on_graph(
    context: &mut SharedContext,
    body: &Body,
    threat: WalkerGoal,
) -> Result<RouteSearch<FollowStatus>, Fault> {
    take_step(context, body, |planner, tick, state| {
        let step = planner.escape(tick, state, threat);
        let refuge = state.walker.refuge.map_or(body.position, |(refuge, _)| refuge);
        (step, WalkerGoal::point(refuge))
    })
}

/// Sets the intent from the step that `decide` returns, and draws the route to the goal that it returns.
#[inline]
fn take_step(
    context: &mut SharedContext,
    body: &Body,
    decide: impl FnOnce(&mut Planner, WalkerTick, &mut NavState) -> (WalkerStep, WalkerGoal),
) -> Result<RouteSearch<FollowStatus>, Fault> {
    let time = context.mind.time;
    let dt = context.tick_dt;
    let period = context.mind.think_rate(context.schema).map_or(dt, |rate| dt.max(rate.recip()));
    let tick = WalkerTick { body, time, dt, period, elapsed: context.elapsed };
    let is_inspected = context.debug.is_some();

    // The last call of a tick wins, so each call starts from where the tick did.
    let pending_step =
        context.pending.changes().nav_state.as_ref().and_then(|state| state.walker.last_step);
    if pending_step.is_some_and(|step| step.time == time) {
        undo_step(context);
    }
    let mut state = context.take_nav_state();
    let mut route_to_draw = None;
    let search = search_graph(context, body, |planner| {
        let (step, goal) = decide(planner, tick, &mut state);
        if is_inspected {
            let start =
                state.traversal.as_ref().map_or(body.position, |traversal| traversal.landing);
            route_to_draw = planner.route(start, goal).ok();
        }
        Ok(step)
    });
    context.pending.changes_mut().nav_state = Some(state);
    let RouteSearch { result, steps } = search?;
    if let Some(steps) = route_to_draw {
        context.mark(|| Mark::Route { steps });
    }
    Ok(RouteSearch { result: result.and_then(|step| apply(context, step)), steps })
}

/// Takes back the step that an earlier call of this tick has taken, and what that call asked for.
fn undo_step(context: &mut SharedContext) {
    let mut at_start = context.mind.nav_state.as_deref().cloned().unwrap_or_default();
    let pending = context.nav_state_mut();
    at_start.goal = pending.goal.take();
    at_start.walker.held_jump = pending.walker.held_jump;
    *pending = at_start;

    let links = &context.frame.terrain().level().links;
    let intent = &mut context.intent;
    if intent.link.is_some_and(|link| link.kind == LinkKind::Action)
        && let Some(actions) = &mut intent.started_actions
    {
        let is_of_a_link = |action: &Action| {
            links.iter().any(|link| link.action.as_deref() == Some(&*action.name))
        };
        actions.0.retain(|action| !is_of_a_link(action));
    }
    (intent.run, intent.jump, intent.climb) = (None, None, None);
    (intent.hold_jump, intent.dash) = (false, false);
}

fn apply(context: &mut SharedContext, step: WalkerStep) -> RouteResult<FollowStatus> {
    if let Some(drive) = step.drive {
        let unless_zero = |value: f32| (value != 0.0).then_some(value);
        context.intent.run = Some(drive.run);
        context.intent.jump = unless_zero(drive.jump);
        context.intent.hold_jump = drive.hold_jump;
        context.intent.dash = drive.dash != 0.0;
        context.intent.climb = unless_zero(drive.climb);
    }
    context.intent.link = step.link;
    if let Some((name, link)) = step.action.zip(step.link) {
        start_link_action(context, name, link.landing);
    }
    context.remark(step.note.map(|note| Remark::FailedLink(Box::new(note))));
    step.has_arrived
        .map(|is_there| if is_there { FollowStatus::Arrived } else { FollowStatus::Moving })
}

/// Asks the game for the action of a hand-made link. The mind does not keep the action, so a change of
/// state does not cancel it.
fn start_link_action(context: &mut SharedContext, name: Arc<str>, landing: Vec2) {
    if context.intent.actions().iter().any(|action| action.name == name) {
        return;
    }
    let declared = context.schema.vocabulary.action(&name);
    let takes_point =
        declared.as_ref().is_ok_and(|action| action.takes.first() == Some(&Kind::Point));
    context.remark(declared.err().map(|mut problem| {
        problem.message = format!("in the level's `links`, {}", problem.message);
        Remark::UndeclaredLinkAction(Box::new(problem))
    }));
    let arguments = if takes_point { vec![Value::Vector(landing)] } else { Vec::new() };
    let id = ActionId { body: context.id, serial: context.next_action_serial() };
    context.intent.started_actions.get_or_insert_default().0.push(Action {
        id,
        name,
        arguments,
        changes: Vec::new(),
    });
}
