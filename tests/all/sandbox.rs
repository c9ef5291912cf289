//! The sandbox plays what was written.

use serde_json::Value;

use crate::{host::behavior, program::Folder};

/// From -5 to 5 each way, with a post in the middle.
const ROOM: &str = "walls: [(min: (-6, -6), max: (6, -5)), (min: (-6, 5), max: (6, 6)), (min: (-6, -5), max: (-5, 5)), (min: (5, -5), max: (6, 5)), (min: (-1, -1), max: (1, 1))]";

fn project(level: &str, scenario: &str) -> Folder {
    Folder::new(&[
        (
            "scripts/dash.lua",
            &behavior(
                "params = { v = 0 }",
                "function e.states.go(me, p) if p.v ~= 0 then me:move(vec(p.v, 0)) end end",
            ),
        ),
        ("scripts/idle.lua", &behavior("", "function e.states.go() end")),
        ("content/levels/l.ron", &format!("({level})")),
        ("content/s.ron", &format!("(level: \"levels/l.ron\",\n{scenario})")),
    ])
}

fn places(tick: &Value) -> Vec<[f64; 2]> {
    let place = |body: &Value| [0, 1].map(|axis| body["position"][axis].as_f64().unwrap());
    tick["bodies"].as_object().unwrap().values().map(place).collect()
}

#[test]
fn a_group_starts_inside_its_room() {
    for (view, group) in [
        ("TopDown", "at: (4, 4), count: 40"),
        ("TopDown", "at: (4.9, -3), count: 20"),
        ("TopDown", "at: (4, 4), count: 20, jitter: 9"),
        ("TopDown", "at: (4, 4), count: 300, overlaps: true"),
        ("Platformer", "at: (4, -5), count: 300"),
        ("Platformer", "at: (4, 4), count: 40, flies: true"),
    ] {
        let folder = project(
            &format!("view: {view}, {ROOM}"),
            &format!("player: None, enemies: [(script: \"idle\", {group})]"),
        );
        folder.run("run s --seconds 0.02 --trace trace.jsonl").expect(0, &[]);
        let farther = |[x, y]: [f64; 2]| x.abs().max(y.abs());
        let places = places(&folder.trace()[0]);
        assert!(
            places.iter().all(|place| (1.0..=5.0).contains(&farther(*place))),
            "{group}: {places:?}"
        );
    }
}

#[test]
fn a_group_that_its_room_cannot_hold_is_a_problem() {
    let folder = project(ROOM, "enemies: [(script: \"idle\", at: (4, 4), count: 200)]");
    folder.run("check").expect(1, &["s.ron:2", "leave room for"]);
    folder.run("run s").expect(2, &["s.ron:2", "leave room for"]);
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
        folder.run("run s --seconds 1 --trace trace.jsonl --sync-test").expect(0, &[]);
        for tick in folder.trace() {
            let [[a, _], [b, _]] = places(&tick)[..] else { panic!() };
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
    // Equal masses that part at 0.8 of their closing speed.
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
        project(level, &walker(start)).run("run s").expect(2, &["s.ron:", "limit of 4,000 m"]);
    }
    let folder = project("", &walker("at: (3999.5, 0)"));
    let ran = folder.run("run s --seconds 2 --trace trace.jsonl");
    assert!((places(&folder.trace()[60])[0][0] - 4000.5).abs() < 0.03);
    assert_eq!((ran.code, ran.err.matches("dash is past the limit of 4,000 m").count()), (0, 1));
}
