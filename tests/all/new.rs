//! Starting a project, and what helps in editors and shells.

use std::fs;

use crate::program::Folder;

#[test]
fn a_new_project_checks_and_has_a_test_that_can_fail() {
    let folder = Folder::new(&[]);
    folder.run_on("new", "my dungeon").expect(0, &["scripts/chaser.lua", ".luaurc"]);
    folder.run_on("check", "my dungeon").expect(0, &["0 problems"]);
    assert_eq!(folder.run_on("test --json", "my dungeon").json()["passed"], 1);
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
    assert_eq!(folder.run_on("test --json", "my dungeon").json()["failed"], 1);
}

#[test]
fn new_overwrites_nothing() {
    let folder = Folder::new(&[
        ("a/content/game.ron", "mine"),
        ("b/.gitignore", "mine"),
        ("c/content", "mine"),
    ]);
    folder.run("new a").expect(2, &["game.ron is already there"]);
    folder.run("new b").expect(0, &[".gitignore was there"]);
    folder.run("new c").expect(2, &["no project was made"]);
    assert!(!folder.path("a/scripts").exists() && !folder.path("c/scripts/chaser.lua").exists());
    for file in ["a/content/game.ron", "b/.gitignore", "c/content"] {
        assert_eq!(fs::read_to_string(folder.path(file)).unwrap(), "mine");
    }
}

#[test]
fn definitions_have_the_games_own_words() {
    let words = r#"(fields: [(name: "mass", kind: Text, about: "a\nb")], functions: [(name: "cover", takes: [Point], gives: Bool, default: true)])"#;
    let ran = Folder::new(&[("content/game.ron", words)]).run("definitions");
    ran.expect(
        0,
        &["--- a b\n  mass: string?", "function cover(self, a1: Vector | Body | Node): boolean"],
    );
    assert!(!ran.out.contains("mass: number"));
    Folder::new(&[("content/game.ron", "(")]).run("definitions").expect(2, &["game.ron"]);
}

#[test]
fn each_command_has_an_example_and_a_completion() {
    let folder = Folder::new(&[]);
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
            .expect(0, &["Example", &format!("\n  lurcher {command}")]);
        folder.run("completions fish").expect(0, &[&format!("-a \"{command}\"")]);
    }
}
