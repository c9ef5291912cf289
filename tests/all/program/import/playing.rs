//! How bodies move in imported levels.

use lurcher::{Footing, Level, Platform, Runtime, Vec2, nav::Drive};
use serde_json::Value;

use super::{Imported, cells, objects, tmx, tmx_with_floor};

/// Runs the scenario that the import wrote, and returns the JSON summary.
fn run(map: &Imported, options: &str) -> Value {
    map.folder.run(&format!("run a --json {options}")).json()
}

fn runtime(level: &Level) -> Runtime {
    let mut ai = Runtime::new(Default::default()).unwrap();
    ai.set_level(level.clone()).unwrap();
    ai
}

#[test]
fn a_hazard_kills_only_within_its_shape() {
    let arch =
        objects("Acid", "<object><polygon points='0,0 60,0 60,30 50,30 50,5 0,5'/></object>");
    let ai = runtime(&Imported::tmx(&tmx_with_floor("", &arch), "platformer").level);
    let mut body = ai.terrain().place(Vec2::new(0.8, 0.9), Vec2::ONE);
    let mut drive = Drive::default();
    drive.run = 1.0;
    // The body's front is 0.4 m ahead of its feet, and the acid comes down at 5 m.
    let steps = (0..600).position(|_| ai.terrain().walk(&mut body, drive, 0.01).hazard);
    assert_eq!(steps, Some(360));
}

#[test]
fn a_one_way_ramp_is_walked_up_jumped_through_and_passed_with_down_held() {
    let tiles = "<tile id='1' type='OneWay'><objectgroup><object><polygon points='0,10 10,0 10,10'/></object></objectgroup></tile>";
    let map = Imported::tmx(&tmx_with_floor(tiles, &cells("", "//002/02")), "platformer");
    let mut ramp = Platform::new((1.0, 1.0), 2.0_f32);
    ramp.rise = 2.0;
    assert_eq!(map.level.platforms, [ramp]);
    let ai = runtime(&map.level);
    let after_a_second = |x: f32, [run, jump, climb]: [f32; 3]| {
        let (mut body, mut drive) =
            (ai.terrain().place(Vec2::new(0.8, 0.9), Vec2::new(x, 1.0)), Drive::default());
        (drive.run, drive.jump, drive.climb) = (run, jump, climb);
        for _ in 0..60 {
            ai.terrain().walk(&mut body, drive, 1.0 / 60.0);
            drive.jump = 0.0;
        }
        assert_eq!(body.footing, Footing::Ground);
        (body.position * 100.0).round() / 100.0
    };
    // A body stands on its front corner, 0.4 m ahead of its feet.
    assert_eq!(after_a_second(0.5, [1.5, 0.0, 0.0]), Vec2::new(2.0, 2.4));
    assert_eq!(after_a_second(2.0, [0.0, 2.0, 0.0]), Vec2::new(2.0, 2.4));
    assert_eq!(after_a_second(0.5, [1.5, 0.0, -1.0]), Vec2::new(2.0, 1.0));
    assert_eq!(after_a_second(3.0, [-2.5, 0.0, 0.0]), Vec2::new(0.5, 1.0));
}

#[test]
fn a_follower_that_cannot_jump_takes_a_ramp() {
    let ramp =
        objects("OneWay", "<object x='10' y='30'><polyline points='0,0 20,-20 50,-20'/></object>");
    let map = Imported::tmx(&tmx_with_floor("", &ramp), "platformer");
    let scenario = "(level: \"levels/a.ron\", player: (at: (5.5, 3)), enemies: [(script: \"stalker\", at: (5, 1), jump: 0)])";
    map.folder.write("content/a.ron", scenario);
    assert!(run(&map, "--seconds 5")["first_catch"].is_number());
    map.folder.run("nav a --verify").assert_exit(0, &["0 failed"]);
}

#[test]
fn one_flat_floor_gets_an_enemy_that_catches_the_player() {
    let room = cells("name='ground'", "/111111/100001/100001/111111");
    for things in ["", "<object name='player' x='15' y='30'/>"] {
        let map = Imported::tmx(&tmx("", &(room.clone() + &objects("", things))), "platformer");
        assert!(
            run(&map, "--seconds 3")["first_catch"].as_f64().is_some_and(|seconds| seconds > 0.1)
        );
    }
}

#[test]
fn from_above_no_route_and_no_body_leaves_the_map() {
    let map = Imported::tmx(&tmx("", &cells("name='Walls'", "/001/001/001/001")), "top-down");
    let scenario = "(level: \"levels/a.ron\", player: (at: (1, 2), force: 600, pilot: Timeline([(time: 0, stick: (-1, 1))])),
        enemies: [(name: \"in\", script: \"tracker\", at: (5, 2)), (name: \"out\", script: \"tracker\", at: (30, -9))])";
    map.folder.write("content/a.ron", scenario);
    assert!(run(&map, "--seconds 5 --trace trace.jsonl")["first_catch"].is_null());
    let trace = map.folder.trace();
    for (name, body) in trace[1..].iter().flat_map(|line| line["bodies"].as_object().unwrap()) {
        let [x, y] = [0, 1].map(|axis| body["position"][axis].as_f64().unwrap());
        assert!((0.0..=6.0).contains(&x) && (0.0..=4.0).contains(&y), "{name} is at {x}, {y}");
    }
    assert!(trace[200]["bodies"]["in"]["memory"]["why"].is_string());
}
