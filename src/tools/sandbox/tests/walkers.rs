//! Tests of walkers that follow routes in the sandbox, and of the movement that bodies declare.

use super::{platformer::room, *};
use lurcher::{Footing, LinkKind, Movement, nav::Gait};

const FOLLOW: &str =
    "local status, why = me:follow(me:nearest('player')) mem.a = status mem.b = why or false";
const QUICK: &str =
    "acceleration: 60, braking: 60, air_acceleration: 39, fall_gravity: 1.6, jump_cut: 0.5";

impl Sandbox {
    fn status(&self) -> [String; 2] {
        ["a", "b"]
            .map(|slot| self.mind("test").memory_slot(slot).unwrap().to_string().replace('"', ""))
    }

    fn has_caught(&self) -> bool {
        self.at("test").distance(self.at("player")) < 0.8
    }

    /// Plays `ticks` ticks, and returns the greatest height of the body `name`.
    fn highest(&mut self, name: &str, ticks: u32) -> f32 {
        (0..ticks).map(|_| self.run(1).at(name).y).fold(f32::MIN, f32::max)
    }
}

#[test]
fn the_gauntlet_takes_a_double_jump_a_wall_jump_a_dash_and_a_ride_and_needs_each() {
    let mut sandbox = shipped("gauntlet", 0);
    let mut kinds = Vec::new();
    assert!(sandbox.until(25 * 60, |sandbox| {
        kinds.extend(sandbox.mind("stalker").intent().and_then(|intent| Some(intent.link?.kind)));
        sandbox.at("stalker").distance(sandbox.at("player")) < 1.0
    }));
    for kind in [LinkKind::AirJump, LinkKind::WallJump, LinkKind::Dash, LinkKind::Ride] {
        assert!(kinds.contains(&kind), "{kind}");
    }

    let gait = Gait::from(&sandbox.named("stalker").body);
    let has_route = |runtime: &mut Runtime, change: fn(&mut Movement)| {
        let mut gait = gait;
        change(&mut gait.movement);
        let mut router = lurcher::nav::PlatformRouter::new(runtime.graph_for(gait));
        router
            .cost(runtime.terrain(), &lurcher::Body::new(0, (2.0, 0.0)), Vec2::new(60.0, 18.0))
            .is_ok()
    };
    let runtime = &mut sandbox.runtime;
    assert!(has_route(runtime, |_| {}));
    assert!(!has_route(runtime, |movement| movement.air_jumps = 0));
    assert!(!has_route(runtime, |movement| movement.wall_jump = None));
    assert!(!has_route(runtime, |movement| movement.dash = None));
    let mut level = runtime.level().clone();
    level.moving_platforms.clear();
    runtime.set_level(level).unwrap();
    assert!(!has_route(runtime, |_| {}));
}

#[test]
fn a_keyframe_in_the_middle_of_any_link_plays_on_the_same() {
    let mut sandbox = shipped("gauntlet", 0);
    for _ in 0..25 {
        let keyframe = super::super::SandboxKeyframe::capture(&sandbox);
        let stored: super::super::SandboxKeyframe =
            serde_json::from_str(&serde_json::to_string(&keyframe).unwrap()).unwrap();
        let hash = sandbox.run(37).hash();
        stored.restore(&mut sandbox).unwrap();
        assert_eq!(sandbox.run(37).hash(), hash);
    }
}

#[test]
fn a_follower_climbs_to_a_player_on_a_ladder_from_below_or_from_above() {
    let level = room("(min: (21, 11), max: (30, 12))", "ladders: [(at: (20.5, 0), height: 12)]");
    let player = "player: (at: (20.5, 0), pilot: Timeline([(time: 0, stick: (0, 1)), (time: 2)]))";
    for start in ["(38, 0)", "(29, 12)"] {
        let mut sandbox = play(
            &level,
            &format!("{player}, enemies: [(script: \"test\", at: {start}, speed: 3)]"),
            FOLLOW,
        );
        assert!(sandbox.until(600, |sandbox| sandbox.status()[0] == "arrived"), "{start}");
        // The player has climbed for 2 s at 3.6 m/s.
        assert!(
            (sandbox.at("test").y - 7.2).abs() < 0.2
                && sandbox.named("test").body.footing == Footing::Ladder
        );
    }
}

#[test]
fn a_follower_does_not_jump_at_a_ladder_through_the_slab_that_it_stands_on() {
    let level = room("(min: (15, 1.5), max: (25, 2))", "ladders: [(at: (20, 2), height: 12)]");
    let player = "player: (at: (20, 2), pilot: Timeline([(time: 0, stick: (0, 1)), (time: 2)]))";
    let mut sandbox =
        play(&level, &format!("{player}, enemies: [(script: \"test\", at: (20, 0))]"), FOLLOW);
    assert!(sandbox.until(600, Sandbox::has_caught));
}

#[test]
fn a_walker_that_seldom_thinks_lands_on_a_narrow_pillar_and_stays_there() {
    let level = "view: Platformer, walls: [(min: (0, -1), max: (10, 0)), (min: (13, -1), max: (14, 0)), (min: (17, -1), max: (18, 0))]";
    let fields =
        "player: (at: (17.5, 0)), enemies: [(script: \"test\", at: (2, 0), think_rate: 2)]";
    assert!(play(level, fields, FOLLOW).run(600).has_caught());
}

#[test]
fn a_goal_just_under_a_one_way_platform_is_reached_on_that_platform() {
    let level = room("(min: (10, 0), max: (14, 2))", "platforms: [(at: (9, 2.03), width: 6)]");
    let code = "mem.a = me:follow(vec(12, 2))";
    let mut sandbox = play(&level, "player: None, enemies: [(script: \"test\", at: (2, 0))]", code);
    assert_eq!(sandbox.run(240).status()[0], "arrived");
}

#[test]
fn a_player_in_mid_leap_is_sought_where_it_will_land() {
    // The follower is on the floor, right under the gap, and the way up is far to the right.
    let level = room(
        "(min: (5, 5), max: (12, 6)), (min: (15, 5), max: (36, 6)), (min: (37, 0), max: (40, 3))",
        "",
    );
    let player = "player: (at: (11.5, 6), pilot: Timeline([(time: 0, stick: (1, 0), jump: true), (time: 0.9)]))";
    let mut sandbox =
        play(&level, &format!("{player}, enemies: [(script: \"test\", at: (13.5, 0))]"), FOLLOW);
    sandbox.run(2);
    for _ in 0..50 {
        assert_eq!(sandbox.run(1).mind("test").intent().unwrap().run, Some(6.0));
    }
}

#[test]
fn with_no_route_a_follower_says_why_and_goes_as_near_as_it_can() {
    let level = room(
        "(min: (10, 0), max: (16, 2)), (min: (18, 0), max: (22, 4)), (min: (24, 0), max: (40, 12))",
        "",
    );
    let mut sandbox =
        play(&level, "player: (at: (26, 12)), enemies: [(script: \"test\", at: (2, 0))]", FOLLOW);
    for _ in 0..400 {
        assert_eq!(sandbox.run(1).status(), ["no_route", "too high"]);
    }
    assert!(sandbox.at("test").distance(Vec2::new(22.0, 4.0)) < 0.2, "{}", sandbox.at("test"));
}

#[test]
fn a_cornered_walker_escapes_over_the_threat_and_comes_to_rest_far_away() {
    let code = "mem.a = me:escape(me:nearest('player'))";
    let mut sandbox = play(
        &room("", ""),
        "player: (at: (4, 0)), enemies: [(script: \"test\", at: (1, 0))]",
        code,
    );
    assert!(!sandbox.until(600, Sandbox::has_caught));
    assert!(
        sandbox.at("test").x > 38.0 && sandbox.status()[0] == "arrived",
        "{}",
        sandbox.at("test")
    );
}

#[test]
fn the_sandbox_performs_the_action_of_a_link() {
    let fields = "nodes: [(name: \"a\", at: (5, 0)), (name: \"b\", at: (30, 0))], links: [(from: \"a\", to: \"b\", action: \"slash\", seconds: 5)]";
    let mut sandbox = play(
        &room("(min: (19, 0), max: (21, 30))", fields),
        "player: (at: (35, 0)), enemies: [(script: \"test\", at: (2, 0))]",
        FOLLOW,
    );
    // The walk to the link takes half a second.
    assert!(sandbox.run(325).at("test").x < 6.0 && sandbox.run(15).at("test").x >= 30.0);
    assert!(sandbox.until(60, Sandbox::has_caught));
}

#[test]
fn a_crowd_of_every_speed_and_think_rate_crosses_on_a_ferry_and_none_falls() {
    let level =
        "view: Platformer, walls: [(min: (0, -1), max: (20, 0)), (min: (40, -1), max: (60, 0))],
        moving_platforms: [(path: [(21, 0), (36, 1)], width: 3, speed: 5, wait: WAIT)]";
    let enemy = |index: usize| {
        let movement = ["", QUICK][index % 2];
        let rate = [60, 60, 7][index % 3];
        format!(
            "(name: \"e{index}\", script: \"test\", at: ({}, 0), speed: {}, think_rate: {rate}, movement: ({movement}))",
            1.0 + index as f32 * 0.18,
            4.0 + index as f32 * 0.05
        )
    };
    let enemies: Vec<_> = (0..100).map(enemy).collect();
    for wait in ["0", "1.5"] {
        let mut sandbox = play(
            &level.replace("WAIT", wait),
            &format!("player: (at: (58, 0)), enemies: [{}]", enemies.join(",")),
            FOLLOW,
        );
        sandbox.run(30 * 60);
        for entity in sandbox.entities() {
            assert!(
                entity.life.is_alive && entity.body.position.x > 57.0,
                "{wait}: {} at {}",
                entity.name(),
                entity.body.position
            );
        }
    }
}

#[test]
fn a_follower_boards_the_platform_that_the_player_is_riding() {
    let level = room(
        "",
        "moving_platforms: [(path: [(10, 2), (10, 12), (30, 12)], width: 4, speed: 4, wait: 0.5)]",
    );
    let mut sandbox =
        play(&level, "player: (at: (13, 2.2)), enemies: [(script: \"test\", at: (38, 0))]", FOLLOW);
    assert!(sandbox.until(30 * 60, Sandbox::has_caught));
    assert!(sandbox.run(300).has_caught());
}

#[test]
fn a_walker_steps_up_stairs_only_if_it_declares_that_it_can() {
    let level = room("(min: (10, 0), max: (40, 0.25)), (min: (11, 0), max: (40, 0.5))", "");
    for (movement, expected) in [("step_up: 0.3", "arrived"), ("", "no_route")] {
        let fields = format!(
            "player: (at: (20, 0.5)), enemies: [(script: \"test\", at: (2, 0), jump: 0, movement: ({movement}))]"
        );
        assert_eq!(play(&level, &fields, FOLLOW).run(240).status()[0], expected);
    }
}

#[test]
fn a_scripts_jump_is_as_high_as_it_asks_even_with_a_jump_button() {
    let fields =
        format!("player: None, enemies: [(script: \"test\", at: (5, 0), movement: ({QUICK}))]");
    for (call, height) in [("me:jump()", 3.2), ("me:jump(2)", 2.0)] {
        let mut sandbox = play(&room("", ""), &fields, &format!("if me.time == 0 then {call} end"));
        // The button is let go at the end of a tick, in which the body rises up to 0.2 m.
        assert!((height - 0.01..height + 0.2).contains(&sandbox.highest("test", 60)));
    }
}

#[test]
fn a_player_taps_holds_jumps_again_and_dashes() {
    let player = |keys: &str| {
        let fields = format!(
            "player: (at: (5, 0), pilot: Timeline([{keys}]), movement: (jump_cut: 0.5, air_jumps: 1, dash: (speed: 20, seconds: 0.25)))"
        );
        play(&room("", ""), &fields, "")
    };
    assert!(
        (player("(time: 0, jump: true), (time: 0.8)").highest("player", 60) - 3.2).abs() < 0.01
    );
    // After 0.1 s the player is 1.236 m up, at 10.86 m/s. Half of that speed adds 0.491 m.
    assert!(
        (player("(time: 0, jump: true), (time: 0.1)").highest("player", 60) - 1.727).abs() < 0.01
    );
    let twice = "(time: 0, jump: true), (time: 0.45), (time: 0.4666, jump: true), (time: 1.2)";
    assert!((player(twice).highest("player", 90) - 6.4).abs() < 0.02);
    assert!((player("(time: 0, dash: true)").run(60).at("player").x - 10.0).abs() < 0.01);
}
