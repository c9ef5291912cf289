//! Tests of `me:avoid_walls`, and of sight past corners.

use super::{grid_levels::*, *};

/// Returns whether an enemy that starts at (2, 7) catches a player at `place`, and lives.
fn catches(level: &str, place: (f32, f32), radius: f32, desired: &str) -> bool {
    let fields = format!(
        r#"player: (at: {place:?}), enemies: [(script: "test", at: (2, 7), radius: {radius})]"#
    );
    let code =
        format!("local player = me:nearest('player') me:steer(me:avoid_walls({desired}, 3))");
    let mut sandbox = play(level, &fields, &code);
    sandbox.until(400, |sandbox| sandbox.catches().count > 0) && sandbox.named("test").life.is_alive
}

#[test]
fn it_goes_around_a_thin_post_and_a_pool_of_lava() {
    let post = room(&[[9.0, 6.95, 9.1, 7.05]]);
    let pool = format!("{}, hazards: {}", room(&[]), boxes(&[[9.0, 5.0, 13.0, 8.5]]));
    for radius in [0.3, 0.9] {
        assert!(catches(&post, (20.0, 7.0), radius, "me:seek(player)"));
        assert!(catches(&pool, (20.0, 7.0), radius, "me:seek(player)"));
    }
}

#[test]
fn the_wall_behind_a_cornered_player_does_not_turn_it_away() {
    for radius in [0.3, 0.9] {
        for desired in ["me:seek(player)", "me:direction_to(player) * 6"] {
            assert!(catches(&room(&[]), (23.5, 0.5), radius, desired), "{radius} {desired}");
        }
    }
}

#[test]
fn it_reaches_a_point_in_a_corner() {
    let fields = r#"player: None, enemies: [(script: "test", at: (2, 7))]"#;
    let mut sandbox =
        play(&room(&[]), fields, "me:steer(me:avoid_walls(me:arrive(vec(23, 13)), 3))");
    assert!(sandbox.run(400).at("test").distance(Vec2::new(23.0, 13.0)) < 0.05);
}

#[test]
fn a_ray_grazes_one_corner_but_does_not_pass_between_two() {
    let is_blocked = |walls: &[[f32; 4]], from: (f32, f32), to: (f32, f32)| {
        play(&room(walls), "", "").runtime.terrain().ray(from.into(), to.into()).is_some()
    };
    let seam = [[4.0, 4.0, 5.0, 5.0], [5.0, 5.0, 6.0, 6.0]];
    for shift in [0.0, 0.002, -0.004] {
        assert!(is_blocked(&seam, (2.0 + shift, 8.0), (8.0 + shift, 2.0)));
        assert!(is_blocked(&seam, (9.0 + shift, 3.0), (1.0 + shift, 7.0)));
        assert!(!is_blocked(&seam[..1], (2.0 + shift, 8.0), (8.0 + shift, 2.0)));
    }
    // A ray may end on a floor where two of its tiles meet.
    assert!(!is_blocked(&[[4.0, 4.0, 5.0, 5.0], [5.0, 4.0, 6.0, 5.0]], (5.1, 9.0), (5.0, 5.0)));
}
