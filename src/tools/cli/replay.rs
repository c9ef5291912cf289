//! `lurcher replay`: plays a recording again, and compares each tick with the recorded one.
//!
//! With `--scripts` the replay is a branch: other scripts take over at some tick, and get the recorded input. With
//! `--why` it also explains one tick of one enemy.

use std::{collections::BTreeMap, path::PathBuf};

use clap::Args;

use super::{
    output::{CommandError, OutputArgs, Verdict, counted, print_stderr},
    output_files::{self, OutputKind},
    parsers,
    replay_report::{ReplayReport, WhyAnswer, scores_json},
    run_monitor::RunMonitor,
    trace::TraceWriter,
};
use crate::tools::{
    sandbox::{DT, SandboxChange},
    world::{LogEntry, Recording, TickInput, World},
};
use lurcher::{
    BodyId, Config, Diagnostic, Error, Limits, Runtime, Scripts, diagnostic::did_you_mean,
    project::Location, record::RuntimeCommand,
};

/// How many seconds a time may lie outside the recording, and still mean its first or last tick.
const TIME_TOLERANCE: f64 = 1e-3;

#[derive(Args, Default)]
#[command(
    after_help = "Examples:\n  lurcher replay bug.rec --why red --at 2.5\n  lurcher replay bug.rec --from 2 --scripts scripts"
)]
pub(super) struct ReplayArgs {
    /// A file from `run --record`, from the window or from a game
    #[arg(value_parser = parsers::input_path())]
    recording: PathBuf,
    /// Branches at this time, with the scripts of --scripts
    #[arg(long, value_name = "SECONDS", value_parser = parsers::seconds, allow_negative_numbers = true)]
    from: Option<f64>,
    /// Takes the scripts from this folder, in place of the recorded scripts
    #[arg(long, value_name = "DIR", value_parser = parsers::input_path())]
    scripts: Option<PathBuf>,
    /// Explains what this enemy did in the tick at --at
    #[arg(long, value_name = "ENEMY", requires = "at")]
    why: Option<String>,
    /// The time for --why
    #[arg(long, value_name = "SECONDS", value_parser = parsers::seconds, allow_negative_numbers = true, requires = "why")]
    at: Option<f64>,
    /// Writes every body to this file, as one JSON line a tick
    #[arg(long, value_name = "FILE", value_parser = parsers::output_path())]
    trace: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl ReplayArgs {
    /// Returns the arguments of a plain replay.
    pub fn new(recording: PathBuf, scripts: Option<PathBuf>) -> Self {
        Self { recording, scripts, ..Self::default() }
    }

    pub fn execute(&self) -> Result<Verdict, CommandError> {
        let mut recording = Recording::read(&self.recording)?;
        let branch_index = self.branch(&mut recording)?;
        let why_index = self.at.map(|time| self.tick_index(&recording, time)).transpose()?;
        let cause = recording.cause_of_divergence();
        let Recording { mut world, ticks, is_truncated, .. } = recording;
        if is_truncated {
            print_stderr(&format!(
                "This recording was cut short, by Ctrl+C or a crash. It plays up to its last whole tick: {}.",
                counted(ticks.len(), "tick", "ticks")
            ));
        }

        let world = &mut *world;
        let mut trace = self.open_trace()?;
        let mut monitor = RunMonitor::without_progress_bar();
        let mut report =
            ReplayReport { tick_count: ticks.len(), is_truncated, ..ReplayReport::default() };

        for (index, (input, fingerprint)) in ticks.iter().enumerate() {
            let tick = world.ticks();
            let to_explain = if why_index == Some(index) { self.why.as_deref() } else { None };
            self.play_tick(world, input, to_explain, trace.as_mut(), &mut report)?;

            if report.diverged_at.is_none() && world.outcome() != *fingerprint {
                report.diverged_at = Some(tick);
                let has_branched = branch_index.is_some_and(|branch| index >= branch);
                if !has_branched {
                    report.cause = Some(cause.clone());
                }
            }
            report.breaks += usize::from(input.is_break());
            let entries = LogEntry::stamp(world.runtime_mut().take_diagnostics(), world);
            monitor.print_entries(&entries, world.frame().dt);
        }

        if let Some(trace) = &mut trace {
            trace.flush()?;
        }
        report.faults = monitor.faults;
        self.output.print(&report.json(world), || report.text(world));
        Ok(Verdict::passed_if(report.faults.is_empty() && report.cause.is_none()))
    }

    /// Plays one recorded tick. `to_explain` is the name of the enemy to explain, if `--why` asks about this tick.
    fn play_tick(
        &self,
        world: &mut dyn World,
        input: &TickInput,
        to_explain: Option<&str>,
        trace: Option<&mut TraceWriter>,
        report: &mut ReplayReport,
    ) -> Result<(), CommandError> {
        let tick = world.ticks();
        if trace.is_some() {
            TraceWriter::request_scores(world);
        }
        let mut explained = None;
        if let Some(name) = to_explain {
            let id = self.find_body(world, input, name)?;
            world.runtime_mut().trace(id);
            explained = Some((name, id));
        }

        world.decide_from(input)?;

        if let Some(trace) = trace {
            trace.write(world)?;
        }
        if let Some((name, id)) = explained {
            let Some(explanation) = world.runtime_mut().take_explanation(id) else {
                return Err(self.error("that body has no script".to_owned()).into());
            };
            let scores = scores_json(world.runtime(), id);
            report.explained =
                Some(WhyAnswer { tick, enemy: name.to_owned(), explanation, scores });
        }
        for enemy in input.enemies_differing_in(world.runtime()).filter_map(|id| world.body(id)) {
            report.add_difference(&enemy.name(), tick);
        }

        world.advance();
        Ok(())
    }

    /// Edits the recording so that the scripts of `--scripts` take over at `--from`. Returns the index of the tick at
    /// which they do, or `None` if there is no `--scripts`.
    fn branch(&self, recording: &mut Recording) -> Result<Option<usize>, CommandError> {
        let branch_index = match self.from {
            Some(time) => self.tick_index(recording, time)?,
            None => 0,
        };
        let Some(folder) = &self.scripts else { return Ok(None) };
        let scripts = Location::disk(folder).scripts(&Limits::default())?;
        check_scripts(&scripts, recording.world.runtime())?;

        let load = SandboxChange::Runtime(RuntimeCommand::Load(scripts.into()));
        let mut scenario = recording.world.physics().map(|sandbox| sandbox.scenario().clone());
        for (index, (input, _)) in recording.ticks.iter_mut().enumerate() {
            for change in &input.changes {
                if let SandboxChange::Scenario(edited) = change {
                    scenario = Some(edited.clone());
                }
            }
            // A recorded reload after the branch would bring the recorded scripts back.
            input.changes.retain(|change| index < branch_index || !load.is_undone_by(change));
            if index == branch_index {
                input.changes.push(load.clone());
                input.changes.extend(scenario.clone().map(SandboxChange::Scenario));
            }
        }
        Ok(Some(branch_index))
    }

    /// Returns the index in the recording of the tick that starts nearest to `time`, which is in seconds.
    fn tick_index(&self, recording: &Recording, time: f64) -> Result<usize, Diagnostic> {
        let start = recording.world.seconds();
        let mut end = start;
        let mut nearest = None;
        for (index, (input, _)) in recording.ticks.iter().enumerate() {
            let dt = f64::from(input.game.as_ref().map_or(DT, |game| game.tick.frame.dt));
            end += dt;
            if time < end - dt / 2.0 {
                nearest = Some(index);
                break;
            }
        }
        if nearest.is_none() && time <= end + TIME_TOLERANCE {
            nearest = recording.ticks.len().checked_sub(1);
        }

        match nearest {
            Some(index) if time > start - TIME_TOLERANCE => Ok(index),
            _ => Err(self.error(format!(
                "it runs from {start:.2} s to {end:.2} s, and has no tick at {time} s"
            ))),
        }
    }

    /// Finds a body by name, in the world or in the frame of a game's recorded tick. A body with no name is called
    /// `#` and its id, and the `#` may be left out.
    fn find_body(
        &self,
        world: &dyn World,
        input: &TickInput,
        name: &str,
    ) -> Result<BodyId, Diagnostic> {
        let mut ids = BTreeMap::new();
        for view in world.bodies() {
            ids.insert(view.name().into_owned(), view.body.id);
        }
        if let Some(game) = &input.game {
            ids.extend(game.tick.frame.bodies.iter().map(|body| (body.label(), body.id)));
        }

        let id = ids.get(name).or_else(|| ids.get(&format!("#{name}"))).copied();
        id.ok_or_else(|| {
            self.error(format!("no body is named `{name}` at that time"))
                .with_help(did_you_mean(name, ids.keys()))
        })
    }

    fn open_trace(&self) -> Result<Option<TraceWriter>, Diagnostic> {
        let path = self.trace.as_deref();
        let [file] = output_files::create([(path, OutputKind::Trace)], &self.input_files())?;
        Ok(path.zip(file).map(|(path, file)| TraceWriter::new(path, file)))
    }

    /// Returns the files that the command reads, which the trace must not replace.
    fn input_files(&self) -> Vec<PathBuf> {
        let mut files = Vec::new();
        if let Some(folder) = self.scripts.as_ref().map(Location::disk) {
            let scripts = folder.list(|_| true).unwrap_or_default();
            files.extend(scripts.into_iter().map(|path| folder.path().join(path)));
        }
        files.push(self.recording.clone());
        files
    }

    /// Returns an error about the recording's file.
    fn error(&self, message: String) -> Diagnostic {
        Diagnostic::error(&self.recording.to_string_lossy(), message)
    }
}

/// Checks that `scripts` can take over from those of the `recorded` runtime. A script that is in use and does not load
/// would otherwise leave the recorded version running, unnoticed.
fn check_scripts(scripts: &Scripts, recorded: &Runtime) -> Result<(), CommandError> {
    let mut runtime = Runtime::new(Config::default())?;
    _ = runtime.load(scripts);
    scripts.vocabulary()?;

    // Asking for a behavior's params fails if the behavior is broken or missing. No recorded behavior may be broken,
    // but one may be missing as long as no enemy has it.
    let error_of = |behavior| runtime.params(behavior).err();
    let error = recorded
        .behaviors()
        .filter_map(error_of)
        .find(|error| matches!(error, Error::Scripts(_)))
        .or_else(|| recorded.minds().find_map(|(_, mind)| error_of(mind.behavior())));
    match error {
        None => Ok(()),
        Some(Error::Scripts(problems)) => Err(problems.into()),
        Some(error) => {
            let folder = scripts.label("");
            Err(Diagnostic::error(folder.trim_end_matches('/'), error.to_string()).into())
        }
    }
}
