//! One RON file: its text, and what that text holds.

use std::{collections::BTreeMap, sync::Arc};

use ron::{error::SpannedError, extensions::Extensions};
use serde::de::DeserializeOwned;

use super::{Location, locate::Outline, spelling::is_named};
use crate::{
    api::{Limits, Source, Vocabulary},
    diagnostic::{BACKSLASH_HELP, Diagnostic, Problem, Severity, ValidationErrors, did_you_mean},
    level::{Level, LevelSource},
    nav::{Terrain, beyond_the_edge, placement_errors},
    project::import::ImportError,
};

/// One file reports no more than this many.
const MAX_FLAWS: usize = 50;

/// A kind of RON file.
pub trait Format: DeserializeOwned {
    /// The newest that can be read.
    const VERSION: u32;

    fn validate(&self, limits: &Limits) -> ValidationErrors;

    /// Takes in the other files that it names. `folder` is its own.
    fn link(&mut self, _folder: &Location, _: &Limits, _: &mut LinkedFiles) -> ValidationErrors {
        ValidationErrors::default()
    }

    /// Where in its text the value at `path` is, now that other files have added to it.
    fn own_path(&self, path: &str) -> String {
        path.to_owned()
    }
}

impl Format for Level {
    const VERSION: u32 = Self::VERSION;

    fn validate(&self, _: &Limits) -> ValidationErrors {
        self.validate()
    }

    fn link(
        &mut self,
        folder: &Location,
        limits: &Limits,
        linked: &mut LinkedFiles,
    ) -> ValidationErrors {
        let errors = take_in_source(self, folder, limits, linked);
        // Only `source` differs between the versions.
        if self.version == 1 {
            self.version = Self::VERSION;
        }
        errors
    }

    fn own_path(&self, path: &str) -> String {
        let mut steps = path.splitn(3, '/');
        let (list, index) = (
            steps.next().unwrap_or_default(),
            steps.next().and_then(|index| index.parse::<usize>().ok()),
        );
        match index
            .zip(self.imported.get(list))
            .map(|(index, imported)| index.checked_sub(*imported))
        {
            None => path.to_owned(),
            Some(None) => "source".to_owned(),
            Some(Some(own)) => format!("{list}/{own}/{}", steps.next().unwrap_or_default()),
        }
    }
}

#[cfg(feature = "import")]
fn take_in_source(
    level: &mut Level,
    folder: &Location,
    limits: &Limits,
    linked: &mut LinkedFiles,
) -> ValidationErrors {
    let mut errors = ValidationErrors::default();
    errors.version(level.version, Level::VERSION);
    if let Some(source) = level.source.take_if(|_| !matches!(folder, Location::InMemory(..)))
        && errors.0.is_empty()
    {
        let backslash_help = crate::diagnostic::backslash_help(&source.file);
        if let Err(ImportError { field, problem: Problem { message, help } }) =
            super::import::merge(level, source, folder, limits, linked)
        {
            errors.add(format_args!("source/{field}"), message, backslash_help.or(help));
        }
    }
    errors
}

/// The source stays in the level, which then says that it needs the feature.
#[cfg(not(feature = "import"))]
fn take_in_source(
    _: &mut Level,
    _: &Location,
    _: &Limits,
    _: &mut LinkedFiles,
) -> ValidationErrors {
    ValidationErrors::default()
}

impl Format for Vocabulary {
    const VERSION: u32 = Self::VERSION;

    fn validate(&self, _: &Limits) -> ValidationErrors {
        self.validate()
    }
}

/// What a document has taken from other files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinkedFiles {
    /// Each with a hash of its text.
    pub files: BTreeMap<Location, Option<u64>>,
    /// A level's `source` as it was applied, with its scale and all its roles.
    pub source: Option<LevelSource>,
    /// What the designer should know of them, which stops nothing.
    pub(crate) notes: ValidationErrors,
}

impl LinkedFiles {
    pub(crate) fn read(&mut self, file: &Location, limits: &Limits) -> Source {
        let source = file.read(limits.file_bytes);
        self.files.insert(
            file.clone(),
            source.as_ref().ok().map(|text| xxhash_rust::xxh3::xxh3_64(text.as_bytes())),
        );
        source
    }

    fn is_current(&self, limits: &Limits) -> bool {
        let mut now = Self::default();
        self.files.keys().for_each(|file| _ = now.read(file, limits));
        now.files == self.files
    }
}

#[derive(Debug)]
pub struct Document<T> {
    pub location: Location,
    pub source: Source,
    pub parsed: Result<Arc<T>, Vec<Diagnostic>>,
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
    /// Reads it. If it is as it was `before`, it is not parsed again.
    pub fn read(location: Location, limits: &Limits, before: Option<&Self>) -> Self {
        let source = location.read(limits.file_bytes);
        let is_same = |before: &&Self| {
            before.location == location
                && before.source == source
                && before.linked.is_current(limits)
        };
        if let Some(before) = before.filter(is_same) {
            return before.clone();
        }
        let mut document =
            Self { location, source, parsed: Err(Vec::new()), linked: LinkedFiles::default() };
        document.parsed = document.parse(limits).map(Arc::new);
        document
    }

    pub(super) fn parse(&mut self, limits: &Limits) -> Result<T, Vec<Diagnostic>> {
        let file = self.location.label();
        let text = self.source.as_ref().map_err(|why| vec![Diagnostic::error(&file, why)])?;
        let mut value: T = parse(text).map_err(|error| {
            // A newer file fails on some new field, and its version is the real cause.
            let mut errors = ValidationErrors::default();
            if let Ok(version) = Outline::new(text).find("version").0.parse() {
                errors.version(version, T::VERSION);
            }
            if errors.0.is_empty() { vec![refusal(&file, text, error)] } else { self.place(errors) }
        })?;
        self.linked = LinkedFiles::default();
        let mut errors = value.link(&self.location.parent(), limits, &mut self.linked);
        if errors.0.is_empty() {
            errors = value.validate(limits);
        }
        errors.0.iter_mut().for_each(|flaw| flaw.path = value.own_path(&flaw.path));
        let problems = self.place(errors);
        if problems.is_empty() { Ok(value) } else { Err(problems) }
    }

    /// With this text in place of the one on disk.
    pub fn redrafted(&self, text: &Arc<str>) -> Self {
        Self::of_text(self.location.clone(), text.clone())
    }

    /// As it would be if the file at `location` had this text.
    pub fn of_text(location: Location, text: Arc<str>) -> Self {
        let mut draft = Self {
            location,
            source: Ok(text),
            parsed: Err(Vec::new()),
            linked: LinkedFiles::default(),
        };
        draft.parsed = draft.parse(&Limits::default()).map(Arc::new);
        draft
    }

    /// Gives each flaw its line.
    pub fn place(&self, errors: ValidationErrors) -> Vec<Diagnostic> {
        let (file, text) = (self.location.label(), self.source.as_deref().unwrap_or_default());
        let more = errors.0.len().saturating_sub(MAX_FLAWS);
        let mut outline = Outline::new(text);
        let placed = errors.0.into_iter().take(MAX_FLAWS).map(|flaw| {
            let (line, column) = outline.place(&flaw.path);
            Diagnostic::error(&file, flaw.message).with_help(flaw.help).at(text, line, Some(column))
        });
        let rest =
            (more > 0).then(|| Diagnostic::error(&file, format!("and {more} more problems")));
        placed.chain(rest).collect()
    }

    /// What the designer should know of the files that it links to.
    pub fn notes(&self) -> Vec<Diagnostic> {
        let placed = self.place(self.linked.notes.clone()).into_iter();
        placed.map(|note| note.with_severity(Severity::Note)).collect()
    }

    pub fn problems(&self) -> &[Diagnostic] {
        self.parsed.as_ref().err().map_or(&[], Vec::as_slice)
    }
}

impl Document<Level> {
    /// What is badly placed in it, and the notes on its source. It plays all the same.
    pub fn remarks(&self) -> Vec<Diagnostic> {
        let Ok(level) = &self.parsed else { return Vec::new() };
        let mut errors = placement_errors(&Terrain::new(level.clone()));
        let mut beyond = beyond_the_edge(level);
        for errors in [&mut errors, &mut beyond] {
            errors.0.iter_mut().for_each(|flaw| flaw.path = level.own_path(&flaw.path));
            // Another editor's things are placed for another game's bodies.
            errors.0.retain(|flaw| flaw.path != "source");
        }
        let beyond = self.place(beyond).into_iter().map(|note| note.with_severity(Severity::Note));
        self.place(errors).into_iter().chain(beyond).chain(self.notes()).collect()
    }
}

/// RON as designers write it, with no `Some(...)`.
pub fn parse<T: DeserializeOwned>(text: &str) -> Result<T, SpannedError> {
    ron::Options::default().with_default_extension(Extensions::IMPLICIT_SOME).from_str(text)
}

/// Whether a RON file is a level and not a scenario: it is in a `levels` folder, or it has a field
/// that only levels have.
pub fn is_level(location: &Location, text: &str) -> bool {
    let mut outline = Outline::new(text);
    let mut has = |fields: &[&str]| fields.iter().any(|field| outline.find(field).1);
    !has(&["level", "enemies", "player"])
        && (has(&["view", "walls", "nodes", "source"])
            || is_named(location.parent().path(), "levels"))
}

fn refusal(file: &str, text: &str, SpannedError { code, span }: SpannedError) -> Diagnostic {
    use ron::Error as Is;
    let (mut message, mut help) = (code.to_string(), None);
    let mut at = span.start;
    match &code {
        _ if text.trim().is_empty() => message = "this file is empty".to_owned(),
        Is::NoSuchStructField { expected, found, outer } => {
            message = format!("`{found}` is not a field of {}", subject(outer.as_deref()));
            help = match (outer.as_deref(), found.as_str()) {
                (Some("Scenario"), "view" | "walls") => {
                    Some("that belongs in a level, which a scenario names with `level`".to_owned())
                }
                _ => did_you_mean(found, *expected),
            };
        }
        Is::NoSuchEnumVariant { expected, found, outer } => {
            message = format!("`{found}` is not {}", subject(outer.as_deref()));
            help = did_you_mean(found, *expected);
        }
        Is::MissingStructField { field, outer } => {
            message = format!("{} needs `{field}`", subject(outer.as_deref()));
        }
        Is::DuplicateStructField { field, .. } => message = format!("`{field}` is given twice"),
        Is::ExpectedNamedStructLike(name) => {
            message = format!("expected `(` to open {}", subject(Some(name)));
            at = span.end;
        }
        Is::InvalidEscape(_) => (help, at) = (Some(BACKSLASH_HELP.to_owned()), span.end),
        _ => at = span.end,
    }
    let help =
        help.or_else(|| syntax_help(&code, text.lines().nth(at.line - 1)?).map(str::to_owned));
    let line = at.line.clamp(1, text.lines().count().max(1));
    Diagnostic::error(file, message).with_help(help).at(text, line as u32, Some(at.col as u32))
}

fn syntax_help(error: &ron::Error, line: &str) -> Option<&'static str> {
    use ron::Error as Is;
    Some(match error {
        _ if line.trim_start().starts_with("--") || line.trim_start().starts_with('#') => {
            "a comment starts with `//`"
        }
        Is::ExpectedStructLike | Is::ExpectedNamedStructLike(_) => {
            "it takes parentheses, even with nothing in them"
        }
        Is::ExpectedString => "put text in double quotes",
        Is::ExpectedFloat => "write a plain number, and a point as `(1, 2)`",
        Is::ExpectedComma | Is::ExpectedStructLikeEnd | Is::ExpectedArrayEnd | Is::Eof => {
            "look just before this for a missing comma, or a bracket that is not closed"
        }
        _ => return None,
    })
}

/// What the manual calls a Rust type.
fn subject(name: Option<&str>) -> String {
    match name.unwrap_or("value") {
        "Actor" => "a body".to_owned(),
        "Key" => "a timeline entry".to_owned(),
        "Cue" => "a schedule entry".to_owned(),
        "EventWord" => "an event".to_owned(),
        "ActionWord" => "an action".to_owned(),
        "FunctionWord" => "a function".to_owned(),
        "LevelSource" => "a source".to_owned(),
        "Area" => "an area".to_owned(),
        "Bounds" => "a rectangle of `bounds`".to_owned(),
        "HandLink" => "a link".to_owned(),
        "Vec2" => "a pair such as (1, 2)".to_owned(),
        name => format!("a {}", name.to_lowercase()),
    }
}
