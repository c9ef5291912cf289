//! `extends`: a behavior takes from another all that it does not declare itself.

use super::{
    api::param_value,
    declare::is_marked,
    fault::{Fault, describe},
    formerly,
    host::Host,
    library::charge,
    vm::{Kind, Lua, Shelf, Tag},
};

/// Fills in the new behavior, which is the first argument.
pub(super) fn inherit(lua: &mut Lua, host: &mut Host) -> Result<(), Fault> {
    if lua.field(1, "extends") == Kind::Nil {
        return Ok(());
    }
    let parent = lua.top();
    if !is_marked(lua, parent, Shelf::BehaviorMark) {
        return Err(Fault::new(format!(
            "`extends` needs a behavior, not {}",
            describe(lua, parent)
        ))
        .help("like this: `extends = require(\"./hunter\")`"));
    }
    for part in [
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
    ] {
        lua.set_top(parent);
        let kinds = (lua.field(parent, part), lua.field(1, part));
        match kinds {
            (Kind::Table, Kind::Table) => {
                merge(lua, host, parent + 1, parent + 2, part == "params")?
            }
            (_, Kind::Nil) => lua.pop(),
            _ => continue,
        }
        lua.set_field(1, part);
    }
    lua.set_top(parent);
    inherit_former_names(lua, host, parent)
}

/// Each part of `formerly` merges key by key.
fn inherit_former_names(lua: &mut Lua, host: &mut Host, parent: i32) -> Result<(), Fault> {
    let (theirs, own) = (parent + 1, parent + 2);
    match (lua.field(parent, "formerly"), lua.field(1, "formerly")) {
        (Kind::Table, Kind::Table) => merge(lua, host, theirs, own, false)?,
        (Kind::Table, Kind::Nil) => lua.push_copy(theirs),
        _ => return Ok(()),
    }
    let merged = lua.top();
    for part in formerly::PARTS {
        if !lua.is_nil(own)
            && (lua.field(theirs, part), lua.field(own, part)) == (Kind::Table, Kind::Table)
        {
            merge(lua, host, merged + 1, merged + 2, false)?;
            lua.set_field(merged, part);
        }
        lua.set_top(merged);
    }
    lua.set_field(1, "formerly");
    Ok(())
}

/// Pushes a table with the entries of both. A plain value for a declared param is its new default.
fn merge(
    lua: &mut Lua,
    host: &mut Host,
    theirs: i32,
    own: i32,
    are_params: bool,
) -> Result<(), Fault> {
    let merged = lua.push_table(0, 0);
    for source in [theirs, own] {
        lua.each_entry(source, |lua, key, value| {
            charge(lua, 1)?;
            let name = lua
                .text(key)
                .filter(|_| are_params && source == own && lua.kind(value) != Kind::Token);
            let declared = name.as_ref().and_then(|name| {
                lua.field(theirs, name);
                lua.token(-1, Tag::Param)
            });
            lua.push_copy(key);
            if let Some((name, index)) = name.zip(declared) {
                let params = &mut host.loader("behavior")?.params;
                let mut param = params[index as usize].clone();
                (param.default, param.name) = (param_value(lua, value, &name)?, name.into());
                param.refusal(&param.default).map_or(Ok(()), |refusal| Err(Fault::new(refusal)))?;
                params.push(param);
                lua.push_token(Tag::Param, params.len() as u32 - 1);
            } else {
                lua.push_copy(value);
            }
            lua.set_entry(merged);
            Ok::<_, Fault>(())
        })?;
    }
    Ok(())
}
