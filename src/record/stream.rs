//! The kinds of record in a recording.

use serde::{Deserialize, Serialize};

use super::{checkpoint::Checkpoint, game_tick::GameTick, provenance::Provenance};

/// One record of a recording.
///
/// A game's recording is [`MadeBy`](Self::MadeBy), [`Game`](Self::Game), a [`GameTick`](Self::GameTick) for each tick,
/// and [`End`](Self::End). To read one, leave the type parameters at their defaults.
///
/// The `lurcher` program also records its sandbox, whose physics it can run again. `Start` and `Input` are that
/// program's own types for the sandbox's starting state and for the input of one tick.
#[derive(Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Record<Start = (), Input = ()> {
    /// The state of the runtime when a game's recording starts, or where it goes on after a break.
    Game(Box<Checkpoint>),
    /// One tick of a game.
    GameTick(Box<GameTick>),
    /// The state of the sandbox when its recording starts.
    Sandbox(Start),
    /// One tick of the sandbox: its input, and the sandbox's fingerprint after the tick.
    #[serde(rename = "Tick")]
    SandboxTick(Input, u32),
    /// The number of the tick that the workbench shows first. A recording has at most one of these.
    OpensAt(u64),
    /// The last record. A recording without it was cut short.
    End,
    /// Which Lurcher made the recording. This is the first record, except in format version 1, which lacks it. It comes
    /// again before a checkpoint at which the game was started anew.
    MadeBy(Provenance),
}
