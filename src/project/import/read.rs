//! Tells which editor wrote a map, and hands the map to that editor's reader.

use std::path::Path;

use super::{
    error::ImportError,
    file_reader::{MapFileReader, ReadOptions},
    ldtk,
    raw::RawLevel,
    tiled,
};
use crate::{
    api::Limits,
    level::LevelSource,
    project::{LinkedFiles, Location, spelling::has_extension},
};

/// Returns whether `path` has the extension of an LDtk project, a Tiled map or a Tiled world.
pub fn is_importable(path: &Path) -> bool {
    has_extension(path, &["ldtk", "tmx", "tmj", "json", "world"])
}

/// Reads the map that `source` names. The paths in `source` are relative to `folder`, and its roles are not used.
///
/// Every file that is opened is added to `linked`, even if the map then fails, so that a caller can watch for a fix.
///
/// # Errors
/// If a file is missing, malformed or past a limit, or does not have the level that `source` asks for.
pub fn read(
    source: &LevelSource,
    folder: &Location,
    limits: &Limits,
    linked: &mut LinkedFiles,
    options: ReadOptions,
) -> Result<RawLevel, ImportError> {
    let file = folder.join(&source.file);
    let mut reader = MapFileReader::new(limits, linked, options);
    let text = reader.read(&file).map_err(ImportError::in_map)?;
    let wrong_file = |reason: &str| ImportError::in_map(format!("{} {reason}", file.label()));
    if has_extension(file.path(), &["ldtkl"]) {
        return Err(wrong_file(
            "is one level of an LDtk project: import the .ldtk file, with --level",
        ));
    }

    // Both editors can write a `.json` file, so the content decides.
    let is_json = text.trim_start().starts_with('{');
    let is_ldtk =
        has_extension(file.path(), &["ldtk"]) || (is_json && text.contains("\"jsonVersion\""));
    let is_other_json = is_json
        && has_extension(file.path(), &["json", "tsj", "tj", "tiled-project"])
        && !text.contains("\"layers\"");

    let mut raw = RawLevel::new(options.with_art);
    if is_ldtk {
        ldtk::read(&file, &text, source, &mut reader, &mut raw)?;
    } else if is_other_json {
        return Err(wrong_file("is neither a Tiled map nor an LDtk project"));
    } else {
        tiled::read(&file, &text, source, folder, &mut reader, &mut raw)?;
    }
    Ok(raw)
}
