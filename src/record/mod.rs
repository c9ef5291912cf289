//! The record stream.

mod codec;
mod provenance;

pub(crate) use codec::{MAGIC, MAX_TICKS, RecordReader, RecordWriter, check_length, damaged};
pub(crate) use provenance::Provenance;
