//! The level editor's panel: the tools, and the fields of the selected item.

use egui::{Button, ComboBox, DragValue, Grid, TextEdit, Ui};

use super::{
    LevelEditor, LevelTool,
    edits::UndoHistory,
    items::{self, LevelItem, format_number, format_point},
};
use crate::tools::workbench::{commands::AppCommand, state::AppState};
use lurcher::{Level, Node, project::Patch};

/// Each tool, with the sentence that says how to use it.
const TOOLS: [(LevelTool, &str); 10] = [
    (LevelTool::Move, "Click to choose, and drag a thing or its handles."),
    (LevelTool::Wall, "Drag out a wall."),
    (LevelTool::Platform, "Drag along a one-way platform."),
    (LevelTool::Ladder, "Drag up a ladder."),
    (LevelTool::Hazard, "Drag out a hazard."),
    (LevelTool::Portal, "Drag from its door to where it leads."),
    (LevelTool::Node, "Click to place a node."),
    (LevelTool::Spawn, "Click to place a spawn."),
    (LevelTool::Enemy, "Click to place an enemy with this script."),
    (LevelTool::Route, "Click two places to see the route between them."),
];
/// The tools that only a platformer has.
const PLATFORMER_TOOLS: [LevelTool; 2] = [LevelTool::Platform, LevelTool::Ladder];

pub(crate) fn show(
    ui: &mut Ui,
    state: &AppState,
    editor: &mut LevelEditor,
    history: &UndoHistory,
    commands: &mut Vec<AppCommand>,
) {
    ui.add_space(6.0);
    ui.strong("Tools");
    show_tools(ui, state, editor);
    if editor.tool == LevelTool::Enemy {
        show_script_picker(ui, state, editor);
    }
    ui.checkbox(&mut editor.snaps, "Snap to half meters");

    ui.horizontal(|ui| {
        let has_drafts = state.session.drafted_files().next().is_some();
        for (text, hint, is_enabled, command) in [
            ("Undo", "Ctrl+Z", history.can_undo(), AppCommand::Undo),
            ("Redo", "Ctrl+Y", history.can_redo(), AppCommand::Redo),
            ("Save all files", "Ctrl+S", has_drafts, AppCommand::Save),
        ] {
            if ui.add_enabled(is_enabled, Button::new(text)).on_hover_text(hint).clicked() {
                commands.push(command);
            }
        }
    });
    ui.separator();

    let level = state.session.sandbox.runtime.level();
    let items = items::all(level, state.session.sandbox.scenario());
    let Some(item) = editor.selected_item(&items) else {
        ui.weak("Nothing is chosen.");
        return;
    };
    let patches = show_fields(ui, level, item);
    if !patches.is_empty() {
        editor.push_edit(item.file, patches, commands);
    }
    if ui.add_enabled(item.can_be_deleted(), Button::new("Delete")).clicked() {
        editor.delete(item, commands);
    }
}

/// Shows a button for each tool that this level can use, and how to use the current one.
fn show_tools(ui: &mut Ui, state: &AppState, editor: &mut LevelEditor) {
    let is_platformer = state.selection.graph.is_some();
    let mut tools = TOOLS.to_vec();
    tools.retain(|(tool, _)| is_platformer || !PLATFORMER_TOOLS.contains(tool));

    ui.horizontal_wrapped(|ui| {
        for (tool, _) in &tools {
            ui.selectable_value(&mut editor.tool, *tool, format!("{tool:?}"));
        }
    });
    if let Some((_, help)) = tools.iter().find(|(tool, _)| *tool == editor.tool) {
        ui.weak(*help);
    } else {
        editor.tool = LevelTool::Move;
    }
}

/// Shows the list of scripts for the Enemy tool. It starts on the selected enemy's script.
fn show_script_picker(ui: &mut Ui, state: &AppState, editor: &mut LevelEditor) {
    let runtime = &state.session.sandbox.runtime;
    let script = editor.script.get_or_insert_with(|| {
        let selected = state.selected_mind().map(|mind| mind.behavior());
        selected.or(runtime.behaviors().next()).unwrap_or_default().to_owned()
    });

    ComboBox::from_label("Script").selected_text(&**script).height(500.0).show_ui(ui, |ui| {
        for name in runtime.behaviors() {
            ui.selectable_value(script, name.to_owned(), name);
        }
    });
}

/// Shows an item's fields, and returns a patch for each one that was changed.
fn show_fields(ui: &mut Ui, level: &Level, item: &LevelItem) -> Vec<Patch> {
    let (list, index) = match item.path.split_once('/') {
        Some((list, index)) => (list, index.parse().unwrap_or(0)),
        None => (&*item.path, 0),
    };
    ui.strong(format!("Number {} of the {list}", index + 1));

    let mut patches = Vec::new();
    let mut set = |field: &str, value: String| patches.push(item.set(field, value));
    Grid::new("thing").num_columns(2).show(ui, |ui| {
        for (field, mut point) in item.points.iter().copied() {
            let label = ui.label(field);
            let mut is_changed = false;
            ui.horizontal(|ui| {
                for coordinate in [&mut point.x, &mut point.y] {
                    let value = DragValue::new(coordinate).speed(0.1).range(-1e6..=1e6);
                    is_changed |= ui.add(value).labelled_by(label.id).changed();
                }
            });
            if is_changed {
                set(field, format_point(point));
            }
            ui.end_row();
        }

        // A path counts only the nodes in the level's text, which follow those of an imported map.
        let imported = level.imported_counts.get("nodes").copied().unwrap_or(0);
        if list == "nodes"
            && let Some(node) = level.nodes.get(imported + index)
        {
            show_node_fields(ui, node, &mut set);
        }
    });
    patches
}

/// Shows the rows that only a node has. `set` is called with each changed field and its RON text.
fn show_node_fields(ui: &mut Ui, node: &Node, set: &mut impl FnMut(&str, String)) {
    let label = ui.label("name");
    let mut name = node.name.to_string();
    let field = ui.add(TextEdit::singleline(&mut name).desired_width(120.0));
    if field.labelled_by(label.id).changed() && !name.trim().is_empty() {
        set("name", format!("{name:?}"));
    }
    ui.end_row();

    for (field, value) in [
        ("radius", Some(node.radius)),
        ("desirability", Some(node.desirability)),
        ("jump", Some(node.jump)),
        ("left_speed", node.left_speed),
        ("right_speed", node.right_speed),
    ] {
        let label = ui.label(field);
        ui.horizontal(|ui| {
            if let Some(mut value) = value {
                let least = if field == "desirability" { -1e6 } else { 0.0 };
                let number = DragValue::new(&mut value).speed(0.1).range(least..=1e6);
                if ui.add(number).labelled_by(label.id).changed() {
                    set(field, format_number(value));
                }
            }
            let is_optional = field.ends_with("speed");
            if is_optional && ui.checkbox(&mut value.is_some(), "set").changed() {
                set(field, if value.is_some() { "None" } else { "6" }.to_owned());
            }
        });
        ui.end_row();
    }
}
