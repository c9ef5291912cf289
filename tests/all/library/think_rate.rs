//! Enemies that think less often than every tick, and enemies that sleep. A tick lasts 0.25 s.

use lurcher::{ActionStatus, Event, Scripts, Value, Vec2};

use crate::support::{ENEMY, TestGame, behavior_script, load_error, message_with_help};

/// Makes a game whose enemy declares `parts`, and runs `code` each time that it thinks.
///
/// `mem.n` counts the thinks, and `mem.dt` adds up their `me.dt`. A think in the state `other`
/// counts as 100.
fn counting_game(parts: &str, code: &str) -> TestGame {
    TestGame::from_parts(
        &format!("start = 'run', memory = {{ n = 0, dt = 0 }}, params = {{ k = 1 }}, {parts}"),
        &format!(
            "function e.states.run(me, p, mem) mem.n += 1 mem.dt += me.dt {code} end function e.states.other(me, p, mem) mem.n += 100 end"
        ),
    )
}

/// Runs `ticks` ticks, and returns how much `mem.n` has grown.
fn thinks_in(game: &mut TestGame, ticks: usize) -> f64 {
    let before = game.memory("n").as_number().unwrap();
    game.ticks(ticks).memory("n").as_number().unwrap() - before
}

#[test]
fn a_rate_is_kept_and_no_time_is_lost() {
    let mut game = counting_game("think_rate = 1", "");
    assert_eq!((thinks_in(&mut game, 1), thinks_in(&mut game, 40)), (1.0, 10.0));
    game.ai.set_think_rate(ENEMY, Some(2.0)).unwrap();
    assert_eq!(thinks_in(&mut game, 40), 20.0);
    game.ai.set_think_rate(ENEMY, Some(1000.0)).unwrap();
    assert_eq!((thinks_in(&mut game, 4), game.memory("dt")), (4.0, Value::Number(85.0 * 0.25)));
    game.ai.restart(ENEMY).unwrap();
    assert_eq!(game.ai.inspect(ENEMY).unwrap().think_rate(), Some(1000.0));
}

#[test]
fn thoughts_are_spread_evenly_over_ticks() {
    let mut game = counting_game("think_rate = 0.4", "me:impulse(vec(1, 0))");
    (1000..1999).for_each(|id| game.add(id, "enemy"));
    game.tick();
    for _ in 0..20 {
        let thinking = game
            .ticks(1)
            .ai
            .decisions()
            .intents()
            .filter(|(_, intent)| intent.impulse.x > 0.0)
            .count();
        assert!((95..=105).contains(&thinking), "{thinking}");
    }
}

#[test]
fn a_held_intent_repeats_its_force_and_velocity_and_nothing_that_happens_once() {
    let mut game = counting_game(
        "",
        "me:push(vec(1, 2)) me:move(vec(3, 0)) me:impulse(vec(5, 0)) me:jump(1) me:act('wind_up') me:sleep(1)",
    );
    let (first, held) = (game.tick().unwrap(), game.tick().unwrap());
    assert_eq!((first.impulse.x, first.jump, first.actions().len()), (5.0, Some(1.0), 1));
    assert_eq!((held.force, held.velocity), (Vec2::new(1.0, 2.0), Some(Vec2::new(3.0, 0.0))));
    assert_eq!((held.impulse.x, held.jump, held.actions().len()), (0.0, None, 0));
    assert_eq!((thinks_in(&mut game, 2), thinks_in(&mut game, 1)), (0.0, 1.0));
    game.frame.report(first.actions()[0].id, ActionStatus::Done);
    assert_eq!(thinks_in(&mut game, 1), 1.0);
}

#[test]
fn a_sleeper_wakes_for_an_event_a_param_or_an_edit() {
    let mut game = counting_game("", "me:sleep()");
    assert_eq!(thinks_in(&mut game, 99), 1.0);
    assert!(game.ai.inspect(ENEMY).unwrap().is_asleep());
    game.frame.events.push(Event::new(ENEMY, "hit"));
    assert_eq!((thinks_in(&mut game, 1), thinks_in(&mut game, 9)), (1.0, 0.0));
    for woken in [1.0, 0.0] {
        game.ai.set_param(ENEMY, "k", 2).unwrap();
        assert_eq!(thinks_in(&mut game, 9), woken);
    }
    game.reload(&behavior_script(
        "memory = { n = 0 }",
        "function e.states.run(me, p, mem) mem.n += 1 end",
    ))
    .unwrap();
    assert_eq!(thinks_in(&mut game, 9), 9.0);
}

#[test]
fn a_change_of_state_wakes_it_on_the_next_tick() {
    let mut game = counting_game("think_rate = 0.01", "me:sleep() return 'other'");
    assert_eq!(
        (thinks_in(&mut game, 1), thinks_in(&mut game, 1), thinks_in(&mut game, 9)),
        (1.0, 100.0, 0.0)
    );
}

#[test]
fn a_slot_outlasts_the_ticks_between_thoughts_and_so_does_a_restore() {
    let mut game = counting_game(
        "think_rate = 1",
        "if me:slot(me:nearest('player'), 4, 2) then me:push(vec(1, 0)) end",
    );
    let saved = serde_json::to_string(&game.ticks(6).ai.snapshot()).unwrap();
    assert_eq!(game.ticks(9).tick().unwrap().force.x, 1.0);
    let hash = game.ai.hash();
    game.ai.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
    assert_eq!(game.ticks(10).ai.hash(), hash);
}

#[test]
fn a_rate_out_of_range_is_refused() {
    let script = behavior_script("think_rate = 0", "function e.states.run() end");
    assert!(
        message_with_help(&load_error(&Scripts::new().with("e", &script)))
            .contains("from 0.01 to 1,000")
    );
    assert!(counting_game("", "").ai.set_think_rate(ENEMY, Some(f32::NAN)).is_err());
}

#[test]
fn tokens_go_round_in_turn_at_any_rate_and_wake_a_sleeper() {
    let turn = "if me:take_token('t', 1) then mem.n += 999 me:drop_token('t') else me:sleep() end";
    for (parts, code) in
        [("think_rate = 0.5", turn.replace("me:sleep()", "")), ("", turn.to_owned())]
    {
        let mut game = counting_game(parts, &code);
        (2..6).for_each(|id| game.add(id, "enemy"));
        game.ticks(400);
        let turns: Vec<_> = game
            .ai
            .minds()
            .map(|(_, mind)| mind.memory_slot("n").unwrap().as_number().unwrap() as u32 / 1000)
            .collect();
        assert!(turns.iter().all(|count| *count > 20), "{turns:?}");
    }
}

#[test]
fn neither_a_short_sleep_nor_an_event_for_some_sequence_beats_the_rate() {
    let mut game =
        counting_game("think_rate = 1, states = { idle = sequence { function() end } }", "");
    game.tick();
    for _ in 0..40 {
        game.frame.events.push(Event::new(ENEMY, "hit"));
        game.tick();
    }
    assert_eq!(game.memory("n"), Value::Number(11.0));
    assert_eq!(thinks_in(counting_game("think_rate = 1", "me:sleep(0.1)").ticks(1), 40), 10.0);
}

#[test]
fn a_step_cannot_sleep() {
    let mut game =
        TestGame::from_parts("", "e.states.run = sequence { function(me) me:sleep(1) end }");
    assert!(game.ticks(1).take_fault().contains("use `me:wait`"));
}

#[test]
fn a_saved_sleeper_or_fault_runs_again_under_a_patch() {
    for code in ["me:sleep()", "error('old')"] {
        let saved = counting_game("", code).ticks(3).ai.snapshot();
        let (mut same, mut patched) = (counting_game("", code), counting_game("", ""));
        [&mut same, &mut patched].into_iter().for_each(|game| game.ai.restore(&saved).unwrap());
        assert_eq!((thinks_in(&mut same, 5), thinks_in(&mut patched, 5)), (0.0, 5.0));
    }
}

#[test]
fn a_param_of_minus_zero_is_zero() {
    let mut game = counting_game("", "mem.dt = math.atan2(p.k, -1)");
    game.ai.set_param(ENEMY, "k", -0.0).unwrap();
    assert_eq!(game.ticks(1).memory("dt"), Value::Number(std::f64::consts::PI));
}
