//! The level editor, which edits the level and the scenario with the pointer.
//!
//! Each gesture patches the text of one of those two files. The new text plays at once, as a draft,
//! and is saved like any other. `panel.rs` shows the tools and `fields.rs` the selected item.
//! `gestures.rs` reads the pointer in the viewport. Both work on the items of `items.rs`, and push
//! `LevelEdit`s, which `edits.rs` applies and undoes. `new_item.rs` and `route.rs` serve single tools.

mod edits;
mod fields;
mod gestures;
mod items;
mod new_item;
mod panel;
mod route;

use glam::Vec2;

use super::{
    commands::{AppCommand, EditedFile, LevelEdit},
    state::AppState,
};
use crate::tools::{scenario::ScenarioFiles, world::SuspendedTimeline};
pub(super) use edits::{TextChange, UndoHistory, apply_edit, patched, require_in_play};
pub(super) use gestures::show as show_in_viewport;
use items::{DragHandle, LevelItem};
use lurcher::project::Patch;
pub(super) use panel::show as show_panel;

/// What a click or a drag in the viewport does. A variant's name is its button's label.
#[derive(Clone, Copy, Debug, PartialEq)]
enum LevelTool {
    Move,
    Wall,
    Platform,
    Ladder,
    Hazard,
    Portal,
    Node,
    Spawn,
    Path,
    Enemy,
    Route,
}

/// The state of the level editor, while it is open.
pub(super) struct LevelEditor {
    tool: LevelTool,
    /// Whether positions snap to half meters.
    snaps: bool,
    /// The script of the next enemy that is placed.
    script: Option<String>,
    /// The path of the selected item, such as `walls/3`.
    selected_path: Option<String>,
    /// The item that is being dragged, as it was when the drag began, and the handle that is held.
    dragged: Option<(LevelItem, DragHandle)>,
    /// The point of the level at which the button went down.
    pressed_at: Option<Vec2>,
    /// Whether the gesture under way has changed anything yet.
    is_mid_gesture: bool,
    /// The start of the route to show, and then its goal.
    route_ends: Vec<Vec2>,
    suspended: Box<SuspendedPlay>,
}

/// The play that goes on when the level editor closes.
struct SuspendedPlay {
    play: SuspendedTimeline,
    was_paused: bool,
    /// The files as they were when the editor opened, to tell whether it changed them.
    files: ScenarioFiles,
}

impl LevelEditor {
    /// Sets the play aside, and restarts the scenario so that bodies are edited where they start.
    ///
    /// Returns `None` if the source has no scenario to edit.
    pub fn open(state: &mut AppState) -> Option<Self> {
        let AppState { source, playback, workspace, .. } = state;
        let session = source.scenario_mut()?;

        let suspended = Box::new(SuspendedPlay {
            play: playback.timeline.suspend(&mut session.sandbox),
            was_paused: playback.clock.is_paused,
            files: session.files().clone(),
        });
        playback.clock.is_paused = true;
        session.catch_up_with_files();
        session.sandbox.restart();
        // What the restart logs is kept out of the console.
        session.take_log();

        Some(Self {
            tool: LevelTool::Move,
            snaps: true,
            script: workspace.last_script.clone(),
            selected_path: None,
            dragged: None,
            pressed_at: None,
            is_mid_gesture: false,
            route_ends: Vec::new(),
            suspended,
        })
    }

    /// Goes on with the play that was set aside. That play takes in the edits as it does a saved
    /// file.
    pub fn close(self, state: &mut AppState) {
        let AppState { source, playback, workspace, .. } = state;
        let Some(session) = source.scenario_mut() else { return };
        let SuspendedPlay { play, was_paused, files } = *self.suspended;
        workspace.last_script = self.script;
        playback.timeline.resume(&mut session.sandbox, play);
        playback.clock.is_paused = was_paused;

        if *session.files() != files {
            let before = session.sandbox.entities().to_vec();
            session.catch_up_with_files();
            session.sandbox.reenter_displaced(&before);
            session.take_log();
        }
    }

    /// Finds the selected item among `items`.
    fn selected_item<'a>(&self, items: &'a [LevelItem]) -> Option<&'a LevelItem> {
        items.iter().find(|item| Some(&item.path) == self.selected_path.as_ref())
    }

    /// Pushes an edit, as part of the gesture that is under way.
    fn push_edit(&mut self, file: EditedFile, patches: Vec<Patch>, commands: &mut Vec<AppCommand>) {
        let continues_gesture = self.is_mid_gesture;
        self.is_mid_gesture = true;
        commands.push(AppCommand::EditLevel(LevelEdit { file, patches, continues_gesture }));
    }

    /// Deletes `item`, which is the selected one, unless it is the player.
    fn delete(&mut self, item: &LevelItem, commands: &mut Vec<AppCommand>) {
        if item.can_be_deleted() {
            self.selected_path = None;
            self.push_edit(item.file, vec![Patch::Remove(item.path.clone())], commands);
        }
    }
}
