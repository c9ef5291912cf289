//! Finds other people's levels and path benchmarks, which are kept outside the repository.

use std::{
    env,
    io::{self, Write},
    path::PathBuf,
    thread,
};

/// Returns the folder of other people's levels and path benchmarks, which is outside the
/// repository.
///
/// If the folder is absent, this prints that the calling test is skipped, and returns `None`. If
/// `LURCHER_NEEDS_DATA` is set, as `.ci/run` sets it wherever `../shared` exists, the test fails
/// instead.
pub fn shared_data() -> Option<PathBuf> {
    let found = dunce::canonicalize("../shared/data").ok();
    if found.is_none() {
        assert!(env::var_os("LURCHER_NEEDS_DATA").is_none(), "../shared/data is absent");

        // The test harness names each thread after its test.
        let thread = thread::current();
        let test = thread.name().unwrap_or("a test");
        // The harness hides what a passing test prints with `eprintln!`, but not what it writes
        // directly.
        let line = format!("skipped {test}: ../shared/data is absent\n");
        _ = io::stderr().write_all(line.as_bytes());
    }
    found
}
