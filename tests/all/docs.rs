//! The manual says what the program does.

use std::{fs, path::PathBuf};

use crate::{host::HUNTER, program::Folder};

#[test]
fn the_generated_pages_are_current() {
    for (path, text) in [
        ("docs/lua.md", lurcher::lua_reference()),
        ("docs/lurcher.d.luau", lurcher::lua_definitions()),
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

/// A block whose first line is a comment that names a file is a whole file.
#[test]
fn the_files_in_the_manual_check_and_run() {
    let folder = Folder::new(&[("scripts/hunter.lua", HUNTER)]);
    let mut scenarios = Vec::new();
    for (_, page) in pages() {
        for block in
            page.split("```").skip(1).step_by(2).filter_map(|block| Some(block.split_once('\n')?.1))
        {
            let path = block
                .lines()
                .next()
                .and_then(|line| line.strip_prefix("-- ").or(line.strip_prefix("// ")));
            if let Some(path) =
                path.filter(|path| path.starts_with("scripts/") || path.starts_with("content/"))
            {
                folder.write(path, block);
                scenarios.extend((block.contains("enemies:")).then(|| path.to_owned()));
            }
        }
    }
    assert!(scenarios.len() >= 2);
    folder.run("check").expect(0, &[]);
    scenarios.iter().for_each(|path| folder.run(&format!("run {path}")).expect(0, &[]));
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
