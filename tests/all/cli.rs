//! `run`, `check`, and the program with no command.

use serde_json::json;

use crate::{host::state, program::Folder};

const EXAMPLE: &str = r#"(
    version: 1,
    player: (at: (0, 0), pilot: Timeline([(time: 0, stick: (3, 0)), (time: 0.1, stick: (0, 1))])),
    enemies: [
        (name: "red", script: "hunter", at: (10, 0), mass: 2, params: {"force": 20, "mode": "intent"}),
        (name: "pack", script: "hunter", at: (0, 30), count: 3),
    ],
)"#;

#[test]
fn the_trace_shows_each_tick_after_deciding_and_before_moving() {
    let folder = Folder::new(&[("a.ron", EXAMPLE)]);
    let result = folder.run("run a.ron --seconds 0.51 --json --trace trace.jsonl").json();
    assert_eq!(
        (&result["ticks"], &result["catches"], &result["first_catch"]),
        (&json!(31), &json!(0), &json!(null))
    );
    assert!(result["think_ns"]["p99"].as_u64() >= result["think_ns"]["p50"].as_u64());
    let trace = folder.trace();
    assert_eq!((trace.len(), &trace[0]["tick"]), (31, &json!(0)));
    let red = json!({
        "position": [10.0, 0.0], "velocity": [0.0, 0.0], "state": "hunt", "memory": { "punches": 0 },
        "aim": [2.0, 0.0], "force": [-20.0, 0.0], "impulse": [0.0, 0.0], "goal": null, "scores": {},
    });
    for (field, value) in red.as_object().unwrap() {
        assert_eq!(&trace[0]["bodies"]["red"][field], value, "{field}");
    }
    let sticks = [5, 6].map(|tick| trace[tick]["bodies"]["player"]["stick"].clone());
    assert_eq!(sticks, [json!([1.0, 0.0]), json!([0.0, 1.0])]);
}

#[test]
fn set_reaches_everyone_a_group_or_one_enemy() {
    let folder = Folder::new(&[("a.ron", EXAMPLE)]);
    let sets = "--set force=3 --set pack.force=4 --set pack.2.force=5 --set mass=7 --set red.mode=position";
    folder.run(&format!("run a.ron --seconds 0.02 --trace trace.jsonl {sets}")).expect(0, &[]);
    let bodies = &folder.trace()[0]["bodies"];
    let force = |name: &str| {
        let [x, y] = [0, 1].map(|axis| bodies[name]["force"][axis].as_f64().unwrap());
        x.hypot(y).round()
    };
    assert_eq!(["red", "pack.1", "pack.2"].map(force), [3.0, 4.0, 5.0]);
    assert_eq!((&bodies["red"]["mass"], &bodies["player"]["mass"]), (&json!(7.0), &json!(1.0)));
    assert_eq!(bodies["red"]["aim"], json!([0.0, 0.0]));
}

#[test]
fn bad_usage_exits_2_and_says_why() {
    let folder = Folder::new(&[("a.ron", EXAMPLE)]);
    for (arguments, words) in [
        ("run a.ron --set forse=1", "did you mean `force`?"),
        ("run a.ron --set force=201", "from 0 to 200"),
        ("run a.ron --set force=NaN", "not NaN"),
        ("run a.ron --set mass=0", "`mass` must be"),
        ("run a.ron --set rde.force=1", "did you mean `red`?"),
        ("run a.ron --set pack.4.force=1", "no body is named `pack.4`"),
        ("run a.ron --set force", "NAME=VALUE"),
        ("run a.ron --seconds -1", "from 0 to"),
        ("run a.ron --scripts nowhere", "nowhere"),
        ("run a.ron --trace a.ron", "not written over"),
        ("run a.ron --trace no/such/folder", "cannot be written"),
        ("run hnut", "did you mean `hunt`?"),
        ("run missing.ron", "missing.ron"),
        ("missing.ron", "missing.ron"),
        ("check missing", "no such file"),
    ] {
        folder.run(arguments).expect(2, &[words]);
    }
}

#[test]
fn the_same_seed_gives_the_same_hash_in_two_processes() {
    let script =
        state("mem.t[me:nearest('enemy')] = 1 me:push(vec(math.random(-50, 50), math.random()))");
    let scenario = "(enemies: [(script: \"drunk\", count: 30)])";
    let folder = Folder::new(&[("scripts/drunk.lua", &script), ("content/a.ron", scenario)]);
    let hash =
        |seed| folder.run(&format!("run --seconds 2 --json --seed {seed}")).json()["hash"].clone();
    assert_eq!(hash(5), hash(5));
    assert_ne!(hash(5), hash(6));
}

#[test]
fn a_fault_exits_1_with_an_entry_for_each_parked_enemy() {
    let script = state("print('hi\\27[2J') error('oops')");
    let scenario = "(enemies: [(name: \"pack\", script: \"bad\", count: 2)])";
    let folder = Folder::new(&[("scripts/bad.lua", &script), ("content/a.ron", scenario)]);
    let ran = folder.run("run content/a.ron --json");
    ran.expect(1, &["[pack.1] hi\\u001b[2J"]);
    let faults = ran.json()["faults"].as_array().unwrap().clone();
    let mut enemies: Vec<_> = faults.iter().map(|fault| fault["enemy"].as_str().unwrap()).collect();
    enemies.sort_unstable();
    assert_eq!(enemies, ["pack.1", "pack.2"]);
    let fault = [&faults[0]["file"], &faults[0]["line"], &faults[0]["message"]];
    assert_eq!(fault, [&json!("scripts/bad.lua"), &json!(3), &json!("oops")]);
}

#[test]
fn a_broken_script_stops_a_run_only_if_it_is_needed() {
    let folder = Folder::new(&[
        ("scripts/good.lua", &state("")),
        ("scripts/broken.lua", "\nlocal = 1"),
        ("content/good.ron", "(enemies: [(script: \"good\")])"),
        ("content/broken.ron", "(enemies: [(script: \"broken\")])"),
    ]);
    folder.run("run good").expect(0, &["scripts/broken.lua:2"]);
    folder.run("run broken").expect(2, &["scripts/broken.lua:2"]);
    folder.run("check content/good.ron").expect(0, &["0 problems"]);
    folder.run("check scripts/good.lua").expect(0, &["0 problems"]);
    folder.run("check scripts/broken.lua").expect(1, &["1 problem"]);
}

#[test]
fn check_reports_every_problem_of_a_project() {
    let folder = Folder::new(&[
        ("scripts/a.lua", "local = 1"),
        ("scripts/lib/b.lua", "\nreturn {"),
        ("scripts/.#a.lua", "an editor's lock"),
        ("content/one.ron", "(\nenemies: [(script: \"nobody\")],\nlevel: \"gone.ron\")"),
        ("content/levels/unused.ron", "(\n\nwalls: [(min: (1, 1), max: (0, 0))])"),
    ]);
    let ran = folder.run("check --json");
    let place = |problem: &serde_json::Value| {
        format!("{}:{}", problem["file"].as_str().unwrap(), problem["line"])
    };
    let places: Vec<_> = ran.json()["problems"].as_array().unwrap().iter().map(place).collect();
    let expected = [
        "scripts/a.lua:1",
        "scripts/lib/b.lua:2",
        "content/levels/unused.ron:3",
        "content/one.ron:2",
        "content/one.ron:3",
    ];
    assert_eq!((ran.code, places), (1, expected.map(str::to_owned).to_vec()));
}

#[test]
fn the_built_in_files_check_and_run_anywhere() {
    let folder = Folder::new(&[]);
    folder.run("check").expect(0, &["built-in", "0 problems"]);
    for file in std::fs::read_dir("content").unwrap().map(|entry| entry.unwrap().path()) {
        if file.is_file() && !file.ends_with("game.ron") {
            let name = file.file_stem().unwrap().to_str().unwrap();
            folder
                .run(&format!("run {name} --seconds 3"))
                .expect(0, &["<built-in>", "faults    0"]);
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_display_it_says_so_and_runs_the_default_scenario() {
    Folder::new(&[]).run("").expect(0, &["no display", "hunt.ron", "600 ticks"]);
}

#[test]
fn check_finds_a_slip_in_a_branch_that_a_run_never_takes() {
    let script = state("if me.time > 999 then me:push(vec(p.forse, 0)) end");
    let folder = Folder::new(&[
        ("scripts/a.lua", &script),
        ("content/a.ron", r#"(enemies: [(script: "a")])"#),
    ]);
    folder.run("run").expect(0, &[]);
    for target in ["", "scripts/a.lua", "content/a.ron"] {
        folder
            .run(&format!("check {target}"))
            .expect(1, &["a.lua:3:37", "did you mean `force`?", "1 problem"]);
    }
}
