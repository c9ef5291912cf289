//! Tests that followers come to rest, and say when they get nowhere.

use super::{grid_levels::*, *};

#[test]
fn a_pushed_follower_stops_on_its_goal_and_never_turns_round() {
    for (mass, force) in [(1, 10), (1, 200), (5, 20)] {
        let fields = format!(r#"player: None, enemies: [(script: "test", mass: {mass})]"#);
        let mut sandbox = play("", &fields, &format!("mem.a = me:follow(vec(-7.3, 0), {force})"));
        assert!(!sandbox.until(420, |sandbox| sandbox.named("test").body.facing.x > -0.99));
        assert!(sandbox.named("test").body.velocity.length() < 1e-3);
        assert!((sandbox.at("test").x + 7.3).abs() < 0.05);
        assert_eq!(sandbox.count_saying("a", "arrived"), 1);
    }
}

#[test]
fn a_crowd_settles_close_around_one_goal_and_moves_on_with_it() {
    for force in ["nil", "24"] {
        let code =
            format!("mem.a, mem.b = me:follow(vec(if me.time < 12 then 15 else 40, 0), {force})");
        let mut sandbox =
            play("", r#"player: None, enemies: [(script: "test", count: 25)]"#, &code);
        assert!(!sandbox.until(700, |sandbox| sandbox.count_saying("b", "stuck") > 0));
        assert_eq!(sandbox.count_saying("a", "arrived"), 25);
        for Entity { body, .. } in sandbox.enemies() {
            // Packed perfectly, 25 balls of this size would reach 2.6 m, and in single file 24 m.
            assert!(body.position.distance(Vec2::new(15.0, 0.0)) < 2.0 * 2.6, "{}", body.position);
            assert!(body.velocity.length() < 0.02, "{}", body.velocity);
        }
        assert!(sandbox.run(400).enemies().all(|enemy| enemy.body.position.x > 30.0));
    }
}

#[test]
fn a_follower_behind_a_crate_is_stuck_until_the_crate_is_gone() {
    let fields = r#"player: (at: (10.5, 6.5), mass: 1000000), enemies: [(script: "test", at: (8, 6.5), count: 3)]"#;
    let mut sandbox =
        play(&room_with_passage(11.0), fields, "mem.a, mem.b = me:follow(vec(20, 6))");
    assert!(!sandbox.until(170, |sandbox| sandbox.count_saying("b", "stuck") > 0));
    assert!(sandbox.until(300, |sandbox| sandbox.count_saying("b", "stuck") == 3));
    assert_eq!(sandbox.count_saying("a", "no_route"), 3);
    sandbox.put("player", (2.0, 12.0));
    assert!(sandbox.until(400, |sandbox| sandbox.count_saying("a", "arrived") == 3));
}

#[test]
fn the_back_of_a_slow_queue_is_not_stuck() {
    let fields = r#"player: None, enemies: [(script: "test", at: (4, 4), count: 20, speed: 1.5)]"#;
    let mut sandbox =
        play(&room_with_passage(11.0), fields, "mem.a, mem.b = me:follow(vec(20, 6))");
    assert!(sandbox.until(3000, |sandbox| {
        assert_eq!(sandbox.count_saying("b", "stuck"), 0);
        sandbox.enemies().all(|enemy| enemy.body.position.x > 11.0)
    }));
}

#[test]
fn with_no_route_it_waits_at_the_nearest_place_and_says_why() {
    let level = room(&[[6.0, 3.0, 7.0, 14.0], [15.0, 0.0, 16.0, 14.0]]);
    let fields = r#"player: (at: (20, 11)), enemies: [(script: "test", at: (2, 12))]"#;
    let mut sandbox = play(&level, fields, "mem.a, mem.b = me:follow(me:nearest('player'))");
    assert!(!sandbox.until(400, |sandbox| sandbox.count_saying("b", "a wall is in the way") == 0));
    assert!(sandbox.at("test").distance(Vec2::new(14.5, 11.0)) < 0.05, "{}", sandbox.at("test"));
    sandbox.put("player", (2.0, 2.0));
    assert_eq!(sandbox.run(1).count_saying("a", "moving"), 1);
}
