//! The console's lines: what scripts have printed, and what has gone wrong.

use std::collections::VecDeque;

use crate::tools::world::LogEntry;
use lurcher::{Diagnostic, Severity};

/// The number of lines that are kept. Older ones are dropped.
const MAX_LINES: usize = 2000;
/// A new line is merged into a like one among so many of the latest, so that enemies who take
/// turns to print are merged too.
const MERGE_WINDOW: usize = 8;

/// The lines of the console, oldest first, and the filter on them.
#[derive(Default)]
pub(crate) struct ConsoleLog {
    lines: VecDeque<ConsoleLine>,
    pub filter: ConsoleFilter,
}

/// One message, which may have come many times.
pub(crate) struct ConsoleLine {
    /// The game's time when the message last came.
    pub seconds: f64,
    /// The name of the enemy that the message is from or about.
    pub enemy_name: Option<String>,
    pub diagnostic: Diagnostic,
    /// How many times the message has come.
    pub count: usize,
}

/// Which lines of the console are shown.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct ConsoleFilter {
    pub hidden: Vec<Severity>,
    /// A line is shown only if its message, its file or its enemy's name contains this text.
    pub text: String,
}

impl ConsoleFilter {
    fn shows(&self, line: &ConsoleLine) -> bool {
        let ConsoleLine { diagnostic, enemy_name, .. } = line;
        let has_text = diagnostic.message.contains(&self.text)
            || diagnostic.file.contains(&self.text)
            || enemy_name.as_ref().is_some_and(|name| name.contains(&self.text));
        has_text && !self.hidden.contains(&diagnostic.severity)
    }
}

impl ConsoleLog {
    /// Returns the lines that pass the filter, oldest first.
    pub fn visible_lines(&self) -> Vec<&ConsoleLine> {
        self.lines.iter().filter(|line| self.filter.shows(line)).collect()
    }

    /// Adds what a source has logged.
    pub fn extend(&mut self, entries: Vec<LogEntry>) {
        for LogEntry { seconds, enemy_name, diagnostic } in entries {
            self.push(seconds, diagnostic, enemy_name.as_deref());
        }
        self.drop_old_lines();
    }

    /// Adds messages that are about no enemy. `seconds` is the game's time to show beside them.
    pub fn add(&mut self, seconds: f64, diagnostics: Vec<Diagnostic>) {
        for diagnostic in diagnostics {
            self.push(seconds, diagnostic, None);
        }
        self.drop_old_lines();
    }

    pub fn error_count(&self) -> usize {
        self.lines.iter().filter(|line| line.diagnostic.severity == Severity::Error).count()
    }

    pub fn clear(&mut self) {
        self.lines.clear();
    }

    /// Adds a line, or counts the message on a recent line that is like it.
    fn push(&mut self, seconds: f64, diagnostic: Diagnostic, enemy_name: Option<&str>) {
        // One error in many enemies is one line, but each enemy's prints are its own.
        let is_error = diagnostic.severity == Severity::Error;
        let is_repeat_of = |line: &ConsoleLine| {
            line.diagnostic.is_duplicate_of(&diagnostic)
                && (is_error || line.diagnostic.enemy == diagnostic.enemy)
        };
        let recent = self.lines.len().saturating_sub(MERGE_WINDOW)..self.lines.len();
        let Some(index) = recent.rev().find(|index| is_repeat_of(&self.lines[*index])) else {
            let enemy_name = enemy_name.map(str::to_owned);
            self.lines.push_back(ConsoleLine { seconds, enemy_name, diagnostic, count: 1 });
            return;
        };

        self.lines[index].seconds = seconds;
        self.lines[index].count += 1;
        // A print stays where it is, so that a few prints in each tick do not swap places. Any
        // other message moves to the end, where it will be noticed.
        if diagnostic.severity != Severity::Print
            && let Some(line) = self.lines.remove(index)
        {
            self.lines.push_back(line);
        }
    }

    fn drop_old_lines(&mut self) {
        self.lines.drain(..self.lines.len().saturating_sub(MAX_LINES));
    }
}
