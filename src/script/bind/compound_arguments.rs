//! Reads the arguments that are tables, that depend on the argument before them, or that have
//! messages of their own.

use std::ops::RangeInclusive;

use glam::Vec2;

use super::{
    arguments::{Argument, ArgumentReader, SimpleArgument, extra_argument},
    stack::{body_at, charge, describe, key_name},
};
use crate::{
    api::{Kind, Limits, ParamValue, Value, Vocabulary},
    diagnostic::did_you_mean,
    luau::{LuaType, Stack},
    nav::ScoreTerms,
    script::{
        context::{Fault, truncate},
        primitives::arguments::{
            ActionArguments, ActionName, Center, ChoiceDefault, ChoiceHelp, ChoiceOptions,
            FieldChange, FieldName, Loyalty, MessageValue, NonNegative, OptionScores, Point,
            PointList, PointSource, RandomBound, Recipient, StorableValue, WatchedValue,
        },
    },
};

/// Implements [`Argument`] from a closure that reads the value.
macro_rules! argument {
    ($type:ty, |$reader:ident, $at:ident| $read:expr) => {
        impl<'a> Argument<'a> for $type {
            fn read_argument(
                $reader: &'a ArgumentReader<'a>,
                $at: i32,
                _: &str,
            ) -> Result<Self, Fault> {
                $read
            }
        }
    };
}

impl<'a> ArgumentReader<'a> {
    /// Returns the name in the argument before `at`, which has already been checked.
    fn name_before(&self, at: i32) -> &'a str {
        <&str>::read(self.lua, None, at - 1).unwrap_or_default()
    }

    /// Replaces a proxy at `at` with a plain table, whose entries can be walked.
    pub fn copy_out_of_memory(&self, at: i32) -> Result<(), Fault> {
        self.proxies.borrow_mut().replace_with_copy(self.lua, self.scene()?, at)
    }

    /// Reads the arguments at `positions` for `name`, which is one of the game's actions or
    /// functions, and takes arguments of these kinds.
    pub fn read_declared(
        &self,
        name: &str,
        kinds: &[Kind],
        positions: RangeInclusive<i32>,
    ) -> Result<Vec<Value>, Fault> {
        let lua = self.lua;
        let (first, last) = positions.into_inner();
        let end = first + kinds.len() as i32;
        if last >= end {
            return Err(extra_argument(lua, end, name));
        }

        let mut values = Vec::with_capacity(kinds.len());
        for (kind, at) in kinds.iter().zip(first..) {
            let value = if *kind == Kind::Point {
                Some(Center::read(lua, self.scene, at).map(|center| center.0).into())
            } else {
                self.read_value(at, name, self.limits).ok()
            };
            charge(lua, value.as_ref().unwrap_or(&Value::Nil).size())?;
            let Some(value) = value.filter(|value| kind.accepts(value)) else {
                let number = at - first + 1;
                let given = describe(lua, at);
                let message = format!(
                    "`{name}` needs {} as argument {number}, not {given}",
                    kind.description()
                );
                return Err(Fault::new(message));
            };
            values.push(value);
        }
        Ok(values)
    }

    fn vocabulary(&self) -> Result<&'a Vocabulary, Fault> {
        self.vocabulary.ok_or_else(|| Fault::outside_a_state(self.function))
    }
}

// The game's actions and fields.

argument!(ActionName, |reader, at| {
    Ok(ActionName(reader.vocabulary()?.action(reader.read(at, "action")?)?.name.clone()))
});

argument!(ActionArguments, |reader, at| {
    let lua = reader.lua;
    let vocabulary = reader.vocabulary()?;
    let action = vocabulary.action(reader.name_before(at))?;

    let mut last = lua.top();
    let mut changes = Vec::new();
    let ends_with_table =
        last >= at + action.takes.len() as i32 && lua.type_of(last) == LuaType::Table;
    if ends_with_table && vocabulary.attacks().attack(&action.name).is_some() {
        changes = reader.read_attack_changes(last)?;
        last -= 1;
    }

    let kinds = action.argument_kinds((last >= at).then(|| lua.type_of(at) == LuaType::Number));
    Ok(ActionArguments { values: reader.read_declared(&action.name, kinds, at..=last)?, changes })
});

argument!(FieldName, |reader, at| {
    Ok(FieldName(reader.vocabulary()?.settable_field(reader.read(at, "field")?)?.name.clone()))
});

argument!(FieldChange, |reader, at| {
    let field = reader.vocabulary()?.field(reader.name_before(at))?;
    let value = match Center::read(reader.lua, reader.scene, at) {
        Some(center) if field.kind == Kind::Point => center.0.into(),
        _ => reader.read::<StorableValue>(at, "value")?.0,
    };
    match field.validation_error(&value) {
        Some(message) => Err(Fault::new(message)),
        None => Ok(FieldChange(value)),
    }
});

// Values that are kept after the call.

argument!(StorableValue, |reader, at| {
    let value = reader.read_value(at, reader.name_before(at), reader.limits)?;
    charge(reader.lua, value.size())?;
    Ok(StorableValue(value))
});

argument!(MessageValue, |reader, at| MessageValue::new(reader.read(at, "value")?));

argument!(WatchedValue, |reader, at| {
    if !reader.is_inspected {
        return Ok(WatchedValue(None));
    }
    let limits = Limits { memory_values: WatchedValue::MAX_VALUES, ..reader.limits.clone() };
    let value = reader.read_value(at, "", &limits);
    Ok(WatchedValue(Some(value.unwrap_or_else(|_| describe(reader.lua, at).as_str().into()))))
});

argument!(ParamValue, |reader, at| read_param_value(reader.lua, at, reader.name_before(at)));

/// Reads the value at `at` for the param `name`.
pub(in crate::script) fn read_param_value(
    lua: &Stack,
    at: i32,
    name: &str,
) -> Result<ParamValue, Fault> {
    const MAX_TEXT_BYTES: usize = 1000;
    match lua.type_of(at) {
        LuaType::Number => Ok(lua.number(at).unwrap_or_default().into()),
        LuaType::Bool => Ok(lua.is_truthy(at).into()),
        LuaType::Text if lua.length(at) <= MAX_TEXT_BYTES => {
            Ok(ParamValue::Text(lua.text(at).unwrap_or_default().into()))
        }
        _ => Err(Fault::new(format!(
            "`{name}` must be a number, a short string, true or false, not {}",
            describe(lua, at)
        ))),
    }
}

// Recipients.

argument!(Recipient<'a>, |reader, at| {
    let ArgumentReader { lua, function, .. } = *reader;
    if let Some(body) = body_at(lua, at) {
        Ok(Recipient::Body(body))
    } else if let Some(tag) = <&str>::read(lua, None, at) {
        Ok(Recipient::Tagged(tag))
    } else {
        Err(Fault::new(format!("`{function}` needs a body or a tag, not {}", describe(lua, at))))
    }
});

argument!(Option<Recipient<'a>>, |reader, at| {
    if reader.lua.is_nil(at) { Ok(None) } else { reader.read(at, "").map(Some) }
});

// Lists of points.

argument!(PointList<'a>, |reader, at| {
    let is_table = reader.lua.type_of(at) == LuaType::Table;
    let length =
        if is_table { reader.proxies.borrow_mut().list_length(reader.lua, at) as u32 } else { 0 };
    if length == 0 {
        return Err(not_a_point_list(reader, at));
    }
    Ok(PointList { length, source: reader, handle: at })
});

impl PointSource for ArgumentReader<'_> {
    fn point(&self, list: i32, index: u32) -> Result<Vec2, Fault> {
        let index = i64::from(index) + 1;
        self.proxies.borrow_mut().push_list_item(self.lua, self.scene()?, list, index)?;
        let point =
            Point::read(self.lua, self.scene, -1).ok_or_else(|| not_a_point_list(self, -1))?;
        Ok(point.0)
    }
}

fn not_a_point_list(reader: &ArgumentReader, at: i32) -> Fault {
    let given = describe(reader.lua, at);
    Fault::new(format!("`{}` needs a list of one or more points, not {given}", reader.function))
}

// The arguments of `choose`.

argument!(OptionScores, |reader, at| {
    let lua = reader.lua;
    // A wrong loyalty is reported before wrong scores are.
    reader.read::<Loyalty>(at + 1, "loyalty")?;
    if lua.type_of(at) != LuaType::Table {
        return Err(wrong_options(lua, at));
    }
    reader.copy_out_of_memory(at)?;

    let mut options = Vec::new();
    lua.try_for_each_entry(at, |key, value| {
        let name = match <&str>::read(lua, None, key) {
            Some(name) if options.len() < OptionScores::MAX_OPTIONS => name,
            _ => return Err(wrong_options(lua, key)),
        };
        let score = f32::read(lua, None, value).ok_or_else(|| wrong_options(lua, value))?;
        options.push((name.into(), score));
        charge(lua, 2)
    })?;
    Ok(OptionScores(options))
});

argument!(Loyalty, |reader, at| {
    let share = Option::<NonNegative>::read(reader.lua, None, at);
    let share = share.ok_or_else(|| wrong_options(reader.lua, at))?;
    Ok(Loyalty(share.map(|share| share.0)))
});

fn wrong_options(lua: &Stack, at: i32) -> Fault {
    let limit = OptionScores::MAX_OPTIONS;
    let given = describe(lua, at);
    Fault::new(format!("`choose` needs up to {limit} names with finite scores, not {given}"))
        .help("like this: `me:choose { slash = 2, flee = 1 }`")
}

// The terms of `best_node`.

argument!(ScoreTerms, |reader, at| {
    let lua = reader.lua;
    reader.copy_out_of_memory(at)?;

    let mut terms = ScoreTerms::default();
    let mut has_tags = false;
    match lua.type_of(at) {
        LuaType::Nil => {}
        LuaType::Table => lua.try_for_each_entry(at, |key, value| match lua.bytes(key) {
            Some(b"route") => {
                terms.route = Some(read_weight(lua, value)?);
                Ok(())
            }
            Some(b"tags") => {
                has_tags = true;
                read_tag_weights(reader, value, false, &mut terms)
            }
            Some(b"sight") => read_tag_weights(reader, value, true, &mut terms),
            _ => {
                let name = key_name(lua, key);
                Err(Fault::new(format!("`{name}` is not a term of `best_node`"))
                    .suggest(did_you_mean(&name, ["tags", "sight", "route"])))
            }
        })?,
        _ => return Err(wrong_terms(lua, at, "a table of terms")),
    }
    if !has_tags {
        terms.add_players();
    }
    Ok(terms)
});

/// Adds to `terms` a term for each tag in the table at `at`.
fn read_tag_weights(
    reader: &ArgumentReader,
    at: i32,
    is_sight: bool,
    terms: &mut ScoreTerms,
) -> Result<(), Fault> {
    const MAX_TERMS: usize = 32;
    const MAX_TAG_BYTES: usize = 255;

    let lua = reader.lua;
    if lua.type_of(at) != LuaType::Table {
        return Err(wrong_terms(lua, at, "tags with weights"));
    }
    reader.copy_out_of_memory(at)?;
    lua.try_for_each_entry(at, |key, value| match lua.bytes(key) {
        Some(tag) if tag.len() <= MAX_TAG_BYTES && terms.len() < MAX_TERMS => {
            terms.add(tag, is_sight, read_weight(lua, value)?);
            Ok(())
        }
        _ => Err(wrong_terms(lua, key, "the name of a tag, up to 32 of them, before each weight")),
    })
}

fn read_weight(lua: &Stack, at: i32) -> Result<f32, Fault> {
    match lua.number(at) {
        Some(weight) if weight.abs() <= 1e6 => Ok(weight as f32),
        _ => Err(wrong_terms(lua, at, "a weight within 1,000,000 of zero")),
    }
}

fn wrong_terms(lua: &Stack, at: i32, expected: &str) -> Fault {
    Fault::new(format!("`best_node` needs {expected}, not {}", describe(lua, at)))
        .help("like this: `me:best_node { tags = { player = 300 }, route = -10 }`")
}

// The bounds of `math.random`.

argument!(RandomBound, |reader, at| {
    let lua = reader.lua;
    match lua.number(at).and_then(RandomBound::new) {
        Some(bound) => Ok(bound),
        None if at > lua.top() => Ok(RandomBound(None)),
        None => {
            let given = describe(lua, at);
            Err(Fault::new(format!(
                "`random` needs whole numbers up to 4,294,967,295, not {given}"
            ))
            .help("for any number in a range, write `low + math.random() * (high - low)`"))
        }
    }
});

// The arguments of `choice`.

argument!(ChoiceDefault, |reader, at| reader
    .lua
    .text(at)
    .map(ChoiceDefault)
    .ok_or_else(wrong_choice));

argument!(ChoiceOptions, |reader, at| {
    let lua = reader.lua;
    let count = if lua.type_of(at) == LuaType::Table { lua.length(at) } else { 0 };
    if !(1..=ChoiceOptions::MAX_OPTIONS).contains(&count) {
        return Err(wrong_choice());
    }

    let mut options = Vec::with_capacity(count);
    for index in 1..=count {
        lua.push_item(at, index);
        options.push(truncate(lua.text(-1).ok_or_else(wrong_choice)?).into());
        lua.pop();
    }
    Ok(ChoiceOptions(options))
});

argument!(ChoiceHelp, |reader, at| Ok(ChoiceHelp(reader.lua.text(at))));

fn wrong_choice() -> Fault {
    Fault::new("`choice` needs a string, and then a list of 1 to 256 strings")
        .help("like this: `choice(\"calm\", { \"calm\", \"angry\" })`")
}
