//! The messages around the text: notices about the file above it, and its errors below it.

use egui::{Frame, Label, Panel, RichText, ScrollArea, Sense, TextEdit, Ui};

use super::{FONT, buffers::Buffer};
use crate::tools::workbench::state::AppState;
use lurcher::{Diagnostic, project::Location};

/// The most errors that are marked in the text.
const MAX_ERRORS: usize = 100;
/// The most errors that are spelled out below the text.
const MAX_ERRORS_SHOWN: usize = 3;

/// Says if the file could not be read or saved, conflicts with the disk, or is not what is playing.
pub(super) fn show_notices(ui: &mut Ui, state: &AppState, file: &Location, buffer: &mut Buffer) {
    let error_color = ui.visuals().error_fg_color;
    if let Some(reason) = &buffer.read_error {
        ui.colored_label(error_color, format!("Not shown: {reason}"));
    }
    if let Some(reason) = &buffer.save_error {
        ui.colored_label(error_color, format!("Not saved: {reason}"));
    }
    show_conflict(ui, buffer);

    // These come and go with a save or a seek. They are under the text, so that it does not move.
    let is_newer = is_newer_than_shown_tick(state, file, buffer);
    let is_on_no_disk = matches!(file, Location::InMemory(..));
    let notices = [
        (is_newer, "An older version of this file ran in the tick that is shown."),
        (is_on_no_disk, "Saving this copy writes no file: copy out what you want to keep."),
    ];
    if is_newer || is_on_no_disk {
        Panel::bottom("notices").frame(Frame::NONE).show_separator_line(false).show(ui, |ui| {
            for (_, notice) in notices.into_iter().filter(|(applies, _)| *applies) {
                ui.label(RichText::new(notice).size(11.5).weak());
            }
        });
    }
}

/// If another program has changed the file under unsaved text, asks which text to keep.
fn show_conflict(ui: &mut Ui, buffer: &mut Buffer) {
    let Some(mut on_disk) = buffer.conflicting_text() else { return };
    let warning = "Another program changed this file while you were editing it.";
    ui.colored_label(ui.visuals().warn_fg_color, warning);
    ui.collapsing("The text on disk", |ui| {
        let field = TextEdit::multiline(&mut on_disk).font(FONT).desired_width(f32::INFINITY);
        ScrollArea::vertical().max_height(160.0).show(ui, |ui| ui.add(field));
    });

    ui.horizontal(|ui| {
        if ui.button("Keep mine").clicked() {
            buffer.keep_mine();
        }
        if ui.button("Use the text on disk").on_hover_text("Undo brings yours back").clicked() {
            buffer.take_theirs();
        }
    });
}

/// Returns whether a past tick is shown, in which this saved script had another text.
fn is_newer_than_shown_tick(state: &AppState, file: &Location, buffer: &Buffer) -> bool {
    if !state.playback.timeline.is_past(state.world())
        || state.source.is_at_present()
        || buffer.is_unsaved()
    {
        return false;
    }

    let text_that_ran =
        state.runtime().scripts().and_then(|scripts| scripts.text(state.source.script_path(file)?));
    text_that_ran.is_some_and(|text| text.lines().ne(buffer.text.lines()))
}

/// Returns what is wrong with the text as it is typed, and the faults in it that have parked
/// enemies.
pub(super) fn errors_in(state: &AppState, file: &Location, buffer: &Buffer) -> Vec<Diagnostic> {
    let source = &state.source;
    let label = source.label_of(file);
    let mut errors: Vec<Diagnostic> = Vec::new();
    let mut add = |error: &Diagnostic| {
        if error.file == label
            && errors.len() < MAX_ERRORS
            && !errors.iter().any(|known| known.is_duplicate_of(error))
        {
            errors.push(error.clone());
        }
    };

    // The source's errors have the right lines only if this text is the one that it plays.
    if !buffer.is_unsaved() || source.drafted_files().any(|draft| draft == file) {
        let faults = state.runtime().minds().filter_map(|(_, mind)| mind.fault());
        for error in source.problems().into_iter().chain(faults) {
            add(error);
        }
    }
    for error in &buffer.analysis.latest.problems {
        add(error);
    }
    errors
}

/// Spells out the first few errors along the bottom. A click on one scrolls to its line.
pub(super) fn show_errors(ui: &mut Ui, errors: &[Diagnostic], buffer: &mut Buffer) {
    if errors.is_empty() {
        return;
    }

    Panel::bottom("errors").frame(Frame::NONE).show(ui, |ui| {
        for error in errors.iter().take(MAX_ERRORS_SHOWN) {
            ui.add_space(4.0);
            let line = error.line.map(|line| format!("Line {line}: ")).unwrap_or_default();
            let text = RichText::new(format!("{line}{}", error.message));
            let label = Label::new(text.color(ui.visuals().error_fg_color));
            if ui.add(label.sense(Sense::CLICK)).clicked() {
                buffer.scroll_to_line = error.line;
            }
            if let Some(help) = &error.help {
                ui.label(help);
            }
            ui.add_space(4.0);
        }
    });
}
