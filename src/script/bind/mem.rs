//! `mem`, the memory that a state gets: a userdata whose fields are the slots of the enemy's memory.

use super::{
    host::{Host, Lua, NativeResult, push_accessor_metatable},
    memory::{DraftValue, read_value},
    stack::{charge, key_name},
};
use crate::{
    api::Value,
    diagnostic::did_you_mean,
    luau::{LuaType, NativeReturn, Stack},
    mind::MindLayout,
    script::context::Fault,
};

/// Pushes the value that every state gets as `mem`, and returns its position.
pub(in crate::script) fn push_mem(lua: &Lua) -> i32 {
    let mem = lua.push_userdata();
    let metatable = push_accessor_metatable(lua, read_slot, write_slot);
    lua.push_text("Memory");
    lua.set_field(metatable, "__type");
    lua.set_metatable(mem);
    mem
}

/// The native behind `mem.name`.
fn read_slot(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let call = host.phase.call("mem")?;
    let slot = named_slot(lua, &call.inputs.schema.layout)?;
    let edits = &mut host.state.memory;

    let mut value = match edits.get(slot) {
        Some(edited) => edited.clone(),
        None => DraftValue::Value(call.inputs.mind.memory[slot].clone()),
    };
    // The slot keeps the table's proxy, so that the call sees one table however often it asks.
    if let DraftValue::Value(Value::Table(table)) = value {
        value = edits.proxies.open(lua, table, host.limits.memory_depth);
        edits.set(slot, value.clone());
    }
    edits.proxies.push_draft_value(lua, call.scene(), &value)?;
    Ok(NativeReturn::values(1))
}

/// The native behind `mem.name = value`.
fn write_slot(lua: &mut Lua, host: &mut Host) -> NativeResult {
    const VALUE: i32 = 3;

    let call = host.phase.call("mem")?;
    let layout = &call.inputs.schema.layout;
    let slot = named_slot(lua, layout)?;
    let edits = &mut host.state.memory;

    // A table may yet change, so it is read when the call ends. A frozen table, which is from file
    // level, is copied at once, so that the script can go on to change the copy.
    if lua.type_of(VALUE) == LuaType::Table && !lua.is_frozen(VALUE) {
        let anchor = edits.proxies.anchor(lua, VALUE, lua.current_line());
        edits.set(slot, anchor);
        return Ok(NativeReturn::values(0));
    }

    let (name, _) = &layout.slots[slot];
    let value = read_value(lua, VALUE, Some((&edits.proxies, call.scene())), name, host.limits)?;
    if value.size() > 1 {
        charge(lua, value.size() / 4)?;
        edits.proxies.grown_at = lua.current_line();
    }
    edits.set(slot, DraftValue::Value(value));
    Ok(NativeReturn::values(0))
}

/// Returns the index of the slot that the second argument names.
#[inline]
fn named_slot(lua: &Stack, layout: &MindLayout) -> Result<usize, Fault> {
    lua.bytes(2).and_then(|name| layout.slot_index(name)).ok_or_else(|| unknown_slot(lua, layout))
}

#[cold]
fn unknown_slot(lua: &Stack, layout: &MindLayout) -> Fault {
    let name = key_name(lua, 2);
    let declare = format!("declare it in `memory`; `{name} = false` declares an empty slot");
    let help = match did_you_mean(&name, layout.slot_names()) {
        Some(suggestion) if suggestion.starts_with("did you mean") => {
            format!("{suggestion} Or {declare}")
        }
        _ => declare,
    };
    Fault::new(format!("`{name}` is not in the memory of {}", layout.behavior)).help(help)
}
