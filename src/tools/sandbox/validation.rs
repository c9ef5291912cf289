//! Checks a scenario, and the command line's settings, against the loaded scripts and the room in the level.

use std::cell::LazyCell;

use glam::Vec2;

use super::{
    Armory, CommandLineSetting, placement,
    settings::{MASS, attack_params, body_params, split_key},
    spawned_script,
};
use crate::tools::scenario::{Cue, Expectation, FieldValue, Scenario, ScenarioEntry, Side};
use lurcher::{
    Attacks, Error, Level, Limits, Param, ParamValue, Runtime, Vocabulary,
    diagnostic::{Problem, ValidationErrors, close_match, did_you_mean},
    nav::Terrain,
};

/// Returns the ways in which `scenario` does not fit the loaded scripts, or its level if that has loaded. A script that
/// exists but is broken is not a mistake in the scenario.
pub(crate) fn check_scenario(
    scenario: &Scenario,
    runtime: &Runtime,
    level: Option<&Level>,
) -> ValidationErrors {
    let mut errors = level.map(|level| scenario.validate_in_level(level)).unwrap_or_default();
    let entries = scenario.entries();
    for entry in &entries {
        check_entry(&mut errors, entry, runtime);
    }
    if let Some(level) = level {
        check_room(&mut errors, &entries, runtime, level);
    }
    for (index, expectation) in scenario.expect.iter().enumerate() {
        check_expectation(&mut errors, index, expectation, &entries, runtime, level);
    }
    for (index, cue) in scenario.schedule.iter().enumerate() {
        check_cue(&mut errors, index, cue, &entries, runtime);
    }
    errors
}

/// Checks that a setting from the command line names something in `scenario`, and gives it a valid value.
pub(crate) fn check_setting(
    scenario: &Scenario,
    runtime: &Runtime,
    setting: &CommandLineSetting,
) -> Result<(), Problem> {
    check_key(&scenario.entries(), runtime, &setting.key, &setting.value)
}

/// Checks that the entry's script exists, and that its fields and its params are declared and have valid values.
fn check_entry(errors: &mut ValidationErrors, entry: &ScenarioEntry, runtime: &Runtime) {
    let ScenarioEntry { path, actor, side, .. } = entry;
    if let Some(behavior) = actor.behavior()
        && let Err(Error::UnknownBehavior { name, help, .. }) = runtime.params(behavior)
    {
        let field = if *side == Side::Player { "pilot" } else { "script" };
        errors.add(format_args!("{path}/{field}"), format!("there is no script `{name}`"), help);
    }

    let vocabulary = runtime.vocabulary();
    for (name, FieldValue(value)) in &actor.fields {
        let problem = match vocabulary.field(name) {
            Ok(field) => {
                field.validation_error(value).map(|message| Problem { message, help: None })
            }
            Err(problem) => Some(problem),
        };
        if let Some(Problem { message, help }) = problem {
            errors.add(format_args!("{path}/fields/{name}"), message, help);
        }
    }

    let untuned = Default::default();
    let armory = Armory::new(&vocabulary, &untuned);
    for (field, attack) in [("melee", &actor.melee), ("gun", &actor.gun)] {
        if let Some(name) = attack.as_deref().filter(|name| armory.attack(name).is_none())
            && let Err(Problem { message, help }) = vocabulary.attacks().find_attack(name)
        {
            errors.add(format_args!("{path}/{field}"), message, help);
        }
    }

    for (index, (name, value)) in actor.params.0.iter().enumerate() {
        if let Err(Problem { message, help }) = check_param(&[entry], runtime, name, value, &[]) {
            errors.add(format_args!("{path}/params/{index}"), message, help);
        }
    }
}

/// Checks that balls which enter together each have a space. Otherwise they would press each other through the walls.
fn check_room(
    errors: &mut ValidationErrors,
    entries: &[ScenarioEntry],
    runtime: &Runtime,
    level: &Level,
) {
    let terrain = LazyCell::new(|| Terrain::new(level.clone()));
    for ScenarioEntry { path, side, actor, .. } in entries {
        let count = actor.count.unwrap_or(1);
        if count <= 1 || *side == Side::Pickup || !placement::needs_room(actor, level) {
            continue;
        }
        let declared = actor.behavior().map(|behavior| runtime.body_for(behavior, 0, actor.at));
        let declared_width = match declared {
            Some(Ok(Some(body))) => body.size.x,
            None => 1.0,
            // The script is broken, or needs no body.
            Some(_) => continue,
        };
        let width = actor.radius.map_or(declared_width, |radius| 2.0 * radius);

        let spawns = placement::spawn_points(actor, level);
        let (starts, starts_name) =
            if spawns.is_empty() { (vec![actor.at], "`at`") } else { (spawns, "their spawns") };
        let positions = placement::positions_around(&starts, Vec2::splat(width), count, &terrain);
        let room: usize = positions.iter().map(Vec::len).sum();
        if (room as u64) < count {
            let room = Limits::count_text(room);
            let count = Limits::count_text(count as usize);
            let message =
                format!("the walls around {starts_name} leave room for {room} of these {count}");
            let help = "lower the `count` or the `radius`, make the room larger, or give them `overlaps: true`";
            errors.add(format_args!("{path}/count"), message, Some(help.to_owned()));
        }
    }
}

/// Checks that the body, the state and the node that an expectation names exist. Reports only the first that does not.
fn check_expectation(
    errors: &mut ValidationErrors,
    index: usize,
    expectation: &Expectation,
    entries: &[ScenarioEntry],
    runtime: &Runtime,
    level: Option<&Level>,
) {
    let mut report = |field: &str, problem: Problem| {
        errors.add(format_args!("expect/{index}/{field}"), problem.message, problem.help);
    };
    if let Some(who) = expectation.who()
        && let Err(problem) = check_target(entries, runtime, who)
    {
        report("who", problem);
    } else if let Some(state) = expectation.state()
        && let Err(problem) = check_state(entries, runtime, expectation.who(), state)
    {
        report("state", problem);
    } else if let Expectation::Reaches { node, .. } = expectation
        && let Some(level) = level
        && let Err(problem) = check_node(level, node)
    {
        report("node", problem);
    }
}

/// Checks that `state` is a state of the script of `who`. With no `who`, any script will do, because the expectation
/// may be about enemies that a script spawns.
fn check_state(
    entries: &[ScenarioEntry],
    runtime: &Runtime,
    who: Option<&str>,
    state: &str,
) -> Result<(), Problem> {
    let behaviors: Vec<&str> = match who {
        Some(who) if spawned_script(who).is_some() => spawned_script(who).into_iter().collect(),
        Some(who) => entries
            .iter()
            .filter(|entry| entry.matches_name(who))
            .filter_map(|entry| entry.actor.behavior())
            .collect(),
        None => runtime.behaviors().collect(),
    };
    let mut states = Vec::new();
    for behavior in behaviors {
        // A script that has not loaded is reported for that, and may well have the state.
        let Some(declared) = runtime.states(behavior) else { return Ok(()) };
        states.extend(declared);
    }
    if states.iter().any(|declared| *declared == state) {
        return Ok(());
    }
    Err(Problem {
        message: format!("`{state}` is not a state of {}", who.unwrap_or("any script")),
        help: did_you_mean(state, states),
    })
}

fn check_node(level: &Level, name: &str) -> Result<(), Problem> {
    if level.nodes.iter().any(|node| *node.name == *name) {
        return Ok(());
    }
    Err(Problem {
        message: format!("the level has no node `{name}`"),
        help: did_you_mean(name, level.nodes.iter().map(|node| &node.name)),
    })
}

/// Checks the events that one item of the schedule sends, and the values that it sets.
fn check_cue(
    errors: &mut ValidationErrors,
    cue_index: usize,
    cue: &Cue,
    entries: &[ScenarioEntry],
    runtime: &Runtime,
) {
    let vocabulary = runtime.vocabulary();
    for (target, event) in &cue.send {
        if let Err(Problem { message, help }) =
            check_target(entries, runtime, target).and(vocabulary.event(event))
        {
            errors.add(format_args!("schedule/{cue_index}/send/{target}"), message, help);
        }
    }
    for (index, (key, value)) in cue.set.0.iter().enumerate() {
        if let Err(Problem { message, help }) = check_key(entries, runtime, key, value) {
            errors.add(format_args!("schedule/{cue_index}/set/{index}"), message, help);
        }
    }
}

/// Checks that `target` is the name of an actor or of one of an actor's bodies, or stands for a script's
/// spawned bodies.
fn check_target(entries: &[ScenarioEntry], runtime: &Runtime, target: &str) -> Result<(), Problem> {
    let is_script = |name: &str| runtime.behaviors().any(|behavior| behavior == name);
    if entries.iter().any(|entry| entry.matches_name(target))
        || spawned_script(target).is_some_and(is_script)
    {
        return Ok(());
    }
    let help = if is_script(target) {
        Some(format!("for the bodies that are spawned with that script, write `{target}#`"))
    } else {
        did_you_mean(target, entries.iter().map(|entry| &entry.name))
    };
    Err(Problem { message: format!("no body is named `{target}`"), help })
}

/// Checks that a key such as `hunter.force` sets something, and that `value` is valid for it.
fn check_key(
    entries: &[ScenarioEntry],
    runtime: &Runtime,
    key: &str,
    value: &ParamValue,
) -> Result<(), Problem> {
    let (target, name) = split_key(key);
    let vocabulary = runtime.vocabulary();
    let untuned = Default::default();
    let mut other_params =
        attack_params(&mut Armory::new(&vocabulary, &untuned), target.unwrap_or_default());
    if let Some(target) = target
        && let Err(no_such_body) = check_target(entries, runtime, target)
    {
        return match &other_params[..] {
            [] => Err(no_such_target(no_such_body, entries, target, &vocabulary)),
            numbers => check_among(numbers.iter().collect(), name, value, "a number", target),
        };
    }

    if let Some(script) = target.and_then(spawned_script) {
        other_params.extend(runtime.params(script).into_iter().flatten().cloned());
        let is_param = other_params.iter().any(|param| *param.name == *name);
        other_params.extend(body_params(&vocabulary).filter(|_| !is_param));
        return check_among(other_params.iter().collect(), name, value, "a parameter", script);
    }

    let applies = |entry: &&ScenarioEntry| match target {
        Some(target) => entry.matches_name(target),
        None => name != MASS || entry.side == Side::Enemy,
    };
    let affected: Vec<_> = entries.iter().filter(applies).collect();

    // A param of a script hides a value of the body that has its name.
    let has_param = |entry: &ScenarioEntry| {
        let params = entry.actor.behavior().and_then(|behavior| runtime.params(behavior).ok());
        params.is_some_and(|params| params.iter().any(|param| *param.name == *name))
    };
    if name == MASS || !affected.iter().any(|entry| has_param(entry)) {
        other_params.extend(body_params(&vocabulary));
    }
    check_param(&affected, runtime, name, value, &other_params)
}

/// Returns `no_such_body`, or a problem with better help if `target` is near to the name of an attack or a projectile.
fn no_such_target(
    no_such_body: Problem,
    entries: &[ScenarioEntry],
    target: &str,
    vocabulary: &Vocabulary,
) -> Problem {
    let Attacks { attacks, projectiles, .. } = vocabulary.attacks();
    let names =
        attacks.iter().map(|attack| &attack.name).chain(projectiles.iter().map(|kind| &kind.name));
    let has_near_body = close_match(target, entries.iter().map(|entry| &entry.name)).is_some();
    match close_match(target, names).filter(|_| !has_near_body) {
        Some(help) => {
            Problem { message: format!("no body or attack is named `{target}`"), help: Some(help) }
        }
        None => no_such_body,
    }
}

/// Checks that at least one of the scripts of `entries` has the param `name`, and that `value` is valid for each script
/// that has it. `other_params` count as declared too.
fn check_param(
    entries: &[&ScenarioEntry],
    runtime: &Runtime,
    name: &str,
    value: &ParamValue,
    other_params: &[Param],
) -> Result<(), Problem> {
    let mut behaviors: Vec<&str> =
        entries.iter().filter_map(|entry| entry.actor.behavior()).collect();
    behaviors.sort_unstable();
    behaviors.dedup();

    let mut params: Vec<&Param> = other_params.iter().collect();
    for behavior in &behaviors {
        // A script that has not loaded is reported for that, and may well have the param.
        let Ok(declared) = runtime.params(behavior) else { return Ok(()) };
        params.extend(declared);
    }

    let scripts =
        if behaviors.is_empty() { "any script here".into() } else { behaviors.join(" or ") };
    check_among(params, name, value, "a parameter", &scripts)
}

/// Checks that one of `params` is called `name`, and that `value` is valid for each that is. A message calls
/// such a param `noun`, of `owner`.
fn check_among(
    params: Vec<&Param>,
    name: &str,
    value: &ParamValue,
    noun: &str,
    owner: &str,
) -> Result<(), Problem> {
    let matching: Vec<_> = params.iter().filter(|param| *param.name == *name).collect();
    if matching.is_empty() {
        let help = match name {
            MASS => Some("`mass` is a field of the body, beside `at`".to_owned()),
            _ => did_you_mean(name, params.iter().map(|param| &param.name)),
        };
        return Err(Problem { message: format!("`{name}` is not {noun} of {owner}"), help });
    }

    for param in matching {
        if let Some(message) = param.validation_error(value) {
            return Err(Problem { message, help: param.suggestion(value) });
        }
    }
    Ok(())
}
