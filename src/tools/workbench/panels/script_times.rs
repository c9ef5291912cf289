//! The Time tab: how long each script takes, in a tick and for each enemy.

use egui::{Grid, ScrollArea, Ui};

use crate::tools::workbench::state::AppState;

pub(crate) fn show(ui: &mut Ui, state: &AppState) {
    let times = &state.script_times;
    let ticks = times.ticks.max(1) as f64;

    ScrollArea::vertical().id_salt("times").auto_shrink(false).show(ui, |ui| {
        Grid::new("times").striped(true).spacing([24.0, 3.0]).show(ui, |ui| {
            for title in ["Script", "Enemies", "In a tick", "For each"] {
                ui.strong(title);
            }
            ui.end_row();

            for (behavior, totals) in &times.by_behavior {
                let calls = totals.calls as f64;
                let seconds = totals.spent.as_secs_f64();
                ui.label(format!("{behavior}.lua"));
                ui.monospace(format!("{:.0}", calls / ticks));
                ui.monospace(format!("{:.3} ms", seconds * 1e3 / ticks));
                ui.monospace(format!("{:.2} µs", seconds * 1e6 / calls));
                ui.end_row();
            }
        });
        ui.weak("Scripts are timed while this is open and the game plays.");
    });
}
