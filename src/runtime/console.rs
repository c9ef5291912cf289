//! Diagnostics that wait for the game to take them.

use crate::model::{Diagnostic, Limits, Severity};

/// A game that never takes them holds at most this many prints and notes, and as many errors.
pub(super) const MAX_WAITING: usize = 10_000;

#[derive(Default)]
pub(super) struct Console {
    waiting: Vec<Diagnostic>,
    errors: usize,
    dropped: usize,
    /// The notes that are given only once.
    pub said: std::collections::BTreeSet<String>,
}

impl Console {
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity == Severity::Error;
        let alike = if is_error { self.errors } else { self.waiting.len() - self.errors };
        if alike < MAX_WAITING {
            self.errors += usize::from(is_error);
            self.waiting.push(diagnostic);
        } else {
            self.dropped += 1;
        }
    }

    pub fn notes(&mut self, file: &str, notes: Vec<String>) {
        notes.into_iter().for_each(|note| self.push(Diagnostic::new(Severity::Note, file, note)));
    }

    pub fn take(&mut self) -> Vec<Diagnostic> {
        let Self { mut waiting, dropped, .. } = std::mem::take(self);
        if let Some(last) = waiting.last().filter(|_| dropped > 0) {
            let (dropped, most) = (Limits::count_text(dropped), Limits::count_text(MAX_WAITING));
            let message = format!("{dropped} more lines were dropped, past the limit of {most}");
            waiting.push(Diagnostic::new(Severity::Note, &last.file, message));
        }
        waiting
    }
}
