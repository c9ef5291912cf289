//! Paths as people write them. A project from Windows or macOS, where letter case does not matter and
//! either slash will do, opens the same everywhere.

use std::{
    ffi::OsStr,
    fs,
    path::{Component, Path, PathBuf},
};

/// The path of the file or folder that `path` means, as it is spelled on disk. The parts of it that are
/// not there stay as they are, and so does one that could mean several things.
pub fn respelled(path: impl AsRef<Path>) -> PathBuf {
    let path = path.as_ref();
    if path.exists() {
        return path.to_owned();
    }
    let path = with_forward_slashes(path);
    let mut found = PathBuf::new();
    for part in path.components() {
        found.push(part);
        if matches!(part, Component::Normal(_))
            && !found.exists()
            && let [only] = &namesakes(&found)[..]
        {
            found.set_file_name(only);
        }
    }
    found
}

/// The same for a file that is to be written. Its own name stays, so that it replaces no other file.
pub fn respelled_folder(path: impl AsRef<Path>) -> PathBuf {
    let path = with_forward_slashes(path.as_ref());
    path.parent()
        .zip(path.file_name())
        .map_or(path.clone(), |(folder, name)| respelled(folder).join(name))
}

fn with_forward_slashes(path: &Path) -> PathBuf {
    match path.to_str() {
        Some(text) if std::path::MAIN_SEPARATOR == '/' => text.replace('\\', "/").into(),
        _ => path.to_owned(),
    }
}

/// The names in its folder that are its own in any letter case, in order.
pub fn namesakes(path: &Path) -> Vec<String> {
    let folder = path.parent().filter(|folder| *folder != Path::new("")).unwrap_or(Path::new("."));
    let lower = |name: &OsStr| name.to_string_lossy().to_lowercase();
    let wanted = lower(path.file_name().unwrap_or_default());
    let names = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.file_name());
    let mut names: Vec<_> = names
        .filter(|name| lower(name) == wanted)
        .filter_map(|name| name.into_string().ok())
        .collect();
    names.sort();
    names
}

/// Whether its last part is `name`, in any letter case.
pub fn is_named(path: &Path, name: &str) -> bool {
    path.file_name().is_some_and(|own| own.eq_ignore_ascii_case(name))
}

/// Whether its extension is one of these, in any letter case.
pub fn has_extension(path: impl AsRef<Path>, extensions: &[&str]) -> bool {
    path.as_ref()
        .extension()
        .is_some_and(|own| extensions.iter().any(|wanted| own.eq_ignore_ascii_case(wanted)))
}
