//! The application itself: what it owns, and what happens in one frame.
//!
//! [`Workbench::show`] advances the game, lays out the panels, and applies the commands that they
//! pushed. `apply.rs` holds the one `match` on those commands. The larger commands are carried out
//! by functions in `files.rs`, `params.rs`, `fight_values.rs` and `recordings.rs`, which take only
//! the parts they need. `opening.rs` changes the source, `viewing.rs` what is shown of it, and `panes.rs` says which
//! panel fills which pane.

mod apply;
mod fight_values;
mod files;
mod opening;
mod panes;
mod params;
mod recordings;
mod viewing;

use egui::{CentralPanel, Context, Panel, Ui, ViewportCommand};

use super::{
    code_editor::Buffers,
    commands::AppCommand,
    dialogs::Dialog,
    input::{self, Gamepad},
    layout::{LayoutChange, Pane, Preset, dock},
    level_editor::{LevelEditor, UndoHistory},
    panels::{self, Gallery},
    source::Source,
    state::{AppState, Preferences, Tip},
    theme,
    viewport::Viewport,
};
use crate::tools::{scenario::Project, session::Session, world::Timeline};
use lurcher::{Diagnostic, Severity, project::Location};
use panes::{PanelMemory, Panes};
pub(super) use recordings::OpenedRecording;

/// The key under which eframe stores the designer's preferences. It has their version, so that an older Lurcher never
/// writes over a newer one's.
const PREFERENCES_KEY: &str = "preferences-1";

/// The window: the state that every panel reads, and the state that each panel keeps for itself.
pub(crate) struct Workbench {
    pub state: AppState,
    /// The files that are open in the code editor.
    pub buffers: Buffers,
    pub(super) viewport: Viewport,
    panels: PanelMemory,
    gallery: Gallery,
    explained_subject: Option<viewing::ExplainedSubject>,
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
            viewport: Viewport::default(),
            panels: PanelMemory::default(),
            gallery: Gallery::default(),
            explained_subject: None,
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
        workbench.begin_recording(recording.notes);
        workbench
    }

    /// Takes on the preferences that were stored when the window last closed. What has been opened since comes first
    /// among the recent files, and a recording keeps the layout that it has asked for.
    pub(super) fn restore_preferences(&mut self, context: &Context, storage: &dyn eframe::Storage) {
        // eframe stores egui's memory, but does not load it into a context that it has been given.
        if let Some(memory) = eframe::get_value::<egui::Memory>(storage, "egui") {
            context.set_theme(memory.options.theme_preference);
            context.set_zoom_factor(memory.options.zoom_factor);
        }

        let Some(text) = storage.get_string(PREFERENCES_KEY) else { return };
        match Preferences::from_text(&text) {
            Ok(stored) => {
                let fresh = std::mem::replace(&mut self.state.preferences, stored);
                let preferences = &mut self.state.preferences;
                fresh.recent.iter().for_each(|path| preferences.add_recent(path.as_ref()));
                if fresh.preset != Preset::default() {
                    preferences.preset = fresh.preset;
                    if fresh.layout(fresh.preset).shows(Pane::Console) {
                        self.state.change_layout(LayoutChange::Reveal(Pane::Console));
                    }
                }
            }
            Err(reason) => {
                let message = format!("the stored layouts are not used: {reason}");
                self.state.log(vec![Diagnostic::new(Severity::Note, "workbench", message)]);
            }
        }
    }

    /// Runs one frame.
    pub fn show(&mut self, ui: &mut Ui) {
        let context = ui.ctx().clone();
        self.update(&context);

        // An open dialog has the keys, since a shortcut could replace it when it is half filled in.
        let mut commands = Vec::new();
        match &self.dialog {
            Some(dialog) => dialog.read_shortcuts(&context, &mut commands),
            None if self.state.view.shows_gallery => {
                Gallery::read_shortcuts(&context, &mut commands)
            }
            None => input::read_shortcuts(&context, &mut commands),
        }
        self.show_panels(ui, &mut commands);
        if let Some(dialog) = &mut self.dialog {
            dialog.show(&context, &self.state, &mut commands);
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
        let notes = self.viewport.sprites.update(context, &*self.state.source);
        self.state.log(notes);

        // The mouse's controls last for one frame, since the arena may be out of sight in the next.
        let mouse = std::mem::take(&mut self.viewport.mouse);
        let mut controls = input::keyboard_controls(context, mouse.aim);
        if let Some(stick) = mouse.stick {
            controls.stick = stick;
        }
        self.gamepad.add_to(&mut controls);
        if controls.stick != glam::Vec2::ZERO {
            self.state.view.tried.insert(Tip::Steer);
        }
        self.state.advance(context, controls);
        self.show_explained_line();
        if self.state.selection.needs_enemy
            && !self.state.playback.timeline.is_past(self.state.world())
        {
            self.select_first_enemy();
        }
    }

    /// Lays out the window: the bars along its top and bottom, and the panes between them.
    fn show_panels(&mut self, ui: &mut Ui, commands: &mut Vec<AppCommand>) {
        let Self { state, buffers, viewport, panels, gallery, level_editor, undo_history, .. } =
            self;
        if state.view.shows_gallery {
            CentralPanel::default().show(ui, |ui| gallery.show(ui, state, commands));
            return;
        }

        Panel::top("toolbar").show(ui, |ui| panels::toolbar::show(ui, state, commands));
        if let Some(game) = state.source.running_game() {
            Panel::top("game").show(ui, |ui| panels::game_bar::show(ui, state, game, commands));
        }
        if level_editor.is_none() {
            Panel::bottom("transport").show(ui, |ui| panels::transport::show(ui, state, commands));
        }

        let mut panes = Panes {
            state,
            buffers,
            viewport,
            memory: panels,
            level_editor,
            undo_history,
            commands,
        };
        let changes =
            CentralPanel::no_frame().show(ui, |ui| dock::show(ui, state.layout(), &mut panes));
        commands.extend(changes.inner.into_iter().map(AppCommand::ChangeLayout));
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

    fn save(&mut self, storage: &mut dyn eframe::Storage) {
        storage.set_string(PREFERENCES_KEY, self.state.preferences.to_text());
    }
}
