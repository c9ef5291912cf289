//! A problem with a place.

use std::fmt;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use serde::{Deserialize, Serialize};

use crate::body_id::BodyId;

/// Longer source lines are not quoted.
const MAX_EXCERPT_BYTES: usize = 400;

/// How much a diagnostic matters.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    /// A file did not load, or an enemy is parked.
    Error,
    /// Something changed that the designer should know of, such as memory reset by a reload.
    Note,
    /// A script called `print`.
    Print,
}

/// Something to tell the designer. `Display` shows it with its place and source line.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// How much it matters.
    pub severity: Severity,
    /// The file that it is about.
    pub file: String,
    /// The line, counted from 1.
    pub line: Option<u32>,
    /// The column in characters, counted from 1.
    pub column: Option<u32>,
    /// The cause.
    pub message: String,
    /// What to do next.
    pub help: Option<String>,
    /// The enemy that was running.
    pub enemy: Option<BodyId>,
    excerpt: Option<String>,
}

/// For text with a backslash that was meant as part of a path.
pub(crate) const BACKSLASH_HELP: &str = "in quotes, a single backslash starts an escape: write a path with `/`, or double each backslash";

/// The same, for a path in which an escape such as `\r` has taken the place of a folder's first letter.
pub fn backslash_help(path: &str) -> Option<String> {
    path.contains(char::is_control).then(|| BACKSLASH_HELP.to_owned())
}

impl Diagnostic {
    pub fn new(severity: Severity, file: &str, message: impl Into<String>) -> Self {
        Self {
            severity,
            file: file.to_owned(),
            line: None,
            column: None,
            message: message.into(),
            help: None,
            enemy: None,
            excerpt: None,
        }
    }

    pub fn error(file: &str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, file, message)
    }

    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    pub(crate) fn about(mut self, enemy: BodyId) -> Self {
        self.enemy = Some(enemy);
        self
    }

    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }

    /// Places it in `source`. With no column, it points at the name that the message quotes.
    pub fn at(mut self, source: &str, line: u32, column: Option<u32>) -> Self {
        let text = source.lines().nth((line as usize).saturating_sub(1));
        let text = text.filter(|text| text.len() <= MAX_EXCERPT_BYTES);
        self.line = Some(line);
        self.column = column.or_else(|| column_of(self.message.split('`').nth(1)?, text?));
        self.excerpt = text.map(str::to_owned);
        self
    }

    /// Whether the two say the same of the same place, whichever enemies they are about.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.severity, &self.file, self.line, &self.message)
            == (other.severity, &other.file, other.line, &other.message)
    }

    /// `file:line`, or the file alone.
    pub fn place(&self) -> String {
        self.line.map_or_else(|| self.file.clone(), |line| format!("{}:{line}", self.file))
    }
}

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// The column at which `name` first stands as a whole word.
fn column_of(name: &str, text: &str) -> Option<u32> {
    let (start, _) = text.match_indices(name).find(|(start, _)| {
        !text[..*start].ends_with(is_word) && !text[start + name.len()..].starts_with(is_word)
    })?;
    Some(text[..start].chars().count() as u32 + 1)
}

/// The bytes to underline: the word at `column`, or else the whole line without its indent.
fn underline(text: &str, column: Option<u32>) -> std::ops::Range<usize> {
    let at = column.and_then(|column| text.char_indices().nth((column as usize).saturating_sub(1)));
    let Some((start, first)) = at else {
        return text.len() - text.trim_start().len()..text.len();
    };
    let rest = start + first.len_utf8();
    start..text[rest..].find(|c| !is_word(c)).map_or(text.len(), |length| rest + length)
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = match self.severity {
            Severity::Error => Level::ERROR,
            Severity::Note => Level::NOTE,
            Severity::Print => Level::INFO,
        };
        let mut group = Group::with_title(level.primary_title(&self.message));
        group = match (self.line, &self.excerpt) {
            (Some(line), Some(text)) => group.element(
                Snippet::source(text)
                    .path(&self.file)
                    .line_start(line as usize)
                    .annotation(AnnotationKind::Primary.span(underline(text, self.column))),
            ),
            (Some(line), None) => group.element(Origin::path(&self.file).line(line as usize)),
            (None, _) => group.element(Origin::path(&self.file)),
        };
        if let Some(help) = &self.help {
            group = group.element(Level::HELP.message(help));
        }
        f.write_str(&Renderer::plain().render(&[group]))
    }
}

impl Diagnostic {
    /// The message and the help, on one line.
    pub fn told(&self) -> String {
        self.help.iter().fold(self.message.clone(), |message, help| format!("{message}; {help}"))
    }
}

impl std::error::Error for Diagnostic {}

/// Help for a name that is not among `choices`: the nearest if one is near, and the whole list.
pub(crate) fn one_of(name: &str, choices: &[String]) -> Option<String> {
    const MAX_LISTED: usize = 60;
    let near = did_you_mean(name, choices)
        .filter(|help| help.starts_with("did"))
        .map(|near| near + " Or ");
    let quoted: Vec<_> =
        choices.iter().take(MAX_LISTED).map(|choice| format!("`{choice}`")).collect();
    let more = if choices.len() > MAX_LISTED { ", and more" } else { "" };
    (!quoted.is_empty())
        .then(|| format!("{}choose from {}{more}", near.unwrap_or_default(), quoted.join(", ")))
}

/// Help for a name that is not among `choices`: the nearest if one is near, or else a short list.
pub fn did_you_mean<S: AsRef<str>>(
    name: &str,
    choices: impl IntoIterator<Item = S>,
) -> Option<String> {
    const MAX_LISTED: usize = 12;
    let choices: Vec<S> = choices.into_iter().collect();
    if let Some(nearest) = nearest_name(name, &choices) {
        let differs_in_case = comparable(nearest) == comparable(name);
        let case = if differs_in_case { ", in that letter case" } else { "" };
        return Some(format!("did you mean `{nearest}`{case}?"));
    } else if choices.is_empty() {
        return None;
    }
    let quoted = choices.iter().map(|choice| format!("`{}`", choice.as_ref()));
    (choices.len() <= MAX_LISTED)
        .then(|| format!("choose from {}", quoted.collect::<Vec<_>>().join(", ")))
}

fn comparable(name: &str) -> String {
    const MAX_COMPARED_CHARS: usize = 64;
    name.chars().take(MAX_COMPARED_CHARS).collect::<String>().to_lowercase()
}

/// The choice that `name` looks like a misspelling of, if there is one.
pub(crate) fn nearest_name<'a>(name: &str, choices: &'a [impl AsRef<str>]) -> Option<&'a str> {
    let name = comparable(name);
    let (distance, nearest) = (choices.iter().map(AsRef::as_ref))
        .map(|choice| (strsim::osa_distance(&name, &comparable(choice)), choice))
        .min()?;
    (distance <= name.chars().count().div_ceil(3)).then_some(nearest)
}
