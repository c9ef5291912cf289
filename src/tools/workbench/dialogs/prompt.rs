//! A dialog's one line of text. For a path, the system's own file dialog can fill it in.

use std::{
    path::PathBuf,
    sync::mpsc::Receiver,
    time::{Duration, Instant},
};

use egui::{Button, TextEdit, Ui};
use rfd::{AsyncFileDialog, FileHandle};

use crate::tools::workbench::background;

/// No one cancels a file dialog this soon, so one that ends by then with no answer has not opened.
const FAILED_TO_OPEN: Duration = Duration::from_millis(250);

/// What the system's file dialog is to ask for.
#[derive(Clone, Copy)]
pub(super) enum Browse {
    Folder,
    /// A scenario, a recording or a map.
    AnyFile,
    Recording,
    NewRecording,
}

#[derive(Default)]
pub(crate) struct Prompt {
    pub text: String,
    /// Why the last answer did not work.
    pub(super) error: Option<String>,
    /// The channel on which the answer of the system's file dialog will arrive, while that is open.
    pub browsing: Option<Receiver<Result<Option<PathBuf>, &'static str>>>,
}

impl Prompt {
    pub(super) fn with_text(text: String) -> Self {
        Self { text, ..Self::default() }
    }

    /// Shows the field, which takes the keyboard if nothing else has it, and any error.
    pub(super) fn show(&mut self, ui: &mut Ui, label: &str) {
        let label = ui.label(label);
        let field = ui.add(TextEdit::singleline(&mut self.text).desired_width(f32::INFINITY));
        let field = field.labelled_by(label.id);
        if ui.memory(|memory| memory.focused().is_none()) {
            field.request_focus();
        }
        if let Some(error) = &self.error {
            ui.colored_label(ui.visuals().error_fg_color, error);
        }
    }

    /// Shows a button for each way to browse, and the field in which a path can be typed instead. Returns the path that has
    /// just been chosen by browsing, if one has.
    pub(super) fn show_as_path(
        &mut self,
        ui: &mut Ui,
        label: &str,
        ways: &[(&str, Browse)],
    ) -> Option<PathBuf> {
        ui.horizontal(|ui| {
            for (text, browse) in ways {
                if ui.add_enabled(self.browsing.is_none(), Button::new(*text)).clicked() {
                    self.start_browsing(ui, *browse);
                }
            }
        });
        self.show(ui, label);
        ui.weak(format!("From {}", std::path::absolute(".").unwrap_or_default().display()));

        let answer = self.browsing.as_ref()?.try_recv().ok()?;
        self.browsing = None;
        self.error = answer.as_ref().err().map(|reason| (*reason).to_owned());
        let path = answer.ok()??;
        self.text = path.to_string_lossy().into_owned();
        Some(path)
    }

    /// Opens the system's dialog from this thread, as macOS requires, and waits for it on another.
    fn start_browsing(&mut self, ui: &Ui, browse: Browse) {
        let dialog =
            AsyncFileDialog::new().set_directory(std::path::absolute(".").unwrap_or_default());
        let recordings = |dialog: AsyncFileDialog| dialog.add_filter("Recordings", &["rec"]);
        self.browsing = Some(match browse {
            Browse::Folder => wait_for(ui, dialog.pick_folder()),
            Browse::AnyFile => {
                let endings = ["ron", "rec", "ldtk", "tmx", "tmj", "json"];
                wait_for(
                    ui,
                    dialog.add_filter("Scenarios, recordings and maps", &endings).pick_file(),
                )
            }
            Browse::Recording => wait_for(ui, recordings(dialog).pick_file()),
            Browse::NewRecording => {
                wait_for(ui, recordings(dialog).set_file_name(self.text.trim()).save_file())
            }
        });
    }
}

fn wait_for(
    ui: &Ui,
    answer: impl Future<Output = Option<FileHandle>> + Send + 'static,
) -> Receiver<Result<Option<PathBuf>, &'static str>> {
    let started = Instant::now();
    background::spawn(ui.ctx(), move || match pollster::block_on(answer) {
        None if started.elapsed() < FAILED_TO_OPEN => Err(
            "No file dialog opened. Type the path, or on Linux install xdg-desktop-portal or zenity.",
        ),
        chosen => Ok(chosen.map(PathBuf::from)),
    })
}
