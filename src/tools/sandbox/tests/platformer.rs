//! Tests of platformer movement, waves, guns and pickups.

use glam::{Vec2, vec2};

use super::*;

/// Returns the fields of a level that has a floor from 0 to 40 between two walls, with more `walls` and other `fields`.
pub(super) fn room(walls: &str, fields: &str) -> String {
    format!(
        "view: Platformer, walls: [(min: (0, -1), max: (40, 0)), (min: (-1, 0), max: (0, 30)),
         (min: (40, 0), max: (41, 30)), {walls}], {fields}"
    )
}

/// Plays `ticks` ticks, and returns the least and the greatest coordinates that the body `name` had.
fn range(sandbox: &mut Sandbox, name: &str, ticks: u32) -> (Vec2, Vec2) {
    (0..ticks)
        .map(|_| sandbox.run(1).at(name))
        .fold((Vec2::MAX, Vec2::MIN), |(min, max), at| (min.min(at), max.max(at)))
}

#[test]
fn a_timeline_runs_and_jumps_and_a_script_gets_no_more_than_a_player_has() {
    let timeline = "Timeline([(time: 0, stick: (1, 0), jump: true), (time: 0.1, stick: (1, 0))])";
    for pilot in [timeline, "Script(\"test\")"] {
        let code = "me:run(99) me:impulse(vec(0, 99)) if me.time == 0 then me:jump(99) end";
        let (_, max) = range(
            &mut play(&room("", ""), &format!("player: (at: (5, 0), pilot: {pilot})"), code),
            "player",
            60,
        );
        // A landing ends the step that it is in.
        assert!((10.9..=11.01).contains(&max.x) && (max.y - 3.2).abs() < 0.01, "{max}");
    }
}

#[test]
fn a_roamer_turns_at_a_wall_a_ledge_a_hazard_and_a_body() {
    let level = room("(min: (20, 5), max: (26, 6))", "hazards: [(min: (10, 0), max: (11, 1))]");
    let fields = r#"player: (at: (30, 0)), enemies: [(name: "low", script: "roamer", at: (3, 0)),
        (name: "high", script: "roamer", at: (22, 6)), (name: "far", script: "roamer", at: (35, 0))]"#;
    for (name, left, right) in [("low", 0.4, 9.6), ("high", 20.4, 25.6), ("far", 30.8, 39.6)] {
        let (min, max) = range(&mut play(&level, fields, ""), name, 600);
        assert!(
            (min.x - left).abs() < 0.25 && (max.x - right).abs() < 0.25 && max.y - min.y < 0.01,
            "{name} {min} {max}"
        );
    }
}

#[test]
fn only_a_roamer_that_obeys_nodes_takes_their_speed_and_jump_and_skips_none_at_any_speed() {
    let level = room("", r#"nodes: [(name: "pad", at: (10, 0), right_speed: 2, jump: 5)]"#);
    for (obeys, speed, height) in [(false, 6, 0.0), (true, 6, 5.0), (true, 300, 5.0)] {
        let fields = format!(
            r#"player: None, enemies: [(script: "roamer", at: (7, 0), speed: {speed}, params: {{"obey_nodes": {obeys}}})]"#
        );
        let mut sandbox = play(&level, &fields, "");
        assert!((range(&mut sandbox, "roamer", 65).1.y - height).abs() < 0.02);
        assert_eq!(sandbox.named("roamer").body.velocity.x, if obeys { 2.0 } else { 6.0 });
    }
}

#[test]
fn a_roamer_has_its_own_speed_again_as_soon_as_it_stops_obeying_nodes() {
    let level = room("", r#"nodes: [(name: "pad", at: (10, 0), right_speed: 2)]"#);
    let fields = r#"player: None, enemies: [(script: "roamer", at: (7, 0), speed: 6, params: {"obey_nodes": true})]"#;
    let mut sandbox = play(&level, fields, "");
    assert_eq!(sandbox.run(90).named("roamer").body.velocity.x, 2.0);
    sandbox.runtime.set_param(BodyId::from_name("roamer"), "obey_nodes", false).unwrap();
    assert_eq!(sandbox.run(1).named("roamer").body.velocity.x, 6.0);
}

#[test]
fn a_wave_waits_for_the_last_to_die_and_enters_by_turns_at_its_spawns() {
    let level = room("", "spawns: [(at: (30, 0)), (at: (35, 0))]");
    let fields = r#"player: (at: (5, 0), pilot: Timeline([(time: 1, fire: true), (time: 1.1)])),
        enemies: [(name: "a", script: "test", at: (7, 0), wave: 1),
                  (name: "b", script: "test", wave: 2, delay: 1, every: 0.5, count: 3, spawns: [2, 1])]"#;
    let mut sandbox = play(&level, fields, "");
    let alive = |sandbox: &mut Sandbox, ticks| {
        let entities =
            sandbox.run(ticks).entities()[1..].iter().filter(|entity| entity.life.is_alive);
        entities.map(|entity| entity.body.position.x).collect::<Vec<_>>()
    };
    assert_eq!(alive(&mut sandbox, 60), [7.0]);
    assert_eq!(alive(&mut sandbox, 60), [0.0; 0]);
    assert_eq!(alive(&mut sandbox, 1), [35.0]);
    assert_eq!(alive(&mut sandbox, 60), [35.0, 30.0, 35.0]);
    assert_eq!((sandbox.wave(), sandbox.named("player").life.kills), (Some(2), 1));
}

#[test]
fn a_script_fires_at_centers_a_wall_stops_it_and_the_dead_come_back() {
    let fields = r#"player: (at: (5, 0), health: 7), enemies: [(script: "test", at: (7, 0), size: (0.8, 2))]"#;
    let code = "local player = me:nearest('player') if player then mem.a = me:can_see(player) me:act('shoot', player) end";
    let mut sandbox = play(&room("(min: (4, 0), max: (4.6, 1))", ""), fields, code);
    assert_eq!(sandbox.run(1).named("player").health, Some(2.0));
    assert!(sandbox.until(60, |sandbox| !sandbox.named("player").life.is_alive));
    assert!(!sandbox.run(118).named("player").life.is_alive);
    assert_eq!(sandbox.run(1).named("player").health, Some(7.0));

    let mut walled = play(&room("(min: (6, 0), max: (6.1, 3))", ""), fields, code);
    assert_eq!(walled.run(100).named("player").health, Some(7.0));
    assert_eq!(walled.mind("test").memory_slot("a"), Some(&lurcher::Value::Bool(false)));
}

#[test]
fn a_touch_hurts_a_pickup_heals_and_a_hazard_or_a_fall_kills() {
    let level = "view: Platformer, walls: [(min: (0, -1), max: (40, 0))], hazards: [(min: (30, 0), max: (31, 1))]";
    let fields = r#"player: (at: (2, 0), health: 5, mass: 99, pilot: Timeline([(time: 0, stick: (1, 0))])),
        enemies: [(script: "test", at: (8, 0), damage: 3), (name: "lost", script: "test", at: (-5, 0))],
        pickups: [(at: (20, 0), heals: 2)]"#;
    let mut sandbox = play(level, fields, "");
    assert_eq!(sandbox.run(120).named("player").health, Some(2.0));
    assert_eq!(sandbox.run(120).named("player").health, Some(4.0));
    sandbox.run(60);
    assert_eq!(["player", "lost", "pickup"].map(|name| sandbox.named(name).life.deaths), [1, 1, 1]);
    assert_eq!(sandbox.catches().count, 1);
}

#[test]
fn a_flyer_ignores_gravity_and_a_teleport_catches_no_one_on_the_way() {
    let fields = r#"player: (at: (20, 0)), enemies: [(script: "test", at: (5, 9), flies: true),
        (script: "roamer", at: (2, 0))]"#;
    let mut sandbox =
        play(&room("", "portals: [(from: (5, 0), to: (30, 0))]"), fields, "me:move(vec(1, 0))");
    assert!(sandbox.run(60).at("test").distance(vec2(6.0, 9.0)) < 1e-3);
    assert!(sandbox.at("roamer").x > 30.0 && sandbox.catches().count == 0);
}

#[test]
fn a_group_starts_in_the_open_with_no_overlap() {
    let sandbox = play(
        &room("", ""),
        r#"player: None, enemies: [(script: "test", at: (2, 0), count: 100)]"#,
        "",
    );
    let places: Vec<_> = sandbox.entities().iter().map(|entity| entity.body.position).collect();
    for (index, at) in places.iter().enumerate() {
        assert!((0.4..39.6).contains(&at.x) && at.y >= 0.0);
        assert!(
            places[..index].iter().all(|other| (*other - *at).abs().cmpgt(vec2(0.8, 0.9)).any())
        );
    }
}

#[test]
fn the_bot_beats_a_roaming_shooter_in_most_seeds() {
    let results: Vec<_> = (0..20)
        .map(|seed| {
            let mut duel = shipped("duel", seed);
            duel.run(3600);
            (duel.named("bot").life.kills, duel.named("gunner").life.kills, duel.hash())
        })
        .collect();
    // The bot wins about four duels in five. An even match would get to 14 once in 17 tries.
    assert!(results.iter().filter(|(bot, gunner, _)| bot > gunner).count() >= 14, "{results:?}");
    assert!(results.iter().any(|(_, gunner, _)| *gunner > 0) && results[0] != results[1]);
}

#[test]
fn a_hurt_bot_retreats_to_a_pickup() {
    let mut versus = shipped("versus", 0);
    versus.world.entities[1].set_health(Some(2.0));
    assert_eq!(versus.run(2).mind("bot").state(), "retreat");
    assert!(versus.until(300, |versus| versus.named("bot").health == Some(7.0)));
    assert_eq!(versus.run(2).mind("bot").state(), "fight");
}
