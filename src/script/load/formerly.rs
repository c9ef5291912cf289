//! Reads `formerly`: what a behavior's states, slots and params were called before, so that minds
//! can follow a renaming.

use super::reader::{BehaviorReader, string_list};
use crate::{
    api::Value,
    diagnostic::close_match,
    luau::LuaType,
    mind::{FormerNames, Renamings, Schema},
    script::{
        bind::{describe, read_value},
        context::{Fault, LocatedFault},
    },
};

/// The keys that `formerly` may have.
pub(super) const PARTS: [&str; 3] = ["states", "memory", "params"];
const EXAMPLE: &str = "like this: `formerly = { states = { new_name = \"old_name\" } }`";

pub(super) fn read_former_names(
    reader: &BehaviorReader,
    schema: &Schema,
) -> Result<FormerNames, LocatedFault> {
    let lua = reader.lua;
    reader.read_part("formerly", |part, at| {
        if !PARTS.contains(&part) {
            let fault = Fault::new(format!("`{part}` is not a part of `formerly`"));
            return Err(fault.help(EXAMPLE).suggest(close_match(part, PARTS)));
        }
        if lua.type_of(at) != LuaType::Table {
            let message = format!("`{part}` must be a table, not {}", describe(lua, at));
            return Err(Fault::new(message).help(EXAMPLE));
        }
        Ok(())
    })?;
    let formerly = lua.top();

    // Reads one part, whose keys must be among `present_names`. A message calls each of those `noun`.
    let read = |part: &str, noun: &str, present_names: Vec<&str>| {
        if lua.is_nil(formerly) || lua.push_field(formerly, part) == LuaType::Nil {
            return Ok(Renamings::new());
        }
        reader.read_entries(lua.top(), "`formerly`", |name, at| {
            if !present_names.contains(&name) {
                return Err(Fault::new(format!(
                    "`{name}` is not {noun} of {}",
                    schema.layout.behavior
                ))
                .help(format!("the present name comes first, {EXAMPLE}"))
                .suggest(close_match(name, &present_names)));
            }
            read_old_names(reader, name, at)
        })
    };

    let states = schema.layout.states.iter().map(String::as_str).collect();
    let slots = schema.layout.slot_names().collect();
    let params = schema.params.iter().map(|param| &*param.name).collect();
    Ok(FormerNames {
        states: read("states", "a state", states)?,
        slots: read("memory", "in the memory", slots)?,
        params: read("params", "a parameter", params)?,
    })
}

/// Reads the value at `at`, which is one old name of `name`, or a list of them.
fn read_old_names(reader: &BehaviorReader, name: &str, at: i32) -> Result<Vec<String>, Fault> {
    let given = read_value(reader.lua, at, None, name, reader.limits).unwrap_or_default();
    if let Value::Text(old_name) = &given {
        return Ok(vec![old_name.to_string()]);
    }
    string_list(&given).ok_or_else(|| {
        Fault::new(format!("`{name}` needs its old name, or a list of them, not {given}"))
            .help(EXAMPLE)
    })
}
