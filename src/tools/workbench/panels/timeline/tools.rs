//! The timeline's buttons: its lanes, its search, its zoom, and the key to its marks.

use egui::{Button, Color32, Mesh, Rangef, ScrollArea, Sense, Ui};

use super::{
    marks::{LANE_MARKS, MarkShape},
    ruler::ALWAYS_MARKED,
};
use crate::tools::workbench::{
    commands::AppCommand,
    panels::time_axis::TimeAxis,
    state::{AppState, MAX_LANES},
    theme,
    widgets::{checklist_menu, named},
};

/// The most bodies that the menu of lanes lists. Any other gets a lane when it is selected.
const MAX_LISTED: usize = 60;

pub(crate) fn show_tools(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    checklist_menu(ui, "Lanes", |ui| show_lane_choices(ui, state, commands));
    show_search(ui, state, commands);

    let axis = TimeAxis::new(state, Rangef::new(0.0, 1.0));
    let anchor = (state.cursor() as f64).clamp(axis.moments.start, axis.moments.end);
    let is_zoomed = state.timeline_view.is_zoomed();
    for (text, name, is_enabled, moments) in [
        ("+", "Zoom in", true, axis.zoomed(2.0, anchor)),
        ("–", "Zoom out", is_zoomed, axis.zoomed(0.5, anchor)),
        ("All", "Show the whole history", is_zoomed, 0.0..f64::INFINITY),
    ] {
        let button = Button::new(text).min_size([22.0, 0.0].into());
        if named(ui.add_enabled(is_enabled, button), name).clicked() {
            commands.push(AppCommand::ViewMoments(moments));
        }
    }
    ui.menu_button("Key", show_key);
}

fn show_lane_choices(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    for view in state.world().bodies().filter(|view| !view.is_pickup()).take(MAX_LISTED) {
        let mut has_lane = state.timeline_view.lane(view.body.id).is_some();
        if ui.checkbox(&mut has_lane, view.title).changed() {
            commands.push(AppCommand::ToggleLane(view.body.id));
        }
    }
    ui.weak(format!("Selecting a body also gives it a lane, up to {MAX_LANES}."));
}

fn show_search(ui: &mut Ui, state: &AppState, commands: &mut Vec<AppCommand>) {
    let sought = state.timeline_view.sought.as_ref();
    let title = sought.map_or("Find".to_owned(), |sought| format!("Find: {sought}"));
    ui.menu_button(title, |ui| {
        if state.index.counts().next().is_none() {
            ui.weak("No one has changed state, been hit or faulted yet.");
        }
        ScrollArea::vertical().max_height(420.0).show(ui, |ui| {
            for (choice, count) in state.index.counts() {
                let button = Button::selectable(Some(choice) == sought, choice.to_string());
                let button = named(
                    ui.add(button.shortcut_text(count.to_string())),
                    &format!("The next time that {choice}"),
                );
                if button.clicked() {
                    commands.push(AppCommand::Search(choice.clone()));
                }
            }
        });
    });

    for (text, name, found, command) in [
        ("<", "Previous result, Shift+F3", state.previous_found(), AppCommand::FindPrevious),
        (">", "Next result, F3", state.next_found(), AppCommand::FindNext),
    ] {
        if named(ui.add_enabled(found.is_some(), Button::new(text)), name).clicked() {
            commands.push(command);
        }
    }
}

fn show_key(ui: &mut Ui) {
    ui.strong("In a lane, the body");
    for style in LANE_MARKS {
        show_key_row(ui, style.shape, style.color, style.meaning);
    }
    ui.strong("Under the ruler");
    for (sought, shape, color) in ALWAYS_MARKED {
        show_key_row(ui, shape, color, &sought.to_string());
    }
    show_key_row(ui, MarkShape::Down, Color32::WHITE, "what is searched for happens");
}

fn show_key_row(ui: &mut Ui, shape: MarkShape, color: Color32, meaning: &str) {
    ui.horizontal(|ui| {
        let (rect, _) = ui.allocate_exact_size([14.0, 14.0].into(), Sense::hover());
        let mut mesh = Mesh::default();
        shape.add_to(&mut mesh, rect.center(), theme::readable(ui.visuals(), color));
        ui.painter().add(mesh);
        ui.label(meaning);
    });
}
