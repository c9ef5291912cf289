//! Source texts, named as they are in a scripts folder.

use std::{collections::BTreeMap, sync::Arc};

use super::Vocabulary;
use crate::diagnostic::Diagnostic;

/// A file's text, or why it could not be read.
pub(crate) type Source = Result<Arc<str>, String>;

/// A whole scripts folder: behaviors, the modules that they require, and the game's vocabulary.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Scripts {
    folder: String,
    files: BTreeMap<String, Source>,
    pub(crate) vocabulary: Result<Arc<Vocabulary>, Vec<Diagnostic>>,
}

impl Default for Scripts {
    fn default() -> Self {
        Self::in_folder("scripts")
    }
}

impl Scripts {
    /// No scripts yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// No scripts yet. Diagnostics will place them in `folder`.
    pub(crate) fn in_folder(folder: &str) -> Self {
        let folder = if folder == "." { "" } else { folder.trim_end_matches('/') };
        Self { folder: folder.to_owned(), files: BTreeMap::new(), vocabulary: Ok(Arc::default()) }
    }

    /// Adds or replaces a file. `path` is within the folder, such as `hunter.lua` or
    /// `lib/aim.lua`; one with no extension gets `.lua`.
    #[must_use]
    pub fn with(mut self, path: &str, text: &str) -> Self {
        let mut path = path.replace('\\', "/");
        if Self::name_of(&path).is_none() {
            path += ".lua";
        }
        self.insert(path, Ok(text.trim_start_matches('\u{feff}').into()));
        self
    }

    /// Sets the words that the game adds. What is wrong with them is reported on loading.
    #[must_use]
    pub fn with_vocabulary(mut self, vocabulary: Vocabulary) -> Self {
        let refusal = |flaw: crate::diagnostic::ValidationError| {
            Diagnostic::error("vocabulary", flaw.message).with_help(flaw.help)
        };
        let problems: Vec<_> = vocabulary.validate().0.into_iter().map(refusal).collect();
        self.vocabulary =
            if problems.is_empty() { Ok(Arc::new(vocabulary)) } else { Err(problems) };
        self
    }

    /// Returns the vocabulary that the scripts are loaded against.
    ///
    /// # Errors
    /// Returns the vocabulary's problems if it could not be read or is not valid.
    pub fn vocabulary(&self) -> Result<Arc<Vocabulary>, Vec<Diagnostic>> {
        self.vocabulary.clone()
    }

    /// The text of the file at `path`.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.files.get(path)?.as_deref().ok()
    }

    /// The path of every file, in order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(crate) fn insert(&mut self, path: String, source: Source) {
        self.files.insert(path, source);
    }

    pub(crate) fn source(&self, path: &str) -> Option<&Source> {
        self.files.get(path)
    }

    /// What diagnostics call the file at `path`.
    pub fn label(&self, path: &str) -> String {
        if self.folder.is_empty() { path.to_owned() } else { format!("{}/{path}", self.folder) }
    }

    /// A script's path without its extension, or `None` for any other file.
    pub fn name_of(path: &str) -> Option<&str> {
        let (name, extension) = path.rsplit_once('.')?;
        ["lua", "luau"].iter().any(|own| extension.eq_ignore_ascii_case(own)).then_some(name)
    }

    /// The path and the text of each file with this name. There should be one.
    pub(crate) fn files_named(&self, name: &str) -> Vec<(String, Source)> {
        let near = self.files.range(format!("{name}.")..format!("{name}/"));
        let named = near.filter(|(path, _)| Self::name_of(path) == Some(name));
        named.map(|(path, source)| (path.clone(), source.clone())).collect()
    }

    /// The name of every file.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.paths().filter_map(Self::name_of)
    }
}
