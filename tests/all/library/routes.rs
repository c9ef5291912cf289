//! Routes in top-down levels and for flying bodies, and walls that the game adds and removes.

use lurcher::{Area, Body, Level, Portal, Value, Vec2, View, Wall};

use crate::support::{TestGame, state_script};

/// Makes a game in which an enemy 1 m across, at (0, 0), runs `code` 60 times a second.
///
/// A wall from x = 4 to 5 divides the room, but for a gap from y = 3 to 4. `change` may edit that
/// level.
fn divided_room(code: &str, change: impl FnOnce(&mut Level)) -> TestGame {
    let (mut game, mut level) = (TestGame::new(&state_script(code)), Level::default());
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
    game.ai.set_level(level).unwrap();
    game.frame.dt = 1.0 / 60.0;
    game
}

/// Stores in `mem.x` the length in meters of the route to (9, 0), or the reason why there is none.
const MEASURE_ROUTE: &str =
    "local seconds, why = me:route_cost(vec(9, 0)) mem.x = why or seconds * me.speed";

/// Ticks a game that runs [`MEASURE_ROUTE`], and returns the length in meters.
fn route_length(game: &mut TestGame) -> f64 {
    game.ticks(1).memory("x").as_number().unwrap()
}

#[test]
fn a_route_keeps_the_bodys_width_from_walls_and_follows_doors() {
    let mut game = divided_room(MEASURE_ROUTE, |_| {});
    // The route goes to (3.5, 3.5), then 2 m through the gap, and down again.
    assert!((route_length(&mut game) - (7.0 * 2_f64.sqrt() + 2.0)).abs() < 1e-3);
    game.ai.set_wall(7, Wall::new((4.0, 3.0), (5.0, 4.0))).unwrap();
    assert_eq!(game.ticks(1).memory("x"), "a wall is in the way".into());
    assert!(game.ai.remove_wall(7) && !game.ai.remove_wall(7) && route_length(&mut game) < 12.0);
    game.frame.bodies[1].size = Vec2::splat(1.1);
    assert_eq!(game.ticks(1).memory("x"), "a wall is in the way".into());
    assert!(game.ai.set_wall(7, Wall::new((f32::NAN, 0.0), (1.0, 1.0))).is_err());
}

#[test]
fn a_route_takes_a_portal_and_goes_around_a_costly_area() {
    let mut game = divided_room(MEASURE_ROUTE, |level| {
        level.portals.push(Portal::new((0.0, 2.0), (9.0, 3.0)))
    });
    assert!((route_length(&mut game) - 5.0).abs() < 0.3);
    let across = |cost| {
        divided_room(MEASURE_ROUTE, |level| {
            level.walls.truncate(4);
            level.areas.push(Area::new((3.0, -2.0), (6.0, 2.0), cost));
        })
    };
    assert!(route_length(&mut across(1.1)) < 9.01 && route_length(&mut across(5.0)) > 10.5);
}

#[test]
fn a_script_can_ask_whether_it_fits() {
    let code = "mem.t = { me:is_open(vec(3.5, 0)), me:is_open(vec(3.6, 0)), me:can_go_straight(vec(3, 5)), me:can_go_straight(vec(9, 0)) } print(unpack(mem.t))";
    assert_eq!(
        divided_room(code, |_| {}).ticks(1).take_messages()[0]
            .split_whitespace()
            .collect::<Vec<_>>(),
        ["true", "false", "true", "false"]
    );
}

#[test]
fn a_follower_gets_there_from_above_and_in_flight_also_after_a_restore() {
    for view in [View::TopDown, View::Platformer] {
        let mut game = divided_room("mem.x = me:follow(vec(9, 0))", |level| level.view = view);
        game.frame.bodies[1].flies = true;
        for tick in 0..125 {
            if tick % 20 == 0 {
                game.ai
                    .restore(
                        &serde_json::from_value(serde_json::to_value(game.ai.snapshot()).unwrap())
                            .unwrap(),
                    )
                    .unwrap();
            }
            let step = game.tick().unwrap().velocity.unwrap() / 60.0;
            let at = &mut game.frame.bodies[1].position;
            *at += step;
            assert!((at.x - 4.5).abs() > 0.8 || (at.y - 3.5).abs() < 0.2, "{at}");
        }
        assert_eq!(game.memory("x"), Value::from("arrived"));
    }
}

#[test]
fn a_crowd_is_served_over_a_few_ticks_and_none_waits_for_ever() {
    let mut game = divided_room("me:follow(vec(9, me.name:len() % 2))", |_| {});
    (1000..6000).for_each(|id| game.add(id, "enemy"));
    game.ticks(3);
    assert!(
        game.ai.decisions().intents().all(|(_, intent)| intent.velocity.unwrap().length() > 1.0)
    );
}

#[test]
fn nearest_by_route_keeps_within_the_budget_where_eight_searches_would_not() {
    let game = |code: &str| {
        // The players are behind a long wall, so each search goes through most of a field of pillars.
        let mut level = Level::default();
        level.walls.push(Wall::new((2.0, -400.0), (3.0, 400.0)));
        for column in 1..60 {
            for row in -60..60 {
                let corner =
                    Vec2::new(-4.0 * column as f32, 4.0 * row as f32 + (column % 3) as f32);
                level.walls.push(Wall::new(corner, corner + 1.0));
            }
        }
        let mut game = TestGame::new(&state_script(code));
        game.ai.set_level(level).unwrap();
        for index in 0..8 {
            let player = Body::new(200 + index, (5.0 + index as f32, 0.0));
            game.frame.bodies.push(player.with_tag("player"));
        }
        game
    };

    let mut by_hand = game("for _, player in me:nearby('player', 20) do me:route_cost(player) end");
    assert!(by_hand.ticks(1).take_fault().contains("steps"));

    let mut by_primitive = game("me:push(me:nearest_by_route('player').position)");
    assert_eq!(by_primitive.tick().unwrap().force, Vec2::new(5.0, 0.0));
}
