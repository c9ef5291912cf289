//! Printing results and problems, and choosing the exit code.
//!
//! A command's result goes to stdout, as text or as JSON. Problems and the log of the scripts go to stderr.

use std::{
    io::{self, Write},
    process::ExitCode,
};

use clap::Args;
use serde::Serialize;
use serde_json::json;

use lurcher::{Diagnostic, Error};

/// The result of a command that was able to run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    /// The exit code is 0.
    Passed,
    /// A script faulted, or a check found a problem. The exit code is 1.
    Failed,
}

impl Verdict {
    pub fn passed_if(has_passed: bool) -> Self {
        if has_passed { Self::Passed } else { Self::Failed }
    }
}

/// The reasons why a command could not run. The exit code is 2.
pub(super) struct CommandError {
    pub problems: Vec<Diagnostic>,
}

impl From<Diagnostic> for CommandError {
    fn from(problem: Diagnostic) -> Self {
        Self { problems: vec![problem] }
    }
}

impl From<Vec<Diagnostic>> for CommandError {
    fn from(problems: Vec<Diagnostic>) -> Self {
        Self { problems }
    }
}

impl From<Error> for CommandError {
    fn from(error: Error) -> Self {
        Diagnostic::error("lurcher", error.to_string()).into()
    }
}

#[derive(Args, Clone, Copy, Default)]
pub(super) struct OutputArgs {
    /// Prints the result as one JSON object
    #[arg(long)]
    pub json: bool,
}

impl OutputArgs {
    /// Prints a command's result: `json` if `--json` was given, and otherwise what `text` returns.
    pub fn print(self, json: &impl Serialize, text: impl FnOnce() -> String) {
        if self.json {
            print_stdout(&serde_json::to_string(json).unwrap_or_default());
        } else {
            print_stdout(&text());
        }
    }

    /// Returns the exit code for a command's result. If the command could not run, first prints why.
    pub fn finish(self, result: Result<Verdict, CommandError>) -> ExitCode {
        match result {
            Ok(Verdict::Passed) => ExitCode::SUCCESS,
            Ok(Verdict::Failed) => ExitCode::from(1),
            Err(CommandError { problems }) => {
                for problem in &problems {
                    print_diagnostic(problem);
                }
                if self.json {
                    let problems = JsonDiagnostic::list(&problems);
                    print_stdout(&json!({ "problems": problems }).to_string());
                }
                ExitCode::from(2)
            }
        }
    }
}

/// A diagnostic as `--json` prints it.
#[derive(Serialize)]
pub(super) struct JsonDiagnostic {
    pub file: String,
    pub line: Option<u32>,
    pub column: Option<u32>,
    /// The name of the enemy whose script faulted.
    pub enemy: Option<String>,
    pub message: String,
    pub help: Option<String>,
}

impl JsonDiagnostic {
    pub fn list(diagnostics: &[Diagnostic]) -> Vec<Self> {
        diagnostics.iter().map(Self::from).collect()
    }
}

impl From<&Diagnostic> for JsonDiagnostic {
    fn from(diagnostic: &Diagnostic) -> Self {
        let Diagnostic { file, line, column, message, help, .. } = diagnostic.clone();
        Self { file, line, column, enemy: None, message, help }
    }
}

/// Writes a line to stdout. A closed pipe is not an error, as it would be for `println!`.
pub(super) fn print_stdout(text: &str) {
    _ = writeln!(io::stdout(), "{}", escape_control_characters(text));
}

/// Writes a line to stderr.
pub(super) fn print_stderr(text: &str) {
    _ = writeln!(io::stderr(), "{}", escape_control_characters(text));
}

/// Writes a diagnostic to stderr, with a blank line after it.
pub(super) fn print_diagnostic(diagnostic: &Diagnostic) {
    print_stderr(&format!("{diagnostic}\n"));
}

/// Keeps text from a script or a file from sending commands to the terminal. The escapes are those of JSON, so JSON
/// output stays valid.
fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\n' && character != '\t' {
            escaped += &format!("\\u{:04x}", character as u32);
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Returns a count with its noun, such as `1 enemy` or `2 enemies`.
pub(super) fn counted(count: usize, singular: &str, plural: &str) -> String {
    let noun = if count == 1 { singular } else { plural };
    format!("{} {noun}", lurcher::Limits::count_text(count))
}

/// Widens a number for JSON by way of its shortest decimal. A plain cast would print 0.1 as 0.10000000149011612.
pub(super) fn json_number(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}
