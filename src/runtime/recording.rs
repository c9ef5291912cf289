//! Starts and stops a game's recording, and feeds it commands and ticks.

use std::io::{self, Write};

use super::Runtime;
use crate::{
    api::Frame,
    record::{GameAnswer, Provenance, Recorder, RuntimeCommand},
};

impl Runtime {
    /// Records from now on into `file`: the scripts, the level, the minds, and then each tick. Open the file with
    /// `lurcher FILE`, or read it with the [`record`](crate::record) module.
    ///
    /// A thread writes each tick as it comes, so a crash loses only the last few. The recording ends, with a note,
    /// where it would grow too long to open.
    ///
    /// # Errors
    /// If a recording that was under way has failed, or no thread can be started.
    pub fn start_recording(&mut self, file: impl Write + Send + 'static) -> io::Result<()> {
        self.stop_recording()?;
        let provenance = Provenance::current(self.limits().clone());
        self.recorder = Some(Recorder::start(file, provenance, self.checkpoint())?);

        if self.level_state.restored_changes.is_some() {
            // A checkpoint does not say that the next level is to get the restored walls.
            let snapshot = Box::new(self.snapshot());
            self.record_command(|| RuntimeCommand::Restore(snapshot));
        }
        Ok(())
    }

    /// Ends the recording, and waits until it is written. Dropping the runtime does so too.
    ///
    /// # Errors
    /// The first error in writing the recording.
    pub fn stop_recording(&mut self) -> io::Result<()> {
        match self.recorder.take() {
            Some(recorder) => recorder.finish(),
            None => Ok(()),
        }
    }

    /// Adds a command to the recording. `command` is called only if a recording is under way.
    pub(super) fn record_command(&mut self, command: impl FnOnce() -> RuntimeCommand) {
        if let Some(recorder) = &mut self.recorder {
            recorder.add_command(command());
        }
    }

    /// Adds the tick that has just run to the recording, if one is under way. The frame and the decisions must still be
    /// in meters.
    pub(super) fn record_tick(&mut self, frame: &Frame, answers: Vec<GameAnswer>) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let had_failed = recorder.has_failed();
        recorder.add_tick(frame, answers, self.decisions.clone(), self.fingerprint());
        if recorder.has_failed() && !had_failed {
            let note = "the recording has ended early, and `stop_recording` says why";
            self.diagnostics.push_notes("recording", vec![note.to_owned()]);
        }
        self.recorder = Some(recorder);
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        _ = self.stop_recording();
    }
}
