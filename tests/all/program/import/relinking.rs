//! What becomes of a level when its map changes, and when it is imported again with `--force`.

use std::fs;

use lurcher::{Level, Runtime, Severity, Vec2, Wall};
use serde_json::{Value, json};

use super::{
    Imported, LEVEL, cells, import, ldtk, ldtk_floor, objects, properties, tmx_with_floor,
};
use crate::support::TempFolder;

/// Replaces the first `from` in the level file with `to`.
fn edit_level(folder: &TempFolder, from: &str, to: &str) {
    let text = fs::read_to_string(folder.path(LEVEL)).unwrap();
    assert!(text.contains(from), "{text}");
    folder.write(LEVEL, text.replacen(from, to, 1));
}

fn read_level(folder: &TempFolder) -> Level {
    Level::read(folder.path(LEVEL)).unwrap()
}

/// Imports `map` again over the existing level, and returns the JSON report.
fn reimport(folder: &TempFolder, map: &str, options: &str) -> Value {
    import(folder, map.as_ref(), &format!("{options} --force"))
}

#[test]
fn a_new_name_gets_a_note_and_no_role_until_it_is_given_one() {
    let Imported { folder, .. } = Imported::tmx(&tmx_with_floor("", ""), "platformer");
    folder.write("a.tmx", tmx_with_floor("", &cells("name='Lava'", "/11")));
    assert_eq!(read_level(&folder).hazards, []);
    for command in ["check", "nav a", "run a --seconds 0.1"] {
        folder
            .run(command)
            .assert_exit(0, &["`Lava` in ../../a.tmx has no role yet", "add it to a list"]);
    }
    let json = folder.run("check --json").json();
    assert_eq!((&json["problems"], &json["notes"][0]["line"]), (&json!([]), &json!(5)));
    let mut ai = Runtime::new(Default::default()).unwrap();
    ai.set_level_in_meters(read_level(&folder)).unwrap();
    let notes = ai.take_diagnostics();
    assert!(notes[0].severity == Severity::Note && notes[0].message.contains("`Lava`"));

    edit_level(&folder, "hazard: []", "hazard: [\"Lawa\"]");
    folder.run("check").assert_exit(0, &["has no `Lawa`", "did you mean `Lava`?"]);
    edit_level(&folder, "Lawa", "lava");
    folder.run("check").assert_exit(0, &["0 problems."]);
    assert_eq!(read_level(&folder).hazards.len(), 1);
    edit_level(&folder, "ladder: []", "ladder: [\"Lava\"]");
    folder.run("check").assert_exit(1, &["is in both `ladder` and `hazard`"]);
}

#[test]
fn a_level_may_lose_its_last_chest_and_an_enemy_may_gain_a_property() {
    let things = |inside: &str| tmx_with_floor("", &objects("Things", inside));
    let Imported { folder, .. } = Imported::tmx(
        &things("<object type='Chest' y='30'/><object type='Orc' x='9' y='30'/>"),
        "top-down",
    );
    folder.write(
        "a.tmx",
        things(&format!(
            "<object type='Orc' name='Bob' x='9' y='9'>{}</object>",
            properties("speed=3")
        )),
    );
    folder.run("check").assert_exit(0, &["0 problems."]);
}

#[test]
fn linking_anew_keeps_roles_and_comments_and_proposes_only_for_new_names() {
    let map = tmx_with_floor("", &(cells("name='Rocks'", "/1") + &cells("name='Fog'", "/01")));
    let Imported { folder, .. } = Imported::tmx(&map, "platformer --tile 2");
    edit_level(&folder, "\"Rocks\", ", "");
    edit_level(&folder, "ladder: [],", "ladder: [\"Rocks\"], // We climb these.");
    folder.write(LEVEL, fs::read_to_string(folder.path(LEVEL)).unwrap().replace('\n', "\r\n"));
    folder.write("a.tmx", map.replace("</map>", &(cells("name='Spikes'", "/001") + "</map>")));
    let json = reimport(&folder, "a.tmx", "platformer");
    assert_eq!(
        json["roles"],
        json!({ "solid": ["Walls"], "ladder": ["Rocks"], "hazard": ["Spikes"], "no_role": ["Fog"] })
    );
    assert_eq!((&json["solid_area"], &json["rescaled_by"]), (&json!(24.0), &Value::Null));
    let text = fs::read_to_string(folder.path(LEVEL)).unwrap();
    assert!(
        text.contains("// We climb these.\r\n") && !text.replace("\r\n", "").contains('\n'),
        "{text}"
    );
    assert_eq!(reimport(&folder, "a.tmx", "platformer --solid Fog")["solid_area"], 4.0);
}

#[test]
fn another_view_proposes_anew_all_but_what_the_designer_chose() {
    let map = tmx_with_floor(
        "<tile id='1' type='Water'/>",
        &(cells("name='Solid'", "/22") + &cells("name='Fog'", "//1")),
    );
    let Imported { folder, json, .. } = Imported::tmx(&map, "platformer --hazard Fog");
    let above = reimport(&folder, "a.tmx", "top-down");
    assert_eq!(
        (&json["solid_area"], &above["solid_area"], &above["roles"]["hazard"]),
        (&json!(6.0), &json!(8.0), &json!(["Fog"]))
    );
}

/// Makes a project with a linked level of version 1, whose `source` has these extra fields.
///
/// The map's cells are 8 pixels, which version 1 scales as if they were 16. The wall stands on the
/// last cell of the floor.
fn version_1_project(source: &str) -> TempFolder {
    let level = format!(
        "// Mine.\n(\n    version: 1,\n    view: Platformer,\n    source: (file: \"../../a.ldtk\", level: \"One\"{source}),
    walls: [(min: (3.5, 0.5), max: (4, 1.5), id: 9)], // A door.
    polygons: [(points: [(0, 2), (1, 2)])],
    ladders: [(at: (2, 0.5), height: 1)],
    nodes: [(name: \"post\", at: (1, 0.5), jump: 3)],\n)\n"
    );
    let scenario = "(level: \"levels/a.ron\", player: (at: (1, 0.5), speed: 4))";
    let map = ldtk(json!({ "layers": [] }), &[("One", "x", json!([ldtk_floor(8)]))]);
    TempFolder::new(&[
        ("a.ldtk", &map),
        (LEVEL, &level),
        ("content/a.ron", scenario),
        ("content/other.ron", "(player: (at: (1, 1)))"),
    ])
}

#[test]
fn a_level_of_version_1_keeps_its_scale_until_it_is_linked_anew_with_its_additions() {
    let folder = version_1_project("");
    let before = read_level(&folder);
    assert_eq!(
        (&before.walls[0], before.nodes[0].at),
        (&Wall::new((0.0, 0.0), (4.0, 0.5)), Vec2::new(1.0, 0.5))
    );
    folder.run_with_path("check", LEVEL).assert_exit(0, &["tiles are 8 pixels", "--force"]);

    let json = reimport(&folder, "a.ldtk", "platformer");
    assert_eq!(
        (&json["rescaled_by"], &json["written"]),
        (&json!(2.0), &json!([LEVEL, "content/a.ron"]))
    );
    let after = read_level(&folder);
    assert_eq!(after.walls[0], Wall::new((0.0, 0.0), (8.0, 1.0)));
    assert_eq!(
        (after.walls[1].min, after.walls[1].max, after.walls[1].id),
        (Vec2::new(7.0, 1.0), Vec2::new(8.0, 3.0), Some(9.into()))
    );
    assert_eq!((after.polygons[0].points[1], after.ladders[0].height), (Vec2::new(2.0, 4.0), 2.0));
    assert_eq!((after.nodes[0].at, after.nodes[0].jump), (Vec2::new(2.0, 1.0), 3.0));
    let text = |path| fs::read_to_string(folder.path(path)).unwrap();
    assert!(
        ["// Mine.", "version: 2", "iid: \"x\"", "// A door."]
            .iter()
            .all(|part| text(LEVEL).contains(part))
    );
    assert_eq!(text("content/a.ron"), "(level: \"levels/a.ron\", player: (at: (2, 1), speed: 4))");
    folder.run("check").assert_exit(0, &["0 problems."]);

    let once = text(LEVEL);
    reimport(&folder, "a.ldtk", "platformer");
    assert_eq!(text(LEVEL), once);
}

#[test]
fn a_level_of_version_1_whose_designer_chose_its_size_keeps_that() {
    let folder = version_1_project(", tile: 2");
    let before = read_level(&folder);
    assert_eq!(reimport(&folder, "a.ldtk", "platformer")["tile"], 1.0);
    assert_eq!(read_level(&folder), before);
}

#[test]
fn a_level_of_version_1_keeps_the_roles_that_it_had_and_says_which_would_change() {
    let tiles = format!(
        "<tile id='1'>{}</tile><tile id='2'>{}</tile>",
        properties("solid=false"),
        properties("walkable=true")
    );
    let things =
        "<object name='HeroStatue' x='10' y='10'/><object name='PatrolBot' x='20' y='10'/>";
    let layers =
        cells("name='Blocks'", "//12") + &cells("name='Grass'", "/33") + &objects("Things", things);
    let level = "(view: TopDown, source: (file: \"../../a.tmx\"))";
    let folder = TempFolder::new(&[
        ("a.tmx", &tmx_with_floor(&tiles, &layers)),
        (LEVEL, level),
        ("a.tiled-project", ""),
    ]);
    let old = read_level(&folder);
    assert_eq!((&old.spawns[0].tags[1][..], &*old.nodes[0].name), ("player", "PatrolBot"));
    let output = folder.run("nav a --json");
    output.assert_exit(0, &["HeroStatue in Things (from player to tagged)", "--force"]);
    assert_eq!(output.json()["solid_area"], 7.0);
}

#[test]
fn a_map_that_has_moved_is_the_same_map_from_any_working_folder() {
    let folder = version_1_project("");
    fs::rename(folder.path("a.ldtk"), folder.path("b.ldtk")).unwrap();
    edit_level(&folder, "level: \"One\"", "level: \"One\" /* The first. */");
    folder.write("tests/t.ron", "(level: \"../content/levels/a.ron\", player: (at: (3, 1)))");
    let mut command = folder.command("import ../../b.ldtk -o a.ron --view platformer --force");
    assert!(command.current_dir(folder.path("content/levels")).output().unwrap().status.success());
    assert_eq!(read_level(&folder).nodes[0].at, Vec2::new(2.0, 1.0));
    let text = |path| fs::read_to_string(folder.path(path)).unwrap();
    assert!(text("tests/t.ron").contains("at: (6, 2)") && text(LEVEL).contains("/* The first. */"));
    assert!(!folder.path("content/levels/a_play.ron").exists());
}

#[test]
fn linking_anew_changes_nothing_if_the_level_would_not_load() {
    let folder = version_1_project("");
    let before = fs::read(folder.path(LEVEL)).unwrap();
    folder
        .run(&format!("import a.ldtk -o {LEVEL} --view top-down --force"))
        .assert_exit(2, &["would not load", "has no `ladders`"]);
    assert_eq!(fs::read(folder.path(LEVEL)).unwrap(), before);
}

#[test]
fn a_name_that_is_given_counts_in_a_layer_that_was_left_out() {
    let Imported { folder, .. } = Imported::tmx(
        &tmx_with_floor("<tile id='1' type='Cactus'/>", &cells("name='Decor'", "/2")),
        "platformer",
    );
    let changed = reimport(&folder, "a.tmx", "platformer --hazard Cactus")["changed"].clone();
    assert_eq!(
        (changed, read_level(&folder).hazards.len()),
        (json!(["Cactus in Decor (from ignore to hazard)"]), 1)
    );
}
