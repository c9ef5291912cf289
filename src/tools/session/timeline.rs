//! The past of a session: going there, editing it, and asking why.

use std::{
    io::{self, Write},
    ops::Range,
    time::Instant,
};

use crate::tools::{
    replay::{History, World},
    sandbox::{Change, Controls, Input, RecordingWriter, Sandbox},
};
use lurcher::{BodyId, Error, introspect::Explanation, record::RuntimeCommand};

pub(crate) struct Timeline {
    pub history: History<Sandbox>,
    /// Changes made at the end, which belong to the tick to come.
    pending: Vec<Change>,
    /// A tick that the sandbox is on its way to.
    wanted: Option<u64>,
    /// Whether it has moved since it was last where it was wanted.
    is_on_its_way: bool,
    /// Ticks that play over and over.
    pub looped: Option<Range<u64>>,
    /// Grows whenever what has happened changes.
    pub revision: u64,
    /// What to say if it is a recording that does not play as it was recorded.
    pub cause_of_divergence: String,
    restarts: u64,
}

/// A timeline that has been put aside, with the moment that was showing.
pub(crate) struct SetAside {
    timeline: Timeline,
    moment: <Sandbox as World>::Keyframe,
}

impl Timeline {
    pub fn new(sandbox: &mut Sandbox, ahead: Vec<(Input, u32)>) -> Self {
        sandbox.take_journal();
        Self {
            history: History::new(sandbox, ahead),
            pending: Vec::new(),
            wanted: None,
            is_on_its_way: false,
            looped: None,
            revision: 0,
            cause_of_divergence: String::new(),
            restarts: sandbox.restarts,
        }
    }

    /// Starts a new timeline, so that `sandbox` can be restarted with nothing lost.
    pub fn set_aside(&mut self, sandbox: &mut Sandbox) -> SetAside {
        let fresh = Self { revision: self.revision + 1, ..Self::new(sandbox, Vec::new()) };
        SetAside { timeline: std::mem::replace(self, fresh), moment: sandbox.save() }
    }

    /// Goes back to a timeline that was put aside, at the moment that was showing.
    pub fn take_up(&mut self, sandbox: &mut Sandbox, SetAside { timeline, moment }: SetAside) {
        sandbox.restore(&moment);
        sandbox.take_journal();
        *self = Self { revision: self.revision + 1, restarts: sandbox.restarts, ..timeline };
    }

    /// Whether there is recorded play ahead of `sandbox`.
    pub fn is_past(&self, sandbox: &Sandbox) -> bool {
        sandbox.ticks() < self.history.ticks().end
    }

    /// The tick that is shown, or is about to be.
    pub fn cursor(&self, sandbox: &Sandbox) -> u64 {
        self.wanted.unwrap_or(sandbox.ticks())
    }

    /// The share that is done, while there is something to play again.
    pub fn progress(&self) -> Option<f32> {
        let (Range { start, end }, played) = (self.history.ticks(), self.history.played());
        (played < end || self.wanted.is_some())
            .then(|| (played - start) as f32 / (end - start).max(1) as f32)
    }

    /// Takes in the changes that have been made to `sandbox`. In the past they take the place of
    /// later ones that would undo them, and all that follows is to be played again.
    pub fn note_changes(&mut self, sandbox: &mut Sandbox) {
        if sandbox.restarts != self.restarts {
            *self = Self { revision: self.revision + 1, ..Self::new(sandbox, Vec::new()) };
        }
        let changes = sandbox.take_journal();
        if changes.is_empty() {
            return;
        }
        self.revision += 1;
        let stays = |later: &Change| !changes.iter().any(|change| change.is_undone_by(later));
        if !self.is_past(sandbox) && self.looped.is_none() && self.wanted.is_none() {
            // A slider or a wall that is dragged in a pause leaves one change. Each reload counts.
            self.pending.retain(|old| {
                !(old.is_setting() || matches!(old, Change::Runtime(RuntimeCommand::Level(_))))
                    || stays(old)
            });
            return self.pending.extend(changes);
        }
        self.pending.retain(stays);
        let cursor = self.cursor(sandbox);
        let from = self
            .looped
            .as_ref()
            .map_or(cursor, |looped| looped.start.min(cursor))
            .max(self.history.ticks().start);
        if from == self.history.ticks().end {
            self.pending.extend(changes.clone());
        }
        if !self.history.has_ghost() {
            // The run in a file has to have been played, to be a ghost.
            self.history.catch_up_from_keyframe(sandbox);
        }
        self.history.rewrite(from, |inputs| {
            for (index, input) in inputs.enumerate() {
                input.retain(stays);
                input.changes.extend(changes.iter().filter(|_| index == 0).cloned());
            }
        });
        // The sandbox is made to get here again, so that no change is made twice.
        self.history.rewind(sandbox, from);
        self.is_on_its_way = true;
        self.go_to(cursor);
    }

    pub fn go_to(&mut self, tick: u64) {
        let Range { start, end } = self.history.ticks();
        self.wanted = Some(tick.clamp(start, end));
    }

    /// Seeks and plays again, until `deadline`. What scripts say meanwhile has been said before.
    pub fn work(&mut self, sandbox: &mut Sandbox, deadline: Option<Instant>) {
        if self.progress().is_none() {
            return;
        }
        if let Some(tick) = self.wanted {
            self.is_on_its_way |= tick != sandbox.ticks();
            if self.history.seek(sandbox, tick, deadline) {
                self.wanted = None;
                if std::mem::take(&mut self.is_on_its_way) {
                    self.arrive(sandbox);
                }
            }
        }
        if self.wanted.is_none() {
            self.history.catch_up(sandbox, deadline);
        }
        sandbox.runtime.discard_diagnostics();
    }

    /// Makes the changes that were made at this moment, so that they show. In the past that is only
    /// the sliders, which come to no harm when the next tick sets them again.
    fn arrive(&mut self, sandbox: &mut Sandbox) {
        let sliders = self
            .history
            .entry(sandbox.ticks())
            .map(|entry| entry.input.changes.iter().filter(|change| change.is_setting()));
        let changes: Vec<_> =
            sliders.map_or_else(|| self.pending.clone(), |sliders| sliders.cloned().collect());
        changes.into_iter().for_each(|change| sandbox.change(change));
        sandbox.take_journal();
    }

    /// Plays one tick: the recorded one if there is one, and else a new one. Says whether it could.
    pub fn step(&mut self, sandbox: &mut Sandbox, controls: Controls) -> Result<bool, Error> {
        self.note_changes(sandbox);
        if self.wanted.is_some() {
            return Ok(true);
        }
        if let Some(looped) = self.looped.clone().filter(|looped| sandbox.ticks() >= looped.end) {
            self.go_to(looped.start);
        } else if self.is_past(sandbox) {
            self.history.step(sandbox);
            self.arrive(sandbox);
        } else if sandbox.is_game_replay() {
            return Ok(false);
        } else {
            sandbox.decide(controls)?;
            sandbox.advance();
            self.history.record(
                sandbox,
                Input { changes: std::mem::take(&mut self.pending), controls, game_tick: None },
            );
        }
        Ok(true)
    }

    /// Drops what comes after this moment, so that play goes on from here.
    pub fn take_over(&mut self, sandbox: &mut Sandbox) {
        if let Some(tick) = self.wanted.take() {
            self.history.seek(sandbox, tick, None);
        }
        if let Some(entry) =
            self.history.entry(sandbox.ticks()).filter(|_| !sandbox.is_game_replay())
        {
            self.pending = entry.input.changes.clone();
            self.history.cut(sandbox.ticks());
            self.arrive(sandbox);
        }
        (self.looped, self.revision) = (None, self.revision + 1);
    }

    /// Runs the last tick again, with one enemy traced.
    pub fn why(&mut self, sandbox: &mut Sandbox, id: BodyId) -> Option<Explanation> {
        let tick =
            sandbox.ticks().checked_sub(1).filter(|tick| self.history.ticks().contains(tick))?;
        let here = sandbox.save();
        self.history.seek(sandbox, tick, None);
        sandbox.runtime.trace(id);
        self.history.step(sandbox);
        let why = sandbox.runtime.take_explanation(id);
        sandbox.restore(&here);
        sandbox.runtime.discard_diagnostics();
        why
    }

    pub fn save(&mut self, sandbox: &mut Sandbox, to: impl Write) -> io::Result<()> {
        self.work(sandbox, None);
        let mut scribe = RecordingWriter::new(to, self.history.start())?;
        self.history
            .entries()
            .try_for_each(|entry| scribe.write(&entry.input, entry.fingerprint))?;
        scribe.finish()
    }
}
