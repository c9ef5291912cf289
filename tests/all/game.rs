//! A game with words and units of its own.

use lurcher::{
    ActionStatus, Body, Call, Config, Event, Frame, Game, Kind, Level, Runtime, Scripts, Value,
    Vec2, View, Vocabulary, Wall,
};

use crate::{
    host::{ENEMY, Host, behavior, config},
    program::Folder,
};

/// 32 pixels to the meter, with y down.
fn pixels() -> Config {
    Config::default().units_per_meter(32.0).y_down(true)
}

#[test]
fn the_boss_runs_unchanged_in_a_game_of_pixels_with_y_down() {
    let words = (Vocabulary::new().with_event("stagger", &[]))
        .with_field("health", Kind::Number, 1)
        .with_field("poise", Kind::Number, 1)
        .with_field("damage", Kind::Number, 1)
        .with_action("wind_up", &[], 0.5)
        .with_action("slash", &[Kind::Number], 0.5)
        .with_action("slam", &[Kind::Number], 0.5);
    let mut ai = Runtime::new(pixels()).unwrap();
    ai.load(
        &Scripts::new().with("boss", include_str!("../../scripts/boss.lua")).with_vocabulary(words),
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
                // It chose to strike from within 3.25 m, and took one more step of 8.4 pixels.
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

/// Has a wall along x = 64, and a function `cover`.
struct Cave(fn(&Call) -> Result<Value, Box<dyn std::error::Error>>);

impl Game for Cave {
    fn call(&mut self, call: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        self.0(call)
    }

    fn ray(&mut self, from: Vec2, to: Vec2) -> Option<Vec2> {
        ((from.x < 64.0) != (to.x < 64.0)).then_some(Vec2::new(64.0, from.y))
    }
}

fn cave(code: &str) -> Host {
    let words = (Vocabulary::new().with_function(
        "cover",
        &[Kind::Point, Kind::Meters],
        Kind::Point,
        Vec2::ONE,
    ))
    .with_field("reach", Kind::Meters, 2)
    .with_field("mass", Kind::Text, "heavy")
    .with_event("blast", &[("at", Kind::Point)])
    .with_action("leap", &[Kind::Point], 1.0);
    let script = behavior(
        "",
        &format!(
            "function e.states.run(me) {code} end function e.on.blast(me, p, mem, blast) print(blast.at) end"
        ),
    );
    let mut host =
        Host::with(Scripts::new().with("enemy", &script).with_vocabulary(words), pixels());
    assert_eq!(host.said(), ["scripts read the game's `mass` in place of Lurcher's own"]);
    host
}

#[test]
fn a_game_answers_calls_and_rays_in_its_own_units() {
    let mut host = cave(
        "print(me:cover(vec(1, 2), 3), me:can_see(vec(1.9, 0)), me:can_see(vec(2.1, 0)), me:can_see(vec(0, 3)))",
    );
    let mut level = Level::new(View::TopDown);
    level.walls.push(Wall::new((-9.0, -64.0), (9.0, -32.0)));
    host.ai.set_level(level).unwrap();
    let mut game = Cave(|call| {
        assert_eq!(call.arguments, [Vec2::new(32.0, -64.0).into(), 96.into()]);
        Ok(Vec2::new(16.0, 64.0).into())
    });
    host.ai.tick_with(&host.frame, &mut game).unwrap();
    assert_eq!(
        host.ticks(1).said(),
        ["vec(0.5, -2) true false false", "vec(1, 1) true true false"]
    );
}

#[test]
fn fields_events_and_actions_change_units_and_a_word_of_the_game_outranks_ours() {
    let mut host =
        cave("print(me.reach, me:nearest('player').reach, me.mass) me:act('leap', vec(1, 1))");
    host.frame.bodies[1].set_field("reach", 16);
    host.frame.events.push(Event::new(ENEMY, "blast").with("at", Vec2::splat(64.0)));
    assert_eq!(host.tick().unwrap().actions()[0].arguments, [Vec2::new(32.0, -32.0).into()]);
    assert_eq!(host.said(), ["vec(2, -2)", "0.5 2 heavy"]);
}

#[test]
fn a_function_that_fails_panics_or_gives_nonsense_is_a_fault_on_its_line() {
    for (mut game, wanted) in [
        (Cave(|_| Err("no map".into())), "no map"),
        (Cave(|_| panic!()), "panicked"),
        (Cave(|_| Ok(true.into())), "not a finite point"),
    ] {
        let mut host = cave("me:cover(me, 1)");
        host.ai.tick_with(&host.frame, &mut game).unwrap();
        let fault = host.fault();
        assert!(
            fault.starts_with("2: the game's function `cover` failed") && fault.contains(wanted),
            "{fault}"
        );
    }
}

#[test]
fn a_frame_with_an_undeclared_word_is_refused_with_the_nearest() {
    type Slip = fn(&mut Frame);
    let slips: [(Slip, &str); 5] = [
        (|frame| frame.bodies[0].set_field("raech", 1), "did you mean `reach`?"),
        (|frame| frame.bodies[0].set_field("reach", f32::NAN), "a finite number"),
        (|frame| frame.bodies[0].time_scale = -1.0, "0 or more"),
        (|frame| frame.events.push(Event::new(ENEMY, "blats")), "did you mean `blast`?"),
        (
            |frame| frame.events.push(Event::new(ENEMY, "hit").with("damge", 1)),
            "did you mean `damage`?",
        ),
    ];
    for (slip, wanted) in slips {
        let mut host = cave("");
        slip(&mut host.frame);
        assert!(host.ai.tick(&host.frame).unwrap_err().to_string().contains(wanted), "{wanted}");
    }
}

#[test]
fn the_sandbox_fakes_the_words_of_a_version_1_vocabulary() {
    let script = behavior(
        "memory = { got = false }",
        "function e.on.parried(me, p, mem, event) print('parried', event.force) end
         e.states.run = sequence { function(me, p, mem) mem.got = `{me:act('taunt', 'ha')} {me.armor} {me:cover(me)}` end }",
    );
    let scenario = r#"(enemies: [(script: "a", fields: {"armor": 7})], schedule: [(time: 0.1, send: {"a": "parried"})])"#;
    let words = include_str!("../frozen/vocabulary/game.ron");
    let folder = Folder::new(&[
        ("scripts/a.lua", &script),
        ("content/a.ron", scenario),
        ("content/game.ron", words),
    ]);
    folder.run("check").expect(0, &[]);
    folder.run("run --seconds 1 --trace trace.jsonl").expect(0, &["parried 2"]);
    let got = [29, 30].map(|tick| folder.trace()[tick]["bodies"]["a"]["memory"]["got"].clone());
    assert_eq!(got, ["running 7 vec(1, 2)", "failed 7 vec(1, 2)"]);

    folder.write("content/a.ron", scenario.replace("armor", "armour").replace("parried", "paried"));
    folder.run("check").expect(1, &["did you mean `armor`?", "did you mean `parried`?"]);
    folder.write("content/game.ron", words.replace("default: 3", "default: true"));
    folder.run("run").expect(2, &["game.ron:3", "a finite number"]);
}

#[test]
fn a_ray_that_panics_or_gives_nan_is_a_fault_and_play_goes_on() {
    struct Broken(fn() -> Vec2);
    impl Game for Broken {
        fn ray(&mut self, _: Vec2, _: Vec2) -> Option<Vec2> {
            Some(self.0())
        }
    }
    for (mut game, words) in
        [(Broken(|| panic!()), "it panicked"), (Broken(|| Vec2::NAN), "not finite")]
    {
        let mut host = Host::of(
            "",
            "function e.states.run(me) if me:can_see(vec(9, 0)) then me:push(vec(1, 0)) end end",
        );
        assert_eq!(host.ai.tick_with(&host.frame, &mut game).unwrap().intents().len(), 0);
        let fault = host.fault();
        assert!(
            fault.starts_with("2: the game's function `ray` failed") && fault.contains(words),
            "{fault}"
        );
        host.ai.restart(ENEMY).unwrap();
        assert_eq!(host.tick().unwrap().force.x, 1.0);
    }
}

#[test]
fn an_event_for_an_unknown_id_is_noted_once() {
    let mut host = Host::of("", "function e.states.run() end");
    host.frame.events.extend([77, 77, crate::host::PLAYER].map(|id| Event::new(id, "hit")));
    assert_eq!(
        host.ticks(1).said(),
        ["the event `hit` is for #77, which has neither a body nor a mind"]
    );
}

#[test]
fn files_that_are_compiled_in_are_read_as_those_on_disk() {
    fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Runtime>();
    assert_eq!(
        lurcher::include_scripts!("$CARGO_MANIFEST_DIR/scripts"),
        Scripts::read("scripts").unwrap()
    );
    let text = include_str!("../../content/levels/tower.ron");
    assert_eq!(Level::parse(&format!("\u{feff}{text}")), Level::read("content/levels/tower.ron"));
    let refusal = Level::parse(include_str!("../frozen/content/levels/v1_linked.ron")).unwrap_err();
    assert!(refusal.to_string().contains("only `Level::read`"), "{refusal}");
}

#[test]
fn a_level_from_the_workbench_stays_in_meters_in_a_game_of_pixels() {
    let (mut ai, level) = (
        Runtime::new(pixels()).unwrap(),
        Level::parse("(walls: [(min: (0, 0), max: (32, 64))])").unwrap(),
    );
    ai.set_level(level.clone()).unwrap();
    assert_eq!(ai.level().walls, [Wall::new((0.0, -2.0), (1.0, 0.0))]);
    ai.set_level_in_meters(level).unwrap();
    assert_eq!(ai.level().walls, [Wall::new((0.0, 0.0), (32.0, 64.0))]);
}

#[test]
fn a_platformer_in_pixels_gets_bodies_and_gravity_in_pixels() {
    let (mut ai, level) = (
        Runtime::new(pixels()).unwrap(),
        Level::parse("(view: Platformer, spawns: [(at: (19, 2))])").unwrap(),
    );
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
fn a_vocabulary_reads_back_its_own_json_and_outlasts_hot_reload() {
    let words = Vocabulary::new()
        .with_field("a", Kind::Number, 5)
        .with_field("b", Kind::Any, Value::Nil)
        .with_function("c", &[], Kind::Point, Vec2::X);
    assert_eq!(
        serde_json::from_str::<Vocabulary>(&serde_json::to_string(&words).unwrap()).unwrap(),
        words
    );
    let folder = Folder::new(&[(
        "scripts/enemy.lua",
        &behavior("", "function e.states.run(me) me:push(me:c() * me.a * #me.b) end"),
    )]);
    let mut watcher =
        lurcher::ScriptWatcher::new(folder.path("scripts")).unwrap().with_vocabulary(words);
    let mut host = Host::with(watcher.changed().unwrap(), config());
    host.frame.bodies[1].set_field("b", ["x", "y", "z"].into_iter().collect::<Value>());
    assert_eq!(host.tick().unwrap().force.x, 15.0);
}

#[test]
fn a_spawn_is_granted_with_its_preset_and_is_not_offered_again_by_a_refused_frame() {
    let mut host = Host::of(
        "presets = { big = { k = 9 } }, params = { k = 1 }, body = { mass = 4 }",
        "function e.states.run(me) me:spawn('enemy', vec(2, 3), 'big') end",
    );
    let request = host.ticks(1).ai.decisions().spawn_requests()[0].clone();
    let body = host.ai.spawn(7, &request).unwrap().unwrap();
    assert_eq!(
        (body.position, body.mass, host.ai.inspect(7).unwrap().param("k")),
        (Vec2::new(2.0, 3.0), 4.0, Some(&9.into()))
    );
    assert!(
        host.ai.tick(&Frame::new(-1.0)).is_err() && host.ai.decisions().spawn_requests().is_empty()
    );
}
