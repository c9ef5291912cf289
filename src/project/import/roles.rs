//! What the names in a level mean.

use super::sheet::Heap;
use crate::model::{Origin, Role, View};

const SOLID: &str = "solid wall block obstacle rock stone dirt brick metal terrain slope blocked impassable bodytypestatic";
const PLATFORM: &str = "oneway onewayplatform semisolid jumpthrough passthrough";
const LADDER: &str = "ladder climbable vine rope";
const HAZARD: &str = "hazard spike lava lethal deadly danger acid kill killzone";
/// What is not solid, even in a layer that is.
const PASSABLE: &str = "water liquid empty air";
/// How the names of layers that are only for looks begin.
const DECOR: [&str; 6] = ["back", "bg", "fore", "front", "deco", "parallax"];

/// `Walls 2`, `isLethal` and `kind=one_way` are `wall`, `lethal` and `oneway`.
fn plain(name: &str) -> String {
    let name = name
        .split_once('=')
        .filter(|(key, _)| {
            ["type", "kind", "class", "collision", "collider"].contains(&&*key.to_lowercase())
        })
        .map_or(name, |(_, word)| word);
    let name = name
        .strip_prefix("is")
        .filter(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '_'))
        .unwrap_or(name);
    let letters: String = name.to_lowercase().chars().filter(char::is_ascii_alphabetic).collect();
    letters.trim_end_matches("layer").trim_end_matches("level").trim_end_matches('s').to_owned()
}

fn is_among(words: &str, name: &str) -> bool {
    words.split(' ').any(|word| word == plain(name))
}

fn is_obvious(role: Role, name: &str, view: View, is_tile_layer: bool) -> bool {
    let is_sideways = view == View::Platformer;
    match role {
        Role::Hazard => is_among(HAZARD, name),
        Role::Ladder => is_among(LADDER, name),
        Role::Platform => {
            is_among(PLATFORM, name) || (!is_tile_layer && is_among("platform", name))
        }
        Role::Costly => false,
        Role::Solid => {
            is_among(SOLID, name)
                || (plain(name).starts_with("colli") && !name.contains('='))
                || (is_sideways && is_tile_layer && is_among("ground platform", name))
        }
    }
}

/// A heap's role, and the name that gave it. Its own names come before its layer's, and for each,
/// one that the designer gave comes before one that is obvious.
pub(super) fn role_of<'a>(heap: &'a Heap, origin: &Origin, view: View) -> Option<(Role, &'a str)> {
    let given = |names: &'a [String]| {
        origin.lists().into_iter().find_map(|(role, _, list)| {
            Some((
                role,
                names
                    .iter()
                    .find(|name| {
                        !heap.denied.contains(name)
                            && list.iter().any(|own| own.to_lowercase() == name.to_lowercase())
                    })?
                    .as_str(),
            ))
        })
    };
    let is_denied = |role| heap.denied.iter().any(|name| is_obvious(role, name, view, false));
    let obvious = |names: &'a [String], is_tile_layer: bool| {
        let open = origin
            .lists()
            .into_iter()
            .filter(|(role, _, list)| list.is_empty() && !is_denied(*role));
        open.into_iter().find_map(|(role, ..)| {
            Some((
                role,
                names.iter().find(|name| is_obvious(role, name, view, is_tile_layer))?.as_str(),
            ))
        })
    };
    let is_decor = heap.is_decor
        || heap.layer.iter().any(|name| DECOR.iter().any(|start| plain(name).starts_with(start)));
    let is_passable = heap.names.iter().any(|name| is_among(PASSABLE, name));
    let layer = given(&heap.layer)
        .or_else(|| obvious(&heap.layer, heap.thing.is_none()).filter(|_| !is_decor));
    let own = obvious(&heap.names, false).filter(|_| !is_decor || layer.is_some());
    // A tile that collides, in a layer of lava, is lava.
    let own = own.filter(|(role, _)| {
        *role != Role::Solid || layer.is_none_or(|(role, _)| role == Role::Solid)
    });
    // Lava that collides is lava still.
    let chosen = given(&heap.names)
        .filter(|(role, name)| *role != Role::Solid || own.is_none_or(|(_, other)| other == *name));
    chosen.or(own).or(layer.filter(|(role, _)| !is_passable || *role != Role::Solid))
}

/// What an entity or an object that is no part of the ground stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Part {
    Player,
    Enemy,
    Node,
    Portal,
    Body,
}

pub(super) fn part_of(names: &[String], layer: &[String]) -> Part {
    const ENEMY: &str = "enemy enemies mob monster npc slime boss guard";
    let has = |names: &[String], words: &str| {
        let mut names = names.iter().filter(|name| !name.contains('='));
        names.any(|name| words.split(' ').any(|word| name.to_lowercase().contains(word)))
    };
    let is = |names: &[String], words: &str| names.iter().any(|name| is_among(words, name));
    let is_with_enemies = has(layer, ENEMY);
    match () {
        () if has(names, "player hero") => Part::Player,
        () if is(names, "start startpoint spawn spawnpoint") && !is_with_enemies => Part::Player,
        () if has(names, ENEMY) || is(names, "spawner") => Part::Enemy,
        () if has(names, "portal teleport warp door") => Part::Portal,
        () if has(names, "node waypoint location patrol exit goal") => Part::Node,
        () if is_with_enemies || is(layer, "spawner") => Part::Enemy,
        () => Part::Body,
    }
}
