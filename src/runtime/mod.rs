//! What a game embeds.

mod batch;
mod bodies;
mod bridge;
mod catalog;
mod claims;
mod config;
mod console;
mod error;
mod footing;
mod level;
mod migrate;
mod minds;
mod recorder;
mod rewind;
mod settle;
mod snapshot;
mod statistics;
mod tick;
mod view;
mod workers;

use std::{collections::BTreeMap, sync::Arc};

use catalog::Catalog;
pub use config::Config;
use console::Console;
pub use error::Error;
use migrate::Migration;
use minds::Minds;
pub use recorder::{GameAnswer, GameTick, Record};
pub use rewind::{Checkpoint, RuntimeCommand};
pub use snapshot::Snapshot;
pub use statistics::Statistics;
pub use view::{ActionView, Decisions, MindView, Reload};

use crate::{
    api::{BodyId, Frame, Param, ParamValue, Scripts},
    diagnostic::{Diagnostic, did_you_mean},
    mind::{DebugCapture, Mind, MindExtras, Schema},
    script::{BatchOutput, Request, SharedState},
    space::{FrameIndex, Terrain},
};

/// Runs the behaviors of a game's enemies. It moves nothing: each [`tick`](Self::tick) turns a
/// frame into intents, which the game applies.
pub struct Runtime {
    config: Config,
    catalog: Catalog,
    /// The level with the walls as they are now.
    terrain: Terrain,
    scenery: level::Scenery,
    footing: footing::FootingCheck,
    shared: SharedState,
    /// The last frame, for a game with units of its own.
    in_meters: Frame,
    minds: Minds,
    frame_index: FrameIndex,
    decisions: Decisions,
    console: Console,
    workers: workers::WorkerPool,
    /// For each batch of minds.
    records: Vec<(batch::Progress, BatchOutput)>,
    /// What waits to be settled, with who asked.
    requests: Vec<(BodyId, Request)>,
    recorder: Option<recorder::Recorder>,
    watched: BTreeMap<BodyId, DebugCapture>,
}

impl Runtime {
    /// A runtime with no scripts, on an endless plain.
    ///
    /// # Errors
    /// If a limit is raised further than it can go.
    pub fn new(config: Config) -> Result<Self, Error> {
        config.check()?;
        Ok(Self {
            workers: workers::WorkerPool::new(config.threads),
            config,
            catalog: Catalog::default(),
            terrain: Terrain::default(),
            scenery: level::Scenery::default(),
            footing: footing::FootingCheck::default(),
            shared: SharedState::default(),
            in_meters: Frame::default(),
            minds: Minds::default(),
            frame_index: FrameIndex::default(),
            decisions: Decisions::default(),
            console: Console::default(),
            recorder: None,
            records: Vec::new(),
            requests: Vec::new(),
            watched: BTreeMap::new(),
        })
    }

    /// Loads a whole scripts folder with its vocabulary, in place of the last. Enemies keep their state
    /// and memory, and parked ones run again.
    ///
    /// # Errors
    /// [`Error::Scripts`] if a script that changed is broken. It keeps its last good code, and all
    /// the others are loaded.
    pub fn load(&mut self, scripts: &Scripts) -> Result<(), Error> {
        let failures = self.reload(scripts).failures;
        if failures.is_empty() { Ok(()) } else { Err(Error::Scripts(failures)) }
    }

    /// As [`load`](Self::load), for a tool that tells what loaded as well as what did not.
    pub fn reload(&mut self, scripts: &Scripts) -> Reload {
        self.note(|| RuntimeCommand::Load(Arc::new(scripts.clone())));
        let mut in_use = std::collections::BTreeSet::new();
        in_use.extend(self.minds.iter().map(|(_, mind)| mind.behavior));
        let update = self.catalog.load(scripts, &self.config.limits, &in_use);
        if !update.replaced.is_empty() {
            self.console.forget_notes();
        }
        update.prints.into_iter().for_each(|print| self.console.push(print));
        for (position, old) in update.replaced.iter().filter(|(at, _)| in_use.contains(at)) {
            let new = &self.catalog.programs[*position as usize];
            let mut migration = Migration::new(&old.schema.layout, &new.schema);
            for (_, mind) in self.minds.settle().filter(|(_, mind)| mind.behavior == *position) {
                migration.apply(mind);
            }
            self.console.notes(&new.file(), migration.notes);
        }
        Reload { files: update.loaded, failures: update.failures }
    }

    /// What is wrong with the scripts as last loaded. Empty once every one is good.
    pub fn problems(&self) -> &[Diagnostic] {
        &self.catalog.problems
    }

    /// What keeps one script or module from loading.
    pub fn problem_of(&self, name: &str) -> Option<&Diagnostic> {
        self.catalog.problem_of(name)
    }

    /// What the last tick gave.
    pub fn decisions(&self) -> &Decisions {
        &self.decisions
    }

    /// The faults, notes and printed lines since this was last called. At most 10,000 faults and
    /// 10,000 other lines wait; a note counts the rest.
    pub fn take_diagnostics(&mut self) -> Vec<Diagnostic> {
        self.console.take()
    }

    /// Drops them, after ticks that no one is shown.
    pub fn discard_diagnostics(&mut self) {
        self.console.discard();
    }

    /// The names of the behaviors that can be attached.
    pub fn behaviors(&self) -> impl Iterator<Item = &str> {
        self.catalog.behaviors()
    }

    /// The params that a behavior declares.
    ///
    /// # Errors
    /// If it has never loaded.
    pub fn params(&self, behavior: &str) -> Result<&[Param], Error> {
        Ok(&self.catalog.programs[self.catalog.find(behavior)? as usize].schema.params)
    }

    /// Gives a body a fresh mind, in place of any that it had. The mind runs in each tick whose
    /// frame has the body, and sleeps through the others.
    ///
    /// # Errors
    /// If the behavior has never loaded.
    pub fn attach(&mut self, id: impl Into<BodyId>, behavior: &str) -> Result<(), Error> {
        let (id, position) = (id.into(), self.catalog.find(behavior)?);
        let schema = &self.catalog.programs[position as usize].schema;
        let mut mind = Mind::new(position, schema, id, self.config.seed);
        mind.extras = self.release(id).map(|kept| Box::new(MindExtras { group: None, ..kept }));
        self.minds.insert(id, mind);
        self.note(|| RuntimeCommand::Attach(id, behavior.to_owned()));
        Ok(())
    }

    /// Drops a body's mind, and says whether it had one.
    pub fn detach(&mut self, id: impl Into<BodyId>) -> bool {
        let id = id.into();
        self.shared.retired =
            self.shared.retired.max(self.release(id).map_or(0, |kept| kept.actions.last_serial));
        self.note(|| RuntimeCommand::Detach(id));
        self.minds.remove(id).is_some()
    }

    /// Starts a mind afresh, as for a respawn. It keeps the params, the group and the rate that were set on it.
    ///
    /// # Errors
    /// If the body has no mind.
    pub fn restart(&mut self, id: impl Into<BodyId>) -> Result<(), Error> {
        let (id, seed) = (id.into(), self.config.seed);
        self.note(|| RuntimeCommand::Restart(id));
        let extras = self.release(id).map(Box::new);
        let (mind, schema) = self.mind_mut(id)?;
        let (overrides, rate) = (
            std::mem::take(&mut mind.overrides),
            mind.schedule.as_ref().and_then(|schedule| schedule.rate),
        );
        *mind = Mind { overrides, extras, ..Mind::new(mind.behavior, schema, id, seed) };
        mind.set_think_rate(rate);
        Ok(())
    }

    /// Frees what a mind holds, and cancels its actions in the next tick. Gives what a successor keeps:
    /// its group, and its count of actions, so that a late report is not taken for a new action's.
    fn release(&mut self, id: BodyId) -> Option<MindExtras> {
        let mind = self.minds.get_mut(id)?;
        self.shared.groups.values_mut().for_each(|pack| pack.retain(|holder| holder != id));
        self.requests
            .extend(settle::stop_actions(id, mind).map(|action| (id, Request::Cancel(action))));
        mind.extras.take().map(|old| MindExtras {
            group: old.group,
            actions: crate::mind::Actions {
                active: Vec::new(),
                last_serial: old.actions.last_serial,
            },
            ..MindExtras::default()
        })
    }

    /// Wipes every blackboard, and forgets the actions that are yet to be canceled, as for a new game.
    pub fn forget_groups(&mut self) {
        self.note(|| RuntimeCommand::ForgetGroups);
        self.shared.retired = 0;
        self.shared.groups.clear();
        self.console.forget_notes();
        self.requests.clear();
    }

    /// Puts an enemy in a group, whose blackboard, tokens, slots and messages it shares. With `None`
    /// it is in its behavior's own.
    ///
    /// # Errors
    /// If the body has no mind.
    pub fn set_group(&mut self, id: impl Into<BodyId>, group: Option<&str>) -> Result<(), Error> {
        let id = id.into();
        self.note(|| RuntimeCommand::Group(id, group.map(Into::into)));
        let (mind, _) = self.mind_mut(id)?;
        if mind.extras.as_ref().and_then(|extras| extras.group.as_deref()) != group {
            mind.extras.get_or_insert_default().group = group.map(Into::into);
            self.shared.groups.values_mut().for_each(|pack| pack.retain(|holder| holder != id));
        }
        Ok(())
    }

    /// Has one enemy think so many times a second, or with `None` as often as its behavior says. Between
    /// thoughts it repeats its force, velocity, run and facing, and never an impulse, a jump or an action.
    ///
    /// # Errors
    /// If the body has no mind, or the rate is not from 0.01 to 1,000.
    pub fn set_think_rate(
        &mut self,
        id: impl Into<BodyId>,
        rate: Option<f32>,
    ) -> Result<(), Error> {
        let id = id.into();
        if rate.is_some_and(|rate| !crate::Limits::THINK_RATES.contains(&rate)) {
            return Err(Error::ThinkRate);
        }
        self.note(|| RuntimeCommand::Rate(id, rate));
        self.mind_mut(id).map(|(mind, _)| mind.set_think_rate(rate))
    }

    /// Sets one enemy's param, from the next tick on. The value outlasts reloads.
    ///
    /// # Errors
    /// If the body has no mind, its behavior has no such param, or the value does not fit.
    pub fn set_param(
        &mut self,
        id: impl Into<BodyId>,
        name: &str,
        value: impl Into<ParamValue>,
    ) -> Result<(), Error> {
        let (id, value) = (id.into(), value.into());
        self.note(|| RuntimeCommand::Param(id, name.into(), Some(value.clone())));
        let (mind, schema) = self.mind_mut(id)?;
        let param = settle::fitting(schema, name, &value)?;
        mind.set_override(&param.name, value);
        Ok(())
    }

    /// Puts one enemy's param back to the script's default.
    ///
    /// # Errors
    /// If the body has no mind, or there is no such param.
    pub fn reset_param(&mut self, id: impl Into<BodyId>, name: &str) -> Result<(), Error> {
        let id = id.into();
        self.note(|| RuntimeCommand::Param(id, name.into(), None));
        let (mind, schema) = self.mind_mut(id)?;
        match mind.overrides.iter().position(|(set, _)| **set == *name) {
            Some(index) => {
                mind.overrides.remove(index);
                mind.end_sleep();
            }
            None => _ = find_param(schema, name)?,
        }
        Ok(())
    }

    /// Sets one slot of an enemy's memory, as its script could.
    ///
    /// # Errors
    /// If the body has no mind, there is no such slot, or memory cannot hold the value.
    pub fn set_memory(
        &mut self,
        id: impl Into<BodyId>,
        name: &str,
        value: impl Into<crate::Value>,
    ) -> Result<(), Error> {
        let (id, value, limits) = (id.into(), value.into(), self.config.limits.clone());
        self.note(|| RuntimeCommand::Memory(id, name.into(), value.clone()));
        let (mind, schema) = self.mind_mut(id)?;
        let slot = schema.layout.slot(name.as_bytes()).ok_or_else(|| {
            Error::memory(format!("`{name}` is not in the memory of {}", schema.layout.behavior))
        })?;
        let old = std::mem::replace(&mut mind.memory[slot], value);
        if !mind.fits(&schema.layout, &limits) {
            mind.memory[slot] = old;
            return Err(Error::memory(format!(
                "`{name}` cannot hold a value that is not finite, or is past the limits"
            )));
        }
        mind.end_sleep();
        Ok(())
    }

    /// Starts or stops timing each behavior. Gives each one's calls and their time on each thread since this was last called.
    pub fn take_times(&mut self, goes_on: bool) -> Vec<(String, u64, std::time::Duration)> {
        let workers = self.workers.workers.iter_mut();
        let times: Vec<_> = workers
            .flat_map(|worker| {
                std::mem::replace(&mut worker.stopwatch, goes_on.then(BTreeMap::new))
            })
            .flatten()
            .collect();
        let name =
            |at: u32| Some(self.catalog.programs.get(at as usize)?.schema.layout.behavior.clone());
        times
            .into_iter()
            .filter_map(|(at, (calls, spent))| Some((name(at)?, calls, spent)))
            .collect()
    }

    /// Chooses the enemies whose [marks](MindView::marks) and [scores](MindView::scores) are kept. The others pay nothing.
    pub fn watch(&mut self, ids: impl IntoIterator<Item = BodyId>) {
        let mut before = std::mem::take(&mut self.watched);
        for id in ids {
            self.watched.entry(id).or_insert_with(|| before.remove(&id).unwrap_or_default());
        }
    }

    /// One enemy's mind.
    pub fn inspect(&self, id: impl Into<BodyId>) -> Option<MindView<'_>> {
        let id = id.into();
        self.minds.get(id).map(|mind| self.view(id, mind))
    }

    /// Every mind, in order of id.
    pub fn minds(&self) -> impl Iterator<Item = (BodyId, MindView<'_>)> {
        self.minds.iter().map(|(id, mind)| (id, self.view(id, mind)))
    }

    /// How many minds there are.
    pub fn mind_count(&self) -> usize {
        self.minds.len()
    }

    fn view<'a>(&'a self, id: BodyId, mind: &'a Mind) -> MindView<'a> {
        MindView {
            id,
            mind,
            program: &self.catalog.programs[mind.behavior as usize],
            decisions: &self.decisions,
            notes: self.watched.get(&id),
            groups: &self.shared.groups,
            outward: self.config.scale,
        }
    }

    fn schema(&self, mind: &Mind) -> &Schema {
        &self.catalog.programs[mind.behavior as usize].schema
    }

    fn mind_mut(&mut self, id: BodyId) -> Result<(&mut Mind, &Schema), Error> {
        let mind = self.minds.get_mut(id).ok_or(Error::NotAttached(id))?;
        let schema = &self.catalog.programs[mind.behavior as usize].schema;
        Ok((mind, schema))
    }
}

fn find_param<'a>(schema: &'a Schema, name: &str) -> Result<&'a Param, Error> {
    schema.param(name).ok_or_else(|| Error::Param {
        message: format!("`{name}` is not a parameter of {}", schema.layout.behavior),
        help: did_you_mean(name, schema.params.iter().map(|param| &param.name)),
    })
}
