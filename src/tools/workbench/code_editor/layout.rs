//! Lays out a long text in three parts, so that a keystroke costs only the part that is in view. A line that is too
//! long for the editor wraps onto further rows.

use std::{ops::Range, sync::Arc};

use egui::{Galley, Ui, epaint::text::PlacedRow, text::LayoutJob};

use super::{FONT, highlight};
use crate::tools::workbench::widgets::indent_wrapped_rows;

/// How much further than its line a wrapped row is indented, in pixels.
const WRAP_INDENT: f32 = 29.0;

/// The last layout of one buffer's text.
#[derive(Default)]
pub(super) struct LayoutCache {
    whole: Option<Arc<Galley>>,
    /// The lines above those in view, which are not colored.
    above: Option<Arc<Galley>>,
    /// The lines below those in view, which are not colored.
    below: Option<Arc<Galley>>,
    /// Whether `whole` was colored for the dark theme.
    is_dark: bool,
    /// The lines of `whole` that are colored.
    colored_lines: Range<usize>,
}

/// Returns the rows of each line of the text.
pub(super) fn rows_by_line(galley: &Galley) -> impl Iterator<Item = &[PlacedRow]> {
    galley.rows.split_inclusive(|row| row.ends_with_newline)
}

impl LayoutCache {
    /// Returns the lines that are in view, counted from 0. The range has some lines to spare at each end, so that it
    /// seldom changes.
    pub fn lines_to_color(&self, ui: &Ui) -> Range<usize> {
        const LINES_PER_PAGE: usize = 12;
        let line_height = ui.fonts_mut(|fonts| fonts.row_height(&FONT)).round();
        let view = ui.clip_rect();
        let scrolled = view.top() - ui.cursor().top();

        let lines = self.whole.iter().flat_map(|whole| rows_by_line(whole));
        let first_line = lines.take_while(|rows| rows[0].pos.y < scrolled).count();
        let last_line = first_line + (view.height() / line_height) as usize;
        (first_line / LINES_PER_PAGE).saturating_sub(1) * LINES_PER_PAGE
            ..(last_line / LINES_PER_PAGE + 2) * LINES_PER_PAGE
    }

    /// Returns the text as it was last laid out.
    pub fn text(&self) -> Option<&str> {
        self.whole.as_ref().map(|whole| whole.text())
    }

    /// Lays out `text` with `lines` in color, and reuses each part that has not changed.
    pub fn lay_out(
        &mut self,
        ui: &Ui,
        text: &str,
        is_lua: bool,
        lines: Range<usize>,
        width: f32,
    ) -> Arc<Galley> {
        let is_dark = ui.visuals().dark_mode;
        if let Some(whole) = &self.whole
            && self.is_dark == is_dark
            && self.colored_lines == lines
            && is_layout_of(ui, whole, text, width)
        {
            return whole.clone();
        }

        if self.is_dark != is_dark {
            self.above = None;
            self.below = None;
        }

        // The line feeds between the three parts belong to none of them.
        let first_feed = feed_before_line(text, lines.start);
        let last_feed = feed_before_line(text, lines.end);
        self.above =
            first_feed.map(|feed| plain_galley(ui, &text[..feed], width, self.above.take()));
        self.below =
            last_feed.map(|feed| plain_galley(ui, &text[feed + 1..], width, self.below.take()));
        let in_view = first_feed.map_or(0, |feed| feed + 1)..last_feed.unwrap_or(text.len());
        let mut job = highlight::layout_job(text, is_lua, in_view, &FONT, ui.visuals());
        job.wrap.max_width = width;
        let middle = ui.painter().layout_job(job);

        let parts = [self.above.clone(), Some(middle), self.below.clone()];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        let mut whole =
            Galley::concat(Arc::new(plain_job(ui, text, width)), &parts, ui.pixels_per_point());
        indent_wrapped_rows(&mut whole, WRAP_INDENT);
        self.is_dark = is_dark;
        self.colored_lines = lines;
        self.whole.insert(Arc::new(whole)).clone()
    }
}

/// Returns the offset of the line feed before a line, which is counted from 0.
fn feed_before_line(text: &str, line: usize) -> Option<usize> {
    let (offset, _) = text.match_indices('\n').nth(line.checked_sub(1)?)?;
    Some(offset)
}

fn is_layout_of(ui: &Ui, galley: &Galley, text: &str, width: f32) -> bool {
    galley.pixels_per_point == ui.pixels_per_point()
        && galley.job.wrap.max_width == width
        && galley.text() == text
}

fn plain_job(ui: &Ui, text: &str, width: f32) -> LayoutJob {
    LayoutJob::simple(text.to_owned(), FONT, ui.visuals().text_color(), width)
}

/// Lays out `text` with no colors, unless `old` is its layout already.
fn plain_galley(ui: &Ui, text: &str, width: f32, old: Option<Arc<Galley>>) -> Arc<Galley> {
    match old {
        Some(old) if is_layout_of(ui, &old, text, width) => old,
        _ => ui.painter().layout_job(plain_job(ui, text, width)),
    }
}
