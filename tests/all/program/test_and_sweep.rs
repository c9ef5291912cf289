//! The commands `test` and `sweep`.

use std::fs;

use serde_json::json;

use crate::support::{HUNTER, TempFolder, state_script};

#[test]
fn every_shipped_enemy_has_expectations_that_pass_and_that_fail_with_its_states_emptied() {
    TempFolder::new(&[]).run("test").assert_exit(0, &["0 failed"]);
    let files = |folder: &str| {
        fs::read_dir(folder)
            .unwrap()
            .map(|entry| entry.unwrap().path())
            .filter(|path| path.is_file())
            .collect::<Vec<_>>()
    };
    for script in files("scripts") {
        let folder = TempFolder::new(&[]);
        let name = format!("{:?}", script.file_stem().unwrap());
        // No scenario names a script that another script spawns or fires.
        let name = match &*name {
            "\"glaive\"" => "\"duelist\"",
            "\"seedling\"" => "\"sunflower\"",
            name => name,
        };
        let uses_script = |text: &str| {
            text.contains(&format!("script: {name}")) || text.contains(&format!("Script({name})"))
        };
        for path in ["scripts", "content", "content/levels"].into_iter().flat_map(files) {
            let text = fs::read_to_string(&path).unwrap();
            let emptied = format!(
                "local it = (function()\n{text}\nend)() for name in it.states do it.states[name] = function() end end return it"
            );
            if !text.contains("expect:") || uses_script(&text) {
                folder.write(path.to_str().unwrap(), if path == script { emptied } else { text });
            }
        }
        folder.run("test").assert_exit(1, &["expected that"]);
    }
}

/// Makes a project whose one scenario has the expectations `expect`, on line 2. Its two enemies
/// move up at 3 m/s.
fn project_expecting(expect: &str) -> TempFolder {
    let scenario = format!(
        "(level: \"l.ron\", seconds: 2, seeds: 2, enemies: [(name: \"red\", script: \"a\", at: (9, 0), count: 2)],\nexpect: [{expect}])"
    );
    let level = r#"(view: TopDown, nodes: [(name: "far", at: (50, 0))])"#;
    TempFolder::new(&[
        ("scripts/a.lua", &state_script("me:move(vec(0, 3))")),
        ("content/a.ron", &scenario),
        ("content/l.ron", level),
    ])
}

#[test]
fn a_failure_gives_its_tick_and_values_and_leaves_a_recording_that_ends_there() {
    for (expect, tick, values) in [
        ("Caught(within: 1)", 59, "player is at (0.00, 0.00)"),
        (r#"Reaches(who: "red.2", node: "far")"#, 119, "red.2 is at (9.62, 6.00) in run"),
        (r#"AtMost(count: 1, state: "run")"#, 0, "red.1 is at"),
        (
            r#"Always(lua: "body('red.1').position.y < 1.52 and state(bodies('red')[2]) == 'run'")"#,
            30,
            "red.1.position = vec(8.375, 1.55)",
        ),
    ] {
        let folder = project_expecting(expect);
        folder
            .run("test")
            .assert_exit(1, &["a.ron:2", &format!("at tick {tick}"), values, "a.seed0.rec"]);
        assert_eq!(
            folder.run("replay failures/a.seed0.rec --json").json()["ticks"],
            json!(tick + 1)
        );
    }
    project_expecting(
        r#"NeverCaught, Enters(who: "red", state: "run"), Eventually(lua: "time > 1.9")"#,
    )
    .run("test")
    .assert_exit(0, &["1 passed"]);
}

#[test]
fn an_expectation_about_what_is_not_there_is_an_error_and_so_is_having_none() {
    for (expect, expected) in [
        (r#"NeverEnters(who: "rad", state: "run")"#, "did you mean `red`?"),
        (r#"NeverEnters(who: "red", state: "rnu")"#, "did you mean `run`?"),
        (r#"AtMost(count: 1, state: "rnu")"#, "did you mean `run`?"),
        (r#"Reaches(who: "red", node: "fra")"#, "did you mean `far`?"),
        (r#"Always(lua: "body('ghost') == nil")"#, "no body is named ghost"),
        (r#"Always(lua: "true or body('ghost').mass > 0")"#, "no body is named ghost"),
        (r#"Always(lua: "state('red.1') ~= 'rnu'")"#, "did you mean `run`?"),
        (r#"Always(lua: "state('red') == 'run'")"#, "red is a group"),
        (r#"Always(lua: "body('red.1').mass")"#, "not true or false"),
        (r#"Always(lua: "true or tiem")"#, "did you mean `time`?"),
        (r#"Always(lua: "1 +")"#, "has an error"),
        ("Caught(within: 3)", "`seconds`, which is 2"),
    ] {
        project_expecting(expect).run("test").assert_exit(2, &["a.ron:2", expected]);
    }
    project_expecting("").run("test").assert_exit(1, &["no expectations were found"]);
}

#[test]
fn a_row_equals_the_same_runs_made_singly_on_one_thread_and_on_two() {
    let folder = TempFolder::new(&[]);
    let sweep = |threads| {
        folder.run(&format!("sweep juke --vary force=0,20 --vary mode=position,intent --seeds 5 --seconds 4 --threads {threads} --json")).json()
    };
    let rows = sweep(1)["rows"].clone();
    assert_eq!(
        (&rows, &rows[3]["params"]),
        (&sweep(2)["rows"], &json!({ "force": 20, "mode": "intent" }))
    );
    let single = |seed| {
        folder
            .run(&format!(
                "run juke --set force=20 --set mode=intent --seed {seed} --seconds 4 --json"
            ))
            .json()["first_catch"]
            .as_f64()
    };
    let mut firsts: Vec<f64> = (0..5).filter_map(single).collect();
    firsts.sort_by(f64::total_cmp);
    let median = (firsts[(firsts.len() - 1) / 2] + firsts[firsts.len() / 2]) / 2.0;
    assert_eq!(
        [&rows[3]["runs"], &rows[3]["caught"], &rows[3]["median_first_catch"]],
        [&json!(5), &json!(firsts.len()), &json!(median)]
    );
    assert!(firsts[0] < firsts[firsts.len() - 1]);
}

#[test]
fn a_sweep_counts_faults_takes_measures_and_keeps_names_as_text() {
    let script = "return behavior { params = { word = 'a' }, states = { run = function(me, p) me:measure('size', -#p.word) assert(p.word ~= 'bad') end } }";
    let folder = TempFolder::new(&[
        ("scripts/a.lua", script),
        ("scripts/hunter.lua", HUNTER),
        ("content/a.ron", r#"(enemies: [(script: "a", at: (9, 0))])"#),
    ]);
    let output =
        folder.run("sweep a --vary word==1+1,bad --seeds 2 --seconds 1 --csv a.csv --json");
    let rows = &output.json()["rows"];
    assert_eq!(
        (
            output.exit_code,
            &rows[0]["measures"]["size"]["median"],
            &rows[1]["faulted"],
            &rows[1]["runs"]
        ),
        (1, &json!(-4.0), &json!(2), &json!(2))
    );
    assert_eq!(
        fs::read_to_string(folder.path("a.csv")).unwrap().lines().nth(1),
        Some("'=1+1,2,0,0,,,,0,0,0,-4,-4,-4")
    );
    output.assert_exit(1, &["a.lua:1", "with seed 0"]);
    folder.run("sweep a --vary a.word=a,b --vary word=c").assert_exit(2, &["a later --vary"]);
    folder.run("sweep a --vary wrod=a").assert_exit(2, &["did you mean `word`?"]);
    folder
        .run("sweep a --vary word=a,b --seeds 999999999999")
        .assert_exit(2, &["limit of 1,000,000 runs"]);
}
