//! The C and C++ tests in `bindings/c/tests`, and what the library shows to a linker.

use std::{collections::BTreeSet, fs, path::PathBuf};

use crate::{
    generated::header,
    parity::assert_plays_as_rust_does,
    toolchains::{command, has, library, library_folder, root, run, scratch},
};

/// Compiles one program, with warnings as errors. `sources` are in `bindings/c/tests`.
fn compile(compiler: &str, standard: &str, name: &str, sources: &[PathBuf]) -> PathBuf {
    let (program, folder) = (scratch(name), library_folder());
    run(command(compiler)
        .args([standard, "-g", "-Wall", "-Wextra", "-pedantic", "-Werror", "-Ibindings/c"])
        .args(sources.iter().map(|source| root().join("bindings/c/tests").join(source)))
        .arg("-L")
        .arg(&folder)
        .args(["-llurcher_c", "-lm", "-pthread", "-Xlinker", "-rpath", "-Xlinker"])
        .arg(&folder)
        .arg("-o")
        .arg(&program));
    program
}

fn compile_interface_test(name: &str) -> PathBuf {
    let files = fs::read_dir(root().join("bindings/c/tests/interface"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    let sources: Vec<PathBuf> =
        files.filter(|path| path.extension().is_some_and(|extension| extension == "c")).collect();
    compile("cc", "-std=c99", name, &sources)
}

#[test]
fn the_interface_works_from_c() {
    if has("cc") {
        let folder = tempfile::tempdir().unwrap();
        run(command(compile_interface_test("interface")).arg(folder.path()));
    }
}

#[test]
fn the_c_tests_are_clean_under_valgrind() {
    if has("cc") && has("valgrind") {
        let folder = tempfile::tempdir().unwrap();
        run(command("valgrind")
            .args(["--error-exitcode=1", "--leak-check=full"])
            .arg(compile_interface_test("interface_for_valgrind"))
            .arg(folder.path()));
    }
}

#[test]
fn the_cpp_wrapper_works() {
    if has("c++") {
        let folder = tempfile::tempdir().unwrap();
        run(command(compile("c++", "-std=c++17", "wrapper", &["wrapper.cpp".into()]))
            .arg(folder.path()));
    }
}

#[test]
fn c_gets_the_same_intents_as_rust() {
    if has("cc") {
        assert_plays_as_rust_does(
            "c",
            &mut command(compile("cc", "-std=c99", "play", &["play.c".into()])),
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_library_exports_only_the_functions_of_its_header() {
    if has("nm") {
        let symbols = run(command("nm")
            .args(["--dynamic", "--defined-only", "--just-symbols"])
            .arg(library()));
        let header = header();
        let code = header.lines().filter(|line| !line.trim_start().starts_with("//"));
        let declared: BTreeSet<&str> =
            code.filter_map(|line| Some(&line[line.find("lurcher_")?..line.find('(')?])).collect();
        assert!(declared.contains("lurcher_tick"));
        assert_eq!(symbols.lines().collect::<BTreeSet<_>>(), declared);
    }
}
