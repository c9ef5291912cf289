//! Control over time: whether the game plays, how fast, and at which tick of its history.

use std::ops::Range;

use super::clock::PlaybackClock;
use crate::tools::{
    workbench::source::Source,
    world::{Breakpoints, Timeline},
};

/// The game's history, and the controls that move through it.
pub(crate) struct Playback {
    pub clock: PlaybackClock,
    pub timeline: Timeline,
    pub breakpoints: Breakpoints,
    /// The tick that was shown when a running game was last asked to pause.
    pub(super) stopped_at: Option<u64>,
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
    /// Has the edits that were made in the past take effect at the start of the history.
    ApplyFromStart,
    /// Forgets the old run that is drawn for comparison after an edit.
    ClearGhosts,
}

impl Playback {
    /// Starts playing at normal speed.
    pub fn new(timeline: Timeline) -> Self {
        Self {
            clock: PlaybackClock::default(),
            timeline,
            breakpoints: Breakpoints::default(),
            stopped_at: None,
        }
    }

    /// Replaces the history and resumes play. The speed and the breakpoints stay.
    pub fn start_over(&mut self, timeline: Timeline) {
        self.timeline = timeline;
        self.clock.is_paused = false;
    }

    pub fn apply(&mut self, source: &mut (dyn Source + 'static), command: TimelineCommand) {
        let cursor = self.timeline.cursor(source.world());
        let end = self.timeline.history.ticks().end;

        match command {
            TimelineCommand::Seek(tick) => self.seek(tick),
            TimelineCommand::StepBack => self.seek(cursor.saturating_sub(1)),
            TimelineCommand::TakeOver => {
                if cursor < end && source.can_run_physics() && !self.timeline.is_on_long_seek() {
                    self.timeline.take_over(source.world_mut());
                    if let Some(session) = source.scenario_mut() {
                        session.catch_up_with_files();
                    }
                    self.clock.is_paused = false;
                }
            }
            TimelineCommand::Loop(ticks) => self.set_loop(ticks),
            TimelineCommand::ToggleLoop => match self.timeline.loop_range {
                Some(_) => self.timeline.loop_range = None,
                None => self.set_loop(cursor..end),
            },
            TimelineCommand::ApplyFromStart => {
                self.timeline.apply_edits_from_start(source.world_mut())
            }
            TimelineCommand::ClearGhosts => self.timeline.history.forget_ghost(),
        }
        if let Some(game) = source.running_game_mut() {
            game.is_at_stop = false;
            game.is_at_present &=
                self.timeline.cursor(game.world()) == cursor && self.timeline.loop_range.is_none();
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
