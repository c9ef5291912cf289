//! What is badly placed in a level. The level still plays, without those things.

use glam::Vec2;

use super::{
    Gait, Graph,
    platformer::graph::{NODE_HOVER, floor_under},
};
use crate::{
    diagnostic::ValidationErrors,
    level::{Level, View},
    space::{ColliderKind, Terrain},
};

/// The nodes, spawns and portals that lie outside the level's bounds, where no body goes.
pub(crate) fn beyond_the_edge(level: &Level) -> ValidationErrors {
    let nodes =
        level.nodes.iter().enumerate().map(|(index, node)| (format!("nodes/{index}/at"), node.at));
    let spawns = level
        .spawns
        .iter()
        .enumerate()
        .map(|(index, spawn)| (format!("spawns/{index}/at"), spawn.at));
    let portals = level
        .portals
        .iter()
        .enumerate()
        .map(|(index, portal)| (format!("portals/{index}/to"), portal.to));
    let mut errors = ValidationErrors::default();
    for (path, _) in
        nodes.chain(spawns).chain(portals).filter(|(_, at)| !level.is_within_bounds(*at))
    {
        let help = "move it inside, or add a rectangle around it to `bounds`";
        errors.add(
            path,
            "this is beyond the level's edge, where no body goes",
            Some(help.to_owned()),
        );
    }
    errors
}

pub(crate) fn placement_errors(terrain: &Terrain) -> ValidationErrors {
    let (level, size, mut errors) =
        (terrain.level(), Gait::default().size, ValidationErrors::default());
    // Just above it, so that the seam between two walls is inside and the top of one is not.
    let is_walled = |point: Vec2| {
        level.is_within_bounds(point)
            && terrain.solid_at(Vec2::splat(0.004), point + Vec2::Y * 0.01).is_some()
            && terrain
                .clear_spot(Vec2::splat(0.004), point)
                .is_none_or(|spot| spot.distance(point) > 0.01)
    };
    let has_floor =
        |point, reach| level.view == View::TopDown || floor_under(terrain, point, reach).is_some();
    let mut add = |path: String, message: String, help: &str| {
        errors.add(path, message, Some(help.to_owned()))
    };
    for (index, node) in level.nodes.iter().enumerate() {
        let (path, name) = (format!("nodes/{index}/at"), &node.name);
        if is_walled(node.at) {
            add(
                path,
                format!("the node `{name}` is inside a wall"),
                "move it onto the wall's surface",
            );
        } else if !has_floor(node.at, NODE_HOVER) {
            add(
                path,
                format!("the node `{name}` is in mid-air"),
                "a node is where feet stand: put it on a floor",
            );
        }
    }
    for (index, portal) in level.portals.iter().enumerate() {
        if is_walled(portal.to)
            || (terrain.has_gravity() && terrain.exit(size, portal.to).is_none())
        {
            let message = format!("portal {} leads into a wall", index + 1);
            add(
                format!("portals/{index}/to"),
                message,
                "`to` is where feet come out, with room above for a body",
            );
        }
        if !has_floor(portal.to, 2e6) {
            add(
                format!("portals/{index}/to"),
                format!("portal {} comes out over nothing", index + 1),
                "put `to` on or over a floor",
            );
        }
        if is_walled(portal.from) {
            let message = format!("portal {} stands inside a wall", index + 1);
            add(format!("portals/{index}/from"), message, "`from` is the foot of its door");
        }
    }
    for (index, spawn) in level.spawns.iter().enumerate() {
        let (path, number) = (format!("spawns/{index}/at"), index + 1);
        let floor = floor_under(terrain, spawn.at, 2e6);
        let burns = |floor: Vec2| {
            let mut near = terrain.near(size, floor, spawn.at).into_iter();
            near.any(|piece| {
                piece.kind == ColliderKind::Hazard
                    && piece.cross(size, spawn.at, floor - spawn.at).is_some()
            })
        };
        if is_walled(spawn.at) {
            add(path, format!("spawn {number} is inside a wall"), "move it into the open");
        } else if level.view == View::Platformer && floor.is_none_or(burns) {
            add(
                path,
                format!("spawn {number} has no floor that is safe to land on"),
                "put it on or over a floor",
            );
        }
    }
    for (index, ladder) in level.ladders.iter().enumerate() {
        let (foot, top) = (
            ladder.at + Vec2::Y * ladder.height.min(2.0) / 2.0,
            ladder.at + Vec2::Y * (ladder.height - 0.01),
        );
        if terrain.ray(foot, top).is_some() {
            add(
                format!("ladders/{index}"),
                format!("ladder {} runs into a wall", index + 1),
                "leave a gap, or use a one-way platform",
            );
        }
    }
    if !level.links.is_empty() {
        let graph = Graph::new(terrain, Gait::default());
        for index in graph.idle {
            let message = format!(
                "no link leads straight from the ledge of `{}` to that of `{}`",
                level.links[index].from, level.links[index].to
            );
            add(
                format!("links/{index}"),
                message,
                "to bar a walk, put both nodes on one flat floor",
            );
        }
        for (index, refusal) in graph.refused {
            let link = &level.links[index];
            let message = format!(
                "the link from `{}` to `{}` cannot be flown: {}",
                link.from, link.to, refusal.miss
            );
            add(
                format!("links/{index}"),
                message,
                "move its nodes, or give it a `jump` or a `speed` of its own",
            );
        }
    }
    errors
}
