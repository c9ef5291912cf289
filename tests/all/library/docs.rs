//! The checks of the manual that need no program. `program/manual.rs` runs its code blocks.

use std::fs;

use crate::support::manual_pages;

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

#[test]
fn every_link_leads_to_a_file() {
    for (path, page) in manual_pages() {
        for target in page.split("](").skip(1).filter_map(|rest| rest.split([')', '#']).next()) {
            assert!(
                target.starts_with("http") || path.with_file_name(target).exists(),
                "{path:?}: {target}"
            );
        }
    }
}

#[test]
fn the_glue_is_under_fifty_lines_of_code() {
    let lines = include_str!("../../../examples/brawl/glue.rs").lines().map(str::trim);
    assert!(lines.filter(|line| !line.is_empty() && !line.starts_with("//")).count() < 50);
}
