//! The running games that the Open dialog offers.

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use egui::Ui;

use crate::tools::{attach::list_games, workbench::commands::AppCommand};
use lurcher::live::GameListing;

/// How often the games are listed while the dialog is open.
const REFRESH_INTERVAL: Duration = Duration::from_millis(500);

pub(crate) struct GameList {
    /// The folder in which running games are listed.
    folder: Option<PathBuf>,
    games: Vec<GameListing>,
    listed_at: Option<Instant>,
}

impl GameList {
    pub(super) fn new(folder: Option<PathBuf>) -> Self {
        Self { folder, games: Vec::new(), listed_at: None }
    }

    /// Shows a button for each game.
    pub(super) fn show(&mut self, ui: &mut Ui, commands: &mut Vec<AppCommand>) {
        if self.listed_at.is_none_or(|listed_at| listed_at.elapsed() >= REFRESH_INTERVAL) {
            self.games = self
                .folder
                .as_deref()
                .and_then(|folder| list_games(folder).ok())
                .unwrap_or_default();
            self.listed_at = Some(Instant::now());
        }
        ui.ctx().request_repaint_after(REFRESH_INTERVAL);

        ui.separator();
        ui.strong("Attach to a running game");
        if self.games.is_empty() {
            ui.weak("No game is listening. A game shows here once it calls listen.");
        }
        for game in &self.games {
            ui.horizontal(|ui| {
                if ui.button(&game.name).clicked() {
                    commands.push(AppCommand::Attach(game.clone()));
                }
                ui.weak(format!("process {}", game.pid));
            });
        }
    }
}
