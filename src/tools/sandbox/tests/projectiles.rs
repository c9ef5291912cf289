//! How projectiles fly, what they hit, and what scripts see of them.

use super::*;

const ALONE: &str = r#"player: None, enemies: [(script: "test")]"#;

/// Starts a sandbox in which `test` runs `code` on its first tick. The projectile `pellet` has these `fields`.
fn fired(level: &str, scenario: &str, fields: &str, code: &str) -> Sandbox {
    let attacks = format!(r#"projectiles: [(name: "pellet", {fields})]"#);
    fight(
        level,
        scenario,
        &attacks,
        &format!("function e.states.go(me) if me.time == 0 then {code} end end"),
    )
}

fn positions(sandbox: &Sandbox) -> Vec<Vec2> {
    sandbox.projectiles().map(|projectile| projectile.position).collect()
}

#[test]
fn a_ring_of_five_thousand_is_whole_and_vanishes_when_its_lifetime_is_over() {
    let ring = "for n = 1, 5000 do me:fire('pellet', vec(3, 0):rotate(n * math.pi / 2500)) end";
    let mut sandbox = fired("", ALONE, "lifetime: 2", ring);
    let ring = positions(sandbox.run(60));
    assert_eq!(ring.len(), 5000);
    assert!(ring.iter().all(|position| (position.length() - 3.0).abs() < 1e-3));
    assert!(ring.iter().sum::<Vec2>().length() < 0.1);
    assert_eq!(
        [sandbox.run(59).projectiles().count(), sandbox.run(2).projectiles().count()],
        [5000, 0]
    );
}

#[test]
fn gravity_makes_a_parabola() {
    let mut sandbox = fired("", ALONE, "gravity: 10", "me:fire('pellet', vec(3, 10), vec(1, 1))");
    assert!(positions(sandbox.run(60))[0].distance(Vec2::new(4.0, 6.0)) < 1e-3);
    assert!(positions(sandbox.run(60))[0].distance(Vec2::new(7.0, 1.0)) < 1e-3);
}

#[test]
fn a_wall_stops_a_projectile_once_its_bounces_are_used_up() {
    // It meets a wall after 0.5 s, and again every second.
    let corridor = "walls: [(min: (5, -99), max: (6, 99)), (min: (-6, -99), max: (-5, 99))]";
    for (fields, seconds) in
        [("", 0.5), ("bounces: 2", 2.5), ("bounces: true", 5.0), ("through_walls: true", 5.0)]
    {
        let mut sandbox = fired(corridor, ALONE, fields, "me:fire('pellet', vec(10, 2))");
        assert!(sandbox.until(400, |sandbox| sandbox.projectiles().count() == 0));
        assert!((sandbox.seconds() - seconds).abs() < 0.04, "{fields}: {}", sandbox.seconds());
    }
}

#[test]
fn a_fast_projectile_skips_no_body_and_hits_each_that_it_pierces_once() {
    let players: String =
        (1..=3).map(|n| format!(r#"(name: "p{n}", at: ({}, 0.6), health: 9),"#, 2 * n)).collect();
    let scenario = format!(r#"{ALONE}, players: [{players}]"#);
    for speed in [3, 900] {
        for (pierces, healths) in
            [("0", [7.0, 9.0, 9.0]), ("1", [7.0, 7.0, 9.0]), ("true", [7.0; 3])]
        {
            let fields = format!("damage: 2, pierces: {pierces}");
            let mut sandbox =
                fired("", &scenario, &fields, &format!("me:fire('pellet', vec({speed}, 0))"));
            sandbox.run(200);
            assert_eq!(
                ["p1", "p2", "p3"].map(|name| sandbox.health(name)),
                healths,
                "{pierces} at {speed}"
            );
        }
    }
}

#[test]
fn a_projectile_with_a_script_returns_to_its_owner_and_is_removed() {
    let parts =
        "function e.states.go(me) if me.time == 0 then me:fire('glaive', vec(16, 0)) end end
        function e.on.message(me, p, mem, message) mem.log = message.name end";
    let mut sandbox = fight("", ALONE, "", parts);
    // 16 N stop a kilogram from 16 m/s in a second and 8 m.
    assert!((positions(sandbox.run(60))[0].x - 8.0).abs() < 0.3);
    sandbox.run(70);
    assert_eq!(
        (&*sandbox.log("test"), sandbox.projectiles().count(), sandbox.entities().len()),
        ("caught", 0, 1)
    );
    assert_eq!(sandbox.runtime.mind_count(), 1);
}

#[test]
fn a_script_sees_a_shot_coming_and_how_soon_it_will_hit() {
    let scenario = r#"player: (at: (-9.8, 0), pilot: Timeline([(time: 0, fire: true), (time: 0.01)])), enemies: [(script: "test")]"#;
    let parts = "function e.states.go(me, p, mem)
        local shot = me:incoming(0.25)
        if shot and mem.log == '' then mem.log = `{shot.kind} {shot.owner.name} {math.round((me.time + shot.seconds) * 100)}` end
        if shot or mem.log ~= '' then me:move(vec(0, 6)) end
    end";
    // A bolt covers the 9.3 m to the enemy's edge at 18 m/s.
    let mut sandbox = fight("", scenario, "", parts);
    assert_eq!((&*sandbox.run(60).log("test"), sandbox.health("test")), ("bolt player 52", 3.0));
}

#[test]
fn an_attacks_damage_multiplies_that_of_its_guns_shots() {
    let attacks = r#"attacks: [(name: "fan", gun: (projectile: "pellet", count: 2))], projectiles: [(name: "pellet", damage: 2)]"#;
    let scenario = r#"player: (at: (3, 0), health: 20), enemies: [(script: "test")]"#;
    let mut sandbox = fight(
        "",
        scenario,
        attacks,
        "function e.states.go(me) if me.time == 0 then me:act('fan', 3) end end",
    );
    assert_eq!(sandbox.run(30).health("player"), 20.0 - 2.0 * 2.0 * 3.0);
}

#[test]
fn the_fragments_of_a_projectile_that_expires_belong_to_whoever_threw_it() {
    let attacks = r#"projectiles: [(name: "grenade", lifetime: 0.5, script: "test"), (name: "shard", hits: Everyone)]"#;
    let parts = "function e.states.go(me) if me.time == 0 and not me.owner then me:fire('grenade', vec(4, 0)) end end
        function e.on.death(me) me:fire('shard', vec(-4, 0)) end";
    let mut sandbox = fight("", ALONE, attacks, parts);
    sandbox.run(90);
    let owners: Vec<_> = sandbox.projectiles().map(|shard| shard.owner).collect();
    assert_eq!((owners, sandbox.health("test")), (vec![BodyId::from_name("test")], 3.0));
}
