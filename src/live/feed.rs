//! Turns what a runtime does into the ticks of the backlog. All of this runs on the game's thread.
//!
//! A rollback is recognized by its snapshot. The feed notes a hash of each snapshot that the game takes, with the place
//! in the stream at which it was taken. Restoring such a snapshot cuts the stream back to that place.

use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError},
};

use xxhash_rust::xxh3::xxh3_64;

use super::{
    backlog::{
        BacklogTick, CHECKPOINT_SECONDS, MAX_BACKLOG_BYTES, MAX_ROLLBACK_TICKS, SinceCheckpoint,
    },
    frame_delta::KnownBodies,
    hub::Hub,
    update::TickCheck,
};
use crate::{
    api::Frame,
    record::{Checkpoint, GameAnswer, RuntimeCommand, Snapshot, TickHint},
};

/// A checkpoint is also due after this many bytes of ticks, so that a backlog that is full still holds several.
const CHECKPOINT_BYTES: usize = MAX_BACKLOG_BYTES / 8;

/// Hashing the minds is the dearest part of a tick's record. So with no one attached only one tick in so many gets a
/// check, and never fewer.
const MAX_CHECK_INTERVAL: u64 = 16;

/// With someone attached, about this many minds are hashed for each tick. A larger crowd is checked every few ticks.
const MINDS_CHECKED_PER_TICK: u64 = 256;

/// The most snapshots that are remembered.
const MAX_NOTED_SNAPSHOTS: usize = 1024;

/// A place in the stream: before the tick `tick`, and after so many of that tick's commands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct StreamPosition {
    pub tick: u64,
    commands: usize,
}

pub(crate) struct Feed {
    hub: Arc<Hub>,
    known_bodies: KnownBodies,
    next_tick: u64,
    /// The highest that `next_tick` has been. A workbench can take back only so many ticks in all, however many
    /// rollbacks there are in a row.
    furthest_tick: u64,
    /// The time at the end of the last tick.
    seconds: f64,
    since_checkpoint: SinceCheckpoint,
    /// The commands since the last tick.
    commands: Vec<RuntimeCommand>,
    command_bytes: usize,
    /// Whether those commands do not lead to the runtime's state, so that the next tick must start with a checkpoint.
    is_jump: bool,
    /// Whether a snapshot has been restored since the last tick.
    has_restored: bool,
    /// The checkpoint of the tick that is running, if it has one.
    checkpoint: Option<Arc<Checkpoint>>,
    /// The hash and the place of each recent snapshot, oldest first. Taking a snapshot needs only `&Runtime`.
    snapshots: Mutex<VecDeque<(u64, StreamPosition)>>,
}

impl Feed {
    pub fn new(hub: Arc<Hub>) -> Self {
        Self {
            hub,
            known_bodies: KnownBodies::default(),
            next_tick: 0,
            furthest_tick: 0,
            seconds: 0.0,
            since_checkpoint: SinceCheckpoint::default(),
            commands: Vec::new(),
            command_bytes: 0,
            is_jump: true,
            has_restored: false,
            checkpoint: None,
            snapshots: Mutex::default(),
        }
    }

    pub fn position(&self) -> StreamPosition {
        StreamPosition { tick: self.next_tick, commands: self.commands.len() }
    }

    pub fn add_command(&mut self, command: RuntimeCommand) {
        // A level that is set right after a restore gets the restored walls, and a mirror has seen no restore.
        self.is_jump |= self.has_restored && matches!(command, RuntimeCommand::Level(_));
        // A game that makes changes without ever ticking must not pile them up.
        self.command_bytes += command.estimated_bytes();
        if self.command_bytes > CHECKPOINT_BYTES {
            self.is_jump = true;
        } else {
            self.commands.push(command);
        }
    }

    /// Notes that the game has taken `snapshot`, so that a rollback to it can be recognized.
    pub fn note_snapshot(&self, snapshot: &mut Snapshot) {
        snapshot.taken_before = TickHint(Some(self.next_tick));
        let Some(hash) = hash_of(snapshot) else { return };
        let mut snapshots = self.snapshots.lock().unwrap_or_else(PoisonError::into_inner);
        if snapshots.len() == MAX_NOTED_SNAPSHOTS {
            snapshots.pop_front();
        }
        snapshots.push_back((hash, self.position()));
    }

    /// Notes that the game has restored `snapshot`. If that is a rollback, returns the place that it went back to.
    pub fn note_restore(&mut self, snapshot: &Snapshot) -> Option<StreamPosition> {
        self.has_restored = true;
        let hash = hash_of(snapshot);
        let snapshots = self.snapshots.get_mut().unwrap_or_else(PoisonError::into_inner);
        let equals = snapshots
            .iter()
            .rev()
            .filter(|(noted, _)| Some(*noted) == hash)
            .map(|(_, position)| *position);
        // Snapshots with no minds in them are all equal. One that has been stored has no hint, and is taken for the latest.
        let hinted = equals.clone().find(|position| Some(position.tick) == snapshot.taken_before.0);
        let taken_at = hinted.or_else(|| equals.clone().next());
        let recent =
            taken_at.filter(|position| self.furthest_tick - position.tick <= MAX_ROLLBACK_TICKS);
        let rolled_back_to = recent.and_then(|position| self.roll_back(position));
        self.is_jump |= rolled_back_to.is_none();
        rolled_back_to
    }

    /// Cuts the stream back to `position`. Returns `None` if the backlog no longer reaches there.
    fn roll_back(&mut self, position: StreamPosition) -> Option<StreamPosition> {
        if position.tick < self.next_tick {
            let mut state = self.hub.lock();
            let first_void = state.backlog.get(position.tick)?.clone();
            let void_ticks = state.backlog.split_off(position.tick);
            state.roll_back_viewers(position.tick);
            self.since_checkpoint =
                state.backlog.last().map(|last| last.since_checkpoint).unwrap_or_default();
            drop(state);

            self.next_tick = position.tick;
            self.seconds = first_void.seconds - f64::from(first_void.frame.rest.dt);
            self.known_bodies.clear();
            let later_commands = void_ticks.iter().skip(1).flat_map(|tick| &tick.commands);
            self.is_jump |= void_ticks.iter().any(|tick| tick.is_jump)
                || later_commands.chain(&self.commands).any(outlasts_a_restore);
            self.commands.clone_from(&first_void.commands);
        }
        let void_commands = self.commands.split_off(position.commands.min(self.commands.len()));
        self.is_jump |= void_commands.iter().any(outlasts_a_restore);
        self.command_bytes = self.commands.iter().map(RuntimeCommand::estimated_bytes).sum();
        let snapshots = self.snapshots.get_mut().unwrap_or_else(PoisonError::into_inner);
        snapshots.retain(|(_, taken_at)| *taken_at <= position);
        Some(position)
    }

    /// Returns whether the tick that is about to run needs a [checkpoint](Self::set_checkpoint).
    pub fn is_checkpoint_due(&self) -> bool {
        self.is_jump
            || self.since_checkpoint.seconds >= CHECKPOINT_SECONDS
            || self.since_checkpoint.bytes >= CHECKPOINT_BYTES
    }

    pub fn set_checkpoint(&mut self, checkpoint: Checkpoint) {
        self.checkpoint = Some(Arc::new(checkpoint));
        self.since_checkpoint = SinceCheckpoint::default();
        self.known_bodies.clear();
    }

    /// Returns whether the tick that has just run, with so many minds, is to have a check.
    pub fn wants_check(&self, mind_count: usize) -> bool {
        let interval = if self.hub.lock().has_viewers() {
            (mind_count as u64).div_ceil(MINDS_CHECKED_PER_TICK).clamp(1, MAX_CHECK_INTERVAL)
        } else {
            MAX_CHECK_INTERVAL
        };
        self.next_tick.is_multiple_of(interval)
    }

    /// Adds the tick that has just run, with the commands that came before it.
    pub fn add_tick(&mut self, frame: &Frame, answers: Vec<GameAnswer>, check: Option<TickCheck>) {
        let delta = self.known_bodies.write(frame);
        let bytes = size_of::<BacklogTick>()
            + delta.estimated_bytes()
            + std::mem::take(&mut self.command_bytes)
            + answers.iter().map(GameAnswer::estimated_bytes).sum::<usize>();
        self.has_restored = false;

        let mut state = self.hub.lock();
        state.count_tick(frame.dt > 0.0);
        // A game that stands in its pause menu must not push out the half minute before.
        let is_idle = frame.dt == 0.0 && self.commands.is_empty();
        if is_idle && state.backlog.last().is_some_and(|last| delta.repeats(&last.frame)) {
            return;
        }

        self.seconds += f64::from(frame.dt);
        self.since_checkpoint.seconds += f64::from(frame.dt);
        self.since_checkpoint.bytes += bytes;
        let checkpoint = self.checkpoint.take();
        state.backlog.push(Arc::new(BacklogTick {
            number: self.next_tick,
            commands: std::mem::take(&mut self.commands),
            frame: delta,
            answers,
            check,
            bytes: bytes + checkpoint.as_deref().map_or(0, Checkpoint::estimated_bytes),
            checkpoint,
            is_jump: std::mem::take(&mut self.is_jump),
            seconds: self.seconds,
            since_checkpoint: self.since_checkpoint,
        }));
        self.next_tick += 1;
        self.furthest_tick = self.furthest_tick.max(self.next_tick);
        self.hub.publish(state);
    }
}

/// Returns whether `command` changes something that no snapshot holds.
fn outlasts_a_restore(command: &RuntimeCommand) -> bool {
    matches!(command, RuntimeCommand::Load(_) | RuntimeCommand::Level(_))
}

/// Returns a hash of all that a snapshot holds, which is the same after the game has stored and read the snapshot.
fn hash_of(snapshot: &Snapshot) -> Option<u64> {
    postcard::to_stdvec(snapshot).ok().map(|bytes| xxh3_64(&bytes))
}
