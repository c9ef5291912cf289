//! A session that plays a recording. It has no files on disk: its scripts come from the recording, and are edited in
//! memory.

use super::{Session, SessionOptions, files::SessionFiles};
use crate::tools::{
    sandbox::{Sandbox, SandboxChange},
    scenario::{ScenarioFiles, ScenarioPaths},
};
use lurcher::{
    Scripts,
    project::{Document, Location},
};

impl Session {
    /// Makes a session around `sandbox`, which was read from a recording. `label` names the recording in messages,
    /// and `scripts` are the scripts that the recording ends with.
    pub fn from_recording(label: &str, sandbox: Sandbox, scripts: Scripts) -> Self {
        let paths = ScenarioPaths {
            scenario: Location::in_memory(label, ""),
            scripts: Location::in_memory(scripts.label("").trim_end_matches('/'), ""),
        };
        // A recording holds its scenario already parsed, so the document has no text.
        let scenario = Document {
            location: paths.scenario.clone(),
            source: Ok("".into()),
            parsed: Ok(sandbox.scenario().clone()),
            linked: Default::default(),
        };
        let files = ScenarioFiles { scenario, level: None, scripts: Ok(scripts) };
        let mut session =
            Self::new(sandbox, SessionFiles::new(paths, files), SessionOptions::default());
        session.has_loaded = true;
        session
    }

    /// Returns whether the session plays a recording.
    pub fn is_recording(&self) -> bool {
        self.files.is_recording()
    }

    /// Replaces the text of one of a recording's scripts.
    pub fn edit_recorded_script(&mut self, file: &Location, text: &str) {
        if let Some(scripts) = self.files.scripts()
            && let Some(path) = self.files.script_path(file)
        {
            self.replace_recorded_scripts(scripts.clone().with(path, text));
        }
    }

    /// Replaces all of a recording's scripts.
    pub fn replace_recorded_scripts(&mut self, scripts: Scripts) {
        self.log.extend(self.sandbox.reload(&scripts).failures);
        // Applying the scenario again gives a mind to each body whose script has only now loaded.
        self.sandbox.change(SandboxChange::Scenario(self.sandbox.scenario().clone()));
        self.files.current.scripts = Ok(scripts);
    }
}
