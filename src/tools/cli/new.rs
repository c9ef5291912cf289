//! `lurcher new`: writes a small project to start from. Most of its files are in the folder `starter`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::output::{CommandError, OutputArgs, Verdict};
use crate::tools::scenario::Project;
use lurcher::{
    Attacks, Diagnostic, Scripts, lua_definitions,
    project::{Location, Patch},
};

/// The path and text of each file that a game's folder may well have already. An existing one is kept.
const OPTIONAL_FILES: [(&str, &str); 2] = [
    (".vscode/settings.json", include_str!("starter/settings.json")),
    (".gitignore", "/failures\n"),
];

#[derive(Args)]
#[command(after_help = "Example:\n  lurcher new dungeon")]
pub(super) struct NewArgs {
    /// Where to put the project. The folder may exist already, such as your game's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl NewArgs {
    pub fn execute(&self) -> Result<Verdict, CommandError> {
        let definitions = lua_definitions(&*Scripts::built_in().vocabulary()?);
        let attacks = starter_attacks();
        let mut files = vec![
            ("scripts/chaser.lua", include_str!("starter/scripts/chaser.lua")),
            ("content/chase.ron", include_str!("starter/content/chase.ron")),
            ("content/levels/room.ron", include_str!("starter/content/levels/room.ron")),
            ("content/game.ron", include_str!("../../../content/game.ron")),
            ("content/attacks.ron", &attacks),
            ("lurcher.d.luau", &definitions),
            (".luaurc", "{\n  \"languageMode\": \"nonstrict\"\n}\n"),
        ];
        let mut kept = Vec::new();
        for (path, text) in OPTIONAL_FILES {
            if self.folder.join(path).symlink_metadata().is_ok() {
                kept.push(path);
            } else {
                files.push((path, text));
            }
        }

        let label = Location::disk(&self.folder).label();
        let contents: Vec<_> =
            files.iter().map(|(path, text)| (PathBuf::from(path), text.as_bytes())).collect();
        Project::write(&self.folder, &contents)
            .map_err(|error| Diagnostic::error(&label, format!("no project was made: {error}")))?;

        let written: Vec<_> = files.iter().map(|(path, _)| *path).collect();
        let json = json!({ "written": written, "kept": kept });
        self.output.print(&json, || summary(&label, &written, &kept));
        Ok(Verdict::Passed)
    }
}

/// Returns the built-in attacks, without the duelist's glaive, whose script a new project lacks.
fn starter_attacks() -> String {
    let text = include_str!("../../../content/attacks.ron");
    let built_in = Attacks::built_in();
    let throw = built_in.attacks.iter().position(|attack| &*attack.name == "throw");
    let glaive = built_in.projectiles.iter().position(|kind| &*kind.name == "glaive");
    let paths = [
        throw.map(|index| format!("attacks/{index}")),
        glaive.map(|index| format!("projectiles/{index}")),
    ];
    paths
        .into_iter()
        .flatten()
        .fold(text.to_owned(), |text, path| Patch::Remove(path).apply(&text).unwrap_or(text))
}

fn summary(folder: &str, written: &[&str], kept: &[&str]) -> String {
    let mut lines = vec![format!("Made a project in {folder}:")];
    lines.extend(written.iter().map(|path| format!("  {path}")));
    lines.extend(kept.iter().map(|path| format!("{path} was there, and stays as it is.")));
    lines.push("In that folder, `lurcher` plays it and `lurcher test` tests it.".to_owned());
    lines.join("\n")
}
