//! The code editor: the pane that edits scripts and other files as text.
//!
//! `buffers.rs` holds the open files, and loads and saves them. From top to bottom the panel shows
//! `file_bar.rs`, `find.rs`, the notices of `problems.rs`, and `text_field.rs`, over which
//! `margins.rs` paints. The text field is served by `typing.rs` (what keys do), `completion.rs`,
//! `layout.rs` and `highlight.rs`. `analysis.rs` checks a script on another thread as it is typed.

mod analysis;
mod buffers;
mod completion;
mod file_bar;
mod find;
mod highlight;
mod layout;
mod margins;
mod problems;
mod text_field;
mod typing;

use std::ops::RangeInclusive;

use egui::{Align, FontId, Rect, ScrollArea, Ui};

use super::{commands::AppCommand, state::AppState};
use buffers::Buffer;
pub(crate) use buffers::Buffers;
pub(super) use find::FindBar;
use lurcher::{Diagnostic, Scripts, project::Location};

const FONT: FontId = FontId::monospace(12.0);
/// The width of the margin that holds the line numbers, in pixels.
const GUTTER_WIDTH: i8 = 38;

/// Shows the controls that choose, save and search a file.
pub(super) fn show_tools(
    ui: &mut Ui,
    state: &AppState,
    buffers: &Buffers,
    find_bar: &mut FindBar,
    commands: &mut Vec<AppCommand>,
) {
    file_bar::show_buttons(ui, state, buffers, &mut find_bar.is_open, commands);
}

/// Shows the current file, under a tab for each that is open.
pub(super) fn show(
    ui: &mut Ui,
    state: &AppState,
    buffers: &mut Buffers,
    find_bar: &mut FindBar,
    commands: &mut Vec<AppCommand>,
) {
    file_bar::show_tabs(ui, buffers, commands);
    let Some((file, buffer)) = buffers.current_mut() else { return };
    find_bar.show(ui, buffer);

    if let (Some(scripts), Some(path)) = (state.source.scripts(), state.source.script_path(file)) {
        buffer.analysis.update(ui.ctx(), scripts, path, &buffer.text);
    }
    problems::show_notices(ui, state, file, buffer);
    if buffer.read_error.is_some() {
        return;
    }

    let errors = problems::errors_in(state, file, buffer);
    problems::show_errors(ui, &errors, buffer);
    ScrollArea::vertical()
        .id_salt(file)
        .auto_shrink(false)
        .show(ui, |ui| show_text(ui, state, file, buffer, &errors, commands));
}

/// Shows the text with its margins, and scrolls to the line that the buffer asks for.
fn show_text(
    ui: &mut Ui,
    state: &AppState,
    file: &Location,
    buffer: &mut Buffer,
    errors: &[Diagnostic],
    commands: &mut Vec<AppCommand>,
) {
    let label = state.source.label_of(file);
    let is_lua = Scripts::name_of(&label).is_some();
    let vocabulary = state.runtime().vocabulary();
    let output = text_field::show(ui, file, buffer, is_lua, &vocabulary);

    let lines = margins::lines_in_view(ui, &output);
    margins::draw_line_numbers(
        ui,
        &output,
        &lines,
        errors,
        current_state_lines(state, file, buffer),
    );
    if is_lua {
        margins::show_breakpoint_and_trace(ui, state, &label, &output, &lines, commands);
    }

    if let Some(line) = buffer.scroll_to_line.take()
        && let Some([row, ..]) =
            layout::rows_by_line(&output.galley).nth((line as usize).saturating_sub(1))
    {
        let rect = row.rect().translate(output.galley_pos.to_vec2());
        let start = Rect::from_x_y_ranges(ui.min_rect().left()..=rect.left(), rect.y_range());
        ui.scroll_to_rect(start, Some(Align::Center));
    }
}

/// Returns the lines of the state that the selected enemy is in, if `file` is that enemy's script.
fn current_state_lines(
    state: &AppState,
    file: &Location,
    buffer: &Buffer,
) -> Option<RangeInclusive<u32>> {
    let mind = state.selected_mind()?;
    if state.source.script_path(file) != Some(mind.script()) {
        return None;
    }
    let (_, lines) =
        buffer.analysis.latest.states.iter().rfind(|(name, _)| name == mind.state())?;
    Some(lines.clone())
}
