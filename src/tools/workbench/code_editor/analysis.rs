//! Checks a script on another thread as it is typed, for its problems, its states and its names.

use std::sync::{
    Arc,
    mpsc::{Receiver, TryRecvError},
};

use egui::Context;

use crate::tools::{
    analysis::lint::{self, LintReport},
    workbench::background,
};
use lurcher::Scripts;

/// What is known about one script's text. One version of the text is checked at a time.
#[derive(Default)]
pub(crate) struct ScriptAnalysis {
    /// The newest text's problems. All else in it is from the last text that loaded, since a text
    /// is broken for most of the time that it is being typed.
    pub latest: LintReport,
    /// The scripts, with this one's text among them, that were last sent to be checked.
    submitted: Option<Arc<Scripts>>,
    running: Option<Receiver<LintReport>>,
}

impl ScriptAnalysis {
    /// Collects a finished check, and starts another if `text` or any other script has changed.
    ///
    /// `path` is this script's path among `scripts`.
    pub(super) fn update(&mut self, context: &Context, scripts: &Scripts, path: &str, text: &str) {
        if let Some(running) = &self.running {
            match running.try_recv() {
                Ok(result) if result.schema.is_none() => self.latest.problems = result.problems,
                Ok(result) => self.latest = result,
                Err(TryRecvError::Empty) => return,
                Err(TryRecvError::Disconnected) => {}
            }
            self.running = None;
        }

        let is_up_to_date = self.submitted.as_ref().is_some_and(|submitted| {
            let is_same = |other| other == path || submitted.text(other) == scripts.text(other);
            submitted.vocabulary() == scripts.vocabulary()
                && submitted.text(path) == Some(text)
                && scripts.paths().all(is_same)
        });
        if is_up_to_date {
            return;
        }

        let scripts = Arc::new(scripts.clone().with(path, text));
        let path = path.to_owned();
        self.submitted = Some(scripts.clone());
        self.running = Some(background::spawn(context, move || lint::lint_script(&scripts, &path)));
    }
}
