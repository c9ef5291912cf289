//! Fighting by the keys, and the sliders of bodies and attacks.

use super::*;

impl Window {
    fn health(&self, name: &str) -> Option<f32> {
        self.session().sandbox.entity(BodyId::from_name(name)).unwrap().health
    }
}

#[test]
fn the_keys_strike_roll_and_parry() {
    let mut window = Window::new();
    window.choose("Scenario", "shield");
    let player = |window: &Window| window.session().sandbox.entities()[0].evasion;
    window.key(Modifiers::NONE, Key::U);
    assert_eq!(&*window.session().sandbox.running_attacks()[0].attack.name, "sword");
    window.ui.run_steps(25);
    window.key(Modifiers::NONE, Key::I);
    assert!(player(&window).is_parrying);
    window.ui.run_steps(15);
    window.key(Modifiers::NONE, Key::K);
    assert!(player(&window).is_untouchable);
}

#[test]
fn the_sliders_of_a_body_take_effect_and_are_saved_to_the_scenario() {
    let mut window = Window::new();
    window.choose("Scenario", "shield");
    window.click("Body");
    window.set(Role::Slider, "health", 7.0);
    window.set(Role::Slider, "block", 45.0);
    assert_eq!(window.health("shieldbearer"), Some(7.0));
    for name in ["health", "block"] {
        window.click(&format!("{name} differs from the file"));
        window.click("Save to the scenario");
    }

    assert!(
        window
            .file("content/shield.ron")
            .contains(r#"respawn: 3, health: 7, fields: {"block": 45})"#)
    );
    window.click("Restart");
    assert_eq!(window.health("shieldbearer"), Some(7.0));
    assert!(window.state().tuning.unsaved_values(&window.session().sandbox).is_empty());
}

#[test]
fn the_slider_of_a_built_in_attack_takes_effect_and_saves_into_a_new_file_of_attacks() {
    let folder = TempDir::new().unwrap();
    let project = Project::copy_built_in(folder.path()).unwrap();
    for file in ["attacks", "game"] {
        fs::remove_file(folder.path().join(format!("content/{file}.ron"))).unwrap();
    }
    let mut window = Window::on(project, folder);
    window.choose("Scenario", "shield");
    window.click("Attacks");
    window.set(Role::Slider, "damage", 4.5);
    window.wait_until(|window| window.health("player") == Some(5.5));

    window.click("damage differs from the file");
    window.click("Save to attacks.ron");
    window.set(Role::Slider, "recovery", 0.3);
    window.click("recovery differs from the file");
    window.click("Save to attacks.ron");

    let mut expected = lurcher::Attacks::built_in().attack("bash").unwrap().clone();
    expected.damage = 4.5;
    expected.recovery = 0.3;
    assert_eq!(
        lurcher::Attacks::parse(&window.file("content/attacks.ron")).unwrap().attacks,
        [expected]
    );
    assert!(window.state().tuning.unsaved_values(&window.session().sandbox).is_empty());

    // A gun is of no use without its projectile.
    window.choose("Attack", "shoot");
    window.set(Role::Slider, "startup", 0.2);
    window.click("startup differs from the file");
    window.click("Save to attacks.ron");
    assert!(
        lurcher::Attacks::parse(&window.file("content/attacks.ron"))
            .unwrap()
            .projectile("bolt")
            .is_some()
    );
}

#[test]
fn the_inspector_shows_why_places_were_ruled_out() {
    let mut window = Window::new();
    window.choose("Scenario", "cover");
    window.ui.run_steps(40);
    window.ui.get_by_label("Place scores");
    window.ui.get_by_label("in view");
}
