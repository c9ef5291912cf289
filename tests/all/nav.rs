//! `nav`, `path`, and what `check` says of a platformer level.

use serde_json::json;

use crate::program::Folder;

const TOWER: &str = r#"(
    version: 1,
    view: Platformer,
    gravity: 30,
    walls: [(min: (0, -1), max: (40, 0)), (min: (28, 11), max: (36, 12)), (min: (38, -1), max: (42, 0))],
    nodes: [
        (name: "pad", at: (10, 0), left_speed: 4, right_speed: 6, jump: 5),
        (name: "top", at: (33, 12), radius: 3),
    ],
    portals: [(from: (1, 0), to: (30, 12))],
)"#;

#[test]
fn every_link_of_every_shipped_level_verifies() {
    let mut links = 0;
    for level in std::fs::read_dir("content/levels").unwrap() {
        let name = level.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        for body in ["", "--size 1.4,1.8 --speed 3 --jump 2.6", "--speed 4.5"] {
            let ran = Folder::new(&[]).run(&format!("nav {name} --verify --json {body}"));
            assert_eq!(
                (ran.code, &ran.json()["failed"]),
                (0, &json!(0)),
                "{name} {body}: {}",
                ran.json()["failures"]
            );
            links += ran.json()["links"].as_array().unwrap().len();
        }
    }
    assert!(links > 100);
}

#[test]
fn nav_gives_the_union_of_solids_and_fails_a_link_that_cannot_be_flown() {
    let level = TOWER.replace(
        "portals:",
        r#"slopes: [(from: (15, -1), to: (19, 1))], links: [(from: "pad", to: "top")], portals:"#,
    );
    let ran = Folder::new(&[("a.ron", &level)]).run("nav a.ron --verify --json");
    // 42 + 8, and a triangle of 2 by 1 that stands out of the floor.
    assert_eq!(
        (ran.code, &ran.json()["solid_area"], &ran.json()["failed"]),
        (1, &json!(51.0), &json!(1))
    );
    assert_eq!(ran.json()["failures"][0]["why"], "too high");
}

#[test]
fn path_goes_through_the_portal_and_says_when_there_is_no_route() {
    let folder =
        Folder::new(&[("a.ron", TOWER), ("b.ron", &TOWER.replace("portals", "// portals"))]);
    let route = folder.run("path a.ron --from pad --to top --json").json();
    // From 10 to the door, which it meets at 1.7, and from 30 to 33, at 6 m/s.
    assert!((route["cost"].as_f64().unwrap() - 11.3 / 6.0).abs() < 0.05, "{route}");
    let nodes = route["nodes"].as_array().unwrap();
    assert_eq!(
        (&route["found"], &nodes[0], nodes.last().unwrap()),
        (&json!(true), &json!("pad"), &json!("top"))
    );
    folder.run("path b.ron --from pad --to top").expect(0, &["no route", "too high"]);
    folder.run("path a.ron --from pad --to tpo").expect(2, &["did you mean `top`?"]);
}

#[test]
fn check_names_what_is_badly_placed_with_its_line() {
    for (from, to, words) in [
        ("(10, 0)", "(10, -0.5)", ["a.ron:7", "`pad` is inside a wall"]),
        ("(33, 12)", "(33, 15)", ["a.ron:8", "`top` is in mid-air"]),
        ("\"top\"", "\"pad\"", ["a.ron:8", "two nodes are named `pad`"]),
        ("(30, 12)", "(30, 11.2)", ["a.ron:10", "leads into a wall"]),
        ("portals", "spawns: [(at: (50, 0))], portals", ["a.ron:10", "spawn 1 has no floor"]),
        (
            "portals",
            "links: [(from: \"pad\", to: \"tip\")], portals",
            ["a.ron:10", "did you mean `top`?"],
        ),
        ("jump: 5", "jump_hieght: 5", ["a.ron:7", "`jump`"]),
        ("jump: 5", "jump: NaN", ["a.ron:7", "not NaN"]),
    ] {
        Folder::new(&[("a.ron", &TOWER.replace(from, to))]).run("check a.ron").expect(1, &words);
    }
    let scenario = "(level: \"a.ron\",\nplayer: (spawns: [1], radius: 1))";
    Folder::new(&[("a.ron", TOWER), ("b.ron", scenario)])
        .run("check b.ron")
        .expect(1, &["b.ron:2", "no spawn 1", "no `radius`"]);
}

#[test]
fn the_trace_has_the_goal_and_the_scores() {
    let scenario =
        r#"(level: "a.ron", player: (at: (34, 12)), enemies: [(script: "stalker", at: (20, 0))])"#;
    let folder = Folder::new(&[("a.ron", TOWER), ("b.ron", scenario)]);
    assert!(
        folder.run("run b.ron --trace trace.jsonl --json").json()["first_catch"].as_f64()
            < Some(4.0)
    );
    let stalker = &folder.trace()[0]["bodies"]["stalker"];
    assert_eq!(
        (&stalker["goal"], &stalker["scores"]),
        (&json!("top"), &json!({ "pad": 100.0, "top": 400.0 }))
    );
}
