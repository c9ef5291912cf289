//! Keeps a designer's changes to a game's past in force, where the game's later commands would undo them.

use lurcher::record::RuntimeCommand::{self, Load, Param, Restore};

/// The scripts and the params that have been changed up to the present tick.
#[derive(Clone, Default)]
pub(super) struct LastingEdits(Vec<RuntimeCommand>);

impl LastingEdits {
    /// Notes an edit. One that only changes a mind once, such as an edit of its memory, does not last.
    pub fn add(&mut self, edit: &RuntimeCommand) {
        if matches!(edit, Load(_) | Param(..)) {
            self.0.retain(|earlier| !sets_the_same(earlier, edit));
            self.0.push(edit.clone());
        }
    }

    /// Returns the game's `commands` for one tick, without those that would undo an edit, and with the edits again
    /// after whatever replaces the minds. `follows_checkpoint` says that a checkpoint has just done so.
    pub fn amend(
        &self,
        commands: &[RuntimeCommand],
        follows_checkpoint: bool,
    ) -> Vec<RuntimeCommand> {
        let mut amended = if follows_checkpoint { self.0.clone() } else { Vec::new() };
        for command in commands {
            if !self.0.iter().any(|edit| sets_the_same(edit, command)) {
                amended.push(command.clone());
            }
            if matches!(command, Restore(_)) {
                amended.extend(self.0.iter().filter(|edit| matches!(edit, Param(..))).cloned());
            }
        }
        amended
    }
}

fn sets_the_same(a: &RuntimeCommand, b: &RuntimeCommand) -> bool {
    match (a, b) {
        (Load(_), Load(_)) => true,
        (Param(id, name, _), Param(other_id, other_name, _)) => {
            id == other_id && name == other_name
        }
        _ => false,
    }
}
