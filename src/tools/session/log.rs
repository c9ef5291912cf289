//! The messages that a session has collected and that the user has not yet been shown.

use crate::tools::{
    sandbox::{MAX_PROJECTILES, Sandbox},
    scenario::{is_too_far, too_far_message},
};
use lurcher::{Diagnostic, Limits, Severity, project::Location};

#[derive(Default)]
pub(super) struct SessionLog {
    messages: Vec<Diagnostic>,
    /// The sandbox's count of restarts when a body was last reported to be too far from zero.
    distant_body_reported_in: Option<u64>,
    /// The same for when a projectile was last reported to have been dropped.
    dropped_projectiles_reported_in: Option<u64>,
}

impl SessionLog {
    pub fn push(&mut self, message: Diagnostic) {
        self.messages.push(message);
    }

    pub fn extend(&mut self, messages: impl IntoIterator<Item = Diagnostic>) {
        self.messages.extend(messages);
    }

    /// Adds a note about the file whose label is `file`.
    pub fn push_note(&mut self, file: &str, message: impl Into<String>) {
        self.push(Diagnostic::new(Severity::Note, file, message));
    }

    /// Returns the messages and empties the log.
    pub fn take(&mut self) -> Vec<Diagnostic> {
        std::mem::take(&mut self.messages)
    }

    /// Adds a note if a projectile has been dropped, at most once between restarts.
    pub fn report_dropped_projectiles(&mut self, sandbox: &Sandbox, scenario: &Location) {
        if sandbox.has_dropped_projectiles()
            && self.dropped_projectiles_reported_in != Some(sandbox.restarts)
        {
            let limit = Limits::count_text(MAX_PROJECTILES);
            let note = format!(
                "projectiles are past the limit of {limit} in flight, and the newest are dropped"
            );
            self.push_note(&scenario.label(), note);
            self.dropped_projectiles_reported_in = Some(sandbox.restarts);
        }
    }

    /// Adds a note if a body is too far from zero, at most once between restarts. Validation keeps a body from
    /// starting that far out, but on an endless plain a body can travel there.
    pub fn report_distant_body(&mut self, sandbox: &Sandbox, scenario: &Location) {
        let is_reported = self.distant_body_reported_in == Some(sandbox.restarts);
        if is_reported || sandbox.ticks() == 0 {
            return;
        }
        if let Some(entity) = sandbox
            .entities()
            .iter()
            .find(|entity| !entity.is_projectile() && is_too_far(entity.body.position))
        {
            self.push_note(&scenario.label(), too_far_message(entity.name()));
            self.distant_body_reported_in = Some(sandbox.restarts);
        }
    }
}
