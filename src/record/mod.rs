#![doc = include_str!("../../docs/recordings.md")]

// This module holds the data of the record stream, and its encoding. The runtime produces and replays that data.
//
// - `stream` has `Record`, one item of the stream.
// - `checkpoint`, `snapshot` and `walls` hold the runtime's state at one moment. Each contains the next.
//   `saved_mind` holds one mind, and `bytes` stores that or a snapshot.
// - `game_tick` and `command` hold what happens from one moment to the next.
// - `provenance` says which Lurcher made a recording.
// - `codec` turns records into bytes and back, with the help of `inflate`. `error` says why reading failed.
// - `recorder` writes a running game's records on a background thread, and `spool` keeps the disk from holding that up.
// - `recorded_game` stands in for the game during a replay.

mod bytes;
mod checkpoint;
mod codec;
mod command;
mod error;
mod game_tick;
mod inflate;
mod provenance;
mod recorded_game;
mod recorder;
mod saved_mind;
mod snapshot;
mod spool;
mod stream;
mod walls;

pub(crate) use bytes::ByteFormat;
pub use checkpoint::Checkpoint;
pub use codec::{FILE_SIGNATURE, MAX_TICKS, RecordReader, RecordWriter, check_tick_count};
pub use command::RuntimeCommand;
pub use error::RecordError;
pub use game_tick::{GameAnswer, GameTick};
pub use provenance::Provenance;
pub use recorded_game::RecordedGame;
pub(crate) use recorder::{Recorder, RecorderStatus};
pub use saved_mind::SavedMind;
pub use snapshot::Snapshot;
#[cfg(feature = "live")]
pub(crate) use snapshot::TickHint;
pub use stream::Record;
pub(crate) use walls::{TileChanges, WallState};
