//! Lays out a long text in three parts, so that a keystroke costs only the part that is in view.

use std::{ops::Range, sync::Arc};

use egui::{Galley, Ui, text::LayoutJob};

use super::{FONT, highlight};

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

/// Returns the lines that are in view, counted from 0. The range has some lines to spare at each
/// end, so that it seldom changes.
pub(super) fn lines_in_view(ui: &Ui) -> Range<usize> {
    const LINES_PER_PAGE: usize = 12;
    let line_height = ui.fonts_mut(|fonts| fonts.row_height(&FONT));
    let page_at =
        |y: f32| ((y - ui.cursor().top()) / line_height.round()) as usize / LINES_PER_PAGE;

    let first_page = page_at(ui.clip_rect().top()).saturating_sub(1);
    let end_page = page_at(ui.clip_rect().bottom()) + 2;
    first_page * LINES_PER_PAGE..end_page * LINES_PER_PAGE
}

impl LayoutCache {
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
    ) -> Arc<Galley> {
        let is_dark = ui.visuals().dark_mode;
        if let Some(whole) = &self.whole
            && self.is_dark == is_dark
            && self.colored_lines == lines
            && is_layout_of(ui, whole, text)
        {
            return whole.clone();
        }

        // The line feeds between the three parts belong to none of them.
        let first_feed = feed_before_line(text, lines.start);
        let last_feed = feed_before_line(text, lines.end);
        self.above = first_feed.map(|feed| plain_galley(ui, &text[..feed], self.above.take()));
        self.below = last_feed.map(|feed| plain_galley(ui, &text[feed + 1..], self.below.take()));
        let in_view = first_feed.map_or(0, |feed| feed + 1)..last_feed.unwrap_or(text.len());
        let job = highlight::layout_job(text, is_lua, in_view, &FONT, ui.visuals());
        let middle = ui.painter().layout_job(job);

        let parts = [self.above.clone(), Some(middle), self.below.clone()];
        let parts: Vec<_> = parts.into_iter().flatten().collect();
        let whole = Galley::concat(Arc::new(plain_job(ui, text)), &parts, ui.pixels_per_point());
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

fn is_layout_of(ui: &Ui, galley: &Galley, text: &str) -> bool {
    galley.pixels_per_point == ui.pixels_per_point() && galley.text() == text
}

fn plain_job(ui: &Ui, text: &str) -> LayoutJob {
    LayoutJob::simple(text.to_owned(), FONT, ui.visuals().text_color(), f32::INFINITY)
}

/// Lays out `text` with no colors, unless `old` is its layout already.
fn plain_galley(ui: &Ui, text: &str, old: Option<Arc<Galley>>) -> Arc<Galley> {
    match old {
        Some(old) if is_layout_of(ui, &old, text) => old,
        _ => ui.painter().layout_job(plain_job(ui, text)),
    }
}
