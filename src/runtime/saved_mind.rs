//! Saving one mind, and giving it to a body again.

use super::{Runtime, error::Error, level_state::mark_path_stale, migrate::Migration};
use crate::{
    api::{ActionStatus, BodyId},
    mind::Mind,
    record::{ByteFormat, RuntimeCommand, SavedMind},
};

const BYTE_FORMAT: ByteFormat =
    ByteFormat { signature: b"LURCHMND", version: SavedMind::VERSION, name: "a saved mind" };

impl Runtime {
    /// Saves one enemy's mind with its params, for [`restore_mind`](Self::restore_mind). The enemy goes on running until
    /// you [`detach`](Self::detach) it.
    ///
    /// # Errors
    /// If the body has no mind.
    pub fn save_mind(&self, id: impl Into<BodyId>) -> Result<SavedMind, Error> {
        let id = id.into();
        let mind = self.minds.get(id).ok_or(Error::NotAttached(id))?;
        Ok(SavedMind {
            version: SavedMind::VERSION,
            layout: self.catalog.schema_of(mind).layout.clone(),
            mind: Mind { behavior: 0, ..mind.clone() },
        })
    }

    /// Gives a body a saved mind, in place of any that it has. The id need not be the one that the mind had. If the script
    /// has changed since, the mind moves over as in a reload.
    ///
    /// No time has passed for the mind. The actions that it was waiting for have failed, it holds no token or slot of its
    /// group, and it finds its route again.
    ///
    /// # Errors
    /// If the mind is malformed or too new, or its behavior is not loaded. Nothing changes then.
    pub fn restore_mind(&mut self, id: impl Into<BodyId>, saved: &SavedMind) -> Result<(), Error> {
        let id = id.into();
        saved.check(&self.config.limits).map_err(Error::saved_mind)?;
        let behavior = self.catalog.find(saved.behavior())?;
        self.record_command(|| RuntimeCommand::RestoreMind(id, Box::new(saved.clone())));

        let mut mind = Mind { behavior, ..saved.mind.clone() };
        let program = self.catalog.program(behavior);
        if !saved.layout.is_of_same_script(&program.schema.layout) {
            let mut migration = Migration::new(&saved.layout, &program.schema);
            migration.apply(&mut mind);
            self.diagnostics.push_notes(&program.file(), migration.notes);
        }
        mark_path_stale(&mut mind);
        if let Some(nav_state) = &mut mind.nav_state {
            nav_state.traversal = None;
        }
        fail_running_actions(&mut mind);

        self.retire(id);
        self.minds.insert(id, mind);
        self.may_have_followers = true;
        self.may_have_observers = true;
        Ok(())
    }
}

/// The game has dropped the animations along with the enemy, so it will never report their end.
fn fail_running_actions(mind: &mut Mind) {
    let mut has_failed_any = false;
    for action in mind.extras.iter_mut().flat_map(|extras| &mut extras.actions.active) {
        if action.status == ActionStatus::Running {
            action.status = ActionStatus::Failed;
            has_failed_any = true;
        }
    }
    if has_failed_any {
        mind.wake();
    }
}

impl SavedMind {
    /// Returns the mind as bytes, which are the same on every platform, and which later versions of Lurcher can read.
    pub fn to_bytes(&self) -> Vec<u8> {
        BYTE_FORMAT.encode(self)
    }

    /// Reads what [`to_bytes`](Self::to_bytes) has written.
    ///
    /// # Errors
    /// If the bytes are not a saved mind, are damaged, or come from a newer Lurcher.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Error> {
        BYTE_FORMAT.decode(bytes).map_err(Error::saved_mind)
    }
}
