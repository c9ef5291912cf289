//! Puts another source into the window: a scenario, a recording or a running game.

use std::path::Path;

use egui::Context;

use super::{Workbench, files, recordings::OpenedRecording};
use crate::tools::{
    session::{Session, SessionOptions},
    workbench::{
        dialogs::Dialog,
        layout::{LayoutChange, Pane, Preset},
        level_editor::UndoHistory,
        source::{AttachedGame, Source},
    },
    world::{Recording, Timeline},
};
use lurcher::{
    BodyId, Diagnostic,
    live::GameListing,
    project::{Location, import::is_importable, spelling::resolve_path},
};

impl Workbench {
    /// Resets the window for a source that has just been opened.
    pub(super) fn begin_source(&mut self, context: &Context) {
        self.watch_files(context);
        self.state.forget_previous_source();
        self.viewport.reset();
        if self.state.source.can_edit_scenario()
            && let Some(folder) = self.state.workspace.project.root.on_disk()
        {
            self.state.preferences.add_recent(folder);
        }
        self.level_editor = None;
        self.gallery = Default::default();
        self.undo_history = UndoHistory::default();
        self.buffers.close(|_| true);
        self.buffers.sync_with_disk();

        // Of the files opened below, the code editor shows the last: a file that keeps the scenario from playing, or else
        // the first enemy's script.
        let source = &self.state.source;
        let main_file = source.scenario().map(|session| session.paths().scenario.clone());
        if let Some(file) = main_file.or_else(|| source.editable_files().into_iter().next()) {
            self.buffers.open(file, None);
        }
        let blocking = source.scenario().map(Session::blocking_problems).unwrap_or_default();
        let broken = blocking.iter().find_map(|problem| source.place_of(problem));
        self.select_first_enemy();
        if let Some((file, line)) = broken {
            self.buffers.open(file, line);
        }
    }

    /// Sets the window up for looking into a recording that has just been opened.
    pub(super) fn begin_recording(&mut self, notes: Vec<Diagnostic>) {
        self.state.playback.clock.is_paused = true;
        self.state.preferences.preset = Preset::Debug;
        if !notes.is_empty() {
            self.state.change_layout(LayoutChange::Reveal(Pane::Console));
        }
        self.state.console.add(0.0, notes);
    }

    /// Selects the first enemy, unless one is selected. An enemy with the behavior that was last selected comes first, so
    /// that the breakpoints still apply when a game starts anew.
    pub(super) fn select_first_enemy(&mut self) {
        let state = &self.state;
        let behavior_of = |id: BodyId| state.runtime().inspect(id).map(|mind| mind.behavior());
        let is_alike = |id: &BodyId| behavior_of(*id) == state.selection.behavior.as_deref();
        let bodies =
            state.selection.body.into_iter().chain(state.world().bodies().map(|view| view.body.id));
        let enemies: Vec<_> = bodies.filter(|id| behavior_of(*id).is_some()).collect();
        if let Some(id) = enemies.iter().copied().find(is_alike).or(enemies.first().copied()) {
            let is_new = state.selection.behavior.as_deref() != behavior_of(id);
            let state = &mut self.state;
            // A game that has started anew may have other ids.
            if std::mem::take(&mut state.selection.needs_enemy)
                && state.timeline_view.lane(id).is_none()
            {
                state.timeline_view.choose_first_lanes(state.source.world());
            }
            self.state.selection.body = Some(id);
            if is_new {
                self.select(id);
            }
        }
    }

    /// Has the window wake up when one of the source's files changes, and lists the scenarios.
    pub(super) fn watch_files(&mut self, context: &Context) {
        self.state.source.watch(context);
        self.state.workspace.refresh_scenarios();
    }

    /// Replaces the source and its timeline, and plays.
    fn show_source(&mut self, context: &Context, source: Box<dyn Source>, timeline: Timeline) {
        self.buffers.close_in_memory_files();
        self.state.source = source;
        self.state.playback.start_over(timeline);
        self.begin_source(context);
    }

    fn show_scenario(&mut self, context: &Context, mut session: Session) {
        let timeline = Timeline::new(&mut session.sandbox, Vec::new());
        self.show_source(context, Box::new(session), timeline);
    }

    /// Switches to another scenario of the open project.
    pub(super) fn play_scenario(&mut self, context: &Context, scenario: Location) {
        let state = &mut self.state;
        if let Some(session) = state.source.scenario_mut() {
            session.switch_to(scenario);
            state.playback.start_over(Timeline::new(&mut session.sandbox, Vec::new()));
            self.begin_source(context);
        } else if let Ok(session) =
            Session::open(state.workspace.project.paths_for(scenario), SessionOptions::default())
        {
            self.show_scenario(context, session);
        }
    }

    /// Opens a project's folder, a scenario or a recording. For an LDtk or Tiled file, opens the import dialog.
    pub(super) fn open_path(&mut self, context: &Context, path: &Path) -> Result<(), String> {
        let path = &*resolve_path(path);
        if is_importable(path) && path.is_file() {
            let dialog = files::import_dialog(context, &self.state, path);
            self.open_dialog(Dialog::Import(Box::new(dialog)));
            return Ok(());
        }

        if Recording::is_recording_file(path) {
            return self.open_recording(context, path);
        }

        let (project, session) = files::open_scenario(path)?;
        self.state.workspace.project = project;
        self.panels.tests = Default::default();
        self.show_scenario(context, session);
        Ok(())
    }

    pub(super) fn open_recording(&mut self, context: &Context, path: &Path) -> Result<(), String> {
        let recording = OpenedRecording::read(path, None).map_err(|problem| problem.message)?;
        self.show_recording(context, recording);
        self.state.preferences.add_recent(path);
        Ok(())
    }

    pub(super) fn show_recording(&mut self, context: &Context, recording: OpenedRecording) {
        self.show_source(context, Box::new(recording.source), recording.timeline);
        self.begin_recording(recording.notes);
    }

    /// Attaches to a running game.
    pub(super) fn attach(
        &mut self,
        context: &Context,
        game: GameListing,
    ) -> Result<(), Diagnostic> {
        let folder = self.state.workspace.games_folder.clone().unwrap_or_default();
        let (game, timeline) = AttachedGame::open(&folder, game, None, context)?;
        self.show_source(context, Box::new(game), timeline);
        Ok(())
    }
}
