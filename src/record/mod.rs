//! The record stream.

mod codec;
mod playback;
mod provenance;

pub use codec::{MAGIC, MAX_TICKS, RecordReader, RecordWriter, check_length, damaged};
pub use playback::RecordedGame;
pub use provenance::Provenance;

pub use crate::runtime::{Checkpoint, GameAnswer, GameTick, Record, RuntimeCommand};
