//! A snapshot or a saved mind as bytes: a signature, a version, a checksum, and then the value in CBOR.

use serde::{Serialize, de::DeserializeOwned};
use xxhash_rust::xxh3::xxh3_64;

/// How deeply the CBOR may nest. Each table in memory takes three levels, and a game may allow 100 of those.
const MAX_NESTING: usize = 400;

/// What tells one kind of stored value from another.
pub(crate) struct ByteFormat {
    pub signature: &'static [u8; 8],
    /// The version that is written.
    pub version: u32,
    /// What messages call the value, such as "a snapshot".
    pub name: &'static str,
}

impl ByteFormat {
    pub fn encode(&self, value: &impl Serialize) -> Vec<u8> {
        let mut content = Vec::new();
        ciborium::into_writer(value, &mut content).expect("a `Vec` takes any bytes");
        let checksum = xxh3_64(&content).to_le_bytes();
        [&self.signature[..], &self.version.to_le_bytes(), &checksum, &content].concat()
    }

    /// The error says what is wrong with the bytes.
    pub fn decode<T: DeserializeOwned>(&self, bytes: &[u8]) -> Result<T, String> {
        let damaged = || "its bytes have been cut short or changed".to_owned();
        let Some(rest) = bytes.strip_prefix(self.signature) else {
            return Err(format!("these bytes are not {}", self.name));
        };
        let (version, rest) = rest.split_first_chunk().ok_or_else(damaged)?;
        check_version(u32::from_le_bytes(*version), self.version)?;
        let (checksum, content) = rest.split_first_chunk().ok_or_else(damaged)?;
        if u64::from_le_bytes(*checksum) != xxh3_64(content) {
            return Err(damaged());
        }
        ciborium::de::from_reader_with_recursion_limit(content, MAX_NESTING).map_err(|_| damaged())
    }
}

pub(super) fn check_version(found: u32, newest: u32) -> Result<(), String> {
    if (1..=newest).contains(&found) {
        Ok(())
    } else {
        Err(format!("it is version {found}, and this Lurcher reads up to {newest}"))
    }
}
