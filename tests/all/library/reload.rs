//! Loading new scripts while their enemies are in play.

use lurcher::{Config, Error, Scripts, Value};

use crate::support::{ENEMY, HUNTER, TestGame, load_error, message_with_help, state_script};

#[test]
fn a_reload_in_mid_attack_keeps_state_timers_and_memory() {
    let mut game = TestGame::new(HUNTER);
    game.frame.bodies[0].position = (1.0, 0.0).into();
    game.ticks(3).reload(&HUNTER.replace("mem.punches += 1", "mem.punches += 10")).unwrap();
    let mind = game.ticks(1).ai.inspect(ENEMY).unwrap();
    assert_eq!((mind.state(), mind.state_time(), mind.time()), ("recover", 0.5, 0.75));
    assert_eq!(game.ticks(3).memory("punches"), Value::Number(11.0));
}

#[test]
fn a_reload_keeps_memory_whose_type_is_unchanged_and_tells_of_the_rest() {
    let script = |memory: &str, code: &str| {
        format!(
            "return behavior {{ memory = {{ {memory} }}, states = {{ a = function(me, p, m) {code} end }} }}"
        )
    };
    let mut game =
        TestGame::new(&script("kept = 0, retyped = 0, gone = 0", "m.kept = 4 m.retyped = 4"));
    game.ticks(1).reload(&script("added = true, kept = 9, retyped = 'new'", "")).unwrap();
    let slots = ["added", "kept", "retyped"].map(|name| game.memory(name));
    assert_eq!(slots, [Value::Bool(true), Value::Number(4.0), Value::Text("new".into())]);
    let messages = game.take_messages().join("\n");
    assert!(
        messages.contains("`retyped` takes its default") && messages.contains("`gone`"),
        "{messages}"
    );
}

#[test]
fn a_vanished_state_falls_back_to_start() {
    let mut game = TestGame::new(HUNTER);
    game.frame.bodies[0].position = (1.0, 0.0).into();
    assert_eq!(game.ticks(2).state(), "recover");
    game.reload(&HUNTER.replace("recover", "rest")).unwrap();
    assert_eq!(game.ticks(1).state(), "hunt");
    assert!(game.take_messages()[0].contains("`recover` is gone"));
}

#[test]
fn a_broken_save_leaves_the_last_good_code_until_a_good_one_clears_it() {
    let good = state_script("mem.n += 1");
    let mut game = TestGame::new(&good);
    for broken in ["", &good[..good.len() / 2], "return 5", "error('at load')"] {
        assert!(matches!(game.reload(broken), Err(Error::Scripts(_))), "{broken}");
        assert_eq!(game.ai.problems().len(), 1);
        assert!(game.tick().is_some());
    }
    game.reload(&state_script("mem.n += 100")).unwrap();
    assert_eq!(game.ai.problems(), []);
    assert_eq!(game.ticks(1).memory("n"), Value::Number(104.0));
}

/// Returns the module `lib/step` with this text, three scripts that each spell its path in another
/// way, and one script that does not use it.
fn with_module(module: &str) -> Scripts {
    let user = |path: &str| {
        format!("local step = require('{path}')\n{}", state_script("mem.n += step.size"))
    };
    (Scripts::new().with("enemy", &user("./lib/step")).with("dotted", &user("lib.step")))
        .with("slashed", &user("lib/step"))
        .with("loner", &state_script(""))
        .with("lib/step", module)
}

#[test]
fn a_modules_users_reload_together_or_not_at_all() {
    let mut game = TestGame::with_scripts(with_module("return { size = 1 }"), Config::default());
    let broken = game.ticks(1).ai.reload(&with_module("\nreturn { size = "));
    assert_eq!((broken.files.len(), broken.failures.len()), (0, 1));
    assert_eq!(broken.failures[0].place(), "scripts/lib/step.lua:2");
    let mended = game.ticks(1).ai.reload(&with_module("return { size = 10 }"));
    assert_eq!(mended.files, ["scripts/dotted.lua", "scripts/enemy.lua", "scripts/slashed.lua"]);
    assert_eq!(game.ticks(1).memory("n"), Value::Number(12.0));
}

#[test]
fn a_module_that_comes_later_loads_its_user() {
    let mut game = TestGame::new(&state_script(""));
    let user = format!("local step = require('./lib/step')\n{}", state_script("mem.n = step"));
    assert!(game.reload(&user).unwrap_err().to_string().contains("no module"));
    game.ai.load(&Scripts::new().with("enemy", &user).with("lib/step", "return 8")).unwrap();
    assert_eq!(game.ticks(1).memory("n"), Value::Number(8.0));
}

#[test]
fn a_require_cycle_is_named() {
    let scripts = Scripts::new()
        .with("lib/a", "return require('./b')")
        .with("lib/b", "return require('./a')");
    assert!(
        message_with_help(&load_error(&scripts)).contains("lib/a.lua -> lib/b.lua -> lib/a.lua")
    );
}

#[test]
fn a_fault_in_a_module_names_the_module() {
    let user = format!("local tool = require('lib.tool')\n{}", state_script("tool.bump()"));
    let module = "local tool = { n = 0 }\nfunction tool.bump()\n  tool.n += 1\nend\nreturn tool";
    let mut game = TestGame::with_scripts(
        Scripts::new().with("enemy", &user).with("lib/tool", module),
        Config::default(),
    );
    assert_eq!(game.ticks(1).ai.take_diagnostics()[0].place(), "scripts/lib/tool.lua:3");
}

#[test]
fn a_broken_script_blocks_only_its_own_users() {
    let mut game = TestGame::new(&state_script(""));
    let scripts = Scripts::new().with("enemy", &state_script("mem.n = 2")).with("broken", "local");
    assert!(game.ai.load(&scripts).is_err());
    assert_eq!(game.ticks(1).memory("n"), Value::Number(2.0));
    assert!(matches!(game.ai.attach(2, "broken"), Err(Error::Scripts(_))));
}
