//! A snapshot holds everything that the runtime's decisions depend on, and still restores after the
//! game's scripts or level have been patched.

use lurcher::{Body, Config, Error, Frame, Level, Runtime, Scripts, Snapshot, Value, Vec2, Wall};
use serde_json::json;

use crate::support::{
    ENEMY, TestGame, behavior_script, load_error, message_with_help, state_script,
};

/// Returns the snapshot as it is after being written as JSON and read back.
fn json_round_trip(snapshot: &Snapshot) -> Snapshot {
    serde_json::from_str(&serde_json::to_string(snapshot).unwrap()).unwrap()
}

/// Returns a level with a long wall that has a shut door, whose id is 1. The way around is far to
/// the top.
fn level() -> Level {
    let mut level = Level::default();
    level.walls = vec![
        Wall::new((4.0, -30.0), (5.0, -1.0)),
        Wall::new((4.0, -1.0), (5.0, 1.0)),
        Wall::new((4.0, 1.0), (5.0, 9.0)),
    ];
    level.walls[1].id = Some(1.into());
    level
}

fn crate_wall() -> Wall {
    Wall::new((7.0, -1.0), (8.0, 2.0))
}

/// Makes a runtime with no level, and one enemy that follows a route to (12, 0).
fn follower() -> Runtime {
    let mut ai = Runtime::new(Config::default()).unwrap();
    ai.load(&Scripts::new().with("enemy", &state_script("me:follow(vec(12, 0))"))).unwrap();
    ai.attach(ENEMY, "enemy").unwrap();
    ai
}

/// Moves the enemy from `at` as it asks, and returns its position and the runtime's hash after each
/// tick.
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
    type WallEdit = fn(&mut Runtime);
    let nothing: WallEdit = |_| {};
    let as_they_were: WallEdit = |ai| {
        ai.set_wall(2, crate_wall()).unwrap();
        ai.remove_wall(1);
        ai.remove_wall(3);
    };
    let from_scratch: WallEdit = |ai| ai.set_level(level()).unwrap();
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
        let saved = json_round_trip(&ai.snapshot());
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
        let diagnostics = ai.take_diagnostics();
        assert!(
            diagnostics.len() == 1 && diagnostics[0].message.contains("another level"),
            "{diagnostics:?}"
        );
        ai.set_level(Level::default()).unwrap();
        assert_eq!(ai.level().walls, [], "a later level has none of the last one's walls");
    }
}

#[test]
fn a_save_opens_without_a_script_that_has_gone_and_names_its_enemies() {
    let scripts = |names: &[&str]| {
        names.iter().fold(Scripts::new(), |all, name| all.with(name, &state_script("mem.n += 1")))
    };
    let mut game = TestGame::with_scripts(scripts(&["enemy", "bat"]), Config::default());
    [7, 8].into_iter().for_each(|id| game.add(id, "bat"));
    let saved = json_round_trip(&game.ticks(3).ai.snapshot());
    let mut patched = TestGame::with_scripts(scripts(&["enemy"]), Config::default());
    patched.ai.restore(&saved).unwrap();
    assert_eq!(
        patched.take_messages(),
        ["the saved minds of `bat` are left out (#7, #8): there is no behavior `bat`"]
    );
    assert_eq!((patched.ticks(1).memory("n"), patched.ai.mind_count()), (Value::from(4), 1));
    let before_any_load = Runtime::new(Config::default()).unwrap().restore(&saved);
    assert!(matches!(before_any_load, Err(Error::UnknownBehavior { .. })));
}

/// Returns a script that declares `parts`, starts in the state `calm`, and has these other empty
/// states.
fn boss(parts: &str, states: &[&str]) -> String {
    let states: String =
        states.iter().map(|name| format!("function e.states.{name}() end\n")).collect();
    behavior_script(
        &format!("start = 'calm', {parts}"),
        &format!("function e.states.calm() end\n{states}"),
    )
}

/// Makes a game whose enemy is in the state `third`, with 7 in the memory slot `anger` and 4 in the
/// param `pace`.
fn angry_boss() -> TestGame {
    let script = boss("memory = { anger = 0 }, params = { pace = 1 }", &["third"]);
    let mut game = TestGame::new(
        &script.replace("calm() end", "calm(me, p, mem) mem.anger = 7 return 'third' end"),
    );
    game.ai.set_param(ENEMY, "pace", 4).unwrap();
    game.ticks(3);
    game
}

#[test]
fn a_mind_follows_its_states_slots_and_params_to_their_new_names() {
    let patch = boss(
        "memory = { rage = 0 }, params = { tempo = 1 },
         formerly = { states = { enraged = { 'furious', 'third' } }, memory = { rage = 'anger' }, params = { tempo = 'pace' } }",
        &["enraged"],
    );
    let (mut reloaded, mut restored) = (angry_boss(), TestGame::new(&patch));
    restored.ai.restore(&json_round_trip(&reloaded.ai.snapshot())).unwrap();
    reloaded.reload(&patch).unwrap();
    for mut game in [reloaded, restored] {
        assert_eq!(game.ticks(1).take_messages(), [""; 0]);
        let mind = game.ai.inspect(ENEMY).unwrap();
        assert_eq!((mind.state(), mind.state_time()), ("enraged", 0.5));
        assert_eq!((game.memory("rage"), mind.param("tempo")), (7.into(), Some(&4.into())));
    }
}

#[test]
fn states_can_merge() {
    for (former, into) in [("last = { 'calm', 'third' }", "last"), ("calm = 'third'", "calm")] {
        let mut game = angry_boss();
        let patch = boss(&format!("formerly = {{ states = {{ {former} }} }}"), &["last"]);
        game.reload(&patch).unwrap();
        assert_eq!(game.ticks(1).state(), into);
        assert!(game.take_messages().iter().all(|note| !note.contains("the state")));
    }
}

#[test]
fn an_old_name_can_be_used_again() {
    let patch = boss("formerly = { states = { fourth = 'third' } }", &["third", "fourth"]);
    let mut old = angry_boss();
    old.reload(&patch).unwrap();
    let mut new = TestGame::new(&patch.replace("calm() end", "calm() return 'third' end"));
    new.ticks(2).reload(&patch).unwrap();
    assert_eq!([old.ticks(1).state(), new.ticks(1).state()], ["fourth", "third"]);
}

#[test]
fn a_behavior_inherits_the_former_names_of_the_one_that_it_extends() {
    let base = boss("formerly = { states = { enraged = 'third' } }", &["enraged"]);
    let derived = "return behavior { extends = require('./base'), memory = { rage = 0 }, formerly = { memory = { rage = 'anger' } } }";
    let mut game = angry_boss();
    game.ai.load(&Scripts::new().with("base", &base).with("enemy", derived)).unwrap();
    assert_eq!((game.ticks(1).memory("rage"), game.state()), (7.into(), "enraged"));
}

#[test]
fn a_slip_in_former_names_is_refused() {
    for (formerly, cause) in [
        ("{ states = { third = 'enraged' } }", "the present name comes first"),
        ("{ state = {} }", "did you mean `states`?"),
        ("{ states = { enraged = 3 } }", "needs its old name"),
        ("'third'", "must be a table"),
    ] {
        let problem = load_error(
            &Scripts::new().with("enemy", &boss(&format!("formerly = {formerly}"), &["enraged"])),
        );
        assert!(message_with_help(&problem).contains(cause), "{problem}");
    }
}

#[test]
fn a_rewind_to_another_runtimes_checkpoint_leaves_only_that_runtimes_behaviors() {
    let runtime_with = |names: &[&str]| {
        let idle = "return behavior { states = { idle = function() end } }";
        let scripts = names.iter().fold(Scripts::new(), |scripts, name| scripts.with(name, idle));
        let mut ai = lurcher::Runtime::new(Config::default()).unwrap();
        ai.load(&scripts).unwrap();
        ai
    };
    let mut ai = runtime_with(&["ant"]);
    ai.rewind(&runtime_with(&["bee", "crow"]).checkpoint()).unwrap();
    assert!(ai.attach(1, "bee").is_ok() && ai.attach(2, "ant").is_err());
}

#[test]
fn a_checkpoint_that_is_refused_changes_nothing() {
    let other = TestGame::new(&state_script("me:push(vec(1, 0))")).ai.checkpoint();
    for (pointer, damage) in
        [("/snapshot/version", json!(99)), ("/level/gravity", json!(-1)), ("/code", json!([]))]
    {
        let mut damaged = serde_json::to_value(&other).unwrap();
        *damaged.pointer_mut(pointer).unwrap() = damage;
        let mut game = angry_boss();
        assert!(game.ai.rewind(&serde_json::from_value(damaged).unwrap()).is_err(), "{pointer}");
        assert_eq!(game.ticks(1).ai.hash(), angry_boss().ticks(1).ai.hash(), "{pointer}");
    }
}
