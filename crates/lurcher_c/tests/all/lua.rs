//! The tests of `bindings/love/lurcher.lua`, in LuaJIT and in LÖVE.

use std::{fs, path::Path, process::Command};

use tempfile::{TempDir, tempdir};

use crate::{
    manual::code_blocks,
    parity::assert_plays_as_rust_does,
    toolchains::{command, has, library, root, run},
};

/// The files of `lurcher new` that the page's program reads.
const STARTER_FILES: [&str; 2] = ["scripts/chaser.lua", "content/levels/room.ron"];

fn copy(from: impl AsRef<Path>, to: &Path) {
    fs::create_dir_all(to.parent().unwrap()).unwrap();
    fs::copy(root().join(from), to).unwrap();
}

/// Makes a game's folder that has the binding, and a `conf.lua` that needs no display.
fn headless_game() -> TempDir {
    let game = tempdir().unwrap();
    copy("bindings/love/lurcher.lua", &game.path().join("lurcher.lua"));
    copy("bindings/love/tests/headless_conf.lua", &game.path().join("conf.lua"));
    game
}

fn program_on_the_page() -> String {
    code_blocks("love.md", "lua").remove(0)
}

/// Follows the page's steps, up to copying the library.
fn game_on_the_page() -> TempDir {
    let game = headless_game();
    for file in STARTER_FILES {
        copy(format!("src/tools/cli/starter/{file}"), &game.path().join(file));
    }
    fs::write(game.path().join("main.lua"), program_on_the_page()).unwrap();
    game
}

fn copy_library_to(folder: &Path) {
    copy(library(), &folder.join(library().file_name().unwrap()));
}

/// Returns a command that runs a game which must find the library by itself, from a working folder that has nothing.
fn love(game: &Path, working_folder: &TempDir) -> Command {
    let mut love = command("love");
    love.arg(game).current_dir(working_folder);
    love.env_remove("LURCHER_LIB").env_remove("LD_LIBRARY_PATH");
    love.env("LURCHER_RUNTIME_DIR", working_folder.path().join("games"));
    love
}

/// Asserts that the page's enemy reaches the player, and that quitting destroys the runtime.
fn assert_is_caught_in(game: &Path) {
    let working_folder = tempdir().unwrap();
    let printed = run(&mut love(game, &working_folder));

    // The player stands at (-120, 0), and each body is 24 pixels wide.
    let distances: Vec<f32> = printed
        .lines()
        .filter_map(|line| line.strip_prefix("circle\tfill\t"))
        .map(|numbers| numbers.split('\t').map(|n| n.parse().unwrap()).collect::<Vec<f32>>())
        .map(|enemy| (enemy[0] + 120.0).hypot(enemy[1]))
        .collect();
    assert!(distances[0] > 300.0 && distances.iter().any(|distance| *distance < 24.0));

    let listings = fs::read_dir(working_folder.path().join("games")).unwrap();
    assert_eq!(listings.count(), 0, "the game is still listed for the workbench");
}

#[test]
fn the_binding_works_in_luajit() {
    if has("luajit") {
        let folder = tempdir().unwrap();
        run(command("luajit").arg("bindings/love/tests/test.lua").arg(folder.path()));
    }
}

#[test]
fn luajit_gets_the_same_intents_as_rust() {
    if has("luajit") {
        assert_plays_as_rust_does("lua", command("luajit").arg("bindings/love/tests/play.lua"));
    }
}

#[test]
fn the_examples_stalkers_reach_every_part_of_the_tower() {
    if has("luajit") {
        run(command("luajit").arg("bindings/love/tests/chase.lua"));
    }
}

#[test]
fn the_program_on_the_page_is_short() {
    assert!(program_on_the_page().lines().count() < 60);
}

#[test]
fn the_program_on_the_page_runs_in_love() {
    if has("love") {
        let game = game_on_the_page();
        copy_library_to(game.path());
        assert_is_caught_in(game.path());
    }
}

#[test]
fn the_program_on_the_page_runs_from_a_love_file() {
    if has("love") && has("zip") {
        let (game, shipped) = (game_on_the_page(), tempdir().unwrap());
        let archive = shipped.path().join("game.love");
        run(command("zip").current_dir(&game).arg("-r").arg(&archive).arg("."));
        copy_library_to(shipped.path());
        assert_is_caught_in(&archive);
    }
}

#[test]
fn a_missing_library_is_an_error_that_says_where_to_put_it() {
    if has("love") {
        let game = game_on_the_page();
        let output = love(game.path(), &tempdir().unwrap()).output().unwrap();
        let printed = String::from_utf8_lossy(&output.stdout);
        assert!(!output.status.success());
        assert!(printed.contains("main.lua:1: Lurcher's library cannot be loaded"), "{printed}");
        assert!(printed.contains(game.path().file_name().unwrap().to_str().unwrap()), "{printed}");
    }
}

#[test]
fn the_example_runs_in_love_and_the_player_is_caught() {
    if has("love") {
        let game = headless_game();
        for file in ["main.lua", "game.lua", "controller.lua", "draw.lua"] {
            copy(format!("bindings/love/example/{file}"), &game.path().join(file));
        }
        let printed = run(command("love").arg(game.path()));
        assert!(printed.contains("Catches: 0") && printed.contains("Catches: 1"));
    }
}
