//! Carries out the commands that change what is shown: the selection, the preset, and jumps through the past.

use super::Workbench;
use crate::tools::workbench::{
    layout::{LayoutChange, Pane, Preset},
    level_editor::LevelEditor,
    state::{TimelineCommand, Tip, TracedChange},
    story::{Occurrence, Sought},
};
use lurcher::BodyId;

/// What the code editor was last scrolled to for Why's sake.
#[derive(PartialEq)]
pub(super) struct ExplainedSubject {
    enemy: Option<BodyId>,
    state: String,
    change: Option<TracedChange>,
}

impl Workbench {
    /// Selects a body, gives it a lane, and shows its script unless the code editor is showing unsaved text.
    pub(super) fn select(&mut self, id: BodyId) {
        let state = &mut self.state;
        let behavior = state.runtime().inspect(id).map(|mind| mind.behavior().to_owned());
        if state.selection.behavior != behavior {
            state.selection.why_not = None;
        }
        state.selection.body = Some(id);
        state.selection.behavior = behavior;
        state.selection.traced_change = None;
        if let Some(view) = state.source.world().body(id) {
            state.timeline_view.add_lane(view);
        }

        if !self.is_mid_edit()
            && let Some(mind) = self.state.selected_mind()
        {
            let source = &self.state.source;
            let fault_place = mind.fault().and_then(|fault| source.place_of(fault));
            let (file, line) = fault_place.unwrap_or((source.script_location(mind.script()), None));
            self.buffers.open(file, line);
        }
    }

    /// Returns whether the code editor is showing unsaved text.
    fn is_mid_edit(&self) -> bool {
        self.buffers.unsaved().any(|file| Some(file) == self.buffers.current())
    }

    /// Switches to a preset. The level editor opens with its own, and closes with any other.
    pub(super) fn choose_preset(&mut self, preset: Preset) {
        if (preset == Preset::Level) != self.level_editor.is_some() {
            self.toggle_level_editor();
        }
        if preset != Preset::Level {
            self.state.preferences.preset = preset;
        }
    }

    pub(super) fn toggle_level_editor(&mut self) {
        self.state.console.extend(self.state.source.take_log());
        match self.level_editor.take() {
            Some(editor) => editor.close(&mut self.state),
            None => self.level_editor = LevelEditor::open(&mut self.state),
        }
        self.state.view.is_editing_level = self.level_editor.is_some();
    }

    pub(super) fn toggle_lane(&mut self, id: BodyId) {
        let state = &mut self.state;
        if state.timeline_view.lane(id).is_some() {
            state.timeline_view.lanes.retain(|lane| lane.id != id);
            state.view.plot.compared.remove(&id);
        } else if let Some(view) = state.source.world().body(id) {
            state.timeline_view.add_lane(view);
        }
    }

    /// Pauses on how `tick` came out, and selects `body`.
    pub(super) fn go_to(&mut self, tick: u64, body: Option<BodyId>) {
        let state = &mut self.state;
        state.playback.apply(&mut *state.source, TimelineCommand::Seek(tick + 1));
        state.view.tried.insert(Tip::Rewind);
        if let Some(id) = body.filter(|id| state.selection.body != Some(*id)) {
            self.select(id);
        }
    }

    pub(super) fn go_to_found(&mut self, found: Option<Occurrence>) {
        if let Some(Occurrence { tick, body }) = found {
            self.go_to(tick, body);
        }
    }

    /// Goes to the next time that `sought` happens, or else to the last time that it did.
    pub(super) fn search(&mut self, sought: Sought) {
        let last = self.state.index.last_before(&sought, u64::MAX);
        self.state.timeline_view.sought = Some(sought);
        self.go_to_found(self.state.next_found().or(last));
    }

    pub(super) fn go_to_last_change(&mut self, slot: String) {
        let Some(tick) = self.state.last_change(&slot) else { return };
        self.go_to(tick, None);
        self.state.selection.traced_change = Some(TracedChange { slot, tick });
        self.explained_subject = None;
        self.state.change_layout(LayoutChange::Reveal(Pane::Why));
    }

    /// Scrolls the code editor to what Why explains: to the line of a change to memory that has been jumped to, or else to the
    /// last line that ran, whenever the enemy or its state is another. Unsaved text stays where it is.
    pub(super) fn show_explained_line(&mut self) {
        let state = &self.state;
        let (Some(explanation), Some(mind)) =
            (state.selection.explanation(), state.selected_mind())
        else {
            return;
        };
        let traced = state.selection.traced_line();
        let change = state.selection.traced_change.as_ref().filter(|_| traced.is_some());
        let subject = Some(ExplainedSubject {
            enemy: state.selection.body,
            state: mind.state().to_owned(),
            change: change.cloned(),
        });
        if self.explained_subject == subject {
            return;
        }
        self.explained_subject = subject;

        let line = match traced {
            Some(index) => explanation.lines.get(index),
            None => explanation.lines.last().filter(|_| !self.is_mid_edit()),
        };
        if let Some(line) = line
            && let Some(file) = state.source.file_labeled(&line.file)
            && (traced.is_some() || self.buffers.current() == Some(&file))
        {
            self.buffers.open(file, Some(line.line));
        }
    }
}
