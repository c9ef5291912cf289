//! Why a connection to a game has failed.

use std::{fmt::Display, io};

/// Why a connection to a game could not be made, or has ended.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum LiveError {
    /// The socket failed, or the other end has gone.
    #[error("the connection failed: {0}")]
    Io(#[from] io::Error),
    /// The game closed the connection without a word, as it does for a wrong token.
    #[error("the game refused the connection: the token is wrong, or too many are attached")]
    Refused,
    /// The two ends speak different versions of the protocol.
    #[error(
        "the game speaks version {game} of the protocol, and this Lurcher speaks version {own}: \
         use the Lurcher that the game was built with"
    )]
    #[non_exhaustive]
    OtherVersion {
        /// The game's version.
        game: u32,
        /// This program's version.
        own: u32,
    },
    /// What arrived is no message of the protocol.
    #[error("a message is damaged: {cause}")]
    #[non_exhaustive]
    Damaged {
        /// What is wrong.
        cause: String,
    },
}

impl LiveError {
    pub(super) fn damaged(cause: impl Display) -> Self {
        Self::Damaged { cause: cause.to_string() }
    }
}
