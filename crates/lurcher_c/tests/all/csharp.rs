//! The tests of `bindings/csharp` in .NET and in Mono, and the code in `docs/csharp.md`.
//!
//! Nothing is downloaded, so the .NET SDK must have the reference pack for .NET Standard 2.1, as version 8 does.

use std::{
    fs,
    path::{Path, PathBuf},
    process::Command,
    sync::OnceLock,
};

use tempfile::TempDir;

use crate::{
    manual::code_blocks,
    parity::assert_plays_as_rust_does,
    toolchains::{command, has, library, library_folder, root, run, scratch},
};

/// Each piece of glue on the page must have fewer lines than this.
const GLUE_LINES: usize = 60;

fn dotnet() -> Command {
    let mut dotnet = command("dotnet");
    dotnet.env("DOTNET_CLI_TELEMETRY_OPTOUT", "1").env("DOTNET_NOLOGO", "1");
    dotnet
}

/// Builds a project with warnings as errors, and returns its program. Builds that overlap need their own `output`.
fn build(project: &Path, output: &Path, properties: &[String]) -> PathBuf {
    let no_packages = scratch("csharp_no_packages");
    fs::create_dir_all(&no_packages).unwrap();
    run(dotnet()
        .arg("build")
        .arg(project)
        .args(["--configuration", "Release", "--disable-build-servers", "-warnaserror", "--source"])
        .arg(no_packages)
        .arg("--artifacts-path")
        .arg(output)
        .args(properties));
    let name = project.file_stem().unwrap();
    output.join("bin").join(name).join("release").join(name).with_extension("dll")
}

/// Returns the tests as the .NET SDK builds them, with the binding beside them.
fn built_by_dotnet() -> &'static Path {
    static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
    let project = Path::new("bindings/csharp/Tests/Tests.csproj");
    PROGRAM.get_or_init(|| build(project, &scratch("csharp_tests"), &[]))
}

fn tests_in_dotnet() -> Command {
    let mut tests = dotnet();
    tests.arg(built_by_dotnet());
    tests
}

/// Returns the files in `folder`, without those of any folder within it.
fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    let entries = fs::read_dir(root().join("bindings/csharp").join(folder)).unwrap();
    entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_file())
}

/// Returns the tests as Mono's own compiler builds them, with the binding beside them.
fn built_by_mcs() -> &'static Path {
    static PROGRAM: OnceLock<PathBuf> = OnceLock::new();
    PROGRAM.get_or_init(|| {
        let compile = |folders: [&str; 2], output: &Path, option: String| {
            let files = folders.into_iter().flat_map(files_in);
            run(command("mcs")
                .args([
                    "-langversion:7.2",
                    "-unsafe",
                    "-warnaserror",
                    "-r:System.Numerics",
                    &option,
                ])
                .arg(format!("-out:{}", output.display()))
                .args(files.filter(|path| path.extension().is_some_and(|it| it == "cs"))));
        };
        let folder = scratch("csharp_mono");
        fs::create_dir_all(&folder).unwrap();
        let (binding, program) = (folder.join("Lurcher.dll"), folder.join("Tests.exe"));
        compile(["Lurcher", "Lurcher/Interop"], &binding, "-target:library".to_owned());
        compile(["Tests", "."], &program, format!("-r:{}", binding.display()));
        program
    })
}

/// Mono is the runtime in Unity.
fn in_mono(program: &Path) -> Command {
    let mut mono = command("mono");
    mono.arg(program).env("LD_LIBRARY_PATH", library_folder());
    mono
}

fn temporary_folder() -> TempDir {
    tempfile::tempdir_in(scratch("")).unwrap()
}

/// Makes the files of `lurcher new` that the page's code reads.
fn make_project(folder: &Path) {
    for file in ["scripts/chaser.lua", "content/levels/room.ron"] {
        let copy = folder.join(file);
        fs::create_dir_all(copy.parent().unwrap()).unwrap();
        fs::copy(root().join("src/tools/cli/starter").join(file), copy).unwrap();
    }
}

fn link_library_into(folder: &Path) {
    fs::create_dir_all(folder).unwrap();
    fs::hard_link(library(), folder.join(library().file_name().unwrap())).unwrap();
}

#[test]
fn the_binding_works_in_dotnet() {
    if has("dotnet") {
        run(tests_in_dotnet().arg("test").arg(temporary_folder().path()));
    }
}

#[test]
fn the_binding_works_in_mono() {
    if has("mcs") {
        run(in_mono(built_by_mcs()).arg("test").arg(temporary_folder().path()));
    }
}

#[test]
fn the_build_for_net_standard_works_in_mono() {
    if has("dotnet") && has("mcs") {
        let folder = temporary_folder();
        let [binding, program] = ["Lurcher.dll", "Tests.exe"].map(|name| folder.path().join(name));
        fs::copy(built_by_dotnet().with_file_name("Lurcher.dll"), binding).unwrap();
        fs::copy(built_by_mcs(), &program).unwrap();
        run(in_mono(&program).arg("test").arg(folder.path()));
    }
}

#[test]
fn dotnet_gets_the_same_intents_as_rust() {
    if has("dotnet") {
        assert_plays_as_rust_does("dotnet", tests_in_dotnet().arg("play"));
    }
}

#[test]
fn mono_gets_the_same_intents_as_rust() {
    if has("mcs") {
        assert_plays_as_rust_does("mono", in_mono(built_by_mcs()).arg("play"));
    }
}

/// Returns whether the C# declarations agree with the text of a header, or else why not.
fn compare_declarations(header: &str) -> Result<(), String> {
    let folder = temporary_folder();
    let [header_path, assertions] = ["lurcher.h", "check.c"].map(|name| folder.path().join(name));
    let stdout_of = |command: &mut Command| {
        let output = command.output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
        output.status.success().then_some(output.stdout).ok_or(stderr)
    };
    fs::write(&header_path, header).unwrap();
    let printed = stdout_of(tests_in_dotnet().arg("declarations").arg(&header_path))?;
    fs::write(&assertions, printed).unwrap();
    stdout_of(command("cc").args(["-std=c11", "-fsyntax-only"]).arg(&assertions)).map(drop)
}

#[test]
fn the_declarations_agree_with_the_header_and_with_no_other() {
    if !(has("dotnet") && has("cc")) {
        return;
    }
    let header = fs::read_to_string(root().join("bindings/c/lurcher.h")).unwrap();
    compare_declarations(&header).unwrap_or_else(|why| panic!("{why}"));

    for (old, new, blamed) in [
        ("float mass;", "int32_t mass;", "->mass"),
        ("float run;", "float run; float walk;", "walk"),
        ("size_t file_bytes;", "size_t file_bytes[2];", "sizeof(LurcherLimits)"),
        ("LURCHER_LINK_DASH 7", "LURCHER_LINK_DASH 11", "LURCHER_LINK_DASH"),
        ("#define LURCHER_OK 0", "#define LURCHER_OK 0\n#define LURCHER_LATE 10", "late"),
        ("uint64_t id, float rate", "uint64_t id, double rate", "lurcher_set_think_rate"),
        ("lurcher_version(void);", "lurcher_version(void); void lurcher_nap(void);", "nap"),
    ] {
        let why = compare_declarations(&header.replace(old, new)).unwrap_err();
        assert!(why.contains(blamed), "{why}");
    }
}

#[test]
fn the_example_builds() {
    if has("dotnet") {
        build(Path::new("bindings/csharp/Example/Example.csproj"), &scratch("csharp_example"), &[]);
    }
}

#[test]
fn the_first_program_on_the_page_catches_the_player() {
    let program = &code_blocks("csharp.md", "csharp")[0];
    assert!(program.lines().count() < GLUE_LINES);
    if !has("dotnet") {
        return;
    }

    let folder = temporary_folder();
    let (archive, game) = (folder.path().join("lurcher"), folder.path().join("game"));
    link_library_into(&archive.join("lib"));
    for part in ["Lurcher", "Lurcher/Interop"] {
        let copy = archive.join("csharp").join(part);
        fs::create_dir_all(&copy).unwrap();
        for file in files_in(part) {
            fs::copy(&file, copy.join(file.file_name().unwrap())).unwrap();
        }
    }

    make_project(&game);
    for line in
        code_blocks("csharp.md", "sh")[0].lines().filter_map(|line| line.strip_prefix("dotnet "))
    {
        let offline = line.starts_with("new ").then_some(["--no-restore", "--no-update-check"]);
        run(dotnet().current_dir(&game).args(line.split(' ')).args(offline.into_iter().flatten()));
    }
    fs::write(game.join("Program.cs"), program).unwrap();
    let built = build(&game.join("game.csproj"), &folder.path().join("built"), &[]);

    let printed = run(dotnet().current_dir(&game).arg(built));
    assert!(printed.starts_with("chase: 16 m away") && printed.ends_with("Caught!\n"), "{printed}");
}

#[test]
fn the_classes_on_the_page_run_with_stand_ins_for_the_engines() {
    let folder = temporary_folder();
    for (index, block) in code_blocks("csharp.md", "csharp").iter().enumerate().skip(1) {
        assert!(block.lines().count() < GLUE_LINES, "{block}");
        fs::write(folder.path().join(format!("Block{index}.cs")), block).unwrap();
    }
    if has("dotnet") {
        let project = Path::new("bindings/csharp/Tests/Manual/Manual.csproj");
        let blocks = format!("-property:Blocks={}", folder.path().display());
        let built = build(project, &folder.path().join("built"), &[blocks]);

        let game = folder.path().join("game");
        make_project(&game);
        link_library_into(&game);
        run(dotnet().current_dir(game).arg(built));
    }
}
