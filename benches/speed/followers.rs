//! What a follower that is seen from above costs in a crowd among walls, and what avoidance adds to that.

use lurcher::{Body, Config, Frame, Level, Runtime, Scripts, Vec2, Wall};

use crate::{Outcome, crowd::Crowd, hunter::print_against_gdscript, interleave};

/// So many followers, in a level that is a square of so many rooms to a side.
#[derive(Clone, Copy)]
pub struct Size {
    followers: u64,
    rooms: u32,
}

const SMALL: Size = Size { followers: 1000, rooms: 6 };
pub const LARGE: Size = Size { followers: 20_000, rooms: 12 };
const ROOM_METERS: f32 = 16.0;
const DOOR_METERS: f32 = 3.0;
/// In this many ticks the crowd leaves its rooms, fills the doors and gathers round the player.
const TICKS: usize = 600;

/// Returns rooms that each have a door in the middle of every inner wall.
fn level(rooms: u32) -> Level {
    let mut level = Level::default();
    for line in 0..=rooms {
        let door = if line == 0 || line == rooms { 0.0 } else { DOOR_METERS };
        let length = (ROOM_METERS - door) / 2.0;
        for room in 0..rooms {
            for start in [0.0, ROOM_METERS - length] {
                let min = Vec2::new(room as f32 * ROOM_METERS + start, line as f32 * ROOM_METERS);
                let max = min + Vec2::new(length + 1.0, 1.0);
                level.walls.push(Wall::new(min, max));
                level.walls.push(Wall::new((min.y, min.x), (max.y, max.x)));
            }
        }
    }
    level
}

/// Returns a crowd that is spread over all the rooms, and follows a player in one of the middle ones.
pub fn crowd(Size { followers, rooms }: Size, avoids: bool) -> Outcome<Crowd> {
    let setup = if avoids { "" } else { "if me.time == 0 then me:set_avoidance(false) end" };
    let script = format!(
        "return behavior {{ states = {{ run = function(me) {setup} me:follow(me:nearest('player')) end }} }}"
    );
    let mut ai = Runtime::new(Config::default().threads(1))?;
    ai.load(&Scripts::new().with("follower", &script))?;
    ai.set_level(level(rooms))?;

    let mut frame = Frame::new(1.0 / 60.0);
    let room_count = u64::from(rooms * rooms);
    // Each room's followers stand in a square that is 12 m wide.
    let side = (followers.div_ceil(room_count) - 1).isqrt() + 1;
    let spacing = 12.0 / side as f32;
    for id in 0..followers {
        let (room, place) = ((id % room_count) as u32, id / room_count);
        let corner = Vec2::new((room % rooms) as f32, (room / rooms) as f32) * ROOM_METERS;
        let at = corner + 3.0 + spacing * Vec2::new((place % side) as f32, (place / side) as f32);
        frame.bodies.push(Body::new(id, at).with_size((0.8, 0.8)));
        ai.attach(id, "follower")?;
    }
    let middle = Vec2::splat((rooms as f32 - 1.0) / 2.0 * ROOM_METERS);
    frame.bodies.push(Body::new(followers, middle).with_tag("player"));
    Ok(Crowd { ai, frame, advance })
}

/// Moves each follower as it asks. Nothing collides.
fn advance(ai: &Runtime, frame: &mut Frame) {
    for (body, (_, intent)) in frame.bodies.iter_mut().zip(ai.decisions().intents()) {
        body.velocity = intent.velocity.unwrap_or_default();
        body.position += body.velocity * frame.dt;
    }
}

pub fn against_no_avoidance() -> Outcome {
    let median_ns = |avoids| Ok(crowd(SMALL, avoids)?.play(TICKS)?.median_ns);
    let (on, off) = interleave(|| median_ns(true), || median_ns(false))?;
    println!("{on:.0} ns per follower; {off:.0} ns with avoidance off; ratio {:.2}", on / off);
    Ok(())
}

pub fn against_gdscript() -> Outcome {
    println!();
    print_against_gdscript("20,000 followers", || {
        let mut crowd = crowd(LARGE, true)?;
        let figures = crowd.play(TICKS / 2)?;
        // One that is still waiting for its route would cost too little.
        let is_moving = |body: &&Body| body.velocity != Vec2::ZERO;
        assert!(crowd.frame.bodies.iter().filter(is_moving).count() as u64 > LARGE.followers / 2);
        Ok(figures.median_ns)
    })
}
