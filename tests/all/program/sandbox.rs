//! Where the sandbox places a scenario's bodies, and how they collide.

use serde_json::Value;

use crate::support::{TempFolder, behavior_script};

/// The walls of a room that goes from -5 to 5 on each axis, with a post in the middle.
const ROOM: &str = "walls: [(min: (-6, -6), max: (6, -5)), (min: (-6, 5), max: (6, 6)), (min: (-6, -5), max: (-5, 5)), (min: (5, -5), max: (6, 5)), (min: (-1, -1), max: (1, 1))]";

/// Makes a project with a level and a scenario `s` that have these fields. The script `idle` does
/// nothing, and the script `dash` moves along x at the speed in its param `v`.
fn project(level: &str, scenario: &str) -> TempFolder {
    TempFolder::new(&[
        (
            "scripts/dash.lua",
            &behavior_script(
                "params = { v = 0 }",
                "function e.states.go(me, p) if p.v ~= 0 then me:move(vec(p.v, 0)) end end",
            ),
        ),
        ("scripts/idle.lua", &behavior_script("", "function e.states.go() end")),
        ("content/levels/l.ron", &format!("({level})")),
        ("content/s.ron", &format!("(level: \"levels/l.ron\",\n{scenario})")),
    ])
}

/// Returns the position of each body in one line of a trace, in order of name.
fn positions(tick: &Value) -> Vec<[f64; 2]> {
    let position = |body: &Value| [0, 1].map(|axis| body["position"][axis].as_f64().unwrap());
    tick["bodies"].as_object().unwrap().values().map(position).collect()
}

#[test]
fn a_group_starts_inside_its_room() {
    for (view, group) in [
        ("TopDown", "at: (4, 4), count: 40"),
        ("TopDown", "at: (4.9, -3), count: 20"),
        ("TopDown", "at: (4, 4), count: 20, jitter: 9"),
        ("TopDown", "at: (4, 4), count: 300, overlaps: true"),
        ("TopDown", "spawns: [1], count: 40"),
        ("TopDown", "on: \"den\", count: 40"),
        ("Platformer", "at: (4, -5), count: 300"),
        ("Platformer", "at: (4, 4), count: 40, flies: true"),
    ] {
        let folder = project(
            &format!("view: {view}, {ROOM}, spawns: [(at: (4, 4), tags: [\"den\"])]"),
            &format!("player: None, enemies: [(script: \"idle\", {group})]"),
        );
        folder.run("run s --seconds 0.02 --trace trace.jsonl").assert_exit(0, &[]);
        let farther = |[x, y]: [f64; 2]| x.abs().max(y.abs());
        let positions = positions(&folder.trace()[0]);
        assert!(
            positions.iter().all(|position| (1.0..=5.0).contains(&farther(*position))),
            "{group}: {positions:?}"
        );
        let is_alone =
            |position: &[f64; 2]| positions.iter().filter(|other| *other == position).count() == 1;
        assert!(positions.len() > 100 || positions.iter().all(is_alone), "{group}: {positions:?}");
    }
}

#[test]
fn a_group_starts_neither_beyond_a_door_nor_in_a_hazard() {
    for (level, group) in [
        (
            "walls: [(min: (0, 1), max: (0.2, 50)), (min: (0, -50), max: (0.2, -1))]",
            "at: (-1.5, 0), count: 25",
        ),
        (
            "view: Platformer, walls: [(min: (-20, -1), max: (20, 0))], hazards: [(min: (0, 0), max: (2, 1))]",
            "at: (-1, 0), count: 6",
        ),
    ] {
        let folder =
            project(level, &format!("player: None, enemies: [(script: \"idle\", {group})]"));
        folder.run("run s --seconds 0.02 --trace trace.jsonl").assert_exit(0, &[]);
        let positions = positions(&folder.trace()[0]);
        assert!(positions.iter().all(|[x, _]| *x <= -0.4), "{group}: {positions:?}");
    }
}

#[test]
fn a_glancing_blow_between_fast_balls_turns_them() {
    for (speed, offset) in [(20.0, 0.9), (30.0, 0.6), (60.0, 0.2), (200.0, 0.6), (200.0, 0.9_f64)] {
        let ball = |name, x, y, speed| {
            format!(
                "(name: \"{name}\", script: \"idle\", at: ({x}, {y}), velocity: ({speed}, 0), drag: 0)"
            )
        };
        let balls = [ball("a", -10.0, 0.0, speed), ball("b", 10.0, offset, -speed)].join(", ");
        let folder = project("", &format!("player: None, enemies: [{balls}]"));
        folder.run("run s --seconds 1 --trace trace.jsonl").assert_exit(0, &[]);
        let velocity = &folder.trace()[59]["bodies"]["a"]["velocity"];
        // Along the line between their centers, each loses 1.8 times its speed.
        let normal = [(1.0 - offset * offset).sqrt(), offset];
        let wanted = [speed, 0.0];
        for axis in [0, 1] {
            let wanted = wanted[axis] - 1.8 * speed * normal[0] * normal[axis];
            let error = velocity[axis].as_f64().unwrap() - wanted;
            assert!(error.abs() < 0.15 * speed, "{speed} m/s, {offset} m: {velocity}");
        }
    }
}

#[test]
fn a_group_that_its_room_cannot_hold_is_a_problem() {
    let folder = project(ROOM, "enemies: [(script: \"idle\", at: (4, 4), count: 200)]");
    folder.run("check").assert_exit(1, &["s.ron:2", "leave room for"]);
    folder.run("run s").assert_exit(2, &["s.ron:2", "leave room for"]);
}

#[test]
fn fast_balls_do_not_pass_through_each_other() {
    for (radius, left, right) in [(0.2, 30, -30), (0.5, 400, -400), (0.05, 90, 0), (0.1, 200, 50)] {
        let ball = |name, x, v| {
            format!(
                "(name: \"{name}\", script: \"dash\", at: ({x}, 0), radius: {radius}, params: {{\"v\": {v}}})"
            )
        };
        let folder = project(
            "",
            &format!(
                "player: None, enemies: [{}, {}]",
                ball("a", -5.25, left),
                ball("b", 5.25, right)
            ),
        );
        folder.run("run s --seconds 1 --trace trace.jsonl --sync-test").assert_exit(0, &[]);
        for tick in folder.trace() {
            let [[a, _], [b, _]] = positions(&tick)[..] else { panic!() };
            assert!(a < b, "at {left} and {right} m/s: {tick}");
        }
    }
}

#[test]
fn a_fast_ball_hands_on_its_momentum_and_catches_the_player() {
    let folder = project(
        "",
        "player: (drag: 0), enemies: [(name: \"a\", script: \"idle\", at: (-7, 0), velocity: (120, 0), drag: 0)]",
    );
    assert_eq!(folder.run("run s --seconds 0.2 --trace trace.jsonl --json").json()["catches"], 1);
    let speed = |name: &str| folder.trace()[11]["bodies"][name]["velocity"][0].as_f64().unwrap();
    // The masses are equal, and part at 0.8 of their closing speed.
    assert!(
        (speed("a") - 12.0).abs() < 1.0 && (speed("player") - 108.0).abs() < 1.0,
        "{} {}",
        speed("a"),
        speed("player")
    );
}

#[test]
fn a_start_too_far_out_is_refused_and_speed_is_right_within_the_limit() {
    let walker = |start: &str| {
        format!("player: None, enemies: [(script: \"dash\", params: {{\"v\": 1}}, {start})]")
    };
    for (level, start) in [
        ("", "at: (100000, 0)"),
        ("", "jitter: 5000"),
        ("spawns: [(at: (0, -5000))]", "spawns: [1]"),
        ("portals: [(from: (5, 5), to: (9000, 0))]", "at: (0, 0)"),
    ] {
        project(level, &walker(start)).run("run s").assert_exit(2, &["s.ron:", "limit of 4,000 m"]);
    }
    let folder = project("", &walker("at: (3999.5, 0)"));
    let output = folder.run("run s --seconds 2 --trace trace.jsonl");
    assert!((positions(&folder.trace()[60])[0][0] - 4000.5).abs() < 0.03);
    assert_eq!(
        (output.exit_code, output.stderr.matches("dash is past the limit of 4,000 m").count()),
        (0, 1)
    );
}
