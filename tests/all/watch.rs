//! Hot reload through the real watcher. Each step waits for what it expects, and times nothing.

use std::{
    fs,
    process::{Child, Stdio},
    thread::sleep,
    time::{Duration, Instant},
};

use lurcher::{ScriptWatcher, Scripts};
use serde_json::{Value, json};

use crate::{
    host::state,
    program::{Folder, Ran},
};

fn wait_for<T>(mut ready: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(value) = ready() {
            return value;
        }
        assert!(started.elapsed() < Duration::from_secs(20), "it never happened");
        sleep(Duration::from_millis(10));
    }
}

fn pusher(force: u32) -> String {
    state(&format!("mem.n += 1 me:push(vec({force} + p.force, 0))"))
}

fn scenario(more: &str) -> String {
    format!(
        "(level: \"levels/a.ron\", player: None, enemies: [(name: \"e\", script: \"a\", {more})])"
    )
}

struct Running(Folder, Child);

impl Running {
    fn start(arguments: &str) -> Self {
        let level = ("content/levels/a.ron", "(view: TopDown)");
        let folder =
            Folder::new(&[("scripts/a.lua", &pusher(1)), ("content/a.ron", &scenario("")), level]);
        let mut command =
            folder.command(&format!("run --watch --json --trace trace.jsonl {arguments}"));
        let log = fs::File::create(folder.path("log.txt")).unwrap();
        let child = command.stdout(Stdio::piped()).stderr(log).spawn().unwrap();
        let running = Self(folder, child);
        running.until(|bodies| bodies["e"]["force"][0] == 6.0);
        running
    }

    /// Waits for a tick of which `wanted` holds, and gives it.
    fn until(&self, wanted: impl Fn(&Value) -> bool) -> Value {
        wait_for(|| self.0.trace().pop().filter(|line| wanted(&line["bodies"])))
    }

    fn until_it_says(&self, words: &str) {
        wait_for(|| {
            fs::read_to_string(self.0.path("log.txt")).ok().filter(|log| log.contains(words))
        });
    }
}

#[test]
fn a_save_changes_behavior_a_broken_one_does_not_and_a_good_one_mends_it() {
    let running = Running::start("--seconds 6");
    running.0.write("scripts/a.lua", pusher(2));
    running.until(|bodies| bodies["e"]["force"][0] == 7.0);
    running.0.write("scripts/a.lua", pusher(3).replace("mem.n +=", "mem.n +=="));
    running.until_it_says("scripts/a.lua:3");
    let broken_at = running.until(|_| true)["tick"].as_f64();
    let later =
        running.until(|bodies| bodies["e"]["memory"]["n"].as_f64() > broken_at.map(|t| t + 5.0));
    assert_eq!(later["bodies"]["e"]["force"][0], 7.0);
    running.0.write("scripts/.a.lua.tmp", pusher(4));
    fs::rename(running.0.path("scripts/.a.lua.tmp"), running.0.path("scripts/a.lua")).unwrap();
    running.until(|bodies| bodies["e"]["force"][0] == 9.0);

    let Running(folder, child) = running;
    let result = Ran::from(child.wait_with_output().unwrap()).json();
    assert_eq!(folder.trace()[359]["bodies"]["e"]["memory"]["n"], 360);
    let faults = result["faults"].as_array().unwrap();
    assert_eq!((&result["reloads"], faults.len()), (&json!(2), 1));
    assert_eq!((&faults[0]["enemy"], &faults[0]["line"]), (&json!(null), &json!(3)));
}

#[test]
fn a_saved_scenario_or_level_takes_effect_and_keeps_live_state() {
    let mut running = Running::start("--seconds 30");
    running.0.write("content/a.ron", scenario("mass: oops"));
    running.until_it_says("content/a.ron:1");
    running
        .0
        .write("content/a.ron", scenario("params: {\"force\": 20}), (script: \"a\", at: (0, 90)"));
    let line = running.until(|bodies| bodies["e"]["force"][0] == 21.0 && bodies["a"].is_object());
    let enemy = &line["bodies"]["e"];
    assert_eq!(enemy["memory"]["n"].as_f64(), line["tick"].as_f64().map(|tick| tick + 1.0));
    let wall = enemy["position"][0].as_f64().unwrap() + 20.0;
    running
        .0
        .write("content/levels/a.ron", format!("(walls: [(min: ({wall}, -5), max: (9000, 5))])"));
    running.until(|bodies| bodies["e"]["velocity"][0].as_f64().is_some_and(|speed| speed < 0.0));
    running.1.kill().unwrap();
    running.1.wait().unwrap();
}

#[test]
fn a_games_watcher_gives_one_change_a_save_and_outlives_its_folder() {
    let folder = Folder::new(&[("scripts/a.lua", "0")]);
    let mut watcher = ScriptWatcher::new(folder.path("scripts")).unwrap();
    let text = |scripts: Scripts| scripts.text("a.lua").map(str::to_owned);
    assert_eq!(watcher.changed().and_then(text).unwrap(), "0");
    for save in ["1", "2", "3"] {
        folder.write("scripts/a.lua~", save);
        folder.write("scripts/.#a.lua", save);
        fs::rename(folder.path("scripts/a.lua~"), folder.path("scripts/a.lua")).unwrap();
        assert_eq!(wait_for(|| watcher.changed()).paths().collect::<Vec<_>>(), ["a.lua"]);
    }
    folder.write("scripts/a.lua", "3");
    sleep(Duration::from_millis(1300));
    assert_eq!(watcher.changed(), None);
    for round in ["4", "5"] {
        fs::rename(folder.path("scripts"), folder.path(&format!("old{round}"))).unwrap();
        folder.write("scripts/a.lua", round);
        wait_for(|| watcher.changed().and_then(text).filter(|text| text == round));
    }
}
