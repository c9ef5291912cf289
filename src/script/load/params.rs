//! Reads a behavior's `params` and `presets`.

use super::reader::BehaviorReader;
use crate::{
    api::{Param, ParamKind, ParamValue},
    diagnostic::did_you_mean,
    luau::LuaType,
    mind::Schema,
    script::{
        bind::{PARAM_TAG, describe, read_param_value},
        context::{Fault, LocatedFault, MAX_PARAMS, identifiers, too_many_params},
    },
};

/// The value of the param `preset` that chooses no preset.
const NO_PRESET: &str = "default";

/// Returns the params in the order in which the source declares them.
pub(super) fn read_params(reader: &BehaviorReader) -> Result<Vec<Param>, LocatedFault> {
    let declared = reader.read_part("params", |name, at| read_param(reader, name, at))?;
    if declared.len() > MAX_PARAMS {
        return Err(reader.blame("params", too_many_params()));
    }

    // A Lua table keeps no order, so the order comes from the text.
    let assigned_names = names_assigned_in_params(reader);
    let mut params: Vec<Param> = declared.into_iter().map(|(_, param)| param).collect();
    params.sort_by_cached_key(|param| assigned_names.iter().position(|name| **name == *param.name));
    Ok(params)
}

/// Reads a plain default, or what `slider`, `choice` or `toggle` has returned.
fn read_param(reader: &BehaviorReader, name: &str, at: i32) -> Result<Param, Fault> {
    let lua = reader.lua;
    if let Some(index) = lua.light_userdata(at, PARAM_TAG) {
        return Ok(Param { name: name.into(), ..reader.loader.params[index as usize].clone() });
    }

    let (kind, default) = if let Some(number) = lua.number(at) {
        (ParamKind::Number, number.into())
    } else if let Some(flag) = lua.boolean(at) {
        (ParamKind::Toggle, flag.into())
    } else if let Some(text) = lua.text(at) {
        (ParamKind::Text, ParamValue::Text(text.into()))
    } else {
        return Err(Fault::new(format!("the param `{name}` is {}", describe(lua, at)))
            .help("use `slider`, `choice`, `toggle`, or a plain value"));
    };
    let param = Param::new(name, kind, default, String::new());
    match param.validation_error(&param.default) {
        Some(reason) => Err(Fault::new(reason)),
        None => Ok(param),
    }
}

/// Returns each name that comes before an `=`, from the line of `params` on.
fn names_assigned_in_params<'a>(reader: &BehaviorReader<'a>) -> Vec<&'a str> {
    /// The search stops after this many lines or names.
    const SEARCH_LIMIT: usize = 4 * MAX_PARAMS;

    let Some(start) = reader.line_of("params") else { return Vec::new() };
    let source = reader.loader.scripts.text(&start.path).unwrap_or_default();
    source
        .lines()
        .skip(start.line as usize - 1)
        .take(SEARCH_LIMIT)
        .flat_map(|line| line.split_inclusive('='))
        .filter_map(|piece| identifiers(piece.strip_suffix('=')?.trim_end()).last())
        .take(SEARCH_LIMIT)
        .collect()
}

/// Gives each param its value in each preset. If there are presets, it also adds the param that
/// chooses among them, before all the others.
pub(super) fn add_presets(
    reader: &BehaviorReader,
    schema: &mut Schema,
) -> Result<(), LocatedFault> {
    let lua = reader.lua;
    let presets = reader.read_part("presets", |name, at| {
        if lua.type_of(at) == LuaType::Table && name != NO_PRESET {
            return Ok(());
        }
        Err(Fault::new(format!("`{name}` cannot be a preset"))
            .help("like this: `presets = { easy = { speed = 3 } }`"))
    })?;
    if presets.is_empty() {
        return Ok(());
    }

    let presets_table = lua.top();
    let mut options = vec![NO_PRESET.into()];
    for (preset, ()) in &presets {
        lua.push_field(presets_table, preset);
        reader.read_entries(lua.top(), &format!("`{preset}`"), |name, at| {
            add_preset_value(reader, schema, preset, name, at)
        })?;
        lua.pop();
        options.push(preset.as_str().into());
    }

    if schema.param(Param::PRESET_NAME).is_some() {
        let fault = Fault::new("`preset` is the param that chooses among `presets`");
        return Err(reader.blame(Param::PRESET_NAME, fault.help("rename your own")));
    }
    let help = "Values for the params that are not set on their own".to_owned();
    let chooser =
        Param::new(Param::PRESET_NAME, ParamKind::Choice(options), NO_PRESET.into(), help);
    schema.params.insert(0, chooser);
    Ok(())
}

/// Records the value at `at` as that of the param `name` in `preset`.
fn add_preset_value(
    reader: &BehaviorReader,
    schema: &mut Schema,
    preset: &str,
    name: &str,
    at: i32,
) -> Result<(), Fault> {
    let Some(param) = schema.params.iter_mut().find(|param| *param.name == *name) else {
        return Err(Fault::new(format!(
            "`{name}` is not a parameter of {}",
            schema.layout.behavior
        ))
        .suggest(did_you_mean(name, schema.params.iter().map(|param| &param.name))));
    };
    let value = read_param_value(reader.lua, at, name)?;
    if let Some(reason) = param.validation_error(&value) {
        return Err(Fault::new(format!("in the preset {preset}, {reason}")));
    }
    param.presets.push((preset.into(), value));
    Ok(())
}
