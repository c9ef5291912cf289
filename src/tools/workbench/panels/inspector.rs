//! The inspector: the selected body, and its mind. Whatever can be dragged comes before the rows that come and go.

use egui::{Label, ProgressBar, RichText, ScrollArea, Slider, SliderClamping, Ui};

use super::{body_readout, fight_values, params};
use crate::tools::{
    sandbox::Entity,
    workbench::{commands::AppCommand, state::AppState, theme, widgets::named},
    world::BodyView,
};
use lurcher::{
    BodyId, Event, MindView, View,
    inspector::{self, Edit, PanelAdditions, palette},
};

pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let Some(view) = state.selected_body() else {
        ui.weak("Click an enemy to see its mind.");
        return;
    };
    let mind = state.selected_mind();

    ScrollArea::vertical().id_salt("mind").auto_shrink(false).show(ui, |ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - 205.0).clamp(70.0, 220.0);
        ui.horizontal(|ui| {
            ui.add(Label::new(RichText::new(view.title).size(16.0).strong()).truncate());
            ui.add(
                Label::new(RichText::new(mind.map_or("", |mind| mind.script())).weak()).truncate(),
            );
        });
        if let Some(entity) = view.entity.filter(|entity| entity.template.has_body()) {
            show_health(ui, entity);
            show_mass(ui, state, entity, commands);
        }

        let mut additions = Additions { state, view, commands };
        match mind {
            Some(mind) => additions.show_mind(ui, mind),
            None => additions.after_memory(ui),
        }
        if let Some(script) = view
            .entity
            .and_then(|entity| entity.template.actor.behavior())
            .filter(|_| mind.is_none())
        {
            ui.label(format!("It waits for `{script}` to load."));
        }
    });
}

/// Shows a bar for a body that has health.
fn show_health(ui: &mut Ui, entity: &Entity) {
    let Some(full) = entity.full_health() else { return };
    let health = entity.health.unwrap_or(full).max(0.0);
    ui.horizontal(|ui| {
        ui.label("health");
        let fill = theme::readable(ui.visuals(), palette::GREEN);
        ui.add(
            ProgressBar::new(health / full)
                .desired_width(ui.spacing().slider_width)
                .desired_height(8.0)
                .fill(fill),
        );
        ui.label(format!("{} of {full}", (health * 100.0).round() / 100.0));
    });
}

/// Shows a slider for the mass, unless the body is a walker, which runs and jumps alike at any mass.
fn show_mass(ui: &mut Ui, state: &AppState, entity: &Entity, commands: &mut Vec<AppCommand>) {
    if state.runtime().level().view == View::Platformer && !entity.body.flies {
        return;
    }
    ui.horizontal(|ui| {
        let label = ui.label("mass").on_hover_text("Kilograms. A heavier body turns more slowly.");
        let mut mass = entity.body.mass;
        let slider = Slider::new(&mut mass, 0.1..=50.0).clamping(SliderClamping::Never);
        if ui.add(slider.logarithmic(true).suffix(" kg")).labelled_by(label.id).changed() {
            commands.push(AppCommand::SetMass(entity.body.id, mass));
        }
    });
}

/// What the workbench adds to the library's panel.
struct Additions<'a> {
    state: &'a AppState,
    view: BodyView<'a>,
    commands: &'a mut Vec<AppCommand>,
}

impl Additions<'_> {
    fn show_mind(&mut self, ui: &mut Ui, mind: MindView) {
        let state = self.state;
        let world = state.world();
        let id = self.view.body.id;
        let can_edit_memory = state.playback.clock.is_paused || state.source.has_present();
        let edits = inspector::panel_with(
            ui,
            mind.shown_in(world.units()),
            world.frame(),
            can_edit_memory,
            self,
        );
        self.commands.extend(edits.into_iter().map(|edit| AppCommand::EditMind(id, edit)));
    }
}

impl PanelAdditions for Additions<'_> {
    fn params(&mut self, ui: &mut Ui, mind: MindView, edits: &mut Vec<Edit>) {
        params::show(ui, self.state, self.view.body.id, mind, edits, self.commands);
    }

    /// Shows when the slot last changed, as a link to that tick and line.
    fn beside_memory_slot(&mut self, ui: &mut Ui, name: &str) {
        if let Some(tick) = self.state.last_change(name) {
            let link = ui.link(self.state.game_time().text_after(tick));
            if named(link, &format!("Go to the tick and the line that last set {name}")).clicked() {
                self.commands.push(AppCommand::GoToLastChange(name.to_owned()));
            }
        }
    }

    fn after_memory(&mut self, ui: &mut Ui) {
        let Self { state, view, commands } = self;
        ui.add_space(4.0);
        match (state.physics(), view.entity) {
            (Some(sandbox), Some(entity)) => {
                fight_values::show(ui, state, sandbox, entity, commands);
                if state.selected_mind().is_some() {
                    ui.menu_button("Send an event", |ui| {
                        show_events(ui, state, view.body.id, commands)
                    });
                }
            }
            _ if view.is_alive => body_readout::show(ui, state.world(), view.body),
            _ => {}
        }
    }
}

/// Shows a button for each event that can be sent by hand to the enemy `id`.
fn show_events(ui: &mut Ui, state: &AppState, id: BodyId, commands: &mut Vec<AppCommand>) {
    for event in state.runtime().vocabulary().all_events() {
        if ["message", "noise"].contains(&&*event.name) {
            continue;
        }
        if ui.button(&*event.name).on_hover_text(&event.about).clicked() {
            commands.push(AppCommand::SendEvent(Event::new(id, event.name.clone())));
        }
    }
}
