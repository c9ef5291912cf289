//! Parsers for the values that several subcommands take: paths and times.
//!
//! A typed path may have backslashes, or another letter case than the file on disk. The parsers correct both.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};

use lurcher::project::spelling::{resolve_output_path, resolve_path};

/// The longest time that an argument can give.
pub(super) const MAX_SECONDS: f64 = 1e6;

/// Parses the path of a file or folder to read.
pub(super) fn input_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(resolve_path)
}

/// Parses like [`input_path`], but leaves a single word as it is, since the word may name a scenario or a level.
pub(super) fn input_path_or_name() -> impl TypedValueParser<Value = PathBuf> {
    let is_word = |path: &PathBuf| !path.to_string_lossy().contains(['/', '\\', '.']);
    PathBufValueParser::new()
        .map(move |path| if is_word(&path) { path } else { resolve_path(path) })
}

/// Parses the path of a file to write. Only the letter case of its folder is corrected.
pub(super) fn output_path() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(resolve_output_path)
}

pub(super) fn seconds(text: &str) -> Result<f64, &'static str> {
    let seconds = text.parse().ok().filter(|seconds| (0.0..=MAX_SECONDS).contains(seconds));
    seconds.ok_or("give a number from 0 to 1,000,000")
}
