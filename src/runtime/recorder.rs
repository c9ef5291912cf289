//! A game's own recording: each frame, what the game answered, and what came of it.

use std::{
    hash::Hasher,
    io::{self, Write},
    sync::mpsc::{self, SyncSender},
    thread::{self, JoinHandle},
};

use glam::Vec2;
use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};

use super::{Checkpoint, Decisions, Runtime, RuntimeCommand};
use crate::{
    api::{Call, Frame, Limits, Value},
    record::{Provenance, RecordWriter},
};

/// Ticks that may wait to be written. Past that, a tick waits for the disk.
const BACKLOG: usize = 120;

/// What a game said when a script asked. A ray that met nothing is left out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GameAnswer {
    Call(Call, Result<Value, String>),
    Ray([Vec2; 3]),
}

/// One tick of a game, in meters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct GameTick {
    #[serde(rename = "orders")]
    pub commands: Vec<RuntimeCommand>,
    pub frame: Frame,
    pub answers: Vec<GameAnswer>,
    pub decisions: Decisions,
    pub fingerprint: u32,
}

/// One record of a file. The sandbox fills in `S` and `I`.
#[derive(Serialize, Deserialize)]
pub enum Record<S = (), I = ()> {
    Game(Box<Checkpoint>),
    GameTick(Box<GameTick>),
    Sandbox(S),
    /// With the fingerprint after it.
    Tick(I, u32),
    /// The tick to show first.
    OpensAt(u64),
    End,
    /// The first of a file of version 2.
    MadeBy(Provenance),
}

pub(super) struct Recorder {
    commands: Vec<RuntimeCommand>,
    records: SyncSender<Record>,
    writer: JoinHandle<io::Result<()>>,
    has_failed: bool,
}

impl Recorder {
    /// Says whether this is the first tick that the writer could not take.
    pub fn add(
        &mut self,
        frame: &Frame,
        answers: Vec<GameAnswer>,
        decisions: Decisions,
        fingerprint: u32,
    ) -> bool {
        let tick = GameTick {
            commands: std::mem::take(&mut self.commands),
            frame: frame.clone(),
            answers,
            decisions,
            fingerprint,
        };
        let has_failed = self.records.send(Record::GameTick(Box::new(tick))).is_err();
        !std::mem::replace(&mut self.has_failed, has_failed) && has_failed
    }
}

impl Runtime {
    /// Records from now on into `file`: the scripts, the level, the minds, and then each tick. Open it
    /// with `lurcher FILE`. A thread writes each tick as it comes, so a crash loses only the last few.
    /// It ends, with a note, where it would grow too long to open.
    ///
    /// # Errors
    /// If a recording that was under way has failed, or no thread can be started.
    pub fn start_recording(&mut self, file: impl Write + Send + 'static) -> io::Result<()> {
        self.stop_recording()?;
        let (records, inbox) = mpsc::sync_channel(BACKLOG);
        let start = [
            Record::MadeBy(Provenance::here(self.limits().clone())),
            <Record>::Game(Box::new(self.checkpoint())),
        ];
        let writer = thread::Builder::new().name("lurcher recorder".into()).spawn(move || {
            let mut packer = RecordWriter::new(file)?;
            start.iter().try_for_each(|record| packer.write(record))?;
            packer.flush()?;
            for tick in inbox {
                packer.write_tick(&tick)?;
                packer.flush()?;
            }
            packer.write(&<Record>::End)?;
            packer.finish().map(drop)
        })?;
        self.recorder = Some(Recorder { commands: Vec::new(), records, writer, has_failed: false });
        if self.scenery.restored.is_some() {
            // A checkpoint does not say that the next level is to get the restored walls.
            let snapshot = Box::new(self.snapshot());
            self.note(|| RuntimeCommand::Restore(snapshot));
        }
        Ok(())
    }

    /// Ends the recording, and waits until it is written. Dropping the runtime does so too.
    ///
    /// # Errors
    /// The first error in writing it.
    pub fn stop_recording(&mut self) -> io::Result<()> {
        let Some(Recorder { records, writer, .. }) = self.recorder.take() else { return Ok(()) };
        drop(records);
        writer.join().unwrap_or_else(|_| Err(io::Error::other("the writer panicked")))
    }

    pub fn limits(&self) -> &Limits {
        &self.config.limits
    }

    pub(super) fn note(&mut self, order: impl FnOnce() -> RuntimeCommand) {
        if let Some(recorder) = &mut self.recorder {
            recorder.commands.push(order());
        }
    }

    /// A quick hash of the minds, to tell at which tick two runs part.
    pub fn fingerprint(&self) -> u32 {
        let mut hasher = FxHasher::default();
        self.digest(&mut |bytes| hasher.write(bytes));
        hasher.finish() as u32
    }
}

impl Drop for Runtime {
    fn drop(&mut self) {
        _ = self.stop_recording();
    }
}
