//! `lurcher test`: plays each scenario that has expectations, and writes a recording of each failure.

use std::{fs, path::PathBuf};

use clap::Args;
use serde_json::{Value, json};

use super::{
    output::{
        CommandError, JsonDiagnostic, OutputArgs, Verdict, counted, print_diagnostic, print_stderr,
    },
    output_files::{self, OutputKind},
    parsers,
};
use crate::tools::{
    analysis::{
        expect::{self, ScenarioTestResult, TestFailure},
        loaded_scenario::{LoadedScenario, RunSpec},
    },
    scenario::Project,
};
use lurcher::{Diagnostic, project::Location};

#[derive(Args)]
#[command(after_help = "Examples:\n  lurcher test\n  lurcher test content/chase.ron")]
pub(super) struct TestArgs {
    /// A scenario or a folder [default: the project here, or the built-in project]
    #[arg(value_parser = parsers::input_path_or_name())]
    path: Option<PathBuf>,
    /// The scripts folder [default: the nearest `scripts` above each scenario]
    #[arg(long, value_name = "DIR", value_parser = parsers::input_path())]
    scripts: Option<PathBuf>,
    /// Where the recordings of failures go
    #[arg(long, value_name = "DIR", default_value = "failures", value_parser = parsers::input_path())]
    failures: PathBuf,
    #[command(flatten)]
    pub output: OutputArgs,
}

/// What is printed about the scenarios that could be played, with one line and one JSON entry for each.
#[derive(Default)]
struct TestSummary {
    passed: usize,
    lines: Vec<String>,
    scenarios: Vec<Value>,
}

impl TestArgs {
    pub fn execute(&self) -> Result<Verdict, CommandError> {
        let target = self.target();
        let scripts = self.scripts.as_ref().map(Location::disk);
        let tests = expect::test_scenarios(&target, scripts.as_ref())?;

        let mut summary = TestSummary::default();
        let mut load_problems = Vec::new();
        for ScenarioTestResult { file, outcome } in &tests {
            match outcome {
                Ok((loaded, None)) => summary.add_pass(file, loaded),
                Ok((loaded, Some(failure))) => {
                    let recording = self.record(&unique_name(file, &tests), loaded, &failure.run);
                    print_diagnostic(&failure.problem);
                    summary.add_failure(file, failure, recording);
                }
                Err(problems) => load_problems.extend_from_slice(problems),
            }
        }
        let TestSummary { passed, mut lines, scenarios } = summary;
        let failed = tests.len() - passed;

        if !load_problems.is_empty() {
            for line in &lines {
                print_stderr(line);
            }
            print_stderr(&format!("{passed} passed, {failed} failed or cannot be played.\n"));
            return Err(load_problems.into());
        }
        if tests.is_empty() {
            let help = "add some to a scenario: `expect: [Caught(within: 5)]`".to_owned();
            let problem = Diagnostic::error(&target.label(), "no expectations were found");
            print_diagnostic(&problem.with_help(help));
        }

        lines.push(format!("{passed} passed, {failed} failed."));
        let json = json!({ "passed": passed, "failed": failed, "scenarios": scenarios });
        self.output.print(&json, || lines.join("\n"));
        Ok(Verdict::passed_if(passed > 0 && failed == 0))
    }

    /// Returns the file or folder to test. A path that does not exist may be the name of a scenario of the project.
    fn target(&self) -> Location {
        let project = Project::at(".");
        match &self.path {
            None => project.root,
            Some(path) if path.exists() => Location::disk(path),
            Some(name) => project.scenario(&name.to_string_lossy()).unwrap_or(Location::disk(name)),
        }
    }

    /// Writes a recording of a failed run, and returns its path. If that fails, prints why and returns `None`.
    fn record(&self, name: &str, loaded: &LoadedScenario, run: &RunSpec) -> Option<String> {
        let path = self.failures.join(format!("{name}.seed{}.rec", run.seed));
        let write_error = |error| output_files::write_error(&path, OutputKind::Recording, &error);
        let write = || -> Result<(), Diagnostic> {
            fs::create_dir_all(&self.failures).map_err(write_error)?;
            loaded.check_recording_size(run).map_err(write_error)?;
            if let [Some(file)] = output_files::create([(Some(&path), OutputKind::Recording)], &[])?
            {
                loaded.record(run, true, file).map_err(write_error)?;
            }
            Ok(())
        };

        if let Err(problem) = write() {
            print_diagnostic(&problem);
            return None;
        }
        Some(path.to_string_lossy().into_owned())
    }
}

/// Returns the name for a scenario's recording. Scenarios in different folders may share a name, so the second `chase`
/// becomes `chase.2`.
fn unique_name(file: &Location, tests: &[ScenarioTestResult]) -> String {
    let namesakes = tests
        .iter()
        .take_while(|other| other.file != *file)
        .filter(|other| other.file.stem() == file.stem())
        .count();
    if namesakes == 0 { file.stem() } else { format!("{}.{}", file.stem(), namesakes + 1) }
}

impl TestSummary {
    fn add_pass(&mut self, file: &Location, loaded: &LoadedScenario) {
        let expectations = counted(loaded.scenario.expect.len(), "expectation", "expectations");
        self.passed += 1;
        self.lines.push(format!("ok      {}: {expectations}", file.label()));
        self.scenarios.push(json!({ "file": file.label(), "failure": null }));
    }

    /// Adds a failed scenario. `recording` is the path of its recording, if one was written.
    fn add_failure(&mut self, file: &Location, failure: &TestFailure, recording: Option<String>) {
        let tick = failure.run.ticks - 1;
        let mut line = format!("FAILED  {} at tick {tick}", file.label());
        if let Some(path) = &recording {
            line += &format!(": see `lurcher {path}`");
        }
        self.lines.push(line);
        self.scenarios.push(json!({
            "file": file.label(),
            "failure": {
                "seed": failure.run.seed,
                "tick": tick,
                "problem": JsonDiagnostic::from(&failure.problem),
                "recording": recording,
            },
        }));
    }
}
