//! Checks that a level's nodes, portals, spawns, ladders and hand-made links are placed where a
//! body can use them. A level that fails these checks still plays, without the parts that are
//! misplaced.

use glam::Vec2;

use super::{
    Gait, Graph,
    platformer::{MAX_NODE_HEIGHT, floor_under},
};
use crate::{
    diagnostic::ValidationErrors,
    level::{Level, View},
    space::{ColliderKind, Terrain},
};

/// A distance in meters that is greater than the height of any level.
const ANY_DEPTH: f32 = 2e6;

/// Returns an error for each node, spawn and portal exit that lies outside the level's bounds,
/// where no body goes.
pub(crate) fn out_of_bounds_errors(level: &Level) -> ValidationErrors {
    let mut errors = ValidationErrors::default();
    let mut check = |path: String, point: Vec2| {
        if !level.is_within_bounds(point) {
            let help = "move it inside, or add a rectangle around it to `bounds`";
            report(&mut errors, path, "this is beyond the level's edge, where no body goes", help);
        }
    };
    for (index, node) in level.nodes.iter().enumerate() {
        check(format!("nodes/{index}/at"), node.at);
    }
    for (index, spawn) in level.spawns.iter().enumerate() {
        check(format!("spawns/{index}/at"), spawn.at);
    }
    for (index, portal) in level.portals.iter().enumerate() {
        check(format!("portals/{index}/to"), portal.to);
    }
    errors
}

/// Returns an error for each part of the level that a body of the default gait cannot use.
pub(crate) fn placement_errors(terrain: &Terrain) -> ValidationErrors {
    let mut errors = ValidationErrors::default();
    check_nodes(terrain, &mut errors);
    check_portals(terrain, &mut errors);
    check_spawns(terrain, &mut errors);
    check_ladders(terrain, &mut errors);
    check_hand_links(terrain, &mut errors);
    errors
}

fn check_nodes(terrain: &Terrain, errors: &mut ValidationErrors) {
    for (index, node) in terrain.level().nodes.iter().enumerate() {
        let path = format!("nodes/{index}/at");
        if is_inside_wall(terrain, node.at) {
            let message = format!("the node `{}` is inside a wall", node.name);
            report(errors, path, message, "move it onto the wall's surface");
        } else if !has_floor(terrain, node.at, MAX_NODE_HEIGHT) {
            let message = format!("the node `{}` is in mid-air", node.name);
            report(errors, path, message, "a node is where feet stand: put it on a floor");
        }
    }
}

fn check_portals(terrain: &Terrain, errors: &mut ValidationErrors) {
    let size = Gait::default().size;
    for (index, portal) in terrain.level().portals.iter().enumerate() {
        let number = index + 1;
        if is_inside_wall(terrain, portal.to)
            || (terrain.has_gravity() && terrain.fit_portal_exit(size, portal.to).is_none())
        {
            let message = format!("portal {number} leads into a wall");
            let help = "`to` is where feet come out, with room above for a body";
            report(errors, format!("portals/{index}/to"), message, help);
        }
        if !has_floor(terrain, portal.to, ANY_DEPTH) {
            let message = format!("portal {number} comes out over nothing");
            report(errors, format!("portals/{index}/to"), message, "put `to` on or over a floor");
        }
        if is_inside_wall(terrain, portal.from) {
            let message = format!("portal {number} stands inside a wall");
            let help = "`from` is the foot of its door";
            report(errors, format!("portals/{index}/from"), message, help);
        }
    }
}

fn check_spawns(terrain: &Terrain, errors: &mut ValidationErrors) {
    for (index, spawn) in terrain.level().spawns.iter().enumerate() {
        let path = format!("spawns/{index}/at");
        let number = index + 1;
        if is_inside_wall(terrain, spawn.at) {
            let message = format!("spawn {number} is inside a wall");
            report(errors, path, message, "move it into the open");
        } else if terrain.has_gravity() && !lands_safely(terrain, spawn.at) {
            let message = format!("spawn {number} has no floor that is safe to land on");
            report(errors, path, message, "put it on or over a floor");
        }
    }
}

fn check_ladders(terrain: &Terrain, errors: &mut ValidationErrors) {
    for (index, ladder) in terrain.level().ladders.iter().enumerate() {
        // The test starts up to a meter above the foot, which may be sunk in the floor.
        let bottom = ladder.at + Vec2::Y * ladder.height.min(2.0) / 2.0;
        let top = ladder.at + Vec2::Y * (ladder.height - 0.01);
        if terrain.ray(bottom, top).is_some() {
            let message = format!("ladder {} runs into a wall", index + 1);
            let help = "leave a gap, or use a one-way platform";
            report(errors, format!("ladders/{index}"), message, help);
        }
    }
}

fn check_hand_links(terrain: &Terrain, errors: &mut ValidationErrors) {
    let links = &terrain.level().links;
    if links.is_empty() {
        return;
    }
    let graph = Graph::new(terrain, Gait::default());
    for index in graph.needless_forbids() {
        let message = format!(
            "no link leads straight from the ledge of `{}` to that of `{}`",
            links[index].from, links[index].to
        );
        let help = "to bar a walk, put both nodes on one flat floor";
        report(errors, format!("links/{index}"), message, help);
    }
    for (index, rejection) in graph.failed_hand_links() {
        let message = format!(
            "the link from `{}` to `{}` cannot be flown: {}",
            links[index].from, links[index].to, rejection.reason
        );
        let help = "move its nodes, or give it a `jump` or a `speed` of its own";
        report(errors, format!("links/{index}"), message, help);
    }
}

fn report(errors: &mut ValidationErrors, path: String, message: impl Into<String>, help: &str) {
    errors.add(path, message.into(), Some(help.to_owned()));
}

/// Returns whether `point` is inside a solid, and not only on its surface.
fn is_inside_wall(terrain: &Terrain, point: Vec2) -> bool {
    const PROBE_SIZE: Vec2 = Vec2::splat(0.004);
    // The probe is just above the point, so that the seam between two walls counts as inside and
    // the top of a wall does not.
    terrain.level().is_within_bounds(point)
        && terrain.solid_at(PROBE_SIZE, point + Vec2::Y * 0.01).is_some()
        && terrain
            .nearest_free_position(PROBE_SIZE, point)
            .is_none_or(|clear| clear.distance(point) > 0.01)
}

/// Returns whether there is a floor within `max_depth` meters under `point`. From above, there
/// always is.
fn has_floor(terrain: &Terrain, point: Vec2, max_depth: f32) -> bool {
    terrain.level().view == View::TopDown || floor_under(terrain, point, max_depth).is_some()
}

/// Returns whether a body that falls from `start` reaches a floor without touching a hazard.
fn lands_safely(terrain: &Terrain, start: Vec2) -> bool {
    let size = Gait::default().size;
    let Some(floor) = floor_under(terrain, start, ANY_DEPTH) else { return false };
    !terrain.colliders_near(size, floor, start).iter().any(|collider| {
        collider.kind == ColliderKind::Hazard
            && collider.sweep(size, start, floor - start).is_some()
    })
}
