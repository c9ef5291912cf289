//! One RON file: its text, and either the value that the text holds or the errors in it.

use std::sync::Arc;

use ron::{error::SpannedError, extensions::Extensions};
use serde::de::DeserializeOwned;

use super::{
    linked_files::LinkedFiles, location::Location, outline::RonOutline,
    ron_errors::diagnose_parse_error,
};
use crate::{
    api::{Attacks, Limits, SourceText, Vocabulary},
    diagnostic::{Diagnostic, Severity, ValidationErrors},
};

/// The most errors that one file reports. The rest are only counted.
const MAX_ERRORS: usize = 50;

/// A kind of RON file that a [`Document`] can hold, such as a level or a vocabulary.
///
/// A document is parsed, then linked, then validated. It stops at the first step that has errors.
pub trait Format: DeserializeOwned {
    /// The newest value of the file's `version` field that can be read.
    const VERSION: u32;

    /// Returns every value that is out of range or inconsistent, each with its path, such as `walls/3/min`.
    fn validate(&self, limits: &Limits) -> ValidationErrors;

    /// Merges in the other files that this value names, and returns any errors in doing so.
    ///
    /// The arguments are the folder of this value's file, the limits on reading, and the list to which each
    /// file that is opened must be added. By default nothing is linked.
    fn link(&mut self, _folder: &Location, _: &Limits, _: &mut LinkedFiles) -> ValidationErrors {
        ValidationErrors::default()
    }

    /// Converts a path in the linked value to the path of the same item in the file's text.
    ///
    /// The two differ only where [`link`](Self::link) has inserted items into a list.
    fn path_in_text(&self, path: &str) -> String {
        path.to_owned()
    }
}

impl Format for Vocabulary {
    const VERSION: u32 = Self::VERSION;

    fn validate(&self, _: &Limits) -> ValidationErrors {
        self.validate()
    }
}

impl Format for Attacks {
    const VERSION: u32 = Self::VERSION;

    fn validate(&self, _: &Limits) -> ValidationErrors {
        self.validate()
    }
}

/// A RON file as it was when it was read.
///
/// Making one never fails: a file that is missing or wrong gives a document with [`problems`](Self::problems).
/// Two documents are equal if they have the same location, text and linked files.
#[derive(Debug)]
pub struct Document<T> {
    /// Where the file is.
    pub location: Location,
    /// The file's text, or the reason why it could not be read.
    pub source: SourceText,
    /// The linked and validated value, or the errors that prevent it.
    pub parsed: Result<Arc<T>, Vec<Diagnostic>>,
    /// The other files that went into the value.
    pub linked: LinkedFiles,
}

impl<T> Clone for Document<T> {
    fn clone(&self) -> Self {
        Self {
            location: self.location.clone(),
            source: self.source.clone(),
            parsed: self.parsed.clone(),
            linked: self.linked.clone(),
        }
    }
}

impl<T> PartialEq for Document<T> {
    fn eq(&self, other: &Self) -> bool {
        self.location == other.location
            && self.source == other.source
            && self.linked == other.linked
    }
}

impl<T: Format> Document<T> {
    /// Reads and parses the file at `location`.
    ///
    /// If neither the file nor those that it links to have changed since `previous` was read, this returns a
    /// clone of `previous` and parses nothing.
    pub fn read(location: Location, limits: &Limits, previous: Option<&Self>) -> Self {
        let source = location.read(limits.file_bytes);
        if let Some(previous) = previous
            && previous.location == location
            && previous.source == source
            && previous.linked.is_current(limits)
        {
            return previous.clone();
        }
        Self::from_source(location, source, limits)
    }

    /// Returns the document as it would be with `text` in its file, such as an editor's unsaved text.
    pub fn with_text(&self, text: &Arc<str>) -> Self {
        Self::from_text(self.location.clone(), text.clone())
    }

    /// Parses `text` as if it were the content of the file at `location`, within the default limits.
    ///
    /// That file is not opened, but any files that the text links to are.
    pub fn from_text(location: Location, text: Arc<str>) -> Self {
        Self::from_source(location, Ok(text), &Limits::default())
    }

    fn from_source(location: Location, source: SourceText, limits: &Limits) -> Self {
        let mut document =
            Self { location, source, parsed: Err(Vec::new()), linked: LinkedFiles::default() };
        document.parsed = document.load(limits).map(Arc::new);
        document
    }

    /// Parses, links and validates the text, and fills in `linked`.
    fn load(&mut self, limits: &Limits) -> Result<T, Vec<Diagnostic>> {
        let file = self.location.label();
        let text = self.source.as_ref().map_err(|reason| vec![Diagnostic::error(&file, reason)])?;
        let mut value: T = parse(text).map_err(|error| self.explain_parse_error(text, error))?;

        let mut errors = value.link(&self.location.parent(), limits, &mut self.linked);
        if errors.0.is_empty() {
            errors = value.validate(limits);
        }
        for error in &mut errors.0 {
            error.path = value.path_in_text(&error.path);
        }

        let problems = self.locate_errors(errors);
        if problems.is_empty() { Ok(value) } else { Err(problems) }
    }

    fn explain_parse_error(&self, text: &str, error: SpannedError) -> Vec<Diagnostic> {
        // A file from a newer Lurcher fails on some new field, but its version is the real cause.
        let mut version_errors = ValidationErrors::default();
        if let Ok(version) = RonOutline::new(text).get_or_parent("version").parse() {
            version_errors.check_version(version, T::VERSION);
        }
        if version_errors.0.is_empty() {
            vec![diagnose_parse_error(&self.location.label(), text, error)]
        } else {
            self.locate_errors(version_errors)
        }
    }

    /// Turns errors that have paths, such as `walls/3/min`, into diagnostics with lines and columns in this file.
    ///
    /// After the first 50, one more diagnostic says how many were left out.
    pub fn locate_errors(&self, errors: ValidationErrors) -> Vec<Diagnostic> {
        let file = self.location.label();
        let text = self.source.as_deref().unwrap_or_default();
        let more = errors.0.len().saturating_sub(MAX_ERRORS);

        let mut outline = RonOutline::new(text);
        let mut diagnostics = Vec::new();
        for error in errors.0.into_iter().take(MAX_ERRORS) {
            let (line, column) = outline.line_and_column(&error.path);
            let diagnostic = Diagnostic::error(&file, error.message).with_help(error.help);
            diagnostics.push(diagnostic.at(text, line, Some(column)));
        }
        if more > 0 {
            diagnostics.push(Diagnostic::error(&file, format!("and {more} more problems")));
        }
        diagnostics
    }

    /// Returns notes on the linked files, such as that a map has a name with no role yet.
    pub fn import_notes(&self) -> Vec<Diagnostic> {
        let notes = self.locate_errors(self.linked.notes.clone());
        notes.into_iter().map(|note| note.with_severity(Severity::Note)).collect()
    }

    /// Returns the errors that keep the file from loading. There are none if it has loaded.
    pub fn problems(&self) -> &[Diagnostic] {
        match &self.parsed {
            Ok(_) => &[],
            Err(problems) => problems,
        }
    }
}

/// Parses RON as designers write it, in which an optional value needs no `Some(...)`.
///
/// Unlike a [`Document`], this links and validates nothing.
///
/// # Errors
/// If the text is not RON, or does not have the shape of a `T`.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, SpannedError> {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME).from_str(text)
}
