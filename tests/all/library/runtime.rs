//! The runtime's contract with a game: frames in, intents out, params, and determinism.

use lurcher::{Body, Config, Error, Frame, Limits, Mark, Runtime, Scripts, Snapshot, Value, Vec2};

use crate::support::{ENEMY, HUNTER, PLAYER, TestGame, state_script};

/// Returns whether two points are equal but for rounding.
fn is_near(a: Vec2, b: (f32, f32)) -> bool {
    a.distance(b.into()) < 1e-4
}

#[test]
fn the_hunter_pushes_toward_each_of_the_three_aims() {
    let mut game = TestGame::new(HUNTER);
    game.frame.bodies[0] = Body::new(PLAYER, (30.0, 0.0))
        .with_velocity((0.0, 10.0))
        .with_stick((1.0, 0.0))
        .with_tag("player");
    for (mode, aim) in
        [("position", (30.0, 0.0)), ("velocity", (30.0, 6.0)), ("intent", (32.0, 6.0))]
    {
        game.ai.set_param(ENEMY, "mode", mode).unwrap();
        let intent = game.tick().unwrap();
        assert!(is_near(intent.aim.unwrap(), aim), "{mode}");
        assert!(is_near(intent.force, (Vec2::from(aim).normalize() * 14.0).into()), "{mode}");
    }
}

#[test]
fn a_watched_hunter_shows_how_it_came_by_its_aim() {
    let mut game = TestGame::new(HUNTER);
    game.frame.bodies[0] =
        Body::new(PLAYER, (5.0, 0.0)).with_velocity((0.0, 10.0)).with_tag("player");
    assert!(game.ticks(1).ai.inspect(ENEMY).unwrap().marks().is_empty());
    game.ai.watch([ENEMY.into()]);
    assert!(is_near(game.tick().unwrap().aim.unwrap(), (5.0, 3.0)));
    let marks = game.ai.inspect(ENEMY).unwrap().marks();
    assert!(
        matches!(marks, [Mark::Prediction { velocity_point, .. }, Mark::Blend { cap: 10.0, .. }]
        if is_near(*velocity_point, (5.0, 6.0)))
    );
}

#[test]
fn one_punch_per_cooldown_at_any_step() {
    let uneven = [0.004, 0.05, 0.016, 0.033, 0.0, 0.1];
    for steps in [&[1.0 / 30.0][..], &[1.0 / 60.0], &[1.0 / 144.0], &uneven] {
        let mut game = TestGame::new(HUNTER);
        game.frame.bodies[0].position = Vec2::X;
        let (mut now, mut punches) = (0.0, Vec::new());
        for dt in steps.iter().cycle() {
            (game.frame.dt, now) = (*dt, now + dt);
            if let Some(intent) = game.tick().filter(|intent| intent.impulse != Vec2::ZERO) {
                assert_eq!(intent.impulse, Vec2::new(12.0, 0.0));
                punches.push(now);
            }
            if punches.len() == 10 {
                break;
            }
        }
        // A change of state takes a tick each way, and the cooldown ends within a third.
        let longest = 0.9 + 3.0 * steps.iter().copied().fold(0.0, f32::max) + 1e-3;
        assert!(punches.windows(2).all(|p| (0.9..longest).contains(&(p[1] - p[0]))), "{punches:?}");
        assert_eq!(game.memory("punches"), Value::Number(10.0));
    }
}

#[test]
fn states_change_on_the_next_tick_and_their_own_name_restarts_them() {
    let mut game = TestGame::new(
        "local e = behavior { start = 'a' }
         function e.states.a(me) print(me.state, me.state_time, me.time) return 'b' end
         function e.states.b(me)
           print(me.state, me.state_time, me.time)
           if me.state_time > 0 then return 'b' end
         end
         return e",
    );
    assert_eq!(game.ticks(4).take_messages(), ["a 0 0", "b 0 0.25", "b 0.25 0.5", "b 0 0.75"]);
}

#[test]
fn pushes_and_impulses_add_up_and_the_last_move_wins() {
    let code = "me:push(vec(1, 2)) me:push_toward(me:nearest('player'), 10)
                me:impulse(vec(1, 0)) me:impulse(vec(0, 3))
                me:move(vec(9, 9)) me:move(vec(2, 0)) me:face(vec(0, -5))";
    let intent = TestGame::new(&state_script(code)).tick().unwrap();
    assert_eq!((intent.force, intent.impulse), (Vec2::new(7.0, 10.0), Vec2::new(1.0, 3.0)));
    assert_eq!((intent.velocity, intent.facing), (Some(Vec2::new(2.0, 0.0)), Some(Vec2::NEG_Y)));
}

#[test]
fn a_hunter_on_top_of_the_player_or_after_a_teleport_stays_finite() {
    let mut game = TestGame::new(HUNTER);
    game.ai.set_param(ENEMY, "attack_radius", 0).unwrap();
    for cap in [0, 10] {
        game.ai.set_param(ENEMY, "blend_cap", cap).unwrap();
        game.frame.bodies[0].position = Vec2::ZERO;
        assert_eq!(game.tick().unwrap().force, Vec2::ZERO);
        game.frame.bodies[0].position = Vec2::new(500.0, 0.0);
        assert_eq!(game.tick().unwrap().aim, Some(Vec2::new(500.0, 0.0)));
    }
}

#[test]
fn a_pause_or_an_absent_body_runs_nothing() {
    let mut game = TestGame::new(&state_script("mem.n += 1"));
    game.frame.dt = 0.0;
    assert_eq!(game.tick(), None);
    game.frame.dt = 0.25;
    let body = game.frame.bodies.pop().unwrap();
    assert_eq!(game.tick(), None);
    game.frame.bodies.push(body);
    assert_eq!(game.ticks(2).memory("n"), Value::Number(2.0));
}

#[test]
fn restart_keeps_params_and_detach_drops_the_mind() {
    let mut game = TestGame::new(&state_script("mem.n += p.force"));
    game.ai.set_param(ENEMY, "force", 7).unwrap();
    game.ticks(3).ai.restart(ENEMY).unwrap();
    assert_eq!(game.ticks(1).memory("n"), Value::Number(7.0));
    game.ai.reset_param(ENEMY, "force").unwrap();
    assert_eq!(game.ticks(1).memory("n"), Value::Number(12.0));
    assert!(game.ai.detach(ENEMY));
    assert_eq!(game.ai.restart(ENEMY), Err(Error::NotAttached(ENEMY.into())));
}

#[test]
fn each_enemy_sees_its_own_params() {
    let mut game = TestGame::new(&state_script("me:push(vec(p.force, 0))"));
    (2..=3).for_each(|id| game.add(id, "enemy"));
    game.ai.set_param(2, "force", 9).unwrap();
    let decisions = game.ai.tick(&game.frame).unwrap();
    let forces: Vec<_> = decisions.intents().map(|(_, intent)| intent.force.x).collect();
    assert_eq!(forces, [5.0, 9.0, 5.0]);
}

#[test]
fn a_wrong_name_or_value_from_the_game_is_refused() {
    let mut game = TestGame::new(HUNTER);
    for (result, expected) in [
        (game.ai.set_param(ENEMY, "forse", 1), "did you mean `force`?"),
        (game.ai.set_param(ENEMY, "force", 201), "from 0 to 200"),
        (game.ai.set_param(ENEMY, "force", f64::NAN), "not NaN"),
        (game.ai.set_param(ENEMY, "mode", "intnet"), "did you mean `intent`?"),
        (game.ai.attach(5, "enemi"), "did you mean `enemy`?"),
    ] {
        let text = result.unwrap_err().to_string();
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn a_malformed_frame_is_refused() {
    let mut limits = Limits::default();
    limits.bodies = 2;
    let mut ai = Runtime::new(Config::default().limits(limits)).unwrap();
    let body = |id: u64| Body::new(id, (0.0, 0.0));
    for (frame, expected) in [
        (Frame::new(-1.0), "`dt`"),
        (Frame::new(f32::NAN), "`dt`"),
        (Frame::new(1.0).with_body(body(1)).with_body(body(1)), "two bodies have the id #1"),
        (Frame::new(1.0).with_body(body(1).with_velocity((f32::NAN, 0.0))), "velocity of #1"),
        (Frame::new(1.0).with_body(body(1)).with_body(body(2)).with_body(body(3)), "limit of 2"),
    ] {
        let text = ai.tick(&frame).unwrap_err().to_string();
        assert!(text.contains(expected), "{text}");
    }
}

#[test]
fn of_two_players_equally_near_the_current_one_wins_and_then_the_name() {
    let mut game = TestGame::new(&state_script("print(me:nearest('player'))"));
    game.frame.bodies.push(Body::new(101, (-30.0, 40.0)).with_tag("player").with_name("ann"));
    game.ticks(1).frame.bodies[0].position.y = 39.0;
    game.ticks(1).frame.bodies[0].position.y = 40.0;
    assert_eq!(game.ticks(1).take_messages(), ["ann", "player", "player"]);
}

/// Returns the first five random numbers of an enemy that shares its runtime with the enemies
/// `others`.
fn random_numbers(seed: u64, others: &[u64]) -> Vec<Value> {
    let scripts = Scripts::new().with("enemy", &state_script("mem.n = math.random()"));
    let mut game = TestGame::with_scripts(scripts, Config::default().seed(seed));
    others.iter().for_each(|id| game.add(*id, "enemy"));
    (0..5).map(|_| game.ticks(1).memory("n")).collect()
}

#[test]
fn random_numbers_depend_on_the_seed_and_not_on_other_enemies() {
    assert_eq!(random_numbers(7, &[]), random_numbers(7, &[0, 2, 3]));
    assert_ne!(random_numbers(7, &[]), random_numbers(8, &[]));
    assert_ne!(random_numbers(7, &[])[0], random_numbers(7, &[])[1]);
}

#[test]
fn a_snapshot_stored_and_restored_into_a_new_runtime_continues_identically() {
    let script = state_script(
        "mem.t['k' .. math.random(1000)] = math.random()
         mem.t[me:nearest('player')] = vec(me.time, 1)
         mem.x = me:nearest('player')
         local order = {}
         for key in mem.t do table.insert(order, tostring(key)) end
         print(table.concat(order, ' '), mem.x, p.force)",
    );
    let mut first =
        TestGame::with_scripts(Scripts::new().with("enemy", &script), Config::default().seed(3));
    first.ai.set_param(ENEMY, "force", 0.1).unwrap();
    first.ticks(40).take_messages();
    let stored = serde_json::to_string(&first.ai.snapshot()).unwrap();
    let mut second = TestGame::new(&script);
    second.ai.restore(&serde_json::from_str::<Snapshot>(&stored).unwrap()).unwrap();
    assert_eq!(first.ticks(40).take_messages(), second.ticks(40).take_messages());
    assert_eq!(first.ai.hash(), second.ai.hash());
    assert_ne!(first.ticks(1).ai.hash(), second.ai.hash());
}

#[test]
fn a_damaged_or_newer_snapshot_changes_nothing() {
    let mut game = TestGame::new(&state_script("mem.n += 1"));
    let stored = serde_json::to_string(&game.ai.snapshot()).unwrap();
    let before = game.ticks(2).ai.hash();
    for (from, to) in [
        ("\"version\":2", "\"version\":3"),
        ("\"state\":0", "\"state\":9"),
        ("\"changes\":[]", "\"changes\":[[1,{\"min\":[1,1],\"max\":[0,0]}]]"),
    ] {
        let damaged = serde_json::from_str(&stored.replace(from, to)).unwrap();
        assert!(game.ai.restore(&damaged).is_err(), "{to}");
        assert_eq!(game.ai.hash(), before);
    }
}

#[test]
fn a_runtime_moves_to_another_thread() {
    let mut game = TestGame::new(&state_script("mem.n += 1"));
    let slot = std::thread::spawn(move || game.ticks(3).memory("n")).join().unwrap();
    assert_eq!(slot, Value::Number(3.0));
}

#[test]
fn every_field_of_a_body_has_a_builder() {
    let built = Body::new(1, (0.0, 0.0))
        .with_id(2)
        .with_position((3.0, 4.0))
        .with_center_offset((0.0, 0.5))
        .with_jump(1.5)
        .with_takes_boosts(false)
        .with_flies(true)
        .with_time_scale(0.25);
    assert_eq!((built.id.0, built.center().to_array()), (2, [3.0, 4.5]));
    assert_eq!(
        (built.jump, built.takes_boosts, built.flies, built.time_scale),
        (1.5, false, true, 0.25)
    );

    let source = include_str!("../../../src/api/body/mod.rs");
    let declarations =
        source.lines().filter_map(|line| line.strip_prefix("    pub ")?.split_once(": "));
    let fields: Vec<&str> =
        declarations.map(|(name, _)| name).filter(|name| !name.contains(' ')).collect();
    assert!(fields.len() >= 14, "{fields:?}");
    for field in fields {
        assert!(source.contains(&format!("pub fn with_{field}(")), "{field}");
    }
}
