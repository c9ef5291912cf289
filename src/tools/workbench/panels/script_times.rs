//! The Time tab: how long each script takes, which of its states ran batched, and what kept the others from that.

use std::cmp::Reverse;

use egui::{CursorIcon, Grid, Label, RichText, ScrollArea, Sense, Ui};

use crate::tools::workbench::{
    commands::AppCommand,
    state::{AppState, BehaviorTotals},
};
use lurcher::Diagnostic;

const BATCHED_HELP: &str = "The share of calls that ran for many enemies at once, which is several times as fast. \
    The result is the same either way.";

pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let times = &state.script_times;
    let ticks = times.ticks.max(1) as f64;

    let mut slowest_first: Vec<_> = times.by_behavior.iter().collect();
    slowest_first.sort_by_key(|(_, totals)| Reverse(totals.spent));

    ScrollArea::vertical().id_salt("times").auto_shrink(false).show(ui, |ui| {
        // The reasons come first, so that a low panel shows them.
        for (behavior, totals) in &slowest_first {
            for (name, calls) in &totals.states {
                if let Some(reason) = calls.reason.as_ref().filter(|_| calls.batched < calls.all) {
                    show_reason(ui, state, &format!("{behavior}.{name}"), reason, commands);
                }
            }
        }

        Grid::new("times").striped(true).spacing([18.0, 3.0]).show(ui, |ui| {
            for title in ["Script", "Calls", "Batched", "In a tick", "For each"] {
                let label = ui.strong(title);
                if title == "Batched" {
                    label.on_hover_text(BATCHED_HELP);
                }
            }
            ui.end_row();
            for (behavior, totals) in &slowest_first {
                show_rows(ui, behavior, totals, ticks);
            }
        });

        ui.weak("Scripts are timed while this is open and the game plays.");
    });
}

/// Shows a row for the behavior, and one for each of its states.
fn show_rows(ui: &mut Ui, behavior: &str, totals: &BehaviorTotals, ticks: f64) {
    let show_calls = |ui: &mut Ui, all: u64, batched: u64| {
        ui.monospace(format!("{:.0}", all as f64 / ticks));
        // Rounding down keeps 100% for a state that never needs Luau.
        ui.monospace(format!("{}%", 100 * batched / all.max(1)));
    };

    let calls = totals.states.values().map(|calls| calls.all).sum();
    let seconds = totals.spent.as_secs_f64();
    ui.label(format!("{behavior}.lua"));
    show_calls(ui, calls, totals.states.values().map(|calls| calls.batched).sum());
    ui.monospace(format!("{:.3} ms", seconds * 1e3 / ticks));
    ui.monospace(format!("{:.2} µs", seconds * 1e6 / calls.max(1) as f64));
    ui.end_row();

    for (name, calls) in &totals.states {
        ui.weak(format!("    {name}"));
        show_calls(ui, calls.all, calls.batched);
        ui.end_row();
    }
}

/// Says why calls of a state have run in Luau. A click opens the line.
fn show_reason(
    ui: &mut Ui,
    state: &AppState,
    name: &str,
    reason: &Diagnostic,
    commands: &mut Vec<AppCommand>,
) {
    let text = format!("{name} needs Luau at {}: {}", reason.place(), reason.message_with_help());
    let label = Label::new(RichText::new(text).color(ui.visuals().hyperlink_color))
        .wrap()
        .selectable(false);
    if ui.add(label.sense(Sense::CLICK)).on_hover_cursor(CursorIcon::PointingHand).clicked()
        && let Some((file, line)) = state.source.place_of(reason)
    {
        commands.push(AppCommand::OpenFile(file, line));
    }
}
