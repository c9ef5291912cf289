//! Each node's score, term by term.

use egui::{Grid, RichText, ScrollArea, Ui};

use crate::{MindView, Score};

/// Only the best so many are listed.
const MAX_ROWS: usize = 12;

pub(super) fn show(ui: &mut Ui, mind: MindView) {
    let mut best: Vec<&Score> = mind.scores().iter().collect();
    best.sort_by(|a, b| b.total.unwrap_or(f32::MIN).total_cmp(&a.total.unwrap_or(f32::MIN)));
    let number = |value: Option<f32>| {
        RichText::new(value.map_or("none".to_owned(), |value| format!("{value:.0}"))).monospace()
    };
    ScrollArea::horizontal().id_salt("scores").show(ui, |ui| {
        Grid::new("scores").striped(true).min_col_width(0.0).show(ui, |ui| {
            let terms =
                best.first().into_iter().flat_map(|score| &score.terms).map(|(name, _)| &**name);
            ["node", "total"].into_iter().chain(terms).for_each(|title| _ = ui.weak(title));
            ui.end_row();
            for score in best.iter().take(MAX_ROWS) {
                match mind.goal() == Some(&score.node) {
                    true => ui.strong(format!("{} (goal)", score.node)),
                    false => ui.label(&*score.node),
                };
                ui.label(number(score.total).strong());
                score.terms.iter().for_each(|(_, value)| _ = ui.label(number(*value)));
                ui.end_row();
            }
        });
    });
    if best.len() > MAX_ROWS {
        ui.weak(format!("and {} more", best.len() - MAX_ROWS));
    }
}
