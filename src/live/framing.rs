//! One message as bytes: its length in four little-endian bytes, and then that much CBOR.

use std::io::{self, Read};

use serde::{Serialize, de::DeserializeOwned};

use super::error::LiveError;
use crate::api::Limits;

/// The largest message to a game.
pub(super) const MAX_REQUEST_BYTES: usize = 16 << 20;

/// The largest message from a game.
pub(super) const MAX_UPDATE_BYTES: usize = 512 << 20;

const LENGTH_BYTES: usize = 4;

fn too_long(length: usize, limit: usize) -> String {
    format!(
        "its {} bytes are past the limit of {}",
        Limits::count_text(length),
        Limits::size_text(limit)
    )
}

/// Returns the bytes of `message`.
pub(super) fn encode(message: &impl Serialize, limit: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; LENGTH_BYTES];
    ciborium::into_writer(message, &mut bytes)
        .map_err(|error| io::Error::other(error.to_string()))?;
    let length = bytes.len() - LENGTH_BYTES;
    if length > limit {
        return Err(io::Error::new(io::ErrorKind::InvalidInput, too_long(length, limit)));
    }
    bytes[..LENGTH_BYTES].copy_from_slice(&(length as u32).to_le_bytes());
    Ok(bytes)
}

/// Reads one message, and returns it with its length. Memory is allocated only as bytes arrive.
pub(super) fn decode<T: DeserializeOwned>(
    mut input: impl Read,
    limit: usize,
) -> Result<(T, usize), LiveError> {
    let mut length = [0; LENGTH_BYTES];
    input.read_exact(&mut length)?;
    let length = u32::from_le_bytes(length) as usize;
    if length > limit {
        return Err(LiveError::damaged(too_long(length, limit)));
    }
    let mut bytes = Vec::new();
    if input.take(length as u64).read_to_end(&mut bytes)? < length {
        return Err(io::Error::from(io::ErrorKind::UnexpectedEof).into());
    }
    Ok((ciborium::from_reader(&bytes[..]).map_err(LiveError::damaged)?, length))
}
