//! The example game, with no window.

#[allow(dead_code, reason = "the window uses the rest")]
#[path = "../../examples/brawl/glue.rs"]
mod glue;
#[path = "../../examples/brawl/world.rs"]
mod world;

use std::{fs, path::absolute};

use lurcher::{Runtime, Scripts, Snapshot, Value};
use world::World;

use crate::program::Folder;

/// At 30 to 140 frames a second. Gives who was hit.
fn play(ai: &mut Runtime, world: &mut World, frames: usize) -> Vec<u64> {
    let mut hit = Vec::new();
    for dt in [0.007, 0.016, 0.033].into_iter().cycle().take(frames) {
        world.step(dt);
        glue::think(ai, world, dt).unwrap();
        hit.extend(world.hits.iter().map(|(whom, _)| *whom));
    }
    hit
}

#[test]
fn brutes_hit_both_players_and_the_recording_opens_in_the_stock_program() {
    let (folder, mut ai) = (Folder::new(&[]), glue::start().unwrap());
    ai.start_recording(fs::File::create(folder.path("a.rec")).unwrap()).unwrap();
    let hit = play(&mut ai, &mut World::default(), 600);
    assert!(hit.contains(&1) && hit.contains(&2), "{hit:?}");
    ai.stop_recording().unwrap();
    let replayed = folder.run("replay a.rec --json").json();
    assert!(replayed["ticks"] == 600 && replayed["diverged_at"].is_null(), "{replayed}");
    folder.run("replay a.rec --why 3 --at 0.1").expect(0, &["brute.lua", "avoid_walls"]);
    for command in ["check", "test"] {
        folder.run_on(command, absolute("examples/brawl").unwrap()).expect(0, &[]);
    }
}

#[test]
fn a_saved_game_outlasts_an_update_of_its_script() {
    let (mut ai, mut world) = (glue::start().unwrap(), World::default());
    play(&mut ai, &mut world, 400);
    let swings = |ai: &Runtime| {
        ai.minds()
            .map(|(_, mind)| mind.memory_slot("swings").unwrap().as_number().unwrap())
            .sum::<f64>()
    };
    let (before, saved) = (swings(&ai), serde_json::to_string(&(&world, ai.snapshot())).unwrap());

    let scripts = Scripts::read("examples/brawl/scripts").unwrap();
    let update = scripts
        .text("brute.lua")
        .unwrap()
        .replace("swings = 0", "anger = 7, swings = 0")
        .replace("approach", "stalk");
    let mut ai = glue::start().unwrap();
    ai.load(&scripts.with("brute", &update)).unwrap();
    let (mut world, minds): (World, Snapshot) = serde_json::from_str(&saved).unwrap();
    ai.restore(&minds).unwrap();
    assert!(before > 0.0 && swings(&ai) == before);
    assert_eq!(ai.inspect(3).unwrap().memory_slot("anger"), Some(&Value::from(7)));
    assert!(!play(&mut ai, &mut world, 400).is_empty());
}

#[test]
fn the_glue_is_under_fifty_lines_of_code() {
    let lines = include_str!("../../examples/brawl/glue.rs").lines().map(str::trim);
    assert!(lines.filter(|line| !line.is_empty() && !line.starts_with("//")).count() < 50);
}

#[cfg(feature = "inspector")]
#[test]
fn the_embedded_inspector_shows_the_chosen_enemy_and_applies_an_edit() {
    use egui_kittest::{Harness, kittest::Queryable};
    let (mut ai, mut world) = (glue::start().unwrap(), World::default());
    play(&mut ai, &mut world, 2);
    ai.set_param(4, "reach", 3).unwrap();
    let frame = lurcher::Frame::new(0.1);
    let mut window =
        Harness::new_ui_state(|ui, ai| _ = lurcher::inspector::show(ui, ai, &frame), ai);
    for label in ["Enemy", "#4, brute", "Reset reach to 2"] {
        window.get_all_by_label(label).next().unwrap().click();
        window.run();
    }
    assert!(!window.state().inspect(4).unwrap().is_set("reach"));
}
