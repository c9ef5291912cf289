//! The scenario picker, the transport and the score.

use egui::{Align, Button, ComboBox, Layout, Ui};

use super::{Command, Desk};

pub(super) fn show(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    let sandbox = &desk.session.sandbox;
    ui.add_space(3.0);
    ui.horizontal(|ui| {
        picker(ui, desk, commands);
        ui.separator();
        for (text, hint, command) in [
            ("Restart", "R: everything as the scenario has it", Command::Restart),
            ("Fit view", "F", Command::FitView),
        ] {
            let button = ui.add(Button::new(text).min_size([64.0, 0.0].into()));
            commands.extend(button.on_hover_text(hint).clicked().then_some(command));
        }
        if desk.graph.is_some() || !sandbox.runtime.level().nodes.is_empty() {
            ui.separator();
            let mut layers = desk.layers;
            ui.toggle_value(&mut layers.nodes, "Nodes")
                .on_hover_text("Circles with their scores, and spawns");
            ui.toggle_value(&mut layers.links, "Links")
                .on_hover_text("Where the selected body can go");
            ui.toggle_value(&mut layers.misses, "Misses")
                .on_hover_text("Jumps that do not work, and why");
            commands.extend((layers != desk.layers).then_some(Command::Show(layers)));
        }
        ui.separator();
        ui.monospace(format!("{:6.2} s", sandbox.seconds()));
        ui.separator();
        ui.label(format!("Catches: {}", sandbox.catches().count));
        sandbox.wave().inspect(|wave| _ = ui.label(format!("Wave {wave}")));
        for player in sandbox
            .members()
            .iter()
            .take(2)
            .filter(|member| member.is_player() && member.health.is_some())
        {
            ui.separator();
            let (name, health, life) = (player.name(), player.health.unwrap_or(0.0), player.life);
            ui.label(format!(
                "{name}: health {health:.0}, kills {}, deaths {}",
                life.kills, life.deaths
            ));
        }
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let place = desk.session.setup().scenario.label();
            ui.add(egui::Label::new(egui::RichText::new(place).weak()).truncate());
        });
    });
    ui.add_space(1.0);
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
    let button = shown.response.labelled_by(label.id);
    if button.hovered() && ui.input(|input| input.pointer.any_pressed()) {
        commands.push(Command::ListScenarios);
    }
}
