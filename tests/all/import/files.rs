//! Each way in which a map can be stored, and files that are wrong.

use std::{fs, io::Write};

use base64::Engine;
use lurcher::{Level, Wall};

use super::{OLD_LDTK, hitboxes};
use crate::program::Folder;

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
            ("a.ron", r#"(version: 2, source: (file: "é b.tmx", solid: ["walls"]))"#),
        ]);
        assert_eq!(
            Level::read(folder.path("a.ron")).unwrap().walls,
            [Wall::new((left, bottom), (right, top))],
            "{layers}"
        );
    }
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
                &[&hitboxes(&r#"<object width="9" height="9"><ellipse/></object>"#.repeat(50))],
                70,
                "",
            ),
        ),
        ("one.ldtkl", "{}"),
        ("word.tmx", &map("", "<objectgroup name='walls'>\n<object x='left'/></objectgroup>")),
        (
            "nan.tmx",
            &map("", "<objectgroup name='walls'><object x='NaN' width='9'/></objectgroup>"),
        ),
        ("set.tmx", "<tileset/>"),
        ("other.json", r#"{"name": "my game"}"#),
        ("empty.world", r#"{"maps": []}"#),
        ("pattern.world", r#"{"patterns": [{"regexp": "(a"}]}"#),
        ("self/a.tmx", &map("", "<objectgroup><object type='Loop'/></objectgroup>")),
        (
            "self/a.tiled-project",
            r#"{"propertyTypes": [{"name": "Loop", "members": [{"name": "again", "type": "class", "propertyType": "Loop"}]}]}"#,
        ),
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
        ("word.tmx", "at line 4, `x` cannot be `left`"),
        ("nan.tmx", "not a number"),
        ("set.tmx", "import a map that uses it"),
        ("other.json", "neither a Tiled map nor an LDtk project"),
        ("empty.world", "has no maps"),
        ("pattern.world", "in the pattern `(a`"),
        ("self/a.tmx", "16 classes deep"),
    ] {
        folder.run(&format!("import {arguments} -o a.ron --view top-down")).expect(2, &[words]);
        assert!(!folder.path("a.ron").exists());
    }
    folder.write("a.ron", "// Mine.\n(view: TopDown, walls: [(min: (5, 5), max: (7, 7))])");
    folder.run("import a.ldtk -o a.ron --view top-down").expect(2, &["there already"]);
    folder.run("import a.ldtk -o a.ron --view top-down --force").expect(0, &[]);
    assert!(fs::read_to_string(folder.path("a.ron")).unwrap().starts_with("// Mine."));
    assert_eq!(folder.run("nav a.ron --json").json()["solid_area"], 7.0);
}
