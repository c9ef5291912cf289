//! `lurcher check`: loads a project's files without playing them, and prints every problem.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::{
    output::{CommandError, JsonDiagnostic, OutputArgs, Verdict, counted, print_diagnostic},
    parsers,
};
use crate::tools::{
    analysis::{CheckReport, check},
    scenario::Project,
};
use lurcher::{Severity, project::Location};

#[derive(Args)]
#[command(after_help = "Examples:\n  lurcher check\n  lurcher check scripts/chaser.lua")]
pub(super) struct CheckArgs {
    /// A script, a scenario, a level or a folder [default: the project here, or the built-in project]
    #[arg(value_parser = parsers::input_path())]
    path: Option<PathBuf>,
    /// The scripts folder for scenarios [default: the nearest `scripts` above each scenario]
    #[arg(long, value_name = "DIR", value_parser = parsers::input_path())]
    scripts: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl CheckArgs {
    pub fn execute(&self) -> Result<Verdict, CommandError> {
        let target = self.path.as_ref().map_or_else(|| Project::at(".").root, Location::disk);
        let scripts = self.scripts.as_ref().map(Location::disk);
        let report = check(&target, scripts.as_ref())?;

        for diagnostic in report.problems.iter().chain(&report.notes) {
            print_diagnostic(diagnostic);
        }
        let json = json!({
            "files": report.files,
            "problems": JsonDiagnostic::list(&report.problems),
            "notes": JsonDiagnostic::list(&report.notes),
        });
        self.output.print(&json, || summary(&target, &report));

        let has_error = report.problems.iter().any(|problem| problem.severity == Severity::Error);
        Ok(Verdict::passed_if(!has_error))
    }
}

fn summary(target: &Location, report: &CheckReport) -> String {
    let files = counted(report.files.len(), "file", "files");
    let mut problems = counted(report.problems.len(), "problem", "problems");
    if !report.notes.is_empty() {
        problems += &format!(" and {}", counted(report.notes.len(), "note", "notes"));
    }
    match target {
        Location::Disk(_) | Location::InMemory(..) => format!("Checked {files}: {problems}."),
        Location::BuiltIn(_) => {
            format!("This folder holds no project. Checked the built-in {files}: {problems}.")
        }
    }
}
