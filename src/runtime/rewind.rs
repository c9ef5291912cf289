//! Going back to a checkpoint, code and level included, and applying recorded commands from there.

use std::{collections::BTreeSet, sync::Arc};

use super::{Runtime, catalog::Catalog, error::Error, mind_store::MindStore};
use crate::{
    mind::DebugCapture,
    record::{Checkpoint, RuntimeCommand, Snapshot},
    script::Program,
};

impl Runtime {
    /// Saves the scripts, the level and every mind, for [`rewind`](Self::rewind) to go back to.
    pub fn checkpoint(&self) -> Checkpoint {
        self.checkpoint_with(self.snapshot())
    }

    /// Returns a checkpoint for the runtime's own use, which the game cannot roll back to.
    pub(super) fn own_checkpoint(&self) -> Checkpoint {
        self.checkpoint_with(self.own_snapshot())
    }

    fn checkpoint_with(&self, snapshot: Snapshot) -> Checkpoint {
        Checkpoint {
            script_versions: self.catalog.script_versions.clone(),
            behavior_count: self.catalog.programs.len(),
            level: self.level_state.level.clone(),
            snapshot,
            decisions: self.decisions.clone(),
            watched: self.watched.clone(),
        }
    }

    /// Replaces the scripts, the level and every mind with those of `checkpoint`, which may come from another runtime.
    /// Scripts that have not changed are not loaded again. A recording that is under way goes on, and holds the rewind
    /// as the commands that set that level, load those scripts and restore those minds.
    ///
    /// # Errors
    /// If the checkpoint's level or minds are malformed, or past this runtime's limits. Nothing changes then.
    pub fn rewind(&mut self, checkpoint: &Checkpoint) -> Result<(), Error> {
        checkpoint.snapshot.check(&self.config.limits).map_err(Error::snapshot)?;
        if checkpoint.script_versions.is_empty() && !checkpoint.snapshot.layouts.is_empty() {
            return Err(Error::snapshot("the checkpoint has minds and no scripts".to_owned()));
        }
        // This is the last step that can fail, and it checks the level before it changes anything.
        let level = &self.level_state.level;
        if !Arc::ptr_eq(&checkpoint.level, level) && checkpoint.level != *level {
            self.replace_level(checkpoint.level.clone())?;
        }

        self.rewind_scripts(checkpoint);
        self.restore_checked(&checkpoint.snapshot);
        // The original run restored nothing at this point, so a level that is set next must not inherit these walls.
        self.level_state.restored_changes = None;

        self.decisions.clone_from(&checkpoint.decisions);
        self.transitions.clear();
        self.signals.clear();
        for (id, capture) in &mut self.watched {
            let saved = checkpoint.watched.get(id).cloned().unwrap_or_default();
            *capture = DebugCapture { explanation: None, ..saved };
        }
        Ok(())
    }

    fn rewind_scripts(&mut self, checkpoint: &Checkpoint) {
        // A catalog never forgets a behavior, so only a new one can go back to before a behavior first loaded.
        let is_in_checkpoint = |program: &Program| {
            let behavior = &program.schema.layout.behavior;
            checkpoint
                .script_versions
                .iter()
                .any(|scripts| scripts.names().any(|name| name == behavior))
        };
        let programs = &self.catalog.programs;
        let has_other_scripts = self.catalog.script_versions != checkpoint.script_versions;
        if checkpoint.behavior_count < programs.len()
            || (has_other_scripts && !programs.iter().all(is_in_checkpoint))
        {
            self.catalog = Catalog::default();
            self.minds = MindStore::default();
        }
        if self.catalog.script_versions != checkpoint.script_versions {
            // The present minds may not fit the checkpoint's code, and are about to be replaced.
            self.minds = MindStore::default();
            for scripts in &checkpoint.script_versions {
                self.record_command(|| RuntimeCommand::Load(scripts.clone()));
                self.catalog.load(scripts, &self.config.limits, &BTreeSet::new());
            }
        }
    }

    /// Makes the change that `command` describes, as the method that recorded it did. Lengths in a command are in
    /// meters, whatever the game's units are.
    ///
    /// # Errors
    /// The error of that method. A recording holds some commands that failed for the game as well, so a replay should
    /// go on after an error.
    pub fn apply_command(&mut self, command: &RuntimeCommand) -> Result<(), Error> {
        match command {
            RuntimeCommand::Load(scripts) => self.load(scripts)?,
            RuntimeCommand::Level(level) => self.replace_level(level.clone())?,
            RuntimeCommand::Attach(id, behavior) => self.attach(*id, behavior)?,
            RuntimeCommand::Detach(id) => _ = self.detach(*id),
            RuntimeCommand::Restart(id) => self.restart(*id)?,
            RuntimeCommand::Param(id, name, Some(value)) => {
                self.set_param(*id, name, value.clone())?
            }
            RuntimeCommand::Param(id, name, None) => self.reset_param(*id, name)?,
            RuntimeCommand::Memory(id, name, value) => self.set_memory(*id, name, value.clone())?,
            RuntimeCommand::Group(id, group) => self.set_group(*id, group.as_deref())?,
            RuntimeCommand::ForgetGroups => self.forget_groups(),
            RuntimeCommand::Restore(snapshot) => self.restore(snapshot)?,
            RuntimeCommand::Wall(id, wall) => _ = self.replace_wall(*id, wall.clone())?,
            RuntimeCommand::Rate(id, rate) => self.set_think_rate(*id, *rate)?,
            RuntimeCommand::Overlaps(id, overlaps) => self.set_overlaps(*id, *overlaps)?,
            RuntimeCommand::Owner(id, owner) => self.set_owner(*id, *owner)?,
            RuntimeCommand::RestoreMind(id, saved) => self.restore_mind(*id, saved)?,
            RuntimeCommand::Seed(seed) => self.set_seed(*seed),
            RuntimeCommand::Tile(column, row, tile) => self.set_tile(*column, *row, *tile)?,
        }
        Ok(())
    }
}
