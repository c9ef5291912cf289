//! A file or folder, on disk or built into the program.

use std::{
    fs::File,
    io::{self, Read},
    path::{Component, Path, PathBuf},
};

use include_dir::{Dir, DirEntry, include_dir};
use walkdir::WalkDir;

use super::spelling::{has_extension, is_named, namesakes, respelled};
use crate::{
    api::{Limits, Scripts, Source},
    diagnostic::Diagnostic,
};

static SCRIPTS: Dir = include_dir!("$CARGO_MANIFEST_DIR/scripts");
static CONTENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/content");

const VOCABULARY: &str = "content/game.ron";

/// Listing stops here, so that a wrong folder, such as a whole disk, is refused quickly.
const MAX_ENTRIES: usize = 100_000;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Location {
    Disk(PathBuf),
    /// A path that starts with `scripts` or `content`.
    BuiltIn(PathBuf),
    /// A file of a recording, with its text. It is on no disk.
    InMemory(PathBuf, InMemory),
}

/// A text that takes no part in comparisons, so that a file stays itself when it is edited.
#[derive(Clone, Debug)]
pub struct InMemory(std::sync::Arc<str>);

impl PartialEq for InMemory {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for InMemory {}

impl PartialOrd for InMemory {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

impl Ord for InMemory {
    fn cmp(&self, _: &Self) -> std::cmp::Ordering {
        std::cmp::Ordering::Equal
    }
}

impl std::hash::Hash for InMemory {
    fn hash<H: std::hash::Hasher>(&self, _: &mut H) {}
}

impl Location {
    pub fn held(label: &str, text: &str) -> Self {
        Self::InMemory(label.into(), InMemory(text.into()))
    }

    pub fn disk(path: impl AsRef<Path>) -> Self {
        Self::Disk(path.as_ref().components().filter(|part| *part != Component::CurDir).collect())
    }

    /// An absolute path, named from the working folder if it lies within that.
    pub fn shortest(path: impl AsRef<Path>) -> Self {
        let (path, here) = (path.as_ref(), Path::new(".").canonicalize().unwrap_or_default());
        Self::disk(path.strip_prefix(here).unwrap_or(path))
    }

    /// The one spelling of it, by which to tell whether two are the same.
    pub fn canonical(&self) -> Self {
        self.on_disk().and_then(|path| path.canonicalize().ok()).map_or(self.clone(), Self::Disk)
    }

    pub fn built_in(path: &str) -> Self {
        Self::BuiltIn(path.into())
    }

    pub fn path(&self) -> &Path {
        match self {
            Self::Disk(path) if path.as_os_str().is_empty() => Path::new("."),
            Self::Disk(path) | Self::BuiltIn(path) | Self::InMemory(path, _) => path,
        }
    }

    pub fn on_disk(&self) -> Option<&Path> {
        matches!(self, Self::Disk(_)).then(|| self.path())
    }

    /// What diagnostics call it.
    pub fn label(&self) -> String {
        match self {
            Self::Disk(_) | Self::InMemory(..) => slashed(self.path()),
            Self::BuiltIn(path) => format!("<built-in>/{}", slashed(path)),
        }
    }

    /// Its name without its folder and extension.
    pub fn stem(&self) -> String {
        self.path().file_stem().unwrap_or_default().to_string_lossy().into_owned()
    }

    /// `relative`, as seen from inside this folder. Either slash parts it, and any letter case will do, on every system.
    pub fn join(&self, relative: &str) -> Self {
        let path = self.path().join(relative.replace('\\', "/"));
        match self {
            Self::Disk(_) => Self::disk(respelled(path)),
            Self::BuiltIn(_) => Self::BuiltIn(path),
            Self::InMemory(..) => Self::held(&slashed(&path), ""),
        }
    }

    pub fn parent(&self) -> Self {
        let parent = self.path().parent().unwrap_or(self.path());
        match self {
            Self::Disk(_) => Self::disk(parent),
            Self::BuiltIn(_) => Self::BuiltIn(parent.into()),
            Self::InMemory(..) => Self::held(&slashed(parent), ""),
        }
    }

    /// Its text, without a byte-order mark.
    pub fn read(&self, max_bytes: usize) -> Source {
        let bytes = match self {
            Self::InMemory(_, InMemory(text)) => return Ok(text.clone()),
            Self::Disk(_) => read_bytes(self.path(), max_bytes),
            Self::BuiltIn(path) => (built_in_files().into_iter())
                .find_map(|(own, bytes)| (own == *path).then(|| bytes.to_vec()))
                .ok_or_else(|| io::ErrorKind::NotFound.into()),
        };
        decode(&bytes.map_err(|error| self.unreadable(&error, max_bytes))?)
    }

    /// The contents of a file on disk that is not text.
    pub fn read_bytes(&self, max_bytes: usize) -> Result<Vec<u8>, String> {
        read_bytes(self.path(), max_bytes).map_err(|error| self.unreadable(&error, max_bytes))
    }

    fn unreadable(&self, error: &io::Error, max_bytes: usize) -> String {
        match error.kind() {
            io::ErrorKind::FileTooLarge => {
                format!("this file is past the limit of {}", Limits::size_text(max_bytes))
            }
            io::ErrorKind::NotFound => match &self.on_disk().map(namesakes).unwrap_or_default()[..]
            {
                [one, other, ..] => {
                    format!("both {one} and {other} have this name, in another letter case")
                }
                _ => "there is no such file".to_owned(),
            },
            _ => format!("this file cannot be read: {error}"),
        }
    }

    /// The paths within this folder of the files that `wanted` takes, in order. Hidden files,
    /// editors' leavings and build output are left out.
    pub fn list(&self, wanted: impl Fn(&str) -> bool) -> Result<Vec<String>, Diagnostic> {
        let within = |path: &Path| path.strip_prefix(self.path()).ok().map(slashed);
        let mut paths: Vec<String> = match self {
            Self::BuiltIn(_) => {
                built_in_files().iter().filter_map(|(path, _)| within(path)).collect()
            }
            Self::InMemory(..) => Vec::new(),
            Self::Disk(_) => self.walk()?.iter().filter_map(|path| within(path)).collect(),
        };
        paths.retain(|path| wanted(path));
        paths.sort();
        Ok(paths)
    }

    fn walk(&self) -> Result<Vec<PathBuf>, Diagnostic> {
        let refuse = |message: String| Diagnostic::error(&self.label(), message);
        std::fs::read_dir(self.path())
            .map_err(|error| refuse(format!("this folder cannot be read: {error}")))?;
        let entries = WalkDir::new(self.path()).min_depth(1).follow_links(true).into_iter();
        let entries = entries.filter_entry(|entry| {
            let is_cache = entry.file_type().is_dir() && entry.path().join("CACHEDIR.TAG").exists();
            !is_hidden(entry.path()) && !is_cache
        });
        let mut files = Vec::new();
        for (count, entry) in entries.enumerate() {
            if count == MAX_ENTRIES {
                let most = Limits::count_text(MAX_ENTRIES);
                return Err(refuse(format!("this folder is past the limit of {most} files")));
            }
            match entry {
                Ok(entry) if entry.file_type().is_dir() => {}
                Ok(entry) => files.push(entry.into_path()),
                // Such as a dead link. If it is named like a script, reading it says what is wrong.
                Err(error) => {
                    files.extend(error.path().filter(|at| !is_hidden(at)).map(Into::into))
                }
            }
        }
        Ok(files)
    }

    /// Where the vocabulary of the scripts in this folder would be.
    pub fn own_vocabulary(&self) -> Self {
        let project =
            if self.path().file_name().is_some() { self.parent() } else { self.join("..") };
        project.join(VOCABULARY)
    }

    /// That, or the built-in one if there is none.
    pub fn vocabulary(&self) -> Self {
        Some(self.own_vocabulary())
            .filter(|own| own.on_disk().is_some_and(Path::exists))
            .unwrap_or(Self::built_in(VOCABULARY))
    }

    pub fn is_vocabulary(&self) -> bool {
        is_named(self.path(), "game.ron")
    }

    /// The scripts in this folder, with their vocabulary.
    pub fn scripts(&self, limits: &Limits) -> Result<Scripts, Diagnostic> {
        let mut scripts = Scripts::in_folder(&self.label());
        scripts.vocabulary = super::Document::read(self.vocabulary(), limits, None).parsed;
        for path in self.list(is_script)? {
            let source = self.join(&path).read(limits.script_bytes);
            scripts.insert(path, source);
        }
        Ok(scripts)
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Source {
    match encoding_rs::UTF_8.decode(bytes) {
        // UTF-16 with no mark decodes, but with a NUL after each letter.
        (text, _, false) if !text.contains('\0') => Ok(text.into()),
        _ => Err("this file is in another encoding: save this as UTF-8".to_owned()),
    }
}

pub fn is_script(path: &str) -> bool {
    Scripts::name_of(path).is_some() && !path.to_ascii_lowercase().ends_with(".d.luau")
}

pub fn is_ron(path: &str) -> bool {
    has_extension(path, &["ron"])
}

/// Whether it is named as hidden files and editors' locks are.
pub(crate) fn is_hidden(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name.to_string_lossy().starts_with(['.', '#', '~']))
}

pub(crate) fn slashed(path: &Path) -> String {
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
        || File::open(path)?.take(max_bytes as u64 + 1).read_to_end(&mut bytes)? > max_bytes
    {
        return Err(io::ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}

/// Each built-in file's path and contents.
pub fn built_in_files() -> Vec<(PathBuf, &'static [u8])> {
    let within = |(top, folder): (&'static str, &'static Dir)| {
        files_in(folder).into_iter().map(move |(path, bytes)| (Path::new(top).join(path), bytes))
    };
    [("scripts", &SCRIPTS), ("content", &CONTENT)].into_iter().flat_map(within).collect()
}

/// The path and the contents of each file in a folder that is compiled in, hidden ones aside.
pub(crate) fn files_in(folder: &'static Dir) -> Vec<(&'static Path, &'static [u8])> {
    let shown = folder.entries().iter().filter(|entry| !is_hidden(entry.path()));
    shown
        .flat_map(|entry| match entry {
            DirEntry::Dir(inner) => files_in(inner),
            DirEntry::File(file) => vec![(file.path(), file.contents())],
        })
        .collect()
}
