//! The features of LDtk's format: grids, pivots, parallax, references and level ids.

use lurcher::{Level, Portal, Vec2, Wall};
use serde_json::{Value, json};

use super::{Imported, LEVEL, OLD_LDTK, ldtk, ldtk_floor, ldtk_layer};
use crate::support::TempFolder;

/// Imports an LDtk project of one level as a platformer.
fn imported(defs: Value, layers: Value) -> Imported {
    Imported::with(&[("a.ldtk", &ldtk(defs, &[("One", "a", layers)]))], "platformer")
}

/// Returns an entity that stands on the floor at `x` pixels.
fn entity(name: &str, x: u32, fields: Value) -> Value {
    json!({ "__identifier": name, "iid": format!("at {x}"), "__pivot": [0.5, 1], "px": [x, 24], "width": 8, "height": 8, "fieldInstances": fields })
}

/// Returns the fields of an entity whose `field` refers to the [`entity`] at `x` pixels.
fn reference_field(field: &str, x: u32) -> Value {
    json!([{ "__identifier": field, "__value": { "entityIid": format!("at {x}") } }])
}

#[test]
fn ldtk_offsets_pivots_points_and_mixed_grids_convert_alike() {
    let folder = TempFolder::new(&[("a.ldtk", OLD_LDTK)]);
    folder
        .run("import a.ldtk -o a.ron --view platformer")
        .assert_exit(0, &["as ladder: ladder", "left out: water in Collisions"]);
    let level = Level::read(folder.path("a.ron")).unwrap();
    assert_eq!(
        (&level.walls[..], level.ladders[0].at),
        (&[Wall::new((0.0, 0.0), (2.0, 1.0))][..], Vec2::new(2.5, 0.0))
    );
    assert_eq!(
        (level.spawns[0].at, &*level.nodes[0].name, level.nodes[0].at),
        (Vec2::ONE, "post", Vec2::ONE)
    );
    folder.run("check").assert_exit(0, &[]);
}

#[test]
fn the_solid_layer_gives_the_scale_whatever_grids_the_others_have() {
    let decoration = ldtk_layer(
        "Tiles",
        32,
        json!({ "gridTiles": [{ "px": [0, 0], "t": 0 }, { "px": [32, 0], "t": 0 }] }),
    );
    let fine = ldtk_layer(
        "Things",
        1,
        json!({ "__cWid": 9000, "entityInstances": [entity("Player", 12, json!([]))] }),
    );
    let map = imported(json!({ "layers": [] }), json!([fine, decoration, ldtk_floor(5)]));
    assert_eq!((map.area(), &map.json["grid"]), (5.0, &json!(8.0)));
    assert_eq!(map.spawns("player"), [Vec2::new(1.5, 1.0)]);
}

#[test]
fn a_tile_has_the_size_of_its_tileset_and_hangs_from_its_pivot() {
    let tiles = json!({ "__tilesetDefUid": 7, "gridTiles": [{ "px": [0, 8], "t": 0 }, { "px": [24, 8], "t": 0 }] });
    for (pivot, bottom) in [(0, 0.0), (1, 2.0)] {
        let defs = json!({ "layers": [{ "identifier": "Walls", "tilePivotY": pivot }], "tilesets": [{ "uid": 7, "tileGridSize": 24 }] });
        let map = imported(defs, json!([ldtk_layer("Walls", 8, tiles.clone())]));
        assert_eq!(map.level.walls, [Wall::new((0.0, bottom), (6.0, bottom + 3.0))]);
    }
}

#[test]
fn a_layer_with_parallax_is_left_out() {
    let far = ldtk_layer("Rocks", 8, json!({ "gridTiles": [{ "px": [0, 0], "t": 0 }] }));
    let defs = json!({ "layers": [{ "identifier": "Rocks", "parallaxFactorX": 0.3 }] });
    assert_eq!(imported(defs, json!([far, ldtk_floor(3)])).area(), 3.0);
}

#[test]
fn a_door_is_a_portal_only_if_it_refers_to_a_place() {
    let entities = json!([
        entity("Door", 4, reference_field("target", 12)),
        entity("Lever", 12, json!([])),
        entity("Door", 20, reference_field("other", 28)),
        entity("Door", 28, json!([])),
        entity("Teleporter", 36, reference_field("poweredBy", 12)),
        entity("Teleporter", 44, reference_field("to", 52)),
        entity("Pad", 52, json!([])),
    ]);
    let layers =
        json!([ldtk_layer("Things", 8, json!({ "entityInstances": entities })), ldtk_floor(8)]);
    assert_eq!(
        imported(json!({ "layers": [] }), layers).level.portals,
        [Portal::new((2.5, 1.0), (3.5, 1.0)), Portal::new((5.5, 1.0), (6.5, 1.0))]
    );
}

#[test]
fn a_level_is_found_by_its_iid_and_never_by_a_name_that_has_moved_on() {
    let project = |levels: &[(&str, &str, usize)]| {
        let levels: Vec<_> = levels
            .iter()
            .map(|(name, iid, count)| (*name, *iid, json!([ldtk_floor(*count)])))
            .collect();
        ldtk(json!({ "layers": [] }), &levels)
    };
    let first = project(&[("Room_0", "x", 1), ("Room_1", "y", 3), ("Room_2", "z", 7)]);
    let Imported { folder, .. } =
        Imported::with(&[("a.ldtk", &first)], "platformer --level Room_1");
    folder.write("a.ldtk", project(&[("Room_0", "y", 3), ("Room_1", "z", 7)]));
    let output = folder.run_with_path("nav --json", LEVEL);
    output.assert_exit(0, &["is called `Room_0`, and not `Room_1`"]);
    assert_eq!(output.json()["solid_area"], 3.0);
    assert_eq!(super::import(&folder, "a.ldtk".as_ref(), "platformer --force")["level"], "Room_0");

    folder.write("a.ldtk", project(&[("Room_0", "z", 7)]));
    folder
        .run_with_path("check", LEVEL)
        .assert_exit(1, &["no longer has the level", "remove `iid`"]);
}
