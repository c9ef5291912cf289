//! An enemy's progress through a state that is a `sequence` of steps.

use std::sync::Arc;

/// The step that an enemy is on, and what has happened during that step.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct SequenceProgress {
    /// The index of the step, counted from 0.
    pub step: u32,
    /// The state's time when the step began.
    pub step_start: f64,
    /// The names of the events that have come during the step.
    pub heard: Vec<Arc<str>>,
    /// The seconds that each `wait` in the step asked for when it was first called.
    pub waits: Vec<f32>,
}

impl SequenceProgress {
    /// Moves to `step`, and forgets what happened during the last step.
    pub fn begin_step(&mut self, step: u32, state_time: f64) {
        self.step = step;
        self.step_start = state_time;
        self.heard.clear();
        self.waits.clear();
    }
}
