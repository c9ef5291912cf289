//! Checks the colliders of tiles against the tiles themselves, and against a terrain built afresh.

use glam::Vec2;
use proptest::{prelude::*, test_runner::RngSeed};

use super::{Collider, ColliderKind, Terrain};
use crate::level::{Level, Tile, TileGrid, View};

/// The grid is more than two chunks each way, and ends partway through one.
const COLUMNS: i32 = 19;
const ROWS: i32 = 21;
const TOP_LEFT: Vec2 = Vec2::new(-3.0, 4.0);
const TILE_SIZE: f32 = 0.5;

fn terrain_of(grid: TileGrid) -> Terrain {
    Terrain::new(Level { tiles: Some(grid), ..Level::new(View::Platformer) })
}

fn shapes<'a>(
    colliders: impl IntoIterator<Item = &'a Collider>,
) -> Vec<(ColliderKind, Vec2, Vec2)> {
    colliders.into_iter().map(|collider| (collider.kind, collider.min, collider.max)).collect()
}

fn any_tile() -> impl Strategy<Value = Tile> {
    prop_oneof![
        4 => Just(Tile::Empty),
        3 => Just(Tile::Solid),
        4 => Just(Tile::Ladder),
        1 => Just(Tile::Platform),
        1 => Just(Tile::Hazard),
    ]
}

/// Returns points in the grid and up to two meters outside it.
fn any_point() -> impl Strategy<Value = Vec2> {
    (-5.0_f32..8.5, -8.5_f32..6.0).prop_map(Vec2::from)
}

/// Returns the kinds of the colliders that contain `point`.
fn kinds_at(terrain: &Terrain, point: Vec2) -> Vec<ColliderKind> {
    let contains = |collider: &&Collider| point.clamp(collider.min, collider.max) == point;
    terrain.colliders().filter(contains).map(|collider| collider.kind).collect()
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 40, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn an_edited_terrain_has_the_shape_of_its_tiles_and_equals_a_fresh_one(
        mut tiles in prop::collection::vec(any_tile(), (COLUMNS * ROWS) as usize),
        edits in prop::collection::vec((0..COLUMNS, 0..ROWS, any_tile()), 0..300),
        sweeps in prop::collection::vec((any_point(), any_point(), 0.01_f32..1.5), 30),
    ) {
        let at = |column: i32, row: i32| (row * COLUMNS + column) as usize;
        let build = |tiles: &[Tile]| {
            let tile_at = |column, row| tiles[at(column, row)];
            terrain_of(TileGrid::from_fn(TOP_LEFT, TILE_SIZE, COLUMNS, ROWS, tile_at))
        };
        let mut edited = build(&tiles);
        for (column, row, tile) in edits {
            edited.set_tile(column, row, tile);
            tiles[at(column, row)] = tile;
        }
        let fresh = build(&tiles);
        prop_assert_eq!(edited.level(), fresh.level());
        prop_assert_eq!(shapes(edited.colliders()), shapes(fresh.colliders()));
        prop_assert_eq!(edited.bounds(), Some((Vec2::new(-3.0, -6.5), Vec2::new(6.5, 4.0))));

        for (column, row) in (0..ROWS).flat_map(|row| (0..COLUMNS).map(move |column| (column, row))) {
            let top = TOP_LEFT + Vec2::new(column as f32 + 0.5, -row as f32) * TILE_SIZE;
            let tile = tiles[at(column, row)];
            let filling = match tile {
                Tile::Solid => vec![ColliderKind::Solid],
                Tile::Ladder => vec![ColliderKind::Ladder],
                Tile::Hazard => vec![ColliderKind::Hazard],
                Tile::Empty | Tile::Platform => vec![],
            };
            prop_assert_eq!(kinds_at(&edited, top - Vec2::Y * TILE_SIZE / 2.0), filling);
            let is_under_ladder = row > 0 && tiles[at(column, row - 1)] == Tile::Ladder;
            let has_floor = tile == Tile::Platform || (tile == Tile::Ladder && !is_under_ladder);
            prop_assert_eq!(kinds_at(&edited, top).contains(&ColliderKind::OneWay), has_floor);
        }

        // Each query must agree with a test of every collider.
        for (from, to, width) in sweeps {
            let size = Vec2::splat(width);
            let (low, high) = (from.min(to), from.max(to));
            let min = low - Vec2::X * width / 2.0 - 0.002;
            let max = high + Vec2::new(width / 2.0, width) + 0.002;
            let in_box = fresh.colliders().filter(|c| c.min.cmple(max).all() && c.max.cmpge(min).all());
            prop_assert_eq!(shapes(edited.colliders_near(size, low, high)), shapes(in_box));

            let feet = from - Vec2::Y * width / 2.0;
            for kind in [ColliderKind::Solid, ColliderKind::Hazard, ColliderKind::OneWay] {
                let mut of_kind = fresh.colliders().filter(|collider| collider.kind == kind);
                let is_hit = of_kind.any(|collider| collider.sweep(size, feet, to - from).is_some());
                prop_assert_eq!(edited.is_clear(size, from, to, |met| met == kind), !is_hit);
            }
        }
    }
}

#[test]
fn a_tall_ladder_is_one_collider_and_a_change_reports_only_where_its_shape_moved() {
    let mut terrain = terrain_of(TileGrid::from_rows((0.0, 30.0), 1.0, ["H"; 30]));
    let ladder = |bottom: f32, top: f32| {
        [
            (ColliderKind::Ladder, Vec2::new(0.0, bottom), Vec2::new(1.0, top)),
            (ColliderKind::OneWay, Vec2::new(0.0, top), Vec2::new(1.0, top)),
        ]
    };
    let between = |bottom: f32, top: f32| Some((Vec2::new(0.0, bottom), Vec2::new(1.0, top)));
    assert_eq!(shapes(terrain.colliders()), ladder(0.0, 30.0));

    assert_eq!(terrain.set_tile(0, 10, Tile::Empty), between(18.0, 20.0));
    assert_eq!(shapes(terrain.colliders()), [ladder(20.0, 30.0), ladder(0.0, 19.0)].concat());
    assert_eq!(terrain.set_tile(0, 10, Tile::Solid), between(19.0, 20.0));
    assert_eq!(terrain.set_tile(0, 10, Tile::Solid), None);
    assert_eq!(terrain.set_tile(0, 10, Tile::Ladder), between(18.0, 20.0));
    assert_eq!(shapes(terrain.colliders()), ladder(0.0, 30.0));
}

#[test]
fn a_ray_along_any_line_between_solid_tiles_stops_at_their_surface() {
    let terrain = terrain_of(TileGrid::from_fn((0.0, 20.0), 1.0, 20, 20, |_, _| Tile::Solid));
    for line in (1..20).map(|line| line as f32) {
        for (from, to, surface) in [
            ((-5.0, line), (25.0, line), (0.0, line)),
            ((line, 25.0), (line, -5.0), (line, 20.0)),
            ((line - 25.0, -5.0), (line + 5.0, 25.0), (0.0, 20.0 - line)),
        ] {
            let hit = terrain.ray(from.into(), to.into()).unwrap();
            assert!(hit.distance(surface.into()) < 0.01, "{hit} from {from:?}");
        }
    }
}
