//! `lurcher check`.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::{
    output::{Failure, JsonDiagnostic, Output, Verdict, counted, warn},
    paths,
};
use crate::tools::{
    analysis::{Report, check},
    scenario::Project,
};
use lurcher::project::Location;

#[derive(Args)]
#[command(after_help = "Examples:\n  lurcher check\n  lurcher check scripts/chaser.lua")]
pub(super) struct Check {
    /// A script, a scenario, a level or a folder [default: the project here, or the built-in one]
    #[arg(value_parser = paths::input())]
    path: Option<PathBuf>,
    /// The scripts folder for scenarios [default: the nearest `scripts` above each]
    #[arg(long, value_name = "DIR", value_parser = paths::input())]
    scripts: Option<PathBuf>,
    #[command(flatten)]
    pub output: Output,
}

impl Check {
    pub fn execute(&self) -> Result<Verdict, Failure> {
        let target = self.path.as_ref().map_or_else(|| Project::at(".").root, Location::disk);
        let scripts = self.scripts.as_ref().map(Location::disk);
        let Report { files, problems, notes } = check(&target, scripts.as_ref())?;
        problems.iter().chain(&notes).for_each(|problem| warn(&format!("{problem}\n")));
        let listed =
            |all: &[lurcher::Diagnostic]| all.iter().map(JsonDiagnostic::from).collect::<Vec<_>>();
        let json =
            json!({ "files": files, "problems": listed(&problems), "notes": listed(&notes) });
        self.output.print(&json, || {
            let files = counted(files.len(), "file", "files");
            let mut problems = counted(problems.len(), "problem", "problems");
            if !notes.is_empty() {
                problems += &format!(" and {}", counted(notes.len(), "note", "notes"));
            }
            match target {
                Location::Disk(_) | Location::InMemory(..) => {
                    format!("Checked {files}: {problems}.")
                }
                Location::BuiltIn(_) => {
                    format!(
                        "This folder holds no project. Checked the built-in {files}: {problems}."
                    )
                }
            }
        });
        Ok(Verdict::of(problems.iter().all(|problem| problem.severity != lurcher::Severity::Error)))
    }
}
