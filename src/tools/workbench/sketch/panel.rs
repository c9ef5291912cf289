//! The tools, and the fields of what is chosen.

use egui::{Button, ComboBox, DragValue, Grid, Ui};

use super::{
    Sketch, Tool, Undo,
    things::{self, number},
};
use crate::tools::workbench::{Command, Desk};
use lurcher::{Node, project::Patch};

/// Each with what it does, and whether only a platformer has it.
const TOOLS: [(Tool, &str, bool); 10] = [
    (Tool::Move, "Click to choose, and drag a thing or its handles.", false),
    (Tool::Wall, "Drag out a wall.", false),
    (Tool::Platform, "Drag along a one-way platform.", true),
    (Tool::Ladder, "Drag up a ladder.", true),
    (Tool::Hazard, "Drag out a hazard.", false),
    (Tool::Portal, "Drag from its door to where it leads.", false),
    (Tool::Node, "Click to place a node.", false),
    (Tool::Spawn, "Click to place a spawn.", false),
    (Tool::Enemy, "Click to place an enemy with this script.", false),
    (Tool::Route, "Click two places to see the route between them.", false),
];

pub(in crate::tools::workbench) fn show(
    ui: &mut Ui,
    desk: &Desk,
    sketch: &mut Sketch,
    undo: &Undo,
    commands: &mut Vec<Command>,
) {
    let (sandbox, tools) = (
        &desk.session.sandbox,
        TOOLS.iter().filter(|(.., is_sideways)| desk.graph.is_some() || !is_sideways),
    );
    ui.add_space(6.0);
    ui.strong("Tools");
    ui.horizontal_wrapped(|ui| {
        tools.clone().for_each(|(tool, ..)| {
            _ = ui.selectable_value(&mut sketch.tool, *tool, format!("{tool:?}"))
        })
    });
    match tools.into_iter().find(|(tool, ..)| *tool == sketch.tool) {
        Some((_, help, _)) => _ = ui.weak(*help),
        None => sketch.tool = Tool::Move,
    }
    if sketch.tool == Tool::Enemy {
        let selected =
            desk.selected.and_then(|id| sandbox.runtime.inspect(id)).map(|mind| mind.behavior());
        let script = sketch.script.get_or_insert_with(|| {
            selected.or(sandbox.runtime.behaviors().next()).unwrap_or_default().to_owned()
        });
        ComboBox::from_label("Script").selected_text(&**script).height(500.0).show_ui(ui, |ui| {
            sandbox
                .runtime
                .behaviors()
                .for_each(|name| _ = ui.selectable_value(script, name.to_owned(), name));
        });
    }
    let mut snaps = !sketch.is_free;
    ui.checkbox(&mut snaps, "Snap to half meters");
    sketch.is_free = !snaps;
    ui.horizontal(|ui| {
        for (text, hint, is_enabled, command) in [
            ("Undo", "Ctrl+Z", !undo.done.is_empty(), Command::Undo(true)),
            ("Redo", "Ctrl+Y", !undo.undone.is_empty(), Command::Undo(false)),
            ("Save all files", "Ctrl+S", desk.session.drafted().next().is_some(), Command::Save),
        ] {
            commands.extend(
                ui.add_enabled(is_enabled, Button::new(text))
                    .on_hover_text(hint)
                    .clicked()
                    .then_some(command),
            );
        }
    });
    ui.separator();
    let things = things::all(sandbox.runtime.level(), sandbox.scenario());
    let Some(thing) = things.iter().find(|thing| Some(&thing.path) == sketch.chosen.as_ref())
    else {
        ui.weak("Nothing is chosen.");
        return;
    };
    let (list, index) = thing
        .path
        .split_once('/')
        .map_or((&*thing.path, 0), |(list, index)| (list, index.parse().unwrap_or(0)));
    ui.strong(format!("Number {} of the {list}", index + 1));
    let mut patches = Vec::new();
    let mut set = |field: &str, value: String| {
        patches.push(Patch::Set(format!("{}/{field}", thing.path), value))
    };
    Grid::new("thing").num_columns(2).show(ui, |ui| {
        for (field, mut point) in thing.points.iter().copied() {
            let label = ui.label(field);
            let drag = |ui: &mut Ui, part: &mut f32| {
                ui.add(DragValue::new(part).speed(0.1).range(-1e6..=1e6))
                    .labelled_by(label.id)
                    .changed()
            };
            if ui.horizontal(|ui| drag(ui, &mut point.x) | drag(ui, &mut point.y)).inner {
                set(field, things::pair(point));
            }
            ui.end_row();
        }
        sandbox
            .runtime
            .level()
            .nodes
            .get(index + sandbox.runtime.level().imported.get("nodes").unwrap_or(&0))
            .filter(|_| list == "nodes")
            .into_iter()
            .for_each(|node| node_fields(ui, node, &mut set));
    });
    commands.extend((!patches.is_empty()).then(|| sketch.stroke(thing.is_in_level, patches)));
    if ui.add_enabled(thing.path != "player", Button::new("Delete")).clicked() {
        commands.extend(sketch.delete(thing));
    }
}

fn node_fields(ui: &mut Ui, node: &Node, set: &mut impl FnMut(&str, String)) {
    let (label, mut name) = (ui.label("name"), node.name.to_string());
    if ui
        .add(egui::TextEdit::singleline(&mut name).desired_width(120.0))
        .labelled_by(label.id)
        .changed()
        && !name.trim().is_empty()
    {
        set("name", format!("{name:?}"));
    }
    ui.end_row();
    let numbers = [
        ("radius", Some(node.radius)),
        ("desirability", Some(node.desirability)),
        ("jump", Some(node.jump)),
        ("left_speed", node.left_speed),
        ("right_speed", node.right_speed),
    ];
    for (field, value) in numbers {
        let label = ui.label(field);
        ui.horizontal(|ui| {
            if let Some(mut value) = value {
                let least = if field == "desirability" { -1e6 } else { 0.0 };
                if ui
                    .add(DragValue::new(&mut value).speed(0.1).range(least..=1e6))
                    .labelled_by(label.id)
                    .changed()
                {
                    set(field, number(value));
                }
            }
            if field.ends_with("speed") && ui.checkbox(&mut value.is_some(), "set").changed() {
                set(field, if value.is_some() { "None" } else { "6" }.to_owned());
            }
        });
        ui.end_row();
    }
}
