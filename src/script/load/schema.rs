//! Reads and checks all that a behavior declares.

use std::{collections::BTreeSet, sync::Arc};

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{
    body::read_body,
    formerly::read_former_names,
    marks::is_sequence,
    optional_parts::{read_group, read_hooks, read_think_rate},
    params::{add_presets, read_params},
    parents::read_parents,
    reader::{BehaviorReader, is_script_function, read_state},
    sequences::read_sequences,
};
use crate::{
    api::Value,
    diagnostic::did_you_mean,
    luau::LuaType,
    mind::{MindLayout, Schema},
    script::{
        bind::{describe, memory_too_large, read_value},
        context::{Fault, LocatedFault},
    },
};

/// The keys that a behavior's table may have.
const PARTS: [&str; 15] = [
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
    "parents",
];

/// Reads the behavior called `name`. The order of the steps decides which of several mistakes is reported.
pub(super) fn read_schema(reader: &BehaviorReader, name: &str) -> Result<Schema, LocatedFault> {
    let top = reader.lua.top();
    refuse_unknown_parts(reader)?;

    let layout = MindLayout {
        behavior: name.to_owned(),
        states: read_state_names(reader)?,
        slots: read_memory(reader)?,
        steps: Vec::new(),
        code_hash: hash_source(reader),
    };
    let mut schema = Schema {
        start_state: read_start(reader, &layout).map_err(|fault| reader.blame("start", fault))?,
        params: read_params(reader)?,
        layout: Arc::new(layout),
        vocabulary: reader.loader.inputs.vocabulary.clone(),
        ..Schema::default()
    };

    note_mentions(reader, &mut schema);
    read_hooks(reader, &mut schema)?;
    read_parents(reader, &mut schema)?;
    schema.group = read_group(reader, name)?;
    schema.think_rate = read_think_rate(reader)?;
    schema.body_spec = read_body(reader, &schema.vocabulary)?;
    add_presets(reader, &mut schema)?;
    read_sequences(reader, &mut schema)?;
    schema.former_names = read_former_names(reader, &schema)?;

    reader.lua.set_top(top);
    Ok(schema)
}

/// Records which of the things that cost time in every tick the script's text mentions. A script pays for no others.
fn note_mentions(reader: &BehaviorReader, schema: &mut Schema) {
    let texts = || reader.loader.texts();
    let words: BTreeSet<&str> =
        texts().flat_map(|text| text.split(|c: char| !c.is_alphanumeric() && c != '_')).collect();
    let has_any = |names: &[&str]| names.iter().any(|name| words.contains(name));

    schema.reads_last_known = texts().any(|text| text.contains("last_known"));
    schema.observes_minds = has_any(&["state", "step", "find_place"]);
    schema.observes_projectiles = has_any(&["projectiles", "incoming"]);
    if words.contains("wait_for") {
        let events = schema.vocabulary.all_events().map(|event| event.name.clone());
        let is_quoted = |name: &Arc<str>| {
            let spellings = ['"', '\'', '`'].map(|quote| format!("{quote}{name}{quote}"));
            texts().any(|text| spellings.iter().any(|quoted| text.contains(quoted)))
        };
        schema.awaited_events = events.filter(is_quoted).collect();
    }
}

fn refuse_unknown_parts(reader: &BehaviorReader) -> Result<(), LocatedFault> {
    reader.read_entries(reader.table, "a behavior", |part, _| {
        if PARTS.contains(&part) {
            return Ok(());
        }
        Err(Fault::new(format!("`{part}` is not a part of a behavior"))
            .suggest(did_you_mean(part, PARTS)))
    })?;
    Ok(())
}

fn read_state_names(reader: &BehaviorReader) -> Result<Vec<String>, LocatedFault> {
    let lua = reader.lua;
    let states = reader.read_part("states", |name, at| {
        if is_script_function(lua, at) || is_sequence(lua, at) {
            return Ok(());
        }
        Err(Fault::new(format!("the state `{name}` is {}", describe(lua, at)))
            .help("a state is a function of your own, or a `sequence { ... }`"))
    })?;
    Ok(states.into_iter().map(|(name, ())| name).collect())
}

/// Returns the name and the default of each slot of memory.
fn read_memory(reader: &BehaviorReader) -> Result<Vec<(String, Value)>, LocatedFault> {
    let BehaviorReader { lua, limits, .. } = *reader;
    let slots = reader.read_part("memory", |name, at| read_value(lua, at, None, name, limits))?;
    if slots.iter().map(|(_, value)| value.size()).sum::<usize>() > limits.memory_values {
        return Err(reader.blame("memory", memory_too_large(limits)));
    }
    Ok(slots)
}

/// Hashes the text of all the behavior's files, line by line so that line endings do not count.
fn hash_source(reader: &BehaviorReader) -> u64 {
    let lines = reader.loader.texts().flat_map(str::lines);
    lines.fold(0, |hash, line| xxh3_64_with_seed(line.as_bytes(), hash))
}

/// Returns the index of the first state. A behavior that has only one state need not name it.
fn read_start(reader: &BehaviorReader, layout: &MindLayout) -> Result<usize, Fault> {
    let Some(first_state) = layout.states.first() else {
        return Err(Fault::new("this behavior has no states")
            .help("add one: `function enemy.states.hunt(me, p, mem) ... end`"));
    };
    if reader.push_part("start") != LuaType::Nil {
        return read_state(reader.lua, -1, layout);
    }
    if layout.states.len() > 1 {
        return Err(Fault::new("this behavior has several states and no `start`")
            .help(format!("add `start = \"{first_state}\"`")));
    }
    Ok(0)
}
