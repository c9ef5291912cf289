//! Files written by earlier versions, which must go on opening whole. Never edit one: add another.

use lurcher::{Level, Scripts, Snapshot, Value, Wall};
use serde_json::json;

use crate::{
    host::{ENEMY, Host, config},
    program::Folder,
};

#[test]
fn a_version_1_level_opens() {
    let level = Level::read("tests/frozen/content/levels/v1.ron").unwrap();
    assert_eq!(level.walls, [Wall::new((-9.0, -9.0), (-8.0, 9.5))]);
}

#[test]
fn a_version_1_scenario_plays_with_its_script() {
    let folder = Folder::new(&[]);
    let mut command = folder.command("run --seconds 1 --trace trace.jsonl");
    assert!(
        command
            .arg(std::path::absolute("tests/frozen/content/v1.ron").unwrap())
            .output()
            .unwrap()
            .status
            .success()
    );
    let trace = folder.trace();
    let (first, last) = (&trace[0]["bodies"], &trace[59]["bodies"]);
    assert_eq!(
        first.as_object().unwrap().keys().collect::<Vec<_>>(),
        ["bot", "pack.1", "pack.2", "player", "red", "two"]
    );
    assert_eq!(
        (&first["player"]["velocity"], &last["player"]["stick"]),
        (&json!([1.0, 0.0]), &json!([0.0, 1.0]))
    );
    assert_eq!((&first["red"]["force"], &first["red"]["mass"]), (&json!([-3.0, 0.0]), &json!(2.0)));
    assert_eq!((&last["red"]["mass"], &last["red"]["memory"]["count"]), (&json!(4.0), &json!(60)));
}

#[test]
fn a_version_1_snapshot_continues() {
    let scripts = Scripts::read("tests/frozen/scripts").unwrap();
    let script = scripts.text("v1.lua").unwrap().to_owned();
    let play = || Host::with(scripts.clone().with("enemy", &script), config().seed(1));
    let mut original = play();
    original.ai.set_param(ENEMY, "force", 4).unwrap();
    original.ticks(3);
    let snapshot: Snapshot =
        serde_json::from_str(include_str!("../frozen/snapshot_v1.json")).unwrap();
    let mut restored = play();
    restored.ai.restore(&snapshot).unwrap();
    assert_eq!(restored.slot("count"), Value::Number(3.0));
    assert_eq!(restored.ticks(2).tick(), original.ticks(2).tick());
    assert_eq!(restored.ai.hash(), original.ai.hash());
}

#[test]
fn a_version_1_platformer_opens_and_plays() {
    let level = Level::read("tests/frozen/content/levels/v1_platformer.ron").unwrap();
    let counts = [
        level.slopes.len(),
        level.platforms.len(),
        level.ladders.len(),
        level.hazards.len(),
        level.portals.len(),
        level.spawns.len(),
    ];
    assert_eq!(
        (counts, level.nodes[0].left_speed, level.links[0].jump),
        ([1, 3, 1, 1, 1, 4], Some(4.0), Some(5.8))
    );
    let folder = Folder::new(&[]);
    let scenario = std::path::absolute("tests/frozen/content/v1_platformer.ron").unwrap();
    assert!(
        folder
            .command("run --seconds 1 --trace trace.jsonl")
            .arg(scenario)
            .output()
            .unwrap()
            .status
            .success()
    );
    let bodies = &folder.trace()[30]["bodies"];
    assert_eq!(
        (&bodies["a.1"]["position"], &bodies["a.2"]["alive"]),
        (&json!([1.0, 9.0]), &json!(false))
    );
    assert_eq!(
        (&bodies["b"]["health"], &bodies["player"]["grounded"]),
        (&json!(9.0), &json!(false))
    );
}

/// On another build or platform they may diverge, which is no failure to open.
#[test]
fn recordings_play_to_their_ends() {
    for (file, ticks) in [
        ("sandbox_v1.rec", 150),
        ("platformer_v1.rec", 60),
        ("game_v1.rec", 10),
        ("sandbox_v2.rec", 150),
        ("game_v2.rec", 12),
    ] {
        let path = std::path::absolute("tests/frozen").unwrap().join(file);
        let ran = crate::program::Ran::from(
            Folder::new(&[]).command("replay --json").arg(path).output().unwrap(),
        );
        assert_eq!(
            (&ran.json()["ticks"], &ran.json()["truncated"], &ran.json()["faults"]),
            (&json!(ticks), &json!(false), &json!([]))
        );
    }
}

#[test]
fn a_linked_level_of_version_1_opens_whole() {
    let level = lurcher::Level::read("tests/frozen/content/levels/v1_linked.ron").unwrap();
    assert_eq!(
        (&level.walls[0], level.walls[1].id),
        (&lurcher::Wall::new((0.0, 2.0), (4.0, 4.0)), Some(7.into()))
    );
    assert_eq!(
        (
            level.areas[0].cost,
            level.areas[1].cost,
            level.polygons[0].points.len(),
            &*level.spawns[0].tags[0]
        ),
        (4.0, 2.0, 3, "enemy")
    );
}

/// The map has cells of 8 pixels, which version 1 scales as if they were 16.
#[test]
fn an_ldtk_level_of_either_version_opens_at_its_own_scale() {
    for (file, tile) in [("v1_ldtk", 0.5), ("v2_ldtk", 1.0)] {
        let level = Level::read(format!("tests/frozen/content/levels/{file}.ron")).unwrap();
        let at = |x: f32, y: f32| lurcher::Vec2::new(x, y) * tile;
        assert_eq!(
            level.walls,
            [Wall::new(at(0.0, 0.0), at(8.0, 1.0)), Wall::new(at(7.0, 1.0), at(8.0, 3.0))]
        );
        assert_eq!(
            [level.hazards[0].min, level.spawns[0].at, level.nodes[0].at],
            [at(5.0, 1.0), at(1.5, 1.0), at(3.0, 1.0)]
        );
    }
}

#[test]
fn the_parts_that_came_with_version_2_of_a_level_open() {
    let side = Level::read("tests/frozen/content/levels/v2_ldtk.ron").unwrap();
    assert_eq!((side.platforms[0].rise, side.hazards[1].points.len()), (1.0, 3));
    let above = Level::read("tests/frozen/content/levels/v2_above.ron").unwrap();
    assert_eq!(above.walls, [Wall::new((0.0, 0.0), (4.0, 2.0))]);
    let corners: Vec<_> = above.bounds.iter().map(|bounds| bounds.max.to_array()).collect();
    assert_eq!(corners, [[4.0, 4.0], [9.0, 4.0]]);
}

fn with_every_word() -> Host {
    let scripts =
        Scripts::read("tests/frozen/scripts").unwrap().with("hunter", crate::host::HUNTER);
    let script = scripts.text("every_word_v1.lua").unwrap().to_owned();
    let mut host = Host::with(scripts.with("enemy", &script), config());
    host.ai
        .set_level(Level::read("tests/frozen/content/levels/v1_platformer.ron").unwrap())
        .unwrap();
    host
}

#[test]
fn a_script_with_every_word_of_the_first_release_runs() {
    let mut host = with_every_word();
    host.frame.bodies[0] =
        host.frame.bodies[0].clone().with_velocity((1.0, 0.0)).with_stick((0.0, 1.0));
    host.ticks(1).said();
    let Value::Table(found) = host.slot("found") else { panic!() };
    let found: Vec<_> = found.iter().map(|(_, value)| value.to_string()).collect();
    assert_eq!(found, ["50", "vec(32, 43)", "vec(-1, 0)", "\"top\"", "14"]);
    assert_eq!(host.slot("used"), Value::from(100));
}

#[test]
fn a_version_1_snapshot_of_a_busy_mind_continues() {
    let saved = include_str!("../frozen/snapshot_busy_v1.json");
    let mut restored = with_every_word();
    restored.ai.restore(&serde_json::from_str(saved).unwrap()).unwrap();
    let mind = restored.ai.inspect(ENEMY).unwrap();
    assert!(mind.is_asleep() && mind.timers().any(|(name, _)| name == "search"));
    assert_eq!((mind.actions().count(), mind.blackboard().count(), mind.time()), (1, 1, 0.25));
    assert_eq!(restored.ticks(2).slot("used"), Value::from(3 * 100));
}

/// It was saved a quarter of a second into the wait, with the level's door open and a crate put down.
#[test]
fn a_version_2_snapshot_continues_with_its_walls_under_a_patched_script() {
    let mut host = Host::new(include_str!("../frozen/scripts/formerly_v1.lua"));
    host.ai
        .set_level(Level::parse("(walls: [(min: (4, -1), max: (5, 1), id: 1)])").unwrap())
        .unwrap();
    host.ai
        .restore(&serde_json::from_str(include_str!("../frozen/snapshot_v2.json")).unwrap())
        .unwrap();
    let walls: Vec<_> = host.ai.level().walls.iter().map(|wall| (wall.id, wall.min.x)).collect();
    assert_eq!(walls, [(Some(2.into()), 7.0)]);
    assert_eq!((host.state(), host.slot("wounds")), ("enraged", Value::from(7)));
    assert_eq!(host.ticks(2).slot("said"), Value::from("punch "));
    assert_eq!(host.ticks(1).slot("said"), Value::from("punch rest 5"));
    assert_eq!(host.said(), [""; 0]);
}
