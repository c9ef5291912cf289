//! What it costs to dig one tile out of a small cave, and out of a large one with the same rooms.

use lurcher::{Body, Config, Footing, Frame, Level, Runtime, Scripts, Tile, TileGrid, Vec2, View};

use crate::{Outcome, interleave, time};

/// The room that a cave repeats. From above, its ladder and its platform are empty tiles.
const ROOM: [&str; 8] = [
    "###H..####",
    "#..H....##",
    "...H.....#",
    "--.H......",
    "...H......",
    ".....##...",
    ".....###..",
    "###H######",
];
const ROOM_WIDTH: i32 = ROOM[0].len() as i32;
const ROOM_HEIGHT: i32 = ROOM.len() as i32;
/// The column and row in a room of each tile that is dug. They form the mound that the follower's route goes over.
const MOUND: [(i32, i32); 5] = [(5, 5), (6, 5), (5, 6), (6, 6), (7, 6)];
/// The columns of a room in which the follower and the player stand, on either side of the mound.
const FOLLOWER_COLUMN: i32 = 1;
const PLAYER_COLUMN: i32 = 8;
/// How many tiles one measurement digs.
const DIGS: i32 = 120;

const BODY_SIZE: Vec2 = Vec2::new(0.8, 0.9);
const FOLLOWER: u64 = 1;
const PLAYER: u64 = 2;
const FOLLOW_PLAYER: &str =
    "return behavior { states = { run = function(me) me:follow(me:nearest('player')) end } }";

/// Returns a runtime whose level is a cave of tiles one meter wide that has a solid border.
pub fn cave(view: View, columns: i32, rows: i32) -> Outcome<Runtime> {
    let tile_at = |column: i32, row: i32| {
        if column == 0 || row == 0 || column == columns - 1 || row == rows - 1 {
            return Tile::Solid;
        }
        let line = ROOM[((row - 1) % ROOM_HEIGHT) as usize].as_bytes();
        let tile = Tile::from_symbol(line[((column - 1) % ROOM_WIDTH) as usize].into());
        tile.filter(|tile| view == View::Platformer || *tile == Tile::Solid).unwrap_or_default()
    };
    let mut level = Level::new(view);
    level.tiles = Some(TileGrid::from_fn((0.0, 0.0), 1.0, columns, rows, tile_at));

    let mut ai = Runtime::new(Config::default())?;
    ai.set_level(level)?;
    Ok(ai)
}

/// Returns a frame with the follower and the player in the room whose top left tile is at `left` and `top`.
fn frame_in_room(view: View, left: i32, top: i32) -> Frame {
    let body = |id: u64, column: i32| {
        let feet = Vec2::new((left + column) as f32 + 0.5, -(top + ROOM_HEIGHT - 1) as f32);
        if view == View::Platformer {
            return Body::new(id, feet).standing(BODY_SIZE, Footing::Ground);
        }
        Body::new(id, feet + Vec2::Y * 0.5).with_size(BODY_SIZE)
    };
    Frame::new(1.0 / 60.0)
        .with_body(body(FOLLOWER, FOLLOWER_COLUMN))
        .with_body(body(PLAYER, PLAYER_COLUMN).with_tag("player"))
}

/// Returns the mean seconds that `set_tile` and the next tick take, over tiles from all over the cave. Each tile is put
/// back afterward, so that every dig meets the same surroundings.
fn seconds_per_dig(view: View, columns: i32, rows: i32) -> Outcome<f64> {
    let mut ai = cave(view, columns, rows)?;
    ai.load(&Scripts::new().with("follower", FOLLOW_PLAYER))?;
    ai.attach(FOLLOWER, "follower")?;
    let rooms_across = (columns - 2) / ROOM_WIDTH;
    let room_count = rooms_across * ((rows - 2) / ROOM_HEIGHT);

    let mut seconds = 0.0;
    for dig in 0..DIGS {
        let room = dig * room_count / DIGS;
        let left = 1 + room % rooms_across * ROOM_WIDTH;
        let top = 1 + room / rooms_across * ROOM_HEIGHT;
        let frame = frame_in_room(view, left, top);

        // From above, a route arrives on the tick after the follower asks for it.
        ai.restart(FOLLOWER)?;
        ai.tick(&frame)?;
        let intent = ai.tick(&frame)?.intent(FOLLOWER).ok_or("the follower is parked")?;
        let speed = intent.velocity.map(Vec2::length).or(intent.run).unwrap_or_default();
        assert!(speed != 0.0, "the follower has no route");

        let (column, row) = MOUND[dig as usize % MOUND.len()];
        seconds += time(|| {
            ai.set_tile(left + column, top + row, Tile::Empty)?;
            ai.tick(&frame)?;
            Ok(())
        })?;
        ai.set_tile(left + column, top + row, Tile::Solid)?;
    }
    Ok(seconds / f64::from(DIGS))
}

pub fn by_view_and_size() -> Outcome {
    println!();
    for (name, view) in [("top-down", View::TopDown), ("platformer", View::Platformer)] {
        let (small, large) =
            interleave(|| seconds_per_dig(view, 42, 34), || seconds_per_dig(view, 256, 128))?;
        println!(
            "  {name:12}{:.1} µs on 42 by 34 tiles; {:.1} µs on 256 by 128; ratio {:.2}",
            small * 1e6,
            large * 1e6,
            large / small
        );
    }
    Ok(())
}
