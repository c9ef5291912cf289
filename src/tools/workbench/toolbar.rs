//! The scenario picker, the transport and the score.

use egui::{Align, Button, ComboBox, Layout, Ui};

use super::{Command, Desk, Dialog};

pub(super) fn show(
    ui: &mut Ui,
    desk: &Desk,
    [follows, is_sketching]: [bool; 2],
    commands: &mut Vec<Command>,
) {
    let sandbox = &desk.session.sandbox;
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        picker(ui, desk, commands);
        commands.extend(
            ui.button("Open")
                .on_hover_text("Ctrl+O: a project or a scenario")
                .clicked()
                .then(|| Command::Ask(Dialog::open())),
        );
        ui.separator();
        for (text, hint, command) in [
            ("Restart", "R: everything as the scenario has it", Command::Restart),
            ("Fit view", "F", Command::FitView),
        ] {
            let button = ui.add(Button::new(text).min_size([64.0, 0.0].into()));
            commands.extend(button.on_hover_text(hint).clicked().then_some(command));
        }
        commands.extend(
            ui.selectable_label(follows, "Follow")
                .on_hover_text("C: keep the selected body in the middle")
                .clicked()
                .then_some(Command::ToggleFollow),
        );
        let edit = ui.add_enabled(
            !desk.session.is_recording(),
            Button::selectable(is_sketching, "Edit level"),
        );
        commands.extend(edit.on_hover_text("E").clicked().then_some(Command::ToggleSketch));
        let mut layers = desk.layers;
        if desk.art.backdrop.is_shown() {
            ui.separator();
            ui.toggle_value(&mut layers.art, "Art").on_hover_text("The map's own tiles");
        }
        if desk.graph.is_some() || !sandbox.runtime.level().nodes.is_empty() {
            ui.separator();
            ui.toggle_value(&mut layers.nodes, "Nodes")
                .on_hover_text("Circles with their scores, and spawns");
            ui.toggle_value(&mut layers.links, "Links")
                .on_hover_text("Where the selected body can go");
            ui.toggle_value(&mut layers.misses, "Misses")
                .on_hover_text("Jumps that do not work, and why");
        }
        commands.extend((layers != desk.layers).then_some(Command::Show(layers)));
        ui.separator();
        ui.monospace(format!("{:6.2} s", sandbox.seconds()));
        ui.separator();
        ui.label(format!("Catches: {}", sandbox.catches().count));
        sandbox.wave().inspect(|wave| _ = ui.label(format!("Wave {wave}")));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            commands.extend(
                ui.button("Keys")
                    .on_hover_text("F1")
                    .clicked()
                    .then_some(Command::Ask(Dialog::Keys)),
            );
            ui.menu_button("Look", look);
            let players = sandbox.entities().iter().take(2).filter(|entity| entity.is_player());
            let scores = players.filter_map(|one| {
                Some(format!(
                    "{}: health {:.0}, kills {}, deaths {}",
                    one.name(),
                    one.health?,
                    one.life.kills,
                    one.life.deaths
                ))
            });
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                ui.add(egui::Label::new(scores.collect::<Vec<_>>().join("    ")).truncate())
            });
        });
    });
    ui.add_space(1.0);
}

/// egui keeps both with the sizes of the panels.
fn look(ui: &mut Ui) {
    for (theme, name) in [(egui::Theme::Dark, "Dark"), (egui::Theme::Light, "Light")] {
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

fn picker(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    let playing = &desk.session.setup().scenario;
    let label = ui.label("Scenario");
    // A list keeps the height that it first opened with, so each length has its own id.
    let list = ComboBox::from_id_salt(("scenario", desk.scenarios.len()))
        .selected_text(playing.stem())
        .height(600.0);
    let shown = list.width(140.0).show_ui(ui, |ui| {
        for scenario in &desk.scenarios {
            if ui.selectable_label(scenario == playing, scenario.stem()).clicked() {
                commands.push(Command::Play(scenario.clone()));
            }
        }
    });
    let button = shown.response.labelled_by(label.id).on_hover_text(playing.label());
    if button.hovered() && ui.input(|input| input.pointer.any_pressed()) {
        commands.push(Command::ListScenarios);
    }
}
