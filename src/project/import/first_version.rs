//! What a `source` of version 1 means. It lists only the names that the designer gave, and leaves all others to
//! the rules here. Those rules are part of that format, so they never change, whatever `guess` comes to propose.

use super::{
    raw::{COLLISION_SHAPES, Listing, Name, NameKind, RawLevel, ShapeGroup},
    resolver::Decision,
};
use crate::level::{LevelSource, Role, View};

const SOLID: &str = "solid wall block obstacle rock stone dirt brick metal terrain slope blocked impassable bodytypestatic";
const PLATFORM: &str = "oneway onewayplatform semisolid jumpthrough passthrough";
const LADDER: &str = "ladder climbable vine rope";
const HAZARD: &str = "hazard spike lava lethal deadly danger acid kill killzone";
const ENEMY: &str = "enemy enemies mob monster npc slime boss guard";
/// What is not solid, even in a layer that is.
const PASSABLE: &str = "water liquid empty air";
/// How the names of layers that are only for looks begin.
const DECOR: [&str; 6] = ["back", "bg", "fore", "front", "deco", "parallax"];
/// Of two that fit alike, the earlier wins.
const TERRAIN: [Role; 5] = [Role::Hazard, Role::Ladder, Role::Platform, Role::Costly, Role::Solid];

/// `Walls 2`, `isLethal` and `kind=one_way` are `wall`, `lethal` and `oneway`.
fn plain(name: &str) -> String {
    let is_kind = |key: &str| {
        ["type", "kind", "class", "collision", "collider"].contains(&&*key.to_lowercase())
    };
    let name = name.split_once('=').filter(|(key, _)| is_kind(key)).map_or(name, |(_, word)| word);
    let name = name
        .strip_prefix("is")
        .filter(|rest| rest.starts_with(|c: char| c.is_uppercase() || c == '_'))
        .unwrap_or(name);
    let letters: String = name.to_lowercase().chars().filter(char::is_ascii_alphabetic).collect();
    letters.trim_end_matches("layer").trim_end_matches("level").trim_end_matches('s').to_owned()
}

fn is_among(words: &str, name: &str) -> bool {
    let name = plain(name);
    words.split(' ').any(|word| word == name)
}

/// Each name with the text that version 1 knows it by.
type Names<'a> = Vec<(&'a str, &'a Name)>;

pub(super) struct FirstVersion<'a> {
    pub raw: &'a RawLevel,
    pub source: &'a LevelSource,
    pub view: View,
}

impl<'a> FirstVersion<'a> {
    /// One decision holds for a group and all its collision shapes.
    pub fn decide(&self, group: &'a ShapeGroup) -> Option<Decision<'a>> {
        let (own, layer) = (self.own_names(group), self.layer_names(group));
        let terrain = self.terrain(group, &own, &layer).filter(|_| !group.is_point());
        terrain.or_else(|| marker(group, &own, &layer))
    }

    fn own_names(&self, group: &'a ShapeGroup) -> Names<'a> {
        // The fields of LDtk's entities are no names in this version.
        let counts = |name: &&Name| name.kind == NameKind::Identity || !self.raw.has_grid_per_layer;
        let mut names: Vec<&Name> = group.names.iter().filter(counts).collect();
        let of_shapes = group.colliders.iter().map(|collider| {
            let mut identities =
                collider.names.iter().filter(|name| name.kind == NameKind::Identity);
            identities.rfind(|name| name.listing == Listing::Always)
        });
        // A class that all its collision shapes share is the tile's.
        let shared = of_shapes.reduce(|a, b| a.filter(|_| a == b));
        names.extend(shared.flatten());
        names.extend(shared.map(|_| &*COLLISION_SHAPES));
        names.into_iter().map(|name| (name.text.as_str(), name)).collect()
    }

    fn layer_names(&self, group: &ShapeGroup) -> Names<'a> {
        let mut names = Names::new();
        for layer in self.raw.nesting(group.layer) {
            for name in &layer.names {
                let is_title = layer.title().is_some_and(|title| title == name);
                names.push((if is_title { &layer.name } else { &name.text }, name));
            }
        }
        names
    }

    fn is_obvious(&self, role: Role, name: &str, is_of_tile_layer: bool) -> bool {
        match role {
            Role::Hazard => is_among(HAZARD, name),
            Role::Ladder => is_among(LADDER, name),
            Role::Platform => {
                is_among(PLATFORM, name) || (!is_of_tile_layer && is_among("platform", name))
            }
            Role::Solid => {
                let is_ground = self.view == View::Platformer && is_of_tile_layer;
                is_among(SOLID, name)
                    || (plain(name).starts_with("colli") && !name.contains('='))
                    || (is_ground && is_among("ground platform", name))
            }
            _ => false,
        }
    }

    /// A group's own names come before its layer's, and for each, one that was given before one that is obvious.
    fn terrain(
        &self,
        group: &ShapeGroup,
        own: &Names<'a>,
        layer: &Names<'a>,
    ) -> Option<Decision<'a>> {
        let first = |names: &Names<'a>, fits: &dyn Fn(Role, &str) -> bool| {
            TERRAIN.into_iter().find_map(|role| {
                let (_, name) = names.iter().find(|(text, _)| fits(role, text))?;
                Some(Decision { role, name })
            })
        };
        let given = |names| {
            first(names, &|role, text| {
                self.source
                    .names(role)
                    .iter()
                    .any(|listed| listed.to_lowercase() == text.to_lowercase())
            })
        };
        // A property that is false rules out the role that it would have had.
        let denied = || own.iter().chain(layer).filter_map(|(text, _)| text.strip_suffix("=false"));
        let is_open = |role| {
            self.source.names(role).is_empty()
                && !denied().any(|key| self.is_obvious(role, key, false))
        };
        let obvious = |names, is_of_tile_layer| {
            first(names, &|role, text| {
                !text.ends_with("=false")
                    && self.is_obvious(role, text, is_of_tile_layer)
                    && is_open(role)
            })
        };
        let is_decor = self.raw.layers[group.layer].is_automatic
            || layer
                .iter()
                .any(|(text, _)| DECOR.iter().any(|start| plain(text).starts_with(start)));
        let of_layer =
            given(layer).or_else(|| obvious(layer, group.entity.is_none()).filter(|_| !is_decor));
        let is_solid = |decision: &Decision| decision.role == Role::Solid;
        // A tile that collides, in a layer of lava, is lava.
        let of_own = obvious(own, false)
            .filter(|_| !is_decor || of_layer.is_some())
            .filter(|own| !is_solid(own) || of_layer.as_ref().is_none_or(is_solid));
        // Lava that collides is lava still.
        let chosen = given(own)
            .filter(|chosen| !is_solid(chosen) || of_own.is_none_or(|own| own.name == chosen.name));
        let is_passable = own.iter().any(|(text, _)| is_among(PASSABLE, text));
        chosen.or(of_own).or(of_layer.filter(|layer| !is_passable || !is_solid(layer)))
    }
}

/// What an entity stands for. A nameless point goes by its layer's names.
fn marker<'a>(group: &ShapeGroup, own: &Names<'a>, layer: &Names<'a>) -> Option<Decision<'a>> {
    let is_named = group.entity.as_ref()?.label.is_some();
    let names = if is_named { own } else { Some(layer).filter(|_| group.is_point())? };
    let contains = |names: &Names, words: &str| {
        let mut texts =
            names.iter().map(|(text, _)| text.to_lowercase()).filter(|text| !text.contains('='));
        texts.any(|text| words.split(' ').any(|word| text.contains(word)))
    };
    let is = |names: &Names, words: &str| names.iter().any(|(text, _)| is_among(words, text));
    let is_with_enemies = contains(layer, ENEMY);
    let is_start = is(names, "start startpoint spawn spawnpoint") && !is_with_enemies;
    let role = if contains(names, "player hero") || is_start {
        Role::Player
    } else if contains(names, ENEMY) || is(names, "spawner") {
        Role::Enemy
    } else if contains(names, "portal teleport warp door") {
        Role::Portal
    } else if contains(names, "node waypoint location patrol exit goal") {
        Role::Node
    } else if is_with_enemies || is(layer, "spawner") {
        Role::Enemy
    } else if is_named {
        Role::Tagged
    } else {
        return None;
    };
    Some(Decision { role, name: names.first()?.1 })
}
