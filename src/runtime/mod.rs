//! The [`Runtime`], which a game embeds. It holds the scripts, the level and every mind, and runs the tick.
//!
//! The methods of `Runtime` are spread over files by subject:
//!
//! - `loading` loads scripts, and `enemies` attaches and changes minds. `bodies` makes a body for a behavior,
//!   and `fights` gives attacks and projectiles in the game's units.
//! - `level` sets the level and its walls, once `level_units` has looked for mistakes of units. `tiles` changes its tiles,
//!   and `routes` prepares pathfinding in it.
//! - `tick` runs one tick. Start reading there.
//! - `snapshot` saves and restores the minds, `saved_mind` does so for one, and `hash` hashes them. `recording` produces
//!   the record stream, and `rewind` replays it.
//! - `listening` lets the workbench attach. `designer` makes its edits, and `held_params` keeps its sliders in force.
//! - `inspect`, `mind_view` and `statistics` are for tools and debug overlays.
//!
//! A tick goes through these files in order:
//!
//! 1. `validate` checks the frame, and `units` converts it to meters. `footing` looks for a common mistake in it.
//! 2. `events` delivers the frame's events to the minds.
//! 3. `followers` gathers what enemies on routes share, and `observations` what scripts can see of each other. `shard`
//!    runs the scripts, and `workers` spreads the shards over threads. Scripts reach the game through `game_adapter`.
//! 4. `requests` carries out what the scripts asked for, with the help of `audience` and `claims`.
//! 5. `units` converts the decisions to the game's units.
//!
//! The other files hold the runtime's parts. `catalog` has the code, `mind_store` the minds, `level_state` the changes
//! to the level, and `diagnostic_queue` the messages for the game. `migrate` moves minds to new code. `actions`,
//! `params` and `population` are small helpers that several of these files share.

mod actions;
mod audience;
mod bodies;
mod call_times;
mod catalog;
mod claims;
mod config;
#[cfg(feature = "live")]
mod designer;
mod diagnostic_queue;
mod enemies;
mod error;
mod events;
mod fights;
mod followers;
mod footing;
mod game_adapter;
mod gang_thinker;
mod hash;
#[cfg(feature = "live")]
mod held_params;
mod inspect;
mod level;
mod level_state;
mod level_units;
#[cfg(feature = "live")]
mod listening;
mod loading;
mod migrate;
mod mind_store;
mod mind_view;
mod observations;
mod params;
mod population;
mod program_source;
mod recording;
mod requests;
mod rewind;
mod routes;
mod saved_mind;
mod shard;
mod snapshot;
mod statistics;
mod tick;
mod tiles;
mod units;
mod validate;
mod workers;

use std::collections::BTreeMap;

use call_times::CallCounts;
use catalog::Catalog;
pub use config::{Config, Executor};
use diagnostic_queue::DiagnosticQueue;
pub use error::Error;
use footing::FootingCheck;
use level_state::LevelState;
pub use loading::Reload;
use mind_store::MindStore;
pub use mind_view::{ActionView, MindView};
use shard::ShardState;
pub use statistics::{BehaviorTime, StateCalls, Statistics};
use workers::WorkerPool;

use crate::{
    api::{BodyId, Decisions, Frame, Limits},
    diagnostic::Diagnostic,
    mind::{DebugCapture, Signal, Transition},
    nav::LongSearch,
    record::{Recorder, RuntimeCommand},
    script::{Request, SharedState},
    space::{FrameIndex, Terrain},
};

/// Runs the behaviors of a game's enemies. The runtime moves nothing: each [`tick`](Self::tick) turns a frame into
/// intents, which the game applies.
pub struct Runtime {
    config: Config,
    catalog: Catalog,
    /// The level with its walls as they are now.
    terrain: Terrain,
    level_state: LevelState,
    footing: FootingCheck,
    shared: SharedState,
    /// Whether some mind may be following a top-down or flying route. It only saves looking, and decides nothing.
    may_have_followers: bool,
    /// Every call since the runtime was made.
    call_totals: CallCounts,
    /// The same for a mind whose script observes other minds or projectiles.
    may_have_observers: bool,
    /// From a restore until the next tick, this holds the snapshot's long searches.
    restored_searches: Option<Vec<LongSearch>>,
    /// The last frame converted to meters, if the game has other units. It is kept so that its allocations are reused.
    converted_frame: Frame,
    minds: MindStore,
    frame_index: FrameIndex,
    /// What the last tick returned.
    decisions: Decisions,
    /// The changes of state in the last tick.
    transitions: Vec<Transition>,
    /// The noises and messages of the last tick.
    signals: Vec<Signal>,
    diagnostics: DiagnosticQueue,
    workers: WorkerPool,
    /// One entry for each shard of minds. Between ticks the entries are empty, and only keep their allocations.
    shard_states: Vec<ShardState>,
    /// The requests that wait to be resolved, each with the enemy that made it. Between ticks, these are only the
    /// cancellations of actions whose minds were detached or restarted.
    requests: Vec<(BodyId, Request)>,
    /// The recording that is under way, if there is one.
    recorder: Option<Recorder>,
    /// The link to the workbench, if the game listens.
    #[cfg(feature = "live")]
    listening: Option<Box<listening::Listening>>,
    /// The debug data of the enemies that were given to [`watch`](Self::watch).
    watched: BTreeMap<BodyId, DebugCapture>,
}

impl Runtime {
    /// Returns a runtime with no scripts, whose level is an endless plain.
    ///
    /// # Errors
    /// If a setting is out of range, or a limit is raised further than it can go.
    pub fn new(config: Config) -> Result<Self, Error> {
        config.check()?;
        Ok(Self {
            workers: WorkerPool::new(config.threads),
            config,
            catalog: Catalog::default(),
            terrain: Terrain::default(),
            level_state: LevelState::default(),
            footing: FootingCheck::default(),
            shared: SharedState::default(),
            call_totals: CallCounts::default(),
            may_have_followers: false,
            may_have_observers: false,
            restored_searches: None,
            converted_frame: Frame::default(),
            minds: MindStore::default(),
            frame_index: FrameIndex::default(),
            decisions: Decisions::default(),
            transitions: Vec::new(),
            signals: Vec::new(),
            diagnostics: DiagnosticQueue::default(),
            shard_states: Vec::new(),
            requests: Vec::new(),
            recorder: None,
            #[cfg(feature = "live")]
            listening: None,
            watched: BTreeMap::new(),
        })
    }

    /// Returns the limits that were given in the [`Config`].
    pub fn limits(&self) -> &Limits {
        &self.config.limits
    }

    /// Returns the seed that new minds draw their random numbers from. Restoring a snapshot also restores the seed.
    pub fn seed(&self) -> u64 {
        self.config.seed
    }

    /// Sets the seed for the minds that are attached or restarted from now on.
    pub fn set_seed(&mut self, seed: u64) {
        self.record_command(|| RuntimeCommand::Seed(seed));
        self.config.seed = seed;
    }

    /// Returns the decisions of the last tick.
    pub fn decisions(&self) -> &Decisions {
        &self.decisions
    }

    /// Returns the faults, notes and printed lines since the last call. The runtime keeps at most 10,000 faults and
    /// 10,000 other lines, and adds a note that counts the rest.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.diagnostics.take()
    }

    /// Drops the waiting diagnostics, as after ticks that a tool plays without showing them. Unlike
    /// [`take_diagnostics`](Self::take_diagnostics), this lets a note that is given only once be given again.
    pub fn discard_diagnostics(&mut self) {
        self.diagnostics.discard();
    }
}
