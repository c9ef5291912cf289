//! How enemies work together: messages, blackboards, attack tokens, slots around a target, and
//! directors.

use lurcher::{Config, Limits, Scripts};

use crate::support::{ENEMY, HUNTER, TestGame, behavior_script};

/// Makes a game whose enemies 1, 2 and 3 all run `code`. `more` goes after the state, and can add
/// handlers.
fn three_enemies(code: &str, more: &str) -> TestGame {
    let mut game =
        TestGame::from_parts("", &format!("function e.states.run(me) {code} end {more}"));
    [2, 3].into_iter().for_each(|id| game.add(id, "enemy"));
    game
}

#[test]
fn a_message_and_the_blackboard_reach_the_group_on_the_next_tick() {
    let code = "if me.time == 0 then me:share('last', me.name) if me.name == '#1' then me:send('hi', { 7 }) end end print(me:shared('last'))";
    let mut game = three_enemies(
        code,
        "function e.on.message(me, p, mem, m) print(me, m.name, m.value[1], m.from) end",
    );
    game.ai.set_group(3, Some("other")).unwrap();
    assert_eq!(
        game.ticks(2).take_messages(),
        ["nil", "nil", "nil", "#2", "#2 hi 7 #1", "#2", "#3"]
    );
}

#[test]
fn tokens_go_round_in_order_of_waiting() {
    let mut game =
        three_enemies("if me:take_token('a', 1) then print(me) me:drop_token('a') end", "");
    assert_eq!(game.ticks(6).take_messages(), ["#1", "#2", "#3", "#1", "#2"]);
}

#[test]
fn a_token_and_a_slot_are_freed_when_their_holder_dies_faults_or_restarts() {
    let ends: [fn(&mut TestGame); 4] = [
        |game| _ = game.frame.bodies.remove(1),
        |game| _ = game.ai.detach(ENEMY),
        |game| game.frame.bodies[1].mass = 9.0,
        |game| game.ai.set_group(ENEMY, Some("other")).unwrap(),
    ];
    for end in ends {
        let code = "assert(me.mass < 9) local a, b = me:take_token('a', 1), me:slot(me:nearest('player'), 1, 2) if a and b then print(me, b) end";
        let mut game = three_enemies(code, "");
        assert_eq!(game.ticks(3).take_messages(), ["#1 vec(32, 40)"; 2]);
        end(&mut game);
        assert!(
            game.ticks(2).ai.take_diagnostics().iter().any(|line| line.message == "#2 vec(32, 40)")
        );
    }
    let mut game = three_enemies("me:take_token('a', 1)", "");
    game.ticks(2).ai.restart(ENEMY).unwrap();
    assert_eq!(game.ticks(1).ai.inspect(2).unwrap().tokens().collect::<Vec<_>>(), ["a"]);
}

#[test]
fn each_gets_the_nearest_slot_that_is_free_and_a_snapshot_keeps_them() {
    let mut game = three_enemies("print(me:slot(me:nearest('player'), 2, 10))", "");
    let saved = serde_json::to_string(&game.ticks(1).ai.snapshot()).unwrap();
    let mut restored = three_enemies(
        "local at = me:slot(me:nearest('player'), 2, 10) print(at and math.round(at.x))",
        "",
    );
    restored.ai.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert_eq!(restored.ticks(1).take_messages(), ["20", "40", "nil"]);
}

#[test]
fn a_crowd_that_floods_messages_meets_a_limit_and_plays_on() {
    let mut game = three_enemies("me:send('a')", "function e.on.message() end");
    (200..500).for_each(|id| game.add(id, "enemy"));
    assert_eq!(
        game.ticks(2).take_messages(),
        [
            "messages and noises are past the limit of 256 to many in one tick, and the rest are dropped"
        ]
    );
}

#[test]
fn a_director_needs_no_body_and_stops_at_the_limit_on_spawns() {
    let director = behavior_script(
        "body = false",
        "function e.states.run(me) me:set_param('enemy', 'force', 3) me:spawn('hunter', vec(1, 2)) end",
    );
    let mut limits = Limits::default();
    limits.spawn_population = 3;
    let scripts =
        Scripts::new().with("enemy", HUNTER).with("hunter", HUNTER).with("director", &director);
    let mut game = TestGame::with_scripts(scripts, Config::default().limits(limits));
    game.ai.attach(50, "director").unwrap();
    let request = game.ticks(1).ai.decisions().spawn_requests()[0].clone();
    assert_eq!((&*request.behavior, request.at.y, request.by.0), ("hunter", 2.0, 50));
    game.add(2, &request.behavior);
    assert_eq!(game.tick().unwrap().force.length(), 3.0);
    assert_eq!(game.take_messages(), ["`spawn` is past the limit of 3 enemies, and is dropped"]);
    assert!(game.ai.decisions().spawn_requests().is_empty());
}

#[test]
fn a_full_blackboard_drops_a_write_with_a_note() {
    let mut game = three_enemies(
        "me:share(me.name, table.create(4000, 1)) print(me:shared(me.name) ~= nil)",
        "",
    );
    assert_eq!(
        game.ticks(2).take_messages()[3..],
        [
            "the blackboard is at the limit of 10,000 values, and this is dropped",
            "true",
            "true",
            "false"
        ]
    );
}
