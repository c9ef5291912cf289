//! Setting params and mass by name: from a scenario, its schedule, the command line or the window.

use std::{collections::BTreeMap, str::FromStr};

use super::{Entity, Sandbox, placing::check_room, tick_at};
use crate::tools::scenario::{Entry, Expectation, Literal, MIN_MASS, Scenario, Side};
use lurcher::{
    BodyId, Error, Level, Param, ParamKind, ParamValue, Runtime,
    diagnostic::{Problem, ValidationErrors, did_you_mean},
};

/// The one setting that belongs to the body. A param of this name is set along with it.
const MASS: &str = "mass";

/// `[BODY.]NAME=VALUE`, from the command line.
#[derive(Clone, Debug, PartialEq, serde::Serialize, serde::Deserialize)]
pub(crate) struct Setting {
    pub key: String,
    pub value: ParamValue,
}

impl FromStr for Setting {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let (key, value) = text.split_once('=').ok_or("write NAME=VALUE, such as force=20")?;
        let value = value.trim();
        let quoted = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let plain = value.parse::<f64>().map(Into::into).or(value.parse::<bool>().map(Into::into));
        let value = quoted.map_or_else(|| plain.unwrap_or_else(|_| value.into()), Into::into);
        Ok(Self { key: key.trim().to_owned(), value })
    }
}

/// Who a key is for, and what it sets.
fn split(key: &str) -> (Option<&str>, &str) {
    key.rsplit_once('.').map_or((None, key), |(target, name)| (Some(target), name))
}

/// The name that `key` sets on `member`, if it is for that member. A bare `mass` spares players.
fn name_for<'a>(key: &'a str, entity: &Entity) -> Option<&'a str> {
    let (target, name) = split(key);
    let is_meant = match target {
        Some(target) => target == entity.name() || target == entity.role.name,
        None => name != MASS || entity.is_enemy(),
    };
    is_meant.then_some(name)
}

fn mass_param() -> Param {
    let kind = ParamKind::Slider(f64::from((MIN_MASS * 1e3).round()) / 1e3..=1e6);
    Param::new(MASS, kind, 1.into(), String::new())
}

/// Whether `value` fits every one of `entries` that takes `name`, and there is one.
fn check_value<'a>(
    entries: impl Iterator<Item = &'a Entry<'a>>,
    runtime: &Runtime,
    (name, value): (&str, &ParamValue),
    body: &[Param],
) -> Result<(), Problem> {
    let mut behaviors: Vec<&str> = entries.filter_map(|entry| entry.actor.behavior()).collect();
    behaviors.sort_unstable();
    behaviors.dedup();
    let mut params: Vec<&Param> = body.iter().collect();
    for behavior in &behaviors {
        // A script that has not loaded is reported for that, and may well have the param.
        let Ok(declared) = runtime.params(behavior) else { return Ok(()) };
        params.extend(declared);
    }
    let mut named = params.iter().filter(|param| *param.name == *name).peekable();
    if named.peek().is_none() {
        let owner =
            if behaviors.is_empty() { "any script here".into() } else { behaviors.join(" or ") };
        let help = match name {
            MASS => Some("`mass` is a field of the body, beside `at`".to_owned()),
            _ => did_you_mean(name, params.iter().map(|param| &param.name)),
        };
        return Err(Problem { message: format!("`{name}` is not a parameter of {owner}"), help });
    }
    let refusal = named.find_map(|param| {
        Some(Problem { message: param.refusal(value)?, help: param.suggestion(value) })
    });
    refusal.map_or(Ok(()), Err)
}

fn check_target(entries: &[Entry], target: &str) -> Result<(), Problem> {
    let is_there = entries.iter().any(|entry| entry.name == target || entry.has_member(target));
    is_there.then_some(()).ok_or_else(|| Problem {
        message: format!("no body is named `{target}`"),
        help: did_you_mean(target, entries.iter().map(|entry| &entry.name)),
    })
}

/// Whether all that it names is there. If not, gives the field too.
fn check_expectation(
    expectation: &Expectation,
    entries: &[Entry],
    runtime: &Runtime,
    level: Option<&Level>,
) -> Result<(), (&'static str, Problem)> {
    let who = expectation.who();
    who.map_or(Ok(()), |who| check_target(entries, who)).map_err(|refusal| ("who", refusal))?;
    if let Some(state) = expectation.state() {
        // With no `who` it may be about enemies that a script spawns.
        let own = entries
            .iter()
            .filter(|entry| who.is_some_and(|who| entry.name == who || entry.has_member(who)))
            .filter_map(|entry| entry.actor.behavior());
        let lists = own
            .chain(runtime.behaviors().filter(|_| who.is_none()))
            .map(|behavior| runtime.states(behavior));
        if let Some(states) = lists
            .collect::<Option<Vec<_>>>()
            .map(|lists| lists.concat())
            .filter(|states| states.iter().all(|own| own != state))
        {
            return Err((
                "state",
                Problem {
                    message: format!("`{state}` is not a state of {}", who.unwrap_or("any script")),
                    help: did_you_mean(state, states),
                },
            ));
        }
    }
    match (expectation, level) {
        (Expectation::Reaches { node, .. }, Some(level))
            if level.nodes.iter().all(|own| *own.name != **node) =>
        {
            Err((
                "node",
                Problem {
                    message: format!("the level has no node `{node}`"),
                    help: did_you_mean(node, level.nodes.iter().map(|own| &own.name)),
                },
            ))
        }
        _ => Ok(()),
    }
}

fn check_key(
    entries: &[Entry],
    runtime: &Runtime,
    key: &str,
    value: &ParamValue,
) -> Result<(), Problem> {
    let (target, name) = split(key);
    let is_meant = |entry: &&Entry| match target {
        Some(target) => entry.name == target || entry.has_member(target),
        None => name != MASS || entry.side == Side::Enemy,
    };
    target.map_or(Ok(()), |target| check_target(entries, target))?;
    check_value(entries.iter().filter(is_meant), runtime, (name, value), &[mass_param()])
}

/// Whether a setting from the command line fits.
pub(crate) fn check_setting(
    scenario: &Scenario,
    runtime: &Runtime,
    setting: &Setting,
) -> Result<(), Problem> {
    check_key(&scenario.entries(), runtime, &setting.key, &setting.value)
}

/// Where a scenario does not fit the loaded scripts, or its level if that has loaded. A script that is there but broken is no flaw
/// of the scenario's.
pub(crate) fn check_scenario(
    scenario: &Scenario,
    runtime: &Runtime,
    level: Option<&Level>,
) -> ValidationErrors {
    let mut errors = level.map(|level| scenario.flaws_in(level)).unwrap_or_default();
    let (entries, vocabulary) = (scenario.entries(), runtime.vocabulary());
    for entry @ Entry { path, actor, side, .. } in &entries {
        if let Some(Err(Error::UnknownBehavior { name, help, .. })) =
            actor.behavior().map(|behavior| runtime.params(behavior))
        {
            let field = if *side == Side::Player { "pilot" } else { "script" };
            errors.add(
                format_args!("{path}/{field}"),
                format!("there is no script `{name}`"),
                help,
            );
        }
        for (name, Literal(value)) in &actor.fields {
            if let Err(Problem { message: cause, help }) =
                vocabulary.field(name).and_then(|field| {
                    field
                        .refusal(value)
                        .map_or(Ok(()), |why| Err(Problem { message: why, help: None }))
                })
            {
                errors.add(format_args!("{path}/fields/{name}"), cause, help);
            }
        }
        for (index, (name, value)) in actor.params.0.iter().enumerate() {
            if let Err(Problem { message: cause, help }) =
                check_value([entry].into_iter(), runtime, (name, value), &[])
            {
                errors.add(format_args!("{path}/params/{index}"), cause, help);
            }
        }
    }
    level.inspect(|level| check_room(&mut errors, &entries, runtime, level));
    for (index, expectation) in scenario.expect.iter().enumerate() {
        if let Err((field, Problem { message: cause, help })) =
            check_expectation(expectation, &entries, runtime, level)
        {
            errors.add(format_args!("expect/{index}/{field}"), cause, help);
        }
    }
    for (number, cue) in scenario.schedule.iter().enumerate() {
        for (target, event) in &cue.send {
            if let Err(Problem { message: cause, help }) =
                check_target(&entries, target).and(vocabulary.event(event))
            {
                errors.add(format_args!("schedule/{number}/send/{target}"), cause, help);
            }
        }
        for (index, (key, value)) in cue.set.0.iter().enumerate() {
            if let Err(Problem { message: cause, help }) = check_key(&entries, runtime, key, value)
            {
                errors.add(format_args!("schedule/{number}/set/{index}"), cause, help);
            }
        }
    }
    errors
}

/// What a scenario and the command line have set on `member` before `tick` starts.
pub(super) fn wanted<'a>(
    entity: &'a Entity,
    scenario: &'a Scenario,
    settings: &'a [Setting],
    tick: u64,
) -> BTreeMap<&'a str, &'a ParamValue> {
    let own = entity.role.actor.params.0.iter().map(|(name, value)| (name.as_str(), value));
    let past = scenario.schedule.iter().take_while(|cue| tick_at(cue.time) < tick);
    let keyed = (settings.iter().map(|setting| (&setting.key, &setting.value)))
        .chain(past.flat_map(|cue| &cue.set.0).map(|(key, value)| (key, value)));
    own.chain(keyed.filter_map(|(key, value)| Some((name_for(key, entity)?, value)))).collect()
}

/// Sets what `member` has of this name. A bare name is for whichever scripts declare it, so it is
/// no error that this one does not.
pub(super) fn apply(runtime: &mut Runtime, entity: &mut Entity, name: &str, value: &ParamValue) {
    if let (MASS, ParamValue::Number(mass)) = (name, value)
        && mass_param().refusal(value).is_none()
    {
        entity.body.mass = *mass as f32;
    }
    let id = entity.body.id;
    let is_declared = runtime.inspect(id).is_some_and(|mind| mind.param(name).is_some());
    entity.refused.retain(|refused| refused != name);
    if !(is_declared && runtime.set_param(id, name, value.clone()).is_ok()) && name != MASS {
        entity.refused.push(name.to_owned());
    }
}

impl Sandbox {
    /// What the files set a param of `member` to by now, if they do.
    pub fn filed(&self, entity: &Entity, name: &str) -> Option<ParamValue> {
        wanted(entity, &self.scenario, &self.settings, self.world.tick)
            .get(name)
            .map(|value| (*value).clone())
    }

    /// Sets one body's mass, or a param of its script.
    pub(super) fn set(&mut self, id: BodyId, name: &str, value: &ParamValue) {
        if let Some(entity) = self.world.entities.iter_mut().find(|entity| entity.body.id == id) {
            apply(&mut self.runtime, entity, name, value);
        }
    }

    pub(super) fn follow_schedule(&mut self) {
        let (schedule, tick) = (&self.scenario.schedule, self.world.tick);
        let ahead = &schedule[schedule.partition_point(|cue| tick_at(cue.time) < tick)..];
        let due = ahead.iter().take_while(|cue| tick_at(cue.time) == tick);
        for (target, event) in due.clone().flat_map(|cue| &cue.send) {
            let meant = self
                .world
                .entities
                .iter()
                .filter(|entity| entity.name() == target || entity.role.name == *target);
            self.world
                .pending_events
                .events
                .extend(meant.map(|entity| lurcher::Event::new(entity.body.id, event.as_str())));
        }
        for (key, value) in due.flat_map(|cue| &cue.set.0) {
            for entity in &mut self.world.entities {
                if let Some(name) = name_for(key, entity) {
                    apply(&mut self.runtime, entity, name, value);
                }
            }
        }
    }
}
