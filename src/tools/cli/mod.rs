//! The `lurcher` program: subcommands, printing and exit codes.

mod check;
mod destination;
mod import;
mod nav;
mod new;
mod output;
mod path;
mod paths;
mod replay;
mod run;
mod sweep;
mod test;
mod trace;

use std::{
    path::{Path, PathBuf},
    process::ExitCode,
};

use clap::{Args, CommandFactory, Parser, Subcommand};
use output::{Failure, Output, Verdict};

use super::{
    sandbox::Setting,
    scenario::{Project, ScenarioPaths},
    session::Options,
};
use lurcher::{
    Diagnostic, Scripts,
    diagnostic::did_you_mean,
    project::{Location, import::is_importable},
};

/// Game enemies scripted in hot-reloaded Lua. With no command, opens the workbench.
#[derive(Parser)]
#[command(
    name = "lurcher",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Examples:\n  lurcher new dungeon    makes a project\n  lurcher waves          plays a built-in scenario\n  lurcher bug.rec        opens a recording\n\n\
                  Exit codes: 0 fine; 1 a script faulted, a replay diverged, a link or an expectation failed or a check found a problem; \
                  2 bad usage, or a needed file that cannot be loaded."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: Play,
}

#[derive(Subcommand)]
enum Command {
    /// Makes a project with a script, a scenario and a test
    New(new::New),
    /// Runs a scenario with no window, and prints what happened
    Run(run::Run),
    /// Loads scripts, scenarios and levels, and reports every problem
    Check(check::Check),
    /// Plays the scenarios that have expectations, and reports each that fails
    Test(test::Test),
    /// Plays every combination of some values over seeds, and compares them
    Sweep(sweep::Sweep),
    /// Plays a recording again: verifies it, branches it with other scripts, or explains a tick
    Replay(replay::Replay),
    /// Reports a level's nodes and links, and the jumps that do not work
    Nav(nav::Nav),
    /// Finds the quickest route between two nodes of a level, or answers a grid map's queries
    Path(path::Path),
    /// Makes a level that links to an LDtk or Tiled file, and a scenario to play it in
    Import(Box<import::Import>),
    /// Prints type definitions for luau-lsp, with the words of the project's vocabulary
    Definitions(new::Definitions),
    /// Prints a script that completes this program's commands in a shell
    #[command(after_help = "Example:\n  lurcher completions bash > lurcher.bash")]
    Completions { shell: clap_complete::Shell },
}

/// What to play, in the window or without one.
#[derive(Args, Clone, Default)]
struct Play {
    /// A scenario's file, or the name of one in `content` or built in [default: hunt]
    #[arg(value_parser = paths::input_or_name())]
    scenario: Option<PathBuf>,
    /// The scripts folder [default: the nearest `scripts` above the scenario]
    #[arg(long, value_name = "DIR", value_parser = paths::input())]
    scripts: Option<PathBuf>,
    /// Where each enemy's random numbers start
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Sets a param or `mass`: for all that have it, for a group, or for one enemy
    #[arg(long = "set", value_name = "[ENEMY.]NAME=VALUE")]
    settings: Vec<Setting>,
    /// How many threads to use. It never changes the result [default: 1 for `run`, else one for each core]
    #[arg(long, value_name = "N")]
    threads: Option<std::num::NonZero<u8>>,
}

impl Play {
    fn setup(&self) -> Result<ScenarioPaths, Failure> {
        let project = Project::at(".");
        let scenario = match &self.scenario {
            None => project.default_scenario(),
            Some(path) if path.is_dir() => Project::at(path).own_scenario().ok_or_else(|| {
                Diagnostic::error(
                    &path.to_string_lossy(),
                    "this folder has no scenario in `content`",
                )
            })?,
            Some(path) if Scripts::name_of(&path.to_string_lossy()).is_some() => {
                let problem =
                    Diagnostic::error(&path.to_string_lossy(), "this is a script, not a scenario");
                let name = Location::disk(path).stem();
                let help = format!(
                    "name it in a .ron file: `(enemies: [(script: \"{name}\", at: (9, 0))])`"
                );
                return Err(problem.with_help(help).into());
            }
            Some(path) if is_importable(path) => {
                let help = format!(
                    "`lurcher import {} -o content/levels/NAME.ron --view platformer` makes one",
                    path.display()
                );
                return Err(Diagnostic::error(
                    &path.to_string_lossy(),
                    "this is another editor's level, not a scenario",
                )
                .with_help(help)
                .into());
            }
            Some(path) if path.exists() => Location::disk(path),
            Some(name) => find_scenario(&project, name)?,
        };
        let mut setup = project.setup(scenario);
        setup.scripts = self.scripts.as_ref().map_or(setup.scripts, Location::disk);
        Ok(setup)
    }

    fn recording(&self) -> Option<&Path> {
        self.scenario.as_deref().filter(|path| super::sandbox::Recording::is_at(path))
    }

    fn window_options(&self) -> Options {
        let options = self.options();
        Options { threads: options.threads.or(Some(0)), ..options }
    }

    fn options(&self) -> Options {
        Options {
            seed: self.seed,
            settings: self.settings.clone(),
            threads: self.threads.map(|count| count.get().into()),
        }
    }
}

fn find_scenario(project: &Project, name: &Path) -> Result<Location, Diagnostic> {
    let name = name.to_string_lossy();
    project.scenario(&name).or_else(|| Project::built_in().scenario(&name)).ok_or_else(|| {
        let known = project.scenarios().iter().map(Location::stem).collect::<Vec<_>>();
        let help = did_you_mean(&Location::disk(&*name).stem(), known);
        Diagnostic::error(&name, "there is no such scenario").with_help(help)
    })
}

/// Runs the program with the arguments of this process.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let (output, result) = match cli.command {
        Some(Command::Run(run)) => (run.output, run.execute()),
        Some(Command::Check(check)) => (check.output, check.execute()),
        Some(Command::Replay(replay)) => (replay.output, replay.execute()),
        Some(Command::Test(test)) => (test.output, test.execute()),
        Some(Command::Sweep(sweep)) => (sweep.output, sweep.execute()),
        Some(Command::Import(import)) => (import.output, import.execute()),
        Some(Command::New(new)) => (new.output, new.execute()),
        Some(Command::Definitions(definitions)) => (Output::default(), definitions.execute()),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "lurcher", &mut script);
            output::say(&String::from_utf8_lossy(&script));
            return ExitCode::SUCCESS;
        }
        Some(Command::Nav(nav)) => (nav.output, nav.execute()),
        Some(Command::Path(path)) => (path.output, path.execute()),
        None => (Output::default(), open_window(cli.play)),
    };
    output.finish(result)
}

fn open_window(play: Play) -> Result<Verdict, Failure> {
    #[cfg(feature = "workbench")]
    let why = match match play.recording() {
        Some(path) => super::workbench::open_recording(path, play.scripts.as_deref())?,
        None => match play.scenario.as_deref().filter(|path| is_importable(path) && path.is_file())
        {
            Some(path) => super::workbench::open(
                Play::default().setup()?,
                Play::default().window_options(),
                Some(path),
            )?,
            None => super::workbench::open(play.setup()?, play.window_options(), None)?,
        },
    } {
        super::workbench::WindowExit::Closed => return Ok(Verdict::Fine),
        super::workbench::WindowExit::NoDisplay(why) => why,
    };
    #[cfg(not(feature = "workbench"))]
    let why = "this build has no workbench";
    output::say(&format!("There is no display to open a window on ({why}).\nRunning without one."));
    match play.recording() {
        Some(path) => replay::Replay::new(path.into(), play.scripts.clone()).execute(),
        None => run::Run::new(play).execute(),
    }
}
