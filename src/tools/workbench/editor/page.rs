//! Lays out a long text in three parts, so that a key costs only the part that is in view.

use std::{ops::Range, sync::Arc};

use egui::{Galley, Ui, text::LayoutJob};

use super::{FONT, highlight};

#[derive(Default)]
pub(super) struct Page {
    whole: Option<Arc<Galley>>,
    /// The lines before and after those in view, with no colors.
    ends: [Option<Arc<Galley>>; 2],
    /// What `whole` was made for: the dark theme or not, and the lines in view.
    look: (bool, Range<usize>),
}

/// With some to spare, so that it seldom changes.
pub(super) fn lines_in_view(ui: &Ui) -> Range<usize> {
    const PAGE: usize = 12;
    let height = ui.fonts_mut(|fonts| fonts.row_height(&FONT));
    let page = |y: f32| ((y - ui.cursor().top()) / height.round()) as usize / PAGE;
    page(ui.clip_rect().top()).saturating_sub(1) * PAGE..(page(ui.clip_rect().bottom()) + 2) * PAGE
}

impl Page {
    /// As it was last laid out.
    pub fn text(&self) -> Option<&str> {
        self.whole.as_ref().map(|whole| whole.text())
    }

    pub fn lay_out(
        &mut self,
        ui: &Ui,
        text: &str,
        is_lua: bool,
        lines: Range<usize>,
    ) -> Arc<Galley> {
        let is_of = |galley: &Arc<Galley>, text: &str| {
            galley.pixels_per_point == ui.pixels_per_point() && galley.text() == text
        };
        let look = (ui.visuals().dark_mode, lines.clone());
        if let Some(whole) =
            self.whole.clone().filter(|whole| self.look == look && is_of(whole, text))
        {
            return whole;
        }
        let plain = |text: &str| {
            LayoutJob::simple(text.to_owned(), FONT, ui.visuals().text_color(), f32::INFINITY)
        };
        // The line feeds that part the three.
        let feed = |line: usize| Some(text.match_indices('\n').nth(line.checked_sub(1)?)?.0);
        let (first, last) = (feed(lines.start), feed(lines.end));
        let sides = [first.map(|feed| &text[..feed]), last.map(|feed| &text[feed + 1..])];
        for (kept, side) in self.ends.iter_mut().zip(sides) {
            *kept = side.map(|side| {
                kept.take()
                    .filter(|old| is_of(old, side))
                    .unwrap_or_else(|| ui.painter().layout_job(plain(side)))
            });
        }
        let shown = first.map_or(0, |feed| feed + 1)..last.unwrap_or(text.len());
        let middle =
            ui.painter().layout_job(highlight::job(text, is_lua, shown, &FONT, ui.visuals()));
        let parts: Vec<_> = [self.ends[0].clone(), Some(middle), self.ends[1].clone()]
            .into_iter()
            .flatten()
            .collect();
        self.look = look;
        self.whole
            .insert(Arc::new(Galley::concat(Arc::new(plain(text)), &parts, ui.pixels_per_point())))
            .clone()
    }
}
