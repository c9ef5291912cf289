//! The two ways of getting about behind one set of functions: a graph for walkers, and a chart for the rest.

use glam::Vec2;

use super::{
    convert::{Noted, finite},
    found::{Searched, Status},
    nav::PROBE_STEPS,
};
use crate::{
    api::Body,
    level::Link,
    mind::Mark,
    nav::{FollowProgress, FollowStep, NavCache, NoRoute, PathQuery, PlatformRouter},
    script::{Request, fault::Fault, host::Turn},
    steer,
};

type Asked<T> = Result<Searched<T>, Fault>;

pub(super) fn walks(turn: &Turn, body: &Body) -> bool {
    turn.scene.terrain.has_gravity() && !body.flies
}

#[cold]
fn too_many_gaits() -> Fault {
    let most = NavCache::MAX_GAITS;
    Fault::new(format!("routes are past the limit of {most} kinds of body in one tick"))
        .help("bodies with the same size, speed and jump count as one")
}

/// Who is past the limit on gaits depends on who asks first. So where that limit is in reach, all ask in turn.
#[inline]
fn nav_cache<'a>(turn: &'a mut Turn) -> Result<&'a mut NavCache, Fault> {
    match turn.deferred {
        Some(deferred) if turn.scene.has_more_gaits_than(NavCache::MAX_GAITS - 1) => {
            deferred.set(true);
            Err(Fault::spent())
        }
        _ => Ok(&mut turn.scratch.nav_cache),
    }
}

#[inline]
fn on_graph<T>(
    turn: &mut Turn,
    body: &Body,
    ask: impl FnOnce(&mut PlatformRouter) -> Result<T, NoRoute>,
) -> Asked<T> {
    let terrain = turn.scene.terrain;
    let router = nav_cache(turn)?.router(terrain, body.into()).ok_or_else(too_many_gaits)?;
    let (result, steps) = (ask(router), 2 * router.search_steps());
    Ok(Searched { result, steps })
}

/// `by_a_star` is as for [`PlatformRouter::steps`].
pub(super) fn steps(turn: &mut Turn, body: &Body, goal: Vec2, by_a_star: bool) -> Asked<Vec<Link>> {
    let terrain = turn.scene.terrain;
    if walks(turn, body) {
        return on_graph(turn, body, |router| router.steps(terrain, body, goal, by_a_star));
    }
    let (clearance, search) =
        nav_cache(turn)?.clearance(terrain, body.size).ok_or_else(too_many_gaits)?;
    let result = clearance.and_then(|clearance| {
        PathQuery { terrain, body, goal: goal + body.center_offset }.steps(clearance, search)
    });
    let work = if clearance.is_ok() { search.work } else { 0 };
    Ok(Searched { result, steps: 8 * PROBE_STEPS + work / 2 })
}

pub(super) fn cost(turn: &mut Turn, body: &Body, goal: Vec2) -> Asked<f32> {
    let terrain = turn.scene.terrain;
    if walks(turn, body) {
        return on_graph(turn, body, |router| router.cost(terrain, body, goal));
    }
    Ok(steps(turn, body, goal, true)?
        .map(|steps| steps.iter().map(|step| step.cost).sum::<f32>() + 0.0))
}

/// Seconds to each of the level's nodes. It stops early once that has cost more than `budget` steps.
pub(super) fn costs_to_nodes(
    turn: &mut Turn,
    body: &Body,
    budget: usize,
) -> Result<Noted<Searched<Vec<Option<f32>>>>, Fault> {
    let (terrain, nodes) = (turn.scene.terrain, &turn.scene.terrain.level().nodes);
    if walks(turn, body) {
        let found = on_graph(turn, body, |router| {
            Ok(router.costs_to_nodes(router.start(terrain, body)?, nodes.len()))
        })?;
        return Ok(Noted(found, None));
    }
    let (mut costs, mut steps, mut gave_up) = (vec![None; nodes.len()], 0, None);
    for (node, own) in nodes.iter().zip(&mut costs) {
        let found = cost(turn, body, node.at)?;
        gave_up = gave_up.or(found.gave_up());
        (*own, steps) = (found.result.ok(), steps + found.steps);
        if steps > budget {
            break;
        }
    }
    Ok(Noted(Searched { result: Ok(costs), steps }, gave_up))
}

pub(super) fn follow(
    turn: &mut Turn,
    body: &Body,
    goal: Vec2,
    force: Option<f32>,
) -> Asked<Status> {
    turn.intent.aim = Some(goal);
    if walks(turn, body) {
        return walk(turn, body, goal);
    }
    let (terrain, dt) = (turn.scene.terrain, turn.dt);
    let trip = PathQuery { terrain, body, goal: goal + body.center_offset };
    let (mut way, is_direct) = (None, trip.is_direct());
    let heading = if is_direct {
        // Only the level's own walls can be gone around.
        let is_open = turn.scene.game.ray(body.center(), trip.goal).is_none();
        is_open
            .then_some(FollowStep { mark: Some((trip.goal, 0.0)), wish: None })
            .ok_or(NoRoute::Walled)
    } else {
        let way = way.insert(
            turn.mind
                .nav_state
                .as_ref()
                .and_then(|nav_state| nav_state.way.clone())
                .unwrap_or_default(),
        );
        let (clearance, _) =
            nav_cache(turn)?.clearance(terrain, body.size).ok_or_else(too_many_gaits)?;
        clearance.and_then(|clearance| trip.follow(clearance, way, dt))
    };
    if let Some(way) = way.as_ref().filter(|_| heading.is_ok()) {
        turn.mark(|| Mark::Route { steps: trip.along(way.corners_left()) });
    }
    if way.is_some() || turn.mind.nav_state.is_some() {
        turn.nav_state().way = way;
    }
    if let Ok(heading) = &heading {
        let velocity = heading.velocity(body, force.map(|force| force / body.mass), dt);
        match force {
            Some(most) => {
                turn.intent.force = finite(
                    turn.intent.force + steer::force_for(body, velocity, most, dt),
                    "follow",
                )?
            }
            None => turn.intent.velocity = Some(finite(velocity, "follow")?),
        }
        heading.wish.map(|wish| turn.ask(Request::Path(wish))).transpose()?;
    }
    let status = Status(if body.position.distance(goal) < 0.05 { "arrived" } else { "moving" });
    Ok(Searched {
        result: heading.map(|_| status),
        steps: PROBE_STEPS * if is_direct { 1 } else { 8 },
    })
}

fn walk(turn: &mut Turn, body: &Body, goal: Vec2) -> Asked<Status> {
    let (terrain, dt) = (turn.scene.terrain, turn.dt);
    let (mut nav_state, mut route) = (std::mem::take(turn.nav_state()), None);
    // The last call of a tick wins, so each starts from where the tick did.
    let before = turn.mind.nav_state.as_deref();
    (nav_state.traversal, nav_state.is_lining_up) =
        before.map_or((None, false), |before| (before.traversal, before.is_lining_up));
    let is_watched = turn.notes.is_some();
    let Searched { result, steps } = on_graph(turn, body, |router| {
        let progress = router.follow(terrain, body, &mut nav_state, goal, dt);
        if is_watched {
            let traversal = nav_state.traversal.map(|traversal| traversal.landing);
            let from = Body::new(0, traversal.unwrap_or(body.position));
            route = router.steps(terrain, &from, goal, false).ok();
        }
        progress
    })?;
    *turn.nav_state() = nav_state;
    if let Some(steps) = route {
        turn.mark(|| Mark::Route { steps });
    }
    let result = result.map(|progress| {
        let FollowProgress::Moving(drive) = progress else { return Status("arrived") };
        let given = |value: f32| (value != 0.0).then_some(value);
        (turn.intent.run, turn.intent.jump, turn.intent.climb) =
            (Some(drive.run), given(drive.jump), given(drive.climb));
        Status("moving")
    });
    Ok(Searched { result, steps })
}
