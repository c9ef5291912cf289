//! What a game in pixels receives of a fight, and gives back.

use lurcher::{
    AttackPhase, Attacks, Body, Config, Frame, Kind, Projectile, Runtime, Scripts, Value, Vec2,
    Vocabulary,
};

const ATTACKS: &str = r#"(
    attacks: [(name: "stab", startup: 0.4, active: 0.1, recovery: 0.5, knockback: 2, shape: Box(offset: (2, 1), size: (2, 0.5)))],
    projectiles: [(name: "pellet", radius: 0.5, gravity: 10)],
)"#;

/// Starts a game with 10 pixels to the meter and y down, whose enemy 1 runs `code`.
fn start(code: &str) -> Runtime {
    let script = format!(
        "return behavior {{ memory = {{ seen = false }}, states = {{ run = function(me, p, mem) {code} end }} }}"
    );
    let vocabulary = Vocabulary::new().with_settable_field("reach", Kind::Meters, 1).with_field(
        "armor",
        Kind::Number,
        0,
    );
    let scripts = Scripts::new().with("enemy", &script).with_vocabulary(vocabulary);
    let mut ai = Runtime::new(Config::default().units_per_meter(10.0).y_down(true)).unwrap();
    ai.load(&scripts.with_attacks(Attacks::parse(ATTACKS).unwrap())).unwrap();
    ai.attach(1, "enemy").unwrap();
    ai
}

fn frame(ai: &Runtime) -> Frame {
    Frame::new(0.1).with_body(ai.body(1, (100.0, 100.0)))
}

#[test]
fn requests_and_telegraphs_come_in_the_games_units() {
    let mut ai = start(
        "me:fire('pellet', vec(1, 2)) me:set('reach', 3) me:teleport(vec(4, 5)) me:despawn()
        me:tint('#102030') me:icon('!') me:meter(7) me:danger_circle(vec(1, 1), 2) me:look_for('player', 6, 90)",
    );
    let frame = frame(&ai);
    let intent = ai.tick(&frame).unwrap().intent(1).unwrap();
    let shot = &intent.shots()[0];
    assert_eq!((shot.from, shot.velocity), (Vec2::new(100.0, 100.0), Vec2::new(10.0, -20.0)));
    assert_eq!(intent.field_changes(), [("reach".into(), Value::from(30))]);
    assert_eq!((intent.teleport(), intent.despawns()), (Some(Vec2::new(40.0, -50.0)), true));

    let shown = intent.telegraph.as_ref().unwrap();
    assert_eq!(
        (shown.tint, shown.icon.as_deref(), shown.meter),
        (Some([16, 32, 48]), Some("!"), Some(1.0))
    );
    assert_eq!(
        (shown.zones[0].bounding_circle(), shown.cones[0].range),
        ((Vec2::new(10.0, -10.0), 20.0), 60.0)
    );
}

#[test]
fn an_attack_has_the_scripts_numbers_and_the_games_units_and_no_step_is_too_long_to_hit() {
    let mut ai = start("me:act('stab', 5, { startup = 1 })");
    let frame = frame(&ai);
    let action = ai.tick(&frame).unwrap().intent(1).unwrap().actions()[0].clone();
    let attack = ai.attack_for(&action).unwrap();
    assert_eq!((attack.damage, attack.seconds(), attack.knockback), (5.0, 1.6, 20.0));

    let attacker = &frame.bodies[0];
    let phases = [(0.0, 0.9), (0.9, 1.5), (1.5, 1.6)]
        .map(|(old_age, age)| attack.stage(attacker, old_age, age).phase);
    assert_eq!(phases, [AttackPhase::Startup, AttackPhase::Active, AttackPhase::Recovery]);
    // One meter up is 10 pixels less.
    let corners = attack.zone(attacker).unwrap().outline();
    assert_eq!([corners[0], corners[2]], [Vec2::new(110.0, 87.5), Vec2::new(130.0, 92.5)]);
    assert_eq!(ai.projectile_kind("pellet").unwrap().gravity, -100.0);
}

#[test]
fn a_script_sees_the_games_projectiles_in_meters() {
    let mut ai = start(
        "local shot = me:incoming(2) mem.seen = `{shot.position.y} {shot.velocity.y} {shot.seconds}`",
    );
    let player = Body::new(2, (0.0, 0.0)).with_tag("player");
    let kind = ai.projectile_kind("pellet").unwrap();
    let mut frame = frame(&ai);
    frame.projectiles.push(Projectile::new(
        &kind,
        &player,
        Vec2::new(100.0, 50.0),
        Vec2::new(0.0, 40.0),
    ));
    ai.tick(&frame).unwrap();
    assert_eq!(ai.inspect(1).unwrap().memory_slot("seen"), Some(&Value::from("-5 -4 1")));

    frame.projectiles[0].velocity.x = f32::NAN;
    assert!(ai.tick(&frame).is_err());
}

#[test]
fn a_wrong_request_is_a_fault_that_asks_nothing_of_the_game() {
    for (code, cause) in [
        ("me:fire('pelet', vec(1, 0))", "did you mean `pellet`?"),
        ("for n = 1, 10001 do me:fire('pellet', vec(1, 0)) end", "limit of 10,000 projectiles"),
        ("me:set('armor', 1)", "`armor` is not settable"),
        ("me:set('reach', 'far')", "reach"),
        ("me:act('stab', { startp = 1 })", "did you mean `startup`?"),
        ("me:act('stab', { startup = -1 })", "startup"),
        ("me:tint('crimson')", "crimson"),
        ("me:find_place { hiden_from = me }", "did you mean `hidden_from`?"),
        ("me:waypoint('beat')", "no path `beat`"),
    ] {
        let mut ai = start(&format!("me:despawn() {code}"));
        let frame = frame(&ai);
        assert_eq!(ai.tick(&frame).unwrap().intent(1), None, "{code}");
        let fault = ai.take_diagnostics()[0].to_string();
        assert!(fault.contains(cause), "{fault}");
    }
}
