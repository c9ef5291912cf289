//! Opens a recording as a source, and saves the timeline as a recording.

use std::{
    fs::File,
    io::{self, ErrorKind},
    path::Path,
};

use crate::tools::{
    workbench::{
        commands::RunToReplay,
        source::{RecordedSource, Source},
        state::AppState,
    },
    world::{Recording, Timeline},
};
use lurcher::{Diagnostic, Limits, Severity, project::Location};

/// A recording that is ready to be shown.
pub(crate) struct OpenedRecording {
    pub source: RecordedSource,
    pub timeline: Timeline,
    /// What the console should say about the recording.
    pub notes: Vec<Diagnostic>,
}

impl OpenedRecording {
    /// Reads a recording's file. With `scripts`, the scripts in that folder replace the recorded
    /// ones.
    pub fn read(path: &Path, scripts: Option<&Path>) -> Result<Self, Diagnostic> {
        Self::new(Recording::read(path)?, &path.to_string_lossy(), scripts)
    }

    /// Plays a run of a test or a sweep again, and records it in memory.
    pub fn of_run(replay: &RunToReplay) -> Result<Self, String> {
        let RunToReplay { scenario, run, opens_at_end } = replay;
        let mut bytes = Vec::new();
        scenario.record(run, *opens_at_end, &mut bytes).map_err(|error| error.to_string())?;

        let label = format!("{}, seed {}", scenario.document.location.stem(), run.seed);
        Self::new(Recording::from_reader(&bytes[..])?, &label, None)
            .map_err(|problem| problem.message)
    }

    fn new(recording: Recording, label: &str, scripts: Option<&Path>) -> Result<Self, Diagnostic> {
        let recorded_scripts = recording.scripts();
        let cause_of_divergence = recording.cause_of_divergence();
        let mut source = RecordedSource::new(label, recording.world, recorded_scripts);
        let mut timeline = Timeline::new(source.world_mut(), recording.ticks);
        timeline.cause_of_divergence = cause_of_divergence;

        if let Some(folder) = scripts {
            source.replace_scripts(Location::disk(folder).scripts(&Limits::default())?);
            timeline.record_changes(source.world_mut());
        }

        // A game's bodies are known only once it has had a tick.
        timeline.history.seek(source.world_mut(), timeline.history.ticks().start + 1, None);
        timeline.go_to(recording.opens_at.unwrap_or(source.world().ticks()));

        let mut notes = Vec::new();
        if recording.is_truncated {
            let message = "this recording was cut short, and plays up to its last whole tick";
            notes.push(Diagnostic::new(Severity::Note, label, message));
        }
        Ok(Self { source, timeline, notes })
    }
}

/// Saves the whole history to a file. Unless `may_replace`, there must be no such file yet.
pub(super) fn save(state: &mut AppState, path: &Path, may_replace: bool) -> Result<(), String> {
    // The recording takes its name only when it is whole, so a failure leaves any old file as it was.
    let mut write = || {
        let folder = std::path::absolute(path)?.with_file_name("");
        let mut file = tempfile::Builder::new().make_in(folder, |name| File::create_new(name))?;
        state.playback.timeline.save(state.source.world_mut(), &mut file)?;
        Ok(if may_replace { file.persist(path)? } else { file.persist_noclobber(path)? })
    };
    write().map_err(|error: io::Error| match error.kind() {
        ErrorKind::AlreadyExists => "that file is there already; choose another name".to_owned(),
        _ => error.to_string(),
    })?;

    state.preferences.add_recent(path);
    state.view.confirmation = path.file_name().map(|name| format!("Saved {}", name.display()));
    state.log(vec![Diagnostic::new(Severity::Note, &path.to_string_lossy(), "saved")]);
    Ok(())
}
