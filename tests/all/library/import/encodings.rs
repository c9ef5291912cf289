//! Each way in which Tiled can store and place a solid tile or object.

use std::io::Write;

use lurcher::{Level, Wall};

use crate::support::{
    TempFolder,
    tmx::{base64_layer, small_tmx, walls_layer, zlib},
};

#[test]
fn solids_land_where_tiled_draws_them() {
    let csv = |cells: &str| walls_layer(&format!(r#"<data encoding="csv">{cells}</data>"#));
    let cells = [0, 0, 0, 0, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0];
    let mut gzip = flate2::write::GzEncoder::new(Vec::new(), Default::default());
    gzip.write_all(&cells).unwrap();
    let zstd =
        ruzstd::encoding::compress_to_vec(&cells[..], ruzstd::encoding::CompressionLevel::Fastest);
    let objects = |object: &str| format!(r#"<objectgroup name="walls">{object}</objectgroup>"#);
    let upper_right = [1.0, 1.0, 2.0, 2.0];
    for (attributes, layers, [left, bottom, right, top]) in [
        ("", csv("0,1,\n0,0"), upper_right),
        ("", walls_layer(r#"<data><tile/><tile gid="1"/><tile/><tile/></data>"#), upper_right),
        ("", base64_layer("", &cells), upper_right),
        ("", base64_layer("zlib", &zlib(&cells)), upper_right),
        ("", base64_layer("gzip", &gzip.finish().unwrap()), upper_right),
        ("", base64_layer("zstd", &zstd), upper_right),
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
            walls_layer(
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
        let text = format!("\u{feff}{}", small_tmx(attributes, &layers).replace('\n', "\r\n"));
        let folder = TempFolder::new(&[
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
