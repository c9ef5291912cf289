//! Modal dialogs: questions that need an answer before anything else.
//!
//! The small ones are all in this file, and share one frame. `import/` is the large one, and `palette.rs` finds commands.
//! `prompt.rs` asks for a name or a path, and `game_list.rs` is a part of "Open".
//! `templates/` holds the scripts that "New script" starts from.

mod game_list;
mod import;
mod palette;
mod prompt;

use std::path::Path;

use egui::{Context, Grid, Id, Key, Modal, Modifiers, Ui};

use super::{
    commands::{AppCommand, DialogKind},
    input::KEY_HELP,
    panels::recent,
    state::{AppState, Workspace},
};
use game_list::GameList;
pub(super) use import::ImportDialog;
use palette::Palette;
use prompt::{Browse, Prompt};

/// The title and the text of each template for a new script.
const TEMPLATES: [(&str, &str); 3] = [
    ("A chaser", include_str!("templates/chaser.lua")),
    ("A platform walker", include_str!("templates/walker.lua")),
    ("Empty", include_str!("templates/empty.lua")),
];

/// The dialog that is open, with what has been typed into it.
pub(super) enum Dialog {
    /// Lists the keys.
    Keys,
    Palette(Palette),
    /// Asks for the path of a project, a scenario or a map, or for one of the running games.
    Open(Prompt, GameList),
    /// Asks for a script's name, and for the index of its template.
    NewScript {
        name: Prompt,
        template: usize,
    },
    /// Asks for a test's name.
    NewTest(Prompt),
    SaveRecording(Prompt),
    OpenRecording(Prompt),
    /// Asks for the folder to copy the built-in files to.
    CopyBuiltIn(Prompt),
    /// The window is closing, and the files and sliders in this list have not been saved.
    Unsaved(Vec<String>),
    Import(Box<ImportDialog>),
}

impl Dialog {
    pub fn new(kind: DialogKind, workspace: &Workspace) -> Self {
        match kind {
            DialogKind::Keys => Self::Keys,
            DialogKind::Palette => Self::Palette(Palette::default()),
            DialogKind::Open => {
                Self::Open(Prompt::default(), GameList::new(workspace.games_folder.clone()))
            }
            DialogKind::NewScript => Self::NewScript { name: Prompt::default(), template: 0 },
            DialogKind::NewTest => Self::NewTest(Prompt::default()),
            DialogKind::SaveRecording => {
                Self::SaveRecording(Prompt::with_text(recording_name(free_recording_number())))
            }
            // It suggests the last name that is taken.
            DialogKind::OpenRecording => Self::OpenRecording(match free_recording_number() {
                1 => Prompt::default(),
                free => Prompt::with_text(recording_name(free - 1)),
            }),
        }
    }

    /// Creates the dialog that asks where to copy the built-in files.
    pub fn copy_built_in() -> Self {
        let folder = std::path::absolute("my-enemies").unwrap_or_default();
        Self::CopyBuiltIn(Prompt::with_text(folder.to_string_lossy().into_owned()))
    }

    /// Has the dialog say why its last answer did not work.
    pub fn set_error(&mut self, reason: String) {
        match self {
            Self::Open(prompt, _)
            | Self::NewScript { name: prompt, .. }
            | Self::NewTest(prompt)
            | Self::SaveRecording(prompt)
            | Self::OpenRecording(prompt)
            | Self::CopyBuiltIn(prompt) => prompt.error = Some(reason),
            Self::Keys | Self::Palette(_) | Self::Unsaved(_) | Self::Import(_) => {}
        }
    }

    /// Handles the one shortcut that works in a dialog: F1 closes the list of keys that it opened.
    pub fn read_shortcuts(&self, context: &Context, commands: &mut Vec<AppCommand>) {
        if matches!(self, Self::Keys)
            && context.input_mut(|input| input.consume_key(Modifiers::NONE, Key::F1))
        {
            commands.push(AppCommand::CloseDialog);
        }
    }

    pub fn show(&mut self, context: &Context, state: &AppState, commands: &mut Vec<AppCommand>) {
        match self {
            Self::Import(dialog) => return dialog.show(context, commands),
            Self::Palette(palette) => return palette.show(context, state, commands),
            _ => {}
        }

        let modal = Modal::new(Id::unique("dialog")).show(context, |ui| {
            ui.set_width(if matches!(self, Self::Keys) { 560.0 } else { 440.0 });
            let answers = self.show_question(ui, state, commands);
            let close_text = if answers.is_empty() { "Close" } else { "Cancel" };
            // Enter gives the answer when there is only one.
            let is_entered = answers.len() == 1 && ui.input(|input| input.key_pressed(Key::Enter));

            ui.add_space(8.0);
            ui.horizontal(|ui| {
                for (text, command) in answers {
                    if ui.button(text).clicked() || is_entered {
                        commands.push(command);
                    }
                }
                if ui.button(close_text).clicked() {
                    commands.push(AppCommand::CloseDialog);
                }
            });
        });
        if modal.should_close() {
            commands.push(AppCommand::CloseDialog);
        }
    }

    /// Shows the dialog's contents, and returns the label and the command of each answer on offer.
    fn show_question(
        &mut self,
        ui: &mut Ui,
        state: &AppState,
        commands: &mut Vec<AppCommand>,
    ) -> Vec<(&'static str, AppCommand)> {
        match self {
            Self::Keys => {
                show_keys(ui);
                Vec::new()
            }
            Self::Open(path, games) => {
                ui.heading("Open a project, a scenario, a recording or a map");
                let ways =
                    [("Choose a project…", Browse::Folder), ("Choose a file…", Browse::AnyFile)];
                commands.extend(path.show_as_path(ui, "Path", &ways).map(AppCommand::OpenPath));
                if !state.preferences.recent.is_empty() {
                    ui.separator();
                    ui.strong("Recent");
                    ui.horizontal_wrapped(|ui| recent::show(ui, state, commands));
                }
                games.show(ui, commands);
                vec![("Open it", AppCommand::OpenPath(path.text.trim().into()))]
            }
            Self::NewScript { name, template } => {
                ui.heading("A new script");
                name.show(ui, "Name");
                ui.horizontal(|ui| {
                    for (index, (title, _)) in TEMPLATES.iter().enumerate() {
                        ui.radio_value(template, index, *title);
                    }
                });
                let (_, text) = TEMPLATES[*template];
                vec![("Create", AppCommand::NewScript { name: name.text.trim().to_owned(), text })]
            }
            Self::NewTest(name) => {
                ui.heading("A test of this play");
                ui.label(
                    "It is a copy of the scenario with your input, and expects what comes of that \
                     with the files as they are. Save any sliders first.",
                );
                name.show(ui, "Name");
                vec![("Create", AppCommand::NewTest(name.text.trim().to_owned()))]
            }
            Self::SaveRecording(path) => {
                ui.heading("Save a recording");
                let chosen =
                    path.show_as_path(ui, "Path", &[("Choose where…", Browse::NewRecording)]);
                commands.extend(
                    chosen.map(|path| AppCommand::SaveRecording { path, may_replace: true }),
                );
                let path = path.text.trim().into();
                vec![("Write it", AppCommand::SaveRecording { path, may_replace: false })]
            }
            Self::OpenRecording(path) => {
                ui.heading("Open a recording");
                let chosen =
                    path.show_as_path(ui, "Path", &[("Choose a recording…", Browse::Recording)]);
                commands.extend(chosen.map(AppCommand::OpenRecording));
                vec![("Open it", AppCommand::OpenRecording(path.text.trim().into()))]
            }
            Self::CopyBuiltIn(folder) => {
                show_copy_question(ui, folder);
                vec![("Copy and save", AppCommand::SaveInto(folder.text.clone()))]
            }
            Self::Unsaved(unsaved) => {
                ui.heading("Save before closing?");
                for name in unsaved.iter() {
                    ui.monospace(name);
                }
                vec![("Save all", AppCommand::SaveAndQuit), ("Discard", AppCommand::Quit)]
            }
            // These have frames of their own.
            Self::Import(_) | Self::Palette(_) => Vec::new(),
        }
    }
}

fn show_keys(ui: &mut Ui) {
    ui.heading("Keys");
    Grid::new("keys").striped(true).show(ui, |ui| {
        for (keys, effect) in KEY_HELP {
            ui.strong(keys);
            ui.label(effect);
            ui.end_row();
        }
    });
}

fn show_copy_question(ui: &mut Ui, folder: &mut Prompt) {
    ui.heading("Make these files yours");
    ui.label(
        "This file is built in. To save it, Lurcher copies the built-in scripts and \
         scenarios to a folder. Start `lurcher` in that folder to open them again.",
    );
    ui.add_space(8.0);

    folder.show_as_path(ui, "Folder", &[("Choose a folder…", Browse::Folder)]);
}

fn recording_name(number: u32) -> String {
    format!("play{number}.rec")
}

/// Returns the first number, from 1, whose recording name is free in the working directory.
fn free_recording_number() -> u32 {
    (1..1000).find(|number| !Path::new(&recording_name(*number)).exists()).unwrap_or(1)
}
