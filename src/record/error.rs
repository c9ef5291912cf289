//! Why a recording cannot be read.

use std::fmt::Display;

use crate::api::Limits;

/// Why a recording cannot be read. A recording that merely ends early is not an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum RecordError {
    /// The file or stream failed, so nothing is known about the recording in it.
    #[error("this recording cannot be read: {cause}")]
    #[non_exhaustive]
    Unreadable {
        /// What the system reported.
        cause: String,
    },
    /// The input does not start with [`FILE_SIGNATURE`](super::FILE_SIGNATURE) and a version.
    #[error("this is not a Lurcher recording")]
    NotARecording,
    /// A later version of Lurcher wrote the recording, in a format that this version does not know.
    #[error("this recording is version {version}, newer than this Lurcher reads")]
    #[non_exhaustive]
    TooNew {
        /// The format version that the recording states.
        version: u32,
    },
    /// The records hold more uncompressed data than a recording may have.
    #[error("this recording is past the limit of {} unpacked", Limits::size_text(*limit as usize))]
    #[non_exhaustive]
    TooLarge {
        /// The limit, in bytes.
        limit: u64,
    },
    /// The data is corrupt.
    #[error("this recording is damaged: {cause}")]
    #[non_exhaustive]
    Damaged {
        /// What is wrong, as a phrase such as "a checksum is wrong".
        cause: String,
    },
}

impl RecordError {
    /// Returns a [`Damaged`](Self::Damaged) error. Use it for records that decode but make no sense, such as a
    /// checkpoint that the runtime refuses.
    pub fn damaged(cause: impl Display) -> Self {
        Self::Damaged { cause: cause.to_string() }
    }
}
