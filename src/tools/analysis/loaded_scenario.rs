//! A scenario that has loaded with its scripts and its level, and can be played many times.

use std::{
    io::{self, Write},
    sync::Arc,
};

use crate::tools::{
    replay::Replayable,
    sandbox::{CommandLineSetting, Sandbox, TICKS_PER_SECOND},
    scenario::{Scenario, ScenarioPaths},
    session::{Session, SessionOptions},
    world::{SandboxRecordingWriter, TickInput},
};
use lurcher::{Config, Diagnostic, Error, Level, Runtime, Scripts, Severity, project::Document};

#[derive(Clone)]
pub(crate) struct LoadedScenario {
    /// The scenario's file, for its text and for the places of problems.
    pub document: Document<Scenario>,
    pub scenario: Arc<Scenario>,
    pub scripts: Arc<Scripts>,
    level: Level,
}

/// What sets one run of a scenario apart from another. The same values always give the same run.
#[derive(Clone, Debug, Default)]
pub(crate) struct RunSpec {
    pub seed: u64,
    /// The params that are set on top of the scenario's.
    pub settings: Vec<CommandLineSetting>,
    /// The length of the run.
    pub ticks: u64,
}

/// Returns the nearest whole number of the sandbox's ticks.
pub(crate) fn seconds_to_ticks(seconds: f64) -> u64 {
    (seconds * TICKS_PER_SECOND).round() as u64
}

/// Takes all of the runtime's diagnostics, and returns the first that is a script fault.
pub(super) fn take_first_fault(runtime: &mut Runtime) -> Option<Diagnostic> {
    runtime.take_diagnostics().into_iter().find(|diagnostic| diagnostic.severity == Severity::Error)
}

impl LoadedScenario {
    /// Reads a scenario and what it needs. The error has the problems that keep the scenario from being played.
    pub fn open(paths: ScenarioPaths) -> Result<Self, Vec<Diagnostic>> {
        Self::from_session(&Session::open(paths, SessionOptions::default())?)
    }

    /// Copies a session's files as they are now. The error has the problems that keep the scenario from being played.
    pub fn from_session(session: &Session) -> Result<Self, Vec<Diagnostic>> {
        let blockers = session.blocking_problems();
        if !blockers.is_empty() {
            return Err(blockers);
        }

        let files = session.files();
        let scenario = files.scenario.parsed.clone()?;
        let scripts = files.scripts.clone().map_err(|problem| vec![problem])?;
        Ok(Self {
            document: files.scenario.clone(),
            scenario,
            scripts: Arc::new(scripts),
            level: files.level().unwrap_or_default(),
        })
    }

    /// Returns a sandbox that has the scripts and the level, and no bodies yet. One sandbox serves any number of runs.
    pub fn new_sandbox(&self) -> Result<Sandbox, Error> {
        let mut runtime = Runtime::new(Config::default())?;
        runtime.reload(&self.scripts);
        runtime.set_level(self.level.clone())?;
        Ok(Sandbox::new(runtime))
    }

    /// Puts a sandbox from [`Self::new_sandbox`] at the start of `run`.
    pub fn start(&self, sandbox: &mut Sandbox, run: &RunSpec) {
        sandbox.runtime.set_seed(run.seed);
        sandbox.start(self.scenario.clone(), run.settings.clone());
        sandbox.runtime.discard_diagnostics();
    }

    /// Checks that a recording of `run` would be small enough to be opened again.
    pub fn check_recording_size(&self, run: &RunSpec) -> io::Result<()> {
        let mut sandbox = self.new_sandbox().map_err(io::Error::other)?;
        self.start(&mut sandbox, run);
        SandboxRecordingWriter::check_size(&sandbox, run.ticks)
    }

    /// Plays `run`, and writes its recording to `file`. The workbench opens the recording at its last tick if
    /// `opens_at_the_end`, and otherwise at its first.
    pub fn record(
        &self,
        run: &RunSpec,
        opens_at_the_end: bool,
        file: impl Write,
    ) -> io::Result<()> {
        let mut sandbox = self.new_sandbox().map_err(io::Error::other)?;
        self.start(&mut sandbox, run);

        let mut writer = SandboxRecordingWriter::new(file, &sandbox)?;
        writer.open_at(if opens_at_the_end { run.ticks } else { 1 })?;
        let input = TickInput::default();
        for _ in 0..run.ticks {
            sandbox.play(&input);
            writer.write(&input, sandbox.fingerprint())?;
        }
        writer.finish()
    }
}
