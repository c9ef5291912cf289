//! The other files that a document was built from, so that a change in any of them is noticed.

use std::collections::BTreeMap;

use super::location::Location;
use crate::{
    api::{Limits, SourceText},
    diagnostic::ValidationErrors,
    level::LevelSource,
};

/// The other files that a document was built from, such as a level's map and the map's tilesets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct LinkedFiles {
    /// Each file that was opened, with a hash of its text, or `None` if it could not be read.
    pub files: BTreeMap<Location, Option<u64>>,
    /// A level's `source` as it was applied, with its scale and all its roles.
    pub source: Option<LevelSource>,
    /// What the designer should know about the files. None of these stops the document from loading.
    pub(crate) notes: ValidationErrors,
}

impl LinkedFiles {
    /// Reads a file, and adds it to `files` whether or not it can be read.
    pub(crate) fn read(&mut self, file: &Location, limits: &Limits) -> SourceText {
        let source = file.read(limits.file_bytes);
        let hash = source.as_ref().ok().map(|text| xxhash_rust::xxh3::xxh3_64(text.as_bytes()));
        self.files.insert(file.clone(), hash);
        source
    }

    /// Reads every file again, and returns whether all are unchanged.
    pub(super) fn is_current(&self, limits: &Limits) -> bool {
        let mut now = Self::default();
        for file in self.files.keys() {
            _ = now.read(file, limits);
        }
        now.files == self.files
    }
}
