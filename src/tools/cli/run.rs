//! `lurcher run`: plays a scenario with no window, and prints a summary. It can also write a trace and a recording.

use std::{
    collections::BTreeMap,
    fs::File,
    io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use clap::Args;
use serde_json::{Value, json};

use super::{
    output::{CommandError, OutputArgs, Verdict, counted, print_diagnostic, print_stderr},
    output_files::{self, OutputKind},
    parsers::{self, MAX_SECONDS},
    run_monitor::RunMonitor,
    scenario_args::ScenarioArgs,
    trace::TraceWriter,
};
use crate::tools::{
    analysis::loaded_scenario::seconds_to_ticks,
    replay::{Desync, Replayable, SyncCheck},
    sandbox::{Controls, DT, Entity, Sandbox, SandboxChange},
    session::Session,
    world::{SandboxRecordingWriter, TickInput},
};
use lurcher::{Diagnostic, Severity, record::MAX_TICKS};

const DEFAULT_SECONDS: f64 = 10.0;
/// The most lost time that `--watch` makes up after a stall.
const MAX_LAG: Duration = Duration::from_millis(250);

#[derive(Args, Default)]
#[command(
    after_help = "Examples:\n  lurcher run hunt --seconds 30 --set force=20\n  lurcher run waves --record waves.rec --json"
)]
pub(super) struct RunArgs {
    #[command(flatten)]
    play: ScenarioArgs,
    /// How long to play [default: 10, or with --watch until interrupted]
    #[arg(long, value_name = "S", value_parser = parsers::seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Writes every body to this file, as one JSON line a tick
    #[arg(long, value_name = "FILE", value_parser = parsers::output_path())]
    trace: Option<PathBuf>,
    /// Writes a recording to this file, for `replay` and for the window
    #[arg(long, value_name = "FILE", value_parser = parsers::output_path())]
    record: Option<PathBuf>,
    /// Plays every tick twice, with a rollback between, and fails if the two results differ
    #[arg(long)]
    sync_test: bool,
    /// Plays in real time, and reloads files as they are saved
    #[arg(long)]
    watch: bool,
    /// Lets `lurcher attach` watch and edit this run, as it would a game, under the scenario's name
    #[arg(long, requires = "watch", conflicts_with = "sync_test")]
    listen: bool,
    #[command(flatten)]
    pub output: OutputArgs,
}

/// The files that a run writes on every tick. Each is `None` if it was not asked for, or has ended.
struct RunWriters {
    trace: Option<TraceWriter>,
    recording: Option<SandboxRecordingWriter<File>>,
}

impl RunArgs {
    /// Returns the arguments of a plain run of a scenario.
    pub fn new(play: ScenarioArgs) -> Self {
        Self { play, ..Self::default() }
    }

    pub fn execute(&self) -> Result<Verdict, CommandError> {
        let mut session = self.open_session()?;
        let default_seconds = if self.watch { MAX_SECONDS } else { DEFAULT_SECONDS };
        let tick_count = seconds_to_ticks(self.seconds.unwrap_or(default_seconds));
        let mut writers = self.open_writers(&session, tick_count)?;
        let mut monitor = if self.watch {
            session.watch(|| {});
            RunMonitor::without_progress_bar()
        } else {
            RunMonitor::with_progress_bar(tick_count)
        };

        if self.listen {
            listen(&mut session)?;
        }
        let desync = self.play_ticks(tick_count, &mut session, &mut writers, &mut monitor)?;

        monitor.print_log(&mut session);
        monitor.clear_progress_bar();
        if let Some(trace) = &mut writers.trace {
            trace.flush()?;
        }
        self.finish_recording(&mut writers)?;

        let summary = RunSummary::new(&session, &monitor, desync.as_ref());
        self.output.print(&summary.json(), || summary.text(self));
        Ok(Verdict::passed_if(monitor.faults.is_empty() && desync.is_none()))
    }

    /// Loads the scenario. A problem in a file that the scenario does not use is only printed, as a note.
    fn open_session(&self) -> Result<Session, CommandError> {
        if let Some(path) = self.play.recording() {
            return Err(Diagnostic::error(&path.to_string_lossy(), "this is a recording")
                .with_help("play it with `lurcher replay`".to_owned())
                .into());
        }

        let session = Session::open(self.play.paths()?, self.play.options())?;
        let mut problems = session.blocking_problems();
        if !problems.is_empty() {
            // The notes of an imported level list the names that have no role yet, which may be why a spawn is missing.
            if let Some(level) = &session.files().level {
                problems.extend(level.import_notes());
            }
            return Err(problems.into());
        }

        for problem in session.problems().cloned() {
            print_diagnostic(&problem.with_severity(Severity::Note));
        }
        Ok(session)
    }

    fn open_writers(&self, session: &Session, tick_count: u64) -> Result<RunWriters, Diagnostic> {
        if self.record.is_some() {
            // With no `--seconds` the length is not checked, since an endless `--watch` records as much as fits.
            let checked_ticks = if self.seconds.is_some() { tick_count } else { 0 };
            SandboxRecordingWriter::check_size(&session.sandbox, checked_ticks)
                .map_err(|error| self.recording_error(&error))?;
        }

        let outputs = [
            (self.record.as_deref(), OutputKind::Recording),
            (self.trace.as_deref(), OutputKind::Trace),
        ];
        let [recording_file, trace_file] = output_files::create(outputs, &session.paths_on_disk())?;
        let trace =
            self.trace.as_deref().zip(trace_file).map(|(path, file)| TraceWriter::new(path, file));
        let recording = recording_file
            .map(|file| SandboxRecordingWriter::new(file, &session.sandbox))
            .transpose()
            .map_err(|error| self.recording_error(&error))?;
        Ok(RunWriters { trace, recording })
    }

    /// Plays the whole run. Stops at the first difference that `--sync-test` finds, and returns that difference.
    fn play_ticks(
        &self,
        tick_count: u64,
        session: &mut Session,
        writers: &mut RunWriters,
        monitor: &mut RunMonitor,
    ) -> Result<Option<Desync>, CommandError> {
        let restarts = session.sandbox.restarts;
        let mut tick_due = Instant::now();
        for tick in 0..tick_count {
            if self.watch {
                tick_due = wait_for_tick(tick_due);
                while session.sandbox.runtime.should_pause() {
                    tick_due = wait_for_tick(tick_due);
                }
                session.poll();
            }

            if writers.recording.is_some() {
                if session.sandbox.restarts != restarts {
                    self.finish_recording(writers)?;
                    print_stderr("The scenario has restarted, so the recording ends here.");
                } else if tick == MAX_TICKS {
                    self.finish_recording(writers)?;
                    print_stderr("The recording is as long as one can be, so it ends here.");
                }
            }

            if let Some(desync) = self.play_tick(session, writers, monitor)? {
                return Ok(Some(desync));
            }
        }
        Ok(None)
    }

    /// Plays one tick and writes it out. With `--sync-test`, returns how the tick's two runs differ, if they do.
    fn play_tick(
        &self,
        session: &mut Session,
        writers: &mut RunWriters,
        monitor: &mut RunMonitor,
    ) -> Result<Option<Desync>, CommandError> {
        let mut input = TickInput {
            changes: session.sandbox.take_unrecorded_changes(),
            ..TickInput::default()
        };

        let mut sync_check = None;
        if self.sync_test {
            // The tick's first run logs the same as its second, so its log is dropped. Earlier entries are printed.
            monitor.print_log(session);
            sync_check = Some(SyncCheck::new(&mut session.sandbox, &TickInput::default()));
            session.sandbox.runtime.discard_diagnostics();
        }

        if writers.trace.is_some() {
            TraceWriter::request_scores(&mut session.sandbox);
        }
        let think_time = session.sandbox.decide(Controls::default())?;
        let from_workbench = session.sandbox.runtime.designer_commands().iter().cloned();
        input.changes.extend(from_workbench.map(SandboxChange::Runtime));
        monitor.count_tick(think_time, &session.sandbox);
        if let Some(trace) = &mut writers.trace {
            trace.write(&session.sandbox)?;
            if self.watch {
                trace.flush()?;
            }
        }

        session.sandbox.advance();
        monitor.print_log(session);
        if let Some(recording) = &mut writers.recording {
            let write_error = |error| self.recording_error(&error);
            recording.write(&input, session.sandbox.fingerprint()).map_err(write_error)?;
            if self.watch {
                recording.flush().map_err(write_error)?;
            }
        }

        Ok(sync_check.and_then(|check| check.compare(&session.sandbox)))
    }

    /// Writes the end of the recording and closes it, if one is being written.
    fn finish_recording(&self, writers: &mut RunWriters) -> Result<(), Diagnostic> {
        let Some(recording) = writers.recording.take() else { return Ok(()) };
        recording.finish().map_err(|error| self.recording_error(&error))
    }

    fn recording_error(&self, error: &io::Error) -> Diagnostic {
        let path = self.record.as_deref().unwrap_or(Path::new(""));
        output_files::write_error(path, OutputKind::Recording, error)
    }
}

/// Lets the workbench attach to the session, under the name of its scenario.
fn listen(session: &mut Session) -> Result<(), Diagnostic> {
    let name = session.paths().scenario.stem();
    session
        .sandbox
        .runtime
        .listen(&name)
        .map_err(|error| Diagnostic::error("--listen", error.to_string()))?;
    print_stderr(&format!("Listening as {name}, for `lurcher attach`."));
    Ok(())
}

/// Sleeps until `due`, and returns when the tick after this one is due.
fn wait_for_tick(due: Instant) -> Instant {
    thread::sleep(due.saturating_duration_since(Instant::now()));
    let skipped = due.elapsed().saturating_sub(MAX_LAG);
    due + skipped + Duration::from_secs_f32(DT)
}

/// What is printed at the end of a run.
struct RunSummary<'a> {
    session: &'a Session,
    monitor: &'a RunMonitor,
    desync: Option<&'a Desync>,
    hash: String,
    /// The median and the 99th percentile of the scripts' time, in nanoseconds per enemy a tick.
    think_ns: [u64; 2],
    /// The share of the calls that the batch executor finished. It is 0 if there were no calls.
    batched: f64,
}

impl<'a> RunSummary<'a> {
    fn new(session: &'a Session, monitor: &'a RunMonitor, desync: Option<&'a Desync>) -> Self {
        let hash = format!("{:016x}", session.sandbox.hash());
        let think_ns = [0.5, 0.99].map(|quantile| monitor.think_ns.value_at_quantile(quantile));
        let statistics = session.sandbox.runtime.statistics();
        let batched = statistics.batched_calls as f64 / statistics.calls.max(1) as f64;
        Self { session, monitor, desync, hash, think_ns, batched }
    }

    fn json(&self) -> Value {
        let sandbox = &self.session.sandbox;
        let [p50, p99] = self.think_ns;
        let mut player_scores = BTreeMap::new();
        for player in players(sandbox) {
            let score = json!({ "kills": player.life.kills, "deaths": player.life.deaths, "damage_taken": player.life.damage_taken });
            player_scores.insert(player.name(), score);
        }
        json!({
            "ticks": sandbox.ticks(),
            "hash": self.hash,
            "catches": sandbox.catches().count,
            "first_catch": sandbox.catches().first,
            "players": player_scores,
            "desync": self.desync,
            "reloads": self.session.reloads,
            "faults": self.monitor.faults,
            "think_ns": { "p50": p50, "p99": p99 },
            "batched": self.batched,
        })
    }

    fn text(&self, args: &RunArgs) -> String {
        let sandbox = &self.session.sandbox;
        let [p50, p99] = self.think_ns;
        let enemies = sandbox
            .entities()
            .iter()
            .filter(|entity| entity.is_enemy() && entity.template.has_body())
            .count();
        let catches = sandbox.catches();
        let first_catch = catches.first.map(|first| format!(", the first at {first:.2} s"));
        let mut lines = vec![
            format!(
                "Ran {} for {:.2} s ({}) with {}.",
                self.session.paths().scenario.label(),
                sandbox.seconds(),
                counted(sandbox.ticks() as usize, "tick", "ticks"),
                counted(enemies, "enemy", "enemies"),
            ),
            format!("  catches   {}{}", catches.count, first_catch.unwrap_or_default()),
            format!("  faults    {}", self.monitor.faults.len()),
            format!("  thinking  {p50} ns per enemy a tick (99th percentile {p99})"),
            format!("  batched   {:.0}% of calls", 100.0 * self.batched),
            format!("  hash      {}", self.hash),
        ];

        for player in players(sandbox).filter(|player| {
            player.life.kills + player.life.deaths > 0 || player.life.damage_taken > 0.0
        }) {
            let kills = counted(player.life.kills as usize, "kill", "kills");
            let deaths = counted(player.life.deaths as usize, "death", "deaths");
            let damage = player.life.damage_taken as f32;
            lines.push(format!("  {:9} {kills}, {deaths}, {damage} damage taken", player.name()));
        }
        if args.sync_test {
            lines.push(format!("  sync      {}", describe_sync_test(self.desync)));
        }
        if args.watch {
            lines.push(format!("  reloads   {}", self.session.reloads));
        }
        lines.join("\n")
    }
}

fn players(sandbox: &Sandbox) -> impl Iterator<Item = &Entity> {
    sandbox.entities().iter().filter(|entity| entity.is_player())
}

fn describe_sync_test(desync: Option<&Desync>) -> String {
    match desync {
        Some(Desync { tick, body, value, first, second }) => {
            format!("at tick {tick}, the {value} of {body} was {first}, and then {second}")
        }
        None => "every tick came out the same twice".to_owned(),
    }
}
