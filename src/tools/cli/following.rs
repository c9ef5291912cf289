//! `lurcher attach --seconds`: follows a running game with no window, sends it values and scripts, and records it.

use std::{
    collections::{BTreeSet, VecDeque},
    fs::File,
    io,
    path::Path,
    sync::Arc,
    time::{Duration, Instant},
};

use serde_json::json;

use super::{
    live_settings,
    output::{CommandError, OutputArgs, Verdict, counted, print_stderr},
    output_files::{self, OutputKind},
    run_monitor::RunMonitor,
};
use crate::tools::{
    attach::{FollowedTick, GameLink, LinkEvent},
    mirror::{GameInput, GameMirror, GameRecordingWriter},
    sandbox::CommandLineSetting,
    world::{World, WorldKeyframe},
};
use lurcher::{
    Diagnostic, Severity,
    live::{GameListing, MAX_ROLLBACK_TICKS},
    project::Location,
};

/// How long to wait for a game that has gone to listen again, as it does for its next level. It is also how long to
/// wait for a game's first tick, or for its answer to an edit, once the time is up.
const GRACE: Duration = Duration::from_secs(2);

pub(super) struct FollowingOptions<'a> {
    pub seconds: f64,
    pub record: Option<&'a Path>,
    pub settings: &'a [CommandLineSetting],
    pub scripts: Option<&'a Path>,
}

/// The state of one `attach --seconds`.
struct Following<'a> {
    options: &'a FollowingOptions<'a>,
    name: String,
    link: GameLink,
    monitor: RunMonitor,
    writer: Option<GameRecordingWriter<File>>,
    /// The latest ticks, which are written only once no rollback can reach them.
    unwritten: VecDeque<GameInput>,
    ticks: u64,
    gaps: u64,
    /// The first tick at which the mirror left the game's run, with the likely cause.
    divergence: Option<(u64, String)>,
    /// When the ticks from before the connection had all come. The seconds count from then.
    caught_up_at: Option<Instant>,
    /// When the game went, if it has not come back.
    gone_at: Option<Instant>,
    /// The numbers of the edits that the game has yet to answer.
    unanswered: BTreeSet<u64>,
    /// The files and the values that have been sent.
    sent: Vec<String>,
    /// How many faults there were before the command began.
    earlier_faults: usize,
    /// The length of the last tick, in seconds.
    last_dt: f32,
}

pub(super) fn follow(
    folder: &Path,
    game: GameListing,
    options: &FollowingOptions,
    output: OutputArgs,
) -> Result<Verdict, CommandError> {
    let name = game.name.clone();
    let mut following = Following {
        options,
        name,
        link: GameLink::open(folder, game, || {})?,
        monitor: RunMonitor::without_progress_bar(),
        writer: None,
        unwritten: VecDeque::new(),
        ticks: 0,
        gaps: 0,
        divergence: None,
        caught_up_at: None,
        gone_at: None,
        unanswered: BTreeSet::new(),
        sent: Vec::new(),
        earlier_faults: 0,
        last_dt: 0.0,
    };
    let result = following.run();
    following.finish_recording()?;
    result?;

    let (diverged_at, cause) = following.divergence.clone().unzip();
    let Following { ticks, gaps, monitor, .. } = &following;
    let summary = json!({
        "ticks": ticks,
        "gaps": gaps,
        "diverged_at": diverged_at,
        "cause": cause,
        "faults": monitor.faults,
        "has_gone": following.gone_at.is_some(),
    });
    output.print(&summary, || following.summary_text());
    Ok(Verdict::passed_if(diverged_at.is_none() && monitor.faults.is_empty()))
}

impl Following<'_> {
    fn run(&mut self) -> Result<(), CommandError> {
        let duration = Duration::from_secs_f64(self.options.seconds);
        let mut last_event_at = Instant::now();
        loop {
            let deadline = match self.caught_up_at {
                Some(start) if self.unanswered.is_empty() => start + duration,
                Some(start) => start + duration + GRACE,
                None => last_event_at + duration + GRACE,
            };
            let deadline = self.gone_at.map_or(deadline, |gone_at| deadline.min(gone_at + GRACE));
            let Some(left) = deadline.checked_duration_since(Instant::now()) else { break };
            let Ok(event) = self.link.events.recv_timeout(left) else { break };
            last_event_at = Instant::now();
            self.handle(event)?;
        }

        let options = self.options;
        let needs_ticks =
            options.record.is_some() || options.scripts.is_some() || !options.settings.is_empty();
        if self.caught_up_at.is_none() && needs_ticks {
            return Err(self.error("the game has not run a tick yet"));
        }
        if !self.unanswered.is_empty() {
            return Err(self.error("the game has not answered: it takes edits only as it ticks, or calls `should_pause`"));
        }
        Ok(())
    }

    fn handle(&mut self, event: LinkEvent) -> Result<(), CommandError> {
        match event {
            LinkEvent::Attached { .. } => self.gone_at = None,
            LinkEvent::Tick(tick) => self.add_tick(*tick)?,
            LinkEvent::RolledBack(first_void) => {
                let void_count = (self.ticks - first_void) as usize;
                self.unwritten.truncate(self.unwritten.len().saturating_sub(void_count));
                self.ticks = first_void;
                self.divergence.take_if(|(tick, _)| *tick >= first_void);
            }
            LinkEvent::CaughtUp(keyframe) => {
                self.send_edits(&keyframe)?;
                self.caught_up_at.get_or_insert_with(Instant::now);
            }
            LinkEvent::Reply(reply) if !reply.refusals.is_empty() => {
                return Err(reply.refusals.into());
            }
            LinkEvent::Reply(reply) => _ = self.unanswered.remove(&reply.edit),
            LinkEvent::Paused(_) => {}
            // What scripts reported before the command began could be taken for its result, so it is only counted.
            LinkEvent::Log(entries) if self.caught_up_at.is_none() && self.ticks > 0 => {
                self.earlier_faults += entries
                    .iter()
                    .filter(|entry| entry.diagnostic.severity == Severity::Error)
                    .count();
            }
            LinkEvent::Log(entries) => self.monitor.print_entries(&entries, self.last_dt),
            LinkEvent::Detached(Some(reason)) => return Err(self.error(&reason)),
            LinkEvent::Detached(None) => {
                print_stderr(&format!("{} has stopped listening.", self.name));
                self.gone_at = Some(Instant::now());
            }
        }
        Ok(())
    }

    /// Sends the scripts and the values to a game that is in the state `now`. Nothing is sent if any of it is wrong.
    fn send_edits(&mut self, now: &WorldKeyframe) -> Result<(), CommandError> {
        if self.options.scripts.is_none() && self.options.settings.is_empty() {
            return Ok(());
        }
        let mut mirror = GameMirror::default();
        mirror.go_to_keyframe(now);
        let mut edits = Vec::new();
        let mut sent = Vec::new();
        if let Some(folder) = self.options.scripts {
            let (names, edit) =
                live_settings::edit_for_scripts(&Location::disk(folder), &mut mirror.runtime)?;
            sent.extend(names);
            edits.push(edit);
        }
        for setting in self.options.settings {
            match live_settings::edits_for(setting, &mirror) {
                Ok(more) => {
                    edits.extend(more);
                    sent.push(format!("{} = {}", setting.key, setting.value));
                }
                // The next level need not have the enemies that the first had.
                Err(_) if self.caught_up_at.is_some() => {}
                Err(problem) => return Err(problem.into()),
            }
        }
        self.sent = sent;
        self.unanswered =
            edits.into_iter().map(|edit| self.link.send_edit(edit).unwrap_or_default()).collect();
        Ok(())
    }

    fn add_tick(&mut self, tick: FollowedTick) -> Result<(), Diagnostic> {
        self.gaps += u64::from(tick.follows_gap);
        if let Some(cause) = tick.divergence {
            self.divergence.get_or_insert((self.ticks, cause));
        }
        self.ticks += 1;
        self.last_dt = tick.played.entry.input.game.as_ref().map_or(0.0, |game| game.tick.frame.dt);
        if self.options.record.is_some() {
            self.unwritten.extend(tick.played.entry.input.game);
            self.write_all_but(MAX_ROLLBACK_TICKS as usize)?;
        }
        Ok(())
    }

    /// Writes the unwritten ticks, but for the latest `kept`. The file is made when it gets its first tick, and is flushed
    /// each time, so that Ctrl+C leaves a recording that opens.
    fn write_all_but(&mut self, kept: usize) -> Result<(), Diagnostic> {
        let Some(path) = self.options.record else { return Ok(()) };
        let write_error =
            |error: io::Error| output_files::write_error(path, OutputKind::Recording, &error);
        if self.writer.is_none()
            && !self.unwritten.is_empty()
            && let [Some(file)] = output_files::create([(Some(path), OutputKind::Recording)], &[])?
        {
            self.writer = Some(GameRecordingWriter::new(file).map_err(write_error)?);
        }
        let Some(writer) = &mut self.writer else { return Ok(()) };
        for GameInput { start, tick } in
            self.unwritten.drain(..self.unwritten.len().saturating_sub(kept))
        {
            writer.write(start.as_deref(), Arc::unwrap_or_clone(tick)).map_err(write_error)?;
        }
        writer.flush().map_err(write_error)
    }

    fn finish_recording(&mut self) -> Result<(), Diagnostic> {
        self.write_all_but(0)?;
        let (Some(writer), Some(path)) = (self.writer.take(), self.options.record) else {
            return Ok(());
        };
        writer
            .finish()
            .map_err(|error| output_files::write_error(path, OutputKind::Recording, &error))
    }

    fn summary_text(&self) -> String {
        let ticks = counted(self.ticks as usize, "tick", "ticks");
        let mut lines = vec![format!("Followed {} for {ticks}.", self.name)];
        if self.earlier_faults > 0 {
            lines.push(format!(
                "Before this command began, it had {}.",
                counted(self.earlier_faults, "fault", "faults")
            ));
        }
        if !self.sent.is_empty() {
            lines.push(format!("It has taken {}.", self.sent.join(", ")));
        }
        if self.gaps > 0 {
            lines.push(format!(
                "Lurcher fell behind {}, and lost ticks.",
                counted(self.gaps as usize, "time", "times")
            ));
        }
        lines.push(match &self.divergence {
            Some((tick, cause)) => {
                format!("The mirror diverged from the game at tick {tick}. {cause}")
            }
            None => "The mirror agreed with the game throughout.".to_owned(),
        });
        lines.join("\n")
    }

    fn error(&self, message: &str) -> CommandError {
        Diagnostic::error(&self.name, message).into()
    }
}
