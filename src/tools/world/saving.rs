//! Writes recordings: of the sandbox as it plays, and of the history of either kind of world.

use std::io::{self, BufWriter, Write};

use serde::Serialize;

use super::{TickInput, World, WorldKeyframe};
use crate::tools::{
    mirror::{GameMirror, GameRecordingWriter, GameStart, MirrorKeyframe},
    replay::History,
    sandbox::{Controls, Sandbox, SandboxChange, SandboxKeyframe},
};
use lurcher::record::{Provenance, Record, RecordWriter, check_tick_count};

/// The input of one tick of the sandbox, as it is written. `recording.rs` reads it.
#[derive(Serialize)]
struct WrittenInput<'a> {
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    changes: &'a [SandboxChange],
    controls: Controls,
}

/// Writes a recording of the sandbox.
pub(crate) struct SandboxRecordingWriter<W: Write>(RecordWriter<BufWriter<W>>);

impl SandboxRecordingWriter<io::Sink> {
    /// Checks that a recording of so many ticks of `sandbox` would be small enough to open again.
    pub fn check_size(sandbox: &Sandbox, ticks: u64) -> io::Result<()> {
        check_tick_count(ticks)?;
        Self::new(io::sink(), sandbox).map(drop)
    }
}

impl<W: Write> SandboxRecordingWriter<W> {
    /// Starts a recording of `sandbox`. That must be at its first tick, or at a multiple of `KEYFRAME_TICKS`, because
    /// only then is there no physics state that the file would leave out.
    pub fn new(output: W, sandbox: &Sandbox) -> io::Result<Self> {
        Self::from_keyframe(output, &SandboxKeyframe::capture(sandbox))
    }

    fn from_keyframe(output: W, start: &SandboxKeyframe) -> io::Result<Self> {
        let mut writer = RecordWriter::new(BufWriter::new(output))?;
        writer.write(&<Record>::MadeBy(Provenance::current(start.limits.clone())))?;
        writer.write(&Record::<_, ()>::Sandbox(start))?;
        writer.flush()?;
        Ok(Self(writer))
    }

    /// Appends one tick, with the fingerprint after it.
    pub fn write(&mut self, input: &TickInput, fingerprint: u32) -> io::Result<()> {
        let input = WrittenInput { changes: &input.changes, controls: input.controls };
        self.0.write(&Record::<(), _>::SandboxTick(input, fingerprint))
    }

    /// Sets the tick to show when the recording is opened. A recording can have only one.
    pub fn open_at(&mut self, tick: u64) -> io::Result<()> {
        self.0.write(&<Record>::OpensAt(tick))
    }

    /// Makes the ticks written so far readable, even if the recording is never finished.
    pub fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }

    /// Writes the end marker and flushes the output.
    pub fn finish(mut self) -> io::Result<()> {
        self.0.write(&<Record>::End)?;
        self.0.finish().map(drop)
    }
}

/// Writes a whole history, all of whose ticks must have been played.
pub(super) fn write_history(history: &History<dyn World>, output: impl Write) -> io::Result<()> {
    match history.first_keyframe() {
        WorldKeyframe::Sandbox(keyframe) => {
            let mut writer = SandboxRecordingWriter::from_keyframe(output, keyframe)?;
            for entry in history.entries() {
                writer.write(&entry.input, entry.fingerprint)?;
            }
            writer.finish()
        }
        WorldKeyframe::Game(keyframe) => write_game_history(history, keyframe, output),
    }
}

/// A game's ticks are written as they came. If the designer has edited them, they are written as they now come out.
fn write_game_history(
    history: &History<dyn World>,
    first: &MirrorKeyframe,
    output: impl Write,
) -> io::Result<()> {
    let is_edited = history.entries().any(|entry| !entry.input.changes.is_empty());
    let mut mirror = is_edited.then(GameMirror::default);
    if let Some(mirror) = &mut mirror {
        mirror.restore(first);
    }

    let mut writer = GameRecordingWriter::new(output)?;
    for (index, entry) in history.entries().enumerate() {
        let Some(game) = &entry.input.game else { continue };
        let mut start = game.start.as_deref().or((index == 0).then_some(&first.start)).cloned();
        let mut tick = (*game.tick).clone();
        if let Some(mirror) = &mut mirror {
            mirror.decide_from(&entry.input).map_err(io::Error::other)?;
            tick = mirror.as_played(tick);
            let made_here =
                Provenance::current(mirror.runtime.limits().clone()).with_units(mirror.units());
            start = start.map(|start| GameStart { provenance: Some(made_here), ..start });
        }
        writer.write(start.as_ref(), tick)?;
    }
    writer.finish()
}
