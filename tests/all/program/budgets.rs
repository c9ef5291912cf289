//! A replay spends a call's budget exactly as the recorded run did.

use lurcher::{Config, Limits, Scripts};

use crate::support::{TempFolder, TestGame, every_builtin_script, state_script};

#[test]
fn why_agrees_with_the_run_on_every_builtin() {
    let folder = TempFolder::new(&[
        ("scripts/e.lua", &every_builtin_script()),
        ("content/s.ron", "(enemies: [(script: \"e\", at: (9, 0))])"),
    ]);
    folder.run("run s --seconds 0.2 --record s.rec").assert_exit(0, &[]);
    for tick in 0..12 {
        let replay = format!("replay s.rec --why e --at {}", f64::from(tick) / 60.0);
        folder.run(&replay).assert_exit(0, &["Every tick came out as it was recorded."]);
    }
}

#[test]
fn a_recording_plays_under_the_limits_of_its_game() {
    let (folder, mut limits) = (TempFolder::new(&[]), Limits::default());
    limits.call_steps = 400_000;
    let script = state_script("for _ = 1, 300000 do end mem.n += 1");
    let mut game = TestGame::with_scripts(
        Scripts::new().with("enemy", &script),
        Config::default().limits(limits),
    );
    game.ai.start_recording(std::fs::File::create(folder.path("game.rec")).unwrap()).unwrap();
    game.ticks(2).ai.stop_recording().unwrap();
    folder
        .run("replay game.rec --why 1 --at 0.25")
        .assert_exit(0, &["Every tick came out", "mem.n went from 1 to 2"]);
}

#[test]
fn a_divergence_names_its_cause_and_not_the_platform() {
    let (folder, mut limits) = (TempFolder::new(&[]), Limits::default());
    limits.call_steps = 100_000_000;
    let script = state_script("for _ = 1, 4000000 do end mem.n += 1");
    let mut game = TestGame::with_scripts(
        Scripts::new().with("enemy", &script),
        Config::default().limits(limits),
    );
    game.ai.start_recording(std::fs::File::create(folder.path("game.rec")).unwrap()).unwrap();
    game.ticks(1).ai.stop_recording().unwrap();
    let output = folder.run("replay game.rec");
    output.assert_exit(1, &["It diverged at tick 0. The game had raised a limit"]);
    assert!(!output.stdout.contains("platform"));
}
