//! Maps that are damaged, too large or of the wrong kind.

use std::fs;

use super::{OLD_LDTK, hitboxes};
use crate::support::{
    TempFolder,
    tmx::{base64_layer, small_tmx, walls_layer, zlib},
};

/// Returns a Tiled map with a square layer of walls, whose cells use these tiles in turn.
fn square_tmx(insides: &[&str], side: usize, objects: &str) -> String {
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

#[test]
fn bad_input_is_refused_by_name_and_nothing_is_overwritten() {
    let separate =
        OLD_LDTK.replace(r#""layerInstances""#, r#""externalRelPath": "gone.ldtkl", "other""#);
    let folder = TempFolder::new(&[
        ("a.ldtk", OLD_LDTK),
        ("separate.ldtk", &separate),
        ("cut.ldtk", &OLD_LDTK[..300]),
        ("lost.tmx", &small_tmx("", r#"<tileset firstgid="9" source="gone.tsx"/>"#)),
        ("bomb.tmx", &small_tmx("", &base64_layer("zlib", &zlib(&vec![0; 70 << 20])))),
        ("short.tmx", &small_tmx("", &walls_layer(r#"<data encoding="csv">1</data>"#))),
        ("blank.tmx", &small_tmx("", &walls_layer(r#"<data encoding="csv"/>"#))),
        ("huge.tmx", &small_tmx("", &base64_layer("zlib", &[]).replace("\"2\"", "\"5000\""))),
        ("deep.tmx", &small_tmx("", &"<group>".repeat(100_000))),
        ("sly.tmx", &small_tmx("", &"<g a='/>'>/><!-- </g> -->".repeat(100_000))),
        (
            "round.tmx",
            &square_tmx(
                &[&hitboxes(&r#"<object width="9" height="9"><ellipse/></object>"#.repeat(50))],
                70,
                "",
            ),
        ),
        ("one.ldtkl", "{}"),
        (
            "word.tmx",
            &small_tmx("", "<objectgroup name='walls'>\n<object x='left'/></objectgroup>"),
        ),
        (
            "nan.tmx",
            &small_tmx("", "<objectgroup name='walls'><object x='NaN' width='9'/></objectgroup>"),
        ),
        ("set.tmx", "<tileset/>"),
        ("other.json", r#"{"name": "my game"}"#),
        ("empty.world", r#"{"maps": []}"#),
        ("pattern.world", r#"{"patterns": [{"regexp": "(a"}]}"#),
        ("self/a.tmx", &small_tmx("", "<objectgroup><object type='Loop'/></objectgroup>")),
        (
            "self/a.tiled-project",
            r#"{"propertyTypes": [{"name": "Loop", "members": [{"name": "again", "type": "class", "propertyType": "Loop"}]}]}"#,
        ),
    ]);
    for (arguments, expected) in [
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
        ("word.tmx", "at line 4, `x` cannot be `left`"),
        ("nan.tmx", "not a number"),
        ("set.tmx", "import a map that uses it"),
        ("other.json", "neither a Tiled map nor an LDtk project"),
        ("empty.world", "has no maps"),
        ("pattern.world", "in the pattern `(a`"),
        ("self/a.tmx", "16 classes deep"),
    ] {
        folder
            .run(&format!("import {arguments} -o a.ron --view top-down"))
            .assert_exit(2, &[expected]);
        assert!(!folder.path("a.ron").exists());
    }
    folder.write("a.ron", "// Mine.\n(view: TopDown, walls: [(min: (5, 5), max: (7, 7))])");
    folder.run("import a.ldtk -o a.ron --view top-down").assert_exit(2, &["there already"]);
    folder.run("import a.ldtk -o a.ron --view top-down --force").assert_exit(0, &[]);
    assert!(fs::read_to_string(folder.path("a.ron")).unwrap().starts_with("// Mine."));
    assert_eq!(folder.run("nav a.ron --json").json()["solid_area"], 7.0);
}
