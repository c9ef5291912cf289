//! The game's last half minute. Every connection reads from this one list, so a slow one holds nothing of its own.

use std::{collections::VecDeque, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    frame_delta::FrameDelta,
    update::{TickCheck, TickStart},
};
use crate::record::{Checkpoint, GameAnswer, RuntimeCommand};

/// A game that restores a snapshot from at most this many ticks ago has rolled back, and the ticks since are void. One
/// that goes further back has loaded a saved game, and its ticks stand.
pub const MAX_ROLLBACK_TICKS: u64 = 120;

/// The seconds of game time from one checkpoint to the next.
pub(super) const CHECKPOINT_SECONDS: f64 = 5.0;

/// The seconds of game time that are kept. A reader starts at a checkpoint, so it gets at least half a minute.
const KEPT_SECONDS: f64 = 31.0 + CHECKPOINT_SECONDS;

/// The most memory that the ticks may take. Past this, less time is kept.
pub(super) const MAX_BACKLOG_BYTES: usize = 128 << 20;

/// One tick, as it is kept and sent.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct BacklogTick {
    pub number: u64,
    pub commands: Vec<RuntimeCommand>,
    pub frame: FrameDelta,
    pub answers: Vec<GameAnswer>,
    pub check: Option<TickCheck>,
    /// The state after the commands, from which a reader can start. It is sent only to a reader that needs it.
    #[serde(skip)]
    pub checkpoint: Option<Arc<Checkpoint>>,
    /// Whether the commands do not lead to that state, so that every reader needs the checkpoint.
    #[serde(skip)]
    pub is_jump: bool,
    /// The time at the end of the tick.
    #[serde(skip)]
    pub seconds: f64,
    /// An estimate of the memory that the tick takes, with its checkpoint.
    #[serde(skip)]
    pub bytes: usize,
    #[serde(skip)]
    pub since_checkpoint: SinceCheckpoint,
}

/// How much has been added since the last checkpoint.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct SinceCheckpoint {
    pub seconds: f64,
    pub bytes: usize,
}

/// Where one connection is in the backlog.
#[derive(Clone, Copy)]
pub(super) enum BacklogCursor {
    /// It starts at a checkpoint, for this reason.
    Starting(TickStart),
    Following {
        /// The tick that it last started at. It knows no earlier state.
        first: u64,
        next: u64,
    },
}

impl BacklogCursor {
    /// Goes back to `tick`, which the game is about to play again.
    pub fn roll_back(&mut self, tick: u64) {
        match self {
            Self::Following { first, .. } if tick <= *first => {
                *self = Self::Starting(TickStart::Jump)
            }
            Self::Following { next, .. } => *next = tick.min(*next),
            Self::Starting(_) => {}
        }
    }
}

#[derive(Default)]
pub(super) struct Backlog {
    /// The ticks, whose numbers have no holes.
    ticks: VecDeque<Arc<BacklogTick>>,
    next_number: u64,
    bytes: usize,
}

impl Backlog {
    pub fn next_number(&self) -> u64 {
        self.next_number
    }

    fn first_number(&self) -> u64 {
        self.next_number - self.ticks.len() as u64
    }

    pub fn get(&self, number: u64) -> Option<&Arc<BacklogTick>> {
        self.ticks.get(number.checked_sub(self.first_number())? as usize)
    }

    pub fn last(&self) -> Option<&Arc<BacklogTick>> {
        self.ticks.back()
    }

    /// Adds the next tick, and drops those that are too old.
    pub fn push(&mut self, tick: Arc<BacklogTick>) {
        self.bytes += tick.bytes;
        while let Some(oldest) = self.ticks.pop_front_if(|oldest| {
            self.bytes > MAX_BACKLOG_BYTES || tick.seconds - oldest.seconds > KEPT_SECONDS
        }) {
            self.bytes -= oldest.bytes;
        }
        self.next_number += 1;
        self.ticks.push_back(tick);
    }

    /// Removes the tick `number`, which must be in the backlog or be the next, and all later ones. Returns them.
    pub fn split_off(&mut self, number: u64) -> VecDeque<Arc<BacklogTick>> {
        let removed = self.ticks.split_off((number - self.first_number()) as usize);
        self.bytes -= removed.iter().map(|tick| tick.bytes).sum::<usize>();
        self.next_number = number;
        removed
    }

    /// Returns the tick at `cursor` and moves the cursor on. With the tick comes the reason to send its checkpoint, if
    /// there is one.
    pub fn read(
        &self,
        cursor: &mut BacklogCursor,
    ) -> Option<(Arc<BacklogTick>, Option<TickStart>)> {
        match cursor {
            BacklogCursor::Following { next, .. } if *next < self.first_number() => {
                *cursor = BacklogCursor::Starting(TickStart::Gap);
                self.read(cursor)
            }
            BacklogCursor::Following { next, .. } => {
                let tick = self.get(*next)?.clone();
                *next += 1;
                let start = tick.is_jump.then_some(TickStart::Jump);
                Some((tick, start))
            }
            &mut BacklogCursor::Starting(start) => {
                // A new reader wants all of the past. One that has fallen behind wants the present.
                let mut starts = self.ticks.iter().filter(|tick| tick.checkpoint.is_some());
                let tick =
                    if start == TickStart::First { starts.next() } else { starts.next_back() }?;
                *cursor = BacklogCursor::Following { first: tick.number, next: tick.number + 1 };
                Some((tick.clone(), Some(start)))
            }
        }
    }
}
