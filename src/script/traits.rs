//! Reads the parts that only some behaviors declare: hooks, presets and a body.

use super::{
    api::param_value,
    declare::{Declaration, is_own_function, no_state},
    fault::{Fault, describe},
    freeze::Refusal,
    memory,
    vm::{Kind, Lua},
};
use crate::{
    api::{Param, ParamKind, ParamValue, Value, Vocabulary},
    diagnostic::did_you_mean,
    mind::{BodySpec, Schema},
};

/// The value of `preset` that chooses none.
const NO_PRESET: &str = "default";

fn function(lua: &Lua, name: &str, at: i32) -> Result<(), Fault> {
    let refusal = || {
        Fault::new(format!("`{name}` must be a function of your own, not {}", describe(lua, at)))
    };
    is_own_function(lua, at).then_some(()).ok_or_else(refusal)
}

impl Declaration<'_> {
    pub fn add_traits(&self, lua: &mut Lua, schema: &mut Schema) -> Result<(), Refusal> {
        let (layout, vocabulary) = (schema.layout.clone(), schema.vocabulary.clone());
        let mut hooks = 0;
        for part in ["enter", "exit"] {
            let hook = |lua: &mut Lua, name: &str, at| {
                lua.push_text(name);
                layout
                    .state(name.as_bytes())
                    .map_or_else(|| Err(no_state(lua, &layout)), |_| function(lua, name, at))
            };
            hooks += self.part(lua, part, hook)?.len();
        }
        let handlers = self.part(lua, "on", |lua, name, at| {
            vocabulary.event(name).map_err(Fault::from).and(function(lua, name, at))
        })?;
        schema.handles = handlers.into_iter().map(|(name, ())| name).collect();
        if lua.field(self.table, "always") != Kind::Nil {
            function(lua, "always", lua.top()).map_err(|fault| (fault, self.place("always")))?;
            hooks += 1;
        }
        schema.is_plain = hooks + schema.handles.len() == 0;
        let texts = self.loader.inputs.paths().filter_map(|path| self.loader.scripts.text(path));
        schema.reads_last_known = texts.into_iter().any(|text| text.contains("last_known"));
        schema.group = match lua.field(self.table, "group") {
            Kind::Nil => layout.behavior.as_str().into(),
            Kind::Text => lua.text(-1).unwrap_or_default().into(),
            _ => {
                return Err((
                    Fault::new(format!("`group` must be a string, not {}", describe(lua, -1))),
                    self.place("group"),
                ));
            }
        };
        if lua.field(self.table, "think_rate") != Kind::Nil {
            let rate = lua
                .number(-1)
                .map(|rate| rate as f32)
                .filter(|rate| crate::Limits::THINK_RATES.contains(rate));
            let refusal = || {
                (
                    Fault::new(format!(
                        "{}, not {}",
                        crate::Limits::BAD_THINK_RATE,
                        describe(lua, -1)
                    )),
                    self.place("think_rate"),
                )
            };
            schema.think_rate = Some(rate.ok_or_else(refusal)?);
        }
        if lua.field(self.table, "body") != Kind::Bool || lua.is_true(-1) {
            let build = schema.build.insert(BodySpec::default());
            self.part(lua, "body", |lua, name, at| {
                let value = memory::read(lua, at, None, name, self.limits)?;
                add_to_build(build, name, value, &vocabulary)
            })?;
        }
        self.add_presets(lua, schema)
    }

    fn add_presets(&self, lua: &mut Lua, schema: &mut Schema) -> Result<(), Refusal> {
        let names = self.part(lua, "presets", |lua, name, at| match lua.kind(at) {
            Kind::Table if name != NO_PRESET => Ok(()),
            _ => Err(Fault::new(format!("`{name}` cannot be a preset"))
                .help("like this: `presets = { easy = { speed = 3 } }`")),
        })?;
        let presets = lua.top();
        for (preset, ()) in &names {
            lua.field(presets, preset);
            self.entries(lua, presets + 1, &format!("`{preset}`"), |lua, name, at| {
                let Some(index) = schema.params.iter().position(|param| *param.name == *name)
                else {
                    let near = did_you_mean(name, schema.params.iter().map(|param| &param.name));
                    return Err(Fault::new(format!(
                        "`{name}` is not a parameter of {}",
                        schema.layout.behavior
                    ))
                    .suggest(near));
                };
                let (param, value) = (&mut schema.params[index], param_value(lua, at, name)?);
                param.refusal(&value).map_or(Ok(()), |refusal| {
                    Err(Fault::new(format!("in the preset {preset}, {refusal}")))
                })?;
                param.presets.push((preset.as_str().into(), value));
                Ok(())
            })?;
            lua.pop();
        }
        if names.is_empty() {
            return Ok(());
        }
        if schema.param(Param::PRESET).is_some() {
            return Err((
                Fault::new("`preset` is the param that chooses among `presets`")
                    .help("rename your own"),
                self.place(Param::PRESET),
            ));
        }
        let options = [NO_PRESET]
            .into_iter()
            .chain(names.iter().map(|(name, ())| name.as_str()))
            .map(Into::into);
        let help = "Values for the params that are not set on their own".to_owned();
        schema.params.insert(
            0,
            Param::new(
                Param::PRESET,
                ParamKind::Choice(options.collect()),
                ParamValue::from(NO_PRESET),
                help,
            ),
        );
        Ok(())
    }
}

fn add_to_build(
    build: &mut BodySpec,
    name: &str,
    value: Value,
    vocabulary: &Vocabulary,
) -> Result<(), Fault> {
    const OWN: [&str; 7] = ["radius", "size", "mass", "speed", "jump", "flies", "tags"];
    let refuse =
        |wanted: &str| Fault::new(format!("`{name}` of a body must be {wanted}, not {value}"));
    let number = |min: f64| {
        let number = value.as_number().filter(|number| (min..=1e6).contains(number));
        number
            .map(|number| Some(number as f32))
            .ok_or_else(|| refuse(&format!("a number from {min} to 1,000,000")))
    };
    match (name, &value) {
        ("radius", _) => build.radius = number(0.01)?,
        ("mass", _) => build.mass = number(0.001)?,
        ("speed", _) => build.speed = number(0.1)?,
        ("jump", _) => build.jump = number(0.0)?,
        ("size", Value::Vector(size))
            if size.min_element() >= 0.02 && size.max_element() <= 1e6 =>
        {
            build.size = Some(*size)
        }
        ("size", _) => return Err(refuse("a vector of 0.02 m or more each way")),
        ("flies", Value::Bool(flies)) => build.flies = *flies,
        ("flies", _) => return Err(refuse("true or false")),
        ("tags", Value::Table(list)) if list.is_list() => {
            let text = |(_, tag): (_, &Value)| {
                if let Value::Text(tag) = tag { Some(tag.to_string()) } else { None }
            };
            build.tags = list
                .iter()
                .map(text)
                .collect::<Option<_>>()
                .ok_or_else(|| refuse("a list of strings"))?;
        }
        ("tags", _) => return Err(refuse("a list of strings")),
        _ => {
            let near = || {
                did_you_mean(
                    name,
                    OWN.into_iter().chain(vocabulary.fields.iter().map(|field| &*field.name)),
                )
            };
            let field = vocabulary.field(name).map_err(|unknown| {
                Fault::from(unknown).suggest(near().filter(|help| help.ends_with('?')))
            })?;
            field.refusal(&value).map_or(Ok(()), |refusal| Err(Fault::new(refusal)))?;
            build.fields.push((name.to_owned(), value));
        }
    }
    Ok(())
}
