//! Saves and inspects the example game `brawl`, with no window.

use lurcher::{Runtime, Scripts, Snapshot, Value};

use crate::support::brawl::{World, glue, play};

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
