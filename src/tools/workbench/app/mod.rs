//! The application itself: what it owns, and what happens in one frame.
//!
//! [`Workbench::show`] advances the game, lays out the panels, and applies the commands that they
//! pushed. `apply.rs` holds the one `match` on those commands. The larger commands are carried out
//! by functions in `files.rs`, `params.rs`, `fight_values.rs` and `recordings.rs`, which take only
//! the parts they need. `opening.rs` changes the source.

mod apply;
mod fight_values;
mod files;
mod opening;
mod params;
mod recordings;

use egui::{CentralPanel, Context, Panel, Ui, ViewportCommand};

use super::{
    code_editor::{self, Buffers, FindBar},
    commands::AppCommand,
    dialogs::Dialog,
    input::{self, Gamepad},
    level_editor::{self, LevelEditor, UndoHistory},
    panels::{self, BottomPanel},
    source::Source,
    state::{AppState, BottomTab},
    theme,
    viewport::Viewport,
};
use crate::tools::{scenario::Project, session::Session, world::Timeline};
use lurcher::project::Location;
pub(super) use recordings::OpenedRecording;

/// The window: the state that every panel reads, and the state that each panel keeps for itself.
pub(crate) struct Workbench {
    pub state: AppState,
    /// The files that are open in the code editor.
    pub buffers: Buffers,
    find_bar: FindBar,
    pub(super) viewport: Viewport,
    bottom_panel: BottomPanel,
    /// The level editor, while it is open.
    level_editor: Option<LevelEditor>,
    /// The edits to the level and the scenario. It outlasts closing the level editor.
    undo_history: UndoHistory,
    pub(super) dialog: Option<Dialog>,
    gamepad: Gamepad,
    /// Whether the designer has chosen to save or to discard any unsaved work.
    pub(super) may_close: bool,
}

impl Workbench {
    /// Creates a workbench that plays `session`.
    pub fn new(context: &Context, project: Project, mut session: Session) -> Self {
        let timeline = Timeline::new(&mut session.sandbox, Vec::new());
        Self::on_source(context, project, Box::new(session), timeline)
    }

    /// Creates a workbench that shows `source`, whose history is `timeline`.
    pub(super) fn on_source(
        context: &Context,
        project: Project,
        source: Box<dyn Source>,
        timeline: Timeline,
    ) -> Self {
        theme::set_up(context);
        let mut workbench = Self {
            state: AppState::new(project, source, timeline),
            buffers: Buffers::default(),
            find_bar: FindBar::default(),
            viewport: Viewport::default(),
            bottom_panel: BottomPanel::default(),
            level_editor: None,
            undo_history: UndoHistory::default(),
            dialog: None,
            gamepad: Gamepad::new(),
            may_close: false,
        };
        workbench.begin_source(context);
        workbench
    }

    /// Creates a workbench that is paused on a recording.
    pub(super) fn on_recording(context: &Context, recording: OpenedRecording) -> Self {
        let mut workbench = Self::on_source(
            context,
            Project::at("."),
            Box::new(recording.source),
            recording.timeline,
        );
        workbench.state.playback.clock.is_paused = true;
        workbench.state.console.add(0.0, recording.notes);
        workbench
    }

    /// Runs one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.update(&context);

        // An open dialog has the keys, since a shortcut could replace it when it is half filled in.
        let mut commands = Vec::new();
        match &self.dialog {
            Some(dialog) => dialog.read_shortcuts(&context, &mut commands),
            None => input::read_shortcuts(&context, &mut commands),
        }
        self.show_panels(ui, &mut commands);
        if let Some(dialog) = &mut self.dialog {
            dialog.show(&context, &mut commands);
        }
        self.ask_before_closing(&context);

        for command in commands {
            self.apply(&context, command);
            self.state.record_changes();
        }
    }

    /// Reloads the files that have changed on disk, and plays the ticks that are due.
    fn update(&mut self, context: &Context) {
        if self.state.source.poll() {
            self.buffers.sync_with_disk();
        }
        files::drop_saved_drafts(&mut *self.state.source, &mut self.buffers);
        let level_file =
            self.state.source.scenario().and_then(|session| session.files().level.as_ref());
        let notes = self.viewport.art.update(context, level_file);
        self.state.log(notes);

        let mut controls = input::keyboard_controls(context, self.viewport.mouse.aim);
        if let Some(stick) = self.viewport.mouse.stick {
            controls.stick = stick;
        }
        self.gamepad.add_to(&mut controls);
        self.state.advance(context, controls);
        if self.state.selection.needs_enemy
            && !self.state.playback.timeline.is_past(self.state.world())
        {
            self.select_first_enemy();
        }
    }

    /// Lays out the window. Each panel takes its room from what the ones before it have left.
    fn show_panels(&mut self, ui: &mut Ui, commands: &mut Vec<AppCommand>) {
        let Self {
            state,
            buffers,
            find_bar,
            viewport,
            bottom_panel,
            level_editor,
            undo_history,
            ..
        } = self;
        let width = ui.available_width();
        let is_editing_level = level_editor.is_some();

        Panel::top("toolbar")
            .show(ui, |ui| panels::toolbar::show(ui, state, viewport, is_editing_level, commands));

        if let Some(game) = state.source.running_game() {
            Panel::top("game").show(ui, |ui| panels::game_bar::show(ui, state, game, commands));
        }
        Panel::bottom("timeline").show(ui, |ui| panels::timeline::show(ui, state, commands));

        Panel::left("editor")
            .default_size(width * 0.35)
            .size_range(220.0..=(width * 0.6).max(220.0))
            .show(ui, |ui| code_editor::show(ui, state, buffers, find_bar, commands));

        Panel::right("inspector")
            .default_size(300.0)
            .size_range(290.0..=(width * 0.4).max(290.0))
            .show(ui, |ui| match level_editor {
                Some(editor) => level_editor::show_panel(ui, state, editor, undo_history, commands),
                None => panels::bodies::show(ui, state, buffers, commands),
            });

        Panel::bottom("console")
            .resizable(true)
            .default_size(150.0)
            .min_size(if state.view.tab == BottomTab::Sweep { 260.0 } else { 90.0 })
            .show(ui, |ui| bottom_panel.show(ui, state, commands));

        CentralPanel::no_frame().show(ui, |ui| match level_editor {
            Some(editor) => {
                let canvas = viewport.show_for_editing(ui, state);
                level_editor::show_in_viewport(&canvas, state, editor, commands);
            }
            None => viewport.show(ui, state, commands),
        });
    }

    /// If the window is being closed with unsaved work, keeps it open and asks what to do.
    fn ask_before_closing(&mut self, context: &Context) {
        if self.may_close || !context.input(|input| input.viewport().close_requested()) {
            return;
        }

        let mut unsaved: Vec<_> = self.buffers.unsaved().map(Location::label).collect();
        let state = &self.state;
        if state.source.can_save_scripts() {
            for param in state.tuning.unsaved_params(state.world()) {
                if let Some(enemy) = state.world().body(param.enemy) {
                    unsaved.push(format!("{}.{} = {}", enemy.name(), param.name, param.value));
                }
            }
        }
        if let Some(Session { sandbox, .. }) = state.source.scenario() {
            for value in state.tuning.unsaved_values(sandbox) {
                if let (Some(key), Some(in_play)) = (value.key(sandbox), value.in_play(sandbox)) {
                    unsaved.push(format!("{key} = {in_play}"));
                }
            }
        }

        if !unsaved.is_empty() {
            context.send_viewport_cmd(ViewportCommand::CancelClose);
            self.dialog = Some(Dialog::Unsaved(unsaved));
        }
    }
}

impl eframe::App for Workbench {
    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }
}
