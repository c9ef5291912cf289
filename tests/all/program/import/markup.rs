//! The patrol paths and the facings that a map gives to its level.

use lurcher::{Level, Vec2};

use super::{Imported, LEVEL, import, objects, properties, tmx_with_floor};
use crate::support::{TempFolder, shared_data};

#[test]
fn a_tiled_line_or_polygon_is_a_path_and_a_property_or_a_rotation_is_a_facing() {
    let things = format!(
        "<object name='beat' x='10' y='10'><polyline points='0,0 30,0 30,10'/></object>
        <object name='rounds' x='20' y='0'><polygon points='0,0 10,0 10,10'/></object>
        <object name='guard' x='10' y='20'>{}<point/></object>
        <object name='guard' x='20' y='20' rotation='90'><point/></object>
        <object name='guard' x='30' y='20'><point/></object>",
        properties("facing=Left")
    );
    let Imported { level, .. } =
        Imported::tmx(&tmx_with_floor("", &objects("Things", &things)), "top-down");

    // The map is 4 m high, at 10 pixels to the meter.
    let paths: Vec<_> =
        level.paths.iter().map(|path| (&*path.name, path.points.clone(), path.loops)).collect();
    let points = |points: [(f32, f32); 3]| points.map(Vec2::from).to_vec();
    assert_eq!(
        paths,
        [
            ("beat", points([(1.0, 3.0), (4.0, 3.0), (4.0, 2.0)]), false),
            ("rounds", points([(2.0, 4.0), (3.0, 4.0), (3.0, 3.0)]), true),
        ]
    );
    let guards = level.spawns.iter().filter(|spawn| spawn.tags.iter().any(|tag| tag == "guard"));
    let facings: Vec<_> = guards.map(|spawn| spawn.facing.map(Vec2::round)).collect();
    assert_eq!(facings, [Some(Vec2::NEG_X), Some(Vec2::NEG_Y), None]);
}

#[test]
fn each_mob_of_ldtks_own_sample_patrols_from_where_it_stands_to_its_point() {
    let Some(data) = shared_data() else { return };
    let folder = TempFolder::new(&[]);
    import(
        &folder,
        &data.join("ldtk/official/Typical_2D_platformer_example.ldtk"),
        "platformer --level Your_typical_2D_platformer",
    );
    let level = Level::read(folder.path(LEVEL)).unwrap();

    // The mobs stand at x = 328, 264 and 728, and their points are in columns 32, 26 and 39 of 16 pixels.
    let ends: Vec<_> =
        level.paths.iter().map(|path| [path.points[0].x, path.points[1].x]).collect();
    assert_eq!(ends, [[20.5, 32.5], [16.5, 26.5], [45.5, 39.5]]);
}
