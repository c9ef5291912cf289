//! `extends`: a behavior takes from its parent all that it does not declare itself.

use super::{formerly, marks::is_behavior};
use crate::{
    luau::{LuaType, Stack},
    script::{
        bind::{PARAM_TAG, charge, describe, read_param_value},
        context::{Fault, Loader},
    },
};

/// The parts that are inherited, besides `formerly`. A part that is a table in both merges key by key.
const INHERITED_PARTS: [&str; 13] = [
    "start",
    "always",
    "group",
    "think_rate",
    "body",
    "params",
    "memory",
    "states",
    "enter",
    "exit",
    "on",
    "presets",
    "parents",
];

/// Fills in the new behavior at `child` from the one that it extends, if it extends one.
pub(super) fn inherit(lua: &Stack, loader: &mut Loader, child: i32) -> Result<(), Fault> {
    if lua.push_field(child, "extends") == LuaType::Nil {
        return Ok(());
    }
    let parent = lua.top();
    if !is_behavior(lua, parent) {
        return Err(Fault::new(format!(
            "`extends` needs a behavior, not {}",
            describe(lua, parent)
        ))
        .help("like this: `extends = require(\"./hunter\")`"));
    }

    let inherited = parent + 1;
    let declared = parent + 2;
    for part in INHERITED_PARTS {
        lua.set_top(parent);
        match (lua.push_field(parent, part), lua.push_field(child, part)) {
            (LuaType::Table, LuaType::Table) if part == "params" => {
                push_merged_params(lua, loader, inherited, declared)?;
            }
            (LuaType::Table, LuaType::Table) => _ = push_merged(lua, &[inherited, declared])?,
            (_, LuaType::Nil) => lua.push_copy(inherited),
            _ => continue,
        }
        lua.set_field(child, part);
    }
    lua.set_top(parent);
    inherit_former_names(lua, parent, child)
}

/// `formerly` merges one level deeper than the other parts, since each of its own parts merges key by key.
fn inherit_former_names(lua: &Stack, parent: i32, child: i32) -> Result<(), Fault> {
    let inherited = lua.top() + 1;
    let declared = lua.top() + 2;
    match (lua.push_field(parent, "formerly"), lua.push_field(child, "formerly")) {
        (LuaType::Table, LuaType::Nil) => lua.push_copy(inherited),
        (LuaType::Table, LuaType::Table) => {
            let merged = push_merged(lua, &[inherited, declared])?;
            for part in formerly::PARTS {
                let types = (lua.push_field(inherited, part), lua.push_field(declared, part));
                if types == (LuaType::Table, LuaType::Table) {
                    push_merged(lua, &[merged + 1, merged + 2])?;
                    lua.set_field(merged, part);
                }
                lua.set_top(merged);
            }
        }
        _ => return Ok(()),
    }
    lua.set_field(child, "formerly");
    Ok(())
}

/// Pushes a table with the entries of all the `tables`, of which a later one wins. Returns its position.
fn push_merged(lua: &Stack, tables: &[i32]) -> Result<i32, Fault> {
    let merged = lua.push_table(0, 0);
    for table in tables {
        lua.try_for_each_entry(*table, |_, _| {
            charge(lua, 1)?;
            // The key and the value are on top of the stack.
            lua.set_entry(merged);
            Ok::<_, Fault>(())
        })?;
    }
    Ok(merged)
}

/// Pushes the merged params. Where the parent has declared a param with `slider` or the like, a plain
/// value from the child is only that param's new default.
fn push_merged_params(
    lua: &Stack,
    loader: &mut Loader,
    inherited: i32,
    declared: i32,
) -> Result<(), Fault> {
    let merged = push_merged(lua, &[inherited])?;
    lua.try_for_each_entry(declared, |key, value| {
        charge(lua, 1)?;
        if lua.type_of(value) != LuaType::LightUserdata
            && let Some(name) = lua.text(key)
            && let Some(index) = declared_param(lua, inherited, &name)
        {
            let mut param = loader.params[index as usize].clone();
            param.default = read_param_value(lua, value, &name)?;
            param.name = name.into();
            if let Some(reason) = param.validation_error(&param.default) {
                return Err(Fault::new(reason));
            }
            lua.push_light_userdata(PARAM_TAG, loader.params.len() as u32);
            lua.replace(value);
            loader.params.push(param);
        }
        lua.set_entry(merged);
        Ok(())
    })
}

/// Returns the index among the load's params of the declaration that `params` has under `name`.
fn declared_param(lua: &Stack, params: i32, name: &str) -> Option<u32> {
    lua.push_field(params, name);
    let index = lua.light_userdata(-1, PARAM_TAG);
    lua.pop();
    index
}
