//! Writes a running game's records on a background thread, so that compression and the disk stay out of the tick.

use std::{
    io::{self, Write},
    sync::mpsc::{self, Receiver, SyncSender},
    thread::{self, JoinHandle},
};

use super::{
    checkpoint::Checkpoint,
    codec::RecordWriter,
    command::RuntimeCommand,
    game_tick::{GameAnswer, GameTick},
    provenance::Provenance,
    stream::Record,
};
use crate::api::{Decisions, Frame};

/// How many ticks may wait to be written. With more than this, the game's tick waits for the disk.
const MAX_QUEUED_TICKS: usize = 120;

/// A recording that is under way.
pub(crate) struct Recorder {
    /// The commands since the last tick. They go into the next tick's record.
    commands: Vec<RuntimeCommand>,
    sender: SyncSender<Record>,
    thread: JoinHandle<io::Result<()>>,
    /// Whether a tick has been lost because the thread had stopped on an error.
    has_failed: bool,
}

impl Recorder {
    /// Starts the thread that writes to `output`. It fails only if no thread can be started.
    pub fn start(
        output: impl Write + Send + 'static,
        provenance: Provenance,
        checkpoint: Checkpoint,
    ) -> io::Result<Self> {
        let (sender, receiver) = mpsc::sync_channel(MAX_QUEUED_TICKS);
        let first_records = [Record::MadeBy(provenance), Record::Game(Box::new(checkpoint))];
        let thread = thread::Builder::new()
            .name("lurcher recorder".into())
            .spawn(move || write_recording(output, &first_records, receiver))?;
        Ok(Self { commands: Vec::new(), sender, thread, has_failed: false })
    }

    pub fn add_command(&mut self, command: RuntimeCommand) {
        self.commands.push(command);
    }

    /// Queues a tick, together with the commands that came before it.
    pub fn add_tick(
        &mut self,
        frame: &Frame,
        answers: Vec<GameAnswer>,
        decisions: Decisions,
        fingerprint: u32,
    ) {
        let commands = std::mem::take(&mut self.commands);
        let tick = GameTick { commands, frame: frame.clone(), answers, decisions, fingerprint };
        self.has_failed = self.sender.send(Record::GameTick(Box::new(tick))).is_err();
    }

    /// Returns whether ticks are being lost. [`finish`](Self::finish) returns the cause.
    pub fn has_failed(&self) -> bool {
        self.has_failed
    }

    /// Waits until everything is written, and returns the first error in writing.
    pub fn finish(self) -> io::Result<()> {
        drop(self.sender);
        self.thread.join().unwrap_or_else(|_| Err(io::Error::other("the writer panicked")))
    }
}

/// Runs on the recorder's thread until the sender is dropped. It flushes each tick, so that a crash loses only the
/// ticks that were still queued.
fn write_recording(
    output: impl Write,
    first_records: &[Record],
    ticks: Receiver<Record>,
) -> io::Result<()> {
    let mut writer = RecordWriter::new(output)?;
    for record in first_records {
        writer.write(record)?;
    }
    writer.flush()?;

    for tick in ticks {
        writer.write(&tick)?;
        writer.flush()?;
    }

    writer.write(&<Record>::End)?;
    writer.finish()?;
    Ok(())
}
