//! Tests of `me:escape` from above.

use super::{grid_levels::*, *};

fn flee(level: &str, from: (f32, f32), threat: (f32, f32), force: &str) -> Sandbox {
    let fields = format!(r#"player: (at: {threat:?}), enemies: [(script: "test", at: {from:?})]"#);
    play(level, &fields, &format!("mem.a = me:escape(me:nearest('player'), {force})"))
}

#[test]
fn it_slips_out_of_a_corner_and_rests_in_the_furthest_one() {
    for force in ["nil", "24"] {
        let mut sandbox = flee(&room(&[]), (23.0, 13.0), (21.0, 11.0), force);
        assert!(sandbox.until(600, |sandbox| sandbox.count_saying("a", "arrived") == 1));
        assert!(sandbox.at("test").distance(Vec2::splat(0.5)) < 0.1, "{}", sandbox.at("test"));
        assert_eq!(sandbox.catches().count, 0);
    }
}

#[test]
fn it_passes_up_a_dead_end_that_leads_straight_away() {
    // The dead end is 14 m deep, which is further from the threat than any corner of the room.
    let mut sandbox = flee(&room_with_passage(24.0), (9.0, 6.5), (7.0, 6.5), "nil");
    assert!(!sandbox.until(400, |sandbox| sandbox.at("test").x > 10.5));
    assert!(sandbox.at("test").distance(sandbox.at("player")) > 8.0);
}

#[test]
fn it_stays_at_the_end_of_a_passage_that_the_threat_fills() {
    let mut sandbox = flee(&room_with_passage(24.0), (20.0, 6.5), (17.0, 6.5), "nil");
    assert_eq!(sandbox.run(120).count_saying("a", "arrived"), 1);
    assert!(sandbox.at("test").x > 23.0);
}

#[test]
fn on_an_endless_plain_it_runs_on_away_from_the_threat() {
    let mut sandbox = flee("", (0.0, 4.0), (0.0, 0.0), "nil");
    // Twelve seconds at 6 m/s.
    assert!(sandbox.run(720).at("test").y > 70.0, "{}", sandbox.at("test"));
}

#[test]
fn it_flees_from_a_threat_that_already_touches_it() {
    let mut sandbox = flee(&room(&[]), (6.0, 7.0), (5.2, 7.0), "nil");
    assert!(sandbox.run(120).at("test").x > 14.0);
}
