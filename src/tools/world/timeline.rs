//! The past of a world: records each tick, seeks, replays after an edit, and explains an enemy's last decision.

use std::{
    io::{self, Write},
    ops::Range,
    time::Instant,
};

use super::{TickInput, World, WorldKeyframe, saving};
use crate::tools::{
    replay::History,
    sandbox::{Controls, SandboxChange},
};
use lurcher::{BodyId, Error, introspect::Explanation, record::RuntimeCommand};

/// The history of one world, with the state of seeking in it. Every method must be given that same world.
pub(crate) struct Timeline {
    pub history: History<dyn World>,
    /// The changes made at the end of the history. They become part of the next tick's input.
    pending_changes: Vec<SandboxChange>,
    /// The tick that the world is seeking to. A seek can take several calls of `catch_up`.
    seek_target: Option<u64>,
    /// Whether the current seek has moved the world, which loses the changes made since its last tick.
    has_moved: bool,
    /// The ticks that play in a loop.
    pub loop_range: Option<Range<u64>>,
    /// A counter that grows whenever the past is edited or replaced.
    pub revision: u64,
    /// The explanation to show if this is a recording that does not play as it was recorded.
    pub cause_of_divergence: String,
    /// Whether an edit of the past is only a trial, which leaves the true history aside for `end_trial` to bring back.
    pub edits_are_trials: bool,
    /// The true history, during a trial.
    set_aside: Option<History<dyn World>>,
    /// The settings and files that have been changed in the past since the ghost began, and that could apply from the start.
    late_edits: Vec<SandboxChange>,
    /// The world's count of restarts when the history began. A restart begins a new history.
    restarts: u64,
}

/// A timeline that is suspended, with the state that its world had.
pub(crate) struct SuspendedTimeline {
    timeline: Timeline,
    keyframe: WorldKeyframe,
}

impl Timeline {
    /// Starts a timeline at the world's current tick. `unplayed` holds the input and the fingerprint of each tick
    /// that a recording has after that.
    pub fn new(world: &mut dyn World, unplayed: Vec<(TickInput, u32)>) -> Self {
        // The first keyframe already includes the changes made so far.
        world.take_unrecorded_changes();
        Self {
            history: History::new(world, unplayed),
            pending_changes: Vec::new(),
            seek_target: None,
            has_moved: false,
            loop_range: None,
            revision: 0,
            cause_of_divergence: String::new(),
            edits_are_trials: false,
            set_aside: None,
            late_edits: Vec::new(),
            restarts: world.restarts(),
        }
    }

    /// Replaces this timeline with an empty one, and returns the old timeline.
    fn start_over(&mut self, world: &mut dyn World) -> Self {
        let empty = Self { revision: self.revision + 1, ..Self::new(world, Vec::new()) };
        std::mem::replace(self, empty)
    }

    /// Suspends this timeline and starts an empty one, so that `world` can be restarted with nothing lost.
    pub fn suspend(&mut self, world: &mut dyn World) -> SuspendedTimeline {
        SuspendedTimeline { timeline: self.start_over(world), keyframe: world.keyframe() }
    }

    /// Resumes a suspended timeline, at the moment that was showing.
    pub fn resume(&mut self, world: &mut dyn World, suspended: SuspendedTimeline) {
        world.go_to_keyframe(&suspended.keyframe);
        world.take_unrecorded_changes();
        *self =
            Self { revision: self.revision + 1, restarts: world.restarts(), ..suspended.timeline };
    }

    /// Returns whether the history has ticks ahead of `world`.
    pub fn is_past(&self, world: &dyn World) -> bool {
        world.ticks() < self.history.ticks().end
    }

    /// Returns the tick that is shown, or that will be shown when the current seek ends.
    pub fn cursor(&self, world: &dyn World) -> u64 {
        self.seek_target.unwrap_or(world.ticks())
    }

    /// Returns the share of the history that has been played, from 0 to 1. Returns `None` if there is nothing left to
    /// play and no seek is under way.
    pub fn progress(&self) -> Option<f32> {
        let Range { start, end } = self.history.ticks();
        let played = self.history.first_unplayed();
        if played >= end && self.seek_target.is_none() {
            return None;
        }
        Some((played - start) as f32 / (end - start).max(1) as f32)
    }

    /// Records the changes that have been made to `world` since the last call.
    ///
    /// A change that is made in the past replaces any later changes that would undo it, and all the ticks after it
    /// must be played again.
    pub fn record_changes(&mut self, world: &mut dyn World) {
        if world.restarts() != self.restarts {
            self.start_over(world);
        }
        let changes = world.take_unrecorded_changes();
        if changes.is_empty() {
            return;
        }

        self.revision += 1;
        if self.edits_are_trials && self.set_aside.is_none() {
            self.set_aside = Some(self.history.copy());
        }
        if self.is_past(world) || self.loop_range.is_some() || self.seek_target.is_some() {
            let cursor = self.cursor(world);
            let earliest =
                self.loop_range.as_ref().map_or(cursor, |looped| looped.start.min(cursor));
            self.insert_in_past(world, earliest, &changes);
        } else {
            self.append_at_end(changes);
        }
    }

    fn append_at_end(&mut self, changes: Vec<SandboxChange>) {
        // Dragging a slider or a wall during a pause leaves only its last change. Every reload of scripts is kept.
        self.pending_changes.retain(|old| {
            let is_dragged =
                old.is_setting() || matches!(old, SandboxChange::Runtime(RuntimeCommand::Level(_)));
            !(is_dragged && conflicts(old, &changes))
        });
        self.pending_changes.extend(changes);
    }

    /// Returns whether an edit of the past has taken effect later than the history's start.
    pub fn has_late_edits(&self) -> bool {
        self.history.has_ghost() && !self.late_edits.is_empty()
    }

    /// Has those edits take effect at the start instead.
    pub fn apply_edits_from_start(&mut self, world: &mut dyn World) {
        if self.has_late_edits() {
            let edits = std::mem::take(&mut self.late_edits);
            self.revision += 1;
            self.insert_in_past(world, 0, &edits);
        }
    }

    /// Inserts `changes` at the tick `earliest`, or at the start of the history if that is later, and seeks back to the cursor.
    fn insert_in_past(&mut self, world: &mut dyn World, earliest: u64, changes: &[SandboxChange]) {
        let cursor = self.cursor(world);
        let ticks = self.history.ticks();
        let edited_tick = earliest.max(ticks.start);

        let has_ghost = self.history.has_ghost();
        self.late_edits.retain(|earlier| has_ghost && !conflicts(earlier, changes));
        if edited_tick > ticks.start {
            // A change that lasts is one that another like it would undo. An event, for one, belongs to its own tick.
            self.late_edits
                .extend(changes.iter().filter(|change| change.is_undone_by(change)).cloned());
        }

        self.pending_changes.retain(|later| !conflicts(later, changes));
        if edited_tick == ticks.end {
            self.pending_changes.extend_from_slice(changes);
        }
        if !self.history.has_ghost() {
            // The ticks of a recording must be played once before they can serve as the ghost.
            self.history.catch_up_from_keyframe(world);
        }
        self.history.rewrite(edited_tick, |inputs| {
            for (index, input) in inputs.enumerate() {
                input.changes.retain(|later| !conflicts(later, changes));
                if index == 0 {
                    input.changes.extend_from_slice(changes);
                }
            }
        });

        // The world already has the changes. It goes back and plays up to the cursor, so that none is made twice.
        self.history.rewind(world, edited_tick);
        self.has_moved = true;
        self.go_to(cursor);
    }

    pub fn is_trial(&self) -> bool {
        self.set_aside.is_some()
    }

    /// Returns the history to which a running game's ticks are added. During a trial, that is not the one that is shown.
    pub fn true_history(&mut self) -> &mut History<dyn World> {
        self.set_aside.as_mut().unwrap_or(&mut self.history)
    }

    /// Drops the edits of a trial, and shows the true history at the same tick.
    pub fn end_trial(&mut self, world: &mut dyn World) {
        if let Some(history) = self.set_aside.take() {
            self.history = history;
            self.pending_changes.clear();
            self.loop_range = None;
            self.reload(world);
        }
    }

    /// Works out the world's state anew from the history, after either has been changed behind this timeline's back.
    pub fn reload(&mut self, world: &mut dyn World) {
        self.go_to(self.cursor(world));
        let cursor = self.cursor(world);
        self.history.rewind(world, cursor);
        self.revision += 1;
    }

    /// Starts a seek to `tick`, which `catch_up` carries out.
    pub fn go_to(&mut self, tick: u64) {
        let Range { start, end } = self.history.ticks();
        self.seek_target = Some(tick.clamp(start, end));
    }

    /// Carries on with the current seek, and then plays unplayed ticks, until `deadline`. What the scripts report
    /// meanwhile is discarded, because it was reported when those ticks were first played.
    pub fn catch_up(&mut self, world: &mut dyn World, deadline: Option<Instant>) {
        if self.progress().is_none() {
            return;
        }
        if let Some(tick) = self.seek_target {
            // A running game's history may have moved on since the seek began.
            let tick = tick.clamp(self.history.ticks().start, self.history.ticks().end);
            self.has_moved |= tick != world.ticks();
            // Why plays the tick before this one again, with no deadline. Coming by way of that tick makes that quick.
            let before = tick.saturating_sub(1);
            let needs_approach = self.has_moved && self.history.is_far_from_saved_state(before);
            let is_near = !needs_approach || self.history.seek(world, before, deadline);
            if is_near && self.history.seek(world, tick, deadline) {
                self.seek_target = None;
                if std::mem::take(&mut self.has_moved) {
                    self.show_upcoming_changes(world);
                }
            }
        }
        if self.seek_target.is_none() {
            self.history.catch_up(world, deadline);
        }
        world.runtime_mut().discard_diagnostics();
    }

    /// Applies the changes that were made just before the next tick, so that the user sees them now. In the past it
    /// applies only the settings, because the next tick applies its changes again, and only a setting is safe to repeat.
    fn show_upcoming_changes(&mut self, world: &mut dyn World) {
        let changes: Vec<SandboxChange> = match self.history.entry(world.ticks()) {
            Some(entry) => {
                entry.input.changes.iter().filter(|change| change.is_setting()).cloned().collect()
            }
            None => self.pending_changes.clone(),
        };
        for change in changes {
            world.change(change);
        }
        // The timeline has these changes already.
        world.take_unrecorded_changes();
    }

    /// Plays one tick: the recorded one if there is one, or else a new one with `controls`. Returns `false` at the end
    /// of a game's ticks, which only the game can continue.
    pub fn step(&mut self, world: &mut dyn World, controls: Controls) -> Result<bool, Error> {
        self.record_changes(world);
        if self.seek_target.is_some() {
            return Ok(true);
        }
        if let Some(looped) = &self.loop_range
            && world.ticks() >= looped.end
        {
            self.go_to(looped.start);
        } else if self.is_past(world) {
            self.history.step(world);
            self.show_upcoming_changes(world);
        } else if let Some(sandbox) = world.physics_mut() {
            sandbox.decide(controls)?;
            sandbox.advance();
            let changes = std::mem::take(&mut self.pending_changes);
            self.history.record(world, TickInput { changes, controls, game: None });
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    /// Returns whether the current seek may take too long to wait for.
    pub fn is_on_long_seek(&self) -> bool {
        self.seek_target.is_some_and(|tick| self.history.is_far_from_saved_state(tick))
    }

    /// Drops the ticks after the cursor and ends any loop, so that live play goes on from here. A game's recording
    /// keeps its ticks.
    pub fn take_over(&mut self, world: &mut dyn World) {
        if let Some(tick) = self.seek_target.take() {
            self.history.seek(world, tick, None);
        }
        if world.physics().is_some()
            && let Some(entry) = self.history.entry(world.ticks())
        {
            self.pending_changes = entry.input.changes.clone();
            self.history.truncate(world.ticks());
            self.show_upcoming_changes(world);
        }
        self.loop_range = None;
        self.revision += 1;
    }

    /// Explains what the enemy `id` did in the last tick, by playing that tick again with the enemy traced. The
    /// world is left as it was.
    pub fn explain_last_tick(&mut self, world: &mut dyn World, id: BodyId) -> Option<Explanation> {
        let last_tick = world.ticks().checked_sub(1)?;
        if !self.history.ticks().contains(&last_tick) {
            return None;
        }

        let before = world.keyframe();
        self.history.seek(world, last_tick, None);
        world.runtime_mut().trace(id);
        self.history.step(world);
        let explanation = world.runtime_mut().take_explanation(id);

        world.go_to_keyframe(&before);
        world.runtime_mut().discard_diagnostics();
        explanation
    }

    /// Writes the whole history as a recording. It plays any unplayed ticks first, to get their fingerprints.
    pub fn save(&mut self, world: &mut dyn World, output: impl Write) -> io::Result<()> {
        self.catch_up(world, None);
        saving::write_history(&self.history, output)
    }
}

/// Returns whether `other` sets the same thing as one of `changes`, so that whichever comes later undoes the other.
fn conflicts(other: &SandboxChange, changes: &[SandboxChange]) -> bool {
    changes.iter().any(|change| change.is_undone_by(other))
}
