//! The record of one tick: everything that went into the runtime, and what came out.

use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::command::RuntimeCommand;
use crate::api::{Call, Decisions, Frame, Value};

/// One tick of a game. Everything in it is in meters with y up, whatever the game's units are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct GameTick {
    /// The changes that the game made to the runtime since the previous tick, in order.
    #[serde(rename = "orders")]
    pub commands: Vec<RuntimeCommand>,
    /// The frame that the game passed to the tick.
    pub frame: Frame,
    /// What the game answered to scripts during the tick, in order.
    pub answers: Vec<GameAnswer>,
    /// What the enemies decided.
    pub decisions: Decisions,
    /// The runtime's [fingerprint](crate::Runtime::fingerprint) after the tick.
    pub fingerprint: u32,
}

impl GameTick {
    /// Estimates how many bytes of memory the tick takes.
    pub fn estimated_bytes(&self) -> usize {
        size_of::<Self>()
            + self.commands.iter().map(RuntimeCommand::estimated_bytes).sum::<usize>()
            + self.frame.estimated_bytes()
            + self.answers.iter().map(GameAnswer::estimated_bytes).sum::<usize>()
            + size_of_val(&*self.decisions.intents)
    }
}

/// What the [`Game`](crate::Game) answered when a script asked it something.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum GameAnswer {
    /// A call of one of the game's functions, and the value or the error message that it returned.
    Call(Call, Result<Value, String>),
    /// A ray that hit an obstacle, as `[from, to, hit]`. A ray that hit nothing is not recorded.
    Ray([Vec2; 3]),
}

impl GameAnswer {
    pub(crate) fn estimated_bytes(&self) -> usize {
        let values = match self {
            Self::Call(call, result) => call.arguments.iter().chain(result).map(Value::size).sum(),
            Self::Ray(_) => 0,
        };
        size_of::<Self>() + 48 * values
    }
}
