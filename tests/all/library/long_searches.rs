//! Routes that take several ticks to find.

use lurcher::{
    Body, Config, Frame, Intent, Level, Runtime, Scripts, Value, Vec2, Wall,
    nav::{ClearanceGrid, PathQuery, Terrain},
};

use crate::support::{TestGame, state_script};

const GOAL: Vec2 = Vec2::new(4.0, 0.0);
/// The way to the goal leads around either end of a wall that reaches this far up and down.
const WALL_END: f32 = 500.0;

/// Returns a level in which the goal is just behind a long wall, and a search first tries most of a
/// field of pillars.
fn level() -> Level {
    let mut level = Level::default();
    level.walls.push(Wall::new((1.0, -WALL_END), (2.0, WALL_END)));
    for column in 1..170 {
        for row in -170..170 {
            let corner = Vec2::new(-2.0 * column as f32, 2.0 * row as f32 + (column % 2) as f32);
            level.walls.push(Wall::new(corner, corner + 0.5));
        }
    }
    level
}

fn game(code: &str) -> TestGame {
    let mut game = TestGame::new(&state_script(code));
    game.ai.set_level(level()).unwrap();
    game.frame.dt = 1.0 / 60.0;
    game
}

/// Asks in all three ways, and stores the meters to the goal, or the reason why they are not known.
const ASK: &str = "local goal = vec(4, 0)
    local steps, step = me:route(goal), me:next_step(goal)
    local seconds, why = me:route_cost(goal)
    assert((steps ~= nil) == (seconds ~= nil) and (step ~= nil) == (seconds ~= nil))
    mem.x = why or seconds * me.speed";

/// Ticks until the search has ended, and returns the hash after each tick.
fn hashes_until_found(game: &mut TestGame) -> Vec<u64> {
    let mut hashes = Vec::new();
    while game.memory("x") == Value::from("searching") {
        hashes.push(game.ticks(1).ai.hash());
        assert!(hashes.len() < 200);
    }
    assert_eq!(game.take_messages(), [""; 0]);
    hashes
}

#[test]
fn a_script_hears_searching_and_then_the_cost_on_the_same_tick_after_any_restore() {
    let mut original = game(ASK);
    assert_eq!(original.ticks(3).memory("x"), Value::from("searching"));
    let saved = serde_json::to_string(&original.ai.snapshot()).unwrap();
    let hashes = hashes_until_found(&mut original);
    let meters = original.memory("x").as_number().unwrap() as f32;
    assert!((2.0 * WALL_END..2.0 * WALL_END + 8.0).contains(&meters), "{meters}");

    // One runtime has already finished the search, and the other has never begun it.
    for mut game in [original, game(ASK)] {
        game.ai.restore(&serde_json::from_str(&saved).unwrap()).unwrap();
        assert_eq!(hashes_until_found(&mut game), hashes);
    }
}

#[test]
fn a_follower_waits_for_a_long_search_though_its_goal_drifts() {
    let mut game = game("mem.x = me:follow(vec(4, me.time * 6))");
    let waits = (0..200).position(|_| {
        let velocity = game.tick().unwrap().velocity.unwrap();
        assert_eq!(game.memory("x"), Value::from("moving"));
        velocity.y.abs() > 5.0
    });
    assert!(waits.is_some_and(|ticks| ticks > 3), "{waits:?}");
}

#[test]
fn a_query_from_rust_never_gives_up() {
    let terrain = Terrain::new(level());
    let body = Body::new(0, Vec2::ZERO);
    let clearance = ClearanceGrid::new(&terrain, body.size).unwrap();
    let query = PathQuery { terrain: &terrain, body: &body, goal: GOAL };
    let links = query.route(&clearance, &mut Default::default()).unwrap();
    let meters = links.iter().map(|link| link.cost).sum::<f32>() * body.speed;
    assert!((2.0 * WALL_END..2.0 * WALL_END + 8.0).contains(&meters), "{meters}");
}

#[test]
fn a_follower_says_so_while_a_changing_level_keeps_its_search_from_ending() {
    let mut game = game("local status, why = me:follow(vec(4, 0)) mem.x = why or status");
    game.frame.dt = 0.25;
    for tick in 0..20 {
        let corner = Vec2::new(1.0, tick as f32);
        game.ai.set_wall(1, Wall::new(corner, corner + 0.5)).unwrap();
        game.ticks(1);
    }
    assert_eq!(game.memory("x"), Value::from("searching"));
    assert!(
        (0..200).any(|_| game
            .tick()
            .unwrap()
            .velocity
            .is_some_and(|velocity| velocity.y.abs() > 0.5))
    );
}

/// The level has over 100,000 cells, so no tick builds a flow field, and each follower's own search would be slow.
#[test]
fn a_crowd_on_a_large_grid_sets_out_within_half_a_second_and_repeats_after_a_restore() {
    const FOLLOWERS: u64 = 3000;
    let mut level = Level::default();
    level.walls.push(Wall::new((1.0, -90.0), (2.0, 90.0)));
    for column in 1..45 {
        for row in -22..22 {
            let corner =
                Vec2::new(-4.0 * column as f32, 4.0 * row as f32 + (column % 2 * 2) as f32);
            level.walls.push(Wall::new(corner, corner + 0.5));
        }
    }
    let mut frame = Frame::new(1.0 / 60.0);
    let place = |id: u64| Vec2::new(-4.0 * (id % 40) as f32 - 6.0, 2.0 * (id / 40) as f32 - 75.0);
    frame.bodies.extend((0..FOLLOWERS).map(|id| Body::new(id, place(id))));
    let start = || {
        let mut ai = Runtime::new(Config::default()).unwrap();
        ai.load(&Scripts::new().with("e", &state_script("me:follow(vec(4, 0))"))).unwrap();
        ai.set_level(level.clone()).unwrap();
        (0..FOLLOWERS).for_each(|id| ai.attach(id, "e").unwrap());
        ai
    };

    let (mut original, mut restored) = (start(), start());
    (0..3).for_each(|_| _ = original.tick(&frame).unwrap());
    restored.restore(&original.snapshot()).unwrap();
    for _ in 3..30 {
        assert_eq!(original.tick(&frame).unwrap(), restored.tick(&frame).unwrap());
    }
    let is_waiting = |(_, intent): &(_, &Intent)| intent.velocity.unwrap_or_default() == Vec2::ZERO;
    assert_eq!(original.decisions().intents().filter(is_waiting).count(), 0);
}
