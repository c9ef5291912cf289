//! The conditions of the "Pause when" menu.

use lurcher::{BodyId, Runtime, introspect::Explanation};

/// The conditions on which play pauses by itself.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Breakpoints {
    /// Whether to pause when any enemy faults.
    pub on_fault: bool,
    /// Pauses when the selected enemy enters this state.
    pub state: Option<String>,
    /// Pauses when the selected enemy runs this line.
    pub line: Option<LineBreakpoint>,
}

/// A line of a script at which to pause.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct LineBreakpoint {
    /// The file's label, as diagnostics give it.
    pub file: String,
    /// The line's number, counted from 1.
    pub line: u32,
}

impl LineBreakpoint {
    pub fn is_at(&self, file: &str, line: u32) -> bool {
        self.file == file && self.line == line
    }
}

impl Breakpoints {
    /// Returns the enemy to trace in the next tick, since a breakpoint on a line needs to know which lines ran.
    pub fn enemy_to_trace(&self, selected: Option<BodyId>) -> Option<BodyId> {
        selected.filter(|_| self.line.is_some())
    }

    /// Returns whether the tick that has just been played meets any of the conditions.
    ///
    /// `explanation` holds the lines that the selected enemy ran in that tick.
    pub fn is_hit(
        &self,
        runtime: &Runtime,
        selected: Option<BodyId>,
        explanation: Option<&Explanation>,
    ) -> bool {
        let has_faulted = self.on_fault && runtime.faulted().next().is_some();

        let mind = selected.and_then(|id| runtime.inspect(id));
        let has_entered_state = mind.is_some_and(|mind| {
            mind.intent().is_some()
                && mind.state_time() == 0.0
                && self.state.as_deref() == Some(mind.state())
        });

        let has_run_line = match (&self.line, explanation) {
            (Some(breakpoint), Some(explanation)) => {
                explanation.lines.iter().any(|ran| breakpoint.is_at(&ran.file, ran.line))
            }
            _ => false,
        };

        has_faulted || has_entered_state || has_run_line
    }
}
