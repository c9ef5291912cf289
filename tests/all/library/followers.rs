//! A crowd of followers in a game that has no physics and no tags on its enemies.

use lurcher::{Body, Config, Frame, Level, Runtime, Scripts, Vec2, Wall};

use crate::support::{TestGame, state_script};

/// Enough minds to wake the worker threads.
const COUNT: u64 = 600;

fn runtime(threads: usize) -> Runtime {
    let code = "if me.position.y > 28 then me:escape(vec(20, 20)) else me:follow(vec(50, 15)) end";
    let mut ai = Runtime::new(Config::default().threads(threads)).unwrap();
    ai.load(&Scripts::new().with("follower", &state_script(code))).unwrap();
    let mut level = Level::default();
    level
        .walls
        .extend([Wall::new((38.0, -9.0), (39.0, 13.0)), Wall::new((38.0, 15.0), (39.0, 40.0))]);
    ai.set_level(level).unwrap();
    ai
}

/// Plays 45 ticks, calling `meddle` before each, and returns the hash and where the bodies end.
fn play(threads: usize, mut meddle: impl FnMut(u32, &mut Runtime, &mut Frame)) -> (u64, Vec<Vec2>) {
    let mut ai = runtime(threads);
    let mut frame = Frame::new(1.0 / 60.0);
    for id in 0..COUNT {
        let radius = if id == 7 { 1.5 } else { 0.4 };
        let at = Vec2::new((id % 24) as f32 * 1.5, (id / 24) as f32 * 1.2);
        frame.bodies.push(Body::new(id, at).with_size(Vec2::splat(2.0 * radius)));
        ai.attach(id, "follower").unwrap();
    }
    for tick in 0..45 {
        meddle(tick, &mut ai, &mut frame);
        let decisions = ai.tick(&frame).unwrap();
        for body in &mut frame.bodies {
            body.velocity = decisions.intent(body.id).unwrap().velocity.unwrap();
            body.position += body.velocity / 60.0;
        }
    }
    frame.bodies.sort_by_key(|body| body.id);
    (ai.hash(), frame.bodies.iter().map(|body| body.position).collect())
}

#[test]
fn a_crowd_plays_alike_on_any_threads_in_any_order_and_across_saved_games() {
    let plain = play(1, |_, _, _| {});
    assert!(plain.1[0].x > 2.0);
    assert_eq!(plain, play(3, |_, _, frame| frame.bodies.rotate_left(101)));
    let reloaded = play(1, |tick, ai, _| {
        if tick % 16 == 15 {
            let saved = serde_json::to_string(&ai.snapshot()).unwrap();
            *ai = runtime(2);
            ai.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
        }
    });
    assert_eq!(plain, reloaded);
}

#[test]
fn an_enemy_beside_a_threat_runs_before_it_has_a_route() {
    let mut game = TestGame::new(&state_script("me:escape(me.position + vec(2, 0))"));
    assert!(game.tick().unwrap().velocity.unwrap().x < -5.0);
}
