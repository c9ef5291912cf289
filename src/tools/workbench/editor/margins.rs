//! What is drawn over and beside the text: numbers, problems, the live state and a trace.

use egui::{Align2, Galley, Pos2, Rect, Ui, pos2};

use super::{FONT, GUTTER};
use crate::tools::workbench::{Command, Desk, theme, watchman::Watchman};
use lurcher::{Diagnostic, inspector::palette};

/// Numbers the lines, marks those of the `live` state, and underlines errors. No line is wrapped, so
/// a row is a line.
pub(super) fn numbers(
    ui: &Ui,
    galley: &Galley,
    origin: Pos2,
    errors: &[Diagnostic],
    live: Option<std::ops::RangeInclusive<u32>>,
) {
    let (painter, red) = (ui.painter(), ui.visuals().error_fg_color);
    for (row, line) in galley.rows.iter().zip(1..) {
        let rect = row.rect().translate(origin.to_vec2());
        if !ui.clip_rect().y_range().intersects(rect.y_range()) {
            continue;
        }
        if live.as_ref().is_some_and(|live| live.contains(&line)) {
            painter.vline(
                origin.x - 5.0,
                rect.y_range(),
                (3.0, theme::ink(ui.visuals(), palette::GREEN)),
            );
        }
        let error = errors.iter().find(|error| error.line == Some(line));
        let color = if error.is_some() { red } else { ui.visuals().weak_text_color() };
        painter.text(pos2(origin.x - 10.0, rect.top()), Align2::RIGHT_TOP, line, FONT, color);
        if let Some(error) = error {
            let glyphs = &row.glyphs
                [error.column.map_or(0, |column| column as usize - 1).min(row.glyphs.len())..];
            let word = glyphs
                .iter()
                .take_while(|glyph| {
                    error.column.is_none() || glyph.chr.is_alphanumeric() || glyph.chr == '_'
                })
                .count();
            if let Some((first, last)) = glyphs.first().zip(glyphs.get(word.max(1) - 1)) {
                let (left, right) = (rect.left() + first.pos.x, rect.left() + last.max_x());
                let wave = (0..=((right - left) / 2.0) as u32).map(|step| {
                    pos2(left + step as f32 * 2.0, rect.bottom() - (step % 2 * 2) as f32)
                });
                painter.add(egui::Shape::line(wave.collect(), (1.0, red)));
            }
            let message = error.message.lines().next().unwrap_or_default();
            painter.text(
                pos2(rect.right() + 16.0, rect.top()),
                Align2::LEFT_TOP,
                message,
                FONT,
                red,
            );
        }
    }
}

/// Marks the lines that ran with what they gave, and the line to pause at, which a click chooses.
pub(super) fn traces(
    ui: &Ui,
    desk: &Desk,
    file: &str,
    galley: &Galley,
    origin: Pos2,
    commands: &mut Vec<Command>,
) {
    let gutter = Rect::from_x_y_ranges(
        origin.x - f32::from(GUTTER)..=origin.x - 4.0,
        ui.clip_rect().y_range(),
    );
    let gutter = ui.interact(gutter, ui.scope_id().with("gutter"), egui::Sense::CLICK);
    let clicked = gutter.interact_pointer_pos().filter(|_| gutter.clicked());
    for ((row, text), line) in galley.rows.iter().zip(galley.text().lines()).zip(1..) {
        let rect = row.rect().translate(origin.to_vec2());
        if !ui.clip_rect().y_range().intersects(rect.y_range()) {
            continue;
        }
        let is_stop = desk
            .watchman
            .line
            .as_ref()
            .is_some_and(|(own, at)| (own.as_str(), *at) == (file, line));
        if is_stop {
            ui.painter().circle_filled(
                pos2(origin.x - f32::from(GUTTER) + 5.0, rect.center().y),
                4.0,
                palette::VERMILION,
            );
        }
        if clicked.is_some_and(|at| rect.y_range().contains(at.y)) {
            commands.push(Command::PauseWhen(Watchman {
                line: (!is_stop).then(|| (file.to_owned(), line)),
                ..desk.watchman.clone()
            }));
        }
        // The text here may be newer than the one that ran.
        let all = desk.explanation().into_iter().flat_map(|why| &why.lines);
        let mut ran = all
            .filter(|ran| ran.line == line && ran.file == file && ran.text == text.trim())
            .peekable();
        if ran.peek().is_some() {
            ui.painter().rect_filled(
                Rect::from_x_y_ranges(ui.clip_rect().x_range(), rect.y_range()),
                0.0,
                palette::SKY.gamma_multiply(0.13),
            );
            let results: Vec<_> = ran
                .flat_map(|ran| &ran.uses)
                .filter_map(|used| used.results.first().map(String::as_str))
                .take(4)
                .collect();
            ui.painter().text(
                pos2(rect.right() + 12.0, rect.top()),
                Align2::LEFT_TOP,
                results.join(", "),
                FONT,
                theme::ink(ui.visuals(), palette::SKY),
            );
        }
    }
}
