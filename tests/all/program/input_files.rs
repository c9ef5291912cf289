//! The program reads files however an editor has saved them, and explains the mistakes in them.

use crate::support::{HUNTER, TempFolder};

const SCENARIO: &str = "// Jäger\n(\n  version: 1,\n  level: \"levels/a b.ron\",\n  \
                        enemies: [(name: \"狼\", script: \"jäger\", at: (9, 1), mass: 2)],\n)\n";
const LEVEL: &str =
    "(\n  version: 1,\n  view: TopDown,\n  walls: [(min: (-3, -9), max: (-2, 9))],\n)\n";

#[test]
fn a_byte_order_mark_crlf_and_utf_16_change_neither_results_nor_lines() {
    let encodings: [fn(&str) -> Vec<u8>; 4] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        |text| format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    let hashes = encodings.map(|encode| {
        let folder = TempFolder::new(&[]);
        folder.write("scripts/jäger.lua", encode(HUNTER));
        folder.write("content/a.ron", encode(SCENARIO));
        folder.write("content/levels/a b.ron", encode(LEVEL));
        let hash = folder.run("run --seconds 3 --json").json()["hash"].as_str().unwrap().to_owned();
        folder.write("scripts/jäger.lua", encode(&HUNTER.replace("punches += 1", "punches +== 1")));
        folder.write("content/levels/a b.ron", encode(&LEVEL.replace("max", "mxa")));
        folder.run("check").assert_exit(1, &["jäger.lua:22", "a b.ron:4:27"]);
        hash
    });
    assert!(hashes.iter().all(|hash| *hash == hashes[0]));
}

#[test]
fn bytes_that_cannot_be_decoded_ask_for_utf_8() {
    let folder = TempFolder::new(&[]);
    folder.write("scripts/a.lua", b"-- J\xe4ger\nreturn 1");
    folder.write("content/a.ron", b"// J\xe4ger\n()");
    let output = folder.run("check");
    assert_eq!((output.exit_code, output.stderr.matches("save this as UTF-8").count()), (1, 2));
}

#[test]
fn a_wrong_scenario_is_refused_with_its_line_and_cause() {
    let enemy = |fields: &str| format!("enemies: [(script: \"hunter\", {fields})]");
    for (fields, expected) in [
        ("enemys: []".to_owned(), "did you mean `enemies`?"),
        ("version: 2".into(), "newer than this Lurcher"),
        ("version: 2, weather: Rain".into(), "newer than this Lurcher"),
        ("level: \"gone.ron\"".into(), "there is no level"),
        ("view: TopDown".into(), "belongs in a level"),
        ("player: (pilot: Keybord)".into(), "did you mean `Keyboard`?"),
        ("player: (script: \"hunter\")".into(), "pilot: Script"),
        ("player: (pilot: Timeline([(time: 2), (time: 1)]))".into(), "first to last"),
        ("enemies: [(at: (0, 0))]".into(), "needs a `script`"),
        ("enemies: [(script: \"huntr\")]".into(), "did you mean `hunter`?"),
        (
            "schedule: [(time: 1, set: {\"ghost.force\": 1})]".into(),
            "no body or attack is named `ghost`",
        ),
        (enemy("mas: 2"), "did you mean `mass`?"),
        (enemy("mass: 0"), "`mass` must be"),
        (enemy("mass: NaN"), "not NaN"),
        (enemy("at: (inf, 0)"), "`at` must be"),
        (enemy("at: (1, 2, 3)"), ""),
        (enemy("name: \"a\"), (script: \"hunter\", name: \"a\""), "two bodies are named `a`"),
        (enemy("count: 1000000"), "limit of 1,000,000 bodies"),
        (enemy("count: 99999999999"), "limit of 1,000,000 bodies"),
        (enemy("params: {\"forse\": 1}"), "did you mean `force`?"),
        (enemy("params: {\"force\": NaN}"), "not NaN"),
        (enemy("params: {\"force\": \"20\"}"), "a number from 0 to 200"),
        (enemy("params: {\"force\": 1, \"force\": 2}"), "set twice"),
        (enemy("params: {\"mode\": [1]}"), "text in quotes"),
        (enemy(&format!("params: {{\"mode\": {}}}", "[".repeat(100_000))), "recursion"),
    ] {
        let folder = TempFolder::new(&[("a.ron", &format!("(\n\n  {fields},\n)"))]);
        folder.run("run a.ron").assert_exit(2, &["a.ron:3", expected]);
    }
}

#[test]
fn whole_numbers_and_a_left_out_some_are_accepted() {
    let hash = |enemy: &str| {
        let folder = TempFolder::new(&[("a.ron", &format!("(enemies: [({enemy})])"))]);
        folder.run("run a.ron --seconds 1 --json").json()["hash"].as_str().unwrap().to_owned()
    };
    assert_eq!(
        hash("script: \"hunter\", at: (9, 0), mass: 3"),
        hash("script: Some(\"hunter\"), at: (9.0, 0.0), mass: Some(3.0)"),
    );
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let folder = TempFolder::new(&[]);
    std::fs::File::create(folder.path("a.ron")).unwrap().set_len((64 << 20) + 1).unwrap();
    folder.run("run a.ron").assert_exit(2, &["limit of 64 MiB"]);
}

#[test]
fn letter_case_and_backslashes_change_nothing() {
    let script = "local force = require('lib/force')
                  return behavior { states = { go = function(me) me:push(vec(force, me.lift)) end } }";
    let play = |paths: [&str; 5], level: &str, scenario: &str, script: &str| {
        let scene = format!("(level: {level:?}, enemies: [(script: \"hunter\", at: (-9, 1))])");
        let vocabulary = "(fields: [(name: \"lift\", kind: Number, default: 1)])";
        let texts = [script, "return 7", &scene, LEVEL, vocabulary];
        let folder = TempFolder::new(&paths.into_iter().zip(texts).collect::<Vec<_>>());
        folder.run("check").assert_exit(0, &["5 files"]);
        folder.run_with_path("run --seconds 3 --json", scenario).json()["hash"]
            .as_str()
            .unwrap()
            .to_owned()
    };
    let clean = [
        "scripts/hunter.lua",
        "scripts/lib/force.lua",
        "content/s.ron",
        "content/levels/l.ron",
        "content/game.ron",
    ];
    let saved = [
        "Scripts/hunter.LUA",
        "Scripts/lib/force.Lua",
        "Content/s.RON",
        "Content/Levels/L.Ron",
        "Content/Game.ron",
    ];
    let hash = play(clean, "levels/l.ron", "s", script);
    assert_eq!(play(saved, "levels/l.ron", "s", script), hash);
    assert_eq!(
        play(clean, "Levels\\L.RON", "CONTENT\\s.ron", &script.replace("lib/", "lib\\\\")),
        hash
    );
}

#[test]
fn a_test_in_capitals_is_played() {
    let failing = "(enemies: [(script: \"hunter\", at: (9, 0))], expect: [NeverCaught])";
    TempFolder::new(&[("content/Bad.RON", failing)])
        .run("test")
        .assert_exit(1, &["FAILED  content/Bad.RON"]);
}

#[test]
fn a_name_in_another_letter_case_is_told_as_that() {
    let folder = TempFolder::new(&[
        ("scripts/Ogre.lua", HUNTER),
        ("content/s.ron", "(enemies: [(script: \"ogre\")])"),
    ]);
    folder.run("run s").assert_exit(2, &["did you mean `Ogre`, in that letter case?"]);
}

#[test]
fn a_single_backslash_in_a_quoted_path_is_told_as_that() {
    for (path, text) in [
        ("content/s.ron", r#"(level: "levels\room.ron")"#),
        ("content/s.ron", r#"(level: "levels\cave.ron")"#),
        ("content/levels/l.ron", r#"(source: (file: "maps\town.tmx"))"#),
        ("scripts/x.lua", r#"return require("lib\force")"#),
    ] {
        TempFolder::new(&[(path, text)])
            .run("check")
            .assert_exit(1, &["a single backslash starts an escape"]);
    }
}

#[test]
fn a_keyword_of_lua_is_no_word_for_a_vocabulary() {
    for vocabulary in [
        "fields: [(name: \"end\", kind: Bool)]",
        "events: [(name: \"hurt\", data: [(name: \"in\", kind: Bool)])]",
    ] {
        let folder = TempFolder::new(&[("content/game.ron", &format!("(\n{vocabulary})"))]);
        folder.run("check").assert_exit(1, &["game.ron:2", "is a keyword of Lua"]);
    }
}
