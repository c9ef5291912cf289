//! What avoidance adds to the tick of a follower that is seen from above, in a crowd among walls.

use lurcher::{Body, Config, Frame, Level, Runtime, Scripts, Vec2, Wall};

use crate::{Outcome, crowd::Crowd, interleave};

const FOLLOWERS: u64 = 1000;
/// The level is a square of this many rooms to a side.
const ROOMS: u32 = 6;
const ROOM_METERS: f32 = 16.0;
const DOOR_METERS: f32 = 3.0;
/// In this many ticks the crowd leaves its rooms, fills the doors and gathers round the player.
const TICKS: usize = 600;

/// Returns rooms that each have a door in the middle of every inner wall.
fn level() -> Level {
    let mut level = Level::default();
    for line in 0..=ROOMS {
        let door = if line == 0 || line == ROOMS { 0.0 } else { DOOR_METERS };
        let length = (ROOM_METERS - door) / 2.0;
        for room in 0..ROOMS {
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
fn crowd(avoids: bool) -> Outcome<Crowd> {
    let setup = if avoids { "" } else { "if me.time == 0 then me:set_avoidance(false) end" };
    let script = format!(
        "return behavior {{ states = {{ run = function(me) {setup} me:follow(me:nearest('player')) end }} }}"
    );
    let mut ai = Runtime::new(Config::default().threads(1))?;
    ai.load(&Scripts::new().with("follower", &script))?;
    ai.set_level(level())?;

    let mut frame = Frame::new(1.0 / 60.0);
    let room_count = u64::from(ROOMS * ROOMS);
    for id in 0..FOLLOWERS {
        let (room, place) = ((id % room_count) as u32, id / room_count);
        let corner = Vec2::new((room % ROOMS) as f32, (room / ROOMS) as f32) * ROOM_METERS;
        let at = corner + 3.0 + 2.0 * Vec2::new((place % 6) as f32, (place / 6) as f32);
        frame.bodies.push(Body::new(id, at).with_size((0.8, 0.8)));
        ai.attach(id, "follower")?;
    }
    frame.bodies.push(Body::new(FOLLOWERS, Vec2::splat(2.5 * ROOM_METERS)).with_tag("player"));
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
    let median_ns = |avoids| Ok(crowd(avoids)?.play(TICKS)?.median_ns);
    let (on, off) = interleave(|| median_ns(true), || median_ns(false))?;
    println!("{on:.0} ns per follower; {off:.0} ns with avoidance off; ratio {:.2}", on / off);
    Ok(())
}
