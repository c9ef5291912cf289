//! Parsers for the paths on a command line, which may have backslashes or another letter case.

use std::path::PathBuf;

use clap::builder::{PathBufValueParser, TypedValueParser};

use lurcher::project::spelling::{respelled, respelled_folder};

pub(super) fn input() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(respelled)
}

/// One word is left as it is, since it may be the name of a scenario or a level.
pub(super) fn input_or_name() -> impl TypedValueParser<Value = PathBuf> {
    let is_word = |path: &PathBuf| !path.to_string_lossy().contains(['/', '\\', '.']);
    PathBufValueParser::new().map(move |path| if is_word(&path) { path } else { respelled(path) })
}

pub(super) fn output() -> impl TypedValueParser<Value = PathBuf> {
    PathBufValueParser::new().map(respelled_folder)
}
