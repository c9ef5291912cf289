//! Creates files, and finds the relative paths by which they name each other.

use std::{
    fs,
    io::{self, Write},
    path::{Path, PathBuf},
};

use lurcher::project::Location;

/// Writes a file and any folders above it. It fails rather than replace a file.
pub(super) fn write_new(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(Location::disk(path).parent().path())?;
    fs::File::create_new(path)?.write_all(text.as_bytes())
}

/// Returns the path of `file` from `folder`, with forward slashes. Neither needs to exist yet.
pub(super) fn relative_path(file: &Path, folder: &Path) -> io::Result<String> {
    let file = canonicalize_existing_part(file)?;
    let folder = canonicalize_existing_part(folder)?;
    Ok(Location::disk(pathdiff::diff_paths(&file, folder).unwrap_or(file)).label())
}

/// Makes a path absolute, and resolves the links in as much of it as exists.
fn canonicalize_existing_part(path: &Path) -> io::Result<PathBuf> {
    let absolute = std::path::absolute(path)?;
    let existing = absolute.ancestors().find(|part| part.exists()).unwrap_or(&absolute);
    Ok(dunce::canonicalize(existing)?.join(absolute.strip_prefix(existing).unwrap_or(path)))
}
