//! The error of an import.

use std::fmt;

use crate::diagnostic::Problem;

/// Why a map cannot be imported.
#[derive(Debug)]
#[non_exhaustive]
pub struct ImportError {
    /// The field of the level's `source` that is to blame, such as `file`.
    pub field: &'static str,
    /// What is wrong, and perhaps how to fix it.
    pub problem: Problem,
}

impl ImportError {
    pub(super) fn new(field: &'static str, message: String, help: Option<String>) -> Self {
        Self { field, problem: Problem { message, help } }
    }

    /// Makes an error in the map itself, for which the field `file` is blamed.
    pub(super) fn in_map(message: String) -> Self {
        Self::new("file", message, None)
    }
}

impl fmt::Display for ImportError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.problem.message)
    }
}

impl std::error::Error for ImportError {}
