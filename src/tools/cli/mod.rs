//! The command line of the `lurcher` program.
//!
//! Each subcommand has a file of its own name, with a clap struct of its arguments and an `execute` method. Doc
//! comments on clap's fields and variants are the text of `--help`. With no subcommand, `window` opens the workbench.
//!
//! The other files hold what the subcommands share:
//!
//! - Arguments: `scenario_args`, `level_args` and `parsers`.
//! - Printing and exit codes: `output`, with `run_monitor` for what happens while a scenario plays.
//! - Files that a command writes: `output_files`, which opens them safely.
//! - The parts of `attach`: `following` and `live_settings`.
//! - Formats: `trace`, `replay_report`, `sweep_table` and `nav_format`.

mod attach;
mod check;
mod definitions;
mod following;
mod import;
mod level_args;
mod live_settings;
mod nav;
mod nav_format;
mod new;
mod output;
mod output_files;
mod parsers;
mod path;
mod replay;
mod replay_report;
mod run;
mod run_monitor;
mod scenario_args;
mod sweep;
mod sweep_table;
mod test;
mod trace;
mod window;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use output::OutputArgs;
use scenario_args::ScenarioArgs;

/// Game enemies scripted in hot-reloaded Lua. With no command, opens the workbench.
#[derive(Parser)]
#[command(
    name = "lurcher",
    version,
    args_conflicts_with_subcommands = true,
    after_help = "Examples:\n  lurcher new dungeon    makes a project\n  lurcher waves          plays a built-in scenario\n  lurcher bug.rec        opens a recording\n  lurcher attach         opens a running game\n\n\
                  Exit codes: 0 fine; 1 a script faulted, a replay diverged, a link or an expectation failed or a check found a problem; \
                  2 bad usage, or a needed file that cannot be loaded."
)]
struct Cli {
    #[command(subcommand)]
    command: Option<CliCommand>,
    #[command(flatten)]
    play: ScenarioArgs,
}

#[derive(Subcommand)]
enum CliCommand {
    /// Makes a project with a script, a scenario and a test
    New(new::NewArgs),
    /// Runs a scenario with no window, and prints what happened
    Run(run::RunArgs),
    /// Loads scripts, scenarios and levels, and reports every problem
    Check(check::CheckArgs),
    /// Plays the scenarios that have expectations, and reports each failure
    Test(test::TestArgs),
    /// Plays every combination of some param values over several seeds, and compares the results
    Sweep(sweep::SweepArgs),
    /// Plays a recording again: verifies it, branches it with other scripts, or explains a tick
    Replay(replay::ReplayArgs),
    /// Opens the workbench on a running game, or follows that game with no window
    Attach(attach::AttachArgs),
    /// Reports a level's nodes and links, and the jumps that do not work
    Nav(nav::NavArgs),
    /// Finds the quickest route between two nodes of a level, or answers a grid map's queries
    Path(path::PathArgs),
    /// Makes a level that links to an LDtk or Tiled file, and a scenario that plays the level
    Import(Box<import::ImportArgs>),
    /// Prints type definitions for luau-lsp, including the names in the project's vocabulary
    Definitions(definitions::DefinitionsArgs),
    /// Prints a script that completes this program's commands in a shell
    #[command(after_help = "Example:\n  lurcher completions bash > lurcher.bash")]
    Completions { shell: clap_complete::Shell },
}

/// Runs the program with the arguments of this process.
pub fn main() -> ExitCode {
    let cli = Cli::parse();
    let (output, result) = match cli.command {
        Some(CliCommand::New(args)) => (args.output, args.execute()),
        Some(CliCommand::Run(args)) => (args.output, args.execute()),
        Some(CliCommand::Check(args)) => (args.output, args.execute()),
        Some(CliCommand::Test(args)) => (args.output, args.execute()),
        Some(CliCommand::Sweep(args)) => (args.output, args.execute()),
        Some(CliCommand::Replay(args)) => (args.output, args.execute()),
        Some(CliCommand::Attach(args)) => (args.output, args.execute()),
        Some(CliCommand::Nav(args)) => (args.output, args.execute()),
        Some(CliCommand::Path(args)) => (args.output, args.execute()),
        Some(CliCommand::Import(args)) => (args.output, args.execute()),
        Some(CliCommand::Definitions(args)) => (OutputArgs::default(), args.execute()),
        Some(CliCommand::Completions { shell }) => {
            print_completions(shell);
            return ExitCode::SUCCESS;
        }
        None => (OutputArgs::default(), window::open_or_run(cli.play)),
    };
    output.finish(result)
}

fn print_completions(shell: clap_complete::Shell) {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "lurcher", &mut script);
    output::print_stdout(&String::from_utf8_lossy(&script));
}
