//! What the workbench shows: a scenario in the sandbox, a recording, or a running game.
//!
//! A panel reads the [`Source`], and asks what it can do. No panel knows which of the three it has. They are in
//! `scenario.rs`, `recorded.rs` and `attached.rs`, the last with `game_files.rs` and `game_edits.rs`.

mod attached;
mod game_edits;
mod game_files;
mod recorded;
mod scenario;

use egui::Context;

use crate::tools::{
    sandbox::SandboxChange,
    session::Session,
    world::{LogEntry, World},
};
pub(crate) use attached::{AttachedGame, GamePause};
pub(crate) use game_edits::EditStatus;
use lurcher::{
    BodyId, Diagnostic, Scripts,
    live::{LiveEdit, ParamTarget},
    project::Location,
    record::RuntimeCommand,
};
pub(crate) use recorded::RecordedSource;

/// The caption for a world whose bodies go where they went, whatever is edited.
const NO_PHYSICS_CAPTION: &str = "The game's physics is not run again: after an edit, bodies go where they went, and \
                                  arrows show the game's intent in gray and the new one in yellow.";

pub(crate) trait Source {
    fn world(&self) -> &dyn World;

    fn world_mut(&mut self) -> &mut dyn World;

    /// Returns the name of what is open.
    fn title(&self) -> String;

    /// Returns the text for the corner of the viewport, which may be empty.
    fn caption(&self) -> &str;

    /// Returns the scripts as the designer has them, whether or not they have loaded.
    fn scripts(&self) -> Option<&Scripts>;

    /// Returns the file of the script at `path` within the scripts folder.
    fn script_location(&self, path: &str) -> Location;

    /// Returns every file that the designer can edit.
    fn editable_files(&self) -> Vec<Location> {
        self.scripts()
            .iter()
            .flat_map(|scripts| scripts.paths())
            .map(|path| self.script_location(path))
            .collect()
    }

    /// Returns what the world's diagnostics and traces call `file`.
    fn label_of(&self, file: &Location) -> String {
        file.label()
    }

    /// Returns everything that is wrong with the files now.
    fn problems(&self) -> Vec<&Diagnostic> {
        self.world().runtime().problems().iter().collect()
    }

    /// Returns the faults, failed reloads, notes and printed lines since the last call.
    fn take_log(&mut self) -> Vec<LogEntry>;

    /// Starts to watch the files on disk, and has the window wake up when they change.
    fn watch(&mut self, _context: &Context) {}

    /// Takes in any files that have been seen to change, and returns whether there were any.
    fn poll(&mut self) -> bool {
        false
    }

    /// Reads the files on disk now, and takes in any that have changed.
    fn reload_now(&mut self) {}

    /// Takes in the new text of a script that is on no disk.
    fn replace_script(&mut self, _path: &str, _text: &str) {}

    /// Makes an edit of the minds at the tick that is shown.
    fn edit(&mut self, edit: LiveEdit) {
        edit_world(self.world_mut(), &edit);
    }

    /// Returns the scenario's files, if there are any to edit, test and sweep.
    fn scenario(&self) -> Option<&Session> {
        None
    }

    fn scenario_mut(&mut self) -> Option<&mut Session> {
        None
    }

    /// Returns the game that makes the ticks, if they are still coming. It can be paused, and edits can be sent to it.
    fn running_game(&self) -> Option<&AttachedGame> {
        None
    }

    fn running_game_mut(&mut self) -> Option<&mut AttachedGame> {
        None
    }
}

impl dyn Source {
    /// Returns whether the level and the scenario can be edited, tested and swept.
    pub fn can_edit_scenario(&self) -> bool {
        self.scenario().is_some()
    }

    /// Returns whether saving a script can write a file.
    pub fn can_save_scripts(&self) -> bool {
        !matches!(self.script_location(""), Location::InMemory(..))
    }

    /// Returns whether the bodies can be moved anew, so that the designer can take over and an edit changes their paths.
    pub fn can_run_physics(&self) -> bool {
        self.world().physics().is_some()
    }

    /// Returns whether the history has a present that moves on by itself. Memory can then be edited without a pause.
    pub fn has_present(&self) -> bool {
        self.running_game().is_some()
    }

    /// Returns whether that present is what is shown.
    pub fn is_at_present(&self) -> bool {
        self.running_game().is_some_and(|game| game.is_at_present)
    }

    /// Returns the path within the scripts folder of the script in `file`.
    pub fn script_path(&self, file: &Location) -> Option<&str> {
        let scripts = self.scripts()?;
        let label = self.label_of(file);
        scripts.paths().find(|path| scripts.label(path) == label)
    }

    /// Returns the file that diagnostics and traces call `label`.
    pub fn file_labeled(&self, label: &str) -> Option<Location> {
        self.editable_files().into_iter().find(|file| self.label_of(file) == label)
    }

    /// Returns the file and the line that a diagnostic is about.
    pub fn place_of(&self, diagnostic: &Diagnostic) -> Option<(Location, Option<u32>)> {
        Some((self.file_labeled(&diagnostic.file)?, diagnostic.line))
    }

    /// Returns the files whose unsaved text is in play.
    pub fn drafted_files(&self) -> impl Iterator<Item = &Location> {
        self.scenario().into_iter().flat_map(Session::drafted_files)
    }
}

/// Makes `edit` in a world that this program runs.
fn edit_world(world: &mut dyn World, edit: &LiveEdit) {
    for command in commands_for(world, edit) {
        world.change(SandboxChange::Runtime(command));
    }
}

/// Returns the commands that carry out `edit` in the tick that is shown.
fn commands_for(world: &dyn World, edit: &LiveEdit) -> Vec<RuntimeCommand> {
    match edit {
        LiveEdit::Param(target, name, value) => {
            // With no value, the param goes back to what the scenario gives.

            let command = |id| {
                RuntimeCommand::Param(
                    id,
                    name.clone(),
                    value.clone().or_else(|| world.configured_value(id, name)),
                )
            };
            enemies_of(world, target).into_iter().map(command).collect()
        }
        LiveEdit::Memory(id, name, value) => {
            vec![RuntimeCommand::Memory(*id, name.clone(), value.clone())]
        }
        LiveEdit::Restart(id) => vec![RuntimeCommand::Restart(*id)],
        LiveEdit::Scripts { files, attacks } => {
            let running = world.runtime().scripts().cloned().unwrap_or_default();
            vec![RuntimeCommand::Load(LiveEdit::lay_over(&running, files, attacks.as_ref()).into())]
        }
        _ => Vec::new(),
    }
}

/// Returns the enemies that `target` stands for in the tick that is shown, in order of id.
pub(crate) fn enemies_of(world: &dyn World, target: &ParamTarget) -> Vec<BodyId> {
    match target {
        ParamTarget::Enemy(id) => vec![*id],
        ParamTarget::Behavior(behavior) => world
            .runtime()
            .minds()
            .filter(|(_, mind)| mind.behavior() == behavior)
            .map(|(id, _)| id)
            .collect(),
        _ => Vec::new(),
    }
}
