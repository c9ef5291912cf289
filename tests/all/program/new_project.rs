//! The commands that set up a project, an editor and a shell: `new`, `definitions` and
//! `completions`.

use std::fs;

use crate::support::TempFolder;

#[test]
fn a_new_project_checks_and_has_a_test_that_can_fail() {
    let folder = TempFolder::new(&[]);
    folder.run_with_path("new", "my dungeon").assert_exit(0, &["scripts/chaser.lua", ".luaurc"]);
    folder.run_with_path("check", "my dungeon").assert_exit(0, &["0 problems"]);
    assert_eq!(folder.run_with_path("test --json", "my dungeon").json()["passed"], 1);
    for file in [".luaurc", ".vscode/settings.json"] {
        serde_json::from_slice::<serde_json::Value>(
            &fs::read(folder.path("my dungeon").join(file)).unwrap(),
        )
        .unwrap();
    }
    folder.write(
        "my dungeon/scripts/chaser.lua",
        "return behavior { states = { chase = function() end } }",
    );
    assert_eq!(folder.run_with_path("test --json", "my dungeon").json()["failed"], 1);
}

#[test]
fn new_overwrites_nothing() {
    let folder = TempFolder::new(&[
        ("a/content/game.ron", "mine"),
        ("b/.gitignore", "mine"),
        ("c/content", "mine"),
    ]);
    folder.run("new a").assert_exit(2, &["game.ron is already there"]);
    folder.run("new b").assert_exit(0, &[".gitignore was there"]);
    folder.run("new c").assert_exit(2, &["no project was made"]);
    assert!(!folder.path("a/scripts").exists() && !folder.path("c/scripts/chaser.lua").exists());
    for file in ["a/content/game.ron", "b/.gitignore", "c/content"] {
        assert_eq!(fs::read_to_string(folder.path(file)).unwrap(), "mine");
    }
}

#[test]
fn definitions_have_the_games_own_words() {
    let vocabulary = r#"(fields: [(name: "mass", kind: Text, about: "a\nb")], functions: [(name: "cover", takes: [Point], gives: Bool, default: true)])"#;
    let output = TempFolder::new(&[("content/game.ron", vocabulary)]).run("definitions");
    output.assert_exit(
        0,
        &["--- a b\n  mass: string?", "function cover(self, a1: Vector | Body | Node): boolean"],
    );
    assert!(!output.stdout.contains("mass: number"));
    TempFolder::new(&[("content/game.ron", "(")]).run("definitions").assert_exit(2, &["game.ron"]);
}

#[test]
fn each_command_has_an_example_and_a_completion() {
    let folder = TempFolder::new(&[]);
    for command in [
        "new",
        "run",
        "check",
        "test",
        "sweep",
        "replay",
        "nav",
        "path",
        "import",
        "definitions",
        "completions",
    ] {
        folder
            .run(&format!("{command} --help"))
            .assert_exit(0, &["Example", &format!("\n  lurcher {command}")]);
        folder.run("completions fish").assert_exit(0, &[&format!("-a \"{command}\"")]);
    }
}
