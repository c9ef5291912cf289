//! `p`: one frozen table for all of a behavior's enemies, rewritten when their params differ.

use std::sync::Arc;

use super::{
    fault::{Fault, describe},
    host::Host,
    library::locked_metatable,
    vm::{Lua, Outcome},
};
use crate::{
    api::{Param, ParamValue},
    diagnostic::did_you_mean,
    mind::Mind,
};

pub(super) struct ParamTable {
    pub at: i32,
    /// What the table holds, in the order of the params.
    values: Vec<ParamValue>,
    /// The overrides that gave those values.
    overrides: Vec<(Arc<str>, ParamValue)>,
}

impl ParamTable {
    /// Pushes the table, which must stay where it is.
    pub fn push(lua: &mut Lua, params: &[Param]) -> Self {
        let at = lua.push_table(0, params.len());
        let metatable = locked_metatable(lua);
        lua.push_native(c"index", 0, unknown);
        lua.set_field(metatable, "__index");
        lua.set_metatable(at);
        for param in params {
            write(lua, at, param, &param.default);
        }
        let values = params.iter().map(|param| param.default.clone()).collect();
        lua.set_frozen(at, true);
        Self { at, values, overrides: Vec::new() }
    }

    /// Makes the table hold the params of `mind`.
    #[inline]
    pub fn prepare(&mut self, lua: &mut Lua, params: &[Param], mind: &Mind) {
        let are_all_defaults = mind.overrides.is_empty() && self.overrides.is_empty();
        if !are_all_defaults && mind.overrides != self.overrides {
            self.rewrite(lua, params, mind);
        }
    }

    #[inline(never)]
    fn rewrite(&mut self, lua: &mut Lua, params: &[Param], mind: &Mind) {
        for (param, held) in params.iter().zip(&mut self.values) {
            let value = mind.param(param);
            if value != held {
                write(lua, self.at, param, value);
                held.clone_from(value);
            }
        }
        self.overrides.clone_from(&mind.overrides);
    }
}

fn write(lua: &mut Lua, table: i32, param: &Param, value: &ParamValue) {
    lua.set_frozen(table, false);
    match value {
        // The two zeros compare as equal, so the table must not show which it was last given.
        ParamValue::Number(number) => lua.push_number(*number + 0.0),
        ParamValue::Bool(flag) => lua.push_bool(*flag),
        ParamValue::Text(text) => lua.push_text(text),
    }
    lua.set_field(table, &param.name);
    lua.set_frozen(table, true);
}

fn unknown(lua: &mut Lua, host: &mut Host) -> Outcome {
    let schema = host.turn("p")?.schema;
    let name = lua.text(2).unwrap_or_else(|| describe(lua, 2));
    let fault = Fault::new(format!("`{name}` is not a parameter of {}", schema.layout.behavior));
    let is_meant_for_another =
        schema.layout.slot(name.as_bytes()).is_some() || super::api::atom(name.as_bytes()) >= 0;
    let near = did_you_mean(&name, schema.params.iter().map(|param| &param.name));
    Err(match is_meant_for_another {
        true => fault.help(
            "a state is `function enemy.states.name(me, p, mem)`: all dots, and in that order",
        ),
        false => fault.help("declare it in `params`").suggest(near),
    })
}
