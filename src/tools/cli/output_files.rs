//! Opens the files that a command writes: recordings, traces and the tables of sweeps.
//!
//! A mistyped path must not destroy a user's work, so an output replaces only an earlier output of the same kind.

use std::{
    fs::{self, File},
    io::{self, BufRead, BufReader, Read},
    path::{Path, PathBuf},
};

use same_file::is_same_file;

use super::sweep_table::is_csv_heading;
use lurcher::{Diagnostic, project::spelling::has_extension, record::FILE_SIGNATURE};

/// How much of a file's first line is read to recognize the kind of the file.
const MAX_FIRST_LINE_BYTES: u64 = 1 << 20;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum OutputKind {
    Recording,
    Trace,
    SweepTable,
}

impl OutputKind {
    /// Returns what a message calls a file of this kind.
    fn name(self) -> &'static str {
        match self {
            Self::Recording => "recording",
            Self::Trace => "trace",
            Self::SweepTable => "sweep's table",
        }
    }

    fn extension(self) -> &'static str {
        match self {
            Self::Recording => "rec",
            Self::Trace => "jsonl",
            Self::SweepTable => "csv",
        }
    }

    /// Returns whether the file at `path` is empty, or starts as Lurcher starts a file of this kind.
    fn may_replace(self, path: &Path) -> io::Result<bool> {
        let mut reader = BufReader::new(File::open(path)?.take(MAX_FIRST_LINE_BYTES));
        let mut first_line = Vec::new();
        reader.read_until(b'\n', &mut first_line)?;
        if first_line.is_empty() {
            return Ok(true);
        }

        let text = String::from_utf8_lossy(&first_line);
        Ok(match self {
            Self::Recording => first_line.starts_with(FILE_SIGNATURE),
            Self::Trace => is_trace_line(&text),
            Self::SweepTable => is_csv_heading(&text),
        })
    }
}

/// Returns whether `line` starts like `{"tick":12,"bodies":{`.
fn is_trace_line(line: &str) -> bool {
    line.strip_prefix("{\"tick\":").is_some_and(|rest| {
        rest.trim_start_matches(|c: char| c.is_ascii_digit()).starts_with(",\"bodies\":{")
    })
}

/// Opens an empty file for each of `outputs` that has a path. `inputs` are the files that the command reads.
///
/// If any output is refused, no file has changed: files are emptied only after all of them have been accepted.
pub(super) fn create<const N: usize>(
    outputs: [(Option<&Path>, OutputKind); N],
    inputs: &[PathBuf],
) -> Result<[Option<File>; N], Diagnostic> {
    let mut files = [const { None }; N];
    let mut opened = Vec::new();
    let mut new_files = Vec::new();
    for ((path, kind), file) in outputs.into_iter().zip(&mut files) {
        let Some(path) = path else { continue };
        let is_new = !path.exists();
        match open_unchanged(path, kind, inputs, &opened) {
            Ok(accepted) => *file = Some(accepted),
            Err(error) => {
                for new_file in &new_files {
                    _ = fs::remove_file(new_file);
                }
                return Err(error);
            }
        }
        if is_new && let Ok(canonical) = dunce::canonicalize(path) {
            new_files.push(canonical);
        }
        opened.push((path, kind));
    }

    for (file, (path, kind)) in files.iter().flatten().zip(opened) {
        if path.is_file() {
            file.set_len(0).map_err(|error| write_error(path, kind, &error))?;
        }
    }
    Ok(files)
}

/// Checks that an output may go to `path`, and opens the file without changing what it holds. `other_outputs` are the
/// command's earlier outputs, which exist by now.
fn open_unchanged(
    path: &Path,
    kind: OutputKind,
    inputs: &[PathBuf],
    other_outputs: &[(&Path, OutputKind)],
) -> Result<File, Diagnostic> {
    let name = kind.name();
    let refuse = |message: String| {
        let help = format!("choose a new name, such as one that ends with `.{}`", kind.extension());
        Err(Diagnostic::error(&path.to_string_lossy(), message).with_help(help))
    };

    // Only a regular file needs these checks. A device or a pipe holds nothing that could be lost.
    if path.is_file() {
        let is_same = |other: &Path| other.is_file() && is_same_file(path, other).unwrap_or(false);
        if inputs.iter().any(|input| is_same(input)) {
            return refuse(format!(
                "this command reads this file, so the {name} is not written over it"
            ));
        }
        if let Some((_, other_kind)) = other_outputs.iter().find(|(other, _)| is_same(other)) {
            return refuse(format!("the {} and the {name} each need a file", other_kind.name()));
        }
        if !kind.may_replace(path).map_err(|error| write_error(path, kind, &error))? {
            return refuse(format!(
                "this file is there and is no {name}, so it is not written over"
            ));
        }
    }

    if has_extension(path, &["lua", "luau", "ron"])
        || (kind != OutputKind::Recording && has_extension(path, &["rec"]))
    {
        return refuse(format!("a {name} is not written under the name of a project's files"));
    }
    File::options()
        .write(true)
        .create(true)
        .truncate(false)
        .open(path)
        .map_err(|error| write_error(path, kind, &error))
}

/// Returns the diagnostic for an output that could not be written.
pub(super) fn write_error(path: &Path, kind: OutputKind, error: &io::Error) -> Diagnostic {
    Diagnostic::error(
        &path.to_string_lossy(),
        format!("the {} cannot be written: {error}", kind.name()),
    )
}
