//! `lurcher run`.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use clap::Args;
use hdrhistogram::Histogram;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};
use serde_json::json;

use super::{
    Play,
    destination::{self, Kind},
    output::{Failure, JsonDiagnostic, Output, Verdict, counted, warn},
    paths,
    trace::Trace,
};
use crate::tools::{
    replay::{Desync, SyncCheck, World},
    sandbox::{Controls, DT, Entity, Input, Recording, RecordingWriter, Sandbox, TICKS_PER_SECOND},
    session::Session,
};
use lurcher::{BodyId, Diagnostic, Severity, record::MAX_TICKS};

const DEFAULT_SECONDS: f64 = 10.0;
const MAX_SECONDS: f64 = 1e6;
/// A run that is over sooner shows no progress bar.
const QUICK: Duration = Duration::from_millis(500);
/// After a longer stall, real time is not made up.
const MAX_LAG: Duration = Duration::from_millis(250);

#[derive(Args, Default)]
#[command(
    after_help = "Examples:\n  lurcher run hunt --seconds 30 --set force=20\n  lurcher run waves --record waves.rec --json"
)]
pub(super) struct Run {
    #[command(flatten)]
    play: Play,
    /// How long to play [default: 10, or with --watch until interrupted]
    #[arg(long, value_name = "S", value_parser = seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Writes every body to this file, as one JSON line a tick
    #[arg(long, value_name = "FILE", value_parser = paths::output())]
    trace: Option<PathBuf>,
    /// Writes a recording to this file, for `replay` and for the window
    #[arg(long, value_name = "FILE", value_parser = paths::output())]
    record: Option<PathBuf>,
    /// Plays every tick twice, with a rollback between, and fails if the two differ
    #[arg(long)]
    sync_test: bool,
    /// Plays in real time, and reloads files as they are saved
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    pub output: Output,
}

pub(super) fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.ok_or("give a number from 0 to 1,000,000")
}

impl Run {
    pub fn new(play: Play) -> Self {
        Self { play, ..Self::default() }
    }

    pub fn execute(&self) -> Result<Verdict, Failure> {
        if let Some(path) = self.play.recording() {
            return Err(Diagnostic::error(&path.to_string_lossy(), "this is a recording")
                .with_help("play it with `lurcher replay`".to_owned())
                .into());
        }
        let mut session = Session::open(self.play.setup()?, self.play.options())?;
        let blockers = session.blockers();
        if !blockers.is_empty() {
            // A name that has no role yet may be why a spawn is missing.
            let notes = session.files().level.iter().flat_map(|level| level.notes());
            return Err(Failure(blockers.into_iter().chain(notes).collect()));
        }
        for unused in session.problems().cloned() {
            warn(&format!("{}\n", unused.with_severity(Severity::Note)));
        }
        let seconds =
            self.seconds.unwrap_or(if self.watch { MAX_SECONDS } else { DEFAULT_SECONDS });
        let ticks = (seconds * TICKS_PER_SECOND).round() as u64;
        let record = self.record.as_deref().unwrap_or(Path::new(""));
        let unwritten = |error| destination::unwritten(record, Kind::Recording, &error);
        if self.record.is_some() {
            // A watch with no end is recorded as far as a recording goes.
            let ticks = if self.seconds.is_some() { ticks } else { 0 };
            Recording::check_size(&session.sandbox.save(), ticks).map_err(unwritten)?;
        }
        let outputs =
            [(self.record.as_deref(), Kind::Recording), (self.trace.as_deref(), Kind::Trace)];
        let [recording, trace] = destination::create(outputs, &session.inputs())?;
        let mut trace = self.trace.as_deref().zip(trace).map(|(path, file)| Trace::new(path, file));
        let scribe = recording.map(|file| RecordingWriter::new(file, &session.sandbox.save()));
        let mut scribe = scribe.transpose().map_err(unwritten)?;
        if self.watch {
            session.watch(|| {});
        }
        let mut tally = Tally::new(ticks, !self.watch);
        let (mut due, restarts) = (Instant::now(), session.sandbox.restarts);
        for tick in 0..ticks {
            if self.watch {
                thread::sleep(due.saturating_duration_since(Instant::now()));
                let lag = due.elapsed().saturating_sub(MAX_LAG);
                due += lag + Duration::from_secs_f32(DT);
                session.poll();
            }
            if let Some(ended) = scribe.take_if(|_| session.sandbox.restarts != restarts) {
                ended.finish().map_err(unwritten)?;
                warn("The scenario has restarted, so the recording ends here.");
            }
            if let Some(ended) = scribe.take_if(|_| tick == MAX_TICKS) {
                ended.finish().map_err(unwritten)?;
                warn("The recording is as long as one can be, so it ends here.");
            }
            let input = Input { changes: session.sandbox.take_journal(), ..Input::default() };
            let rehearsal = self.sync_test.then(|| {
                tally.report(&mut session);
                let rehearsal = SyncCheck::new(&mut session.sandbox, &Input::default());
                session.sandbox.runtime.discard_diagnostics();
                rehearsal
            });
            trace.iter().for_each(|_| Trace::watch(&mut session.sandbox));
            tally.time(session.sandbox.decide(Controls::default())?, &session.sandbox);
            if let Some(trace) = &mut trace {
                trace.write(&session.sandbox, self.watch)?;
            }
            session.sandbox.advance();
            tally.report(&mut session);
            if let Some(scribe) = &mut scribe {
                scribe
                    .write(&input, session.sandbox.fingerprint())
                    .and_then(|()| if self.watch { scribe.flush() } else { Ok(()) })
                    .map_err(unwritten)?;
            }
            tally.desync = rehearsal.and_then(|rehearsal| rehearsal.compare(&session.sandbox));
            if tally.desync.is_some() {
                break;
            }
        }
        tally.report(&mut session);
        tally.progress.finish_and_clear();
        trace.as_mut().map(Trace::flush).transpose()?;
        scribe.map(RecordingWriter::finish).transpose().map_err(unwritten)?;
        self.summarize(&session, &tally);
        Ok(Verdict::of(tally.faults.is_empty() && tally.desync.is_none()))
    }

    fn summarize(&self, session: &Session, tally: &Tally) {
        let sandbox = &session.sandbox;
        let (catches, hash) = (sandbox.catches(), format!("{:016x}", sandbox.hash()));
        let [p50, p99] = [0.5, 0.99].map(|share| tally.think_ns.value_at_quantile(share));
        let players = || sandbox.entities().iter().filter(|entity| entity.is_player());
        let record =
            |player: &Entity| json!({ "kills": player.life.kills, "deaths": player.life.deaths });
        let json = json!({
            "ticks": sandbox.ticks(),
            "hash": hash,
            "catches": catches.count,
            "first_catch": catches.first,
            "players": players().map(|player| (player.name(), record(player))).collect::<BTreeMap<_, _>>(),
            "desync": tally.desync,
            "reloads": session.reloads,
            "faults": tally.faults,
            "think_ns": { "p50": p50, "p99": p99 },
        });
        self.output.print(&json, || {
            let enemies = sandbox
                .entities()
                .iter()
                .filter(|entity| entity.is_enemy() && entity.role.has_body())
                .count();
            let first = catches.first.map(|first| format!(", the first at {first:.2} s"));
            let mut lines = vec![
                format!(
                    "Ran {} for {:.2} s ({}) with {}.",
                    session.setup().scenario.label(),
                    sandbox.seconds(),
                    counted(sandbox.ticks() as usize, "tick", "ticks"),
                    counted(enemies, "enemy", "enemies"),
                ),
                format!("  catches   {}{}", catches.count, first.unwrap_or_default()),
                format!("  faults    {}", tally.faults.len()),
                format!("  thinking  {p50} ns per enemy a tick (99th percentile {p99})"),
                format!("  hash      {hash}"),
            ];
            for player in players().filter(|player| player.life.kills + player.life.deaths > 0) {
                let (kills, deaths) = (player.life.kills as usize, player.life.deaths as usize);
                lines.push(format!(
                    "  {:9} {}, {}",
                    player.name(),
                    counted(kills, "kill", "kills"),
                    counted(deaths, "death", "deaths")
                ));
            }
            lines.extend(self.sync_test.then(|| match &tally.desync {
Some(Desync { tick, body, value, first, second }) => format!("  sync      at tick {tick}, the {value} of {body} was {first}, and then {second}"),
None => "  sync      every tick came out the same twice".to_owned(),
}));
lines.extend(self.watch.then(|| format!("  reloads   {}", session.reloads)));
            lines.join("\n")
        });
    }
}

/// What a run gathers as it goes.
pub(super) struct Tally {
    pub faults: Vec<JsonDiagnostic>,
    desync: Option<Desync>,
    think_ns: Histogram<u64>,
    progress: ProgressBar,
    /// When the run began, until the progress bar shows.
    hidden_since: Option<Instant>,
}

impl Tally {
    pub fn new(ticks: u64, shows_progress: bool) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
        let progress = ProgressBar::with_draw_target(Some(ticks), ProgressDrawTarget::hidden());
        Self {
            faults: Vec::new(),
            desync: None,
            think_ns: Histogram::new(3).expect("three digits are within its range"),
            progress: progress.with_style(style.unwrap_or(ProgressStyle::default_bar())),
            hidden_since: shows_progress.then(Instant::now),
        }
    }

    fn time(&mut self, thinking: Duration, sandbox: &Sandbox) {
        let enemies = sandbox.runtime.mind_count().max(1) as u64;
        _ = self.think_ns.record(thinking.as_nanos() as u64 / enemies);
        if self.hidden_since.take_if(|started| started.elapsed() > QUICK).is_some() {
            self.progress.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.progress.inc(1);
    }

    /// Prints what the scripts have said. Enemies that fault alike are shown as one.
    pub fn report(&mut self, session: &mut Session) {
        let log = session.take_log();
        if log.is_empty() {
            return;
        }
        let entities = session.sandbox.entities().iter();
        let names: BTreeMap<BodyId, &str> = entities.map(|one| (one.body.id, one.name())).collect();
        let name = |line: &Diagnostic| names.get(&line.enemy?).copied();
        // The start of the tick that has just been played, which is what `--at` takes.
        let seconds = (session.sandbox.seconds() - f64::from(session.sandbox.frame().dt)).max(0.0);
        let mut lines = Vec::new();
        for alike in log.chunk_by(|a, b| a.severity == Severity::Error && a.is_like(b)) {
            let first = &alike[0];
            lines.push(match (first.severity, name(first)) {
                (Severity::Error, Some(enemy)) => match alike.len() - 1 {
                    0 => format!("{first}\n{enemy} is parked at {seconds:.2} s\n"),
                    more => {
                        format!("{first}\n{enemy} and {more} more are parked at {seconds:.2} s\n")
                    }
                },
                (Severity::Error, None) => {
                    format!("{first}\nthe last good version stays in play\n")
                }
                (Severity::Note, Some(enemy)) => {
                    format!("{first}\nfirst for {enemy}, at {seconds:.2} s\n")
                }
                (Severity::Note, None) if first.help.is_some() => format!("{first}\n"),
                (_, Some(enemy)) => format!("[{enemy}] {}", first.message),
                (_, None) => format!("[{}] {}", first.place(), first.message),
            });
        }
        self.progress.suspend(|| warn(&lines.join("\n")));
        let faults = log.iter().filter(|line| line.severity == Severity::Error);
        self.faults
            .extend(faults.map(|f| JsonDiagnostic { enemy: name(f).map(Into::into), ..f.into() }));
    }
}
