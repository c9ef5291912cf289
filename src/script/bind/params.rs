//! `p`, the params that a state gets. All of a behavior's enemies share one frozen table, which is
//! rewritten when an enemy's params differ from those of the enemy before it.

use std::sync::Arc;

use super::{
    adapters::atom,
    host::{Host, Lua, NativeResult},
    stack::{key_name, push_locked_metatable},
};
use crate::{
    api::{Param, ParamValue},
    diagnostic::did_you_mean,
    luau::Stack,
    mind::Mind,
    script::context::Fault,
};

pub(in crate::script) struct ParamTable {
    /// The table's position on the VM's stack.
    pub position: i32,
    /// What the table holds, in the order of the params.
    values: Vec<ParamValue>,
    /// The mind's overrides that gave those values.
    overrides: Vec<(Arc<str>, ParamValue)>,
}

impl ParamTable {
    /// Pushes the table with the params' defaults. It must stay at that position.
    pub fn push(lua: &Lua, params: &[Param]) -> Self {
        let position = lua.push_table(0, params.len());
        let metatable = push_locked_metatable(lua);
        lua.push_native(c"index", 0, unknown_param);
        lua.set_field(metatable, "__index");
        lua.set_metatable(position);

        for param in params {
            write_param(lua, position, param, &param.default);
        }
        lua.set_frozen(position, true);

        let values = params.iter().map(|param| param.default.clone()).collect();
        Self { position, values, overrides: Vec::new() }
    }

    /// Makes the table hold the params of `mind`.
    #[inline]
    pub fn prepare(&mut self, lua: &Stack, params: &[Param], mind: &Mind) {
        let are_all_defaults = mind.overrides.is_empty() && self.overrides.is_empty();
        if !are_all_defaults && mind.overrides != self.overrides {
            self.rewrite(lua, params, mind);
        }
    }

    #[inline(never)]
    fn rewrite(&mut self, lua: &Stack, params: &[Param], mind: &Mind) {
        for (param, current) in params.iter().zip(&mut self.values) {
            let value = mind.param(param);
            if value != current {
                write_param(lua, self.position, param, value);
                current.clone_from(value);
            }
        }
        self.overrides.clone_from(&mind.overrides);
    }
}

fn write_param(lua: &Stack, table: i32, param: &Param, value: &ParamValue) {
    lua.set_frozen(table, false);
    match value {
        // 0 and -0 compare as equal, so the table must not show which of them it was last given.
        ParamValue::Number(number) => lua.push_number(*number + 0.0),
        ParamValue::Bool(flag) => lua.push_bool(*flag),
        ParamValue::Text(text) => lua.push_text(text),
    }
    lua.set_field(table, &param.name);
    lua.set_frozen(table, true);
}

/// The native behind `p.name`, for a name that is not a param.
fn unknown_param(lua: &mut Lua, host: &mut Host) -> NativeResult {
    let schema = host.phase.call("p")?.inputs.schema;
    let name = key_name(lua, 2);
    let fault = Fault::new(format!("`{name}` is not a parameter of {}", schema.layout.behavior));

    // If `mem` or `me` has the name, the state's arguments are probably out of order.
    if schema.layout.slot_index(name.as_bytes()).is_some() || atom(name.as_bytes()) >= 0 {
        return Err(fault.help(
            "a state is `function enemy.states.name(me, p, mem)`: all dots, and in that order",
        ));
    }
    let suggestion = did_you_mean(&name, schema.params.iter().map(|param| &param.name));
    Err(fault.help("declare it in `params`").suggest(suggestion))
}
