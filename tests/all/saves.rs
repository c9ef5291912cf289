//! A snapshot holds all that the runtime decided by, and outlives a patch.

use lurcher::{Body, Error, Frame, Level, Runtime, Scripts, Snapshot, Value, Vec2, Wall};

use crate::host::{ENEMY, Host, behavior, config, refusal, state, words};

fn through_a_file(snapshot: &Snapshot) -> Snapshot {
    serde_json::from_str(&serde_json::to_string(snapshot).unwrap()).unwrap()
}

/// A wall with a door that is shut, and a way around far to the top.
fn level() -> Level {
    Level::parse("(walls: [(min: (4, -30), max: (5, -1)), (min: (4, -1), max: (5, 1), id: 1), (min: (4, 1), max: (5, 9))])").unwrap()
}

fn crate_wall() -> Wall {
    Wall::new((7.0, -1.0), (8.0, 2.0))
}

fn follower() -> Runtime {
    let mut ai = Runtime::new(config()).unwrap();
    ai.load(&Scripts::new().with("enemy", &state("me:follow(vec(12, 0))"))).unwrap();
    ai.attach(ENEMY, "enemy").unwrap();
    ai
}

/// Each place that it comes to, and the hash there.
fn walk(ai: &mut Runtime, mut at: Vec2, ticks: usize) -> Vec<(Vec2, u64)> {
    let tick = |_| {
        let frame = Frame::new(0.05).with_body(Body::new(ENEMY, at).with_velocity((1.0, 0.0)));
        at += ai.tick(&frame).unwrap().intent(ENEMY).unwrap().velocity.unwrap_or_default() * 0.05;
        (at, ai.hash())
    };
    (0..ticks).map(tick).collect()
}

#[test]
fn a_rollback_across_doors_is_right_whatever_the_game_does_with_its_walls() {
    type Setting = fn(&mut Runtime);
    let nothing: Setting = |_| {};
    let as_they_were: Setting = |ai| {
        ai.set_wall(2, crate_wall()).unwrap();
        ai.remove_wall(1);
        ai.remove_wall(3);
    };
    let from_scratch: Setting = |ai| ai.set_level(level()).unwrap();
    for (before, after) in [
        (nothing, nothing),
        (as_they_were, nothing),
        (nothing, as_they_were),
        (from_scratch, nothing),
        (nothing, from_scratch),
    ] {
        let mut ai = follower();
        ai.set_level(level()).unwrap();
        as_they_were(&mut ai);
        let here = walk(&mut ai, Vec2::ZERO, 4)[3].0;
        let saved = through_a_file(&ai.snapshot());
        let first = walk(&mut ai, here, 60);
        assert!(first[59].0.distance(Vec2::new(12.0, 0.0)) < 0.1, "it takes the open door");
        ai.set_wall(1, Wall::new((4.0, -1.0), (5.0, 1.0))).unwrap();
        ai.set_wall(3, Wall::new((2.0, -3.0), (3.0, 3.0))).unwrap();
        ai.remove_wall(2);
        walk(&mut ai, here, 3);
        before(&mut ai);
        ai.restore(&saved).unwrap();
        after(&mut ai);
        assert_eq!(walk(&mut ai, here, 60), first);
        assert_eq!(ai.take_diagnostics(), []);

        let mut fresh = follower();
        fresh.restore(&saved).unwrap();
        fresh.set_level(level()).unwrap();
        assert_eq!(walk(&mut fresh, here, 60), first);
    }
}

#[test]
fn a_save_keeps_its_walls_in_a_patched_level_whichever_comes_first() {
    let mut patched = level();
    patched.walls.push(Wall::new((20.0, 0.0), (21.0, 1.0)));
    let ids = |ai: &Runtime| ai.level().walls.iter().filter_map(|wall| wall.id).collect::<Vec<_>>();
    let mut ai = follower();
    ai.set_level(level()).unwrap();
    ai.set_wall(2, crate_wall()).unwrap();
    ai.set_wall(3, crate_wall()).unwrap();
    let saved = ai.snapshot();
    let mut fresh = follower();
    fresh.restore(&saved).unwrap();
    fresh.remove_wall(1);
    let saved_again = fresh.snapshot();
    for (mut ai, saved, wanted) in [(ai, &saved, &[1, 2][..]), (follower(), &saved_again, &[2])] {
        ai.restore(saved).unwrap();
        ai.remove_wall(3);
        ai.set_level(patched.clone()).unwrap();
        assert_eq!(ids(&ai), wanted.iter().map(|id| (*id).into()).collect::<Vec<_>>());
        walk(&mut ai, Vec2::ZERO, 2);
        let said = ai.take_diagnostics();
        assert!(said.len() == 1 && said[0].message.contains("another level"), "{said:?}");
        ai.set_level(Level::default()).unwrap();
        assert_eq!(ai.level().walls, [], "a later level has none of the last one's walls");
    }
}

#[test]
fn a_save_opens_without_a_script_that_has_gone_and_names_its_enemies() {
    let scripts = |names: &[&str]| {
        names.iter().fold(Scripts::new(), |all, name| all.with(name, &state("mem.n += 1")))
    };
    let mut host = Host::with(scripts(&["enemy", "bat"]), config());
    [7, 8].into_iter().for_each(|id| host.add(id, "bat"));
    let saved = through_a_file(&host.ticks(3).ai.snapshot());
    let mut patched = Host::with(scripts(&["enemy"]), config());
    patched.ai.restore(&saved).unwrap();
    assert_eq!(
        patched.said(),
        ["the saved minds of `bat` are left out (#7, #8): there is no behavior `bat`"]
    );
    assert_eq!((patched.ticks(1).slot("n"), patched.ai.mind_count()), (Value::from(4), 1));
    let before_any_load = Runtime::new(config()).unwrap().restore(&saved);
    assert!(matches!(before_any_load, Err(Error::UnknownBehavior { .. })));
}

fn boss(parts: &str, states: &[&str]) -> String {
    let states: String =
        states.iter().map(|name| format!("function e.states.{name}() end\n")).collect();
    behavior(
        &format!("start = 'calm', {parts}"),
        &format!("function e.states.calm() end\n{states}"),
    )
}

/// In the state `third`, with 7 for `anger` and 4 for `pace`.
fn angry_boss() -> Host {
    let script = boss("memory = { anger = 0 }, params = { pace = 1 }", &["third"]);
    let mut host = Host::new(
        &script.replace("calm() end", "calm(me, p, mem) mem.anger = 7 return 'third' end"),
    );
    host.ai.set_param(ENEMY, "pace", 4).unwrap();
    host.ticks(3);
    host
}

#[test]
fn a_mind_follows_its_states_slots_and_params_to_their_new_names() {
    let patch = boss(
        "memory = { rage = 0 }, params = { tempo = 1 },
         formerly = { states = { enraged = { 'furious', 'third' } }, memory = { rage = 'anger' }, params = { tempo = 'pace' } }",
        &["enraged"],
    );
    let (mut reloaded, mut restored) = (angry_boss(), Host::new(&patch));
    restored.ai.restore(&through_a_file(&reloaded.ai.snapshot())).unwrap();
    reloaded.reload(&patch).unwrap();
    for mut host in [reloaded, restored] {
        assert_eq!(host.ticks(1).said(), [""; 0]);
        let mind = host.ai.inspect(ENEMY).unwrap();
        assert_eq!((mind.state(), mind.state_time()), ("enraged", 0.5));
        assert_eq!((host.slot("rage"), mind.param("tempo")), (7.into(), Some(&4.into())));
    }
}

#[test]
fn states_can_merge() {
    for (former, into) in [("last = { 'calm', 'third' }", "last"), ("calm = 'third'", "calm")] {
        let mut host = angry_boss();
        let patch = boss(&format!("formerly = {{ states = {{ {former} }} }}"), &["last"]);
        host.reload(&patch).unwrap();
        assert_eq!(host.ticks(1).state(), into);
        assert!(host.said().iter().all(|note| !note.contains("the state")));
    }
}

#[test]
fn an_old_name_can_be_used_again() {
    let patch = boss("formerly = { states = { fourth = 'third' } }", &["third", "fourth"]);
    let mut old = angry_boss();
    old.reload(&patch).unwrap();
    let mut new = Host::new(&patch.replace("calm() end", "calm() return 'third' end"));
    new.ticks(2).reload(&patch).unwrap();
    assert_eq!([old.ticks(1).state(), new.ticks(1).state()], ["fourth", "third"]);
}

#[test]
fn a_behavior_inherits_the_former_names_of_the_one_that_it_extends() {
    let base = boss("formerly = { states = { enraged = 'third' } }", &["enraged"]);
    let own = "return behavior { extends = require('./base'), memory = { rage = 0 }, formerly = { memory = { rage = 'anger' } } }";
    let mut host = angry_boss();
    host.ai.load(&Scripts::new().with("base", &base).with("enemy", own)).unwrap();
    assert_eq!((host.ticks(1).slot("rage"), host.state()), (7.into(), "enraged"));
}

#[test]
fn a_slip_in_former_names_is_refused() {
    for (formerly, cause) in [
        ("{ states = { third = 'enraged' } }", "the present name comes first"),
        ("{ state = {} }", "did you mean `states`?"),
        ("{ states = { enraged = 3 } }", "needs its old name"),
        ("'third'", "must be a table"),
    ] {
        let problem = refusal(
            &Scripts::new().with("enemy", &boss(&format!("formerly = {formerly}"), &["enraged"])),
        );
        assert!(words(&problem).contains(cause), "{problem}");
    }
}
