//! Finds what is wrong with a session's scenario, level, scripts and command-line settings.

use crate::tools::{
    sandbox::{CommandLineSetting, Sandbox, check_scenario, check_setting},
    scenario::{Scenario, ScenarioFiles},
};
use lurcher::{
    Diagnostic, Error, Runtime, Severity,
    project::{Document, Location},
};

/// What is wrong with the scenario and the level as they were last read. The runtime keeps the scripts' problems.
#[derive(Default)]
pub(super) struct FileProblems {
    /// The scenario's errors, and then the level's.
    pub errors: Vec<Diagnostic>,
    /// Notes on what is badly placed in the level, and on the map that it is imported from. These stop nothing.
    pub level_notes: Vec<Diagnostic>,
}

impl FileProblems {
    pub fn find(files: &ScenarioFiles, runtime: &Runtime) -> Self {
        Self {
            errors: [scenario_errors(files, runtime), files.level_problems()].concat(),
            level_notes: level_notes(files),
        }
    }

    pub fn first_error_in(&self, file: &Location) -> Option<&Diagnostic> {
        let label = file.label();
        self.errors.iter().find(|error| error.file == label)
    }
}

/// Returns why the scenario did not parse, or else where it does not fit its level and the loaded scripts.
pub(super) fn scenario_errors(files: &ScenarioFiles, runtime: &Runtime) -> Vec<Diagnostic> {
    match &files.scenario.parsed {
        Ok(scenario) => {
            files.scenario.locate_errors(check_scenario(scenario, runtime, files.level().as_ref()))
        }
        Err(errors) => errors.clone(),
    }
}

pub(super) fn level_notes(files: &ScenarioFiles) -> Vec<Diagnostic> {
    let notes = files.level.iter().flat_map(Document::placement_diagnostics);
    notes.map(|note| note.with_severity(Severity::Note)).collect()
}

/// Returns an error for each `--set` that does not fit the scenario in play.
pub(super) fn setting_errors(
    settings: &[CommandLineSetting],
    sandbox: &Sandbox,
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for setting in settings {
        if let Err(problem) = check_setting(sandbox.scenario(), &sandbox.runtime, setting) {
            let argument = format!("--set {}", setting.key);
            errors.push(Diagnostic::error(&argument, problem.message).with_help(problem.help));
        }
    }
    errors
}

/// Returns the load errors of the scripts that `scenario` names. An error that several scripts share is listed once.
pub(crate) fn broken_scripts(scenario: &Scenario, runtime: &Runtime) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for behavior in scenario.entries().iter().filter_map(|entry| entry.actor.behavior()) {
        if let Err(Error::Scripts(found)) = runtime.params(behavior) {
            let unseen: Vec<_> =
                found.into_iter().filter(|error| !errors.contains(error)).collect();
            errors.extend(unseen);
        }
    }
    errors
}
