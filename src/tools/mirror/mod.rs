//! A mirror of a real game: a runtime that is given the game's ticks, from a recording or from a live connection.
//!
//! The scripts run again, so the minds can be inspected and traced. The bodies go where they went in the game.
//!
//! - This file plays the ticks, and `edits` keeps a designer's changes to the past in force.
//! - `sights` works out what there is to draw: the bodies and the attacks.
//! - `writer` writes ticks as a game's recording.

mod edits;
mod sights;
mod writer;

use std::sync::{Arc, OnceLock};

use xxhash_rust::xxh3::xxh3_64;

use edits::LastingEdits;
use lurcher::{
    Config, Decisions, Error, Frame, Intent, Limits, Runtime, Units,
    record::{Checkpoint, GameTick, Provenance, RecordedGame, RuntimeCommand},
};
pub(crate) use sights::MirroredBody;
use sights::Sights;
pub(crate) use writer::GameRecordingWriter;

/// A state of a game's runtime, from which a mirror can play on.
#[derive(Clone, Debug)]
pub(crate) struct GameStart {
    pub checkpoint: Arc<Checkpoint>,
    /// The limits to play under.
    pub limits: Limits,
    /// The game's build and units. A recording of version 1 does not say.
    pub provenance: Option<Provenance>,
}

/// What a mirror is given for one tick.
#[derive(Clone, Debug)]
pub(crate) struct GameInput {
    /// The state to start from, unless the tick follows from the one before.
    pub start: Option<Arc<GameStart>>,
    pub tick: Arc<GameTick>,
}

pub(crate) struct GameMirror {
    pub runtime: Runtime,
    state: MirrorState,
    /// The commands that the runtime was given before the last tick, after any edits had their say.
    last_commands: Vec<RuntimeCommand>,
    /// The edits that the timeline has not yet taken.
    unrecorded_edits: Vec<RuntimeCommand>,
    /// The bodies of the last tick, which are listed when they are first asked for.
    bodies: OnceLock<Vec<MirroredBody>>,
}

/// Everything that changes in play, except the runtime.
#[derive(Clone, Default)]
struct MirrorState {
    ticks: u64,
    seconds: f64,
    frame: Frame,
    provenance: Option<Provenance>,
    edits: LastingEdits,
    sights: Sights,
}

/// The state of a mirror between two ticks.
pub(crate) struct MirrorKeyframe {
    pub start: GameStart,
    state: MirrorState,
}

impl MirrorKeyframe {
    pub fn estimate_bytes(&self) -> usize {
        self.start.checkpoint.estimated_bytes() + size_of_val(&*self.state.frame.bodies)
    }
}

impl Default for GameMirror {
    /// Returns a mirror with no scripts and no bodies.
    fn default() -> Self {
        Self {
            runtime: Runtime::new(Config::default()).expect("the default config is valid"),
            state: MirrorState::default(),
            last_commands: Vec::new(),
            unrecorded_edits: Vec::new(),
            bodies: OnceLock::new(),
        }
    }
}

impl GameMirror {
    /// Puts the runtime in the state `start`. The count of ticks and the time go on.
    pub fn start_from(&mut self, start: &GameStart) -> Result<(), Error> {
        if *self.runtime.limits() != start.limits {
            self.runtime = Runtime::new(Config::default().limits(start.limits.clone()))?;
        }
        self.state.provenance.clone_from(&start.provenance);
        self.bodies.take();
        self.runtime.rewind(&start.checkpoint)
    }

    /// Runs the first half of a step: applies the game's commands and then `edits`, and ticks the runtime with the
    /// game's frame and answers.
    pub fn decide<'a>(
        &mut self,
        start: Option<&GameStart>,
        tick: &GameTick,
        edits: impl IntoIterator<Item = &'a RuntimeCommand>,
    ) -> Result<(), Error> {
        if let Some(start) = start {
            self.start_from(start)?;
        }
        self.last_commands = self.state.edits.amend(&tick.commands, start.is_some());
        for edit in edits {
            self.state.edits.add(edit);
            self.last_commands.push(edit.clone());
        }
        for command in &self.last_commands {
            // The stream also holds the commands that the runtime refused when the game gave them.
            _ = self.runtime.apply_command(command);
        }

        self.bodies.take();
        self.state.frame.clone_from(&tick.frame);
        self.runtime.tick_with(&tick.frame, &mut RecordedGame::new(&tick.answers))?;
        self.state.seconds += f64::from(tick.frame.dt);
        self.state.sights.update(&self.runtime, &tick.frame);
        Ok(())
    }

    /// Runs the second half of a step, in which nothing moves.
    pub fn advance(&mut self) {
        self.state.ticks += 1;
    }

    /// Returns `tick`, which has just been decided, as it has come out in this mirror.
    pub fn as_played(&self, mut tick: GameTick) -> GameTick {
        tick.commands.clone_from(&self.last_commands);
        tick.decisions.clone_from(self.runtime.decisions());
        tick.fingerprint = self.runtime.fingerprint();
        tick
    }

    /// Makes a change of the designer's, and keeps it for the timeline to record.
    pub fn edit(&mut self, command: RuntimeCommand) {
        _ = self.runtime.apply_command(&command);
        self.unrecorded_edits.push(command);
    }

    /// Returns the edits that have been made since the last call.
    pub fn take_unrecorded_edits(&mut self) -> Vec<RuntimeCommand> {
        std::mem::take(&mut self.unrecorded_edits)
    }

    pub fn save(&self) -> MirrorKeyframe {
        let start = GameStart {
            checkpoint: Arc::new(self.runtime.checkpoint()),
            limits: self.runtime.limits().clone(),
            provenance: self.state.provenance.clone(),
        };
        MirrorKeyframe { start, state: self.state.clone() }
    }

    pub fn restore(&mut self, keyframe: &MirrorKeyframe) {
        // The checkpoint was taken under these limits, so the runtime accepts it.
        _ = self.start_from(&keyframe.start);
        self.state.clone_from(&keyframe.state);
    }

    pub fn ticks(&self) -> u64 {
        self.state.ticks
    }

    pub fn seconds(&self) -> f64 {
        self.state.seconds
    }

    pub fn frame(&self) -> &Frame {
        &self.state.frame
    }

    pub fn units(&self) -> Units {
        self.state.provenance.as_ref().map(Provenance::units).unwrap_or_default()
    }
}

/// Returns a short hash of how a tick came out. A game's bodies never differ in a mirror, so it covers the decisions.
/// Recordings store the result.
pub(crate) fn outcome_fingerprint(minds_fingerprint: u32, decisions: &Decisions) -> u32 {
    let intents: Vec<_> =
        decisions.intents().map(|(id, intent)| (id, without_telegraph(intent))).collect();
    let compared = (intents, decisions.canceled(), decisions.spawn_requests());
    minds_fingerprint ^ xxh3_64(&postcard::to_stdvec(&compared).unwrap_or_default()) as u32
}

/// Returns what an intent asks of the game. A telegraph is only for display, and older recordings have none.
pub(crate) fn without_telegraph(intent: &Intent) -> Intent {
    let mut asked = intent.clone();
    asked.telegraph = None;
    asked
}
