//! The Lua functions `behavior`, `sequence` and `step`. Each only marks its table, because a file goes on
//! adding to a behavior afterward. The tables are checked once the whole file has run.

use super::{extends::inherit, marks::is_sequence};
use crate::{
    luau::{LuaType, NativeReturn, RegistrySlot, Stack},
    script::{
        bind::{BEHAVIOR_MARK, Host, Lua, NativeResult, SEQUENCE_MARK, describe},
        context::{Fault, truncate},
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
    give_parents_handlers(lua);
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

/// Returns a sequence whose only item is the second argument, and records the first as its name.
pub(super) fn step(lua: &mut Lua, host: &mut Host) -> NativeResult {
    const NAME: i32 = 1;
    const ITEM: i32 = 2;

    let loader = host.phase.loader("step")?;
    let is_step =
        lua.top() == ITEM && (lua.type_of(ITEM) == LuaType::Function || is_sequence(lua, ITEM));
    let Some(name) = lua.text(NAME).filter(|_| is_step) else {
        return Err(Fault::new("`step` needs a name, and then a function or a sequence")
            .help("like this: `step(\"recover\", function(me) me:wait(1) end)`"));
    };

    let list = lua.push_table(1, 0);
    lua.push_copy(ITEM);
    lua.set_item(list, 1);
    loader.step_names.insert(lua.identity(list), truncate(name).into());
    lua.replace(TABLE);
    lua.set_top(TABLE);
    sequence(lua, host)
}

/// Gives each of a new behavior's parents a table `on`, so that the file can add handlers to it.
fn give_parents_handlers(lua: &Stack) {
    if lua.push_field(TABLE, "parents") != LuaType::Table {
        return;
    }
    lua.for_each_entry(lua.top(), |_, parent| {
        let is_open_table = lua.type_of(parent) == LuaType::Table && !lua.is_frozen(parent);
        if is_open_table && lua.push_field(parent, "on") == LuaType::Nil {
            lua.push_table(0, 0);
            lua.set_field(parent, "on");
        }
    });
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
