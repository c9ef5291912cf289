//! What a game tells the workbench.

use std::{hash::Hasher, path::PathBuf, sync::Arc};

use glam::Vec2;
use rustc_hash::FxHasher;
use serde::{Deserialize, Serialize};

use crate::{
    api::Decisions,
    diagnostic::Diagnostic,
    record::{Checkpoint, GameTick, Provenance},
};

/// What a game says about itself as a connection opens.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameInfo {
    /// The game's build of Lurcher, its limits and its units.
    pub provenance: Provenance,
    /// The folder from which the game's relative paths start, if its name is Unicode.
    pub working_folder: Option<PathBuf>,
    /// The number of the game's next tick. The ticks before it come from the game's past.
    pub next_tick: u64,
}

/// One message from a game.
#[derive(Debug)]
#[non_exhaustive]
pub enum LiveUpdate {
    /// The game has run a tick.
    Tick(Box<LiveTick>),
    /// The game has made an edit, or has refused it.
    Reply(EditReply),
    /// The game has paused as it was asked to, or has gone on.
    Paused(bool),
    /// The runtime has refused the game's frame for this reason, so no tick ran. A repeat is not sent.
    FrameRefused(String),
}

/// One tick of a running game, in meters with y up.
#[derive(Debug)]
#[non_exhaustive]
pub struct LiveTick {
    /// The number of ticks before this one. If a tick with this number has arrived before, the game has rolled back:
    /// that tick and all later ones are void.
    pub number: u64,
    /// The state to [rewind](crate::Runtime::rewind) to before this tick, and why, unless the tick follows from the last.
    pub checkpoint: Option<(TickStart, Arc<Checkpoint>)>,
    /// The commands, the frame and the game's answers. The decisions and the fingerprint are left for a mirror to fill in.
    pub tick: GameTick,
    /// How the tick came out in the game. In a crowd, or with no one attached, only some ticks have this.
    pub check: Option<TickCheck>,
}

/// Why a tick comes with a checkpoint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum TickStart {
    /// It is the first tick of the connection.
    First,
    /// The connection fell behind, and the ticks before this one are lost.
    Gap,
    /// The game's state has jumped, as when it loads a saved game.
    Jump,
}

/// Short hashes of how a tick came out. A mirror whose own differ has left the game's run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct TickCheck {
    /// The runtime's [fingerprint](crate::Runtime::fingerprint) after the tick.
    pub fingerprint: u32,
    /// A hash of the movement that the intents ask for, which leaves no trace in the minds.
    movement: u32,
}

impl TickCheck {
    /// Returns the check of a tick that ended with this fingerprint and these decisions, which are in meters.
    pub fn new(fingerprint: u32, decisions: &Decisions) -> Self {
        let bits = |pair: Vec2| u64::from(pair.x.to_bits()) << 32 | u64::from(pair.y.to_bits());
        let mut hasher = FxHasher::default();
        for (_, intent) in decisions.intents() {
            let walking = Vec2::new(intent.run.unwrap_or(0.0), intent.jump.unwrap_or(0.0));
            for pair in [intent.force, intent.impulse, intent.velocity.unwrap_or_default(), walking]
            {
                hasher.write_u64(bits(pair));
            }
        }
        Self { fingerprint, movement: hasher.finish() as u32 }
    }
}

/// A game's answer to an edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EditReply {
    /// The number that the request gave the edit.
    pub edit: u64,
    /// Why the edit was refused. The list is empty if it was made.
    pub refusals: Vec<Diagnostic>,
}

impl EditReply {
    /// Returns a reply that refuses the edit numbered `edit`, for a tool that could not send that edit.
    pub fn refused(edit: u64, refusal: Diagnostic) -> Self {
        Self { edit, refusals: vec![refusal] }
    }
}
