//! Reads what a behavior declares out of the table that its file returned.

use std::sync::Arc;

use super::{
    fault::{Fault, describe, words},
    freeze::Refusal,
    host::Host,
    load::Loader,
    memory,
    vm::{Kind, Lua, Outcome, Place, Reply, Shelf, Tag},
};
use crate::{
    api::{Limits, Param, ParamKind, ParamValue},
    diagnostic::did_you_mean,
    mind::{Layout, Schema},
};

const PARTS: [&str; 14] = [
    "start",
    "params",
    "memory",
    "states",
    "enter",
    "exit",
    "on",
    "always",
    "extends",
    "body",
    "presets",
    "group",
    "think_rate",
    "formerly",
];
pub(super) const MAX_PARAMS: usize = 256;

pub(super) fn too_many_params() -> Fault {
    Fault::new(format!("this script is past the limit of {MAX_PARAMS} params"))
}

/// The Lua function `behavior`. Its table is checked once the whole file has run.
pub(super) fn behavior(lua: &mut Lua, host: &mut Host) -> Outcome {
    host.loader("behavior")?.declared_at = lua.place();
    if lua.kind(1) != Kind::Table || lua.is_frozen(1) || lua.metatable(1) {
        return Err(Fault::new(format!("`behavior` needs a new table, not {}", describe(lua, 1)))
            .help("like this: `local enemy = behavior { start = \"hunt\" }`"));
    }
    for part in ["states", "enter", "exit", "on"] {
        if lua.field(1, part) == Kind::Nil {
            lua.push_table(0, 0);
            lua.set_field(1, part);
        }
    }
    super::extend::inherit(lua, host)?;
    lua.unshelve(Shelf::BehaviorMark);
    lua.set_metatable(1);
    lua.set_top(1);
    Ok(Reply::values(1))
}

/// The Lua function `sequence`. Its steps are checked along with its behavior.
pub(super) fn sequence(lua: &mut Lua, host: &mut Host) -> Outcome {
    host.loader("sequence")?.sequences.extend(lua.place().map(|place| (lua.identity(1), place)));
    if lua.kind(1) != Kind::Table || lua.is_frozen(1) || lua.metatable(1) {
        return Err(Fault::new(format!("`sequence` needs a new list, not {}", describe(lua, 1))));
    }
    lua.unshelve(Shelf::SequenceMark);
    lua.set_metatable(1);
    lua.set_top(1);
    Ok(Reply::values(1))
}

pub(super) fn is_marked(lua: &mut Lua, at: i32, mark: Shelf) -> bool {
    let top = lua.top();
    let mark = lua.identity(lua.unshelve(mark));
    let is_marked = lua.kind(at) == Kind::Table && lua.metatable(at) && lua.identity(-1) == mark;
    lua.set_top(top);
    is_marked
}

pub(super) fn is_own_function(lua: &Lua, at: i32) -> bool {
    lua.kind(at) == Kind::Function && lua.origin(at).is_some()
}

/// The first line, from `from` on, whose code has the word `name`.
pub(super) fn find_word(source: &str, from: &Place, name: &str) -> Option<Place> {
    let mut lines = source.lines().zip(1..).skip(from.line as usize - 1);
    let (_, line) = lines.find(|(text, _)| words(text).any(|word| word == name))?;
    Some(Place { path: from.path.clone(), line })
}

/// Reads the behavior at `table`.
pub(super) struct Declaration<'a> {
    pub loader: &'a Loader,
    pub limits: &'a Limits,
    pub table: i32,
}

impl Declaration<'_> {
    pub fn schema(&self, lua: &mut Lua, name: &str) -> Result<Schema, Refusal> {
        let top = lua.top();
        self.entries(lua, self.table, "a behavior", |_, part, _| {
            if PARTS.contains(&part) {
                return Ok(());
            }
            Err(Fault::new(format!("`{part}` is not a part of a behavior"))
                .suggest(did_you_mean(part, PARTS)))
        })?;
        let states = self.part(lua, "states", |lua, name, at| {
            if is_own_function(lua, at) || is_marked(lua, at, Shelf::SequenceMark) {
                return Ok(());
            }
            Err(Fault::new(format!("the state `{name}` is {}", describe(lua, at)))
                .help("a state is a function of your own, or a `sequence { ... }`"))
        })?;
        let slots = self
            .part(lua, "memory", |lua, name, at| memory::read(lua, at, None, name, self.limits))?;
        if slots.iter().map(|(_, value)| value.size()).sum::<usize>() > self.limits.memory_values {
            return Err((memory::too_much(self.limits), self.place("memory")));
        }
        let lines = self
            .loader
            .inputs
            .paths()
            .filter_map(|path| self.loader.scripts.text(path))
            .flat_map(str::lines);
        let layout = Layout {
            behavior: name.to_owned(),
            states: states.into_iter().map(|(name, ())| name).collect(),
            slots,
            steps: Vec::new(),
            code: lines
                .fold(0, |hash, line| xxhash_rust::xxh3::xxh3_64_with_seed(line.as_bytes(), hash)),
        };
        let start = self.start(lua, &layout).map_err(|fault| (fault, self.place("start")))?;
        let (params, vocabulary) = (self.params(lua)?, self.loader.inputs.1.clone());
        let mut schema =
            Schema { layout: Arc::new(layout), start, params, vocabulary, ..Schema::default() };
        self.add_traits(lua, &mut schema)?;
        self.add_sequences(lua, &mut schema)?;
        schema.former_names = self.former_names(lua, &schema)?;
        lua.set_top(top);
        Ok(schema)
    }

    /// The line that defines `name`, or else the first that mentions it.
    pub fn place(&self, name: &str) -> Option<Place> {
        let declared_at = self.loader.declared_at.as_ref()?;
        let source = self.loader.scripts.text(&declared_at.path)?;
        let defines = |(text, _): &(&str, u32)| {
            let mut before_signs =
                text.split_inclusive(['=', '(']).filter_map(|part| part.strip_suffix(['=', '(']));
            before_signs.any(|part| words(part.trim_end()).last() == Some(name))
        };
        let definition = source.lines().zip(1..).skip(declared_at.line as usize - 1).find(defines);
        let definition = definition.map(|(_, line)| Place { line, ..declared_at.clone() });
        definition
            .or_else(|| find_word(source, declared_at, name))
            .or_else(|| Some(declared_at.clone()))
    }

    fn start(&self, lua: &mut Lua, layout: &Layout) -> Result<usize, Fault> {
        if layout.states.is_empty() {
            return Err(Fault::new("this behavior has no states")
                .help("add one: `function enemy.states.hunt(me, p, mem) ... end`"));
        }
        if lua.field(self.table, "start") == Kind::Nil {
            let help = format!("add `start = \"{}\"`", layout.states[0]);
            let missing = || Fault::new("this behavior has several states and no `start`");
            return (layout.states.len() == 1).then_some(0).ok_or_else(|| missing().help(help));
        }
        lua.bytes(-1).and_then(|name| layout.state(name)).ok_or_else(|| no_state(lua, layout))
    }

    fn params(&self, lua: &mut Lua) -> Result<Vec<Param>, Refusal> {
        let declared = self.part(lua, "params", |lua, name, at| {
            let (kind, default) = match lua.kind(at) {
                Kind::Number => (ParamKind::Number, lua.loose_number(at).into()),
                Kind::Bool => (ParamKind::Toggle, lua.is_true(at).into()),
                Kind::Text => {
                    (ParamKind::Text, ParamValue::Text(lua.text(at).unwrap_or_default().into()))
                }
                _ => {
                    let index = lua.token(at, Tag::Param).ok_or_else(|| {
                        Fault::new(format!("the param `{name}` is {}", describe(lua, at)))
                            .help("use `slider`, `choice`, `toggle`, or a plain value")
                    })?;
                    return Ok(Param {
                        name: name.into(),
                        ..self.loader.params[index as usize].clone()
                    });
                }
            };
            let param = Param::new(name, kind, default, String::new());
            param.refusal(&param.default).map_or(Ok(param), |refusal| Err(Fault::new(refusal)))
        })?;
        if declared.len() > MAX_PARAMS {
            return Err((too_many_params(), self.place("params")));
        }
        let mut params: Vec<Param> = declared.into_iter().map(|(_, param)| param).collect();
        // A Lua table keeps no order, so the source gives it.
        let at = self.place("params");
        let source = at.as_ref().and_then(|at| self.loader.scripts.text(&at.path));
        let lines =
            source.unwrap_or_default().lines().skip(at.map_or(0, |at| at.line as usize - 1));
        let keys = lines.take(4 * MAX_PARAMS).flat_map(|line| line.split_inclusive('='));
        let keys = keys.filter_map(|text| words(text.strip_suffix('=')?.trim_end()).last());
        let keys: Vec<&str> = keys.take(4 * MAX_PARAMS).collect();
        params.sort_by_cached_key(|param| keys.iter().position(|key| **key == *param.name));
        Ok(params)
    }

    /// Reads each entry of the table called `part`, which may be left out.
    pub fn part<T>(
        &self,
        lua: &mut Lua,
        part: &str,
        read: impl FnMut(&mut Lua, &str, i32) -> Result<T, Fault>,
    ) -> Result<Vec<(String, T)>, Refusal> {
        match lua.field(self.table, part) {
            Kind::Nil => Ok(Vec::new()),
            Kind::Table => self.entries(lua, lua.top(), &format!("`{part}`"), read),
            _ => {
                let message = format!("`{part}` must be a table, not {}", describe(lua, -1));
                Err((Fault::new(message), self.place(part)))
            }
        }
    }

    /// Reads each entry of a table whose keys are names, and sorts them by name.
    pub fn entries<T>(
        &self,
        lua: &mut Lua,
        table: i32,
        subject: &str,
        mut read: impl FnMut(&mut Lua, &str, i32) -> Result<T, Fault>,
    ) -> Result<Vec<(String, T)>, Refusal> {
        let mut entries = Vec::new();
        lua.each_entry(table, |lua, key, value| {
            let name = lua.bytes(key).and_then(|name| str::from_utf8(name).ok());
            let Some(name) = name.map(str::to_owned).filter(|_| entries.len() < MAX_ENTRIES) else {
                let message =
                    format!("{subject} takes up to 1,000 entries of the form `name = ...`");
                return Err((Fault::new(message), self.place(subject.trim_matches('`'))));
            };
            let value = read(lua, &name, value).map_err(|fault| (fault, self.place(&name)))?;
            entries.push((name, value));
            Ok(())
        })?;
        entries.sort_by(|a, b| a.0.cmp(&b.0));
        Ok(entries)
    }
}

const MAX_ENTRIES: usize = 1000;

/// The value on top of the stack names no state.
pub(super) fn no_state(lua: &Lua, layout: &Layout) -> Fault {
    let name = lua.text(-1).unwrap_or_else(|| describe(lua, -1));
    Fault::new(format!("`{name}` is not a state of {}", layout.behavior))
        .suggest(did_you_mean(&name, &layout.states))
}
