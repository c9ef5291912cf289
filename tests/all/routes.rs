//! Routes from above and in flight, and walls that come and go.

use std::fs;

use lurcher::{Area, Level, Portal, Runtime, Value, Vec2, View, Wall};

use crate::{
    host::{Host, state},
    program::{Folder, data},
};

#[test]
fn every_moving_ai_query_has_its_published_length() {
    let Some(data) = data() else { return };
    for name in ["arena", "den520d", "brc202d", "8room_000", "maze512-32-0", "random512-10-0"] {
        let (map, queries) = (
            data.join(format!("movingai/{name}.map")),
            data.join(format!("movingai/{name}.map.scen")),
        );
        let ran: crate::program::Ran = Folder::new(&[])
            .command("path --json --queries")
            .arg(&queries)
            .arg(map)
            .output()
            .unwrap()
            .into();
        let (text, json) = (fs::read_to_string(queries).unwrap(), ran.json());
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
    let folder = Folder::new(&[
        ("a.map", map),
        ("a.scen", queries),
        ("b.map", &map.replace("width 4", "width 5")),
        ("b.scen", &queries.replace("3 0 0", "4 0 0")),
    ]);
    assert_eq!(
        folder.run("path a.map --queries a.scen --json").json()["lengths"],
        serde_json::json!([2_f64.sqrt(), null])
    );
    folder.run("path b.map --queries a.scen").expect(2, &["b.map:5"]);
    folder.run("path a.map --queries b.scen").expect(2, &["b.scen:3"]);
}

/// A body 1 m across at (0, 0), in a room that a wall parts at x = 4 to 5, but for a gap from y = 3 to 4.
fn parted(code: &str, change: impl FnOnce(&mut Level)) -> Host {
    let (mut host, mut level) = (Host::new(&state(code)), Level::default());
    let walls = [
        [-3, -3, 13, -2],
        [-3, 6, 13, 7],
        [-3, -2, -2, 6],
        [12, -2, 13, 6],
        [4, -2, 5, 3],
        [4, 4, 5, 6],
    ];
    level.walls = walls
        .map(|wall| wall.map(|side| side as f32))
        .map(|[a, b, c, d]| Wall::new((a, b), (c, d)))
        .into();
    change(&mut level);
    host.ai.set_level(level).unwrap();
    host.frame.dt = 1.0 / 60.0;
    host
}

const COST: &str =
    "local seconds, why = me:route_cost(vec(9, 0)) mem.x = why or seconds * me.speed";

fn meters(host: &mut Host) -> f64 {
    host.ticks(1).slot("x").as_number().unwrap()
}

#[test]
fn a_route_keeps_the_bodys_width_from_walls_and_follows_doors() {
    let mut host = parted(COST, |_| {});
    // To (3.5, 3.5), 2 m across, and down again.
    assert!((meters(&mut host) - (7.0 * 2_f64.sqrt() + 2.0)).abs() < 1e-3);
    host.ai.set_wall(7, Wall::new((4.0, 3.0), (5.0, 4.0))).unwrap();
    assert_eq!(host.ticks(1).slot("x"), "a wall is in the way".into());
    assert!(host.ai.remove_wall(7) && !host.ai.remove_wall(7) && meters(&mut host) < 12.0);
    host.frame.bodies[1].size = Vec2::splat(1.1);
    assert_eq!(host.ticks(1).slot("x"), "a wall is in the way".into());
    assert!(host.ai.set_wall(7, Wall::new((f32::NAN, 0.0), (1.0, 1.0))).is_err());
}

#[test]
fn a_route_takes_a_portal_and_goes_around_a_costly_area() {
    let mut host = parted(COST, |level| level.portals.push(Portal::new((0.0, 2.0), (9.0, 3.0))));
    assert!((meters(&mut host) - 5.0).abs() < 0.3);
    let across = |cost| {
        parted(COST, |level| {
            level.walls.truncate(4);
            level.areas.push(Area::new((3.0, -2.0), (6.0, 2.0), cost));
        })
    };
    assert!(meters(&mut across(1.1)) < 9.01 && meters(&mut across(5.0)) > 10.5);
}

#[test]
fn a_script_can_ask_whether_it_fits() {
    let code = "mem.t = { me:is_open(vec(3.5, 0)), me:is_open(vec(3.6, 0)), me:can_go_straight(vec(3, 5)), me:can_go_straight(vec(9, 0)) } print(unpack(mem.t))";
    assert_eq!(
        parted(code, |_| {}).ticks(1).said()[0].split_whitespace().collect::<Vec<_>>(),
        ["true", "false", "true", "false"]
    );
}

#[test]
fn a_follower_gets_there_from_above_and_in_flight_also_after_a_restore() {
    for view in [View::TopDown, View::Platformer] {
        let mut host = parted("mem.x = me:follow(vec(9, 0))", |level| level.view = view);
        host.frame.bodies[1].flies = true;
        for tick in 0..125 {
            if tick % 20 == 0 {
                host.ai
                    .restore(
                        &serde_json::from_value(serde_json::to_value(host.ai.snapshot()).unwrap())
                            .unwrap(),
                    )
                    .unwrap();
            }
            let step = host.tick().unwrap().velocity.unwrap() / 60.0;
            let at = &mut host.frame.bodies[1].position;
            *at += step;
            assert!((at.x - 4.5).abs() > 0.8 || (at.y - 3.5).abs() < 0.2, "{at}");
        }
        assert_eq!(host.slot("x"), Value::from("arrived"));
    }
}

#[test]
fn a_crowd_is_served_over_a_few_ticks_and_none_waits_for_ever() {
    let mut host = parted("me:follow(vec(9, me.name:len() % 2))", |_| {});
    (1000..6000).for_each(|id| host.add(id, "enemy"));
    host.ticks(3);
    assert!(
        host.ai.decisions().intents().all(|(_, intent)| intent.velocity.unwrap().length() > 1.0)
    );
}

#[test]
fn after_a_wall_changes_the_links_are_those_of_a_fresh_graph() {
    let mut ai = Runtime::new(Default::default()).unwrap();
    ai.set_level(Level::read("content/levels/tower.ron").unwrap()).unwrap();
    let walker = lurcher::Body::new(0, (0.0, 0.0)).with_size((0.8, 0.9));
    let mut last = ai.graph(&walker).links().to_vec();
    for (id, x, y) in [(1, 12.0, 0.0), (2, 21.0, 6.0), (1, 29.5, 14.0), (2, 5.0, 1.0)] {
        ai.set_wall(id, Wall::new((x, y), (x + 1.0, y + 2.0))).unwrap();
        let mut fresh = Runtime::new(Default::default()).unwrap();
        fresh.set_level(ai.level().clone()).unwrap();
        let links = ai.graph(&walker).links().to_vec();
        assert!(links == fresh.graph(&walker).links() && links != last);
        last = links;
    }
}

#[test]
fn path_gives_a_route_from_above() {
    let route = Folder::new(&[]).run("path maze --from attic --to cellar --json").json();
    // 5 m to the portal and 3 m from it, at 6 m/s.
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
    let folder = crate::program::Folder::new(&[("l.ron", level), ("s.ron", duel)]);
    assert_eq!(folder.run("path l.ron --from a --to b --json").json()["found"], false);
    assert!(
        folder.run("run s.ron --seconds 8 --json").json()["first_catch"]
            .as_f64()
            .is_some_and(|seconds| seconds > 1.0)
    );
}
