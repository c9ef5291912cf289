//! Opens the files of one map for the LDtk and Tiled readers, within limits.

use std::sync::Arc;

use crate::{
    api::Limits,
    project::{LinkedFiles, Location},
};

/// The most uses of names and properties in one level. Classes and templates can multiply those of a small file.
const MAX_NAMES: usize = 5_000_000;

/// The optional work that [`read`](super::read()) does. By default it does none.
#[derive(Clone, Copy, Debug, Default)]
pub struct ReadOptions {
    /// Whether to collect the map's sprites in [`RawLevel::art`](super::RawLevel::art).
    pub with_art: bool,
    /// Whether to look for a Tiled project in the map's folder and above it, if the source names none.
    pub find_tiled_project: bool,
}

/// Reads files, and lists each in `linked` so that it can be watched.
pub(super) struct MapFileReader<'a> {
    pub limits: &'a Limits,
    pub options: ReadOptions,
    linked: &'a mut LinkedFiles,
    name_count: usize,
}

impl<'a> MapFileReader<'a> {
    pub fn new(limits: &'a Limits, linked: &'a mut LinkedFiles, options: ReadOptions) -> Self {
        Self { limits, options, linked, name_count: 0 }
    }

    /// Returns the file's text. The error names the file.
    pub fn read(&mut self, file: &Location) -> Result<Arc<str>, String> {
        self.linked.read(file, self.limits).map_err(|reason| format!("{}: {reason}", file.label()))
    }

    /// Counts uses of names against the limit on them, and fails once the level is past it.
    pub fn count_names(&mut self, count: usize) -> Result<(), String> {
        self.name_count += count;
        if self.name_count <= MAX_NAMES {
            return Ok(());
        }
        Err(format!("the level is past the limit of {} names", Limits::count_text(MAX_NAMES)))
    }
}
