//! Writes a game's ticks in the format in which the game itself records them.

use std::io::{self, BufWriter, Write};

use super::GameStart;
use lurcher::record::{GameTick, Provenance, Record, RecordWriter};

pub(crate) struct GameRecordingWriter<W: Write> {
    writer: RecordWriter<BufWriter<W>>,
    /// The provenance that was last written.
    provenance: Option<Provenance>,
}

impl<W: Write> GameRecordingWriter<W> {
    pub fn new(output: W) -> io::Result<Self> {
        Ok(Self { writer: RecordWriter::new(BufWriter::new(output))?, provenance: None })
    }

    /// Appends a tick, after the state that it starts from if there is one. The first tick must have one.
    pub fn write(&mut self, start: Option<&GameStart>, tick: GameTick) -> io::Result<()> {
        if let Some(start) = start {
            if let Some(provenance) = &start.provenance
                && self.provenance != start.provenance
            {
                self.writer.write(&<Record>::MadeBy(provenance.clone()))?;
                self.provenance = Some(provenance.clone());
            }
            self.writer.write(&<Record>::Game(Box::new((*start.checkpoint).clone())))?;
        }
        self.writer.write(&<Record>::GameTick(Box::new(tick)))
    }

    /// Makes the ticks written so far readable, even if the recording is never finished.
    pub fn flush(&mut self) -> io::Result<()> {
        self.writer.flush()
    }

    /// Writes the end marker and flushes the output.
    pub fn finish(mut self) -> io::Result<()> {
        self.writer.write(&<Record>::End)?;
        self.writer.finish().map(drop)
    }
}
