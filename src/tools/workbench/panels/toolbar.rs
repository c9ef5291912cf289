//! The toolbar: what is open, the layouts, the score and the window's look.

use egui::{Align, Button, ComboBox, Label, Layout, Theme, Ui};

use crate::tools::{
    sandbox::Sandbox,
    workbench::{
        commands::{AppCommand, DialogKind},
        layout::{LayoutChange, Pane, Preset},
        state::AppState,
        widgets::{checklist_menu, named},
    },
};
use lurcher::project::Location;

pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let button = |ui: &mut Ui, commands: &mut Vec<AppCommand>, text: &str, hint: &str, command| {
        if ui.button(text).on_hover_text(hint).clicked() {
            commands.push(command);
        }
    };

    ui.add_space(3.0);
    ui.horizontal(|ui| {
        button(
            ui,
            commands,
            "Gallery",
            "The scenarios, with pictures",
            AppCommand::ShowGallery(true),
        );
        let hint = "Ctrl+O: a project, a scenario or a running game";
        button(ui, commands, "Open", hint, AppCommand::OpenDialog(DialogKind::Open));
        show_scenario_picker(ui, state, commands);
        if state.source.can_edit_scenario() {
            button(
                ui,
                commands,
                "Restart",
                "R: everything as the scenario has it",
                AppCommand::Restart,
            );
        } else {
            button(
                ui,
                commands,
                "To the start",
                "R: the first tick of the history",
                AppCommand::Restart,
            );
        }

        ui.separator();
        show_presets(ui, state, commands);
        checklist_menu(ui, "Panels", |ui| show_pane_choices(ui, state, commands));
        ui.separator();

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            button(ui, commands, "Keys", "F1", AppCommand::OpenDialog(DialogKind::Keys));
            ui.menu_button("Look", |ui| show_look_menu(ui, commands));
            let hint = "Ctrl+P: find any command, scenario, file or body";
            button(ui, commands, "Commands", hint, AppCommand::OpenDialog(DialogKind::Palette));
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(Label::new(state.physics().map(score).unwrap_or_default()).truncate());
            });
        });
    });
    ui.add_space(1.0);
}

fn show_presets(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    for preset in Preset::ALL
        .into_iter()
        .filter(|preset| *preset != Preset::Level || state.source.can_edit_scenario())
    {
        let button = ui.add(Button::selectable(state.preset() == preset, format!("{preset:?}")));
        if named(button, &format!("{preset:?} layout")).on_hover_text(preset.purpose()).clicked() {
            commands.push(AppCommand::ChoosePreset(preset));
        }
    }
}

fn show_pane_choices(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let present = state.layout().panes();
    let applies =
        |pane: &Pane| pane.can_be_closed() && (*pane != Pane::Tools || state.view.is_editing_level);
    for pane in Pane::ALL.into_iter().filter(applies) {
        let mut is_present = present.contains(&pane);
        if ui.checkbox(&mut is_present, pane.title()).changed() {
            let change =
                if is_present { LayoutChange::Reveal(pane) } else { LayoutChange::Close(pane) };
            commands.push(AppCommand::ChangeLayout(change));
        }
    }
    ui.separator();
    if ui.button("Reset this layout").clicked() {
        commands.push(AppCommand::ResetLayout);
    }
    ui.weak("Drag a tab to move its panel.");
}

fn show_scenario_picker(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let playing = state.source.scenario().map(|session| &session.paths().scenario);
    let scenarios = &state.workspace.scenarios;

    // A list keeps the height that it first opened with, so each length has its own id.
    let list = ComboBox::from_id_salt(("scenario", scenarios.len()))
        .selected_text(state.source.title())
        .width(130.0)
        .truncate()
        .height(600.0);
    let shown = list.show_ui(ui, |ui| {
        for scenario in scenarios {
            if ui.selectable_label(Some(scenario) == playing, scenario.stem()).clicked() {
                commands.push(AppCommand::PlayScenario(scenario.clone()));
            }
        }
    });

    let button =
        shown.response.on_hover_text(playing.map_or_else(|| state.source.title(), Location::label));
    ui.ctx().accesskit_node_builder(button.id, |node| node.set_label("Scenario"));
    if button.hovered() && ui.input(|input| input.pointer.any_pressed()) {
        commands.push(AppCommand::RefreshScenarios);
    }
}

/// Returns the catches and the wave, and the health, kills and deaths of the first two players that have health.
fn score(sandbox: &Sandbox) -> String {
    let mut scores = vec![format!("Catches: {}", sandbox.catches().count)];
    scores.extend(sandbox.wave().map(|wave| format!("Wave {wave}")));
    for player in sandbox.entities().iter().take(2).filter(|entity| entity.is_player()) {
        if let Some(health) = player.health {
            scores.push(format!(
                "{}: health {health:.0}, kills {}, deaths {}",
                player.name(),
                player.life.kills,
                player.life.deaths
            ));
        }
    }
    scores.join("    ")
}

/// Shows the choices of theme and scale. egui stores both.
fn show_look_menu(ui: &mut Ui, commands: &mut Vec<AppCommand>) {
    for (theme, name) in [(Theme::Dark, "Dark"), (Theme::Light, "Light")] {
        if ui.radio(ui.ctx().theme() == theme, name).clicked() {
            commands.push(AppCommand::SetTheme(theme));
        }
    }

    ui.separator();
    for percent in [80_u8, 100, 125, 150, 200] {
        let zoom = f32::from(percent) / 100.0;
        if ui.radio(ui.ctx().zoom_factor() == zoom, format!("{percent}%")).clicked() {
            ui.ctx().set_zoom_factor(zoom);
        }
    }
}
