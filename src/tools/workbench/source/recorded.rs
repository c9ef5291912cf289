//! A recording, as a source. It has no files on disk: its scripts come from the recording, and are edited in memory.

use super::{NO_PHYSICS_CAPTION, Source};
use crate::tools::{
    sandbox::SandboxChange,
    world::{LogEntry, World},
};
use lurcher::{Diagnostic, Scripts, project::Location, record::RuntimeCommand};

pub(crate) struct RecordedSource {
    /// What messages call the recording.
    label: String,
    world: Box<dyn World>,
    /// The scripts that the recording ends with, or the designer's edit of them.
    scripts: Scripts,
    /// What went wrong with the last edit of the scripts, until the console takes it.
    failures: Vec<Diagnostic>,
}

impl RecordedSource {
    pub fn new(label: &str, world: Box<dyn World>, scripts: Scripts) -> Self {
        Self { label: label.to_owned(), world, scripts, failures: Vec::new() }
    }

    /// Replaces all the scripts, from the tick that is shown on.
    pub fn replace_scripts(&mut self, scripts: Scripts) {
        let old_problems = self.world.runtime().problems().to_vec();
        self.world.change(SandboxChange::Runtime(RuntimeCommand::Load(scripts.clone().into())));
        let problems = self.world.runtime().problems().iter();
        self.failures.extend(problems.filter(|problem| !old_problems.contains(problem)).cloned());
        if let Some(sandbox) = self.world.physics_mut() {
            // Applying the scenario again gives a mind to each body whose script has only now loaded.
            sandbox.change(SandboxChange::Scenario(sandbox.scenario().clone()));
        }
        self.scripts = scripts;
    }
}

impl Source for RecordedSource {
    fn world(&self) -> &dyn World {
        &*self.world
    }

    fn world_mut(&mut self) -> &mut dyn World {
        &mut *self.world
    }

    fn title(&self) -> String {
        Location::disk(&self.label).stem()
    }

    fn caption(&self) -> &str {
        self.world.physics().map_or(NO_PHYSICS_CAPTION, |sandbox| &sandbox.scenario().about)
    }

    fn scripts(&self) -> Option<&Scripts> {
        Some(&self.scripts)
    }

    fn script_location(&self, path: &str) -> Location {
        Location::in_memory(&self.scripts.label(path), self.scripts.text(path).unwrap_or_default())
    }

    fn take_log(&mut self) -> Vec<LogEntry> {
        self.failures.extend(self.world.runtime_mut().take_diagnostics());
        LogEntry::stamp(std::mem::take(&mut self.failures), &*self.world)
    }

    fn replace_script(&mut self, path: &str, text: &str) {
        self.replace_scripts(self.scripts.clone().with(path, text));
    }
}
