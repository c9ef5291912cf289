//! `lurcher test`.

use std::{fs, path::PathBuf};

use clap::Args;
use serde_json::json;

use super::{
    destination::{self, Kind},
    output::{Failure, JsonDiagnostic, Output, Verdict, counted, warn},
    paths,
};
use crate::tools::{
    analysis::{
        expect,
        expect::Tested,
        loaded_scenario::{LoadedScenario, Run},
    },
    scenario::Project,
};
use lurcher::{Diagnostic, project::Location};

#[derive(Args)]
#[command(after_help = "Examples:\n  lurcher test\n  lurcher test content/chase.ron")]
pub(super) struct Test {
    /// A scenario or a folder [default: the project here, or the built-in one]
    #[arg(value_parser = paths::input_or_name())]
    path: Option<PathBuf>,
    /// The scripts folder [default: the nearest `scripts` above each scenario]
    #[arg(long, value_name = "DIR", value_parser = paths::input())]
    scripts: Option<PathBuf>,
    /// Where the recordings of failures go
    #[arg(long, value_name = "DIR", default_value = "failures", value_parser = paths::input())]
    failures: PathBuf,
    #[command(flatten)]
    pub output: Output,
}

impl Test {
    fn record(&self, name: &str, trial: &LoadedScenario, run: &Run) -> Option<String> {
        let path = self.failures.join(format!("{name}.seed{}.rec", run.seed));
        let unwritten = |error| destination::unwritten(&path, Kind::Recording, &error);
        let write = || {
            fs::create_dir_all(&self.failures).map_err(unwritten)?;
            trial.check_size(run).map_err(unwritten)?;
            let [file] = destination::create([(Some(&path), Kind::Recording)], &[])?;
            file.map_or(Ok(()), |file| trial.record(run, true, file)).map_err(unwritten)
        };
        write().inspect_err(|problem| warn(&format!("{problem}\n"))).ok()?;
        Some(path.to_string_lossy().into_owned())
    }

    pub fn execute(&self) -> Result<Verdict, Failure> {
        let named = |path: &PathBuf| {
            Project::at(".")
                .scenario(&path.to_string_lossy())
                .filter(|_| !path.exists())
                .unwrap_or(Location::disk(path))
        };
        let target = self.path.as_ref().map_or_else(|| Project::at(".").root, named);
        let tested = expect::test(&target, self.scripts.as_ref().map(Location::disk).as_ref())?;
        let (mut lines, mut results, mut unplayable, mut passed) =
            (Vec::new(), Vec::new(), Vec::new(), 0);
        for Tested { file, outcome } in &tested {
            let Ok((trial, failure)) =
                outcome.as_ref().inspect_err(|problems| unplayable.extend_from_slice(problems))
            else {
                continue;
            };
            let earlier = tested
                .iter()
                .take_while(|other| other.file != *file)
                .filter(|other| other.file.stem() == file.stem())
                .count();
            let name =
                if earlier == 0 { file.stem() } else { format!("{}.{}", file.stem(), earlier + 1) };
            let recording =
                failure.as_ref().and_then(|failure| self.record(&name, trial, &failure.run));
            failure.iter().for_each(|failure| warn(&format!("{}\n", failure.problem)));
            lines.push(match failure {
                None => format!(
                    "ok      {}: {}",
                    file.label(),
                    counted(trial.scenario.expect.len(), "expectation", "expectations")
                ),
                Some(failure) => format!(
                    "FAILED  {} at tick {}{}",
                    file.label(),
                    failure.run.ticks - 1,
                    recording
                        .as_ref()
                        .map(|path| format!(": see `lurcher {path}`"))
                        .unwrap_or_default()
                ),
            });
            passed += usize::from(failure.is_none());
            let failure = failure.as_ref().map(|one| json!({ "seed": one.run.seed, "tick": one.run.ticks - 1, "problem": JsonDiagnostic::from(&one.problem), "recording": recording }));
            results.push(json!({ "file": file.label(), "failure": failure }));
        }
        if !unplayable.is_empty() {
            lines.iter().for_each(|line| warn(line));
            warn(&format!(
                "{passed} passed, {} failed or cannot be played.\n",
                tested.len() - passed
            ));
            return Err(Failure(unplayable));
        }
        if tested.is_empty() {
            let help = "add some to a scenario: `expect: [Caught(within: 5)]`".to_owned();
            warn(&format!(
                "{}\n",
                Diagnostic::error(&target.label(), "no expectations were found").with_help(help)
            ));
        }
        lines.push(format!("{passed} passed, {} failed.", tested.len() - passed));
        self.output.print(
            &json!({ "passed": passed, "failed": tested.len() - passed, "scenarios": results }),
            || lines.join("\n"),
        );
        Ok(Verdict::of(passed > 0 && passed == tested.len()))
    }
}
