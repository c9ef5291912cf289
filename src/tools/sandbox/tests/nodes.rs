//! Tests of platformer navigation as scripts use it: scoring nodes, choosing one, and following routes.

#[path = "../../../../tests/fixtures/arena.rs"]
mod arena;

use glam::{Vec2, vec2};

use super::{platformer::room, *};
use arena::arena;
use lurcher::{Footing, Value, nav::Gait};

const TWO_NODES: &str = r#"nodes: [(name: "b", at: (10, 0)), (name: "a", at: (30, 0))]"#;

/// Makes the runtime keep the debug data of the enemy `name`, such as its node scores.
fn watched(mut sandbox: Sandbox, name: &str) -> Sandbox {
    sandbox.runtime.watch([BodyId::from_name(name)]);
    sandbox
}

#[test]
fn a_node_scores_100_then_400_with_the_player_in_its_circle_then_100() {
    let fields = r#"player: (at: (1, 0), pilot: Timeline([(time: 0, stick: (1, 0))])), enemies: [(script: "test", at: (39, 0))]"#;
    let mut sandbox = watched(play(&room("", TWO_NODES), fields, "me:best_node()"), "test");
    // At 6 m/s the player is within 3 m of 10 from 1 s to 2 s.
    let scores = [58, 4, 57, 4].map(|ticks| sandbox.run(ticks).mind("test").scores()[0].total);
    assert_eq!(scores, [100.0, 400.0, 400.0, 100.0].map(Some));
}

#[test]
fn each_term_of_a_score_is_kept() {
    let fields = r#"player: (at: (11, 0)), players: [(at: (9, 0))], pickups: [(at: (30, 0))],
        enemies: [(script: "test", at: (4, 0))]"#;
    let code = "mem.a, mem.b = me:best_node { tags = { player = -50, pickup = 70 }, sight = { player = 5 }, route = -10 }";
    let mut sandbox = watched(play(&room("", TWO_NODES), fields, code), "test");
    let mind = sandbox.run(1).mind("test");
    let terms = |node: usize| {
        mind.scores()[node]
            .terms
            .iter()
            .map(|(name, value)| format!("{name} {:.1}", value.unwrap()))
            .collect::<Vec<_>>()
    };
    assert_eq!(
        terms(0),
        ["base 100.0", "pickup 0.0", "player -100.0", "sees player 10.0", "route -10.0"]
    );
    assert_eq!(
        terms(1),
        ["base 100.0", "pickup 70.0", "player 0.0", "sees player 10.0", "route -43.3"]
    );
    assert_eq!((mind.goal(), mind.memory_slot("a")), (Some("a"), Some(&Value::Node("a".into()))));
}

#[test]
fn of_two_nodes_at_400_the_present_choice_wins_then_the_nearer_then_the_name() {
    let start = |x: u32| {
        let fields = format!(
            r#"player: (at: (10, 0)), players: [(at: (30, 0))], enemies: [(script: "test", at: ({x}, 0))]"#
        );
        play(&room("", TWO_NODES), &fields, "me:best_node()")
    };
    assert_eq!(start(20).run(1).mind("test").goal(), Some("a"));
    let mut sandbox = start(19);
    assert_eq!(sandbox.run(1).mind("test").goal(), Some("b"));
    sandbox.put("test", (29.0, 0.0));
    assert_eq!(sandbox.run(9).mind("test").goal(), Some("b"));
}

#[test]
fn neither_a_player_on_the_edge_of_a_circle_nor_a_jump_changes_its_mind() {
    let fields = r#"player: (at: (12.9, 0)), enemies: [(script: "test", at: (20, 0))]"#;
    let mut sandbox =
        play(&room("", TWO_NODES), fields, "me:best_node() if me.time > 1 then me:jump() end");
    for x in [12.9, 13.1].repeat(32) {
        sandbox.put("player", (x, 0.0));
        assert_eq!(sandbox.run(1).mind("test").goal(), Some("b"));
    }
    sandbox.put("player", (30.0, 0.0));
    while sandbox.named("test").body.footing == Footing::Air {
        assert_eq!(sandbox.run(1).mind("test").goal(), Some("b"));
    }
    assert_eq!(sandbox.run(1).mind("test").goal(), Some("a"));
}

#[test]
fn a_node_runner_jumps_only_when_its_goal_is_above() {
    assert!(shipped("runner", 0).until(600, |sandbox| sandbox.catches().count > 0));
    let mut level_with = shipped("runner", 0);
    level_with.put("player", (20.0, 0.0));
    assert!(!level_with.until(300, |sandbox| sandbox.at("runner").y > 0.01));
    assert!(level_with.catches().count > 0);
}

#[test]
fn where_only_a_portal_leads_the_node_runner_never_arrives_and_the_stalker_does() {
    let arrives = |name: &str| {
        let mut sandbox = shipped("portal", 0);
        sandbox.world.entities[0].health = None;
        sandbox.until(3600, |sandbox| sandbox.at(name).distance(vec2(33.0, 14.0)) < 1.0)
    };
    assert!(arrives("stalker") && !arrives("runner"));
}

#[test]
fn a_stalker_under_a_ledge_goes_round_and_finds_a_player_in_no_circle() {
    let walls = "(min: (10, 4), max: (20, 5)), (min: (22, 0), max: (24, 2.5))";
    for nodes in [r#"nodes: [(name: "over", at: (15, 5))]"#, ""] {
        let mut sandbox = play(
            &room(walls, nodes),
            r#"player: (at: (13, 5)), enemies: [(script: "stalker", at: (15, 0))]"#,
            "",
        );
        assert!(sandbox.until(400, |sandbox| sandbox.catches().count > 0));
    }
}

#[test]
fn a_script_learns_the_route_its_cost_and_why_there_is_none_and_gravity_changes_them() {
    let code = "local player = me:nearest('player')
        local cost, why = me:route_cost(player)
        mem.a, mem.b = why or me:next_step(player).kind, me:route_cost(vec(2, 0))
        for _, step in me:route(player) or {} do mem.a ..= ' ' .. step.kind end";
    let level =
        "view: Platformer, walls: [(min: (0, -1), max: (20, 0)), (min: (27, -1), max: (40, 0))]";
    let mut sandbox =
        play(level, r#"player: (at: (35, 0)), enemies: [(script: "test", at: (14, 0))]"#, code);
    let mind = sandbox.run(1).mind("test");
    assert_eq!(
        (mind.memory_slot("a"), mind.memory_slot("b")),
        (Some(&Value::Text("too far".into())), Some(&Value::Number(2.0)))
    );
    sandbox.set_level(parse(&format!("({level}, gravity: 10)")).unwrap()).unwrap();
    assert_eq!(
        sandbox.run(1).mind("test").memory_slot("a"),
        Some(&Value::Text("walk walk jump walk".into()))
    );
}

#[test]
fn a_crowd_under_a_sealed_ledge_is_told_why_and_searches_once() {
    let fields =
        r#"player: (at: (20, 9)), enemies: [(script: "stalker", at: (20, 0), count: 500)]"#;
    let mut sandbox = play(
        &room("(min: (18, 8), max: (22, 9))", r#"nodes: [(name: "sealed", at: (20, 9))]"#),
        fields,
        "",
    );
    sandbox.run(60);
    let searches = sandbox.runtime.statistics().route_searches;
    assert_eq!(
        sandbox.run(30).mind("stalker.1").memory_slot("why"),
        Some(&Value::Text("too high".into()))
    );
    assert!(
        (1..=4).contains(&searches) && sandbox.runtime.statistics().route_searches == searches,
        "{searches}"
    );
}

#[test]
fn a_snapshot_in_mid_jump_carries_on() {
    let mut sandbox = shipped("versus", 0);
    assert!(sandbox.until(600, |sandbox| sandbox.named("bot").body.velocity.y > 6.0));
    let world = sandbox.world.clone();
    let minds = serde_json::to_string(&sandbox.runtime.snapshot()).unwrap();
    let mut other = shipped("versus", 0);
    other.world = world;
    other.runtime.restore(&serde_json::from_str(&minds).unwrap()).unwrap();
    assert_eq!(other.run(200).hash(), sandbox.run(200).hash());
}

/// Whether the stalker gets to the node `name`. `None` if there is no route from where it stands, or
/// from where a knock at tick 20 lands it.
fn reaches(sandbox: &mut Sandbox, name: &str, knock: Vec2) -> Option<bool> {
    let graph = sandbox.runtime.graph_for(Gait::default());
    let goal = graph.find(name)?;
    let cost = graph.route(graph.find("n0")?, goal)?.cost;
    sandbox.restart();
    sandbox.put("stalker", graph.nodes()[graph.find("n0")?].at);
    let is_there = |sandbox: &Sandbox| sandbox.at("stalker").distance(graph.nodes()[goal].at) < 0.1;
    if knock == Vec2::ZERO {
        return Some(sandbox.until((cost * 60.0 * 1.2) as u32 + 30, is_there));
    }
    sandbox.run(20).world.entities[0].knockback = knock;
    let is_told =
        |sandbox: &Sandbox| sandbox.mind("stalker").memory_slot("why") != Some(&Value::Bool(false));
    for _ in 0..2400 {
        sandbox.step(Controls::default()).unwrap();
        if is_there(sandbox) || is_told(sandbox) || !sandbox.named("stalker").life.is_alive {
            break;
        }
    }
    // A knock that only shortens a jump looks like a failed link, and gets its note.
    sandbox.runtime.take_diagnostics();
    let (arrives, was_told) = (is_there(sandbox), is_told(sandbox));
    let stops = graph.nodes_under(sandbox.at("stalker"));
    let is_cut_off = was_told
        && stops.is_some_and(|mut stops| stops.all(|stop| graph.route(stop, goal).is_none()));
    (arrives || (sandbox.named("stalker").life.is_alive && !is_cut_off)).then_some(arrives)
}

#[test]
fn on_200_random_arenas_a_stalker_reaches_every_reachable_node_also_after_a_knock() {
    let mut sandbox =
        play(&room("", ""), r#"player: None, enemies: [(script: "stalker", at: (9, 0))]"#, "");
    let mut tried = [0, 0];
    for seed in 0..200 {
        let level = arena(seed);
        for node in 1..level.nodes.len() {
            let mut wanting = level.clone();
            wanting.nodes[node].desirability = 500.0;
            sandbox.set_level(wanting).unwrap();
            let knock = lurcher::math::direction((seed * 8 + node as u64) as f32) * 11.0;
            for (knock, tried) in [Vec2::ZERO, knock].into_iter().zip(&mut tried) {
                let arrives = reaches(&mut sandbox, &level.nodes[node].name, knock);
                assert_ne!(
                    arrives,
                    Some(false),
                    "seed {seed}, node {node}, knock {knock}, at {} {:?}",
                    sandbox.at("stalker"),
                    sandbox.mind("stalker").memory_slot("why")
                );
                *tried += u32::from(arrives.is_some());
            }
        }
    }
    assert!(tried[0] > 900 && tried[1] > tried[0] * 9 / 10, "{tried:?}");
}

#[test]
fn a_stalker_dithers_neither_between_two_players_nor_at_the_edge_of_a_circle() {
    let sealed = r#"player: (at: (20, 9)), players: [(at: (35, 0))], enemies: [(script: "stalker", at: (20, 0))]"#;
    assert!(
        play(&room("(min: (18, 8), max: (22, 9))", ""), sealed, "")
            .until(300, |sandbox| sandbox.catches().count > 0)
    );

    let fields = r#"player: (at: (12.9, 0)), enemies: [(script: "stalker", at: (39, 0))]"#;
    let mut sandbox = play(&room("", TWO_NODES), fields, "");
    for x in [12.9, 13.1].repeat(60) {
        sandbox.put("player", (x, 0.0));
        assert_eq!(sandbox.run(1).mind("stalker").state(), "travel");
    }
}

#[test]
fn nearest_by_route_prefers_the_shorter_way_and_falls_back_on_the_shorter_line() {
    let prey = |walls: &str, players: &str| {
        let fields = format!(
            r#"player: None, players: [{players}], enemies: [(script: "test", at: (20, 0))]"#
        );
        let code = "local prey = me:nearest_by_route('player') mem.a = prey and prey.name or false";
        play(&room(walls, ""), &fields, code).run(2).mind("test").memory_slot("a").cloned()
    };
    let named = |name: &str| Some(Value::Text(name.into()));
    let players = r#"(name: "above", at: (20, 5)), (name: "level", at: (12, 0))"#;
    // The way up to the shelf is round its right end, 12 m off. The other player is 8 m along the floor.
    let shelf = "(min: (0, 4), max: (32, 5)), (min: (34, 0), max: (36, 2.5))";
    assert_eq!(prey(shelf, players), named("level"));
    let caged = "(min: (0, 4), max: (40, 5)), (min: (15, 0), max: (16, 4))";
    assert_eq!(prey(caged, players), named("above"));
    assert_eq!(prey(shelf, ""), Some(Value::Bool(false)));
}

#[test]
fn a_stalker_keeps_to_one_of_two_players_while_its_route_leads_away_from_that_one() {
    // Both players are on the shelf. On the way to the step at its right end, the nearer one in a line changes.
    let walls = "(min: (0, 4), max: (32, 5)), (min: (34, 0), max: (36, 2.5))";
    let fields = r#"player: (at: (5, 5)), players: [(at: (25, 5))], enemies: [(script: "stalker", at: (5, 0))]"#;
    let mut sandbox = play(&room(walls, ""), fields, "");
    assert!(sandbox.until(600, |sandbox| {
        // The player at 25 is the nearer one to the step, so it is the goal all the way.
        assert_eq!(sandbox.mind("stalker").intent().unwrap().aim.unwrap().x, 25.0);
        sandbox.catches().count > 0
    }));
}

#[test]
fn a_stalker_goes_to_the_most_desirable_node_unless_the_player_is_away_from_every_node() {
    let nodes =
        r#"nodes: [(name: "left", at: (5, 0)), (name: "right", at: (35, 0), desirability: 500)]"#;
    // The left node scores 400 with the player in its circle, and the right node 500 without.
    for (player_x, run) in [(5, 6.0), (12, -6.0)] {
        let fields = format!(
            r#"player: (at: ({player_x}, 0)), enemies: [(script: "stalker", at: (20, 0), speed: 6)]"#
        );
        let mut sandbox = play(&room("", nodes), &fields, "");
        for _ in 0..30 {
            assert_eq!(sandbox.run(1).mind("stalker").intent().unwrap().run, Some(run));
        }
    }
}

#[test]
fn following_twice_in_a_tick_still_jumps_and_a_goal_over_a_pit_is_still_sought() {
    let level =
        "view: Platformer, walls: [(min: (0, -1), max: (20, 0)), (min: (23, -1), max: (40, 0))]";
    let fields = r#"player: None, enemies: [(script: "test", at: (5.05, 0))]"#;
    assert!(
        play(level, fields, "me:follow(vec(30, 0)) me:follow(vec(30, 0))")
            .until(300, |sandbox| sandbox.at("test").x > 29.9)
    );
    assert!(
        play(level, fields, "me:follow(vec(21, 2))")
            .until(300, |sandbox| sandbox.at("test").x > 19.0)
    );
}

#[test]
fn a_ladder_serves_a_floor_beside_it_both_ways_also_for_a_wide_body() {
    let level = room(
        "(min: (12, 0), max: (20, 6)), (min: (12, 8), max: (20, 29))",
        "ladders: [(at: (11.5, 0), height: 14)]",
    );
    let fields = r#"player: None, enemies: [(script: "test", at: (3, 0), size: (1.4, 1.8))]"#;
    let mut sandbox =
        play(&level, fields, "me:follow(if me.time < 6 then vec(16, 6) else vec(11.2, 14))");
    assert!(sandbox.until(360, |sandbox| sandbox.at("test").distance(vec2(16.0, 6.0)) < 0.1));
    assert!(sandbox.until(500, |sandbox| sandbox.at("test").y > 13.99));
}
