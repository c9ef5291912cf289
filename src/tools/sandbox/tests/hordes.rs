//! Tests of crowds that are large enough for the crowd solver. Rapier shares no code with it, and is the yardstick.

use super::{grid_levels::*, *};
use crate::tools::sandbox::SandboxKeyframe;

/// The width of each enemy, in meters.
const WIDTH: f32 = 0.5;

/// Returns the fields of a scenario with 600 hunters who never punch, and a player with the fields `player`.
fn horde(player: &str) -> String {
    let hunters = r#"script: "hunter", count: 300, radius: 0.25, params: {"attack_radius": 0}"#;
    format!(
        r#"player: ({player}),
           enemies: [(name: "west", at: (-20, 0), {hunters}), (name: "east", at: (20, 0), {hunters})]"#
    )
}

/// Starts a scenario twice: with the crowd solver, and with rapier.
fn with_each_solver(level: &str, fields: &str, code: &str) -> [Sandbox; 2] {
    let mut with_rapier = play(level, fields, code);
    with_rapier.set_min_crowd(None);
    [play(level, fields, code), with_rapier]
}

/// How tightly and how calmly the enemies are packed, in meters and in meters a second.
#[derive(Debug)]
struct Packing {
    deepest_overlap: f32,
    mean_overlap: f32,
    mean_speed: f32,
}

impl Packing {
    fn of(sandbox: &Sandbox) -> Self {
        let places: Vec<Vec2> = sandbox.enemies().map(|enemy| enemy.body.position).collect();
        let mut overlaps = Vec::new();
        for (index, place) in places.iter().enumerate() {
            let depths = places[..index].iter().map(|other| WIDTH - other.distance(*place));
            overlaps.extend(depths.filter(|depth| *depth > 0.0));
        }
        let speeds = sandbox
            .enemies()
            .map(|enemy| enemy.body.position.distance(enemy.previous_position) * 60.0);
        Self {
            deepest_overlap: overlaps.iter().copied().fold(0.0, f32::max),
            mean_overlap: overlaps.iter().sum::<f32>() / overlaps.len().max(1) as f32,
            mean_speed: speeds.sum::<f32>() / places.len() as f32,
        }
    }
}

#[test]
fn a_horde_catches_when_rapiers_does_and_packs_as_firmly_and_calmly() {
    let mut sandboxes = with_each_solver("", &horde("mass: 1000000"), "");
    let [ours, rapiers] = sandboxes.each_mut().map(|sandbox| Packing::of(sandbox.run(710)));
    let [our_catch, rapiers_catch] =
        sandboxes.each_ref().map(|sandbox| sandbox.catches().first.unwrap());

    assert_ne!(sandboxes[0].hash(), sandboxes[1].hash());
    assert!((our_catch - rapiers_catch).abs() < 0.15, "{our_catch} {rapiers_catch}");
    assert!(ours.deepest_overlap < 1.5 * rapiers.deepest_overlap, "{ours:?} {rapiers:?}");
    assert!(ours.mean_overlap < rapiers.mean_overlap, "{ours:?} {rapiers:?}");
    assert!(ours.mean_speed < rapiers.mean_speed + 0.02, "{ours:?} {rapiers:?}");
}

#[test]
fn a_horde_whose_velocity_is_set_overlaps_less_than_rapiers() {
    let fields = r#"player: None, enemies: [(script: "test", count: 400, radius: 0.25)]"#;
    let [ours, rapiers] = with_each_solver("", fields, "me:move(me.position:unit() * -6)")
        .map(|mut sandbox| Packing::of(sandbox.run(230)));
    assert!(ours.deepest_overlap < rapiers.deepest_overlap, "{ours:?} {rapiers:?}");
    assert!(ours.mean_overlap < rapiers.mean_overlap, "{ours:?} {rapiers:?}");
}

#[test]
fn a_horde_that_pushes_very_hard_does_not_collapse() {
    let fields = r#"player: None, enemies: [(script: "test", count: 2000, radius: 0.25)]"#;
    let packing = Packing::of(play("", fields, "me:push_toward(vec(0, 0), 200)").run(200));
    assert!(packing.deepest_overlap < WIDTH / 4.0 && packing.mean_speed < 0.2, "{packing:?}");
}

#[test]
fn a_heavy_player_plows_about_as_far_as_with_rapier() {
    let fields = r#"player: (at: (-12, 0), mass: 20, force: 400, drag: 30, pilot: Timeline([(time: 0, stick: (1, 0))])),
        enemies: [(script: "test", count: 600, radius: 0.25)]"#;
    let [ours, rapiers] =
        with_each_solver("", fields, "").map(|mut sandbox| sandbox.run(240).at("player").x + 12.0);
    // The crowd's far side is 20 m from the player's start.
    assert!(ours > 20.0 && (ours / rapiers - 1.0).abs() < 0.15, "{ours} {rapiers}");
}

#[test]
fn a_horde_pours_through_a_door_and_never_through_the_wall_beside_it() {
    let tile_rows: Vec<_> =
        (0..14).map(|row| if (6..8).contains(&row) { "." } else { "#" }).collect();
    let dividers = [
        "polygons: [(points: [(12, 0), (12, 6)]), (points: [(12, 8), (12, 14)])]".to_owned(),
        format!("tiles: (top_left: (12, 14), tile_size: 1, rows: {tile_rows:?})"),
    ];
    let fields =
        r#"player: None, enemies: [(script: "test", at: (6, 7), count: 300, radius: 0.25)]"#;
    for divider in dividers {
        for force in [14, 400] {
            let code =
                format!("me:push_toward(vec(if me.position.x < 12.5 then 13 else 24, 7), {force})");
            let mut sandbox = play(&format!("{}, {divider}", room(&[])), fields, &code);
            let have_all_passed = sandbox.until(900, |sandbox| {
                for enemy in sandbox.enemies() {
                    let (from, to) = (enemy.previous_position, enemy.body.position);
                    assert!(
                        to.cmpgt(Vec2::splat(0.24)).all()
                            && to.cmplt(Vec2::new(23.76, 13.76)).all(),
                        "{to}"
                    );
                    let crosses = (from.x < 12.0) != (to.x < 12.0);
                    assert!(
                        !crosses || (from.y.max(to.y) > 6.0 && from.y.min(to.y) < 8.0),
                        "{from} {to}"
                    );
                }
                sandbox.enemies().all(|enemy| enemy.body.position.x > 12.0)
            });
            assert!(have_all_passed, "{divider} {force}");
        }
    }
}

#[test]
fn balls_on_one_spot_spread_out_and_do_not_explode() {
    let mut sandbox =
        play("", r#"player: None, enemies: [(script: "test", count: 400, radius: 0.25)]"#, "");
    for entity in &mut sandbox.world.entities {
        entity.body.position = Vec2::ZERO;
    }
    assert!(
        !sandbox.until(120, |sandbox| sandbox
            .enemies()
            .any(|enemy| enemy.body.velocity.length() > 1.0))
    );
    // Packed as tightly as can be, they fill a disk whose radius is 5.25 m.
    assert!(sandbox.enemies().all(|enemy| enemy.body.position.length() < 9.0));
    assert!(Packing::of(&sandbox).deepest_overlap < 0.005);
}

#[test]
fn the_crowd_solver_takes_over_at_256_balls() {
    for (count, is_rapier) in [(254, true), (255, false)] {
        let fields =
            format!(r#"enemies: [(script: "hunter", at: (9, 0), count: {count}, radius: 0.25)]"#);
        let [chosen, rapiers] =
            with_each_solver("", &fields, "").map(|mut sandbox| sandbox.run(60).hash());
        assert_eq!(chosen == rapiers, is_rapier, "{count} and the player");
    }
}

#[test]
fn a_horde_that_dwindles_to_a_few_plays_alike_from_each_keyframe() {
    let fields = r#"player: None, enemies: [(script: "hunter", at: (0, 90)), (script: "test", count: 300, radius: 0.25)]"#;
    let mut sandbox = play(
        "hazards: [(min: (12, -20), max: (14, 20))]",
        fields,
        "me:push_toward(vec(20, 0), 14)",
    );
    let keyframes: Vec<_> = (0..4).map(|_| SandboxKeyframe::capture(sandbox.run(35))).collect();
    let hash = sandbox.run(10).hash();
    assert!((2..256).contains(&sandbox.enemies().filter(|enemy| enemy.life.is_alive).count()));
    for keyframe in keyframes {
        keyframe.restore(&mut sandbox).unwrap();
        assert_eq!(sandbox.run(150 - sandbox.ticks() as u32).hash(), hash);
    }
}

#[test]
fn a_stored_world_keeps_its_solver_and_one_that_names_none_has_rapier() {
    let fields = horde("");
    let hash_after_storing = |keeps_field: bool| {
        let mut sandbox = play("", &fields, "");
        let mut stored = ciborium::Value::serialized(&sandbox.world).unwrap();
        stored
            .as_map_mut()
            .unwrap()
            .retain(|(name, _)| keeps_field || name.as_text() != Some("min_crowd"));
        sandbox.world = stored.deserialized().unwrap();
        sandbox.run(100).hash()
    };
    let expected = with_each_solver("", &fields, "").map(|mut sandbox| sandbox.run(100).hash());
    assert_ne!(expected[0], expected[1]);
    assert_eq!([true, false].map(hash_after_storing), expected);
}

/// Recordings of hordes replay only for as long as this holds, on every platform.
#[test]
fn the_crowd_solver_gives_the_same_bits_as_when_recordings_were_made() {
    let level = format!("{}, polygons: [(points: [(14, 4), (17, 7), (13, 9)])]", room(&[]));
    let fields = r#"player: None, enemies: [(script: "test", at: (6, 7), count: 300, radius: 0.25, velocity: (20, 3))]"#;
    let mut sandbox = play(&level, fields, "me:push(vec(14, 0))");
    let numbers = sandbox.run(120).enemies().flat_map(|enemy| enemy.body.position.to_array());
    let bytes: Vec<u8> = numbers.flat_map(f32::to_le_bytes).collect();
    assert_eq!(xxhash_rust::xxh3::xxh3_64(&bytes), 15_305_644_209_287_520_239);
}
