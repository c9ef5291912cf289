//! Diagnostics that wait for the game to take them.

use std::collections::BTreeSet;

use crate::{
    api::Limits,
    diagnostic::{Diagnostic, Severity},
};

/// A game that never takes them holds at most this many prints and notes, and as many errors.
const MAX_WAITING: usize = 10_000;

#[derive(Default)]
pub(super) struct Console {
    waiting: Vec<Diagnostic>,
    errors: usize,
    dropped: usize,
    /// The notes that are given once until the game takes them.
    said: BTreeSet<String>,
    /// What has been noted once and for all, and which of that is still waiting.
    noted: BTreeSet<Subject>,
    newly_noted: Vec<Subject>,
}

/// What a note is about: a topic, and a file and a line.
pub(super) type Subject = (&'static str, String, u32);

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

    /// A note, unless the same has been said since the game last took them.
    pub fn once(&mut self, file: &str, message: String) {
        if self.said.len() < MAX_WAITING && self.said.insert(message.clone()) {
            self.push(Diagnostic::new(Severity::Note, file, message));
        }
    }

    /// Gives a note, unless one on this subject has been given since [`forget_notes`](Self::forget_notes).
    pub fn note_once(&mut self, subject: Subject, note: impl FnOnce() -> Diagnostic) {
        if !self.noted.contains(&subject) && self.noted.len() < MAX_WAITING {
            self.noted.insert(subject.clone());
            self.newly_noted.push(subject);
            self.push(note().with_severity(Severity::Note));
        }
    }

    pub fn forget_notes(&mut self) {
        self.noted.clear();
    }

    /// Drops what waits. No one has seen those notes, so they will be given again.
    pub fn discard(&mut self) {
        self.newly_noted.iter().for_each(|subject| _ = self.noted.remove(subject));
        self.take();
    }

    pub fn take(&mut self) -> Vec<Diagnostic> {
        let Self { mut waiting, dropped, noted, .. } = std::mem::take(self);
        self.noted = noted;
        if let Some(last) = waiting.last().filter(|_| dropped > 0) {
            let (dropped, most) = (Limits::count_text(dropped), Limits::count_text(MAX_WAITING));
            let message = format!("{dropped} more lines were dropped, past the limit of {most}");
            waiting.push(Diagnostic::new(Severity::Note, &last.file, message));
        }
        waiting
    }
}
