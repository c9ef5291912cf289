//! The diagnostic: an error, a note or a printed line, with its place in a file.

use serde::{Deserialize, Serialize};

use crate::body_id::BodyId;

/// A source line that is longer than this is not quoted.
const MAX_EXCERPT_BYTES: usize = 400;

/// How serious a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Severity {
    /// A file did not load, or a script failed and its enemy is parked.
    Error,
    /// Something happened that the designer should know about, such as a reload that reset some
    /// memory.
    Note,
    /// A script called `print`.
    Print,
}

/// A message for the designer about a script or a data file.
///
/// `Display` shows the message as a compiler would, with its place, its source line and its help.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether this is an error, a note or a printed line.
    pub severity: Severity,
    /// The file that the message is about.
    pub file: String,
    /// The line in that file, counted from 1.
    pub line: Option<u32>,
    /// The column in that line, in characters and counted from 1.
    pub column: Option<u32>,
    /// What is wrong, or what happened.
    pub message: String,
    /// What to do about it.
    pub help: Option<String>,
    /// The enemy whose script was running, if any.
    pub enemy: Option<BodyId>,
    /// The text of the source line, if it is known and short enough to quote.
    pub(super) excerpt: Option<String>,
}

impl Diagnostic {
    /// Makes a diagnostic about the whole of `file`, with no line and no help.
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

    /// Makes an error about the whole of `file`, with no line and no help.
    pub fn error(file: &str, message: impl Into<String>) -> Self {
        Self::new(Severity::Error, file, message)
    }

    /// Sets the severity.
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    /// Sets the enemy whose script was running.
    pub(crate) fn with_enemy(mut self, enemy: BodyId) -> Self {
        self.enemy = Some(enemy);
        self
    }

    /// Sets the help, or with `None` removes it.
    pub fn with_help(mut self, help: impl Into<Option<String>>) -> Self {
        self.help = help.into();
        self
    }

    /// Places the diagnostic on a line of `source`, which is the whole text of its file. `line` and
    /// `column` count from 1.
    ///
    /// With no column, the diagnostic points at the first name that its message quotes in
    /// backticks. If `source` has no such line, or the line is over 400 bytes, the line is not
    /// quoted.
    pub fn at(mut self, source: &str, line: u32, column: Option<u32>) -> Self {
        let excerpt = source
            .lines()
            .nth((line as usize).saturating_sub(1))
            .filter(|text| text.len() <= MAX_EXCERPT_BYTES);
        let quoted_name = self.message.split('`').nth(1);
        self.line = Some(line);
        self.column = column.or_else(|| column_of(quoted_name?, excerpt?));
        self.excerpt = excerpt.map(str::to_owned);
        self
    }

    /// Returns whether the two diagnostics have the same severity, file, line and message. They may
    /// be about different enemies.
    pub fn is_duplicate_of(&self, other: &Self) -> bool {
        self.severity == other.severity
            && self.file == other.file
            && self.line == other.line
            && self.message == other.message
    }

    /// Returns `file:line`, or only the file if there is no line.
    pub fn place(&self) -> String {
        match self.line {
            Some(line) => format!("{}:{line}", self.file),
            None => self.file.clone(),
        }
    }

    /// Returns the message followed by the help, as `message; help`, without the place.
    pub fn message_with_help(&self) -> String {
        match &self.help {
            Some(help) => format!("{}; {help}", self.message),
            None => self.message.clone(),
        }
    }
}

pub(super) fn is_name_char(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Returns the column, counted from 1, at which `name` first appears in `text` as a whole word.
fn column_of(name: &str, text: &str) -> Option<u32> {
    let (start, _) = text.match_indices(name).find(|(start, _)| {
        !text[..*start].ends_with(is_name_char)
            && !text[start + name.len()..].starts_with(is_name_char)
    })?;
    Some(text[..start].chars().count() as u32 + 1)
}
