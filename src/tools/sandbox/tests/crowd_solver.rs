//! Tests of the crowd solver on a few balls at a time, whose motion can be worked out by hand.

use super::{grid_levels::*, *};

/// Does the same as [`play`], with the crowd solver however few the balls are.
fn play_as_crowd(level: &str, fields: &str, code: &str) -> Sandbox {
    let mut sandbox = play(level, fields, code);
    sandbox.set_min_crowd(Some(0));
    sandbox
}

/// Returns the fields of a scenario with no player and one enemy, which has these fields.
fn lone_enemy(fields: &str) -> String {
    format!(r#"player: None, enemies: [(script: "test", {fields})]"#)
}

#[test]
fn a_collision_keeps_the_momentum_and_four_fifths_of_the_closing_speed() {
    let fields = r#"player: None, enemies: [
        (name: "heavy", script: "test", at: (-3, 0), velocity: (10, 0), drag: 0, mass: 3, radius: 1),
        (name: "light", script: "test", drag: 0, mass: 1, radius: 0.2)]"#;
    let mut sandbox = play_as_crowd("", fields, "");
    sandbox.run(30);
    // 3 * 5.5 + 13.5 = 3 * 10, and 13.5 - 5.5 = 0.8 * 10.
    for (name, speed) in [("heavy", 5.5), ("light", 13.5)] {
        let velocity = sandbox.named(name).body.velocity;
        assert!(velocity.distance(Vec2::X * speed) < 1e-3, "{name} {velocity}");
    }
}

#[test]
fn a_ball_bounces_off_a_slanted_wall_and_its_script_hears_of_it() {
    let parts = "function e.states.run() end
        function e.on.wall(me, p, mem, event) mem.log ..= string.format('%.2f %.2f;', event.normal.x, event.normal.y) end";
    let level = "polygons: [(points: [(0, -5), (10, -5), (10, 5)])]";
    let mut sandbox = fight(level, &lone_enemy("velocity: (10, 0), drag: 0"), "", parts);
    sandbox.set_min_crowd(Some(0));
    // The part along the wall, (5, 5), stays. The part into it, (5, -5), becomes (-4, 4).
    let velocity = sandbox.run(60).named("test").body.velocity;
    assert!(velocity.distance(Vec2::new(1.0, 9.0)) < 1e-2, "{velocity}");
    assert_eq!(sandbox.log("test"), "-0.71 0.71;");
}

#[test]
fn a_ball_that_is_pushed_or_moved_into_a_wall_comes_to_rest_against_it() {
    for code in ["me:push(vec(14, 0))", "me:push(vec(900, 0))", "me:move(vec(6, 0))"] {
        let mut sandbox = play_as_crowd(&room(&[]), &lone_enemy("at: (20, 7), radius: 0.5"), code);
        let body = &sandbox.run(400).named("test").body;
        assert!(
            (body.position.x - 23.5).abs() < 1e-3 && body.velocity.length() < 1e-3,
            "{code} {body:?}"
        );
    }
}

#[test]
fn the_fastest_ball_passes_through_no_kind_of_wall() {
    let levels = [
        "walls: [(min: (0, -90), max: (0.01, 90))]",
        "polygons: [(points: [(0, -90), (0, 90)])]",
        "polygons: [(points: [(-1, -90), (1, 90)])]",
        "polygons: [(points: [(-9, -90), (0, 0), (-9, 90), (0.1, 0)])]",
        r##"tiles: (top_left: (0, 1), tile_size: 1, rows: ["#", "#"])"##,
    ];
    for level in levels {
        for (speed, radius) in [(40, 0.5), (399, 0.5), (100, 0.01), (100_000, 0.01)] {
            let fields = lone_enemy(&format!(
                "at: (-20.3, 0), velocity: ({speed}, 0), drag: 0, radius: {radius}"
            ));
            let mut sandbox = play_as_crowd(level, &fields, "");
            assert!(!sandbox.until(40, |sandbox| sandbox.at("test").x > 0.0), "{level} {speed}");
        }
    }
}

#[test]
fn the_fastest_ball_catches_the_player_and_knocks_it_away() {
    for speed in [40.0, 100.0, 399.0] {
        let fields = format!(
            r#"enemies: [(script: "test", at: (-20.3, 0), velocity: ({speed}, 0), drag: 0)]"#
        );
        let mut sandbox = play_as_crowd("", &fields, "");
        assert!(sandbox.until(60, |sandbox| sandbox.catches().count == 1), "{speed}");
        // Of two equal masses, the one that is hit takes (1 + 0.8) / 2 of the speed.
        assert!((sandbox.named("player").body.velocity.x / speed - 0.9).abs() < 1e-3, "{speed}");
    }
}

#[test]
fn a_ball_slides_over_the_seams_of_walls_and_tiles_without_a_bump() {
    let row: Vec<_> = (0..40).map(|x| [x as f32, -1.0, x as f32 + 1.0, 0.0]).collect();
    let tiles = format!("tiles: (top_left: (0, 0), tile_size: 1, rows: [{:?}])", "#".repeat(40));
    for level in [format!("walls: {}", boxes(&row)), tiles] {
        let mut sandbox = play_as_crowd(
            &level,
            &lone_enemy("at: (1, 0.5), radius: 0.5"),
            "me:push(vec(12, -30))",
        );
        assert!(!sandbox.until(280, |sandbox| (sandbox.at("test").y - 0.5).abs() > 1e-3));
        // Its top speed is its force divided by its drag.
        assert!((sandbox.named("test").body.velocity.x - 8.0).abs() < 0.02);
    }
}

#[test]
fn a_ball_passes_a_door_of_its_own_width_and_no_force_gets_it_through_a_narrower_one() {
    for (radius, force, passes) in [(0.5, 14, true), (0.53, 14, false), (0.53, 5000, false)] {
        let fields = lone_enemy(&format!("at: (8, 6.6), radius: {radius}"));
        let code = format!("me:push(vec({force}, 6.5 - me.position.y))");
        let mut sandbox = play_as_crowd(&room_with_passage(11.0), &fields, &code);
        assert_eq!(
            sandbox.until(600, |sandbox| sandbox.at("test").x > 10.5),
            passes,
            "{radius} {force}"
        );
    }
}

#[test]
fn a_ball_that_starts_in_a_wall_comes_out_on_the_nearest_side() {
    let mut sandbox = play_as_crowd(
        &room(&[[10.0, 0.0, 14.0, 14.0]]),
        &lone_enemy("at: (3, 7), radius: 0.5"),
        "",
    );
    sandbox.put("test", (13.0, 7.0));
    assert!(sandbox.run(5).at("test").distance(Vec2::new(14.5, 7.0)) < 1e-3);
}

#[test]
fn a_portal_moves_a_ball_and_a_hazard_then_kills_it() {
    let level = "portals: [(from: (3, 0), to: (0, 20))], hazards: [(min: (6, 19), max: (7, 21))]";
    let mut sandbox = play_as_crowd(level, &lone_enemy("radius: 0.25"), "me:move(vec(6, 0))");
    assert!(sandbox.until(120, |sandbox| !sandbox.named("test").life.is_alive));
    assert!(sandbox.at("test").distance(Vec2::new(6.0, 20.0)) < 0.3);
}

#[test]
fn overlapping_enemies_pass_each_other_and_one_that_passes_through_passes_the_player() {
    let passes_through = r#"fields: {"passes_through": true}"#;
    let player = "player: (at: (0, 0))";
    let idle = r#"(name: "idle", script: "test")"#;
    for (others, runner, passes) in [
        (format!("player: None, enemies: [{idle},"), "overlaps: true", true),
        (format!("player: None, enemies: [{idle},"), passes_through, false),
        (format!("{player}, enemies: ["), "overlaps: true", false),
        (format!("{player}, enemies: ["), passes_through, true),
    ] {
        let fields = format!(
            r#"{others} (script: "test", at: (-3, 0), velocity: (6, 0), drag: 0, {runner})]"#
        );
        let speed = play_as_crowd("", &fields, "").run(60).named("test").body.velocity.x;
        // Of two equal masses, the one that hits keeps (1 - 0.8) / 2 of its speed.
        assert!((speed - if passes { 6.0 } else { 0.6 }).abs() < 1e-2, "{fields} {speed}");
    }
}

#[test]
fn the_largest_force_on_the_lightest_balls_stays_finite_and_in_the_room() {
    let fields = r#"player: (at: (20, 7), mass: 1000000),
        enemies: [(script: "test", count: 30, mass: 0.001, radius: 0.25, at: (5, 7))]"#;
    let mut sandbox =
        play_as_crowd(&room(&[]), fields, "me:push(vec(3e38, 1)) me:impulse(vec(3e38, 1))");
    let is_inside = |at: Vec2| at.cmpgt(Vec2::ZERO).all() && at.cmplt(Vec2::new(24.0, 14.0)).all();
    assert!(
        !sandbox
            .until(120, |sandbox| !sandbox.enemies().all(|enemy| is_inside(enemy.body.position)))
    );
}
