//! The one place where commands are applied.
//!
//! A command that concerns one part of the workbench is handed to that part. The methods after
//! [`Workbench::apply`] are for the commands that concern several.

use std::path::Path;

use egui::{Context, ViewportCommand};

use super::{
    Workbench, fight_values, files,
    params::{self, NEEDS_SCENARIO},
    recordings::{self, OpenedRecording},
};
use crate::tools::{
    sandbox::SandboxChange,
    workbench::{
        commands::{AppCommand, CameraMode, SaveTarget},
        dialogs::Dialog,
        input,
        layout::{LayoutChange, Pane},
        level_editor,
        panels::Gallery,
        state::{FightValue, TimelineCommand, Tip, toggle},
    },
};
use lurcher::{
    BodyId, Diagnostic,
    inspector::Edit,
    project::{
        Location,
        spelling::{resolve_output_path, resolve_path},
    },
};

impl Workbench {
    /// Carries out one command.
    pub fn apply(&mut self, context: &Context, command: AppCommand) {
        context.request_repaint();
        let state = &mut self.state;
        state.view.confirmation = None;

        match command {
            AppCommand::TogglePause => state.toggle_pause(),
            AppCommand::Step => state.step_once(input::keyboard_controls(context, None)),
            AppCommand::SetSpeed(speed) => state.playback.clock.speed = speed,
            AppCommand::Timeline(command) => {
                state.view.tried.insert(Tip::Rewind);
                state.playback.apply(&mut *state.source, command);
            }
            AppCommand::SetBreakpoints(breakpoints) => state.playback.breakpoints = breakpoints,
            AppCommand::Restart => match state.source.scenario_mut() {
                Some(session) => {
                    session.catch_up_with_files();
                    session.sandbox.restart();
                }
                None => state.playback.apply(&mut *state.source, TimelineCommand::Seek(0)),
            },

            AppCommand::ChoosePreset(preset) => self.choose_preset(preset),
            AppCommand::ChangeLayout(change) => state.change_layout(change),
            AppCommand::ResetLayout => {
                let preset = state.preset();
                *state.preferences.layout_mut(preset) = preset.default_layout();
            }
            AppCommand::ShowGallery(is_shown) => {
                state.workspace.refresh_scenarios();
                state.view.shows_gallery = is_shown;
                // The scenarios may have changed since their pictures were taken.
                self.gallery = Gallery::default();
                state.playback.clock.is_paused |= is_shown && !state.source.has_present();
            }
            AppCommand::ShowTips(is_shown) => state.preferences.has_dismissed_tips = !is_shown,
            AppCommand::ToggleOverlay(overlay) => {
                toggle(&mut state.preferences.hidden_overlays, overlay)
            }
            AppCommand::SetTheme(theme) => context.set_theme(theme),
            AppCommand::SetCamera(mode) => self.viewport.camera.mode = mode,
            AppCommand::ToggleCamera(mode) => {
                let camera = &mut self.viewport.camera;
                camera.mode = if camera.mode == mode { CameraMode::Action } else { mode };
            }
            AppCommand::FilterBodies(text) => state.view.body_filter = text,
            AppCommand::FilterConsole(filter) => state.console.filter = filter,
            AppCommand::ClearConsole => state.console.clear(),

            AppCommand::ViewMoments(moments) => {
                state.timeline_view.show(moments, &state.playback.timeline.history);
            }
            AppCommand::ToggleLane(id) => self.toggle_lane(id),
            AppCommand::Search(sought) => self.search(sought),
            AppCommand::FindNext => self.go_to_found(self.state.next_found()),
            AppCommand::FindPrevious => self.go_to_found(self.state.previous_found()),
            AppCommand::GoTo { tick, body } => self.go_to(tick, body),
            AppCommand::TogglePlottedQuantity(quantity) => {
                toggle(&mut state.view.plot.quantities, quantity)
            }
            AppCommand::TogglePlottedBody(id) => toggle(&mut state.view.plot.compared, id),
            AppCommand::AskWhyNot(wanted) => {
                state.selection.why_not = wanted;
                state.change_layout(LayoutChange::Reveal(Pane::Why));
            }
            AppCommand::GoToLastChange(slot) => self.go_to_last_change(slot),

            AppCommand::Select(id) => self.select(id),
            AppCommand::EditMind(id, edit) => {
                state.view.tried.insert(Tip::Tune);
                state.tuning.edit_mind(&mut *state.source, id, edit);
            }
            AppCommand::SetMass(id, mass) => {
                state.source.world_mut().change(SandboxChange::Mass(id, mass))
            }
            AppCommand::SetValue(which, value) => {
                state.tuning.set_value(state.source.world_mut(), which, value)
            }
            AppCommand::SaveValue(which) => self.attempt(|app| app.save_value(&which)),
            AppCommand::SendEvent(event) => {
                state.source.world_mut().change(SandboxChange::Send(event))
            }
            AppCommand::SetTuneAll(applies_to_all) => state.tuning.applies_to_all = applies_to_all,
            AppCommand::SaveParam { enemy, name, target } => {
                self.attempt(|app| app.save_param(enemy, &name, target));
            }

            AppCommand::ToggleLevelEditor => self.toggle_level_editor(),
            AppCommand::EditLevel(edit) => self.attempt(|app| {
                let Self { state, buffers, undo_history, .. } = app;
                level_editor::apply_edit(
                    state.source.scenario_mut().ok_or(NEEDS_SCENARIO)?,
                    buffers,
                    undo_history,
                    edit,
                )
            }),
            AppCommand::Undo => {
                self.attempt(|app| match app.state.source.scenario_mut() {
                    Some(session) => app.undo_history.undo(session, &mut app.buffers),
                    None => Ok(()),
                });
            }
            AppCommand::Redo => {
                self.attempt(|app| match app.state.source.scenario_mut() {
                    Some(session) => app.undo_history.redo(session, &mut app.buffers),
                    None => Ok(()),
                });
            }

            AppCommand::OpenFile(file, line) => self.show_file(file, line),
            AppCommand::CloseFile(file) => self.buffers.close(|open| *open == file),
            AppCommand::Save => {
                state.view.tried.insert(Tip::Tune);
                let files = if self.level_editor.is_some() {
                    self.buffers.unsaved().cloned().collect()
                } else {
                    let current = self.buffers.current().into_iter();
                    current.chain(state.source.drafted_files()).cloned().collect()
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
            AppCommand::SaveRecording { path, may_replace } => {
                self.attempt(|app| app.save_recording(&resolve_output_path(path), may_replace));
            }
            AppCommand::OpenRecording(path) => {
                self.attempt(|app| app.open_recording(context, &resolve_path(path)));
            }
            AppCommand::ReplayRun(run) => self.attempt(|app| {
                app.show_recording(context, OpenedRecording::of_run(&run)?);
                Ok(())
            }),

            AppCommand::Attach(game) => {
                self.attempt(|app| app.attach(context, game).map_err(|problem| problem.message))
            }
            AppCommand::GoToNow { sends_trial } => state.go_to_now(sends_trial),
            AppCommand::SendFilesToGame => {
                if let Some(game) = state.source.running_game_mut() {
                    game.send_differing_files();
                }
            }

            AppCommand::OpenDialog(kind) => {
                let dialog = Dialog::new(kind, &state.workspace);
                self.open_dialog(dialog);
            }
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
                self.state.view.shows_gallery = false;
                self.state.change_layout(LayoutChange::Reveal(Pane::Console));
                self.state.log(vec![Diagnostic::error("Not done", reason)]);
            }
        }
    }

    /// Shows a dialog, and pauses play unless a game is running by itself. The palette leaves play as it is.
    pub(super) fn open_dialog(&mut self, dialog: Dialog) {
        let pauses = !self.state.source.has_present() && !matches!(dialog, Dialog::Palette(_));
        self.dialog = Some(dialog);
        self.state.playback.clock.is_paused |= pauses;
    }

    /// Opens a file, and brings the code editor to the front.
    fn show_file(&mut self, file: Location, line: Option<u32>) {
        self.buffers.open(file, line);
        self.state.change_layout(LayoutChange::Reveal(Pane::Code));
    }

    /// Writes the level that the import dialog shows, and plays it.
    fn import(&mut self, context: &Context) {
        let Some(Dialog::Import(dialog)) = &mut self.dialog else { return };
        let Some(outcome) = dialog.write() else { return };

        self.dialog = None;
        self.attempt(|app| app.open_path(context, &outcome.scenario));
        self.state.console.add(0.0, files::import_notes(&outcome));
    }

    fn save_recording(&mut self, path: &Path, may_replace: bool) -> Result<(), String> {
        // The level editor has set the play aside, and closing it brings the play back.
        if self.level_editor.is_some() {
            self.toggle_level_editor();
            self.state.record_changes();
        }
        recordings::save(&mut self.state, path, may_replace)
    }

    fn new_script(&mut self, name: &str, text: &str) -> Result<(), String> {
        let file = files::create_script(&mut self.state, &mut self.buffers, name, text)?;
        if file.on_disk().is_none() {
            self.dialog = Some(Dialog::copy_built_in());
        }
        self.show_file(file, None);
        Ok(())
    }

    fn new_test(&mut self, name: &str) -> Result<(), String> {
        let file = files::create_test(&self.state, name)?;
        self.show_file(file, None);
        self.panels.tests.mark_stale();
        self.state.workspace.refresh_scenarios();
        Ok(())
    }

    /// Saves files, and returns whether all of them were saved.
    ///
    /// A built-in file has nowhere to go, so saving one asks for a folder.
    fn save(&mut self, files: Vec<Location>) -> bool {
        let outcome = files::save(&mut *self.state.source, &mut self.buffers, files);
        if outcome.needs_folder {
            self.dialog = Some(Dialog::copy_built_in());
        }
        if !outcome.all_saved && !outcome.needs_folder {
            // The code editor says why.
            self.state.change_layout(LayoutChange::Reveal(Pane::Code));
        }
        self.panels.tests.mark_stale();
        outcome.all_saved
    }

    /// Copies the built-in project to `folder`, saves there, and plays on from the copy.
    fn save_into(&mut self, context: &Context, folder: &Path) {
        match files::move_to_folder(&mut self.state, &mut self.buffers, folder) {
            Ok(()) => {
                self.dialog = None;
                self.state.preferences.add_recent(folder);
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
            // The script has the value now, and a later edit of its default is to take effect.
            self.state.tuning.edit_mind(
                &mut *self.state.source,
                enemy,
                Edit::ResetParam(name.into()),
            );
        }
        Ok(())
    }

    /// Writes a value of a body or an attack, as it is now, into a file.
    fn save_value(&mut self, which: &FightValue) -> Result<(), String> {
        let Self { state, buffers, undo_history, .. } = self;
        let written = fight_values::write(state, buffers, undo_history, which)?;
        if !written.had_unsaved_edits && self.save(vec![written.file]) {
            // The file has the value now, and a later edit of the file is to take effect.
            self.state.tuning.set_value(self.state.source.world_mut(), which.clone(), None);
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
            let source = &app.state.source;
            let target =
                if source.can_edit_scenario() { SaveTarget::Scenario } else { SaveTarget::Script };
            let mut params = app.state.tuning.unsaved_params(source.world());
            params.retain(|_| source.can_save_scripts());
            let values =
                source.scenario().map(|session| app.state.tuning.unsaved_values(&session.sandbox));
            for param in params {
                app.save_param(param.enemy, &param.name, target)?;
            }
            for value in values.unwrap_or_default() {
                app.save_value(&value)?;
            }
            if app.buffers.unsaved().next().is_none() {
                app.apply(context, AppCommand::Quit);
            }
            Ok(())
        });
    }
}
