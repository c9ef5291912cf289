//! Tests of balls among tiles, from above.

use super::*;
use lurcher::{Tile, record::RuntimeCommand};

/// Starts a sandbox with a row of 40 solid tiles whose top is at y = 0, and an enemy that runs `code`.
fn along_a_wall(enemy: &str, code: &str) -> Sandbox {
    let level = format!("tiles: (top_left: (0, 0), tile_size: 1, rows: [{:?}])", "#".repeat(40));
    let fields = format!(r#"player: (at: (0, 50)), enemies: [(script: "test", {enemy})]"#);
    play(&level, &fields, code)
}

fn set_tile(sandbox: &mut Sandbox, column: i32, tile: Tile) {
    sandbox.change(SandboxChange::Runtime(RuntimeCommand::Tile(column, 0, tile)));
}

#[test]
fn a_ball_that_is_pressed_against_tiles_slides_along_them_without_a_bump() {
    let mut sandbox = along_a_wall("at: (1, 0.5), radius: 0.5", "me:push(vec(12, -30))");
    for _ in 0..280 {
        let position = sandbox.run(1).at("test");
        assert!((position.y - 0.5).abs() < 0.02, "{position}");
    }
    // Its top speed is its force divided by its drag.
    let body = &sandbox.named("test").body;
    assert!(body.position.x > 30.0 && (body.velocity.x - 8.0).abs() < 0.05, "{body:?}");
}

#[test]
fn a_fast_ball_does_not_pass_between_two_tiles() {
    let mut sandbox = along_a_wall("at: (8, 5), radius: 0.2, velocity: (0, -300)", "");
    assert!(!sandbox.until(30, |sandbox| sandbox.at("test").y < 0.0));
}

#[test]
fn a_ball_passes_a_tile_once_it_is_dug_and_dies_on_a_hazard() {
    for (tile, survives) in [(Tile::Empty, true), (Tile::Hazard, false)] {
        let mut sandbox = along_a_wall("at: (8.5, 1), radius: 0.4", "me:push(vec(0, -12))");
        assert!(!sandbox.until(60, |sandbox| sandbox.at("test").y < 0.0));
        set_tile(&mut sandbox, 8, tile);
        let has_ended =
            |sandbox: &Sandbox| sandbox.at("test").y < -2.0 || !sandbox.named("test").life.is_alive;
        assert!(sandbox.until(120, has_ended));
        assert_eq!(sandbox.named("test").life.is_alive, survives);
    }
}
