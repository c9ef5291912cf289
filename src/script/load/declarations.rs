//! The Lua functions `behavior` and `sequence`. Each only marks its table, because a file goes on
//! adding to a behavior afterward. The tables are checked once the whole file has run.

use super::extends::inherit;
use crate::{
    luau::{LuaType, NativeReturn, RegistrySlot, Stack},
    script::{
        bind::{BEHAVIOR_MARK, Host, Lua, NativeResult, SEQUENCE_MARK, describe},
        context::Fault,
    },
};

/// The position of the one argument.
const TABLE: i32 = 1;

pub(super) fn behavior(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let loader = host.phase.loader("behavior")?;
    loader.behavior_line = lua.current_line();
    if !is_new_table(lua) {
        return Err(Fault::new(format!(
            "`behavior` needs a new table, not {}",
            describe(lua, TABLE)
        ))
        .help("like this: `local enemy = behavior { start = \"hunt\" }`"));
    }

    // The file can then write `function enemy.states.hunt` with no table of its own.
    for part in ["states", "enter", "exit", "on"] {
        if lua.push_field(TABLE, part) == LuaType::Nil {
            lua.push_table(0, 0);
            lua.set_field(TABLE, part);
        }
    }
    inherit(lua, loader, TABLE)?;
    Ok(mark_and_return(lua, BEHAVIOR_MARK))
}

pub(super) fn sequence(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let loader = host.phase.loader("sequence")?;
    if let Some(line) = lua.current_line() {
        loader.sequence_lines.insert(lua.identity(TABLE), line);
    }
    if !is_new_table(lua) {
        return Err(Fault::new(format!(
            "`sequence` needs a new list, not {}",
            describe(lua, TABLE)
        )));
    }
    Ok(mark_and_return(lua, SEQUENCE_MARK))
}

/// Returns whether the argument is a table that can be given a mark.
fn is_new_table(lua: &Stack) -> bool {
    lua.type_of(TABLE) == LuaType::Table && !lua.is_frozen(TABLE) && !lua.push_metatable(TABLE)
}

fn mark_and_return(lua: &Stack, mark: RegistrySlot) -> NativeReturn {
    lua.push_registry(mark);
    lua.set_metatable(TABLE);
    lua.set_top(TABLE);
    NativeReturn::values(1)
}
