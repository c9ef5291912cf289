//! Reads the small parts that only some behaviors declare: hooks, a group and a think rate.

use std::sync::Arc;

use super::reader::{BehaviorReader, is_script_function, unknown_state};
use crate::{
    api::Limits,
    luau::{LuaType, Stack},
    mind::Schema,
    script::{
        bind::describe,
        context::{Fault, LocatedFault},
    },
};

/// Checks `enter`, `exit`, `on` and `always`. Records the events that the behavior handles, and
/// whether it is plain, which means that it has none of these hooks.
pub(super) fn read_hooks(reader: &BehaviorReader, schema: &mut Schema) -> Result<(), LocatedFault> {
    let lua = reader.lua;
    let mut has_hooks = false;

    for part in ["enter", "exit"] {
        let hooks = reader.read_part(part, |state, at| {
            if schema.layout.state_index(state.as_bytes()).is_none() {
                return Err(unknown_state(state, &schema.layout));
            }
            expect_function(lua, state, at)
        })?;
        has_hooks |= !hooks.is_empty();
    }

    let handlers = reader.read_part("on", |event, at| check_handler(lua, schema, event, at))?;
    has_hooks |= !handlers.is_empty();
    schema.handled_events = handlers.into_iter().map(|(event, ())| event).collect();

    if reader.push_part("always") != LuaType::Nil {
        expect_function(lua, "always", lua.top()).map_err(|fault| reader.blame("always", fault))?;
        has_hooks = true;
    }
    schema.is_plain = !has_hooks;
    Ok(())
}

/// Checks that the vocabulary has `event`, and that the value at `at` can handle it.
pub(super) fn check_handler(
    lua: &Stack,
    schema: &Schema,
    event: &str,
    at: i32,
) -> Result<(), Fault> {
    schema.vocabulary.event(event)?;
    expect_function(lua, event, at)
}

pub(super) fn expect_function(lua: &Stack, name: &str, at: i32) -> Result<(), Fault> {
    if is_script_function(lua, at) {
        return Ok(());
    }
    Err(Fault::new(format!("`{name}` must be a function of your own, not {}", describe(lua, at))))
}

/// Returns the name of the behavior's group, which by default is the behavior's own name.
pub(super) fn read_group(
    reader: &BehaviorReader,
    behavior: &str,
) -> Result<Arc<str>, LocatedFault> {
    match reader.push_part("group") {
        LuaType::Nil => Ok(behavior.into()),
        LuaType::Text => Ok(reader.lua.text(-1).unwrap_or_default().into()),
        _ => {
            let message = format!("`group` must be a string, not {}", describe(reader.lua, -1));
            Err(reader.blame("group", Fault::new(message)))
        }
    }
}

/// Returns how many times a second the behavior thinks, or `None` for every tick.
pub(super) fn read_think_rate(reader: &BehaviorReader) -> Result<Option<f32>, LocatedFault> {
    if reader.push_part("think_rate") == LuaType::Nil {
        return Ok(None);
    }
    match reader.lua.number(-1).map(|rate| rate as f32) {
        Some(rate) if Limits::THINK_RATES.contains(&rate) => Ok(Some(rate)),
        _ => {
            let message = format!("{}, not {}", Limits::BAD_THINK_RATE, describe(reader.lua, -1));
            Err(reader.blame("think_rate", Fault::new(message)))
        }
    }
}
