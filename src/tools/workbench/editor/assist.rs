//! Completion, help and problems for the text that is being typed.

use std::{
    ops::Range,
    sync::{
        Arc,
        mpsc::{self, Receiver},
    },
};

use egui::Context;

use crate::tools::analysis::{lint, lint::Reading};
use lurcher::{
    Scripts, Vocabulary,
    introspect::{ApiSymbol, Schema, SymbolScope, words},
};

/// Reads one script's text on a thread, one version at a time.
#[derive(Default)]
pub(crate) struct Reader {
    /// All but its problems are of the last text that loaded, since a text is broken for most of the time it is typed.
    pub reading: Reading,
    asked: Option<Arc<Scripts>>,
    answer: Option<Receiver<Reading>>,
}

impl Reader {
    pub fn follow(&mut self, context: &Context, scripts: &Scripts, path: &str, text: &str) {
        match self.answer.as_ref().map(Receiver::try_recv) {
            Some(Err(mpsc::TryRecvError::Empty)) => return,
            Some(Ok(reading)) if reading.schema.is_none() => {
                self.reading.problems = reading.problems
            }
            Some(Ok(reading)) => self.reading = reading,
            _ => {}
        }
        self.answer = None;
        let is_same = |asked: &Arc<Scripts>| {
            asked.vocabulary() == scripts.vocabulary()
                && asked.text(path) == Some(text)
                && scripts
                    .paths()
                    .all(|other| other == path || asked.text(other) == scripts.text(other))
        };
        if !self.asked.as_ref().is_some_and(is_same) {
            let (scripts, path, context, (sender, receiver)) = (
                Arc::new(scripts.clone().with(path, text)),
                path.to_owned(),
                context.clone(),
                mpsc::channel(),
            );
            (self.asked, self.answer) = (Some(scripts.clone()), Some(receiver));
            std::thread::spawn(move || {
                sender.send(lint::read(&scripts, &path)).map(|()| context.request_repaint()).is_ok()
            });
        }
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The word that `at` is in, or at the end of.
pub(super) fn word_at(text: &str, at: usize) -> Range<usize> {
    text[..at].trim_end_matches(is_word).len()
        ..text.len() - text[at..].trim_start_matches(is_word).len()
}

/// What can stand after `before`.
pub(super) fn candidates(
    before: &str,
    schema: Option<&Schema>,
    vocabulary: &Vocabulary,
) -> Vec<ApiSymbol> {
    let line = before.rsplit('\n').next().unwrap_or_default();
    let own = |name: &str, signature: String, doc: &str| ApiSymbol {
        name: name.to_owned(),
        is_field: true,
        signature,
        doc: doc.to_owned(),
        ..ApiSymbol::default()
    };
    let states = || {
        schema
            .iter()
            .flat_map(|schema| &schema.layout.states)
            .map(|state| own(state, format!("the state {state}"), ""))
            .collect()
    };
    let events = || {
        vocabulary
            .all_events()
            .map(|word| own(&word.name, format!("the event {}", word.name), &word.about))
            .collect()
    };
    if let Some(head) = line.strip_suffix(['"', '\'']).map(str::trim_end) {
        return match head {
            _ if head.ends_with("return") || head.ends_with("start =") => states(),
            _ if head.ends_with(":act(") => vocabulary
                .actions()
                .iter()
                .map(|word| {
                    own(
                        &word.name,
                        format!("the action {}, which takes {:?}", word.name, word.takes),
                        &word.about,
                    )
                })
                .collect(),
            _ if head.ends_with(":wait_for(") => events(),
            _ => Vec::new(),
        };
    }
    if line.contains("--") || line.matches('"').count() % 2 == 1 || line.ends_with("..") {
        return Vec::new();
    }
    let Some(head) = line.strip_suffix(['.', ':']) else {
        return words(SymbolScope::Global, vocabulary);
    };
    let members = match &head[head.trim_end_matches(is_word).len()..] {
        "p" => {
            return schema
                .iter()
                .flat_map(|schema| &schema.params)
                .map(|param| {
                    own(&param.name, format!("p.{} = {}", param.name, param.default), &param.help)
                })
                .collect();
        }
        "mem" => {
            return schema
                .iter()
                .flat_map(|schema| &schema.layout.slots)
                .map(|(name, default)| {
                    own(name, format!("mem.{name}, which starts as {default}"), "")
                })
                .collect();
        }
        "states" | "enter" | "exit" => return states(),
        "on" => return events(),
        "math" | "string" | "table" | "bit32" | "utf8" | "vector" => return Vec::new(),
        number if number.starts_with(|c: char| c.is_ascii_digit()) => return Vec::new(),
        "me" => words(SymbolScope::Me, vocabulary),
        _ => [words(SymbolScope::Body, vocabulary), words(SymbolScope::Other, vocabulary)].concat(),
    };
    members.into_iter().filter(|word| word.is_field == line.ends_with('.')).collect()
}
