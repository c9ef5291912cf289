//! A scenario that has loaded, to be played many times.

use std::{
    io::{self, Write},
    sync::Arc,
};

use crate::tools::{
    replay::World,
    sandbox::{Input, Recording, RecordingWriter, Sandbox, Setting, TICKS_PER_SECOND},
    scenario::{Scenario, ScenarioPaths},
    session::{Options, Session},
};
use lurcher::{Config, Diagnostic, Error, Level, Runtime, Scripts, project::Document};

#[derive(Clone)]
pub(crate) struct LoadedScenario {
    pub document: Document<Scenario>,
    pub scenario: Arc<Scenario>,
    pub scripts: Arc<Scripts>,
    level: Level,
}

/// What sets one run apart.
#[derive(Clone, Debug, Default)]
pub(crate) struct Run {
    pub seed: u64,
    pub settings: Vec<Setting>,
    pub ticks: u64,
}

pub(crate) fn ticks(seconds: f64) -> u64 {
    (seconds * TICKS_PER_SECOND).round() as u64
}

impl LoadedScenario {
    pub fn open(setup: ScenarioPaths) -> Result<Self, Vec<Diagnostic>> {
        Self::of(&Session::open(setup, Options::default())?)
    }

    /// As its files are now.
    pub fn of(session: &Session) -> Result<Self, Vec<Diagnostic>> {
        let (blockers, files) = (session.blockers(), session.files());
        if !blockers.is_empty() {
            return Err(blockers);
        }
        let (scenario, scripts) = (
            files.scenario.parsed.clone()?,
            files.scripts.clone().map_err(|problem| vec![problem])?,
        );
        Ok(Self {
            document: files.scenario.clone(),
            scenario,
            scripts: Arc::new(scripts),
            level: files.level().unwrap_or_default(),
        })
    }

    /// With the scripts and the level, and no one in it yet. One serves any number of runs.
    pub fn sandbox(&self) -> Result<Sandbox, Error> {
        let mut runtime = Runtime::new(Config::default())?;
        runtime.reload(&self.scripts);
        runtime.set_level(self.level.clone())?;
        Ok(Sandbox::new(runtime))
    }

    pub fn start(&self, sandbox: &mut Sandbox, run: &Run) {
        sandbox.runtime.set_seed(run.seed);
        sandbox.start(self.scenario.clone(), run.settings.clone());
        sandbox.runtime.discard_diagnostics();
    }

    /// Whether a recording of `run` could be opened.
    pub fn check_size(&self, run: &Run) -> io::Result<()> {
        let mut sandbox = self.sandbox().map_err(io::Error::other)?;
        self.start(&mut sandbox, run);
        Recording::check_size(&sandbox.save(), run.ticks)
    }

    /// Plays `run` into a recording, which opens at its start or else at its end.
    pub fn record(&self, run: &Run, opens_at_the_end: bool, to: impl Write) -> io::Result<()> {
        let (mut sandbox, input) = (self.sandbox().map_err(io::Error::other)?, Input::default());
        self.start(&mut sandbox, run);
        let mut scribe = RecordingWriter::new(to, &sandbox.save())?;
        scribe.open_at(if opens_at_the_end { run.ticks } else { 1 })?;
        for _ in 0..run.ticks {
            sandbox.play(&input);
            scribe.write(&input, sandbox.fingerprint())?;
        }
        scribe.finish()
    }
}
