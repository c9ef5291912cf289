//! The rules by which a level of version 1 gives roles to names.
//!
//! Its `source` lists only the names that the designer gave, and leaves all others to the word lists here. These
//! rules are part of that file format, so they never change, whatever `guess` comes to propose.

use super::{
    decision::RoleDecision,
    raw::{COLLISION_SHAPES, Listing, MapName, NameKind, RawLevel, ShapeGroup},
};
use crate::level::{ImportRole, LevelSource, View};

const SOLID: &str = "solid wall block obstacle rock stone dirt brick metal terrain slope blocked impassable bodytypestatic";
const PLATFORM: &str = "oneway onewayplatform semisolid jumpthrough passthrough";
const LADDER: &str = "ladder climbable vine rope";
const HAZARD: &str = "hazard spike lava lethal deadly danger acid kill killzone";
const ENEMY: &str = "enemy enemies mob monster npc slime boss guard";
/// Words for what is not solid, even in a layer that is.
const PASSABLE: &str = "water liquid empty air";
/// The beginnings of the names of layers that are only for looks.
const DECOR: [&str; 6] = ["back", "bg", "fore", "front", "deco", "parallax"];
/// The terrain roles in order of precedence: of two that both fit, the earlier wins.
const TERRAIN: [ImportRole; 5] = [
    ImportRole::Hazard,
    ImportRole::Ladder,
    ImportRole::Platform,
    ImportRole::Costly,
    ImportRole::Solid,
];

/// Reduces a name to one word: `Walls 2`, `isLethal` and `kind=one_way` become `wall`, `lethal` and `oneway`.
fn normalize(name: &str) -> String {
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

/// Returns whether the normalized `name` is one of the space-separated `words`.
fn is_among(words: &str, name: &str) -> bool {
    let name = normalize(name);
    words.split(' ').any(|word| word == name)
}

/// Names, each with the text that version 1 matches it by. A parallax layer's title has no suffix in that text.
type MatchedNames<'a> = Vec<(&'a str, &'a MapName)>;

/// The rules of version 1, applied to one map.
pub(super) struct FirstVersionRules<'a> {
    pub raw: &'a RawLevel,
    pub source: &'a LevelSource,
    pub view: View,
}

impl<'a> FirstVersionRules<'a> {
    /// Returns the role of a group, which also holds for all its collision shapes.
    pub fn decide(&self, group: &'a ShapeGroup) -> Option<RoleDecision<'a>> {
        let group_names = self.group_names(group);
        let layer_names = self.layer_names(group);
        if !group.is_point()
            && let Some(terrain) = self.decide_terrain(group, &group_names, &layer_names)
        {
            return Some(terrain);
        }
        decide_marker(group, &group_names, &layer_names)
    }

    fn group_names(&self, group: &'a ShapeGroup) -> MatchedNames<'a> {
        // The fields of LDtk's entities do not count as names in this version.
        let is_name =
            |name: &&MapName| name.kind == NameKind::Identity || !self.raw.has_grid_per_layer;
        let mut names: Vec<&MapName> = group.names.iter().filter(is_name).collect();
        let collider_classes = group.colliders.iter().map(|collider| {
            let mut identities =
                collider.names.iter().filter(|name| name.kind == NameKind::Identity);
            identities.rfind(|name| name.listing == Listing::Always)
        });
        // A class that all of a tile's collision shapes share counts as the tile's.
        let shared = collider_classes.reduce(|a, b| if a == b { a } else { None });
        if let Some(shared_class) = shared {
            names.extend(shared_class);
            names.push(&COLLISION_SHAPES);
        }
        names.into_iter().map(|name| (name.text.as_str(), name)).collect()
    }

    /// Returns the names of the group's layer, and of the group layers around it.
    fn layer_names(&self, group: &ShapeGroup) -> MatchedNames<'a> {
        let mut names = MatchedNames::new();
        for layer in self.raw.layer_and_parents(group.layer) {
            for name in &layer.names {
                let is_title = layer.title().is_some_and(|title| title == name);
                names.push((if is_title { &layer.name } else { &name.text }, name));
            }
        }
        names
    }

    /// Returns whether the word lists give `name` this terrain role, without the designer having listed it.
    fn is_obvious(&self, role: ImportRole, name: &str, is_of_tile_layer: bool) -> bool {
        match role {
            ImportRole::Hazard => is_among(HAZARD, name),
            ImportRole::Ladder => is_among(LADDER, name),
            ImportRole::Platform => {
                is_among(PLATFORM, name) || (!is_of_tile_layer && is_among("platform", name))
            }
            ImportRole::Solid => {
                let is_ground = self.view == View::Platformer && is_of_tile_layer;
                is_among(SOLID, name)
                    || (normalize(name).starts_with("colli") && !name.contains('='))
                    || (is_ground && is_among("ground platform", name))
            }
            _ => false,
        }
    }

    /// Returns the terrain role of a group, if it has one.
    ///
    /// The group's names come before its layer's.
    /// Within each, a name that the designer gave comes before an obvious one.
    fn decide_terrain(
        &self,
        group: &ShapeGroup,
        group_names: &MatchedNames<'a>,
        layer_names: &MatchedNames<'a>,
    ) -> Option<RoleDecision<'a>> {
        let first_fitting = |names: &MatchedNames<'a>, fits: &dyn Fn(ImportRole, &str) -> bool| {
            TERRAIN.into_iter().find_map(|role| {
                let (_, name) = names.iter().find(|(text, _)| fits(role, text))?;
                Some(RoleDecision { role, name })
            })
        };
        let given = |names| {
            first_fitting(names, &|role, text| {
                self.source
                    .names(role)
                    .iter()
                    .any(|listed| listed.to_lowercase() == text.to_lowercase())
            })
        };
        // A property that is false rules out the role that it would have had.
        let denied_keys = || {
            group_names
                .iter()
                .chain(layer_names)
                .filter_map(|(text, _)| text.strip_suffix("=false"))
        };
        let can_be_guessed = |role| {
            self.source.names(role).is_empty()
                && !denied_keys().any(|key| self.is_obvious(role, key, false))
        };
        let obvious = |names, is_of_tile_layer| {
            first_fitting(names, &|role, text| {
                !text.ends_with("=false")
                    && self.is_obvious(role, text, is_of_tile_layer)
                    && can_be_guessed(role)
            })
        };
        let is_decor = self.raw.layers[group.layer].is_automatic
            || layer_names
                .iter()
                .any(|(text, _)| DECOR.iter().any(|start| normalize(text).starts_with(start)));

        let is_solid = |decision: &RoleDecision| decision.role == ImportRole::Solid;
        let mut by_layer = given(layer_names);
        if by_layer.is_none() && !is_decor {
            by_layer = obvious(layer_names, group.entity.is_none());
        }

        let mut obvious_in_group = None;
        if !is_decor || by_layer.is_some() {
            // A tile that collides, in a layer of lava, is lava.
            obvious_in_group = obvious(group_names, false)
                .filter(|decision| !is_solid(decision) || by_layer.as_ref().is_none_or(is_solid));
        }

        // Lava that collides is still lava.
        let given_in_group = given(group_names).filter(|decision| {
            !is_solid(decision)
                || obvious_in_group.is_none_or(|obvious| obvious.name == decision.name)
        });

        let is_passable = group_names.iter().any(|(text, _)| is_among(PASSABLE, text));
        let by_layer = by_layer.filter(|decision| !is_passable || !is_solid(decision));
        given_in_group.or(obvious_in_group).or(by_layer)
    }
}

/// Returns what an entity stands for. A point with no name goes by its layer's names.
fn decide_marker<'a>(
    group: &ShapeGroup,
    group_names: &MatchedNames<'a>,
    layer_names: &MatchedNames<'a>,
) -> Option<RoleDecision<'a>> {
    let is_named = group.entity.as_ref()?.label.is_some();
    if !is_named && !group.is_point() {
        return None;
    }
    let names = if is_named { group_names } else { layer_names };

    let contains = |names: &MatchedNames, words: &str| {
        let mut texts =
            names.iter().map(|(text, _)| text.to_lowercase()).filter(|text| !text.contains('='));
        texts.any(|text| words.split(' ').any(|word| text.contains(word)))
    };
    let has_word =
        |names: &MatchedNames, words: &str| names.iter().any(|(text, _)| is_among(words, text));
    let is_with_enemies = contains(layer_names, ENEMY);
    let is_start = has_word(names, "start startpoint spawn spawnpoint") && !is_with_enemies;
    let role = if contains(names, "player hero") || is_start {
        ImportRole::Player
    } else if contains(names, ENEMY) || has_word(names, "spawner") {
        ImportRole::Enemy
    } else if contains(names, "portal teleport warp door") {
        ImportRole::Portal
    } else if contains(names, "node waypoint location patrol exit goal") {
        ImportRole::Node
    } else if is_with_enemies || has_word(layer_names, "spawner") {
        ImportRole::Enemy
    } else if is_named {
        ImportRole::Tagged
    } else {
        return None;
    };
    Some(RoleDecision { role, name: names.first()?.1 })
}
