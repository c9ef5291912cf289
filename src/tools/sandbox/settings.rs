//! Sets values by name, for a scenario, its schedule, the command line and the workbench.
//!
//! A *key* says what to set. `force` sets that param on every body whose script has it, and `hunter.force` sets it only
//! on the body or the actor named `hunter`. A name that is no param of a body's script sets the body's own speed or
//! field. `stab.damage` sets a number of the attack or the projectile named `stab`.

use std::{collections::BTreeMap, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};

use super::{
    Armory, Entity, Sandbox,
    fields::{HEALTH, MIN_SPEED, SPEED},
    tick_at,
};
use crate::tools::scenario::{MIN_MASS, Scenario};
use lurcher::{
    BodyId, Event, Kind, Param, ParamKind, ParamValue, ProjectileKind, Runtime, Value, Vocabulary,
};

/// The one name that sets a value of the body even if the script has a param of that name, which is set too.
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

/// A value for one entity, from the scenario, the command line or the schedule.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct ConfiguredValue<'a> {
    pub value: &'a ParamValue,
    /// Whether the value may be for the body, and not only for a param of its script.
    reaches_body: bool,
}

/// Returns the name that `key` sets and its value, if the key applies to `entity`. A key that names no body reaches
/// the bodies of enemies alone.
fn value_for_entity<'a>(
    key: &'a str,
    value: &'a ParamValue,
    entity: &Entity,
) -> Option<(&'a str, ConfiguredValue<'a>)> {
    let (target, name) = split_key(key);
    let applies = match target {
        Some(target) => entity.matches_name(target),
        None => name != MASS || entity.is_enemy(),
    };
    applies.then_some((
        name,
        ConfiguredValue { value, reaches_body: target.is_some() || entity.is_enemy() },
    ))
}

/// Returns a param that takes any number from `min` to 1,000,000.
fn number_param(name: &str, min: f32) -> Param {
    // Rounding drops the stray digits that the `f32` gains as an `f64`, which a message would show.
    let min = f64::from((min * 1e3).round()) / 1e3;
    Param::new(name, ParamKind::Slider(min..=1e6), 1.into(), String::new())
}

/// Describes each value of a body that can be set as a param, so that a value for it is checked as any param's is.
pub(crate) fn body_params(vocabulary: &Vocabulary) -> impl Iterator<Item = Param> {
    /// The values that the sandbox has whatever the vocabulary says, each with its least value.
    const BUILT_IN: [(&str, f32); 4] =
        [(MASS, MIN_MASS), (SPEED, MIN_SPEED), (HEALTH, 0.001), ("damage", 0.0)];

    let fields = vocabulary
        .fields()
        .iter()
        .filter(|field| BUILT_IN.iter().all(|(name, _)| **name != *field.name));
    let declared = fields.filter_map(|field| {
        let (kind, default) = match field.kind {
            Kind::Number | Kind::Meters => (ParamKind::Slider(-1e6..=1e6), 0.into()),
            Kind::Bool => (ParamKind::Toggle, false.into()),
            Kind::Text => (ParamKind::Text, "".into()),
            _ => return None,
        };
        Some(Param::new(&field.name, kind, default, String::new()))
    });
    BUILT_IN.into_iter().map(|(name, min)| number_param(name, min)).chain(declared)
}

/// Describes each number of the attack or the projectile called `name` as a param. With no such entry, there are none.
pub(super) fn attack_params(armory: &mut Armory, name: &str) -> Vec<Param> {
    armory
        .numbers(name)
        .iter()
        .map(|(number, _)| number_param(number, ProjectileKind::least(number)))
        .collect()
}

/// Returns the values that are configured for `entity` before `tick` starts, by name. The schedule overrides the
/// command line's `settings`, which override the actor's own `params`.
pub(super) fn configured_values<'a>(
    entity: &'a Entity,
    scenario: &'a Scenario,
    settings: &'a [CommandLineSetting],
    tick: u64,
) -> BTreeMap<&'a str, ConfiguredValue<'a>> {
    let mut values = BTreeMap::new();
    for (name, value) in &entity.template.actor.params.0 {
        values.insert(name.as_str(), ConfiguredValue { value, reaches_body: name == MASS });
    }

    let from_command_line = settings.iter().map(|setting| (&setting.key, &setting.value));
    let past_cues = scenario.schedule.iter().take_while(|cue| tick_at(cue.time) < tick);
    let from_schedule = past_cues.flat_map(|cue| &cue.set.0).map(|(key, value)| (key, value));
    values.extend(
        from_command_line
            .chain(from_schedule)
            .filter_map(|(key, value)| value_for_entity(key, value, entity)),
    );
    values
}

/// Sets a param of the entity's script, or else a value of its body. A bare key is for whichever scripts declare the
/// param, so it is no error if this script does not. The entity remembers the name, in case a reload adds the param.
pub(super) fn set_value(
    runtime: &mut Runtime,
    entity: &mut Entity,
    name: &str,
    configured: ConfiguredValue,
) {
    let ConfiguredValue { value, reaches_body } = configured;
    let id = entity.body.id;
    let is_declared = runtime.inspect(id).is_some_and(|mind| mind.param(name).is_some());
    let is_for_body = reaches_body && (name == MASS || !is_declared);
    let has_set_body = is_for_body && set_body_value(entity, name, value, &runtime.vocabulary());
    let has_set_param = is_declared && runtime.set_param(id, name, value.clone()).is_ok();

    entity.rejected_params.retain(|rejected| rejected != name);
    if !has_set_body && !has_set_param && name != MASS {
        entity.rejected_params.push(name.to_owned());
    }
}

/// Sets the entity's mass, its speed or one of its fields. Returns false if there is no such thing, or
/// `value` does not fit.
fn set_body_value(
    entity: &mut Entity,
    name: &str,
    value: &ParamValue,
    vocabulary: &Vocabulary,
) -> bool {
    let accepts = |param: &Param| *param.name == *name && param.validation_error(value).is_none();
    if !body_params(vocabulary).any(|param| accepts(&param)) {
        return false;
    }

    match value {
        ParamValue::Number(mass) if name == MASS => entity.body.mass = *mass as f32,
        ParamValue::Number(number) => entity.tune(name, Some((*number).into()), vocabulary),
        ParamValue::Bool(flag) => entity.tune(name, Some((*flag).into()), vocabulary),
        ParamValue::Text(text) => entity.tune(name, Some(Value::Text(text.clone())), vocabulary),
        _ => return false,
    }
    true
}

impl Sandbox {
    /// Returns the value that the scenario or the command line has given to a param of `entity` by now, if any.
    pub fn configured_value(&self, entity: &Entity, name: &str) -> Option<ParamValue> {
        let values = configured_values(entity, &self.scenario, &self.settings, self.world.tick);
        values.get(name).map(|configured| configured.value.clone())
    }

    /// Sets one body's mass, its speed or one of its fields. With `None`, a speed or a field goes back to
    /// what the files give.
    pub(super) fn set_body_value(&mut self, id: BodyId, name: &str, value: Option<&ParamValue>) {
        let Some(index) = self.world.index_of(id) else { return };
        let entity = &mut self.world.entities[index];
        match value {
            Some(value) if name == MASS => {
                set_value(
                    &mut self.runtime,
                    entity,
                    name,
                    ConfiguredValue { value, reaches_body: true },
                );
            }
            Some(value) => _ = set_body_value(entity, name, value, &self.runtime.vocabulary()),
            None => entity.tune(name, None, &self.runtime.vocabulary()),
        }
    }

    /// Sets a number of the attack or the projectile that `key` names, if it names one and `value` fits. With
    /// `None`, the number goes back to what the files give.
    pub(super) fn set_attack_value(&mut self, key: &str, value: Option<&ParamValue>) {
        let (Some(entry), name) = split_key(key) else { return };
        let vocabulary = self.runtime.vocabulary();
        let params = attack_params(&mut Armory::new(&vocabulary, &self.world.attack_tuning), entry);
        let Some(param) = params.iter().find(|param| *param.name == *name) else { return };

        let numbers =
            Arc::make_mut(&mut self.world.attack_tuning).entry(entry.to_owned()).or_default();
        match value {
            Some(value @ ParamValue::Number(number)) if param.validation_error(value).is_none() => {
                numbers.insert(name.to_owned(), *number as f32);
            }
            Some(_) => {}
            None => _ = numbers.remove(name),
        }
    }

    /// Sets the numbers of attacks that the command line gives.
    pub(super) fn tune_attacks_from_command_line(&mut self) {
        for CommandLineSetting { key, value } in self.settings.clone() {
            self.set_attack_value(&key, Some(&value));
        }
    }

    /// Sends the events and sets the values that the scenario's schedule has for this tick.
    pub(super) fn follow_schedule(&mut self) {
        let scenario = self.scenario.clone();
        let schedule = &scenario.schedule;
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
                self.set_attack_value(key, Some(value));
                for entity in &mut self.world.entities {
                    if let Some((name, value)) = value_for_entity(key, value, entity) {
                        set_value(&mut self.runtime, entity, name, value);
                    }
                }
            }
        }
    }
}
