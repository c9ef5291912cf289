//! Tests that followers get past one another.

use super::{grid_levels::*, *};

/// Sends those tagged `east` to (21, 3), and the others to (3, 11).
fn crossing(force: &str) -> String {
    format!(
        "mem.a, mem.b = me:follow(if me:has_tag('east') then vec(21, 3) else vec(3, 11), {force})"
    )
}

fn two_groups(count: usize, fields: &str) -> String {
    format!(
        r#"player: None, enemies: [
            (name: "a", script: "test", at: (3, 3), count: {count}, tags: ["east"], {fields}),
            (name: "b", script: "test", at: (19, 8), count: {count}, {fields})]"#
    )
}

/// Plays until all have arrived, and asserts that none is stuck or dies on the way, and that each
/// group ends on its own side of the room.
#[track_caller]
fn assert_all_cross(sandbox: &mut Sandbox, seconds: u32) {
    let has_ended = sandbox.until(60 * seconds, |sandbox| {
        assert_eq!(sandbox.count_saying("b", "stuck"), 0);
        assert!(sandbox.enemies().all(|enemy| enemy.life.is_alive));
        sandbox.count_saying("a", "arrived") == sandbox.enemies().count()
    });
    assert!(has_ended);
    for Entity { body, .. } in sandbox.enemies() {
        assert!(if body.has_tag("east") { body.position.x > 17.0 } else { body.position.x < 7.0 });
    }
}

#[test]
fn two_groups_take_turns_in_a_door_and_a_corridor_of_their_own_width() {
    for (right, force) in [(11.0, "nil"), (11.0, "30"), (16.0, "nil"), (16.0, "30")] {
        assert_all_cross(
            &mut play(&room_with_passage(right), &two_groups(4, ""), &crossing(force)),
            25,
        );
    }
}

#[test]
fn no_one_is_shoved_off_a_bridge() {
    let level = format!(
        "{}, hazards: {}",
        room(&[]),
        boxes(&[[9.0, 0.0, 14.0, 6.0], [9.0, 8.0, 14.0, 14.0]])
    );
    for force in ["nil", "20"] {
        assert_all_cross(&mut play(&level, &two_groups(5, ""), &crossing(force)), 25);
    }
}

#[test]
fn flyers_that_cannot_collide_still_keep_apart() {
    let level = format!("view: Platformer, {}", room_with_passage(11.0));
    let mut sandbox =
        play(&level, &two_groups(4, "flies: true, size: (0.8, 0.8)"), &crossing("nil"));
    sandbox.run(30);
    assert!(!sandbox.until(180, |sandbox| sandbox.least_spacing() < 0.7));
    assert_all_cross(&mut sandbox, 20);
}

#[test]
fn two_pass_head_on_unless_one_has_switched_avoidance_off() {
    let least_spacing = |avoids: &str| {
        let fields = r#"player: None, enemies: [
            (name: "a", script: "test", at: (0, 0), flies: true, size: (1, 1), tags: ["east"]),
            (name: "b", script: "test", at: (12, 0), flies: true, size: (1, 1))]"#;
        let code = format!(
            "me:set_avoidance({avoids}) me:follow(vec(if me:has_tag('east') then 13 else -1, 0))"
        );
        let mut sandbox = play("view: Platformer", fields, &code);
        let least = (0..150).map(|_| sandbox.run(1).least_spacing()).fold(f32::MAX, f32::min);
        assert!(sandbox.at("a").distance(Vec2::new(13.0, 0.0)) < 0.05);
        least
    };
    assert!(least_spacing("true") > 0.99);
    assert!(least_spacing("me:has_tag('east')") < 0.2);
}

#[test]
fn a_follower_goes_around_an_idle_enemy_but_not_around_its_quarry_or_a_pickup() {
    let fields = r#"player: None, pickups: [(at: (3, 0))], enemies: [
        (name: "runner", script: "test"),
        (name: "sentry", script: "test", at: (12, 0), mass: 100000),
        (name: "quarry", script: "test", at: (20, 0), mass: 100000, tags: ["quarry"])]"#;
    let mut sandbox =
        play("", fields, "if me.name == 'runner' then me:follow(me:nearest('quarry')) end");
    assert!(sandbox.until(60, |sandbox| sandbox.at("runner").x > 4.0));
    assert_eq!(sandbox.at("runner").y, 0.0);
    assert!(
        sandbox.until(200, |sandbox| sandbox.at("runner").distance(sandbox.at("quarry")) < 1.02)
    );
}

#[test]
fn one_that_is_backed_into_a_dead_end_is_let_out() {
    let fields = r#"player: None, enemies: [
        (name: "in", script: "test", at: (16, 6.5), tags: ["east"]), (name: "out", script: "test", at: (22, 6.5))]"#;
    let code = "mem.a = me:follow(if me:has_tag('east') then vec(23.3, 6.5) else vec(3, 11))";
    assert_all_cross(&mut play(&room_with_passage(24.0), fields, code), 20);
}

#[test]
fn a_route_blends_with_other_steering() {
    let fields = r#"player: None, enemies: [(script: "test", at: (3, 2), radius: 0.3)]"#;
    let mut sandbox =
        play(&room_with_passage(11.0), fields, "me:steer(me:seek_route(vec(20, 2)) / 2)");
    assert!((sandbox.run(30).named("test").body.velocity.length() - 3.0).abs() < 0.01);
    assert!(sandbox.until(600, |sandbox| sandbox.at("test").distance(Vec2::new(20.0, 2.0)) < 0.1));
}

#[test]
fn enemies_that_overlap_on_purpose_all_end_on_the_goal_also_after_a_restart() {
    let fields =
        r#"player: None, enemies: [(script: "test", count: 5, jitter: 1, overlaps: true)]"#;
    let mut sandbox = play("", fields, "me:follow(vec(9, 0))");
    for id in sandbox.enemies().map(|enemy| enemy.body.id).collect::<Vec<_>>() {
        sandbox.runtime.restart(id).unwrap();
    }
    assert!(
        sandbox.run(150).enemies().all(|enemy| enemy.body.position.distance(Vec2::X * 9.0) < 0.05)
    );
}
