//! The projects and recordings that were last opened, which the gallery and the Open dialog offer.

use std::path::Path;

use egui::{Button, Ui};

use crate::tools::workbench::{commands::AppCommand, state::AppState};

/// Shows a button for each, with its whole path as the hint.
pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    for path in &state.preferences.recent {
        let name = Path::new(path).file_name().map_or(path.into(), |name| name.to_string_lossy());
        let button = Button::new(name).wrap_mode(egui::TextWrapMode::Extend);
        if ui.add(button).on_hover_text(path).clicked() {
            commands.push(AppCommand::OpenPath(path.into()));
        }
    }
}
