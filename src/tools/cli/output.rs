//! Printing results and problems, and choosing the exit code.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::Args;
use serde::Serialize;
use serde_json::json;

use lurcher::{Diagnostic, Error};

/// How a command that ran has ended.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Fine,
    /// A script faulted, or a check found a problem.
    Faulty,
}

impl Verdict {
    pub fn of(is_fine: bool) -> Self {
        if is_fine { Self::Fine } else { Self::Faulty }
    }
}

/// Why a command could not run.
pub(super) struct Failure(pub Vec<Diagnostic>);

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self(vec![problem])
    }
}

impl From<Vec<Diagnostic>> for Failure {
    fn from(problems: Vec<Diagnostic>) -> Self {
        Self(problems)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Diagnostic::error("lurcher", error.to_string()).into()
    }
}

#[derive(Args, Clone, Copy, Default)]
pub(super) struct Output {
    /// Prints the result as one JSON object
    #[arg(long)]
    json: bool,
}

impl Output {
    /// Prints a result in the form that was asked for.
    pub fn print(self, json: &impl Serialize, text: impl FnOnce() -> String) {
        match self.json {
            true => say(&serde_json::to_string(json).unwrap_or_default()),
            false => say(&text()),
        }
    }

    pub fn finish(self, result: Result<Verdict, Failure>) -> ExitCode {
        match result {
            Ok(Verdict::Fine) => ExitCode::SUCCESS,
            Ok(Verdict::Faulty) => ExitCode::from(1),
            Err(Failure(problems)) => {
                problems.iter().for_each(|problem| warn(&format!("{problem}\n")));
                if self.json {
                    let problems: Vec<_> = problems.iter().map(JsonDiagnostic::from).collect();
                    say(&json!({ "problems": problems }).to_string());
                }
                ExitCode::from(2)
            }
        }
    }
}

/// A diagnostic in JSON.
#[derive(Serialize)]
pub(super) struct JsonDiagnostic {
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    pub enemy: Option<String>,
    pub message: String,
    pub help: Option<String>,
}

impl From<&Diagnostic> for JsonDiagnostic {
    fn from(diagnostic: &Diagnostic) -> Self {
        let Diagnostic { file, line, column, message, help, .. } = diagnostic.clone();
        Self { file, line, column, enemy: None, message, help }
    }
}

/// Writes a line to stdout. A reader that has gone away is no error.
pub(super) fn say(text: &str) {
    _ = writeln!(io::stdout(), "{}", printable(text));
}

/// Writes a line to stderr.
pub(super) fn warn(text: &str) {
    _ = writeln!(io::stderr(), "{}", printable(text));
}

/// Keeps what a script or a file says from steering the terminal. The escapes are JSON's.
fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for c in text.chars() {
        match c.is_control() && c != '\n' && c != '\t' {
            true => shown += &format!("\\u{:04x}", c as u32),
            false => shown.push(c),
        }
    }
    shown
}

/// `1 enemy`, or `2 enemies`.
pub(super) fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{} {}", lurcher::Limits::count_text(count), if count == 1 { one } else { many })
}
