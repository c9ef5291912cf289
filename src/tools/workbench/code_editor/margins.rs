//! What is drawn over and beside the text: line numbers, errors, the current state, the breakpoint,
//! and the lines that ran.

use std::ops::RangeInclusive;

use egui::{
    Align2, Rect, Sense, Shape, Ui,
    epaint::text::{Glyph, PlacedRow},
    pos2,
    text_edit::TextEditOutput,
};

use super::{FONT, GUTTER_WIDTH};
use crate::tools::workbench::{commands::AppCommand, state::AppState, theme};
use crate::tools::world::LineBreakpoint;
use lurcher::{Diagnostic, inspector::palette, introspect::Explanation};

/// The most results of primitives that are shown beside a line that ran.
const MAX_RESULTS: usize = 4;

/// Returns a row's rectangle on the screen, if any of the row is in view.
fn visible_rect(ui: &Ui, output: &TextEditOutput, row: &PlacedRow) -> Option<Rect> {
    let rect = row.rect().translate(output.galley_pos.to_vec2());
    ui.clip_rect().y_range().intersects(rect.y_range()).then_some(rect)
}

/// Numbers the lines, marks those in `state_lines` with a bar, and underlines errors.
pub(super) fn draw_line_numbers(
    ui: &Ui,
    output: &TextEditOutput,
    errors: &[Diagnostic],
    state_lines: Option<RangeInclusive<u32>>,
) {
    let left = output.galley_pos.x;
    let visuals = ui.visuals();

    // No line is wrapped, so each row is a line.
    for (row, line) in output.galley.rows.iter().zip(1..) {
        let Some(rect) = visible_rect(ui, output, row) else { continue };
        if state_lines.as_ref().is_some_and(|lines| lines.contains(&line)) {
            let stroke = (3.0, theme::readable(visuals, palette::GREEN));
            ui.painter().vline(left - 5.0, rect.y_range(), stroke);
        }

        let error = errors.iter().find(|error| error.line == Some(line));
        let color =
            if error.is_some() { visuals.error_fg_color } else { visuals.weak_text_color() };
        ui.painter().text(pos2(left - 10.0, rect.top()), Align2::RIGHT_TOP, line, FONT, color);
        if let Some(error) = error {
            draw_error(ui, &row.glyphs, rect, error);
        }
    }
}

/// Underlines the word at an error's column, or the whole line if the error has no column, and
/// writes the message after the line.
fn draw_error(ui: &Ui, glyphs: &[Glyph], rect: Rect, error: &Diagnostic) {
    let color = ui.visuals().error_fg_color;
    let underlined = match error.column {
        Some(column) => {
            let rest = &glyphs[(column as usize - 1).min(glyphs.len())..];
            let is_in_word = |glyph: &&Glyph| glyph.chr.is_alphanumeric() || glyph.chr == '_';
            let length = rest.iter().take_while(is_in_word).count().max(1);
            &rest[..length.min(rest.len())]
        }
        None => glyphs,
    };

    if let (Some(first), Some(last)) = (underlined.first(), underlined.last()) {
        let left = rect.left() + first.pos.x;
        let right = rect.left() + last.max_x();
        let zigzag = (0..=((right - left) / 2.0) as u32)
            .map(|step| pos2(left + step as f32 * 2.0, rect.bottom() - (step % 2 * 2) as f32));
        ui.painter().add(Shape::line(zigzag.collect(), (1.0, color)));
    }

    let message = error.message.lines().next().unwrap_or_default();
    let after_line = pos2(rect.right() + 16.0, rect.top());
    ui.painter().text(after_line, Align2::LEFT_TOP, message, FONT, color);
}

/// Marks the line to pause at, which a click on a line's number sets or clears, and the lines that
/// ran in the tick that the Why tab explains. `file` is the file's label.
pub(super) fn show_breakpoint_and_trace(
    ui: &Ui,
    state: &AppState,
    file: &str,
    output: &TextEditOutput,
    commands: &mut Vec<AppCommand>,
) {
    let breakpoints = &state.playback.breakpoints;
    let gutter_left = output.galley_pos.x - f32::from(GUTTER_WIDTH);
    let gutter_right = output.galley_pos.x - 4.0;
    let gutter = Rect::from_x_y_ranges(gutter_left..=gutter_right, ui.clip_rect().y_range());
    let gutter = ui.interact(gutter, ui.scope_id().with("gutter"), Sense::CLICK);
    let click = if gutter.clicked() { gutter.interact_pointer_pos() } else { None };

    for ((row, text), line) in output.galley.rows.iter().zip(output.galley.text().lines()).zip(1..)
    {
        let Some(rect) = visible_rect(ui, output, row) else { continue };
        let is_breakpoint = breakpoints.line.as_ref().is_some_and(|set| set.is_at(file, line));
        if is_breakpoint {
            let center = pos2(gutter_left + 5.0, rect.center().y);
            ui.painter().circle_filled(center, 4.0, palette::VERMILION);
        }

        if click.is_some_and(|click| rect.y_range().contains(click.y)) {
            let mut toggled = breakpoints.clone();
            toggled.line = (!is_breakpoint).then(|| LineBreakpoint { file: file.to_owned(), line });
            commands.push(AppCommand::SetBreakpoints(toggled));
        }

        if let Some(explanation) = state.selection.explanation() {
            draw_trace(ui, explanation, file, line, text, rect);
        }
    }
}

/// If a line ran, highlights it, and writes after it what its primitives returned.
fn draw_trace(ui: &Ui, explanation: &Explanation, file: &str, line: u32, text: &str, rect: Rect) {
    // The texts are compared because the one in the editor may be newer than the one that ran.
    let runs: Vec<_> = explanation
        .lines
        .iter()
        .filter(|ran| ran.line == line && ran.file == file && ran.text == text.trim())
        .collect();
    if runs.is_empty() {
        return;
    }

    let whole_row = Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range());
    ui.painter().rect_filled(whole_row, 0.0, palette::SKY.gamma_multiply(0.13));

    let results: Vec<_> = runs
        .iter()
        .flat_map(|ran| &ran.uses)
        .filter_map(|used| used.results.first().map(String::as_str))
        .take(MAX_RESULTS)
        .collect();
    let after_line = pos2(rect.right() + 12.0, rect.top());
    let color = theme::readable(ui.visuals(), palette::SKY);
    ui.painter().text(after_line, Align2::LEFT_TOP, results.join(", "), FONT, color);
}
