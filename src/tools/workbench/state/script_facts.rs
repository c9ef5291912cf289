//! What the text of the selected enemy's script says about its states. It is worked out on another thread.

use std::sync::{Arc, mpsc::Receiver};

use egui::Context;

use crate::tools::{
    analysis::lint::{self, WayIn},
    workbench::background,
};
use lurcher::{Scripts, introspect::outline};

#[derive(Default)]
pub(crate) struct ScriptFacts {
    /// Each change from one state to another that the script spells out.
    pub transitions: Vec<(String, String)>,
    /// The places at which the script, or one that it requires or extends, may choose a state. Each comes with the label
    /// of its file.
    pub ways_in: Vec<(String, WayIn)>,
}

/// Keeps the facts about one script up to date.
#[derive(Default)]
pub(crate) struct ScriptStudy {
    /// This is `None` until the script has been studied. It stays as it was if the script no longer loads, since the
    /// enemy then runs the old text.
    pub facts: Option<ScriptFacts>,
    /// The scripts, and the path among them, that were last sent to be studied.
    subject: Option<(Arc<Scripts>, String)>,
    running: Option<Receiver<Option<ScriptFacts>>>,
}

impl ScriptStudy {
    pub(super) fn update(&mut self, context: &Context, scripts: &Arc<Scripts>, path: &str) {
        if let Some(Ok(studied)) = self.running.as_ref().map(Receiver::try_recv) {
            self.facts = studied.or(self.facts.take());
            self.running = None;
        }

        match &self.subject {
            Some((_, old_path)) if old_path != path => self.facts = None,
            Some((old_scripts, _))
                if Arc::ptr_eq(old_scripts, scripts) || self.running.is_some() =>
            {
                return;
            }
            _ => {}
        }
        let (scripts, path) = self.subject.insert((scripts.clone(), path.to_owned())).clone();
        self.running = Some(background::spawn(context, move || study(&scripts, &path)));
    }
}

fn study(scripts: &Arc<Scripts>, path: &str) -> Option<ScriptFacts> {
    let mut facts = ScriptFacts::default();
    for read in outline(scripts, path).ok()?.paths {
        let ways = lint::ways_in(scripts.text(&read).unwrap_or_default());
        facts.ways_in.extend(ways.into_iter().map(|way| (scripts.label(&read), way)));
    }
    let transitions = lint::lint_script(scripts, path).transitions.into_iter();
    facts.transitions.extend(transitions.filter_map(|(from, to)| Some((from?, to))));
    Some(facts)
}
