//! Picks a game among those that are listening.

use std::path::Path;

use lurcher::{Diagnostic, diagnostic::did_you_mean, live::GameListing};

/// Returns the games that are listed in `folder`.
pub(crate) fn list_games(folder: &Path) -> Result<Vec<GameListing>, Diagnostic> {
    GameListing::all_in(folder).map_err(|error| {
        Diagnostic::error(
            &folder.to_string_lossy(),
            format!("this folder cannot be listed: {error}"),
        )
    })
}

/// Returns the game whose name or pid is `wanted`. With `None`, returns the only game.
pub(crate) fn find_game(folder: &Path, wanted: Option<&str>) -> Result<GameListing, Diagnostic> {
    let games = list_games(folder)?;
    let is_wanted = |game: &&GameListing| {
        wanted.is_none_or(|wanted| game.name == wanted || game.pid.to_string() == wanted)
    };
    let found: Vec<_> = games.iter().filter(is_wanted).collect();
    let error = |message: &str, help: String| {
        Diagnostic::error(wanted.unwrap_or("attach"), message).with_help(help)
    };

    match (found.as_slice(), wanted) {
        ([game], _) => Ok((*game).clone()),
        ([], Some(wanted)) if !games.is_empty() => {
            let help = did_you_mean(wanted, games.iter().map(|game| &game.name));
            let help =
                help.unwrap_or_else(|| format!("these are listening: {}", describe(games.iter())));
            Err(error("no game with this name or pid is listening", help))
        }
        ([], _) => {
            let help =
                "start a game that calls `ai.listen(\"name\")`, or `lurcher run --watch --listen`";
            Err(error("no game is listening", help.to_owned()))
        }
        _ => Err(error(
            "several games are listening",
            format!("give the name or the pid of one: {}", describe(found.into_iter())),
        )),
    }
}

fn describe<'a>(games: impl Iterator<Item = &'a GameListing>) -> String {
    games.map(|game| format!("{} (pid {})", game.name, game.pid)).collect::<Vec<_>>().join(", ")
}
