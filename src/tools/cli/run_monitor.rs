//! Follows a scenario or a recording while it plays: prints the scripts' log, collects faults, times the scripts, and
//! shows a progress bar.

use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressStyle};

use super::output::{JsonDiagnostic, print_stderr};
use crate::tools::{sandbox::Sandbox, session::Session, world::LogEntry};
use lurcher::{Diagnostic, Severity};

/// A run that ends sooner than this shows no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(500);

pub(super) struct RunMonitor {
    pub faults: Vec<JsonDiagnostic>,
    /// The nanoseconds that the scripts took per enemy, with one sample a tick.
    pub think_ns: Histogram<u64>,
    progress: ProgressBar,
    /// When the run began. It is `None` once the progress bar shows, or if the bar is never to show.
    hidden_since: Option<Instant>,
}

impl RunMonitor {
    pub fn with_progress_bar(ticks: u64) -> Self {
        Self::new(ticks, Some(Instant::now()))
    }

    pub fn without_progress_bar() -> Self {
        Self::new(0, None)
    }

    fn new(ticks: u64, hidden_since: Option<Instant>) -> Self {
        let style = ProgressStyle::with_template("{wide_bar} {percent}%, {eta} left");
        let progress = ProgressBar::with_draw_target(Some(ticks), ProgressDrawTarget::hidden());
        Self {
            faults: Vec::new(),
            think_ns: Histogram::new(3).expect("three digits are within its range"),
            progress: progress.with_style(style.unwrap_or(ProgressStyle::default_bar())),
            hidden_since,
        }
    }

    /// Records how long all the scripts took in one tick, and advances the progress bar.
    pub fn count_tick(&mut self, think_time: Duration, sandbox: &Sandbox) {
        let enemies = sandbox.runtime.mind_count().max(1) as u64;
        _ = self.think_ns.record(think_time.as_nanos() as u64 / enemies);

        if self.hidden_since.is_some_and(|started| started.elapsed() > PROGRESS_DELAY) {
            self.hidden_since = None;
            self.progress.set_draw_target(ProgressDrawTarget::stderr());
        }
        self.progress.inc(1);
    }

    pub fn clear_progress_bar(&self) {
        self.progress.finish_and_clear();
    }

    /// Prints what the session has logged since the last call, and keeps the faults.
    pub fn print_log(&mut self, session: &mut Session) {
        let entries = LogEntry::stamp(session.take_log(), &session.sandbox);
        self.print_entries(&entries, session.sandbox.frame().dt);
    }

    /// Prints `entries`, and keeps the faults. Enemies that have the same fault share one message. `dt` is the length of
    /// the tick that has just been played.
    pub fn print_entries(&mut self, entries: &[LogEntry], dt: f32) {
        let is_fault = |entry: &LogEntry| entry.diagnostic.severity == Severity::Error;
        let mut messages = Vec::new();
        for alike in
            entries.chunk_by(|a, b| is_fault(a) && a.diagnostic.is_duplicate_of(&b.diagnostic))
        {
            let LogEntry { seconds, enemy_name, diagnostic } = &alike[0];
            // Messages give the start of the tick, which is the time that `--at` takes.
            let seconds = (seconds - f64::from(dt)).max(0.0);
            messages.push(log_message(diagnostic, enemy_name.as_deref(), alike.len() - 1, seconds));
        }
        if !messages.is_empty() {
            self.progress.suspend(|| print_stderr(&messages.join("\n")));
        }

        for fault in entries.iter().filter(|entry| is_fault(entry)) {
            self.faults.push(JsonDiagnostic {
                enemy: fault.enemy_name.clone(),
                ..(&fault.diagnostic).into()
            });
        }
    }
}

/// Formats one entry of the log. `others` is how many more enemies had the same fault.
fn log_message(entry: &Diagnostic, enemy: Option<&str>, others: usize, seconds: f64) -> String {
    match (entry.severity, enemy) {
        (Severity::Error, Some(enemy)) if others == 0 => {
            format!("{entry}\n{enemy} is parked at {seconds:.2} s\n")
        }
        (Severity::Error, Some(enemy)) => {
            format!("{entry}\n{enemy} and {others} more are parked at {seconds:.2} s\n")
        }
        (Severity::Error, None) => format!("{entry}\nthe last good version stays in play\n"),
        (Severity::Note, Some(enemy)) => format!("{entry}\nfirst for {enemy}, at {seconds:.2} s\n"),
        (Severity::Note, None) if entry.help.is_some() => format!("{entry}\n"),
        (_, Some(enemy)) => format!("[{enemy}] {}", entry.message),
        (_, None) => format!("[{}] {}", entry.place(), entry.message),
    }
}
