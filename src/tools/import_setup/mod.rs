//! Sets up an import: a level that links to an LDtk or Tiled file, and a scenario to play it in.

mod level_text;
mod plan;
mod request;
mod rescale;
mod scenario;

use std::{
    fs,
    io::{self, Write},
    path::Path,
};

pub(crate) use plan::{ImportOutcome, ImportPlan};
pub(crate) use request::ImportRequest;

use lurcher::project::Location;

fn write_new(path: &Path, text: &str) -> io::Result<()> {
    fs::create_dir_all(Location::disk(path).parent().path())?;
    fs::File::create_new(path)?.write_all(text.as_bytes())
}

/// The path of `file` from `folder`, which need not exist yet.
fn relative(file: &Path, folder: &Path) -> io::Result<String> {
    let real = |path: &Path| {
        let whole = std::path::absolute(path)?;
        let there = whole.ancestors().find(|part| part.exists()).unwrap_or(&whole);
        io::Result::Ok(there.canonicalize()?.join(whole.strip_prefix(there).unwrap_or(path)))
    };
    let (file, folder) = (real(file)?, real(folder)?);
    Ok(Location::disk(pathdiff::diff_paths(&file, folder).unwrap_or(file)).label())
}
