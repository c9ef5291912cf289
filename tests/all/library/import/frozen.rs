//! Linked levels that earlier versions wrote must still open whole.
//! Never edit a file in `tests/frozen`: add another.

use lurcher::{Level, Vec2, Wall};

#[test]
fn a_linked_level_of_version_1_opens_whole() {
    let level = Level::read("tests/frozen/content/levels/v1_linked.ron").unwrap();
    assert_eq!(
        (&level.walls[0], level.walls[1].id),
        (&Wall::new((0.0, 2.0), (4.0, 4.0)), Some(7.into()))
    );
    assert_eq!(
        (
            level.areas[0].cost,
            level.areas[1].cost,
            level.polygons[0].points.len(),
            &*level.spawns[0].tags[0]
        ),
        (4.0, 2.0, 3, "enemy")
    );
}

/// The map has cells of 8 pixels, which version 1 scales as if they were 16.
#[test]
fn an_ldtk_level_of_either_version_opens_at_its_own_scale() {
    for (file, tile) in [("v1_ldtk", 0.5), ("v2_ldtk", 1.0)] {
        let level = Level::read(format!("tests/frozen/content/levels/{file}.ron")).unwrap();
        let at = |x: f32, y: f32| Vec2::new(x, y) * tile;
        assert_eq!(
            level.walls,
            [Wall::new(at(0.0, 0.0), at(8.0, 1.0)), Wall::new(at(7.0, 1.0), at(8.0, 3.0))]
        );
        assert_eq!(
            [level.hazards[0].min, level.spawns[0].at, level.nodes[0].at],
            [at(5.0, 1.0), at(1.5, 1.0), at(3.0, 1.0)]
        );
    }
}

#[test]
fn the_parts_that_came_with_version_2_of_a_level_open() {
    let side = Level::read("tests/frozen/content/levels/v2_ldtk.ron").unwrap();
    assert_eq!((side.platforms[0].rise, side.hazards[1].points.len()), (1.0, 3));
    let above = Level::read("tests/frozen/content/levels/v2_above.ron").unwrap();
    assert_eq!(above.walls, [Wall::new((0.0, 0.0), (4.0, 2.0))]);
    let corners: Vec<_> = above.bounds.iter().map(|bounds| bounds.max.to_array()).collect();
    assert_eq!(corners, [[4.0, 4.0], [9.0, 4.0]]);
}
