//! A trace, a recording or a sweep's table never overwrites a file of another kind.

use std::fs;

use crate::support::TempFolder;

const MAP: &str = r#"<map orientation="orthogonal" width="9" height="9" tilewidth="1" tileheight="1"><objectgroup name="walls"><object x="20" y="8" width="9" height="1"/></objectgroup></map>"#;

/// Makes a project with some of the user's own files, a recording `bug`, a trace `old` and a
/// sweep's `table`.
fn project() -> TempFolder {
    let folder = TempFolder::new(&[
        ("map.tmx", MAP),
        ("content/levels/l.ron", "(source: (file: \"../../map.tmx\"))"),
        (
            "content/s.ron",
            "(level: \"levels/l.ron\", enemies: [(script: \"hunter\", at: (9, 0))], expect: [NeverCaught])",
        ),
        ("notes.md", "# Notes"),
        ("data.jsonl", "{\"tick\":0,\"mine\":true}\n"),
        ("budget.csv", "item,cost\n"),
        ("failures/s.seed0.rec", "my own"),
    ]);
    folder.run("run s --seconds 1 --record bug --trace old").assert_exit(0, &[]);
    folder.run("sweep s --vary force=1,2 --seconds 1 --csv table").assert_exit(0, &[]);
    folder
}

/// Returns the path and the bytes of each file that a command might write over.
fn contents(folder: &TempFolder) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    let entries = ["", "failures", "content"]
        .into_iter()
        .flat_map(|within| fs::read_dir(folder.path(within)).unwrap());
    let mut all: Vec<_> = entries
        .map(|entry| entry.unwrap().path())
        .map(|path| (path.clone(), fs::read(path).unwrap_or_default()))
        .collect();
    all.sort();
    all
}

#[test]
fn an_output_is_refused_where_it_would_replace_anything_but_its_own_kind() {
    let folder = project();
    fs::hard_link(folder.path("bug"), folder.path("linked")).unwrap();
    let before = contents(&folder);
    for (command, cause) in [
        ("run s --trace map.tmx", "this command reads this file"),
        ("run s --trace content/../map.tmx", "this command reads this file"),
        ("replay bug --trace bug", "this command reads this file"),
        ("replay bug --trace linked", "this command reads this file"),
        ("run s --record notes.md", "is no recording"),
        ("run s --trace data.jsonl", "is no trace"),
        ("run s --trace bug", "is no trace"),
        ("run s --record bug --trace notes.md", "is no trace"),
        ("run s --record new --trace content/../new", "each need a file"),
        ("run s --trace content/New.RON", "a project's files"),
        ("sweep s --vary force=1,2 --csv budget.csv", "is no sweep's table"),
        ("run s --record bug --seconds 40000", "past the limit of 2,000,000"),
    ] {
        folder.run(command).assert_exit(2, &[cause]);
        assert!(contents(&folder) == before, "{command}");
    }
    folder.run("test").assert_exit(1, &["is no recording"]);
    assert!(contents(&folder) == before);
}

#[test]
fn an_output_replaces_an_earlier_one_whole() {
    let folder = project();
    folder.run("run s --seconds 0.5 --record bug --trace old").assert_exit(0, &[]);
    assert_eq!(folder.run("replay bug --json").json()["ticks"], 30);
    folder.run("sweep s --vary force=3 --seconds 1 --csv table").assert_exit(0, &[]);
    let lines = |name| fs::read_to_string(folder.path(name)).unwrap().lines().count();
    assert_eq!([lines("old"), lines("table")], [30, 2]);
}
