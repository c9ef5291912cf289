//! The C and C++ tests in `bindings/c/tests`, the example game, `docs/c.md`, and what the library shows to a linker.

use std::{
    collections::BTreeSet,
    ffi::OsStr,
    fs,
    io::{BufRead, BufReader},
    path::{Path, PathBuf},
    process::{Command, Stdio},
    sync::mpsc,
    thread,
    time::Duration,
};

use tempfile::TempDir;

use crate::{
    generated::header,
    manual::code_blocks,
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

fn interface_sources() -> Vec<PathBuf> {
    let files = fs::read_dir(root().join("bindings/c/tests/interface"))
        .unwrap()
        .map(|entry| entry.unwrap().path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "c")).collect()
}

fn compile_interface_test(name: &str) -> PathBuf {
    compile("cc", "-std=c99", name, &interface_sources())
}

fn declared_functions() -> BTreeSet<String> {
    let header = header();
    let code = header.lines().filter(|line| !line.trim_start().starts_with("//"));
    let names: BTreeSet<String> = code
        .filter_map(|line| Some(line[line.find("lurcher_")?..line.find('(')?].to_owned()))
        .collect();
    assert!(names.contains("lurcher_tick"));
    names
}

fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(root().join(path)).unwrap()
}

/// Returns a folder with the script that `lurcher new` makes, and the C part of an archive in `lurcher`.
fn new_project() -> TempDir {
    let project = tempfile::tempdir().unwrap();
    for (file, folder) in [
        (root().join("src/tools/cli/starter/scripts/chaser.lua"), "scripts"),
        (root().join("bindings/c/lurcher.h"), "lurcher/include"),
        (root().join("bindings/c/lurcher.hpp"), "lurcher/include"),
        (root().join("bindings/c/lurcher-config.cmake"), "lurcher/lib/cmake/lurcher"),
        (root().join("bindings/c/lurcher.pc"), "lurcher/lib/pkgconfig"),
        (library(), "lurcher/lib"),
    ] {
        let folder = project.path().join(folder);
        fs::create_dir_all(&folder).unwrap();
        fs::copy(&file, folder.join(file.file_name().unwrap())).unwrap();
    }
    project
}

/// Returns a command that runs in `project` with no display, and with none of Cargo's help in finding the library.
fn command_in(project: &TempDir, program: impl AsRef<OsStr>) -> Command {
    let mut command = command(program);
    command.current_dir(project).env("SDL_VIDEODRIVER", "dummy").env_remove("LD_LIBRARY_PATH");
    command
}

/// Builds the CMake project in `source` into the folder `build` of `project`.
fn build_with_cmake(project: &TempDir, source: &Path, options: &[&str]) {
    run(command_in(project, "cmake").args(["-B", "build", "-S"]).arg(source).args(options));
    run(command_in(project, "cmake").args(["--build", "build"]));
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
fn the_c_tests_call_every_function_and_the_cpp_wrapper_wraps_it() {
    let tests: String = interface_sources().iter().map(read).collect();
    let wrapper = read("bindings/c/lurcher.hpp");
    let wrapped: BTreeSet<&str> =
        wrapper.split(|letter: char| !letter.is_alphanumeric() && letter != '_').collect();
    for name in declared_functions() {
        assert!(tests.contains(&format!("{name}(")), "no C test calls {name}");
        assert!(wrapped.contains(&*name) || name == "lurcher_version", "lurcher.hpp lacks {name}");
    }
}

#[test]
fn the_c_benchmark_adds_up_the_forces() {
    if has("cc") {
        let bench = compile("cc", "-std=c99", "bench", &["bench.c".into()]);
        let printed = run(command(bench).args(["scripts", "1", "1"]));
        let (nanoseconds, sum) = printed.trim().split_once(' ').unwrap();
        assert!(nanoseconds.parse::<u64>().unwrap() > 0);

        // In both ticks the hunter is at (6.5, 5) from the player. It leads by 0.6 s of (1, 0.5) and 2 m of the stick,
        // which shrinks within 10 m, and pushes with 14 newtons.
        let share = f64::hypot(6.5, 5.0) / 10.0;
        let (x, y) = (2.6 * share - 6.5, 0.3 * share - 5.0);
        let expected = 2.0 * 14.0 * x / x.hypot(y);
        assert!((sum.parse::<f64>().unwrap() - expected).abs() < 0.001, "{sum} is not {expected}");
    }
}

#[test]
fn the_example_in_c_catches_a_player_who_stands_still() {
    if has("cc") && has("cmake") && has("sdl2-config") {
        let project = new_project();
        let prefix = format!("-DCMAKE_PREFIX_PATH={}", project.path().join("lurcher").display());
        let warnings = "-DCMAKE_C_FLAGS=-Wall -Wextra -pedantic -Werror";
        build_with_cmake(&project, &root().join("bindings/c/example"), &[&prefix, warnings]);

        let printed =
            run(command_in(&project, project.path().join("build/chase")).arg(root()).arg("4"));
        let catches: u32 = printed.trim().strip_prefix("Catches: ").unwrap().parse().unwrap();
        assert!(catches > 0);
    }
}

#[test]
fn the_first_game_in_c_builds_with_pkg_config_and_chases() {
    let program = &code_blocks("c.md", "c")[0];
    assert!(program.lines().count() < 60);
    if has("cc") && has("pkg-config") && has("sdl2-config") {
        let project = new_project();
        fs::write(project.path().join("main.c"), program).unwrap();
        run(command_in(&project, "sh").args(["-ec", &code_blocks("c.md", "sh")[0]]));

        // The game prints nothing of its own, so the script says when it has come within reach of the player.
        let script = project.path().join("scripts/chaser.lua");
        fs::write(&script, read(&script).replace("mem.lunges += 1", "print('in reach')")).unwrap();
        let mut game = command_in(&project, project.path().join("game"))
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let errors = BufReader::new(game.stderr.take().unwrap());
        let (sender, receiver) = mpsc::channel();
        thread::spawn(move || sender.send(errors.lines().map_while(Result::ok).next()));
        let first_line = receiver.recv_timeout(Duration::from_secs(60));
        game.kill().unwrap();
        game.wait().unwrap();
        assert!(
            matches!(&first_line, Ok(Some(line)) if line.contains("in reach")),
            "{first_line:?}"
        );
    }
}

#[test]
fn the_first_program_in_cpp_builds_with_cmake_and_chases() {
    let program = &code_blocks("c.md", "cpp")[0];
    assert!(program.lines().count() < 60);
    if has("c++") && has("cmake") {
        let project = new_project();
        fs::write(project.path().join("main.cpp"), program).unwrap();
        fs::write(project.path().join("CMakeLists.txt"), &code_blocks("c.md", "cmake")[0]).unwrap();
        build_with_cmake(&project, project.path(), &[]);

        // After n ticks it has gone 22 n (n + 1) / 7200 m, which passes 7.5 m with 50. The lunge then makes its speed
        // 28.3 m/s, so the 1.21 m that are left take 3 more.
        let printed = run(&mut command_in(&project, project.path().join("build/game")));
        assert_eq!(printed, "Ticks: 53. Lunges: 1.\n");
    }
}

#[test]
fn the_other_c_code_in_the_guide_compiles() {
    let fragments = &code_blocks("c.md", "c")[1..];
    assert!(!fragments.is_empty());
    if has("cc") {
        let source = scratch("guide.c");
        let prelude = "#include <lurcher.h>\nvoid check(LurcherStatus status);\n";
        fs::write(&source, prelude.to_owned() + &fragments.concat()).unwrap();
        run(command("cc")
            .args([
                "-std=c99",
                "-Wall",
                "-Wextra",
                "-pedantic",
                "-Werror",
                "-Ibindings/c",
                "-fsyntax-only",
            ])
            .arg(source));
    }
}

#[test]
fn the_pkg_config_file_has_this_version() {
    let version = concat!("Version: ", env!("CARGO_PKG_VERSION"));
    assert!(read("bindings/c/lurcher.pc").lines().any(|line| line == version));
}

#[test]
#[cfg(target_os = "linux")]
fn the_library_exports_only_the_functions_of_its_header() {
    if has("nm") {
        let symbols = run(command("nm")
            .args(["--dynamic", "--defined-only", "--just-symbols"])
            .arg(library()));
        assert_eq!(
            symbols.lines().map(str::to_owned).collect::<BTreeSet<_>>(),
            declared_functions()
        );
    }
}
