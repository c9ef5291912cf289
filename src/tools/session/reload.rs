//! Hot reloading: puts changed files into play without restarting. The last good version of a broken file stays in
//! play.

use std::sync::Arc;

use super::{Session, problems};
use crate::tools::scenario::{Scenario, ScenarioFiles, ScenarioPaths};
use lurcher::{Diagnostic, Severity, project::Location};

impl Session {
    /// Starts to watch the files. `wake` is called from another thread when they change.
    pub fn watch(&mut self, wake: impl Fn() + Send + 'static) {
        self.files.watch(wake);
    }

    /// Reloads any files that the watcher has seen change since the last call. Returns whether there were any.
    pub fn poll(&mut self) -> bool {
        match self.files.take_watched_change() {
            Some(files) => self.reload(files),
            None => false,
        }
    }

    /// Reads the files now, without waiting for the watcher, and reloads any that have changed.
    pub fn reload_now(&mut self) {
        self.reload(self.files.read_again());
    }

    /// Plays `text` in place of `file`, which is the scenario or the level. With `None`, plays the saved file again.
    pub fn set_draft(&mut self, file: &Location, text: Option<&str>) {
        self.files.set_draft(file, text);
        self.reload_now();
    }

    /// Carries on with the files at `paths`. They are not watched until `watch` is called again.
    pub fn relocate(&mut self, paths: ScenarioPaths) {
        self.files.relocate(paths);
        self.reload_now();
    }

    /// Puts the current files into play again, after a rewind has brought back older scripts or an older scenario.
    pub fn catch_up_with_files(&mut self) {
        self.reload_scripts(false);
        self.reload_scenario_and_level(self.problems.errors.is_empty(), false);
    }

    /// Makes `files` current, puts what has changed into play, and logs the outcome. Returns whether anything differed
    /// from the files before.
    fn reload(&mut self, files: ScenarioFiles) -> bool {
        let Some(old) = self.files.update(files) else { return false };
        self.log.extend(self.sandbox.runtime.take_diagnostics());

        // The scripts come first, because the scenario is checked against them.
        let mut loaded = self.reload_scripts(self.files.current.scripts != old.scripts);

        let scenario_errors = problems::scenario_errors(&self.files.current, &self.sandbox.runtime);
        let level_errors = self.files.current.level_problems();
        self.log_new_errors(&old, &scenario_errors, &level_errors);

        // A scenario that names another level waits until that level loads. But an error in the level that is already
        // in play does not hold the scenario up.
        let waits_for_level = !level_errors.is_empty() && self.scenario_names_another_level();
        let is_scenario_ready =
            (scenario_errors.is_empty() && !waits_for_level) || !self.has_loaded;
        let has_new_level = self.files.current.level() != old.level();
        loaded.extend(self.reload_scenario_and_level(is_scenario_ready, has_new_level));

        self.problems.errors = [scenario_errors, level_errors].concat();
        if self.files.current.level != old.level {
            self.problems.level_notes = problems::level_notes(&self.files.current);
        }
        if !loaded.is_empty() {
            self.reloads += 1;
        }
        for file in &loaded {
            self.log.push_note(file, "reloaded");
        }
        true
    }

    /// Logs the first error of an edited scenario or level, and any errors that are new to an unedited scenario.
    fn log_new_errors(
        &mut self,
        old: &ScenarioFiles,
        scenario_errors: &[Diagnostic],
        level_errors: &[Diagnostic],
    ) {
        if self.files.current.scenario != old.scenario {
            self.log.extend(scenario_errors.first().or(level_errors.first()).cloned());
            return;
        }
        if self.files.current.level != old.level {
            self.log.extend(level_errors.first().cloned());
        }
        // These errors come from a change to another file, which did load, so they are only notes.
        for error in scenario_errors {
            if !self.problems.errors.contains(error) {
                self.log.push(error.clone().with_severity(Severity::Note));
            }
        }
    }

    /// Returns whether the scenario's file names a different level than the scenario in play does.
    fn scenario_names_another_level(&self) -> bool {
        let newest = self.files.current.scenario.parsed.as_ref();
        newest.is_ok_and(|newest| newest.level != self.sandbox.scenario().level)
    }

    /// Reloads the scripts if they `have_changed` on disk, or if the runtime has others. Returns the labels of the
    /// files that loaded.
    fn reload_scripts(&mut self, have_changed: bool) -> Vec<String> {
        let scripts = match &self.files.current.scripts {
            Ok(scripts) => scripts,
            Err(error) => {
                if have_changed {
                    self.log.push(error.clone());
                }
                return Vec::new();
            }
        };
        if !have_changed
            && self.sandbox.runtime.scripts().is_some_and(|loaded| **loaded == *scripts)
        {
            return Vec::new();
        }
        let outcome = self.sandbox.reload(scripts);
        self.log.extend(outcome.failures);
        outcome.files
    }

    /// Puts the newest scenario into play if `is_scenario_ready`, along with the level of whichever scenario ends up
    /// in play. Returns the labels of the files that loaded.
    fn reload_scenario_and_level(
        &mut self,
        is_scenario_ready: bool,
        has_new_level: bool,
    ) -> Vec<String> {
        let playing = self.sandbox.scenario().clone();
        let newest = self.files.current.scenario.parsed.clone().ok();
        let scenario = match &newest {
            Some(newest) if is_scenario_ready => newest.clone(),
            _ => playing.clone(),
        };

        // The level that was read is the newest scenario's, which may not be the scenario that goes into play.
        let mut loaded = Vec::new();
        if newest.as_ref().is_none_or(|newest| newest.level == scenario.level) {
            loaded.extend(self.reload_level(has_new_level));
        }
        if !Arc::ptr_eq(&scenario, &playing) {
            loaded.push(self.files.current.scenario.location.label());
        }
        self.apply_scenario(scenario);
        loaded
    }

    /// Puts the level into play if it `is_new`, or if the runtime has another. Returns the file's label if it loaded.
    fn reload_level(&mut self, is_new: bool) -> Option<String> {
        let level = self.files.current.level()?;
        if !is_new && level == *self.sandbox.runtime.level() {
            return None;
        }
        self.set_level(level).ok()?;
        self.files.level_location().map(Location::label)
    }

    /// Applies `scenario` to the running sandbox, and restarts the sandbox if no scenario had loaded until now.
    fn apply_scenario(&mut self, scenario: Arc<Scenario>) {
        let needs_restart = self.sandbox.apply_scenario(scenario);
        let document = &self.files.current.scenario;
        if !self.has_loaded && document.parsed.is_ok() {
            self.has_loaded = true;
            self.sandbox.restart();
        } else if needs_restart {
            let note = "bodies stay where they are; restart to see the new starting places";
            self.log.push_note(&document.location.label(), note);
        }
    }
}
