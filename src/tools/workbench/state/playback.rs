//! Control over time: whether the game plays, how fast, and at which tick of its history.

use std::ops::Range;

use super::{breakpoints::Breakpoints, clock::PlaybackClock};
use crate::tools::{
    sandbox::Sandbox,
    session::{Session, Timeline},
};

/// The game's history, and the controls that move through it.
pub(crate) struct Playback {
    pub clock: PlaybackClock,
    pub timeline: Timeline,
    pub breakpoints: Breakpoints,
}

/// A request to move through the game's history.
#[derive(Debug)]
pub(crate) enum TimelineCommand {
    /// Pauses, and goes to this tick.
    Seek(u64),
    /// Pauses, and goes back one tick.
    StepBack,
    /// Drops the history after the tick that is shown, and gives the player control from there.
    TakeOver,
    /// Plays these ticks over and over. An empty range ends the loop, and pauses.
    Loop(Range<u64>),
    /// Ends the loop, or else loops from the tick that is shown to the end of the history.
    ToggleLoop,
    /// Forgets the old run that is drawn for comparison after an edit.
    ClearGhosts,
}

impl Playback {
    /// Starts playing at normal speed, with an empty history.
    pub fn new(sandbox: &mut Sandbox) -> Self {
        Self {
            clock: PlaybackClock::default(),
            timeline: Timeline::new(sandbox, Vec::new()),
            breakpoints: Breakpoints::default(),
        }
    }

    /// Drops the history and resumes play. The speed and the breakpoints stay.
    pub fn start_over(&mut self, sandbox: &mut Sandbox) {
        self.timeline = Timeline::new(sandbox, Vec::new());
        self.clock.is_paused = false;
    }

    pub fn apply(&mut self, session: &mut Session, command: TimelineCommand) {
        let cursor = self.timeline.cursor(&session.sandbox);
        let end = self.timeline.history.ticks().end;

        match command {
            TimelineCommand::Seek(tick) => self.seek(tick),
            TimelineCommand::StepBack => self.seek(cursor.saturating_sub(1)),
            TimelineCommand::TakeOver => {
                if cursor < end && !session.sandbox.is_game_replay() {
                    self.timeline.take_over(&mut session.sandbox);
                    session.catch_up_with_files();
                    self.clock.is_paused = false;
                }
            }
            TimelineCommand::Loop(ticks) => self.set_loop(ticks),
            TimelineCommand::ToggleLoop => match self.timeline.loop_range {
                Some(_) => self.timeline.loop_range = None,
                None => self.set_loop(cursor..end),
            },
            TimelineCommand::ClearGhosts => self.timeline.history.forget_ghost(),
        }
    }

    /// Pauses, and starts going to `tick`. A long seek takes several frames.
    pub fn seek(&mut self, tick: u64) {
        self.clock.is_paused = true;
        self.timeline.go_to(tick);
    }

    fn set_loop(&mut self, ticks: Range<u64>) {
        self.timeline.go_to(ticks.start);
        self.clock.is_paused = ticks.is_empty();
        self.timeline.loop_range = if ticks.is_empty() { None } else { Some(ticks) };
    }
}
