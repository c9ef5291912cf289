//! A level that is upside down, or in other units than the game has said, must not pass in silence.

use lurcher::{Config, Footing, Level, Runtime, Scripts, Spawn, View, Wall};

use crate::support::{ENEMY, TestGame, behavior_script};

fn y_down() -> Config {
    Config::default().units_per_meter(16.0).y_down(true)
}

/// Returns a platformer in pixels with a spawn at y = 0, and one wall between these two values of y.
fn level_with_wall(min_y: f32, max_y: f32) -> Level {
    let mut level = Level::new(View::Platformer);
    level.gravity = 480.0;
    level.walls.push(Wall::new((-160.0, min_y), (160.0, max_y)));
    level.spawns.push(Spawn::new((0.0, 0.0)));
    level
}

#[test]
fn a_level_whose_spawns_hang_under_its_floor_gets_a_note() {
    let notes = |level| {
        let mut ai = Runtime::new(y_down()).unwrap();
        ai.set_level(level).unwrap();
        ai.take_diagnostics().into_iter().map(|note| note.message).collect::<Vec<_>>()
    };
    assert_eq!(notes(level_with_wall(0.0, 16.0)), [""; 0]);
    assert_eq!(
        notes(level_with_wall(-16.0, 0.0)),
        [
            "the level looks upside down: 1 of its spawns, nodes and ladders hang under a wall, and 0 stand on one"
        ]
    );
}

#[test]
fn a_walker_that_stands_on_a_ceiling_gets_a_note() {
    let script = behavior_script("", "function e.states.run(me) me:follow(vec(5, 0)) end");
    let mut game = TestGame::with_scripts(Scripts::new().with("enemy", &script), y_down());
    let mut level = level_with_wall(-16.0, 0.0);
    level.spawns.clear();
    game.ai.set_level(level).unwrap();
    game.frame.bodies = vec![game.ai.body(ENEMY, (0.0, 0.0)).with_footing(Footing::Ground)];
    let notes = game.ticks(6).take_messages();
    assert!(notes.iter().any(|note| note.ends_with("so the level looks upside down")), "{notes:?}");
}

#[test]
fn a_wall_given_by_its_lower_left_corner_is_refused_with_the_reason() {
    let mut ai = Runtime::new(y_down()).unwrap();
    let in_level = ai.set_level(level_with_wall(16.0, 0.0)).unwrap_err();
    let as_door = ai.set_wall(1, Wall::new((0.0, 16.0), (16.0, 0.0))).unwrap_err();
    for refusal in [in_level, as_door] {
        assert!(refusal.to_string().contains("with y down it is the top left corner"), "{refusal}");
    }
}

#[test]
fn a_level_from_the_runtime_goes_back_only_in_its_own_units() {
    let mut ai = Runtime::new(y_down()).unwrap();
    ai.set_level(level_with_wall(0.0, 16.0)).unwrap();
    let (in_meters, in_pixels) = (ai.level().clone(), ai.level_in_units());

    assert!(ai.set_level(in_meters.clone()).unwrap_err().to_string().contains("upside down"));
    assert!(
        ai.set_level_in_meters(in_pixels.clone())
            .unwrap_err()
            .to_string()
            .contains("use `set_level`")
    );
    ai.set_level(in_pixels).unwrap();
    assert_eq!(*ai.level(), in_meters);
    ai.set_level_in_meters(in_meters).unwrap();
}

#[test]
#[cfg(feature = "project")]
fn a_level_from_a_file_is_not_taken_to_be_in_the_games_units() {
    let from_disk = Level::read("content/levels/arena.ron").unwrap();
    let from_text = Level::parse("(walls: [(min: (0, 1), max: (4, 2))])").unwrap();
    for level in [from_disk, from_text] {
        let refusal = Runtime::new(Config::default().y_down(true))
            .unwrap()
            .set_level(level.clone())
            .unwrap_err();
        assert!(
            refusal
                .to_string()
                .contains("upside down in the game's units: use `set_level_in_meters`")
        );
        Runtime::new(Config::default()).unwrap().set_level(level).unwrap();
    }
}
