//! The Tests and Sweep tabs.

use super::*;

/// Opens a project whose only scenario has one hunter, and expects nothing.
fn duel() -> Window {
    let folder = TempDir::new().unwrap();
    for (path, text) in [
        ("scripts/hunter.lua", include_str!("../../../../scripts/hunter.lua")),
        ("content/a.ron", r#"(enemies: [(script: "hunter", at: (6, 0), jitter: 1)])"#),
    ] {
        fs::create_dir(folder.path().join(path).parent().unwrap()).unwrap();
        fs::write(folder.path().join(path), text).unwrap();
    }
    Window::on(Project::at(folder.path()), folder)
}

#[test]
fn play_becomes_a_test_that_passes_and_then_fails_after_a_bad_save() {
    let mut window = duel();
    window.ui.key_down(Key::D);
    window.ui.run_steps(10);
    window.ui.key_up(Key::D);
    window.ui.run_steps(70);
    window.show(Pane::Tests);
    window.click("Make a test of this play");
    let ticks = window.state().world().ticks();
    let hash = window.state().world().hash();
    window.fill("Name", "mine");
    window.click("Create");
    assert!(
        window.text().contains("Caught(within: ") && window.text().contains(r#"state: "recover""#),
        "{}",
        window.text()
    );
    let mut again = Session::open(
        Project::built_in().paths_for(lurcher::project::Location::disk(
            window.folder.path().join("content/mine.ron"),
        )),
        SessionOptions::default(),
    )
    .unwrap()
    .sandbox;
    for _ in 0..ticks {
        again.step(Default::default()).unwrap();
    }
    assert_eq!(again.hash(), hash);
    window.wait_until(|window| window.ui.query_by_label("1 passed, 0 failed").is_some());

    fs::write(
        window.script(),
        window.file("scripts/hunter.lua").replace("if not player then", "do"),
    )
    .unwrap();
    window.wait_until(|window| window.ui.query_by_label("0 passed, 1 failed").is_some());
    window.click("Replay mine");
    window.wait_until(|window| window.state().playback.timeline.progress().is_none());
    assert!(!window.state().source.can_edit_scenario() && window.state().world().ticks() > 30);
}

#[test]
fn a_sweep_is_charted_and_one_of_its_runs_opens_as_a_replay() {
    let mut window = duel();
    window.show(Pane::Sweep);
    window.fill("Vary", "forse=0,20");
    window.click("Run the sweep");
    window.ui.get_by_label_contains("did you mean `force`?");
    window.fill("Vary", "force=0,20");
    window.set(Role::SpinButton, "Seeds", 3.0);
    window.click("Run the sweep");
    window
        .wait_until(|window| window.ui.query_by_label_contains("force=0: 0 of 3 caught").is_some());
    window.set(Role::SpinButton, "row", 1.0);
    window.set(Role::SpinButton, "seed", 2.0);
    window.ui.get_by_label_contains("force=20: 3 of 3 caught");
    window.click("Replay this run");
    assert_eq!(
        (window.state().runtime().seed(), window.mind("hunter").param("force")),
        (2, Some(&20.into()))
    );
}
