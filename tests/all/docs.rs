//! The manual says what the program does.

use std::{fs, path::PathBuf};

use crate::{
    host::{HUNTER, Host},
    program::Folder,
};

#[test]
fn the_generated_pages_are_current() {
    for (path, text) in [
        ("docs/lua.md", lurcher::lua_reference()),
        ("docs/lurcher.d.luau", lurcher::lua_definitions(&lurcher::Vocabulary::new())),
    ] {
        if std::env::var_os("LURCHER_BLESS").is_some() {
            fs::write(path, &text).unwrap();
        }
        let stored = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        assert!(stored == text, "{path} is stale: run `LURCHER_BLESS=1 cargo test generated`");
    }
}

fn pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let pages = docs
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain(["README.md".into()]);
    pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace("\r\n", "\n")))
}

/// Checks a page's project, and plays each scenario that it has written.
fn play(folder: &Folder, scenarios: &[String]) {
    folder.run("check").expect(0, &[]);
    scenarios.iter().for_each(|path| folder.run(&format!("run {path}")).expect(0, &[]));
}

/// With no display, a command that would open the window runs the scenario.
fn type_in(folder: &Folder, line: &str) {
    let command = line.split(['#', '>']).next().unwrap().trim();
    match command.strip_prefix("lurcher") {
        Some(" new dungeon") => folder.run("new .").expect(0, &[]),
        Some(sweep) if sweep.starts_with(" sweep") => {
            folder.run(&format!("{} --seeds 2", sweep.replace("--seeds 50", ""))).expect(0, &[])
        }
        Some(arguments) => folder.run(arguments).expect(0, &[]),
        None => assert!(
            ["cargo ", "cd ", ".ci/", "crates/"].iter().any(|start| command.starts_with(start)),
            "{line}"
        ),
    }
}

/// Each page is followed from the top in a folder of its own. A block whose first line is a comment that names
/// a file is that whole file, and other Lua is the inside of a state.
#[test]
fn every_block_of_the_manual_runs() {
    for (page, text) in pages().filter(|(page, _)| !page.ends_with("lua.md")) {
        let world = crate::import::OLD_LDTK.replace("One", "Cave");
        let (folder, mut scenarios) =
            (Folder::new(&[("scripts/hunter.lua", HUNTER), ("world.ldtk", &world)]), Vec::new());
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
                        play(&folder, &scenarios);
                    }
                    folder.write(path, block);
                    scenarios.extend(block.contains("enemies:").then(|| path.to_owned()));
                }
                ("lua", None) => {
                    let others = ["chase", "strike", "slash", "shoot", "flee"]
                        .map(|name| format!("function e.states.{name}() end\n"))
                        .concat();
                    let mut host = Host::of(
                        "start = 'run', body = { health = 3 }",
                        &format!(
                            "{others} function e.states.run(me) local player = me:nearest('player')\n{block}end"
                        ),
                    );
                    host.frame.bodies[1].set_field("health", 3);
                    assert!(host.tick().is_some(), "{block}{}", host.fault());
                }
                ("sh", _) => block.lines().for_each(|line| type_in(&folder, line)),
                ("rust" | "rust,no_run", _) => {
                    let name = page.file_name().unwrap().to_string_lossy();
                    let sources =
                        [include_str!("../../src/lib.rs"), include_str!("../../src/record/mod.rs")]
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
            play(&folder, &scenarios);
        }
    }
}

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in pages() {
        for target in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                target.starts_with("http") || path.with_file_name(target).exists(),
                "{path:?}: {target}"
            );
        }
    }
}
