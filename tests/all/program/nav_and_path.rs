//! The commands `nav` and `path`, and what `check` and `run` report about a level.

use std::fs;

use serde_json::json;

use crate::{program::runner::RunOutput, support::TempFolder, support::shared_data};

/// A level whose node `top` can be reached only through a portal. The tests depend on its line
/// numbers.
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
    for level in fs::read_dir("content/levels").unwrap() {
        let name = level.unwrap().path().file_stem().unwrap().to_str().unwrap().to_owned();
        for body in ["", "--size 1.4,1.8 --speed 3 --jump 2.6", "--speed 4.5"] {
            let output = TempFolder::new(&[]).run(&format!("nav {name} --verify --json {body}"));
            assert_eq!(
                (output.exit_code, &output.json()["failed"]),
                (0, &json!(0)),
                "{name} {body}: {}",
                output.json()["failures"]
            );
            links += output.json()["links"].as_array().unwrap().len();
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
    let output = TempFolder::new(&[("a.ron", &level)]).run("nav a.ron --verify --json");
    // The walls cover 42 + 8 square meters, and the slope adds a triangle of 2 by 1 that stands out
    // of the floor.
    assert_eq!(
        (output.exit_code, &output.json()["solid_area"], &output.json()["failed"]),
        (1, &json!(51.0), &json!(1))
    );
    assert_eq!(output.json()["failures"][0]["why"], "too high");
}

#[test]
fn path_goes_through_the_portal_and_says_when_there_is_no_route() {
    let folder =
        TempFolder::new(&[("a.ron", TOWER), ("b.ron", &TOWER.replace("portals", "// portals"))]);
    let route = folder.run("path a.ron --from pad --to top --json").json();
    // The body walks from x = 10 to the portal, which it meets at 1.7, and then from 30 to 33, at 6
    // m/s.
    assert!((route["cost"].as_f64().unwrap() - 11.3 / 6.0).abs() < 0.05, "{route}");
    let nodes = route["nodes"].as_array().unwrap();
    assert_eq!(
        (&route["found"], &nodes[0], nodes.last().unwrap()),
        (&json!(true), &json!("pad"), &json!("top"))
    );
    folder.run("path b.ron --from pad --to top").assert_exit(0, &["no route", "too high"]);
    folder.run("path a.ron --from pad --to tpo").assert_exit(2, &["did you mean `top`?"]);
}

#[test]
fn path_plans_for_the_movement_that_it_is_given() {
    let level = TOWER.replace("portals", "// portals");
    let folder = TempFolder::new(&[("a.ron", &level)]);
    let path = |movement: &str| {
        folder.run(&format!("path a.ron --from pad --to top --movement {movement}"))
    };
    // The node is 12 m up, and each jump is 3.2 m high.
    path("(air_jumps:2)").assert_exit(0, &["no route", "too high"]);
    path("(air_jumps:3)").assert_exit(0, &["air_jump"]);
    path("(air_jump:3)").assert_exit(2, &["air_jumps"]);
    path("(jump_cut:7)").assert_exit(2, &["from 0 to 1"]);
}

#[test]
fn check_names_what_is_badly_placed_with_its_line() {
    for (from, to, expected) in [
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
        TempFolder::new(&[("a.ron", &TOWER.replace(from, to))])
            .run("check a.ron")
            .assert_exit(1, &expected);
    }
    let scenario = "(level: \"a.ron\",\nplayer: (spawns: [1], radius: 1))";
    TempFolder::new(&[("a.ron", TOWER), ("b.ron", scenario)])
        .run("check b.ron")
        .assert_exit(1, &["b.ron:2", "no spawn 1", "no `radius`"]);
}

#[test]
fn the_trace_has_the_goal_and_the_scores() {
    let scenario =
        r#"(level: "a.ron", player: (at: (34, 12)), enemies: [(script: "stalker", at: (20, 0))])"#;
    let folder = TempFolder::new(&[("a.ron", TOWER), ("b.ron", scenario)]);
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

#[test]
fn path_gives_a_route_from_above() {
    let route = TempFolder::new(&[]).run("path maze --from attic --to cellar --json").json();
    // The route is 5 m to the portal and 3 m from it, at 6 m/s.
    assert!(
        (route["cost"].as_f64().unwrap() - 8.0 / 6.0).abs() < 0.03
            && route["links"].to_string().contains("portal"),
        "{route}"
    );
}

#[test]
fn there_is_no_route_into_a_slot_and_no_straight_way_through_a_line() {
    let level = "(walls: [(min: (0, 0.25), max: (2, 2)), (min: (0, -2), max: (2, -0.25))], polygons: [(points: [(9, -3), (9, 3)])],
        nodes: [(name: \"a\", at: (-3, 0)), (name: \"b\", at: (1, 0))])";
    let duel = "(level: \"l.ron\", player: (at: (9.31, 0), radius: 0.3, mass: 1000), enemies: [(script: \"tracker\", at: (8.1, 0), radius: 0.8)])";
    let folder = TempFolder::new(&[("l.ron", level), ("s.ron", duel)]);
    assert_eq!(folder.run("path l.ron --from a --to b --json").json()["found"], false);
    assert!(
        folder.run("run s.ron --seconds 8 --json").json()["first_catch"]
            .as_f64()
            .is_some_and(|seconds| seconds > 1.0)
    );
}

#[test]
fn every_moving_ai_query_has_its_published_length() {
    let Some(data) = shared_data() else { return };
    for name in ["arena", "den520d", "brc202d", "8room_000", "maze512-32-0", "random512-10-0"] {
        let (map, queries) = (
            data.join(format!("movingai/{name}.map")),
            data.join(format!("movingai/{name}.map.scen")),
        );
        let output: RunOutput = TempFolder::new(&[])
            .command("path --json --queries")
            .arg(&queries)
            .arg(map)
            .output()
            .unwrap()
            .into();
        let (text, json) = (fs::read_to_string(queries).unwrap(), output.json());
        let published: Vec<f64> = text
            .lines()
            .skip(1)
            .filter_map(|line| line.split_whitespace().last()?.parse().ok())
            .collect();
        assert!(
            published.len() > 100 && published.len() == json["lengths"].as_array().unwrap().len()
        );
        for (index, length) in published.iter().enumerate() {
            assert!(
                (json["lengths"][index].as_f64().unwrap() - length).abs() <= 1e-5 * length,
                "{name} {index}"
            );
        }
    }
}

#[test]
fn a_grid_query_with_no_path_is_null_and_a_bad_file_names_its_line() {
    let map = "type octile\r\nheight 2\r\nwidth 4\r\nmap\r\n..@.\r\n..@.\r\n";
    let queries = "version 1\n0 a b.map 4 2 0 0 1 1 0\n0 a.map 4 2 0 0 3 0 0\n";
    let folder = TempFolder::new(&[
        ("a.map", map),
        ("a.scen", queries),
        ("b.map", &map.replace("width 4", "width 5")),
        ("b.scen", &queries.replace("3 0 0", "4 0 0")),
    ]);
    assert_eq!(
        folder.run("path a.map --queries a.scen --json").json()["lengths"],
        json!([2_f64.sqrt(), null])
    );
    folder.run("path b.map --queries a.scen").assert_exit(2, &["b.map:5"]);
    folder.run("path a.map --queries b.scen").assert_exit(2, &["b.scen:3"]);
}

#[test]
fn nav_and_check_know_a_levels_tiles() {
    let level = include_str!("../../frozen/content/levels/v2_tiles.ron");
    let with_wall = level.replace("spawns:", "walls: [(min: (9, -1), max: (11, 0))], spawns:");
    let folder = TempFolder::new(&[("a.ron", &with_wall)]);
    // Eight tiles cover 4 square meters each, and half of the wall stands out of them.
    let output = folder.run("nav a.ron --verify --json");
    assert_eq!((output.exit_code, &output.json()["solid_area"]), (0, &json!(33.0)));

    folder.write("a.ron", level.replace("(3, 0)", "(3, -1)"));
    folder.run("check a.ron").assert_exit(1, &["spawn 1 is inside a wall"]);
    folder.write("a.ron", level.replace(".H...#", ".H.x.#"));
    folder.run("check a.ron").assert_exit(1, &["`x` in column 3 is not a tile", "a.ron:10:13"]);
}
