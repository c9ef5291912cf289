//! The file that holds a recording.
//!
//! It is `LURCHREC`, a version, and one deflate stream of records. A record is its length, a checksum
//! and CBOR. CBOR names its fields, so a later Lurcher can add some and still read this one's files.
//! Numbers are four bytes, least first.

use std::io::{self, BufReader, Read, Write};

use flate2::{Compression, read::DeflateDecoder, write::DeflateEncoder};
use serde::{Serialize, de::DeserializeOwned};

use crate::api::Limits;

pub const MAGIC: &[u8; 8] = b"LURCHREC";
/// Version 2 starts with what made it, and holds snapshots of version 2.
const VERSION: u32 = 2;
pub const MAX_TICKS: u64 = 2_000_000;
const MAX_RECORD: u64 = 128 << 20;
const MAX_UNPACKED: u64 = 2048 << 20;

fn checksum(bytes: &[u8]) -> [u8; 4] {
    (xxhash_rust::xxh3::xxh3_64(bytes) as u32).to_le_bytes()
}

pub struct RecordWriter<W: Write> {
    stream: DeflateEncoder<W>,
    record: Vec<u8>,
    unpacked: u64,
    ticks: u64,
}

impl<W: Write> RecordWriter<W> {
    pub fn new(mut to: W) -> io::Result<Self> {
        to.write_all(&[&MAGIC[..], &VERSION.to_le_bytes()].concat())?;
        Ok(Self {
            stream: DeflateEncoder::new(to, Compression::new(3)),
            record: Vec::new(),
            unpacked: 0,
            ticks: 0,
        })
    }

    /// Like [`write`](Self::write), it refuses what would make the file too long to open.
    pub fn write_tick(&mut self, record: &impl Serialize) -> io::Result<()> {
        self.ticks += 1;
        check_length(self.ticks)?;
        self.write(record)
    }

    pub fn write(&mut self, record: &impl Serialize) -> io::Result<()> {
        self.record.clear();
        ciborium::into_writer(record, &mut self.record)
            .map_err(|error| io::Error::other(error.to_string()))?;
        if self.record.len() as u64 > MAX_RECORD {
            return Err(io::Error::other(too_large("one tick", MAX_RECORD)));
        }
        self.unpacked += self.record.len() as u64 + 8;
        if self.unpacked > MAX_UNPACKED {
            return Err(io::Error::other(too_large("it", MAX_UNPACKED)));
        }
        self.stream.write_all(
            &[(self.record.len() as u32).to_le_bytes(), checksum(&self.record)].concat(),
        )?;
        self.stream.write_all(&self.record)
    }

    /// After this, all that has been written can be read back, whatever becomes of the rest.
    pub fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }

    pub fn finish(self) -> io::Result<W> {
        let mut inner = self.stream.finish()?;
        inner.flush().map(|()| inner)
    }
}

pub fn check_length(ticks: u64) -> io::Result<()> {
    if ticks <= MAX_TICKS {
        return Ok(());
    }
    let [ticks, most] = [ticks, MAX_TICKS].map(|count| Limits::count_text(count as usize));
    Err(io::Error::other(format!(
        "{ticks} ticks are past the limit of {most} that a recording can have"
    )))
}

fn too_large(what: &str, limit: u64) -> String {
    format!("{what} is past the limit of {} unpacked", Limits::size_text(limit as usize))
}

pub struct RecordReader<R: Read> {
    stream: BufReader<DeflateDecoder<R>>,
    unpacked: u64,
}

impl<R: Read> RecordReader<R> {
    pub fn new(mut from: R) -> Result<Self, String> {
        let mut head = [[0; 4]; 3];
        if from.read_exact(head.as_flattened_mut()).is_err() || head[..2].as_flattened() != MAGIC {
            return Err("this is not a Lurcher recording".to_owned());
        }
        match u32::from_le_bytes(head[2]) {
            1..=VERSION => {
                Ok(Self { stream: BufReader::new(DeflateDecoder::new(from)), unpacked: 0 })
            }
            0 => Err(damaged("its version is 0")),
            newer => {
                Err(format!("this recording is version {newer}, newer than this Lurcher reads"))
            }
        }
    }

    /// `count` bytes, or `None` where the file ends sooner. Room is taken only as they come.
    fn take(&mut self, count: u64) -> Result<Option<Vec<u8>>, String> {
        let mut bytes = Vec::new();
        match (&mut self.stream).take(count).read_to_end(&mut bytes) {
            Err(error) if error.kind() != io::ErrorKind::UnexpectedEof => Err(damaged(error)),
            _ => Ok((bytes.len() as u64 == count).then_some(bytes)),
        }
    }

    /// The next whole record, if there is one.
    pub fn next<T: DeserializeOwned>(&mut self) -> Result<Option<T>, String> {
        let Some(head) = self.take(8)? else { return Ok(None) };
        let length = u64::from(u32::from_le_bytes([head[0], head[1], head[2], head[3]]));
        self.unpacked += length + 8;
        if length > MAX_RECORD {
            return Err(damaged(too_large("one tick", MAX_RECORD)));
        } else if self.unpacked > MAX_UNPACKED {
            return Err(too_large("this recording", MAX_UNPACKED));
        }
        let Some(record) = self.take(length)? else { return Ok(None) };
        if checksum(&record) != head[4..] {
            return Err(damaged("a checksum is wrong"));
        }
        ciborium::from_reader(&record[..]).map(Some).map_err(damaged)
    }
}

pub fn damaged(why: impl std::fmt::Display) -> String {
    format!("this recording is damaged: {why}")
}
