//! Imports other people's maps from `../shared/data`. Each test is skipped if that folder is
//! absent.

use std::{fs, path::Path};

use lurcher::Level;
use serde_json::{Value, json};

use super::import;
use crate::support::{TempFolder, shared_data};

/// Asserts that every link of the imported level verifies, and that a stalker from far off catches
/// the player. `what` names the level in a failure.
fn play_platformer(folder: &TempFolder, what: &str) {
    let nav = folder.run("nav content/levels/a.ron --verify --json").json();
    assert_eq!(nav["failed"], 0, "{what}: {}", nav["failures"]);
    let scenario = fs::read_to_string(folder.path("content/a.ron")).unwrap();
    folder.write(
        "content/a.ron",
        scenario.lines().filter(|line| !line.contains("\"enemy\"")).collect::<Vec<_>>().join("\n"),
    );
    let run = folder.run("run content/a.ron --seconds 60 --json").json();
    assert!(
        run["first_catch"].as_f64().is_some_and(|seconds| seconds > 0.5),
        "{what}: {scenario}{run}"
    );
}

#[test]
fn each_ldtk_level_has_the_area_of_its_solid_cells() {
    let Some(data) = shared_data() else { return };
    let read = |path: &Path| serde_json::from_slice::<Value>(&fs::read(path).unwrap()).unwrap();
    for (file, view, layer, solids) in [
        ("official/AutoLayers_1_basic", "top-down", "IntGrid_layer", &[1][..]),
        ("official/Entities", "platformer", "Collisions", &[1]),
        ("official/SeparateLevelFiles", "top-down", "IntGrid", &[1]),
        ("official/Test_file_for_API_showing_all_features", "top-down", "IntGrid_with_rules", &[1]),
        ("official/Typical_2D_platformer_example", "platformer", "Collisions", &[1, 3]),
        ("official/Typical_TopDown_example", "top-down", "Collisions", &[1]),
        ("official/WorldMap_Free_layout", "platformer", "Collisions", &[1]),
        ("official/WorldMap_GridVania_layout", "platformer", "Collisions", &[1]),
        ("playdate/world", "platformer", "Tiles", &[1, 2, 4]),
    ] {
        let path = data.join(format!("ldtk/{file}.ldtk"));
        for (index, level) in read(&path)["levels"].as_array().unwrap().iter().enumerate() {
            let level = level["externalRelPath"]
                .as_str()
                .map_or(level.clone(), |file| read(&path.with_file_name(file)));
            let cells = level["layerInstances"]
                .as_array()
                .unwrap()
                .iter()
                .find(|other| other["__identifier"] == layer)
                .unwrap();
            let count = cells["intGridCsv"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|value| solids.contains(&value.as_i64().unwrap()))
                .count();
            let (folder, name) = (TempFolder::new(&[]), level["identifier"].as_str().unwrap());
            if count == 0 {
                folder
                    .run_with_path(&format!("import -o a.ron --view {view} --level {name}"), &path)
                    .assert_exit(2, &["nothing in", layer]);
                continue;
            }
            assert_eq!(
                import(&folder, &path, &format!("{view} --level {name}"))["solid_area"],
                json!(count as f64),
                "{name}"
            );
            match (view, index) {
                ("platformer", 0) => play_platformer(&folder, name),
                _ => folder.run("nav content/levels/a.ron --verify").assert_exit(0, &["0 failed"]),
            }
        }
    }
}

/// The areas were worked out with Python's shapely, from the files.
#[test]
fn each_other_map_has_its_known_area_and_twins_agree() {
    let Some(data) = shared_data() else { return };
    for (files, options, area) in [
        ("ldtk/tsumi/level.ldtk", "platformer", 120.0),
        (
            "tiled/melonjs-platformer/map1.tmx tiled/melonjs-platformer/map1.json",
            "platformer",
            136.057,
        ),
        ("tiled/melonjs-platformer/map2.json", "platformer", 98.114),
        (
            "tiled/tiny-platformer/level.tmx tiled/tiny-platformer/level.json",
            "platformer --solid background",
            987.0,
        ),
        (
            "tiled/phaser-matter-platformer/level.tmx tiled/phaser-matter-platformer/level.json",
            "platformer",
            196.5,
        ),
        (
            "tiled/official/sticker-knight/map/sandbox.tmx",
            "platformer --solid bodyType=static",
            433.9375,
        ),
        (
            "tiled/official/sticker-knight/map/sandbox2.tmx",
            "platformer --solid bodyType=static",
            644.172,
        ),
        ("tiled/official-gpl/forest/forest.tmx", "platformer", 22.0),
        ("tiled/official-gpl/desert.tmx", "top-down --solid Ground", 1600.0),
        ("tiled/official-gpl/sewers.tmx", "top-down --solid Top", 30.0),
        ("tiled/official-gpl/orthogonal-outside.tmx", "top-down --solid Fringe", 190.0),
        ("tiled/official-gpl/perspective_walls.tmx", "top-down", 78.0),
    ] {
        let level = |file| {
            let folder = TempFolder::new(&[]);
            let found = import(&folder, &data.join(file), options)["solid_area"].as_f64().unwrap();
            assert!((found - area).abs() < 0.01, "{file}: {found}");
            if options.starts_with("platformer") {
                play_platformer(&folder, file);
            }
            let level = Level::read(folder.path("content/levels/a.ron")).unwrap();
            (level.walls, level.polygons, level.platforms, level.hazards)
        };
        let twins: Vec<_> = files.split(' ').map(level).collect();
        assert!(twins.iter().all(|twin| *twin == twins[0]), "{files}");
    }
    for (file, why) in [
        ("hexagonal-mini", "is hexagonal"),
        ("isometric_grass_and_water", "is isometric"),
        ("desert", "choose from `Ground`"),
    ] {
        TempFolder::new(&[])
            .run_with_path(
                "import -o a.ron --view top-down",
                data.join(format!("tiled/official-gpl/{file}.tmx")),
            )
            .assert_exit(2, &[why]);
    }
}

#[test]
fn a_thousand_trackers_in_a_real_level_all_touch_the_player() {
    let Some(data) = shared_data() else { return };
    let script = include_str!("../../../../scripts/tracker.lua")
        .replace("why = false", "why = false, touched = false")
        .replace(
            "return tracker",
            "function tracker.on.touch(me, p, mem) if not mem.touched then print(1) end mem.touched = true end return tracker",
        );
    let folder = TempFolder::new(&[("scripts/tracker.lua", &script)]);
    import(&folder, &data.join("ldtk/official/Typical_TopDown_example.ldtk"), "top-down");
    let mut ai = lurcher::Runtime::new(Default::default()).unwrap();
    ai.set_level(Level::read(folder.path("content/levels/a.ron")).unwrap()).unwrap();
    // Find the tiles that can be walked to from the player's.
    let start = ai
        .level()
        .spawns
        .iter()
        .find(|spawn| spawn.tags.contains(&"player".to_owned()))
        .unwrap()
        .at
        .floor()
        .as_ivec2();
    let is_open = |from: glam::IVec2, to: glam::IVec2| {
        (0..32).contains(&to.x)
            && (0..16).contains(&to.y)
            && ai.terrain().ray(from.as_vec2() + 0.5, to.as_vec2() + 0.5).is_none()
    };
    let tiles: Vec<_> = pathfinding::prelude::bfs_reach(start, |&at| {
        [(1, 0), (0, 1), (-1, 0), (0, -1)]
            .map(|step| at + glam::IVec2::from(step))
            .into_iter()
            .filter(move |to| is_open(at, *to))
    })
    .skip(5)
    .collect();
    let enemy = |tile: &glam::IVec2| {
        format!(
            "(script: \"tracker\", overlaps: true, jitter: 0.09, at: ({}.5, {}.5)),",
            tile.x, tile.y
        )
    };
    let enemies: String = tiles.iter().cycle().take(1000).map(enemy).collect();
    // The player is too heavy to be shoved off.
    folder.write(
        "content/a.ron",
        format!(
            "(level: \"levels/a.ron\", player: (on: \"player\", mass: 1e6), enemies: [{enemies}])"
        ),
    );
    let output = folder.run("run content/a.ron --seconds 9");
    assert_eq!(
        (
            output.exit_code,
            output.stderr.lines().filter(|line| line.starts_with("[tracker")).count(),
            tiles.len() > 150
        ),
        (0, 1000, true)
    );
}
