//! Loading and reloading scripts, and asking what they declare.

use std::{collections::BTreeSet, sync::Arc};

use super::{Runtime, catalog::ReplacedProgram, error::Error, migrate::Migration};
use crate::{
    api::{Param, Scripts, Vocabulary},
    diagnostic::Diagnostic,
    record::RuntimeCommand,
};

/// The outcome of loading a scripts folder.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reload {
    /// The file of each behavior that has new code.
    pub files: Vec<String>,
    /// What is wrong with the scripts that changed and did not load.
    pub failures: Vec<Diagnostic>,
}

impl Runtime {
    /// Loads a whole scripts folder with its vocabulary, in place of the previous folder. Enemies keep their state and
    /// memory, and parked enemies run again.
    ///
    /// # Errors
    /// [`Error::Scripts`] if a script that changed is broken. That script keeps its last good code, and all the others
    /// are loaded.
    pub fn load(&mut self, scripts: &Scripts) -> Result<(), Error> {
        let failures = self.reload(scripts).failures;
        if failures.is_empty() { Ok(()) } else { Err(Error::Scripts(failures)) }
    }

    /// Does the same as [`load`](Self::load), but returns what loaded as well as what did not.
    pub fn reload(&mut self, scripts: &Scripts) -> Reload {
        self.record_command(|| RuntimeCommand::Load(Arc::new(scripts.clone())));
        #[cfg(feature = "live")]
        if let Some(edits) = self.designer_edits() {
            edits.note_load();
        }

        let mut in_use = BTreeSet::new();
        in_use.extend(self.minds.iter().map(|(_, mind)| mind.behavior));
        let report = self.catalog.load(scripts, &self.config.limits, &in_use);

        if !report.replaced.is_empty() {
            self.diagnostics.forget_noted();
            self.may_have_observers = true;
        }
        for message in report.messages {
            self.diagnostics.push(message);
        }
        for replaced in &report.replaced {
            if in_use.contains(&replaced.behavior) {
                self.migrate_minds(replaced);
            }
        }
        Reload { files: report.loaded_files, failures: report.failures }
    }

    /// Moves every mind of one behavior from its old code to its new code.
    fn migrate_minds(&mut self, replaced: &ReplacedProgram) {
        let new = self.catalog.program(replaced.behavior);
        let mut migration = Migration::new(&replaced.old.schema.layout, &new.schema);
        for (_, mind) in self.minds.iter_mut() {
            if mind.behavior == replaced.behavior {
                migration.apply(mind);
            }
        }
        self.diagnostics.push_notes(&new.file(), migration.notes);
    }

    /// Returns what is wrong with the scripts as they were last loaded. The list is empty once every script is good.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.catalog.problems
    }

    /// Returns what keeps one script or module from loading, if anything does. `name` is its path within the scripts
    /// folder, without the extension.
    pub fn problem_of(&self, name: &str) -> Option<&Diagnostic> {
        self.catalog.problem_of(name)
    }

    /// Returns the scripts as they were last loaded, broken ones included, or `None` before the first load.
    pub fn scripts(&self) -> Option<&Arc<Scripts>> {
        self.catalog.script_versions.last()
    }

    /// Returns the vocabulary that is in use, which is the last one that loaded without errors.
    pub fn vocabulary(&self) -> Arc<Vocabulary> {
        self.catalog.vocabulary()
    }

    /// Returns the names of the behaviors that can be attached.
    pub fn behaviors(&self) -> impl Iterator<Item = &str> {
        self.catalog.behaviors()
    }

    /// Returns the params that a behavior declares.
    ///
    /// # Errors
    /// If the behavior has never loaded.
    pub fn params(&self, behavior: &str) -> Result<&[Param], Error> {
        Ok(&self.catalog.find_schema(behavior)?.params)
    }

    /// Returns the names of a behavior's states in sorted order, or `None` if the behavior has never loaded.
    pub fn states(&self, behavior: &str) -> Option<&[String]> {
        Some(&self.catalog.find_schema(behavior).ok()?.layout.states)
    }
}
