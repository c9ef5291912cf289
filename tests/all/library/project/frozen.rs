//! Level files that earlier versions wrote must still open whole.
//! Never edit a file in `tests/frozen`: add another.

use lurcher::{Level, Tile, Vec2, Wall};

use crate::support::frozen_platformer;

#[test]
fn a_version_1_level_opens() {
    let level = Level::read("tests/frozen/content/levels/v1.ron").unwrap();
    assert_eq!(level.walls, [Wall::new((-9.0, -9.0), (-8.0, 9.5))]);
}

#[test]
fn a_version_1_platformer_level_opens() {
    let level = Level::read("tests/frozen/content/levels/v1_platformer.ron").unwrap();
    let counts = [
        level.slopes.len(),
        level.platforms.len(),
        level.ladders.len(),
        level.hazards.len(),
        level.portals.len(),
        level.spawns.len(),
    ];
    assert_eq!(
        (counts, level.nodes[0].left_speed, level.links[0].jump),
        ([1, 3, 1, 1, 1, 4], Some(4.0), Some(5.8))
    );
}

#[test]
fn the_copy_of_the_version_1_platformer_equals_its_file() {
    let level = Level::read("tests/frozen/content/levels/v1_platformer.ron").unwrap();
    assert_eq!(frozen_platformer(), level);
}

#[test]
fn a_version_2_level_with_tiles_opens() {
    let level = Level::read("tests/frozen/content/levels/v2_tiles.ron").unwrap();
    let grid = level.tiles.unwrap();
    assert_eq!((grid.top_left, grid.tile_size), (Vec2::new(-2.0, 8.0), 2.0));
    assert_eq!((grid.column_count(), grid.row_count()), (6, 5));
    assert_eq!(
        [(0, 0), (1, 1), (2, 1), (4, 3), (5, 2)].map(|(column, row)| grid.get(column, row)),
        [Tile::Empty, Tile::Ladder, Tile::Platform, Tile::Hazard, Tile::Solid].map(Some)
    );
}
