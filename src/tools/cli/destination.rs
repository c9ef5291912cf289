//! The files that a command writes. An output replaces only an earlier output of its own kind.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use same_file::is_same_file;

use lurcher::{Diagnostic, project::spelling::has_extension, record::FILE_SIGNATURE};

/// A kind is told by so much of a file's first line.
const MAX_HEAD_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Recording,
    Trace,
    /// Of a sweep.
    Table,
}

impl Kind {
    fn name(self) -> &'static str {
        match self {
            Self::Recording => "recording",
            Self::Trace => "trace",
            Self::Table => "sweep's table",
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Recording => "rec",
            Self::Trace => "jsonl",
            Self::Table => "csv",
        }
    }

    /// Whether the file is empty, or starts as Lurcher starts one of these.
    fn may_replace(self, path: &Path) -> io::Result<bool> {
        let mut head = Vec::new();
        BufReader::new(File::open(path)?.take(MAX_HEAD_BYTES)).read_until(b'\n', &mut head)?;
        let line = String::from_utf8_lossy(&head);
        Ok(head.is_empty()
            || match self {
                Self::Recording => head.starts_with(FILE_SIGNATURE),
                Self::Trace => line.strip_prefix("{\"tick\":").is_some_and(|rest| {
                    rest.trim_start_matches(|c: char| c.is_ascii_digit())
                        .starts_with(",\"bodies\":{")
                }),
                Self::Table => super::sweep::is_heading(&line),
            })
    }
}

/// Opens each output that is asked for, empty. If one is refused, no file has changed.
/// `inputs` are the files that the command reads.
pub(super) fn create<const N: usize>(
    outputs: [(Option<&Path>, Kind); N],
    inputs: &[PathBuf],
) -> Result<[Option<File>; N], Diagnostic> {
    let (mut files, mut claimed, mut made) = ([const { None }; N], Vec::new(), Vec::new());
    let asked = outputs
        .iter()
        .zip(&mut files)
        .filter_map(|((path, kind), file)| Some(((*path)?, *kind, file)));
    for (path, kind, file) in asked {
        let is_new = !path.exists();
        match claim(path, kind, inputs, &claimed) {
            Ok(opened) => *file = Some(opened),
            Err(refusal) => {
                made.iter().for_each(|path| _ = fs::remove_file(path));
                return Err(refusal);
            }
        }
        made.extend(path.canonicalize().ok().filter(|_| is_new));
        claimed.push((path, kind));
    }
    for (file, (path, kind)) in files.iter().flatten().zip(claimed) {
        if path.is_file() {
            file.set_len(0).map_err(|error| unwritten(path, kind, &error))?;
        }
    }
    Ok(files)
}

/// Opens it without changing it. `claimed` are the command's other outputs, which exist by now.
fn claim(
    path: &Path,
    kind: Kind,
    inputs: &[PathBuf],
    claimed: &[(&Path, Kind)],
) -> Result<File, Diagnostic> {
    let name = kind.name();
    let refuse = |message: String| {
        let help = format!("choose a new name, such as one that ends with `.{}`", kind.extension());
        Err(Diagnostic::error(&path.to_string_lossy(), message).with_help(help))
    };
    // A device or a pipe holds nothing that could be lost.
    if path.is_file() {
        let is_it = |other: &Path| other.is_file() && is_same_file(path, other).unwrap_or(false);
        if inputs.iter().any(|input| is_it(input)) {
            return refuse(format!(
                "this command reads this file, so the {name} is not written over it"
            ));
        } else if let Some((_, other)) = claimed.iter().find(|(other, _)| is_it(other)) {
            return refuse(format!("the {} and the {name} each need a file", other.name()));
        } else if !kind.may_replace(path).map_err(|error| unwritten(path, kind, &error))? {
            return refuse(format!(
                "this file is there and is no {name}, so it is not written over"
            ));
        }
    }
    if has_extension(path, &["lua", "luau", "ron"])
        || (kind != Kind::Recording && has_extension(path, &["rec"]))
    {
        return refuse(format!("a {name} is not written under the name of a project's files"));
    }
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(|error| unwritten(path, kind, &error))
}

pub(super) fn unwritten(path: &Path, kind: Kind, error: &io::Error) -> Diagnostic {
    Diagnostic::error(
        &path.to_string_lossy(),
        format!("the {} cannot be written: {error}", kind.name()),
    )
}
