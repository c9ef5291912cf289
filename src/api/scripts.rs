//! The source text of a game's scripts, under the paths that they have in a scripts folder.

use std::{collections::BTreeMap, sync::Arc};

use super::{Attacks, Vocabulary};
use crate::diagnostic::{Diagnostic, ValidationErrors};

/// A file's text, or the reason that the file could not be read.
pub(crate) type SourceText = Result<Arc<str>, String>;

/// A complete set of scripts, ready for [`Runtime::load`](crate::Runtime::load): the behaviors, the
/// modules that they require, and the game's [`Vocabulary`] and [`Attacks`].
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Scripts {
    /// The folder that diagnostics say the scripts are in. It is empty for the current folder.
    folder: String,
    /// The files, by their paths within the folder.
    files: BTreeMap<String, SourceText>,
    /// The vocabulary, which has been validated, or else its problems.
    pub(crate) vocabulary: Result<Arc<Vocabulary>, Vec<Diagnostic>>,
    /// The project's own attacks, which have been validated, or else their problems.
    #[serde(default = "no_attacks")]
    pub(crate) attacks: Result<Arc<Attacks>, Vec<Diagnostic>>,
    /// The attacks that come with the sandbox's vocabulary, while that is the one in use.
    #[serde(default)]
    pub(crate) built_in_attacks: Option<Arc<Attacks>>,
}

fn no_attacks() -> Result<Arc<Attacks>, Vec<Diagnostic>> {
    Ok(Arc::default())
}

/// Returns `value` if it has no `errors`, and otherwise those errors as problems in `file`.
fn validated<T>(errors: ValidationErrors, value: T, file: &str) -> Result<Arc<T>, Vec<Diagnostic>> {
    if errors.0.is_empty() {
        return Ok(Arc::new(value));
    }
    let errors = errors.0.into_iter();
    Err(errors.map(|error| Diagnostic::error(file, error.message).with_help(error.help)).collect())
}

impl Default for Scripts {
    fn default() -> Self {
        Self::in_folder("scripts")
    }
}

impl Scripts {
    /// Makes an empty set, with the default vocabulary.
    pub fn new() -> Self {
        Self::default()
    }

    /// Makes an empty set whose scripts diagnostics will place in `folder`.
    pub(crate) fn in_folder(folder: &str) -> Self {
        let folder = if folder == "." { "" } else { folder.trim_end_matches('/') };
        Self {
            folder: folder.to_owned(),
            files: BTreeMap::new(),
            vocabulary: Ok(Arc::default()),
            attacks: no_attacks(),
            built_in_attacks: None,
        }
    }

    /// Adds or replaces a file. `path` is relative to the scripts folder, such as `hunter.lua` or
    /// `lib/aim.lua`. A path that does not end in `.lua` or `.luau` has `.lua` added.
    #[must_use]
    pub fn with(mut self, path: &str, text: &str) -> Self {
        let mut path = path.replace('\\', "/");
        if Self::name_of(&path).is_none() {
            path += ".lua";
        }
        self.insert(path, Ok(text.trim_start_matches('\u{feff}').into()));
        self
    }

    /// Sets the game's vocabulary. Any problems with it are reported when the scripts are loaded.
    #[must_use]
    pub fn with_vocabulary(mut self, vocabulary: Vocabulary) -> Self {
        self.vocabulary = validated(vocabulary.validate(), vocabulary, "vocabulary");
        self.built_in_attacks = None;
        self
    }

    /// Sets the game's attacks. Any problems with them are reported when the scripts are loaded.
    #[must_use]
    pub fn with_attacks(mut self, attacks: Attacks) -> Self {
        self.attacks = validated(attacks.validate(), attacks, "attacks");
        self
    }

    /// Returns the vocabulary that the scripts are loaded against, with the attacks in it.
    ///
    /// # Errors
    /// Returns the problems of the vocabulary and of the attacks, if either could not be read or is
    /// not valid.
    pub fn vocabulary(&self) -> Result<Arc<Vocabulary>, Vec<Diagnostic>> {
        let (Ok(declared), Ok(own_attacks)) = (&self.vocabulary, &self.attacks) else {
            let problems = [self.vocabulary.as_ref().err(), self.attacks.as_ref().err()];
            return Err(problems.into_iter().flatten().flatten().cloned().collect());
        };

        let mut vocabulary = Vocabulary::clone(declared);
        let mut attacks = Attacks::clone(own_attacks);
        if let Some(built_in) = &self.built_in_attacks {
            // An entry takes the place of a built-in action altogether, arguments and all.
            vocabulary.actions.retain(|action| own_attacks.attack(&action.name).is_none());
            attacks = attacks.joined_with(built_in);
        }
        Ok(Arc::new(vocabulary.with_attacks(attacks)))
    }

    /// Returns the text of the file at `path`, or `None` if there is no such file or it could not
    /// be read.
    pub fn text(&self, path: &str) -> Option<&str> {
        self.files.get(path)?.as_deref().ok()
    }

    /// Returns the path of every file, in sorted order.
    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.files.keys().map(String::as_str)
    }

    pub(crate) fn insert(&mut self, path: String, source: SourceText) {
        self.files.insert(path, source);
    }

    pub(crate) fn source(&self, path: &str) -> Option<&SourceText> {
        self.files.get(path)
    }

    /// Returns what diagnostics call the file at `path`, such as `scripts/hunter.lua`.
    pub fn label(&self, path: &str) -> String {
        if self.folder.is_empty() { path.to_owned() } else { format!("{}/{path}", self.folder) }
    }

    /// Returns a script's name, which is its path without `.lua` or `.luau`. Returns `None` for the
    /// path of any other kind of file.
    pub fn name_of(path: &str) -> Option<&str> {
        let (name, extension) = path.rsplit_once('.')?;
        ["lua", "luau"].iter().any(|known| extension.eq_ignore_ascii_case(known)).then_some(name)
    }

    /// Returns the path and text of each file with this name. There should be exactly one.
    pub(crate) fn files_named(&self, name: &str) -> Vec<(String, SourceText)> {
        // `/` is the character after `.`, so the range holds the paths that start with `name.`.
        let candidates = self.files.range(format!("{name}.")..format!("{name}/"));
        let named = candidates.filter(|(path, _)| Self::name_of(path) == Some(name));
        named.map(|(path, source)| (path.clone(), source.clone())).collect()
    }

    /// Returns the name of every script, such as `hunter` or `lib/aim`, in order of path.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.paths().filter_map(Self::name_of)
    }
}
