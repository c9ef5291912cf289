//! All that a panel, a dialog or a shortcut can ask for. `app/apply.rs` carries it out.

use std::{ops::Range, path::PathBuf, sync::Arc};

use super::{
    layout::{LayoutChange, Pane, Preset},
    state::{ConsoleFilter, FightValue, Overlay, TimelineCommand},
    story::{Quantity, Sought},
};
use crate::tools::{
    analysis::loaded_scenario::{LoadedScenario, RunSpec},
    world::Breakpoints,
};
use lurcher::{
    BodyId, Event, ParamValue,
    inspector::Edit,
    live::GameListing,
    project::{Location, Patch},
};

/// A request to change the workbench. Commands are applied in order at the end of a frame.
pub(crate) enum AppCommand {
    // Playback.
    TogglePause,
    /// Pauses, and plays one tick.
    Step,
    /// Sets the seconds of game time that pass in each real second.
    SetSpeed(f64),
    Timeline(TimelineCommand),
    SetBreakpoints(Breakpoints),
    /// Restarts the scenario, or goes back to the start of a recording.
    Restart,

    // What is shown.
    ChoosePreset(Preset),
    ChangeLayout(LayoutChange),
    /// Gives the preset that is shown the layout that it came with.
    ResetLayout,
    /// Shows the gallery of scenarios in place of the panes, or the panes again.
    ShowGallery(bool),
    /// Shows or hides the things that a newcomer is told to try.
    ShowTips(bool),
    SetTheme(egui::Theme),
    ToggleOverlay(Overlay),
    SetCamera(CameraMode),
    /// Switches the camera to this mode, or back to the action if it is in that mode.
    ToggleCamera(CameraMode),
    /// Lists only the bodies that have this text in their name or state.
    FilterBodies(String),
    FilterConsole(ConsoleFilter),
    ClearConsole,

    // The timeline, the plot and Why.
    /// Brings these moments into the timeline's view. A moment is a number of ticks played.
    ViewMoments(Range<f64>),
    /// Gives a body a lane, or takes it away.
    ToggleLane(BodyId),
    /// Chooses what the timeline is searched for, and goes to the nearest time that it happens.
    Search(Sought),
    FindNext,
    FindPrevious,
    /// Pauses, shows how this tick came out, and selects a body if one is given.
    GoTo {
        tick: u64,
        body: Option<BodyId>,
    },
    TogglePlottedQuantity(Quantity),
    /// Starts or stops plotting a body beside the selected one.
    TogglePlottedBody(BodyId),
    /// Asks why the selected enemy did not enter this state, or stops asking.
    AskWhyNot(Option<String>),
    /// Goes to the tick and the line that last changed this slot of the selected enemy's memory.
    GoToLastChange(String),

    // Bodies and their minds.
    Select(BodyId),
    EditMind(BodyId, Edit),
    /// Sets a body's mass, in kilograms.
    SetMass(BodyId, f32),
    /// Sets a value of a body or an attack. With `None`, it goes back to what the files give.
    SetValue(FightValue, Option<ParamValue>),
    /// Writes a value of a body into the scenario, or a value of an attack into the file of attacks.
    SaveValue(FightValue),
    SendEvent(Event),
    /// Chooses whether a slider changes every enemy that shares the script, or only one.
    SetTuneAll(bool),
    /// Writes the value that an enemy's param has now into a file.
    SaveParam {
        enemy: BodyId,
        name: Arc<str>,
        target: SaveTarget,
    },

    // The level editor.
    ToggleLevelEditor,
    EditLevel(LevelEdit),
    Undo,
    Redo,

    // Files.
    /// Shows a file in the code editor, scrolled to a line if one is given.
    OpenFile(Location, Option<u32>),
    CloseFile(Location),
    /// Saves the file that is shown and the level editor's changes. While the level editor is
    /// open, it saves every file.
    Save,
    /// Copies the built-in files to this folder, and saves there.
    SaveInto(String),
    NewScript {
        name: String,
        text: &'static str,
    },
    /// Saves the play so far as a test scenario with this name.
    NewTest(String),

    // Projects, scenarios and recordings.
    /// Opens a project's folder, a scenario or a recording, or offers to import an LDtk or Tiled file.
    OpenPath(PathBuf),
    /// Writes the level that the import dialog shows, and plays it.
    Import,
    /// Lists the project's scenarios again, to find new ones.
    RefreshScenarios,
    PlayScenario(Location),
    SaveRecording {
        path: PathBuf,
        /// Whether the system's dialog has had the designer agree to replace a file that is there.
        may_replace: bool,
    },
    OpenRecording(PathBuf),
    ReplayRun(Box<RunToReplay>),

    // A running game.
    Attach(GameListing),
    /// Goes to the game's present. Any edits of the past are dropped, or with `sends_trial` are sent to the game.
    GoToNow {
        sends_trial: bool,
    },
    /// Sends each file that the game has otherwise, or not at all.
    SendFilesToGame,

    // Dialogs and the window.
    /// Pauses, and shows a dialog.
    OpenDialog(DialogKind),
    CloseDialog,
    SaveAndQuit,
    Quit,
}

impl AppCommand {
    pub fn reveal(pane: Pane) -> Self {
        Self::ChangeLayout(LayoutChange::Reveal(pane))
    }
}

/// What the arena's camera looks at.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum CameraMode {
    /// The players, the selected body, and the enemies near them.
    #[default]
    Action,
    WholeLevel,
    /// The selected body stays in the middle.
    Follow,
    /// The camera stays where the designer has put it.
    Free,
}

/// A dialog that a panel or a shortcut can open.
#[derive(Clone, Copy)]
pub(crate) enum DialogKind {
    Keys,
    Palette,
    Open,
    NewScript,
    NewTest,
    SaveRecording,
    OpenRecording,
}

/// The file into which a param's value is saved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum SaveTarget {
    /// The script, as the param's default.
    Script,
    /// The scenario, in the enemy's own entry.
    Scenario,
}

/// One of the two files that the level editor changes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum EditedFile {
    Level,
    Scenario,
}

/// A change that the level editor makes to the text of a file.
#[derive(Debug)]
pub(crate) struct LevelEdit {
    pub file: EditedFile,
    pub patches: Vec<Patch>,
    /// Whether it belongs to the same gesture as the last edit, so that one undo takes back both.
    pub continues_gesture: bool,
}

/// A run of a test or a sweep, to be played again and opened as a recording.
pub(crate) struct RunToReplay {
    pub scenario: LoadedScenario,
    pub run: RunSpec,
    /// Whether the recording opens at its last tick, rather than at its first.
    pub opens_at_end: bool,
}
