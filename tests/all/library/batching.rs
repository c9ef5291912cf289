//! Which calls the batch executor finishes, and what it says of the others. That it gives Luau's results on any script
//! is a property test of the library.

use lurcher::{Body, Config, Executor, Frame, Limits, Runtime, Scripts, StateCalls, Value};

use crate::support::{TestGame, behavior_script};

const ENEMIES: u64 = 10;

/// Returns a runtime in which enemy `n` stands at x = `n`, and runs `code` in its state `run`.
fn crowd(config: Config, code: &str) -> (Runtime, Frame) {
    let script = behavior_script(
        "params = { gain = slider(2, 0, 9) }, memory = { x = 0, list = { 1 } }",
        &format!(
            "local lib = require('lib')\nfunction e.states.run(me, p, mem)\nlocal n = me.position.x\n{code}\nend"
        ),
    );
    let lib = "local POINTS = { vec(1, 0), vec(0, 2) }
        return { POINTS = POINTS, LISTS = { {}, POINTS }, twice = function(x) return 2 * x end }";
    let mut ai = Runtime::new(config).unwrap();
    ai.load(&Scripts::new().with("e", &script).with("lib", lib)).unwrap();

    let mut frame = Frame::new(0.25).with_body(Body::new(99, (0.0, 5.0)).with_tag("player"));
    for id in 0..ENEMIES {
        ai.attach(id, "e").unwrap();
        frame.bodies.push(Body::new(id, (id as f32, 0.0)).with_tag("enemy"));
    }
    (ai, frame)
}

/// Plays one tick, and returns the last enemy's `x` with the figures of the state.
fn play(code: &str) -> (Value, StateCalls) {
    let (mut ai, frame) = crowd(Config::default(), code);
    ai.take_times(true);
    ai.tick(&frame).unwrap();
    let x = ai.inspect(ENEMIES - 1).unwrap().memory_slot("x").unwrap().clone();
    (x, ai.take_times(false).remove(0).states.remove(0))
}

#[test]
fn what_ordinary_states_are_made_of_is_batched() {
    for (code, x) in [
        ("mem.x = n * p.gain - 7 // 2", 15.0),
        ("mem.x = (vec(n, 0) / 3 + vec(0, 4)):length()", 5.0),
        ("mem.x = if n > 4 and n ~= 5 then math.max(n, 1) else -1", 9.0),
        ("mem.x = lib.twice(lib.twice(n))", 36.0),
        ("for i = 1, 4 do mem.x += i end", 10.0),
        ("for i, point in ipairs(lib.POINTS) do mem.x += i * point.y end", 4.0),
        ("for i, list in ipairs(lib.LISTS) do if lib.POINTS == list then mem.x += i end end", 2.0),
        ("mem.x = lib.POINTS[n % 2 + 1].y", 2.0),
        ("if me:cooldown('a', 2) then mem.x = me:timer('a') end", 2.0),
        ("mem.x = math.random(3, 3)", 3.0),
        ("mem.x = me:separate('enemy', 2).x", 3.0),
        ("mem.x = me:follow_path { vec(-20, 0), vec(9, 9) }.x", -6.0),
        ("mem.x = me:can_see(me:nearest('player')) and 1 or 2", 1.0),
        ("mem.x = me:follow(me:nearest('player')) == 'moving' and 1 or 2", 1.0),
        ("if n < 0 then for i = 1, 900 do mem.x += i end end mem.x += 1", 1.0),
        ("for angle = 0, math.rad(90), math.rad(45) do mem.x += 1 end", 3.0),
        ("if n < 0 then print(n .. '!') end", 0.0),
    ] {
        let (found, calls) = play(code);
        assert_eq!(
            (found, calls.batched_calls, calls.reason),
            (Value::from(x), ENEMIES, None),
            "{code}"
        );
    }
}

#[test]
fn a_call_that_is_not_batched_has_a_reason_with_its_line() {
    let line_before =
        behavior_script("", "\n\n\nhere").lines().position(|line| line == "here").unwrap() as u32
            + 1;
    for (code, batched, x, message) in [
        ("if n > 6 then mem.x = #tostring(n) end", 7, 1.0, "this use of `tostring` is not batched"),
        (
            "for _ in me:nearby('enemy', 2) do mem.x += 1 end",
            0,
            2.0,
            "this use of `nearby` is not batched",
        ),
        ("while mem.x < n do mem.x += 1 end", 1, 9.0, "this loop has no fixed number of rounds"),
        ("mem.x = mem.list[1]", 0, 1.0, "this reads a table or a long string from memory"),
        ("mem.x = ({ a = n }).a", 0, 9.0, "this makes or changes a table"),
    ] {
        let (found, calls) = play(&format!("mem.x = 0\n{code}"));
        let reason = calls.reason.unwrap();
        assert_eq!(
            (found, calls.calls, calls.batched_calls),
            (Value::from(x), ENEMIES, batched),
            "{code}"
        );
        assert_eq!((&*reason.message, reason.line), (message, Some(line_before + 1)), "{code}");
    }
}

#[test]
fn a_call_that_falls_back_has_its_effects_once() {
    let (mut ai, frame) = crowd(
        Config::default(),
        "mem.x += 1 me:push(vec(1, 0)) me:make_noise(1) if n > 4 then print(n) end",
    );
    let decisions = ai.tick(&frame).unwrap();
    assert!(decisions.intents().all(|(_, intent)| intent.force.x == 1.0));
    assert!(ai.minds().all(|(_, mind)| mind.memory_slot("x") == Some(&1.into())));
    assert_eq!((ai.signals().len(), ai.take_diagnostics().len()), (10, 5));
    assert_eq!((ai.statistics().calls, ai.statistics().batched_calls), (10, 5));
}

#[test]
fn the_luau_executor_batches_nothing() {
    let (mut ai, frame) = crowd(Config::default().executor(Executor::Luau), "mem.x = n");
    ai.tick(&frame).unwrap();
    assert_eq!((ai.statistics().calls, ai.statistics().batched_calls), (10, 0));
}

#[test]
fn a_loop_that_could_be_batched_still_stops_at_the_limit_of_steps() {
    let mut limits = Limits::default();
    limits.call_steps = 200;
    let (mut ai, frame) = crowd(Config::default().limits(limits), "for i = 1, 300 do end");
    assert_eq!(ai.tick(&frame).unwrap().intents().len(), 0);
    assert_eq!(ai.take_diagnostics()[0].message, "stopped at the limit of 200 steps in one call");
}

#[test]
fn a_state_that_has_kept_falling_back_is_batched_again_once_it_can_be() {
    let (mut ai, frame) = crowd(Config::default(), "if me.time < 10 then mem.x = #tostring(n) end");
    let mut batched_calls_in = |ticks| {
        let before = ai.statistics().batched_calls;
        (0..ticks).for_each(|_| _ = ai.tick(&frame).unwrap());
        ai.statistics().batched_calls - before
    };
    assert_eq!(batched_calls_in(40), 0);
    batched_calls_in(16);
    assert_eq!(batched_calls_in(20), 20 * ENEMIES);
}

#[test]
fn a_script_that_would_be_huge_if_written_out_loads_and_runs_in_luau() {
    let code = "for i = 1, 300 do for j = 1, 100 do if n > j then mem.x += 1 end end end";
    let (x, calls) = play(code);
    assert_eq!((x, calls.batched_calls), (Value::from(300 * 8), 0));
    assert!(calls.reason.unwrap().message.contains("too many rounds"));
}

/// Reading the string once for each use of it would take minutes.
#[test]
fn a_long_string_that_is_used_in_thousands_of_places_loads() {
    let functions = "function() return TEXT end,".repeat(4000);
    let code = format!(
        "local TEXT = '{}' local FUNCTIONS = {{ {functions} }} local TEXTS = table.create(19000, string.rep('é', 2000000))
        function e.states.run(me, p, mem) mem.x = #TEXTS + #FUNCTIONS end",
        "a".repeat(500_000)
    );
    let mut game = TestGame::from_parts("memory = { x = 0 }", &code);
    assert_eq!(game.ticks(1).memory("x"), Value::from(23_000));
}
