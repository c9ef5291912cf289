//! The sandbox stands in for the fields, events, actions and functions of a game's own vocabulary.

use crate::support::{TempFolder, behavior_script};

#[test]
fn the_sandbox_fakes_the_words_of_a_version_1_vocabulary() {
    let script = behavior_script(
        "memory = { got = false }",
        "function e.on.parried(me, p, mem, event) print('parried', event.force) end
         e.states.run = sequence { function(me, p, mem) mem.got = `{me:act('taunt', 'ha')} {me.armor} {me:cover(me)}` end }",
    );
    let scenario = r#"(enemies: [(script: "a", fields: {"armor": 7})], schedule: [(time: 0.1, send: {"a": "parried"})])"#;
    let vocabulary = include_str!("../../frozen/vocabulary/game.ron");
    let folder = TempFolder::new(&[
        ("scripts/a.lua", &script),
        ("content/a.ron", scenario),
        ("content/game.ron", vocabulary),
    ]);
    folder.run("check").assert_exit(0, &[]);
    folder.run("run --seconds 1 --trace trace.jsonl").assert_exit(0, &["parried 2"]);
    let got = [29, 30].map(|tick| folder.trace()[tick]["bodies"]["a"]["memory"]["got"].clone());
    assert_eq!(got, ["running 7 vec(1, 2)", "failed 7 vec(1, 2)"]);

    folder.write("content/a.ron", scenario.replace("armor", "armour").replace("parried", "paried"));
    folder.run("check").assert_exit(1, &["did you mean `armor`?", "did you mean `parried`?"]);
    folder.write("content/game.ron", vocabulary.replace("default: 3", "default: true"));
    folder.run("run").assert_exit(2, &["game.ron:3", "a finite number"]);
}
