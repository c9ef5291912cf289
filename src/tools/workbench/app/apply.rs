//! The one place where commands are applied.
//!
//! A command that concerns one part of the workbench is handed to that part. The methods after
//! [`Workbench::apply`] are for the commands that concern several.

use std::path::Path;

use egui::{Context, ViewportCommand};

use super::{
    Workbench, fight_values, files, params,
    recordings::{self, OpenedRecording},
};
use crate::tools::{
    sandbox::SandboxChange,
    session::{Session, SessionOptions},
    workbench::{
        commands::{AppCommand, SaveTarget},
        dialogs::Dialog,
        input,
        level_editor::{self, LevelEditor, UndoHistory},
        state::{BottomTab, FightValue},
    },
};
use lurcher::{
    BodyId, Diagnostic,
    project::{
        Location,
        import::is_importable,
        spelling::{resolve_output_path, resolve_path},
    },
};

impl Workbench {
    /// Carries out one command.
    pub fn apply(&mut self, context: &Context, command: AppCommand) {
        context.request_repaint();
        let state = &mut self.state;

        match command {
            AppCommand::TogglePause => state.playback.clock.is_paused ^= true,
            AppCommand::Step => {
                state.playback.clock.is_paused = true;
                state.step(input::keyboard_controls(context, None));
            }
            AppCommand::SetSpeed(speed) => state.playback.clock.speed = speed,
            AppCommand::Timeline(command) => state.playback.apply(&mut state.session, command),
            AppCommand::SetBreakpoints(breakpoints) => state.playback.breakpoints = breakpoints,
            AppCommand::Restart if state.session.is_recording() => state.playback.seek(0),
            AppCommand::Restart => {
                state.session.catch_up_with_files();
                state.session.sandbox.restart();
            }

            AppCommand::ShowTab(tab) => state.view.tab = tab,
            AppCommand::SetLayers(layers) => state.view.layers = layers,
            AppCommand::FitView => self.viewport.reset(),
            AppCommand::ToggleFollow => self.viewport.camera.follows_selection ^= true,
            AppCommand::FilterBodies(text) => state.view.body_filter = text,
            AppCommand::FilterConsole(filter) => state.console.filter = filter,
            AppCommand::ClearConsole => state.console.clear(),
            AppCommand::TogglePlot(name) => state.plots.toggle(name),

            AppCommand::Select(id) => self.select(id),
            AppCommand::EditMind(id, edit) => {
                state.tuning.edit_mind(&mut state.session.sandbox, id, edit);
            }
            AppCommand::SetMass(id, mass) => {
                state.session.sandbox.change(SandboxChange::Mass(id, mass))
            }
            AppCommand::SetValue(which, value) => {
                state.tuning.set_value(&mut state.session.sandbox, which, value)
            }
            AppCommand::SaveValue(which) => self.attempt(|app| app.save_value(&which)),
            AppCommand::SendEvent(event) => {
                state.session.sandbox.change(SandboxChange::Send(event))
            }
            AppCommand::SetTuneAll(applies_to_all) => state.tuning.applies_to_all = applies_to_all,
            AppCommand::SaveParam { enemy, name, target } => {
                self.attempt(|app| app.save_param(enemy, &name, target));
            }

            AppCommand::ToggleLevelEditor => self.toggle_level_editor(),
            AppCommand::EditLevel(edit) => self.attempt(|app| {
                let Self { state, buffers, undo_history, .. } = app;
                level_editor::apply_edit(&mut state.session, buffers, undo_history, edit)
            }),
            AppCommand::Undo => {
                self.attempt(|app| app.undo_history.undo(&mut app.state.session, &mut app.buffers));
            }
            AppCommand::Redo => {
                self.attempt(|app| app.undo_history.redo(&mut app.state.session, &mut app.buffers));
            }

            AppCommand::OpenFile(file, line) => self.buffers.open(file, line),
            AppCommand::CloseFile(file) => self.buffers.close(|open| *open == file),
            AppCommand::Save => {
                let files = if self.level_editor.is_some() {
                    self.buffers.unsaved().cloned().collect()
                } else {
                    let current = self.buffers.current().into_iter();
                    current.chain(state.session.drafted_files()).cloned().collect()
                };
                self.save(files);
            }
            AppCommand::SaveInto(folder) => self.save_into(context, Path::new(folder.trim())),
            AppCommand::NewScript { name, text } => self.attempt(|app| app.new_script(&name, text)),
            AppCommand::NewTest(name) => self.attempt(|app| app.new_test(&name)),

            AppCommand::OpenPath(path) => self.attempt(|app| app.open_path(context, &path)),
            AppCommand::Import => self.import(context),
            AppCommand::RefreshScenarios => state.workspace.refresh_scenarios(),
            AppCommand::PlayScenario(scenario) => self.play_scenario(context, scenario),
            AppCommand::SaveRecording(path) => {
                self.attempt(|app| app.save_recording(&resolve_output_path(path)));
            }
            AppCommand::OpenRecording(path) => self.attempt(|app| {
                let recording = OpenedRecording::read(&resolve_path(path), None);
                app.show_recording(context, recording.map_err(|problem| problem.message)?);
                Ok(())
            }),
            AppCommand::ReplayRun(run) => self.attempt(|app| {
                app.show_recording(context, OpenedRecording::of_run(&run)?);
                Ok(())
            }),

            AppCommand::OpenDialog(kind) => self.open_dialog(Dialog::new(kind)),
            AppCommand::CloseDialog => self.dialog = None,
            AppCommand::SaveAndQuit => self.save_and_quit(context),
            AppCommand::Quit => {
                self.may_close = true;
                context.send_viewport_cmd(ViewportCommand::Close);
            }
        }
    }

    /// Does work that may fail, and closes the dialog that asked for it if it succeeds.
    ///
    /// If the work fails, the reason goes in that dialog, or in the console if there is none.
    fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<(), String>) {
        let asking_dialog = self.dialog.take();
        let Err(reason) = work(self) else { return };

        match asking_dialog {
            Some(dialog) => self.dialog.insert(dialog).set_error(reason),
            None => {
                self.state.view.tab = BottomTab::Console;
                self.state.log(vec![Diagnostic::error("Not done", reason)]);
            }
        }
    }

    fn open_dialog(&mut self, dialog: Dialog) {
        self.dialog = Some(dialog);
        self.state.playback.clock.is_paused = true;
    }

    /// Selects a body, and shows its script unless the code editor is showing unsaved text.
    fn select(&mut self, id: BodyId) {
        self.state.selection.body = Some(id);

        let is_mid_edit = self.buffers.unsaved().any(|file| Some(file) == self.buffers.current());
        if !is_mid_edit && let Some(mind) = self.state.selected_mind() {
            let session = &self.state.session;
            let fault_source = mind.fault().and_then(|fault| session.source_of(fault));
            let (file, line) =
                fault_source.unwrap_or((session.script_location(mind.script()), None));
            self.buffers.open(file, line);
        }
    }

    fn toggle_level_editor(&mut self) {
        self.state.console.take_log(&mut self.state.session);
        match self.level_editor.take() {
            Some(editor) => editor.close(&mut self.state),
            None => self.level_editor = LevelEditor::open(&mut self.state),
        }
    }

    /// Resets the window for a scenario or a recording that has just been opened.
    pub(super) fn begin_session(&mut self, context: &Context) {
        self.watch_files(context);
        self.state.forget_previous_scenario();
        self.viewport.reset();
        self.level_editor = None;
        self.undo_history = UndoHistory::default();
        self.buffers.close(|_| true);
        self.buffers.sync_with_disk();

        // Of the files opened below, the code editor shows the last: a file that keeps the scenario
        // from playing, or else the first enemy's script.
        let session = &self.state.session;
        let main_file = if session.is_recording() {
            session.editable_files().into_iter().next()
        } else {
            Some(session.paths().scenario.clone())
        };
        if let Some(file) = main_file {
            self.buffers.open(file, None);
        }

        let broken =
            session.blocking_problems().into_iter().find_map(|problem| session.source_of(&problem));
        let has_mind = |id: &BodyId| session.sandbox.runtime.inspect(*id).is_some();
        let first_enemy =
            session.sandbox.entities().iter().map(|entity| entity.body.id).find(has_mind);
        if let Some(id) = first_enemy {
            self.select(id);
        }
        if let Some((file, line)) = broken {
            self.buffers.open(file, line);
        }
    }

    /// Has the window wake up when one of the session's files changes, and lists the scenarios.
    fn watch_files(&mut self, context: &Context) {
        let context = context.clone();
        self.state.session.watch(move || context.request_repaint());
        self.state.workspace.refresh_scenarios();
    }

    /// Switches to another scenario of the open project.
    fn play_scenario(&mut self, context: &Context, scenario: Location) {
        let state = &mut self.state;
        if state.session.is_recording() {
            let paths = state.workspace.project.paths_for(scenario);
            if let Ok(session) = Session::open(paths, SessionOptions::default()) {
                state.session = session;
            }
        } else {
            state.session.switch_to(scenario);
        }
        state.playback.start_over(&mut state.session.sandbox);
        self.begin_session(context);
    }

    /// Opens a project's folder or a scenario. For an LDtk or Tiled file, opens the import dialog.
    fn open_path(&mut self, context: &Context, path: &Path) -> Result<(), String> {
        let path = &*resolve_path(path);
        if is_importable(path) && path.is_file() {
            let dialog = files::import_dialog(context, &self.state, path);
            self.open_dialog(Dialog::Import(Box::new(dialog)));
            return Ok(());
        }

        let (project, mut session) = files::open_scenario(path)?;
        self.state.playback.start_over(&mut session.sandbox);
        self.state.workspace.project = project;
        self.state.session = session;
        self.bottom_panel.tests = Default::default();
        self.begin_session(context);
        Ok(())
    }

    /// Writes the level that the import dialog shows, and plays it.
    fn import(&mut self, context: &Context) {
        let Some(Dialog::Import(dialog)) = &mut self.dialog else { return };
        let Some(outcome) = dialog.write() else { return };

        self.dialog = None;
        self.attempt(|app| app.open_path(context, &outcome.scenario));
        self.state.console.add(0.0, files::import_notes(&outcome));
    }

    fn show_recording(&mut self, context: &Context, recording: OpenedRecording) {
        self.buffers.close_in_memory_files();
        self.state.session = recording.session;
        self.state.playback.timeline = recording.timeline;
        self.state.playback.clock.is_paused = true;
        self.state.console.add(0.0, recording.notes);
        self.begin_session(context);
    }

    fn save_recording(&mut self, path: &Path) -> Result<(), String> {
        // The level editor has set the play aside, and closing it brings the play back.
        if self.level_editor.is_some() {
            self.toggle_level_editor();
            self.state.playback.timeline.record_changes(&mut self.state.session.sandbox);
        }
        recordings::save(&mut self.state, path)
    }

    fn new_script(&mut self, name: &str, text: &str) -> Result<(), String> {
        let file = files::create_script(&mut self.state, &mut self.buffers, name, text)?;
        if file.on_disk().is_none() {
            self.dialog = Some(Dialog::copy_built_in());
        }
        self.buffers.open(file, None);
        Ok(())
    }

    fn new_test(&mut self, name: &str) -> Result<(), String> {
        let file = files::create_test(&self.state, name)?;
        self.buffers.open(file, None);
        self.bottom_panel.tests.mark_stale();
        self.state.workspace.refresh_scenarios();
        Ok(())
    }

    /// Saves files, and returns whether all of them were saved.
    ///
    /// A built-in file has nowhere to go, so saving one asks for a folder.
    fn save(&mut self, files: Vec<Location>) -> bool {
        let outcome = files::save(&mut self.state.session, &mut self.buffers, files);
        if outcome.needs_folder {
            self.dialog = Some(Dialog::copy_built_in());
        }
        self.bottom_panel.tests.mark_stale();
        outcome.all_saved
    }

    /// Copies the built-in project to `folder`, saves there, and plays on from the copy.
    fn save_into(&mut self, context: &Context, folder: &Path) {
        match files::move_to_folder(&mut self.state, &mut self.buffers, folder) {
            Ok(()) => {
                self.dialog = None;
                self.watch_files(context);
            }
            Err(reason) => {
                if let Some(dialog) = &mut self.dialog {
                    dialog.set_error(reason);
                }
            }
        }
    }

    /// Writes the value that an enemy's param has now into a file.
    fn save_param(&mut self, enemy: BodyId, name: &str, target: SaveTarget) -> Result<(), String> {
        let Self { state, buffers, undo_history, .. } = self;
        let written = params::write(state, buffers, undo_history, enemy, name, target)?;

        // A file that held other unsaved edits is left for the designer to save.
        if written.had_unsaved_edits {
            return Ok(());
        }
        let is_saved = self.save(vec![written.file]);
        if is_saved && target == SaveTarget::Script {
            params::follow_default(&mut self.state.session.sandbox, &written.enemies, name);
        }
        Ok(())
    }

    /// Writes a value of a body or an attack, as it is now, into a file.
    fn save_value(&mut self, which: &FightValue) -> Result<(), String> {
        let Self { state, buffers, undo_history, .. } = self;
        let written = fight_values::write(state, buffers, undo_history, which)?;
        if !written.had_unsaved_edits && self.save(vec![written.file]) {
            // The file has the value now, and a later edit of the file is to take effect.
            self.state.tuning.set_value(&mut self.state.session.sandbox, which.clone(), None);
        }
        Ok(())
    }

    /// Saves every file and every moved slider, and quits if nothing is left unsaved.
    fn save_and_quit(&mut self, context: &Context) {
        self.dialog = None;
        let unsaved = self.buffers.unsaved().cloned().collect();
        if !self.save(unsaved) {
            return;
        }

        self.attempt(|app| {
            for param in app.state.tuning.unsaved_params(&app.state.session.sandbox) {
                app.save_param(param.enemy, &param.name, SaveTarget::Scenario)?;
            }
            for value in app.state.tuning.unsaved_values(&app.state.session.sandbox) {
                app.save_value(&value)?;
            }
            if app.buffers.unsaved().next().is_none() {
                app.apply(context, AppCommand::Quit);
            }
            Ok(())
        });
    }
}
