//! The record stream.

mod codec;
mod error;
mod playback;
mod provenance;

pub use codec::{FILE_SIGNATURE, MAX_TICKS, RecordReader, RecordWriter, check_tick_count};
pub use error::RecordError;
pub use playback::RecordedGame;
pub use provenance::Provenance;

pub use crate::runtime::{Checkpoint, GameAnswer, GameTick, Record, RuntimeCommand};
