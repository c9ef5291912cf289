//! Starts and stops a game's recording, and feeds commands and ticks to it and to the link to the workbench.

use std::io::{self, Write};

use super::Runtime;
use crate::{
    api::{Frame, Units},
    record::{GameAnswer, Provenance, Recorder, RecorderStatus, RuntimeCommand, Snapshot},
};

impl Runtime {
    /// Records from now on into `file`: the scripts, the level, the minds, and then each tick. Open the file with
    /// `lurcher FILE`, or read it with the [`record`](crate::record) module.
    ///
    /// A thread writes each tick as it comes, so a crash loses only the last few. The game never waits for the disk: if
    /// that falls 16 MiB behind, ticks are left out. The recording ends where it would grow too long to open. Either
    /// comes with a note.
    ///
    /// # Errors
    /// If a recording that was under way has failed, or no thread can be started.
    pub fn start_recording(&mut self, file: impl Write + Send + 'static) -> io::Result<()> {
        self.stop_recording()?;
        self.recorder = Some(Recorder::start(file, self.provenance(), self.own_checkpoint())?);

        if self.level_state.restored_changes.is_some() {
            // A checkpoint does not say that the next level is to get the restored walls.
            self.add_restore_to_recording(&self.own_snapshot());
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

    pub(super) fn provenance(&self) -> Provenance {
        Provenance::current(self.limits().clone()).with_units(Units(self.config.scale))
    }

    /// Returns whether a recording or a workbench needs the game's answers.
    pub(super) fn is_streaming(&self) -> bool {
        #[cfg(feature = "live")]
        if self.listening.is_some() {
            return true;
        }
        self.recorder.is_some()
    }

    /// Adds a command to the stream. `command` is called only if something takes the stream.
    pub(super) fn record_command(&mut self, command: impl Fn() -> RuntimeCommand) {
        if let Some(recorder) = &mut self.recorder {
            recorder.add_command(command());
        }
        #[cfg(feature = "live")]
        if let Some(listening) = &mut self.listening {
            listening.add_command(command());
        }
    }

    /// Adds a restore to the stream. A recording holds every tick that ran, but the workbench sees only those that stood.
    pub(super) fn record_restore(&mut self, snapshot: &Snapshot) {
        self.add_restore_to_recording(snapshot);
        #[cfg(feature = "live")]
        if let Some(listening) = &mut self.listening {
            listening.note_restore(snapshot);
        }
    }

    fn add_restore_to_recording(&mut self, snapshot: &Snapshot) {
        if let Some(recorder) = &mut self.recorder {
            recorder.add_command(RuntimeCommand::Restore(Box::new(snapshot.clone())));
        }
    }

    /// Adds the tick that has just run to the stream. The frame and the decisions must still be in meters.
    pub(super) fn record_tick(&mut self, frame: &Frame, answers: Vec<GameAnswer>) {
        self.add_tick_to_recording(frame, &answers);
        #[cfg(feature = "live")]
        self.end_live_tick(frame, answers);
    }

    fn add_tick_to_recording(&mut self, frame: &Frame, answers: &[GameAnswer]) {
        let Some(mut recorder) = self.recorder.take() else { return };
        let old_status = recorder.status;
        match old_status {
            RecorderStatus::Recording => {
                recorder.add_tick(
                    frame,
                    answers.to_vec(),
                    self.decisions.clone(),
                    self.fingerprint(),
                );
            }
            RecorderStatus::Skipping if recorder.can_resume() => {
                recorder.resume(self.own_checkpoint())
            }
            RecorderStatus::Skipping | RecorderStatus::Failed => {}
        }
        let note = match recorder.status {
            RecorderStatus::Recording => None,
            RecorderStatus::Skipping => {
                Some("the disk is too slow, so the recording leaves out some ticks")
            }
            RecorderStatus::Failed => {
                Some("the recording has ended early, and `stop_recording` says why")
            }
        };
        if let Some(note) = note.filter(|_| recorder.status != old_status) {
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
