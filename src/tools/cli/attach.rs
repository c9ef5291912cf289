//! `lurcher attach`: lists the games that are listening, or opens the workbench on one. With `--seconds` it follows the
//! game with no window, which `following` does.

use std::path::{Path, PathBuf};

use clap::Args;
use serde_json::json;

use super::{
    following::{FollowingOptions, follow},
    output::{CommandError, OutputArgs, Verdict},
    parsers,
};
use crate::tools::{
    attach::{find_game, list_games},
    sandbox::CommandLineSetting,
};
use lurcher::{
    Diagnostic,
    live::{GameListing, listings_folder},
};

#[derive(Args)]
#[command(
    after_help = "Examples:\n  lurcher attach \"my game\"\n  lurcher attach --list\n  lurcher attach --seconds 10 --set force=20 --record bug.rec"
)]
pub(super) struct AttachArgs {
    /// The name that the game listens under, or its process id [default: the only game]
    #[arg(value_name = "NAME or PID")]
    game: Option<String>,
    /// Lists the games that are listening
    #[arg(long, conflicts_with_all = ["game", "seconds", "scripts"])]
    list: bool,
    /// Follows the game for this long, with no window
    #[arg(long, value_name = "S", value_parser = parsers::seconds, allow_negative_numbers = true)]
    seconds: Option<f64>,
    /// Writes what was followed to this file, with the half minute before
    #[arg(long, value_name = "FILE", value_parser = parsers::output_path(), requires = "seconds")]
    record: Option<PathBuf>,
    /// Sets a param for every enemy that has it, or for one enemy or one behavior
    #[arg(long = "set", value_name = "[ENEMY.]NAME=VALUE", requires = "seconds")]
    settings: Vec<CommandLineSetting>,
    /// The folder of the game's scripts. With --seconds they are sent to the game, and otherwise they are the ones to edit
    #[arg(long, value_name = "DIR", value_parser = parsers::input_path())]
    scripts: Option<PathBuf>,
    #[command(flatten)]
    pub output: OutputArgs,
}

impl AttachArgs {
    pub fn execute(&self) -> Result<Verdict, CommandError> {
        let folder =
            listings_folder().map_err(|error| Diagnostic::error("attach", error.to_string()))?;
        if self.list {
            self.print_games(&list_games(&folder)?);
            return Ok(Verdict::Passed);
        }
        if let Some(scripts) = self.scripts.as_ref().filter(|scripts| !scripts.is_dir()) {
            return Err(
                Diagnostic::error(&scripts.to_string_lossy(), "there is no such folder").into()
            );
        }

        if self.output.json && self.seconds.is_none() {
            return Err(Diagnostic::error("--json", "this needs `--seconds` or `--list`").into());
        }

        let game = find_game(&folder, self.game.as_deref())?;
        let Some(seconds) = self.seconds else { return self.open_window(&folder, game) };
        let options = FollowingOptions {
            seconds,
            record: self.record.as_deref(),
            settings: &self.settings,
            scripts: self.scripts.as_deref(),
        };
        follow(&folder, game, &options, self.output)
    }

    fn print_games(&self, games: &[GameListing]) {
        let listed: Vec<_> = games
            .iter()
            .map(|game| json!({ "name": game.name, "pid": game.pid, "port": game.port }))
            .collect();
        self.output.print(&json!({ "games": listed }), || {
            let lines: Vec<_> = games
                .iter()
                .map(|game| format!("{}  (pid {}, port {})", game.name, game.pid, game.port))
                .collect();
            if lines.is_empty() { "No game is listening.".to_owned() } else { lines.join("\n") }
        });
    }

    #[cfg_attr(not(feature = "workbench"), expect(unused_variables))]
    fn open_window(&self, folder: &Path, game: GameListing) -> Result<Verdict, CommandError> {
        #[cfg(feature = "workbench")]
        let reason =
            match crate::tools::workbench::open_game(folder, game, self.scripts.as_deref())? {
                crate::tools::workbench::WindowExit::Closed => return Ok(Verdict::Passed),
                crate::tools::workbench::WindowExit::NoDisplay(reason) => reason,
            };
        #[cfg(not(feature = "workbench"))]
        let reason = "this build has no workbench";

        let problem = Diagnostic::error(
            "attach",
            format!("there is no display to open a window on ({reason})"),
        );
        Err(problem.with_help("`--seconds 10` follows the game with no window".to_owned()).into())
    }
}
