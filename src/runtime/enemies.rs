//! Attaching and detaching minds, and the changes that a game makes to one enemy between ticks.

use super::{
    Runtime,
    actions::stop_actions,
    error::Error,
    params::{find_param, find_param_accepting},
};
use crate::{
    api::{BodyId, Limits, ParamValue, Value},
    mind::{Actions, Mind, MindExtras, Schema},
    record::RuntimeCommand,
    script::Request,
};

impl Runtime {
    /// Gives a body a fresh mind, in place of any that it had. The mind runs in each tick whose frame has the body, and
    /// is skipped in the other ticks.
    ///
    /// # Errors
    /// If the behavior has never loaded.
    pub fn attach(&mut self, id: impl Into<BodyId>, behavior: &str) -> Result<(), Error> {
        let id = id.into();
        let index = self.catalog.find(behavior)?;
        let schema = &self.catalog.program(index).schema;
        let mut mind = Mind::new(index, schema, id, self.config.seed);
        self.may_have_observers |= schema.observes_minds || schema.observes_projectiles;
        if let Some(inherited) = self.release(id) {
            mind.extras = Some(Box::new(MindExtras { group: None, ..inherited }));
        }
        self.minds.insert(id, mind);
        self.record_command(|| RuntimeCommand::Attach(id, behavior.to_owned()));
        Ok(())
    }

    /// Drops a body's mind, and returns whether it had one.
    pub fn detach(&mut self, id: impl Into<BodyId>) -> bool {
        let id = id.into();
        self.retire(id);
        self.record_command(|| RuntimeCommand::Detach(id));
        self.minds.remove(id).is_some()
    }

    /// Starts a mind afresh, as for a respawn. The mind keeps the params, the group, the owner, the think rate and the
    /// overlapping that were set on it.
    ///
    /// # Errors
    /// If the body has no mind.
    pub fn restart(&mut self, id: impl Into<BodyId>) -> Result<(), Error> {
        let id = id.into();
        self.record_command(|| RuntimeCommand::Restart(id));

        let seed = self.config.seed;
        let extras = self.release(id).map(Box::new);
        let (mind, schema) = self.mind_mut(id)?;
        let overrides = std::mem::take(&mut mind.overrides);
        let overlaps = mind.overlaps();
        let rate = mind.schedule.as_ref().and_then(|schedule| schedule.rate);
        *mind = Mind {
            overrides,
            extras,
            owner: mind.owner,
            ..Mind::new(mind.behavior, schema, id, seed)
        };
        mind.set_think_rate(rate);
        mind.set_overlaps(overlaps);
        Ok(())
    }

    /// Releases a mind from which nothing is inherited. No later action gets one of its serials, so a late report about
    /// one of its actions ends no other.
    pub(super) fn retire(&mut self, id: BodyId) {
        if let Some(extras) = self.release(id) {
            self.shared.last_retired_serial =
                self.shared.last_retired_serial.max(extras.actions.last_serial);
        }
    }

    /// Frees a mind's tokens and slots, and has the next tick cancel its actions.
    ///
    /// Returns what a new mind for the same body inherits: the group, and the last action serial. With the serial, a
    /// late report about an old action is not mistaken for one about a new action.
    fn release(&mut self, id: BodyId) -> Option<MindExtras> {
        let mind = self.minds.get_mut(id)?;
        for group in self.shared.groups.values_mut() {
            group.retain(|holder| holder != id);
        }
        self.requests.extend(stop_actions(id, mind).map(|action| (id, Request::Cancel(action))));

        let old = mind.extras.take()?;
        Some(MindExtras {
            group: old.group,
            actions: Actions { active: Vec::new(), last_serial: old.actions.last_serial },
            ..MindExtras::default()
        })
    }

    /// Wipes every blackboard, and forgets the actions that are yet to be canceled, as for a new game.
    pub fn forget_groups(&mut self) {
        self.record_command(|| RuntimeCommand::ForgetGroups);
        self.shared.last_retired_serial = 0;
        self.shared.groups.clear();
        self.diagnostics.forget_noted();
        self.requests.clear();
    }

    /// Puts an enemy in a group, whose blackboard, tokens, slots and messages it then shares. `None` puts the enemy in
    /// its behavior's own group.
    ///
    /// # Errors
    /// If the body has no mind.
    pub fn set_group(&mut self, id: impl Into<BodyId>, group: Option<&str>) -> Result<(), Error> {
        let id = id.into();
        self.record_command(|| RuntimeCommand::Group(id, group.map(Into::into)));

        let (mind, _) = self.mind_mut(id)?;
        if mind.extras.as_ref().and_then(|extras| extras.group.as_deref()) != group {
            mind.extras.get_or_insert_default().group = group.map(Into::into);
            for state in self.shared.groups.values_mut() {
                state.retain(|holder| holder != id);
            }
        }
        Ok(())
    }

    /// Sets how many times a second one enemy thinks. With `None`, it thinks as often as its behavior says. Between
    /// thoughts the enemy repeats its force, velocity, run and facing, but never an impulse, a jump or an action.
    ///
    /// # Errors
    /// If the body has no mind, or the rate is not from 0.01 to 1,000.
    pub fn set_think_rate(
        &mut self,
        id: impl Into<BodyId>,
        rate: Option<f32>,
    ) -> Result<(), Error> {
        let id = id.into();
        if rate.is_some_and(|rate| !Limits::THINK_RATES.contains(&rate)) {
            return Err(Error::ThinkRate);
        }
        self.record_command(|| RuntimeCommand::Rate(id, rate));

        let (mind, _) = self.mind_mut(id)?;
        mind.set_think_rate(rate);
        Ok(())
    }

    /// Says whether an enemy's body is meant to overlap other enemies. Such an enemy does not avoid others when it follows
    /// a route, and they do not avoid it. The setting outlasts reloads and restarts.
    ///
    /// # Errors
    /// If the body has no mind.
    pub fn set_overlaps(&mut self, id: impl Into<BodyId>, overlaps: bool) -> Result<(), Error> {
        let id = id.into();
        self.record_command(|| RuntimeCommand::Overlaps(id, overlaps));

        let (mind, _) = self.mind_mut(id)?;
        mind.set_overlaps(overlaps);
        Ok(())
    }

    /// Sets the body that an enemy's script knows as `me.owner`. [`spawn`](Self::spawn) sets it for you.
    ///
    /// # Errors
    /// If the body has no mind.
    pub fn set_owner(&mut self, id: impl Into<BodyId>, owner: Option<BodyId>) -> Result<(), Error> {
        let id = id.into();
        self.record_command(|| RuntimeCommand::Owner(id, owner));
        self.mind_mut(id)?.0.owner = owner;
        Ok(())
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
        let id = id.into();
        let value = value.into();
        self.record_command(|| RuntimeCommand::Param(id, name.into(), Some(value.clone())));

        let (mind, schema) = self.mind_mut(id)?;
        let param = find_param_accepting(schema, name, &value)?;
        mind.set_override(&param.name, value);
        Ok(())
    }

    /// Puts one enemy's param back to the script's default.
    ///
    /// # Errors
    /// If the body has no mind, or there is no such param.
    pub fn reset_param(&mut self, id: impl Into<BodyId>, name: &str) -> Result<(), Error> {
        let id = id.into();
        self.record_command(|| RuntimeCommand::Param(id, name.into(), None));

        // The overrides come first, since one may outlast its param in a reload.
        let (mind, schema) = self.mind_mut(id)?;
        if let Some(index) = mind.overrides.iter().position(|(param, _)| **param == *name) {
            mind.overrides.remove(index);
            mind.end_sleep();
        } else {
            find_param(schema, name)?;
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
        value: impl Into<Value>,
    ) -> Result<(), Error> {
        let id = id.into();
        let value = value.into();
        self.record_command(|| RuntimeCommand::Memory(id, name.into(), value.clone()));

        let limits = self.config.limits.clone();
        let (mind, schema) = self.mind_mut(id)?;
        let slot = schema.layout.slot_index(name.as_bytes()).ok_or_else(|| {
            Error::memory(format!("`{name}` is not in the memory of {}", schema.layout.behavior))
        })?;

        let old = std::mem::replace(&mut mind.memory[slot], value);
        if !mind.is_valid_for(&schema.layout, &limits) {
            mind.memory[slot] = old;
            return Err(Error::memory(format!(
                "`{name}` cannot hold a value that is not finite, or is past the limits"
            )));
        }
        mind.end_sleep();
        Ok(())
    }

    /// Returns a body's mind, and the schema of its behavior.
    fn mind_mut(&mut self, id: BodyId) -> Result<(&mut Mind, &Schema), Error> {
        let mind = self.minds.get_mut(id).ok_or(Error::NotAttached(id))?;
        let schema = self.catalog.schema_of(mind);
        Ok((mind, schema))
    }
}
