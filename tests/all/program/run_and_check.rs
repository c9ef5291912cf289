//! The commands `run` and `check`, and the program with no command.

use serde_json::json;

use crate::support::{TempFolder, state_script};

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
    let folder = TempFolder::new(&[("a.ron", EXAMPLE)]);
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
    let folder = TempFolder::new(&[("a.ron", EXAMPLE)]);
    let sets = "--set force=3 --set pack.force=4 --set pack.2.force=5 --set mass=7 --set red.mode=position";
    folder.run(&format!("run a.ron --seconds 0.02 --trace trace.jsonl {sets}")).assert_exit(0, &[]);
    let bodies = &folder.trace()[0]["bodies"];
    let force = |name: &str| {
        let [x, y] = [0, 1].map(|axis| bodies[name]["force"][axis].as_f64().unwrap());
        libm::hypot(x, y).round()
    };
    assert_eq!(["red", "pack.1", "pack.2"].map(force), [3.0, 4.0, 5.0]);
    assert_eq!((&bodies["red"]["mass"], &bodies["player"]["mass"]), (&json!(7.0), &json!(1.0)));
    assert_eq!(bodies["red"]["aim"], json!([0.0, 0.0]));
}

#[test]
fn bad_usage_exits_2_and_says_why() {
    let folder = TempFolder::new(&[("a.ron", EXAMPLE)]);
    for (arguments, expected) in [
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
        folder.run(arguments).assert_exit(2, &[expected]);
    }
}

#[test]
fn the_same_seed_gives_the_same_hash_in_two_processes() {
    let script = state_script(
        "mem.t[me:nearest('enemy')] = 1 me:push(vec(math.random(-50, 50), math.random()))",
    );
    let scenario = "(enemies: [(script: \"drunk\", count: 30)])";
    let folder = TempFolder::new(&[("scripts/drunk.lua", &script), ("content/a.ron", scenario)]);
    let hash =
        |seed| folder.run(&format!("run --seconds 2 --json --seed {seed}")).json()["hash"].clone();
    assert_eq!(hash(5), hash(5));
    assert_ne!(hash(5), hash(6));
}

#[test]
fn a_fault_exits_1_with_an_entry_for_each_parked_enemy() {
    let script = state_script("print('hi\\27[2J') error('oops')");
    let scenario = "(enemies: [(name: \"pack\", script: \"bad\", count: 2)])";
    let folder = TempFolder::new(&[("scripts/bad.lua", &script), ("content/a.ron", scenario)]);
    let output = folder.run("run content/a.ron --json");
    output.assert_exit(1, &["[pack.1] hi\\u001b[2J"]);
    let faults = output.json()["faults"].as_array().unwrap().clone();
    let mut enemies: Vec<_> = faults.iter().map(|fault| fault["enemy"].as_str().unwrap()).collect();
    enemies.sort_unstable();
    assert_eq!(enemies, ["pack.1", "pack.2"]);
    let fault = [&faults[0]["file"], &faults[0]["line"], &faults[0]["message"]];
    assert_eq!(fault, [&json!("scripts/bad.lua"), &json!(3), &json!("oops")]);
}

#[test]
fn a_broken_script_stops_a_run_only_if_it_is_needed() {
    let folder = TempFolder::new(&[
        ("scripts/good.lua", &state_script("")),
        ("scripts/broken.lua", "\nlocal = 1"),
        ("content/good.ron", "(enemies: [(script: \"good\")])"),
        ("content/broken.ron", "(enemies: [(script: \"broken\")])"),
    ]);
    folder.run("run good").assert_exit(0, &["scripts/broken.lua:2"]);
    folder.run("run broken").assert_exit(2, &["scripts/broken.lua:2"]);
    folder.run("check content/good.ron").assert_exit(0, &["0 problems"]);
    folder.run("check scripts/good.lua").assert_exit(0, &["0 problems"]);
    folder.run("check scripts/broken.lua").assert_exit(1, &["1 problem"]);
}

#[test]
fn check_reports_every_problem_of_a_project() {
    let folder = TempFolder::new(&[
        ("scripts/a.lua", "local = 1"),
        ("scripts/lib/b.lua", "\nreturn {"),
        ("scripts/.#a.lua", "an editor's lock"),
        ("content/one.ron", "(\nenemies: [(script: \"nobody\")],\nlevel: \"gone.ron\")"),
        ("content/levels/unused.ron", "(\n\nwalls: [(min: (1, 1), max: (0, 0))])"),
    ]);
    let output = folder.run("check --json");
    let place = |problem: &serde_json::Value| {
        format!("{}:{}", problem["file"].as_str().unwrap(), problem["line"])
    };
    let places: Vec<_> = output.json()["problems"].as_array().unwrap().iter().map(place).collect();
    let expected = [
        "scripts/a.lua:1",
        "scripts/lib/b.lua:2",
        "content/levels/unused.ron:3",
        "content/one.ron:2",
        "content/one.ron:3",
    ];
    assert_eq!((output.exit_code, places), (1, expected.map(str::to_owned).to_vec()));
}

#[test]
fn the_built_in_files_check_and_run_anywhere() {
    let folder = TempFolder::new(&[]);
    folder.run("check").assert_exit(0, &["built-in", "0 problems"]);
    for file in std::fs::read_dir("content").unwrap().map(|entry| entry.unwrap().path()) {
        if file.is_file() && !file.ends_with("game.ron") && !file.ends_with("attacks.ron") {
            let name = file.file_stem().unwrap().to_str().unwrap();
            folder
                .run(&format!("run {name} --seconds 3"))
                .assert_exit(0, &["<built-in>", "faults    0"]);
        }
    }
}

#[test]
#[cfg(any(target_os = "linux", not(feature = "workbench")))]
fn with_no_display_it_says_so_and_runs_the_default_scenario() {
    TempFolder::new(&[]).run("").assert_exit(0, &["no display", "hunt.ron", "600 ticks"]);
}

#[test]
fn check_finds_a_slip_in_a_branch_that_a_run_never_takes() {
    let script = state_script("if me.time > 999 then me:push(vec(p.forse, 0)) end");
    let folder = TempFolder::new(&[
        ("scripts/a.lua", &script),
        ("content/a.ron", r#"(enemies: [(script: "a")])"#),
    ]);
    folder.run("run").assert_exit(0, &[]);
    for target in ["", "scripts/a.lua", "content/a.ron"] {
        folder
            .run(&format!("check {target}"))
            .assert_exit(1, &["a.lua:3:37", "did you mean `force`?", "1 problem"]);
    }
}

#[test]
fn the_horde_has_one_hash_on_the_command_line() {
    let folder = TempFolder::new(&[]);
    let hash = |threads| {
        folder.run(&format!("run horde --seconds 0.2 --json --threads {threads}")).json()["hash"]
            .clone()
    };
    assert!(hash(1).is_string() && hash(1) == hash(3));
    folder.run("run horde --threads 0").assert_exit(2, &["--threads"]);
}
