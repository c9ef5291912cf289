//! The Plot tab: the selected enemy's numbers over time.

use egui::{Color32, RichText, ScrollArea, Ui, Visuals};
use egui_plot::{Line, Plot, VLine};

use crate::tools::workbench::{
    commands::AppCommand,
    state::{AppState, Plots},
    theme,
};
use lurcher::inspector::palette;

/// The colors that the plotted numbers take in turn.
const COLORS: [Color32; 4] = [palette::SKY, palette::ORANGE, palette::GREEN, palette::PINK];

pub(super) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    ui.horizontal_top(|ui| {
        ScrollArea::vertical().id_salt("numbers").show(ui, |ui| {
            ui.vertical(|ui| show_checkboxes(ui, &state.plots, commands));
        });
        show_lines(ui, &state.plots, state.world().seconds());
    });
}

/// Returns the color of the plotted number at `index`.
fn line_color(visuals: &Visuals, index: usize) -> Color32 {
    theme::readable(visuals, COLORS[index % COLORS.len()])
}

/// Shows a checkbox for each number in the latest sample, in the color of its line.
fn show_checkboxes(ui: &mut Ui, plots: &Plots, commands: &mut Vec<AppCommand>) {
    let Some(latest) = plots.samples.values().next_back() else {
        ui.weak("Select an enemy.");
        return;
    };

    for name in latest.numbers.keys() {
        let index = plots.plotted.iter().position(|plotted| plotted == name);
        let color = match index {
            Some(index) => line_color(ui.visuals(), index),
            None => ui.visuals().text_color(),
        };
        if ui.checkbox(&mut index.is_some(), RichText::new(name).color(color)).changed() {
            commands.push(AppCommand::TogglePlot(name.clone()));
        }
    }
}

/// Draws a line for each plotted number, and a marker at `now`, the game's time in seconds.
fn show_lines(ui: &mut Ui, plots: &Plots, now: f64) {
    let visuals = ui.visuals().clone();
    Plot::new("plot").x_axis_label("seconds").allow_scroll(false).show(ui, |plot| {
        for (index, name) in plots.plotted.iter().enumerate() {
            let points: Vec<[f64; 2]> = plots
                .samples
                .values()
                .filter_map(|sample| Some([sample.seconds, *sample.numbers.get(name)?]))
                .collect();
            plot.line(Line::new(name, points).color(line_color(&visuals, index)));
        }
        plot.vline(VLine::new("now", now).color(visuals.weak_text_color()));
    });
}
