//! Builds Luau so that it computes the same bits on every platform.
//!
//! mlua-sys could build Luau, but it takes compiler flags only from the environment, which a library cannot set for the
//! games that depend on it.

use std::{
    env,
    ffi::OsStr,
    fs::{self, File},
    hash::{DefaultHasher, Hash, Hasher},
    io,
    path::{self, Path, PathBuf},
};

/// The headers in this folder that each of Luau's files is compiled with, before its first line.
const HEADERS: [&str; 2] = ["portable_math.h", "portable_text.h"];

/// The version of `luau0-src` that `Cargo.toml` pins. Change both together, so that no older build is used again.
const LUAU_VERSION: &str = "0.24.0";

pub fn build_and_link() -> io::Result<()> {
    // Scripts are too slow to play against in an unoptimized VM.
    if cargo_variable("OPT_LEVEL") == "0" {
        set_variable("OPT_LEVEL", "1");
    }
    set_variable("DEBUG", "false");

    let compiler = cc::Build::new().cpp(true).get_compiler();
    let flags = compiler_flags(&compiler);
    let has_code_generator = env::var_os("CARGO_FEATURE_LUAU_JIT").is_some();

    // This script runs again after any change to Lurcher, and for each set of features. They all share one Luau.
    let mut settings = DefaultHasher::new();
    (cargo_variable("TARGET"), compiler.path(), compiler.args()).hash(&mut settings);
    (&flags, has_code_generator, LUAU_VERSION).hash(&mut settings);
    for header in HEADERS {
        fs::read(Path::new("build").join(header))?.hash(&mut settings);
    }
    let own_folder = PathBuf::from(env::var_os("OUT_DIR").unwrap_or_default());
    let all_builds = own_folder.ancestors().nth(2).unwrap_or(&own_folder);
    let folder = all_builds.join(format!("lurcher-luau-{:016x}", settings.finish()));
    fs::create_dir_all(&folder)?;
    let lock = File::create(folder.join("lock"))?;
    lock.lock()?;

    // The list is written last, so it shows that the build was finished.
    let list_of_libraries = folder.join("libraries");
    if !list_of_libraries.exists() {
        set_variable("LUAU_CXXFLAGS", flags);
        set_variable("LUAU_INCLUDE_DIRS", path::absolute("build")?);
        let built =
            luau0_src::Build::new().out_dir(&folder).enable_codegen(has_code_generator).build();
        fs::write(&list_of_libraries, built.libs().join("\n"))?;
    }

    // When a project is moved, Cargo mends only the paths within `OUT_DIR`. So the libraries are linked from there.
    println!("cargo::rustc-link-search=native={}", own_folder.display());
    for library in fs::read_to_string(list_of_libraries)?.lines() {
        let file = format!("lib{library}.a");
        fs::copy(folder.join("luau-build").join(&file), own_folder.join(file))?;
        // A linker meets mlua only after Lurcher, and would by then have dropped the parts that only mlua calls.
        println!("cargo::rustc-link-lib=static:+whole-archive={library}");
    }
    if let Some(library) = cpp_standard_library() {
        println!("cargo::rustc-link-lib={library}");
    }
    Ok(())
}

fn compiler_flags(compiler: &cc::Tool) -> String {
    let include = if compiler.is_like_msvc() { "/FI" } else { "-include " };
    let mut flags = HEADERS.map(|header| format!("{include}{header}")).join(" ");
    // Compilers for ARM would fuse `a * b + c` into one instruction, which rounds once and not twice.
    if !compiler.is_like_msvc() {
        flags += " -ffp-contract=off";
    }
    // A debug build keeps Luau's own assertions.
    if cargo_variable("PROFILE") == "release" {
        flags += " -DNDEBUG";
    }
    flags
}

/// A build can name another library in the same variables as for the `cc` crate.
fn cpp_standard_library() -> Option<String> {
    let target = cargo_variable("TARGET");
    for name in [format!("CXXSTDLIB_{}", target.replace('-', "_")), "CXXSTDLIB".to_owned()] {
        println!("cargo::rerun-if-env-changed={name}");
        if let Ok(library) = env::var(name) {
            return (!library.is_empty()).then_some(library);
        }
    }
    usual_cpp_standard_library(&target).map(str::to_owned)
}

fn usual_cpp_standard_library(target: &str) -> Option<&'static str> {
    if target.ends_with("msvc") {
        None
    } else if target.ends_with("windows-gnu") {
        // Windows does not have it, and a game should have only one file to ship.
        Some("static:-bundle=stdc++")
    } else if target.contains("android") {
        Some("c++_shared")
    } else if target.contains("apple") || target.contains("bsd") || target.ends_with("gnullvm") {
        Some("c++")
    } else {
        Some("stdc++")
    }
}

fn cargo_variable(name: &str) -> String {
    env::var(name).unwrap_or_default()
}

/// `luau0-src` and `cc` take these settings only from the environment.
#[allow(unsafe_code)]
fn set_variable(name: &str, value: impl AsRef<OsStr>) {
    // SAFETY: this program has only one thread.
    unsafe { env::set_var(name, value) };
}
