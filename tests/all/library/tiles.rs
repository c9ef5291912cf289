//! A level's grid of tiles, and the tiles that a game changes while it runs.

use std::{
    io::{self, Write},
    sync::{Arc, Mutex},
};

use lurcher::{
    Body, Config, Footing, Level, Portal, Runtime, Snapshot, Tile, TileGrid, Value, Vec2, View,
    nav::{ClearanceGrid, Drive, Gait, Motion, PathQuery, Terrain},
    record::{Record, RecordReader},
};
use proptest::{prelude::*, test_runner::RngSeed};

use crate::support::{ENEMY, TestGame, state_script};

fn level_of(view: View, grid: TileGrid) -> Level {
    let mut level = Level::new(view);
    level.tiles = Some(grid);
    level
}

fn runtime_with(level: Level) -> Runtime {
    let mut ai = Runtime::new(Config::default()).unwrap();
    ai.set_level(level).unwrap();
    ai
}

/// Returns two sealed rooms, seen from above. The middle of column 1, row 2 is at (0, 0).
fn two_rooms() -> Level {
    let rows = ["#########", "#...#...#", "#...#...#", "#...#...#", "#########"];
    level_of(View::TopDown, TileGrid::from_rows((-1.5, 2.5), 1.0, rows))
}

/// Makes a game in [`two_rooms`] whose enemy, at (0, 0), runs `code`.
fn game_in_two_rooms(code: &str) -> TestGame {
    let mut game = TestGame::new(&state_script(code));
    game.ai.set_level(two_rooms()).unwrap();
    game
}

/// Stores in `mem.x` the length in meters of the route to (6, 0), or the reason why there is none.
const MEASURE_ROUTE: &str =
    "local seconds, why = me:route_cost(vec(6, 0)) mem.x = why or seconds * me.speed";
const FOLLOW_ROUTE: &str = "me:follow(vec(6, 0))";

fn rows_of(ai: &Runtime) -> &[String] {
    ai.level().tiles.as_ref().unwrap().rows()
}

#[test]
fn digging_opens_a_route_and_filling_or_a_hazard_closes_it() {
    let mut game = game_in_two_rooms(MEASURE_ROUTE);
    let blocked = Value::from("a wall is in the way");
    assert_eq!(game.ticks(1).memory("x"), blocked);
    for closing in [Tile::Solid, Tile::Hazard] {
        game.ai.set_tile(4, 1, Tile::Empty).unwrap();
        // The route goes to (2, 1), then 2 m through the gap, and down again. That is 6.47 m in
        // straight lines, and 6.83 m in the eight directions of a grid.
        let length = game.ticks(1).memory("x").as_number().unwrap();
        assert!((6.47..6.83).contains(&length), "{length}");
        game.ai.set_tile(4, 1, closing).unwrap();
        assert_eq!(game.ticks(1).memory("x"), blocked);
    }
}

#[test]
fn a_door_of_one_tile_is_found_whatever_the_size_and_the_corner_of_the_tiles() {
    let rows = ["#########", "#.......#", "#...#...#", "#...#...#", "#########"];
    for (tile_size, corner) in
        [(1.5, 0.0), (0.75, 0.0), (0.5, 0.0), (1.0, 0.25), (0.6, -7.13), (3.0, 1.0)]
    {
        let center = |column: f32| Vec2::new(corner + column * tile_size, corner - 3.5 * tile_size);
        let level = level_of(View::TopDown, TileGrid::from_rows((corner, corner), tile_size, rows));
        let terrain = Terrain::new(level);
        let mut body = Body::new(0, center(2.5));
        body.size = Vec2::splat(tile_size);
        let clearance = ClearanceGrid::new(&terrain, body.size).unwrap();
        let query = PathQuery { terrain: &terrain, body: &body, goal: center(6.5) };
        assert!(query.route(&clearance, &mut Default::default()).is_ok(), "{tile_size} {corner}");
    }
}

#[test]
fn a_bad_tile_is_refused_with_its_cause_and_changes_nothing() {
    let mut ai = runtime_with(two_rooms());
    for (column, row, tile, cause) in [
        (
            9,
            0,
            Tile::Empty,
            "column 9, row 0 is outside the grid, which has columns 0 to 8 and rows 0 to 4",
        ),
        (0, -1, Tile::Empty, "row -1 is outside"),
        (i32::MIN, i32::MAX, Tile::Empty, "outside"),
        (1, 1, Tile::Ladder, "a top-down level has no ladder tiles"),
        (1, 1, Tile::Platform, "a top-down level has no platform tiles"),
    ] {
        let error = ai.set_tile(column, row, tile).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert_eq!((ai.level(), ai.tile(9, 0), ai.tile(8, 0)), (&two_rooms(), None, Some(Tile::Solid)));

    let error = runtime_with(Level::default()).set_tile(0, 0, Tile::Solid).unwrap_err();
    assert!(error.to_string().contains("the level has no `tiles`"), "{error}");
}

#[test]
fn a_bad_grid_is_refused_with_its_place_and_cause() {
    let drawn = |rows: &[&str]| TileGrid::from_rows((0.0, 0.0), 1.0, rows.iter().copied());
    let filled =
        |columns, rows| TileGrid::from_fn((0.0, 0.0), 1.0, columns, rows, |_, _| Tile::Solid);
    for (grid, cause) in [
        (drawn(&["###", "##"]), "tiles/rows/1: this row has 2 tiles, and the first has 3"),
        (drawn(&["#é#", "###"]), "tiles/rows/0: `é` in column 1 is not a tile"),
        (drawn(&["..", ".H"]), "tiles/rows/1: a top-down level has no ladder tiles, and column 1"),
        (drawn(&[]), "tiles/rows: a grid of tiles has from 1 to 2,048 rows"),
        (filled(i32::MAX, 1), "from 1 to 2,048 columns"),
        (filled(-1, 3), "from 1 to 2,048 columns"),
        (filled(1, 2049), "from 1 to 2,048 rows"),
        (TileGrid::from_rows((0.0, 0.0), 0.0, ["#"]), "tiles/tile_size: `tile_size` must be"),
        (TileGrid::from_rows((f32::NAN, 0.0), 1.0, ["#"]), "tiles/top_left: "),
    ] {
        let mut ai = runtime_with(level_of(View::TopDown, filled(2048, 1)));
        let error = ai.set_level(level_of(View::TopDown, grid)).unwrap_err().to_string();
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn in_pixels_row_0_is_the_top_row_whichever_way_y_points() {
    // `down` is the sign of y toward the bottom of the screen.
    for (y_down, down) in [(true, 1.0), (false, -1.0)] {
        let mut ai = Runtime::new(Config::default().units_per_meter(32.0).y_down(y_down)).unwrap();
        let grid = TileGrid::from_rows((64.0, 32.0 * down), 16.0, ["#..", "..."]);
        ai.set_level(level_of(View::TopDown, grid)).unwrap();
        ai.set_tile(2, 1, Tile::Solid).unwrap();

        let boxes: Vec<_> = ai.terrain().colliders().map(|solid| [solid.min, solid.max]).collect();
        let in_meters = [[(2.0, -1.5), (2.5, -1.0)], [(3.0, -2.0), (3.5, -1.5)]];
        assert_eq!(boxes, in_meters.map(|corners| corners.map(Vec2::from)));
        assert_eq!(ai.locate_tile((64.0, 32.0 * down)), Some((0, 0)));
        assert_eq!(ai.locate_tile((100.0, 48.0 * down)), Some((2, 1)));
        assert_eq!(ai.locate_tile((100.0, 31.0 * down)), None);
        assert_eq!(ai.locate_tile(Vec2::NAN), None);
        let edited = TileGrid::from_rows((64.0, 32.0 * down), 16.0, ["#..", "..#"]);
        assert_eq!(ai.level_in_units().tiles, Some(edited));
    }
}

/// Returns a platformer with a floor at y = 0 and a wall at x = 39, and between them a ladder from
/// x = 20 to 21 that is 20 m tall.
fn shaft() -> Level {
    let tile_at = |column, row| match (column, row) {
        (39, _) | (_, 25) => Tile::Solid,
        (20, 5..) => Tile::Ladder,
        _ => Tile::Empty,
    };
    level_of(View::Platformer, TileGrid::from_fn((0.0, 25.0), 1.0, 40, 26, tile_at))
}

/// Returns the motion of a body after each of `steps` steps of 0.02 s from `start`.
fn drive_through(
    ai: &Runtime,
    start: (f32, f32),
    run: f32,
    climb: f32,
    steps: usize,
) -> Vec<Motion> {
    let body = Body::new(1, start).standing(Vec2::new(0.8, 0.9), Footing::Ground);
    let mut motion = Motion::from(&body);
    let mut drive = Drive::default();
    (drive.run, drive.climb) = (run, climb);
    let step = |_| {
        ai.terrain().walk(&mut motion, drive, 0.02);
        motion
    };
    (0..steps).map(step).collect()
}

#[test]
fn the_mover_runs_slides_and_climbs_past_every_seam() {
    let ai = runtime_with(shaft());
    let run = drive_through(&ai, (1.0, 0.0), 5.0, 0.0, 350);
    assert!(run.iter().all(|motion| motion.footing == Footing::Ground && motion.position.y == 0.0));
    assert!((run[349].position.x - 36.0).abs() < 0.01, "{:?}", run[349]);

    // In one second of pressing against the wall, a body falls 30 / 2 meters.
    let slide = drive_through(&ai, (38.6, 24.0), 5.0, 0.0, 51);
    assert!(slide[50].position.distance(Vec2::new(38.6, 9.0)) < 0.01, "{:?}", slide[50]);

    let climb = drive_through(&ai, (20.5, 0.0), 0.0, 5.0, 210);
    assert!(climb[..199].iter().all(|motion| motion.footing == Footing::Ladder));
    assert_eq!((climb[209].position, climb[209].footing), (Vec2::new(20.5, 20.0), Footing::Ground));
}

#[test]
fn a_snapshot_puts_tiles_back_whether_the_level_comes_before_or_after() {
    let mut game = game_in_two_rooms(FOLLOW_ROUTE);
    game.ai.set_tile(4, 1, Tile::Empty).unwrap();
    game.ai.set_tile(7, 3, Tile::Hazard).unwrap();
    let text = serde_json::to_string(&game.ticks(3).ai.snapshot()).unwrap();
    let saved: Snapshot = serde_json::from_str(&text).unwrap();
    let play = |game: &mut TestGame| {
        assert_eq!(rows_of(&game.ai)[1..4], ["#.......#", "#...#...#", "#...#..^#"]);
        let ticks = [(); 3].map(|()| (game.tick(), game.ai.hash()));
        assert_eq!(game.take_messages(), [""; 0]);
        ticks
    };
    let first = play(&mut game);
    assert!(first[0].0.as_ref().unwrap().velocity.unwrap().y > 0.0, "it heads for the gap");

    game.ai.set_tile(4, 1, Tile::Solid).unwrap();
    game.ai.set_tile(4, 3, Tile::Empty).unwrap();
    game.ticks(2).ai.restore(&saved).unwrap();
    assert_eq!(play(&mut game), first);

    let mut fresh = TestGame::new(&state_script(FOLLOW_ROUTE));
    fresh.ai.restore(&saved).unwrap();
    fresh.ai.set_level(two_rooms()).unwrap();
    assert_eq!(play(&mut fresh), first);
    fresh.ai.set_level(two_rooms()).unwrap();
    assert_eq!(fresh.ai.level(), &two_rooms(), "a later level has none of the changes");
}

#[test]
fn a_follower_looks_for_a_new_route_only_if_the_tiles_differ_from_the_last_tick() {
    let after = |edits: &[(i32, Tile)]| {
        let mut game = game_in_two_rooms(FOLLOW_ROUTE);
        game.frame.bodies[1].velocity = Vec2::X;
        game.ai.set_tile(4, 1, Tile::Empty).unwrap();
        game.ticks(3);
        for (row, tile) in edits {
            game.ai.set_tile(4, *row, *tile).unwrap();
        }
        let snapshot = game.ai.snapshot();
        (snapshot, game.ticks(1).ai.hash(), game.tick().unwrap().velocity.unwrap().y)
    };
    let untouched = after(&[]);
    assert_eq!(
        after(&[(1, Tile::Solid), (3, Tile::Empty), (1, Tile::Empty), (3, Tile::Solid)]),
        untouched
    );
    assert!(untouched.2 > 0.0 && after(&[(1, Tile::Solid), (3, Tile::Empty)]).2 < 0.0);
}

#[test]
fn a_snapshot_from_another_level_keeps_the_tiles_that_fit_and_gives_a_note() {
    let mut other = runtime_with(shaft());
    for (column, row, tile) in [(1, 1, Tile::Solid), (2, 1, Tile::Ladder), (30, 1, Tile::Solid)] {
        other.set_tile(column, row, tile).unwrap();
    }
    let mut game = game_in_two_rooms("");
    game.ai.restore(&other.snapshot()).unwrap();
    assert_eq!(rows_of(&game.ai)[1], "##..#...#");
    assert!(game.ticks(1).take_messages()[0].contains("another level"));

    let mut redrawn = two_rooms();
    redrawn.tiles.as_mut().unwrap().set(1, 1, Tile::Solid);
    game.ai.restore(&runtime_with(redrawn).snapshot()).unwrap();
    assert!(game.ticks(1).take_messages()[0].contains("another level"));
}

/// The snapshot was saved after a gap was dug in the wall and a hazard was put in a corner.
#[test]
fn a_frozen_snapshot_continues_with_its_tiles() {
    let mut game = game_in_two_rooms(MEASURE_ROUTE);
    let saved = include_str!("../../frozen/snapshot_tiles_v2.json");
    game.ai.restore(&serde_json::from_str(saved).unwrap()).unwrap();
    assert_eq!(rows_of(&game.ai)[1..4], ["#...#...#", "#.......#", "#...#..^#"]);
    assert!((game.ticks(1).memory("x").as_number().unwrap() - 6.0).abs() < 1e-3);
    assert_eq!(game.take_messages(), [""; 0]);
}

/// Memory for the recording thread to write to.
#[derive(Clone, Default)]
struct SharedBuffer(Arc<Mutex<Vec<u8>>>);

impl Write for SharedBuffer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[test]
fn a_recording_replays_the_tiles_that_were_set_before_and_during_it() {
    let buffer = SharedBuffer::default();
    let mut game = game_in_two_rooms(MEASURE_ROUTE);
    game.ai.set_tile(4, 1, Tile::Empty).unwrap();
    game.ai.start_recording(buffer.clone()).unwrap();
    game.ticks(1).ai.set_tile(4, 2, Tile::Empty).unwrap();
    game.ticks(1).ai.set_tile(6, 2, Tile::Solid).unwrap();
    game.ticks(1).ai.stop_recording().unwrap();

    let bytes = buffer.0.lock().unwrap();
    let mut reader = RecordReader::new(&bytes[..]).unwrap();
    let mut replay = Runtime::new(Config::default()).unwrap();
    while let Some(record) = reader.next_record::<Record>().unwrap() {
        match record {
            Record::Game(checkpoint) => replay.rewind(&checkpoint).unwrap(),
            Record::GameTick(tick) => {
                tick.commands.iter().for_each(|command| replay.apply_command(command).unwrap());
                replay.tick(&tick.frame).unwrap();
                assert_eq!(replay.fingerprint(), tick.fingerprint);
            }
            _ => {}
        }
    }
    assert_eq!(rows_of(&replay)[1..3], ["#.......#", "#.....#.#"]);
}

/// At two cells to a tile, the grid of a top-down route is wider than one word of bits.
const COLUMNS: i32 = 36;
const ROWS: i32 = 10;

fn any_place() -> impl Strategy<Value = (i32, i32)> {
    (0..COLUMNS, 0..ROWS)
}

fn middle_of((column, row): (i32, i32)) -> Vec2 {
    Vec2::new(column as f32 + 0.5, -row as f32 - 0.5)
}

/// Returns [`COLUMNS`] by [`ROWS`] tiles one meter wide, with their top left corner at (0, 0).
fn random_level(view: View, tiles: &[Tile]) -> Level {
    let tile_at = |column, row| tiles[(row * COLUMNS + column) as usize];
    level_of(view, TileGrid::from_fn((0.0, 0.0), 1.0, COLUMNS, ROWS, tile_at))
}

/// Returns tiles that are each as likely as the count of their symbol in `symbols`.
fn any_tile(symbols: &str) -> impl Strategy<Value = Tile> + use<> {
    prop::sample::select(symbols.chars().filter_map(Tile::from_symbol).collect::<Vec<_>>())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 8, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn routes_from_above_after_edits_are_those_of_a_fresh_level(
        tiles in prop::collection::vec(any_tile("......###^"), (COLUMNS * ROWS) as usize),
        portal in (any_place(), any_place()),
        rounds in prop::collection::vec(
            (prop::collection::vec((any_place(), any_tile("......###^")), 20), any_place(), any_place()),
            15,
        ),
    ) {
        let code = "local seconds, why = me:route_cost(me:nearest('player')) mem.x = why or seconds";
        let [mut edited, mut fresh] = [(); 2].map(|()| TestGame::new(&state_script(code)));
        let mut level = random_level(View::TopDown, &tiles);
        level.portals.push(Portal::new(middle_of(portal.0), middle_of(portal.1)));
        edited.ai.set_level(level.clone()).unwrap();

        for (edits, from, to) in rounds {
            for ((column, row), tile) in edits.into_iter().chain([(from, Tile::Empty), (to, Tile::Empty)]) {
                edited.ai.set_tile(column, row, tile).unwrap();
                level.tiles.as_mut().unwrap().set(column, row, tile);
            }
            fresh.ai.set_level(level.clone()).unwrap();
            let [after_edits, afresh] = [&mut edited, &mut fresh].map(|game| {
                game.frame.bodies[0].position = middle_of(to);
                game.frame.bodies[1].position = middle_of(from);
                game.ticks(1).take_messages();
                game.memory("x")
            });
            prop_assert_eq!(after_edits, afresh);
        }
        prop_assert!(edited.ai.inspect(ENEMY).unwrap().intent().is_some());
    }

    #[test]
    fn a_platformers_links_after_edits_are_those_of_a_fresh_level(
        tiles in prop::collection::vec(any_tile("........................####-HH^"), (COLUMNS * ROWS) as usize),
        edits in prop::collection::vec((any_place(), any_tile("..##-H^")), 4),
    ) {
        let mut level = random_level(View::Platformer, &tiles);
        let mut edited = runtime_with(level.clone());
        for ((column, row), tile) in edits {
            edited.graph_for(Gait::default());
            edited.set_tile(column, row, tile).unwrap();
            level.tiles.as_mut().unwrap().set(column, row, tile);
        }
        let [after_edits, afresh] =
            [edited, runtime_with(level)].map(|mut ai| ai.graph_for(Gait::default()));
        prop_assert!(afresh.links().len() > 20);
        prop_assert_eq!(after_edits.links(), afresh.links());
    }
}
