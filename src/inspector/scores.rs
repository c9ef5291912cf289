//! Shows tables of the nodes and of the places that an enemy scored, best first.

use std::collections::BTreeMap;

use egui::{Grid, RichText, ScrollArea, Ui};

use super::widgets::{row, vector_text};
use crate::{
    mind::{PlaceScore, Score},
    runtime::MindView,
};

/// The most nodes that are listed.
const MAX_ROWS: usize = 12;

pub(super) fn show(ui: &mut Ui, mind: MindView) {
    let mut ranked: Vec<&Score> = mind.scores().iter().collect();
    ranked.sort_by(|a, b| b.total.unwrap_or(f32::MIN).total_cmp(&a.total.unwrap_or(f32::MIN)));

    ScrollArea::horizontal().id_salt("scores").show(ui, |ui| {
        Grid::new("scores").striped(true).min_col_width(0.0).show(ui, |ui| {
            show_headings(ui, ranked.first().copied());
            for score in ranked.iter().take(MAX_ROWS) {
                show_row(ui, score, mind.goal() == Some(&score.node));
            }
        });
    });
    if ranked.len() > MAX_ROWS {
        ui.weak(format!("and {} more", ranked.len() - MAX_ROWS));
    }
}

/// Every score has the same terms, so any `sample` of them can name the columns.
fn show_headings(ui: &mut Ui, sample: Option<&Score>) {
    ui.weak("node");
    ui.weak("total");
    if let Some(score) = sample {
        for (term, _) in &score.terms {
            ui.weak(&**term);
        }
    }
    ui.end_row();
}

fn show_row(ui: &mut Ui, score: &Score, is_goal: bool) {
    if is_goal {
        ui.strong(format!("{} (goal)", score.node));
    } else {
        ui.label(&*score.node);
    }
    ui.label(number_text(score.total).strong());
    for (_, value) in &score.terms {
        ui.label(number_text(*value));
    }
    ui.end_row();
}

fn number_text(value: Option<f32>) -> RichText {
    RichText::new(value.map_or("none".to_owned(), |value| format!("{value:.0}"))).monospace()
}

/// Shows the best few places that will do, and how many were ruled out for each reason.
pub(super) fn show_places(ui: &mut Ui, places: &[PlaceScore]) {
    const MAX_PLACES: usize = 5;

    let mut ruled_out = BTreeMap::<&str, usize>::new();
    for reason in places.iter().filter_map(|place| place.ruled_out) {
        *ruled_out.entry(reason).or_default() += 1;
    }
    let usable = places.iter().filter(|place| place.ruled_out.is_none());

    Grid::new("places").striped(true).num_columns(2).show(ui, |ui| {
        for (rank, place) in usable.take(MAX_PLACES).enumerate() {
            let chosen = if rank == 0 { " (chosen)" } else { "" };
            row(ui, &(vector_text(place.at) + chosen), format!("{:.1}", place.score));
        }
        for (reason, count) in ruled_out {
            row(ui, reason, format!("{count} of {} places", places.len()));
        }
    });
}
