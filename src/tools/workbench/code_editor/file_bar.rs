//! The top of the code editor: the list of files, its buttons, and a tab for each open file.

use egui::{Button, Role, ScrollArea, TextWrapMode, Ui, WidgetInfo};

use super::buffers::Buffers;
use crate::tools::workbench::{
    commands::{AppCommand, DialogKind},
    state::AppState,
};
use lurcher::project::Location;

/// Shows the list of files and the buttons, unless no file is open. The Search button flips `is_finding`.
pub(super) fn show_buttons(
    ui: &mut Ui,
    state: &AppState,
    buffers: &Buffers,
    is_finding: &mut bool,
    commands: &mut Vec<AppCommand>,
) {
    let Some(current) = buffers.current() else { return };
    let unsaved: Vec<&Location> = buffers.unsaved().collect();
    ui.menu_button("Files", |ui| {
        ScrollArea::vertical()
            .max_height(560.0)
            .show(ui, |ui| show_files(ui, state, current, &unsaved, commands));
    });

    let save = ui.add_enabled(unsaved.contains(&current), Button::new("Save"));
    if save.on_hover_text("Ctrl+S").clicked() {
        commands.push(AppCommand::Save);
    }
    if state.source.can_save_scripts() && ui.button("New script").clicked() {
        commands.push(AppCommand::OpenDialog(DialogKind::NewScript));
    }
    if ui.selectable_label(*is_finding, "Search").on_hover_text("Ctrl+F").clicked() {
        *is_finding = !*is_finding;
    }
}

pub(super) fn show_tabs(ui: &mut Ui, buffers: &Buffers, commands: &mut Vec<AppCommand>) {
    ui.horizontal_wrapped(|ui| {
        let has_other_tabs = buffers.files().count() > 1;
        for file in buffers.files() {
            let is_current = buffers.current() == Some(file);
            let is_unsaved = buffers.unsaved().any(|unsaved| unsaved == file);
            show_tab(ui, file, is_current, is_unsaved, commands);
            if is_current && !is_unsaved && has_other_tabs {
                show_close_button(ui, file, commands);
            }
        }
    });
}

/// Shows a list of the source's files, and of any other files that have unsaved text.
fn show_files(
    ui: &mut Ui,
    state: &AppState,
    current: &Location,
    unsaved: &[&Location],
    commands: &mut Vec<AppCommand>,
) {
    let title = |file: &Location| {
        let name = match state.source.script_path(file) {
            Some(path) => path.into(),
            None => file.path().file_name().unwrap_or_default().to_string_lossy(),
        };
        if unsaved.contains(&file) { format!("{name} *") } else { name.into_owned() }
    };

    let mut files = state.source.editable_files();
    for &file in unsaved {
        if !files.contains(file) {
            files.push(file.clone());
        }
    }

    for file in files {
        if ui.selectable_label(file == *current, title(&file)).clicked() {
            commands.push(AppCommand::OpenFile(file, None));
        }
    }
}

fn show_tab(
    ui: &mut Ui,
    file: &Location,
    is_current: bool,
    is_unsaved: bool,
    commands: &mut Vec<AppCommand>,
) {
    let name = file.path().file_name().unwrap_or_default().to_string_lossy();
    let title = if is_unsaved { format!("{name} *") } else { name.to_string() };
    let tab = ui.add(Button::selectable(is_current, title).wrap_mode(TextWrapMode::Extend));
    tab.widget_info(|| WidgetInfo::selected(Role::Tab, true, is_current, &name));

    if tab.on_hover_text(file.label()).clicked() {
        commands.push(AppCommand::OpenFile(file.clone(), None));
    }
}

fn show_close_button(ui: &mut Ui, file: &Location, commands: &mut Vec<AppCommand>) {
    let button = ui.add(Button::new("×").frame(false)).on_hover_text("Close");
    button.widget_info(|| WidgetInfo::labeled(Role::Button, true, "Close the tab"));
    if button.clicked() {
        commands.push(AppCommand::CloseFile(file.clone()));
    }
}
