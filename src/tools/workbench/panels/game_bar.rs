//! The bar under the toolbar, for a running game: whether it is attached, whether it runs the designer's files, and what
//! has become of the last edit.

use std::time::Duration;

use egui::{Align, Button, Label, Layout, RichText, Sense, Ui};

use crate::tools::workbench::{
    commands::AppCommand,
    source::{AttachedGame, EditStatus, GamePause, Source},
    state::AppState,
    theme,
};
use lurcher::inspector::palette;

/// The most files that are named. The rest are counted.
const MAX_NAMED_FILES: usize = 3;

/// A game that has not ticked for so long is said to stand still.
const STALL: Duration = Duration::from_secs(2);

pub(crate) fn show(
    ui: &mut Ui,
    state: &AppState,
    game: &AttachedGame,
    commands: &mut Vec<AppCommand>,
) {
    ui.add_space(2.0);
    ui.horizontal(|ui| {
        show_connection(ui, game);
        ui.separator();
        if state.playback.timeline.is_trial() {
            show_trial(ui, game, commands);
        } else {
            show_files(ui, game, commands);
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| show_last_edit(ui, game));
    });
}

fn show_connection(ui: &mut Ui, game: &AttachedGame) {
    let name = &game.name;
    ui.ctx().request_repaint_after(STALL);
    let (color, text) = match game.pause {
        _ if game.pid.is_none() => {
            (palette::VERMILION, format!("{name} has gone. Waiting for it to start again"))
        }
        GamePause::NotAsked if game.is_game_paused => {
            (palette::SKY, format!("{name} is paused by another window"))
        }
        GamePause::NotAsked if game.last_tick_at.elapsed() > STALL => {
            (palette::YELLOW, format!("{name} is not ticking"))
        }
        GamePause::NotAsked => (palette::GREEN, format!("{name} is running")),
        GamePause::Asked(_) => (palette::YELLOW, format!("{name} is asked to pause")),
        GamePause::Honored => (palette::SKY, format!("{name} is paused")),
        GamePause::Ignored => {
            (palette::YELLOW, format!("{name} runs on, since it does not call should_pause"))
        }
    };
    let (dot, _) =
        ui.allocate_exact_size([10.0, ui.spacing().interact_size.y].into(), Sense::hover());
    ui.painter().circle_filled(dot.center(), 4.5, theme::readable(ui.visuals(), color));
    let label = ui.strong(text);
    if let Some(pid) = game.pid {
        label.on_hover_text(format!("Process {pid}"));
    }
}

fn show_trial(ui: &mut Ui, game: &AttachedGame, commands: &mut Vec<AppCommand>) {
    ui.colored_label(ui.visuals().warn_fg_color, "You are trying an edit in the past.");
    let send = ui.add_enabled(game.pid.is_some(), Button::new("Send to game"));
    if send.on_hover_text("Make the edit in the game as it is now, and go there").clicked() {
        commands.push(AppCommand::GoToNow { sends_trial: true });
    }
    if ui
        .button("Discard")
        .on_hover_text("Go back to the game as it is. Saved files stay saved")
        .clicked()
    {
        commands.push(AppCommand::GoToNow { sends_trial: false });
    }
}

fn show_files(ui: &mut Ui, game: &AttachedGame, commands: &mut Vec<AppCommand>) {
    if game.pid.is_none() || game.scripts().is_none() {
        return;
    }
    let warning_color = ui.visuals().warn_fg_color;
    let differing = game.files.differing_names();
    let missing = game.files.missing_names();
    let label = if !differing.is_empty() {
        ui.colored_label(
            warning_color,
            format!("The game does not run your {}.", list_files(&differing)),
        )
    } else if game.files.folder.is_none() {
        ui.colored_label(
            warning_color,
            "The game's scripts folder was not found, so a save writes no file.",
        )
    } else if !missing.is_empty() {
        ui.colored_label(
            warning_color,
            format!("Your folder lacks the game's {}.", list_files(&missing)),
        )
    } else if game.has_broken_scripts {
        ui.colored_label(
            warning_color,
            "A script does not load, so the game runs its last good version.",
        )
    } else {
        ui.weak("The game runs your files.")
    };
    label.on_hover_text(match &game.files.folder {
        Some(folder) => folder.canonical().label(),
        None => "Name the folder with `lurcher attach --scripts DIR`".to_owned(),
    });
    if !differing.is_empty()
        && ui.add_enabled(!game.sent.is_waiting(), Button::new("Send to game")).clicked()
    {
        commands.push(AppCommand::SendFilesToGame);
    }
}

fn list_files(names: &[impl AsRef<str>]) -> String {
    let named: Vec<&str> = names.iter().take(MAX_NAMED_FILES).map(AsRef::as_ref).collect();
    match names.len() - named.len() {
        0 => named.join(", "),
        others => format!("{} and {others} more", named.join(", ")),
    }
}

fn show_last_edit(ui: &mut Ui, game: &AttachedGame) {
    let text = match &game.sent.status {
        Some(EditStatus::Waiting(text)) => RichText::new(text).weak(),
        Some(EditStatus::Confirmed(text)) => {
            RichText::new(text).color(theme::readable(ui.visuals(), palette::GREEN))
        }
        Some(EditStatus::Refused(text)) => RichText::new(text).color(ui.visuals().error_fg_color),
        None => return,
    };
    ui.add(Label::new(text).truncate());
}
