//! Finds files whose paths were written with the other slash or in another letter case.
//!
//! On Windows, `Levels\Cave.ron` opens `levels/cave.ron`, and macOS ignores letter case too. Lurcher passes the
//! paths that people write through this module, so that a project made on those systems also opens on Linux.
//!
//! ```no_run
//! use lurcher::project::spelling::{has_extension, resolve_path};
//!
//! let path = resolve_path(r"Content\Levels\Cave.RON");
//! assert!(has_extension(&path, &["ron"]));
//! let text = std::fs::read_to_string(path)?; // Opens content/levels/cave.ron.
//! # Ok::<(), std::io::Error>(())
//! ```

use std::{
    ffi::OsStr,
    fs,
    path::{Component, Path, PathBuf},
};

/// Returns the path of the file or folder that `path` means, as it is spelled on disk.
///
/// A part of the path stays as it was written if nothing on disk matches it, or if several names do.
pub fn resolve_path(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    if path.exists() {
        return path.to_owned();
    }

    let path = with_forward_slashes(path);
    let mut resolved = PathBuf::new();
    for part in path.components() {
        resolved.push(part);
        if matches!(part, Component::Normal(_))
            && !resolved.exists()
            && let [only] = &case_insensitive_matches(&resolved)[..]
        {
            resolved.set_file_name(only);
        }
    }
    resolved
}

/// Returns the path at which to write a file, with its folder spelled as it is on disk.
///
/// The file's own name stays as it was written, so that writing `Cave.ron` never replaces `cave.ron`.
pub fn resolve_output_path(path: impl AsRef<Path>) -> PathBuf {
    let path = with_forward_slashes(path.as_ref());
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) => resolve_path(folder).join(name),
        _ => path,
    }
}

fn with_forward_slashes(path: &Path) -> PathBuf {
    match path.to_str() {
        Some(text) if std::path::MAIN_SEPARATOR == '/' => text.replace('\\', "/").into(),
        _ => path.to_owned(),
    }
}

/// Returns the sorted names in the folder of `path` that match its file name in any letter case.
pub fn case_insensitive_matches(path: &Path) -> Vec<String> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let lowercase = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let wanted = lowercase(path.file_name().unwrap_or_default());
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut names: Vec<_> = names
        .filter(|name| lowercase(name) == wanted)
        .filter_map(|name| name.into_string().ok())
        .collect();
    names.sort();
    names
}

/// Returns whether the last part of `path` is `name`, ignoring ASCII letter case.
pub fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|actual| actual.eq_ignore_ascii_case(name))
}

/// Returns whether `path` has one of `extensions`, which have no dot, ignoring ASCII letter case.
pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|actual| extensions.iter().any(|wanted| actual.eq_ignore_ascii_case(wanted)))
}
