//! `formerly`: what a behavior's states, slots and params were called before, so that minds follow a renaming.

use super::{
    declare::Declaration,
    fault::{Fault, describe},
    freeze::Refusal,
    memory,
    vm::{Kind, Lua},
};
use crate::{
    api::Value,
    diagnostic::did_you_mean,
    mind::{FormerNames, Renamings, Schema},
};

pub(super) const PARTS: [&str; 3] = ["states", "memory", "params"];
const FORM: &str = "like this: `formerly = { states = { new_name = \"old_name\" } }`";

impl Declaration<'_> {
    pub fn former_names(&self, lua: &mut Lua, schema: &Schema) -> Result<FormerNames, Refusal> {
        self.part(lua, "formerly", |lua, part, at| match lua.kind(at) {
            _ if !PARTS.contains(&part) => {
                let near = did_you_mean(part, PARTS).filter(|help| help.ends_with('?'));
                Err(Fault::new(format!("`{part}` is not a part of `formerly`"))
                    .help(FORM)
                    .suggest(near))
            }
            Kind::Table => Ok(()),
            _ => Err(Fault::new(format!("`{part}` must be a table, not {}", describe(lua, at)))
                .help(FORM)),
        })?;
        let (formerly, layout) = (lua.top(), &schema.layout);
        let mut read = |part: &str, what: &str, names: Vec<&str>| {
            if lua.kind(formerly) == Kind::Nil || lua.field(formerly, part) == Kind::Nil {
                return Ok(Renamings::new());
            }
            self.entries(lua, lua.top(), "`formerly`", |lua, name, at| {
                if !names.contains(&name) {
                    let fault =
                        Fault::new(format!("`{name}` is not {what} of {}", layout.behavior));
                    let near = did_you_mean(name, &names).filter(|help| help.ends_with('?'));
                    return Err(fault
                        .help(format!("the present name comes first, {FORM}"))
                        .suggest(near));
                }
                let given = memory::read(lua, at, None, name, self.limits).unwrap_or_default();
                old_names(&given).ok_or_else(|| {
                    Fault::new(format!(
                        "`{name}` needs its old name, or a list of them, not {given}"
                    ))
                    .help(FORM)
                })
            })
        };
        Ok(FormerNames {
            states: read("states", "a state", layout.states.iter().map(String::as_str).collect())?,
            slots: read("memory", "in the memory", layout.slot_names().collect())?,
            params: read(
                "params",
                "a parameter",
                schema.params.iter().map(|param| &*param.name).collect(),
            )?,
        })
    }
}

fn old_names(given: &Value) -> Option<Vec<String>> {
    let text =
        |value: &Value| if let Value::Text(name) = value { Some(name.to_string()) } else { None };
    match given {
        Value::Table(list) if list.is_list() => list.iter().map(|(_, name)| text(name)).collect(),
        one => text(one).map(|name| vec![name]),
    }
}
