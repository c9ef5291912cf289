//! Names, lists and reads files, whether they are on disk, built into the program, or only in memory.

use std::{
    fs::File,
    io::{self, Read},
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use include_dir::{Dir, DirEntry, include_dir};
use walkdir::WalkDir;

use super::spelling::{case_insensitive_matches, has_extension, is_named, resolve_path};
use crate::{
    api::{Limits, Scripts, SourceText},
    diagnostic::Diagnostic,
};

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static CONTENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/content");

/// The path of a project's vocabulary, from the folder that holds `scripts`.
const VOCABULARY: &str = "content/game.ron";

/// The path of a project's attacks, from the same folder.
const ATTACKS: &str = "content/attacks.ron";
/// Listing stops here, so that a wrong folder, such as a whole disk, is refused quickly.
const MAX_ENTRIES: usize = 100_000;

/// A file or a folder, which need not exist.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Location {
    /// A path on disk, either absolute or from the working folder.
    Disk(PathBuf),
    /// One of the examples that are compiled into Lurcher. Its path starts with `scripts` or `content`.
    BuiltIn(PathBuf),
    /// A file that is on no disk, such as a script from a recording, with its label and its text.
    InMemory(PathBuf, InMemoryText),
}

/// The text of a [`Location::InMemory`].
///
/// All such texts compare as equal, so that a file keeps its identity when its text is edited.
#[derive(Clone, Debug)]
pub struct InMemoryText(Arc<str>);

impl PartialEq for InMemoryText {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for InMemoryText {}

impl PartialOrd for InMemoryText {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for InMemoryText {
    fn cmp(&self, _: &Self) -> std::cmp::Ordering {
        std::cmp::Ordering::Equal
    }
}

impl std::hash::Hash for InMemoryText {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Location {
    /// Makes a file that exists only in memory. Diagnostics call it `label`.
    pub fn in_memory(label: &str, text: &str) -> Self {
        Self::InMemory(label.into(), InMemoryText(text.into()))
    }

    /// Names a path on disk, without any `.` parts. The empty path is the working folder.
    pub fn disk(path: impl AsRef<Path>) -> Self {
        Self::Disk(path.as_ref().components().filter(|part| *part != Component::CurDir).collect())
    }

    /// Names an absolute path on disk, relative to the working folder if it lies within that folder.
    pub fn relative_to_working_folder(path: impl AsRef<Path>) -> Self {
        let path = path.as_ref();
        let working_folder = dunce::canonicalize(".").unwrap_or_default();
        Self::disk(path.strip_prefix(working_folder).unwrap_or(path))
    }

    /// Returns the absolute location with links resolved, by which to tell whether two locations are one file.
    ///
    /// A location that does not exist on disk is returned as it is.
    pub fn canonical(&self) -> Self {
        self.on_disk()
            .and_then(|path| dunce::canonicalize(path).ok())
            .map_or(self.clone(), Self::Disk)
    }

    /// Names a built-in file or folder, such as `scripts/hunter.lua`.
    pub fn built_in(path: &str) -> Self {
        Self::BuiltIn(path.into())
    }

    /// Returns the path, which means something to the file system only for a location on disk.
    pub fn path(&self) -> &Path {
        match self {
            Self::Disk(path) if path.as_os_str().is_empty() => Path::new("."),
            Self::Disk(path) | Self::BuiltIn(path) | Self::InMemory(path, _) => path,
        }
    }

    /// Returns the path, unless the location is built in or in memory.
    pub fn on_disk(&self) -> Option<&Path> {
        matches!(self, Self::Disk(_)).then(|| self.path())
    }

    /// Returns the name that diagnostics show, which has forward slashes on every system.
    pub fn label(&self) -> String {
        match self {
            Self::Disk(_) | Self::InMemory(..) => slash_separated(self.path()),
            Self::BuiltIn(path) => format!("<built-in>/{}", slash_separated(path)),
        }
    }

    /// Returns the file's name without its folder and its extension.
    pub fn stem(&self) -> String {
        self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// Returns the location at `relative` from this folder.
    ///
    /// On every system, `relative` may use either slash, and on disk it may be in any letter case.
    pub fn join(&self, relative: &str) -> Self {
        let path = self.path().join(relative.replace('\\', "/"));
        match self {
            Self::Disk(_) => Self::disk(resolve_path(path)),
            Self::BuiltIn(_) => Self::BuiltIn(path),
            Self::InMemory(..) => Self::in_memory(&slash_separated(&path), ""),
        }
    }

    /// Returns the folder that holds this location. A path with no parent, such as `/`, is its own.
    pub fn parent(&self) -> Self {
        let parent = self.path().parent().unwrap_or(self.path());
        match self {
            Self::Disk(_) => Self::disk(parent),
            Self::BuiltIn(_) => Self::BuiltIn(parent.into()),
            Self::InMemory(..) => Self::in_memory(&slash_separated(parent), ""),
        }
    }

    /// Returns the file's text, without any byte-order mark.
    ///
    /// # Errors
    /// With a message for the designer, if the file cannot be read, is not UTF-8, or is on disk and longer than
    /// `max_bytes`.
    pub fn read(&self, max_bytes: usize) -> SourceText {
        let bytes = match self {
            Self::InMemory(_, InMemoryText(text)) => return Ok(text.clone()),
            Self::Disk(_) => read_bytes(self.path(), max_bytes),
            Self::BuiltIn(path) => read_built_in(path),
        };
        decode(&bytes.map_err(|error| self.describe_read_error(&error, max_bytes))?)
    }

    /// Returns the contents of a binary file, such as an image. It always looks on disk.
    ///
    /// # Errors
    /// With a message for the designer, if the file cannot be read or is longer than `max_bytes`.
    pub fn read_bytes(&self, max_bytes: usize) -> Result<Vec<u8>, String> {
        read_bytes(self.path(), max_bytes)
            .map_err(|error| self.describe_read_error(&error, max_bytes))
    }

    fn describe_read_error(&self, error: &io::Error, max_bytes: usize) -> String {
        match error.kind() {
            io::ErrorKind::FileTooLarge => {
                format!("this file is past the limit of {}", Limits::size_text(max_bytes))
            }
            io::ErrorKind::NotFound => {
                let candidates = self.on_disk().map(case_insensitive_matches).unwrap_or_default();
                if let [one, other, ..] = &candidates[..] {
                    format!("both {one} and {other} have this name, in another letter case")
                } else {
                    "there is no such file".to_owned()
                }
            }
            _ => format!("this file cannot be read: {error}"),
        }
    }

    /// Returns the sorted paths, relative to this folder, of the files at any depth that `is_wanted` accepts.
    ///
    /// Hidden files, editors' lock files and build output are left out.
    ///
    /// # Errors
    /// If the folder cannot be read, or has more than 100,000 entries.
    pub fn list(&self, is_wanted: impl Fn(&str) -> bool) -> Result<Vec<String>, Diagnostic> {
        let relative = |path: &Path| path.strip_prefix(self.path()).ok().map(slash_separated);
        let mut paths: Vec<String> = match self {
            Self::BuiltIn(_) => {
                built_in_files().iter().filter_map(|(path, _)| relative(path)).collect()
            }
            Self::InMemory(..) => Vec::new(),
            Self::Disk(_) => self.walk()?.iter().filter_map(|path| relative(path)).collect(),
        };
        paths.retain(|path| is_wanted(path));
        paths.sort();
        Ok(paths)
    }

    /// Returns every file under this folder on disk, but for hidden ones and those in caches such as `target`.
    fn walk(&self) -> Result<Vec<PathBuf>, Diagnostic> {
        let folder_error = |message: String| Diagnostic::error(&self.label(), message);
        std::fs::read_dir(self.path())
            .map_err(|error| folder_error(format!("this folder cannot be read: {error}")))?;
        let entries = WalkDir::new(self.path()).min_depth(1).follow_links(true).into_iter();
        let entries = entries.filter_entry(|entry| {
            let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
            !is_hidden(entry.path()) && !is_cache
        });

        let mut files = Vec::new();
        for (count, entry) in entries.enumerate() {
            if count == MAX_ENTRIES {
                let limit = Limits::count_text(MAX_ENTRIES);
                return Err(folder_error(format!(
                    "this folder is past the limit of {limit} files"
                )));
            }
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry.into_path()),
                // An entry such as a dead link is listed, so that reading it can report what is wrong.
                Err(error) => {
                    files.extend(error.path().filter(|at| !is_hidden(at)).map(Into::into))
                }
            }
        }
        Ok(files)
    }

    /// Returns where the vocabulary for this scripts folder belongs: `content/game.ron`, beside the folder.
    pub fn project_vocabulary(&self) -> Self {
        self.project().join(VOCABULARY)
    }

    /// Returns where the attacks for this scripts folder belong: `content/attacks.ron`, beside the folder.
    pub fn project_attacks(&self) -> Self {
        self.project().join(ATTACKS)
    }

    /// Returns the folder that holds this scripts folder.
    fn project(&self) -> Self {
        if self.path().file_name().is_some() { self.parent() } else { self.join("..") }
    }

    /// Returns whether something is at this location on disk.
    pub fn is_on_disk(&self) -> bool {
        self.on_disk().is_some_and(Path::exists)
    }

    /// Returns the vocabulary that applies to this scripts folder: the project's if it exists, or else
    /// the built-in one.
    pub fn vocabulary(&self) -> Self {
        let in_project = self.project_vocabulary();
        if in_project.is_on_disk() { in_project } else { Self::built_in(VOCABULARY) }
    }

    /// Returns whether the file is called `game.ron`, in any letter case.
    pub fn is_vocabulary(&self) -> bool {
        is_named(self.path(), "game.ron")
    }

    /// Returns whether the file is `attacks.ron` in a folder called `content`, in any letter case.
    pub fn is_attacks(&self) -> bool {
        is_named(self.path(), "attacks.ron")
            && is_named(self.parent().canonical().path(), "content")
    }
}

/// Converts a file's bytes to text, without any byte-order mark.
pub(super) fn decode(bytes: &[u8]) -> SourceText {
    match encoding_rs::UTF_8.decode(bytes) {
        // UTF-16 with no byte-order mark passes for UTF-8, but has a NUL after each letter.
        (text, _, false) if !text.contains('\0') => Ok(text.into()),
        _ => Err("this file is in another encoding: save this as UTF-8".to_owned()),
    }
}

/// Returns whether `path` ends in `.lua` or `.luau`, and is not a `.d.luau` file of type definitions.
pub fn is_script(path: &str) -> bool {
    Scripts::name_of(path).is_some() && !path.to_ascii_lowercase().ends_with(".d.luau")
}

/// Returns whether `path` ends in `.ron`, in any letter case.
pub fn is_ron(path: &str) -> bool {
    has_extension(path, &["ron"])
}

/// Returns whether the file is named as hidden files and editors' lock files are.
pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['.', '#', '~']))
}

/// Returns the path as text with forward slashes.
pub(crate) fn slash_separated(path: &Path) -> String {
    path.to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

fn read_bytes(path: &Path, max_bytes: usize) -> io::Result<Vec<u8>> {
    // Opening a pipe would wait for a writer.
    let metadata = path.metadata()?;
    if !metadata.is_file() {
        return Err(io::Error::other("it is a folder or a device"));
    }
    let mut bytes = Vec::new();
    if metadata.len() > max_bytes as u64
        || File::open(path)?.take((max_bytes as u64).saturating_add(1)).read_to_end(&mut bytes)?
            > max_bytes
    {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}

fn read_built_in(path: &Path) -> io::Result<Vec<u8>> {
    match built_in_files().into_iter().find(|(candidate, _)| candidate == path) {
        Some((_, bytes)) => Ok(bytes.to_vec()),
        None => Err(io::ErrorKind::NotFound.into()),
    }
}

/// Returns the path and the contents of each example file that is compiled into Lurcher.
pub fn built_in_files() -> Vec<(PathBuf, &'static [u8])> {
    let mut files = Vec::new();
    for (name, folder) in [("scripts", &SCRIPTS), ("content", &CONTENT)] {
        for (path, bytes) in files_in(folder) {
            files.push((Path::new(name).join(path), bytes));
        }
    }
    files
}

/// Returns the path and the contents of each file in a compiled-in folder, but for hidden ones.
pub(crate) fn files_in(folder: &'static Dir) -> Vec<(&'static Path, &'static [u8])> {
    let visible = folder.entries().iter().filter(|entry| !is_hidden(entry.path()));
    visible
        .flat_map(|entry| match entry {
            DirEntry::Dir(inner) => files_in(inner),
            DirEntry::File(file) => vec![(file.path(), file.contents())],
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_limit_reads_a_whole_file() {
        let file = Location::disk(concat!(env!("CARGO_MANIFEST_DIR"), "/content/game.ron"));
        let expected = include_bytes!("../../content/game.ron");
        assert_eq!(file.read_bytes(usize::MAX).unwrap(), expected);
    }
}
