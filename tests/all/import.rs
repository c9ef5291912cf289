//! Levels from LDtk and Tiled.

use std::{fs, io::Write, path::Path};

use base64::Engine;
use lurcher::{Level, Vec2, Wall};
use serde_json::{Value, json};

use crate::program::{Folder, data};

fn import(folder: &Folder, file: &Path, options: &str) -> Value {
    let ran =
        folder.run_on(&format!("import -o content/levels/a.ron --json --view {options}"), file);
    ran.expect(0, &[]);
    ran.json()
}

/// Every link holds, and the stalker that starts far off gets to the player.
fn play_platformer(folder: &Folder, what: &str) {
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
    let Some(data) = data() else { return };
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
                .map_or(level.clone(), |own| read(&path.with_file_name(own)));
            let cells = level["layerInstances"]
                .as_array()
                .unwrap()
                .iter()
                .find(|own| own["__identifier"] == layer)
                .unwrap();
            let count = cells["intGridCsv"]
                .as_array()
                .unwrap()
                .iter()
                .filter(|value| solids.contains(&value.as_i64().unwrap()))
                .count();
            let (folder, name) = (Folder::new(&[]), level["identifier"].as_str().unwrap());
            if count == 0 {
                folder
                    .run_on(&format!("import -o a.ron --view {view} --level {name}"), &path)
                    .expect(2, &["nothing in", layer]);
                continue;
            }
            assert_eq!(
                import(&folder, &path, &format!("{view} --level {name}"))["solid_area"],
                json!(count as f64),
                "{name}"
            );
            match (view, index) {
                ("platformer", 0) => play_platformer(&folder, name),
                _ => folder.run("nav content/levels/a.ron --verify").expect(0, &["0 failed"]),
            }
        }
    }
}

/// The areas were worked out with Python's shapely, from the files.
#[test]
fn each_other_map_has_its_known_area_and_twins_agree() {
    let Some(data) = data() else { return };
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
            let folder = Folder::new(&[]);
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
        Folder::new(&[])
            .run_on(
                "import -o a.ron --view top-down",
                data.join(format!("tiled/official-gpl/{file}.tmx")),
            )
            .expect(2, &[why]);
    }
}

/// Two cells by two, of 10 pixels. The second tile has a shape in its upper left.
fn map(attributes: &str, layers: &str) -> String {
    format!(
        r#"<map orientation="orthogonal" width="2" height="2" tilewidth="10" tileheight="10" {attributes}>
<tileset firstgid="1" name="t" tilewidth="10" tileheight="10"><tile id="1"><objectgroup><object x="0" y="0" width="2" height="5"/></objectgroup></tile></tileset>
{layers}</map>"#
    )
}

fn layer(data: &str) -> String {
    format!(r#"<layer name="walls" width="2" height="2">{data}</layer>"#)
}

fn packed(compression: &str, bytes: &[u8]) -> String {
    layer(&format!(
        r#"<data encoding="base64" compression="{compression}">{}</data>"#,
        base64::engine::general_purpose::STANDARD.encode(bytes)
    ))
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut packer = flate2::write::ZlibEncoder::new(Vec::new(), Default::default());
    packer.write_all(bytes).unwrap();
    packer.finish().unwrap()
}

#[test]
fn solids_land_where_tiled_draws_them() {
    let csv = |cells: &str| layer(&format!(r#"<data encoding="csv">{cells}</data>"#));
    let cells = [0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(&cells).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&cells[..], ruzstd::encoding::CompressionLevel::Fastest);
    let objects = |object: &str| format!(r#"<objectgroup name="walls">{object}</objectgroup>"#);
    let upper_right = [1.0, 1.0, 2.0, 2.0];
    for (attributes, layers, [left, bottom, right, top]) in [
        ("", csv("0,1,\n0,0"), upper_right),
        ("", layer(r#"<data><tile/><tile gid="1"/><tile/><tile/></data>"#), upper_right),
        ("", packed("", &cells), upper_right),
        ("", packed("zlib", &zlib(&cells)), upper_right),
        ("", packed("gzip", &gzip.finish().unwrap()), upper_right),
        ("", packed("zstd", &zstd), upper_right),
        ("", csv("2,0,0,0"), [0.0, 1.5, 0.2, 2.0]),
        ("", csv(&format!("{},0,0,0", 0x8000_0002_u32)), [0.8, 1.5, 1.0, 2.0]),
        ("", csv(&format!("{},0,0,0", 0x4000_0002_u32)), [0.0, 1.0, 0.2, 1.5]),
        ("", csv(&format!("{},0,0,0", 0xa000_0002_u32)), [0.5, 1.8, 1.0, 2.0]),
        (
            "",
            format!(r#"<group offsetx="10"><group offsety="5">{}</group></group>"#, csv("1,0,0,0")),
            [1.0, 0.5, 2.0, 1.5],
        ),
        (
            r#"infinite="1""#,
            layer(
                r#"<data encoding="csv"><chunk x="-17" y="3" width="2" height="1">0,1</chunk></data>"#,
            ),
            [-16.0, -2.0, -15.0, -1.0],
        ),
        (
            "",
            objects(r#"<object gid="1" x="10" y="20" width="30" height="10"/>"#),
            [1.0, 0.0, 4.0, 1.0],
        ),
        (
            "",
            objects(r#"<object x="10" y="0" width="20" height="10" rotation="90"/>"#),
            [0.0, 0.0, 1.0, 2.0],
        ),
        ("", objects(r#"<object template="a.tx" x="0" y="10"/>"#), [0.0, 0.5, 3.0, 1.0]),
    ] {
        let template = r#"<template><object template="a.tx" width="30" height="5"/></template>"#;
        let text = format!("\u{feff}{}", map(attributes, &layers).replace('\n', "\r\n"));
        let folder = Folder::new(&[
            ("é b.tmx", &text),
            ("a.tx", template),
            ("a.ron", r#"(source: (file: "é b.tmx"))"#),
        ]);
        assert_eq!(
            Level::read(folder.path("a.ron")).unwrap().walls,
            [Wall::new((left, bottom), (right, top))],
            "{layers}"
        );
    }
}

pub const OLD_LDTK: &str = r#"{"jsonVersion": "0.9.3", "defaultGridSize": 16,
"defs": {"layers": [{"identifier": "Collisions", "intGridValues": [{"value": 1}, {"value": 2, "identifier": "ladder"}, {"value": 3, "identifier": "water"}]}]},
"levels": [{"identifier": "One", "pxHei": 32, "layerInstances": [
 {"__identifier": "Collisions", "__cWid": 4, "__cHei": 1, "__gridSize": 8, "__pxTotalOffsetY": 24, "intGridCsv": [1, 1, 2, 3]},
 {"__identifier": "Things", "__cWid": 2, "__cHei": 2, "__gridSize": 16, "entityInstances": [
  {"__identifier": "Hero", "__pivot": [1, 0.5], "px": [16, 16], "width": 16, "height": 16, "fieldInstances": [{"__identifier": "post", "__value": [{"cx": 0, "cy": 0}]}]}]}]}]}"#;

#[test]
fn ldtk_offsets_pivots_points_and_mixed_grids_convert_alike() {
    let folder = Folder::new(&[("a.ldtk", OLD_LDTK)]);
    folder
        .run("import a.ldtk -o a.ron --view platformer")
        .expect(0, &["as ladder: ladder", "left out: water in Collisions"]);
    let level = Level::read(folder.path("a.ron")).unwrap();
    assert_eq!(
        (&level.walls[..], level.ladders[0].at),
        (&[Wall::new((0.0, 0.0), (1.0, 0.5))][..], Vec2::new(1.25, 0.0))
    );
    assert_eq!(
        (level.spawns[0].at, &*level.nodes[0].name, level.nodes[0].at),
        (Vec2::splat(0.5), "post", Vec2::splat(0.5))
    );
    folder.run("check").expect(0, &[]);
}

/// A square layer of walls, whose cells take these tiles by turns.
fn tiles(insides: &[&str], side: usize, objects: &str) -> String {
    let set: String = insides
        .iter()
        .enumerate()
        .map(|(id, inside)| format!(r#"<tile id="{id}">{inside}</tile>"#))
        .collect();
    let cells: Vec<_> =
        (0..side * side).map(|cell| (cell % insides.len() + 1).to_string()).collect();
    format!(
        r#"<map version="1.10" orientation="orthogonal" width="{side}" height="{side}" tilewidth="16" tileheight="16">
        <tileset firstgid="1" name="t" tilewidth="16" tileheight="16" tilecount="9" columns="9">{set}</tileset>
        <layer name="walls" width="{side}" height="{side}"><data encoding="csv">{}</data></layer>{objects}</map>"#,
        cells.join(",")
    )
}

fn shapes(objects: &str) -> String {
    format!("<objectgroup>{objects}</objectgroup>")
}

#[test]
fn a_tile_is_solid_only_if_its_words_and_shapes_mean_that() {
    let has = |pairs: &[(&str, &str)]| {
        let all: String = pairs
            .iter()
            .map(|(name, value)| format!(r#"<property name="{name}" value="{value}"/>"#))
            .collect();
        format!("<properties>{all}</properties>")
    };
    let plain = has(&[("collides", "true")]);
    for (other, options, area) in [
        (has(&[("collision", "none")]), "", 2.0),
        (has(&[("solid", "False")]), "", 2.0),
        (has(&[("collision", "oneway")]), "", 2.0),
        (has(&[("collides", "true"), ("isLethal", "true")]), "--solid collides", 2.0),
        (shapes(r#"<object x="3" y="3"><point/></object>"#), "", 4.0),
        (shapes(r#"<object type="ladder" width="16" height="16"/>"#), "", 2.0),
    ] {
        let folder = Folder::new(&[("a.tmx", &tiles(&[&plain, &other], 2, ""))]);
        assert_eq!(
            import(&folder, &folder.path("a.tmx"), &format!("platformer {options}"))["solid_area"],
            area,
            "{other}"
        );
    }
}

#[test]
fn linking_anew_keeps_options_and_a_level_may_lose_its_last_chest() {
    let things = r#"<objectgroup name="Enemies"><object name="spawn" x="-40"/></objectgroup>
        <objectgroup><object name="Player" x="-80"/><object name="CoinSpawner" x="-120"/></objectgroup>"#;
    let folder = Folder::new(&[("a.tmx", &tiles(&[""], 2, things))]);
    let taken = import(&folder, &folder.path("a.tmx"), "top-down --tile 2")["taken"].clone();
    assert_eq!(
        (&taken["spawns"], &taken["tagged bodies"]),
        (&json!(["spawn"]), &json!(["CoinSpawner"]))
    );
    assert_eq!(
        import(&folder, &folder.path("a.tmx"), "top-down --solid walls --force")["solid_area"],
        16.0
    );
    folder.write("a.tmx", tiles(&[""], 2, &things.replace("CoinSpawner", "Key")));
    folder.run("run a --seconds 0.1").expect(0, &[]);
}

#[test]
fn bad_input_is_refused_by_name_and_nothing_is_overwritten() {
    let separate =
        OLD_LDTK.replace(r#""layerInstances""#, r#""externalRelPath": "gone.ldtkl", "other""#);
    let folder = Folder::new(&[
        ("a.ldtk", OLD_LDTK),
        ("separate.ldtk", &separate),
        ("cut.ldtk", &OLD_LDTK[..300]),
        ("lost.tmx", &map("", r#"<tileset firstgid="9" source="gone.tsx"/>"#)),
        ("bomb.tmx", &map("", &packed("zlib", &zlib(&vec![0; 70 << 20])))),
        ("short.tmx", &map("", &layer(r#"<data encoding="csv">1</data>"#))),
        ("blank.tmx", &map("", &layer(r#"<data encoding="csv"/>"#))),
        ("huge.tmx", &map("", &packed("zlib", &[]).replace("\"2\"", "\"5000\""))),
        ("deep.tmx", &map("", &"<group>".repeat(100_000))),
        ("sly.tmx", &map("", &"<g a='/>'>/><!-- </g> -->".repeat(100_000))),
        (
            "round.tmx",
            &tiles(
                &[&shapes(&r#"<object width="9" height="9"><ellipse/></object>"#.repeat(50))],
                70,
                "",
            ),
        ),
        ("one.ldtkl", "{}"),
    ]);
    for (arguments, words) in [
        ("a.ldtk --level Two", "choose from `One`"),
        ("a.ldtk --solid watr", "did you mean `water`? Or choose from `Collisions`"),
        ("separate.ldtk", "gone.ldtkl: there is no such file"),
        ("cut.ldtk", "line 4"),
        ("lost.tmx", "gone.tsx: there is no such file"),
        ("bomb.tmx", "unpack past the limit"),
        ("short.tmx", "too few"),
        ("sly.tmx", "64 elements deep"),
        ("round.tmx", "1,000,000 shapes"),
        ("one.ldtkl", "import the .ldtk file"),
        ("blank.tmx", "in the layer `walls`"),
        ("huge.tmx", "4,096 by 4,096"),
        ("deep.tmx", "64 elements deep"),
    ] {
        folder.run(&format!("import {arguments} -o a.ron --view top-down")).expect(2, &[words]);
        assert!(!folder.path("a.ron").exists());
    }
    folder.write("a.ron", "// Mine.\n(view: TopDown, walls: [(min: (5, 5), max: (7, 7))])");
    folder.run("import a.ldtk -o a.ron --view top-down").expect(2, &["there already"]);
    folder.run("import a.ldtk -o a.ron --view top-down --force").expect(0, &[]);
    assert!(fs::read_to_string(folder.path("a.ron")).unwrap().starts_with("// Mine."));
    assert_eq!(folder.run("nav a.ron --json").json()["solid_area"], 4.5);
}

#[test]
fn a_thousand_trackers_in_a_real_level_all_touch_the_player() {
    let Some(data) = data() else { return };
    let script = include_str!("../../scripts/tracker.lua")
        .replace("why = false", "why = false, touched = false")
        .replace(
            "return tracker",
            "function tracker.on.touch(me, p, mem) if not mem.touched then print(1) end mem.touched = true end return tracker",
        );
    let folder = Folder::new(&[("scripts/tracker.lua", &script)]);
    import(&folder, &data.join("ldtk/official/Typical_TopDown_example.ldtk"), "top-down");
    let mut ai = lurcher::Runtime::new(Default::default()).unwrap();
    ai.set_level(Level::read(folder.path("content/levels/a.ron")).unwrap()).unwrap();
    // The tiles that can be walked to from the player's.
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
    let ran = folder.run("run content/a.ron --seconds 9");
    assert_eq!(
        (
            ran.code,
            ran.err.lines().filter(|line| line.starts_with("[tracker")).count(),
            tiles.len() > 150
        ),
        (0, 1000, true)
    );
}
