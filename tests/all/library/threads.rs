//! The runtime gives the same results on any number of threads.

use std::{cell::RefCell, rc::Rc};

use lurcher::{
    Body, Call, Config, Diagnostic, Footing, Frame, Game, Level, Limits, Runtime, Scripts, Value,
    Vec2, View, Wall,
};

use crate::support::behavior_script;

const ENEMY_COUNT: u64 = 1300;

/// A game that logs which enemy calls it. It is neither `Send` nor `Sync`, and its answers depend
/// on the order of the calls.
#[derive(Default)]
struct CallLog(Rc<RefCell<Vec<u64>>>);

impl Game for CallLog {
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        self.0.borrow_mut().push(call.caller.0);
        Ok(self.0.borrow().len().is_multiple_of(3).into())
    }

    fn ray(&mut self, from: Vec2, _: Vec2) -> Option<Vec2> {
        (from.x % 2.0 == 0.0).then_some(from)
    }
}

/// Everything that a game can observe of a run.
#[derive(Debug, PartialEq)]
struct Outcome {
    hashes: Vec<u64>,
    decisions: Vec<lurcher::Decisions>,
    diagnostics: Vec<Diagnostic>,
    callers: Vec<u64>,
}

/// Runs `code` for four ticks on 1, 2 and 5 threads, asserts that the outcomes are equal, and
/// returns one.
///
/// Enemy `n` stands at x = `n`, and `shape` adjusts its body. The script is edited after the second
/// tick.
fn run_on_any_threads(code: &str, shape: fn(Body) -> Body) -> Outcome {
    let script = behavior_script(
        "memory = { x = 0 }",
        &format!(
            "function e.states.run(me, p, mem)\nlocal n = me.position.x\n{code}\nend\nfunction e.on.message(me, p, mem, event) mem.x += event.value end"
        ),
    );
    let play = |threads| {
        let mut limits = Limits::default();
        limits.call_steps = 20_000;
        let mut ai = Runtime::new(Config::default().threads(threads).limits(limits)).unwrap();
        let scripts = Scripts::new().with_vocabulary(lurcher::Vocabulary::new().with_function(
            "lucky",
            &[],
            lurcher::Kind::Bool,
            false,
        ));
        let mut level = Level::new(View::Platformer);
        level.walls.push(Wall::new((-5.0, -1.0), (1400.0, 0.0)));
        ai.set_level(level).unwrap();
        ai.load(&scripts.clone().with("e", &script)).unwrap();
        let (mut frame, mut callbacks) = (Frame::new(0.25), CallLog::default());
        for id in 0..ENEMY_COUNT {
            ai.attach(id, "e").unwrap();
            // Some enemies have no body in the frame, and so give no intent.
            frame.bodies.extend(
                (id % 300 != 299).then(|| shape(Body::new(id, (id as f32, 0.0)).with_tag("enemy"))),
            );
        }
        let mut outcome =
            Outcome { hashes: vec![], decisions: vec![], diagnostics: vec![], callers: vec![] };
        for tick in 0..4 {
            outcome.decisions.push(ai.tick_with(&frame, &mut callbacks).unwrap().clone());
            outcome.hashes.push(ai.hash());
            outcome.diagnostics.extend(ai.take_diagnostics());
            if tick == 1 {
                ai.load(
                    &scripts
                        .clone()
                        .with("e", &script.replace("local n =", "me:push(vec(0, 7)) local n =")),
                )
                .unwrap();
            }
        }
        Outcome { callers: callbacks.0.take(), ..outcome }
    };
    let one = play(1);
    assert!(one == play(2) && one == play(5));
    assert!(one.decisions[3].intents().all(|(_, intent)| intent.force.y == 7.0));
    one
}

#[test]
fn messages_tokens_prints_and_faults_come_in_one_order() {
    let outcome = run_on_any_threads(
        "mem.x += math.random()
         if n % 100 == 0 then me:send('hi', n) print(n) end
         if me:take_token('t', 3) then me:push(vec(1, 0)) end
         if n % 400 == 7 then error('no') end",
        |body| body,
    );
    assert_eq!(outcome.decisions[0].intents().len(), 1300 - 4 - 4);
    let pushers = outcome.decisions[1].intents().filter(|(_, intent)| intent.force.x == 1.0);
    assert_eq!(pushers.map(|(id, _)| id.0).collect::<Vec<_>>(), [0, 1, 2]);
    assert_eq!(
        outcome.diagnostics.iter().take(3).map(|line| &*line.message).collect::<Vec<_>>(),
        ["0", "no", "100"]
    );
}

#[test]
fn the_game_is_asked_each_question_once_and_in_order_of_id() {
    let outcome = run_on_any_threads(
        "mem.x += math.random() + me.state_time
         if n % 200 == 50 then print('asks') if select(2, pcall(function() return me:lucky() end)) then mem.x = 0 end end
         if n > 1100 and me:can_see(vec(0, 5)) then me:push(vec(2, 0)) end", |body| body.standing((1.0, 1.0), Footing::Ground),
    );
    assert_eq!(
        (outcome.callers, outcome.diagnostics.len()),
        ([50, 250, 450, 650, 850, 1050, 1250].repeat(4), 28)
    );
    assert_eq!([1200, 1201].map(|id| outcome.decisions[0].intent(id).unwrap().force.x), [0.0, 2.0]);
}

#[test]
fn endless_loops_ration_the_same_neighbors() {
    let outcome = run_on_any_threads(
        "for _ = 1, 500 do mem.x = 1 end if n >= 256 and n < 272 then while true do end end",
        |body| body,
    );
    // The sixteen endless loops use up the allowance of the second shard of 256 enemies, one of
    // which has no body.
    assert_eq!(outcome.decisions[0].intents().len(), 1300 - 4 - 255);
    assert_eq!(outcome.decisions[1].intents().len(), 1300 - 4 - 16);
}

#[test]
fn a_flood_of_prints_is_cut_at_the_same_line() {
    let outcome = run_on_any_threads("for line = 1, 9 do print(line) end", |body| body);
    assert_eq!(outcome.diagnostics.len(), 4 * 10_001);
}

#[test]
fn the_limit_on_kinds_of_body_stops_the_same_enemies() {
    let outcome = run_on_any_threads("me:follow(vec(3, 0))", |mut body| {
        body.jump = 1.0 + (body.id.0 / 16) as f32;
        body.standing((0.8, 0.9), Footing::Ground)
    });
    assert_eq!(outcome.decisions[0].intents().last().unwrap().0.0, 64 * 16 - 1);
}

/// Threads share the scan of a frame that is this large.
#[test]
fn a_large_frame_has_the_same_tags_and_the_same_first_error_on_any_threads() {
    const BODIES: u64 = 30_000;
    let script = behavior_script(
        "memory = { x = 0 }",
        "function e.states.run(me, p, mem) mem.x = #me:nearby('third', 1e6) + me:nearest('last').position.x end",
    );
    let mut frame = Frame::new(0.25);
    for id in 0..BODIES {
        let tag = if id == BODIES - 1 {
            "last"
        } else if id % 3000 == 2999 {
            "third"
        } else {
            "other"
        };
        frame.bodies.push(Body::new(id, (id as f32, 0.0)).with_tag(tag));
    }
    let mut broken = frame.clone();
    broken.bodies[16_000].mass = f32::NAN;
    broken.bodies[29_000].position.x = f32::NAN;

    for threads in [1, 3] {
        let mut ai = Runtime::new(Config::default().threads(threads)).unwrap();
        ai.load(&Scripts::new().with("e", &script)).unwrap();
        (0..600).for_each(|id| ai.attach(id, "e").unwrap());
        ai.tick(&frame).unwrap();
        let error = ai.tick(&broken).unwrap_err().to_string();
        assert!(error.contains("16000") && error.contains("mass"), "{error}");
        frame.bodies.swap(20_000, 25_000);
        ai.tick(&frame).unwrap();
        assert_eq!(ai.inspect(0).unwrap().memory_slot("x"), Some(&Value::from(9 + 29_999)));
    }
}
