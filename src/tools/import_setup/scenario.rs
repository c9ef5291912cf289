//! Writes a first scenario for a level that has just been imported, so that the designer can play it at once.

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

use glam::Vec2;

use super::{
    outcome::ImportOutcome,
    paths::{relative_path, write_new},
};
use crate::tools::scenario::ScenarioPaths;
use lurcher::{
    Body, Level, Scripts, View,
    nav::{ClearanceGrid, Gait, Graph, PlatformRouter, Terrain},
    project::{Location, spelling::is_named},
};

/// About how many navigation nodes, and how many scattered points, are tried as starting positions.
const MAX_CANDIDATES: usize = 48;
/// An enemy that started within this many meters of the player would be on top of the player.
const MIN_ENEMY_DISTANCE: f32 = 1.5;

/// Returns where a level's scenario goes.
///
/// For `levels/cave.ron` that is `cave.ron` in the folder above, and for a level elsewhere, `cave_play.ron` beside it.
pub(super) fn path_for(level: &Path) -> PathBuf {
    let file = Location::disk(level);
    let folder = file.parent();
    let stem = file.stem();
    let scenario = if is_named(folder.path(), "levels") {
        folder.parent().join(&format!("{stem}.ron"))
    } else if is_named(folder.canonical().path(), "levels") {
        folder.join(&format!("../{stem}.ron"))
    } else {
        folder.join(&format!("{stem}_play.ron"))
    };
    scenario.path().to_owned()
}

/// Writes the scenario, and the script that it uses if the project lacks that script.
pub(super) fn write(level_file: &Path, outcome: &mut ImportOutcome) -> io::Result<()> {
    let level = &outcome.level;
    let file = Location::disk(&outcome.scenario);
    let script = if level.view == View::Platformer { "stalker" } else { "tracker" };
    let player_spawn = first_spawn(level, "player");
    let (player_start, enemy_start) = choose_starts(&Terrain::new(level.clone()), player_spawn);

    let at = |point: Vec2| format!("at: ({:.2}, {:.2})", point.x, point.y);
    let mut player =
        if player_spawn.is_some() { "on: \"player\"".to_owned() } else { at(player_start) };
    if level.view == View::TopDown {
        player += ", radius: 0.4";
    }

    let mut enemies = Vec::new();
    if let Some(start) = enemy_start {
        enemies.push(format!("name: \"far\", script: {script:?}, {}", at(start)));
    }
    if first_spawn(level, "enemy").is_some() {
        enemies.push(format!("script: {script:?}, on: \"enemy\""));
    }
    outcome.has_no_enemy = enemies.is_empty();

    let text = format!(
        "(\n    version: 1,\n    level: {:?},\n    player: ({player}),\n    enemies: [\n{}    ],\n    pickups: [\n{}    ],\n)\n",
        relative_path(level_file, file.parent().path())?,
        list_items(&enemies),
        list_items(&pickups(level)),
    );
    write_new(&outcome.scenario, &text)?;
    outcome.written.push(outcome.scenario.clone());

    let name = format!("{script}.lua");
    let script_file = ScenarioPaths::beside(file).scripts.join(&name);
    let is_missing = |path: &&Path| !path.exists() && !path.with_extension("luau").exists();
    if let Some(path) = script_file.on_disk().filter(is_missing) {
        write_new(path, Scripts::built_in().text(&name).unwrap_or_default())?;
        outcome.written.push(path.to_owned());
    }
    Ok(())
}

/// Returns the position of the first spawn with this tag.
fn first_spawn(level: &Level, tag: &str) -> Option<Vec2> {
    let spawn = level.spawns.iter().find(|spawn| spawn.tags.iter().any(|other| other == tag))?;
    Some(spawn.at)
}

/// Returns the fields of a pickup for each tag of the spawns that are neither the player's nor an enemy's.
fn pickups(level: &Level) -> Vec<String> {
    let with_one_tag = level.spawns.iter().filter(|spawn| spawn.tags.len() == 1);
    let tags: BTreeSet<&str> = with_one_tag.map(|spawn| &*spawn.tags[0]).collect();
    let item_tags = tags.iter().filter(|tag| !["player", "enemy"].contains(tag));
    item_tags.map(|tag| format!("on: {tag:?}, tags: [{tag:?}]")).collect()
}

/// Returns the lines of a RON list of structs, given the fields of each.
fn list_items(items: &[String]) -> String {
    items.iter().map(|fields| format!("        ({fields}),\n")).collect()
}

/// Returns a start for the player, and the farthest position from which an enemy can reach it, if there is one.
///
/// The player starts at `player_spawn`, or else at the position that the most others lead to.
fn choose_starts(terrain: &Terrain, player_spawn: Option<Vec2>) -> (Vec2, Option<Vec2>) {
    let gait = Gait::default();
    let mut router = PlatformRouter::new(Graph::new(terrain, gait).into());
    let clearance = if terrain.has_gravity() {
        None
    } else {
        ClearanceGrid::new(terrain, Vec2::splat(0.8)).ok()
    };

    let nodes = router.graph().nodes();
    let mut candidates: Vec<Vec2> =
        nodes.iter().step_by(nodes.len() / MAX_CANDIDATES + 1).map(|node| node.at).collect();
    // A floor with no jump to it or from it has no nodes, so scattered points are tried too.
    if terrain.has_gravity() || clearance.is_some() {
        candidates.extend(scattered_open_points(terrain, gait.size).take(MAX_CANDIDATES));
    }
    // The roof of a closed map is a floor too, but is not part of the game, unless there is nothing else.
    let (_, max) = terrain.bounds().unwrap_or_default();
    let is_roof = |at: &Vec2| player_spawn.is_none() && at.y >= max.y && terrain.has_gravity();
    if !candidates.iter().all(is_roof) {
        candidates.retain(|at| !is_roof(at));
    }

    let mut has_route = |from: Vec2, to: Vec2| match &clearance {
        Some(clearance) => clearance.connected_cells(terrain, from, to).is_ok(),
        None => router.cost(terrain, &Body::new(0, from), to).is_ok(),
    };
    let player = player_spawn.unwrap_or_else(|| {
        let routes_to = |to: &Vec2| candidates.iter().filter(|from| has_route(**from, *to)).count();
        candidates.iter().copied().max_by_key(routes_to).unwrap_or_default()
    });
    let enemy = candidates
        .into_iter()
        .filter(|from| from.distance(player) > MIN_ENEMY_DISTANCE && has_route(*from, player))
        .max_by_key(|from| from.distance(player).to_bits());
    (player, enemy)
}

/// Returns points all over the level at which a body fits. From the side, they are dropped onto floors.
fn scattered_open_points(terrain: &Terrain, walker_size: Vec2) -> impl Iterator<Item = Vec2> {
    /// The step of the R2 sequence, whose multiples cover a square evenly.
    const R2_STEP: Vec2 = Vec2::new(0.754_877, 0.569_84);

    let (min, max) = terrain.bounds().unwrap_or_default();
    let is_open = move |center: Vec2, size: Vec2| terrain.is_clear(size, center, center, |_| true);
    (1..1000_u16).filter_map(move |step| {
        let point = (min + (max - min) * (R2_STEP * f32::from(step)).fract()).floor() + 0.5;
        if terrain.has_gravity() {
            let feet = terrain.floor_below(walker_size, point + Vec2::Y, 1e4)?;
            is_open(feet + Vec2::Y * walker_size.y / 2.0, walker_size).then_some(feet)
        } else {
            is_open(point, Vec2::ONE).then_some(point)
        }
    })
}
