//! The command `replay`, on recordings of the sandbox and of a game.

use std::fs;

use lurcher::{Call, Config, Game, Kind, Scripts, Value, Vec2, Vocabulary};
use serde_json::json;

use crate::support::{ENEMY, HUNTER, TempFolder, TestGame, behavior_script};

#[test]
fn every_shipped_scenario_passes_the_sync_test_and_replays_to_the_same_hash() {
    let folder = TempFolder::new(&[]);
    for file in fs::read_dir("content").unwrap().map(|entry| entry.unwrap().path()).filter(|file| {
        file.is_file() && !file.ends_with("game.ron") && !file.ends_with("attacks.ron")
    }) {
        let name = file.file_stem().unwrap().to_str().unwrap();
        let output = folder
            .run(&format!("run {name} --seconds 4.5 --seed 3 --sync-test --record a.rec --json"));
        assert_eq!((output.exit_code, &output.json()["desync"]), (0, &json!(null)), "{name}");
        let again = folder.run("replay a.rec --json");
        assert_eq!(
            (again.exit_code, &again.json()["hash"], &again.json()["diverged_at"]),
            (0, &output.json()["hash"], &json!(null)),
            "{name}"
        );
    }
}

/// A script that calls a module, and changes state after one second.
const SCRIPT: &str = "local aim = require('./lib/aim')
local e = behavior { start = 'a', memory = { n = 0 } }
function e.states.a(me, p, mem)
  me:push(aim(me))
  if me.time > 0.99 then
    mem.n += 1
    return 'b'
  end
end
function e.states.b() end
return e";

/// Makes a project, and runs [`SCRIPT`] in it for three seconds, into `a.rec` and `first.jsonl`.
fn project_with_recording() -> TempFolder {
    let module = "return function(me)\n  return me:direction_to(vec(3, 4))\nend";
    let folder = TempFolder::new(&[
        ("scripts/a.lua", SCRIPT),
        ("scripts/lib/aim.lua", module),
        ("content/a.ron", "(enemies: [(script: \"a\", mass: 1000000)], player: None)"),
    ]);
    folder.run("run --seconds 3 --record a.rec --trace first.jsonl").assert_exit(0, &[]);
    folder
}

#[test]
fn why_gives_the_file_and_line_of_each_call_also_in_a_module() {
    let folder = project_with_recording();
    fs::remove_dir_all(folder.path("scripts")).unwrap();
    let why = folder.run("replay a.rec --why a --at 1 --json --trace trace.jsonl").json();
    let calls: Vec<_> = why["calls"]
        .as_array()
        .unwrap()
        .iter()
        .map(|call| format!("{} {} {}", call["name"], call["file"], call["line"]).replace('"', ""))
        .collect();
    assert_eq!(
        calls,
        ["vec scripts/lib/aim.lua 2", "direction_to scripts/lib/aim.lua 2", "push scripts/a.lua 4"]
    );
    assert_eq!(
        (&why["state"], &why["next"], &why["calls"][1]["results"]),
        (&json!("a"), &json!("b"), &json!(["vec(0.6, 0.8)"]))
    );
    assert_eq!(why["memory"], json!([{ "name": "n", "before": "0", "after": "1" }]));
    assert_eq!(
        why["lines"]
            .as_array()
            .unwrap()
            .iter()
            .map(|line| line["line"].as_u64().unwrap())
            .collect::<Vec<_>>(),
        [4, 2, 4, 5, 6, 7]
    );
    assert_eq!(
        fs::read(folder.path("trace.jsonl")).unwrap(),
        fs::read(folder.path("first.jsonl")).unwrap()
    );
    folder.run("replay a.rec --why b --at 1").assert_exit(2, &["no body is named `b`"]);
    folder.run("replay a.rec --why a --at 9").assert_exit(2, &["no tick at 9 s"]);
}

#[test]
fn a_branch_diverges_where_its_edit_matters_and_refuses_a_broken_script() {
    let folder = project_with_recording();
    let branch =
        |from: &str| folder.run(&format!("replay a.rec --from {from} --scripts scripts --json"));
    assert_eq!(branch("0.5").json()["diverged_at"], json!(null));
    folder.write(
        "scripts/a.lua",
        SCRIPT.replace("e.states.b()", "e.states.b(me) me:move(vec(1, 0))"),
    );
    assert_eq!(
        (
            branch("0.5").exit_code,
            &branch("0.5").json()["diverged_at"],
            &branch("2").json()["diverged_at"]
        ),
        (0, &json!(61), &json!(120))
    );
    folder.write("scripts/a.lua", "broken");
    branch("0.5").assert_exit(2, &["a.lua:1"]);
}

#[test]
fn a_cut_recording_opens_and_a_damaged_foreign_or_newer_one_is_refused() {
    let folder = TempFolder::new(&[("scripts/hunter.lua", HUNTER)]);
    folder.run("run --seconds 20 --record a.rec").assert_exit(0, &[]);
    let whole = fs::read(folder.path("a.rec")).unwrap();
    let replay = |bytes: &[u8]| {
        folder.write("b.rec", bytes);
        folder.run("replay b.rec --json")
    };
    let cut = replay(&whole[..whole.len() - 2000]);
    cut.assert_exit(0, &["cut short"]);
    assert!(
        (100..1200).contains(&cut.json()["ticks"].as_u64().unwrap())
            && cut.json()["diverged_at"].is_null()
    );
    let mut flipped = whole.clone();
    flipped[whole.len() / 2] ^= 0x10;
    replay(&flipped).assert_exit(2, &["b.rec", "damaged"]);
    replay(b"GIF89a and more").assert_exit(2, &["not a Lurcher recording"]);
    replay(b"").assert_exit(2, &["not a Lurcher recording"]);
    replay(&[b"LURCHREC\x03\0\0\0", &whole[12..]].concat()).assert_exit(2, &["version 3, newer"]);
    // One stored block, whose first record claims 4 GB.
    replay(b"LURCHREC\x01\0\0\0\x01\x08\0\xf7\xff\xff\xff\xff\xff\0\0\0\0")
        .assert_exit(2, &["past the limit"]);
    folder.run("run --record scripts/hunter.lua").assert_exit(2, &["not written over"]);
}

/// A game that gives a different answer to each call.
struct Dice(i32);

impl Game for Dice {
    fn call(&mut self, _: &Call) -> Result<Value, Box<dyn std::error::Error>> {
        self.0 += 32;
        Ok(self.0.into())
    }

    fn ray(&mut self, from: Vec2, _: Vec2) -> Option<Vec2> {
        (self.0 % 64 == 0).then_some(from)
    }
}

#[test]
fn a_games_own_recording_replays_with_its_answers_and_shows_where_an_edit_differs() {
    let script = behavior_script(
        "params = { k = 1 }",
        "function e.states.run(me, p) me:push(vec(me:roll() * p.k, if me:can_see(vec(9, 9)) then 1 else 0)) end",
    );
    let vocabulary_file = r#"(functions: [(name: "roll", gives: Meters)])"#;
    let folder = TempFolder::new(&[
        ("scripts/enemy.lua", &script.replace("me:roll()", "math.min(me:roll(), 8)")),
        ("content/game.ron", vocabulary_file),
    ]);
    let vocabulary = Vocabulary::new().with_function("roll", &[], Kind::Meters, None::<f32>);
    let mut game = TestGame::with_scripts(
        Scripts::new().with("enemy", &script).with_vocabulary(vocabulary),
        Config::default().units_per_meter(32.0),
    );
    game.ai.start_recording(fs::File::create(folder.path("a.rec")).unwrap()).unwrap();
    let mut callbacks = Dice(0);
    for tick in 0..10 {
        if tick == 4 {
            game.ai.set_param(ENEMY, "k", 2).unwrap();
        }
        game.ai.tick_with(&game.frame, &mut callbacks).unwrap();
    }
    game.ai.stop_recording().unwrap();
    let again = folder.run("replay a.rec --why 1 --at 1 --json").json();
    assert_eq!(
        (&again["diverged_at"], &again["ticks"], &again["calls"][0]["results"]),
        (&json!(null), &json!(10), &json!(["5"]))
    );
    let edited = folder.run("replay a.rec --scripts scripts --json").json();
    assert_eq!(edited["differences"], json!([{ "enemy": "#1", "first": 8, "ticks": 2 }]));
    folder.run("replay a.rec --scripts scripts").assert_exit(0, &["physics is not run again"]);
}

#[test]
fn a_recording_replays_a_rewind_to_older_scripts() {
    let counter = |step: u32| {
        let code = format!("function e.states.run(me, p, mem) mem.count += {step} end");
        behavior_script("memory = { count = 0 }", &code)
    };
    let folder = TempFolder::new(&[]);
    let mut game = TestGame::new(&counter(1));
    game.ai.start_recording(fs::File::create(folder.path("a.rec")).unwrap()).unwrap();
    let checkpoint = game.ticks(2).ai.checkpoint();
    game.reload(&counter(100)).unwrap();
    game.ticks(2).ai.rewind(&checkpoint).unwrap();
    game.ticks(3).ai.stop_recording().unwrap();
    assert_eq!(game.memory("count"), 5.into());

    let replay = folder.run("replay a.rec --json").json();
    assert_eq!((&replay["diverged_at"], &replay["ticks"]), (&json!(null), &json!(7)));
}
