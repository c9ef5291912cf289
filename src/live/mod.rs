#![doc = include_str!("../../docs/listening.md")]

// This module holds both ends of the link between a game and the workbench. `runtime/listening.rs` drives the game's end.
//
// - `listing` has the file by which a game can be found, which `private_file` keeps from other users. `handshake`
//   is what opens a connection.
// - `request` has what the workbench sends, and `update` what the game sends. `framing` turns either into bytes.
// - In the game, `feed` turns ticks into entries of the `backlog`, with the help of `frame_delta`. `hub` holds all that
//   the game shares with the threads of `server`.
// - `connection` is the workbench's end.

mod backlog;
mod connection;
mod error;
mod feed;
mod frame_delta;
mod framing;
mod handshake;
mod hub;
mod listing;
mod private_file;
mod request;
mod server;
#[cfg(test)]
mod tests;
mod update;

pub use backlog::MAX_ROLLBACK_TICKS;
pub use connection::{GameConnection, RequestWriter, UpdateReader};
pub use error::LiveError;
pub(crate) use feed::{Feed, StreamPosition};
pub use handshake::PROTOCOL_VERSION;
pub use listing::{GameListing, listings_folder};
pub use request::{LiveEdit, LiveRequest, ParamTarget};
pub(crate) use server::LiveServer;
pub use update::{EditReply, GameInfo, LiveTick, LiveUpdate, TickCheck, TickStart};
