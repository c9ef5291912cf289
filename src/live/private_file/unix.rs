//! Private files by way of their mode.

use std::{
    fs::{DirBuilder, File},
    io,
    os::unix::fs::{DirBuilderExt, OpenOptionsExt},
    path::Path,
};

/// Makes a folder and those that lead to it, unless they exist.
pub fn create_folder(folder: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).recursive(true).create(folder)
}

/// Makes a file that must not exist yet, and opens it for reading and writing.
pub fn create(path: &Path) -> io::Result<File> {
    File::options().mode(0o600).read(true).write(true).create_new(true).open(path)
}
