//! Reads the pages of the manual.

use std::{fs, path::PathBuf};

/// Returns the path and the text of the README and of each page under `docs`.
pub fn manual_pages() -> impl Iterator<Item = (PathBuf, String)> {
    let docs = fs::read_dir("docs").unwrap().map(|entry| entry.unwrap().path());
    let manual_pages = docs
        .filter(|path| path.extension().is_some_and(|end| end == "md"))
        .chain(["README.md".into()]);
    manual_pages.map(|path| (path.clone(), fs::read_to_string(path).unwrap().replace("\r\n", "\n")))
}
