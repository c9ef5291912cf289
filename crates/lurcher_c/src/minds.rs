//! Attaching and detaching minds, and reading and changing one enemy between ticks.

use std::mem::MaybeUninit;

use lurcher::{BodyId, Error, MindView, Runtime, diagnostic::did_you_mean};

use crate::{
    body::LurcherDeclaredBody,
    decisions::LurcherSpawnRequest,
    instance::{LurcherRuntime, with_instance, with_runtime},
    names::{LurcherName, intern},
    pointers::{LurcherBool, Text, read_optional, required, write_if_wanted},
    status::{Failure, LURCHER_UNKNOWN_NAME, LurcherStatus, Result},
    value::LurcherValue,
};

/// One enemy's mind, as the last tick left it.
#[repr(C)]
pub struct LurcherMind {
    behavior: LurcherName,
    /// The state that ran last, or that will run first.
    state: LurcherName,
    /// The seconds since it entered that state.
    state_time: f64,
    /// The seconds since its first tick.
    time: f64,
    /// Whether a fault has stopped its script.
    is_parked: LurcherBool,
    is_asleep: LurcherBool,
}

fn find_mind(runtime: &Runtime, id: u64) -> Result<MindView<'_>> {
    Ok(runtime.inspect(id).ok_or(Error::NotAttached(BodyId(id)))?)
}

/// Makes the failure for a `name` that is not among `known`. `place` is such as "a param of hunter".
fn unknown_name<'a>(name: &str, place: &str, known: impl Iterator<Item = &'a str>) -> Failure {
    let help = did_you_mean(name, known).map(|help| format!("; {help}")).unwrap_or_default();
    Failure::new(LURCHER_UNKNOWN_NAME, format_args!("`{name}` is not {place}{help}"))
}

/// Gives a body a fresh mind that runs `behavior`, in place of any that it had. The mind runs in each tick whose frame has
/// the body.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_attach(
    runtime: LurcherRuntime,
    id: u64,
    behavior: Text,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| Ok(runtime.attach(id, behavior.read("behavior")?)?))
}

/// Drops a body's mind, if it has one.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_detach(runtime: LurcherRuntime, id: u64) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        runtime.detach(id);
        Ok(())
    })
}

/// Starts a mind afresh, as for a respawn. It keeps what the game has set on it, such as its params.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_restart(runtime: LurcherRuntime, id: u64) -> LurcherStatus {
    with_runtime(runtime, |runtime| Ok(runtime.restart(id)?))
}

/// Grants a script's request: attaches the behavior to `id` with its params and its owner, and gives its body.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_spawn(
    runtime: LurcherRuntime,
    id: u64,
    request: Option<&LurcherSpawnRequest>,
    declared: Option<&mut MaybeUninit<LurcherDeclaredBody>>,
) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let (request, output) =
            (required(request, "request")?.read()?, required(declared, "declared")?);
        let body = instance.runtime.spawn(id, &request)?;
        let default_body = instance.runtime.body(id, request.at);
        let converted =
            LurcherDeclaredBody::new(body, &default_body, instance.lent.spawn.renewed());
        output.write(converted.inspect_err(|_| _ = instance.runtime.detach(id))?);
        Ok(())
    })
}

/// Sets one enemy's param to a number, a boolean or text. With NULL, the param goes back to the script's default.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_set_param(
    runtime: LurcherRuntime,
    id: u64,
    name: Text,
    value: Option<&LurcherValue>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        let name = name.read("name")?;
        match value {
            Some(value) => runtime.set_param(id, name, value.read_param()?)?,
            None => runtime.reset_param(id, name)?,
        }
        Ok(())
    })
}

/// Gives the value that one enemy's param has now.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_get_param(
    runtime: LurcherRuntime,
    id: u64,
    name: Text,
    value: Option<&mut MaybeUninit<LurcherValue>>,
) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let (name, output) = (name.read("name")?, required(value, "value")?);
        let mind = find_mind(&instance.runtime, id)?;
        let value = mind.param(name).ok_or_else(|| {
            let known = mind.params().map(|(param, _)| &*param.name);
            unknown_name(name, &format!("a param of {}", mind.behavior()), known)
        })?;
        output.write(LurcherValue::of_param(value, instance.lent.param.renewed()));
        Ok(())
    })
}

/// Sets one slot of an enemy's memory. Lengths in memory are in meters with y up, as the script sees them.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_set_memory(
    runtime: LurcherRuntime,
    id: u64,
    name: Text,
    value: Option<&LurcherValue>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        Ok(runtime.set_memory(id, name.read("name")?, required(value, "value")?.read()?)?)
    })
}

/// Gives the value in one slot of an enemy's memory.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_get_memory(
    runtime: LurcherRuntime,
    id: u64,
    name: Text,
    value: Option<&mut MaybeUninit<LurcherValue>>,
) -> LurcherStatus {
    with_instance(runtime, |instance| {
        let (name, output) = (name.read("name")?, required(value, "value")?);
        let mind = find_mind(&instance.runtime, id)?;
        let value = mind.memory_slot(name).ok_or_else(|| {
            let known = mind.memory().map(|(slot, _)| slot);
            unknown_name(name, &format!("in the memory of {}", mind.behavior()), known)
        })?;
        output.write(LurcherValue::new(value, instance.lent.memory.renewed()));
        Ok(())
    })
}

/// Gives an enemy's behavior, state and clocks. `mind` may be NULL, to ask only whether the body has a mind.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_inspect(
    runtime: LurcherRuntime,
    id: u64,
    mind: Option<&mut MaybeUninit<LurcherMind>>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        let view = find_mind(runtime, id)?;
        let described = LurcherMind {
            behavior: intern(view.behavior()),
            state: intern(view.state()),
            state_time: view.state_time(),
            time: view.time(),
            is_parked: view.fault().is_some().into(),
            is_asleep: view.is_asleep().into(),
        };
        write_if_wanted(mind, described);
        Ok(())
    })
}

/// Says whether an enemy's script handles `event`, so that the game can skip the work of finding such events.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_hears(
    runtime: LurcherRuntime,
    id: u64,
    event: Text,
    hears: Option<&mut MaybeUninit<LurcherBool>>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        let answer = find_mind(runtime, id)?.hears(event.read("event")?);
        required(hears, "hears")?.write(answer.into());
        Ok(())
    })
}

/// Puts an enemy in a group, whose blackboard, tokens and slots it then shares. NULL is its behavior's own group.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_set_group(
    runtime: LurcherRuntime,
    id: u64,
    group: Text,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| Ok(runtime.set_group(id, group.read_optional("group")?)?))
}

/// Wipes what every group shares, as for a new game.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_forget_groups(runtime: LurcherRuntime) -> LurcherStatus {
    with_runtime(runtime, |runtime| {
        runtime.forget_groups();
        Ok(())
    })
}

/// Sets how many times a second an enemy thinks, from 0.01 to 1,000. With `LURCHER_UNSET`, its behavior decides.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_set_think_rate(
    runtime: LurcherRuntime,
    id: u64,
    rate: f32,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| Ok(runtime.set_think_rate(id, read_optional(rate))?))
}

/// Says whether an enemy is meant to overlap other enemies, so that they do not avoid each other.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_set_overlaps(
    runtime: LurcherRuntime,
    id: u64,
    overlaps: LurcherBool,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| Ok(runtime.set_overlaps(id, overlaps != 0)?))
}

/// Sets the body that an enemy's script knows as `me.owner`. With NULL, it has none.
#[unsafe(no_mangle)]
pub extern "C" fn lurcher_set_owner(
    runtime: LurcherRuntime,
    id: u64,
    owner: Option<&u64>,
) -> LurcherStatus {
    with_runtime(runtime, |runtime| Ok(runtime.set_owner(id, owner.copied().map(BodyId))?))
}
