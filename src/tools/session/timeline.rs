//! The past of a sandbox: records each tick, seeks, replays after an edit, and explains an enemy's last decision.

use std::{
    io::{self, Write},
    ops::Range,
    time::Instant,
};

use crate::tools::{
    replay::{History, Replayable},
    sandbox::{Controls, RecordingWriter, Sandbox, SandboxChange, SandboxInput, SandboxKeyframe},
};
use lurcher::{BodyId, Error, introspect::Explanation, record::RuntimeCommand};

/// The history of one sandbox, with the state of seeking in it. Every method must be given that same sandbox.
pub(crate) struct Timeline {
    pub history: History<Sandbox>,
    /// The changes made at the end of the history. They become part of the next tick's input.
    pending_changes: Vec<SandboxChange>,
    /// The tick that the sandbox is seeking to. A seek can take several calls of `work`.
    seek_target: Option<u64>,
    /// Whether the current seek has moved the sandbox, which loses the changes made since its last tick.
    has_moved: bool,
    /// The ticks that play in a loop.
    pub loop_range: Option<Range<u64>>,
    /// A counter that grows whenever the past is edited or replaced.
    pub revision: u64,
    /// The explanation to show if this is a recording that does not play as it was recorded.
    pub cause_of_divergence: String,
    /// The sandbox's count of restarts when the history began. A restart begins a new history.
    restarts: u64,
}

/// A timeline that is suspended, with the state that its sandbox had.
pub(crate) struct SuspendedTimeline {
    timeline: Timeline,
    keyframe: SandboxKeyframe,
}

impl Timeline {
    /// Starts a timeline at the sandbox's current tick. `unplayed` holds the input and the fingerprint of each tick
    /// that a recording has after that.
    pub fn new(sandbox: &mut Sandbox, unplayed: Vec<(SandboxInput, u32)>) -> Self {
        // The first keyframe already includes the changes made so far.
        sandbox.take_unrecorded_changes();
        Self {
            history: History::new(sandbox, unplayed),
            pending_changes: Vec::new(),
            seek_target: None,
            has_moved: false,
            loop_range: None,
            revision: 0,
            cause_of_divergence: String::new(),
            restarts: sandbox.restarts,
        }
    }

    /// Replaces this timeline with an empty one, and returns the old timeline.
    fn start_over(&mut self, sandbox: &mut Sandbox) -> Self {
        let empty = Self { revision: self.revision + 1, ..Self::new(sandbox, Vec::new()) };
        std::mem::replace(self, empty)
    }

    /// Suspends this timeline and starts an empty one, so that `sandbox` can be restarted with nothing lost.
    pub fn suspend(&mut self, sandbox: &mut Sandbox) -> SuspendedTimeline {
        SuspendedTimeline { timeline: self.start_over(sandbox), keyframe: sandbox.save() }
    }

    /// Resumes a suspended timeline, at the moment that was showing.
    pub fn resume(&mut self, sandbox: &mut Sandbox, suspended: SuspendedTimeline) {
        sandbox.restore(&suspended.keyframe);
        sandbox.take_unrecorded_changes();
        *self =
            Self { revision: self.revision + 1, restarts: sandbox.restarts, ..suspended.timeline };
    }

    /// Returns whether the history has ticks ahead of `sandbox`.
    pub fn is_past(&self, sandbox: &Sandbox) -> bool {
        sandbox.ticks() < self.history.ticks().end
    }

    /// Returns the tick that is shown, or that will be shown when the current seek ends.
    pub fn cursor(&self, sandbox: &Sandbox) -> u64 {
        self.seek_target.unwrap_or(sandbox.ticks())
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

    /// Records the changes that have been made to `sandbox` since the last call.
    ///
    /// A change that is made in the past replaces any later changes that would undo it, and all the ticks after it
    /// must be played again.
    pub fn record_changes(&mut self, sandbox: &mut Sandbox) {
        if sandbox.restarts != self.restarts {
            self.start_over(sandbox);
        }
        let changes = sandbox.take_unrecorded_changes();
        if changes.is_empty() {
            return;
        }

        self.revision += 1;
        if self.is_past(sandbox) || self.loop_range.is_some() || self.seek_target.is_some() {
            self.insert_in_past(sandbox, &changes);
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

    /// Inserts `changes` at the cursor, or at the start of the loop if that is earlier, and seeks back to the cursor.
    fn insert_in_past(&mut self, sandbox: &mut Sandbox, changes: &[SandboxChange]) {
        let cursor = self.cursor(sandbox);
        let ticks = self.history.ticks();
        let earliest = self.loop_range.as_ref().map_or(cursor, |looped| looped.start.min(cursor));
        let edited_tick = earliest.max(ticks.start);

        self.pending_changes.retain(|later| !conflicts(later, changes));
        if edited_tick == ticks.end {
            self.pending_changes.extend_from_slice(changes);
        }
        if !self.history.has_ghost() {
            // The ticks of a recording must be played once before they can serve as the ghost.
            self.history.catch_up_from_keyframe(sandbox);
        }
        self.history.rewrite(edited_tick, |inputs| {
            for (index, input) in inputs.enumerate() {
                input.retain(|later| !conflicts(later, changes));
                if index == 0 {
                    input.changes.extend_from_slice(changes);
                }
            }
        });

        // The sandbox already has the changes. It goes back and plays up to the cursor, so that none is made twice.
        self.history.rewind(sandbox, edited_tick);
        self.has_moved = true;
        self.go_to(cursor);
    }

    /// Starts a seek to `tick`, which `work` carries out.
    pub fn go_to(&mut self, tick: u64) {
        let Range { start, end } = self.history.ticks();
        self.seek_target = Some(tick.clamp(start, end));
    }

    /// Carries on with the current seek, and then plays unplayed ticks, until `deadline`. What the scripts report
    /// meanwhile is discarded, because it was reported when those ticks were first played.
    pub fn catch_up(&mut self, sandbox: &mut Sandbox, deadline: Option<Instant>) {
        if self.progress().is_none() {
            return;
        }
        if let Some(tick) = self.seek_target {
            self.has_moved |= tick != sandbox.ticks();
            if self.history.seek(sandbox, tick, deadline) {
                self.seek_target = None;
                if std::mem::take(&mut self.has_moved) {
                    self.show_upcoming_changes(sandbox);
                }
            }
        }
        if self.seek_target.is_none() {
            self.history.catch_up(sandbox, deadline);
        }
        sandbox.runtime.discard_diagnostics();
    }

    /// Applies the changes that were made just before the next tick, so that the user sees them now. In the past it
    /// applies only the settings, because the next tick applies its changes again, and only a setting is safe to repeat.
    fn show_upcoming_changes(&mut self, sandbox: &mut Sandbox) {
        let changes: Vec<SandboxChange> = match self.history.entry(sandbox.ticks()) {
            Some(entry) => {
                entry.input.changes.iter().filter(|change| change.is_setting()).cloned().collect()
            }
            None => self.pending_changes.clone(),
        };
        for change in changes {
            sandbox.change(change);
        }
        // The timeline has these changes already.
        sandbox.take_unrecorded_changes();
    }

    /// Plays one tick: the recorded one if there is one, or else a new one with `controls`. Returns `false` at the end
    /// of a game's recording, which the sandbox cannot continue.
    pub fn step(&mut self, sandbox: &mut Sandbox, controls: Controls) -> Result<bool, Error> {
        self.record_changes(sandbox);
        if self.seek_target.is_some() {
            return Ok(true);
        }
        if let Some(looped) = &self.loop_range
            && sandbox.ticks() >= looped.end
        {
            self.go_to(looped.start);
        } else if self.is_past(sandbox) {
            self.history.step(sandbox);
            self.show_upcoming_changes(sandbox);
        } else if sandbox.is_game_replay() {
            return Ok(false);
        } else {
            sandbox.decide(controls)?;
            sandbox.advance();
            let changes = std::mem::take(&mut self.pending_changes);
            self.history.record(sandbox, SandboxInput { changes, controls, game_tick: None });
        }
        Ok(true)
    }

    /// Drops the ticks after the cursor and ends any loop, so that live play goes on from here. A game's recording
    /// keeps its ticks.
    pub fn take_over(&mut self, sandbox: &mut Sandbox) {
        if let Some(tick) = self.seek_target.take() {
            self.history.seek(sandbox, tick, None);
        }
        if !sandbox.is_game_replay()
            && let Some(entry) = self.history.entry(sandbox.ticks())
        {
            self.pending_changes = entry.input.changes.clone();
            self.history.truncate(sandbox.ticks());
            self.show_upcoming_changes(sandbox);
        }
        self.loop_range = None;
        self.revision += 1;
    }

    /// Explains what the enemy `id` did in the last tick, by playing that tick again with the enemy traced. The
    /// sandbox is left as it was.
    pub fn explain_last_tick(&mut self, sandbox: &mut Sandbox, id: BodyId) -> Option<Explanation> {
        let last_tick = sandbox.ticks().checked_sub(1)?;
        if !self.history.ticks().contains(&last_tick) {
            return None;
        }

        let before = sandbox.save();
        self.history.seek(sandbox, last_tick, None);
        sandbox.runtime.trace(id);
        self.history.step(sandbox);
        let explanation = sandbox.runtime.take_explanation(id);

        sandbox.restore(&before);
        sandbox.runtime.discard_diagnostics();
        explanation
    }

    /// Writes the whole history as a recording. It plays any unplayed ticks first, to get their fingerprints.
    pub fn save(&mut self, sandbox: &mut Sandbox, output: impl Write) -> io::Result<()> {
        self.catch_up(sandbox, None);
        let mut writer = RecordingWriter::new(output, self.history.first_keyframe())?;
        for entry in self.history.entries() {
            writer.write(&entry.input, entry.fingerprint)?;
        }
        writer.finish()
    }
}

/// Returns whether `other` sets the same thing as one of `changes`, so that whichever comes later undoes the other.
fn conflicts(other: &SandboxChange, changes: &[SandboxChange]) -> bool {
    changes.iter().any(|change| change.is_undone_by(other))
}
