//! Scripts and snapshots that earlier versions wrote must still run.
//! Never edit a file in `tests/frozen`: add another.

use lurcher::{
    Body, Config, Dash, Footing, Level, Node, Scripts, Snapshot, Value, View, Wall, WallJump,
};

use crate::support::{ENEMY, PLAYER, TestGame, example_scripts, frozen_platformer};

/// Returns a set of scripts in which the enemy runs `script`, with all that a frozen script refers
/// to.
fn frozen_scripts(script: &str) -> Scripts {
    example_scripts()
        .with("lib/tools", include_str!("../../frozen/scripts/lib/tools.lua"))
        .with("enemy", script)
}

/// Makes a game whose enemy uses every Lua function and field of the first release.
fn game_using_whole_api() -> TestGame {
    let scripts = frozen_scripts(include_str!("../../frozen/scripts/every_word_v1.lua"));
    let mut game = TestGame::with_scripts(scripts, Config::default());
    game.ai.set_level(frozen_platformer()).unwrap();
    game
}

#[test]
fn a_version_1_snapshot_continues() {
    let scripts = frozen_scripts(include_str!("../../frozen/scripts/v1.lua"));
    let play = || TestGame::with_scripts(scripts.clone(), Config::default().seed(1));
    let mut original = play();
    original.ai.set_param(ENEMY, "force", 4).unwrap();
    original.ticks(3);
    let snapshot: Snapshot =
        serde_json::from_str(include_str!("../../frozen/snapshot_v1.json")).unwrap();
    let mut restored = play();
    restored.ai.restore(&snapshot).unwrap();
    assert_eq!(restored.memory("count"), Value::Number(3.0));
    assert_eq!(restored.ticks(2).tick(), original.ticks(2).tick());
    assert_eq!(restored.ai.hash(), original.ai.hash());
}

#[test]
fn a_script_with_every_word_of_the_first_release_runs() {
    let mut game = game_using_whole_api();
    game.frame.bodies[0] =
        game.frame.bodies[0].clone().with_velocity((1.0, 0.0)).with_stick((0.0, 1.0));
    game.ticks(1).take_messages();
    let Value::Table(found) = game.memory("found") else { panic!() };
    let found: Vec<_> = found.iter().map(|(_, value)| value.to_string()).collect();
    assert_eq!(found, ["50", "vec(32, 43)", "vec(-1, 0)", "\"top\"", "14"]);
    assert_eq!(game.memory("used"), Value::from(100));
}

#[test]
fn a_version_1_snapshot_of_a_busy_mind_continues() {
    let saved = include_str!("../../frozen/snapshot_busy_v1.json");
    let mut restored = game_using_whole_api();
    restored.ai.restore(&serde_json::from_str(saved).unwrap()).unwrap();
    let mind = restored.ai.inspect(ENEMY).unwrap();
    assert!(mind.is_asleep() && mind.timers().any(|(name, _)| name == "search"));
    assert_eq!((mind.actions().count(), mind.blackboard().count(), mind.time()), (1, 1, 0.25));
    assert_eq!(restored.ticks(2).memory("used"), Value::from(3 * 100));
}

/// The snapshot was saved a quarter of a second into the wait, with the level's door open and a
/// crate put down.
#[test]
fn a_version_2_snapshot_continues_with_its_walls_under_a_patched_script() {
    let mut game = TestGame::new(include_str!("../../frozen/scripts/formerly_v1.lua"));
    let mut level = Level::default();
    level.walls.push(Wall::new((4.0, -1.0), (5.0, 1.0)));
    level.walls[0].id = Some(1.into());
    game.ai.set_level(level).unwrap();
    game.ai
        .restore(&serde_json::from_str(include_str!("../../frozen/snapshot_v2.json")).unwrap())
        .unwrap();
    let walls: Vec<_> = game.ai.level().walls.iter().map(|wall| (wall.id, wall.min.x)).collect();
    assert_eq!(walls, [(Some(2.into()), 7.0)]);
    assert_eq!((game.state(), game.memory("wounds")), ("enraged", Value::from(7)));
    assert_eq!(game.ticks(2).memory("said"), Value::from("punch "));
    assert_eq!(game.ticks(1).memory("said"), Value::from("punch rest 5"));
    assert_eq!(game.take_messages(), [""; 0]);
}

#[test]
fn a_script_with_the_later_platformer_functions_runs() {
    let mut game = TestGame::new(include_str!("../../frozen/scripts/platformer_v1.lua"));
    // The enemy stands at the origin, with a wall against its left side and open floor to its right.
    let mut level = Level::new(View::Platformer);
    level.walls.push(Wall::new((-9.0, -1.0), (9.0, 0.0)));
    level.walls.push(Wall::new((-2.0, 0.0), (-0.4, 3.0)));
    let mut node = Node::new("top", (5.0, 0.0));
    node.radius = 2.0;
    node.left_speed = Some(3.0);
    level.nodes.push(node);
    game.ai.set_level(level).unwrap();
    let standing = |id: u64, x: f32| Body::new(id, (x, 0.0)).standing((0.8, 0.9), Footing::Ground);
    game.frame.bodies = vec![standing(PLAYER, 7.5).with_tag("player"), standing(ENEMY, 0.0)];
    let player = Value::Body(PLAYER.into());
    let blocked = |game: &TestGame| {
        let Value::Table(sides) = game.memory("blocked") else { panic!() };
        sides.iter().map(|(_, side)| *side == Value::Bool(true)).collect::<Vec<_>>()
    };

    game.ticks(1);
    assert_eq!((game.memory("left"), game.memory("right")), (Value::from(3), Value::Bool(false)));
    assert_eq!(blocked(&game), [true, false]);
    assert_eq!(game.memory("prey"), player);
    // The player is half a meter outside the node's circle.
    assert_eq!((game.memory("inside"), game.memory("near")), (Value::Bool(false), player));

    game.frame.bodies[0] = standing(PLAYER, 0.7).with_tag("player");
    assert_eq!(blocked(game.ticks(1)), [true, true]);
}

#[test]
fn a_script_with_the_later_route_functions_runs() {
    let mut game = TestGame::new(include_str!("../../frozen/scripts/routes_v1.lua"));
    game.frame.bodies[0].position = (3.0, 0.0).into();
    let velocity = game.ticks(1).tick().unwrap().velocity.unwrap();
    assert!(velocity.x < -5.0, "{velocity}");
    assert_eq!(game.memory("desired"), Value::Vector((0.0, 6.0).into()));
    assert_eq!(game.memory("status"), Value::from("moving"));
}

#[test]
fn a_script_with_a_movement_and_a_dash_runs() {
    let mut game = TestGame::new(include_str!("../../frozen/scripts/movement_v1.lua"));
    game.ai.set_level(frozen_platformer()).unwrap();
    let body = game.ai.body_for("enemy", ENEMY, (20.0, 0.0)).unwrap().unwrap();
    let movement = *body.movement();
    assert_eq!(
        [
            movement.acceleration,
            movement.braking,
            movement.air_acceleration,
            movement.max_fall,
            movement.jump_cut
        ],
        [60.0, 50.0, 39.0, 18.0, 0.5].map(Some)
    );
    assert_eq!((movement.fall_gravity, movement.air_jumps, movement.step_up), (1.5, 1, 0.25));
    assert_eq!(
        (movement.wall_jump, movement.dash),
        (Some(WallJump::new(7.0, 2.5)), Some(Dash::new(18.0, 0.25)))
    );

    game.frame.bodies[1] = body.with_footing(Footing::Ground);
    let intent = game.tick().unwrap();
    assert!(intent.dash && intent.run.unwrap() < 0.0);
}
