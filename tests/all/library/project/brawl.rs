//! Saves and inspects the example game `brawl`, with no window.

use lurcher::{Event, Frame, Runtime, Scripts, Snapshot, Value};

use crate::support::{
    brawl::{World, glue, play},
    state_script,
};

#[test]
fn a_saved_game_outlasts_an_update_of_its_script() {
    let (mut ai, mut world) = (glue::start().unwrap(), World::default());
    play(&mut ai, &mut world, 400);
    let swings = |ai: &Runtime| {
        ai.minds().filter_map(|(_, mind)| mind.memory_slot("swings")?.as_number()).sum::<f64>()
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
fn the_game_performs_the_shamans_shots_attack_and_requests_in_pixels() {
    const SHAMAN: u64 = 5;
    let (mut ai, mut world) = (glue::start().unwrap(), World::default());
    play(&mut ai, &mut world, 1);
    // The brutes would shove the players about.
    ai.load(&Scripts::read("examples/brawl/scripts").unwrap().with("brute", &state_script("")))
        .unwrap();
    world.fighters[0].at = (100.0, 100.0).into();
    world.fighters[4].at = (400.0, 100.0).into();
    world.fighters[1].at = (900.0, 550.0).into();

    // It casts at 2.5 s, and 150 frames are 2.8 s. A spark flies at 8 m/s, which is 256 pixels.
    assert_eq!(play(&mut ai, &mut world, 150), [0; 0]);
    let speeds: Vec<_> =
        world.flights.iter().map(|flight| flight.projectile.velocity.length().round()).collect();
    assert_eq!(speeds, [256.0, 256.0, 256.0, 256.0, 256.0, 96.0]);
    assert_eq!(ai.inspect(world.flights[5].id).unwrap().owner(), Some(SHAMAN.into()));
    assert_eq!(play(&mut ai, &mut world, 60), [1]);

    // Its attack reaches 3 m, which is 96 pixels, and hits once in 0.6 to 0.7 s.
    world.flights.clear();
    world.fighters[0].at = (400.0 - 96.0 - 10.0, 100.0).into();
    world.fighters[0].velocity = (0.0, 0.0).into();
    assert_eq!(play(&mut ai, &mut world, 30), [0; 0]);
    assert_eq!(play(&mut ai, &mut world, 30), [1]);

    let mut hit = Frame::new(0.01).with_body(glue::body(&ai, &world.fighters[4]));
    hit.events.push(Event::new(SHAMAN, "hit"));
    ai.tick(&hit).unwrap();
    play(&mut ai, &mut world, 3);
    assert!(world.fighters[4].is_invulnerable);
    play(&mut ai, &mut world, 33);
    let [.., shaman, imp] = &world.fighters[..] else { panic!() };
    assert_eq!(
        (shaman.is_invulnerable, shaman.at.x.round(), &*imp.role),
        (false, 400.0 + 192.0, "imp")
    );
    play(&mut ai, &mut world, 170);
    assert_eq!(world.fighters.len(), 5);
}

#[cfg(feature = "inspector")]
#[test]
fn the_embedded_inspector_shows_the_chosen_enemy_and_applies_an_edit() {
    use egui_kittest::{Harness, kittest::Queryable};
    let (mut ai, mut world) = (glue::start().unwrap(), World::default());
    play(&mut ai, &mut world, 2);
    ai.set_param(4, "reach", 3).unwrap();
    let frame = Frame::new(0.1);
    let mut window =
        Harness::new_ui_state(|ui, ai| _ = lurcher::inspector::show(ui, ai, &frame), ai);
    for label in ["Enemy", "#4, brute", "Reset reach to 2"] {
        window.get_all_by_label(label).next().unwrap().click();
        window.run();
    }
    assert!(!window.state().inspect(4).unwrap().is_set("reach"));
}
