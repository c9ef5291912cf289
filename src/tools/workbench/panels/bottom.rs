//! The panel under the viewport: a row of tabs, and the contents of the chosen one.

use egui::{Align, Layout, Ui};

use super::{console, plot, script_times, sweep::SweepPanel, test_results::TestsPanel, why};
use crate::tools::workbench::{
    commands::AppCommand,
    state::{AppState, BottomTab},
};

/// The tabs that remember something between frames.
#[derive(Default)]
pub(crate) struct BottomPanel {
    pub tests: TestsPanel,
    sweep: SweepPanel,
}

impl BottomPanel {
    pub fn show(&mut self, ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
        ui.add_space(4.0);
        ui.horizontal(|ui| {
            for &tab in BottomTab::ALL {
                if ui.selectable_label(state.view.tab == tab, format!("{tab:?}")).clicked() {
                    commands.push(AppCommand::ShowTab(tab));
                }
            }
            if state.view.tab == BottomTab::Console {
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    console::show_filter(ui, state, commands);
                });
            }
        });

        match state.view.tab {
            BottomTab::Console => console::show(ui, state, commands),
            BottomTab::Why => why::show(ui, state, commands),
            BottomTab::Plot => plot::show(ui, state, commands),
            BottomTab::Time => script_times::show(ui, state),
            BottomTab::Tests => self.tests.show(ui, state, commands),
            BottomTab::Sweep => self.sweep.show(ui, state, commands),
        }
    }
}
