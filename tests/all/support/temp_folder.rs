//! A temporary folder for the files of one test.

use std::{
    fs,
    path::{Path, PathBuf},
};

/// A folder that is deleted when it is dropped.
///
/// Its name has a space and a letter outside ASCII, so every test also checks that such paths work.
/// `program/runner.rs` adds the methods that run the program in it.
pub struct TempFolder(tempfile::TempDir);

impl TempFolder {
    /// Makes a folder with these files, each of which is a relative path and a text.
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::Builder::new().prefix("my gäme ").tempdir().unwrap());
        for (path, text) in files {
            folder.write(path, text);
        }
        folder
    }

    /// Returns the folder's own path.
    pub fn root(&self) -> &Path {
        self.0.path()
    }

    /// Returns the full path of a file in the folder.
    pub fn path(&self, path: &str) -> PathBuf {
        self.root().join(path)
    }

    /// Writes a file, and makes the folders that lead to it.
    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(path).parent().unwrap()).unwrap();
        fs::write(self.path(path), bytes).unwrap();
    }
}
