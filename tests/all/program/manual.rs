//! Runs every code block of the README and of the pages under `docs`.

use lurcher::{Config, Scripts};

use super::{import::OLD_LDTK, runner::CAN_HIDE_DISPLAY};
use crate::support::{HUNTER, TempFolder, TestGame, behavior_script, manual_pages};

/// Checks the project that a page has built up, and runs each scenario that the page has written.
fn check_and_run(folder: &TempFolder, scenarios: &[String]) {
    folder.run("check").assert_exit(0, &[]);
    scenarios.iter().for_each(|path| folder.run(&format!("run {path}")).assert_exit(0, &[]));
}

/// The pages whose code blocks need another language's tools. The tests of `crates/lurcher_c` run those.
const PAGES_OF_BINDINGS: [&str; 3] = ["c.md", "csharp.md", "love.md"];

/// Returns whether the program opens its window for these arguments, which it does unless they start with a subcommand.
fn opens_window(folder: &TempFolder, arguments: &str) -> bool {
    let first = arguments.split_whitespace().next().unwrap_or("no subcommand");
    !folder.run("--help").stdout.contains(&format!("\n  {first} "))
}

/// Runs one line of a shell block, if it is a `lurcher` command, and asserts that it succeeds.
///
/// There is no display, so a command that would open the window runs its scenario instead.
fn run_shell_line(folder: &TempFolder, line: &str) {
    let command = line.split(['#', '>']).next().unwrap().trim();
    match command.strip_prefix("lurcher") {
        Some(" new dungeon") => folder.run("new .").assert_exit(0, &[]),
        Some(sweep) if sweep.starts_with(" sweep") => folder
            .run(&format!("{} --seeds 2", sweep.replace("--seeds 50", "")))
            .assert_exit(0, &[]),
        Some(attach) if attach.starts_with(" attach") => {
            let _game = folder.start_listening("hunt");
            if attach.contains("--") {
                folder.run(attach).assert_exit(0, &[]);
            } else if CAN_HIDE_DISPLAY {
                folder.run(attach).assert_exit(2, &["no display"]);
            }
        }
        Some(arguments) if !CAN_HIDE_DISPLAY && opens_window(folder, arguments) => {}
        Some(arguments) => folder.run(arguments).assert_exit(0, &[]),
        None => assert!(
            ["cargo ", "cd ", ".ci/", "crates/", "bindings/", "rustup "]
                .iter()
                .any(|start| command.starts_with(start)),
            "{line}"
        ),
    }
}

/// Each page is followed from the top in a folder of its own. A block whose first line is a comment
/// that names a file is that whole file, and other Lua is the inside of a state.
#[test]
fn every_block_of_the_manual_runs() {
    for (page, text) in manual_pages() {
        if page.ends_with("lua.md") || PAGES_OF_BINDINGS.iter().any(|name| page.ends_with(name)) {
            continue;
        }
        let world = OLD_LDTK.replace("One", "Cave");
        let (folder, mut scenarios) = (
            TempFolder::new(&[("scripts/hunter.lua", HUNTER), ("world.ldtk", &world)]),
            Vec::new(),
        );
        for (language, block) in
            text.split("```").skip(1).step_by(2).map(|block| block.split_once('\n').unwrap())
        {
            let path = block
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("-- ").or(line.strip_prefix("// ")));
            match (language, path) {
                ("lua" | "ron", Some(path)) => {
                    if folder.path(path).exists() {
                        check_and_run(&folder, &scenarios);
                    }
                    folder.write(path, block);
                    scenarios.extend(block.contains("enemies:").then(|| path.to_owned()));
                }
                ("lua", None) => {
                    let others = ["chase", "strike", "slash", "shoot", "flee"]
                        .map(|name| format!("function e.states.{name}() end\n"))
                        .concat();
                    let script = behavior_script(
                        "start = 'run', body = { health = 3 }",
                        &format!(
                            "{others} function e.states.run(me) local player = me:nearest('player')\n{block}end"
                        ),
                    );
                    let mut game = TestGame::with_scripts(
                        Scripts::built_in().with("enemy", &script),
                        Config::default(),
                    );
                    game.frame.bodies[1].set_field("health", 3);
                    assert!(game.tick().is_some(), "{block}{}", game.take_fault());
                }
                ("sh", _) => block.lines().for_each(|line| run_shell_line(&folder, line)),
                ("rust" | "rust,no_run", _) => {
                    let name = page.file_name().unwrap().to_string_lossy();
                    let sources = [
                        include_str!("../../../src/lib.rs"),
                        include_str!("../../../src/live/mod.rs"),
                        include_str!("../../../src/record/mod.rs"),
                    ]
                    .concat();
                    assert!(sources.contains(&format!("docs/{name}")), "{name} is no doctest");
                }
                ("json", _) => _ = serde_json::from_str::<serde_json::Value>(block).unwrap(),
                _ => assert!(
                    ["text", "toml"].contains(&language),
                    "{page:?} has a block that nothing runs: {block}"
                ),
            }
        }
        if text.contains("```lua") || text.contains("```ron") {
            check_and_run(&folder, &scenarios);
        }
    }
}
