//! The command palette: finds any command, scenario, file or body by a few letters of its name.

use egui::{Button, Context, Id, Key, Modal, Modifiers, TextEdit, Theme, Ui};

use crate::tools::workbench::{
    commands::{AppCommand, CameraMode, DialogKind},
    layout::{Pane, Preset},
    panels::transport::SPEEDS,
    state::{AppState, Overlay, TimelineCommand},
};

const MAX_LISTED: usize = 12;

#[derive(Default)]
pub(crate) struct Palette {
    typed: String,
    highlighted: usize,
}

/// The commands whose titles have all the words that were typed, each with its shortcut.
struct Matches {
    words: Vec<String>,
    found: Vec<(String, &'static str, AppCommand)>,
}

impl Palette {
    pub(super) fn show(
        &mut self,
        context: &Context,
        state: &AppState,
        commands: &mut Vec<AppCommand>,
    ) {
        let id = Id::unique("palette");
        let area = Modal::default_area(id).anchor(egui::Align2::CENTER_TOP, [0.0, 60.0]);
        let modal = Modal::new(id).area(area).show(context, |ui| self.show_contents(ui, state));
        if modal.should_close() || modal.inner.is_some() {
            commands.push(AppCommand::CloseDialog);
        }
        commands.extend(modal.inner);
    }

    /// Returns the command that has been chosen, if one has.
    fn show_contents(&mut self, ui: &mut Ui, state: &AppState) -> Option<AppCommand> {
        ui.set_width(460.0);
        let is_pressed = |key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key));
        let [up, down, enter] = [Key::ArrowUp, Key::ArrowDown, Key::Enter].map(is_pressed);

        let field = TextEdit::singleline(&mut self.typed)
            .hint_text("A command, a scenario, a file or a body");
        let field = ui.add(field.desired_width(f32::INFINITY));
        ui.ctx().accesskit_node_builder(field.id, |node| node.set_label("Command"));
        field.request_focus();

        let found = Matches::find(&self.typed, state).found;
        if found.is_empty() {
            ui.weak("Nothing has those words.");
            return None;
        }
        let moved = self.highlighted + usize::from(down) + (found.len() - 1) * usize::from(up);
        self.highlighted = if field.changed() { 0 } else { moved % found.len() };

        let mut chosen = None;
        for (index, (title, keys, command)) in found.into_iter().enumerate() {
            let is_highlighted = index == self.highlighted;
            let button = Button::selectable(is_highlighted, title).shortcut_text(keys).truncate();
            if ui.add(button.min_size([ui.available_width(), 0.0].into())).clicked()
                || (enter && is_highlighted)
            {
                chosen = Some(command);
            }
        }
        chosen
    }
}

impl Matches {
    fn find(typed: &str, state: &AppState) -> Self {
        let words = typed.split_whitespace().map(str::to_lowercase).collect();
        let mut matches = Self { words, found: Vec::new() };
        matches.offer_actions(state);
        matches.offer_views(state);
        matches.offer_things(state);
        matches
    }

    fn offer(&mut self, title: impl Into<String>, keys: &'static str, command: AppCommand) {
        let title = title.into();
        let lowercase = title.to_lowercase();
        if self.found.len() < MAX_LISTED && self.words.iter().all(|word| lowercase.contains(word)) {
            self.found.push((title, keys, command));
        }
    }

    fn offer_actions(&mut self, state: &AppState) {
        let source = &state.source;
        let dialog = AppCommand::OpenDialog;
        let timeline = AppCommand::Timeline;
        let pause = if state.playback.clock.is_paused { "Resume" } else { "Pause" };
        for (applies, title, keys, command) in [
            (true, pause, "P", AppCommand::TogglePause),
            (true, "Restart", "R", AppCommand::Restart),
            (true, "Open a project, a scenario or a game", "Ctrl+O", dialog(DialogKind::Open)),
            (true, "Show the gallery", "", AppCommand::ShowGallery(true)),
            (true, "Save the file", "Ctrl+S", AppCommand::Save),
            (source.can_save_scripts(), "New script", "", dialog(DialogKind::NewScript)),
            (
                source.can_edit_scenario(),
                "Make a test of this play",
                "",
                dialog(DialogKind::NewTest),
            ),
            (true, "Save the recording", "", dialog(DialogKind::SaveRecording)),
            (true, "Open a recording", "", dialog(DialogKind::OpenRecording)),
            (true, "Step forward", "N", AppCommand::Step),
            (true, "Step back", "B", timeline(TimelineCommand::StepBack)),
            (
                source.can_run_physics(),
                "Take over from here",
                "T",
                timeline(TimelineCommand::TakeOver),
            ),
            (true, "Loop from here, or end the loop", "L", timeline(TimelineCommand::ToggleLoop)),
            (
                state.history().has_ghost(),
                "Clear ghosts",
                "",
                timeline(TimelineCommand::ClearGhosts),
            ),
            (true, "List the keys", "F1", dialog(DialogKind::Keys)),
            (
                state.preferences.has_dismissed_tips,
                "Show the tips in hunt again",
                "",
                AppCommand::ShowTips(true),
            ),
        ] {
            if applies {
                self.offer(title, keys, command);
            }
        }
        for (sought, _) in state.index.counts() {
            self.offer(format!("Find when {sought}"), "", AppCommand::Search(sought.clone()));
        }
        for name in state.selected_mind().iter().flat_map(|mind| mind.states()) {
            self.offer(
                format!("Why not {name}?"),
                "",
                AppCommand::AskWhyNot(Some(name.to_owned())),
            );
        }
    }

    fn offer_views(&mut self, state: &AppState) {
        for (preset, key) in Preset::ALL.into_iter().zip(["1", "2", "3", "4"]) {
            self.offer(format!("Layout: {preset:?}"), key, AppCommand::ChoosePreset(preset));
        }
        self.offer("Reset this layout", "", AppCommand::ResetLayout);
        for pane in
            Pane::ALL.into_iter().filter(|pane| *pane != Pane::Tools || state.view.is_editing_level)
        {
            self.offer(format!("Show the panel {}", pane.title()), "", AppCommand::reveal(pane));
        }
        for (title, key, mode) in [
            ("Camera: frame the action", "", CameraMode::Action),
            ("Camera: show the whole level", "F", CameraMode::WholeLevel),
            ("Camera: follow the selected body", "C", CameraMode::Follow),
        ] {
            self.offer(title, key, AppCommand::SetCamera(mode));
        }
        for theme in [Theme::Dark, Theme::Light] {
            self.offer(format!("Look: the {theme:?} theme"), "", AppCommand::SetTheme(theme));
        }
        for speed in SPEEDS {
            self.offer(format!("Speed: {speed}×"), "", AppCommand::SetSpeed(speed));
        }
        for (overlay, _) in Overlay::ALL {
            let verb = if state.shows(overlay) { "Hide" } else { "Show" };
            self.offer(
                format!("{verb} the overlay {overlay:?}"),
                "",
                AppCommand::ToggleOverlay(overlay),
            );
        }
    }

    fn offer_things(&mut self, state: &AppState) {
        for scenario in &state.workspace.scenarios {
            self.offer(
                format!("Play {}", scenario.stem()),
                "",
                AppCommand::PlayScenario(scenario.clone()),
            );
        }
        for file in state.source.editable_files() {
            let name = file.path().file_name().unwrap_or_default().to_string_lossy().into_owned();
            self.offer(format!("Edit {name}"), "", AppCommand::OpenFile(file, None));
        }
        for path in &state.preferences.recent {
            self.offer(format!("Open {path}"), "", AppCommand::OpenPath(path.into()));
        }
        for view in state.world().bodies() {
            if self.found.len() == MAX_LISTED {
                break;
            }
            self.offer(format!("Select {}", view.title), "", AppCommand::Select(view.body.id));
        }
    }
}
