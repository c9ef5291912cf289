//! The three things that a newcomer is told to try in the first scenario. Each is marked as done once it has been tried.

use egui::{Frame, Grid, Label, Margin, RichText, Sides, Ui};

use crate::tools::workbench::{
    commands::AppCommand,
    state::{AppState, Tip},
    theme,
};
use lurcher::inspector::palette;

const TIPS: [(Tip, &str, &str); 3] = [
    (Tip::Steer, "Play", "Dodge the hunters with WASD or the arrow keys. P pauses."),
    (Tip::Tune, "Change", "Drag the slider force, or edit the script and press Ctrl+S."),
    (Tip::Rewind, "Rewind", "Drag the timeline back, and open Why to see what ran."),
];

/// Shows the tips above the arena, where they take the place of its captions.
pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    if !state.shows_tips() {
        return;
    }

    let fill = ui.visuals().selection.bg_fill.gamma_multiply(0.25);
    Frame::NONE.fill(fill).inner_margin(Margin::symmetric(8, 4)).show(ui, |ui| {
        let (_, dismiss) =
            Sides::new().show(ui, |ui| ui.strong("Three things to try"), |ui| ui.button("Got it"));
        if dismiss.clicked() {
            commands.push(AppCommand::ShowTips(false));
        }
        Grid::new("tips").num_columns(2).min_row_height(0.0).min_col_width(64.0).show(ui, |ui| {
            for ((tip, title, text), number) in TIPS.into_iter().zip(1..) {
                if state.view.tried.contains(&tip) {
                    ui.label(
                        RichText::new(format!("{number}. Done"))
                            .color(theme::readable(ui.visuals(), palette::GREEN)),
                    );
                } else {
                    ui.strong(format!("{number}. {title}"));
                }
                ui.add(Label::new(text).wrap());
                ui.end_row();
            }
        });
    });
    ui.add_space(-ui.spacing().item_spacing.y);
}
