//! A first scenario for a level that has just been imported.

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

use glam::Vec2;

use super::{ImportOutcome, relative, write_new};
use crate::tools::scenario::ScenarioPaths;
use lurcher::{
    Body, Scripts, View,
    nav::{ClearanceGrid, Gait, Graph, PlatformRouter, Terrain},
    project::{Location, spelling::is_named},
};

/// How many places of each kind are tried for the player, and for an enemy.
const TRIED: usize = 48;
/// Meters from the player within which an enemy would be on top of it.
const TOO_NEAR: f32 = 1.5;

/// Above a `levels` folder it has the level's name, and elsewhere it is beside it.
pub(super) fn path_for(level: &Path) -> PathBuf {
    let file = Location::disk(level);
    let (folder, stem) = (file.parent(), file.stem());
    let scenario = if is_named(folder.path(), "levels") {
        folder.parent().join(&format!("{stem}.ron"))
    } else if is_named(folder.canonical().path(), "levels") {
        folder.join(&format!("../{stem}.ron"))
    } else {
        folder.join(&format!("{stem}_play.ron"))
    };
    scenario.path().to_owned()
}

/// Writes the scenario, and the script that it uses if the project lacks that.
pub(super) fn write(level_file: &Path, outcome: &mut ImportOutcome) -> io::Result<()> {
    let (level, file) = (&outcome.level, Location::disk(&outcome.scenario));
    let script = if level.view == View::Platformer { "stalker" } else { "tracker" };
    let first =
        |tag: &str| level.spawns.iter().find(|spawn| spawn.tags.iter().any(|own| own == tag));
    let (start, far) = places(&Terrain::new(level.clone()), first("player").map(|spawn| spawn.at));
    let at = |point: Vec2| format!("at: ({:.2}, {:.2})", point.x, point.y);
    let enemies = [
        far.map(|far| format!("name: \"far\", script: {script:?}, {}", at(far))),
        first("enemy").map(|_| format!("script: {script:?}, on: \"enemy\"")),
    ];
    outcome.has_no_enemy = enemies.iter().all(Option::is_none);
    let with_one_tag = level.spawns.iter().filter(|spawn| spawn.tags.len() == 1);
    let tags: BTreeSet<&str> = with_one_tag.map(|spawn| &*spawn.tags[0]).collect();
    let pickups = (tags.iter().filter(|tag| !["player", "enemy"].contains(tag)))
        .map(|tag| format!("on: {tag:?}, tags: [{tag:?}]"));
    let list = |items: Vec<String>| {
        items.iter().map(|item| format!("        ({item}),\n")).collect::<String>()
    };
    let text = format!(
        "(\n    version: 1,\n    level: {:?},\n    player: ({}{}),\n    enemies: [\n{}    ],\n    pickups: [\n{}    ],\n)\n",
        relative(level_file, file.parent().path())?,
        first("player").map_or(at(start), |_| "on: \"player\"".to_owned()),
        if level.view == View::TopDown { ", radius: 0.4" } else { "" },
        list(enemies.into_iter().flatten().collect()),
        list(pickups.collect()),
    );
    write_new(&outcome.scenario, &text)?;
    outcome.written.push(outcome.scenario.clone());

    let name = format!("{script}.lua");
    let own = ScenarioPaths::beside(file).scripts.join(&name);
    let is_missing = |path: &&Path| !path.exists() && !path.with_extension("luau").exists();
    if let Some(path) = own.on_disk().filter(is_missing) {
        write_new(path, Scripts::built_in().text(&name).unwrap_or_default())?;
        outcome.written.push(path.to_owned());
    }
    Ok(())
}

/// The player's start, or else the place that most others lead to; and the farthest place that leads there.
fn places(terrain: &Terrain, start: Option<Vec2>) -> (Vec2, Option<Vec2>) {
    let (gait, (min, max)) = (Gait::default(), terrain.bounds().unwrap_or_default());
    let mut router = PlatformRouter::new(Graph::new(terrain, gait).into());
    let clearance =
        ClearanceGrid::new(terrain, Vec2::splat(0.8)).ok().filter(|_| !terrain.has_gravity());
    let scattered = (1..1000_u16).map(|step| {
        (min + (max - min) * (Vec2::new(0.754_877, 0.569_84) * f32::from(step)).fract()).floor()
            + 0.5
    });
    let is_open = |center: Vec2, size: Vec2| terrain.is_clear(size, center, center, |_| true);
    // A floor with no jump to it or from it has no nodes, so places are also dropped onto floors.
    let open = scattered.filter_map(|at| match terrain.has_gravity() {
        true => (terrain.floor_below(gait.size, at + Vec2::Y, 1e4))
            .filter(|feet| is_open(*feet + Vec2::Y * gait.size.y / 2.0, gait.size)),
        false => Some(at).filter(|at| clearance.is_some() && is_open(*at, Vec2::ONE)),
    });
    let nodes = router.graph.nodes();
    let stops = nodes.iter().step_by(nodes.len() / TRIED + 1).map(|stop| stop.at);
    // The top of a closed map is a floor too, but no part of the game.
    let is_roof = |at: &Vec2| start.is_none() && at.y >= max.y && terrain.has_gravity();
    let (roof, mut all): (Vec<_>, Vec<_>) = stops.chain(open.take(TRIED)).partition(is_roof);
    if all.is_empty() {
        all = roof;
    }
    let mut leads = |from: Vec2, to: Vec2| match &clearance {
        Some(clearance) => clearance.join(terrain, from, to).is_ok(),
        None => router.cost(terrain, &Body::new(0, from), to).is_ok(),
    };
    let start = start.unwrap_or_else(|| {
        let sources = |to: &Vec2| all.iter().filter(|from| leads(**from, *to)).count();
        all.iter().copied().max_by_key(sources).unwrap_or_default()
    });
    let far = (all.iter().copied())
        .filter(|from| from.distance(start) > TOO_NEAR && leads(*from, start))
        .max_by_key(|from| from.distance(start).to_bits());
    (start, far)
}
