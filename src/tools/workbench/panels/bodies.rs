//! The panel on the right: the list of bodies, and the inspector of the selected one.

use egui::{RichText, ScrollArea, Sense, Slider, SliderClamping, TextEdit, Ui};

use super::{body_readout, fight_values, params, state_diagram};
use crate::tools::{
    sandbox::Entity,
    workbench::{
        code_editor::Buffers, commands::AppCommand, state::AppState, viewport::body_color,
    },
    world::BodyView,
};
use lurcher::{BodyId, Event, MindView, inspector};

/// The height of the list, in rows. The half row shows that the list scrolls.
const VISIBLE_ROWS: f32 = 4.5;

pub(crate) fn show(
    ui: &mut Ui,
    state: &AppState,
    buffers: &Buffers,
    commands: &mut Vec<AppCommand>,
) {
    ui.add_space(6.0);
    ui.horizontal(|ui| show_filter(ui, state, commands));
    show_list(ui, state, commands);
    ui.separator();

    let Some(view) = state.selected_body() else {
        ui.weak("Click an enemy to see its mind.");
        return;
    };
    ScrollArea::vertical().id_salt("mind").auto_shrink(false).show(ui, |ui| {
        let mind = state.selected_mind();
        ui.horizontal(|ui| {
            ui.label(RichText::new(view.title).heading().strong());
            ui.weak(mind.map_or("", |mind| mind.script()));
        });
        match (state.physics(), view.entity) {
            (Some(sandbox), Some(entity)) => {
                if entity.template.has_body() {
                    ui.horizontal(|ui| show_mass_and_speed(ui, entity, commands));
                }
                fight_values::show(ui, state, sandbox, entity, commands);
            }
            _ if view.is_alive => body_readout::show(ui, state.world(), view.body),
            _ => {}
        }

        if let Some(mind) = mind {
            show_mind(ui, state, buffers, view.body.id, mind, commands);
        } else if let Some(script) = view.entity.and_then(|entity| entity.template.actor.behavior())
        {
            ui.label(format!("It waits for `{script}` to load."));
        }
    });
}

fn show_filter(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let label = ui.strong("Bodies");
    let mut filter = state.view.body_filter.clone();
    let field = TextEdit::singleline(&mut filter).hint_text("Search by name or state");
    ui.add(field.desired_width(f32::INFINITY)).labelled_by(label.id);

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
    let area = ScrollArea::vertical()
        .id_salt("bodies")
        .auto_shrink([false, true])
        .max_height(VISIBLE_ROWS * (row_height + ui.spacing().item_spacing.y));
    area.show_rows(ui, row_height, bodies.len(), |ui, rows| {
        for view in &bodies[rows] {
            ui.horizontal(|ui| show_row(ui, state, *view, row_height, commands));
        }
    });
}

/// Shows one body of the list: its color, its name and its state.
fn show_row(
    ui: &mut Ui,
    state: &AppState,
    view: BodyView,
    height: f32,
    commands: &mut Vec<AppCommand>,
) {
    let id = view.body.id;
    let (dot, _) = ui.allocate_exact_size([10.0, height].into(), Sense::hover());
    let outline = (1.0, ui.visuals().weak_text_color());
    ui.painter().circle(dot.center(), 4.5, body_color(view), outline);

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

fn show_mass_and_speed(ui: &mut Ui, entity: &Entity, commands: &mut Vec<AppCommand>) {
    let label = ui.label("mass").on_hover_text("Kilograms. A heavier body turns more slowly.");
    let mut mass = entity.body.mass;
    let slider = Slider::new(&mut mass, 0.1..=50.0).clamping(SliderClamping::Never);
    if ui.add(slider.logarithmic(true).suffix(" kg")).labelled_by(label.id).changed() {
        commands.push(AppCommand::SetMass(entity.body.id, mass));
    }
    ui.weak(format!("{:.1} m/s", entity.body.velocity.length()));
}

/// Shows the diagram of an enemy's states, the library's inspector, and the menu of events.
fn show_mind(
    ui: &mut Ui,
    state: &AppState,
    buffers: &Buffers,
    id: BodyId,
    mind: MindView,
    commands: &mut Vec<AppCommand>,
) {
    let world = state.world();

    // The code editor finds a script's transitions, so they are known only while it is open there.
    let transitions = match buffers.get(&state.source.script_location(mind.script())) {
        Some(buffer) => buffer.analysis.latest.transitions.as_slice(),
        None => &[],
    };
    state_diagram::show(ui, mind, transitions, state.plots.last_transition(world.ticks()));

    let can_edit_memory = state.playback.clock.is_paused || state.source.has_present();
    let shown = mind.shown_in(world.units());
    let edits =
        inspector::panel_with(ui, shown, world.frame(), can_edit_memory, &mut |ui, edits| {
            params::show(ui, state, id, mind, edits, commands);
        });
    commands.extend(edits.into_iter().map(|edit| AppCommand::EditMind(id, edit)));

    if state.source.can_run_physics() {
        ui.add_space(4.0);
        ui.menu_button("Send an event", |ui| show_events(ui, state, id, commands));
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
