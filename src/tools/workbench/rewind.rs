//! Moving about in time, and recordings as files.

use std::{
    ops::Range,
    path::Path,
    time::{Duration, Instant},
};

use egui::Context;

use super::{Desk, Tab, Workbench};
use crate::tools::{
    sandbox::{Controls, Recording},
    session::{Session, Timeline},
};
use lurcher::{Diagnostic, Limits, Severity, project::Location};

/// Of each frame of the window, for seeking and for playing again.
const SLICE: Duration = Duration::from_millis(12);

#[derive(Debug)]
pub(super) enum Rewind {
    Seek(u64),
    Back,
    TakeOver,
    Loop(Range<u64>),
    ToggleLoop,
    ForgetGhost,
}

/// A session and its timeline, at the start of a recording. With `scripts`, they replace its own.
pub(super) fn read(
    path: &Path,
    scripts: Option<&Path>,
) -> Result<(Session, Timeline, Vec<Diagnostic>), Diagnostic> {
    open(Recording::read(path)?, &path.to_string_lossy(), scripts)
}

pub(super) fn open(
    recording: Recording,
    label: &str,
    scripts: Option<&Path>,
) -> Result<(Session, Timeline, Vec<Diagnostic>), Diagnostic> {
    let (recorded, cause) = (recording.scripts(), recording.cause_of_divergence());
    let mut session = Session::of_recording(label, recording.sandbox, recorded);
    let mut timeline = Timeline::new(&mut session.sandbox, recording.ticks);
    timeline.cause_of_divergence = cause;
    if let Some(folder) = scripts {
        session.use_scripts(Location::disk(folder).scripts(&Limits::default())?);
        timeline.note_changes(&mut session.sandbox);
    }
    // A game's bodies are known only once it has had a tick.
    timeline.history.seek(&mut session.sandbox, timeline.history.ticks().start + 1, None);
    timeline.go_to(recording.opens_at.unwrap_or(session.sandbox.ticks()));
    let note = Diagnostic::new(
        Severity::Note,
        label,
        "this recording was cut short, and plays up to its last whole tick",
    );
    Ok((session, timeline, recording.is_truncated.then_some(note).into_iter().collect()))
}

impl Desk {
    /// Plays one tick. Says whether to go on.
    pub fn step(&mut self, controls: Controls) -> bool {
        let traced = self.watchman.line.as_ref().and(self.selected);
        traced.inspect(|id| self.session.sandbox.runtime.trace(*id));
        let was_past = self.timeline.is_past(&self.session.sandbox);
        let stepped = self
            .timeline
            .step(&mut self.session.sandbox, controls)
            .inspect_err(|error| self.session.log(error));
        let why = traced.and_then(|id| self.session.sandbox.runtime.take_explanation(id));
        self.series.sample(&self.session.sandbox, self.selected);
        self.series.add_times(self.session.sandbox.runtime.take_times(self.tab == Tab::Time));
        // The player is not to be caught off guard where the recorded play ends.
        let has_run_out = was_past
            && !self.timeline.is_past(&self.session.sandbox)
            && self.timeline.looped.is_none();
        stepped == Ok(true)
            && !has_run_out
            && !self.watchman.objects(&self.session.sandbox, self.selected, why.as_ref())
    }

    /// Takes in changes, and spends a slice of this frame on the past.
    pub(super) fn keep_time(&mut self, context: &Context) {
        self.timeline.note_changes(&mut self.session.sandbox);
        self.console.take_in(&mut self.session);
        self.timeline.work(&mut self.session.sandbox, Some(Instant::now() + SLICE));
        self.session.sandbox.runtime.take_times(self.tab == Tab::Time);
        self.series.sample(&self.session.sandbox, self.selected);
        if self.timeline.progress().is_some() {
            context.request_repaint();
        }
        let (sandbox, timeline) = (&mut self.session.sandbox, &mut self.timeline);
        let is_still = self.clock.is_paused
            && timeline.cursor(sandbox) == sandbox.ticks()
            && !context.input(|input| input.pointer.any_down());
        let asked = self
            .selected
            .filter(|_| is_still && self.tab == Tab::Why)
            .map(|id| (id, sandbox.ticks(), timeline.revision));
        if asked.is_some() && asked != self.why.as_ref().map(|(asked, _)| *asked)
            || !self.clock.is_paused
            || self.tab != Tab::Why
        {
            self.why = asked.map(|asked| (asked, timeline.why(sandbox, asked.0)));
        }
    }

    pub(super) fn rewind(&mut self, rewind: Rewind) {
        let (cursor, end) =
            (self.timeline.cursor(&self.session.sandbox), self.timeline.history.ticks().end);
        match rewind {
            Rewind::Seek(tick) => {
                self.clock.is_paused = true;
                self.timeline.go_to(tick);
            }
            Rewind::Back => self.rewind(Rewind::Seek(cursor.saturating_sub(1))),
            Rewind::TakeOver if cursor < end && !self.session.sandbox.is_game_replay() => {
                self.timeline.take_over(&mut self.session.sandbox);
                self.session.catch_up_with_files();
                self.clock.is_paused = false;
            }
            Rewind::TakeOver => {}
            Rewind::Loop(ticks) => {
                self.timeline.go_to(ticks.start);
                self.timeline.looped = (!ticks.is_empty()).then_some(ticks);
                self.clock.is_paused = self.timeline.looped.is_none();
            }
            Rewind::ToggleLoop if self.timeline.looped.is_some() => self.timeline.looped = None,
            Rewind::ToggleLoop => self.rewind(Rewind::Loop(cursor..end)),
            Rewind::ForgetGhost => self.timeline.history.forget_ghost(),
        }
    }
}

impl Workbench {
    pub(super) fn save_recording(&mut self, path: &Path) -> Result<(), String> {
        if self.sketch.is_some() {
            self.toggle_sketch();
            self.desk.timeline.note_changes(&mut self.desk.session.sandbox);
        }
        let mut file = std::fs::File::create_new(path).map_err(|error| match error.kind() {
            std::io::ErrorKind::AlreadyExists => {
                "that file is there already; choose another name".to_owned()
            }
            _ => error.to_string(),
        })?;
        self.desk
            .timeline
            .save(&mut self.desk.session.sandbox, &mut file)
            .map_err(|error| error.to_string())?;
        let note = Diagnostic::new(Severity::Note, &path.to_string_lossy(), "saved");
        self.desk.console.add(self.desk.session.sandbox.seconds(), vec![note], |_| None);
        Ok(())
    }

    pub(super) fn show_recording(
        &mut self,
        context: &Context,
        (session, timeline, notes): (Session, Timeline, Vec<Diagnostic>),
    ) {
        self.buffers.forget_held();
        (self.desk.session, self.desk.timeline, self.desk.why) = (session, timeline, None);
        self.desk.clock.is_paused = true;
        self.desk.console.add(0.0, notes, |_| None);
        self.begin(context);
    }
}
