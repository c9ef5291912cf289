//! Shows lines of script that ran, each with its values, its calls and what it compared.

use std::{ops::RangeInclusive, sync::Arc};

use egui::{Align, Color32, FontId, Frame, Label, Margin, RichText, Sense, Ui};

use crate::tools::workbench::{
    commands::AppCommand, state::AppState, theme, widgets::indent_wrapped_rows,
};
use lurcher::{
    inspector::palette,
    introspect::{ExecutedLine, Explanation},
};

const FONT: FontId = FontId::monospace(12.0);
/// How far the rows under a line are indented, in pixels.
const INDENT: i8 = 44;

/// Shows the explanation's lines at `indexes`. A click on a line opens it in the editor.
pub(super) fn show(
    ui: &mut Ui,
    state: &AppState,
    explanation: &Explanation,
    indexes: RangeInclusive<usize>,
    commands: &mut Vec<AppCommand>,
) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.spacing_mut().interact_size.y = 0.0;
    let mut last_file = None;
    for index in indexes {
        let line = &explanation.lines[index];
        if line.text == "end" {
            continue;
        }
        if last_file.replace(&line.file) != Some(&line.file) {
            ui.weak(line.file.rsplit(['/', '\\']).next().unwrap_or_default())
                .on_hover_text(&line.file);
        }

        let is_traced = state.selection.traced_line() == Some(index);
        let fill =
            if is_traced { palette::ORANGE.gamma_multiply(0.22) } else { Color32::TRANSPARENT };
        let shown = Frame::NONE
            .fill(fill)
            .inner_margin(Margin {
                left: (12 * line.depth.min(5)) as i8,
                right: 0,
                top: 1,
                bottom: 1,
            })
            .show(ui, |ui| {
                if show_code(ui, line) {
                    commands.extend(open(state, &line.file, line.line));
                }
                Frame::NONE
                    .inner_margin(Margin { left: INDENT, ..Margin::ZERO })
                    .show(ui, |ui| show_details(ui, line));
            });

        // The line is scrolled to once, when it is first pointed out.
        let key = ui.scope_id().with("scrolled to");
        let place = (state.selection.explained_tick(), index);
        if is_traced && ui.data(|data| data.get_temp(key)) != Some(place) {
            ui.data_mut(|data| data.insert_temp(key, place));
            shown.response.scroll_to_me(Some(Align::Center));
        }
    }
}

/// Returns the command that opens a line of the file that traces call `label`.
pub(super) fn open(state: &AppState, label: &str, line: u32) -> Option<AppCommand> {
    Some(AppCommand::OpenFile(state.source.file_labeled(label)?, Some(line)))
}

/// Returns a label that wraps, with each further row indented.
fn wrapped_code(ui: &Ui, text: String, color: Color32) -> Label {
    let mut galley = (*ui.painter().layout(text, FONT, color, ui.available_width())).clone();
    indent_wrapped_rows(&mut galley, 14.0);
    Label::new(Arc::new(galley))
}

/// Shows the line's number and text, and returns whether it was clicked.
fn show_code(ui: &mut Ui, line: &ExecutedLine) -> bool {
    let row = ui.horizontal_top(|ui| {
        ui.label(RichText::new(format!("{:>3}", line.line)).font(FONT).weak());
        let code = wrapped_code(ui, line.text.clone(), ui.visuals().strong_text_color());
        ui.add(code.selectable(false).sense(Sense::CLICK))
    });
    row.inner.on_hover_cursor(egui::CursorIcon::PointingHand).clicked()
}

fn show_details(ui: &mut Ui, line: &ExecutedLine) {
    let row = |ui: &mut Ui, text: String, color: Color32| {
        ui.add(wrapped_code(ui, text, theme::readable(ui.visuals(), color)));
    };

    if !line.values.is_empty() {
        let values: Vec<_> = line.values.iter().map(ToString::to_string).collect();
        row(ui, values.join("; "), palette::PINK);
    }
    // `vec(0, 1) = vec(0, 1)` would tell nothing.
    for used in line.uses.iter().filter(|used| used.name != "vec") {
        row(ui, used.to_string(), palette::SKY);
        if let Some(reason) = &used.reason {
            row(ui, format!("since {reason}"), palette::ORANGE);
        }
    }
    for condition in &line.conditions {
        row(ui, condition.clone(), palette::GREEN);
    }
    // A line that spells its result out needs no row for it.
    if let Some(value) = line.returned.as_ref().filter(|value| {
        !line.text.ends_with(*value) && !line.text.ends_with(&format!("{value} end"))
    }) {
        row(ui, format!("returns {value}"), palette::GREEN);
    }
}
