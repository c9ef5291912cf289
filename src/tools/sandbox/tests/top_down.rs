//! Tests of top-down physics, and of changing params and the scenario during play.

use glam::Vec2;

use super::*;

/// The player goes straight, soon at 8 m/s, so the hunter's lead is 0.6 * 8 + 2 = 6.8 m.
fn race(blend_cap: u32) -> Sandbox {
    let fields = format!(
        r#"player: (pilot: Timeline([(time: 0, stick: (1, 0))])),
           enemies: [(script: "hunter", at: (0, 10),
                      params: {{"force": 40, "attack_radius": 0, "blend_cap": {blend_cap}}})]"#
    );
    let mut sandbox = play("", &fields, "");
    sandbox.run(600);
    sandbox
}

#[test]
fn with_no_blend_a_fast_hunter_races_ahead_and_waits() {
    let race = race(0);
    let gap = race.named("hunter").body.position - race.named("player").body.position;
    assert!(gap.distance(Vec2::new(6.8, 0.0)) < 0.5, "{gap}");
    assert_eq!(race.catches().count, 0);
}

#[test]
fn with_a_cap_longer_than_its_lead_it_makes_contact() {
    assert!(race(10).catches().first.is_some_and(|seconds| seconds < 3.0));
}

#[test]
fn passing_at_the_same_velocity_a_heavier_hunter_overshoots_further_and_arcs_back() {
    let overshoot = |mass: u32| {
        let fields = format!(
            r#"enemies: [(script: "hunter", at: (0, 3), velocity: (12, 0), mass: {mass},
                          params: {{"attack_radius": 0}})]"#
        );
        let mut sandbox = play("", &fields, "");
        let mut path = (0..600).map(|_| sandbox.run(1).named("hunter").body.clone());
        let furthest = path.find(|body| body.velocity.x <= 0.0).unwrap().position.x;
        assert!(path.any(|body| body.position.x < furthest / 2.0));
        furthest
    };
    let [light, middle, heavy] = [1, 2, 4].map(overshoot);
    assert!(light * 1.5 < middle && middle * 1.5 < heavy, "{light} {middle} {heavy}");
}

#[test]
fn acceleration_is_force_over_mass_and_top_speed_is_force_over_drag() {
    let fields = r#"player: None, enemies: [(name: "free", script: "test", mass: 4, drag: 0),
                                            (name: "slow", script: "test", at: (0, 9), drag: 3)]"#;
    let mut sandbox = play("", fields, "me:push(vec(6, 0))");
    sandbox.run(240);
    assert!((sandbox.named("free").body.velocity.x - 6.0).abs() < 1e-3);
    assert!((sandbox.named("slow").body.velocity.x - 2.0).abs() < 1e-3);
}

#[test]
fn a_move_leaves_no_momentum() {
    let code = "if me.time < 0.99 then me:move(vec(3, 0)) end";
    let mut sandbox = play("", r#"player: None, enemies: [(script: "test", mass: 9)]"#, code);
    assert!((sandbox.run(120).named("test").body.position.x - 3.0).abs() < 1e-3);
}

#[test]
fn the_punch_knocks_the_player_away() {
    let mut sandbox = play("", r#"enemies: [(script: "hunter", at: (2, 0))]"#, "");
    let player = &sandbox.run(12).named("player").body;
    assert!(player.velocity.x < -6.0 && player.velocity.y == 0.0, "{}", player.velocity);
    assert_eq!(sandbox.run(30).catches().count, 1);
}

#[test]
fn a_very_fast_body_skips_neither_a_thin_wall_nor_the_player() {
    for speed in [40, 100, 399, 100_000] {
        let enemy = format!(
            r#"enemies: [(script: "test", at: (-20.3, 0), velocity: ({speed}, 0), drag: 0)]"#
        );
        let mut walled = play("walls: [(min: (-5, -9), max: (-4.99, 9))]", &enemy, "");
        assert!(walled.run(60).named("test").body.position.x < -5.0, "{speed}");
        let mut open = play("", &enemy, "");
        assert_eq!(open.run(60).catches().count, 1, "{speed}");
        assert!(open.named("player").body.velocity.x > 1.0, "{speed}");
    }
}

#[test]
fn the_largest_force_on_the_lightest_body_stays_finite() {
    let code = "me:push(vec(3e38, 1)) me:impulse(vec(3e38, 1))";
    let mut sandbox = play("", r#"enemies: [(script: "test", mass: 0.001, at: (-9, 0))]"#, code);
    assert!(sandbox.run(60).entities().iter().all(|entity| entity.body.position.is_finite()));
}

#[test]
fn a_group_starts_with_no_overlap() {
    let sandbox =
        play("", r#"player: None, enemies: [(script: "test", count: 30, radius: 2)]"#, "");
    let entities = sandbox.entities();
    assert_eq!((entities[0].name(), entities[29].name()), ("test.1", "test.30"));
    for (index, one) in entities.iter().enumerate() {
        assert!(
            entities[..index]
                .iter()
                .all(|other| other.body.position.distance(one.body.position) > 4.0)
        );
    }
}

#[test]
fn a_scripted_player_has_only_a_stick() {
    let mut sandbox = play("", r#"player: (pilot: Script("test"))"#, "me:push(vec(0, 9000))");
    let player = &sandbox.run(600).named("player").body;
    assert_eq!(player.stick, Vec2::Y);
    assert!((player.velocity.y - 8.0).abs() < 1e-2);
}

#[test]
fn the_schedule_sets_params_and_mass_on_time_and_a_restart_undoes_it() {
    let fields = r#"enemies: [(script: "hunter", at: (90, 0), count: 2)],
                    schedule: [(time: 0.5, set: {"hunter.2.lead": 2, "mass": 3})]"#;
    let mut sandbox = play("", fields, "");
    assert_eq!(sandbox.run(30).param("hunter.2", "lead"), 0.6.into());
    assert_eq!(sandbox.run(1).param("hunter.2", "lead"), 2.into());
    assert_eq!(sandbox.param("hunter.1", "lead"), 0.6.into());
    assert_eq!(["hunter.1", "player"].map(|name| sandbox.named(name).body.mass), [3.0, 1.0]);
    let first = sandbox.run(100).hash();
    sandbox.restart();
    assert_eq!(sandbox.run(131).hash(), first);
}

#[test]
fn a_changed_scenario_applies_only_what_changed() {
    let fields = |params: &str, other: &str| {
        format!(
            r#"enemies: [(script: "hunter", at: (90, 0), params: {{{params}}}), (name: "{other}", script: "hunter", at: (0, 90))]"#
        )
    };
    let mut sandbox = play("", &fields(r#""force": 20, "lead": 1, "punch": 1"#, "old"), "");
    let id = BodyId::from_name("hunter");
    sandbox.run(30).runtime.set_param(id, "force", 99).unwrap();
    sandbox.change(SandboxChange::Mass(id, 5.0));
    let before = sandbox.named("hunter").body.clone();
    sandbox.apply_scenario(scenario(&fields(r#""force": 20, "lead": 2"#, "new")));
    assert_eq!(sandbox.named("hunter").body, before);
    assert_eq!(
        ["force", "lead", "punch"].map(|name| sandbox.param("hunter", name)),
        [99, 2, 12].map(ParamValue::from)
    );
    assert_eq!(sandbox.runtime.mind_count(), 2);
    assert!(sandbox.run(1).entity(BodyId::from_name("old")).is_none());
}

#[test]
fn a_cloned_world_goes_on_alike_contacts_included() {
    let mut sandbox = play("", r#"enemies: [(script: "hunter", at: (9, 0), count: 40)]"#, "");
    let saved_world = sandbox.run(100).world.clone();
    let saved_minds = sandbox.runtime.snapshot();
    let hash = sandbox.run(100).hash();
    sandbox.world = saved_world;
    sandbox.runtime.restore(&saved_minds).unwrap();
    assert_eq!(sandbox.run(100).hash(), hash);
}

#[test]
fn a_value_that_a_script_did_not_take_is_set_once_it_does() {
    let fields = r#"enemies: [(script: "test"), (script: "hunter")], schedule: [(time: 0, set: {"lead": 2})]"#;
    let mut sandbox = play("", fields, "");
    let script = "return behavior { params = { lead = 0 }, states = { run = function() end } }";
    sandbox.run(5).runtime.load(&Scripts::built_in().with("test", script)).unwrap();
    sandbox.apply_scenario(sandbox.scenario().clone());
    assert_eq!(sandbox.param("test", "lead"), 2.into());
}
