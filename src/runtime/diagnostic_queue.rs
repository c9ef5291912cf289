//! Holds faults, notes and printed lines until the game takes them, and keeps notes from repeating.

use std::collections::BTreeSet;

use crate::{
    api::Limits,
    diagnostic::{Diagnostic, Severity},
};

/// The most errors that wait, and also the most other diagnostics. This bounds the memory of a game that never takes
/// them.
const MAX_WAITING: usize = 10_000;

#[derive(Default)]
pub(super) struct DiagnosticQueue {
    waiting: Vec<Diagnostic>,
    /// How many of the waiting diagnostics are errors.
    error_count: usize,
    /// How many diagnostics did not fit since the game last took them.
    dropped_count: usize,
    /// The messages of the waiting notes that came from [`note_unless_waiting`](Self::note_unless_waiting).
    waiting_messages: BTreeSet<String>,
    /// The keys of the notes that [`note_once`](Self::note_once) has given.
    noted: BTreeSet<NoteKey>,
    /// The keys of those notes that the game has not taken yet.
    waiting_keys: Vec<NoteKey>,
}

/// Identifies a note that is given only once: what it is about, and the line of script that caused it.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct NoteKey {
    pub topic: &'static str,
    pub file: String,
    pub line: u32,
}

impl DiagnosticQueue {
    /// Adds a diagnostic, or only counts it if the queue is full.
    pub fn push(&mut self, diagnostic: Diagnostic) {
        let is_error = diagnostic.severity == Severity::Error;
        let count = if is_error { self.error_count } else { self.waiting.len() - self.error_count };
        if count < MAX_WAITING {
            self.error_count += usize::from(is_error);
            self.waiting.push(diagnostic);
        } else {
            self.dropped_count += 1;
        }
    }

    /// Adds a note about `file` for each message.
    pub fn push_notes(&mut self, file: &str, messages: Vec<String>) {
        for message in messages {
            self.push(Diagnostic::new(Severity::Note, file, message));
        }
    }

    /// Adds a note, unless one with the same message has been added since the game last took the diagnostics.
    pub fn note_unless_waiting(&mut self, file: &str, message: String) {
        if self.waiting_messages.len() < MAX_WAITING
            && self.waiting_messages.insert(message.clone())
        {
            self.push(Diagnostic::new(Severity::Note, file, message));
        }
    }

    /// Adds a note, unless one with this key has been added since [`forget_noted`](Self::forget_noted).
    pub fn note_once(&mut self, key: NoteKey, make_note: impl FnOnce() -> Diagnostic) {
        if !self.noted.contains(&key) && self.noted.len() < MAX_WAITING {
            self.noted.insert(key.clone());
            self.waiting_keys.push(key);
            self.push(make_note().with_severity(Severity::Note));
        }
    }

    /// Lets [`note_once`](Self::note_once) give every note again.
    pub fn forget_noted(&mut self) {
        self.noted.clear();
    }

    /// Drops the waiting diagnostics. No one has seen the notes among them, so those can be given again.
    pub fn discard(&mut self) {
        for key in &self.waiting_keys {
            self.noted.remove(key);
        }
        self.take();
    }

    /// Returns the waiting diagnostics, followed by a note that counts any that were dropped.
    pub fn take(&mut self) -> Vec<Diagnostic> {
        let Self { mut waiting, dropped_count, noted, .. } = std::mem::take(self);
        self.noted = noted;

        if dropped_count > 0
            && let Some(last) = waiting.last()
        {
            let dropped = Limits::count_text(dropped_count);
            let limit = Limits::count_text(MAX_WAITING);
            let message = format!("{dropped} more lines were dropped, past the limit of {limit}");
            waiting.push(Diagnostic::new(Severity::Note, &last.file, message));
        }
        waiting
    }
}
