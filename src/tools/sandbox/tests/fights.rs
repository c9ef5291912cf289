//! Attacks, defenses, a player's moves, and what a script asks of its own body.

use super::*;

/// Winds up for 30 ticks, is active for 6 and recovers for 30. It covers from 0.4 m to 2 m ahead.
const STAB: &str = r#"attacks: [(name: "stab", startup: 0.5, active: 0.1, recovery: 0.5, damage: 2, knockback: 6,
    shape: Box(offset: (1.2, 0), size: (1.6, 0.6)))]"#;
const STAB_ONCE: &str = "e.states.go = sequence {
    function(me, p, mem) if me:act('stab') ~= 'running' and mem.log == '' then mem.log = `ended {math.round(me.time * 60)}` end end,
    function(me) me:wait() end,
}";
const FLOOR: &str =
    "view: Platformer, walls: [(min: (-50, -1), max: (50, 0)), (min: (5, 0), max: (6, 9))]";

/// Returns a scenario with the enemy `test` at the origin, facing right, and a player with 10 health and
/// these `fields`.
fn duel(fields: &str) -> String {
    format!(r#"player: (health: 10, {fields}), enemies: [(script: "test", damage: 0)]"#)
}

#[test]
fn an_attack_hits_once_when_its_wind_up_is_over_and_ends_after_its_recovery() {
    let mut sandbox = fight("", &duel("at: (2, 0), drag: 0, mass: 50"), STAB, STAB_ONCE);
    assert_eq!(sandbox.run(29).health("player"), 10.0);
    assert_eq!(sandbox.run(1).health("player"), 8.0);
    assert!((sandbox.named("player").body.velocity.x - 6.0).abs() < 1e-3);
    assert_eq!(sandbox.run(60).health("player"), 8.0);
    assert_eq!(sandbox.log("test"), "ended 66");
}

#[test]
fn each_shape_hits_a_body_whose_edge_is_just_inside_it_and_misses_one_just_outside() {
    // The player's radius is 0.5. A point is straight out from the nearest edge of its shape.
    for (shape, edge, outward) in [
        ("Box(offset: (2, 0), size: (2, 1))", (3.0, 0.0), (1.0, 0.0)),
        ("Box(offset: (2, 0), size: (2, 1))", (3.0, 0.5), (0.6, 0.8)),
        ("Circle(offset: (0, 2), radius: 1)", (0.0, 3.0), (0.0, 1.0)),
        ("Arc(radius: 3, degrees: 180)", (0.0, 2.0), (-1.0, 0.0)),
        ("Arc(radius: 3, degrees: 180)", (3.0, 0.0), (1.0, 0.0)),
        ("Reach(meters: 2, degrees: 90)", (2.5, 0.0), (1.0, 0.0)),
    ] {
        for (gap, health) in [(0.49, 9.0), (0.51, 10.0)] {
            let at = Vec2::from(edge) + Vec2::from(outward) * gap;
            let attacks = format!(r#"attacks: [(name: "stab", shape: {shape})]"#);
            let mut sandbox =
                fight("", &duel(&format!("at: ({}, {})", at.x, at.y)), &attacks, STAB_ONCE);
            assert_eq!(sandbox.run(3).health("player"), health, "{shape} at {at}");
        }
    }
}

#[test]
fn a_script_stretches_a_wind_up_and_leaving_the_state_cancels_the_blow() {
    let stretched = STAB_ONCE.replace("'stab'", "'stab', { startup = 1 }");
    let mut sandbox = fight("", &duel("at: (2, 0)"), STAB, &stretched);
    assert_eq!([sandbox.run(59).health("player"), sandbox.run(1).health("player")], [10.0, 8.0]);

    let leaves = "function e.states.go(me) if me.time < 0.3 then me:act('stab') elseif me.state_time > 0.2 then return 'go' end end";
    assert_eq!(fight("", &duel("at: (2, 0)"), STAB, leaves).run(90).health("player"), 10.0);
}

#[test]
fn a_wall_stops_an_attack_and_teams_decide_whom_it_hits() {
    let wall = "walls: [(min: (0.9, -3), max: (1.1, 3))]";
    assert_eq!(fight(wall, &duel("at: (2, 0)"), STAB, STAB_ONCE).run(60).health("player"), 10.0);

    let health_of_other = |team: &str, hits: &str| {
        let other =
            format!(r#"(name: "other", script: "hunter", at: (1.5, 0), fields: {{{team}}})"#);
        let fields = format!(r#"player: None, enemies: [(script: "test"), {other}]"#);
        fight("", &fields, &STAB.replace("damage:", &format!("{hits} damage:")), STAB_ONCE)
            .run(60)
            .health("other")
    };
    assert_eq!(health_of_other("", ""), 3.0);
    assert_eq!(health_of_other(r#""team": "rebels""#, ""), 1.0);
    assert_eq!(health_of_other("", "hits: Everyone,"), 1.0);
}

#[test]
fn a_roll_or_a_parry_saves_a_player_only_if_it_covers_the_blow() {
    // The blow is active from 0.5 s to 0.6 s. The roll hardly moves, and both moves last 0.2 s.
    let moves = "at: (2, 0), roll: (speed: 0, seconds: 0.2), parry: (seconds: 0.2)";
    let parts = format!("{STAB_ONCE} function e.on.parried(me, p, mem) mem.log = 'parried' end");
    for (button, time, health, log) in [
        ("dash", 0.45, 10.0, "ended 66"),
        ("dash", 0.35, 8.0, "ended 66"),
        ("dash", 0.55, 8.0, "ended 66"),
        ("parry", 0.35, 10.0, "parried"),
        ("parry", 0.25, 8.0, "ended 66"),
    ] {
        let pilot =
            format!("pilot: Timeline([(time: {time}, {button}: true), (time: {})])", time + 0.02);
        let mut sandbox = fight("", &duel(&format!("{moves}, {pilot}")), STAB, &parts);
        assert_eq!(
            (sandbox.run(90).health("player"), &*sandbox.log("test")),
            (health, log),
            "{button} at {time}"
        );
    }
}

#[test]
fn a_block_stops_hits_from_within_its_arc_and_an_invulnerable_body_takes_none() {
    let hears =
        "function e.on.blocked(me, p, mem, event) mem.log = `{event.from.name} {event.damage}` end";
    for (code, degrees, health, log) in [
        ("me:set('block', 90)", 44.0_f32, 3.0, "player 2"),
        ("me:set('block', 90)", 46.0, 1.0, ""),
        ("me:set('block', 90)", 180.0, 1.0, ""),
        ("me:set('invulnerable', true)", 180.0, 3.0, ""),
        ("me:set('invulnerable', if me.time < 0.2 then true else nil)", 180.0, 1.0, ""),
    ] {
        let at = lurcher::math::direction(degrees.to_radians()) * 2.0;
        let pilot = "pilot: Timeline([(time: 0, attack: true, aim: (0, 0)), (time: 0.1)])";
        let player = format!(r#"at: ({}, {}), melee: "stab", {pilot}"#, at.x, at.y);
        let mut sandbox = fight(
            "",
            &duel(&player),
            STAB,
            &format!("{hears} function e.states.go(me) {code} end"),
        );
        assert_eq!(
            (sandbox.run(60).health("test"), &*sandbox.log("test")),
            (health, log),
            "{code} at {degrees}"
        );
    }
}

#[test]
fn a_set_field_shows_on_the_next_tick_and_a_harmless_body_passes_through_the_player() {
    let parts = "function e.states.go(me, p, mem)
        if #mem.log < 2 then mem.log ..= me.damage end
        me:set('damage', 0) me:set('passes_through', true) me:move(vec(4, 0))
    end";
    let mut sandbox =
        fight("", r#"player: (health: 10, at: (2, 0)), enemies: [(script: "test")]"#, "", parts);
    sandbox.run(60);
    assert_eq!((&*sandbox.log("test"), sandbox.health("player")), ("10", 10.0));
    assert_eq!((sandbox.at("player").x, sandbox.at("test").x.round()), (2.0, 4.0));
}

#[test]
fn a_walker_hovers_rises_falls_by_its_own_gravity_and_hears_of_floors_and_walls() {
    let start = r#"player: None, enemies: [(script: "test", at: (0, 5))]"#;
    let height_after = |code: &str, ticks| {
        fight(FLOOR, start, "", &format!("function e.states.go(me) {code} end"))
            .run(ticks)
            .at("test")
            .y
    };
    assert_eq!(height_after("me:set('gravity_scale', 0)", 60), 5.0);
    assert!((height_after("me:rise(2)", 60) - 7.0).abs() < 1e-3);
    // Half of 15 m/s² for half a second, squared, is 1.875 m.
    assert!((height_after("me:set('gravity_scale', 0.5)", 30) - 3.125).abs() < 1e-2);

    // A fall of 5 m ends at the square root of 300, or 17.3 m/s.
    let parts = "function e.states.go(me) me:run(4) end
        function e.on.land(me, p, mem, event) mem.log ..= `land {math.abs(event.speed - 17.3) < 0.5} ` end
        function e.on.wall(me, p, mem, event) mem.log ..= `wall {event.normal.x}` end";
    assert_eq!(fight(FLOOR, start, "", parts).run(180).log("test"), "land true wall -1");
}

#[test]
fn a_teleport_ends_outside_walls_and_touches_nothing_on_its_way() {
    let level = "walls: [(min: (9, -1), max: (11, 1))]";
    let to = |x: f32| {
        format!("function e.states.go(me) if me.time == 0 then me:teleport(vec({x}, 0)) end end")
    };
    let mut sandbox = fight(level, &duel("at: (3, 0)"), "", &to(6.0));
    assert_eq!(
        (sandbox.run(1).at("test"), sandbox.run(5).catches().last),
        (Vec2::new(6.0, 0.0), None)
    );
    let at = fight(level, &duel("at: (3, 0)"), "", &to(10.0)).run(1).at("test");
    assert!((at - Vec2::new(10.0, 0.0)).abs().max_element() >= 1.49, "{at}");
}

#[test]
fn a_dying_enemy_runs_its_handler_once_and_a_despawned_one_neither_dies_nor_returns() {
    let start = r#"player: None, enemies: [(script: "test", respawn: 0.5)]"#;
    let handler = "function e.on.death(me) me:fire('petal', vec(1, 0)) end";
    let mut dies = fight(
        "",
        start,
        "",
        &format!(
            "{handler} function e.states.go(me) if me.time > 0.9 then me:set('health', 0) end end"
        ),
    );
    dies.run(100);
    assert_eq!(
        (dies.projectiles().count(), dies.named("test").life.deaths, dies.health("test")),
        (1, 1, 3.0)
    );

    let mut leaves =
        fight("", start, "", &format!("{handler} function e.states.go(me) me:despawn() end"));
    let life = leaves.run(100).named("test").life;
    assert_eq!((leaves.projectiles().count(), life.deaths, life.is_alive), (0, 0, false));
}

#[test]
fn a_ring_of_32_spawns_appears_in_one_tick_with_its_params_velocities_and_owner() {
    let parts = "function e.states.go(me) if me.time > 0 then return end for n = 1, 32 do
        local way = vec(1, 0):rotate(n * math.pi / 16)
        me:spawn('seedling', way * 5, { params = { life = n / 4 }, velocity = way * 2 })
    end end";
    let mut sandbox = fight("", r#"player: None, enemies: [(script: "test")]"#, "", parts);
    let seedlings = sandbox.run(1).entities()[1..].to_vec();
    assert_eq!(seedlings.len(), 32);
    for (seedling, number) in seedlings.iter().zip(1..) {
        let mind = sandbox.runtime.inspect(seedling.body.id).unwrap();
        assert_eq!(mind.param("life"), Some(&(f64::from(number) / 4.0).into()));
        assert_eq!(mind.owner(), Some(BodyId::from_name("test")));
        assert!(seedling.body.velocity.distance(seedling.body.position * 0.4) < 1e-4);
    }
    assert_eq!(sandbox.run(500).entities().len(), 1);
}

#[test]
fn enemies_that_look_for_cover_take_places_apart_that_are_hidden_and_can_be_reached() {
    // The wall casts a shadow to the right. The closed box below is hidden too, and nearer.
    let level = "walls: [(min: (3, 2), max: (4, 6)),
        (min: (-2, -2), max: (2, -1.8)), (min: (-2, -5), max: (2, -4.8)), (min: (-2, -5), max: (-1.8, -2)), (min: (1.8, -5), max: (2, -2))]";
    let fields = r#"player: (at: (-30, 4)), enemies: [(script: "test", count: 3, at: (0, 0))]"#;
    let parts = "function e.states.go(me)
        local place = me:find_place { hidden_from = me:nearest('player'), near = vec(0, -1), around = vec(2, 2), radius = 6, apart = 1.5 }
        if place then me:follow(place) end
    end";
    let mut sandbox = fight(level, fields, "", parts);
    sandbox.run(300);
    let places = ["test.1", "test.2", "test.3"].map(|name| sandbox.at(name));
    for (index, place) in places.iter().enumerate() {
        assert!(sandbox.runtime.terrain().ray(sandbox.at("player"), *place).is_some(), "{place}");
        assert!(place.x > 2.0 && place.distance(places[(index + 1) % 3]) > 1.2, "{places:?}");
    }
}

#[test]
fn a_patrol_starts_facing_as_its_spawn_does_and_turns_back_at_the_ends_of_its_path() {
    let level = r#"spawns: [(at: (1, 0), tags: ["guard"], facing: (0, -1))], paths: [(name: "beat", points: [(0, 0), (6, 0), (6, 6)])]"#;
    let parts = "function e.states.go(me, p, mem)
        local goal = me:waypoint('beat')
        local text = `({goal.x} {goal.y})`
        if mem.log:sub(-#text) ~= text then mem.log ..= text end
        me:follow(goal)
    end";
    let mut sandbox =
        fight(level, r#"player: None, enemies: [(script: "test", on: "guard")]"#, "", parts);
    assert_eq!(sandbox.named("test.1").body.facing, Vec2::NEG_Y);
    assert_eq!(sandbox.run(220).log("test.1"), "(6 0)(6 6)(6 0)(0 0)(6 0)");
}

#[test]
fn a_script_that_pilots_a_player_makes_one_move_at_a_time_and_a_roll_through_an_enemy_is_no_catch()
{
    let fields = r#"player: (pilot: Script("test"), roll: (), parry: ()), enemies: [(script: "lantern", at: (1.5, 0))]"#;
    let mut sandbox =
        fight("", fields, STAB, "function e.states.go(me) me:act('parry') me:act('stab') end");
    assert!(
        sandbox.run(5).running_attacks().is_empty() && sandbox.named("player").evasion.is_parrying
    );

    let mut sandbox = fight(
        "",
        fields,
        "",
        "function e.states.go(me) if me.time == 0 then me:act('roll', vec(1, 0)) end end",
    );
    assert!(sandbox.run(30).at("player").x > 3.0 && sandbox.catches().last.is_none());
}

#[test]
fn a_hovering_walker_dives_along_its_aim_and_no_hit_makes_it_float_away() {
    let start = r#"player: (health: 9, melee: "stab", pilot: Timeline([(time: 0, attack: true)])),
        enemies: [(script: "test", at: (3, 3), fields: {"gravity_scale": 0}, health: 9, damage: 0)]"#;
    let dive = r#"attacks: [(name: "stab", startup: 0.1, active: 0.5, lunge: 8, shape: Circle(radius: 0.5))]"#;
    let aims = "function e.states.go(me) if me.time == 0 then me:act('stab', me.center - vec(3, 3)) end end";
    let mut sandbox = fight(FLOOR, &start.replace("attack: true", "attack: false"), dive, aims);
    assert!(sandbox.run(90).at("test").distance(Vec2::splat(3.0 - 4.0 / 2_f32.sqrt())) < 0.01);

    let blast = r#"attacks: [(name: "stab", recovery: 9, knockback: 2, shape: Circle(radius: 9))]"#;
    let mut sandbox = fight(FLOOR, start, blast, "function e.states.go() end");
    assert_eq!((sandbox.run(120).health("test"), sandbox.at("test").y), (8.0, 3.0));
}
