//! The level editor's panel: the tools, and then the selected item.

use egui::{Button, ComboBox, Ui};

use super::{LevelEditor, LevelTool, edits::UndoHistory, fields, items};
use crate::tools::workbench::{commands::AppCommand, state::AppState};

/// Each tool, with the sentence that says how to use it.
const TOOLS: [(LevelTool, &str); 11] = [
    (LevelTool::Move, "Click to choose, and drag a thing or its handles."),
    (LevelTool::Wall, "Drag out a wall."),
    (LevelTool::Platform, "Drag along a one-way platform."),
    (LevelTool::Ladder, "Drag up a ladder."),
    (LevelTool::Hazard, "Drag out a hazard."),
    (LevelTool::Portal, "Drag from its door to where it leads."),
    (LevelTool::Node, "Click to place a node."),
    (LevelTool::Spawn, "Click to place a spawn, or drag the way that it faces."),
    (LevelTool::Path, "Click the points of a patrol path. Choose the tool again to start another."),
    (LevelTool::Enemy, "Click to place an enemy with this script, or drag the way that it faces."),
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
    show_tools(ui, state, editor);
    if editor.tool == LevelTool::Enemy {
        show_script_picker(ui, state, editor);
    }
    ui.checkbox(&mut editor.snaps, "Snap to half meters");

    ui.horizontal(|ui| {
        let has_drafts = state.source.drafted_files().next().is_some();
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

    let Some(sandbox) = state.physics() else { return };
    let level = sandbox.runtime.level();
    let items = items::all(level, sandbox.scenario());
    let Some(item) = editor.selected_item(&items) else {
        ui.weak("Nothing is chosen.");
        return;
    };
    let patches = fields::show(ui, level, sandbox.scenario(), item);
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
            let button = ui.selectable_value(&mut editor.tool, *tool, format!("{tool:?}"));
            if button.clicked() && *tool == LevelTool::Path {
                editor.selected_path = None;
            }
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
    let runtime = state.runtime();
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
