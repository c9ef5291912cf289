//! The list of bodies, and the inspector of the selected one.

use egui::{RichText, ScrollArea, Slider, SliderClamping, Ui};

use super::{Buffers, Command, Desk, figures, states, tuning};
use crate::tools::sandbox::Entity;
use lurcher::inspector;

pub(super) fn show(ui: &mut Ui, desk: &Desk, buffers: &Buffers, commands: &mut Vec<Command>) {
    let sandbox = &desk.session.sandbox;
    ui.add_space(6.0);
    ui.horizontal(|ui| {
        let (label, mut sought) = (ui.strong("Bodies"), desk.sought.clone());
        ui.add(
            egui::TextEdit::singleline(&mut sought)
                .hint_text("Search by name or state")
                .desired_width(f32::INFINITY),
        )
        .labelled_by(label.id);
        commands.extend((sought != desk.sought).then_some(Command::Seek(sought)));
    });
    list(ui, desk, commands);
    ui.separator();
    let Some(entity) = desk.selected.and_then(|id| sandbox.entity(id)) else {
        ui.weak("Click an enemy to see its mind.");
        return;
    };
    let id = entity.body.id;
    ScrollArea::vertical().id_salt("mind").auto_shrink(false).show(ui, |ui| {
        let mind = sandbox.runtime.inspect(id);
        ui.horizontal(|ui| {
            ui.label(RichText::new(entity.name()).heading().strong());
            ui.weak(mind.map_or("", |mind| mind.script()));
        });
        if entity.role.has_body() {
            body(ui, entity, commands);
        }
        match (mind, entity.role.actor.behavior()) {
            (Some(mind), _) => {
                let reading = buffers
                    .get(&desk.session.script(mind.script()))
                    .map(|buffer| &buffer.reader.reading);
                let last = desk.series.last_change(sandbox.ticks());
                states::show(
                    ui,
                    mind,
                    reading.map_or(&[], |reading| &reading.transitions),
                    last.as_ref(),
                );
                let edits = inspector::panel_with(
                    ui,
                    mind,
                    sandbox.frame(),
                    desk.clock.is_paused,
                    &mut |ui, edits| tuning::show(ui, desk, entity, mind, edits, commands),
                );
                commands.extend(edits.into_iter().map(|edit| Command::Edit(id, edit)));
                ui.add_space(4.0);
                ui.menu_button("Send an event", |ui| {
                    for word in sandbox
                        .runtime
                        .vocabulary()
                        .all_events()
                        .filter(|word| !["message", "noise"].contains(&&*word.name))
                    {
                        if ui.button(&*word.name).on_hover_text(&word.about).clicked() {
                            commands
                                .push(Command::Send(lurcher::Event::new(id, word.name.clone())));
                        }
                    }
                });
            }
            (None, Some(script)) => _ = ui.label(format!("It waits for `{script}` to load.")),
            (None, None) => {}
        }
    });
}

fn list(ui: &mut Ui, desk: &Desk, commands: &mut Vec<Command>) {
    const VISIBLE_ROWS: f32 = 4.5;
    let (sandbox, sought) = (&desk.session.sandbox, desk.sought.trim());
    let is_in_it = |entity: &Entity| {
        sandbox.runtime.inspect(entity.body.id).is_some_and(|mind| {
            if mind.fault().is_some() { "parked" } else { mind.state() }.contains(sought)
        })
    };
    let entities: Vec<_> = sandbox
        .entities()
        .iter()
        .filter(|entity| sought.is_empty() || entity.name().contains(sought) || is_in_it(entity))
        .collect();
    let row = ui.spacing().interact_size.y;
    let area = ScrollArea::vertical().id_salt("bodies").auto_shrink([false, true]);
    let area = area.max_height(VISIBLE_ROWS * (row + ui.spacing().item_spacing.y));
    area.show_rows(ui, row, entities.len(), |ui, rows| {
        for entity in &entities[rows] {
            let id = entity.body.id;
            ui.horizontal(|ui| {
                let (dot, _) = ui.allocate_exact_size([10.0, row].into(), egui::Sense::hover());
                ui.painter().circle(
                    dot.center(),
                    4.5,
                    figures::color(entity),
                    (1.0, ui.visuals().weak_text_color()),
                );
                if ui.selectable_label(desk.selected == Some(id), entity.name()).clicked() {
                    commands.push(Command::Select(id));
                }
                match desk.session.sandbox.runtime.inspect(id) {
                    _ if !entity.life.is_alive && entity.role.has_body() => {
                        _ = ui.weak(if entity.life.deaths == 0 { "waiting" } else { "gone" })
                    }
                    Some(mind) if mind.fault().is_some() => {
                        ui.colored_label(ui.visuals().error_fg_color, "parked");
                    }
                    Some(mind) => _ = ui.weak(mind.state()),
                    None => {}
                }
            });
        }
    });
}

fn body(ui: &mut Ui, entity: &Entity, commands: &mut Vec<Command>) {
    ui.horizontal(|ui| {
        let label = ui.label("mass").on_hover_text("Kilograms. A heavier body turns more slowly.");
        let mut mass = entity.body.mass;
        let slider = Slider::new(&mut mass, 0.1..=50.0).clamping(SliderClamping::Never);
        if ui.add(slider.logarithmic(true).suffix(" kg")).labelled_by(label.id).changed() {
            commands.push(Command::SetMass(entity.body.id, mass));
        }
        ui.weak(format!("{:.1} m/s", entity.body.velocity.length()));
    });
}
