//! What is drawn over and beside the text: line numbers, errors, the current state, the breakpoint,
//! and the lines that ran.

use std::ops::RangeInclusive;

use egui::{
    Align2, Color32, FontId, Rangef, Rect, Sense, Shape, Ui, Vec2,
    epaint::text::{Glyph, PlacedRow},
    pos2,
    text_edit::TextEditOutput,
};

use super::{FONT, GUTTER_WIDTH, layout::rows_by_line};
use crate::tools::workbench::{commands::AppCommand, state::AppState, theme};
use crate::tools::world::LineBreakpoint;
use lurcher::{
    Diagnostic,
    inspector::palette,
    introspect::{ExecutedLine, Explanation},
};

const NOTE_FONT: FontId = FontId::proportional(11.5);

/// One line of the text, which may have wrapped onto several rows.
pub(super) struct ShownLine<'a> {
    /// The line's number, counted from 1.
    number: u32,
    text: &'a str,
    rows: &'a [PlacedRow],
    /// What to add to a row's position to get its place on the screen.
    offset: Vec2,
    heights: Rangef,
}

/// Returns the lines of which any part is in view.
pub(super) fn lines_in_view<'a>(ui: &Ui, output: &'a TextEditOutput) -> Vec<ShownLine<'a>> {
    let offset = output.galley_pos.to_vec2();
    let lines = rows_by_line(&output.galley).zip(output.galley.text().split('\n')).zip(1..);
    let shown = lines.map(|((rows, text), number)| {
        let heights =
            Rangef::new(rows[0].min_y() + offset.y, rows[rows.len() - 1].max_y() + offset.y);
        ShownLine { number, text, rows, offset, heights }
    });
    shown.filter(|line| ui.clip_rect().y_range().intersects(line.heights)).collect()
}

impl ShownLine<'_> {
    /// Writes the `notes` after the line, for as long as they fit. Each is on a patch, so that it is not taken for code.
    fn write_after(&self, ui: &Ui, notes: impl Iterator<Item = String>, color: Color32) {
        let last_row = self.rows[self.rows.len() - 1].rect().translate(self.offset);
        let mut left = last_row.right() + 14.0;
        for note in notes {
            let galley = ui.painter().layout_no_wrap(note, NOTE_FONT, color);
            let width = galley.size().x;
            if left + width > ui.clip_rect().right() - 12.0 {
                return;
            }
            let place = Rect::from_min_size(pos2(left, last_row.top()), galley.size());
            ui.painter().rect_filled(
                place.expand2([3.0, 0.0].into()),
                3.0,
                color.gamma_multiply(0.16),
            );
            ui.painter().galley(place.min, galley, color);
            left += width + 10.0;
        }
    }
}

/// Numbers the lines, marks those in `state_lines` with a bar, and underlines errors.
pub(super) fn draw_line_numbers(
    ui: &Ui,
    output: &TextEditOutput,
    lines: &[ShownLine],
    errors: &[Diagnostic],
    state_lines: Option<RangeInclusive<u32>>,
) {
    let left = output.galley_pos.x;
    let visuals = ui.visuals();

    for line in lines {
        if state_lines.as_ref().is_some_and(|lines| lines.contains(&line.number)) {
            let stroke = (3.0, theme::readable(visuals, palette::GREEN));
            ui.painter().vline(left - 5.0, line.heights, stroke);
        }

        let error = errors.iter().find(|error| error.line == Some(line.number));
        let color =
            if error.is_some() { visuals.error_fg_color } else { visuals.weak_text_color() };
        ui.painter().text(
            pos2(left - 10.0, line.heights.min),
            Align2::RIGHT_TOP,
            line.number,
            FONT,
            color,
        );
        if let Some(error) = error {
            draw_error(ui, line, error);
        }
    }
}

/// Underlines the word at an error's column, or the whole line if the error has no column. The message goes after the
/// line if it fits, and is above the text in any case.
fn draw_error(ui: &Ui, line: &ShownLine, error: &Diagnostic) {
    let color = ui.visuals().error_fg_color;
    let glyphs: Vec<(&PlacedRow, &Glyph)> =
        line.rows.iter().flat_map(|row| row.glyphs.iter().map(move |glyph| (row, glyph))).collect();
    let underlined = match error.column {
        Some(column) => {
            let rest = &glyphs[(column as usize).saturating_sub(1).min(glyphs.len())..];
            let is_in_word =
                |(_, glyph): &&(_, &Glyph)| glyph.chr.is_alphanumeric() || glyph.chr == '_';
            let length = rest.iter().take_while(is_in_word).count().max(1);
            &rest[..length.min(rest.len())]
        }
        None => &glyphs,
    };

    for in_one_row in underlined.chunk_by(|(one, _), (other, _)| one.pos == other.pos) {
        let (row, first) = in_one_row[0];
        let (_, last) = in_one_row[in_one_row.len() - 1];
        let rect = row.rect().translate(line.offset);
        let left = rect.left() + first.pos.x;
        let right = rect.left() + last.max_x();
        let zigzag = (0..=((right - left) / 2.0) as u32)
            .map(|step| pos2(left + step as f32 * 2.0, rect.bottom() - (step % 2 * 2) as f32));
        ui.painter().add(Shape::line(zigzag.collect(), (1.0, color)));
    }
    line.write_after(ui, error.message.lines().take(1).map(str::to_owned), color);
}

/// Marks the line to pause at, which a click on a line's number sets or clears, and the lines that
/// ran in the tick that Why explains. `file` is the file's label.
pub(super) fn show_breakpoint_and_trace(
    ui: &Ui,
    state: &AppState,
    file: &str,
    output: &TextEditOutput,
    lines: &[ShownLine],
    commands: &mut Vec<AppCommand>,
) {
    let breakpoints = &state.playback.breakpoints;
    let gutter_left = output.galley_pos.x - f32::from(GUTTER_WIDTH);
    let gutter_right = output.galley_pos.x - 4.0;
    let gutter = Rect::from_x_y_ranges(gutter_left..=gutter_right, ui.clip_rect().y_range());
    let gutter = ui.interact(gutter, ui.scope_id().with("gutter"), Sense::CLICK);
    let click = if gutter.clicked() { gutter.interact_pointer_pos() } else { None };

    for line in lines {
        let is_breakpoint =
            breakpoints.line.as_ref().is_some_and(|set| set.is_at(file, line.number));
        if is_breakpoint {
            let center = pos2(gutter_left + 5.0, line.heights.min + line.rows[0].height() / 2.0);
            ui.painter().circle_filled(center, 4.0, palette::VERMILION);
        }

        if click.is_some_and(|click| line.heights.contains(click.y)) {
            let mut toggled = breakpoints.clone();
            toggled.line = (!is_breakpoint)
                .then(|| LineBreakpoint { file: file.to_owned(), line: line.number });
            commands.push(AppCommand::SetBreakpoints(toggled));
        }

        if let Some(explanation) = state.selection.explanation() {
            draw_trace(ui, explanation, state.selection.traced_line(), file, line);
        }
    }
}

/// If a line ran, highlights it, and writes after it the test that decided it and the values that it names. The line at
/// `traced_index` in the explanation stands out.
fn draw_trace(
    ui: &Ui,
    explanation: &Explanation,
    traced_index: Option<usize>,
    file: &str,
    line: &ShownLine,
) {
    // The texts are compared because the one in the editor may be newer than the one that ran.
    let is_this_line = |ran: &&ExecutedLine| {
        ran.line == line.number && ran.file == file && ran.text == line.text.trim()
    };
    let Some(ran) = explanation.lines.iter().rfind(is_this_line) else { return };

    let is_traced = traced_index.is_some_and(|index| is_this_line(&&explanation.lines[index]));
    let highlight = if is_traced {
        palette::ORANGE.gamma_multiply(0.28)
    } else {
        palette::SKY.gamma_multiply(0.13)
    };
    ui.painter().rect_filled(
        Rect::from_x_y_ranges(ui.clip_rect().x_range(), line.heights),
        0.0,
        highlight,
    );

    let notes = ran
        .conditions
        .last()
        .cloned()
        .into_iter()
        .chain(ran.values.iter().map(ToString::to_string));
    line.write_after(ui, notes, theme::readable(ui.visuals(), palette::PINK));
}
