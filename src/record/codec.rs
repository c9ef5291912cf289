//! Writes records as bytes, and reads them back.
//!
//! A file is the signature, a version, and one deflate stream of records. Each record is a length, a checksum and
//! CBOR. CBOR names its fields, so a later Lurcher can add fields and still read this version's files.
//! `docs/recordings.md` has the exact layout.

use std::io::{self, BufReader, Read, Write};

use flate2::{Compression, write::DeflateEncoder};
use serde::{Serialize, de::DeserializeOwned};

use super::{error::RecordError, inflate::Inflater, stream::Record};
use crate::api::Limits;

/// The first bytes of every recording.
pub const FILE_SIGNATURE: &[u8; 8] = b"LURCHREC";

/// The most ticks that one recording may have.
pub const MAX_TICKS: u64 = 2_000_000;

/// The format that is written. Version 2 starts with a `MadeBy` record, and holds snapshots of version 2.
const FORMAT_VERSION: u32 = 2;

/// The size of the length and the checksum that precede each record.
const RECORD_HEADER_BYTES: u64 = 8;

/// The most uncompressed bytes in one record.
const MAX_RECORD_BYTES: u64 = 128 << 20;

/// The most uncompressed bytes in a whole recording.
const MAX_TOTAL_BYTES: u64 = 2048 << 20;

/// Checks that a recording of `ticks` ticks is short enough to be opened.
///
/// # Errors
/// If `ticks` is more than [`MAX_TICKS`]. [`RecordWriter::write`] returns the same error.
pub fn check_tick_count(ticks: u64) -> io::Result<()> {
    if ticks <= MAX_TICKS {
        return Ok(());
    }
    let ticks = Limits::count_text(ticks as usize);
    let limit = Limits::count_text(MAX_TICKS as usize);
    Err(io::Error::other(format!(
        "{ticks} ticks are past the limit of {limit} that a recording can have"
    )))
}

fn checksum(bytes: &[u8]) -> [u8; 4] {
    (xxhash_rust::xxh3::xxh3_64(bytes) as u32).to_le_bytes()
}

fn too_large_message(subject: &str, limit: u64) -> String {
    format!("{subject} is past the limit of {} unpacked", Limits::size_text(limit as usize))
}

/// Compresses [records](Record) into a file or any other byte stream, one at a time.
///
/// To record a game, call [`Runtime::start_recording`](crate::Runtime::start_recording). Use this type to write a
/// recording of your own making, such as an edited copy of another.
pub struct RecordWriter<W: Write> {
    stream: DeflateEncoder<W>,
    /// The CBOR of the latest record. It is kept so that its allocation is reused.
    buffer: Vec<u8>,
    /// The uncompressed size of the records so far.
    total_bytes: u64,
    ticks: u64,
}

impl<W: Write> RecordWriter<W> {
    /// Starts a recording by writing the signature and the format version to `output`.
    ///
    /// # Errors
    /// If `output` fails.
    pub fn new(mut output: W) -> io::Result<Self> {
        output.write_all(&[&FILE_SIGNATURE[..], &FORMAT_VERSION.to_le_bytes()].concat())?;
        Ok(Self {
            stream: DeflateEncoder::new(output, Compression::new(3)),
            buffer: Vec::new(),
            total_bytes: 0,
            ticks: 0,
        })
    }

    /// Writes one record.
    ///
    /// # Errors
    /// If the output fails, or the record cannot be serialized. Also if the record would make the recording too large
    /// to be opened, or longer than [`MAX_TICKS`].
    pub fn write<Start: Serialize, Input: Serialize>(
        &mut self,
        record: &Record<Start, Input>,
    ) -> io::Result<()> {
        if matches!(record, Record::GameTick(_) | Record::SandboxTick(..)) {
            self.ticks += 1;
            check_tick_count(self.ticks)?;
        }

        self.buffer.clear();
        ciborium::into_writer(record, &mut self.buffer)
            .map_err(|error| io::Error::other(error.to_string()))?;

        let length = self.buffer.len() as u64;
        if length > MAX_RECORD_BYTES {
            return Err(io::Error::other(too_large_message("one tick", MAX_RECORD_BYTES)));
        }
        self.total_bytes += length + RECORD_HEADER_BYTES;
        if self.total_bytes > MAX_TOTAL_BYTES {
            return Err(io::Error::other(too_large_message("it", MAX_TOTAL_BYTES)));
        }

        let header = [(length as u32).to_le_bytes(), checksum(&self.buffer)];
        self.stream.write_all(header.as_flattened())?;
        self.stream.write_all(&self.buffer)
    }

    /// Sends every record so far to the output. Those records can then be read, even if the recording is never
    /// finished.
    ///
    /// # Errors
    /// If the output fails.
    pub fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }

    /// Ends the compressed stream, flushes the output, and returns it. Write [`Record::End`]
    /// first, or readers will take the recording to be cut short.
    ///
    /// # Errors
    /// If the output fails.
    pub fn finish(self) -> io::Result<W> {
        let mut output = self.stream.finish()?;
        output.flush()?;
        Ok(output)
    }
}

/// Reads [records](Record) from a file or any other byte stream, one at a time.
pub struct RecordReader<R: Read> {
    stream: BufReader<Inflater<R>>,
    /// The uncompressed size of the records so far.
    total_bytes: u64,
}

impl<R: Read> RecordReader<R> {
    /// Reads the signature and the format version from the start of `input`.
    ///
    /// # Errors
    /// If the input fails, or is not a recording, or its version is not one that this Lurcher reads.
    pub fn new(mut input: R) -> Result<Self, RecordError> {
        let mut header = [0; 12];
        input.read_exact(&mut header).map_err(|error| match error.kind() {
            io::ErrorKind::UnexpectedEof => RecordError::NotARecording,
            _ => RecordError::Unreadable { cause: error.to_string() },
        })?;
        let [signature @ .., v0, v1, v2, v3] = header;
        if signature != *FILE_SIGNATURE {
            return Err(RecordError::NotARecording);
        }

        match u32::from_le_bytes([v0, v1, v2, v3]) {
            0 => Err(RecordError::damaged("its version is 0")),
            1..=FORMAT_VERSION => {
                Ok(Self { stream: BufReader::new(Inflater::new(input)), total_bytes: 0 })
            }
            version => Err(RecordError::TooNew { version }),
        }
    }

    /// Returns the next record, or `None` if the input ends before a whole record. The reader cannot go on after
    /// `None` or an error, so give it an input that blocks until bytes arrive. For a game's recording, `T` is
    /// [`Record`].
    ///
    /// # Errors
    /// If the input fails, if the record is damaged or is not a `T`, or if the recording is too large.
    pub fn next_record<T: DeserializeOwned>(&mut self) -> Result<Option<T>, RecordError> {
        let Some(header) = self.read_bytes(RECORD_HEADER_BYTES)? else { return Ok(None) };
        let length = u64::from(u32::from_le_bytes([header[0], header[1], header[2], header[3]]));
        self.total_bytes += length + RECORD_HEADER_BYTES;
        if length > MAX_RECORD_BYTES {
            return Err(RecordError::damaged(too_large_message("one tick", MAX_RECORD_BYTES)));
        }
        if self.total_bytes > MAX_TOTAL_BYTES {
            return Err(RecordError::TooLarge { limit: MAX_TOTAL_BYTES });
        }

        let Some(record) = self.read_bytes(length)? else { return Ok(None) };
        if checksum(&record) != header[4..] {
            return Err(RecordError::damaged("a checksum is wrong"));
        }
        ciborium::from_reader(&record[..]).map(Some).map_err(RecordError::damaged)
    }

    /// Returns the next `count` bytes, or `None` if the input ends sooner. Memory is allocated only as bytes arrive, so
    /// a damaged length cannot claim much of it.
    fn read_bytes(&mut self, count: u64) -> Result<Option<Vec<u8>>, RecordError> {
        let mut bytes = Vec::new();
        if let Err(error) = (&mut self.stream).take(count).read_to_end(&mut bytes) {
            match error.kind() {
                io::ErrorKind::UnexpectedEof => {}
                io::ErrorKind::InvalidData => return Err(RecordError::damaged(error)),
                _ => return Err(RecordError::Unreadable { cause: error.to_string() }),
            }
        }
        Ok((bytes.len() as u64 == count).then_some(bytes))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn file_with(start: &str) -> Vec<u8> {
        let mut writer = RecordWriter::new(Vec::new()).expect("memory does not fail");
        writer.write(&Record::<_, ()>::Sandbox(start)).expect("memory does not fail");
        writer.finish().expect("memory does not fail")
    }

    fn first_record<T: DeserializeOwned>(file: &[u8]) -> Result<Option<T>, RecordError> {
        RecordReader::new(file)?.next_record()
    }

    /// An input on which nothing more arrives.
    struct TimesOut;
    impl Read for TimesOut {
        fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
            Err(io::ErrorKind::TimedOut.into())
        }
    }

    #[test]
    fn a_flushed_record_is_read_without_waiting_for_the_next() {
        for length in [10, 9_000, 20_000, 100_000] {
            let text = "x".repeat(length);
            let file = tempfile::NamedTempFile::new().expect("a temporary file");
            let mut writer = RecordWriter::new(file.as_file()).expect("the header is written");
            writer.write(&Record::<_, ()>::Sandbox(&text)).expect("the record is written");
            writer.flush().expect("the record is flushed");

            let arrived = file.reopen().expect("the file opens").chain(TimesOut);
            let record = RecordReader::new(arrived)
                .and_then(|mut reader| reader.next_record::<Record<String>>());
            assert!(matches!(record, Ok(Some(Record::Sandbox(read))) if read == text), "{length}");
        }
    }

    #[test]
    fn a_record_is_read_back_and_an_early_end_is_no_error() {
        let file = file_with("hello");
        assert!(
            matches!(first_record::<Record<String>>(&file), Ok(Some(Record::Sandbox(start))) if start == "hello")
        );
        assert_eq!(first_record::<String>(&file[..14]), Ok(None));
    }

    #[test]
    fn an_input_that_fails_is_not_called_a_bad_recording() {
        let file = file_with("hello");
        for length in [5, 14] {
            let reader = RecordReader::new(file[..length].chain(TimesOut));
            let record = reader.and_then(|mut reader| reader.next_record::<String>());
            assert!(matches!(record, Err(RecordError::Unreadable { .. })), "{record:?}");
        }
    }

    #[test]
    fn each_kind_of_bad_file_has_its_own_error() {
        let mut file = file_with("hello");
        assert_eq!(first_record::<String>(&file[1..]), Err(RecordError::NotARecording));
        assert!(matches!(first_record::<u32>(&file), Err(RecordError::Damaged { .. })));

        file[FILE_SIGNATURE.len()] = 99;
        assert_eq!(first_record::<String>(&file), Err(RecordError::TooNew { version: 99 }));
    }
}
