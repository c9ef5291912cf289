//! `run --watch`, through the real file watcher. Each step waits for what it expects, and times
//! nothing.

use std::{
    fs,
    process::{Child, Stdio},
};

use serde_json::{Value, json};

use crate::{
    program::runner::RunOutput,
    support::{TempFolder, state_script, wait_for},
};

/// Returns a script that counts its ticks in `mem.n`, and pushes along x with `force` plus its
/// param of 5.
fn pusher(force: u32) -> String {
    state_script(&format!("mem.n += 1 me:push(vec({force} + p.force, 0))"))
}

/// Returns a scenario whose enemy `e` has the extra fields `more`.
fn scenario(more: &str) -> String {
    format!(
        "(level: \"levels/a.ron\", player: None, enemies: [(name: \"e\", script: \"a\", {more})])"
    )
}

/// A `lurcher run --watch` that is under way.
struct WatchedRun {
    folder: TempFolder,
    child: Child,
}

impl WatchedRun {
    /// Starts the program with these extra arguments, and waits until the enemy is pushing.
    fn start(arguments: &str) -> Self {
        let level = ("content/levels/a.ron", "(view: TopDown)");
        let folder = TempFolder::new(&[
            ("scripts/a.lua", &pusher(1)),
            ("content/a.ron", &scenario("")),
            level,
        ]);
        let mut command =
            folder.command(&format!("run --watch --json --trace trace.jsonl {arguments}"));
        let log = fs::File::create(folder.path("log.txt")).unwrap();
        let child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let run = Self { folder, child };
        run.wait_for_tick(|bodies| bodies["e"]["force"][0] == 6.0);
        run
    }

    /// Waits until `wanted` holds for the bodies in the latest line of the trace, and returns that
    /// line.
    fn wait_for_tick(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        wait_for(|| self.folder.trace().pop().filter(|line| wanted(&line["bodies"])))
    }

    /// Waits until the program has written `text` to its standard error.
    fn wait_for_message(&self, text: &str) {
        wait_for(|| {
            fs::read_to_string(self.folder.path("log.txt")).ok().filter(|log| log.contains(text))
        });
    }
}

#[test]
fn a_save_changes_behavior_a_broken_one_does_not_and_a_good_one_mends_it() {
    let run = WatchedRun::start("--seconds 6");
    run.folder.write("scripts/a.lua", pusher(2));
    run.wait_for_tick(|bodies| bodies["e"]["force"][0] == 7.0);
    run.folder.write("scripts/a.lua", pusher(3).replace("mem.n +=", "mem.n +=="));
    run.wait_for_message("scripts/a.lua:3");
    let broken_at = run.wait_for_tick(|_| true)["tick"].as_f64();
    let later = run
        .wait_for_tick(|bodies| bodies["e"]["memory"]["n"].as_f64() > broken_at.map(|t| t + 5.0));
    assert_eq!(later["bodies"]["e"]["force"][0], 7.0);
    run.folder.write("scripts/.a.lua.tmp", pusher(4));
    fs::rename(run.folder.path("scripts/.a.lua.tmp"), run.folder.path("scripts/a.lua")).unwrap();
    run.wait_for_tick(|bodies| bodies["e"]["force"][0] == 9.0);

    let WatchedRun { folder, child } = run;
    let result = RunOutput::from(child.wait_with_output().unwrap()).json();
    assert_eq!(folder.trace()[359]["bodies"]["e"]["memory"]["n"], 360);
    let faults = result["faults"].as_array().unwrap();
    assert_eq!((&result["reloads"], faults.len()), (&json!(2), 1));
    assert_eq!((&faults[0]["enemy"], &faults[0]["line"]), (&json!(null), &json!(3)));
}

#[test]
fn a_saved_scenario_or_level_takes_effect_and_keeps_live_state() {
    let mut run = WatchedRun::start("--seconds 30");
    run.folder.write("content/a.ron", scenario("mass: oops"));
    run.wait_for_message("content/a.ron:1");
    run.folder
        .write("content/a.ron", scenario("params: {\"force\": 20}), (script: \"a\", at: (0, 90)"));
    let line =
        run.wait_for_tick(|bodies| bodies["e"]["force"][0] == 21.0 && bodies["a"].is_object());
    let enemy = &line["bodies"]["e"];
    assert_eq!(enemy["memory"]["n"].as_f64(), line["tick"].as_f64().map(|tick| tick + 1.0));
    let wall = enemy["position"][0].as_f64().unwrap() + 20.0;
    run.folder
        .write("content/levels/a.ron", format!("(walls: [(min: ({wall}, -5), max: (9000, 5))])"));
    run.wait_for_tick(|bodies| {
        bodies["e"]["velocity"][0].as_f64().is_some_and(|speed| speed < 0.0)
    });
    run.child.kill().unwrap();
    run.child.wait().unwrap();
}

#[test]
fn a_saved_file_of_attacks_takes_effect_and_a_broken_one_leaves_the_last_good_one_playing() {
    let attacks = |damage: &str| {
        format!(
            "(attacks: [(name: \"slash\", recovery: 0.1,\ndamage: {damage}, shape: Circle(radius: 1e5))])"
        )
    };
    let mut run = WatchedRun::start("--seconds 60");
    run.folder.write("content/a.ron", scenario("").replace("None", "(health: 1e6, at: (0, 50))"));
    run.folder.write("content/attacks.ron", attacks("1000"));
    run.folder.write("scripts/a.lua", state_script("me:act('slash')"));
    let wait_for_a_hit_below = |health: f64| {
        let health_in = |bodies: &Value| bodies["player"]["health"].as_f64();
        health_in(&run.wait_for_tick(|bodies| health_in(bodies).is_some_and(|now| now < health))["bodies"]).unwrap()
    };
    wait_for_a_hit_below(1e6);

    run.folder.write("content/attacks.ron", attacks("-1"));
    run.wait_for_message("content/attacks.ron:2");
    let health = wait_for_a_hit_below(wait_for_a_hit_below(1e6) - 2500.0);
    assert_eq!(health % 1000.0, 0.0);

    run.folder.write("content/attacks.ron", attacks("0.5"));
    run.wait_for_tick(|bodies| {
        bodies["player"]["health"].as_f64().is_some_and(|now| now.fract() == 0.5)
    });
    run.child.kill().unwrap();
    run.child.wait().unwrap();
}
