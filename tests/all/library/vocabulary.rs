//! A game with its own vocabulary, its own units, and callbacks that answer calls and rays.

use lurcher::{
    ActionStatus, Body, Call, Config, Event, Frame, Game, Kind, Level, Runtime, Scripts, Spawn,
    Value, Vec2, View, Vocabulary, Wall,
};

use crate::support::{ENEMY, PLAYER, TestGame, behavior_script, state_script};

/// Returns the config of a game with 32 pixels to the meter, and y down.
fn pixels() -> Config {
    Config::default().units_per_meter(32.0).y_down(true)
}

#[test]
fn the_boss_runs_unchanged_in_a_game_of_pixels_with_y_down() {
    let vocabulary = (Vocabulary::new().with_event("stagger", &[]))
        .with_field("health", Kind::Number, 1)
        .with_field("poise", Kind::Number, 1)
        .with_field("damage", Kind::Number, 1)
        .with_action("wind_up", &[], 0.5)
        .with_action("slash", &[Kind::Number], 0.5)
        .with_action("slam", &[Kind::Number], 0.5);
    let mut ai = Runtime::new(pixels()).unwrap();
    ai.load(
        &Scripts::new()
            .with("boss", include_str!("../../../scripts/boss.lua"))
            .with_vocabulary(vocabulary),
    )
    .unwrap();
    ai.attach(1, "boss").unwrap();
    let boss = ai.body_for("boss", 1, (100.0, 100.0)).unwrap().unwrap();
    assert_eq!((boss.speed, boss.size.x), (3.5 * 32.0, 2.2 * 32.0));
    let mut frame =
        Frame::new(0.1).with_body(boss).with_body(Body::new(2, (100.0, 420.0)).with_tag("player"));
    let (mut log, mut playing) = (Vec::new(), None);
    for tick in 0..60 {
        let decisions = ai.tick(&frame).unwrap();
        frame.clear_news();
        if !decisions.canceled().is_empty() {
            log.push("canceled".to_owned());
        }
        let intent = decisions.intent(1).unwrap();
        if tick == 0 {
            assert_eq!(intent.velocity, Some(Vec2::new(0.0, 3.5 * 0.75 * 32.0)));
        }
        frame.bodies[0].position += intent.velocity.unwrap_or_default() * frame.dt;
        for action in intent.actions() {
            log.push(action.name.to_string());
            playing = Some((action.id, tick + 4));
            frame.events.extend((log.len() == 3).then(|| Event::new(1, "stagger")));
            if log.len() == 1 {
                // The boss chose to strike from within 3.25 m, and took one more step of 8.4
                // pixels.
                assert!(
                    (87.2..95.6).contains(&(420.0 - frame.bodies[0].position.y)),
                    "{}",
                    frame.bodies[0].position
                );
            }
        }
        playing
            .into_iter()
            .filter(|(_, end)| *end == tick)
            .for_each(|(id, _)| frame.report(id, ActionStatus::Done));
    }
    assert_eq!(log[..5], ["wind_up", "slash", "slash", "canceled", "wind_up"]);
    assert_eq!(ai.take_diagnostics(), []);
}

/// A game with a wall along x = 64 pixels. The field answers calls of the function `cover`.
struct Cave(fn(&Call) -> Result<Value, Box<dyn std::error::Error>>);

impl Game for Cave {
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        self.0(call)
    }

    fn ray(&mut self, from: Vec2, to: Vec2) -> Option<Vec2> {
        ((from.x < 64.0) != (to.x < 64.0)).then_some(Vec2::new(64.0, from.y))
    }
}

/// Makes a game in pixels whose enemy runs `code`, on line 2, with the vocabulary of a [`Cave`].
fn cave(code: &str) -> TestGame {
    let vocabulary = (Vocabulary::new().with_function(
        "cover",
        &[Kind::Point, Kind::Meters],
        Kind::Point,
        Vec2::ONE,
    ))
    .with_field("reach", Kind::Meters, 2)
    .with_field("mass", Kind::Text, "heavy")
    .with_event("blast", &[("at", Kind::Point)])
    .with_action("leap", &[Kind::Point], 1.0);
    let script = behavior_script(
        "",
        &format!(
            "function e.states.run(me) {code} end function e.on.blast(me, p, mem, blast) print(blast.at) end"
        ),
    );
    let mut game = TestGame::with_scripts(
        Scripts::new().with("enemy", &script).with_vocabulary(vocabulary),
        pixels(),
    );
    assert_eq!(game.take_messages(), ["scripts read the game's `mass` in place of Lurcher's own"]);
    game
}

#[test]
fn a_game_answers_calls_and_rays_in_its_own_units() {
    let mut game = cave(
        "print(me:cover(vec(1, 2), 3), me:can_see(vec(1.9, 0)), me:can_see(vec(2.1, 0)), me:can_see(vec(0, 3)))",
    );
    let mut level = Level::new(View::TopDown);
    level.walls.push(Wall::new((-9.0, -64.0), (9.0, -32.0)));
    game.ai.set_level(level).unwrap();
    let mut callbacks = Cave(|call| {
        assert_eq!(call.arguments, [Vec2::new(32.0, -64.0).into(), 96.into()]);
        Ok(Vec2::new(16.0, 64.0).into())
    });
    game.ai.tick_with(&game.frame, &mut callbacks).unwrap();
    assert_eq!(
        game.ticks(1).take_messages(),
        ["vec(0.5, -2) true false false", "vec(1, 1) true true false"]
    );
}

#[test]
fn fields_events_and_actions_change_units_and_a_word_of_the_game_outranks_ours() {
    let mut game =
        cave("print(me.reach, me:nearest('player').reach, me.mass) me:act('leap', vec(1, 1))");
    game.frame.bodies[1].set_field("reach", 16);
    game.frame.events.push(Event::new(ENEMY, "blast").with("at", Vec2::splat(64.0)));
    assert_eq!(game.tick().unwrap().actions()[0].arguments, [Vec2::new(32.0, -32.0).into()]);
    assert_eq!(game.take_messages(), ["vec(2, -2)", "0.5 2 heavy"]);
}

#[test]
fn a_function_that_fails_panics_or_gives_nonsense_is_a_fault_on_its_line() {
    for (mut callbacks, wanted) in [
        (Cave(|_| Err("no map".into())), "no map"),
        (Cave(|_| panic!()), "panicked"),
        (Cave(|_| Ok(true.into())), "not a finite point"),
    ] {
        let mut game = cave("me:cover(me, 1)");
        game.ai.tick_with(&game.frame, &mut callbacks).unwrap();
        let fault = game.take_fault();
        assert!(
            fault.starts_with("2: the game's function `cover` failed") && fault.contains(wanted),
            "{fault}"
        );
    }
}

#[test]
fn a_frame_with_an_undeclared_word_is_refused_with_the_nearest() {
    type Mistake = fn(&mut Frame);
    let mistakes: [(Mistake, &str); 5] = [
        (|frame| frame.bodies[0].set_field("raech", 1), "did you mean `reach`?"),
        (|frame| frame.bodies[0].set_field("reach", f32::NAN), "a finite number"),
        (|frame| frame.bodies[0].time_scale = -1.0, "0 or more"),
        (|frame| frame.events.push(Event::new(ENEMY, "blats")), "did you mean `blast`?"),
        (
            |frame| frame.events.push(Event::new(ENEMY, "hit").with("damge", 1)),
            "did you mean `damage`?",
        ),
    ];
    for (mistake, wanted) in mistakes {
        let mut game = cave("");
        mistake(&mut game.frame);
        assert!(game.ai.tick(&game.frame).unwrap_err().to_string().contains(wanted), "{wanted}");
    }
}

#[test]
fn a_ray_that_panics_or_gives_nan_is_a_fault_and_play_goes_on() {
    struct Broken(fn() -> Vec2);
    impl Game for Broken {
        fn ray(&mut self, _: Vec2, _: Vec2) -> Option<Vec2> {
            Some(self.0())
        }
    }
    for (mut callbacks, expected) in
        [(Broken(|| panic!()), "it panicked"), (Broken(|| Vec2::NAN), "not finite")]
    {
        let mut game = TestGame::from_parts(
            "",
            "function e.states.run(me) if me:can_see(vec(9, 0)) then me:push(vec(1, 0)) end end",
        );
        assert_eq!(game.ai.tick_with(&game.frame, &mut callbacks).unwrap().intents().len(), 0);
        let fault = game.take_fault();
        assert!(
            fault.starts_with("2: the game's function `ray` failed") && fault.contains(expected),
            "{fault}"
        );
        game.ai.restart(ENEMY).unwrap();
        assert_eq!(game.tick().unwrap().force.x, 1.0);
    }
}

#[test]
fn an_event_for_an_unknown_id_is_noted_once() {
    let mut game = TestGame::from_parts("", "function e.states.run() end");
    game.frame.events.extend([77, 77, PLAYER].map(|id| Event::new(id, "hit")));
    assert_eq!(
        game.ticks(1).take_messages(),
        ["the event `hit` is for #77, which has neither a body nor a mind"]
    );
}

#[test]
fn a_level_from_the_workbench_stays_in_meters_in_a_game_of_pixels() {
    let mut ai = Runtime::new(pixels()).unwrap();
    let mut level = Level::default();
    level.walls.push(Wall::new((0.0, 0.0), (32.0, 64.0)));
    ai.set_level(level.clone()).unwrap();
    assert_eq!(ai.level().walls, [Wall::new((0.0, -2.0), (1.0, 0.0))]);
    ai.set_level_in_meters(level).unwrap();
    assert_eq!(ai.level().walls, [Wall::new((0.0, 0.0), (32.0, 64.0))]);
}

#[test]
fn a_platformer_in_pixels_gets_bodies_and_gravity_in_pixels() {
    let mut ai = Runtime::new(pixels()).unwrap();
    let mut level = Level::new(View::Platformer);
    level.spawns.push(Spawn::new((19.0, 2.0)));
    assert!(ai.set_level(level.clone()).unwrap_err().to_string().contains("make it 960"));
    ai.set_level_in_meters(level).unwrap();
    assert_eq!(
        (ai.level_in_units().spawns[0].at, ai.level_in_units().gravity),
        (Vec2::new(608.0, -64.0), 960.0)
    );
    let body = ai.body(1, (0.0, 0.0));
    assert_eq!((body.speed, body.jump, body.center()), (192.0, 102.4, Vec2::new(0.0, -14.4)));
}

#[test]
fn a_spawn_is_granted_with_its_preset_and_is_not_offered_again_by_a_refused_frame() {
    let mut game = TestGame::from_parts(
        "presets = { big = { k = 9 } }, params = { k = 1 }, body = { mass = 4 }",
        "function e.states.run(me) me:spawn('enemy', vec(2, 3), 'big') end",
    );
    let request = game.ticks(1).ai.decisions().spawn_requests()[0].clone();
    let body = game.ai.spawn(7, &request).unwrap().unwrap();
    assert_eq!(
        (body.position, body.mass, game.ai.inspect(7).unwrap().param("k")),
        (Vec2::new(2.0, 3.0), 4.0, Some(&9.into()))
    );
    assert!(
        game.ai.tick(&Frame::new(-1.0)).is_err() && game.ai.decisions().spawn_requests().is_empty()
    );
}

#[test]
fn an_argument_that_memory_cannot_hold_is_a_fault_and_not_nil() {
    let vocabulary = Vocabulary::new().with_action("say", &[Kind::Any, Kind::Any], 1.0);
    let game_that_says = |argument: &str| {
        let script = state_script(&format!("me:act('say', {argument})"));
        let scripts = Scripts::new().with("enemy", &script).with_vocabulary(vocabulary.clone());
        TestGame::with_scripts(scripts, Config::default())
    };
    for argument in ["print", "setmetatable({}, { a = 1 })", "{ print }"] {
        let fault = game_that_says(argument).ticks(1).take_fault();
        assert!(
            fault.contains("`say` needs a value that memory can hold as argument 1"),
            "{fault}"
        );
    }
    let intent = game_that_says("7").tick().unwrap();
    assert_eq!(intent.actions()[0].arguments, [Value::from(7), Value::Nil]);
}
