//! Builds Luau, and tells the library which build it is, for its recordings.

mod luau;

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::Path,
};

/// Line by line, so that a checkout with other line endings is the same source.
fn hash_folder(folder: &Path, hasher: &mut DefaultHasher) -> io::Result<()> {
    let mut paths =
        fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    paths.sort();
    for path in paths {
        if path.is_dir() {
            hash_folder(&path, hasher)?;
        } else if path.extension().is_some_and(|extension| extension == "rs") && path.is_file() {
            fs::read_to_string(&path)?.lines().for_each(|line| line.hash(hasher));
        }
    }
    Ok(())
}

fn main() -> io::Result<()> {
    // The scripts and the content are built into the program too.
    for folder in ["build", "src", "scripts", "content"] {
        println!("cargo::rerun-if-changed={folder}");
    }
    luau::build_and_link()?;

    let mut hasher = DefaultHasher::new();
    hash_folder(Path::new("src"), &mut hasher)?;
    println!("cargo::rustc-env=LURCHER_SOURCE_HASH={:08x}", hasher.finish() as u32);
    println!("cargo::rustc-env=LURCHER_TARGET={}", env::var("TARGET").unwrap_or_default());
    Ok(())
}
