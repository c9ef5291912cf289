//! Shows what an enemy is in the middle of: its step, actions, timers, tokens and last choice.

use egui::{Grid, ProgressBar, Ui};

use super::widgets::row;
use crate::runtime::MindView;

/// Adds a row for each thing in progress to a grid of two columns.
pub(super) fn show_rows(ui: &mut Ui, mind: MindView) {
    for parent in mind.parents() {
        row(ui, "parent", parent.to_owned());
    }
    if let Some(rate) = mind.think_rate() {
        row(ui, "thinks", format!("{rate} times a second"));
    }
    if mind.is_asleep() {
        row(ui, "asleep", "until its time is up or an event comes".to_owned());
    }
    if let Some((step, steps)) = mind.step() {
        let name = mind.step_name().map(|name| format!(", {name}")).unwrap_or_default();
        row(ui, "step", format!("{step} of {steps}{name}"));
    }
    for action in mind.actions() {
        row(ui, "action", format!("{}, {:.2} s", action.name, action.seconds));
        if action.is_overdue {
            ui.label("");
            ui.colored_label(
                ui.visuals().warn_fg_color,
                format!("The game has not ended {}.", action.name),
            );
            ui.end_row();
        }
    }
    for (name, seconds_left) in mind.timers() {
        row(ui, "timer", format!("{name}, {seconds_left:.2} s"));
    }
    for name in mind.tokens() {
        row(ui, "token", format!("{name}, of {}", mind.group()));
    }
}

/// Shows each option of the last `me:choose`, with a bar for its score.
pub(super) fn show_options(ui: &mut Ui, mind: MindView) {
    let top_score = mind.options().map(|(_, score, _)| score).fold(f32::MIN_POSITIVE, f32::max);
    Grid::new("options").num_columns(2).show(ui, |ui| {
        for (name, score, has_won) in mind.options() {
            if has_won {
                ui.strong(format!("{name} (chosen)"));
            } else {
                ui.label(name);
            }
            ui.add(
                ProgressBar::new((score / top_score).max(0.0))
                    .desired_width(140.0)
                    .corner_radius(2)
                    .text(format!("{score:.2}")),
            );
            ui.end_row();
        }
    });
}
