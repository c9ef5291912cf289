//! Going back to a moment, code and level included, and doing again what was done.

use std::{collections::BTreeMap, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{Decisions, Error, Runtime, Snapshot, catalog::Catalog};
use crate::{
    api::{BodyId, ParamValue, Scripts},
    level::{Level, Wall, WallId},
    mind::{DebugCapture, Explanation},
};

/// One change that a game makes between ticks, in meters.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum RuntimeCommand {
    Load(Arc<Scripts>),
    Level(Arc<Level>),
    Attach(BodyId, String),
    Detach(BodyId),
    Restart(BodyId),
    /// With `None`, resets it.
    Param(BodyId, Arc<str>, Option<ParamValue>),
    Memory(BodyId, Arc<str>, crate::Value),
    Group(BodyId, Option<String>),
    ForgetGroups,
    Restore(Box<Snapshot>),
    /// With `None`, removes it.
    Wall(WallId, Option<Wall>),
    Rate(BodyId, Option<f32>),
}

/// All that a runtime holds, between two ticks.
#[derive(Clone, Serialize, Deserialize)]
pub struct Checkpoint {
    /// As [`Catalog::lineage`].
    code: Vec<Arc<Scripts>>,
    behaviors: usize,
    /// As it was set. The snapshot has the changes to its walls.
    level: Arc<Level>,
    snapshot: Snapshot,
    #[serde(skip)]
    decisions: Decisions,
    #[serde(skip)]
    watched: BTreeMap<BodyId, DebugCapture>,
}

impl Checkpoint {
    /// Roughly, and without what it shares with others.
    pub fn bytes(&self) -> usize {
        let notes = self
            .watched
            .values()
            .map(|notes| 200 + 200 * notes.scores.len() + 100 * notes.marks.len());
        self.snapshot.bytes() + self.decisions.intents().len() * 100 + notes.sum::<usize>()
    }
}

impl Runtime {
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint {
            code: self.catalog.script_versions.clone(),
            behaviors: self.catalog.programs.len(),
            level: self.scenery.level.clone(),
            snapshot: self.snapshot(),
            decisions: self.decisions.clone(),
            watched: self.watched.clone(),
        }
    }

    pub fn rewind(&mut self, to: &Checkpoint) -> Result<(), Error> {
        if to.behaviors < self.catalog.programs.len() {
            (self.catalog, self.minds) = (Catalog::default(), Default::default());
        }
        if self.catalog.script_versions != to.code {
            // These minds may not fit that code, and are about to be replaced.
            self.minds = Default::default();
            to.code.iter().for_each(|scripts| {
                _ = self.catalog.load(scripts, &self.config.limits, &Default::default())
            });
        }
        if !Arc::ptr_eq(&to.level, &self.scenery.level) {
            self.put_level(to.level.clone())?;
        }
        self.restore(&to.snapshot)?;
        // The run that this is a moment of did not restore anything here.
        self.scenery.restored = None;
        self.decisions.clone_from(&to.decisions);
        for (id, notes) in &mut self.watched {
            *notes = DebugCapture { why: None, ..to.watched.get(id).cloned().unwrap_or_default() };
        }
        Ok(())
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
            RuntimeCommand::Level(level) => self.put_level(level.clone())?,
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
            RuntimeCommand::Wall(id, wall) => _ = self.put_wall(*id, wall.clone())?,
            RuntimeCommand::Rate(id, rate) => self.set_think_rate(*id, *rate)?,
        }
        Ok(())
    }

    /// The scripts as last loaded, broken ones included.
    pub fn scripts(&self) -> Option<&Arc<Scripts>> {
        self.catalog.script_versions.last()
    }

    /// Those that the last tick parked.
    pub fn faulted(&self) -> impl Iterator<Item = BodyId> {
        self.decisions.parked.iter().copied()
    }

    /// Traces one enemy in the next tick.
    pub fn trace(&mut self, id: BodyId) {
        self.watched.entry(id).or_default().why = Some(Box::default());
    }

    /// What came of that.
    pub fn take_explanation(&mut self, id: BodyId) -> Option<Explanation> {
        let (why, mind) = (*self.watched.get_mut(&id)?.why.take()?, self.inspect(id)?);
        let fault = mind.fault().map(|fault| format!("{}: {}", fault.place(), fault.message));
        Some(Explanation { state: mind.state().to_owned(), fault, ..why })
    }
}
