//! What a behavior can declare and use: timers, hooks, events, sequences, choices, senses and
//! presets. A tick lasts 0.25 s.

use lurcher::{ActionStatus, Body, Event, Noise, Vec2};

use crate::support::{
    ENEMY, PLAYER, TestGame, behavior_script, example_scripts, load_error, message_with_help,
};

/// Makes a game whose enemy runs `code`, which is on line 2.
fn game_running(code: &str) -> TestGame {
    TestGame::from_parts("", &format!("function e.states.run(me) {code} end"))
}

#[test]
fn a_cooldown_is_ready_at_once_and_then_after_its_time() {
    let mut game = game_running(
        "if me:cooldown('a', 0.5) then print(me.time) else print(me:timer('a'), me:timer('b')) end",
    );
    assert_eq!(game.ticks(4).take_messages(), ["0", "0.25 0", "0.5", "0.25 0"]);
}

#[test]
fn hooks_handlers_and_always_run_in_order() {
    let mut game = TestGame::from_parts(
        "start = 'a'",
        "for _, name in { 'a', 'b' } do
           for _, part in { 'enter', 'exit' } do e[part][name] = function(me) print(part, me.state, me.state_time) end end
         end
         function e.states.a(me) print('a') end
         function e.states.b(me) print('b') return 'a' end
         function e.on.hit(me, p, mem, hit) print('hit', hit.damage, hit.from) return 'b' end
         function e.always(me) print('always') return me.state end",
    );
    assert_eq!(game.ticks(1).take_messages(), ["enter a 0", "always", "a"]);
    game.frame.events.push(Event::new(ENEMY, "hit").caused_by(PLAYER));
    assert_eq!(
        game.ticks(1).take_messages(),
        ["hit 1 player", "exit a 0.25", "enter b 0", "always", "b"]
    );
    assert_eq!(game.ticks(1).take_messages(), ["exit b 0.25", "enter a 0", "always", "a"]);
}

#[test]
fn a_sequence_waits_on_time_an_action_and_an_event() {
    let mut game = TestGame::from_parts(
        "start = 'go'",
        "e.states.go = sequence {
           function(me) print('once') end,
           function(me) me:wait(0.5) end,
           function(me) print(me.time, me:act('wind_up')) end,
           function(me) print(me.time, me:wait_for('touch')) end,
           'done',
         }
         function e.states.done(me) print('done') end",
    );
    assert_eq!(game.ticks(2).take_messages(), ["once"]);
    let action = game.tick().unwrap().actions()[0].id;
    assert!(game.tick().unwrap().actions().is_empty());
    game.frame.report(action, ActionStatus::Failed);
    game.ticks(2).frame.events.push(Event::new(ENEMY, "touch"));
    assert_eq!(
        game.ticks(2).take_messages(),
        ["0.5 running", "0.75 running", "1 failed", "1 false", "1.25 false", "1.5 true", "done"]
    );
}

#[test]
fn leaving_the_state_a_fault_and_a_restart_each_cancel_an_action() {
    for leave in ["return 'run'", "error('no')", ""] {
        let mut game =
            game_running(&format!("if me.time == 0 then me:act('wind_up') else {leave} end"));
        let action = game.tick().unwrap().actions()[0].id;
        if leave.is_empty() {
            game.ai.restart(ENEMY).unwrap();
        }
        let canceled: Vec<_> =
            (0..3).flat_map(|_| game.ticks(1).ai.decisions().canceled().to_vec()).collect();
        assert_eq!(canceled, [action], "{leave}");
    }
}

#[test]
fn an_action_that_the_game_never_ends_is_overdue() {
    let mut game = game_running("me:act('wind_up')");
    let is_overdue =
        |game: &TestGame| game.ai.inspect(ENEMY).unwrap().actions().next().unwrap().is_overdue;
    // An action is overdue after twice its usual 0.6 s, and a second more.
    assert!(!is_overdue(game.ticks(9)) && is_overdue(game.ticks(1)));
}

#[test]
fn a_frozen_body_keeps_its_events_and_a_slowed_one_has_a_slow_clock() {
    let mut game = TestGame::from_parts(
        "",
        "function e.states.run() end function e.on.hit(me) print(me.time, me.dt) end",
    );
    game.ticks(1).frame.bodies[1].time_scale = 0.0;
    game.frame.events.push(Event::new(ENEMY, "hit"));
    assert_eq!((game.tick(), game.ticks(5).take_messages().len()), (None, 0));
    game.frame.bodies[1].time_scale = 0.5;
    assert_eq!(game.ticks(1).take_messages(), ["0.125 0.125"]);
}

#[test]
fn a_choice_changes_only_when_another_is_a_quarter_better() {
    let mut game = game_running(
        "print(me:choose { a = 4, b = ({ 4, 5, 5.1, 4.1, 3.1 })[me.time * 4 + 1] }, me:choose { no = 0 })",
    );
    game.ai.watch([ENEMY.into()]);
    assert_eq!(game.ticks(5).take_messages(), ["a nil", "a nil", "b nil", "b nil", "a nil"]);
    assert_eq!(game.ai.inspect(ENEMY).unwrap().options().collect::<Vec<_>>(), [("no", 0.0, false)]);
}

#[test]
fn sight_needs_the_range_the_cone_and_an_unbroken_delay() {
    // The player is 50 m away, at 53.1 degrees.
    for (arguments, is_seen) in [("50, 107", true), ("49.9, 107", false), ("50, 106", false)] {
        assert_eq!(
            game_running(&format!("print(me:look_for('player', {arguments}) ~= nil)"))
                .ticks(1)
                .take_messages(),
            [is_seen.to_string()]
        );
    }
    let mut game = game_running("print(me:look_for('player', 60, 180, 0.5), me.last_known)");
    game.ticks(2).frame.bodies[1].facing = Vec2::NEG_X;
    game.ticks(1).frame.bodies[1].facing = Vec2::X;
    assert_eq!(game.ticks(3).take_messages()[4..], ["nil nil", "player vec(30, 40)"]);
}

#[test]
fn a_noise_is_heard_within_its_radius() {
    let mut game = TestGame::from_parts(
        "",
        "function e.states.run() end function e.on.noise(me, p, mem, noise) print(noise.position, me.last_known) end",
    );
    game.frame.noises.extend([Noise::new((3.0, 4.0), 5.0), Noise::new((6.0, 0.0), 5.9)]);
    assert_eq!(game.ticks(1).take_messages(), ["vec(3, 4) vec(3, 4)"]);
}

#[test]
fn a_target_is_kept_by_loyalty_and_dropped_by_the_filter() {
    let mut game =
        game_running("print(me:target('player', 5, function(body) return body.mass < 9 end))");
    game.ticks(1).frame.bodies.push(Body::new(7, (45.0, 0.0)).with_tag("player").with_name("two"));
    game.ticks(1).frame.bodies[2].position.x = 44.0;
    game.ticks(1).frame.bodies[2].mass = 9.0;
    assert_eq!(game.ticks(1).take_messages(), ["player", "player", "two", "player"]);
}

#[test]
fn a_path_is_followed_point_by_point_and_steering_serves_both_kinds_of_body() {
    let mut game =
        game_running("me:steer(me:follow_path { vec(0.5, 0), vec(0, 9), vec(-9, 9) } * 3)");
    assert_eq!(game.tick().unwrap().velocity, Some(Vec2::new(0.0, 6.0)));
    game.frame.bodies[1].position.y = 9.0;
    assert_eq!(game.tick().unwrap().velocity, Some(Vec2::new(-6.0, 0.0)));
    assert_eq!(game_running("me:steer(vec(1, 0), 99)").tick().unwrap().force, Vec2::new(4.0, 0.0));
}

#[test]
fn a_preset_gives_way_to_a_param_that_is_set() {
    let mut game = TestGame::from_parts(
        "params = { a = 1, b = 1, c = 1 }, presets = { hard = { a = 2, b = 2 } }",
        "function e.states.run(me, p) print(p.a, p.b, p.c) end",
    );
    game.ticks(1).ai.set_param(ENEMY, "preset", "hard").unwrap();
    game.ai.set_param(ENEMY, "b", 3).unwrap();
    assert_eq!(game.ticks(1).take_messages(), ["1 1 1", "2 3 1"]);
}

#[test]
fn a_behavior_extends_another_and_keeps_its_ranges() {
    let mut game = TestGame::from_parts(
        "extends = require('./hunter'), params = { force = 50 }",
        "local hunter = require('./hunter') function e.states.hunt(me, p, mem) hunter.states.hunt(me, p, mem) me:push(vec(1, 0)) end",
    );
    assert_eq!(game.tick().unwrap().force, Vec2::new(31.0, 40.0));
    assert!(game.ai.set_param(ENEMY, "force", 201).is_err());
}

#[test]
fn a_wrong_declaration_is_refused_with_the_nearest_name() {
    for (parts, code, wanted) in [
        ("", "function e.on.stager() end", "did you mean `stagger`?"),
        ("", "function e.enter.rnu() end", "did you mean `run`?"),
        ("", "e.always = 3", "must be a function"),
        ("", "e.states.run = sequence { function() end, 'rnu' }", "did you mean `run`?"),
        ("", "e.states.run = sequence { 0.5 }", "step 1 of the sequence `run` is 0.5"),
        ("", "e.states.run = sequence {}", "list of 1 to 1,000 functions"),
        ("body = { helth = 3 }", "", "did you mean `health`?"),
        ("body = { mass = -1 }", "", "from 0.001"),
        (
            "params = { speed = slider(1, 0, 2) }, presets = { a = { sped = 1 } }",
            "",
            "did you mean `speed`?",
        ),
        (
            "params = { speed = slider(1, 0, 2) }, presets = { a = { speed = 3 } }",
            "",
            "from 0 to 2",
        ),
        ("extends = 'hunter'", "", "require"),
        ("extends = require('./hunter'), params = { force = 999 }", "", "from 0 to 200"),
    ] {
        let problem = load_error(&example_scripts().with(
            "enemy",
            &behavior_script(parts, &format!("function e.states.run() end {code}")),
        ));
        assert!(message_with_help(&problem).contains(wanted), "{problem}");
    }
}

#[test]
fn a_wrong_call_is_a_fault_on_its_line() {
    for (code, wanted) in [
        ("me:act('slsh', 1)", "did you mean `slash`?"),
        ("me:act('slash')", "a finite number as argument 1, not nil"),
        ("me:act('wind_up', 1)", "too many"),
        ("print(me.helth)", "did you mean `health`?"),
        ("me:health()", "a field, not a method"),
        ("me:wait(1)", "only in a step"),
        ("me:wait_for('hti')", "did you mean `hit`?"),
        ("for n = 1, 99 do me:set_timer(`{n}`, 1) end", "64 running timers"),
        ("for n = 1, 257 do me:send('a') end", "limit of 256 messages"),
        ("for n = 1, 257 do me:spawn('wolf', me) end", "limit of 256 messages"),
        ("me:send('a', table.create(200, 1))", "limit of 100 values"),
        ("me:spawn('wlof', me)", "did you mean `wolf`?"),
        ("me:spawn('wolf', me, 'hrad')", "did you mean `hard`?"),
        ("me:set_param('enemy', 'nothing', 1)", "not a parameter"),
        ("me:choose { a = 0 / 0 }", "finite scores"),
        ("me:follow_path { 1 }", "points"),
        ("me:take_token('a', 0)", "from 1 to 256"),
    ] {
        let fault = game_running(code).ticks(2).take_fault();
        assert!(fault.starts_with("2: ") && fault.contains(wanted), "{code}: {fault}");
    }
}

#[test]
fn a_step_remembers_its_event_its_action_and_the_length_of_its_wait() {
    let mut game = TestGame::from_parts(
        "",
        "e.states.run = sequence {
           function(me) print(me:act('wind_up')) me:wait_for('touch') me:wait(0.75 - me.time) end,
           function(me) if me:cooldown('once', 9) then me:act('wind_up') end end,
         }",
    );
    let action = game.tick().unwrap().actions()[0].id;
    game.frame.report(action, ActionStatus::Done);
    game.frame.events.push(Event::new(ENEMY, "touch"));
    assert_eq!(game.ticks(9).take_messages(), ["running", "done", "nil", "nil"]);
    assert_eq!(game.ai.inspect(ENEMY).unwrap().step(), Some((2, 2)));
}

#[test]
fn an_interrupt_cancels_what_began_in_the_same_tick_but_not_its_own_action() {
    let code = "function e.states.a() end function e.states.b() end function e.enter.a(me) me:act('slam', 1) end
                function e.on.hit(me) me:act('wind_up') return 'b' end";
    let mut game = TestGame::from_parts("start = 'a'", code);
    game.frame.events.push(Event::new(ENEMY, "hit"));
    assert_eq!(
        game.tick().unwrap().actions().iter().map(|action| &*action.name).collect::<Vec<_>>(),
        ["wind_up"]
    );
}
