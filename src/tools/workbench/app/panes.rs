//! Says which panel fills each pane of the layout.

use egui::Ui;

use crate::tools::workbench::{
    code_editor::{self, Buffers, FindBar},
    commands::AppCommand,
    layout::{Pane, dock::PaneContents},
    level_editor::{self, LevelEditor, UndoHistory},
    panels::{self, SweepPanel, TestsPanel},
    state::AppState,
    viewport::Viewport,
};

/// What some panels remember between frames.
#[derive(Default)]
pub(super) struct PanelMemory {
    find_bar: FindBar,
    pub tests: TestsPanel,
    sweep: SweepPanel,
}

/// All that the panels need in one frame.
pub(super) struct Panes<'a> {
    pub state: &'a AppState,
    pub buffers: &'a mut Buffers,
    pub viewport: &'a mut Viewport,
    pub memory: &'a mut PanelMemory,
    pub level_editor: &'a mut Option<LevelEditor>,
    pub undo_history: &'a UndoHistory,
    pub commands: &'a mut Vec<AppCommand>,
}

impl PaneContents for Panes<'_> {
    fn show_tools(&mut self, ui: &mut Ui, pane: Pane) {
        let Self { state, buffers, viewport, memory, commands, .. } = self;
        match pane {
            Pane::Arena => panels::arena_tools::show(ui, state, viewport, commands),
            Pane::Code => {
                code_editor::show_tools(ui, state, buffers, &mut memory.find_bar, commands)
            }
            Pane::Timeline => panels::timeline::show_tools(ui, state, commands),
            Pane::Why => panels::why::show_tools(ui, state, commands),
            Pane::Plot => panels::plot::show_tools(ui, state, commands),
            Pane::Console => panels::console::show_tools(ui, state, commands),
            _ => {}
        }
    }

    fn show(&mut self, ui: &mut Ui, pane: Pane) {
        let Self { state, buffers, viewport, memory, level_editor, undo_history, commands } = self;
        match (pane, level_editor) {
            (Pane::Arena, Some(editor)) => {
                let canvas = viewport.show_for_editing(ui, state);
                level_editor::show_in_viewport(&canvas, state, editor, commands);
            }
            (Pane::Arena, None) => {
                panels::tips::show(ui, state, commands);
                viewport.show(ui, state, commands);
            }
            (Pane::Tools, Some(editor)) => {
                let tools = |ui: &mut Ui| {
                    level_editor::show_panel(ui, state, editor, undo_history, commands)
                };
                egui::ScrollArea::vertical().auto_shrink(false).show(ui, tools);
            }
            (Pane::Tools, None) => _ = ui.weak("These tools work in the layout Level."),
            (Pane::Code, _) => {
                code_editor::show(ui, state, buffers, &mut memory.find_bar, commands)
            }
            (Pane::Inspector, _) => panels::inspector::show(ui, state, commands),
            (Pane::Bodies, _) => panels::bodies::show(ui, state, commands),
            (Pane::States, _) => panels::state_graph::show(ui, state, commands),
            (Pane::Timeline, _) => panels::timeline::show(ui, state, commands),
            (Pane::Why, _) => panels::why::show(ui, state, commands),
            (Pane::Plot, _) => panels::plot::show(ui, state, commands),
            (Pane::Console, _) => panels::console::show(ui, state, commands),
            (Pane::Time, _) => panels::script_times::show(ui, state, commands),
            (Pane::Tests, _) => memory.tests.show(ui, state, commands),
            (Pane::Sweep, _) => memory.sweep.show(ui, state, commands),
        }
    }
}
