//! Paints small Tiled and LDtk maps, and compares their pixels as rows of letters.

use egui::Color32;
use image::{Rgba, RgbaImage};
use tempfile::TempDir;

use super::{compose::Picture, *};

const COLORS: [(char, [u8; 4]); 4] =
    [('r', [255, 0, 0, 255]), ('g', [0, 255, 0, 255]), ('b', [0, 0, 255, 255]), ('w', [255; 4])];

/// Paints a map that lies beside `a.png`. That image has a margin of 1 and two tiles of 2 by 2
/// pixels: a white one, and one of `rg` over `bw`.
fn painted(name: &str, map: &str, max_side: usize) -> Picture {
    let folder = TempDir::new().unwrap();
    let rows = ["wwwww", "wwwrg", "wwwbw"];
    let color = |x: u32, y: u32| {
        let letter = char::from(rows[y as usize].as_bytes()[x as usize]);
        Rgba(COLORS.iter().find(|(name, _)| *name == letter).unwrap().1)
    };
    RgbaImage::from_fn(5, 3, color).save(folder.path().join("a.png")).unwrap();
    RgbaImage::new(9000, 1).save(folder.path().join("huge.png")).unwrap();
    std::fs::write(folder.path().join("broken.png"), b"\x89PNG\r\n\x1a\n").unwrap();
    std::fs::write(folder.path().join(name), map).unwrap();

    let art = read_art(&LevelSource::new(name), &Location::disk(folder.path()));
    let MapArt { art, bounds, .. } = art.unwrap();
    compose(&art, bounds, max_side)
}

/// Returns each row of a picture as letters from `COLORS`, with `.` for any other color.
fn letters(picture: &Picture) -> Vec<String> {
    let letter = |pixel: &Color32| {
        COLORS.iter().find(|(_, rgba)| *rgba == pixel.to_array()).map_or('.', |(name, _)| *name)
    };
    let image = picture.image.as_ref().unwrap();
    (0..image.height())
        .map(|y| (0..image.width()).map(|x| letter(&image[(x, y)])).collect())
        .collect()
}

/// Returns a Tiled map of 4 by 1 tiles. Each layer has its XML attributes and its tiles' ids.
fn tmx(tilesets: &str, layers: &[(&str, [u32; 4])]) -> String {
    let layer = |(attributes, ids): &(&str, [u32; 4])| {
        let ids = ids.map(|id| id.to_string()).join(",");
        format!(
            "<layer {attributes} width='4' height='1'><data encoding='csv'>{ids}</data></layer>"
        )
    };
    let layers: String = layers.iter().map(layer).collect();
    format!("<map width='4' height='1' tilewidth='2' tileheight='2'>{tilesets}{layers}</map>")
}

fn tileset(first: u32, image: &str) -> String {
    format!(
        "<tileset firstgid='{first}' tilewidth='2' tileheight='2' margin='1'><image {image}/></tileset>"
    )
}

#[test]
fn tiles_are_flipped_and_layered_as_tiled_draws_them() {
    let layers = [
        ("", [2, 0x8000_0002, 0x2000_0002, 2]),
        ("tintcolor='#00ff00'", [0, 0, 0, 1]),
        ("visible='0'", [1; 4]),
        ("parallaxx='0.5'", [1; 4]),
    ];
    let map = tmx(&tileset(1, "source='a.png'"), &layers);
    assert_eq!(letters(&painted("a.tmx", &map, 64)), ["rggrrbgg", "bwwbgwgg"]);
    assert_eq!(painted("a.tmx", &map, 4).image.unwrap().width(), 4);
}

#[test]
fn ldtk_tiles_are_flipped_and_the_first_layer_is_in_front() {
    let layer = |tiles: &str| {
        format!(
            r#"{{"__identifier": "L", "__cWid": 2, "__cHei": 1, "__gridSize": 2, "__tilesetDefUid": 1, "gridTiles": [{tiles}]}}"#
        )
    };
    let map = format!(
        r#"{{"jsonVersion": "1.5.3", "defaultGridSize": 2, "defs": {{"layers": [], "tilesets": [{{"uid": 1, "relPath": "a.png"}}]}},
        "levels": [{{"identifier": "One", "pxWid": 4, "pxHei": 2, "layerInstances": [{}, {}]}}]}}"#,
        layer(r#"{"px": [0, 0], "src": [3, 1], "t": 0, "f": 2}"#),
        layer(
            r#"{"px": [0, 0], "src": [1, 1], "t": 0}, {"px": [2, 0], "src": [3, 1], "t": 0, "f": 1}"#
        ),
    );
    assert_eq!(letters(&painted("a.ldtk", &map, 64)), ["bwgr", "rgwb"]);
}

#[test]
fn an_image_that_cannot_be_drawn_costs_only_its_own_tiles() {
    let images = [
        "source='a.png' trans='ff0000'",
        "source='gone.png'",
        "source='huge.png'",
        "source='broken.png'",
    ];
    let tilesets: String =
        images.iter().zip([1, 11, 21, 31]).map(|(image, first)| tileset(first, image)).collect();
    let picture = painted("a.tmx", &tmx(&tilesets, &[("", [2, 11, 21, 31])]), 64);
    assert_eq!(letters(&picture), [".g......", "bw......"]);
    let causes = ["no such file", "past the limit", "damaged"];
    assert!(
        picture.notes.len() == 3
            && picture.notes.iter().zip(causes).all(|(note, cause)| note.contains(cause))
    );
}
