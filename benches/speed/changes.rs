//! What it costs when speeds change in every tick, and when a platform moves, against a quiet tick.

use lurcher::{Body, Footing, Frame, MovingPlatform, Runtime, Scripts, Vec2, View, Wall};

use crate::{Outcome, dig, interleave, platformer::move_bodies, time};

const FOLLOWERS: u64 = 100;
const TICKS: u32 = 1800;
const DT: f32 = 1.0 / 60.0;

/// Goes back and forth between two points. Enemies turn at different times.
const PATROL: &str = "return behavior {
  memory = { here = vec(0, 0), there = vec(0, 0) },
  states = { go = function(me, p, mem)
    if me:follow(mem.there) == 'arrived' then mem.here, mem.there = mem.there, mem.here end
  end },
}";

/// Plays a crowd that patrols between two points of a cave of 256 by 128 tiles, and returns the mean
/// seconds of a tick. The links are generated beforehand, and every search counts. `speed_of` gives a
/// follower's speed from its id and the time.
fn mean_tick(mut ai: Runtime, ends: [Vec2; 2], speed_of: fn(u64, f32) -> f32) -> Outcome<f64> {
    ai.load(&Scripts::new().with("patrol", PATROL))?;
    let mut frame = Frame::new(DT);
    for id in 0..FOLLOWERS {
        ai.attach(id, "patrol")?;
        ai.set_memory(id, "here", ends[0])?;
        ai.set_memory(id, "there", ends[1])?;
        let start = ends[0] + Vec2::X * id as f32 / FOLLOWERS as f32;
        frame.bodies.push(Body::new(id, start).standing((0.8, 0.9), Footing::Ground));
    }
    ai.prepare_routes(&frame.bodies[0]);

    let mut seconds = 0.0;
    let mut has_arrived = vec![false; frame.bodies.len()];
    for tick in 0..TICKS {
        let now = tick as f32 * DT;
        let platforms = ai.level().moving_platforms.iter();
        frame.platforms = platforms.map(|platform| platform.state_at(now.into(), DT)).collect();
        for body in &mut frame.bodies {
            body.speed = speed_of(body.id.0, now);
        }
        seconds += time(|| Ok(ai.tick(&frame)?.intents().len()))?;
        move_bodies(&ai, &mut frame);
        for (body, has_arrived) in frame.bodies.iter().zip(&mut has_arrived) {
            *has_arrived |= body.position.distance(ends[1]) < 0.5;
        }
    }
    assert!(has_arrived.iter().all(|has_arrived| *has_arrived), "a follower never got across");
    Ok(seconds / f64::from(TICKS))
}

fn print_ratio(what: &str, (changing, quiet): (f64, f64)) {
    let [changing_us, quiet_us] = [changing * 1e6, quiet * 1e6];
    println!(
        "{changing_us:.0} µs a tick {what}; quiet {quiet_us:.0} µs; ratio {:.2}",
        changing / quiet
    );
}

/// Each follower's speed eases between 3 and 9 m/s, at a phase of its own, on a route through five rooms.
pub fn eased_speed() -> Outcome {
    let ends = [Vec2::new(101.5, -64.0), Vec2::new(131.5, -48.0)];
    let play = |speed_of| mean_tick(dig::cave(View::Platformer, 256, 128)?, ends, speed_of);
    let eased: fn(u64, f32) -> f32 = |id, now| 6.0 + 3.0 * (now + id as f32).sin();
    print_ratio("with eased speeds", interleave(|| play(eased), || play(|_, _| 6.0))?);
    Ok(())
}

/// The followers cross a gap above the cave, on a ferry or on a bridge.
pub fn moving_platform() -> Outcome {
    let play = |has_ferry: bool| {
        let mut ai = dig::cave(View::Platformer, 256, 128)?;
        let mut level = ai.level().clone();
        level
            .walls
            .extend([Wall::new((0.0, 9.0), (10.0, 10.0)), Wall::new((30.0, 9.0), (40.0, 10.0))]);
        if has_ferry {
            let mut ferry = MovingPlatform::new([(10.0, 10.0), (27.0, 10.0)], 3.0, 6.0);
            ferry.wait = 1.0;
            level.moving_platforms.push(ferry);
        } else {
            level.walls.push(Wall::new((10.0, 9.0), (30.0, 10.0)));
        }
        ai.set_level(level)?;
        mean_tick(ai, [Vec2::new(2.0, 10.0), Vec2::new(38.0, 10.0)], |_, _| 6.0)
    };
    print_ratio("with a moving platform", interleave(|| play(true), || play(false))?);
    Ok(())
}

/// Times generating the links of the whole cave.
pub fn cave_links() -> Outcome {
    let build = |columns, rows| {
        let mut ai = dig::cave(View::Platformer, columns, rows)?;
        let body = ai.body(0, Vec2::ZERO);
        time(|| {
            ai.prepare_routes(&body);
            Ok(())
        })
    };
    let (large, small) = interleave(|| build(256, 128), || build(42, 34))?;
    println!(
        "{:.0} ms on 256 by 128 tiles; {:.1} ms on 42 by 34; ratio {:.1}",
        large * 1e3,
        small * 1e3,
        large / small
    );
    Ok(())
}
