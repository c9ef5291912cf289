//! The list of bodies, which can be searched by name or state.

use egui::{ScrollArea, TextEdit, Ui};

use crate::tools::{
    workbench::{commands::AppCommand, state::AppState, theme::body_color, widgets::color_dot},
    world::BodyView,
};

pub(crate) fn show(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    show_filter(ui, state, commands);
    show_list(ui, state, commands);
}

fn show_filter(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let mut filter = state.view.body_filter.clone();
    let field = TextEdit::singleline(&mut filter).hint_text("Search by name or state");
    let field = ui.add(field.desired_width(f32::INFINITY));
    ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Bodies"));

    if filter != state.view.body_filter {
        commands.push(AppCommand::FilterBodies(filter));
    }
}

/// Lists the bodies whose name or state contains the filter's text.
fn show_list(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let filter = state.view.body_filter.trim();
    let state_matches = |view: &BodyView| {
        state.runtime().inspect(view.body.id).is_some_and(|mind| {
            let state_name = if mind.fault().is_some() { "parked" } else { mind.state() };
            state_name.contains(filter)
        })
    };
    let is_listed =
        |view: &BodyView| filter.is_empty() || view.title.contains(filter) || state_matches(view);
    let bodies: Vec<_> = state.world().bodies().filter(is_listed).collect();

    let row_height = ui.spacing().interact_size.y;
    let area = ScrollArea::vertical().id_salt("bodies").auto_shrink(false).min_scrolled_height(0.0);
    area.show_rows(ui, row_height, bodies.len(), |ui, rows| {
        for view in &bodies[rows] {
            ui.horizontal(|ui| show_row(ui, state, *view, commands));
        }
    });
}

/// Shows one body of the list: its color, its name and its state.
fn show_row(ui: &mut Ui, state: &AppState, view: BodyView, commands: &mut Vec<AppCommand>) {
    let id = view.body.id;
    color_dot(ui, body_color(view));

    if ui.selectable_label(state.selection.body == Some(id), view.title).clicked() {
        commands.push(AppCommand::Select(id));
    }

    if let Some(entity) = view.entity.filter(|entity| !view.is_alive && entity.template.has_body())
    {
        ui.weak(if entity.is_defeated() { "gone" } else { "waiting" });
    } else if let Some(mind) = state.runtime().inspect(id) {
        if mind.fault().is_some() {
            ui.colored_label(ui.visuals().error_fg_color, "parked");
        } else {
            ui.weak(mind.state());
        }
    }
}
