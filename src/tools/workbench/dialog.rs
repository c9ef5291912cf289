//! Questions that need an answer before anything else.

use egui::{Context, Id, Modal, Ui};

use super::{Command, import::ImportDialog};

pub(super) const TEMPLATES: [(&str, &str); 3] = [
    ("A chaser", include_str!("templates/chaser.lua")),
    ("A platform walker", include_str!("templates/walker.lua")),
    ("Empty", include_str!("templates/empty.lua")),
];

pub(super) enum Dialog {
    Keys,
    Import(Box<ImportDialog>),
    NewTest {
        name: String,
        refusal: Option<String>,
    },
    /// A project or a scenario.
    Open {
        path: String,
        refusal: Option<String>,
    },
    NewScript {
        name: String,
        template: usize,
        refusal: Option<String>,
    },
    /// Where to save a recording, or which to open.
    Recording {
        is_saving: bool,
        path: String,
        refusal: Option<String>,
    },
    /// Where to copy the built-in files.
    Copy {
        folder: String,
        refusal: Option<String>,
    },
    /// The window is closing, and these files have unsaved text.
    Unsaved(Vec<String>),
}

impl Dialog {
    pub fn open() -> Self {
        Self::Open { path: String::new(), refusal: None }
    }

    pub fn new_script() -> Self {
        Self::NewScript { name: String::new(), template: 0, refusal: None }
    }

    pub fn copy() -> Self {
        let folder = std::path::absolute("my-enemies").unwrap_or_default();
        Self::Copy { folder: folder.to_string_lossy().into_owned(), refusal: None }
    }

    /// It offers a name that is free, or the last one that is taken.
    pub fn recording(is_saving: bool) -> Self {
        let name = |number: u32| format!("play{number}.rec");
        let free =
            (1..1000).find(|number| !std::path::Path::new(&name(*number)).exists()).unwrap_or(1);
        let path = if is_saving {
            name(free)
        } else if free > 1 {
            name(free - 1)
        } else {
            String::new()
        };
        Self::Recording { is_saving, path, refusal: None }
    }

    /// Says why the last answer did not work.
    pub fn refuse(&mut self, why: String) {
        if let Self::Copy { refusal, .. }
        | Self::Recording { refusal, .. }
        | Self::Open { refusal, .. }
        | Self::NewScript { refusal, .. }
        | Self::NewTest { refusal, .. } = self
        {
            *refusal = Some(why);
        }
    }

    pub fn show(&mut self, context: &Context, commands: &mut Vec<Command>) {
        if let Self::Import(dialog) = self {
            return dialog.show(context, commands);
        }
        let modal = Modal::new(Id::unique("dialog")).show(context, |ui| {
            ui.set_width(440.0);
            let answers = self.question(ui);
            let way_out = if answers.is_empty() { "Close" } else { "Cancel" };
            let is_entered =
                answers.len() == 1 && ui.input(|input| input.key_pressed(egui::Key::Enter));
            ui.add_space(8.0);
            ui.horizontal(|ui| {
                for (text, command) in answers.into_iter().chain([(way_out, Command::CloseDialog)])
                {
                    commands.extend(
                        (ui.button(text).clicked() || (is_entered && text != "Cancel"))
                            .then_some(command),
                    );
                }
            });
        });
        commands.extend(modal.should_close().then_some(Command::CloseDialog));
    }

    /// Asks it, and gives the answers on offer.
    fn question(&mut self, ui: &mut Ui) -> Vec<(&'static str, Command)> {
        match self {
            Self::Copy { folder, refusal } => {
                ui.heading("Make these files yours");
                ui.label(
                    "This file is built in. To save it, Lurcher copies the built-in scripts and \
                     scenarios to a folder. Start `lurcher` in that folder to open them again.",
                );
                ui.add_space(8.0);
                let label = ui.label("Folder");
                ui.add(egui::TextEdit::singleline(folder).desired_width(f32::INFINITY))
                    .labelled_by(label.id);
                if let Some(why) = refusal {
                    ui.colored_label(ui.visuals().error_fg_color, format!("Not copied: {why}"));
                }
                vec![("Copy and save", Command::SaveInto(folder.clone()))]
            }
            Self::Recording { is_saving, path, refusal } => {
                ui.heading(if *is_saving { "Save a recording" } else { "Open a recording" });
                ask(ui, "Path", path, refusal);
                ui.weak(from_here());
                let path = path.trim().into();
                vec![if *is_saving {
                    ("Write it", Command::SaveRecording(path))
                } else {
                    ("Open it", Command::OpenRecording(path))
                }]
            }
            Self::NewTest { name, refusal } => {
                ui.heading("A test of this play");
                ui.label("It is a copy of the scenario with your input, and expects what comes of that with the files as they are. Save any sliders first.");
                ask(ui, "Name", name, refusal);
                vec![("Create", Command::NewTest(name.trim().to_owned()))]
            }
            // It has a frame of its own.
            Self::Import(_) => Vec::new(),
            Self::Keys => {
                ui.heading("Keys");
                egui::Grid::new("keys").striped(true).show(ui, |ui| {
                    for (keys, does) in super::keys::SHEET {
                        ui.strong(keys);
                        ui.label(does);
                        ui.end_row();
                    }
                });
                Vec::new()
            }
            Self::Open { path, refusal } => {
                ui.heading("Open a project, a scenario, or an LDtk or Tiled file");
                ask(ui, "Path", path, refusal);
                ui.weak(from_here());
                vec![("Open it", Command::OpenPath(path.trim().into()))]
            }
            Self::NewScript { name, template, refusal } => {
                ui.heading("A new script");
                ask(ui, "Name", name, refusal);
                ui.horizontal(|ui| {
                    TEMPLATES
                        .iter()
                        .enumerate()
                        .for_each(|(at, (title, _))| _ = ui.radio_value(template, at, *title))
                });
                vec![("Create", Command::NewScript(name.trim().to_owned(), TEMPLATES[*template].1))]
            }
            Self::Unsaved(files) => {
                ui.heading("Save before closing?");
                files.iter().for_each(|file| _ = ui.monospace(file));
                vec![("Save all", Command::SaveAndQuit), ("Discard", Command::Quit)]
            }
        }
    }
}

fn from_here() -> String {
    format!("From {}", std::path::absolute(".").unwrap_or_default().display())
}

fn ask(ui: &mut Ui, question: &str, answer: &mut String, refusal: &Option<String>) {
    let label = ui.label(question);
    let field = ui
        .add(egui::TextEdit::singleline(answer).desired_width(f32::INFINITY))
        .labelled_by(label.id);
    if ui.memory(|memory| memory.focused().is_none()) {
        field.request_focus();
    }
    refusal.iter().for_each(|why| _ = ui.colored_label(ui.visuals().error_fg_color, why));
}
