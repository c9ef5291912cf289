//! The toolbar: the scenario picker, the viewport's buttons, the score and the window's look.

use egui::{Align, Button, ComboBox, Label, Layout, Theme, Ui};

use crate::tools::{
    sandbox::Sandbox,
    workbench::{
        commands::{AppCommand, DialogKind},
        state::AppState,
        viewport::Viewport,
    },
};
use lurcher::project::Location;

pub(crate) fn show(
    ui: &mut Ui,
    state: &AppState,
    viewport: &Viewport,
    is_editing_level: bool,
    commands: &mut Vec<AppCommand>,
) {
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        show_scenario_picker(ui, state, commands);
        if ui
            .button("Open")
            .on_hover_text("Ctrl+O: a project, a scenario or a running game")
            .clicked()
        {
            commands.push(AppCommand::OpenDialog(DialogKind::Open));
        }

        ui.separator();
        let (restart, restart_hint) = if state.source.can_edit_scenario() {
            ("Restart", "R: everything as the scenario has it")
        } else {
            ("To the start", "R: the first tick of the history")
        };
        for (text, hint, command) in
            [(restart, restart_hint, AppCommand::Restart), ("Fit view", "F", AppCommand::FitView)]
        {
            let button = ui.add(Button::new(text).min_size([64.0, 0.0].into()));
            if button.on_hover_text(hint).clicked() {
                commands.push(command);
            }
        }
        let follow = ui.selectable_label(viewport.camera.follows_selection, "Follow");
        if follow.on_hover_text("C: keep the selected body in the middle").clicked() {
            commands.push(AppCommand::ToggleFollow);
        }
        let edit = Button::selectable(is_editing_level, "Edit level");
        if ui.add_enabled(state.source.can_edit_scenario(), edit).on_hover_text("E").clicked() {
            commands.push(AppCommand::ToggleLevelEditor);
        }
        show_layer_toggles(ui, state, viewport, commands);

        ui.separator();
        ui.monospace(format!("{:6.2} s", state.world().seconds()));
        if let Some(sandbox) = state.physics() {
            ui.separator();
            ui.label(format!("Catches: {}", sandbox.catches().count));
            if let Some(wave) = sandbox.wave() {
                ui.label(format!("Wave {wave}"));
            }
        }

        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            if ui.button("Keys").on_hover_text("F1").clicked() {
                commands.push(AppCommand::OpenDialog(DialogKind::Keys));
            }
            ui.menu_button("Look", show_look_menu);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(
                    Label::new(state.physics().map(player_scores).unwrap_or_default()).truncate(),
                );
            });
        });
    });
    ui.add_space(1.0);
}

fn show_scenario_picker(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let playing = state.source.scenario().map(|session| &session.paths().scenario);
    let scenarios = &state.workspace.scenarios;
    let label = ui.label("Scenario");

    // A list keeps the height that it first opened with, so each length has its own id.
    let list = ComboBox::from_id_salt(("scenario", scenarios.len()))
        .selected_text(state.source.title())
        .width(140.0)
        .height(600.0);
    let shown = list.show_ui(ui, |ui| {
        for scenario in scenarios {
            if ui.selectable_label(Some(scenario) == playing, scenario.stem()).clicked() {
                commands.push(AppCommand::PlayScenario(scenario.clone()));
            }
        }
    });

    let button = shown
        .response
        .labelled_by(label.id)
        .on_hover_text(playing.map_or_else(|| state.source.title(), Location::label));
    if button.hovered() && ui.input(|input| input.pointer.any_pressed()) {
        commands.push(AppCommand::RefreshScenarios);
    }
}

/// Shows a toggle for each of the viewport's layers that this level can have.
fn show_layer_toggles(
    ui: &mut Ui,
    state: &AppState,
    viewport: &Viewport,
    commands: &mut Vec<AppCommand>,
) {
    let mut layers = state.view.layers;
    if viewport.art.backdrop.has_picture() {
        ui.separator();
        ui.toggle_value(&mut layers.art, "Art").on_hover_text("The map's own tiles");
    }

    let level = state.runtime().level();
    if state.selection.graph.is_some() || !level.nodes.is_empty() || !level.paths.is_empty() {
        ui.separator();
        for (is_on, text, hint) in [
            (&mut layers.nodes, "Nodes", "Circles with their scores, spawns and paths"),
            (&mut layers.links, "Links", "Where the selected body can go"),
            (&mut layers.misses, "Misses", "Jumps that do not work, and why"),
        ] {
            ui.toggle_value(is_on, text).on_hover_text(hint);
        }
    }

    if layers != state.view.layers {
        commands.push(AppCommand::SetLayers(layers));
    }
}

/// Returns the health, kills and deaths of the first two players, for those that have health.
fn player_scores(sandbox: &Sandbox) -> String {
    let mut scores = Vec::new();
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

/// Shows the choices of theme and scale. They need no command, since egui stores both along with
/// the sizes of the panels.
fn show_look_menu(ui: &mut Ui) {
    for (theme, name) in [(Theme::Dark, "Dark"), (Theme::Light, "Light")] {
        if ui.radio(ui.ctx().theme() == theme, name).clicked() {
            ui.ctx().set_theme(theme);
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
