//! A scenario in play, kept up to date with its files.
//!
//! [`Session`] is what the workbench and the command line hold. It owns the sandbox and three helpers:
//!
//! - `files` knows where the files are and what they last held, watches them, and lays unsaved drafts over them.
//! - `problems` holds what is wrong with the scenario and the level now.
//! - `log` collects messages until the user interface takes them.
//!
//! `reload` has the methods of `Session` that put changed files into play.

mod files;
mod log;
mod problems;
mod reload;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use files::SessionFiles;
use log::SessionLog;
use problems::FileProblems;
pub(crate) use problems::broken_scripts;

use crate::tools::{
    sandbox::{CommandLineSetting, Sandbox},
    scenario::{ScenarioFiles, ScenarioPaths},
};
use lurcher::{Config, Diagnostic, Error, Executor, Level, Runtime, Scripts, project::Location};

/// What a run needs besides its files.
#[derive(Clone, Debug, Default)]
pub(crate) struct SessionOptions {
    pub seed: u64,
    /// The values that `--set` gave.
    pub settings: Vec<CommandLineSetting>,
    /// The value for [`Config::threads`]. With `None`, the runtime uses one thread.
    pub threads: Option<usize>,
    pub executor: Executor,
}

/// A sandbox, together with the files that it plays.
pub(crate) struct Session {
    pub sandbox: Sandbox,
    options: SessionOptions,
    files: SessionFiles,
    problems: FileProblems,
    log: SessionLog,
    /// Whether the scenario has ever loaded. Until it has, a reload has no state of play to keep.
    has_loaded: bool,
    /// How many saves have taken effect.
    pub reloads: u64,
}

impl Session {
    /// Starts the scenario with whichever of its files load. A broken file is no error here: the session lists it
    /// among its problems, so that the user can mend the file while the session runs.
    pub fn open(paths: ScenarioPaths, options: SessionOptions) -> Result<Self, Vec<Diagnostic>> {
        let files = SessionFiles::read(paths);
        let config = Config::default()
            .seed(options.seed)
            .threads(options.threads.unwrap_or(1))
            .executor(options.executor);
        let mut runtime = Runtime::new(config)
            .map_err(|error| vec![Diagnostic::error(&files.scenario_label(), error.to_string())])?;
        if let Some(scripts) = files.scripts() {
            // The runtime keeps any errors, and `problems` reports them.
            _ = runtime.load(scripts);
        }

        let mut session = Self {
            sandbox: Sandbox::new(runtime),
            options,
            files,
            problems: FileProblems::default(),
            log: SessionLog::default(),
            has_loaded: false,
            reloads: 0,
        };
        session.start();
        Ok(session)
    }

    /// Starts another scenario. The scripts keep their last good code. The command line's settings are dropped,
    /// because they name the old scenario's bodies. The drafts are dropped too, and the files are no longer watched.
    pub fn switch_to(&mut self, scenario: Location) {
        self.reload_now();
        self.catch_up_with_files();
        self.options.settings.clear();
        self.files.switch_to(scenario);
        self.start();
    }

    /// Starts the scenario from its first tick. An empty scenario or level stands in for one that did not load.
    fn start(&mut self) {
        // A level that has been read is valid, so the runtime accepts it.
        _ = self.set_level(self.files.current.level().unwrap_or_default());
        let scenario = self.files.current.scenario.parsed.clone();
        self.has_loaded = scenario.is_ok();
        self.sandbox.start(scenario.unwrap_or_default(), self.options.settings.clone());
        self.problems = FileProblems::find(&self.files.current, &self.sandbox.runtime);
    }

    /// Changes the sandbox's level. The runtime's notes on the new level are discarded, because `problems` has the
    /// same notes with their line numbers.
    fn set_level(&mut self, level: Level) -> Result<(), Error> {
        self.log.extend(self.sandbox.runtime.take_diagnostics());
        self.sandbox.set_level(level)?;
        self.sandbox.runtime.take_diagnostics();
        Ok(())
    }

    /// Returns everything that is wrong with the files now.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        let scripts_folder_error = self.files.current.scripts.as_ref().err();
        scripts_folder_error
            .into_iter()
            .chain(self.sandbox.runtime.problems())
            .chain(&self.problems.errors)
            .chain(&self.problems.level_notes)
    }

    /// Returns the problems that keep the scenario from running as written. A broken script that the scenario does
    /// not use is not among them.
    pub fn blocking_problems(&self) -> Vec<Diagnostic> {
        if let Err(errors) = self.check_command_line() {
            return errors;
        }
        let mut errors = Vec::new();
        if let Some(scripts) = self.files.scripts()
            && let Err(vocabulary_errors) = scripts.vocabulary()
        {
            errors.extend(vocabulary_errors);
        }
        errors.extend(broken_scripts(self.sandbox.scenario(), &self.sandbox.runtime));
        errors.extend(self.problems.errors.iter().cloned());
        errors
    }

    /// Checks that the scripts folder can be read, and that each `--set` fits the scenario if that has loaded.
    pub fn check_command_line(&self) -> Result<(), Vec<Diagnostic>> {
        if let Err(error) = &self.files.current.scripts {
            return Err(vec![error.clone()]);
        }
        let errors = problems::setting_errors(&self.options.settings, &self.sandbox);
        if errors.is_empty() || !self.has_loaded { Ok(()) } else { Err(errors) }
    }

    /// Returns the first error that keeps `file`, which is the scenario or the level, from loading.
    pub fn load_error_of(&self, file: &Location) -> Option<String> {
        self.problems.first_error_in(file).map(|error| error.message.clone())
    }

    /// Returns whether `text` is what is in play for `file`, which is the scenario or the level.
    pub fn is_playing_text(&self, file: &Location, text: &str) -> bool {
        self.problems.first_error_in(file).is_none() && self.files.has_text(file, text)
    }

    /// Returns the faults, failed reloads, notes and printed lines since the last call.
    pub fn take_log(&mut self) -> Vec<Diagnostic> {
        self.log.extend(self.sandbox.runtime.take_diagnostics());
        self.log.report_distant_body(&self.sandbox, &self.files.paths.scenario);
        self.log.report_dropped_projectiles(&self.sandbox, &self.files.paths.scenario);
        self.log.take()
    }

    /// Returns where the scenario and the scripts are.
    pub fn paths(&self) -> &ScenarioPaths {
        &self.files.paths
    }

    /// Returns the files as they were last read, with any drafts in place of the saved text.
    pub fn files(&self) -> &ScenarioFiles {
        &self.files.current
    }

    /// Returns the scripts as they were last read, whether or not they loaded.
    pub fn scripts(&self) -> Option<&Scripts> {
        self.files.scripts()
    }

    pub fn level_file(&self) -> Option<&Location> {
        self.files.level_location()
    }

    /// Returns the file of the script at `path` within the scripts folder.
    pub fn script_location(&self, path: &str) -> Location {
        self.files.script_location(path)
    }

    /// Returns every file that a user can edit: the scripts, the scenario, the level, the vocabulary and the attacks.
    pub fn editable_files(&self) -> Vec<Location> {
        self.files.editable_files()
    }

    /// Returns the path of every file that the session reads from disk, including those that the level links to.
    pub fn paths_on_disk(&self) -> Vec<PathBuf> {
        self.files.paths_on_disk()
    }

    /// Returns the files whose unsaved text is in play.
    pub fn drafted_files(&self) -> impl Iterator<Item = &Location> {
        self.files.drafted_files()
    }
}
