//! Writes a running game's records in the background, so that compression and the disk stay out of the tick.
//!
//! One thread compresses the records, and a [`Spool`] takes the result to the disk. If the disk falls far behind, ticks
//! are left out, and the recording goes on from a new checkpoint.

use std::{
    io::{self, Write},
    sync::{
        Arc,
        atomic::{AtomicUsize, Ordering},
        mpsc::{self, Receiver, SyncSender},
    },
    thread::{self, JoinHandle},
};

use super::{
    checkpoint::Checkpoint,
    codec::RecordWriter,
    command::RuntimeCommand,
    game_tick::{GameAnswer, GameTick},
    provenance::Provenance,
    spool::Spool,
    stream::Record,
};
use crate::api::{Decisions, Frame};

/// How many ticks may wait to be compressed. With more than this the game's tick waits, so that a game that runs faster
/// than real time loses nothing.
const MAX_QUEUED_TICKS: usize = 120;

/// How many compressed bytes may wait for the disk. With more than this, ticks are left out until half have been written.
const MAX_UNWRITTEN_BYTES: usize = 16 << 20;

/// A recording that is under way.
pub(crate) struct Recorder {
    /// The commands since the last tick. They go into the next tick's record.
    commands: Vec<RuntimeCommand>,
    sender: SyncSender<Record>,
    thread: JoinHandle<io::Result<()>>,
    unwritten_bytes: Arc<AtomicUsize>,
    pub status: RecorderStatus,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum RecorderStatus {
    Recording,
    /// The disk has fallen behind, and ticks are being left out.
    Skipping,
    /// The recording has ended on an error, which [`Recorder::finish`] returns.
    Failed,
}

impl Recorder {
    /// Starts the threads that write to `output`. It fails only if no thread can be started.
    pub fn start(
        output: impl Write + Send + 'static,
        provenance: Provenance,
        checkpoint: Checkpoint,
    ) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(MAX_QUEUED_TICKS);
        let mut spool = Spool::start(output)?;
        let unwritten_bytes = spool.queued_bytes.clone();
        let thread = thread::Builder::new().name("lurcher recorder".into()).spawn(move || {
            let compressed = write_recording(&mut spool, receiver);
            // If both have failed, the output's error is the cause.
            spool.finish().and(compressed)
        })?;
        let mut recorder = Self {
            commands: Vec::new(),
            sender,
            thread,
            unwritten_bytes,
            status: RecorderStatus::Recording,
        };
        recorder.send(Record::MadeBy(provenance));
        recorder.resume(checkpoint);
        // An output that has failed already is reported by the first tick.
        recorder.status = RecorderStatus::Recording;
        Ok(recorder)
    }

    pub fn add_command(&mut self, command: RuntimeCommand) {
        if self.status == RecorderStatus::Recording {
            self.commands.push(command);
        }
    }

    /// Queues a tick, together with the commands that came before it. The status must be `Recording`.
    pub fn add_tick(
        &mut self,
        frame: &Frame,
        answers: Vec<GameAnswer>,
        decisions: Decisions,
        fingerprint: u32,
    ) {
        if self.unwritten_bytes.load(Ordering::Relaxed) > MAX_UNWRITTEN_BYTES {
            self.status = RecorderStatus::Skipping;
        }
        let commands = std::mem::take(&mut self.commands);
        let tick = GameTick { commands, frame: frame.clone(), answers, decisions, fingerprint };
        self.send(Record::GameTick(Box::new(tick)));
    }

    /// Returns whether a recorder that is skipping should try again, since the disk has caught up or has failed.
    pub fn can_resume(&self) -> bool {
        self.unwritten_bytes.load(Ordering::Relaxed) < MAX_UNWRITTEN_BYTES / 2
    }

    /// Goes on from `checkpoint`, which is the runtime's state now.
    pub fn resume(&mut self, checkpoint: Checkpoint) {
        self.status = RecorderStatus::Recording;
        self.send(Record::Game(Box::new(checkpoint)));
    }

    fn send(&mut self, record: Record) {
        if self.sender.send(record).is_err() {
            self.status = RecorderStatus::Failed;
        }
    }

    /// Waits until everything is written, and returns the first error in writing.
    pub fn finish(self) -> io::Result<()> {
        drop(self.sender);
        self.thread.join().unwrap_or_else(|_| Err(io::Error::other("the writer panicked")))
    }
}

/// Runs on the recorder's thread until the sender is dropped. It flushes each record, so that a crash loses only the
/// ticks that were still queued.
fn write_recording(output: impl Write, records: Receiver<Record>) -> io::Result<()> {
    let mut writer = RecordWriter::new(output)?;
    for record in records {
        writer.write(&record)?;
        writer.flush()?;
    }
    writer.write(&<Record>::End)?;
    writer.finish()?;
    Ok(())
}
