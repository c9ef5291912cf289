//! Finds the library that Cargo has built, and runs other languages' tools on it.

use std::{
    env,
    ffi::OsStr,
    io::{self, Write},
    path::{Path, PathBuf},
    process::Command,
};

/// Returns the repository's root, in which every command runs.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap()
}

/// Returns the folder that has the shared library, which is that of this program.
pub fn library_folder() -> PathBuf {
    env::current_exe().unwrap().parent().unwrap().to_owned()
}

pub fn library() -> PathBuf {
    library_folder().join(format!(
        "{}lurcher_c{}",
        env::consts::DLL_PREFIX,
        env::consts::DLL_SUFFIX
    ))
}

/// Returns a path in the target folder, for something that a test builds.
pub fn scratch(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join(name)
}

/// Returns whether `program` can be started. If it cannot, this says that the test is skipped, or with
/// `LURCHER_NEEDS_TOOLCHAINS` set, fails the test.
pub fn has(program: &str) -> bool {
    let is_native = env!("LURCHER_IS_NATIVE") == "true";
    let is_found = is_native && Command::new(program).arg("--version").output().is_ok();
    if !is_found {
        assert!(env::var_os("LURCHER_NEEDS_TOOLCHAINS").is_none(), "{program} is not installed");
        let test = std::thread::current().name().unwrap_or_default().to_owned();
        // The test harness would hide `eprintln!`.
        _ = writeln!(io::stderr(), "skipped {test}: {program} is not installed");
    }
    is_found
}

/// Returns a command that runs in the root, and finds the library.
pub fn command(program: impl AsRef<OsStr>) -> Command {
    let mut command = Command::new(program);
    command
        .current_dir(root())
        .env("LURCHER_LIB", library())
        .env("LURCHER_RUNTIME_DIR", scratch("games"));
    command
}

/// Runs a command that must succeed, and returns what it has printed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let [stdout, stderr] =
        [output.stdout, output.stderr].map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
    assert!(output.status.success(), "{command:?} ended with {}:\n{stdout}{stderr}", output.status);
    stdout
}
