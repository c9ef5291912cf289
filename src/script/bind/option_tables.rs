//! Reads the arguments that are tables of named options: those of an attack, of `spawn` and of `find_place`.

use std::sync::Arc;

use super::{
    arguments::{Argument, ArgumentReader},
    compound_arguments::read_param_value,
    stack::{charge, describe, key_name},
};
use crate::{
    api::Attack,
    diagnostic::did_you_mean,
    luau::LuaType,
    nav::PlaceTerms,
    script::{
        context::{Fault, MAX_PARAMS, too_many_params},
        primitives::arguments::{Center, NonNegative, Point, SpawnOptions},
    },
};

const PLACE_TERMS: [&str; 12] = [
    "around",
    "radius",
    "spacing",
    "tag",
    "near",
    "near_weight",
    "far",
    "far_weight",
    "hidden_from",
    "visible_from",
    "reachable",
    "apart",
];

impl ArgumentReader<'_> {
    /// Calls `read` with the name and the position of each value in the table at `at`. Messages call the
    /// table `subject`.
    fn read_entries(
        &self,
        at: i32,
        subject: &str,
        mut read: impl FnMut(&str, i32) -> Result<(), Fault>,
    ) -> Result<(), Fault> {
        let lua = self.lua;
        if lua.type_of(at) != LuaType::Table {
            let message = format!(
                "`{}` needs a table of {subject}, not {}",
                self.function,
                describe(lua, at)
            );
            return Err(Fault::new(message));
        }
        self.copy_out_of_memory(at)?;
        lua.try_for_each_entry(at, |key, value| {
            charge(lua, 2)?;
            read(&key_name(lua, key), value)
        })
    }

    /// Returns the fault for `name`, which is none of the `known` options.
    fn unknown_option(&self, name: &str, known: &[&str]) -> Fault {
        Fault::new(format!("`{name}` is not an option of `{}`", self.function))
            .suggest(did_you_mean(name, known))
    }
}

impl<'a> ArgumentReader<'a> {
    /// Reads the numbers that a script gives an attack for one time, in order of name.
    pub(super) fn read_attack_changes(&'a self, at: i32) -> Result<Vec<(Arc<str>, f32)>, Fault> {
        let mut changes = Vec::new();
        self.read_entries(at, "numbers", |name, value| {
            if !Attack::NUMBERS.contains(&name) {
                return Err(self.unknown_option(name, &Attack::NUMBERS));
            }
            changes
                .push((Arc::<str>::from(name), self.read::<NonNegative>(value, name)?.0.min(1e6)));
            Ok(())
        })?;
        changes.sort_by(|(a, _), (b, _)| a.cmp(b));
        Ok(changes)
    }
}

impl<'a> Argument<'a> for SpawnOptions {
    fn read_argument(reader: &'a ArgumentReader<'a>, at: i32, _: &str) -> Result<Self, Fault> {
        let mut options = Self::default();
        if matches!(reader.lua.type_of(at), LuaType::Nil | LuaType::Text) {
            options.preset = reader.read(at, "preset")?;
            return Ok(options);
        }

        reader.read_entries(at, "options, or a preset's name", |name, value| {
            match name {
                "preset" => options.preset = reader.read(value, name)?,
                "velocity" => options.velocity = reader.read(value, name)?,
                "params" => reader.read_entries(value, "params", |param, value| {
                    if options.params.len() == MAX_PARAMS {
                        return Err(too_many_params());
                    }
                    options
                        .params
                        .push((param.into(), read_param_value(reader.lua, value, param)?));
                    Ok(())
                })?,
                _ => return Err(reader.unknown_option(name, &["params", "velocity", "preset"])),
            }
            Ok(())
        })?;
        options.params.sort_by(|(a, _), (b, _)| a.cmp(b));
        Ok(options)
    }
}

impl<'a> Argument<'a> for PlaceTerms {
    fn read_argument(reader: &'a ArgumentReader<'a>, at: i32, _: &str) -> Result<Self, Fault> {
        let mut terms = Self::default();
        let mut radius = None;
        reader.read_entries(at, "terms", |name, value| {
            let position = || reader.read::<Point>(value, name).map(|point| Some(point.0));
            let eye = || reader.read::<Center>(value, name).map(|center| Some(center.0));
            let amount = || reader.read::<NonNegative>(value, name).map(|amount| amount.0.min(1e6));
            match name {
                "around" => terms.around = position()?,
                "radius" => radius = Some(amount()?),
                "spacing" => terms.spacing = amount()?,
                "tag" => terms.tag = Some(reader.read::<&str>(value, name)?.into()),
                "near" => terms.near = position()?,
                "near_weight" => terms.near_weight = amount()?,
                "far" => terms.far = position()?,
                "far_weight" => terms.far_weight = amount()?,
                "hidden_from" => terms.hidden_from = eye()?,
                "visible_from" => terms.visible_from = eye()?,
                "reachable" => terms.must_be_reachable = reader.read(value, name)?,
                "apart" => terms.apart = amount()?,
                _ => return Err(reader.unknown_option(name, &PLACE_TERMS)),
            }
            Ok(())
        })?;

        if terms.tag.is_some() {
            terms.radius = radius.unwrap_or(f32::MAX);
            return Ok(terms);
        }
        terms.radius = radius.unwrap_or(terms.radius);
        if terms.spacing == 0.0 || terms.radius > Self::MAX_STEPS_OUT * terms.spacing {
            let limit = Self::MAX_STEPS_OUT;
            return Err(Fault::new(format!(
                "`radius` is past the limit of {limit} times `spacing`"
            ))
            .help("search a smaller `radius`, or with a wider `spacing`"));
        }
        Ok(terms)
    }
}
