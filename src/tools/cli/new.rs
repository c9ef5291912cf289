//! `lurcher new` and `lurcher definitions`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::output::{Failure, Output, Verdict, say};
use crate::tools::scenario::Project;
use lurcher::{Diagnostic, Limits, Scripts, lua_definitions, project::Location};

#[derive(Args)]
#[command(after_help = "Example:\n  lurcher new dungeon")]
pub(super) struct New {
    /// Where to put it. The folder may be there already, such as that of your game
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    #[command(flatten)]
    pub output: Output,
}

impl New {
    pub fn execute(&self) -> Result<Verdict, Failure> {
        let definitions = lua_definitions(&*Scripts::built_in().vocabulary()?);
        let files = [
            ("scripts/chaser.lua", include_str!("starter/scripts/chaser.lua")),
            ("content/chase.ron", include_str!("starter/content/chase.ron")),
            ("content/levels/room.ron", include_str!("starter/content/levels/room.ron")),
            ("content/game.ron", include_str!("../../../content/game.ron")),
            ("lurcher.d.luau", &definitions),
            (".luaurc", "{\n  \"languageMode\": \"nonstrict\"\n}\n"),
        ];
        // A game may well have these two of its own.
        let extras = [
            (".vscode/settings.json", include_str!("starter/settings.json")),
            (".gitignore", "/failures\n"),
        ];
        let (kept, extras): (Vec<_>, Vec<_>) = extras
            .into_iter()
            .partition(|(path, _)| self.folder.join(path).symlink_metadata().is_ok());
        let all: Vec<_> = files
            .iter()
            .chain(&extras)
            .map(|(path, text)| (PathBuf::from(path), text.as_bytes()))
            .collect();
        let label = Location::disk(&self.folder).label();
        Project::write(&self.folder, &all)
            .map_err(|error| Diagnostic::error(&label, format!("no project was made: {error}")))?;
        let [written, kept] = [&[&files[..], &extras].concat(), &kept]
            .map(|list| list.iter().map(|(path, _)| *path).collect::<Vec<_>>());
        self.output.print(&json!({ "written": written, "kept": kept }), || {
            let kept: String = kept.iter().map(|path| format!("{path} was there, and stays as it is.\n")).collect();
            format!("Made a project in {label}:\n  {}\n{kept}In that folder, `lurcher` plays it and `lurcher test` tests it.", written.join("\n  "))
        });
        Ok(Verdict::Fine)
    }
}

#[derive(Args)]
#[command(after_help = "Example:\n  lurcher definitions > lurcher.d.luau")]
pub(super) struct Definitions {
    /// The project's folder
    #[arg(value_name = "DIR", default_value = ".", value_parser = super::paths::input())]
    folder: PathBuf,
}

impl Definitions {
    pub fn execute(&self) -> Result<Verdict, Failure> {
        if !self.folder.is_dir() {
            return Err(Diagnostic::error(
                &self.folder.to_string_lossy(),
                "there is no such folder",
            )
            .into());
        }
        let file = Location::disk(&self.folder).join("scripts").vocabulary();
        say(lua_definitions(
            &*lurcher::project::Document::read(file, &Limits::default(), None).parsed?,
        )
        .trim_end());
        Ok(Verdict::Fine)
    }
}
