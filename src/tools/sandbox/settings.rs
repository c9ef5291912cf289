//! Sets params and mass by name, for a scenario, its schedule, the command line and the workbench.
//!
//! A *key* says what to set: `force` sets that param on every body whose script has it, and `hunter.force` sets it only
//! on the body or the actor named `hunter`.

use std::{collections::BTreeMap, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Entity, Sandbox, tick_at};
use crate::tools::scenario::{MIN_MASS, Scenario};
use lurcher::{BodyId, Event, Param, ParamKind, ParamValue, Runtime};

/// The one name that sets something on the body. If the script has a param of this name, that is set too.
pub(super) const MASS: &str = "mass";

/// One `--set [BODY.]NAME=VALUE` from the command line.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct CommandLineSetting {
    pub key: String,
    pub value: ParamValue,
}

impl FromStr for CommandLineSetting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').ok_or("write NAME=VALUE, such as force=20")?;
        Ok(Self { key: key.trim().to_owned(), value: parse_value(value.trim()) })
    }
}

/// Reads a number or a boolean. Anything else is text, and so is anything in double quotes.
fn parse_value(text: &str) -> ParamValue {
    if let Some(quoted) = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        quoted.into()
    } else if let Ok(number) = text.parse::<f64>() {
        number.into()
    } else if let Ok(flag) = text.parse::<bool>() {
        flag.into()
    } else {
        text.into()
    }
}

/// Splits a key into the body or the actor that it is for, if it names one, and the name that it sets.
pub(super) fn split_key(key: &str) -> (Option<&str>, &str) {
    match key.rsplit_once('.') {
        Some((target, name)) => (Some(target), name),
        None => (None, key),
    }
}

/// Returns the name that `key` sets, if the key applies to `entity`. A bare `mass` applies only to enemies.
fn name_for_entity<'a>(key: &'a str, entity: &Entity) -> Option<&'a str> {
    let (target, name) = split_key(key);
    let applies = match target {
        Some(target) => entity.matches_name(target),
        None => name != MASS || entity.is_enemy(),
    };
    applies.then_some(name)
}

/// Describes a body's mass as a param, so that a value for it is checked as any param's is.
pub(super) fn mass_param() -> Param {
    // Rounding drops the stray digits that the `f32` gains as an `f64`, which a message would show.
    let min = f64::from((MIN_MASS * 1e3).round()) / 1e3;
    Param::new(MASS, ParamKind::Slider(min..=1e6), 1.into(), String::new())
}

/// Returns the values that are configured for `entity` before `tick` starts, by name. The schedule overrides the
/// command line's `settings`, which override the actor's own `params`.
pub(super) fn configured_values<'a>(
    entity: &'a Entity,
    scenario: &'a Scenario,
    settings: &'a [CommandLineSetting],
    tick: u64,
) -> BTreeMap<&'a str, &'a ParamValue> {
    let mut values = BTreeMap::new();
    for (name, value) in &entity.template.actor.params.0 {
        values.insert(name.as_str(), value);
    }

    let from_command_line = settings.iter().map(|setting| (&setting.key, &setting.value));
    let past_cues = scenario.schedule.iter().take_while(|cue| tick_at(cue.time) < tick);
    let from_schedule = past_cues.flat_map(|cue| &cue.set.0).map(|(key, value)| (key, value));
    for (key, value) in from_command_line.chain(from_schedule) {
        if let Some(name) = name_for_entity(key, entity) {
            values.insert(name, value);
        }
    }
    values
}

/// Sets the entity's mass or a param of its script. A bare key is for whichever scripts declare the param, so it is no
/// error if this script does not. The entity remembers the name, in case a reload adds the param.
pub(super) fn set_value(
    runtime: &mut Runtime,
    entity: &mut Entity,
    name: &str,
    value: &ParamValue,
) {
    if let (MASS, ParamValue::Number(mass)) = (name, value)
        && mass_param().validation_error(value).is_none()
    {
        entity.body.mass = *mass as f32;
    }

    let id = entity.body.id;
    let is_declared = runtime.inspect(id).is_some_and(|mind| mind.param(name).is_some());
    let is_accepted = is_declared && runtime.set_param(id, name, value.clone()).is_ok();
    entity.rejected_params.retain(|rejected| rejected != name);
    if !is_accepted && name != MASS {
        entity.rejected_params.push(name.to_owned());
    }
}

impl Sandbox {
    /// Returns the value that the scenario or the command line has given to a param of `entity` by now, if any.
    pub fn configured_value(&self, entity: &Entity, name: &str) -> Option<ParamValue> {
        let values = configured_values(entity, &self.scenario, &self.settings, self.world.tick);
        values.get(name).copied().cloned()
    }

    /// Sets one body's mass, or a param of its script.
    pub(super) fn set_value(&mut self, id: BodyId, name: &str, value: &ParamValue) {
        if let Some(entity) = self.world.entities.iter_mut().find(|entity| entity.body.id == id) {
            set_value(&mut self.runtime, entity, name, value);
        }
    }

    /// Sends the events and sets the values that the scenario's schedule has for this tick.
    pub(super) fn follow_schedule(&mut self) {
        let schedule = &self.scenario.schedule;
        let tick = self.world.tick;
        let upcoming = &schedule[schedule.partition_point(|cue| tick_at(cue.time) < tick)..];
        for cue in upcoming.iter().take_while(|cue| tick_at(cue.time) == tick) {
            for (target, event) in &cue.send {
                let recipients =
                    self.world.entities.iter().filter(|entity| entity.matches_name(target));
                let events = recipients.map(|entity| Event::new(entity.body.id, event.as_str()));
                self.world.pending_events.events.extend(events);
            }
            for (key, value) in &cue.set.0 {
                for entity in &mut self.world.entities {
                    if let Some(name) = name_for_entity(key, entity) {
                        set_value(&mut self.runtime, entity, name, value);
                    }
                }
            }
        }
    }
}
