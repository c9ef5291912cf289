//! `--executor`, and the share of calls that are batched.

use std::fs;

use crate::support::TempFolder;

#[test]
fn every_built_in_scenario_has_the_same_trace_and_hash_with_each_executor() {
    let folder = TempFolder::new(&[]);
    let mut compared = 0;
    for file in fs::read_dir("content").unwrap().map(|entry| entry.unwrap().path()) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        if !file.is_file() || ["game", "attacks"].contains(&name) {
            continue;
        }
        let seconds = if name == "horde" { 0.25 } else { 5.0 };
        let play = |options: &str| {
            let result = folder
                .run(&format!(
                    "run {name} --seconds {seconds} --trace trace.jsonl --json {options}"
                ))
                .json();
            (result, fs::read(folder.path("trace.jsonl")).unwrap())
        };

        let (in_luau, luau_trace) = play("--executor luau");
        let (batched, trace) = play("--threads 3");
        assert_eq!(in_luau["batched"], 0.0, "{name}");
        assert_eq!(
            (&batched["hash"], &batched["faults"]),
            (&in_luau["hash"], &in_luau["faults"]),
            "{name}"
        );
        assert!(!trace.is_empty() && trace == luau_trace, "{name}");
        compared += 1;
    }
    assert!(compared > 30, "{compared}");
}

#[test]
fn nine_calls_in_ten_are_batched_in_the_crowds() {
    let folder = TempFolder::new(&[]);
    for name in ["horde", "flock", "maze"] {
        let batched = folder.run(&format!("run {name} --seconds 5 --json")).json()["batched"]
            .as_f64()
            .unwrap();
        assert!((0.9..=1.0).contains(&batched), "{name}: {batched}");
    }
    folder.run("run --executor quick").assert_exit(2, &["batch, luau"]);
}
