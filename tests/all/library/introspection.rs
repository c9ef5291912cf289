//! What a tool learns of a tick: its transitions, its noises and messages, and the values and conditions of a trace.

use lurcher::{
    Body, BodyId, Call, Config, Event, Frame, Game, Kind, Noise, Runtime, Scripts, Value,
    Vocabulary,
    introspect::{ExecutedLine, Explanation, SignalKind},
};

use crate::support::{ENEMY, TestGame, behavior_script, state_script};

fn transitions(ai: &Runtime) -> Vec<String> {
    let describe = |it: &lurcher::introspect::Transition| {
        format!("{} {} {:?}", it.old_state(), it.new_state(), it.cause)
    };
    ai.transitions().iter().map(describe).collect()
}

fn explain(game: &mut TestGame) -> Explanation {
    game.ai.trace(ENEMY);
    game.tick();
    game.ai.take_explanation(ENEMY).unwrap()
}

/// Returns the values and the conditions of the last line of `code`.
fn notes_of_last_line(code: &str) -> Vec<String> {
    let explanation = explain(&mut TestGame::new(&state_script(code)));
    assert_eq!(explanation.fault, None);
    let lines =
        explanation.lines.iter().filter(|line| line.line as usize == 2 + code.lines().count());
    let notes = |line: &ExecutedLine| {
        line.values
            .iter()
            .map(ToString::to_string)
            .chain(line.conditions.clone())
            .collect::<Vec<_>>()
    };
    lines.flat_map(notes).collect()
}

#[test]
fn a_tick_lists_each_transition_with_its_cause() {
    let code = "function e.states.a() return 'b' end
        function e.on.hit() return 'c' end
        function e.always(me) if me.state == 'c' then return 'd' end end
        function e.states.b() end function e.states.c() end function e.states.d() end";
    let mut game = TestGame::from_parts("start = 'a'", code);
    assert!(transitions(&game.ticks(1).ai).is_empty());
    game.frame.events.push(Event::new(ENEMY, "hit"));
    assert_eq!(
        transitions(&game.ticks(1).ai),
        ["a b State", r#"b c Handler("hit")"#, "c d Always"]
    );
    assert!(transitions(&game.ticks(1).ai).is_empty());
}

#[test]
fn after_a_fault_the_transitions_agree_with_the_state_that_the_enemy_is_left_in() {
    let code = "function e.states.a() return 'b' end function e.states.b() error('no') end";
    for (hook, state, count) in [("", "b", 1), (" function e.always() end", "a", 0)] {
        let mut game = TestGame::from_parts("start = 'a'", &format!("{code}{hook}"));
        game.ticks(2);
        assert_eq!((game.state(), game.ai.transitions().len()), (state, count));
    }
}

#[test]
fn a_call_that_is_run_again_for_the_game_has_its_transition_once() {
    struct Lucky;
    impl Game for Lucky {
        fn call(&mut self, _: &Call) -> Result<Value, Box<dyn std::error::Error>> {
            Ok(true.into())
        }
    }
    let script = behavior_script(
        "start = 'a'",
        "function e.states.a() return 'b' end function e.states.b(me) me:lucky() end",
    );
    let vocabulary = Vocabulary::new().with_function("lucky", &[], Kind::Bool, false);
    let mut ai = Runtime::new(Config::default().threads(3)).unwrap();
    ai.load(&Scripts::new().with_vocabulary(vocabulary).with("e", &script)).unwrap();
    let mut frame = Frame::new(0.1);
    for id in 0..1300_u64 {
        ai.attach(id, "e").unwrap();
        frame.bodies.push(Body::new(id, (0.0, 0.0)));
    }
    (0..2).for_each(|_| _ = ai.tick_with(&frame, &mut Lucky).unwrap());
    assert!(ai.transitions().iter().map(|transition| transition.enemy.0).eq(0..1300));
}

#[test]
fn a_tick_lists_each_noise_and_message_with_those_who_heard_it() {
    let code = "function e.on.noise() end function e.on.message() end
        function e.states.run(me) if me.position.x == 0 then me:send('alarm') end end";
    let mut game = TestGame::from_parts("", code);
    for (id, x) in [(2, 5.0), (3, 50.0)] {
        game.add(id, "enemy");
        game.frame.bodies.last_mut().unwrap().position.x = x;
    }
    let noise = Noise::new((8.0, 0.0), 4.0);
    game.frame.noises.push(noise);
    game.tick();

    let listed: Vec<_> = game
        .ai
        .signals()
        .iter()
        .map(|it| (it.sender, it.kind.clone(), it.heard_by.clone(), it.is_from_script))
        .collect();
    let message = SignalKind::Message("alarm".into());
    assert_eq!(
        listed,
        [
            (None, SignalKind::Noise(noise), vec![BodyId(2)], false),
            (Some(BodyId(1)), message, vec![BodyId(2), BodyId(3)], true)
        ]
    );
}

#[test]
fn a_line_has_the_values_that_it_names_and_true_statements_of_what_it_compared() {
    let set_up = "local a, no = tonumber('5'), tonumber('x')\nlocal function two() return 2 end\n";
    for (line, expected) in [
        (
            "if a > 7 or a <= p.force then mem.n = a end",
            &["a = 5", "p.force = 5", "mem.n = 0, then 5", "5 > 7 is false", "5 <= 5 is true"][..],
        ),
        (
            "if no and a == 5 or a ~= 5 then a = 0 end",
            &["no = nil", "a = 5", "nil counts as false", "5 equals 5"],
        ),
        (
            "if a + 1e-9 > 5 then mem.x = true end",
            &["a = 5", "mem.x = false, then true", "5.000000001 > 5 is true"],
        ),
        (
            "if vec(a, 1e-6) == vec(5, 0) then a = 0 end",
            &["a = 5", "vec(5, 0) differs slightly from vec(5, 0)"],
        ),
        ("local t = { a = 7, no = [[a]] } -- a", &[r#"t = {a = 7, no = "a"}"#]),
        (
            "local t = setmetatable({}, { __index = { s = 4 } })\nif t.s < 3 then a = 0 end",
            &["a = 5", "4 < 3 is false"],
        ),
        (
            "local grid = table.create(5000, 1)\nif grid then a = grid[1] end",
            &["a = 5, then 1", "a table counts as true"],
        ),
    ] {
        assert_eq!(notes_of_last_line(&format!("{set_up}{line}")), expected, "{line}");
    }
}

#[test]
fn tracing_changes_nothing_in_a_run() {
    let code = "local function deep(n, ...) if n > 0 then return deep(n - 1, n, ...) end return select('#', ...) end
        for i = 1, 40 do table.insert(mem.t, math.random(9)) end
        table.sort(mem.t, function(a, b) return a > b end)
        mem.x = pcall(function() if deep(30) == 30 then error('deep') end end)
        mem.n += #mem.t";
    let [mut plain, mut traced] = [0, 1].map(|_| TestGame::new(&state_script(code)));
    for _ in 0..3 {
        plain.tick();
        assert!(explain(&mut traced).ran);
        assert_eq!(plain.ai.hash(), traced.ai.hash());
    }
    assert_eq!(traced.memory("n"), 240.into());
}
